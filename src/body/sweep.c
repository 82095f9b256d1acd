/* Kernel: a moving capsule's first contact.
 *
 * The distance between two convex things, one of them moving in a line, is a convex function of
 * time. So Newton's method closes in on each triangle's contact from before it, and can never step
 * through. It starts from the contact with the triangle's plane, which for a face is already the
 * answer.
 *
 * It aims one slack inside the radius, so that what only touches never stops a shape, and then
 * backs off to the radius itself. */
#include "body/gather.h"
#include "body/kernels.h"
#include "body/nearest.h"

typedef struct {
    gatherer search; /* first, so that `take` can find the rest */
    holm_point origin;
    axis line;
    double slack;
    double inside_below; /* a start that is nearer than this is a hit, however the shape moves */
    double earliest;     /* at the aim; infinite until there is a hit */
    holm_hit *hit;       /* relative to the origin */
} sweeper;

/* One step of Newton's method for each triangle. `next` is infinite for one that is never reached.
 */
HOT_INLINE void step_all(const sweeper *sweep, triangle_list *restrict list, int count,
                         bool is_sphere, double *restrict next, holm_style style) {
    const holm_point move = sweep->search.move;
    const axis line = sweep->line;
    const double aim = sweep->search.radius - sweep->slack, tolerance = sweep->slack / 8;
    const double inside_below = sweep->inside_below;
    for (int i = 0; i < count; i++) {
        triangle face = listed_triangle(list, i);
        double length = point_length(face.up),
               half_climb = is_sphere ? 0 : 0.5 * point_dot(face.up, line.along);
        double middle = half_climb - point_dot(face.up, face.a), climb = point_dot(face.up, move);
        double to_plane = max_double(fabs(middle) - fabs(half_climb) - aim * length, 0) /
                          max_double(middle < 0 ? climb : -climb, 0x1p-900);
        double time = clamp_double(to_plane, list->time[i], 1);
        face.up = point_scale(face.up, 1 / length);
        nearness near =
            nearest_to(seen_from(face, point_scale(move, time)), &line, is_sphere, style);
        double distance = sqrt(near.squared), gap = distance - aim;
        double closing = -point_dot(near.offset, move); /* times the distance */
        double arrival = closing * (1 - time) > max_double(gap, tolerance) * distance
                             ? time + gap * distance / closing
                             : INFINITY;
        next[i] = (time > 0 ? INFINITY : distance) < inside_below ? -INFINITY : arrival;
        list->time[i] = time;
        list_nearness(list, i, near);
    }
}

HOT_INLINE double zero_if_tiny(double part) {
    return fabs(part) < 0x1p-26 ? 0 : part;
}

/* Rounding must not turn a wall into an overhang, nor move a point off the edge of its block. The
 * triangle's last edge is its face's diagonal. */
OUT_OF_LINE void square_up(holm_hit *hit, triangle face) {
    holm_point normal = hit->normal;
    holm_box box = box_around(&(holm_capsule){face.a, face.c, 0}, 0);
    hit->normal =
        (holm_point){zero_if_tiny(normal.x), zero_if_tiny(normal.y), zero_if_tiny(normal.z)};
    hit->underside = hit->normal.y < 0;
    hit->point = clamp_point(hit->point, box.min, box.max);
}

static void record_hit(sweeper *sweep, const triangle_list *list, int i, double next) {
    double distance = list->distance[i], radius = sweep->search.radius,
           short_by = radius - distance;
    bool is_inside = list->time[i] == 0 && short_by > 2 * sweep->slack;
    holm_point offset = listed_point(&list->offset, i), move = sweep->search.move;
    holm_point normal = distance > sweep->slack ? point_scale(offset, 1 / distance)
                                                : point_unit(listed_triangle(list, i).up);
    double time =
        is_inside ? 0
                  : max_double(list->time[i] + short_by * distance / point_dot(offset, move), 0);
    holm_point centre = point_along(point_scale(move, time), sweep->line.along, list->share[i]);
    *sweep->hit = (holm_hit){.answer = HOLM_HIT,
                             .underside = normal.y < 0,
                             .fraction = time,
                             .point = point_along(centre, normal, time > 0 ? -radius : -distance),
                             .normal = normal,
                             .depth = is_inside ? short_by : 0};
    if (is_blocks(sweep->search.terrain))
        square_up(sweep->hit, listed_triangle(list, i));
    sweep->earliest = next;
    sweep->search.last_time = next == -INFINITY ? -1 : max_double(next, 0);
}

