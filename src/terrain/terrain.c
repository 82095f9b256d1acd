#include "terrain/terrain.h"

#include "base/hash.h"
#include "terrain/changes.h"

static size_t patch_table_size(const holm_terrain *terrain) {
    return (size_t)patch_count(terrain) * sizeof(holm_patch);
}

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

static bool allocate_tables(holm_terrain *terrain, holm_error *error) {
    terrain->patches = holm_allocate(&terrain->heap, patch_table_size(terrain), error);
    if (!terrain->patches)
        return false;
    for (int row = 0; row < terrain->grid.z.patches; row++) {
        for (int column = 0; column < terrain->grid.x.patches; column++) {
            holm_rect cells = holm_patch_cells(&terrain->grid, column, row);
            holm_rect samples = holm_intersect(samples_of(cells), all_samples(terrain));
            *patch_at(terrain, column, row) = (holm_patch){.cells = cells,
                                                           .summary.layers = 1,
                                                           .sample_columns = samples.columns,
                                                           .sample_rows = samples.rows};
        }
    }
    terrain->overview_pitch = overview_side(&terrain->grid.x);
    terrain->overview = holm_allocate_zeroed(&terrain->heap, overview_size(terrain), error);
    if (!terrain->overview)
        return false;
    holm_block *blocks = holm_allocate(&terrain->heap, pyramid_size(terrain), error);
    if (!blocks)
        return false;
    holm_lay_out_levels(terrain->levels, blocks, all_cells(terrain), REGION_LEVEL, REGION_LEVELS);
    holm_empty_blocks(blocks, pyramid_size(terrain) / sizeof *blocks);
    return true;
}

holm_terrain *holm_new_terrain(const holm_settings *settings, const holm_host *host,
                               holm_error *error) {
    holm_heap heap;
    if (!holm_heap_init(&heap, host, error))
        return NULL;
    holm_terrain *terrain = holm_allocate(&heap, sizeof *terrain, error);
    if (!terrain)
        return NULL;
    *terrain = (holm_terrain){.grid = holm_make_grid(settings),
                              .cpu = holm_choose_cpu(host),
                              .span = EMPTY_SPAN,
                              .settings = *settings,
                              .heap = heap,
                              .tasks = host->tasks};
    if (allocate_tables(terrain, error))
        return terrain;
    holm_destroy(terrain);
    return NULL;
}

void holm_destroy(holm_terrain *terrain) {
    if (!terrain)
        return;
    holm_heap heap = terrain->heap;
    for (int i = 0; terrain->patches && i < patch_count(terrain); i++)
        holm_release_patch(&terrain->patches[i], &heap);
    for (int i = 0; i < terrain->section_count; i++)
        holm_release(&heap, terrain->sections[i].bytes, terrain->sections[i].size);
    holm_release(&heap, terrain->sections, HOLM_MAX_SECTIONS * sizeof *terrain->sections);
    holm_release(&heap, terrain->levels[REGION_LEVELS - 1].blocks, pyramid_size(terrain));
    holm_release(&heap, terrain->overview, overview_size(terrain));
    holm_release(&heap, terrain->patches, patch_table_size(terrain));
    holm_release(&heap, terrain, sizeof *terrain);
}

bool holm_allocate_patches(holm_terrain *terrain, holm_rect patches, uint64_t scratch,
                           holm_error *error) {
    int count = (int)area_of(patches);
    uint64_t needed = scratch;
    for (int i = 0; i < count; i++)
        needed += holm_patch_memory(patch_in(terrain, patches, i));
    bool ok = holm_heap_has_room(&terrain->heap, needed, error);
    for (int i = 0; ok && i < count; i++)
        ok = holm_allocate_patch(patch_in(terrain, patches, i), &terrain->heap, error);
    return ok;
}

/* The hash is a sum, so that a patch can be taken out of it again. Its seed is the patch's place,
 * so that swapping two patches changes it. */
static void add_to_totals(holm_terrain *terrain, const holm_patch *patch, int sign) {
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

void holm_withdraw_patch(holm_terrain *terrain, const holm_patch *patch) {
    add_to_totals(terrain, patch, -1);
}

static void update_overview(holm_terrain *terrain, const holm_patch *patch) {
    const holm_level *level = &patch->levels[OVERVIEW_LEVEL - LEAF_LEVEL];
    for (int row = 0; row < patch->cells.rows; row += 1 << OVERVIEW_SHIFT) {
        uint16_t *to = terrain->overview +
                       (((patch->cells.row + row) >> OVERVIEW_SHIFT) * terrain->overview_pitch +
                        (patch->cells.column >> OVERVIEW_SHIFT));
        for (int column = 0; column < patch->cells.columns; column += 1 << OVERVIEW_SHIFT) {
            const holm_block *block = block_over(level, OVERVIEW_LEVEL, column, row);
            int child = child_over(OVERVIEW_LEVEL, column, row);
            *to++ = (uint16_t)((block->bounds[LOW][child] + block->bounds[HIGH][child]) / 2);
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

void holm_publish_patch(holm_terrain *terrain, holm_patch *patch, holm_change change) {
    if (patch->samples)
        update_overview(terrain, patch);
    add_to_totals(terrain, patch, 1);
    terrain->is_plain = !terrain->totals.not_loaded && !terrain->totals.with_holes &&
                        !is_blocks(terrain) && terrain->settings.diagonal == HOLM_DIAGONAL_MAIN;
    holm_log_change(patch, change, ++terrain->revision);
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

holm_rect holm_cells_in(const holm_terrain *terrain, holm_area area) {
    return holm_cells_overlapping(&terrain->grid, area);
}

uint64_t holm_revision(const holm_terrain *terrain) {
    return terrain->revision;
}
