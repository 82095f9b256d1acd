/* A recipe and a seed, worked into what the kernels read. It holds no pointers. Lengths are cells,
 * and heights are metres above the water level. */
#ifndef HOLM_GENERATE_PLAN_H
#define HOLM_GENERATE_PLAN_H

#include "base/cpu.h"
#include "holm/recipe.h"

/* A place on an octave's lattice is an integer with this many bits of fraction, so it is as exact
 * far out as at the origin. */
enum { LATTICE_SHIFT = 24 };

typedef struct {
    int32_t along, across; /* how far one cell moves on the lattice; across is 0 unless turned */
    uint32_t seed, phase_x, phase_z;
    float amplitude;
} octave_plan;

typedef struct {
    int count;
    octave_plan octaves[HOLM_MAX_OCTAVES];
} noise_plan;

typedef struct {
    int64_t column, row; /* of its centre, in the world */
    float per_radius;    /* 0 if there is no such circle */
} circle_plan;

/* With v = value·scale + mottle·wander, it holds by the lesser of v − start and end − v. */
typedef struct {
    float scale, wander, start, end;
} band_plan;

enum { BY_HEIGHT, BY_MOISTURE, BY_WARMTH, BAND_COUNT };

typedef struct {
    band_plan bands[BAND_COUNT];
    float per_cliff_slope;
} biome_plan;

typedef struct {
    holm_recipe recipe;
    uint64_t seed;
    int64_t first_column, first_row; /* where the terrain's cell (0, 0) is in the world */
    noise_plan warp_x, warp_z, continent, coast, ridges, ranges, hills, detail, valleys;
    noise_plan moisture, warmth, mottle;
    circle_plan island, home;
    float per_terrace, per_shore;
    /* Heights are rounded to levels, which on smooth terrain are single steps. */
    float per_level, water_in_levels;
    int steps_per_level;
    float step;
    float rise; /* a cell's slope is this times the sum of the rises of two sides, in steps */
    bool is_blocks;
    biome_plan biomes[HOLM_MAX_BIOMES];
} recipe_plan;

/* The recipe has passed holm_check_recipe. `settings` comes with its style, size and is_endless,
 * and gets the rest. */
bool holm_make_plan(const holm_recipe *recipe, uint64_t seed, holm_settings *settings,
                    recipe_plan *plan, holm_error *error);

/* A holm_generator's fill, whose context is a plan. */
DECLARE_KERNEL(bool, holm_fill_relief,
               (const void *context, holm_rect cells, uint16_t *samples, uint8_t *weights));

/* From the cells' samples, fills their weights or their strongest biomes, whichever is not NULL. */
DECLARE_KERNEL(void, holm_fill_cover,
               (const recipe_plan *plan, holm_rect cells, const uint16_t *samples, uint8_t *weights,
                uint8_t *biomes));

/* Cells here and there in a patch. Past the count, the arrays hold anything finite. */
enum { PICKED_CELLS = 128 };
typedef struct {
    int32_t column, row; /* of the patch's corner */
    int count;
    int32_t columns[PICKED_CELLS], rows[PICKED_CELLS]; /* from there */
    float heights[PICKED_CELLS];                       /* of their middles */
} picked_cells;

/* Their strongest biomes, if they are that high. It spares working out the relief. */
DECLARE_KERNEL(void, holm_pick_biomes,
               (const recipe_plan *plan, const picked_cells *cells, uint8_t biomes[PICKED_CELLS]));

static inline holm_generator generator_of_plan(const recipe_plan *plan, holm_cpu cpu) {
    return (holm_generator){DISPATCH(cpu, holm_fill_relief), plan, plan->recipe.biome_count > 0};
}

#endif
