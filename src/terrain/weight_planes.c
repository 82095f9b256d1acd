/* Kernel: from a plane for each layer to the weights as a patch stores them. The compiler
 * vectorises these loops. */
#include "terrain/weights.h"

enum { RUN = 256 };

/* Whether some cells are as a patch may hold them. */
HOT_INLINE bool are_settled(const uint8_t *planes, size_t pitch, size_t count, int layer_count,
                            bool is_block, unsigned *layers) {
    uint16_t sums[RUN] = {0};
    uint8_t mixed = 0;
    for (int layer = 0; layer < layer_count; layer++, planes += pitch) {
        uint8_t any = 0;
        for (size_t i = 0; i < count; i++) {
            sums[i] = (uint16_t)(sums[i] + planes[i]);
            any |= planes[i];
            mixed |= (uint8_t)(planes[i] + 1);
        }
        *layers |= (unsigned)(any != 0) << layer;
    }
    uint16_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong |= sums[i] ^ FULL_WEIGHT;
    return !wrong && !(is_block && mixed > 1);
}

unsigned KERNEL(holm_settle_planes)(uint8_t *planes, size_t cells, int layer_count, bool is_block) {
    unsigned layers = 0;
    for (size_t first = 0; first < cells; first += RUN) {
        size_t count = cells - first < RUN ? cells - first : RUN;
        unsigned found = 0;
        if (are_settled(planes + first, cells, count, layer_count, is_block, &found)) {
            layers |= found;
            continue;
        }
        for (uint8_t *cell = planes + first; cell < planes + first + count; cell++) {
            uint8_t weights[HOLM_MAX_LAYERS];
            for (int layer = 0; layer < layer_count; layer++)
                weights[layer] = cell[(size_t)layer * cells];
            layers |= holm_normalise_weights(weights, 1, (size_t)layer_count, is_block);
            for (int layer = 0; layer < layer_count; layer++)
                cell[(size_t)layer * cells] = weights[layer];
        }
    }
    return layers;
}

HOT_INLINE void interleave(const uint8_t *const *planes, size_t layers, size_t count,
                           uint8_t *restrict to) {
    for (size_t i = 0; i < count; i++) {
        for (size_t layer = 0; layer < layers; layer++)
            to[i * layers + layer] = planes[layer][i];
    }
}

void KERNEL(holm_gather_planes)(const uint8_t *planes, holm_patch *patch) {
    size_t cells = area_of(patch->cells), used = 0;
    const uint8_t *from[HOLM_MAX_LAYERS];
    for (unsigned left = patch->weights ? patch->summary.layers : 0; left; left &= left - 1)
        from[used++] = planes + (size_t)lowest_bit(left) * cells;
    /* The usual counts are spelled out, so that they compile to shuffles. */
    if (used == 2)
        interleave(from, 2, cells, patch->weights);
    else if (used == 3)
        interleave(from, 3, cells, patch->weights);
    else if (used == 4)
        interleave(from, 4, cells, patch->weights);
    for (size_t k = 0; used > 4 && k < used; k++) {
        const uint8_t *restrict in = from[k];
        uint8_t *restrict out = patch->weights + k;
        for (size_t i = 0; i < cells; i++)
            out[i * used] = in[i];
    }
}
