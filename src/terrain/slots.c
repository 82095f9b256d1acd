#include "terrain/slots.h"

#include "base/shared.h"

#include <stdlib.h>

const holm_patch holm_absent_patch = {.summary = {.span = {0, UINT16_MAX}, .layers = 1}};

/* So that a lookup seldom takes a second step, which would be mispredicted. */
enum { MAP_ENTRIES_PER_SLOT = 4 };

static const size_t PAGE_BYTES = PAGE_SLOTS * (sizeof(holm_patch) + sizeof(patch_notes));

static size_t pyramid_size(const holm_terrain *terrain) {
    return holm_count_blocks(all_cells(terrain), REGION_LEVEL, REGION_LEVELS) * sizeof(holm_block);
}

static int overview_side(const holm_axis *axis) {
    return (axis->cells >> OVERVIEW_SHIFT) + 1;
}

/* A bounded terrain's tables share one allocation, which starts with the patches. */
static size_t tables_size(const holm_terrain *terrain) {
    size_t overview =
        (size_t)overview_side(&terrain->grid.x) * (size_t)overview_side(&terrain->grid.z);
    return (size_t)patch_count(terrain) * (sizeof(holm_patch) + sizeof(patch_notes)) +
           pyramid_size(terrain) + (overview + 1) * sizeof(uint16_t);
}

static bool allocate_tables(holm_terrain *terrain, holm_error *error) {
    int count = patch_count(terrain), page_count = divide_up(count, PAGE_SLOTS);
    patch_page *pages =
        holm_reserve(&terrain->pages, &terrain->heap, sizeof *pages, (size_t)page_count, error);
    terrain->patches = pages ? holm_allocate(&terrain->heap, tables_size(terrain), error) : NULL;
    if (!terrain->patches)
        return false;
    holm_block *blocks = (holm_block *)(terrain->patches + count);
    holm_lay_out_levels(terrain->levels, blocks, all_cells(terrain), REGION_LEVEL, REGION_LEVELS);
    patch_notes *notes = (patch_notes *)(blocks + pyramid_size(terrain) / sizeof *blocks);
    terrain->overview = (uint16_t *)(notes + count);
    terrain->overview_pitch = overview_side(&terrain->grid.x);
    for (int first = 0; first < count; first += PAGE_SLOTS)
        pages[terrain->pages.count++] = (patch_page){terrain->patches + first, notes + first, 0};
    return true;
}

static holm_patch empty_patch(const holm_terrain *terrain, int column, int row, int slot) {
    holm_rect cells = holm_patch_cells(&terrain->grid, column, row);
    holm_rect samples = holm_intersect(samples_of(cells), all_samples(terrain));
    holm_rect map = holm_intersect(widened(from_grid(terrain, cells), 1), public_cells(terrain));
    return (holm_patch){.cells = cells,
                        .summary = holm_absent_patch.summary,
                        .sample_columns = samples.columns,
                        .sample_rows = samples.rows,
                        .map = is_cell_map(terrain) ? map : (holm_rect){0},
                        .slot = slot};
}

static size_t map_length(const holm_terrain *terrain) {
    return (size_t)1 << (64 - terrain->map_shift);
}

static void map_patch(holm_terrain *terrain, holm_patch *patch) {
    *map_entry_for(terrain, patch_key(patch)) = (map_entry){patch_key(patch), patch};
}

/* Makes the map anew, with room for this many slots. */
static bool lay_out_map(holm_terrain *terrain, int slots, holm_error *error) {
    int bits = highest_bit((uint32_t)(max_int(slots, PAGE_SLOTS) - 1) * MAP_ENTRIES_PER_SLOT) + 1;
    map_entry *map = holm_allocate_zeroed(&terrain->heap, (uint64_t)sizeof *map << bits, error);
    if (!map)
        return false;
    if (terrain->map)
        holm_release(&terrain->heap, terrain->map, map_length(terrain) * sizeof *map);
    terrain->map = map;
    terrain->map_shift = 64 - bits;
    for (int slot = 0; slot < patch_count(terrain); slot++) {
        if (area_of(patch_in_slot(terrain, slot)->cells))
            map_patch(terrain, patch_in_slot(terrain, slot));
    }
    return true;
}

bool holm_make_slots(holm_terrain *terrain, holm_error *error) {
    terrain->free_slot = NO_SLOT;
    if (terrain->settings.is_endless)
        return lay_out_map(terrain, 0, error);
    int across = terrain->grid.x.patches;
    terrain->slot_count = across * terrain->grid.z.patches;
    if (!allocate_tables(terrain, error))
        return false;
    memset(terrain->patches, 0, tables_size(terrain));
    holm_empty_blocks(terrain->levels[REGION_LEVELS - 1].blocks,
                      pyramid_size(terrain) / sizeof(holm_block));
    for (int slot = 0; slot < patch_count(terrain); slot++)
        terrain->patches[slot] = empty_patch(terrain, slot % across, slot / across, slot);
    return true;
}

static bool add_page(holm_terrain *terrain, holm_error *error) {
    patch_page *page = holm_reserve(&terrain->pages, &terrain->heap, sizeof *page, 1, error);
    holm_patch *patches = page ? holm_allocate_zeroed(&terrain->heap, PAGE_BYTES, error) : NULL;
    if (!patches)
        return false;
    *page = (patch_page){patches, (patch_notes *)(patches + PAGE_SLOTS), 0};
    terrain->pages.count++;
    return true;
}

