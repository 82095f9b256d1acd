/* Fills a mesh from its plan, a row and an attribute at a time. Heights are the store's samples. */
#include "mesh/lattice_plan.h"
#include "mesh/mesh_call.h"
#include "query/cell.h"

enum { SLOPES = 3 }; /* down, level and up */

/* A sample is sunk or is not, so there are few heights and normals. */
typedef struct {
    float heights[2];
    float normals[SLOPES * SLOPES][3];
} lattice_tables;

static lattice_tables make_tables(const lattice_plan *plan) {
    const holm_grid *grid = &plan->terrain->grid;
    holm_cell_sizes sizes = holm_cell_sizes_of(1);
    double half_bank = sizes.sunk / sizes.inset / 2;
    lattice_tables tables;
    for (int is_sunk = 0; is_sunk < 2; is_sunk++)
        tables.heights[is_sunk] =
            (float)(steps_to_height(grid, HOLM_ZERO_SAMPLE - is_sunk * SUNK_STEPS) -
                    plan->def.relative_to.y);
    for (int z = 0; z < SLOPES; z++) {
        for (int x = 0; x < SLOPES; x++)
            put_floats(tables.normals[z * SLOPES + x],
                       normal_of((gradient){(x - 1) * half_bank, (z - 1) * half_bank}));
    }
    return tables;
}

/* Fills the plan's arrays for one row, and gives how many vertices it has. */
static size_t list_row(const lattice_plan *plan, int line_row) {
    const holm_axis *axis = &plan->terrain->grid.x;
    const uint32_t *numbers =
        plan->numbers ? plan->numbers + index_in(plan->lines, 0, line_row) : NULL;
    int32_t *samples = plan->row_samples;
    size_t count = 0;
    for (int line = 0, lines = plan->lines.columns; line < lines; line++) {
        samples[count] = sample_of_line(line);
        count += !numbers || numbers[line] != NO_VERTEX;
    }
    int first = plan->def.cells.column << MAP_SHIFT;
    for (size_t i = 0; i < count; i++) {
        plan->row_xs[i] =
            (float)(axis_to_world(axis, first + samples[i]) - plan->def.relative_to.x);
        plan->row_us[i] = (float)(first + samples[i]) / (float)axis->cells;
    }
    return count;
}

/* Across a cell's side the slope counts as level. So dry ground is lit as flat right up to a bank,
 * and a normal needs nothing from the next chunk. */
static void write_normals(const lattice_plan *plan, const lattice_tables *tables, int row,
                          size_t count, float *restrict to) {
    const uint16_t *here = sample_row(plan, row);
    const uint16_t *near = sample_row(plan, row - (row & 1)),
                   *far = sample_row(plan, row + (row & 1));
    const int32_t *columns = plan->row_samples;
    for (size_t i = 0; i < count; i++) {
        int x = columns[i];
        int rises = here[x + (x & 1)] - here[x - (x & 1)] + SLOPES * (far[x] - near[x]);
        unsigned entry = (unsigned)(rises + (SLOPES + 1) * SUNK_STEPS) / SUNK_STEPS;
        memcpy(to + 3 * i, tables->normals[entry], sizeof tables->normals[0]);
    }
}

static void write_colours(const lattice_plan *plan, int row, size_t count, uint8_t *restrict to) {
    const uint64_t *near = colour_row(plan, (row - 1) >> MAP_SHIFT);
    const uint64_t *far = colour_row(plan, row >> MAP_SHIFT);
    const int32_t *columns = plan->row_samples;
    for (size_t i = 0; i < count; i++) {
        int left = (columns[i] - 1) >> MAP_SHIFT, right = columns[i] >> MAP_SHIFT;
        uint32_t colour = mean_colour(near[left] + near[right] + far[left] + far[right]);
        memcpy(to + 4 * i, &colour, sizeof colour);
    }
}

