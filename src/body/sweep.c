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
    gatherer cells; /* first, so that `take` can find the rest */
    holm_point origin;
    axis line;
    double radius, slack;
    bool stops_if_inside;
    double earliest; /* at the aim; infinite until there is a hit */
    holm_hit hit;    /* relative to the origin */
} sweeper;

/* Lists the triangles whose planes the shape reaches in time. */
HOT_INLINE int list_reached(const sweeper *sweep, const solid_cell *cells, int count,
                            triangle_list *list) {
    double aim = sweep->radius - sweep->slack, last = sweep->cells.last_time;
    int listed = 0;
    for (const solid_cell *cell = cells; cell < cells + count; cell++) {
        triangle halves[CELL_TRIANGLES];
        cell_triangles(sweep->cells.terrain, *cell, sweep->origin, halves);
        UNROLL
        for (int i = 0; i < CELL_TRIANGLES; i++) {
            triangle face = halves[i];
            face.up = point_unit(face.up);
            double half_climb = 0.5 * point_dot(face.up, sweep->line.along);
            double middle = half_climb - point_dot(face.up, face.a);
            double gap = max_double(fabs(middle) - fabs(half_climb) - aim, 0);
            double closing =
                max_double(copysign(1, -middle) * point_dot(face.up, sweep->cells.move), 0x1p-900);
            list_triangle(list, listed, face, gap / closing);
            listed += gap <= closing * last;
        }
    }
    return listed;
}

static void record_hit(sweeper *sweep, const triangle_list *list, int i, double closing,
                       double at_aim) {
    double distance = list->distance[i], short_by = sweep->radius - distance;
    bool is_inside = list->time[i] == 0 && short_by > 2 * sweep->slack;
    holm_point normal = distance > sweep->slack
                            ? point_scale(listed_point(&list->offset, i), 1 / distance)
                            : listed_point(&list->up, i);
    double time = is_inside ? 0 : max_double(list->time[i] - short_by / closing, 0);
    holm_point centre =
        point_along(point_scale(sweep->cells.move, time), sweep->line.along, list->share[i]);
    sweep->hit =
        (holm_hit){.answer = HOLM_HIT,
                   .underside = normal.y < 0,
                   .fraction = time,
                   .point = point_along(centre, normal, time > 0 ? -sweep->radius : -distance),
                   .normal = normal,
                   .depth = is_inside ? short_by : 0};
    sweep->earliest = at_aim;
    sweep->cells.last_time = is_inside && sweep->stops_if_inside ? -1 : max_double(at_aim, 0);
}

/* One step of Newton's method for each. Keeps those that are neither there yet nor too late. */
static int advance(sweeper *sweep, triangle_list *list, int count, bool is_last) {
    double aim = sweep->radius - sweep->slack, tolerance = sweep->slack / 8;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        double time = list->time[i], distance = list->distance[i], gap = distance - aim;
        double closing = -point_dot(listed_point(&list->offset, i), sweep->cells.move) / distance;
        double next = time + gap / closing;
        if (sweep->stops_if_inside && time == 0 && gap < -sweep->slack) {
            record_hit(sweep, list, i, closing, -INFINITY);
            return 0;
        }
        if (!(closing * (1 - time) > max_double(gap, tolerance) && next < sweep->earliest))
            continue;
        if (gap <= tolerance || is_last)
            record_hit(sweep, list, i, closing, next);
        else
            list_triangle(list, kept++, listed_triangle(list, i), next);
    }
    int still = 0;
    for (int i = 0; i < kept; i++) {
        list_triangle(list, still, listed_triangle(list, i), list->time[i]);
        still += list->time[i] < sweep->earliest;
    }
    return still;
}

static void take_cells(gatherer *self, const solid_cell *cells, int count) {
    enum { MOST_STEPS = 64 }; /* a graze at least halves its distance with each */
    sweeper *sweep = (sweeper *)self;
    triangle_list list;
    count = list_reached(sweep, cells, count, &list);
    for (int step = 1; count; step++) {
        KERNEL(holm_measure_triangles)(&list, count, &sweep->line, &self->move);
        count = advance(sweep, &list, count, step == MOST_STEPS);
    }
}

/* The part of a long move that is near the terrain. */
static time_span part_to_sweep(const holm_terrain *terrain, holm_box box, holm_point move) {
    const holm_grid *grid = &terrain->grid;
    double cell = min_double(grid->x.spacing, grid->z.spacing);
    if (fabs(move.x) + fabs(move.y) + fabs(move.z) < PATCH_CELLS * cell)
        return (time_span){0, 1};
    holm_box near = box_of_cells(grid, all_cells(terrain), terrain->span);
    holm_point margin = {cell, cell, cell};
    return holm_cross_box(box, move,
                          (holm_box){point_sub(near.min, margin), point_add(near.max, margin)});
}

holm_answer KERNEL(holm_sweep_sheet)(const holm_terrain *terrain, const holm_capsule *shape,
                                     holm_point move, bool stops_if_inside, holm_hit *hit) {
    double radius = working_radius(terrain, shape);
    time_span part = part_to_sweep(terrain, box_around(shape, radius), move);
    holm_capsule start = moved_by(shape, point_scale(move, part.enter));
    sweeper sweep = {make_gatherer(terrain, box_around(&start, radius),
                                   point_scale(move, part.leave - part.enter), take_cells),
                     start.a,
                     make_axis(point_sub(shape->b, shape->a)),
                     radius,
                     body_slack(&terrain->grid),
                     stops_if_inside,
                     INFINITY,
                     {.answer = HOLM_MISS, .fraction = 1}};
    if (part.enter <= part.leave)
        KERNEL(holm_gather)(&sweep.cells);
    *hit = sweep.hit;
    if (sweep.cells.unloaded_time <= hit->fraction) {
        *hit = (holm_hit){.answer = HOLM_NOT_LOADED, .fraction = 1};
    } else if (hit->answer == HOLM_HIT) {
        hit->fraction = part.enter + hit->fraction * (part.leave - part.enter);
        hit->point = point_add(start.a, hit->point);
    }
    return hit->answer;
}
