/* Fills a new terrain from a source, a patch at a time. */
#include "base/error.h"
#include "base/tasks.h"
#include "terrain/terrain.h"

enum { PATCHES_BETWEEN_REPORTS = 16 }; /* for each worker */

typedef struct {
    uint16_t samples[PATCH_SAMPLES * PATCH_SAMPLES];
} build_scratch;

typedef struct {
    holm_terrain *terrain;
    holm_source source;
    build_scratch *scratch;
} builder;

static void build_patch(void *data, int index, int worker) {
    const builder *build = data;
    holm_patch *patch = &build->terrain->patches[index];
    holm_rect samples = patch_samples(patch);
    uint16_t *filled = build->scratch[worker].samples;
    build->source.fill(build->source.context, samples, filled);
    holm_patch_write(patch, (holm_rect){0, 0, samples.columns, samples.rows}, filled,
                     (size_t)samples.columns);
    holm_refresh_patch(patch, build->terrain->cpu);
}

static bool fill_patches(holm_terrain *terrain, holm_source source, const holm_progress *progress,
                         holm_error *error) {
    int count = patch_count(terrain), workers = holm_worker_count(&terrain->tasks, count);
    size_t scratch_size = (size_t)workers * sizeof(build_scratch);
    holm_rect all = {0, 0, terrain->grid.x.patches, terrain->grid.z.patches};
    if (!holm_allocate_patches(terrain, all, heap_cost(scratch_size), error))
        return false;
    builder build = {terrain, source, holm_allocate(&terrain->heap, scratch_size, error)};
    bool ok = build.scratch != NULL;
    for (int done = 0; ok && done < count;) {
        int end = min_int(done + workers * PATCHES_BETWEEN_REPORTS, count);
        holm_run_items(&terrain->tasks, build_patch, &build, done, end);
        for (; done < end; done++)
            holm_add_patch(terrain, &terrain->patches[done]);
        ok = holm_report_progress(progress, (double)done / count, error);
    }
    holm_release(&terrain->heap, build.scratch, scratch_size);
    return ok;
}

holm_terrain *holm_build_terrain(const holm_settings *settings, const holm_host *host,
                                 holm_source source, const holm_progress *progress,
                                 holm_error *error) {
    holm_terrain *terrain =
        holm_may_fit(settings, host, error) ? holm_new_terrain(settings, host, error) : NULL;
    if (!terrain)
        return NULL;
    if (fill_patches(terrain, source, progress, error))
        return terrain;
    holm_destroy(terrain);
    return NULL;
}
