#ifndef HOLM_WEIGHTS_H
#define HOLM_WEIGHTS_H

#include "terrain/patch.h"

enum { FULL_WEIGHT = 255 };

/* The layers that a patch uses, in rising order. */
typedef struct {
    int count;
    uint8_t layers[HOLM_MAX_LAYERS];
} layer_list;

HOT_INLINE layer_list list_layers(const holm_patch *patch) {
    layer_list list = {0};
    for (unsigned left = patch->summary.layers; left; left &= left - 1)
        list.layers[list.count++] = (uint8_t)lowest_bit(left);
    return list;
}

/* A cell's weights, one for each of the `count` layers that its patch uses. */
HOT_INLINE const uint8_t *cell_weights(const holm_patch *patch, int count, int column, int row) {
    static const uint8_t only_layer = FULL_WEIGHT;
    return patch->weights
               ? patch->weights + (ptrdiff_t)(row * patch->cells.columns + column) * count
               : &only_layer;
}

/* Where a layer that the patch uses comes among a cell's weights. */
HOT_INLINE int place_of_layer(const holm_patch *patch, int layer) {
    return count_bits(patch->summary.layers & ((1u << layer) - 1));
}

/* The lowest index wins a tie. A block has just the one. */
HOT_INLINE int strongest_among(const layer_list *used, const uint8_t *weights) {
    int strongest = 0;
    for (int i = 1; i < used->count; i++)
        strongest = weights[i] > weights[strongest] ? i : strongest;
    return used->layers[strongest];
}

HOT_INLINE int strongest_layer(const holm_patch *patch, const layer_list *used, int column,
                               int row) {
    return strongest_among(used, cell_weights(patch, used->count, column, row));
}

/* Arrays here have `layer_count` weights for each cell, and rectangles are in the terrain's. */

/* Writes the part of `cells` that a patch holds, in an array that covers them all. */
void holm_spread_weights(const holm_patch *patch, size_t layer_count, holm_rect cells,
                         uint8_t *out);

/* See holm_write_weights. Gives a bit for each layer that has weight. */
unsigned holm_normalise_weights(uint8_t *weights, size_t cells, size_t layer_count, bool is_block);

/* Which of some layers of the patch have weight outside a part of it. */
unsigned holm_layers_outside(const holm_patch *patch, holm_rect cells, unsigned asked);

/* Between two states of a patch. Layers that only `to` has get no weight. */
void holm_copy_weights(holm_patch *to, const holm_patch *from);

/* Trades an array for a part of the patch, which has all the layers that the array uses. */
void holm_swap_weights(holm_patch *patch, size_t layer_count, holm_rect cells, uint8_t *weights);

/* These take a plane of the cells for each layer in turn. The first normalises them, and gives a
 * bit for each layer that has weight. The second fills a patch's weights, going by its summary. */
DECLARE_KERNEL(unsigned, holm_settle_planes,
               (uint8_t * planes, size_t cells, int layer_count, bool is_block));
DECLARE_KERNEL(void, holm_gather_planes, (const uint8_t *planes, holm_patch *patch));

bool holm_has_one_layer_a_cell(const holm_patch *patch);

#endif
