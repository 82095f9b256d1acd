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

static inline vec normal_of(exact_triangle face) {
    return cross(minus(face.at[1], face.at[0]), minus(face.at[2], face.at[0]));
}

static inline bool has_blocks(const scene *map) {
    return map->settings.style == HOLM_STYLE_BLOCKS;
}

/* A block's top, or the base where there is no block. */
static inline double scene_level(const scene *map, int column, int row) {
    return scene_has_ground(map, column, row) ? scene_vertex(map, column, row).y
                                              : holm_describe(map->terrain).base;
}

/* A block's corners run counter-clockwise from above. Its wall i runs from corner i to the next. */
static inline vec block_corner(const scene *map, int column, int row, int corner, double y) {
    int far_x = corner % 4 / 2, far_z = (corner + 1) % 4 / 2;
    const holm_settings *settings = &map->settings;
    return (vec){settings->origin_x + (column + far_x) * settings->spacing_x, y,
                 settings->origin_z + (row + far_z) * settings->spacing_z};
}

static inline double foot_of_wall(const scene *map, int column, int row, int wall) {
    const int across[] = {-1, 0, 1, 0}, down[] = {0, 1, 0, -1};
    return scene_level(map, column + across[wall], row + down[wall]);
}

static inline int parts_of_cell(const scene *map) {
    return has_blocks(map) ? HOLM_MAX_PARTS : 2;
}

static inline bool scene_has_part(const scene *map, int column, int row, int part) {
    return scene_has_ground(map, column, row) &&
           (part < 2 ||
            foot_of_wall(map, column, row, part / 2 - 1) < scene_level(map, column, row));
}

static inline exact_triangle block_triangle(const scene *map, int column, int row, int part) {
    double top = scene_level(map, column, row);
    int wall = part / 2 - 1;
    vec quad[4];
    for (int i = 0; i < 4; i++)
        quad[i] = wall < 0 ? block_corner(map, column, row, i, top)
                           : block_corner(map, column, row, wall + i / 2,
                                          i % 3 ? foot_of_wall(map, column, row, wall) : top);
    return part % 2 ? (exact_triangle){{quad[2], quad[3], quad[0]}}
                    : (exact_triangle){{quad[0], quad[1], quad[2]}};
}

/* Counter-clockwise from outside. */
static inline exact_triangle scene_triangle(const scene *map, int column, int row, int part) {
    if (has_blocks(map))
        return block_triangle(map, column, row, part);
    holm_diagonal diagonal = map->settings.diagonal;
    bool is_main = diagonal == HOLM_DIAGONAL_MAIN ||
                   (diagonal == HOLM_DIAGONAL_ALTERNATING && (column + row) % 2 == 0);
    vec p00 = exact_vertex(map, column, row), p10 = exact_vertex(map, column + 1, row);
    vec p01 = exact_vertex(map, column, row + 1), p11 = exact_vertex(map, column + 1, row + 1);
    return part ? (exact_triangle){{p11, p10, is_main ? p00 : p01}}
                : (exact_triangle){{p00, p01, is_main ? p11 : p10}};
}

static inline bool is_far(double from, double to, double origin, double spacing, int cell) {
    return fmax(from, to) < origin + (cell - 1) * spacing ||
           fmin(from, to) > origin + (cell + 2) * spacing;
}

#endif
