/* A shortcut for lines of sight. On ground with no gaps, a line with one point above it and one
 * below must cross it. Most blocked lines show that at their start and at one well-chosen point. */
#ifndef HOLM_SIGHT_H
#define HOLM_SIGHT_H

#include "query/search.h"

enum { PROBE_LEVEL = LEAF_LEVEL + 1 };

HOT_INLINE bool is_over_terrain(const holm_grid *grid, holm_point point) {
    return min_double(point.x, point.z) >= 0 && point.x <= grid->x.cells && point.z <= grid->z.cells;
}

HOT_INLINE bool is_worth_probing(const holm_terrain *terrain, const segment *ray, node first) {
    return first.level >= LEAF_LEVEL && !(terrain->totals.with_holes | terrain->totals.not_loaded) &&
           is_over_terrain(&terrain->grid, ray->from) &&
           is_over_terrain(&terrain->grid, segment_point(ray, 1));
}

/* A point of the line, with the ground there on its way from memory. */
typedef struct {
    spot at;
    double y;
} witness;

HOT_INLINE witness call_witness(const holm_terrain *terrain, holm_point point) {
    spot at = spot_at(terrain, point.x, point.z);
    prefetch_cell(spot_corners(&at));
    return (witness){at, point.y};
}

HOT_INLINE vi cells_along(vf times, double start, double move, int cells) {
    return vi_min(vf_truncate(vf_scale_add(times, (float)move, (float)start)), vi_set(cells - 1));
}

/* Of eight points along the line, finds the one that looks deepest underground, going by the spans
 * of 16×16 cells. False if none looks to be. This is only a guess, so float will do. */
HOT_INLINE bool find_deep_point(const holm_terrain *terrain, const segment *ray, holm_point *deep) {
    const float spacing = 1.0f / (LANES + 1);
    vf times = vf_scale_add(vf_from_int(vi_lane_numbers()), spacing, spacing);
    vi columns = cells_along(times, ray->from.x, ray->move.x, terrain->grid.x.cells);
    vi rows = cells_along(times, ray->from.z, ray->move.z, terrain->grid.z.cells);
    int32_t column[LANES], row[LANES], twice_y[LANES];
    vi_store(column, columns);
    vi_store(row, rows);
    vi_store(twice_y, vf_truncate(vf_scale_add(times, (float)(2 * ray->move.y), (float)(2 * ray->from.y))));
    int lowest = 0; /* twice the height above the middle of the span, and the lane in the low bits */
    UNROLL
    for (int i = 0; i < LANES; i++) {
        node at = {PROBE_LEVEL, column[i], row[i]};
        const holm_block *block = patch_block(node_patch(terrain, at), at);
        int child = child_over(PROBE_LEVEL, at.column, at.row);
        int above = twice_y[i] - block->bounds[LOW][child] - block->bounds[HIGH][child];
        lowest = min_int(above * LANES + i, lowest);
    }
    *deep = segment_point(ray, ((lowest & (LANES - 1)) + 1) * (double)spacing);
    return lowest < 0;
}

/* By a whole step, which no rounding could undo. */
HOT_INLINE bool prove_blocked(const holm_terrain *terrain, const witness *above, const witness *below) {
    return (above->y > spot_height(terrain, &above->at) + 1) & (below->y < spot_height(terrain, &below->at) - 1);
}

#endif
