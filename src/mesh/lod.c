#include "mesh/lod.h"

#include "base/tasks.h"
#include "mesh/level_error.h"
#include "mesh/mesh_call.h"
#include "terrain/changes.h"

static size_t tile_samples(const holm_lod *lod) {
    return (size_t)(lod->size + 1) * (size_t)(lod->size + 1);
}

static holm_span span_of(const uint16_t *samples, size_t count) {
    holm_span span = EMPTY_SPAN;
    for (size_t i = 0; i < count; i++)
        span = widen_span(span, samples[i], samples[i]);
    return span;
}

static void measure_tile(void *data, int item, int worker) {
    const holm_lod *lod = data;
    const holm_terrain *terrain = lod->terrain;
    int index = ((const int *)lod->stale.items)[item], across = lod->across;
    lod_patch *known = lod_patch_at(lod, (size_t)(index / (across * across)));
    index %= across * across;
    holm_rect cells = cells_of_tile(lod, known->patch, index % across, index / across);
    uint16_t *values = (uint16_t *)lod->scratch.items + (size_t)worker * tile_samples(lod);
    sample_array samples = {values, samples_of(cells)};
    holm_read_surface(known->patch, samples.rect, values);

    lod_tile *tile = &known->tiles[index];
    *tile = (lod_tile){.span = span_of(values, area_of(samples.rect))};
    holm_tessellation shape = {cells, 1, terrain->settings.diagonal, NULL, lod->size};
    for (; tile->span.low < tile->span.high && shape.level < lod->level_count; shape.level++) {
        double steps = DISPATCH(terrain->cpu, holm_level_error)(&shape, &samples);
        tile->errors[shape.level] = (float)(steps * terrain->grid.height_step * (1 + 0x1p-23));
    }
}

/* Where a patch is among those that are known, or belongs. */
static size_t place_of(const holm_lod *lod, const holm_patch *patch) {
    size_t low = 0, high = lod->patches.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (patch_order(lod_patch_at(lod, middle)->patch) < patch_order(patch))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_still_loaded(const lod_patch *known) {
    const holm_patch *patch = known->patch;
    return patch->samples && patch->cells.column == known->column && patch->cells.row == known->row;
}

static void forget_evicted(holm_lod *lod) {
    size_t kept = 0;
    for (size_t i = 0; i < lod->patches.count; i++) {
        if (is_still_loaded(lod_patch_at(lod, i)) && kept++ != i)
            memcpy(lod_patch_at(lod, kept - 1), lod_patch_at(lod, i), lod->item_size);
    }
    lod->patches.count = kept;
}

static int next_changed(const holm_lod *lod, int slot) {
    return holm_next_changed_patch(lod->terrain, lod->revision, slot + 1);
}

static bool is_known(const holm_lod *lod, const holm_patch *patch) {
    size_t place = place_of(lod, patch);
    return place < lod->patches.count && lod_patch_at(lod, place)->patch == patch;
}

/* For the patches that have arrived too. */
static bool make_room(holm_lod *lod, holm_error *error) {
    const holm_terrain *terrain = lod->terrain;
    holm_heap *heap = &lod->heap;
    size_t more = 0;
    for (int slot = -1; (slot = next_changed(lod, slot)) < patch_count(terrain);)
        more += !is_known(lod, patch_in_slot(terrain, slot));
    size_t tiles = (lod->patches.count + more) * (size_t)(lod->across * lod->across);
    size_t workers = (size_t)holm_worker_count(&terrain->tasks, (int)tiles);
    return holm_reserve(&lod->patches, heap, lod->item_size, more, error) &&
           holm_reserve(&lod->draws, heap, sizeof(holm_draw), tiles, error) &&
           holm_reserve(&lod->unsorted, heap, sizeof(holm_draw), tiles, error) &&
           holm_reserve(&lod->stale, heap, sizeof(int), tiles, error) &&
           holm_reserve(&lod->scratch, heap, tile_samples(lod) * sizeof(uint16_t), workers, error);
}

static void admit_arrivals(holm_lod *lod) {
    for (int slot = -1; (slot = next_changed(lod, slot)) < patch_count(lod->terrain);) {
        const holm_patch *patch = patch_in_slot(lod->terrain, slot);
        if (is_known(lod, patch))
            continue;
        lod_patch *added =
            holm_insert(&lod->patches, &lod->heap, lod->item_size, place_of(lod, patch), NULL);
        *added = (lod_patch){patch, patch->cells.column, patch->cells.row};
    }
}

/* Gives how many. */
static int list_stale_tiles(const holm_lod *lod) {
    const holm_terrain *terrain = lod->terrain;
    int *stale = lod->stale.items, count = 0;
    for (int slot = -1; (slot = next_changed(lod, slot)) < patch_count(terrain);) {
        const holm_patch *patch = patch_in_slot(terrain, slot);
        holm_change change = holm_patch_change_since(terrain, patch, lod->revision, FOR_READERS);
        if (!(change.changed & HOLM_CHANGED_HEIGHTS))
            continue;
        holm_rect tiles = tiles_of(lod, patch, change.cells);
        int first_row = (int)place_of(lod, patch) * lod->across + tiles.row;
        for (int k = 0; k < (int)area_of(tiles); k++)
            stale[count++] =
                (first_row + k / tiles.columns) * lod->across + tiles.column + k % tiles.columns;
    }
    return count;
}

bool holm_update_lod(holm_lod *lod, holm_error *error) {
    if (!lod)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the lod is NULL");
    const holm_terrain *terrain = lod->terrain;
    if (lod->revision == terrain->revision)
        return true;
    if (terrain->cache)
        forget_evicted(lod);
    /* With no cache, all that will ever be loaded is there from the start. */
    if (terrain->cache || !lod->revision) {
        if (!make_room(lod, error))
            return false;
        admit_arrivals(lod);
    }
    holm_run_items(&terrain->tasks, measure_tile, lod, 0, list_stale_tiles(lod));
    lod->revision = terrain->revision;
    return true;
}

holm_lod *holm_create_lod(const holm_terrain *terrain, const holm_lod_def *def, holm_error *error) {
    int size = def && def->patch_size ? def->patch_size : PATCH_CELLS;
    if (!check_smooth(terrain, error) || !holm_check_patch_size(size, error))
        return NULL;
    holm_heap heap = heap_beside(terrain);
    holm_lod *lod = holm_allocate(&heap, sizeof *lod, error);
    if (!lod)
        return NULL;
    int across = PATCH_CELLS / size;
    *lod =
        (holm_lod){.terrain = terrain,
                   .heap = heap,
                   .size = size,
                   .level_count = levels_of_patch(size),
                   .across = across,
                   .item_size = sizeof(lod_patch) + (size_t)(across * across) * sizeof(lod_tile)};
    if (holm_update_lod(lod, error))
        return lod;
    holm_destroy_lod(lod);
    return NULL;
}

void holm_destroy_lod(holm_lod *lod) {
    if (!lod)
        return;
    holm_heap heap = lod->heap;
    holm_list *lists[] = {&lod->patches, &lod->draws, &lod->unsorted, &lod->stale, &lod->scratch};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        holm_release_list(lists[i], &heap);
    holm_release(&heap, lod, sizeof *lod);
}
