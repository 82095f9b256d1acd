/* From one list of zones to another: which patches that touches, and their new surfaces. */
#include "edit/applier.h"
#include "stream/fetch.h"
#include "terrain/changes.h"

typedef struct {
    zone_list lists[2];
    size_t at[2];
} zone_comparison;

/* The samples of the next zone that only one list has. Empty at the end. */
static holm_rect next_difference(zone_comparison *both) {
    for (;;) {
        const zone_part *parts[2];
        for (int i = 0; i < 2; i++)
            parts[i] =
                both->at[i] < both->lists[i].count ? &both->lists[i].parts[both->at[i]] : NULL;
        if (!parts[0] && !parts[1])
            return (holm_rect){0};
        bool is_same = parts[0] && parts[1];
        for (uint32_t i = 0; is_same && i < parts[0]->parts_left; i++)
            is_same = is_same_part(parts[0] + i, parts[1] + i);
        int side = !parts[0] || (parts[1] && zone_comes_before(parts[1], parts[0]));
        both->at[side] += parts[side]->parts_left;
        if (!is_same)
            return parts[side]->reach;
        both->at[!side] += parts[side]->parts_left;
    }
}

static holm_rect patches_reached(const holm_terrain *terrain, holm_rect samples) {
    return patches_of(holm_cells_touching(&terrain->grid, samples));
}

/* A bounded terrain knows the span of every patch, so it loads them. An endless one need not. */
static bool draft_reached(holm_draft *draft, holm_rect samples, holm_error *error) {
    holm_terrain *terrain = draft->terrain;
    holm_rect patches = patches_reached(terrain, samples);
    if (terrain->cache && !is_endless(terrain) && !holm_fetch_patches(terrain, patches, error))
        return false;
    for (int i = 0; i < (int)area_of(patches); i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        patch_draft *item = patch->samples ? holm_draft_patch(draft, patch, error) : NULL;
        if (patch->samples && !item)
            return false;
        if (item)
            item->rects[SAMPLES_PLANE] = holm_enclose(
                item->rects[SAMPLES_PLANE], holm_intersect(samples, patch_samples(patch)));
    }
    return true;
}

static bool stage_surface(holm_terrain *terrain, patch_draft *item, holm_error *error) {
    holm_patch *next = &item->other;
    next->is_zoned = holm_next_zone(&terrain->zones, patch_samples(next), NULL) != NULL;
    item->whole = 1 << SAMPLES_PLANE;
    if (!holm_allocate_plane(next, SAMPLES_PLANE, &terrain->heap, error))
        return false;
    holm_copy_samples(next, item->patch);
    holm_resurface(terrain, next, from_corner(next, item->rects[SAMPLES_PLANE]));
    return true;
}

bool holm_stage_zones(holm_draft *draft, zone_list zones, holm_error *error) {
    holm_terrain *terrain = draft->terrain;
    zone_list old = terrain->zones;
    zone_comparison both = {{old, zones}, {0, 0}};
    bool ok = true;
    for (holm_rect reach; ok && area_of(reach = next_difference(&both));)
        ok = draft_reached(draft, reach, error);
    terrain->zones = zones;
    for (size_t i = 0; ok && i < draft->patches.count; i++)
        ok = stage_surface(terrain, drafted(draft, i), error);
    terrain->zones = ok ? zones : old;
    return ok;
}

void holm_lose_track(holm_terrain *terrain, holm_patch *patch, uint64_t hash) {
    holm_count_patch(terrain, patch, -1);
    patch->summary.hash = hash;
    patch->summary.span = holm_absent_patch.summary.span;
    holm_count_patch(terrain, patch, 1);
    holm_update_above(terrain, patch, patch->cells);
}

holm_change holm_publish_zones(const holm_draft *draft, zone_list old) {
    holm_terrain *terrain = draft->terrain;
    for (size_t i = 0; i < draft->patches.count; i++) {
        const patch_draft *item = drafted(draft, i);
        holm_rect cells = holm_cells_touching(&terrain->grid, item->rects[SAMPLES_PLANE]);
        holm_publish_patch(terrain, item->patch, (holm_change){cells, CHANGED_BY_ZONES});
    }
    holm_rect all = {0};
    zone_comparison both = {{old, terrain->zones}, {0, 0}};
    for (holm_rect reach; area_of(reach = next_difference(&both));) {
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
