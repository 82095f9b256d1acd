/* A hash map from tiles to numbers. Zeroed, it is empty. */
#ifndef HOLM_NAV_TILE_INDEX_H
#define HOLM_NAV_TILE_INDEX_H

#include "base/heap.h"
#include "holm/coordinates.h"

enum { NO_TILE = -1 };

typedef struct {
    holm_tile tile;
    int number; /* plus one, so that 0 is free */
} tile_entry;

typedef struct {
    tile_entry *entries;
    size_t count, capacity; /* the second is 0 or a power of two */
} tile_index;

int holm_tile_number(const tile_index *index, holm_tile tile);

/* Makes room for one more, which is then added without fail. It must not be there yet. */
bool holm_grow_tile_index(tile_index *index, holm_heap *heap, holm_error *error);
void holm_index_tile(tile_index *index, holm_tile tile, int number);

void holm_clear_tile_index(tile_index *index);
void holm_release_tile_index(tile_index *index, holm_heap *heap);

#endif
