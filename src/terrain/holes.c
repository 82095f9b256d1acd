#include "terrain/holes.h"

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

void holm_list_holes(const holm_patch *patch, holm_rect cells, uint8_t *out) {
    int shift = patch->map_cells ? MAP_SHIFT : 0;
    holm_rect own = patch->cells;
    holm_rect part = holm_intersect(cells, (holm_rect){own.column >> shift, own.row >> shift,
                                                       own.columns >> shift, own.rows >> shift});
    for (int row = part.row; row < part.row + part.rows; row++) {
        uint8_t *to = out + index_in(cells, part.column, row);
        for (int i = 0; i < part.columns; i++)
            to[i] = is_hole(patch, within_patch((part.column + i) * (1 << shift)),
                            within_patch(row * (1 << shift)));
    }
}
