/* Distances to every triangle of a scene that is near enough to matter. Shares nothing with Holm.
 */
#ifndef HOLM_TEST_DISTANCES_H
#define HOLM_TEST_DISTANCES_H

#include "exact.h"

long double distance_to_triangle(vec point, exact_triangle face);

/* From the surface to all that a capsule's axis passes through as it moves. Infinite, or at least
 * too large, if that is more than `reach`. */
double least_distance(const scene *map, const holm_capsule *shape, holm_point move, double reach);

/* At a point of the surface: it is the normal of a triangle there, or none there rises above it. */
bool is_true_normal(const scene *map, holm_point point, holm_point normal);

#endif
