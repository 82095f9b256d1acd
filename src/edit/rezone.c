/* From one list of zones to another: whether it may be, and the new surfaces of the patches. */
#include "edit/applier.h"
#include "stream/load.h"
#include "terrain/changes.h"

#include <inttypes.h>

static holm_rect samples_round_core(const holm_terrain *terrain, const zone_part *zone) {
    holm_rect cells = {0};
    for (uint32_t i = 0; i < zone->head.parts_left; i++)
        cells = holm_enclose(cells,
                             holm_cells_around(&terrain->grid, area_round(&zone[i].footprint, 0)));
    return holm_intersect(samples_of(cells), zone->head.reach);
}

static bool cores_meet(const holm_terrain *terrain, const zone_part *a, const zone_part *b,
                       holm_rect near) {
    holm_rect both = holm_intersect(near, samples_round_core(terrain, b));
    for (int row = both.row; row < both.row + both.rows; row += STRIP_PITCH) {
        for (int column = both.column; column < both.column + both.columns; column += STRIP_PITCH) {
            holm_rect square = {column, row, STRIP_PITCH, STRIP_PITCH};
            if (holm_cores_meet(terrain, a, b, holm_intersect(square, both)))
                return true;
        }
    }
    return false;
}

bool holm_check_cores(const applier *work) {
    const zone_part *added = work->splice.added.records;
    for (size_t at = 0; at < work->splice.added.count; at += added[at].head.parts_left) {
        const zone_part *zone = &added[at], *other = NULL;
        holm_rect near = samples_round_core(work->terrain, zone);
        while ((other = holm_next_record(&work->lists[ZONE_RECORDS], near, other))) {
            if (other->height != zone->height && cores_meet(work->terrain, zone, other, near))
                return FAIL(work->error, HOLM_ERROR_CONFLICT,
                            "zone %" PRIu64 ", at %g m, overlaps zone %" PRIu64 ", at %g m; give "
                            "them one height, or leave a cell between them",
                            zone->head.id, zone->height, other->head.id, other->height);
        }
    }
    return true;
}

static holm_rect patches_reached(const holm_terrain *terrain, holm_rect samples) {
    return patches_of(holm_cells_touching(&terrain->grid, samples));
}

/* A bounded terrain knows the span of every patch, in memory or not. An endless one need not. */
static bool draft_reached(holm_draft *draft, holm_rect samples, holm_error *error) {
    holm_terrain *terrain = draft->terrain;
    holm_rect patches = patches_reached(terrain, samples);
    for (int i = 0; i < (int)area_of(patches); i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        if (!patch->samples && (is_endless(terrain) || !terrain->cache))
            continue;
        patch_draft *item = patch->samples ? holm_draft_patch(draft, patch, error)
                                           : holm_add_drafted(draft, patch, error);
        if (!item)
            return false;
        item->rects[SAMPLES_PLANE] =
            holm_enclose(item->rects[SAMPLES_PLANE], holm_intersect(samples, patch_samples(patch)));
    }
    return true;
}

/* `next` becomes a copy of `from` with samples of its own, under other zones. */
static bool rezone_patch(holm_terrain *terrain, record_list zones, const holm_patch *from,
                         holm_rect samples, holm_patch *next, holm_error *error) {
    record_list old = terrain->lists[ZONE_RECORDS];
    terrain->lists[ZONE_RECORDS] = zones;
    *next = *from;
    next->is_zoned = holm_next_zone(terrain, patch_samples(next), NULL) != NULL;
    bool ok = holm_allocate_plane(next, SAMPLES_PLANE, &terrain->heap, error);
    if (ok) {
        holm_copy_samples(next, from);
        holm_resurface(terrain, next, from_corner(next, samples));
    }
    terrain->lists[ZONE_RECORDS] = old;
    return ok;
}

/* One that is not in memory is borrowed, and leaves only its new span. */
static bool stage_surface(holm_terrain *terrain, record_list zones, patch_draft *item,
                          holm_error *error) {
    holm_rect samples = item->rects[SAMPLES_PLANE];
    item->whole = 1 << SAMPLES_PLANE;
    if (item->patch->samples)
        return rezone_patch(terrain, zones, item->patch, samples, &item->other, error);
    holm_patch borrowed, next;
    if (!holm_borrow_patch(terrain, &terrain->heap, item->patch, &borrowed, error))
        return false;
    bool ok = rezone_patch(terrain, zones, &borrowed, samples, &next, error);
    item->other.summary.span = next.summary.span;
    holm_release_plane(&next, SAMPLES_PLANE, &terrain->heap);
    holm_release_patch(&borrowed, &terrain->heap);
    return ok;
}

bool holm_stage_zones(holm_draft *draft, record_list zones, holm_error *error) {
    holm_terrain *terrain = draft->terrain;
    list_comparison both = {{terrain->lists[ZONE_RECORDS], zones}, {0, 0}};
    bool ok = true;
    for (holm_rect reach; ok && area_of(reach = holm_next_difference(&both));)
        ok = draft_reached(draft, reach, error);
    for (size_t i = 0; ok && i < draft->patches.count; i++)
        ok = stage_surface(terrain, zones, drafted(draft, i), error);
    if (ok)
        terrain->lists[ZONE_RECORDS] = zones;
    return ok;
}

void holm_lose_track(holm_terrain *terrain, holm_patch *patch, uint64_t hash) {
    holm_count_patch(terrain, patch, -1);
    patch->summary.hash = hash;
    patch->summary.span = holm_absent_patch.summary.span;
    holm_count_patch(terrain, patch, 1);
    holm_update_above(terrain, patch, patch->cells);
}

holm_change holm_publish_zones(const holm_draft *draft, record_list old) {
    holm_terrain *terrain = draft->terrain;
    for (size_t i = 0; i < draft->patches.count; i++) {
        const patch_draft *item = drafted(draft, i);
        holm_rect cells = holm_cells_touching(&terrain->grid, item->rects[SAMPLES_PLANE]);
        holm_publish_patch(terrain, item->patch, (holm_change){cells, CHANGED_BY_ZONES});
    }
    holm_rect all = {0};
    list_comparison both = {{old, terrain->lists[ZONE_RECORDS]}, {0, 0}};
    for (holm_rect reach; area_of(reach = holm_next_difference(&both));) {
        all = holm_enclose(all, holm_cells_touching(&terrain->grid, reach));
        holm_rect patches = patches_reached(terrain, reach);
        for (int i = 0; !terrain->cache && i < (int)area_of(patches); i++) {
            holm_patch *patch = patch_in(terrain, patches, i);
            if (!patch->samples)
                holm_lose_track(terrain, patch, patch->summary.hash);
        }
    }
    return (holm_change){all, area_of(all) ? HOLM_CHANGED_HEIGHTS : 0};
}
