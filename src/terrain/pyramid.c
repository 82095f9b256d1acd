#include "terrain/pyramid.h"

#include <string.h>

#define FOUR_HIGHEST UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX
const holm_block holm_open_block = {
    {{0}, {FOUR_HIGHEST, FOUR_HIGHEST, FOUR_HIGHEST, FOUR_HIGHEST}}};

static int blocks_along(int cells, int level) {
    return divide_up(cells, 1 << child_shift(level + 1));
}

size_t holm_count_blocks(holm_rect cells, int first, int count) {
    size_t total = 0;
    for (int level = first; level < first + count; level++)
        total += (size_t)(blocks_along(cells.columns, level) * blocks_along(cells.rows, level));
    return total;
}

void holm_lay_out_levels(holm_level *levels, holm_block *blocks, holm_rect cells, int first,
                         int count) {
    for (int i = count - 1; i >= 0; i--) {
        levels[i] = (holm_level){blocks, blocks_along(cells.columns, first + i)};
        blocks += holm_count_blocks(cells, first + i, 1);
    }
}

void holm_empty_blocks(holm_block *blocks, size_t count) {
    holm_block empty = {0};
    memset(empty.bounds[LOW], UINT8_MAX, sizeof empty.bounds[LOW]);
    for (size_t i = 0; i < count; i++)
        blocks[i] = empty;
}
