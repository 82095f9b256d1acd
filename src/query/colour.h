#ifndef HOLM_COLOUR_H
#define HOLM_COLOUR_H

#include "terrain/terrain.h"
#include "terrain/weights.h"

/* Red, green and blue in 16 bits each of one integer, out of 255·255. */
HOT_INLINE uint64_t cell_colour(const holm_terrain *terrain, const holm_patch *patch, int column,
                                int row) {
    unsigned layers = patch->summary.layers;
    const uint8_t *weight =
        cell_weights(patch, count_bits(layers), within_patch(column), within_patch(row));
    uint64_t sum = 0;
    for (; layers; layers &= layers - 1) {
        uint64_t rgb = terrain->settings.layers[lowest_bit(layers)].colour;
        sum += *weight++ * (rgb >> 16 | (rgb & 0xff00) << 8 | (rgb & 0xff) << 32);
    }
    return sum;
}

#endif
