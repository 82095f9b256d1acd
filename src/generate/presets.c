/* The recipes that come with Holm. A saved world has its own copy, so these are free to change. */
#include "base/error.h"
#include "base/maths.h"
#include "holm/recipe.h"

#include <string.h>

enum { GRASS, SAND, WATER, STONE, DIRT, SNOW, LAVA, FOREST, MOSS, HEATHER, LAYER_COUNT };

/* The heights at which one kind of country gives way to the next. */
typedef struct {
    double beach, moor, rock, snow;
} height_lines;

static holm_band above(double low, double blend, double wander) {
    return (holm_band){low, INFINITY, blend, wander};
}

static holm_band below(double high, double blend, double wander) {
    return (holm_band){-INFINITY, high, blend, wander};
}

static void add_biomes(holm_recipe *recipe, height_lines lines) {
    enum { PALETTE_MOSS = 12, PALETTE_HEATHER = 14 };
    recipe->layer_count = LAYER_COUNT;
    for (int i = 0; i <= FOREST; i++)
        recipe->layers[i] = holm_default_layer(i);
    recipe->layers[MOSS] = holm_default_layer(PALETTE_MOSS);
    recipe->layers[HEATHER] = holm_default_layer(PALETTE_HEATHER);
    recipe->layers[HEATHER].colour = 0x77805c; /* whole moors are seldom in flower */

    /* clang-format off */
    const holm_biome biomes[] = {
        {"meadow", .ground = GRASS, .cliff = STONE, .cliff_slope = 1.0, .walking_slope = 0.8,
         .growth_count = 3, .growth = {{"oak", 0.0004}, {"bush", 0.002}, {"herb", 0.004}}},
        {"forest", .ground = FOREST, .cliff = STONE, .cliff_slope = 1.15, .walking_slope = 0.8,
         .height = {lines.beach * 3, lines.moor * 1.2, lines.beach * 3, lines.beach},
         .moisture = above(0.1, 0.16, 0.12),
         .growth_count = 3, .growth = {{"pine", 0.012}, {"oak", 0.006}, {"bush", 0.004}}},
        {"upland", .ground = MOSS, .cliff = STONE, .cliff_slope = 0.95, .walking_slope = 0.9,
         .height = above(lines.moor, lines.moor * 0.6, lines.moor * 0.25),
         .growth_count = 2, .growth = {{"pine", 0.001}, {"rock", 0.002}}},
        {"heath", .ground = HEATHER, .cliff = STONE, .cliff_slope = 0.95, .walking_slope = 0.9,
         .height = above(lines.moor * 0.7, lines.moor * 0.6, lines.moor * 0.25),
         .moisture = below(0, 0.4, 0.2), .warmth = below(-0.1, 0.5, 0.3),
         .growth_count = 2, .growth = {{"bush", 0.006}, {"rock", 0.001}}},
        {"crag", .ground = STONE, .cliff = STONE, .walking_slope = 1.0,
         .height = above(lines.rock, lines.rock * 0.28, lines.rock * 0.16),
         .growth_count = 2, .growth = {{"rock", 0.004}, {"ore", 0.0005}}},
        {"snow", .ground = SNOW, .cliff = STONE, .cliff_slope = 1.7, .walking_slope = 0.7,
         .height = above(lines.snow, lines.snow * 0.11, lines.snow * 0.1)},
        {"beach", .ground = SAND, .cliff = STONE, .cliff_slope = 1.0, .walking_slope = 0.8,
         .height = below(lines.beach, lines.beach * 0.7, lines.beach * 0.5),
         .growth_count = 1, .growth = {{"rock", 0.0003}}},
        {"sea", .ground = SAND, .cliff = STONE, .cliff_slope = 1.0, .walking_slope = 0.8,
         .height = below(0, lines.beach * 0.1, 0)}};
    /* clang-format on */
    recipe->biome_count = COUNT_OF(biomes);
    memcpy(recipe->biomes, biomes, sizeof biomes);
}

/* Each noise is {octaves, turned, wavelength, amplitude, gain}. */

static void make_island(holm_recipe *recipe, double width) {
    const double scale = width / 4096;
    *recipe = (holm_recipe){
        .headroom = 40 * scale,
        .has_water = true,
        .warp = {3, 0, 1100 * scale, 190 * scale, 0.4},
        .continent = {{3, 1, 1200 * scale, 0.24, 0.45}, 0.74, 84 * scale, 20 * scale, 0},
        .island = {width / 2, width / 2, width / 2, {5, 0, 820 * scale, 0.62, 0.48}},
        .ridges = {{12, 7, 950 * scale, 645 * scale, 0.485}, .cover = 1, .lowland = 0.06},
        .hills = {4, 0, 330 * scale, 9 * scale, 0.42},
        .detail = {4, 0, 24 * scale, 0.42 * scale, 0.7},
        .valleys = {{3, 1, 1700 * scale, 3, 0.38}, 0.45, 9 * scale},
        .shore = {5 * scale, 0.6},
        .moisture = {4, 0, 620 * scale, 1, 0.55},
        .warmth = {2, 0, 800 * scale, 1, 0.5},
        .mottle = {4, 0, 90 * scale, 0.8, 0.65}};
    add_biomes(recipe, (height_lines){2 * scale, 150 * scale, 270 * scale, 345 * scale});
}

