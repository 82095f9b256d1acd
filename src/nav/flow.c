/* A flow field is a round that starts at the goals, and is carried on whenever it is read past its
 * front. Moves are symmetric, so a cell's way out is back along its way in. */
#include "base/error.h"
#include "nav/search.h"

bool holm_begin_flow(holm_search *search, const holm_flow_def *def, holm_error *error) {
    if (!search || !def)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the search or the def is NULL");
    holm_path_def given = {
        .goals = def->goals, .goal_count = def->goal_count, .goal_distance = def->goal_distance};
    return holm_take_goals(search, FLOW_REQUEST, &given, error);
}

static bool start_flow(holm_search *search) {
    if (!holm_choose_targets(search))
        return false;
    holm_begin_round(search);
    const nav_target *targets = search->targets.items;
    for (size_t i = 0; i < search->targets.count; i++) {
        if (!DISPATCH(search->agent.terrain->cpu, holm_seed)(search, targets[i].cell))
            return false;
    }
    return search->is_exploring = true;
}

static bool is_joined_to_a_goal(holm_search *search, nav_cell cell) {
    const nav_target *targets = search->targets.items;
    for (size_t i = 0; i < search->targets.count; i++) {
        if (holm_are_joined(search, cell, targets[i].cell))
            return true;
    }
    return false;
}

/* For a cell that is not marked, more than any cost. */
static uint64_t cost_so_far(const holm_search *search, int visit, int index) {
    const uint64_t *marks = visit_in(search, visit)->marks;
    uint64_t cost = marks ? cost_in(search, marks[index]) : COST_LIMIT;
    return cost < COST_LIMIT ? cost : COST_LIMIT;
}

/* Carries on until nothing that waits could better a cell. Gives its cost. */
static uint64_t spread_to(holm_search *search, int visit, int index) {
    const bucket_queue *queue = &search->queue;
    while (search->state == RUNNING && queue_floor(queue) < search->ceiling &&
           queue_floor(queue) < cost_so_far(search, visit, index))
        DISPATCH(search->agent.terrain->cpu, holm_explore)(search, queue_floor(queue), UINT64_MAX);
    return cost_so_far(search, visit, index);
}

static holm_flow_step step_from(holm_search *search, holm_point point) {
    nav_cell cell;
    if (!holm_place_point(search, point, &cell))
        return (holm_flow_step){0};
    int visit = holm_visit_tile(search, tile_of(cell)), index = index_in_tile(cell);
    if (visit == NO_TILE ||
        (cost_so_far(search, visit, index) == COST_LIMIT && !is_joined_to_a_goal(search, cell)))
        return (holm_flow_step){0};
    uint64_t cost = spread_to(search, visit, index);
    if (search->state == RUNNING && cost >= search->unsure.value)
        holm_miss_ground(search, cell_of_node(search, search->unsure.node));
    if (search->state != RUNNING || cost == COST_LIMIT)
        return (holm_flow_step){0};
    int way_in = (int)(visit_in(search, visit)->marks[index] & DIRECTION_MASK);
    int x = -step_x(way_in), z = -step_z(way_in);
    holm_point next = centre_of(&search->agent, (nav_cell){cell.column + x, cell.row + z});
    return (holm_flow_step){true,   (int8_t)x, (int8_t)z,
                            next.x, next.z,    (double)cost * search->agent.metres_per_unit};
}

bool holm_read_flow(holm_search *search, const holm_point *points, holm_flow_step *steps,
                    size_t count, holm_error *error) {
    if (!search || search->kind != FLOW_REQUEST || (count && (!points || !steps)))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the search or an array is NULL, or the last request was not for a flow");
    for (size_t i = 0; i < count; i++) {
        if (!holm_check_place(points[i], "a point", error))
            return false;
    }
    holm_begin_call(search, UINT64_MAX, error);
    if (!search->is_exploring && !start_flow(search))
        return false;
    for (size_t i = 0; i < count && search->state == RUNNING; i++)
        steps[i] = step_from(search, points[i]);
    return search->state == RUNNING;
}
