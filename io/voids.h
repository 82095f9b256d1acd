/* Samples with no data. Their cells become holes, and they get heights that continue the ground
 * around them, which are what shows if the holes are ever filled. */
#ifndef HOLM_VOIDS_H
#define HOLM_VOIDS_H

#include "raster.h"

typedef struct {
    int columns, rows;
    uint8_t *bits; /* NULL until the first void */
    uint64_t count;
    holm_heap *heap;
} holm_voids;

static inline size_t voids_size(const holm_voids *voids) {
    return (size_t)voids->columns * (size_t)voids->rows / 8 + 1;
}

static inline bool is_void(const holm_voids *voids, int column, int row) {
    size_t index = (size_t)row * (size_t)voids->columns + (size_t)column;
    return voids->bits[index / 8] >> index % 8 & 1;
}

static inline void toggle_void(holm_voids *voids, int column, int row) {
    size_t index = (size_t)row * (size_t)voids->columns + (size_t)column;
    voids->bits[index / 8] ^= (uint8_t)(1 << index % 8);
}

bool holm_add_void(holm_voids *voids, int column, int row, holm_error *error);
bool holm_cut_voids(const holm_voids *voids, holm_terrain *terrain, holm_error *error);

/* Clears each void as it fills it. */
bool holm_fill_voids(holm_voids *voids, holm_terrain *terrain, const holm_progress *progress,
                     holm_error *error);

#endif
