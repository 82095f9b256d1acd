/* What is known of each instance of the patch mesh. A tile is the part of the terrain that one
 * covers: a patch, or a square of one. */
#ifndef HOLM_LOD_H
#define HOLM_LOD_H

#include "holm/draw.h"
#include "terrain/terrain.h"

typedef struct {
    holm_span span;
    float errors[HOLM_MAX_LEVELS]; /* metres, rounded up */
} lod_tile;

struct holm_lod {
    const holm_terrain *terrain;
    holm_heap heap;
    uint64_t revision; /* the terrain's, when the tiles were measured */
    int size, level_count;
    holm_rect tiles; /* all of them, counted in tiles */
    lod_tile *measured;
    holm_draw *draws, *unsorted;
    int *stale;        /* the tiles to measure */
    uint16_t *scratch; /* a tile's samples, for each worker */
    size_t memory_size;
};

/* The tiles that hold some cells. */
static inline holm_rect tiles_of(const holm_lod *lod, holm_rect cells) {
    int column = cells.column / lod->size, row = cells.row / lod->size;
    return (holm_rect){column, row, divide_up(cells.column + cells.columns, lod->size) - column,
                       divide_up(cells.row + cells.rows, lod->size) - row};
}

static inline holm_rect cells_of_tile(const holm_lod *lod, int column, int row) {
    const holm_grid *grid = &lod->terrain->grid;
    int size = lod->size;
    return (holm_rect){column * size, row * size, min_int(size, grid->x.cells - column * size),
                       min_int(size, grid->z.cells - row * size)};
}

/* Measures the tiles whose heights have changed. */
void holm_refresh_lod(holm_lod *lod);

#endif
