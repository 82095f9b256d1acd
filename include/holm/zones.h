/* Flat zones: level ground for buildings, on smooth and block terrain.
 *
 * The surface is zones(source + edits). Brushes, roads and holm_write_samples change the ground
 * under a zone, which shows again when it is removed. Everything that reads sees the zone. */
#ifndef HOLM_ZONES_H
#define HOLM_ZONES_H

#include "holm/edit.h"

enum {
    HOLM_MAX_ZONE_SIDE = 8192,    /* samples, with the band */
    HOLM_MAX_MASK_RUNS = 16384,   /* of cells side by side */
    HOLM_MAX_ZONE_PARTS = 1 << 20 /* in a terrain: one for each zone, or for each run of a mask */
};

typedef enum { HOLM_ZONE_RECTANGLE, HOLM_ZONE_CIRCLE, HOLM_ZONE_MASK } holm_zone_shape;

/* Lengths are in metres. Every cell that the shape overlaps becomes flat. */
typedef struct {
    uint64_t id; /* the game's own; no two zones have the same */
    holm_zone_shape shape;
    double x, z;                 /* the centre of a rectangle or a circle */
    double width, length;        /* of a rectangle: across it and along it */
    double forward_x, forward_z; /* the way along it; both 0 means +z */
    double radius;               /* of a circle */
    holm_rect cells;             /* of a mask */
    const uint8_t *mask;         /* a byte for each, row by row; not 0 is in the zone */
    double height;
    double blend;       /* the width of the band around it; 0 means four cells, and less none */
    bool allows_growth; /* otherwise it keeps grass and objects off */
} holm_zone;

/* One edit, whose result does not depend on the order of adding. A core that shares a sample with
 * one of another height is refused with HOLM_ERROR_CONFLICT. Not inside a stroke. */
HOLM_API bool holm_add_zones(holm_editor *editor, const holm_zone *zones, size_t count,
                             holm_edit_result *result, holm_error *error);
HOLM_API bool holm_remove_zone(holm_editor *editor, uint64_t id, holm_edit_result *result,
                               holm_error *error);

typedef struct {
    uint64_t id;
    holm_rect samples; /* that it may change */
    double height, blend;
    bool allows_growth;
} holm_zone_info;

/* Those that reach an area, or all if that is NULL. Gives how many, and writes up to `capacity`. */
HOLM_API size_t holm_list_zones(const holm_terrain *terrain, const holm_area *area,
                                holm_zone_info *zones, size_t capacity);

/* Whether a place is in a zone's shape. Of several, it gives one that keeps growth off. `zone` may
 * be NULL. */
HOLM_API bool holm_zone_at(const holm_terrain *terrain, double x, double z, holm_zone_info *zone);

#endif
