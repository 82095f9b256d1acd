/* From a search's marks to a path's cells, and to its points on the ground. */
#include "nav/search.h"

static bool add_cell(holm_search *search, nav_cell cell) {
    holm_list *cells = &search->cells;
    if ((cells->count + 1) * sizeof cell > cells->capacity &&
        !holm_search_room(search, cells, sizeof cell, TILE))
        return false;
    ((nav_cell *)cells->items)[cells->count++] = cell;
    return true;
}

/* A cell, with its visit. */
typedef struct {
    nav_cell cell;
    int visit;
} walker;

/* Moves to a neighbouring cell of the path, whose tile is held, and gives what that move costs. */
static uint64_t walk_to(holm_search *search, walker *at, nav_cell next) {
    walker from = *at;
    at->cell = next;
    if ((from.cell.column ^ next.column) >> TILE_SHIFT || (from.cell.row ^ next.row) >> TILE_SHIFT)
        at->visit = holm_tile_number(&search->index, tile_of(next));
    int direction = direction_of(next.column - from.cell.column, next.row - from.cell.row);
    return move_cost(&search->agent, direction, visited_tile(search, from.visit),
                     index_in_tile(from.cell), visited_tile(search, at->visit),
                     index_in_tile(next));
}

/* A straight run leaves no marks, so this goes back along it to a cell that costs no more than it
 * should there. */
static bool trace_cells(holm_search *search, uint32_t end) {
    walker at = {cell_of_node(search, end), (int)(end / TILE_AREA)};
    uint64_t mark = visit_in(search, at.visit)->marks[end % TILE_AREA];
    search->cells.count = 0;
    while (add_cell(search, at.cell) && (mark & DIRECTION_MASK) != NO_DIRECTION) {
        int way_in = (int)(mark & DIRECTION_MASK);
        nav_cell before = {at.cell.column - step_x(way_in), at.cell.row - step_z(way_in)};
        mark -= walk_to(search, &at, before) << COST_SHIFT;
        uint64_t found = visit_in(search, at.visit)->marks[index_in_tile(before)];
        mark = found <= (mark | DIRECTION_MASK) ? found : mark;
    }
    nav_cell *cells = search->cells.items;
    for (size_t i = 0, count = search->cells.count; i < count / 2; i++) {
        nav_cell swapped = cells[i];
        cells[i] = cells[count - 1 - i];
        cells[count - 1 - i] = swapped;
    }
    return search->state == RUNNING;
}

static double metres_between(const nav_agent *agent, nav_cell a, nav_cell b) {
    double x = (b.column - a.column) * agent->side_x, z = (b.row - a.row) * agent->side_z;
    return sqrt(x * x + z * z);
}

/* Gives the length and the cost, of as much as max_length allows. */
static void measure_and_cut(holm_search *search, holm_path *path) {
    const nav_agent *agent = &search->agent;
    const nav_cell *cells = search->cells.items;
    const double leeway = 1 + 0x1p-40,
                 diagonal = metres_between(agent, (nav_cell){0, 0}, (nav_cell){1, 1});
    double most = search->def.max_length > 0 ? search->def.max_length * leeway : INFINITY;
    double along_x = 0, along_z = 0, along_both = 0;
    uint64_t cost = 0;
    walker at = {cells[0], holm_tile_number(&search->index, tile_of(cells[0]))};
    for (size_t i = 1; i < search->cells.count; i++) {
        bool keeps_row = cells[i].row == at.cell.row,
             keeps_column = cells[i].column == at.cell.column;
        along_x += keeps_row;
        along_z += keeps_column;
        along_both += !keeps_row && !keeps_column;
        double length = along_x * agent->side_x + along_z * agent->side_z + along_both * diagonal;
        if (length > most) {
            search->cells.count = i;
            path->shortfall = HOLM_PATH_CUT;
            break;
        }
        path->length = length;
        cost += walk_to(search, &at, cells[i]);
    }
    path->cost = agent->has_costs ? (double)cost * agent->metres_per_unit
                                  : path->length * agent->least_cost / COST_UNIT;
}

/* A tile outlives its patches, so the ground under a path may have left memory since. */
static bool stand_points(holm_search *search, holm_point *points, size_t count) {
    enum { BATCH = 256 };
    const holm_terrain *terrain = search->agent.terrain;
    for (size_t first = 0; first < count; first += BATCH) {
        holm_answer answers[BATCH];
        size_t batch = count - first < BATCH ? count - first : BATCH;
        if (!is_cell_map(terrain))
            holm_heights(terrain, points + first, answers, batch);
        for (size_t i = 0; i < batch; i++) {
            holm_point *point = &points[first + i];
            if (is_cell_map(terrain))
                answers[i] = holm_standing_height(terrain, point->x, point->z, &point->y);
            if (answers[i] != HOLM_HIT) {
                holm_miss_ground(search, ((nav_cell *)search->cells.items)[first + i]);
                return false;
            }
        }
    }
    return true;
}

bool holm_trace_path(holm_search *search, uint32_t end, holm_path *path) {
    if (!trace_cells(search, end))
        return false;
    measure_and_cut(search, path);
    const nav_cell *cells = search->cells.items;
    if (search->def.is_smoothed) {
        holm_smooth_path(search);
        path->length = 0;
        for (size_t i = 1; i < search->cells.count; i++)
            path->length += metres_between(&search->agent, cells[i - 1], cells[i]);
    }
    size_t count = search->cells.count;
    holm_point *points = holm_search_room(search, &search->points, sizeof *points, count);
    if (search->state != RUNNING)
        return false;
    for (size_t i = 0; i < count; i++)
        points[i] = centre_of(&search->agent, cells[i]);
    path->points = points;
    path->count = count;
    return stand_points(search, points, count);
}
