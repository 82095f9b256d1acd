/* Where a triangle is nearest to a capsule's axis. Every shape query is built on this. It has no
 * branches, so that a loop over triangles vectorises. */
#ifndef HOLM_NEAREST_H
#define HOLM_NEAREST_H

#include "body/gather.h"

/* From the origin to `along`. */
typedef struct {
    holm_point along;
    double squared, per_squared; /* of its length; both 0 for a sphere */
} axis;

HOT_INLINE axis make_axis(holm_point along) {
    double squared = point_dot(along, along);
    return squared > 0x1p-200 ? (axis){along, squared, 1 / squared} : (axis){{0, 0, 0}, 0, 0};
}

typedef struct {
    holm_point offset; /* from the triangle to the axis */
    double squared;    /* its length's */
    double share;      /* how far along the axis, from 0 to 1 */
    double on_edge;    /* 1 or 0; a bool would keep the loop from vectorising */
} nearness;

HOT_INLINE nearness choose_nearness(bool condition, nearness a, nearness b) {
    return (nearness){choose_point(condition, a.offset, b.offset),
                      condition ? a.squared : b.squared, condition ? a.share : b.share,
                      condition ? a.on_edge : b.on_edge};
}

/* Takes the point of the axis that is nearest to the edge's line, the edge's point that is nearest
 * to that, and then the axis's point that is nearest to that. */
HOT_INLINE nearness nearest_to_edge(holm_point start, holm_point edge, const axis *line,
                                    bool is_sphere) {
    double squared = point_dot(edge, edge), to_start = point_dot(edge, start);
    double both = 0, share = 0, line_to_start = 0;
    if (!is_sphere) {
        both = point_dot(edge, line->along);
        line_to_start = point_dot(line->along, start);
        double skew = max_double(line->squared * squared - both * both, 0x1p-900);
        share = clamp_double((line_to_start * squared - both * to_start) / skew, 0, 1);
    }
    double on_edge = clamp_double((both * share - to_start) * (1 / squared), 0, 1);
    holm_point offset = point_along(point_scale(start, -1), edge, -on_edge);
    if (!is_sphere) {
        share = clamp_double((both * on_edge + line_to_start) * line->per_squared, 0, 1);
        offset = point_along(offset, line->along, share);
    }
    return (nearness){offset, point_dot(offset, offset), share, 1};
}

/* A point is over a triangle if it is on this side of every edge. Where there are no walls, it is
 * enough to look from above. */
HOT_INLINE double inward_of(holm_point point, holm_point start, holm_point edge, holm_point up,
                            holm_style style) {
    if (style == HOLM_STYLE_BLOCKS)
        return point_dot(point_cross(edge, point_sub(point, start)), up);
    return edge.z * (point.x - start.x) - edge.x * (point.z - start.z);
}

/* The axis's point that is nearest to the plane decides: if it is not over the triangle, an edge is
 * nearest. `up` is of unit length. */
HOT_INLINE nearness nearest_to(triangle face, const axis *line, bool is_sphere, holm_style style) {
    double height = -point_dot(face.up, face.a), share = 0;
    holm_point foot = {0, 0, 0};
    if (!is_sphere) {
        double climb = point_dot(face.up, line->along);
        share = clamp_double(-height / climb, 0, 1);
        height += share * climb;
        foot = point_scale(line->along, share);
    }
    nearness on_face = {point_scale(face.up, height), height * height, share, 0};
    foot = point_sub(foot, on_face.offset);

    holm_point ab = point_sub(face.b, face.a), bc = point_sub(face.c, face.b),
               ca = point_sub(face.a, face.c);
    nearness best = nearest_to_edge(face.a, ab, line, is_sphere);
    nearness next = nearest_to_edge(face.b, bc, line, is_sphere);
    best = choose_nearness(next.squared < best.squared, next, best);
    next = nearest_to_edge(face.c, ca, line, is_sphere);
    best = choose_nearness(next.squared < best.squared, next, best);
    double inward = min_double(inward_of(foot, face.a, ab, face.up, style),
                               min_double(inward_of(foot, face.b, bc, face.up, style),
                                          inward_of(foot, face.c, ca, face.up, style)));
    return choose_nearness(inward >= 0, on_face, best);
}

enum { LIST_LANES = 4, MOST_LISTED = MOST_GATHERED + LIST_LANES };

typedef struct {
    double x[MOST_LISTED], y[MOST_LISTED], z[MOST_LISTED];
} point_list;

HOT_INLINE holm_point listed_point(const point_list *list, int i) {
    return (holm_point){list->x[i], list->y[i], list->z[i]};
}
HOT_INLINE void list_point(point_list *list, int i, holm_point point) {
    list->x[i] = point.x;
    list->y[i] = point.y;
    list->z[i] = point.z;
}

/* Triangles, each with the time at which to measure it, and its nearness then. */
typedef struct {
    point_list a, b, c, offset;
    double time[MOST_LISTED], distance[MOST_LISTED], share[MOST_LISTED], on_edge[MOST_LISTED];
} triangle_list;

HOT_INLINE triangle listed_triangle(const triangle_list *list, int i) {
    return triangle_of(listed_point(&list->a, i), listed_point(&list->b, i),
                       listed_point(&list->c, i));
}

HOT_INLINE void list_triangle(triangle_list *list, int i, triangle face, double time) {
    list_point(&list->a, i, face.a);
    list_point(&list->b, i, face.b);
    list_point(&list->c, i, face.c);
    list->time[i] = time;
}

HOT_INLINE void list_nearness(triangle_list *list, int i, nearness near) {
    list_point(&list->offset, i, near.offset);
    list->distance[i] = sqrt(near.squared);
    list->share[i] = near.share;
    list->on_edge[i] = near.on_edge;
}

/* Fills the last vector with copies, and gives the count with them. */
HOT_INLINE int pad_list(triangle_list *list, int count) {
    triangle first = listed_triangle(list, 0);
    for (int i = 0; i < LIST_LANES; i++)
        list_triangle(list, count + i, first, 0);
    return (count + LIST_LANES - 1) & -LIST_LANES;
}

#endif
