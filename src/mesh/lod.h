/* What is known of each instance of the patch mesh. A tile is the part of the terrain that one
 * covers: a patch, or a square of one. */
#ifndef HOLM_LOD_H
#define HOLM_LOD_H

#include "holm/draw.h"
#include "terrain/terrain.h"

typedef struct {
    _Alignas(void *) holm_span span; /* so that the patch after the last is aligned */
    float errors[HOLM_MAX_LEVELS];   /* metres, rounded up */
} lod_tile;

/* A patch that was loaded when it was last looked at. */
typedef struct {
    const holm_patch *patch; /* its slot may since have been emptied, or taken by another */
    int column, row;         /* of its first cell */
    lod_tile tiles[];        /* row by row, as if the patch were whole */
} lod_patch;

struct holm_lod {
    const holm_terrain *terrain;
    holm_heap heap;
    uint64_t revision; /* the terrain's, when the tiles were measured */
    int size, level_count;
    int across;        /* tiles along a patch */
    size_t item_size;  /* of a lod_patch with its tiles */
    holm_list patches; /* row by row */
    /* These have room for all their tiles. */
    holm_list draws, unsorted;
    holm_list stale;   /* those to measure, each as its patch's place · across² + its own */
    holm_list scratch; /* a tile's samples, for each worker */
};

static inline lod_patch *lod_patch_at(const holm_lod *lod, size_t place) {
    return (lod_patch *)((char *)lod->patches.items + place * lod->item_size);
}

/* The tiles that hold some of a patch's cells, counted from its corner. */
static inline holm_rect tiles_of(const holm_lod *lod, const holm_patch *patch, holm_rect cells) {
    int shift = highest_bit((uint32_t)lod->size);
    cells = from_corner(patch, cells);
    int column = cells.column >> shift, row = cells.row >> shift;
    return (holm_rect){column, row, ((cells.column + cells.columns - 1) >> shift) - column + 1,
                       ((cells.row + cells.rows - 1) >> shift) - row + 1};
}

static inline holm_rect cells_of_tile(const holm_lod *lod, const holm_patch *patch, int column,
                                      int row) {
    holm_rect all = patch->cells;
    int size = lod->size;
    return (holm_rect){all.column + column * size, all.row + row * size,
                       min_int(size, all.columns - column * size),
                       min_int(size, all.rows - row * size)};
}

#endif
