#include "brute_force.h"

#include <math.h>

typedef struct {
    long double x, y, z;
} vec;

static vec minus(vec a, vec b) {
    return (vec){a.x - b.x, a.y - b.y, a.z - b.z};
}
static vec cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static long double dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static vec to_vec(holm_point point) {
    return (vec){point.x, point.y, point.z};
}

static vec vertex(const scene *map, int column, int row) {
    const holm_settings *settings = &map->settings;
    return (vec){settings->origin_x + (long double)column * settings->spacing_x,
                 scene_vertex(map, column, row).y,
                 settings->origin_z + (long double)row * settings->spacing_z};
}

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

static bool is_far(double from, double to, double origin, double spacing, int cell) {
    return fmax(from, to) < origin + (cell - 1) * spacing ||
           fmin(from, to) > origin + (cell + 2) * spacing;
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
            vec p00 = vertex(map, column, row), p10 = vertex(map, column + 1, row);
            vec p01 = vertex(map, column, row + 1), p11 = vertex(map, column + 1, row + 1);
            bool is_main =
                settings->diagonal == HOLM_DIAGONAL_MAIN ||
                (settings->diagonal == HOLM_DIAGONAL_ALTERNATING && (column + row) % 2 == 0);
            meet_triangle(ray, p00, p10, is_main ? p11 : p01, &found);
            meet_triangle(ray, p11, p01, is_main ? p00 : p10, &found);
        }
    }
    return found;
}
