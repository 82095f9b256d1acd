#include "terrain/holes.h"

#include "terrain/region.h"

#include <string.h>

enum { SQUARES = BLOCK_CHILDREN };

static int first_row_of(int square) {
    return square / BLOCK_SIDE * HOLE_SQUARE;
}

void holm_spread_holes(const holm_patch *patch, holm_hole_map *map) {
    memset(map, 0, sizeof *map);
    const uint64_t *from = patch->holes;
    for (unsigned left = patch->summary.hole_squares; left; left &= left - 1) {
        int square = lowest_bit(left);
        for (int row = 0; row < HOLE_SQUARE; row++)
            map->rows[first_row_of(square) + row][square % BLOCK_SIDE] = *from++;
    }
}

uint16_t holm_find_hole_squares(const holm_hole_map *map) {
    unsigned squares = 0;
    for (int square = 0; square < SQUARES; square++) {
        uint64_t any = 0;
        for (int row = 0; row < HOLE_SQUARE; row++)
            any |= map->rows[first_row_of(square) + row][square % BLOCK_SIDE];
        squares |= (unsigned)(any != 0) << square;
    }
    return (uint16_t)squares;
}

void holm_gather_holes(holm_patch *patch, const holm_hole_map *map) {
    uint64_t *to = patch->holes;
    for (unsigned left = patch->summary.hole_squares; left; left &= left - 1) {
        int square = lowest_bit(left);
        for (int row = 0; row < HOLE_SQUARE; row++)
            *to++ = map->rows[first_row_of(square) + row][square % BLOCK_SIDE];
    }
}

typedef struct {
    holm_rect cells;
    const uint8_t *holes;
} hole_array;

bool holm_read_holes(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                     holm_error *error) {
    holm_rect patches;
    if (!holm_find_region(terrain, cells, CELLS, out, &patches, error))
        return false;
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++)
            *out++ =
                is_hole(patch_over(terrain, column, row), within_patch(column), within_patch(row));
    }
    return true;
}

static bool redraft_holes(holm_terrain *terrain, holm_patch *draft, const void *context,
                          holm_error *error) {
    const hole_array *array = context;
    holm_hole_map map;
    holm_spread_holes(draft, &map);
    holm_rect part = holm_intersect(array->cells, draft->cells);
    for (int row = part.row; row < part.row + part.rows; row++) {
        const uint8_t *in = array->holes + index_in(array->cells, part.column, row);
        for (int i = 0; i < part.columns; i++)
            put_hole(&map, within_patch(part.column + i), within_patch(row), in[i] != 0);
    }

    draft->summary.hole_squares = holm_find_hole_squares(&map);
    draft->holes = NULL;
    if (!draft->summary.hole_squares)
        return true;
    draft->holes = holm_allocate(&terrain->heap, holm_patch_holes_size(draft), error);
    if (draft->holes)
        holm_gather_holes(draft, &map);
    return draft->holes != NULL;
}

bool holm_write_holes(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                      holm_error *error) {
    holm_rect patches;
    return holm_find_region(terrain, cells, CELLS, in, &patches, error) &&
           holm_replace_planes(terrain, (holm_change){cells, HOLM_CHANGED_HOLES}, redraft_holes,
                               &(hole_array){cells, in}, error);
}
