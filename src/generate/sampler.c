/* The presets as landscapes for a sculptor: a few kilometres, shrunk to the board. */
#include "generate/recipe.h"
#include "holm/generate.h"

enum { WIDTH = 4096, CELLS = 256 }; /* metres of the preset that the board shows, and its grain */
enum { GRASS = 0, WATER = 2, DEFAULT_LAYERS = 7 };
enum { SEA_LEVEL = 1, LAND_LEVELS = 12 };

static int material_of(const uint8_t *weights, int count) {
    int strongest = 0;
    for (int i = 1; i < count; i++)
        strongest = weights[i] > weights[strongest] ? i : strongest;
    /* The presets' further layers are all kinds of growth. */
    return strongest < DEFAULT_LAYERS ? strongest : GRASS;
}

static int32_t cell_at(double tiles, int board_tiles) {
    return (int32_t)clamp_double(tiles / board_tiles * CELLS, 0, CELLS - 1);
}

static holm_block_sample sample_landscape(void *context, const holm_overlay *overlay, double x,
                                          double z) {
    const holm_terrain *board = context;
    holm_recipe recipe;
    holm_settings settings = {0};
    recipe_plan plan;
    if (!board || !holm_preset(overlay->style[0] ? overlay->style : "island", WIDTH, &recipe, NULL))
        return (holm_block_sample){.material = -1};
    recipe.spacing = (double)WIDTH / CELLS;
    recipe.origin_x = recipe.origin_z = -WIDTH / 2.0;
    if (!holm_make_plan(&recipe, overlay->seed, &settings, &plan, NULL))
        return (holm_block_sample){.material = -1};

    holm_rect tiles = public_cells(board);
    holm_rect cell = {cell_at(x, tiles.columns), cell_at(z, tiles.rows), 1, 1};
    uint16_t samples[4];
    uint8_t weights[HOLM_MAX_LAYERS];
    DISPATCH(board->cpu, holm_fill_relief)(&plan, cell, samples, weights);
    double height = (samples[0] - (double)plan.water_in_levels) * settings.height_step;
    if (height < 0)
        return (holm_block_sample){.material = WATER, .level = SEA_LEVEL};
    /* The square root keeps low hills from all falling into one level. */
    double share = sqrt(height / (recipe.continent.height + recipe.ridges.noise.amplitude));
    return (holm_block_sample){.material = material_of(weights, recipe.layer_count),
                               .level = SEA_LEVEL + 1 + (int)(share * LAND_LEVELS)};
}

holm_block_sampler holm_landscape_sampler(const holm_terrain *board) {
    return (holm_block_sampler){sample_landscape, (void *)board};
}
