#include "terrain/draft.h"

#include "base/error.h"
#include "base/shared.h"
#include "terrain/changes.h"
#include "terrain/holes.h"
#include "terrain/weights.h"

size_t holm_value_size(const holm_terrain *terrain, plane_kind plane) {
    return plane == SAMPLES_PLANE || plane == MAP_PLANE ? sizeof(uint16_t)
           : plane == WEIGHTS_PLANE                     ? (size_t)terrain->settings.layer_count
                                                        : 1;
}

static size_t values_size(const holm_terrain *terrain, const patch_draft *item, plane_kind plane) {
    return area_of(item->rects[plane]) * holm_value_size(terrain, plane);
}

void holm_read_plane(const holm_terrain *terrain, const holm_patch *patch, plane_kind plane,
                     holm_rect rect, void *out) {
    holm_rect part = holm_intersect(rect, plane_rect(patch, plane));
    if (plane == SAMPLES_PLANE && area_of(part))
        holm_patch_read_unzoned(patch, from_corner(patch, part),
                                (uint16_t *)out + index_in(rect, part.column, part.row),
                                (size_t)rect.columns);
    else if (plane == MAP_PLANE)
        holm_copy_rect(part, sizeof *patch->map_cells, out, rect, patch->map_cells, patch->map);
    else if (is_flag_plane(plane))
        holm_list_flags(patch, plane, rect, out);
    else if (plane == WEIGHTS_PLANE)
        holm_spread_weights(patch, (size_t)terrain->settings.layer_count, rect, out);
}

void holm_read_drafted(const holm_terrain *terrain, const patch_draft *item, plane_kind plane,
                       void *out) {
    if (item->values[plane])
        memcpy(out, item->values[plane], values_size(terrain, item, plane));
    else
        holm_read_plane(terrain, &item->other, plane, item->rects[plane], out);
}

bool holm_may_change(const holm_terrain *terrain, const holm_patch *patch, const void *editor,
                     holm_error *error) {
    if (!holm_require_loaded(patch, error))
        return false;
    const void *holder = notes_of(terrain, patch)->holder;
    return !holder || holder == editor ||
           FAIL(error, HOLM_ERROR_CONFLICT,
                "a stroke is open on the patch at column %d, row %d; try again when it has ended",
                patch->cells.column, patch->cells.row);
}

