/* From a recipe to a plan, and to the settings of its terrain. */
#include "generate/plan.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/random.h"
#include "terrain/settings.h"

#include <string.h>

/* A little off 2, so that no two octaves' lattices line up. */
static const double LACUNARITY = 1.97;
/* The cosine and sine of the angle between turned octaves. */
static const double TURN[2] = {0.8, 0.6};

static const double NOISE_PEAK = 1.5;                      /* times an octave's amplitude */
static const double NARROWEST = 3, WIDEST_CELLS = 1 << 20; /* a wavelength or a radius, in cells */
static const double FARTHEST_WARP = 64; /* wavelengths; more would overflow a lane */
static const double SMALLEST = 1e-6;    /* stands in for 0 under a division */

static double gain_of(const holm_noise *noise) {
    return noise->gain > 0 ? noise->gain : 0.5;
}

/* Of all the octaves' amplitudes, over the first's. */
static double total_gain(const holm_noise *noise) {
    double total = 0;
    for (int i = 0; i < noise->octaves; i++)
        total = total * gain_of(noise) + 1;
    return total;
}

static double peak_of(const holm_noise *noise) {
    return NOISE_PEAK * noise->amplitude * total_gain(noise);
}

static float inverse(double value) {
    return (float)(1 / max_double(value, SMALLEST));
}

typedef struct {
    double spacing;
    double warp; /* the farthest that it moves a place, in cells */
    uint64_t random;
    holm_error *error;
} planner;

static bool check_width(const planner *maker, const char *name, double metres) {
    return metres <= WIDEST_CELLS * maker->spacing ||
           FAIL(maker->error, HOLM_ERROR_LIMIT, "%s: %g m is past the limit of %.0f cells", name,
                metres, WIDEST_CELLS);
}

/* Each noise has its own run of random numbers, so a change to one leaves the others alone. */
static bool plan_noise(planner *maker, const char *name, const holm_noise *noise, double scale,
                       noise_plan *plan) {
    uint64_t random = next_random(&maker->random);
    if (noise->octaves && !check_width(maker, name, noise->wavelength))
        return false;
    double cells = noise->wavelength / maker->spacing, amplitude = noise->amplitude * scale;
    double cosine = TURN[0], sine = TURN[1];
    for (; plan->count < noise->octaves && cells >= NARROWEST; plan->count++) {
        bool is_turned = plan->count < noise->turned;
        if (is_turned && maker->warp > FARTHEST_WARP * cells)
            return FAIL(maker->error, HOLM_ERROR_LIMIT,
                        "%s: the warp would move octave %d by over %g wavelengths; turn fewer",
                        name, plan->count + 1, FARTHEST_WARP);
        double rate = (1 << LATTICE_SHIFT) / cells, next_cosine = cosine * TURN[0] - sine * TURN[1];
        uint64_t phases = next_random(&random);
        plan->octaves[plan->count] = (octave_plan){(int32_t)(is_turned ? rate * cosine : rate),
                                                   (int32_t)(is_turned ? rate * sine : 0),
                                                   (uint32_t)next_random(&random),
                                                   (uint32_t)phases,
                                                   (uint32_t)(phases >> 32),
                                                   (float)amplitude};
        sine = sine * TURN[0] + cosine * TURN[1];
        cosine = next_cosine;
        cells /= LACUNARITY;
        amplitude *= gain_of(noise);
    }
    return true;
}

static int64_t nearest_cell(double metres, double spacing) {
    return (int64_t)floor(metres / spacing + 0.5);
}

static bool plan_circle(const planner *maker, const char *name, double radius, int64_t column,
                        int64_t row, circle_plan *plan) {
    *plan = (circle_plan){column, row, radius > 0 ? inverse(radius / maker->spacing) : 0};
    return check_width(maker, name, radius);
}

static bool plan_fields(recipe_plan *plan, holm_error *error) {
    const holm_recipe *recipe = &plan->recipe;
    double spacing = recipe->spacing, crests = max_double(total_gain(&recipe->ridges.noise), 1);
    planner maker = {spacing, 0, plan->seed, error};
    if (!plan_noise(&maker, "warp", &recipe->warp, 1 / spacing, &plan->warp_x) ||
        !plan_noise(&maker, "warp", &recipe->warp, 1 / spacing, &plan->warp_z) ||
        !plan_noise(&maker, "moisture", &recipe->moisture, 1, &plan->moisture) ||
        !plan_noise(&maker, "warmth", &recipe->warmth, 1, &plan->warmth) ||
        !plan_noise(&maker, "mottle", &recipe->mottle, 1, &plan->mottle))
        return false;
    maker.warp = peak_of(&recipe->warp) / spacing;
    return plan_noise(&maker, "continent", &recipe->continent.noise, 1, &plan->continent) &&
           plan_noise(&maker, "coast", &recipe->island.coast, 1, &plan->coast) &&
           plan_noise(&maker, "ridges", &recipe->ridges.noise, 1 / crests, &plan->ridges) &&
           plan_noise(&maker, "ranges", &recipe->ridges.ranges, 1, &plan->ranges) &&
           plan_noise(&maker, "hills", &recipe->hills, 1, &plan->hills) &&
           plan_noise(&maker, "detail", &recipe->detail, 1, &plan->detail) &&
           plan_noise(&maker, "valleys", &recipe->valleys.noise, 1, &plan->valleys) &&
           plan_circle(&maker, "home_radius", recipe->continent.home_radius, 0, 0, &plan->home) &&
           plan_circle(&maker, "island", recipe->island.radius,
                       plan->first_column + nearest_cell(recipe->island.x, spacing),
                       plan->first_row + nearest_cell(recipe->island.z, spacing), &plan->island);
}

