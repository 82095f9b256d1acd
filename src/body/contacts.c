/* Kernel: where a capsule overlaps the surface. */
#include "body/gather.h"
#include "body/kernels.h"
#include "body/nearest.h"

typedef struct {
    gatherer search; /* first, so that `take` can find the rest */
    holm_point origin;
    axis line;
    double radius, slack;
    contact_list *found;
    bool overlaps;
} toucher;

static void remove_contact(contact_list *list, size_t at) {
    memmove(list->contacts + at, list->contacts + at + 1,
            (--list->count - at) * sizeof *list->contacts);
}

/* Contacts on one plane lie in a row along the axis, and only its two ends are needed. */
static bool adds_to_row(const toucher *touch, const holm_contact *contact) {
    contact_list *list = touch->found;
    size_t row[2], count = 0;
    double places[2];
    for (size_t i = 0; i < list->count && count < 2; i++) {
        holm_point apart = point_sub(list->contacts[i].point, contact->point);
        if (point_dot(list->contacts[i].normal, contact->normal) < 1 - 0x1p-34 ||
            fabs(point_dot(apart, contact->normal)) > touch->slack)
            continue;
        if (point_length(apart) < 0x1p-15 * touch->radius + 2 * touch->slack)
            return false;
        places[count] = point_dot(apart, touch->line.along);
        row[count++] = i;
    }
    if (count == 2 && places[0] * places[1] < 0)
        return false;
    if (count == 2)
        remove_contact(list, row[fabs(places[1]) < fabs(places[0])]);
    return true;
}

static void insert_contact(contact_list *list, const holm_contact *contact) {
    size_t at = list->count;
    for (; at && list->contacts[at - 1].depth < contact->depth; at--) {
        if (at < list->capacity)
            list->contacts[at] = list->contacts[at - 1];
    }
    if (at < list->capacity)
        list->contacts[at] = *contact;
    list->count += list->count < list->capacity;
}

/* Such as the far side of a ridge or a block that is thinner than the shape is deep. */
static bool is_seen_through_ground(const toucher *touch, holm_point on_axis,
                                   const holm_contact *contact) {
    const holm_terrain *terrain = touch->search.terrain;
    holm_point from = point_add(touch->origin, on_axis);
    double ground;
    bool may_be = is_blocks(terrain)
                      ? is_buried(terrain, from) == HOLM_MISS
                      : contact->normal.y < 0 &&
                            holm_height(terrain, from.x, from.z, &ground) == HOLM_HIT &&
                            from.y > ground;
    return may_be && holm_is_buried(terrain, point_along(contact->point, contact->normal,
                                                         touch->slack)) == HOLM_HIT;
}

/* A triangle's nearest point is a false contact if it is on an edge, and the next triangle comes
 * nearer still. */
static void add_contact(const toucher *touch, const nearness *near) {
    double distance = sqrt(near->squared);
    holm_point on_axis = point_scale(touch->line.along, near->share);
    holm_point point = point_sub(on_axis, near->offset),
               normal = point_scale(near->offset, 1 / distance);
    holm_contact contact = {point_add(touch->origin, point), normal, touch->radius - distance};
    if (near->on_edge != 0 && holm_rises_above(touch->search.terrain, contact.point, normal))
        return;
    if (!is_seen_through_ground(touch, on_axis, &contact) && adds_to_row(touch, &contact))
        insert_contact(touch->found, &contact);
}

/* One look at the ground just beyond the edge shows most false contacts for what they are. */
HOT_INLINE bool has_nearer_beyond(const toucher *touch, holm_point up, nearness near) {
    const holm_terrain *terrain = touch->search.terrain;
    const double share = 0x1p-6; /* of the way to the axis's foot on the triangle's plane */
    holm_point step = point_scale(
        point_along(near.offset, up, -point_dot(near.offset, up) / point_dot(up, up)), share);
    holm_point from = point_along(touch->origin, touch->line.along, near.share),
               apart = point_sub(near.offset, step);
    double ground;
    if (!glance_at_ground(terrain, from.x - apart.x, from.z - apart.z, &ground))
        return false;
    apart.y = from.y - ground;
    return point_dot(apart, apart) < near.squared - touch->slack * touch->radius;
}

