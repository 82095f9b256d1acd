/* Capsules against the surface as a sheet, which has two sides and no inside. */
#ifndef HOLM_BODY_KERNELS_H
#define HOLM_BODY_KERNELS_H

#include "body/triangles.h"

/* A hit's depth is how far the shape overlapped the sheet at the start, if it did. With
 * `stops_if_inside` that alone is a hit; otherwise the shape must also move deeper. */
DECLARE_KERNEL(holm_answer, holm_sweep_sheet,
               (const holm_terrain *, const holm_capsule *, holm_point move, bool stops_if_inside,
                holm_hit *));

typedef struct {
    holm_contact *contacts;
    size_t capacity, count; /* with no capacity, the first overlap ends the search */
    bool is_pierced;        /* the axis meets the sheet, so the contacts mean nothing */
} contact_list;

DECLARE_KERNEL(holm_answer, holm_touch_sheet,
               (const holm_terrain *, const holm_capsule *, contact_list *));

/* A shape needs some size for the slack to be measured in. */
HOT_INLINE double working_radius(const holm_terrain *terrain, const holm_capsule *shape) {
    return max_double(shape->radius, 4 * body_slack(&terrain->grid));
}

HOT_INLINE holm_capsule moved_by(const holm_capsule *shape, holm_point move) {
    return (holm_capsule){point_add(shape->a, move), point_add(shape->b, move), shape->radius};
}

/* Whether a sphere's centre, as it moves, may get under the edge of the sheet: a rim, or on blocks
 * the foot of a wall that ends at the base. */
HOT_INLINE bool may_pass_under(const holm_terrain *terrain, holm_point centre, double radius,
                               holm_point move) {
    const holm_grid *grid = &terrain->grid;
    if (is_blocks(terrain))
        return centre.y + min_double(move.y, 0) < steps_to_height(grid, terrain->base);
    double reach = radius + fabs(move.x) + fabs(move.z);
    return terrain->totals.with_holes || centre.x - reach <= grid->x.start ||
           centre.x + reach >= grid->x.edge || centre.z - reach <= grid->z.start ||
           centre.z + reach >= grid->z.edge;
}

/* Ground never overhangs, so it cannot meet the side of an upright capsule above it before it meets
 * the foot, and the sphere at the foot can stand in for it. */
HOT_INLINE holm_capsule simplest_form(const holm_terrain *terrain, const holm_capsule *shape,
                                      holm_point move) {
    holm_point a = shape->a, b = shape->b, foot = {a.x, min_double(a.y, b.y), a.z};
    if (a.x != b.x || a.z != b.z ||
        may_pass_under(terrain, foot, working_radius(terrain, shape), move))
        return *shape;
    return (holm_capsule){foot, foot, shape->radius};
}

/* Brings a shape down from above all the ground onto its first support, no further than it is now.
 * The hit's depth is how far above its place that leaves it. */
holm_answer holm_lift_out(const holm_terrain *terrain, const holm_capsule *shape, holm_hit *hit);

#endif
