#include "stream/build.h"

#include "base/error.h"
#include "base/shared.h"
#include "stream/fetch.h"

bool holm_keep_plan(holm_terrain *terrain, holm_generator generator, size_t size,
                    holm_error *error) {
    terrain->generator = generator;
    if (!size)
        return true;
    terrain->plan = holm_allocate_shared(&terrain->heap, size, error);
    terrain->plan_size = size;
    terrain->generator.context = terrain->plan;
    return terrain->plan && memcpy(terrain->plan, generator.context, size);
}

static bool fill_terrain(holm_terrain *terrain, const holm_build_def *def, holm_error *error) {
    if (!holm_keep_plan(terrain, def->generator, def->plan_size, error) ||
        ((def->cache || is_endless(terrain)) && !holm_start_cache(terrain, def->cache, error)))
        return false;
    if (is_endless(terrain))
        return true;
    for (int i = 0; i < patch_count(terrain); i++)
        holm_add_patch(terrain, &terrain->patches[i]);
    return holm_load_patches(terrain, all_patches(terrain), def->cache ? FETCH_IN_TURN : FETCH_ALL,
                             &def->progress, error);
}

holm_terrain *holm_build_terrain(const holm_build_def *def, holm_error *error) {
    bool must_fit = !def->cache && !def->settings.is_endless;
    holm_terrain *terrain = !must_fit || holm_may_fit(&def->settings, &def->host, error)
                                ? holm_new_terrain(&def->settings, &def->host, error)
                                : NULL;
    if (terrain && fill_terrain(terrain, def, error))
        return terrain;
    holm_destroy(terrain);
    return NULL;
}
