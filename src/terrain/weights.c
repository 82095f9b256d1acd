/* Rectangles of layer weights, in and out. */
#include "terrain/weights.h"

#include "terrain/region.h"

#include <string.h>

typedef struct {
    holm_rect cells;
    const uint8_t *weights;
    uint8_t *scratch; /* a weight for every layer of every cell of one patch */
} weight_array;

/* Writes the part of `cells` that a patch holds, with a weight for each of the terrain's layers. */
static void spread_weights(const holm_patch *patch, size_t layer_count, holm_rect cells,
                           uint8_t *out) {
    layer_list used = list_layers(patch);
    holm_rect part = holm_intersect(cells, patch->cells);
    for (int row = part.row; row < part.row + part.rows; row++) {
        uint8_t *to = out + index_in(cells, part.column, row) * layer_count;
        memset(to, 0, (size_t)part.columns * layer_count);
        for (int i = 0; i < part.columns; i++, to += layer_count) {
            const uint8_t *from =
                cell_weights(patch, used.count, within_patch(part.column + i), within_patch(row));
            for (int k = 0; k < used.count; k++)
                to[used.layers[k]] = from[k];
        }
    }
}

bool holm_read_weights(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                       holm_error *error) {
    holm_rect patches;
    if (!holm_find_region(terrain, cells, CELLS, out, &patches, error))
        return false;
    for (int i = 0; i < (int)area_of(patches); i++)
        spread_weights(patch_in(terrain, patches, i), (size_t)terrain->settings.layer_count, cells,
                       out);
    return true;
}

/* The strongest layer takes what rounding down leaves over, so it stays the strongest. */
static void normalise(const uint8_t *in, size_t count, bool is_block, uint8_t *out) {
    int sum = 0, left = FULL_WEIGHT;
    size_t strongest = 0;
    for (size_t i = 0; i < count; i++) {
        sum += in[i];
        strongest = in[i] > in[strongest] ? i : strongest;
    }
    for (size_t i = 0; i < count; i++) {
        out[i] = is_block                         ? 0
                 : sum == FULL_WEIGHT || sum == 0 ? in[i]
                                                  : (uint8_t)(in[i] * FULL_WEIGHT / sum);
        left -= out[i];
    }
    out[strongest] = (uint8_t)(out[strongest] + left);
}

static uint16_t layers_in_use(const uint8_t *weights, size_t cells, size_t layer_count) {
    uint8_t any[HOLM_MAX_LAYERS] = {0};
    for (size_t cell = 0; cell < cells; cell++) {
        for (size_t layer = 0; layer < layer_count; layer++)
            any[layer] |= *weights++;
    }
    unsigned layers = 0;
    for (size_t layer = 0; layer < layer_count; layer++)
        layers |= (unsigned)(any[layer] != 0) << layer;
    return (uint16_t)layers;
}

static bool redraft_weights(holm_terrain *terrain, holm_patch *draft, const void *context,
                            holm_error *error) {
    const weight_array *array = context;
    size_t layer_count = (size_t)terrain->settings.layer_count, cells = area_of(draft->cells);
    holm_rect part = holm_intersect(array->cells, draft->cells);
    if (area_of(part) < cells)
        spread_weights(draft, layer_count, draft->cells, array->scratch);
    for (int row = part.row; row < part.row + part.rows; row++) {
        const uint8_t *from =
            array->weights + index_in(array->cells, part.column, row) * layer_count;
        uint8_t *to = array->scratch + index_in(draft->cells, part.column, row) * layer_count;
        for (int i = 0; i < part.columns; i++, from += layer_count, to += layer_count)
            normalise(from, layer_count, is_blocks(terrain), to);
    }

    draft->summary.layers = layers_in_use(array->scratch, cells, layer_count);
    layer_list used = list_layers(draft);
    draft->weights = NULL;
    if (used.count == 1)
        return true;
    uint8_t *to = holm_allocate(&terrain->heap, holm_patch_weights_size(draft), error);
    draft->weights = to;
    for (size_t cell = 0; to && cell < cells; cell++) {
        for (int k = 0; k < used.count; k++)
            *to++ = array->scratch[cell * layer_count + used.layers[k]];
    }
    return to != NULL;
}

bool holm_write_weights(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                        holm_error *error) {
    holm_rect patches;
    if (!holm_find_region(terrain, cells, CELLS, in, &patches, error))
        return false;
    size_t scratch_size =
        area_of(terrain->patches[0].cells) * (size_t)terrain->settings.layer_count;
    weight_array array = {cells, in, holm_allocate(&terrain->heap, scratch_size, error)};
    bool ok =
        array.scratch && holm_replace_planes(terrain, (holm_change){cells, HOLM_CHANGED_WEIGHTS},
                                             redraft_weights, &array, error);
    holm_release(&terrain->heap, array.scratch, scratch_size);
    return ok;
}
