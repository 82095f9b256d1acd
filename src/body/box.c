/* Boxes: when two meet, and the triangles that touch one. */
#include "body/gather.h"

static interval cross_axis(interval during, double gap_ahead, double gap_behind, double move) {
    if (move == 0)
        return gap_ahead <= 0 && gap_behind >= 0 ? during : (interval){1, 0};
    return narrow(interval_between(gap_ahead / move, gap_behind / move), during);
}

interval holm_cross_box(holm_box box, holm_point move, holm_box other) {
    holm_point ahead = point_sub(other.min, box.max), behind = point_sub(other.max, box.min);
    interval during = cross_axis((interval){0, 1}, ahead.x, behind.x, move.x);
    return cross_axis(cross_axis(during, ahead.y, behind.y, move.y), ahead.z, behind.z, move.z);
}

bool holm_trim_box(const holm_terrain *terrain, holm_box *box) {
    holm_box all = box_of_cells(terrain, all_cells(terrain), terrain->span);
    holm_point low = {max_double(all.min.x, box->min.x), max_double(all.min.y, box->min.y),
                      max_double(all.min.z, box->min.z)};
    holm_point high = {min_double(all.max.x, box->max.x), min_double(all.max.y, box->max.y),
                       min_double(all.max.z, box->max.z)};
    *box = (holm_box){low, high};
    return low.x <= high.x && low.y <= high.y && low.z <= high.z;
}

/* The triangle is relative to the box's centre. */
HOT_INLINE bool parts_them(holm_point direction, const triangle *face, holm_point half) {
    double a = point_dot(direction, face->a), b = point_dot(direction, face->b),
           c = point_dot(direction, face->c);
    double reach =
        fabs(direction.x) * half.x + fabs(direction.y) * half.y + fabs(direction.z) * half.z;
    return min_double(a, min_double(b, c)) > reach || max_double(a, max_double(b, c)) < -reach;
}

/* Two convex things are apart only if one of these directions parts them. */
HOT_INLINE bool touches_box(const triangle *face, holm_point half) {
    const holm_point corners[] = {face->a, face->b, face->c, face->a};
    if (parts_them((holm_point){0, 1, 0}, face, half) || parts_them(face->up, face, half))
        return false;
    bool is_apart = parts_them((holm_point){1, 0, 0}, face, half) ||
                    parts_them((holm_point){0, 0, 1}, face, half);
    for (int i = 0; i < 3 && !is_apart; i++) {
        holm_point at = corners[i], edge = point_sub(corners[i + 1], at);
        if (fabs(at.x) <= half.x && fabs(at.y) <= half.y && fabs(at.z) <= half.z)
            return true;
        is_apart = parts_them((holm_point){0, -edge.z, edge.y}, face, half) ||
                   parts_them((holm_point){edge.z, 0, -edge.x}, face, half) ||
                   parts_them((holm_point){-edge.y, edge.x, 0}, face, half);
    }
    return !is_apart;
}

typedef struct {
    gatherer near; /* first, so that `take` can find the rest */
    holm_point centre, half;
    holm_triangle *triangles;
    size_t capacity, count;
} box_search;

HOT_INLINE holm_triangle describe_triangle(const holm_terrain *terrain, const facet *at,
                                           holm_style style) {
    triangle face = make_triangle(terrain, *at, (holm_point){0, 0, 0}, style);
    return (holm_triangle){
        {face.a, face.b, face.c}, at->column, at->row, at->part, holm_sharp_edges(terrain, at)};
}

HOT_INLINE void take_facets(gatherer *self, const facet *facets, int count, holm_style style) {
    box_search *search = (box_search *)self;
    for (int i = 0; i < count; i++) {
        triangle face = make_triangle(self->terrain, facets[i], search->centre, style);
        if (touches_box(&face, search->half) && search->count++ < search->capacity)
            search->triangles[search->count - 1] =
                describe_triangle(self->terrain, &facets[i], style);
    }
}

TAKE_IN_EACH_STYLE(take_facets)

holm_answer holm_triangles_in(const holm_terrain *terrain, holm_box box, holm_triangle *triangles,
                              size_t capacity, size_t *count) {
    bool is_near = holm_trim_box(terrain, &box);
    holm_point half = point_scale(point_sub(box.max, box.min), 0.5);
    double slack = body_slack(&terrain->grid) / 8;
    box_search search = {
        make_gatherer(terrain, box, (holm_point){0, 0, 0}, TAKER_FOR(terrain, take_facets)),
        point_add(box.min, half),
        point_add(half, (holm_point){slack, slack, slack}),
        triangles,
        capacity,
        0};
    if (is_near)
        DISPATCH(terrain->cpu, holm_gather)(&search.near);
    *count = search.count;
    return search.near.unloaded_time <= 1 ? HOLM_NOT_LOADED : search.count ? HOLM_HIT : HOLM_MISS;
}
