/* Reads what a lattice is made from. The chunk's own patches hold it all, in their borders too. */
#include "mesh/lattice_plan.h"
#include "mesh/map_call.h"

enum { MAP_PATCH_SIDE = PATCH_CELLS >> MAP_SHIFT };

HOT_INLINE uint8_t profile_at(const uint16_t *samples) {
    return (uint8_t)((samples[0] != HOLM_ZERO_SAMPLE) * FIRST_SUNK |
                     (samples[1] != HOLM_ZERO_SAMPLE) * INSIDE_SUNK |
                     (samples[1 << MAP_SHIFT] != HOLM_ZERO_SAMPLE) * LAST_SUNK);
}

/* `run` is part of one row of the chunk, in one patch. `sample` counts rows from its near side. */
static void gather_profiles(const lattice_plan *plan, const holm_patch *patch, holm_rect run,
                            int sample) {
    uint8_t *restrict profiles = profile_row(plan, (run.row << MAP_SHIFT) + sample) + run.column;
    int first = within_patch((plan->def.cells.column + run.column) << MAP_SHIFT);
    int row = within_patch((plan->def.cells.row + run.row) << MAP_SHIFT) + sample;
    for (int i = 0; i < run.columns; i++)
        profiles[i] = profile_at(cell_corner(patch, first + (i << MAP_SHIFT), row));
    profiles[run.columns] = profiles[run.columns - 1] & LAST_SUNK ? ALL_SUNK : 0;
}

/* Likewise, with the cell at either end. Off the map, those at its edge are repeated. */
static void gather_colours(const lattice_plan *plan, const holm_patch *patch, holm_rect run) {
    const holm_terrain *terrain = plan->terrain;
    holm_rect held = patch->map;
    int first = plan->def.cells.column + run.column, end = first + run.columns;
    int row = clamp_int(plan->def.cells.row + run.row, held.row, held.row + held.rows - 1);
    const uint16_t *packed = patch->map_cells + index_in(held, first, row);
    uint64_t *restrict colours = colour_row(plan, run.row) + run.column;
    int low = -holds(held, first - 1, row), high = run.columns - 1 + holds(held, end, row);
    for (int i = low; i <= high; i++)
        colours[i] = spread_colour(colour_of(terrain, packed[i]));
    colours[-1] = colours[low];
    colours[run.columns] = colours[high];
}

static void gather_run(const lattice_plan *plan, holm_rect run) {
    int column = plan->def.cells.column + run.column, row = plan->def.cells.row + run.row;
    const holm_patch *patch = patch_of_map_cell(plan->terrain, column, row);
    uint8_t *restrict roles = plan->roles + index_in(plan->cells, run.column, run.row);
    for (int i = 0; i < run.columns; i++)
        roles[i] = packed_cell(patch, column + i, row) & HOLE_BIT ? HOLE_CELL : WHOLE_CELL;
    gather_colours(plan, patch, run);
    gather_profiles(plan, patch, run, 1);
    gather_profiles(plan, patch, run, 1 << MAP_SHIFT);
    if (run.row == 0) {
        gather_profiles(plan, patch, run, 0);
        gather_colours(plan, patch, (holm_rect){run.column, -1, run.columns, 1});
    }
    if (run.row == plan->cells.rows - 1)
        gather_colours(plan, patch, (holm_rect){run.column, run.row + 1, run.columns, 1});
}

void holm_gather_lattice(const lattice_plan *plan) {
    for (holm_rect run = {0, 0, 0, 1}; run.row < plan->cells.rows; run.row++) {
        for (run.column = 0; run.column < plan->cells.columns; run.column += run.columns) {
            int in_patch = (plan->def.cells.column + run.column) % MAP_PATCH_SIDE;
            run.columns = min_int(MAP_PATCH_SIDE - in_patch, plan->cells.columns - run.column);
            gather_run(plan, run);
        }
    }
}
