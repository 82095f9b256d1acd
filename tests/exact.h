/* A scene's triangles in long double, for brute force. */
#ifndef HOLM_TEST_EXACT_H
#define HOLM_TEST_EXACT_H

#include "scenes.h"

#include <math.h>

typedef struct {
    long double x, y, z;
} vec;

static inline vec minus(vec a, vec b) {
    return (vec){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline vec cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline long double dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline vec to_vec(holm_point point) {
    return (vec){point.x, point.y, point.z};
}

static inline vec exact_vertex(const scene *map, int column, int row) {
    const holm_settings *settings = &map->settings;
    return (vec){settings->origin_x + (long double)column * settings->spacing_x,
                 scene_vertex(map, column, row).y,
                 settings->origin_z + (long double)row * settings->spacing_z};
}

static inline vec plus(vec a, vec b, long double times) {
    return (vec){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

typedef struct {
    vec at[3];
} exact_triangle;

static inline exact_triangle scene_triangle(const scene *map, int column, int row, int half) {
    holm_diagonal diagonal = map->settings.diagonal;
    bool is_main = diagonal == HOLM_DIAGONAL_MAIN ||
                   (diagonal == HOLM_DIAGONAL_ALTERNATING && (column + row) % 2 == 0);
    vec p00 = exact_vertex(map, column, row), p10 = exact_vertex(map, column + 1, row);
    vec p01 = exact_vertex(map, column, row + 1), p11 = exact_vertex(map, column + 1, row + 1);
    return half ? (exact_triangle){{p11, p10, is_main ? p00 : p01}}
                : (exact_triangle){{p00, p01, is_main ? p11 : p10}};
}

static inline bool is_far(double from, double to, double origin, double spacing, int cell) {
    return fmax(from, to) < origin + (cell - 1) * spacing ||
           fmin(from, to) > origin + (cell + 2) * spacing;
}

#endif