static void make_mainland(holm_recipe *recipe) {
    *recipe = (holm_recipe){.headroom = 100,
                            .has_water = true,
                            .warp = {3, 0, 1500, 260, 0.4},
                            .continent = {{7, 1, 7000, 1.1, 0.5}, 0.42, 90, 50, 1500},
                            .ridges = {{9, 7, 1400, 760, 0.47}, {2, 0, 3600, 1.1, 0.4}, 0.75, 0.08},
                            .hills = {4, 1, 520, 17, 0.42},
                            .detail = {4, 0, 30, 0.35, 0.45},
                            .valleys = {{4, 1, 3800, 4.5, 0.36}, 0.86, 14},
                            .shore = {4, 0.55},
                            .moisture = {5, 0, 1300, 1, 0.6},
                            .warmth = {2, 0, 2600, 1, 0.5},
                            .mottle = {4, 0, 90, 0.8, 0.65}};
    add_biomes(recipe, (height_lines){1.2, 200, 360, 450});
}

static void make_archipelago(holm_recipe *recipe) {
    make_mainland(recipe);
    recipe->continent.noise = (holm_noise){6, 2, 1300, 1.2, 0.44};
    recipe->continent.bias = -0.32;
    recipe->continent.depth = 55;
    recipe->continent.height = 25;
    recipe->continent.home_radius = 500;
    recipe->ridges.noise = (holm_noise){8, 6, 520, 260, 0.46};
    recipe->ridges.lowland = 0.05;
    recipe->ridges.cover = 1;
    recipe->hills = (holm_noise){4, 0, 240, 6, 0.45};
    recipe->valleys.noise.octaves = 0;
    recipe->shore.flatness = 0.7;
    recipe->moisture.wavelength = 600;
    add_biomes(recipe, (height_lines){1.4, 110, 190, 400});
}

static void make_mountains(holm_recipe *recipe) {
    make_mainland(recipe);
    recipe->continent.noise = (holm_noise){3, 0, 6000, 0.3, 0.5};
    recipe->continent.bias = 0.9;
    recipe->continent.home_radius = 900;
    recipe->ridges.noise = (holm_noise){10, 8, 2000, 1300, 0.47};
    recipe->ridges.ranges.amplitude = 0.5;
    recipe->ridges.cover = 0.85;
    recipe->valleys.noise = (holm_noise){3, 1, 5200, 2.5, 0.33};
    recipe->valleys.depth = 0.95;
    recipe->valleys.river_depth = 20;
    add_biomes(recipe, (height_lines){1.2, 330, 560, 680});
}

static void make_plains(holm_recipe *recipe) {
    make_mainland(recipe);
    recipe->continent.noise = (holm_noise){4, 0, 5000, 0.45, 0.5};
    recipe->continent.bias = 0.6;
    recipe->continent.height = 70;
    recipe->continent.home_radius = 1200;
    recipe->ridges.noise = (holm_noise){4, 2, 1400, 45, 0.35};
    recipe->hills = (holm_noise){4, 2, 380, 27, 0.3};
    recipe->detail.amplitude = 0.15;
    recipe->valleys.depth = 0.95;
    recipe->valleys.river_depth = 10;
    add_biomes(recipe, (height_lines){0.5, 150, 360, 450});
    recipe->biomes[1].moisture.low = 0.35;
}

bool holm_preset(const char *name, double width, holm_recipe *recipe, holm_error *error) {
    enum { DEFAULT_WIDTH = 1024 };
    static const struct {
        const char *name;
        void (*make)(holm_recipe *recipe);
    } endless[] = {{"mainland", make_mainland},
                   {"archipelago", make_archipelago},
                   {"mountains", make_mountains},
                   {"plains", make_plains}};
    if (!name || !recipe)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the name or the recipe is NULL");
    if (!(width >= 0 && isfinite(width)))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "a map cannot be %g m wide", width);
    if (!strcmp(name, "island")) {
        make_island(recipe, width > 0 ? width : DEFAULT_WIDTH);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(endless); i++) {
        if (!strcmp(name, endless[i].name)) {
            endless[i].make(recipe);
            return true;
        }
    }
    return FAIL(error, HOLM_ERROR_ARGUMENT, "there is no preset \"%.40s\"; there are %s", name,
                HOLM_PRESETS);
}
