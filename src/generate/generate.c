#include "holm/generate.h"

#include "base/error.h"
#include "generate/recipe.h"
#include "stream/build.h"
#include "terrain/settings.h"

enum { DEFAULT_SIZE = 1025 };

static bool check_shape(const holm_generate_def *def, holm_error *error) {
    if (def->style == HOLM_STYLE_CELLS)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "a recipe makes smooth terrain or blocks");
    return !def->is_endless || (!def->size && def->style == HOLM_STYLE_SMOOTH) ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "an endless terrain is smooth, and has no size");
}

static bool plan_terrain(const holm_generate_def *def, holm_settings *settings, recipe_plan *plan,
                         holm_error *error) {
    int size = def->size || def->is_endless ? def->size : DEFAULT_SIZE;
    *settings = (holm_settings){
        .style = def->style, .columns = size, .rows = size, .is_endless = def->is_endless};
    holm_recipe preset;
    const holm_recipe *recipe = def->recipe ? def->recipe : &preset;
    return check_shape(def, error) &&
           (def->recipe || holm_preset(def->is_endless ? "mainland" : "island",
                                       clamp_int(size, 2, HOLM_MAX_SIDE) - 1, &preset, error)) &&
           holm_check_recipe(recipe, error) &&
           holm_make_plan(recipe, def->seed, settings, plan, error) &&
           holm_check_settings(settings, error);
}

holm_terrain *holm_generate(const holm_generate_def *def, holm_error *error) {
    const holm_generate_def defaults = {0};
    def = def ? def : &defaults;
    holm_settings settings;
    recipe_plan plan;
    if (!plan_terrain(def, &settings, &plan, error))
        return NULL;
    holm_generator generator = generator_of_plan(&plan, holm_choose_cpu(&def->host));
    holm_terrain *terrain = holm_build_terrain(
        &(holm_build_def){settings, generator, sizeof plan, def->cache, def->host, def->progress},
        error);
    if (terrain && holm_store_recipe(terrain, &plan, error))
        return terrain;
    holm_destroy(terrain);
    return NULL;
}

const holm_recipe *holm_recipe_of(const holm_terrain *terrain, uint64_t *seed) {
    const recipe_plan *plan = terrain ? terrain->plan : NULL;
    if (seed)
        *seed = plan ? plan->seed : 0;
    return plan ? &plan->recipe : NULL;
}

holm_generator holm_generator_of(const holm_terrain *terrain) {
    return terrain && terrain->plan ? generator_of_plan(terrain->plan, terrain->cpu)
                                    : (holm_generator){0};
}
