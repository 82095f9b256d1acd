#include "stream/fetch.h"

#include "base/error.h"
#include "base/tasks.h"
#include "stream/home.h"
#include "stream/load.h"
#include "terrain/changes.h"
#include "terrain/draft.h"
#include "terrain/slots.h"

#include <inttypes.h>

/* Checksums cannot show that whoever wrote a file, or a generator, made its patches meet. */
static bool check_borders(const holm_terrain *terrain, const holm_patch *loaded,
                          holm_error *error) {
    if (holm_meets_neighbours(terrain, loaded, patch_samples(loaded)))
        return true;
    if (notes_of(terrain, loaded)->home.kind != HOME_NONE)
        return holm_fail_damaged(loaded, "it does not meet its neighbour", error);
    return FAIL(error, HOLM_ERROR_ARGUMENT,
                "the generator gives a sample two values, on the border of the patch at column %d, "
                "row %d",
                loaded->cells.column, loaded->cells.row);
}

static void install(holm_terrain *terrain, holm_patch *patch, const holm_patch *loaded) {
    patch_notes *notes = notes_of(terrain, patch);
    holm_count_patch(terrain, patch, -1);
    *patch = *loaded;
    if (is_endless(terrain) && notes->home.kind == HOME_NONE)
        notes->source_hash = patch->summary.hash;
    holm_count_patch(terrain, patch, 1);
    if (terrain->cache)
        holm_log_load(terrain, patch);
    holm_update_above(terrain, patch, patch->cells);
}

static void note_outcome(holm_terrain *terrain, holm_patch *patch) {
    enum { LONGEST_REST_SHIFT = 6 };
    patch_cache *cache = terrain->cache;
    patch_claim *claim = &notes_of(terrain, patch)->claim;
    claim->rest = patch->samples ? 0 : 1 << claim->failures;
    claim->failures = patch->samples ? 0 : min_int(claim->failures + 1, LONGEST_REST_SHIFT);
    ++*(patch->samples ? &cache->stats.loads : &cache->stats.failures);
    if (patch->samples && notes_of(terrain, patch)->home.kind == HOME_NONE &&
        holm_patch_memory(patch) > cache->largest_patch)
        cache->largest_patch = holm_patch_memory(patch);
    holm_requeue(terrain, patch);
}

bool holm_admit_wave(holm_terrain *terrain, holm_patch *const *patches, int count,
                     holm_error *error) {
    size_t size = (size_t)count * sizeof(holm_patch);
    holm_patch *copies = holm_allocate(&terrain->heap, size, error);
    for (int i = 0; copies && i < count; i++)
        copies[i] = *patches[i];
    bool ok = copies && holm_load_wave(terrain, &terrain->heap, copies, count, error);
    for (int i = 0; i < count; i++) {
        if (copies && copies[i].samples && check_borders(terrain, &copies[i], ok ? error : NULL)) {
            install(terrain, patches[i], &copies[i]);
        } else if (copies) {
            notes_of(terrain, patches[i])->is_unmatched |=
                patches[i]->summary.hash && copies[i].summary.hash != patches[i]->summary.hash;
            holm_release_patch(&copies[i], &terrain->heap);
            ok = false;
        }
        if (terrain->cache)
            note_outcome(terrain, patches[i]);
    }
    holm_release(&terrain->heap, copies, size);
    return ok;
}

typedef struct {
    holm_patch *patches[LARGEST_WAVE];
    int count, workers;
    uint64_t weight; /* about the bytes of scratch that it needs */
} wave_list;

enum { WEIGHT_PER_WORKER = 256 << 10 };

static bool is_full(const wave_list *wave) {
    return wave->count == wave->workers * WAVE_PATCHES_PER_WORKER ||
           (wave->count >= wave->workers &&
            wave->weight >= (uint64_t)wave->workers * WEIGHT_PER_WORKER);
}

/* Takes patches from `*next` on, until the wave is full. */
static bool gather_wave(holm_terrain *terrain, holm_rect patches, int *next, wave_list *wave,
                        holm_error *error) {
    enum { GENERATED_WEIGHT = 128 << 10 };
    wave->weight = 0;
    for (wave->count = 0; *next < (int)area_of(patches) && !is_full(wave); ++*next) {
        holm_patch *patch = holm_claim_patch(terrain, patches.column + *next % patches.columns,
                                             patches.row + *next / patches.columns, error);
        if (!patch) {
            while (wave->count)
                holm_requeue(terrain, wave->patches[--wave->count]);
            return false;
        }
        if (terrain->cache)
            count_lookup(terrain, patch);
        const patch_home *home = &notes_of(terrain, patch)->home;
        if (!patch->samples) {
            wave->patches[wave->count++] = patch;
            wave->weight += is_endless(terrain) || !home->kind ? GENERATED_WEIGHT : home->size;
        } else if (terrain->cache) {
            holm_requeue(terrain, patch);
        }
    }
    return true;
}