/* Takes the first triangle that has arrived, and keeps those that may yet come before it. */
HOT_INLINE int settle(sweeper *sweep, triangle_list *list, int count, const double *next,
                      double arrived_within) {
    double earliest = sweep->earliest;
    int first = -1, kept = 0;
    for (int i = 0; i < count; i++) {
        int is_first = (list->distance[i] <= arrived_within) & (next[i] < earliest);
        first = is_first ? i : first;
        earliest = is_first ? next[i] : earliest;
    }
    if (first >= 0)
        record_hit(sweep, list, first, earliest);
    for (int i = 0; i < count; i++) {
        if (next[i] < earliest)
            list_triangle(list, kept++, listed_triangle(list, i), next[i]);
    }
    return kept;
}

HOT_INLINE void take_facets(gatherer *self, const facet *facets, int count, holm_style style) {
    enum { MOST_STEPS = 64 }; /* a graze at least halves its distance with each */
    sweeper *sweep = (sweeper *)self;
    triangle_list list;
    double next[MOST_LISTED];
    for (int i = 0; i < count; i++)
        list_triangle(&list, i, make_triangle(self->terrain, facets[i], sweep->origin, style), 0);
    for (int step = 1; count; step++) {
        if (sweep->line.squared == 0)
            step_all(sweep, &list, pad_list(&list, count), true, next, style);
        else
            step_all(sweep, &list, pad_list(&list, count), false, next, style);
        count = settle(sweep, &list, count, next,
                       step < MOST_STEPS ? self->radius - sweep->slack * 7 / 8 : INFINITY);
    }
}

TAKE_IN_EACH_STYLE(take_facets)

/* The part of a long move that is near the terrain. */
static interval part_to_sweep(const holm_terrain *terrain, holm_box box, holm_point move) {
    const holm_grid *grid = &terrain->grid;
    double cell = min_double(grid->x.spacing, grid->z.spacing);
    if (fabs(move.x) + fabs(move.y) + fabs(move.z) < PATCH_CELLS * cell)
        return (interval){0, 1};
    holm_box near = box_of_cells(terrain, all_cells(terrain), terrain->span);
    holm_point margin = {cell, cell, cell};
    return holm_cross_box(box, move,
                          (holm_box){point_sub(near.min, margin), point_add(near.max, margin)});
}

holm_answer KERNEL(holm_sweep_sheet)(const holm_terrain *terrain, const holm_capsule *shape,
                                     holm_point move, bool stops_if_inside, holm_hit *hit) {
    double radius = working_radius(terrain, shape);
    interval part = part_to_sweep(terrain, box_around(shape, radius), move);
    holm_capsule start = moved_by(shape, point_scale(move, part.enter));
    double slack = body_slack(&terrain->grid);
    sweeper sweep = {gatherer_for(terrain, &start, radius,
                                  point_scale(move, part.leave - part.enter),
                                  TAKER_FOR(terrain, take_facets)),
                     start.a,
                     make_axis(point_sub(shape->b, shape->a)),
                     slack,
                     stops_if_inside ? radius - 2 * slack : 0,
                     INFINITY,
                     hit};
    *hit = (holm_hit){.answer = HOLM_MISS, .fraction = 1};
    if (part.enter <= part.leave)
        KERNEL(holm_gather)(&sweep.search);
    if (sweep.search.unloaded_time <= hit->fraction) {
        *hit = (holm_hit){.answer = HOLM_NOT_LOADED, .fraction = 1};
    } else if (hit->answer == HOLM_HIT) {
        hit->fraction = part.enter + hit->fraction * (part.leave - part.enter);
        hit->point = point_add(start.a, hit->point);
    }
    return hit->answer;
}
