/* Kernel: a lattice's vertices, a row at a time. A cell has three in each, which its profiles look
 * up. */
#include "base/vector.h"
#include "mesh/lattice_plan.h"
#include "mesh/mesh_call.h"
#include "query/cell.h"

enum { CELL_FLOATS = 3 * CELL_LINES };

typedef struct {
    float heights[2]; /* dry, and sunk */
    /* By whether the row is the far one in its cell, its profile, and that of the side next to it.
     */
    float normals[2][PROFILES][PROFILES][CELL_FLOATS];
} lattice_tables;

HOT_INLINE int is_sunk(int profile, int line) {
    return (profile & (line ? INSIDE_SUNK : FIRST_SUNK)) != 0;
}

/* A bank's foot has half its slope. Across a cell's side the slope counts as level, so dry ground
 * is lit as flat right up to a bank, and a normal needs nothing from the next chunk. */
static void make_normals(lattice_tables *tables) {
    holm_cell_sizes sizes = holm_cell_sizes_of(1);
    double slope = sizes.sunk / sizes.inset / 2;
    float by_rise[3][3][3];
    for (int z = -1; z <= 1; z++) {
        for (int x = -1; x <= 1; x++)
            put_floats(by_rise[z + 1][x + 1], normal_of((gradient){x * slope, z * slope}));
    }
    for (int i = 0; i < 2 * PROFILES * PROFILES; i++) {
        int is_far = i / (PROFILES * PROFILES), here = i / PROFILES % PROFILES, side = i % PROFILES;
        int inside = is_sunk(here, 1);
        int rises_x[CELL_LINES] = {0, is_sunk(here, 0) - inside, inside - !!(here & LAST_SUNK)};
        float *to = tables->normals[is_far][here][side];
        for (int line = 0; line < CELL_LINES; line++, to += 3) {
            int rise_z = (is_sunk(here, line) - is_sunk(side, line)) * (is_far ? 1 : -1);
            memcpy(to, by_rise[rise_z + 1][rises_x[line] + 1], sizeof by_rise[0][0]);
        }
    }
}

static void prepare_rows(const lattice_plan *plan, lattice_tables *tables) {
    const holm_grid *grid = &plan->terrain->grid;
    holm_point from = plan->def.relative_to;
    tables->heights[0] = (float)(steps_to_height(grid, HOLM_ZERO_SAMPLE) - from.y);
    tables->heights[1] = (float)(steps_to_height(grid, HOLM_ZERO_SAMPLE - SUNK_STEPS) - from.y);
    make_normals(tables);
    for (int line = 0; line < CELL_LINES * (plan->cells.columns + 1); line++) {
        int sample = (plan->def.cells.column << MAP_SHIFT) + sample_of_line(line);
        put_floats(plan->xs + 3 * (size_t)line,
                   (holm_point){axis_to_world(&grid->x, sample) - from.x, 0, 0});
        plan->us[line] = (float)sample / (float)grid->x.cells;
    }
}

static void write_positions(const lattice_plan *plan, const lattice_tables *tables, int row,
                            float *restrict to) {
    int in_grid = (plan->def.cells.row << MAP_SHIFT) + row;
    float z = (float)(axis_to_world(&plan->terrain->grid.z, in_grid) - plan->def.relative_to.z);
    enum { SHAPES = (FIRST_SUNK | INSIDE_SUNK) + 1 };
    float rest[SHAPES][CELL_FLOATS]; /* all but x */
    for (int profile = 0; profile < SHAPES; profile++) {
        for (int line = 0; line < CELL_LINES; line++)
            put_floats(rest[profile] + 3 * (size_t)line,
                       (holm_point){0, tables->heights[is_sunk(profile, line)], z});
    }
    const uint8_t *profiles = profile_row(plan, row);
    const float *xs = plan->xs;
    for (int cell = 0; cell <= plan->cells.columns; cell++, to += CELL_FLOATS, xs += CELL_FLOATS) {
        const float *own = rest[profiles[cell] % SHAPES];
        vf_store(to, vf_add(vf_load(xs), vf_load(own)));
        to[LANES] = z;
    }
}

