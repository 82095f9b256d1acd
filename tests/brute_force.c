#include "brute_force.h"

#include "exact.h"

static void keep_nearest(reference_hit *nearest, long double inside, reference_hit hit) {
    if (inside >= 0 && (!nearest->hit || hit.fraction < nearest->fraction))
        *nearest = hit;
}

/* Möller and Trumbore's test. */
static void meet_triangle(holm_ray ray, vec a, vec b, vec c, reference *found) {
    const long double hair = 1e-6L;
    vec move = minus(to_vec(ray.to), to_vec(ray.from)), offset = minus(to_vec(ray.from), a);
    vec ab = minus(b, a), ac = minus(c, a), normal = cross(ab, ac), swept = cross(offset, move);
    long double facing = -dot(move, normal);
    if (facing == 0)
        return;
    long double u = dot(ac, swept) / facing, v = -dot(ab, swept) / facing;
    long double t = dot(offset, normal) / facing;
    long double inside = fminl(fminl(fminl(u, v), 1 - u - v), fminl(t, 1 - t));
    if (inside < -hair)
        return;
    long double scale = copysignl(1, normal.y) / sqrtl(dot(normal, normal));
    reference_hit hit = {
        true,
        facing * scale < 0,
        (double)t,
        {(double)(normal.x * scale), (double)(normal.y * scale), (double)(normal.z * scale)}};
    keep_nearest(&found->generous, inside + hair, hit);
    keep_nearest(&found->strict, inside - hair, hit);
}

reference brute_force(const scene *map, holm_ray ray) {
    const holm_settings *settings = &map->settings;
    reference found = {{0}, {0}};
    for (int row = 0; row < settings->rows - 1; row++) {
        if (is_far(ray.from.z, ray.to.z, settings->origin_z, settings->spacing_z, row))
            continue;
        for (int column = 0; column < settings->columns - 1; column++) {
            if (!scene_has_ground(map, column, row) ||
                is_far(ray.from.x, ray.to.x, settings->origin_x, settings->spacing_x, column))
                continue;
            for (int half = 0; half < 2; half++) {
                exact_triangle face = scene_triangle(map, column, row, half);
                meet_triangle(ray, face.at[0], face.at[1], face.at[2], &found);
            }
        }
    }
    return found;
}
