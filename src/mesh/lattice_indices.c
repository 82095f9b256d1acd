/* Kernel: the triangles of a lattice: its whole cells, and then its fans. */
#include "mesh/lattice_plan.h"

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

void KERNEL(holm_write_lattice_indices)(const lattice_plan *plan, void *indices) {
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
