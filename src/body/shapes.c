/* Capsules against solid ground: the sheet's answers, and the way out for a shape that is inside.
 */
#include "body/kernels.h"
#include "query/boxes.h"

/* Past this, in metres, squares of lengths lose all meaning. */
static const double LARGEST_SHAPE = 1e15;

HOT_INLINE bool is_shape(const holm_capsule *shape) {
    holm_point along = point_sub(shape->b, shape->a);
    return shape->radius >= 0 &&
           shape->radius + fabs(along.x) + fabs(along.y) + fabs(along.z) < LARGEST_SHAPE;
}

HOT_INLINE holm_answer has_buried_end(const holm_terrain *terrain, const holm_capsule *shape) {
    holm_point a = shape->a, b = shape->b;
    if (a.x == b.x && a.z == b.z)
        return is_buried(terrain, a.y < b.y ? a : b);
    holm_answer first = is_buried(terrain, a);
    return first != HOLM_MISS ? first : is_buried(terrain, b);
}

/* Asks for the samples within about `reach` cells, so that the wait overlaps the setting up. */
HOT_INLINE void prefetch_near(const holm_terrain *terrain, holm_point middle, int reach) {
    const holm_grid *grid = &terrain->grid;
    holm_point at = point_to_grid(grid, middle);
    int row = axis_nearest_cell(&grid->z, at.z - 0.7 * reach);
    UNROLL
    for (int side = -1; side <= 1; side += 2) {
        int column = axis_nearest_cell(&grid->x, at.x + side * 0.7 * reach);
        const holm_patch *patch = patch_over(terrain, column, row);
        if (patch->samples)
            prefetch_rows(cell_corner(patch, within_patch(column), within_patch(row)),
                          2 + 2 * reach);
    }
}

/* Tells too whether the axis itself is inside. */
static holm_answer touch_ground(const holm_terrain *terrain, const holm_capsule *shape,
                                contact_list *found) {
    prefetch_near(terrain, shape->a, 1);
    holm_answer answer = DISPATCH(terrain->cpu, holm_touch_sheet)(terrain, shape, found);
    holm_answer buried = has_buried_end(terrain, shape);
    found->is_pierced |= buried == HOLM_HIT;
    return buried != HOLM_MISS ? buried : answer;
}

holm_answer holm_overlaps(const holm_terrain *terrain, const holm_capsule *shape) {
    return is_shape(shape) ? touch_ground(terrain, shape, &(contact_list){0}) : HOLM_MISS;
}

holm_answer holm_lift_out(const holm_terrain *terrain, const holm_capsule *shape, holm_hit *hit) {
    const holm_grid *grid = &terrain->grid;
    double top = steps_to_height(grid, terrain->span.high + 1.0) + working_radius(terrain, shape);
    double lowest = min_double(shape->a.y, shape->b.y);
    holm_capsule raised = *shape;
    raised.a.y = top + (shape->a.y - lowest);
    raised.b.y = top + (shape->b.y - lowest);
    holm_point down = {0, lowest - top, 0};
    holm_answer answer =
        DISPATCH(terrain->cpu, holm_sweep_sheet)(terrain, &raised, down, false, hit);
    hit->depth = (top - lowest) * (1 - hit->fraction);
    return answer;
}

/* Pushes a shape off its deepest contact, a few times over. A miss if that does not free it. */
static holm_answer push_out(const holm_terrain *terrain, const holm_capsule *shape,
                            holm_contact *way) {
    enum { MOST_PUSHES = 4 };
    holm_point moved = {0, 0, 0};
    for (int pushes = 0; pushes <= MOST_PUSHES; pushes++) {
        holm_contact deepest;
        contact_list found = {.contacts = &deepest, .capacity = 1};
        holm_capsule there = moved_by(shape, moved);
        holm_answer answer = touch_ground(terrain, &there, &found);
        if (answer != HOLM_HIT)
            return answer == HOLM_MISS && pushes ? HOLM_HIT : answer;
        if (found.is_pierced || !found.count)
            break;
        moved = point_along(moved, deepest.normal, deepest.depth);
        *way =
            pushes ? (holm_contact){way->point, point_unit(moved), point_length(moved)} : deepest;
    }
    return HOLM_MISS;
}

/* A shape with an end just inside a wall goes back through it, if that frees it in less than the
 * way that it has. */
