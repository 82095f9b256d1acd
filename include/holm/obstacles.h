/* Obstacles: the game's buildings, crates, fences and doors, which paths go round. They are part of
 * the terrain's content, in every style. They do not change its surface, and need none of it to be
 * loaded. A door is a fence that is added and removed. */
#ifndef HOLM_OBSTACLES_H
#define HOLM_OBSTACLES_H

#include "holm/edit.h"

enum {
    HOLM_MAX_OBSTACLE_SIDE = 2000,    /* cells */
    HOLM_MAX_OBSTACLE_PARTS = 1 << 20 /* in a terrain: one for each, or for each 16×16 of a mask */
};

typedef enum {
    HOLM_OBSTACLE_RECTANGLE,
    HOLM_OBSTACLE_CIRCLE,
    HOLM_OBSTACLE_MASK,
    HOLM_OBSTACLE_FENCE /* blocks the steps that cross it, and no cell */
} holm_obstacle_shape;

/* Lengths are in metres. A shape reads only the fields that name it. */
typedef struct {
    uint64_t id; /* the game's own; no two obstacles have the same */
    holm_obstacle_shape shape;
    double x, z;                 /* the centre of a rectangle or a circle; the start of a fence */
    double width, length;        /* of a rectangle: across it and along it */
    double forward_x, forward_z; /* the way along it; both 0 means +z */
    double radius;               /* of a circle */
    double end_x, end_z;         /* of a fence */
    holm_rect cells;             /* of a mask */
    const uint8_t *mask;         /* a byte for each, row by row; not 0 is blocked */
} holm_obstacle;

/* Each is one edit. Obstacles may overlap. An id that is taken is refused with HOLM_ERROR_CONFLICT,
 * and one that is unknown with HOLM_ERROR_ARGUMENT. Not inside a stroke. */
HOLM_API bool holm_add_obstacles(holm_editor *editor, const holm_obstacle *obstacles, size_t count,
                                 holm_edit_result *result, holm_error *error);
HOLM_API bool holm_remove_obstacles(holm_editor *editor, const uint64_t *ids, size_t count,
                                    holm_edit_result *result, holm_error *error);

/* Those that reach an area, or all if that is NULL. Gives how many, and writes up to `capacity`.
 * For every shape, `cells` are those that it may bear on, and `mask` is NULL. */
HOLM_API size_t holm_list_obstacles(const holm_terrain *terrain, const holm_area *area,
                                    holm_obstacle *obstacles, size_t capacity);

#endif
