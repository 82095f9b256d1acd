/* Looking biomes up. They are worked out from the recipe, so they take no memory. */
#include "base/error.h"
#include "generate/recipe.h"
#include "holm/generate.h"

enum { PIECE_CELLS = 31 }; /* a side; its samples fill one of the kernels' sheets */

static const recipe_plan *plan_with_biomes(const holm_terrain *terrain) {
    const recipe_plan *plan = terrain ? terrain->plan : NULL;
    return plan && plan->recipe.biome_count ? plan : NULL;
}

static void find_biomes(const holm_terrain *terrain, holm_rect piece, uint8_t *biomes) {
    uint16_t samples[(PIECE_CELLS + 1) * (PIECE_CELLS + 1)];
    DISPATCH(terrain->cpu, holm_fill_relief)(terrain->plan, piece, samples, NULL);
    DISPATCH(terrain->cpu, holm_fill_cover)(terrain->plan, piece, samples, NULL, biomes);
}

holm_answer holm_biome_at(const holm_terrain *terrain, double x, double z,
                          holm_biome_sample *sample) {
    const recipe_plan *plan = plan_with_biomes(terrain);
    holm_surface surface;
    holm_answer answer = plan ? holm_surface_at(terrain, x, z, &surface) : HOLM_MISS;
    *sample = (holm_biome_sample){0};
    if (answer != HOLM_HIT)
        return answer;
    const holm_grid *grid = &terrain->grid;
    holm_rect cell = {axis_nearest_cell(&grid->x, axis_to_grid(&grid->x, x)),
                      axis_nearest_cell(&grid->z, axis_to_grid(&grid->z, z)), 1, 1};
    uint8_t index;
    find_biomes(terrain, cell, &index);
    sample->biome = &plan->recipe.biomes[index];
    sample->index = index;
    memcpy(sample->colour, surface.colour, sizeof sample->colour);
    return HOLM_HIT;
}

static bool is_in_reach(int32_t first, int32_t count) {
    const int64_t reach = 1 << 30;
    return count >= 0 && first >= -reach && (int64_t)first + count <= reach;
}

bool holm_read_biomes(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                      holm_error *error) {
    if (!plan_with_biomes(terrain) || !out)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain has no biomes, or `out` is NULL");
    if (!is_in_reach(cells.column, cells.columns) || !is_in_reach(cells.row, cells.rows))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "%dx%d cells at %d, %d are not within 2^30 of the origin", cells.columns,
                    cells.rows, cells.column, cells.row);
    const int last_column = cells.column + cells.columns, last_row = cells.row + cells.rows;
    for (int row = cells.row; row < last_row; row += PIECE_CELLS) {
        for (int column = cells.column; column < last_column; column += PIECE_CELLS) {
            holm_rect piece = {column, row, min_int(last_column - column, PIECE_CELLS),
                               min_int(last_row - row, PIECE_CELLS)};
            uint8_t biomes[PIECE_CELLS * PIECE_CELLS];
            find_biomes(terrain, piece, biomes);
            holm_copy_rect(piece, sizeof *out, out, cells, biomes, piece);
        }
    }
    return true;
}
