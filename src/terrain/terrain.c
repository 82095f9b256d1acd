#include "terrain/terrain.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/shared.h"
#include "terrain/changes.h"
#include "terrain/lists.h"
#include "terrain/sections.h"
#include "terrain/slots.h"
#include "terrain/squares.h"

holm_terrain *holm_new_terrain(const holm_settings *settings, const holm_host *host,
                               holm_error *error) {
    holm_heap heap;
    holm_terrain *terrain =
        holm_heap_init(&heap, host, error) ? holm_allocate(&heap, sizeof *terrain, error) : NULL;
    if (!terrain)
        return NULL;
    *terrain = (holm_terrain){.grid = holm_make_grid(settings),
                              .cpu = holm_choose_cpu(host),
                              .span = holm_absent_patch.summary.span,
                              .totals.not_loaded = settings->is_endless,
                              .settings = *settings,
                              .heap = heap,
                              .tasks = host->tasks,
                              .list_logs = holm_empty_logs};
    if (holm_make_slots(terrain, error))
        return terrain;
    holm_destroy(terrain);
    return NULL;
}

static bool copy_sections(holm_terrain *copy, const holm_terrain *terrain, holm_error *error) {
    if (terrain->section_count && !holm_reserve_sections(copy, error))
        return false;
    for (int i = 0; i < terrain->section_count; i++) {
        copy->sections[copy->section_count++] = terrain->sections[i];
        holm_share(&copy->heap, copy->sections[i].bytes, section_room(&copy->sections[i]));
    }
    return true;
}

static bool copy_cache(holm_terrain *copy, const patch_cache *cache, holm_error *error) {
    if (!(copy->cache = holm_allocate_zeroed(&copy->heap, sizeof *cache, error)))
        return false;
    copy->cache->def = cache->def;
    copy->cache->def.store.save = NULL; /* the store has one place for each patch */
    holm_share(&copy->heap, copy->cache->family = cache->family, 1);
    copy->cache->largest_patch = cache->largest_patch;
    copy->cache->stats = cache->stats;
    memcpy(copy->cache->queues, cache->queues, sizeof cache->queues);
    size_t count = cache->viewers.count;
    cache_viewer *viewers =
        holm_reserve(&copy->cache->viewers, &copy->heap, sizeof *viewers, count, error);
    if (viewers && count)
        memcpy(viewers, cache->viewers.items,
               (copy->cache->viewers.count = count) * sizeof *viewers);
    return viewers != NULL;
}

holm_terrain *holm_snapshot(const holm_terrain *terrain, holm_error *error) {
    if (!terrain) {
        holm_set_error(error, HOLM_ERROR_ARGUMENT, "the terrain is NULL");
        return NULL;
    }
    /* It needs no more than the terrain does, so it is within the limit. */
    holm_heap heap = {terrain->heap.allocator, terrain->heap.limit, 0};
    holm_terrain *copy = holm_allocate(&heap, sizeof *copy, error);
    if (!copy)
        return NULL;
    *copy = *terrain;
    copy->heap = heap;
    copy->sections = NULL;
    copy->section_count = 0;
    copy->cache = NULL;
    copy->list_logs = holm_empty_logs;
    holm_share(&copy->heap, copy->plan, copy->plan_size);
    holm_share(&copy->heap, copy->reader, sizeof *copy->reader);
    if (holm_copy_slots(copy, terrain, error) && copy_sections(copy, terrain, error) &&
        holm_copy_logs(copy, terrain->list_logs, error) &&
        (!terrain->cache || copy_cache(copy, terrain->cache, error)))
        return copy;
    holm_destroy(copy);
    return NULL;
}

void holm_drop_reader(holm_terrain *terrain) {
    if (!terrain->reader)
        return;
    holm_reader reader = *terrain->reader;
    if (holm_release_shared(&terrain->heap, terrain->reader, sizeof reader) && reader.close)
        reader.close(reader.context);
    terrain->reader = NULL;
}

