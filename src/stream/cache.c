#include "stream/cache.h"

#include "base/error.h"
#include "base/shared.h"
#include "base/tasks.h"
#include "stream/home.h"
#include "stream/load.h"
#include "terrain/slots.h"

#include <inttypes.h>

static const uint64_t DEFAULT_BUDGET = 256 << 20;
static const double DEFAULT_RAY_CELLS = 4096;

bool holm_start_cache(holm_terrain *terrain, const holm_cache_def *def, holm_error *error) {
    holm_cache_def given = def ? *def : (holm_cache_def){0};
    uint64_t limit = terrain->heap.limit;
    if (!(given.ray_reach >= 0) || !given.store.save != !given.store.load)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "ray_reach is not 0 or more, or the store lacks one of its two functions");
    if (given.budget > limit)
        return FAIL(error, HOLM_ERROR_MEMORY_LIMIT,
                    "the cache's budget of %" PRIu64 " bytes is past the memory limit of %" PRIu64,
                    given.budget, limit);
    if (!given.budget)
        given.budget = DEFAULT_BUDGET < limit / 2 ? DEFAULT_BUDGET : limit / 2;
    if (given.ray_reach == 0)
        given.ray_reach =
            DEFAULT_RAY_CELLS * min_double(terrain->grid.x.spacing, terrain->grid.z.spacing);
    if (!(terrain->cache = holm_allocate_zeroed(&terrain->heap, sizeof *terrain->cache, error)))
        return false;
    terrain->cache->def = given;
    for (int i = 0; i < QUEUES; i++)
        terrain->cache->queues[i].first = terrain->cache->queues[i].last = NO_SLOT;
    return (terrain->cache->family = holm_allocate_shared(&terrain->heap, 1, error)) != NULL;
}

bool holm_require_cache(const holm_terrain *terrain, holm_error *error) {
    return (terrain && terrain->cache) ||
           FAIL(error, HOLM_ERROR_ARGUMENT,
                "the terrain is NULL, or has no cache: give `cache` when it is opened or made");
}

static patch_claim *claim_in(const holm_terrain *terrain, int slot) {
    return &notes_in_slot(terrain, slot)->claim;
}

static void move_to_queue(holm_terrain *terrain, int slot, queue_name name) {
    patch_claim *claim = claim_in(terrain, slot);
    patch_queue *from = &terrain->cache->queues[claim->queue], *to = &terrain->cache->queues[name];
    if (claim->queue != NO_QUEUE) {
        *(claim->previous == NO_SLOT ? &from->first : &claim_in(terrain, claim->previous)->next) =
            claim->next;
        *(claim->next == NO_SLOT ? &from->last : &claim_in(terrain, claim->next)->previous) =
            claim->previous;
        from->length--;
    }
    if ((claim->queue = name) == NO_QUEUE)
        return;
    claim->previous = to->last;
    claim->next = NO_SLOT;
    *(to->last == NO_SLOT ? &to->first : &claim_in(terrain, to->last)->next) = slot;
    to->last = slot;
    to->length++;
}

static queue_name queue_for(const holm_patch *patch, const patch_claim *claim) {
    if (!claim->rings)
        return patch->samples ? UNWANTED_QUEUE : NO_QUEUE;
    if (!patch->samples && claim->rest)
        return FAILED_QUEUE;
    return (queue_name)((patch->samples ? WANTED_QUEUE : WAITING_QUEUE) + lowest_bit(claim->rings));
}

/* A late joiner may need even an edit that was undone. */
static bool was_ever_edited(const patch_notes *notes) {
    unsigned changed = 0;
    for (int i = 0; i < LOGGED_CHANGES; i++)
        changed |= notes->log[i].changed;
    return changed & ALL_PLANES;
}

void holm_requeue(holm_terrain *terrain, holm_patch *patch) {
    patch_notes *notes = notes_of(terrain, patch);
    queue_name name = queue_for(patch, &notes->claim);
    if (notes->claim.queue == KEPT_QUEUE || notes->claim.queue == BUSY_QUEUE)
        return;
    if (name != notes->claim.queue || name == UNWANTED_QUEUE)
        move_to_queue(terrain, patch->slot, name);
    if (name == NO_QUEUE && is_endless(terrain) && !was_ever_edited(notes))
        holm_forget_patch(terrain, patch);
}

