/* Terrain from a recipe and a seed, which give the same bits on every machine. */
#ifndef HOLM_GENERATE_H
#define HOLM_GENERATE_H

#include "holm/recipe.h"
#include "holm/sculptor.h"

typedef struct {
    int32_t size; /* samples or blocks a side; 0 means 1025, and an endless terrain has none */
    uint64_t seed;
    holm_host host;
    holm_progress progress;
    const holm_recipe *recipe; /* copied; NULL means the island, or the mainland if endless */
    bool is_endless;
    holm_style style;            /* smooth, or if bounded, blocks in whole levels */
    const holm_cache_def *cache; /* as in holm_terrain_def */
} holm_generate_def;

/* The terrain keeps its recipe and seed, in its file too. */
HOLM_API holm_terrain *holm_generate(const holm_generate_def *def, holm_error *error);

/* With the defaults filled in, or NULL if the terrain has none. It lasts as long as the terrain.
 * `seed` may be NULL. */
HOLM_API const holm_recipe *holm_recipe_of(const holm_terrain *terrain, uint64_t *seed);

/* The ground as its recipe made it, past the edges too. It lasts as long as the terrain, and is all
 * zero if that has no recipe. */
HOLM_API holm_generator holm_generator_of(const holm_terrain *terrain);

typedef struct {
    const holm_biome *biome; /* the cell's strongest, which edits do not change */
    int index;               /* among the recipe's */
    float colour[3];         /* as it is drawn, and as holm_surface_at gives it */
} holm_biome_sample;

/* A query. It misses where there is no ground or there are no biomes, and then `sample` is zero. */
HOLM_API holm_answer holm_biome_at(const holm_terrain *terrain, double x, double z,
                                   holm_biome_sample *sample);

/* The index of each cell's strongest biome, row by row. The cells need not be loaded. */
HOLM_API bool holm_read_biomes(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                               holm_error *error);

/* For a sculptor on this board. An overlay's style names a preset, or is empty for the island; any
 * other fails. It gives levels, to be HOLM_LANDSCAPE_STEP apart, and the default seven layers. */
HOLM_API holm_block_sampler holm_landscape_sampler(const holm_terrain *board);

#endif