static band_plan plan_biome_band(holm_band band) {
    const double far = 1e18; /* past any value, and finite as a float */
    if (band.low == 0 && band.high == 0)
        return (band_plan){0, 0, -1, 1};
    double scale = inverse(band.blend);
    return (band_plan){(float)scale, (float)(band.wander * scale),
                       (float)clamp_double(band.low * scale - 0.5, -far, far),
                       (float)clamp_double(band.high * scale + 0.5, -far, far)};
}

/* A biome and its ground layer end with the same colour. */
static void plan_biomes(recipe_plan *plan) {
    holm_recipe *recipe = &plan->recipe;
    for (int i = 0; i < recipe->biome_count; i++) {
        if (recipe->biomes[i].colour)
            recipe->layers[recipe->biomes[i].ground].colour = recipe->biomes[i].colour;
    }
    for (int i = 0; i < recipe->biome_count; i++) {
        holm_biome *biome = &recipe->biomes[i];
        biome->colour = recipe->layers[biome->ground].colour;
        plan->biomes[i] =
            (biome_plan){{plan_biome_band(biome->height), plan_biome_band(biome->moisture),
                          plan_biome_band(biome->warmth)},
                         biome->cliff_slope > 0 ? inverse(biome->cliff_slope) : 0};
    }
}

/* Whole levels, with as many steps between them as fit, for edits. */
static bool fit_levels(recipe_plan *plan, double low, double high, holm_settings *settings,
                       holm_error *error) {
    enum { MOST_STEPS_PER_LEVEL = 128 };
    double level = plan->recipe.level_step > 0 ? plan->recipe.level_step : plan->recipe.spacing;
    double under = ceil(-low / level), count = under + ceil(high / level);
    if (count > UINT16_MAX)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "the heights span %.0f levels, past the limit of %d; raise level_step", count,
                    UINT16_MAX);
    while (plan->steps_per_level < MOST_STEPS_PER_LEVEL &&
           2 * count * plan->steps_per_level <= UINT16_MAX)
        plan->steps_per_level *= 2;
    double shore = floor(plan->recipe.water_level / level + 0.5);
    settings->height_step = level / plan->steps_per_level;
    settings->height_offset = (shore - under) * level + HOLM_ZERO_SAMPLE * settings->height_step;
    /* Water as high as the tops of blocks would flicker through them. */
    settings->water_level = (shore - 0.25) * level;
    plan->water_in_levels = (float)under;
    return true;
}

/* The range holds all that the recipe could reach, so nothing is clipped. */
static bool fit_heights(recipe_plan *plan, holm_settings *settings, holm_error *error) {
    const holm_recipe *recipe = &plan->recipe;
    double either_way = peak_of(&recipe->hills) + peak_of(&recipe->detail) +
                        recipe->terraces.height + recipe->headroom;
    double low = -(recipe->continent.depth + recipe->valleys.river_depth + either_way);
    double high = recipe->continent.height + recipe->ridges.noise.amplitude + either_way;
    plan->steps_per_level = 1;
    if (!plan->is_blocks) {
        holm_fit_heights(settings, low, high);
        plan->water_in_levels =
            (float)(HOLM_ZERO_SAMPLE - settings->height_offset / settings->height_step);
        settings->height_offset += recipe->water_level;
    } else if (!fit_levels(plan, low, high, settings, error)) {
        return false;
    }
    plan->step = (float)settings->height_step;
    plan->per_level = (float)(1 / (settings->height_step * plan->steps_per_level));
    plan->rise = (float)(settings->height_step / recipe->spacing / 2);
    return true;
}

bool holm_make_plan(const holm_recipe *recipe, uint64_t seed, holm_settings *settings,
                    recipe_plan *plan, holm_error *error) {
    settings->spacing_x = recipe->spacing;
    settings->origin_x = recipe->origin_x;
    settings->origin_z = recipe->origin_z;
    settings->has_water = recipe->has_water;
    settings->layer_count = recipe->layer_count;
    memcpy(settings->layers, recipe->layers, sizeof settings->layers);
    holm_settings filled = holm_with_defaults(settings);

    *plan = (recipe_plan){.recipe = *recipe,
                          .seed = seed,
                          .first_column = nearest_cell(recipe->origin_x, filled.spacing_x),
                          .first_row = nearest_cell(recipe->origin_z, filled.spacing_x),
                          .per_terrace = inverse(recipe->terraces.height),
                          .per_shore = inverse(recipe->shore.height),
                          .is_blocks = settings->style == HOLM_STYLE_BLOCKS};
    plan->recipe.spacing = filled.spacing_x;
    plan->recipe.layer_count = filled.layer_count;
    memcpy(plan->recipe.layers, filled.layers, sizeof filled.layers);
    plan_biomes(plan);
    memcpy(filled.layers, plan->recipe.layers, sizeof filled.layers);
    filled.water_level = recipe->water_level;
    if (!plan_fields(plan, error) || !fit_heights(plan, &filled, error))
        return false;
    *settings = holm_with_defaults(&filled);
    return true;
}
