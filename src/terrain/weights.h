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

/* The lowest index wins a tie. A block has just the one. */
HOT_INLINE int strongest_layer(const holm_patch *patch, const layer_list *used, int column,
                               int row) {
    const uint8_t *weights = cell_weights(patch, used->count, column, row);
    int strongest = 0;
    for (int i = 1; i < used->count; i++)
        strongest = weights[i] > weights[strongest] ? i : strongest;
    return used->layers[strongest];
}

#endif
