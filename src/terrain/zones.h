/* Flat zones, as the store holds them and lays them over samples. */
#ifndef HOLM_TERRAIN_ZONES_H
#define HOLM_TERRAIN_ZONES_H

#include "holm/zones.h"
#include "terrain/footprint.h"
#include "terrain/records.h"

enum { ZONE_IS_ROUND = 1, ZONE_ALLOWS_GROWTH = 2, ZONE_FLAGS = 3 };

/* A rectangle or a circle: all of a zone, or a run of a mask's cells. */
typedef struct {
    record_head head; /* its reach is the samples that the whole zone may change */
    footprint footprint;
    double height, blend; /* metres */
} zone_part;

/* For holm_record_types. */
bool holm_is_possible_zone(const holm_terrain *terrain, const void *record);

/* The first part of the next zone that reaches some samples, or NULL. Start with NULL. */
const zone_part *holm_next_zone(const holm_terrain *terrain, holm_rect samples,
                                const zone_part *after);

/* Metres from a place to the part; 0 inside it. */
double holm_distance_to_part(const zone_part *part, double x, double z);

/* These two take no more than a square's samples, in rows that are STRIP_PITCH apart. */
void holm_level_samples(const holm_terrain *terrain, holm_rect samples, uint16_t *values);
bool holm_cores_meet(const holm_terrain *terrain, const zone_part *a, const zone_part *b,
                     holm_rect samples);

#endif
