/* Kernel: a patch's pyramid from its samples. */
#include "base/vector.h"
#include "terrain/patch.h"

enum { LEAF_CELLS = BLOCK_SIDE, LEAF_BLOCK_CELLS = LEAF_CELLS * BLOCK_SIDE };

/* The spans of four leaves side by side: sixteen columns of cells, one in each half of a lane. */
static void span_leaf_row(const uint16_t *corner, int cell_rows, uint16_t *lows, uint16_t *highs) {
    vi low = vi_set(-1), high = vi_set(0);
    for (int row = 0; row <= cell_rows; row++, corner += STRIP_PITCH) {
        vi left = vi_load(corner), right = vi_load(corner + 1);
        low = vi_min16(low, vi_min16(left, right));
        high = vi_max16(high, vi_max16(left, right));
    }
    uint16_t pair_lows[LEAF_BLOCK_CELLS], pair_highs[LEAF_BLOCK_CELLS];
    vi_store(pair_lows, vi_min16(low, vi_shift_right(low, 16)));
    vi_store(pair_highs, vi_max16(high, vi_shift_right(high, 16)));
    for (int leaf = 0, at = 0; leaf < BLOCK_SIDE; leaf++, at += LEAF_CELLS) {
        lows[leaf] = (uint16_t)min_int(pair_lows[at], pair_lows[at + 2]);
        highs[leaf] = (uint16_t)max_int(pair_highs[at], pair_highs[at + 2]);
    }
}

static void span_leaves(const holm_patch *patch, holm_rect cells) {
    for (int column = cells.column & -LEAF_BLOCK_CELLS; column < cells.column + cells.columns;
         column += LEAF_BLOCK_CELLS) {
        for (int row = cells.row & -LEAF_CELLS; row < cells.row + cells.rows; row += LEAF_CELLS) {
            holm_block *block = block_over(&patch->levels[0], LEAF_LEVEL, column, row);
            int child = child_over(LEAF_LEVEL, column, row);
            const uint16_t *corner = cell_corner(patch, column, row);
            if (patch->cells.rows - row >= LEAF_CELLS)
                span_leaf_row(corner, LEAF_CELLS, &block->bounds[LOW][child],
                              &block->bounds[HIGH][child]);
            else
                span_leaf_row(corner, patch->cells.rows - row, &block->bounds[LOW][child],
                              &block->bounds[HIGH][child]);
        }
    }
}

static void empty_leaves_past_edge(const holm_patch *patch) {
    int first = divide_up(patch->cells.columns, LEAF_CELLS) * LEAF_CELLS;
    for (int column = first; column % LEAF_BLOCK_CELLS; column += LEAF_CELLS) {
        for (int row = 0; row < patch->cells.rows; row += LEAF_CELLS)
            set_span(&patch->levels[0], LEAF_LEVEL, column, row, EMPTY_SPAN);
    }
}

holm_span KERNEL(holm_build_pyramid)(const holm_patch *patch, holm_rect cells) {
    if (area_of(cells) == area_of(patch->cells) &&
        area_of(cells) < (size_t)PATCH_CELLS * PATCH_CELLS)
        holm_empty_blocks(patch->levels[PATCH_LEVELS - 1].blocks,
                          holm_count_blocks(patch->cells, LEAF_LEVEL, PATCH_LEVELS));
    span_leaves(patch, cells);
    empty_leaves_past_edge(patch);
    for (int i = 1; i < PATCH_LEVELS; i++) {
        int level = LEAF_LEVEL + i, step = 1 << child_shift(level);
        for (int row = cells.row & -step; row < cells.row + cells.rows; row += step) {
            for (int column = cells.column & -step; column < cells.column + cells.columns;
                 column += step) {
                const holm_block *below = block_over(&patch->levels[i - 1], level - 1, column, row);
                set_span(&patch->levels[i], level, column, row, block_span(below));
            }
        }
    }
    return block_span(patch->levels[PATCH_LEVELS - 1].blocks);
}
