#include "terrain/terrain.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/shared.h"
#include "terrain/changes.h"
#include "terrain/sections.h"

static size_t pyramid_size(const holm_terrain *terrain) {
    return holm_count_blocks(all_cells(terrain), REGION_LEVEL, REGION_LEVELS) * sizeof(holm_block);
}

static int overview_side(const holm_axis *axis) {
    return (axis->cells >> OVERVIEW_SHIFT) + 1;
}

static size_t overview_size(const holm_terrain *terrain) {
    return (size_t)(overview_side(&terrain->grid.x) * overview_side(&terrain->grid.z) + 1) *
           sizeof(uint16_t);
}

/* The tables share one allocation, which starts with the patches. */
static size_t tables_size(const holm_terrain *terrain) {
    return (size_t)patch_count(terrain) * (sizeof(holm_patch) + sizeof(holm_change_log)) +
           pyramid_size(terrain) + (size_t)terrain->grid.z.patches * sizeof(uint64_t) +
           overview_size(terrain);
}

static bool allocate_tables(holm_terrain *terrain, holm_error *error) {
    terrain->patches = holm_allocate(&terrain->heap, tables_size(terrain), error);
    if (!terrain->patches)
        return false;
    terrain->logs = (holm_change_log *)(terrain->patches + patch_count(terrain));
    holm_block *blocks = (holm_block *)(terrain->logs + patch_count(terrain));
    holm_lay_out_levels(terrain->levels, blocks, all_cells(terrain), REGION_LEVEL, REGION_LEVELS);
    terrain->row_revisions = (uint64_t *)(blocks + pyramid_size(terrain) / sizeof *blocks);
    terrain->overview = (uint16_t *)(terrain->row_revisions + terrain->grid.z.patches);
    terrain->overview_pitch = overview_side(&terrain->grid.x);
    return true;
}

static void clear_tables(holm_terrain *terrain) {
    memset(terrain->patches, 0, tables_size(terrain));
    holm_empty_blocks(terrain->levels[REGION_LEVELS - 1].blocks,
                      pyramid_size(terrain) / sizeof(holm_block));
    for (int row = 0; row < terrain->grid.z.patches; row++) {
        for (int column = 0; column < terrain->grid.x.patches; column++) {
            holm_rect cells = holm_patch_cells(&terrain->grid, column, row);
            holm_rect samples = holm_intersect(samples_of(cells), all_samples(terrain));
            *patch_at(terrain, column, row) = (holm_patch){.cells = cells,
                                                           .summary.layers = 1,
                                                           .sample_columns = samples.columns,
                                                           .sample_rows = samples.rows};
            if (is_cell_map(terrain))
                patch_at(terrain, column, row)->map =
                    holm_intersect(widened(from_grid(terrain, cells), 1), public_cells(terrain));
        }
    }
}

/* On a heap of its own, with tables that are not filled. */
static holm_terrain *allocate_terrain(holm_terrain plan, holm_error *error) {
    holm_terrain *terrain = holm_allocate(&plan.heap, sizeof *terrain, error);
    if (terrain && allocate_tables(&plan, error)) {
        *terrain = plan;
        return terrain;
    }
    holm_release(&plan.heap, terrain, sizeof *terrain);
    return NULL;
}

holm_terrain *holm_new_terrain(const holm_settings *settings, const holm_host *host,
                               holm_error *error) {
    holm_heap heap;
    if (!holm_heap_init(&heap, host, error))
        return NULL;
    holm_terrain *terrain = allocate_terrain((holm_terrain){.grid = holm_make_grid(settings),
                                                            .cpu = holm_choose_cpu(host),
                                                            .span = EMPTY_SPAN,
                                                            .settings = *settings,
                                                            .heap = heap,
                                                            .tasks = host->tasks},
                                             error);
    if (terrain)
        clear_tables(terrain);
    return terrain;
}

holm_terrain *holm_snapshot(const holm_terrain *terrain, holm_error *error) {
    if (!terrain) {
        holm_set_error(error, HOLM_ERROR_ARGUMENT, "the terrain is NULL");
        return NULL;
    }
    /* It needs no more than the terrain does, so it is within the limit. */
    holm_terrain plan = *terrain;
    plan.heap.used = 0;
    plan.sections = NULL;
    plan.section_count = 0;
    holm_terrain *copy = allocate_terrain(plan, error);
    if (!copy)
        return NULL;
    holm_share(&copy->heap, copy->plan, copy->plan_size);
    memcpy(copy->patches, terrain->patches, tables_size(terrain));
    for (int i = 0; i < patch_count(copy); i++)
        holm_share_patch(&copy->patches[i], &copy->heap);
    if (terrain->section_count && !holm_reserve_sections(copy, error)) {
        holm_destroy(copy);
        return NULL;
    }
    for (int i = 0; i < terrain->section_count; i++) {
        copy->sections[copy->section_count++] = terrain->sections[i];
        holm_share(&copy->heap, copy->sections[i].bytes, copy->sections[i].size);
    }
    return copy;
}

void holm_destroy(holm_terrain *terrain) {
    if (!terrain)
        return;
    holm_heap heap = terrain->heap;
    for (int i = 0; i < patch_count(terrain); i++) {
        for (plane_kind plane = 0; plane < PLANES; plane++)
            holm_release_plane(&terrain->patches[i], plane, &heap);
    }
    holm_release_sections(terrain->sections, terrain->section_count, &heap);
    holm_release_shared(&heap, terrain->plan, terrain->plan_size);
    holm_release(&heap, terrain->patches, tables_size(terrain));
    holm_release(&heap, terrain, sizeof *terrain);
}

bool holm_allocate_patches(holm_terrain *terrain, holm_rect patches, uint64_t scratch,
                           holm_error *error) {
    int count = (int)area_of(patches);
    uint64_t needed = scratch;
    for (int i = 0; i < count; i++)
        needed += holm_patch_memory(patch_in(terrain, patches, i));
    bool ok = holm_heap_has_room(&terrain->heap, needed, error);
    for (int i = 0; i < count; i++) {
        for (plane_kind plane = 0; ok && plane < PLANES; plane++)
            ok = holm_allocate_plane(patch_in(terrain, patches, i), plane, &terrain->heap, error);
    }
    return ok;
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

bool holm_require_loaded(const holm_patch *patch, holm_error *error) {
    return patch->samples ||
           FAIL(error, HOLM_ERROR_NOT_LOADED, "the patch at column %d, row %d is not loaded",
                patch->cells.column, patch->cells.row);
}

/* The hash is a sum, so that a patch can be taken out of it again. Its seed is the patch's place,
 * so that swapping two patches changes it. */
void holm_count_patch(holm_terrain *terrain, const holm_patch *patch, int sign) {
    holm_patch_totals *totals = &terrain->totals;
    const holm_patch_summary *summary = &patch->summary;
    uint64_t placed =
        hash_bytes(terrain->cpu, &summary->hash, sizeof summary->hash, patch_key(patch));
    totals->hash += (uint64_t)sign * placed;
    totals->with_holes += sign * (summary->hole_squares != 0);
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

void holm_publish_patch(holm_terrain *terrain, const holm_patch *patch, holm_change change) {
    if (patch->samples)
        update_overview(terrain, patch, holm_intersect(change.cells, patch->cells));
    terrain->is_plain = !terrain->totals.not_loaded && !terrain->totals.with_holes &&
                        !is_blocks(terrain) && terrain->settings.diagonal == HOLM_DIAGONAL_MAIN;
    holm_log_change(terrain, patch, change);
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
