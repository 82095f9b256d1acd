/* World positions, tiles of any size, and grids inside tiles. Each call works on one axis. */
#ifndef HOLM_COORDINATES_H
#define HOLM_COORDINATES_H

#include "holm/base.h"

typedef struct {
    double size;  /* metres; positive */
    bool centred; /* tile i is centred on i·size, instead of starting there */
} holm_tiling;

typedef struct {
    int32_t column, row;
} holm_tile;

/* The tile i with holm_tile_start(i) <= position < holm_tile_start(i + 1), exactly. Positions
 * beyond the range of int32_t give its nearest end, and NaN gives INT32_MIN. */
HOLM_API int32_t holm_tile_index(holm_tiling tiling, double position);

/* The world position of a tile's low edge. */
HOLM_API double holm_tile_start(holm_tiling tiling, int32_t index);

/* A local position is measured from index·size: it runs from 0 to size across a tile, or from
 * −size/2 to size/2 across a centred one. */
HOLM_API double holm_world_to_local(holm_tiling tiling, int32_t index, double position);
HOLM_API double holm_local_to_world(holm_tiling tiling, int32_t index, double local);

/* A grid of `resolution` samples, 2 or more, spans a tile from edge to edge. */
HOLM_API double holm_grid_position(holm_tiling tiling, int32_t resolution, int32_t sample);

/* The nearest sample, from 0 to resolution − 1. Halfway goes to the higher one. */
HOLM_API int32_t holm_grid_sample(holm_tiling tiling, int32_t resolution, double local);

/* The cell, from 0 to resolution − 2, and how far across it (0 to 1; `fraction` may be NULL). */
HOLM_API int32_t holm_grid_cell(holm_tiling tiling, int32_t resolution, double local,
                                double *fraction);

/* One integer for each tile, for use in maps and sets, and the way back. */
HOLM_API uint64_t holm_tile_key(holm_tile tile);
HOLM_API holm_tile holm_tile_from_key(uint64_t key);

#endif
