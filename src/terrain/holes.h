/* The planes of flags: holes, and cleared cells, where nothing grows. A patch keeps a bit for each
 * cell only in those squares of 64×64 cells that have one set. */
#ifndef HOLM_HOLES_H
#define HOLM_HOLES_H

#include "terrain/patch.h"

HOT_INLINE bool is_near_holes(const holm_patch *patch, int column, int row) {
    return patch->summary.hole_squares >> child_over(PATCH_LEVELS, column, row) & 1;
}

HOT_INLINE bool is_flagged(const uint64_t *flags, unsigned squares, int column, int row) {
    int square = child_over(PATCH_LEVELS, column, row);
    if (!(squares >> square & 1))
        return false;
    const uint64_t *rows =
        flags + (ptrdiff_t)count_bits(squares & ((1u << square) - 1)) * HOLE_SQUARE;
    return rows[row % HOLE_SQUARE] >> column % HOLE_SQUARE & 1;
}

HOT_INLINE bool is_hole(const holm_patch *patch, int column, int row) {
    return is_flagged(patch->holes, patch->summary.hole_squares, column, row);
}

/* For ground that may not be in memory, holm_compute_plane gives CLEARED_PLANE, a byte a cell; it
 * is all 0 while the terrain's totals.with_cleared is. */
HOT_INLINE bool is_cleared(const holm_patch *patch, int column, int row) {
    return is_flagged(patch->cleared, patch->summary.cleared_squares, column, row);
}

/* All of a plane's flags, spread out to work on. Cells past the terrain's edge are clear. */
typedef struct {
    uint64_t rows[PATCH_CELLS][PATCH_CELLS / HOLE_SQUARE];
} flag_map;

static inline void put_flag(flag_map *map, int column, int row, bool is_set) {
    uint64_t *word = &map->rows[row][column / HOLE_SQUARE];
    *word = (*word & ~(UINT64_C(1) << column % HOLE_SQUARE)) | (uint64_t)is_set
                                                                   << column % HOLE_SQUARE;
}

void holm_spread_flags(const holm_patch *patch, plane_kind plane, flag_map *map);

/* A bit for each square that has a flag set. */
uint16_t holm_find_flag_squares(const flag_map *map);

/* The patch's summary names the map's squares, and its plane is allocated for them. */
void holm_gather_flags(holm_patch *patch, plane_kind plane, const flag_map *map);

/* Writes a byte for each of `cells` that the patch holds, in an array that covers them all. On a
 * cell map they are its own cells. */
void holm_list_flags(const holm_patch *patch, plane_kind plane, holm_rect cells, uint8_t *out);

#endif
