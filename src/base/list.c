#include "base/list.h"

#include <string.h>

void *holm_reserve(holm_list *list, holm_heap *heap, size_t item_size, size_t more,
                   holm_error *error) {
    size_t used = list->count * item_size;
    uint64_t needed = used + (uint64_t)more * item_size;
    if (needed > list->capacity || !list->items) {
        uint64_t capacity = heap_cost(needed + needed / 2 + 1);
        void *items = holm_allocate(heap, capacity, error);
        if (!items)
            return NULL;
        if (list->items)
            memcpy(items, list->items, used);
        holm_release(heap, list->items, list->capacity);
        *list = (holm_list){items, list->count, (size_t)capacity};
    }
    return (char *)list->items + used;
}

void *holm_insert(holm_list *list, holm_heap *heap, size_t item_size, size_t index,
                  holm_error *error) {
    if (!holm_reserve(list, heap, item_size, 1, error))
        return NULL;
    char *at = (char *)list->items + index * item_size;
    memmove(at + item_size, at, (list->count++ - index) * item_size);
    return at;
}

void holm_release_list(holm_list *list, holm_heap *heap) {
    holm_release(heap, list->items, list->capacity);
    *list = (holm_list){0};
}
