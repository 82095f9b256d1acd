#include "terrain/weights.h"

void holm_spread_weights(const holm_patch *patch, size_t layer_count, holm_rect cells,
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

/* The strongest layer takes what rounding down leaves over, so it stays the strongest. */
static void normalise(uint8_t *weights, size_t count, int sum, bool is_block) {
    int left = FULL_WEIGHT;
    size_t strongest = 0;
    for (size_t i = 1; i < count; i++)
        strongest = weights[i] > weights[strongest] ? i : strongest;
    for (size_t i = 0; i < count; i++) {
        weights[i] = is_block || !sum ? 0 : (uint8_t)(weights[i] * FULL_WEIGHT / sum);
        left -= weights[i];
    }
    weights[strongest] = (uint8_t)(weights[strongest] + left);
}

unsigned holm_normalise_weights(uint8_t *weights, size_t cells, size_t layer_count, bool is_block) {
    uint8_t any[HOLM_MAX_LAYERS] = {0};
    for (size_t cell = 0; cell < cells; cell++, weights += layer_count) {
        int sum = 0;
        for (size_t layer = 0; layer < layer_count; layer++)
            sum += weights[layer];
        if (sum != FULL_WEIGHT || (is_block && !memchr(weights, FULL_WEIGHT, layer_count)))
            normalise(weights, layer_count, sum, is_block);
        for (size_t layer = 0; layer < layer_count; layer++)
            any[layer] |= weights[layer];
    }
    unsigned layers = 0;
    for (size_t layer = 0; layer < layer_count; layer++)
        layers |= (unsigned)(any[layer] != 0) << layer;
    return layers;
}

static bool has_weight_in(const holm_patch *patch, int layer, holm_rect cells) {
    int count = count_bits(patch->summary.layers);
    if (!patch->weights)
        return area_of(cells) > 0;
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        const uint8_t *weight =
            cell_weights(patch, count, cells.column, row) + place_of_layer(patch, layer);
        int any = 0;
        for (ptrdiff_t i = 0; i < cells.columns; i++)
            any |= weight[i * count];
        if (any)
            return true;
    }
    return false;
}

unsigned holm_layers_outside(const holm_patch *patch, holm_rect cells, unsigned asked) {
    holm_rect in = from_corner(patch, cells), all = from_corner(patch, patch->cells);
    int right = in.column + in.columns, below = in.row + in.rows;
    const holm_rect around[] = {{0, in.row, in.column, in.rows},
                                {right, in.row, all.columns - right, in.rows},
                                {0, 0, all.columns, in.row},
                                {0, below, all.columns, all.rows - below}};
    unsigned found = 0;
    for (; asked; asked &= asked - 1) {
        int layer = lowest_bit(asked);
        bool is_found = !has_weight_in(patch, layer, in); /* since the patch has it somewhere */
        for (size_t i = 0; !is_found && i < COUNT_OF(around); i++)
            is_found = has_weight_in(patch, layer, around[i]);
        found |= (unsigned)is_found << layer;
    }
    return found;
}

void holm_copy_weights(holm_patch *to, const holm_patch *from) {
    if (!to->weights)
        return;
    size_t cells = area_of(to->cells), to_count = (size_t)count_bits(to->summary.layers);
    size_t from_count = from->weights ? (size_t)count_bits(from->summary.layers) : 0;
    memset(to->weights, 0, cells * to_count);
    for (unsigned left = to->summary.layers & from->summary.layers; left; left &= left - 1) {
        uint8_t *out = to->weights + place_of_layer(to, lowest_bit(left));
        const uint8_t *in = cell_weights(from, 0, 0, 0) + place_of_layer(from, lowest_bit(left));
        for (size_t cell = 0; cell < cells; cell++)
            out[cell * to_count] = in[cell * from_count];
    }
}

void holm_swap_weights(holm_patch *patch, size_t layer_count, holm_rect cells, uint8_t *weights) {
    layer_list used = list_layers(patch);
    for (int row = cells.row; patch->weights && row < cells.row + cells.rows; row++) {
        uint8_t *own =
            patch->weights + index_in(patch->cells, cells.column, row) * (size_t)used.count;
        for (int i = 0; i < cells.columns; i++, weights += layer_count) {
            for (int k = 0; k < used.count; k++, own++) {
                uint8_t old = *own;
                *own = weights[used.layers[k]];
                weights[used.layers[k]] = old;
            }
        }
    }
}

bool holm_has_one_layer_a_cell(const holm_patch *patch) {
    int mixed = 0;
    for (size_t i = 0, size = holm_plane_size(patch, WEIGHTS_PLANE); i < size; i++)
        mixed |= (uint8_t)(patch->weights[i] + 1) & ~1;
    return !mixed;
}