void holm_destroy(holm_terrain *terrain) {
    if (!terrain)
        return;
    holm_drop_reader(terrain);
    holm_release_slots(terrain);
    holm_heap heap = terrain->heap;
    if (terrain->cache) {
        holm_release_list(&terrain->cache->viewers, &heap);
        holm_release_shared(&heap, terrain->cache->family, 1);
    }
    holm_release(&heap, terrain->cache, sizeof *terrain->cache);
    holm_release_sections(terrain->sections, terrain->section_count, &heap);
    holm_release_logs(terrain->list_logs, &heap);
    holm_release_shared(&heap, terrain->plan, terrain->plan_size);
    holm_release(&heap, terrain, sizeof *terrain);
}

uint64_t holm_memory_to_load(const holm_terrain *terrain, const holm_patch *patch) {
    holm_patch loaded = *patch;
    if (patch == &holm_absent_patch)
        loaded.cells = (holm_rect){0, 0, PATCH_CELLS, PATCH_CELLS};
    loaded.is_zoned = holm_next_zone(terrain, patch_samples(patch), NULL) != NULL;
    return holm_patch_memory(&loaded);
}

bool holm_has_room_for(const holm_terrain *terrain, holm_rect patches, uint64_t scratch,
                       holm_error *error) {
    uint64_t needed = scratch, count = wide_area_of(patches);
    if (count > (uint64_t)patch_count(terrain))
        needed += (count - (uint64_t)patch_count(terrain)) *
                  holm_memory_to_load(terrain, &holm_absent_patch);
    for (int i = 0; count <= (uint64_t)patch_count(terrain) && i < (int)count; i++) {
        const holm_patch *patch = patch_in(terrain, patches, i);
        needed += patch->samples ? 0 : holm_memory_to_load(terrain, patch);
    }
    return holm_heap_has_room(&terrain->heap, needed, error);
}

bool holm_may_fit(const holm_settings *settings, const holm_host *host, holm_error *error) {
    holm_grid grid = holm_make_grid(settings);
    holm_heap heap;
    return holm_heap_init(&heap, host, error) &&
           holm_heap_has_room(
               &heap, (uint64_t)grid.x.samples * (uint64_t)grid.z.samples * sizeof(uint16_t),
               error);
}

bool holm_require_cell_map(const holm_terrain *terrain, holm_error *error) {
    return is_cell_map(terrain) ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain is not a cell map");
}

bool holm_refuse_cell_map(const holm_terrain *terrain, const char *what, holm_error *error) {
    return !is_cell_map(terrain) ||
           FAIL(error, HOLM_ERROR_ARGUMENT,
                "a cell map has no %s: its ground follows from its cells' kinds", what);
}

bool holm_fail_not_loaded(int column, int row, holm_error *error) {
    return FAIL(error, HOLM_ERROR_NOT_LOADED, "the patch at column %d, row %d is not loaded",
                column, row);
}

bool holm_require_loaded(const holm_patch *patch, holm_error *error) {
    return patch->samples || holm_fail_not_loaded(patch->cells.column, patch->cells.row, error);
}

/* Its seed is the patch's place, so that swapping two patches changes it. */
static uint64_t placed_hash(const holm_terrain *terrain, const holm_patch *patch, uint64_t hash) {
    return hash_bytes(terrain->cpu, &hash, sizeof hash, patch_key(patch));
}

/* The hash is a sum, so that a patch can be taken out of it again. A patch of an endless terrain
 * that is as it was generated adds nothing. */
