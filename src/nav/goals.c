/* From the goals that were asked for to targets: the cells that a search ends at. */
#include "base/error.h"
#include "nav/fences.h"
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
        !holm_reserve(&search->goals, &search->heap, sizeof(nav_goal),
                      count > search->goals.count ? count - search->goals.count : 0, error))
        return false;
    nav_goal *goals = search->goals.items;
    for (size_t i = 0; i < count; i++)
        goals[i].point = def->goals[i];
    search->goals.count = count;
    search->def = *def;
    search->def.goals = NULL;
    holm_take_request(
        search, kind,
        holm_cell_under(&search->agent, kind == FLOW_REQUEST ? goals[0].point : def->from));
    return true;
}

/* Diagonals are only for a corner between fences. Elsewhere they could pass between blocked cells.
 */
static bool move_to_own_side(holm_search *search, holm_point point, nav_cell *cell) {
    const nav_cell own = *cell;
    double least = INFINITY;
    bool has_side = false;
    for (int i = 0; i < DIRECTIONS && !(i == STRAIGHTS && has_side); i++) {
        nav_cell next = {own.column + step_x(i), own.row + step_z(i)};
        if (holm_is_fenced_off(&search->agent, point, next))
            continue;
        has_side = true;
        holm_point centre = centre_of(&search->agent, next);
        double x = centre.x - point.x, z = centre.z - point.z, distance = x * x + z * z;
        if (distance < least && is_free(search, next)) {
            least = distance;
            *cell = next;
        }
    }
    return least < INFINITY && holm_require_sure(search, *cell);
}

bool holm_place_point(holm_search *search, holm_point point, nav_cell *cell) {
    *cell = holm_cell_under(&search->agent, point);
    const nav_tile *tile = tile_under(search, *cell);
    if (!tile)
        return false;
    if (has_bit(tile->fenced, index_in_tile(*cell)) &&
        holm_is_fenced_off(&search->agent, point, *cell))
        return move_to_own_side(search, point, cell);
    return has_bit(tile->free, index_in_tile(*cell));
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
    nav_goal *goal = (nav_goal *)search->goals.items + target->goal;
    bool is_placed = holm_place_point(search, goal->point, &goal->cell);
    target->cell = goal->cell;
    if (is_placed)
        return true;
    const double leeway = 1 + 0x1p-40;
    double cells = search->def.goal_distance / search->agent.side_x;
    near_cell nearest = {{INT32_MAX, INT32_MAX}, cells * cells * leeway};
    if (cells == 0 || !holm_find_nearer(search, target->cell, NULL, &nearest) ||
        is_reach_spent(search))
        return false;
    target->cell = nearest.cell;
    target->shortfall = HOLM_GOAL_MOVED;
    return holm_require_sure(search, nearest.cell);
}

/* Of all the cells that can be reached, the one that is closest to any goal. */
static void settle_for_closest(holm_search *search) {
    const nav_goal *goals = search->goals.items;
    near_cell best = {search->start,
                      holm_distance_between(&search->agent, search->start, goals[0].cell)};
    size_t goal = 0;
    for (size_t i = 0; i < search->goals.count; i++)
        goal = holm_find_nearer(search, goals[i].cell, &search->start, &best) ? i : goal;
    if (!is_reach_spent(search))
        add_target(search, (nav_target){best.cell, goal, HOLM_GOAL_UNREACHABLE});
}

/* With no work left to find a better end, a path goes towards the goals as far as it gets. */
static void head_for_goals(holm_search *search) {
    const holm_rect tiles = search->window;
    for (size_t i = 0; i < search->goals.count; i++) {
        nav_cell cell = ((const nav_goal *)search->goals.items)[i].cell;
        cell.column =
            clamp_int(cell.column, tiles.column * TILE, (tiles.column + tiles.columns) * TILE - 1);
        cell.row = clamp_int(cell.row, tiles.row * TILE, (tiles.row + tiles.rows) * TILE - 1);
        add_target(search, (nav_target){cell, i, HOLM_PATH_CUT});
    }
}

/* Missing ground has other regions than the real, so they would take other work. */
static void require_sure_tiles(holm_search *search) {
    for (int i = 0; search->state == RUNNING && i < (int)search->visits.count; i++) {
        if (visited_tile(search, i)->has_unsure)
            holm_miss_ground(search, visit_in(search, i)->corner);
    }
}

bool holm_choose_targets(holm_search *search) {
    bool is_flow = search->kind == FLOW_REQUEST;
    search->targets.count = 0;
    if (search->def.max_work)
        holm_forget_reach(search); /* so that slices count as one call does */
    for (size_t i = 0; i < search->goals.count && search->state == RUNNING; i++) {
        nav_target target = {.goal = i};
        if (place_target(search, &target) &&
            (is_flow || holm_are_joined(search, search->start, target.cell) ||
             is_reach_spent(search)))
            add_target(search, target);
    }
    if (!is_flow && !search->targets.count && search->state == RUNNING)
        settle_for_closest(search);
    if (!search->targets.count && is_reach_spent(search) && search->state == RUNNING)
        head_for_goals(search);
    if (search->def.max_work)
        require_sure_tiles(search);
    return search->state == RUNNING;
}
