/* What must hold of rays in every style. */
#ifndef HOLM_TEST_RAY_CHECKS_H
#define HOLM_TEST_RAY_CHECKS_H

#include "support.h"

enum { SCENES = 143, MOST_RAYS = 4000 };

double distance(holm_point a, holm_point b);
holm_point between(holm_point from, holm_point to, double share);

/* The cosine between the ray and the normal. */
double facing(const holm_hit *hit, const holm_ray *ray);

/* Casts them in all four ways, which must agree to the bit. */
const holm_hit *cast_all_ways(const holm_terrain *terrain, const holm_ray *rays, size_t count);
holm_hit cast(const holm_terrain *terrain, holm_point from, holm_point to);

void check_rays_by_brute_force(holm_style style);
void check_endless_rays(holm_style style);
void check_empty_and_broken_rays(holm_style style);

#endif