static size_t place_in_draft(const holm_draft *draft, const holm_patch *patch) {
    size_t low = 0, high = draft->patches.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (patch_order(drafted(draft, middle)->patch) < patch_order(patch))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

patch_draft *holm_find_drafted(const holm_draft *draft, const holm_patch *patch) {
    size_t place = place_in_draft(draft, patch);
    return place < draft->patches.count && drafted(draft, place)->patch == patch
               ? drafted(draft, place)
               : NULL;
}

patch_draft *holm_draft_patch(holm_draft *draft, holm_patch *patch, holm_error *error) {
    return holm_may_change(draft->terrain, patch, draft->editor, error)
               ? holm_add_drafted(draft, patch, error)
               : NULL;
}

patch_draft *holm_add_drafted(holm_draft *draft, holm_patch *patch, holm_error *error) {
    patch_draft *item = holm_find_drafted(draft, patch);
    if (item)
        return item;
    item = holm_insert(&draft->patches, &draft->terrain->heap, sizeof *item,
                       place_in_draft(draft, patch), error);
    if (item)
        *item = (patch_draft){.other = *patch, .patch = patch};
    return item;
}

bool holm_keep_patch(holm_draft *draft, holm_patch *patch, holm_error *error) {
    holm_heap *heap = &draft->terrain->heap;
    patch_draft *item = holm_draft_patch(draft, patch, error);
    if (!item || item->whole)
        return item != NULL;
    if (!holm_heap_has_room(heap, holm_patch_memory(patch), error)) {
        patch_draft *end = drafted(draft, --draft->patches.count);
        memmove(item, item + 1, (size_t)(end - item) * sizeof *item);
        return false;
    }
    holm_share_patch(&item->other, heap);
    item->whole = ALL_PLANES;
    notes_of(draft->terrain, patch)->holder = draft->editor;
    return true;
}

bool holm_stage_new_plane(holm_draft *draft, patch_draft *item, plane_kind plane, unsigned bits,
                          holm_rect rect, holm_error *error) {
    holm_patch_summary *summary = &item->other.summary;
    *(plane == HOLES_PLANE     ? &summary->hole_squares
      : plane == CLEARED_PLANE ? &summary->cleared_squares
                               : &summary->layers) = (uint16_t)bits;
    item->rects[plane] = rect;
    item->whole |= 1u << plane;
    return holm_allocate_plane(&item->other, plane, &draft->terrain->heap, error);
}

/* Flags are small, and are always made anew. */
bool holm_stage_flag_map(holm_draft *draft, patch_draft *item, plane_kind plane, holm_rect cells,
                         const flag_map *map, holm_error *error) {
    if (!holm_stage_new_plane(draft, item, plane, holm_find_flag_squares(map), cells, error))
        return false;
    holm_gather_flags(&item->other, plane, map);
    holm_hash_plane(&item->other, plane, draft->terrain->cpu);
    return true;
}

static bool stage_flags(holm_draft *draft, patch_draft *item, plane_kind plane, holm_rect rect,
                        const uint8_t *flags, holm_error *error) {
    flag_map map;
    holm_spread_flags(item->patch, plane, &map);
    holm_rect part = holm_intersect(rect, item->patch->cells);
    for (int row = part.row; row < part.row + part.rows; row++) {
        const uint8_t *in = flags + index_in(rect, part.column, row);
        for (int i = 0; i < part.columns; i++)
            put_flag(&map, within_patch(part.column + i), within_patch(row), in[i] != 0);
    }
    return holm_stage_flag_map(draft, item, plane, part, &map, error);
}

static void release_values(holm_terrain *terrain, patch_draft *item, plane_kind plane) {
    holm_release(&terrain->heap, item->values[plane], values_size(terrain, item, plane));
    item->values[plane] = NULL;
}

/* The values can be swapped in place only if the patch keeps the same layers. */
static bool settle_weights(holm_draft *draft, patch_draft *item, holm_error *error) {
    holm_terrain *terrain = draft->terrain;
    holm_rect rect = item->rects[WEIGHTS_PLANE];
    size_t layer_count = (size_t)terrain->settings.layer_count;
    uint8_t *weights = item->values[WEIGHTS_PLANE];
    unsigned layers =
        holm_normalise_weights(weights, area_of(rect), layer_count, is_blocks(terrain));
    layers |= holm_layers_outside(item->patch, rect, item->patch->summary.layers & ~layers);
    if (layers == item->patch->summary.layers && area_of(rect) < area_of(item->patch->cells))
        return holm_own_plane(item->patch, WEIGHTS_PLANE, &terrain->heap, error);
    if (!holm_stage_new_plane(draft, item, WEIGHTS_PLANE, layers, rect, error))
        return false;
    if (area_of(rect) < area_of(item->patch->cells))
        holm_copy_weights(&item->other, item->patch);
    holm_swap_weights(&item->other, layer_count, rect, weights);
    holm_hash_plane(&item->other, WEIGHTS_PLANE, terrain->cpu);
    release_values(terrain, item, WEIGHTS_PLANE);
    return true;
}

bool holm_stage_room(holm_draft *draft, patch_draft *item, plane_kind plane, holm_rect rect,
                     holm_error *error) {
    holm_terrain *terrain = draft->terrain;
    item->rects[plane] = rect;
    item->values[plane] = holm_allocate(&terrain->heap, values_size(terrain, item, plane), error);
    return item->values[plane] &&
           (plane == WEIGHTS_PLANE || holm_own_plane(item->patch, plane, &terrain->heap, error));
}

bool holm_stage(holm_draft *draft, holm_patch *patch, plane_kind plane, holm_rect rect,
                const void *values, holm_error *error) {
    holm_terrain *terrain = draft->terrain;
    patch_draft *item = holm_draft_patch(draft, patch, error);
    if (!item || is_flag_plane(plane))
        return item && stage_flags(draft, item, plane, rect, values, error);
    holm_rect part = holm_intersect(rect, plane_rect(patch, plane));
    if (!holm_stage_room(draft, item, plane, part, error))
        return false;
    holm_copy_rect(part, holm_value_size(terrain, plane), item->values[plane], part, values, rect);
    return plane != WEIGHTS_PLANE || settle_weights(draft, item, error);
}

static void swap_samples(holm_patch *patch, holm_rect rect, uint16_t *samples) {
    enum { BAND_ROWS = 32 };
    uint16_t old[BAND_ROWS * PATCH_SAMPLES];
    size_t pitch = (size_t)rect.columns;
    for (int done = 0; done < rect.rows; done += BAND_ROWS) {
        holm_rect band = {rect.column, rect.row + done, rect.columns,
                          min_int(BAND_ROWS, rect.rows - done)};
        holm_patch_read_unzoned(patch, band, old, pitch);
        holm_patch_write(patch, band, samples, pitch);
        memcpy(samples, old, area_of(band) * sizeof *old);
        samples += area_of(band);
    }
}

static void swap_map_cells(holm_patch *patch, holm_rect map, uint16_t *packed) {
    for (int row = map.row; row < map.row + map.rows; row++) {
        uint16_t *own = patch->map_cells + index_in(patch->map, map.column, row);
        for (int i = 0; i < map.columns; i++) {
            uint16_t old = own[i];
            own[i] = *packed;
            *packed++ = old;
        }
    }
}

static void swap_values(const holm_terrain *terrain, patch_draft *item, plane_kind plane) {
    holm_patch *patch = item->patch;
    holm_rect rect = from_corner(patch, item->rects[plane]);
    item->other.plane_hashes[plane] = patch->plane_hashes[plane];
    holm_begin_plane_change(terrain, patch, plane, rect);
    if (plane == SAMPLES_PLANE)
        swap_samples(patch, rect, item->values[plane]);
    else if (plane == MAP_PLANE)
        swap_map_cells(patch, item->rects[plane], item->values[plane]);
    else
        holm_swap_weights(patch, (size_t)terrain->settings.layer_count, item->rects[plane],
                          item->values[plane]);
    holm_end_plane_change(terrain, patch, plane, rect);
}

static void swap_scale(holm_draft *draft) {
    holm_settings *settings = &draft->terrain->settings;
    double step = settings->height_step, offset = settings->height_offset;
    settings->height_step = draft->height_step;
    settings->height_offset = draft->height_offset;
    draft->height_step = step;
    draft->height_offset = offset;
    draft->terrain->grid = holm_make_grid(settings);
}

void holm_swap_draft(holm_draft *draft) {
    if (draft->has_scale)
        swap_scale(draft); /* first, since zones have their heights in metres */
    for (size_t i = 0; i < draft->patches.count; i++) {
        patch_draft *item = drafted(draft, i);
        holm_count_patch(draft->terrain, item->patch, -1);
        item->other.summary.hash = item->patch->summary.hash;
        for (plane_kind plane = 0; plane < PLANES; plane++) {
            if (item->values[plane])
                swap_values(draft->terrain, item, plane);
            else if (item->whole >> plane & 1)
                holm_trade_plane(item->patch, &item->other, plane);
        }
        holm_count_patch(draft->terrain, item->patch, 1);
    }
}

const holm_patch *holm_patch_beside(const holm_terrain *terrain, const holm_patch *patch, int right,
                                    int down) {
    int column = patch_of(patch->cells.column) + right, row = patch_of(patch->cells.row) + down;
    return holds(all_patches(terrain), column, row) ? patch_at(terrain, column, row)
                                                    : &holm_absent_patch;
}

bool holm_meets_neighbours(const holm_terrain *terrain, const holm_patch *patch,
                           holm_rect samples) {
    holm_rect rect = from_corner(patch, samples);
    return !area_of(rect) ||
           ((rect.column || holm_meets_left(patch, holm_patch_beside(terrain, patch, -1, 0))) &&
            (rect.row || holm_meets_above(patch, holm_patch_beside(terrain, patch, 0, -1))) &&
            (rect.column + rect.columns <= PATCH_CELLS ||
             holm_meets_left(holm_patch_beside(terrain, patch, 1, 0), patch)) &&
            (rect.row + rect.rows <= PATCH_CELLS ||
             holm_meets_above(holm_patch_beside(terrain, patch, 0, 1), patch)));
}

bool holm_draft_meets(const holm_draft *draft, holm_error *error) {
    for (size_t i = 0; i < draft->patches.count; i++) {
        const holm_patch *patch = drafted(draft, i)->patch;
        if (!holm_meets_neighbours(draft->terrain, patch,
                                   patch->map_cells ? patch_samples(patch)
                                                    : drafted(draft, i)->rects[SAMPLES_PLANE]))
            return FAIL(error, HOLM_ERROR_CONFLICT,
                        "the patch at column %d, row %d would no longer meet its neighbour",
                        patch->cells.column, patch->cells.row);
    }
    return true;
}

holm_change holm_publish_draft(holm_draft *draft, bool even_if_equal) {
    holm_terrain *terrain = draft->terrain;
    holm_change all = {0};
    for (size_t i = 0; i < draft->patches.count; i++) {
        const patch_draft *item = drafted(draft, i);
        holm_change change = draft->has_scale
                                 ? (holm_change){item->patch->cells, HOLM_CHANGED_HEIGHTS}
                                 : (holm_change){0};
        for (plane_kind plane = 0; plane < PLANES; plane++) {
            holm_rect rect = item->rects[plane];
            if (plane == MAP_PLANE && area_of(rect))
                rect = samples_of(to_grid(terrain, rect));
            if (plane == SAMPLES_PLANE || plane == MAP_PLANE)
                rect = holm_cells_touching(&terrain->grid, rect);
            if (area_of(rect) && (even_if_equal || is_changed(item, plane)))
                change = merge_changes(change, (holm_change){rect, 1u << plane});
        }
        if (change.changed)
            holm_publish_patch(terrain, item->patch, change);
        all = merge_changes(all, change);
    }
    if (draft->has_scale)
        terrain->scale_revision = terrain->revision;
    return (holm_change){from_grid(terrain, all.cells), all.changed};
}

void holm_release_draft(holm_draft *draft) {
    holm_heap *heap = &draft->terrain->heap;
    for (size_t i = 0; i < draft->patches.count; i++) {
        patch_draft *item = drafted(draft, i);
        for (plane_kind plane = 0; plane < PLANES; plane++) {
            release_values(draft->terrain, item, plane);
            if (item->whole >> plane & 1)
                holm_release_plane(&item->other, plane, heap);
        }
    }
    holm_release_list(&draft->patches, heap);
    draft->has_scale = false;
}

bool holm_finish_draft(holm_draft *draft, bool is_staged) {
    if (is_staged) {
        holm_swap_draft(draft);
        holm_publish_draft(draft, true);
    }
    holm_release_draft(draft);
    return is_staged;
}
