#ifndef HOLM_TEST_BULLET_RAYS_H
#define HOLM_TEST_BULLET_RAYS_H

#include <holm/holm.h>

/* Puts a height field into a Bullet world, and casts rays there. A miss is 1. */
HOLM_LINKAGE void cast_in_bullet(const holm_height_field *field, const float *heights,
                                 const holm_ray *rays, double *fractions, size_t count);

#endif