void holm_count_patch(holm_terrain *terrain, const holm_patch *patch, int sign) {
    holm_patch_totals *totals = &terrain->totals;
    const holm_patch_summary *summary = &patch->summary;
    totals->hash += (uint64_t)sign * placed_hash(terrain, patch, summary->hash);
    totals->with_holes += sign * (summary->hole_squares != 0);
    totals->with_cleared += sign * (summary->cleared_squares != 0);
    if (terrain->cache && patch->samples)
        totals->bytes += (uint64_t)sign * holm_patch_memory(patch);
    if (is_endless(terrain)) {
        totals->hash -=
            (uint64_t)sign * placed_hash(terrain, patch, notes_of(terrain, patch)->source_hash);
        return;
    }
    totals->not_loaded += sign * !patch->samples;
    for (int layer = 0; layer < HOLM_MAX_LAYERS; layer++)
        totals->with_layer[layer] += sign * (summary->layers >> layer & 1);
}

static void update_overview(holm_terrain *terrain, const holm_patch *patch, holm_rect cells) {
    enum { SIDE = 1 << OVERVIEW_SHIFT };
    const holm_level *level = &patch->levels[OVERVIEW_LEVEL - LEAF_LEVEL];
    for (int row = cells.row & -SIDE; row < cells.row + cells.rows; row += SIDE) {
        uint16_t *line = terrain->overview + (ptrdiff_t)(row / SIDE) * terrain->overview_pitch;
        for (int column = cells.column & -SIDE; column < cells.column + cells.columns;
             column += SIDE) {
            const holm_block *block =
                block_over(level, OVERVIEW_LEVEL, within_patch(column), within_patch(row));
            int child = child_over(OVERVIEW_LEVEL, column, row);
            line[column / SIDE] =
                (uint16_t)((block->bounds[LOW][child] + block->bounds[HIGH][child]) / 2);
        }
    }
}

static int base_under(const holm_terrain *terrain, int lowest) {
    const double deepest = 0x1p18; /* steps, which keeps it near the terrain for rays */
    int skirt = (int)clamp_double(ceil(terrain->settings.skirt * terrain->grid.steps_per_metre), 1,
                                  deepest);
    int above_zero = lowest - HOLM_ZERO_SAMPLE;
    return lowest - skirt - (above_zero % skirt + skirt) % skirt;
}

void holm_update_above(holm_terrain *terrain, const holm_patch *patch, holm_rect cells) {
    if (is_endless(terrain))
        return;
    if (patch->samples)
        update_overview(terrain, patch, holm_intersect(cells, patch->cells));
    terrain->is_plain = !terrain->totals.not_loaded && !terrain->totals.with_holes &&
                        !is_blocks(terrain) && terrain->settings.diagonal == HOLM_DIAGONAL_MAIN;
    int column = patch->cells.column, row = patch->cells.row;
    holm_span span = patch->summary.span;
    for (int i = 0; i < REGION_LEVELS; i++) {
        set_span(&terrain->levels[i], REGION_LEVEL + i, column, row, span);
        span = block_span(block_over(&terrain->levels[i], REGION_LEVEL + i, column, row));
    }
    terrain->span = span;
    int base = is_blocks(terrain) ? base_under(terrain, span.low) : span.low;
    if (is_blocks(terrain) && base != terrain->base)
        terrain->base_revision = terrain->revision;
    terrain->base = base;
}

void holm_publish_patch(holm_terrain *terrain, const holm_patch *patch, holm_change change) {
    holm_log_change(terrain, patch, change);
    holm_update_above(terrain, patch, change.cells);
    if (is_endless(terrain))
        holm_mark_squares(&notes_of(terrain, patch)->edited, patch, change);
}

void holm_add_patch(holm_terrain *terrain, const holm_patch *patch) {
    holm_count_patch(terrain, patch, 1);
    holm_publish_patch(terrain, patch, (holm_change){patch->cells, ALL_PLANES});
}

holm_rect holm_cells_in(const holm_terrain *terrain, holm_area area) {
    return from_grid(terrain, holm_cells_overlapping(&terrain->grid, area));
}

uint64_t holm_revision(const holm_terrain *terrain) {
    return terrain->revision;
}
