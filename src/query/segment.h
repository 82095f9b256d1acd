/* A ray in grid coordinates, and where it meets one smooth cell, in double precision.
 *
 * This alone defines a hit: the answer is the earliest meeting over all solid cells. The walk
 * through the pyramid only skips cells that cannot give one, so it has no say in the bits. */
#ifndef HOLM_SEGMENT_H
#define HOLM_SEGMENT_H

#include "query/cell.h"
#include "query/interval.h"

/* Its points are from + t·move, for t from 0 to 1. */
typedef struct {
    holm_point from, move;
    holm_point per; /* 1 / move, and huge instead of infinite */
    bool shortened;
} segment;

/* Grid coordinates up to this size keep the rounding errors within the grid's slack. */
#define NEAR_TERRAIN 0x1p20

/* The part of a ray that is near the terrain, and where that is along the whole. If there is no
 * such part, or the ray is not finite, it is a stand-in that meets nothing. */
typedef struct {
    holm_ray ray;
    double first_fraction, fraction_span;
} ray_part;

ray_part holm_shorten_ray(const holm_terrain *terrain, const holm_ray *ray);

/* The same for endless terrain, where the part is at most TOP_NODE_CELLS long. False if there is
 * none. `goes_on` tells whether more of the ray could meet ground. */
bool holm_cut_endless_ray(const holm_terrain *terrain, const holm_ray *ray, ray_part *part,
                          bool *goes_on);

HOT_INLINE double finite_inverse(double value) {
    return 1 / (value + copysign(0x1p-70, value));
}

/* False for NaN. Heights may go further, as no slope multiplies their errors. */
HOT_INLINE bool is_near_terrain(holm_ray line) {
    double across = (fabs(line.from.x) + fabs(line.to.x)) + (fabs(line.from.z) + fabs(line.to.z));
    return across + (fabs(line.from.y) + fabs(line.to.y)) / 64 <= NEAR_TERRAIN;
}

HOT_INLINE segment segment_along(holm_ray line, bool shortened) {
    holm_point move = {line.to.x - line.from.x, line.to.y - line.from.y, line.to.z - line.from.z};
    holm_point per = {finite_inverse(move.x), finite_inverse(move.y), finite_inverse(move.z)};
    return (segment){line.from, move, per, shortened};
}

HOT_INLINE void make_segment(const holm_terrain *terrain, const holm_ray *world, segment *ray) {
    const holm_grid *grid = &terrain->grid;
    holm_ray line = ray_to_grid(grid, world);
    bool is_far = !is_near_terrain(line);
    if (is_far) {
        ray_part part = holm_shorten_ray(terrain, world);
        line = ray_to_grid(grid, &part.ray);
    }
    *ray = segment_along(line, is_far);
}

HOT_INLINE ray_part part_in_use(const holm_terrain *terrain, const holm_ray *world,
                                const segment *ray) {
    return ray->shortened ? holm_shorten_ray(terrain, world) : (ray_part){*world, 0, 1};
}

HOT_INLINE double fraction_of_whole(const ray_part *part, double t) {
    return min_double(part->first_fraction + t * part->fraction_span, 1);
}

HOT_INLINE holm_point segment_point(const segment *ray, double t) {
    return (holm_point){ray->from.x + t * ray->move.x, ray->from.y + t * ray->move.y,
                        ray->from.z + t * ray->move.z};
}

/* A ray's way across one cell. Its height above the surface is linear from where it enters to the
 * diagonal, and from there to where it leaves, so a hit is a change of sign between those three. */
typedef struct {
    double times[3];
    double clearances[3]; /* in steps, on the side where it entered */
    bool from_below;
} crossing;

/* Whether the ray touches the cell. Each cell is widened by the slack. Neighbours therefore share
 * the stretch around their common edge, where they agree on the height, and no ray can pass between
 * them. `at` need only name the cell. */
