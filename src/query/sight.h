/* A shortcut for lines of sight. On ground with no gaps, a line with one point above it and one
 * below must cross it, and most blocked lines show that in a few lookups. */
#ifndef HOLM_SIGHT_H
#define HOLM_SIGHT_H

#include "query/walk.h"

enum { SEEN_ABOVE = 1, SEEN_BELOW = 2, SEEN_BOTH = SEEN_ABOVE | SEEN_BELOW };

/* Shorter lines are as quick to walk. */
enum { PROBE_LEVEL = LEAF_LEVEL + 1 };

HOT_INLINE bool is_worth_probing(const holm_terrain *terrain, const ray_walk *walk) {
    return walk->level > PROBE_LEVEL && !terrain->totals.with_holes && !terrain->totals.not_loaded;
}

/* Compares eight points of the line with the spans of the 16×16 cells under them. */
HOT_INLINE unsigned probe_spans(const holm_terrain *terrain, const segment *ray,
                                const ray_walk *walk) {
    const holm_grid *grid = &terrain->grid;
    double step = (walk->inside.leave - walk->inside.enter) / LANES;
    unsigned seen = 0;
    for (int i = 0; i < LANES; i++) {
        holm_point point = segment_point(ray, walk->inside.enter + (i + 0.5) * step);
        int column = axis_cell(&grid->x, point.x), row = axis_cell(&grid->z, point.z);
        const holm_level *level = &patch_over(terrain, column, row)->levels[PROBE_LEVEL - LEAF_LEVEL];
        const holm_block *block = block_over(level, PROBE_LEVEL, within_patch(column), within_patch(row));
        int child = child_over(PROBE_LEVEL, column, row), y = (int)point.y;
        seen |= (y > block->high[child] + 1) * (unsigned)SEEN_ABOVE | (y < block->low[child] - 1) * (unsigned)SEEN_BELOW;
    }
    return seen;
}

#endif