HOT_INLINE void consider(const toucher *touch, holm_point up, nearness near) {
    if (near.on_edge == 0 || !has_nearer_beyond(touch, up, near))
        add_contact(touch, &near);
}

/* A capsule that lies on the ground needs holding up at both ends, not only at the deeper. */
HOT_INLINE void consider_end(const toucher *touch, triangle face, double share, holm_style style) {
    double reach = touch->radius - 2 * touch->slack;
    face = seen_from(face, point_scale(touch->line.along, share));
    double height = point_dot(face.up, face.a);
    if (height * height >= reach * reach * point_dot(face.up, face.up))
        return;
    face.up = point_unit(face.up);
    nearness near = nearest_to(face, &touch->line, true, style);
    near.share = share;
    if (near.squared < reach * reach)
        consider(touch, face.up, near);
}

HOT_INLINE void consider_listed(const toucher *touch, const triangle_list *list, int i, int on_edge,
                                holm_style style) {
    triangle face = listed_triangle(list, i);
    double share = list->share[i];
    consider(touch, face.up,
             (nearness){listed_point(&list->offset, i), list->distance[i] * list->distance[i],
                        share, on_edge});
    if (touch->line.squared > 0) {
        consider_end(touch, face, share < 0.5, style);
        if (share > 0 && share < 1)
            consider_end(touch, face, share >= 0.5, style);
    }
}

HOT_INLINE void measure_all(triangle_list *restrict list, int count, axis line, bool is_sphere,
                            holm_style style) {
    for (int i = 0; i < count; i++) {
        triangle face = listed_triangle(list, i);
        face.up = point_unit(face.up);
        list_nearness(list, i, nearest_to(face, &line, is_sphere, style));
    }
}

HOT_INLINE void take_facets(gatherer *self, const facet *facets, int count, holm_style style) {
    toucher *touch = (toucher *)self;
    triangle_list list;
    for (int i = 0; i < count; i++)
        list_triangle(&list, i, make_triangle(self->terrain, facets[i], touch->origin, style), 0);
    if (touch->line.squared == 0)
        measure_all(&list, pad_list(&list, count), touch->line, true, style);
    else
        measure_all(&list, pad_list(&list, count), touch->line, false, style);
    /* Nearly every face is a contact and nearly no edge is, so sorting them spares wrong guesses.
     */
    int touched[2][MOST_LISTED], counts[2] = {0, 0};
    double least = INFINITY, reach = touch->radius - 2 * touch->slack;
    for (int i = 0; i < count; i++) {
        int on_edge = list.on_edge[i] > 0, is_touched = list.distance[i] < reach;
        touched[0][counts[0]] = touched[1][counts[1]] = i;
        counts[0] += is_touched & !on_edge;
        counts[1] += is_touched & on_edge;
        least = min_double(list.distance[i], least);
    }
    touch->overlaps |= least < reach;
    touch->found->is_pierced = least <= touch->slack;
    if (touch->found->is_pierced || (touch->overlaps && !touch->found->capacity)) {
        self->last_time = -1;
        return;
    }
    UNROLL
    for (int on_edge = 0; on_edge < 2; on_edge++) {
        for (int i = 0; i < counts[on_edge]; i++)
            consider_listed(touch, &list, touched[on_edge][i], on_edge, style);
    }
}

TAKE_IN_EACH_STYLE(take_facets)

holm_answer KERNEL(holm_touch_sheet)(const holm_terrain *terrain, const holm_capsule *shape,
                                     contact_list *found) {
    double radius = working_radius(terrain, shape);
    toucher touch = {gatherer_for(terrain, shape, radius, (holm_point){0, 0, 0},
                                  TAKER_FOR(terrain, take_facets)),
                     shape->a,
                     make_axis(point_sub(shape->b, shape->a)),
                     radius,
                     body_slack(&terrain->grid),
                     found,
                     false};
    found->count = 0;
    found->is_pierced = false;
    KERNEL(holm_gather)(&touch.search);
    return touch.search.unloaded_time <= 1 ? HOLM_NOT_LOADED
           : touch.overlaps                ? HOLM_HIT
                                           : HOLM_MISS;
}
