/* The turned rectangle or the circle that a zone or an obstacle stands on. */
#ifndef HOLM_FOOTPRINT_H
#define HOLM_FOOTPRINT_H

#include "terrain/coordinates.h"

/* In the world's metres. */
typedef struct {
    double x, z;
    double half_width, half_length; /* a circle's are its radius */
    double forward_x, forward_z;    /* along its length; of unit length */
} footprint;

#endif