static holm_answer leave_by_wall(const holm_terrain *terrain, const holm_capsule *shape,
                                 holm_contact *way) {
    const holm_grid *grid = &terrain->grid;
    double reach = shape->radius + min_double(grid->x.spacing, grid->z.spacing) / 2;
    holm_answer left = HOLM_MISS;
    for (int end = 0; end < 2; end++) {
        holm_closest near;
        holm_answer answer = holm_closest_point(terrain, end ? shape->b : shape->a, reach, &near);
        double depth = working_radius(terrain, shape) - near.distance;
        if (answer == HOLM_HIT && near.normal.y == 0 && depth > 0 && depth < way->depth) {
            holm_capsule pushed = moved_by(shape, point_scale(near.normal, depth));
            answer = holm_overlaps(terrain, &pushed);
            if (answer == HOLM_MISS) {
                *way = (holm_contact){near.point, near.normal, depth};
                left = HOLM_HIT;
            }
        }
        if (answer == HOLM_NOT_LOADED)
            return answer;
    }
    return left;
}

/* A short move that frees a shape. Straight up always does; along the normal of what the shape then
 * rests on is shorter, and does on an even slope. */
static holm_answer find_way_out(const holm_terrain *terrain, const holm_capsule *shape,
                                holm_contact *way) {
    holm_answer answer = push_out(terrain, shape, way);
    if (answer != HOLM_MISS)
        return answer;
    holm_hit rest;
    answer = holm_lift_out(terrain, shape, &rest);
    if (answer != HOLM_HIT)
        return answer;
    const holm_contact straight_up = {rest.point, {0, 1, 0}, rest.depth};
    *way = straight_up;
    answer = is_blocks(terrain) ? leave_by_wall(terrain, shape, way) : HOLM_MISS;
    if (answer != HOLM_MISS)
        return answer;
    *way = (holm_contact){rest.point, rest.normal, rest.depth * rest.normal.y};
    holm_point push = point_scale(way->normal, way->depth);
    holm_capsule pushed = moved_by(shape, push);
    answer = holm_overlaps(terrain, &pushed);
    if (answer != HOLM_MISS) {
        *way = straight_up;
        return answer;
    }
    /* Where it then touches, if the slope goes on that far. */
    holm_point touched = point_add(rest.point, point_sub(push, (holm_point){0, rest.depth, 0}));
    if (holm_height(terrain, touched.x, touched.z, &touched.y) == HOLM_HIT)
        way->point = touched;
    return HOLM_HIT;
}

holm_answer holm_contacts(const holm_terrain *terrain, const holm_capsule *shape,
                          holm_contact *contacts, size_t capacity, size_t *count) {
    contact_list found = {.contacts = contacts, .capacity = capacity};
    holm_answer answer = is_shape(shape) ? touch_ground(terrain, shape, &found) : HOLM_MISS;
    if (answer == HOLM_HIT && capacity && (found.is_pierced || !found.count)) {
        answer = find_way_out(terrain, shape, contacts);
        found.count = 1;
    }
    *count = answer == HOLM_HIT ? found.count : 0;
    return answer;
}

HOT_INLINE holm_answer sweep_ground(const holm_terrain *terrain, const holm_capsule *shape,
                                    holm_point move, holm_hit *hit) {
    holm_answer answer = HOLM_MISS;
    if (is_shape(shape) && is_finite_point(move)) {
        holm_capsule simple = simplest_form(terrain, shape, move);
        answer = DISPATCH(terrain->cpu, holm_sweep_sheet)(terrain, &simple, move, true, hit);
        holm_answer buried = has_buried_end(terrain, shape);
        if (buried == HOLM_MISS && hit->depth == 0)
            return answer;
        answer = buried != HOLM_MISS ? buried : answer;
    }
    holm_contact way;
    answer = answer == HOLM_HIT ? find_way_out(terrain, shape, &way) : answer;
    *hit = answer == HOLM_HIT
               ? (holm_hit){answer, way.normal.y < 0, 0, way.point, way.normal, way.depth}
               : (holm_hit){.answer = answer, .fraction = 1};
    return answer;
}

HOT_INLINE void prefetch_sweep(const holm_terrain *terrain, const holm_capsule *shape,
                               holm_point move) {
    prefetch_near(terrain, point_along(shape->a, move, 0.5), 2);
}

holm_answer holm_sweep(const holm_terrain *terrain, const holm_capsule *shape, holm_point move,
                       holm_hit *hit) {
    prefetch_sweep(terrain, shape, move);
    return sweep_ground(terrain, shape, move, hit);
}

void holm_sweeps(const holm_terrain *terrain, const holm_capsule *shapes, const holm_point *moves,
                 holm_hit *hits, size_t count) {
    enum { LOOK_AHEAD = 4 };
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            prefetch_sweep(terrain, &shapes[i + LOOK_AHEAD], moves[i + LOOK_AHEAD]);
        sweep_ground(terrain, &shapes[i], moves[i], &hits[i]);
    }
}
