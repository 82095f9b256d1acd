#include "nav/tile_index.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

/* The tile's entry, or the free one where it would go. */
static tile_entry *entry_for(const tile_index *index, holm_tile tile) {
    uint64_t key = (uint64_t)(uint32_t)tile.row << 32 | (uint32_t)tile.column;
    for (size_t at = (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 40);; at++) {
        tile_entry *entry = &index->entries[at & (index->capacity - 1)];
        if (!entry->number || (entry->tile.column == tile.column && entry->tile.row == tile.row))
            return entry;
    }
}

int holm_tile_number(const tile_index *index, holm_tile tile) {
    return index->count ? entry_for(index, tile)->number - 1 : NO_TILE;
}

bool holm_grow_tile_index(tile_index *index, holm_heap *heap, holm_error *error) {
    if (2 * index->count < index->capacity)
        return true;
    tile_index grown = {NULL, index->count, index->capacity ? 2 * index->capacity : FIRST_CAPACITY};
    if (!(grown.entries = holm_allocate_zeroed(heap, grown.capacity * sizeof(tile_entry), error)))
        return false;
    for (size_t i = 0; i < index->capacity; i++) {
        if (index->entries[i].number)
            *entry_for(&grown, index->entries[i].tile) = index->entries[i];
    }
    holm_release_tile_index(index, heap);
    *index = grown;
    return true;
}

void holm_index_tile(tile_index *index, holm_tile tile, int number) {
    *entry_for(index, tile) = (tile_entry){tile, number + 1};
    index->count++;
}

void holm_clear_tile_index(tile_index *index) {
    if (index->count)
        memset(index->entries, 0, index->capacity * sizeof(tile_entry));
    index->count = 0;
}

void holm_release_tile_index(tile_index *index, holm_heap *heap) {
    holm_release(heap, index->entries, index->capacity * sizeof(tile_entry));
    *index = (tile_index){0};
}
