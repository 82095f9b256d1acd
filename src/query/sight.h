/* A shortcut for lines of sight. On ground with no gaps, a line with one point above it and one
 * below must cross it. Most blocked lines show that at their start and at one well-chosen point. */
#ifndef HOLM_SIGHT_H
#define HOLM_SIGHT_H

#include "base/vector.h"
#include "query/segment.h"

#include <stdlib.h>

/* A point of the line, with the ground there on its way from memory. */
typedef struct {
    spot at;
    double y;
} witness;

HOT_INLINE witness call_witness(const holm_terrain *terrain, holm_point point) {
    spot at = spot_in(terrain, (int)point.x, (int)point.z, point.x, point.z);
    prefetch_cell(spot_corners(&at));
    return (witness){at, point.y};
}

/* The ends are in grid coordinates. A short line is as quick to walk. The bound on height keeps the
 * probe's integers in range. */
HOT_INLINE bool is_worth_probing(const holm_terrain *terrain, holm_ray line) {
    const holm_grid *grid = &terrain->grid;
    const double shortest = 4; /* cells */
    return !terrain->totals.not_loaded &&
           fabs(line.to.x - line.from.x) + fabs(line.to.z - line.from.z) > shortest &&
           fabs(line.from.y) + fabs(line.to.y) < NEAR_TERRAIN / 2 &&
           grid_surely_contains(grid, line.from.x, line.from.z) &&
           grid_surely_contains(grid, line.to.x, line.to.z);
}

HOT_INLINE vf along(vf times, double from, double to) {
    return vf_scale_add(times, (float)(to - from), (float)from);
}

/* Of eight evenly spaced points, finds the one that the overview puts deepest underground. False if
 * it puts none even roughly there. This is only a guess, so float will do. */
HOT_INLINE bool find_deep_point(const holm_terrain *terrain, holm_ray line, holm_point *deep) {
    enum { ROUGHLY = 1024 }; /* within this share of the relief */
    const float spacing = 1.0f / LANES;
    vf times = vf_scale_add(vf_from_int(vi_lane_numbers()), spacing, spacing / 2);
    vi columns = vi_shift_right(vf_truncate(along(times, line.from.x, line.to.x)), OVERVIEW_SHIFT);
    vi rows = vi_shift_right(vf_truncate(along(times, line.from.z, line.to.z)), OVERVIEW_SHIFT);
    vi ground = vi_gather_u16(terrain->overview,
                              vi_add(vi_dot16(rows, vi_set(terrain->overview_pitch)), columns));
    vi above = vi_sub(vf_truncate(along(times, line.from.y, line.to.y)), ground);
    /* The lane rides along in the low bits. */
    int deepest = vi_least(vi_add(vi_shift_left(above, highest_bit(LANES)), vi_lane_numbers()));
    double t = ((deepest & (LANES - 1)) + 0.5) * spacing;
    *deep = (holm_point){line.from.x + t * (line.to.x - line.from.x),
                         line.from.y + t * (line.to.y - line.from.y),
                         line.from.z + t * (line.to.z - line.from.z)};
    return deepest < (terrain->span.high - terrain->span.low) / ROUGHLY * LANES;
}

/* Whether the patches between two points have no holes. If there are many, a walk is quicker. */
OUT_OF_LINE bool is_solid_between(const holm_terrain *terrain, const spot *a, const spot *b) {
    enum { MOST_PATCHES = 36 };
    holm_rect patches =
        patches_of((holm_rect){min_int(a->column, b->column), min_int(a->row, b->row),
                               abs(a->column - b->column) + 1, abs(a->row - b->row) + 1});
    bool solid = area_of(patches) <= MOST_PATCHES;
    for (int row = patches.row; solid && row < patches.row + patches.rows; row++) {
        for (int column = patches.column; column < patches.column + patches.columns; column++)
            solid &= !table_patch(terrain, column, row)->holes;
    }
    return solid;
}

/* By a whole step, which no rounding could undo. */
HOT_INLINE bool prove_blocked(const holm_terrain *terrain, const witness *above,
                              const witness *below) {
    if (terrain->totals.with_holes && !is_solid_between(terrain, &above->at, &below->at))
        return false;
    double clearance = above->y - spot_height(terrain, &above->at);
    double depth = spot_height(terrain, &below->at) - below->y;
    return min_double(clearance, depth) > 1;
}

#endif
