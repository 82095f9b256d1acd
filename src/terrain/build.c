#include "terrain/build.h"

#include "base/error.h"
#include "base/shared.h"
#include "terrain/weights.h"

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

static bool fill_patch(holm_terrain *terrain, holm_patch *patch, uint16_t *samples,
                       holm_error *error) {
    const holm_generator *source = &terrain->generator;
    uint8_t *planes =
        source->has_weights ? (uint8_t *)(samples + PATCH_SAMPLES * PATCH_SAMPLES) : NULL;
    if (!source->fill(source->context, patch->cells, samples, planes))
        return FAIL(error, HOLM_ERROR_IO, "the generator failed");
    if (planes)
        patch->summary.layers = (uint16_t)DISPATCH(terrain->cpu, holm_settle_planes)(
            planes, area_of(patch->cells), terrain->settings.layer_count, is_blocks(terrain));
    if (!holm_allocate_plane(patch, WEIGHTS_PLANE, &terrain->heap, error))
        return false;
    DISPATCH(terrain->cpu, holm_gather_planes)(planes, patch);
    holm_patch_write(patch, from_corner(patch, patch_samples(patch)), samples,
                     (size_t)patch->cells.columns + 1);
    holm_refresh_patch(patch, terrain->cpu);
    holm_add_patch(terrain, patch);
    return true;
}

holm_terrain *holm_build_terrain(const holm_build_def *def, holm_error *error) {
    const size_t size = (size_t)PATCH_SAMPLES * PATCH_SAMPLES * (2 + HOLM_MAX_LAYERS);
    holm_terrain *terrain = holm_may_fit(&def->settings, &def->host, error)
                                ? holm_new_terrain(&def->settings, &def->host, error)
                                : NULL;
    if (!terrain)
        return NULL;
    uint16_t *scratch = holm_allocate(&terrain->heap, size, error);
    bool ok = scratch && holm_keep_plan(terrain, def->generator, def->plan_size, error) &&
              holm_allocate_patches(terrain, patches_of(all_cells(terrain)), 0, error);
    for (int i = 0; ok && i < patch_count(terrain); i++)
        ok = fill_patch(terrain, &terrain->patches[i], scratch, error) &&
             holm_report_progress(&def->progress, (i + 1.0) / patch_count(terrain), error);
    holm_release(&terrain->heap, scratch, size);
    if (!ok)
        holm_destroy(terrain);
    return ok ? terrain : NULL;
}
