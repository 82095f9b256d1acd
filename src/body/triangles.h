/* The ground as triangles in metres. They are relative to an origin near the query, so that they
 * are as exact far from the world's origin as near it. */
#ifndef HOLM_BODY_TRIANGLES_H
#define HOLM_BODY_TRIANGLES_H

#include "base/point.h"
#include "holm/shapes.h"
#include "query/faces.h"

enum { CELL_TRIANGLES = 2 };

typedef struct {
    holm_point a, b, c; /* counter-clockwise from outside */
    holm_point up;      /* its normal, of any length */
} triangle;

/* A triangle of a solid cell in a loaded patch. Part 0 has the cell's side at the lower x, and part
 * 1 that at the higher. On a block they are the top, and the pairs after them are its walls. */
typedef struct {
    const uint16_t *corners;
    int column, row, part;
    int foot; /* of a block's face, in steps */
} facet;

/* Distances that differ by less than this are not told apart. In metres. */
HOT_INLINE double body_slack(const holm_grid *grid) {
    return 4 * grid->cell_slack * max_double(grid->x.spacing, grid->z.spacing) +
           grid->step_slack * grid->height_step;
}

HOT_INLINE holm_point choose_point(bool condition, holm_point a, holm_point b) {
    return (holm_point){condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z};
}

HOT_INLINE triangle triangle_of(holm_point a, holm_point b, holm_point c) {
    return (triangle){a, b, c, point_cross(point_sub(b, a), point_sub(c, a))};
}

HOT_INLINE triangle seen_from(triangle face, holm_point origin) {
    return (triangle){point_sub(face.a, origin), point_sub(face.b, origin),
                      point_sub(face.c, origin), face.up};
}

HOT_INLINE holm_point corner_of(const holm_grid *grid, facet at, int x, int z, holm_point origin) {
    return point_sub((holm_point){axis_to_world(&grid->x, at.column + x),
                                  steps_to_height(grid, at.corners[z * STRIP_PITCH + x]),
                                  axis_to_world(&grid->z, at.row + z)},
                     origin);
}

/* A face's four corners run counter-clockwise, and each half starts at one end of the diagonal. */
HOT_INLINE holm_point face_corner(const holm_grid *grid, facet at, int corner, holm_point origin) {
    /* For each side, a bit for each corner that is at the far x, and at the far z. */
    static const uint8_t far_x[FACE_COUNT] = {0xc, 0x0, 0xc, 0xf, 0x3};
    static const uint8_t far_z[FACE_COUNT] = {0x6, 0xc, 0xf, 0x3, 0x0};
    int side = at.part / CELL_TRIANGLES;
    corner = (corner + 2 * at.part) & 3;
    holm_point place = {at.column + (far_x[side] >> corner & 1),
                        corner == 1 || corner == 2 ? at.foot : *at.corners,
                        at.row + (far_z[side] >> corner & 1)};
    return point_sub(point_to_world(grid, place), origin);
}

HOT_INLINE triangle make_triangle(const holm_terrain *terrain, facet at, holm_point origin,
                                  holm_style style) {
    if (style == HOLM_STYLE_BLOCKS)
        return triangle_of(face_corner(&terrain->grid, at, 0, origin),
                           face_corner(&terrain->grid, at, 1, origin),
                           face_corner(&terrain->grid, at, 2, origin));
    int on_main = has_main_diagonal(terrain->settings.diagonal, at.column, at.row);
    holm_point a = corner_of(&terrain->grid, at, at.part, at.part, origin);
    holm_point b = corner_of(&terrain->grid, at, at.part, at.part ^ 1, origin);
    holm_point c = corner_of(&terrain->grid, at, at.part ^ 1, at.part ^ on_main, origin);
    return triangle_of(a, b, c);
}

/* Whether any triangle that has a point of the surface rises above a plane through it. */
bool holm_rises_above(const holm_terrain *terrain, holm_point point, holm_point normal);

/* See holm_triangle. */
unsigned holm_sharp_edges(const holm_terrain *terrain, const facet *at);

/* The height to within rounding, where that is easy. False does not mean that there is no ground.
 */
HOT_INLINE bool glance_at_ground(const holm_terrain *terrain, double x, double z, double *y) {
    holm_point at = point_to_grid(&terrain->grid, (holm_point){x, 0, z});
    if (is_endless(terrain) || !grid_surely_contains(&terrain->grid, at.x, at.z))
        return false;
    spot cell = spot_in(terrain, (int)at.x, (int)at.z, at.x, at.z);
    if (!cell.patch->samples || spot_is_hole(terrain, &cell))
        return false;
    *y = steps_to_height(&terrain->grid, spot_height(terrain, &cell));
    return true;
}

/* Whether a point lies under a solid cell. */
holm_answer holm_is_buried(const holm_terrain *terrain, holm_point point);

HOT_INLINE holm_answer is_buried(const holm_terrain *terrain, holm_point point) {
    double ground;
    bool is_above = glance_at_ground(terrain, point.x, point.z, &ground) && point.y >= ground;
    return is_above ? HOLM_MISS : holm_is_buried(terrain, point);
}

#endif
