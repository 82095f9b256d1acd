/* The ground as triangles in metres. They are relative to an origin near the query, so that they
 * are as exact far from the world's origin as near it. */
#ifndef HOLM_BODY_TRIANGLES_H
#define HOLM_BODY_TRIANGLES_H

#include "base/point.h"
#include "holm/shapes.h"
#include "query/cell.h"

enum { CELL_TRIANGLES = 2 };

typedef struct {
    holm_point a, b, c; /* counter-clockwise from above */
    holm_point up;      /* its normal, of any length */
} triangle;

/* A solid cell of a loaded patch. */
typedef struct {
    const uint16_t *corners;
    int column, row;
} solid_cell;

/* Distances that differ by less than this are not told apart. In metres. */
HOT_INLINE double body_slack(const holm_grid *grid) {
    return 4 * grid->cell_slack * max_double(grid->x.spacing, grid->z.spacing) +
           grid->step_slack * grid->height_step;
}

HOT_INLINE holm_point choose_point(bool condition, holm_point a, holm_point b) {
    return (holm_point){condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z};
}

/* The first has the cell's side at the lower x, and the second that at the higher. */
HOT_INLINE void cell_triangles(const holm_terrain *terrain, solid_cell cell, holm_point origin,
                               triangle out[CELL_TRIANGLES]) {
    const holm_grid *grid = &terrain->grid;
    double x0 = axis_to_world(&grid->x, cell.column) - origin.x;
    double x1 = axis_to_world(&grid->x, cell.column + 1) - origin.x;
    double z0 = axis_to_world(&grid->z, cell.row) - origin.z;
    double z1 = axis_to_world(&grid->z, cell.row + 1) - origin.z;
    double y00 = steps_to_height(grid, cell.corners[0]) - origin.y;
    double y10 = steps_to_height(grid, cell.corners[1]) - origin.y;
    double y01 = steps_to_height(grid, cell.corners[STRIP_PITCH]) - origin.y;
    double y11 = steps_to_height(grid, cell.corners[STRIP_PITCH + 1]) - origin.y;
    holm_point p00 = {x0, y00, z0}, p10 = {x1, y10, z0}, p01 = {x0, y01, z1}, p11 = {x1, y11, z1};
    double width = x1 - x0, depth = z1 - z0, near = (y00 - y10) * depth, far = (y01 - y11) * depth;
    bool on_main = has_main_diagonal(terrain->settings.diagonal, cell.column, cell.row);
    out[0] = (triangle){p00,
                        p01,
                        choose_point(on_main, p11, p10),
                        {on_main ? far : near, width * depth, (y00 - y01) * width}};
    out[1] = (triangle){p11,
                        p10,
                        choose_point(on_main, p00, p01),
                        {on_main ? near : far, width * depth, (y10 - y11) * width}};
}

/* The triangles that share a point of the surface, seen from a plane through it. */
typedef struct {
    int count;
    double highest, lowest; /* of their corners above the plane, with rounding taken to be 0 */
} surroundings;

surroundings holm_survey_point(const holm_terrain *terrain, holm_point origin, holm_point point,
                               holm_point normal);

/* Whether a point lies under a solid cell. */
holm_answer holm_is_buried(const holm_terrain *terrain, holm_point point);

#endif
