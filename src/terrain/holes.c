#include "terrain/holes.h"

#include <string.h>

enum { SQUARES = BLOCK_CHILDREN };

static int first_row_of(int square) {
    return square / BLOCK_SIDE * HOLE_SQUARE;
}

void holm_spread_flags(const holm_patch *patch, plane_kind plane, flag_map *map) {
    memset(map, 0, sizeof *map);
    const uint64_t *from = flag_words(patch, plane);
    for (unsigned left = flag_squares(patch, plane); left; left &= left - 1) {
        int square = lowest_bit(left);
        for (int row = 0; row < HOLE_SQUARE; row++)
            map->rows[first_row_of(square) + row][square % BLOCK_SIDE] = *from++;
    }
}

uint16_t holm_find_flag_squares(const flag_map *map) {
    unsigned squares = 0;
    for (int square = 0; square < SQUARES; square++) {
        uint64_t any = 0;
        for (int row = 0; row < HOLE_SQUARE; row++)
            any |= map->rows[first_row_of(square) + row][square % BLOCK_SIDE];
        squares |= (unsigned)(any != 0) << square;
    }
    return (uint16_t)squares;
}

void holm_gather_flags(holm_patch *patch, plane_kind plane, const flag_map *map) {
    uint64_t *to = flag_words(patch, plane);
    for (unsigned left = flag_squares(patch, plane); left; left &= left - 1) {
        int square = lowest_bit(left);
        for (int row = 0; row < HOLE_SQUARE; row++)
            *to++ = map->rows[first_row_of(square) + row][square % BLOCK_SIDE];
    }
}

void holm_list_flags(const holm_patch *patch, plane_kind plane, holm_rect cells, uint8_t *out) {
    int shift = patch->map_cells ? MAP_SHIFT : 0;
    const uint64_t *words = flag_words(patch, plane);
    unsigned squares = flag_squares(patch, plane);
    holm_rect own = patch->cells;
    holm_rect part = holm_intersect(cells, (holm_rect){own.column >> shift, own.row >> shift,
                                                       own.columns >> shift, own.rows >> shift});
    for (int row = part.row; row < part.row + part.rows; row++) {
        uint8_t *to = out + index_in(cells, part.column, row);
        memset(to, 0, (size_t)part.columns);
        for (int i = 0; squares && i < part.columns; i++)
            to[i] = is_flagged(words, squares, within_patch((part.column + i) * (1 << shift)),
                               within_patch(row * (1 << shift)));
    }
}
