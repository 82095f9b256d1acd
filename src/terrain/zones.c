/* The list of zones, and questions about it. */
#include "terrain/zones.h"

#include "terrain/terrain.h"

_Static_assert(sizeof(zone_part) == 96, "a part has no padding, since it is stored as it is");

static bool is_possible(const zone_part *part) {
    const double largest = 1e30, farthest = 0x1p30;
    holm_rect reach = part->reach;
    double length = part->forward_x * part->forward_x + part->forward_z * part->forward_z;
    return fabs(part->x) + fabs(part->z) + fabs(part->height) + part->half_width +
                   part->half_length + part->blend <
               largest &&
           part->half_width > 0 && part->half_length > 0 && part->blend >= 0 &&
           fabs(length - 1) < 0x1p-40 && part->flags <= ZONE_FLAGS && part->parts_left &&
           part->parts_left <= HOLM_MAX_MASK_RUNS && reach.columns > 0 && reach.rows > 0 &&
           max_int(reach.columns, reach.rows) <= HOLM_MAX_ZONE_SIDE &&
           max_double(fabs((double)reach.column), fabs((double)reach.row)) < farthest;
}

static bool follows(const zone_part *part, const zone_part *last) {
    if (last->parts_left == 1)
        return zone_comes_before(last, part);
    return part->parts_left == last->parts_left - 1 && part->id == last->id &&
           !memcmp(&part->reach, &last->reach, sizeof part->reach);
}

bool holm_read_zone_list(const void *bytes, uint64_t size, zone_list *list) {
    if (size % sizeof(zone_part) || size / sizeof(zone_part) > HOLM_MAX_ZONE_PARTS)
        return false;
    *list = (zone_list){bytes, (size_t)size / sizeof(zone_part), 0};
    for (size_t i = 0; i < list->count; i++) {
        const zone_part *part = &list->parts[i];
        if (!is_possible(part) || (i && !follows(part, part - 1)))
            return false;
        list->widest = max_int(list->widest, part->reach.columns);
    }
    return !list->count || list->parts[list->count - 1].parts_left == 1;
}

static size_t first_from(const zone_list *list, int column) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->parts[middle].reach.column < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const zone_part *holm_next_zone(const zone_list *list, holm_rect samples, const zone_part *after) {
    size_t at = after ? (size_t)(after - list->parts) + after->parts_left
                      : first_from(list, samples.column - list->widest);
    for (; at < list->count && list->parts[at].reach.column < samples.column + samples.columns;
         at += list->parts[at].parts_left) {
        if (area_of(holm_intersect(list->parts[at].reach, samples)))
            return &list->parts[at];
    }
    return NULL;
}

static holm_zone_info describe_zone(const zone_part *zone) {
    return (holm_zone_info){zone->id, zone->reach, zone->height, zone->blend,
                            zone->flags & ZONE_ALLOWS_GROWTH};
}

size_t holm_list_zones(const holm_terrain *terrain, const holm_area *area, holm_zone_info *zones,
                       size_t capacity) {
    holm_rect samples =
        area ? samples_of(holm_cells_overlapping(&terrain->grid, *area)) : all_samples(terrain);
    size_t count = 0;
    for (const zone_part *zone = NULL;
         samples.columns > 1 && (zone = holm_next_zone(&terrain->zones, samples, zone)); count++) {
        if (zones && count < capacity)
            zones[count] = describe_zone(zone);
    }
    return count;
}

bool holm_zone_at(const holm_terrain *terrain, double x, double z, holm_zone_info *info) {
    const zone_part *found = NULL;
    holm_rect samples = samples_of(holm_cells_around(&terrain->grid, (holm_area){x, z, x, z}));
    for (const zone_part *zone = NULL;
         isfinite(x + z) && (zone = holm_next_zone(&terrain->zones, samples, zone));) {
        bool is_better = !found || (found->flags & ~zone->flags & ZONE_ALLOWS_GROWTH);
        for (uint32_t i = 0; is_better && i < zone->parts_left; i++)
            found = holm_distance_to_part(&zone[i], x, z) == 0 ? zone : found;
    }
    if (found && info)
        *info = describe_zone(found);
    return found != NULL;
}
