/* One ray's search for a hit, as single calls and batches both keep it. */
#ifndef HOLM_SEARCH_H
#define HOLM_SEARCH_H

#include "query/boxes.h"
#include "query/face_hits.h"

typedef enum { WANT_NEAREST, WANT_ANY } ray_goal;

typedef struct {
    box_ray box;
    holm_answer answer; /* so far */
    segment ray;
    meeting earliest;
} ray_search;

/* The smallest node that holds all the cells that the ray could meet. */
HOT_INLINE node first_node(const holm_terrain *terrain, const segment *ray) {
    const holm_grid *grid = &terrain->grid;
    holm_point first = ray->from, last = segment_point(ray, 1);
    double top = terrain->span.high + grid->overshoot, bottom = terrain->base - grid->overshoot;
    if (first.y > top) {
        interval level = clip((interval){0, 1}, first.y, ray->per.y, bottom, top);
        first = segment_point(ray, min_double(level.enter, 1));
        last = segment_point(ray, max_double(level.leave, 0));
    }
    double margin = 2 * grid->cell_slack;
    int column = clamp_int((int)(min_double(first.x, last.x) - margin), 0, grid->x.cells - 1);
    int row = clamp_int((int)(min_double(first.z, last.z) - margin), 0, grid->z.cells - 1);
    int last_column = clamp_int((int)(max_double(first.x, last.x) + margin), 0, grid->x.cells - 1);
    int last_row = clamp_int((int)(max_double(first.z, last.z) + margin), 0, grid->z.cells - 1);
    return node_around((holm_rect){column, row, last_column - column + 1, last_row - row + 1},
                       least_start_level(terrain));
}

HOT_INLINE node start_search(const holm_terrain *terrain, const holm_ray *ray, ray_search *search) {
    search->answer = HOLM_MISS;
    make_segment(terrain, ray, &search->ray);
    make_box_ray(terrain, &search->ray, &search->box);
    return first_node(terrain, &search->ray);
}

HOT_INLINE const holm_patch *node_patch(const holm_terrain *terrain, node at) {
    return table_patch(terrain, patch_of(at.column), patch_of(at.row));
}

HOT_INLINE spot node_spot(const holm_patch *patch, node cell) {
    return (spot){patch, cell.column, cell.row, 0, 0};
}

/* A solid block always passes: its box has been tested, and its faces are left to take_meeting. */
HOT_INLINE bool touches_cell(const holm_terrain *terrain, const ray_search *search, spot at,
                             crossing *way, holm_style style) {
    if (at.column >= terrain->grid.x.cells || at.row >= terrain->grid.z.cells)
        return false;
    return !spot_is_hole(terrain, &at) &&
           (style == HOLM_STYLE_BLOCKS || cross_cell(terrain, &search->ray, &at, way));
}

/* Takes a cell that the ray touches, and says whether the search is over. Cells come in order along
 * the ray, so the first meeting is the earliest unless it is on a border that the ray shares with
 * another cell. */
HOT_INLINE bool take_meeting(const holm_terrain *terrain, ray_goal goal, ray_search *search,
                             spot at, const crossing *way, holm_style style) {
    meeting met;
    if (style == HOLM_STYLE_BLOCKS && !meet_block(terrain, &search->ray, at, &met))
        return false;
    bool is_first = search->answer == HOLM_MISS;
    search->answer = HOLM_HIT;
    if (goal == WANT_ANY && !terrain->totals.not_loaded)
        return true;
    if (style != HOLM_STYLE_BLOCKS)
        met = find_meeting(&terrain->grid, &search->ray, at, way);
    if (!is_first && !is_earlier(&met, &search->earliest))
        return false;
    search->earliest = met;
    search->box.last_t = (float)(met.t + 0x1p-20);
    return !met.ambiguous;
}

HOT_INLINE holm_answer write_hit(const holm_terrain *terrain, const holm_ray *ray,
                                 const ray_search *search, holm_hit *hit, holm_style style) {
    if (search->answer != HOLM_HIT)
        *hit = (holm_hit){.answer = search->answer, .fraction = 1};
    else if (style == HOLM_STYLE_BLOCKS)
        describe_block_hit(terrain, ray, &search->ray, &search->earliest, hit);
    else
        describe_hit(terrain, ray, &search->ray, &search->earliest, hit);
    return search->answer;
}

#endif
