/* Answers from every triangle of a scene's own arrays, in long double. Shares nothing with Holm. */
#ifndef HOLM_TEST_BRUTE_FORCE_H
#define HOLM_TEST_BRUTE_FORCE_H

#include "scenes.h"

typedef struct {
    bool hit, underside;
    double fraction;
    holm_point normal;
} reference_hit;

/* Right on an edge, rounding decides. So each answer comes twice: for triangles grown by a hair,
 * and for triangles shrunk by one. The truth is between. */
typedef struct {
    reference_hit generous, strict;
} reference;

reference brute_force(const scene *map, holm_ray ray);

#endif
