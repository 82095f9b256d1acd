/* The triangles that a box may touch as it moves. It may name too many, but never too few. */
#ifndef HOLM_GATHER_H
#define HOLM_GATHER_H

#include "body/triangles.h"
#include "query/interval.h"

enum { MOST_GATHERED = 64 };

typedef struct gatherer gatherer;
struct gatherer {
    const holm_terrain *terrain;
    holm_box box; /* at time 0 */
    holm_point move;
    /* Of a capsule in the middle of the box, which is all that need touch. Infinite for none. */
    double radius;
    holm_point half_axis;
    /* Takes some triangles, roughly in the order that the box gets to them. */
    void (*take)(gatherer *self, const facet *facets, int count);
    double last_time;     /* 1 at first. `take` may bring it forward, and below 0 to stop */
    double unloaded_time; /* when the box first touches a patch that is not loaded; or infinite */
};

/* Compiles a `take` that also takes the style once for each, so that its loops have no branch. */
#define TAKE_IN_EACH_STYLE(take)                                                                   \
    static void take##_smooth(gatherer *self, const facet *facets, int count) {                    \
        take(self, facets, count, HOLM_STYLE_SMOOTH);                                              \
    }                                                                                              \
    static void take##_blocks(gatherer *self, const facet *facets, int count) {                    \
        take(self, facets, count, HOLM_STYLE_BLOCKS);                                              \
    }
#define TAKER_FOR(terrain, take) (is_blocks(terrain) ? take##_blocks : take##_smooth)

HOT_INLINE holm_box box_around(const holm_capsule *shape, double radius) {
    holm_point a = shape->a, b = shape->b;
    return (holm_box){{min_double(a.x, b.x) - radius, min_double(a.y, b.y) - radius,
                       min_double(a.z, b.z) - radius},
                      {max_double(a.x, b.x) + radius, max_double(a.y, b.y) + radius,
                       max_double(a.z, b.z) + radius}};
}

HOT_INLINE gatherer make_gatherer(const holm_terrain *terrain, holm_box box, holm_point move,
                                  void (*take)(gatherer *, const facet *, int)) {
    return (gatherer){terrain, box, move, INFINITY, {0, 0, 0}, take, 1, INFINITY};
}

HOT_INLINE gatherer gatherer_for(const holm_terrain *terrain, const holm_capsule *shape,
                                 double radius, holm_point move,
                                 void (*take)(gatherer *, const facet *, int)) {
    return (gatherer){terrain,
                      box_around(shape, radius),
                      move,
                      radius,
                      point_scale(point_sub(shape->b, shape->a), 0.5),
                      take,
                      1,
                      INFINITY};
}

/* The move is no longer than a few times the terrain, and the box is within 10¹⁵ m. */
DECLARE_KERNEL(void, holm_gather, (gatherer * self));

/* When a moving box overlaps another, as a part of 0 to 1. */
interval holm_cross_box(holm_box box, holm_point move, holm_box other);

/* The part that is within the terrain's own box. False if there is none, or for NaN. */
bool holm_trim_box(const holm_terrain *terrain, holm_box *box);

/* With the walls of blocks. */
static inline holm_box box_of_cells(const holm_terrain *terrain, holm_rect cells, holm_span span) {
    holm_point low = {cells.column, is_blocks(terrain) ? terrain->base : span.low, cells.row};
    holm_point high = {cells.column + cells.columns, span.high, cells.row + cells.rows};
    return (holm_box){point_to_world(&terrain->grid, low), point_to_world(&terrain->grid, high)};
}

#endif
