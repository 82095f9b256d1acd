/* Loads what viewers want, nearest first. A patch makes room only by evicting farther ones, so a
 * cache that is too small settles, and does not churn. */
#include "base/clock.h"
#include "base/error.h"
#include "base/tasks.h"
#include "stream/fetch.h"

typedef struct {
    holm_terrain *terrain;
    holm_patch *patches[HOLM_MAX_THREADS];
    int count;
    uint64_t bytes; /* that they will take */
    int under_way;  /* reads that have been started and passed over */
    bool ok;
} updater;

static void wake_failed(holm_terrain *terrain) {
    for (int slot = terrain->cache->queues[FAILED_QUEUE].first, next; slot != NO_SLOT;
         slot = next) {
        patch_claim *claim = &notes_in_slot(terrain, slot)->claim;
        next = claim->next;
        if (!--claim->rest)
            holm_requeue(terrain, patch_in_slot(terrain, slot));
    }
}

static bool is_ready(const holm_terrain *terrain, const patch_home *home) {
    const holm_reader *reader = terrain->reader;
    return home->kind != HOME_FILE || !reader->is_ready ||
           reader->is_ready(reader->context, home->offset, home->size);
}

/* Tells whether the wave can take more. */
static bool gather_ring(updater *work, int ring, holm_error *error) {
    enum { MOST_UNDER_WAY = 8 };
    holm_terrain *terrain = work->terrain;
    int workers = holm_worker_count(&terrain->tasks, HOLM_MAX_THREADS);
    for (int slot = terrain->cache->queues[WAITING_QUEUE + ring].first; slot != NO_SLOT;
         slot = notes_in_slot(terrain, slot)->claim.next) {
        holm_patch *patch = patch_in_slot(terrain, slot);
        work->bytes += holm_expected_size(terrain, patch);
        work->ok &= holm_make_room(terrain, work->bytes, ring + 1, error);
        if (!holm_has_room(terrain, work->bytes))
            return false;
        if (is_ready(terrain, &notes_in_slot(terrain, slot)->home))
            work->patches[work->count++] = patch;
        else
            work->under_way++;
        if (work->count == workers || work->under_way == MOST_UNDER_WAY)
            return false;
    }
    return true;
}

bool holm_update(holm_terrain *terrain, double seconds, holm_error *error) {
    if (!holm_require_cache(terrain, error))
        return false;
    if (!(seconds >= 0))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "an update cannot take %g seconds", seconds);
    double end = holm_seconds() + seconds;
    holm_unpin_patches(terrain, KEPT_QUEUE);
    holm_unpin_patches(terrain, BUSY_QUEUE);
    wake_failed(terrain);
    bool ok = holm_make_room(terrain, 0, 0, error);
    do {
        updater work = {terrain, .ok = true};
        for (int ring = 0; ring < RINGS && gather_ring(&work, ring, error);)
            ring++;
        ok &= work.ok;
        if (!work.count)
            break;
        ok &= holm_admit_wave(terrain, work.patches, work.count, error);
        ok &= holm_make_room(terrain, 0, 0, error);
    } while (holm_seconds() < end);
    return ok;
}
