#include "base/heap.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <malloc.h>
#endif

static const uint64_t DEFAULT_MEMORY_LIMIT = UINT64_C(2) << 30;

static void *system_allocate(void *context, size_t size, size_t alignment) {
    (void)context;
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    return aligned_alloc(alignment, size);
#endif
}

static void system_release(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}

bool holm_heap_init(holm_heap *heap, const holm_host *host, holm_error *error) {
    if (!host->allocator.allocate != !host->allocator.release)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "an allocator needs both allocate and release");
    *heap = (holm_heap){.allocator = host->allocator,
                        .limit = host->memory_limit ? host->memory_limit : DEFAULT_MEMORY_LIMIT};
    if (!heap->allocator.allocate)
        heap->allocator = (holm_allocator){system_allocate, system_release, NULL};
    return true;
}

bool holm_heap_has_room(const holm_heap *heap, uint64_t size, holm_error *error) {
    if (size <= heap->limit - heap->used)
        return true;
    return FAIL(error, HOLM_ERROR_MEMORY_LIMIT,
                "this needs at least %.0f bytes, past the memory limit of %" PRIu64,
                (double)heap->used + (double)size, heap->limit);
}

void *holm_allocate(holm_heap *heap, uint64_t size, holm_error *error) {
    bool addressable = size <= SIZE_MAX / 2;
    uint64_t cost = addressable ? heap_cost(size) : size;
    if (!holm_heap_has_room(heap, cost, error))
        return NULL;
    void *memory = NULL;
    if (addressable)
        memory = heap->allocator.allocate(heap->allocator.context, (size_t)cost, CACHE_LINE);
    if (memory)
        heap->used += cost;
    else
        holm_set_error(error, HOLM_ERROR_MEMORY, "out of memory for %" PRIu64 " bytes", size);
    return memory;
}

void *holm_allocate_zeroed(holm_heap *heap, uint64_t size, holm_error *error) {
    void *memory = holm_allocate(heap, size, error);
    return memory ? memset(memory, 0, (size_t)size) : NULL;
}

void holm_release(holm_heap *heap, void *memory, uint64_t size) {
    if (!memory)
        return;
    heap->used -= heap_cost(size);
    heap->allocator.release(heap->allocator.context, memory, (size_t)heap_cost(size));
}
