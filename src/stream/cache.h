/* Which patches are in memory. Nothing here changes what the terrain is. */
#ifndef HOLM_CACHE_H
#define HOLM_CACHE_H

#include "terrain/terrain.h"

/* For a terrain with no patch loaded. `def` may be NULL. */
bool holm_start_cache(holm_terrain *terrain, const holm_cache_def *def, holm_error *error);

/* For the calls of holm/stream.h. */
bool holm_require_cache(const holm_terrain *terrain, holm_error *error);

/* Puts a patch in the queue that its state asks for; an endless terrain forgets one that is of no
 * more use. Any patch that is moved, or is merely in memory, goes to the back. */
void holm_requeue(holm_terrain *terrain, holm_patch *patch);

/* A loaded patch in KEPT_QUEUE or BUSY_QUEUE stays until that queue is emptied. */
void holm_pin_patch(holm_terrain *terrain, holm_patch *patch, queue_name name);
void holm_unpin_patches(holm_terrain *terrain, queue_name name);

/* In bytes. The layers of a patch that has never been generated are a guess. */
uint64_t holm_expected_size(const holm_terrain *terrain, const holm_patch *patch);

/* To load patches of `size` bytes, within both the budget and the memory limit. */
bool holm_has_room(const holm_terrain *terrain, uint64_t size);

/* Evicts until there is room for `size` bytes more: first what nobody wants, then from the farthest
 * ring to `nearest_ring`. False only if a patch could not be stored; it then stays. */
bool holm_make_room(holm_terrain *terrain, uint64_t size, int nearest_ring, holm_error *error);

/* The same for a change, which is held only to the memory limit. */
void holm_free_memory(holm_terrain *terrain, uint64_t size);

/* Ends a change, which may have loaded patches past the budget. What cannot be stored now is left
 * for holm_update to report. */
static inline void trim_cache(holm_terrain *terrain) {
    if (terrain->cache) {
        holm_unpin_patches(terrain, BUSY_QUEUE);
        holm_make_room(terrain, 0, 0, NULL);
    }
}

static inline void count_lookup(holm_terrain *terrain, const holm_patch *patch) {
    ++*(patch->samples ? &terrain->cache->stats.hits : &terrain->cache->stats.misses);
}

#endif
