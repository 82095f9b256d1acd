/* A delta's patches. */
#include "edit/applier.h"
#include "stream/fetch.h"
#include "stream/home.h"
#include "terrain/cells.h"
#include "terrain/slots.h"
#include "terrain/squares.h"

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

/* All of a plane that a delta from the source must write over. */
static holm_rect own_edits(const applier *work, const holm_patch *patch, plane_kind plane) {
    holm_rect cells[SQUARES_ACROSS], all = {0};
    int count =
        work->flags & DELTA_FROM_SOURCE
            ? holm_marked_cells(&notes_of(work->terrain, patch)->edited, patch, plane, cells)
            : 0;
    while (count--)
        all = holm_enclose(all, plane_under(work->terrain, patch, plane, cells[count]));
    return all;
}

/* What the delta's values are laid over. */
static bool read_base(const applier *work, const holm_patch *patch, plane_kind plane,
                      holm_rect rect, uint8_t *values) {
    if (work->flags & DELTA_FROM_SOURCE)
        return holm_compute_source(work->terrain, patch, plane, rect, values) ||
               FAIL(work->error, HOLM_ERROR_IO, "the generator failed at column %d, row %d",
                    rect.column, rect.row);
    if (patch->samples)
        holm_read_plane(work->terrain, patch, plane, rect, values);
    else
        memset(values, 0, area_of(rect) * holm_value_size(work->terrain, plane));
    return true;
}

static bool take_plane(applier *work, holm_patch *patch, plane_kind plane, bool is_sent) {
    holm_terrain *terrain = work->terrain;
    unsigned layers = is_sent ? (unsigned)take_uint(&work->in, 2) : 0;
    int count = is_sent ? (int)take_uint(&work->in, 1) : 0;
    bool ok = (count || !is_sent) && count <= LOGGED_CHANGES &&
              !(layers >> (plane == WEIGHTS_PLANE ? terrain->settings.layer_count : 1));
    holm_rect rects[LOGGED_CHANGES], all = own_edits(work, patch, plane);
    for (int i = 0; ok && i < count; i++) {
        ok = take_rect(work, plane_rect(patch, plane), &rects[i]);
        all = holm_enclose(all, rects[i]);
    }
    if (!ok || !area_of(all))
        return ok || fail_damaged(work, "a rectangle or a layer is impossible");
    size_t value_size = holm_value_size(terrain, plane);
    size_t size = (size_t)heap_cost(area_of(all) * value_size);
    uint8_t *values =
        holm_reserve(&work->scratch, &terrain->heap, 1,
                     size + (area_of(all) + VALUE_GROUP) * sizeof(uint16_t), work->error);
    if (!values || !read_base(work, patch, plane, all, values))
        return false;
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

static bool stage_named(applier *work, named_patch next, unsigned sent_planes) {
    named_patch *named = holm_insert(&work->named, &work->terrain->heap, sizeof *named,
                                     work->named.count, work->error);
    if (named)
        *named = next;
    bool ok =
        named && (!next.patch->samples || holm_draft_patch(&work->draft, next.patch, work->error));
    for (plane_kind plane = 0; ok && plane < PLANES; plane++) {
        if (stored_planes(work->terrain) >> plane & 1)
            ok = take_plane(work, next.patch, plane, sent_planes >> plane & 1);
    }
    return ok;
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
    return stage_named(work, (named_patch){patch, after}, planes);
}

static bool is_left_out(const holm_terrain *terrain, const holm_patch *patch, const void *draft) {
    return !is_as_generated(terrain, patch) && !holm_find_drafted(draft, patch);
}

bool holm_take_area(applier *work) {
    holm_terrain *terrain = work->terrain;
    int32_t numbers[4];
    for (int i = 0; i < 4; i++)
        numbers[i] = (int32_t)take_uint(&work->in, 4);
    holm_rect area = {numbers[0], numbers[1], numbers[2], numbers[3]}, all = all_patches(terrain);
    if (!holds(all, area.column, area.row) ||
        (uint32_t)area.columns > (uint32_t)(all.column + all.columns - area.column) ||
        (uint32_t)area.rows > (uint32_t)(all.row + all.rows - area.row))
        return fail_damaged(work, "its area is impossible");
    holm_list list = {0};
    bool ok = holm_list_patches(terrain, area, is_left_out, &work->draft, &list, &terrain->heap,
                                work->error);
    for (size_t i = 0; ok && i < list.count; i++) {
        holm_patch *patch = ((holm_patch **)list.items)[i];
        ok = holm_fetch_patches(terrain, patches_of(patch->cells), work->error) &&
             stage_named(work, (named_patch){patch, notes_of(terrain, patch)->source_hash}, 0);
    }
    holm_release_list(&list, &terrain->heap);
    return ok;
}
