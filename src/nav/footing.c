/* What the heights alone forbid: slopes, water and steps. */
#include "holm/generate.h"
#include "nav/survey.h"
#include "query/cell.h"

#include <stdlib.h>

/* Slopes for each step of rise along x and along z. */
typedef struct {
    float x, z;
} slope_scale;

/* The square of the slope of a cell's steeper triangle. */
HOT_INLINE float steepness(const uint16_t *near, const uint16_t *far, slope_scale scale,
                           int main_diagonal) {
    float top = (float)(near[1] - near[0]) * scale.x, bottom = (float)(far[1] - far[0]) * scale.x;
    int left = far[0] - near[0], right = far[1] - near[1];
    float with_top = (float)(main_diagonal ? right : left) * scale.z;
    float with_bottom = (float)(main_diagonal ? left : right) * scale.z;
    float first = top * top + with_top * with_top;
    float second = bottom * bottom + with_bottom * with_bottom;
    return first > second ? first : second;
}

static slope_scale scale_of(const holm_grid *grid) {
    return (slope_scale){2 * half_step_slope(grid, &grid->x), 2 * half_step_slope(grid, &grid->z)};
}

static int lowest_sample_to_stand_on(const nav_agent *agent) {
    const holm_terrain *terrain = agent->terrain;
    double steps =
        height_to_steps(&terrain->grid, terrain->settings.water_level - agent->max_depth);
    return terrain->settings.has_water
               ? (int)ceil(clamp_double(steps - terrain->grid.step_slack, 0, UINT16_MAX + 1))
               : 0;
}

static void find_wet_blocks(nav_sheet *sheet, holm_rect part, int lowest) {
    for (int row = part.row; row < part.row + part.rows; row++) {
        const uint16_t *tops =
            sheet->samples + index_in(samples_of(sheet->cells), part.column, row);
        uint8_t *restrict flags = sheet->flags + index_in(sheet->cells, part.column, row);
        for (int i = 0; i < part.columns; i++)
            flags[i] = tops[i] < lowest ? BLOCKED : 0;
    }
}

HOT_INLINE uint16_t highest_of(const uint16_t *samples, int count) {
    uint16_t highest = 0;
    for (int i = 0; i < count; i++)
        highest = samples[i] > highest ? samples[i] : highest;
    return highest;
}

HOT_INLINE uint16_t lower_of(uint16_t a, uint16_t b) {
    return a < b ? a : b;
}

/* Inlined, so that the usual diagonal is compiled apart. `lowest` fits a sample, or all is wet. */
HOT_INLINE void find_slopes(const nav_agent *agent, nav_sheet *sheet, holm_rect part, int lowest,
                            holm_diagonal diagonal) {
    const slope_scale scale = scale_of(&agent->terrain->grid);
    const float least = agent->least_slope, most = agent->most_slope;
    for (int row = part.row; row < part.row + part.rows; row++) {
        const uint16_t *near =
            sheet->samples + index_in(samples_of(sheet->cells), part.column, row);
        const uint16_t *far = near + sheet->cells.columns + 1;
        uint8_t *restrict flags = sheet->flags + index_in(sheet->cells, part.column, row);
        if (*near < lowest && highest_of(near, part.columns) < lowest) {
            memset(flags, BLOCKED, (size_t)part.columns);
            continue;
        }
        for (int i = 0; i < part.columns; i++) {
            int main_diagonal = has_main_diagonal(diagonal, (part.column & 1) + i, row & 1);
            float slope = steepness(near + i, far + i, scale, main_diagonal);
            uint16_t corner =
                lower_of(lower_of(near[i], near[i + 1]), lower_of(far[i], far[i + 1]));
            int by_slope = slope > most ? BLOCKED : slope > least ? BIOME_DECIDES : 0;
            flags[i] = corner < (uint16_t)lowest ? BLOCKED : (uint8_t)by_slope;
        }
    }
}

