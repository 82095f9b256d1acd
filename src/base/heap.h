/* The host's allocator, with a running total that is held to the memory limit. */
#ifndef HOLM_HEAP_H
#define HOLM_HEAP_H

#include "base/platform.h"

typedef struct {
    holm_allocator allocator;
    uint64_t limit, used;
} holm_heap;

bool holm_heap_init(holm_heap *heap, const holm_host *host, holm_error *error);

/* What an allocation of this size adds to the total. */
static inline uint64_t heap_cost(uint64_t size) {
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

/* Refuses a whole job before any of it is allocated. */
bool holm_heap_has_room(const holm_heap *heap, uint64_t size, holm_error *error);

/* Aligned to a cache line. `size` is not 0. */
void *holm_allocate(holm_heap *heap, uint64_t size, holm_error *error);
void *holm_allocate_zeroed(holm_heap *heap, uint64_t size, holm_error *error);

/* Accepts NULL. */
void holm_release(holm_heap *heap, void *memory, uint64_t size);

#endif