/* The most that a wave from a file can take, so that a refusal names all that an open needs. */
static uint64_t file_scratch(const holm_terrain *terrain, holm_rect patches, uint64_t workers) {
    uint64_t total = 0, largest = 0;
    for (int i = 0; i < (int)area_of(patches); i++) {
        uint64_t size = notes_of(terrain, patch_in(terrain, patches, i))->home.size;
        total += size;
        largest = size > largest ? size : largest;
    }
    uint64_t bytes = workers * (WEIGHT_PER_WORKER + largest);
    return heap_cost(total < bytes ? total : bytes) +
           workers * (heap_cost(sizeof(holm_plane_decoder)) +
                      WAVE_PATCHES_PER_WORKER * sizeof(holm_patch));
}

bool holm_load_patches(holm_terrain *terrain, holm_rect patches, fetch_manner manner,
                       const holm_progress *progress, holm_error *error) {
    wave_list wave;
    wave.workers = holm_worker_count(
        &terrain->tasks, (int)min_double((double)wide_area_of(patches), HOLM_MAX_THREADS));
    uint64_t scratch = terrain->reader && !terrain->cache
                           ? file_scratch(terrain, patches, (uint64_t)wave.workers)
                           : 0;
    if (manner == FETCH_ALL && !holm_has_room_for(terrain, patches, scratch, error))
        return false;
    int count = (int)area_of(patches);
    for (int next = 0; next < count;) {
        if (!gather_wave(terrain, patches, &next, &wave, error) ||
            (wave.count && !holm_admit_wave(terrain, wave.patches, wave.count, error)) ||
            (manner == FETCH_IN_TURN && !holm_make_room(terrain, 0, 0, error)) ||
            (progress && !holm_report_progress(progress, (double)next / count, error)))
            return false;
    }
    return true;
}

/* Gives the bytes that the patches take, as far as that is known. */
static uint64_t pin_area(holm_terrain *terrain, holm_rect patches, queue_name name,
                         uint64_t *missing) {
    uint64_t pinned = *missing = 0;
    for (int i = 0; i < (int)area_of(patches); i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        holm_pin_patch(terrain, patch, name);
        *(patch->samples ? &pinned : missing) += holm_expected_size(terrain, patch);
    }
    return pinned + *missing;
}

static double least_size(const holm_terrain *terrain, holm_rect patches) {
    return is_endless(terrain) ? (double)wide_area_of(patches) *
                                     (double)holm_memory_to_load(terrain, &holm_absent_patch)
                               : 0;
}

static bool fetch_for_change(holm_terrain *terrain, holm_rect patches, holm_error *error) {
    uint64_t missing = 0;
    if (least_size(terrain, patches) <= (double)terrain->heap.limit)
        pin_area(terrain, patches, BUSY_QUEUE, &missing);
    if (missing)
        holm_free_memory(terrain, missing);
    if (!holm_load_patches(terrain, patches, FETCH_ALL, NULL, error))
        return false;
    if (missing)
        pin_area(terrain, patches, BUSY_QUEUE, &missing);
    return true;
}

bool holm_fetch_patches(holm_terrain *terrain, holm_rect patches, holm_error *error) {
    if (terrain->cache)
        return fetch_for_change(terrain, patches, error);
    for (int i = 0; terrain->totals.not_loaded && i < (int)area_of(patches); i++) {
        if (!holm_require_loaded(patch_in(terrain, patches, i), error))
            return false;
    }
    return true;
}

holm_patch *holm_fetch_patch(holm_terrain *terrain, int patch_column, int patch_row,
                             holm_error *error) {
    return holm_fetch_patches(terrain, (holm_rect){patch_column, patch_row, 1, 1}, error)
               ? patch_at(terrain, patch_column, patch_row)
               : NULL;
}

static bool check_budget(const holm_terrain *terrain, double needed, holm_error *error) {
    uint64_t budget = terrain->cache->def.budget;
    return needed <= (double)budget ||
           FAIL(error, HOLM_ERROR_MEMORY_LIMIT,
                "the area needs at least %.0f bytes, past the cache's budget of %" PRIu64, needed,
                budget);
}

bool holm_load_area(holm_terrain *terrain, holm_area area, holm_error *error) {
    if (!holm_require_cache(terrain, error) || !holm_check_area(area, error))
        return false;
    holm_rect patches = patches_of(holm_cells_around(&terrain->grid, area));
    if (!check_budget(terrain, least_size(terrain, patches), error))
        return false;
    holm_unpin_patches(terrain, KEPT_QUEUE);
    uint64_t missing, expected = pin_area(terrain, patches, KEPT_QUEUE, &missing);
    bool ok =
        (is_endless(terrain) || check_budget(terrain, (double)expected, error)) &&
        holm_make_room(terrain, missing, 0, error) &&
        holm_load_patches(terrain, patches, FETCH_ALL, NULL, error) &&
        check_budget(terrain, (double)pin_area(terrain, patches, KEPT_QUEUE, &missing), error);
    if (!ok)
        holm_unpin_patches(terrain, KEPT_QUEUE);
    trim_cache(terrain);
    return ok;
}
