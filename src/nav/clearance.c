/* From the terrain's cells to the agent's: its radius, and then the span.
 *
 * Blocked cells and shut edges lie along the grid, so on the way between neighbouring centres none
 * is nearer than it is to one of them. Clear centres therefore give clear moves. What lies off the
 * grid has its exact flags. */
#include "nav/survey.h"

/* Which flags of the cell that far off are of something inside the agent's disc. */
static uint8_t flags_in_reach(const nav_agent *agent, int x, int z) {
    const holm_settings *settings = &agent->terrain->settings;
    double to_cell_x = max_double(fabs((double)x) - 0.5, 0) * settings->spacing_x;
    double to_cell_z = max_double(fabs((double)z) - 0.5, 0) * settings->spacing_z;
    double to_east = (x + 0.5) * settings->spacing_x, to_south = (z + 0.5) * settings->spacing_z;
    double reach = agent->radius * agent->radius;
    return (to_cell_x * to_cell_x + to_cell_z * to_cell_z < reach ? BLOCKED | NOT_KNOWN : 0) |
           (to_east * to_east + to_cell_z * to_cell_z < reach ? SHUT_EAST : 0) |
           (to_cell_x * to_cell_x + to_south * to_south < reach ? SHUT_SOUTH : 0);
}

/* The sheet is taken as one line, whose rows run into one another only in the margin. */
static void keep_away(const nav_agent *agent, nav_sheet *sheet) {
    const ptrdiff_t pitch = sheet->cells.columns, first = agent->margin_z * pitch + agent->margin_x;
    const ptrdiff_t count = (ptrdiff_t)area_of(sheet->cells) - 2 * first;
    uint8_t *flags = sheet->flags + first;
    uint8_t *restrict near = memset(sheet->spare, 0, (size_t)count);
    for (int z = -agent->margin_z; z <= agent->margin_z; z++) {
        for (int x = -agent->margin_x; x <= agent->margin_x; x++) {
            const uint8_t mask = flags_in_reach(agent, x, z), *from = flags + z * pitch + x;
            for (ptrdiff_t i = 0; mask && i < count; i++)
                near[i] |= from[i] & mask;
        }
    }
    for (ptrdiff_t i = 0; i < count; i++)
        flags[i] |= (uint8_t)((near[i] & NOT_KNOWN) | (near[i] & ~NOT_KNOWN ? BLOCKED : 0));
}

/* A navigation cell is free if all its cells are, with no edge shut between them. It has the
 * dearest of their materials. `to` is not past `from`, so this works in place. */
static void merge_cells(const nav_agent *agent, nav_sheet *sheet, size_t from, size_t to) {
    const int last = agent->span - 1;
    unsigned merged = 0;
    uint8_t dearest = sheet->materials[from];
    for (int z = 0; z <= last; z++, from += (size_t)sheet->cells.columns) {
        for (int x = 0; x <= last; x++) {
            unsigned flags = sheet->flags[from + (size_t)x];
            unsigned inner = (x < last ? SHUT_EAST : 0) | (z < last ? SHUT_SOUTH : 0);
            merged |= flags & inner ? BLOCKED : flags;
            uint8_t material = sheet->materials[from + (size_t)x];
            dearest = agent->costs[material] > agent->costs[dearest] ? material : dearest;
        }
    }
    sheet->flags[to] = (uint8_t)merged;
    sheet->materials[to] = dearest;
}

void KERNEL(holm_make_clearance)(const nav_agent *agent, nav_sheet *sheet) {
    if (agent->margin_x || agent->margin_z)
        keep_away(agent, sheet);
    const size_t span = (size_t)agent->span, pitch = (size_t)sheet->cells.columns;
    for (size_t row = 0; row < FRAME && area_of(sheet->cells) > FRAME_AREA; row++) {
        size_t from = (row * span + (size_t)agent->margin_z) * pitch + (size_t)agent->margin_x;
        for (size_t i = 0; span > 1 && i < FRAME; i++)
            merge_cells(agent, sheet, from + i * span, row * FRAME + i);
        if (span == 1) {
            memmove(sheet->flags + row * FRAME, sheet->flags + from, FRAME);
            memmove(sheet->materials + row * FRAME, sheet->materials + from, FRAME);
        }
    }
    uint8_t *restrict flags = sheet->flags;
    const uint8_t *restrict exact = sheet->exact;
    for (int i = 0; i < FRAME_AREA; i++)
        flags[i] |= exact[i];
}
