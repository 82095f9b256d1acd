/* Kernel: a patch's pyramid from its samples. */
#include "base/vector.h"
#include "terrain/holes.h"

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

static void span_leaves(const holm_patch *patch) {
    for (int column = 0; column < patch->cells.columns; column += LEAF_BLOCK_CELLS) {
        for (int row = 0; row < patch->cells.rows; row += LEAF_CELLS) {
            holm_block *block = block_over(&patch->levels[0], LEAF_LEVEL, column, row);
            int child = child_over(LEAF_LEVEL, column, row);
            const uint16_t *corner = cell_corner(patch, column, row);
            if (patch->cells.rows - row >= LEAF_CELLS)
                span_leaf_row(corner, LEAF_CELLS, &block->bounds[LOW][child], &block->bounds[HIGH][child]);
            else
                span_leaf_row(corner, patch->cells.rows - row, &block->bounds[LOW][child],
                              &block->bounds[HIGH][child]);
        }
    }
}

static holm_span span_solid_cells(const holm_patch *patch, int first_column, int first_row) {
    holm_span span = EMPTY_SPAN;
    int end_column = min_int(first_column + LEAF_CELLS, patch->cells.columns);
    int end_row = min_int(first_row + LEAF_CELLS, patch->cells.rows);
    for (int row = first_row; row < end_row; row++) {
        for (int column = first_column; column < end_column; column++) {
            if (is_hole(patch, column, row))
                continue;
            const uint16_t *near = cell_corner(patch, column, row), *far = near + STRIP_PITCH;
            span = widen_span(widen_span(span, near[0], near[0]), near[1], near[1]);
            span = widen_span(widen_span(span, far[0], far[0]), far[1], far[1]);
        }
    }
    return span;
}

static void empty_leaves_past_edge(const holm_patch *patch) {
    int first = divide_up(patch->cells.columns, LEAF_CELLS) * LEAF_CELLS;
    for (int column = first; column % LEAF_BLOCK_CELLS; column += LEAF_CELLS) {
        for (int row = 0; row < patch->cells.rows; row += LEAF_CELLS)
            set_span(&patch->levels[0], LEAF_LEVEL, column, row, EMPTY_SPAN);
    }
}

/* Leaves with a hole in them are done again, cell by cell. */
static void leave_out_holes(const holm_patch *patch) {
    const uint64_t leaf_bits = (1 << LEAF_CELLS) - 1;
    holm_hole_map map;
    holm_spread_holes(patch, &map);
    for (int row = 0; row < patch->cells.rows; row += LEAF_CELLS) {
        for (int word = 0; word < PATCH_CELLS / HOLE_SQUARE; word++) {
            uint64_t any = 0, all = UINT64_MAX;
            for (int line = row; line < row + LEAF_CELLS; line++) {
                any |= map.rows[line][word];
                all &= map.rows[line][word];
            }
            while (any) {
                int bit = lowest_bit(any) & -LEAF_CELLS, column = word * HOLE_SQUARE + bit;
                bool no_ground = (all >> bit & leaf_bits) == leaf_bits;
                set_span(&patch->levels[0], LEAF_LEVEL, column, row,
                         no_ground ? EMPTY_SPAN : span_solid_cells(patch, column, row));
                any &= ~(leaf_bits << bit);
            }
        }
    }
}

holm_span KERNEL(holm_build_pyramid)(const holm_patch *patch) {
    if (area_of(patch->cells) < (size_t)PATCH_CELLS * PATCH_CELLS)
        holm_empty_blocks(patch->levels[PATCH_LEVELS - 1].blocks, holm_count_blocks(patch->cells, LEAF_LEVEL, PATCH_LEVELS));
    span_leaves(patch);
    empty_leaves_past_edge(patch);
    if (patch->holes)
        leave_out_holes(patch);
    for (int i = 1; i < PATCH_LEVELS; i++) {
        int level = LEAF_LEVEL + i, step = 1 << child_shift(level);
        for (int row = 0; row < patch->cells.rows; row += step) {
            for (int column = 0; column < patch->cells.columns; column += step) {
                const holm_block *below = block_over(&patch->levels[i - 1], level - 1, column, row);
                set_span(&patch->levels[i], level, column, row, block_span(below));
            }
        }
    }
    return block_span(patch->levels[PATCH_LEVELS - 1].blocks);
}
