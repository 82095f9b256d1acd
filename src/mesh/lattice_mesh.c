/* The mesh of a cell map: checks the call, gathers what it is made from, counts, and writes. */
#include "mesh/lattice_plan.h"
#include "mesh/map_call.h"

/* Gives the size. With no memory, it does only that. */
static uint64_t lay_out(lattice_plan *plan, bool has_holes, uint8_t *memory) {
    holm_rect cells = plan->cells;
    bool has_fans = plan->def.merge || plan->def.level;
    uint64_t used = 0, row = CELL_LINES * ((uint64_t)cells.columns + 1);
    plan->profiles = carve(memory, &used, area_of(samples_of(cells)), 2);
    plan->colours = carve(memory, &used, area_of(widened(cells, 1)), sizeof(uint64_t));
    plan->roles = carve(memory, &used, area_of(cells), 1);
    plan->numbers =
        carve(memory, &used, has_fans || has_holes ? area_of(plan->lines) : 0, sizeof(uint32_t));
    plan->fans = carve(memory, &used, has_fans ? area_of(cells) : 0, sizeof(holm_rect));
    plan->row.positions = carve(memory, &used, row, 3 * sizeof(float));
    plan->row.normals = carve(memory, &used, row, 3 * sizeof(float));
    plan->row.colours = carve(memory, &used, row, 4);
    plan->row.uvs = carve(memory, &used, row, 2 * sizeof(float));
    plan->row.samples = carve(memory, &used, row, 2 * sizeof(int32_t));
    plan->xs = carve(memory, &used, row, 3 * sizeof(float));
    plan->us = carve(memory, &used, row, sizeof(float));
    return used;
}

static bool write_mesh(lattice_plan *plan, holm_mesh *mesh, holm_error *error) {
    holm_gather_lattice(plan);
    if (plan->numbers)
        holm_plan_fans(plan);
    if (!claim_room(mesh, plan->vertex_count, plan->index_count, plan->def.short_indices,
                    "84x84 cells", error))
        return false;
    if (wants_vertices(mesh))
        DISPATCH(plan->terrain->cpu, holm_write_lattice_vertices)(plan, mesh);
    if (mesh->indices)
        DISPATCH(plan->terrain->cpu, holm_write_lattice_indices)(plan, mesh->indices);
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