/* The least rectangle round those cells of a square that wait for their biome. */
static holm_rect undecided_in(const nav_sheet *sheet, holm_rect square) {
    uint32_t columns = 0, rows = 0;
    for (int row = 0; row < square.rows; row++) {
        const uint8_t *flags =
            sheet->flags + index_in(sheet->cells, square.column, square.row + row);
        uint32_t found = 0;
        for (int i = 0; i < square.columns; i++)
            found |= (uint32_t)(flags[i] == BIOME_DECIDES) << i;
        columns |= found;
        rows |= (uint32_t)(found != 0) << row;
    }
    if (!rows)
        return (holm_rect){0};
    return (holm_rect){square.column + lowest_bit(columns), square.row + lowest_bit(rows),
                       highest_bit(columns) - lowest_bit(columns) + 1,
                       highest_bit(rows) - lowest_bit(rows) + 1};
}

static void decide_by_biome(const nav_agent *agent, nav_sheet *sheet, holm_rect cells) {
    const holm_terrain *terrain = agent->terrain;
    const slope_scale scale = scale_of(&terrain->grid);
    const uint8_t *biome = sheet->spare;
    holm_read_biomes(terrain, cells, sheet->spare, NULL);
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++, biome++) {
            uint8_t *flags = sheet->flags + index_in(sheet->cells, column, row);
            if (*flags != BIOME_DECIDES)
                continue;
            const uint16_t *near = sheet->samples + index_in(samples_of(sheet->cells), column, row);
            float slope = steepness(near, near + sheet->cells.columns + 1, scale,
                                    has_main_diagonal(terrain->settings.diagonal, column, row));
            *flags = slope > agent->biome_slopes[*biome] ? BLOCKED : 0;
        }
    }
}

/* Biomes cost as much as generating the ground, so they are asked for only where they decide. */
static void ask_biomes(const nav_agent *agent, nav_sheet *sheet, holm_rect part) {
    enum { SIDE = FRAME / 3 };
    for (int row = part.row; row < part.row + part.rows; row += SIDE) {
        for (int column = part.column; column < part.column + part.columns; column += SIDE) {
            holm_rect square = holm_intersect((holm_rect){column, row, SIDE, SIDE}, part);
            holm_rect undecided = undecided_in(sheet, square);
            if (area_of(undecided))
                decide_by_biome(agent, sheet, undecided);
        }
    }
}

void KERNEL(holm_find_footing)(const nav_agent *agent, nav_sheet *sheet, holm_rect part) {
    int lowest = lowest_sample_to_stand_on(agent);
    if (is_blocks(agent->terrain)) {
        find_wet_blocks(sheet, part, lowest);
        return;
    }
    holm_diagonal diagonal = agent->terrain->settings.diagonal;
    if (diagonal == HOLM_DIAGONAL_MAIN)
        find_slopes(agent, sheet, part, lowest, HOLM_DIAGONAL_MAIN);
    else
        find_slopes(agent, sheet, part, lowest, diagonal);
    if (agent->least_slope < agent->most_slope)
        ask_biomes(agent, sheet, part);
}

/* Beside a blocked cell an edge adds nothing, and beside an unknown one it is not known. */
HOT_INLINE int is_too_high(int top, int next_top, int flags, int highest) {
    return ((flags & (BLOCKED | NOT_KNOWN)) == 0) & (abs(top - next_top) > highest);
}

void KERNEL(holm_shut_steps)(const nav_agent *agent, nav_sheet *sheet) {
    const holm_grid *grid = &agent->terrain->grid;
    const int highest =
        (int)min_double(agent->max_step * grid->steps_per_metre + grid->step_slack, UINT16_MAX);
    const int columns = sheet->cells.columns, rows = sheet->cells.rows;
    const uint8_t *old = memcpy(sheet->spare, sheet->flags, area_of(sheet->cells));
    const uint16_t *tops = sheet->samples;
    uint8_t *restrict flags = sheet->flags;
    for (int row = 0; row < rows; row++, flags += columns, old += columns, tops += columns + 1) {
        for (int i = 0; i < columns - 1; i++)
            flags[i] |=
                is_too_high(tops[i], tops[i + 1], old[i] | old[i + 1], highest) ? SHUT_EAST : 0;
        for (int i = 0; row < rows - 1 && i < columns; i++)
            flags[i] |=
                is_too_high(tops[i], tops[i + columns + 1], old[i] | old[i + columns], highest)
                    ? SHUT_SOUTH
                    : 0;
    }
}
