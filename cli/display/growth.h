/* The scattered objects round a camera, as batches that follow it and the terrain's changes. */
#ifndef HOLM_GROWTH_H
#define HOLM_GROWTH_H

#include <holm/gl.h>
#include <holm/holm.h>

enum { GROWTH_SIDE = 33, GROWTH_TILES = GROWTH_SIDE * GROWTH_SIDE };

typedef struct growth growth;

growth *create_growth(const holm_terrain *terrain, const holm_scatter *scatter, holm_error *error);

/* Accepts NULL. */
void destroy_growth(growth *self);

/* Writes up to GROWTH_TILES batches, which are valid until the next call. None is further than
 * `radius`. */
bool show_growth(growth *self, const holm_camera *camera, double radius, holm_gl_batch *batches,
                 size_t *count, holm_error *error);

/* The metres that a pixel covers, that far from the camera. */
double pixel_size(const holm_camera *camera, double distance);

#endif
