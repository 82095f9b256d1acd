/* The faces of a block: its top, and a wall on each side where what is beside it is lower. Every
 * query on block terrain gets its surface from here. */
#ifndef HOLM_FACES_H
#define HOLM_FACES_H

#include "query/cell.h"

/* The walls run counter-clockwise from above. */
enum { TOP, WALL_MINUS_X, WALL_PLUS_Z, WALL_PLUS_X, WALL_MINUS_Z, FACE_COUNT };

HOT_INLINE int outward_x(int side) {
    return (side == WALL_PLUS_X) - (side == WALL_MINUS_X);
}
HOT_INLINE int outward_z(int side) {
    return (side == WALL_PLUS_Z) - (side == WALL_MINUS_Z);
}
HOT_INLINE holm_point outward_normal(int side) {
    return (holm_point){outward_x(side), side == TOP, outward_z(side)};
}

/* The top of a block's neighbour, or the base where there is none. A neighbour that is not loaded
 * reads as this patch's copy of it, or as level: the wall that this leaves out lies in the
 * neighbour's box, so a query that could meet it answers that it is not loaded. */
HOT_INLINE int level_beside(const holm_terrain *terrain, const spot *at, int x, int z) {
    if (!holds(all_cells(terrain), at->column + x, at->row + z))
        return terrain->base;
    spot next = spot_in(terrain, at->column + x, at->row + z, 0, 0);
    if (!next.patch->samples)
        return spot_corners(at)[(x > 0) + (z > 0) * STRIP_PITCH];
    return spot_is_hole(terrain, &next) ? terrain->base : spot_top(&next);
}

/* A rectangle in grid coordinates, flat along one axis. */
typedef struct {
    holm_point low, high;
} face_extent;

HOT_INLINE face_extent extent_of_face(int column, int row, int side, int foot, int top) {
    return (face_extent){{column + (side == WALL_PLUS_X), foot, row + (side == WALL_PLUS_Z)},
                         {column + (side != WALL_MINUS_X), top, row + (side != WALL_MINUS_Z)}};
}

/* Of a solid block. False if it has no wall on that side. */
HOT_INLINE bool find_face(const holm_terrain *terrain, const spot *at, int side,
                          face_extent *face) {
    int top = spot_top(at), foot = level_beside(terrain, at, outward_x(side), outward_z(side));
    *face = extent_of_face(at->column, at->row, side, foot, top);
    return (side == TOP) | (foot < top);
}

#endif
