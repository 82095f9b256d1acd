/* Questions about zones. */
#include "terrain/zones.h"

#include "terrain/terrain.h"

bool holm_is_possible_zone(const holm_terrain *terrain, const void *record) {
    const zone_part *part = record;
    return !is_cell_map(terrain) && is_possible_footprint(&part->footprint) &&
           fabs(part->height) + part->blend < 1e30 && !signbit(part->blend) &&
           part->head.flags <= ZONE_FLAGS;
}

const zone_part *holm_next_zone(const holm_terrain *terrain, holm_rect samples,
                                const zone_part *after) {
    return holm_next_record(&terrain->lists[ZONE_RECORDS], samples, after);
}

static holm_zone_info describe_zone(const zone_part *zone) {
    return (holm_zone_info){zone->head.id, zone->head.reach, zone->height, zone->blend,
                            zone->head.flags & ZONE_ALLOWS_GROWTH};
}

size_t holm_list_zones(const holm_terrain *terrain, const holm_area *area, holm_zone_info *zones,
                       size_t capacity) {
    holm_rect samples =
        area ? samples_of(holm_cells_overlapping(&terrain->grid, *area)) : all_samples(terrain);
    size_t count = 0;
    for (const zone_part *zone = NULL;
         samples.columns > 1 && (zone = holm_next_zone(terrain, samples, zone)); count++) {
        if (zones && count < capacity)
            zones[count] = describe_zone(zone);
    }
    return count;
}

bool holm_zone_at(const holm_terrain *terrain, double x, double z, holm_zone_info *info) {
    const zone_part *found = NULL;
    holm_rect samples = samples_of(holm_cells_around(&terrain->grid, (holm_area){x, z, x, z}));
    for (const zone_part *zone = NULL;
         isfinite(x + z) && (zone = holm_next_zone(terrain, samples, zone));) {
        bool is_better = !found || (found->head.flags & ~zone->head.flags & ZONE_ALLOWS_GROWTH);
        for (uint32_t i = 0; is_better && i < zone->head.parts_left; i++)
            found = holm_distance_to_part(&zone[i], x, z) == 0 ? zone : found;
    }
    if (found && info)
        *info = describe_zone(found);
    return found != NULL;
}
