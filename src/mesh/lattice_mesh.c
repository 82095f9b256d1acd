/* The mesh of a cell map: checks the call, gathers what it is made from, counts, and writes. */
#include "mesh/lattice_plan.h"
#include "mesh/map_call.h"

/* Gives the size. With no memory, it does only that. */
static uint64_t lay_out(lattice_plan *plan, bool has_holes, uint8_t *memory) {
    holm_rect cells = plan->cells;
    bool has_fans = plan->def.merge || plan->def.level;
    uint64_t used = 0, row = (uint64_t)plan->lines.columns;
    plan->samples =
        carve(memory, &used, area_of(samples_of(to_grid(plan->terrain, cells))), sizeof(uint16_t));
    plan->colours = carve(memory, &used, area_of(widened(cells, 1)), sizeof(uint64_t));
    plan->roles = carve(memory, &used, area_of(cells), 1);
    plan->numbers =
        carve(memory, &used, has_fans || has_holes ? area_of(plan->lines) : 0, sizeof(uint32_t));
    plan->fans = carve(memory, &used, has_fans ? area_of(cells) : 0, sizeof(holm_rect));
    plan->row_samples = carve(memory, &used, row, sizeof(int32_t));
    plan->row_xs = carve(memory, &used, row, sizeof(float));
    plan->row_us = carve(memory, &used, row, sizeof(float));
    return used;
}

/* Every cell beside the chunk is in the border of one of the chunk's own patches. */
static void gather_row(const lattice_plan *plan, int row) {
    const holm_terrain *terrain = plan->terrain;
    holm_rect cells = plan->def.cells, map = public_cells(terrain);
    int own_row = clamp_int(row, 0, cells.rows - 1);
    int map_row = clamp_int(cells.row + row, 0, map.rows - 1);
    uint64_t *colours = colour_row(plan, row);
    uint8_t *roles = plan->roles + index_in(plan->cells, 0, own_row);
    for (int column = -1; column <= cells.columns; column++) {
        int own_column = clamp_int(column, 0, cells.columns - 1);
        uint16_t packed =
            packed_cell(patch_of_map_cell(terrain, cells.column + own_column, cells.row + own_row),
                        clamp_int(cells.column + column, 0, map.columns - 1), map_row);
        colours[column] = spread_colour(colour_of(terrain, packed));
        if (column == own_column && row == own_row)
            roles[column] = packed & HOLE_BIT ? HOLE_CELL : WHOLE_CELL;
    }
}

static bool write_mesh(lattice_plan *plan, holm_mesh *mesh, holm_error *error) {
    if (!holm_read_samples(plan->terrain, samples_of(to_grid(plan->terrain, plan->def.cells)),
                           plan->samples, error))
        return false;
    for (int row = -1; row <= plan->cells.rows; row++)
        gather_row(plan, row);
    if (plan->numbers)
        holm_plan_fans(plan);
    if (!claim_room(mesh, plan->vertex_count, plan->index_count, plan->def.short_indices,
                    "84x84 cells", error))
        return false;
    if (wants_vertices(mesh))
        holm_write_lattice_vertices(plan, mesh);
    if (mesh->indices)
        holm_write_lattice_indices(plan, mesh->indices);
    return true;
}

bool holm_make_lattice(const holm_terrain *terrain, const holm_lattice_def *def, holm_mesh *mesh,
                       holm_error *error) {
    const size_t most_cells = (size_t)1 << 26; /* so that counts of indices fit 32 bits */
    lattice_plan plan = {terrain, .def = def ? *def : (holm_lattice_def){.level = 0}};
    if (!check_mesh_call(mesh, plan.def.relative_to, plan.def.level, error) ||
        !settle_map_cells(terrain, &plan.def.cells, mesh, error))
        return false;
    int columns = plan.def.cells.columns, rows = plan.def.cells.rows;
    if (area_of(plan.def.cells) > most_cells)
        return FAIL(error, HOLM_ERROR_LIMIT, "a chunk has at most %zu cells, not %dx%d", most_cells,
                    columns, rows);
    plan.cells = (holm_rect){0, 0, columns, rows};
    plan.lines = (holm_rect){0, 0, CELL_LINES * columns + 1, CELL_LINES * rows + 1};
    plan.vertex_count = area_of(plan.lines);
    plan.index_count = CELL_INDICES * area_of(plan.cells);

    bool has_holes = any_holes(terrain, patches_of(to_grid(terrain, plan.def.cells)));
    holm_heap heap = heap_beside(terrain);
    uint64_t size = lay_out(&plan, has_holes, NULL);
    uint8_t *memory = holm_allocate(&heap, size, error);
    if (!memory)
        return false;
    lay_out(&plan, has_holes, memory);
    bool ok = write_mesh(&plan, mesh, error);
    holm_release(&heap, memory, size);
    return ok;
}
