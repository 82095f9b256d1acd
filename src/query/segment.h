/* A ray in grid coordinates, and where it meets one cell, in double precision.
 *
 * This alone defines a hit: the answer is the earliest meeting over all solid cells. The walk
 * through the pyramid only skips cells that cannot give one, so it has no say in the bits. */
#ifndef HOLM_SEGMENT_H
#define HOLM_SEGMENT_H

#include "query/cell.h"

/* Its points are from + t·move, for t from 0 to 1. */
typedef struct {
    holm_point from, move;
    double per_x, per_z; /* 1 / move, and huge instead of infinite */
    /* The caller's ray, or the part of it near the terrain. */
    holm_ray world;
    double first_fraction, fraction_span; /* of that part */
} segment;

/* Grid coordinates up to this size keep the rounding errors within the grid's slack. */
#define NEAR_TERRAIN 0x1p20

/* Cuts a ray with a distant end down to the part near the terrain. False if there is none. */
bool holm_shorten_ray(const holm_grid *grid, segment *ray);

/* Whether the ray was under the surface just before t. */
bool holm_came_from_below(const holm_terrain *terrain, const segment *ray, double t,
                          const spot *met);

HOT_INLINE double finite_inverse(double value) {
    return 1 / (value + copysign(0x1p-200, value));
}

/* False for NaN. */
HOT_INLINE bool is_near_terrain(holm_point from, holm_point to) {
    return (fabs(from.x) + fabs(to.x)) + (fabs(from.y) + fabs(to.y)) + (fabs(from.z) + fabs(to.z)) <=
           NEAR_TERRAIN;
}

/* False if the ray is not finite, or is nowhere near. */
HOT_INLINE bool make_segment(const holm_grid *grid, const holm_ray *world, segment *ray) {
    ray->world = *world;
    ray->first_fraction = 0;
    ray->fraction_span = 1;
    holm_point from = point_to_grid(grid, world->from), to = point_to_grid(grid, world->to);
    if (!is_near_terrain(from, to)) {
        if (!holm_shorten_ray(grid, ray))
            return false;
        from = point_to_grid(grid, ray->world.from);
        to = point_to_grid(grid, ray->world.to);
        if (!is_near_terrain(from, to))
            return false;
    }
    ray->from = from;
    ray->move = (holm_point){to.x - from.x, to.y - from.y, to.z - from.z};
    ray->per_x = finite_inverse(ray->move.x);
    ray->per_z = finite_inverse(ray->move.z);
    return true;
}

HOT_INLINE holm_point segment_point(const segment *ray, double t) {
    return (holm_point){ray->from.x + t * ray->move.x, ray->from.y + t * ray->move.y,
                        ray->from.z + t * ray->move.z};
}

typedef struct {
    double enter, leave;
} interval;

/* Narrows an interval to where from + t / per is between `low` and `high`. */
HOT_INLINE interval clip(interval range, double from, double per, double low, double high) {
    double a = (low - from) * per, b = (high - from) * per;
    return (interval){max_double(min_double(a, b), range.enter),
                      min_double(max_double(a, b), range.leave)};
}

typedef struct {
    double t;
    double t_in_triangle; /* a point of the ray that is clearly over the triangle met */
    spot at;
    bool from_below;
    bool ambiguous; /* on the cell's border, or a mere touch: a neighbour may meet it first */
} meeting;

/* The ray's height above the surface is linear from where it enters the cell to the diagonal, and
 * from there to where it leaves, so a hit is a change of sign between those three. Each cell is
 * widened by the slack. Neighbours therefore share the stretch around their common edge, where
 * they agree on the height, and no ray can pass between them. */
HOT_INLINE bool meet_cell(const holm_terrain *terrain, const segment *ray, const holm_patch *patch,
                          int column, int row, meeting *met) {
    const holm_point move = ray->move;
    double slack = terrain->grid.cell_slack, touch = terrain->grid.step_slack;
    double x = ray->from.x - column, y = ray->from.y, z = ray->from.z - row;
    interval inside = clip((interval){0, 1}, x, ray->per_x, -slack, 1 + slack);
    inside = clip(inside, z, ray->per_z, -slack, 1 + slack);

    spot at = {patch, column, row, 0, 0};
    cell_surface cell = spot_surface(terrain, &at);
    double folding = cell.fold_x * move.x + move.z;
    double diagonal = clamp_double(-cell_fold(&cell, x, z) / folding, inside.enter, inside.leave);
    double times[3] = {inside.enter, diagonal, inside.leave}, above[3];
    for (int i = 0; i < 3; i++)
        above[i] = y + times[i] * move.y -
                   cell_height(&cell, x + times[i] * move.x, z + times[i] * move.z);
    double side = copysign(1, above[0]);
    double clearance[3] = {side * above[0], side * above[1], side * above[2]};
    double least = min_double(clearance[0], min_double(clearance[1], clearance[2]));
    if ((least > touch) | (inside.enter > inside.leave))
        return false;

    int piece = (clearance[0] > touch) & (clearance[1] > touch);
    double before = clearance[piece], after = clearance[piece + 1];
    double share = before > touch ? min_double(before / (before - after), 1) : 0;
    double t = times[piece] + share * (times[piece + 1] - times[piece]);
    at.x = x + t * move.x;
    at.z = z + t * move.z;
    double from_centre = max_double(fabs(at.x - 0.5), fabs(at.z - 0.5));
    *met = (meeting){.t = t,
                     .t_in_triangle = 0.5 * (times[piece] + times[piece + 1]),
                     .at = at,
                     .from_below = side < 0,
                     .ambiguous = (from_centre > 0.5 - 2 * slack) | (before <= touch)};
    return true;
}

/* The rule for ties is that of a height lookup: the later row, then the later column. */
HOT_INLINE bool is_earlier(const meeting *a, const meeting *b) {
    if (a->t != b->t)
        return a->t < b->t;
    return a->at.row != b->at.row ? a->at.row > b->at.row : a->at.column > b->at.column;
}

HOT_INLINE void describe_hit(const holm_terrain *terrain, const segment *ray, const meeting *met,
                             holm_hit *hit) {
    const spot *at = &met->at;
    const holm_point from = ray->world.from, to = ray->world.to;
    cell_surface cell = spot_surface(terrain, at);
    double onward = met->t_in_triangle - met->t;
    gradient rise = cell_gradient(&terrain->grid, &cell, at->x + onward * ray->move.x,
                                  at->z + onward * ray->move.z);
    *hit = (holm_hit){
        .answer = HOLM_HIT,
        .underside = met->ambiguous ? holm_came_from_below(terrain, ray, met->t, at) : met->from_below,
        .fraction = min_double(ray->first_fraction + met->t * ray->fraction_span, 1),
        .point = {from.x + met->t * (to.x - from.x),
                  steps_to_height(&terrain->grid, cell_height(&cell, at->x, at->z)),
                  from.z + met->t * (to.z - from.z)},
        .normal = normal_of(rise)};
}

#endif
