/* A request for a path, from its goals to its answer, in as many slices as it takes. */
#include "base/error.h"
#include "nav/search.h"

static const nav_target *targets_of(const holm_search *search) {
    return search->targets.items;
}

/* The first targets have a box each, and all the rest share the last. */
static void add_to_boxes(holm_search *search, nav_cell cell) {
    if (search->box_count < MOST_BOXES)
        search->boxes[search->box_count++] = (target_box){cell, cell};
    target_box *box = &search->boxes[search->box_count - 1];
    *box = (target_box){{min_int(box->low.column, cell.column), min_int(box->low.row, cell.row)},
                        {max_int(box->high.column, cell.column), max_int(box->high.row, cell.row)}};
}

/* Choosing targets starts over after a pause, which costs little: its tiles are still held. */
static bool start_exploring(holm_search *search) {
    search->may_pause = true;
    bool ok = holm_require_sure(search, search->start) && holm_choose_targets(search);
    search->may_pause = false;
    if (!ok)
        return false;
    holm_begin_round(search);
    for (size_t i = 0; i < search->targets.count; i++) {
        add_to_boxes(search, targets_of(search)[i].cell);
        if (!holm_stop_at(search, targets_of(search)[i].cell))
            return false;
    }
    search->is_exploring = DISPATCH(search->agent.terrain->cpu, holm_seed)(search, search->start);
    return search->is_exploring;
}

static bool is_explored(const holm_search *search) {
    return queue_floor(&search->queue) >= search->ceiling;
}

/* Gives the node that the path ends at. False if it paused or failed. */
static bool find_end(holm_search *search, uint32_t *end) {
    if (!search->is_exploring && !start_exploring(search))
        return false;
    uint64_t max_work = search->def.max_work ? search->def.max_work : UINT64_MAX;
    DISPATCH(search->agent.terrain->cpu, holm_explore)(search, UINT64_MAX, max_work);
    bool is_done = is_explored(search);
    if (search->state == RUNNING && !is_done && search->work < max_work)
        search->state = PAUSED;
    bool has_arrived = is_done && search->arrival.value < search->unsure.value;
    if (search->state == RUNNING && !has_arrived && search->unsure.value != UINT64_MAX)
        holm_miss_ground(search, cell_of_node(search, search->unsure.node));
    *end = search->arrival.value != UINT64_MAX ? search->arrival.node : search->nearest.node;
    return search->state == RUNNING;
}

/* The one that is at a cell, or else nearest to it. A goal's own comes before one that moved. */
static const nav_target *target_for(const holm_search *search, nav_cell cell) {
    const nav_target *best = targets_of(search), *end = best + search->targets.count;
    for (const nav_target *each = best + 1; each < end; each++) {
        double nearer = holm_distance_between(&search->agent, best->cell, cell) -
                        holm_distance_between(&search->agent, each->cell, cell);
        best = nearer > 0 || (nearer == 0 && each->shortfall < best->shortfall) ? each : best;
    }
    return best;
}

static bool make_path(holm_search *search, uint32_t end, holm_path *path) {
    nav_cell last = cell_of_node(search, end);
    const nav_target *target = target_for(search, last);
    bool is_whole = is_explored(search) && is_same_cell(last, target->cell);
    *path = (holm_path){.goal = target->goal,
                        .shortfall = is_whole ? target->shortfall : HOLM_PATH_CUT};
    if (!holm_trace_path(search, end, path))
        return false;
    path->status = path->shortfall ? HOLM_PATH_PARTIAL : HOLM_PATH_COMPLETE;
    return true;
}

bool holm_begin_path(holm_search *search, const holm_path_def *def, holm_error *error) {
    if (!search || !def)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the search or the def is NULL");
    holm_path_def given = *def;
    if (!def->goals && !def->goal_count) {
        given.goals = &def->to;
        given.goal_count = 1;
    }
    return holm_take_goals(search, PATH_REQUEST, &given, error);
}

bool holm_continue_path(holm_search *search, uint64_t work, holm_path *path, holm_error *error) {
    if (!search || !path || search->kind != PATH_REQUEST)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the search or the path is NULL, or the last request was not for a path");
    holm_begin_call(search, work, error);
    holm_path found = {.status = HOLM_PATH_NONE};
    uint32_t end;
    if (holm_place_point(search, search->def.from, &search->start) && find_end(search, &end))
        make_path(search, end, &found);
    if (search->state == FAILED)
        return false;
    *path = search->state == PAUSED ? (holm_path){.status = HOLM_PATH_PENDING} : found;
    return true;
}

bool holm_find_path(holm_search *search, const holm_path_def *def, holm_path *path,
                    holm_error *error) {
    if (!path)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the path is NULL");
    return holm_begin_path(search, def, error) &&
           holm_continue_path(search, UINT64_MAX, path, error);
}

/* Regions join across ground that is not loaded, so near any, only a path is proof. */
bool holm_are_connected(holm_search *search, holm_point from, holm_point to, bool *are_connected,
                        holm_error *error) {
    if (!are_connected)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the place for the answer is NULL");
    if (!holm_begin_path(search, &(holm_path_def){.from = from, .to = to}, error))
        return false;
    holm_begin_call(search, UINT64_MAX, error);
    nav_cell goal;
    bool are_joined = holm_place_point(search, from, &search->start) &&
                      holm_place_point(search, to, &goal) &&
                      holm_are_joined(search, search->start, goal);
    uint32_t end;
    if (are_joined && search->has_unsure && start_exploring(search)) {
        DISPATCH(search->agent.terrain->cpu, holm_explore)(search, UINT64_MAX, UINT64_MAX);
        if (search->arrival.value == UINT64_MAX)
            find_end(search, &end);
    }
    search->kind = NO_REQUEST;
    if (search->state == RUNNING)
        *are_connected = are_joined;
    return search->state == RUNNING;
}
