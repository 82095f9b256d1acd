#include "brute_force.h"

#include "exact.h"

static void keep_nearest(reference_hit *nearest, long double inside, reference_hit hit) {
    if (inside >= 0 && (!nearest->hit || hit.fraction < nearest->fraction))
        *nearest = hit;
}

/* A ray that lies in a triangle's plane may touch it from where it is inside all three edges. */
static void graze_triangle(holm_ray ray, exact_triangle face, reference *found) {
    const long double hair = 1e-7L; /* metres */
    vec from = to_vec(ray.from), move = minus(to_vec(ray.to), from), normal = normal_of(face);
    if (fabsl(dot(minus(from, face.at[0]), normal)) > hair * sqrtl(dot(normal, normal)))
        return;
    long double enter = 0, leave = 1;
    for (int i = 0; i < 3; i++) {
        vec inward = cross(normal, minus(face.at[(i + 1) % 3], face.at[i]));
        long double inside =
            dot(minus(from, face.at[i]), inward) + hair * sqrtl(dot(inward, inward));
        long double rate = dot(move, inward);
        if (rate > 0)
            enter = fmaxl(enter, -inside / rate);
        else if (inside + rate < 0)
            leave = fminl(leave, inside < 0 ? -1 : -inside / rate);
    }
    keep_nearest(&found->generous, leave - enter,
                 (reference_hit){.hit = true, .fraction = (double)enter});
}

/* Möller and Trumbore's test. */
static void meet_triangle(holm_ray ray, exact_triangle face, reference *found) {
    const long double hair = 1e-6L;
    vec a = face.at[0], b = face.at[1], c = face.at[2];
    vec move = minus(to_vec(ray.to), to_vec(ray.from)), offset = minus(to_vec(ray.from), a);
    vec ab = minus(b, a), ac = minus(c, a), normal = cross(ab, ac), swept = cross(offset, move);
    long double facing = -dot(move, normal);
    if (facing == 0) {
        graze_triangle(ray, face, found);
        return;
    }
    long double u = dot(ac, swept) / facing, v = -dot(ab, swept) / facing;
    long double t = dot(offset, normal) / facing;
    long double inside = fminl(fminl(fminl(u, v), 1 - u - v), fminl(t, 1 - t));
    if (inside < -hair)
        return;
    long double scale = 1 / sqrtl(dot(normal, normal));
    reference_hit hit = {
        true,
        facing < 0,
        (double)t,
        {(double)(normal.x * scale), (double)(normal.y * scale), (double)(normal.z * scale)}};
    keep_nearest(&found->generous, inside + hair, hit);
    keep_nearest(&found->strict, inside - hair, hit);
}

/* On the map, the ray's line stays more than a cell clear of this one. */
static bool passes_wide(const holm_settings *settings, holm_ray ray, int column, int row) {
    double x = (ray.from.x - settings->origin_x) / settings->spacing_x - column;
    double z = (ray.from.z - settings->origin_z) / settings->spacing_z - row;
    double move_x = (ray.to.x - ray.from.x) / settings->spacing_x,
           move_z = (ray.to.z - ray.from.z) / settings->spacing_z;
    return fabs(x * move_z - z * move_x) > 3 * (fabs(move_x) + fabs(move_z));
}

reference brute_force(const scene *map, holm_ray ray) {
    const holm_settings *settings = &map->settings;
    reference found = {{0}, {0}};
    for (int row = 0; row < scene_cells(map).rows; row++) {
        if (is_far(ray.from.z, ray.to.z, settings->origin_z, settings->spacing_z, row))
            continue;
        for (int column = 0; column < scene_cells(map).columns; column++) {
            if (passes_wide(settings, ray, column, row) ||
                is_far(ray.from.x, ray.to.x, settings->origin_x, settings->spacing_x, column))
                continue;
            for (int part = 0; part < parts_of_cell(map); part++) {
                if (scene_has_part(map, column, row, part))
                    meet_triangle(ray, scene_triangle(map, column, row, part), &found);
            }
        }
    }
    return found;
}
