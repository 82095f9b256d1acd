/* An array that grows. Zeroed, it is empty. */
#ifndef HOLM_LIST_H
#define HOLM_LIST_H

#include "base/heap.h"

typedef struct {
    void *items;
    size_t count;
    size_t capacity; /* bytes */
} holm_list;

/* Makes room for `more` items past the count, and gives the first of them. NULL on failure. */
void *holm_reserve(holm_list *list, holm_heap *heap, size_t item_size, size_t more,
                   holm_error *error);

/* Adds an item, which is not filled, before the one at `index`. */
void *holm_insert(holm_list *list, holm_heap *heap, size_t item_size, size_t index,
                  holm_error *error);

void holm_release_list(holm_list *list, holm_heap *heap);

#endif
