/* Memory with several owners, who may be on different threads. Each owner's heap counts all of it,
 * and none may change it while it is shared. */
#ifndef HOLM_SHARED_H
#define HOLM_SHARED_H

#include "base/heap.h"

/* What an allocation of this size adds to a heap's total. */
static inline uint64_t shared_cost(uint64_t size) {
    return size ? heap_cost(size) + CACHE_LINE : 0;
}

/* Aligned to a cache line. `size` is not 0. */
void *holm_allocate_shared(holm_heap *heap, uint64_t size, holm_error *error);

/* Adds an owner, whose heap has the same allocator and has room. Accepts NULL. */
void holm_share(holm_heap *heap, void *memory, uint64_t size);

/* Tells whether that was the last owner. Accepts NULL. */
bool holm_release_shared(holm_heap *heap, void *memory, uint64_t size);

bool holm_is_shared(void *memory);

/* The same bytes with no other owner: `memory` itself, or a copy in its place. NULL on failure,
 * and `memory` is then still owned. */
void *holm_unshare(holm_heap *heap, void *memory, uint64_t size, holm_error *error);

#endif
