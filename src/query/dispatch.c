#include "query/kernels.h"
#include "terrain/terrain.h"

holm_answer holm_height(const holm_terrain *terrain, double x, double z, double *y) {
    return DISPATCH(terrain->cpu, holm_height)(terrain, x, z, y);
}

holm_answer holm_surface_at(const holm_terrain *terrain, double x, double z,
                            holm_surface *surface) {
    return DISPATCH(terrain->cpu, holm_surface_at)(terrain, x, z, true, surface);
}

holm_answer holm_slope_at(const holm_terrain *terrain, double x, double z, holm_surface *surface) {
    return DISPATCH(terrain->cpu, holm_surface_at)(terrain, x, z, false, surface);
}

holm_answer holm_cast_ray(const holm_terrain *terrain, const holm_ray *ray, holm_hit *hit) {
    return is_endless(terrain) ? DISPATCH(terrain->cpu, holm_cast_endless_ray)(terrain, ray, hit)
                               : DISPATCH(terrain->cpu, holm_cast_ray)(terrain, ray, hit);
}

holm_answer holm_ray_blocked(const holm_terrain *terrain, const holm_ray *ray) {
    holm_hit hit;
    return is_endless(terrain) ? holm_cast_ray(terrain, ray, &hit)
                               : DISPATCH(terrain->cpu, holm_ray_blocked)(terrain, ray);
}

void holm_heights(const holm_terrain *terrain, holm_point *points, holm_answer *answers,
                  size_t count) {
    DISPATCH(terrain->cpu, holm_heights)(terrain, points, answers, count);
}

void holm_surfaces(const holm_terrain *terrain, const holm_point *points, holm_surface *surfaces,
                   size_t count) {
    DISPATCH(terrain->cpu, holm_surfaces)(terrain, points, true, surfaces, count);
}

void holm_slopes(const holm_terrain *terrain, const holm_point *points, holm_surface *surfaces,
                 size_t count) {
    DISPATCH(terrain->cpu, holm_surfaces)(terrain, points, false, surfaces, count);
}

void holm_cast_rays(const holm_terrain *terrain, const holm_ray *rays, holm_hit *hits,
                    size_t count) {
    if (!is_endless(terrain))
        DISPATCH(terrain->cpu, holm_cast_rays)(terrain, rays, hits, count);
    for (size_t i = 0; is_endless(terrain) && i < count; i++)
        holm_cast_ray(terrain, &rays[i], &hits[i]);
}

void holm_rays_blocked(const holm_terrain *terrain, const holm_ray *rays, holm_answer *answers,
                       size_t count) {
    if (!is_endless(terrain))
        DISPATCH(terrain->cpu, holm_rays_blocked)(terrain, rays, answers, count);
    for (size_t i = 0; is_endless(terrain) && i < count; i++)
        answers[i] = holm_ray_blocked(terrain, &rays[i]);
}
