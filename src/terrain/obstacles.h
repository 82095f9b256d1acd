/* Obstacles, as the store holds them. */
#ifndef HOLM_TERRAIN_OBSTACLES_H
#define HOLM_TERRAIN_OBSTACLES_H

#include "holm/obstacles.h"
#include "terrain/footprint.h"
#include "terrain/terrain.h"

enum { MASK_TILE = 16 };

typedef struct {
    double x, z, end_x, end_z;
} obstacle_fence;

/* Some cells of a mask, as the public calls count them. Bit i of a row is column + i. */
typedef struct {
    int32_t column, row;
    uint16_t rows[MASK_TILE];
} obstacle_tile;

/* Only a mask has several parts: its tiles that are not empty, row by row. The reach is the grid's
 * cells that the shape touches, and for a fence those at both ends of each step across it. Bytes
 * that a shape does not use are 0. */
typedef struct {
    record_head head; /* the flags are a holm_obstacle_shape */
    union {
        footprint footprint; /* of a rectangle or a circle */
        obstacle_fence fence;
        obstacle_tile tile;
    };
} obstacle_part;

/* For holm_record_types. The first looks at neither the reach nor the terrain. */
bool holm_is_possible_shape(const obstacle_part *part);
bool holm_is_possible_obstacle(const holm_terrain *terrain, const void *record);

/* Of one part with a possible shape. Empty if it is off the terrain. */
holm_rect holm_reach_of_part(const holm_terrain *terrain, const obstacle_part *part);

/* The first part of the next obstacle that reaches some of the grid's cells, or NULL. Start with
 * NULL. Its head.parts_left parts lie in a row. */
static inline const obstacle_part *next_obstacle(const holm_terrain *terrain, holm_rect cells,
                                                 const obstacle_part *after) {
    return holm_next_record(&terrain->lists[OBSTACLE_RECORDS], cells, after);
}

#endif
