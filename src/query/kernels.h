/* The public queries, as built for each instruction set. */
#ifndef HOLM_QUERY_KERNELS_H
#define HOLM_QUERY_KERNELS_H

#include "base/cpu.h"
#include "holm/query.h"

DECLARE_KERNEL(holm_answer, holm_height, (const holm_terrain *, double x, double z, double *y));
DECLARE_KERNEL(holm_answer, holm_surface_at,
               (const holm_terrain *, double x, double z, bool has_colour, holm_surface *));
DECLARE_KERNEL(holm_answer, holm_cast_ray, (const holm_terrain *, const holm_ray *, holm_hit *));
DECLARE_KERNEL(holm_answer, holm_ray_blocked, (const holm_terrain *, const holm_ray *));
DECLARE_KERNEL(holm_answer, holm_cast_endless_ray,
               (const holm_terrain *, const holm_ray *, holm_hit *));

DECLARE_KERNEL(void, holm_heights, (const holm_terrain *, holm_point *, holm_answer *, size_t));
DECLARE_KERNEL(void, holm_surfaces,
               (const holm_terrain *, const holm_point *, bool has_colour, holm_surface *, size_t));
DECLARE_KERNEL(void, holm_cast_rays, (const holm_terrain *, const holm_ray *, holm_hit *, size_t));
DECLARE_KERNEL(void, holm_rays_blocked,
               (const holm_terrain *, const holm_ray *, holm_answer *, size_t));

#endif
