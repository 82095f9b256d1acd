/* A delta's patches. */
#include "edit/applier.h"
#include "stream/fetch.h"
#include "terrain/cells.h"

static bool take_rect(applier *work, holm_rect within, holm_rect *rect) {
    int numbers[4];
    for (int i = 0; i < 4; i++)
        numbers[i] = (int)take_uint(&work->in, 2);
    *rect =
        (holm_rect){within.column + numbers[0], within.row + numbers[1], numbers[2], numbers[3]};
    return area_of(*rect) && area_of(holm_intersect(*rect, within)) == area_of(*rect);
}

/* `sign` is 1 or −1. */
static void add_channel(channel which, const uint16_t *values, int sign, holm_rect rect,
                        holm_rect all, uint8_t *out) {
    for (int row = rect.row; row < rect.row + rect.rows; row++, values += rect.columns) {
        uint8_t *to = out + index_in(all, rect.column, row) * which.stride + which.first;
        if (which.bits == 16) {
            for (int i = 0; i < rect.columns; i++)
                ((uint16_t *)to)[i] = (uint16_t)(((uint16_t *)to)[i] + sign * values[i]);
        } else {
            for (int i = 0; i < rect.columns; i++, to += which.stride)
                *to = (uint8_t)(*to + sign * values[i]);
        }
    }
}

static bool take_plane(applier *work, holm_patch *patch, plane_kind plane) {
    holm_terrain *terrain = work->terrain;
    unsigned layers = (unsigned)take_uint(&work->in, 2);
    int count = (int)take_uint(&work->in, 1);
    bool ok = count && count <= LOGGED_CHANGES &&
              !(layers >> (plane == WEIGHTS_PLANE ? terrain->settings.layer_count : 1));
    holm_rect rects[LOGGED_CHANGES], all = {0};
    for (int i = 0; ok && i < count; i++) {
        ok = take_rect(work, plane_rect(patch, plane), &rects[i]);
        all = holm_enclose(all, rects[i]);
    }
    if (!ok)
        return fail_damaged(work, "a rectangle or a layer is impossible");
    size_t value_size = holm_value_size(terrain, plane);
    size_t size = (size_t)heap_cost(area_of(all) * value_size);
    uint8_t *values =
        holm_reserve(&work->scratch, &terrain->heap, 1,
                     size + (area_of(all) + VALUE_GROUP) * sizeof(uint16_t), work->error);
    if (!values)
        return false;
    if (patch->samples)
        holm_read_plane(terrain, patch, plane, all, values);
    else
        memset(values, 0, size);
    for (const holm_rect *rect = rects; rect < rects + count; rect++) {
        for (int row = 0; work->flags & DELTA_ABSOLUTE && row < rect->rows; row++)
            memset(values + index_in(all, rect->column, rect->row + row) * value_size, 0,
                   (size_t)rect->columns * value_size);
        for (unsigned left = layers; left && !work->in.failed; left &= left - 1) {
            channel which = channel_of(terrain, plane, lowest_bit(left));
            value_grid grid = {(uint16_t *)(values + size), (size_t)rect->columns, area_of(*rect),
                               which.bits};
            holm_take_values(&work->in, grid);
            add_channel(which, grid.values, work->flags & DELTA_BACKWARD ? -1 : 1, *rect, all,
                        values);
        }
    }
    if (work->in.failed)
        return fail_damaged(work, "its values do not fit their rectangle");
    if (!patch->samples)
        return true;
    if (plane != MAP_PLANE)
        return holm_stage(&work->draft, patch, plane, all, values, work->error);
    return holm_are_packed_cells(&terrain->table, (uint16_t *)values, area_of(all))
               ? holm_stage_cells(&work->draft, patch, all, (uint16_t *)values, work->error)
               : fail_damaged(work, "a cell's kind is impossible");
}

bool holm_take_patch(applier *work) {
    holm_terrain *terrain = work->terrain;
    holm_tile place = holm_tile_from_key(take_uint(&work->in, 8));
    uint64_t before = 0, after = 0;
    take_states(work, sizeof before, &before, &after);
    unsigned planes = (unsigned)take_uint(&work->in, 1);
    if (work->in.failed || planes & ~stored_planes(terrain) ||
        !holds(all_patches(terrain), place.column, place.row))
        return fail_damaged(work, "a patch is impossible");
    if (terrain->cache && !holm_fetch_patch(terrain, place.column, place.row, work->error))
        return false;
    holm_patch *patch = patch_at(terrain, place.column, place.row);
    size_t done = work->named.count;
    if (done && patch_order(named_at(work, done - 1)->patch) >= patch_order(patch))
        return fail_damaged(work, "its patches are out of order");
    if (patch->samples && !(work->flags & DELTA_ABSOLUTE) && patch->summary.hash != before)
        return fail_state(work, patch);
    named_patch *named =
        holm_insert(&work->named, &terrain->heap, sizeof *named, done, work->error);
    if (named)
        *named = (named_patch){patch, after};
    bool ok = named && (!patch->samples || holm_draft_patch(&work->draft, patch, work->error));
    for (; ok && planes; planes &= planes - 1)
        ok = take_plane(work, patch, (plane_kind)lowest_bit(planes));
    return ok;
}
