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
    int index = lod->stale[item];
    holm_rect cells = cells_of_tile(lod, index % lod->tiles.columns, index / lod->tiles.columns);
    uint16_t *values = lod->scratch + (size_t)worker * tile_samples(lod);
    sample_array samples = {values, samples_of(cells)};
    holm_read_samples(terrain, samples.rect, values, NULL);

    lod_tile *tile = &lod->measured[index];
    *tile = (lod_tile){.span = span_of(values, area_of(samples.rect))};
    holm_tessellation shape = {cells, 1, terrain->settings.diagonal, NULL, lod->size};
    for (; tile->span.low < tile->span.high && shape.level < lod->level_count; shape.level++) {
        double steps = DISPATCH(terrain->cpu, holm_level_error)(&shape, &samples);
        tile->errors[shape.level] = (float)(steps * terrain->grid.height_step * (1 + 0x1p-23));
    }
}

void holm_refresh_lod(holm_lod *lod) {
    const holm_terrain *terrain = lod->terrain;
    if (lod->revision == terrain->revision)
        return;
    int count = 0;
    for (int i = -1;
         (i = holm_next_changed_patch(terrain, lod->revision, i + 1)) < patch_count(terrain);) {
        holm_change change =
            holm_patch_change_since(terrain, &terrain->patches[i], lod->revision, FOR_READERS);
        if (!(change.changed & HOLM_CHANGED_HEIGHTS))
            continue;
        holm_rect tiles = tiles_of(lod, change.cells);
        for (int k = 0; k < (int)area_of(tiles); k++)
            lod->stale[count++] = (int)index_in(lod->tiles, tiles.column + k % tiles.columns,
                                                tiles.row + k / tiles.columns);
    }
    holm_run_items(&terrain->tasks, measure_tile, lod, 0, count);
    lod->revision = terrain->revision;
}

holm_lod *holm_create_lod(const holm_terrain *terrain, const holm_lod_def *def, holm_error *error) {
    int size = def && def->patch_size ? def->patch_size : PATCH_CELLS;
    if (!check_smooth(terrain, error) || !holm_check_patch_size(size, error))
        return NULL;
    holm_lod plan = {.terrain = terrain,
                     .heap = heap_beside(terrain),
                     .size = size,
                     .level_count = levels_of_patch(size)};
    plan.tiles = tiles_of(&plan, all_cells(terrain));
    size_t count = area_of(plan.tiles);
    size_t workers = (size_t)holm_worker_count(&terrain->tasks, (int)count);
    plan.memory_size = sizeof plan +
                       count * (sizeof(lod_tile) + 2 * sizeof(holm_draw) + sizeof(int)) +
                       workers * tile_samples(&plan) * sizeof(uint16_t);
    holm_lod *lod = holm_allocate(&plan.heap, plan.memory_size, error);
    if (!lod)
        return NULL;
    *lod = plan;
    lod->measured = (lod_tile *)(lod + 1);
    lod->draws = (holm_draw *)(lod->measured + count);
    lod->unsorted = lod->draws + count;
    lod->stale = (int *)(lod->unsorted + count);
    lod->scratch = (uint16_t *)(lod->stale + count);
    holm_refresh_lod(lod);
    return lod;
}

void holm_destroy_lod(holm_lod *lod) {
    if (!lod)
        return;
    holm_heap heap = lod->heap;
    holm_release(&heap, lod, lod->memory_size);
}
