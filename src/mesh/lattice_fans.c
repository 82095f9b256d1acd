/* Rectangles of cells that are drawn as one fan. A fan takes in every vertex on its outline that
 * anything else uses, and a chunk keeps all those that it shares, so there are no T-junctions. */
#include "mesh/lattice_plan.h"

/* Its sixteen vertices have one height and one colour. So two that touch are alike. */
static bool is_plain(const lattice_plan *plan, int column, int row) {
    enum { SIDE = 1 << MAP_SHIFT };
    uint64_t colour = colour_row(plan, row)[column], differences = 0;
    for (int step = -1; step <= 1; step++) {
        const uint64_t *beside = colour_row(plan, row + step) + column;
        differences |= (beside[-1] ^ colour) | (beside[0] ^ colour) | (beside[1] ^ colour);
    }
    uint8_t level = profile_row(plan, SIDE * row + 1)[column] ? ALL_SUNK : 0;
    return !differences && profile_row(plan, SIDE * row)[column] == level &&
           profile_row(plan, SIDE * (row + 1))[column] == level;
}

static uint8_t *role_at(const lattice_plan *plan, int column, int row) {
    return plan->roles + index_in(plan->cells, column, row);
}

/* Takes cells of the first one's role, as far across and then as far down as `limit` allows. */
static holm_rect grow_fan(const lattice_plan *plan, holm_rect limit) {
    uint8_t *roles = role_at(plan, limit.column, limit.row), role = *roles;
    holm_rect fan = {limit.column, limit.row, run_length(roles, role, limit.columns), 0};
    do {
        memset(role_at(plan, fan.column, fan.row + fan.rows++), FANNED_CELL, (size_t)fan.columns);
    } while (fan.rows < limit.rows && run_length(role_at(plan, fan.column, fan.row + fan.rows),
                                                 role, fan.columns) == fan.columns);
    return fan;
}

static uint32_t *number_at(const lattice_plan *plan, int column, int row) {
    return plan->numbers + index_in(plan->lines, column, row);
}

static uint32_t *hub_of(const lattice_plan *plan, holm_rect fan) {
    return number_at(plan, CELL_LINES * fan.column + CELL_LINES * fan.columns / 2,
                     CELL_LINES * fan.row + CELL_LINES * fan.rows / 2);
}

/* A straight run of vertices, without its last. */
typedef struct {
    uint32_t *first;
    ptrdiff_t step, count;
} fan_side;

/* Counter-clockwise from above: the sides at −x, +z, +x and −z. */
static fan_side side_of(const lattice_plan *plan, holm_rect fan, int side) {
    bool is_along_x = side & 1;
    ptrdiff_t step = is_along_x ? 1 : plan->lines.columns;
    return (fan_side){number_at(plan, CELL_LINES * (fan.column + (side >= 2) * fan.columns),
                                CELL_LINES * (fan.row + (side == 1 || side == 2) * fan.rows)),
                      side < 2 ? step : -step,
                      (ptrdiff_t)CELL_LINES * (is_along_x ? fan.columns : fan.rows)};
}

/* Whether another chunk may lie beyond that side. */
static bool is_shared(const lattice_plan *plan, holm_rect fan, int side) {
    holm_rect cells = plan->def.cells;
    int column = side == 0 ? fan.column - 1 : fan.column + (side == 2) * fan.columns;
    int row = side == 3 ? fan.row - 1 : fan.row + (side == 1) * fan.rows;
    return !holds(plan->cells, column, row) &&
           holds(public_cells(plan->terrain), cells.column + column, cells.row + row);
}

static void add_fan(lattice_plan *plan, holm_rect limit) {
    holm_rect fan = plan->fans[plan->fan_count++] = grow_fan(plan, limit);
    *hub_of(plan, fan) = 0;
    for (int i = 0; i < 4; i++) {
        fan_side side = side_of(plan, fan, i);
        for (ptrdiff_t k = is_shared(plan, fan, i) ? side.count - 1 : 0; k >= 0; k--)
            side.first[k * side.step] = 0;
    }
}

/* Marks the vertices that it uses with 0. */
static void plan_cell(lattice_plan *plan, int column, int row) {
    uint8_t role = *role_at(plan, column, row);
    holm_rect rest = {column, row, plan->cells.columns - column, plan->cells.rows - row};
    if (role == PLAIN_CELL) {
        add_fan(plan, rest);
    } else if (role == WHOLE_CELL && plan->def.level) {
        int side = 1 << (plan->def.level - 1);
        add_fan(plan, holm_intersect(
                          rest, (holm_rect){column / side * side, row / side * side, side, side}));
    } else if (role == WHOLE_CELL) {
        for (int line = 0; line <= CELL_LINES; line++)
            memset(number_at(plan, CELL_LINES * column, CELL_LINES * row + line), 0,
                   (CELL_LINES + 1) * sizeof(uint32_t));
        plan->index_count += CELL_INDICES;
    }
}

void holm_plan_fans(lattice_plan *plan) {
    size_t crossings = area_of(plan->lines);
    memset(plan->numbers, UINT8_MAX, crossings * sizeof *plan->numbers);
    for (int row = 0; plan->def.merge && row < plan->cells.rows; row++) {
        for (int column = 0; column < plan->cells.columns; column++) {
            uint8_t *role = role_at(plan, column, row);
            *role = *role == WHOLE_CELL && is_plain(plan, column, row) ? PLAIN_CELL : *role;
        }
    }
    plan->index_count = 0;
    for (int row = 0; row < plan->cells.rows; row++) {
        for (int column = 0; column < plan->cells.columns; column++)
            plan_cell(plan, column, row);
    }
    uint32_t used = 0;
    for (uint32_t *number = plan->numbers; number < plan->numbers + crossings; number++) {
        uint32_t mark = *number;
        *number = mark | used;
        used += mark + 1;
    }
    index_writer counter = {.count = plan->index_count};
    holm_write_fans(plan, &counter);
    plan->vertex_count = used;
    plan->index_count = counter.count;
}

void holm_write_fans(const lattice_plan *plan, index_writer *out) {
    for (size_t i = 0; i < 4 * plan->fan_count; i++) {
        fan_side side = side_of(plan, plan->fans[i / 4], (int)(i % 4));
        uint32_t corners[3] = {*hub_of(plan, plan->fans[i / 4]), *side.first};
        for (ptrdiff_t k = 1; k <= side.count; k++) {
            corners[2] = side.first[k * side.step];
            if (corners[2] == NO_VERTEX)
                continue;
            write_indices(out, corners, 3);
            corners[1] = corners[2];
        }
    }
}
