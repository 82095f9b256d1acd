/* Flat zones, as the store holds them and lays them over samples. */
#ifndef HOLM_TERRAIN_ZONES_H
#define HOLM_TERRAIN_ZONES_H

#include "holm/zones.h"
#include "terrain/coordinates.h"

#define ZONES_SECTION "holm.zones"

enum { ZONE_IS_ROUND = 1, ZONE_ALLOWS_GROWTH = 2, ZONE_FLAGS = 3 };

/* A rectangle or a circle: all of a zone, or a run of a mask's cells. These are also its bytes in a
 * file and a delta. Lengths are in metres. */
typedef struct {
    uint64_t id;
    holm_rect reach; /* the samples that the whole zone may change */
    double x, z;
    double half_width, half_length; /* a circle's are its radius */
    double forward_x, forward_z;    /* of unit length */
    double height, blend;
    uint32_t flags;
    uint32_t parts_left; /* of the zone, with this one */
} zone_part;

/* In order of reach.column and then of id, so that a place's zones are found by halving, and the
 * order of adding leaves no trace. */
typedef struct {
    const zone_part *parts;
    size_t count;
    int widest; /* reach */
} zone_list;

static inline bool zone_comes_before(const zone_part *a, const zone_part *b) {
    return a->reach.column != b->reach.column ? a->reach.column < b->reach.column : a->id < b->id;
}

static inline bool is_same_part(const zone_part *a, const zone_part *b) {
    return !memcmp((const void *)a, (const void *)b, sizeof *a);
}

/* Safe on any bytes that are aligned for a double. False if they are not such a list. */
bool holm_read_zone_list(const void *bytes, uint64_t size, zone_list *list);

/* The first part of the next zone that reaches some samples, or NULL. Start with NULL. */
const zone_part *holm_next_zone(const zone_list *list, holm_rect samples, const zone_part *after);

/* Metres from a place to the part; 0 inside it. */
double holm_distance_to_part(const zone_part *part, double x, double z);

/* These two take no more than a square's samples, in rows that are STRIP_PITCH apart. */
void holm_level_samples(const holm_terrain *terrain, holm_rect samples, uint16_t *values);
bool holm_cores_meet(const holm_terrain *terrain, const zone_part *a, const zone_part *b,
                     holm_rect samples);

#endif