static void write_normals(const lattice_plan *plan, const lattice_tables *tables, int row,
                          float *restrict to) {
    int is_far = (row & 3) == 3, nearest_side = (row + 1) >> MAP_SHIFT << MAP_SHIFT;
    const uint8_t *here = profile_row(plan, row), *side = profile_row(plan, nearest_side);
    for (int cell = 0; cell <= plan->cells.columns; cell++, to += CELL_FLOATS)
        memcpy(to, tables->normals[is_far][here[cell]][side[cell]], CELL_FLOATS * sizeof *to);
}

static void write_colours(const lattice_plan *plan, int row, uint8_t *restrict to) {
    const uint64_t *near = colour_row(plan, (row - 1) >> MAP_SHIFT);
    const uint64_t *far = colour_row(plan, row >> MAP_SHIFT);
    uint64_t left = near[-1] + far[-1];
    for (int cell = 0; cell <= plan->cells.columns; cell++) {
        uint64_t own = near[cell] + far[cell];
        uint32_t side = mean_colour(left + own), inside = mean_colour(2 * own);
        for (int line = 0; line < CELL_LINES; line++, to += sizeof side)
            memcpy(to, line ? &inside : &side, sizeof side);
        left = own;
    }
}

static void write_row(const lattice_plan *plan, const lattice_tables *tables, int row,
                      const holm_mesh *wanted, const holm_mesh *to, size_t first) {
    holm_rect in_grid = to_grid(plan->terrain, plan->def.cells);
    size_t count = CELL_LINES * ((size_t)plan->cells.columns + 1);
    float v = (float)(in_grid.row + row) / (float)plan->terrain->grid.z.cells;
    if (wanted->positions)
        write_positions(plan, tables, row, to->positions + 3 * first);
    if (wanted->normals)
        write_normals(plan, tables, row, to->normals + 3 * first);
    if (wanted->colours)
        write_colours(plan, row, to->colours + 4 * first);
    for (size_t i = 0; wanted->uvs && i < count; i++) {
        to->uvs[2 * (first + i)] = plan->us[i];
        to->uvs[2 * (first + i) + 1] = v;
    }
    for (size_t i = 0; wanted->samples && i < count; i++) {
        to->samples[2 * (first + i)] = in_grid.column + sample_of_line((int)i);
        to->samples[2 * (first + i) + 1] = in_grid.row + row;
    }
}

static void copy_items(void *to, size_t to_index, const void *from, size_t from_index, size_t count,
                       size_t size) {
    if (to)
        memcpy((uint8_t *)to + to_index * size, (const uint8_t *)from + from_index * size,
               count * size);
}

/* From the plan's row, run by run. */
static void keep_used(const lattice_plan *plan, int line, const holm_mesh *mesh) {
    size_t start = index_in(plan->lines, 0, line), columns = (size_t)plan->lines.columns;
    const uint32_t *numbers = plan->numbers ? plan->numbers + start : NULL;
    const holm_mesh *row = &plan->row;
    for (size_t from = 0; from < columns; from++) {
        size_t count = 0, to = numbers ? numbers[from] : start;
        while (from + count < columns && (!numbers || numbers[from + count] != NO_VERTEX))
            count++;
        if (!count)
            continue;
        copy_items(mesh->positions, to, row->positions, from, count, 3 * sizeof(float));
        copy_items(mesh->normals, to, row->normals, from, count, 3 * sizeof(float));
        copy_items(mesh->colours, to, row->colours, from, count, 4);
        copy_items(mesh->uvs, to, row->uvs, from, count, 2 * sizeof(float));
        copy_items(mesh->samples, to, row->samples, from, count, 2 * sizeof(int32_t));
        from += count;
    }
}

/* A whole row goes straight into the mesh, if there is another to cover what it writes past its
 * end. */
void KERNEL(holm_write_lattice_vertices)(const lattice_plan *plan, const holm_mesh *mesh) {
    lattice_tables tables;
    prepare_rows(plan, &tables);
    for (int line = 0; line < plan->lines.rows; line++) {
        if (!plan->numbers && line + 1 < plan->lines.rows) {
            write_row(plan, &tables, sample_of_line(line), mesh, mesh,
                      index_in(plan->lines, 0, line));
        } else {
            write_row(plan, &tables, sample_of_line(line), mesh, &plan->row, 0);
            keep_used(plan, line, mesh);
        }
    }
}