static bool copy_pages(holm_terrain *copy, const holm_terrain *terrain, holm_error *error) {
    for (int slot = 0; slot < patch_count(terrain); slot += PAGE_SLOTS) {
        if (!add_page(copy, error))
            return false;
        memcpy(patch_in_slot(copy, slot), patch_in_slot(terrain, slot), PAGE_BYTES);
    }
    return lay_out_map(copy, patch_count(terrain), error);
}

bool holm_copy_slots(holm_terrain *copy, const holm_terrain *terrain, holm_error *error) {
    copy->patches = NULL;
    copy->map = NULL;
    copy->pages = (holm_list){0};
    if (!(is_endless(terrain) ? copy_pages(copy, terrain, error) : allocate_tables(copy, error))) {
        copy->slot_count = 0;
        return false;
    }
    if (!is_endless(terrain))
        memcpy(copy->patches, terrain->patches, tables_size(terrain));
    for (int slot = 0; slot < patch_count(copy); slot++) {
        patch_notes *notes = notes_in_slot(copy, slot);
        page_of(copy, slot)->revision = page_of(terrain, slot)->revision;
        notes->holder = NULL;
        holm_share(&copy->heap, notes->home.bytes, notes->home.size);
        holm_share_patch(patch_in_slot(copy, slot), &copy->heap);
    }
    return true;
}

void holm_release_slots(holm_terrain *terrain) {
    holm_heap *heap = &terrain->heap;
    for (int slot = 0; terrain->pages.count && slot < patch_count(terrain); slot++) {
        const patch_home *home = &notes_in_slot(terrain, slot)->home;
        holm_release_shared(heap, home->bytes, home->size);
        holm_release_patch(patch_in_slot(terrain, slot), heap);
    }
    for (size_t i = 0; terrain->settings.is_endless && i < terrain->pages.count; i++)
        holm_release(heap, ((patch_page *)terrain->pages.items)[i].patches, PAGE_BYTES);
    if (terrain->map)
        holm_release(heap, terrain->map, map_length(terrain) * sizeof *terrain->map);
    if (terrain->patches)
        holm_release(heap, terrain->patches, tables_size(terrain));
    holm_release_list(&terrain->pages, heap);
}

static bool add_free_slot(holm_terrain *terrain, holm_error *error) {
    int slot = patch_count(terrain);
    if (((size_t)slot * MAP_ENTRIES_PER_SLOT >= map_length(terrain) &&
         !lay_out_map(terrain, slot + 1, error)) ||
        (slot % PAGE_SLOTS == 0 && !add_page(terrain, error)))
        return false;
    terrain->free_slot = terrain->slot_count++;
    notes_in_slot(terrain, slot)->claim.next = NO_SLOT;
    return true;
}

holm_patch *holm_claim_patch(holm_terrain *terrain, int patch_column, int patch_row,
                             holm_error *error) {
    holm_patch *patch = patch_at(terrain, patch_column, patch_row);
    if (patch != &holm_absent_patch)
        return patch;
    if (terrain->free_slot == NO_SLOT && !add_free_slot(terrain, error))
        return NULL;
    int slot = terrain->free_slot;
    terrain->free_slot = notes_in_slot(terrain, slot)->claim.next;
    patch = patch_in_slot(terrain, slot);
    *patch = empty_patch(terrain, patch_column, patch_row, slot);
    map_patch(terrain, patch);
    return patch;
}

void holm_forget_patch(holm_terrain *terrain, holm_patch *patch) {
    map_entry *entry = map_entry_for(terrain, patch_key(patch));
    entry->patch = NULL;
    /* Those that had stepped over it are placed again. */
    while ((entry = next_map_entry(terrain, entry))->patch) {
        holm_patch *later = entry->patch;
        entry->patch = NULL;
        map_patch(terrain, later);
    }
    *notes_of(terrain, patch) = (patch_notes){.claim.next = terrain->free_slot};
    terrain->free_slot = patch->slot;
    *patch = (holm_patch){.slot = patch->slot};
}

static int compare_places(const void *a, const void *b) {
    int64_t first = patch_order(*(const holm_patch *const *)a);
    int64_t second = patch_order(*(const holm_patch *const *)b);
    return (first > second) - (first < second);
}

bool holm_list_patches(const holm_terrain *terrain, holm_rect patches, patch_test *test,
                       const void *context, holm_list *list, holm_heap *heap, holm_error *error) {
    bool by_slot = wide_area_of(patches) > (uint64_t)patch_count(terrain);
    int count = by_slot ? patch_count(terrain) : (int)area_of(patches);
    for (int i = 0; i < count; i++) {
        const holm_patch *patch =
            by_slot ? patch_in_slot(terrain, i) : patch_in(terrain, patches, i);
        if (!area_of(patch->cells) ||
            !holds(patches, patch_of(patch->cells.column), patch_of(patch->cells.row)) ||
            !test(terrain, patch, context))
            continue;
        const holm_patch **added = holm_insert(list, heap, sizeof(void *), list->count, error);
        if (!added)
            return false;
        *added = patch;
    }
    if (by_slot && list->count)
        qsort(list->items, list->count, sizeof(void *), compare_places);
    return true;
}
