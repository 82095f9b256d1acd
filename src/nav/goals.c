/* From the goals that were asked for to targets: the cells that a search ends at. */
#include "base/error.h"
#include "nav/search.h"

static bool check_goals(const holm_path_def *def, holm_error *error) {
    if (!def->goals || !def->goal_count)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "`goals` is NULL, or goal_count is 0");
    if (def->goal_count > HOLM_MAX_GOALS)
        return FAIL(error, HOLM_ERROR_LIMIT, "%zu goals are past the limit of %d", def->goal_count,
                    HOLM_MAX_GOALS);
    if (!(def->goal_distance >= 0) || !(def->max_length >= 0))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "goal_distance or max_length is not 0 or more");
    for (size_t i = 0; i < def->goal_count; i++) {
        if (!holm_check_place(def->goals[i], "a goal", error))
            return false;
    }
    return holm_check_place(def->from, "the start", error);
}

bool holm_take_goals(holm_search *search, request_kind kind, const holm_path_def *def,
                     holm_error *error) {
    size_t count = def->goal_count;
    if (!check_goals(def, error) ||
        !holm_reserve(&search->goals, &search->heap, sizeof(nav_cell),
                      count > search->goals.count ? count - search->goals.count : 0, error))
        return false;
    nav_cell *goals = search->goals.items;
    for (size_t i = 0; i < count; i++)
        goals[i] = holm_cell_under(&search->agent, def->goals[i]);
    search->goals.count = count;
    search->def = *def;
    search->def.goals = NULL;
    holm_take_request(search, kind,
                      kind == FLOW_REQUEST ? goals[0] : holm_cell_under(&search->agent, def->from));
    return true;
}

static void add_target(holm_search *search, nav_target target) {
    nav_target *slot = holm_search_room(search, &search->targets, sizeof target, 1);
    if (slot) {
        *slot = target;
        search->targets.count++;
    }
}

/* The goal's own cell, or the one that it moves to. False if it has neither. */
static bool place_target(holm_search *search, nav_target *target) {
    if (is_free(search, target->cell))
        return true;
    const double leeway = 1 + 0x1p-40;
    double cells = search->def.goal_distance / search->agent.side_x;
    near_cell nearest = {{INT32_MAX, INT32_MAX}, cells * cells * leeway};
    if (cells == 0 || !holm_find_nearer(search, target->cell, NULL, &nearest))
        return false;
    target->cell = nearest.cell;
    target->shortfall = HOLM_GOAL_MOVED;
    return holm_require_sure(search, nearest.cell);
}

/* Of all the cells that can be reached, the one that is closest to any goal. */
static void settle_for_closest(holm_search *search) {
    const nav_cell *goals = search->goals.items;
    near_cell best = {search->start,
                      holm_distance_between(&search->agent, search->start, goals[0])};
    size_t goal = 0;
    for (size_t i = 0; i < search->goals.count; i++)
        goal = holm_find_nearer(search, goals[i], &search->start, &best) ? i : goal;
    add_target(search, (nav_target){best.cell, goal, HOLM_GOAL_UNREACHABLE});
}

bool holm_choose_targets(holm_search *search) {
    bool is_flow = search->kind == FLOW_REQUEST;
    search->targets.count = 0;
    for (size_t i = 0; i < search->goals.count && search->state == RUNNING; i++) {
        nav_target target = {((nav_cell *)search->goals.items)[i], i, HOLM_NO_SHORTFALL};
        if (place_target(search, &target) &&
            (is_flow || holm_are_joined(search, search->start, target.cell)))
            add_target(search, target);
    }
    if (!is_flow && !search->targets.count && search->state == RUNNING)
        settle_for_closest(search);
    return search->state == RUNNING;
}