void holm_pin_patch(holm_terrain *terrain, holm_patch *patch, queue_name name) {
    if (patch->samples && claim_in(terrain, patch->slot)->queue != KEPT_QUEUE)
        move_to_queue(terrain, patch->slot, name);
}

void holm_unpin_patches(holm_terrain *terrain, queue_name name) {
    for (int slot; (slot = terrain->cache->queues[name].first) != NO_SLOT;)
        move_to_queue(terrain, slot,
                      queue_for(patch_in_slot(terrain, slot), claim_in(terrain, slot)));
}

static bool evict(holm_terrain *terrain, holm_patch *patch, holm_error *error) {
    if (!holm_send_home(terrain, patch, error))
        return false;
    holm_count_patch(terrain, patch, -1);
    holm_release_patch(patch, &terrain->heap);
    if (is_endless(terrain))
        patch->summary.span = terrain->span; /* zones may come and go meanwhile */
    holm_count_patch(terrain, patch, 1);
    terrain->is_plain = false;
    terrain->cache->stats.evictions++;
    holm_requeue(terrain, patch);
    return true;
}

uint64_t holm_expected_size(const holm_terrain *terrain, const holm_patch *patch) {
    const patch_cache *cache = terrain->cache;
    uint64_t least = holm_memory_to_load(terrain, patch);
    uint64_t guess =
        cache->largest_patch < cache->def.budget ? cache->largest_patch : cache->def.budget;
    return patch->summary.hash || least > guess ? least : guess;
}

/* An eighth of the memory limit is left for edits, and there is scratch for the load. */
static bool has_memory(const holm_terrain *terrain, uint64_t size) {
    const holm_heap *heap = &terrain->heap;
    uint64_t patches = size / holm_memory_to_load(terrain, &holm_absent_patch) + 1;
    uint64_t most = 2 * (uint64_t)holm_worker_count(&terrain->tasks, HOLM_MAX_THREADS);
    uint64_t scratch = size ? (patches < most ? patches : most) * holm_load_scratch(terrain) : 0;
    return size + scratch + heap->limit / 8 <= heap->limit - heap->used;
}

bool holm_has_room(const holm_terrain *terrain, uint64_t size) {
    return terrain->totals.bytes + size <= terrain->cache->def.budget && has_memory(terrain, size);
}

static bool evict_until(holm_terrain *terrain, bool (*is_enough)(const holm_terrain *, uint64_t),
                        uint64_t size, int nearest_ring, holm_error *error) {
    const patch_cache *cache = terrain->cache;
    if (is_enough(terrain, size))
        return true;
    bool ok = true;
    for (int name = UNWANTED_QUEUE; name >= WANTED_QUEUE + nearest_ring; name--) {
        for (int slot = cache->queues[name].first, next;
             slot != NO_SLOT && !is_enough(terrain, size); slot = next) {
            holm_patch *patch = patch_in_slot(terrain, slot);
            next = claim_in(terrain, slot)->next;
            /* A store that has failed once is not asked again for now. */
            if (!notes_in_slot(terrain, slot)->holder &&
                (ok || is_at_home(terrain, patch) || is_as_generated(terrain, patch)))
                ok &= evict(terrain, patch, error);
        }
    }
    return ok;
}

bool holm_make_room(holm_terrain *terrain, uint64_t size, int nearest_ring, holm_error *error) {
    return evict_until(terrain, holm_has_room, size, nearest_ring, error);
}

void holm_free_memory(holm_terrain *terrain, uint64_t size) {
    evict_until(terrain, has_memory, size, 0, NULL);
}

holm_cache_stats holm_describe_cache(const holm_terrain *terrain) {
    patch_cache *cache = terrain->cache;
    if (!cache)
        return (holm_cache_stats){0};
    holm_cache_stats stats = cache->stats;
    stats.budget = cache->def.budget;
    stats.bytes = terrain->totals.bytes;
    stats.computed = (unsigned long)add_atomically(&cache->computed, 0);
    for (int name = WAITING_QUEUE; name < QUEUES; name++)
        *(name < WANTED_QUEUE || name == FAILED_QUEUE ? &stats.waiting : &stats.resident) +=
            (uint64_t)cache->queues[name].length;
    return stats;
}

bool holm_is_resident(const holm_terrain *terrain, int32_t column, int32_t row) {
    holm_rect cell = {column, row, 1, 1};
    if (!holds(public_cells(terrain), column, row))
        return false;
    cell = to_grid(terrain, cell);
    return patch_over(terrain, cell.column, cell.row)->samples != NULL;
}
