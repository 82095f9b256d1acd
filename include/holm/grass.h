/* Where grass grows, as an image for a game's own blades. */
#ifndef HOLM_GRASS_H
#define HOLM_GRASS_H

#include "holm/terrain.h"

enum { HOLM_MAX_GRASS_SIDE = 16384, HOLM_MAX_CLEARINGS = 65536 };

/* A circle if it has a radius, and otherwise a rectangle. Lengths are in metres. */
typedef struct {
    double x, z; /* its centre */
    double radius;
    double width, length;        /* across it and along it */
    double forward_x, forward_z; /* the way along it; both 0 means +z */
} holm_clearing;

typedef struct {
    holm_area area;
    int32_t columns, rows; /* of texels */
    double steepest;       /* rise over run; 0 means 0.9. Grass thins over the last quarter */
    /* For each layer, or each kind of a cell map, from 0 if it is barren to 255. NULL means that
     * only "grass", "forest", "moss" and "heather" have any. */
    const uint8_t *lushness;
    const holm_clearing *clearings; /* the game's own shapes, which have none */
    size_t clearing_count;
} holm_grass_def;

/* Fills a byte for each texel, row by row, with the density at its centre. That is 0 in water,
 * holes, roads and zones, and off the terrain. The ground must be loaded, unless it is endless. */
HOLM_API bool holm_grass_mask(const holm_terrain *terrain, const holm_grass_def *def, uint8_t *mask,
                              holm_error *error);

#endif
