#include "base/shared.h"

#include <string.h>

/* The count has a cache line to itself, in front. */
static long *owners_of(void *memory) {
    return (long *)((char *)memory - CACHE_LINE);
}

void *holm_allocate_shared(holm_heap *heap, uint64_t size, holm_error *error) {
    long *owners = holm_allocate(heap, size < UINT64_MAX / 2 ? shared_cost(size) : size, error);
    if (!owners)
        return NULL;
    *owners = 1;
    return (char *)owners + CACHE_LINE;
}

void holm_share(holm_heap *heap, void *memory, uint64_t size) {
    if (!memory)
        return;
    add_atomically(owners_of(memory), 1);
    heap->used += shared_cost(size);
}

bool holm_release_shared(holm_heap *heap, void *memory, uint64_t size) {
    if (!memory)
        return false;
    bool is_last = !add_atomically(owners_of(memory), -1);
    if (is_last)
        holm_release(heap, owners_of(memory), shared_cost(size));
    else
        heap->used -= shared_cost(size);
    return is_last;
}

bool holm_is_shared(void *memory) {
    return add_atomically(owners_of(memory), 0) > 1;
}

void *holm_unshare(holm_heap *heap, void *memory, uint64_t size, holm_error *error) {
    if (!holm_is_shared(memory))
        return memory;
    void *copy = holm_allocate_shared(heap, size, error);
    if (!copy)
        return NULL;
    memcpy(copy, memory, (size_t)size);
    holm_release_shared(heap, memory, size);
    return copy;
}
