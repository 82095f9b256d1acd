/* Checks on triangles whose corners are samples. They share nothing with Holm's meshers. */
#ifndef HOLM_TEST_TRIANGLES_H
#define HOLM_TEST_TRIANGLES_H

#include "support.h"

typedef struct {
    int32_t column, row;
} corner;

typedef struct {
    corner *corners; /* three for each triangle */
    size_t count;    /* of corners */
} triangles;

/* Adds a triangle. Returns twice its area, positive if it is counter-clockwise from above. */
long add_triangle(triangles *list, corner a, corner b, corner c);

/* One level of the patch mesh at a place, clamped as a shader would, less the triangles that this
 * leaves with no area. */
triangles drawn_triangles(const holm_settings *settings, int size, int level, corner place);

/* The triangles cover the solid cells of a rectangle exactly once, with one winding, and have every
 * vertex of their outline. With no scene, all cells are solid. */
void assert_exact_cover(const triangles *list, const scene *map, holm_rect cells);

/* In metres, by clipping every triangle against every one of the scene's that it overlaps. */
double true_error(const triangles *list, const scene *map);

#endif