static void write_places(const lattice_plan *plan, const lattice_tables *tables, int row,
                         size_t first, size_t count, const holm_mesh *mesh) {
    const holm_axis *axis = &plan->terrain->grid.z;
    holm_rect in_grid = to_grid(plan->terrain, plan->def.cells);
    const uint16_t *samples = sample_row(plan, row);
    float z = (float)(axis_to_world(axis, in_grid.row + row) - plan->def.relative_to.z);
    float v = (float)(in_grid.row + row) / (float)axis->cells;
    for (size_t i = 0; mesh->positions && i < count; i++) {
        float *to = mesh->positions + 3 * (first + i);
        to[0] = plan->row_xs[i];
        to[1] = tables->heights[samples[plan->row_samples[i]] != HOLM_ZERO_SAMPLE];
        to[2] = z;
    }
    for (size_t i = 0; mesh->uvs && i < count; i++) {
        mesh->uvs[2 * (first + i)] = plan->row_us[i];
        mesh->uvs[2 * (first + i) + 1] = v;
    }
    for (size_t i = 0; mesh->samples && i < count; i++) {
        mesh->samples[2 * (first + i)] = in_grid.column + plan->row_samples[i];
        mesh->samples[2 * (first + i) + 1] = in_grid.row + row;
    }
}

void holm_write_lattice_vertices(const lattice_plan *plan, const holm_mesh *mesh) {
    lattice_tables tables = make_tables(plan);
    size_t first = 0, count = 0;
    for (int line = 0; line < plan->lines.rows; line++, first += count) {
        int row = sample_of_line(line);
        if (plan->numbers || !line)
            count = list_row(plan, line);
        write_places(plan, &tables, row, first, count, mesh);
        if (mesh->normals)
            write_normals(plan, &tables, row, count, mesh->normals + 3 * first);
        if (mesh->colours)
            write_colours(plan, row, count, mesh->colours + 4 * first);
    }
}

/* A cell's triangles, with each vertex as the digits of its row and its column among the cell's
 * four lines. The corner quads split through the cell's corners. */
#define MAIN_QUAD(at) (at), (at) + 0x10, (at) + 0x11, (at), (at) + 0x11, (at) + 0x01
#define ANTI_QUAD(at) (at), (at) + 0x10, (at) + 0x01, (at) + 0x01, (at) + 0x10, (at) + 0x11
static const uint8_t CELL_CORNERS[CELL_INDICES] = {
    MAIN_QUAD(0x00), MAIN_QUAD(0x01), ANTI_QUAD(0x02), MAIN_QUAD(0x10), MAIN_QUAD(0x11),
    MAIN_QUAD(0x12), ANTI_QUAD(0x20), MAIN_QUAD(0x21), MAIN_QUAD(0x22)};

HOT_INLINE uint32_t vertex_at(const lattice_plan *plan, int column, int row) {
    size_t crossing = index_in(plan->lines, column, row);
    return plan->numbers ? plan->numbers[crossing] : (uint32_t)crossing;
}

/* Along a run of whole cells, each one's vertices are the last one's plus three. */
static void write_run(const lattice_plan *plan, int column, int row, int length,
                      index_writer *out) {
    uint32_t starts[CELL_LINES + 1], first[CELL_INDICES];
    for (int line = 0; line <= CELL_LINES; line++)
        starts[line] = vertex_at(plan, CELL_LINES * column, CELL_LINES * row + line);
    for (int i = 0; i < CELL_INDICES; i++)
        first[i] = starts[CELL_CORNERS[i] >> 4] + (CELL_CORNERS[i] & 0xfu);
    for (uint32_t cell = 0; cell < (uint32_t)length; cell++, out->count += CELL_INDICES) {
        for (size_t i = 0; out->is_short && i < CELL_INDICES; i++)
            ((uint16_t *)out->indices)[out->count + i] = (uint16_t)(first[i] + CELL_LINES * cell);
        for (size_t i = 0; !out->is_short && i < CELL_INDICES; i++)
            ((uint32_t *)out->indices)[out->count + i] = first[i] + CELL_LINES * cell;
    }
}

void holm_write_lattice_indices(const lattice_plan *plan, void *indices) {
    index_writer out = {indices, .is_short = plan->def.short_indices};
    int columns = plan->cells.columns;
    for (int row = 0; row < plan->cells.rows; row++) {
        const uint8_t *roles = plan->roles + index_in(plan->cells, 0, row);
        for (int column = 0; column < columns; column++) {
            int length = run_length(roles + column, WHOLE_CELL, columns - column);
            if (length)
                write_run(plan, column, row, length, &out);
            column += length;
        }
    }
    holm_write_fans(plan, &out);
}