HOT_INLINE bool cross_cell(const holm_terrain *terrain, const segment *ray, const spot *at,
                           crossing *way) {
    const holm_point move = ray->move;
    double slack = terrain->grid.cell_slack;
    double x = ray->from.x - at->column, y = ray->from.y, z = ray->from.z - at->row;
    interval inside = clip((interval){0, 1}, x, ray->per.x, -slack, 1 + slack);
    inside = clip(inside, z, ray->per.z, -slack, 1 + slack);

    cell_surface cell = spot_surface(terrain, at);
    double diagonal =
        cell.main_diagonal ? (z - x) / (move.x - move.z) : (1 - x - z) / (move.x + move.z);
    double times[3] = {inside.enter, clamp_double(diagonal, inside.enter, inside.leave),
                       inside.leave};
    double above[3];
    UNROLL
    for (int i = 0; i < 3; i++)
        above[i] = y + times[i] * move.y -
                   cell_height(&cell, x + times[i] * move.x, z + times[i] * move.z);
    double side = copysign(1, above[0]);
    *way = (crossing){{times[0], times[1], times[2]},
                      {fabs(above[0]), side * above[1], side * above[2]},
                      above[0] < 0};
    double least =
        min_double(way->clearances[0], min_double(way->clearances[1], way->clearances[2]));
    return (least <= terrain->grid.step_slack) & (inside.enter <= inside.leave);
}

typedef struct {
    double t;
    double t_on_face; /* a point of the ray that is clearly over the triangle, or on the block */
    spot at;
    int rank; /* on a block: how the ray came in, and then the side; see face_hits.h */
    bool from_below;
    bool ambiguous; /* on the cell's border, or a mere touch: a neighbour may meet it first */
} meeting;

/* For a crossing that touches. */
HOT_INLINE meeting find_meeting(const holm_grid *grid, const segment *ray, spot at,
                                const crossing *way) {
    double touch = grid->step_slack;
    int piece = (way->clearances[0] > touch) & (way->clearances[1] > touch);
    double before = way->clearances[piece], after = way->clearances[piece + 1];
    double start = way->times[piece], end = way->times[piece + 1];
    double t =
        before > touch ? start + (end - start) * (before / (before - min_double(after, 0))) : start;
    at.x = ray->from.x - at.column + t * ray->move.x;
    at.z = ray->from.z - at.row + t * ray->move.z;
    return (meeting){.t = t,
                     .t_on_face = 0.5 * (start + end),
                     .at = at,
                     .from_below = way->from_below,
                     .ambiguous = spot_is_near_border(grid, &at) | (before <= touch)};
}

/* Ties go to the lower rank, the later row, then the later column, so the order of the search does
 * not matter. */
HOT_INLINE bool is_earlier(const meeting *a, const meeting *b) {
    if (a->t != b->t)
        return a->t < b->t;
    if (a->rank != b->rank)
        return a->rank < b->rank;
    return a->at.row != b->at.row ? a->at.row > b->at.row : a->at.column > b->at.column;
}

/* Corrects the side, the normal and the point of an ambiguous meeting's hit. */
void holm_settle_hit(const holm_terrain *terrain, const segment *ray, const meeting *met,
                     holm_hit *hit);

HOT_INLINE void describe_hit(const holm_terrain *terrain, const holm_ray *world, const segment *ray,
                             const meeting *met, holm_hit *hit) {
    const spot *at = &met->at;
    ray_part part = part_in_use(terrain, world, ray);
    const holm_point from = part.ray.from, to = part.ray.to;
    cell_surface cell = spot_surface(terrain, at);
    double onward = met->t_on_face - met->t;
    gradient rise = cell_gradient(&terrain->grid, &cell, at->x + onward * ray->move.x,
                                  at->z + onward * ray->move.z);
    *hit = (holm_hit){.answer = HOLM_HIT,
                      .underside = met->from_below,
                      .fraction = fraction_of_whole(&part, met->t),
                      .point = {from.x + met->t * (to.x - from.x),
                                steps_to_height(&terrain->grid, cell_height(&cell, at->x, at->z)),
                                from.z + met->t * (to.z - from.z)},
                      .normal = normal_of(rise)};
    if (met->ambiguous)
        holm_settle_hit(terrain, ray, met, hit);
}

#endif
