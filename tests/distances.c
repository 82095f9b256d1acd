#include "distances.h"

static long double length(vec of) {
    return sqrtl(dot(of, of));
}

static long double distance_to_segment(vec point, vec from, vec to) {
    vec along = minus(to, from);
    long double squared = dot(along, along);
    long double share =
        squared > 0 ? fminl(fmaxl(dot(minus(point, from), along) / squared, 0), 1) : 0;
    return length(minus(point, plus(from, along, share)));
}

static bool is_over(vec point, exact_triangle face) {
    vec normal = normal_of(face);
    bool inside = dot(normal, normal) > 1e-24L;
    for (int i = 0; i < 3; i++)
        inside &= dot(cross(minus(face.at[(i + 1) % 3], face.at[i]), minus(point, face.at[i])),
                      normal) >= 0;
    return inside;
}

long double distance_to_triangle(vec point, exact_triangle face) {
    if (is_over(point, face))
        return fabsl(dot(minus(point, face.at[0]), normal_of(face))) / length(normal_of(face));
    long double least = INFINITY;
    for (int i = 0; i < 3; i++)
        least = fminl(least, distance_to_segment(point, face.at[i], face.at[(i + 1) % 3]));
    return least;
}

/* Where they are nearest away from their ends; otherwise infinite. */
static long double distance_across(vec a, vec b, vec c, vec d) {
    vec first = minus(b, a), second = minus(d, c), apart = minus(c, a),
        normal = cross(first, second);
    long double squared = dot(normal, normal);
    long double s = dot(cross(apart, second), normal) / squared,
                t = dot(cross(apart, first), normal) / squared;
    bool is_inside = squared > 1e-24L && s >= 0 && s <= 1 && t >= 0 && t <= 1;
    return is_inside ? fabsl(dot(apart, normal)) / sqrtl(squared) : INFINITY;
}

/* From one's corners and edges to the other. */
static long double one_way(exact_triangle from, exact_triangle to) {
    long double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        vec a = from.at[i], b = from.at[(i + 1) % 3];
        long double before = dot(minus(a, to.at[0]), normal_of(to)),
                    after = dot(minus(b, to.at[0]), normal_of(to));
        if (before * after < 0 && is_over(plus(a, minus(b, a), before / (before - after)), to))
            return 0;
        least = fminl(least, distance_to_triangle(a, to));
        for (int k = 0; k < 3; k++)
            least = fminl(least, distance_across(a, b, to.at[k], to.at[(k + 1) % 3]));
    }
    return least;
}

static bool is_wholly_beyond(exact_triangle face, vec outward, const exact_triangle *swept,
                             long double reach) {
    long double nearest = INFINITY, farthest = -INFINITY;
    for (int i = 0; i < 3; i++)
        nearest = fminl(nearest, dot(face.at[i], outward));
    for (int i = 0; i < 6; i++)
        farthest = fmaxl(farthest, dot(swept[i / 3].at[i % 3], outward));
    return nearest - farthest > reach;
}

/* No nearer than `reach`, as is plain along one of the axes. */
static bool is_out_of_reach(exact_triangle face, const exact_triangle *swept, long double reach) {
    const vec outward[] = {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(outward); i++) {
        if (is_wholly_beyond(face, outward[i], swept, reach))
            return true;
    }
    return false;
}

double least_distance(const scene *map, const holm_capsule *shape, holm_point move, double reach) {
    const holm_settings *settings = &map->settings;
    vec a = to_vec(shape->a), b = to_vec(shape->b), a_end = plus(a, to_vec(move), 1),
        b_end = plus(b, to_vec(move), 1);
    const exact_triangle swept[] = {{{a, b, b_end}}, {{a, b_end, a_end}}};
    double left = fmin(shape->a.x, shape->b.x) + fmin(move.x, 0) - reach;
    double right = fmax(shape->a.x, shape->b.x) + fmax(move.x, 0) + reach;
    double near = fmin(shape->a.z, shape->b.z) + fmin(move.z, 0) - reach;
    double far = fmax(shape->a.z, shape->b.z) + fmax(move.z, 0) + reach;
    long double least = INFINITY, size = length(minus(b, a)) + reach +
                                         2 * hypot(settings->spacing_x, settings->spacing_z);
    for (int row = 0; row < scene_cells(map).rows; row++) {
        if (is_far(near, far, settings->origin_z, settings->spacing_z, row))
            continue;
        for (int column = 0; column < scene_cells(map).columns; column++) {
            if (!scene_has_ground(map, column, row) ||
                is_far(left, right, settings->origin_x, settings->spacing_x, column))
                continue;
            vec corner = exact_vertex(map, column, row);
            if (distance_to_segment((vec){corner.x, 0, corner.z}, (vec){a.x, 0, a.z},
                                    (vec){a_end.x, 0, a_end.z}) > size)
                continue;
            for (int part = 0; part < parts_of_cell(map); part++) {
                if (!scene_has_part(map, column, row, part))
                    continue;
                exact_triangle face = scene_triangle(map, column, row, part);
                if (is_out_of_reach(face, swept, fminl(least, reach + 1)))
                    continue;
                for (int i = 0; i < 2; i++)
                    least = fminl(least, fminl(one_way(swept[i], face), one_way(face, swept[i])));
            }
        }
    }
    return (double)least;
}

bool is_true_normal(const scene *map, holm_point point, holm_point normal) {
    const holm_settings *settings = &map->settings;
    int column = (int)((point.x - settings->origin_x) / settings->spacing_x);
    int row = (int)((point.z - settings->origin_z) / settings->spacing_z), touching = 0;
    bool is_highest = true;
    for (int i = 0; i < 9 * parts_of_cell(map); i++) {
        int x = column + i % 3 - 1, z = row + i / 3 % 3 - 1;
        if (!scene_has_part(map, x, z, i / 9))
            continue;
        exact_triangle face = scene_triangle(map, x, z, i / 9);
        if (distance_to_triangle(to_vec(point), face) > 1e-8)
            continue;
        if (length(cross(normal_of(face), to_vec(normal))) < 1e-6 * length(normal_of(face)))
            return true;
        touching++;
        for (int k = 0; k < 3; k++)
            is_highest &= dot(minus(face.at[k], to_vec(point)), to_vec(normal)) < 1e-5;
    }
    return touching && is_highest;
}
