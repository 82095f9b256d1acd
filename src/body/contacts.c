/* Kernel: where a capsule overlaps the surface. */
#include "body/gather.h"
#include "body/kernels.h"
#include "body/nearest.h"

typedef struct {
    gatherer cells; /* first, so that `take` can find the rest */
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

/* As is the far side of a ridge that is thinner than the shape is deep. */
static bool is_seen_through_ground(const toucher *touch, holm_point on_axis,
                                   const holm_contact *contact) {
    const holm_terrain *terrain = touch->cells.terrain;
    holm_point from = point_add(touch->origin, on_axis);
    double ground;
    return contact->normal.y < 0 && holm_height(terrain, from.x, from.z, &ground) == HOLM_HIT &&
           from.y > ground &&
           holm_is_buried(terrain, point_along(contact->point, contact->normal, touch->slack)) ==
               HOLM_HIT;
}

/* A triangle's nearest point is a false contact if it is on an edge, and the next triangle comes
 * nearer still. `on_axis` is the shape's end of it. */
static void add_contact(const toucher *touch, holm_point on_axis, nearness near, double distance) {
    holm_point point = point_sub(on_axis, near.offset),
               normal = point_scale(near.offset, 1 / distance);
    if (near.on_edge != 0 &&
        holm_survey_point(touch->cells.terrain, touch->origin, point, normal).highest > 0)
        return;
    holm_contact contact = {point_add(touch->origin, point), normal, touch->radius - distance};
    if (!is_seen_through_ground(touch, on_axis, &contact) && adds_to_row(touch, &contact))
        insert_contact(touch->found, &contact);
}

/* A capsule that lies on the ground needs holding up at both ends, not only at the deeper. */
static void add_end(const toucher *touch, triangle face, double share) {
    holm_point end = point_scale(touch->line.along, share);
    double reach = touch->radius - 2 * touch->slack;
    face =
        (triangle){point_sub(face.a, end), point_sub(face.b, end), point_sub(face.c, end), face.up};
    if (fabs(point_dot(face.up, face.a)) >= reach)
        return;
    nearness near = nearest_to(face, &touch->line, true);
    if (near.squared < reach * reach)
        add_contact(touch, end, near, sqrt(near.squared));
}

HOT_INLINE int list_near(const toucher *touch, const solid_cell *cells, int count,
                         triangle_list *list) {
    int listed = 0;
    for (const solid_cell *cell = cells; cell < cells + count; cell++) {
        triangle halves[CELL_TRIANGLES];
        cell_triangles(touch->cells.terrain, *cell, touch->origin, halves);
        UNROLL
        for (int i = 0; i < CELL_TRIANGLES; i++) {
            triangle face = halves[i];
            face.up = point_unit(face.up);
            double half_climb = 0.5 * point_dot(face.up, touch->line.along);
            list_triangle(list, listed, face, 0);
            listed +=
                fabs(half_climb - point_dot(face.up, face.a)) - fabs(half_climb) < touch->radius;
        }
    }
    return listed;
}

static void take_cells(gatherer *self, const solid_cell *cells, int count) {
    toucher *touch = (toucher *)self;
    triangle_list list;
    count = list_near(touch, cells, count, &list);
    if (count)
        KERNEL(holm_measure_triangles)(&list, count, &touch->line, &self->move);
    for (int i = 0; i < count; i++) {
        double distance = list.distance[i], share = list.share[i];
        if (distance >= touch->radius - 2 * touch->slack)
            continue;
        touch->overlaps = true;
        touch->found->is_pierced = distance <= touch->slack;
        if (touch->found->is_pierced || !touch->found->capacity) {
            self->last_time = -1;
            return;
        }
        nearness near = {listed_point(&list.offset, i), 0, share, list.on_edge[i]};
        add_contact(touch, point_scale(touch->line.along, share), near, distance);
        for (int end = 0; end < 2 && touch->line.squared > 0; end++) {
            if (share != end)
                add_end(touch, listed_triangle(&list, i), end);
        }
    }
}

holm_answer KERNEL(holm_touch_sheet)(const holm_terrain *terrain, const holm_capsule *shape,
                                     contact_list *found) {
    double radius = working_radius(terrain, shape);
    toucher touch = {
        make_gatherer(terrain, box_around(shape, radius), (holm_point){0, 0, 0}, take_cells),
        shape->a,
        make_axis(point_sub(shape->b, shape->a)),
        radius,
        body_slack(&terrain->grid),
        found,
        false};
    found->count = 0;
    found->is_pierced = false;
    KERNEL(holm_gather)(&touch.cells);
    return touch.cells.unloaded_time <= 1 ? HOLM_NOT_LOADED : touch.overlaps ? HOLM_HIT : HOLM_MISS;
}
