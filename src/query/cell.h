/* A cell, and its two triangles. Every query on smooth terrain gets its surface from here. */
#ifndef HOLM_CELL_H
#define HOLM_CELL_H

#include "base/point.h"
#include "holm/query.h"
#include "terrain/holes.h"
#include "terrain/terrain.h"

/* With (x, z) running from 0 to 1 across the cell, and heights in steps:
 *
 *     height = corner + rise_x·x + rise_z·z + twist·bend(x, z)
 *
 * where bend is linear on each triangle, 1 at corner (1, 1) and 0 at the other three. */
typedef struct {
    double corner, rise_x, rise_z, twist;
    int main_diagonal; /* 1 or 0; a bool would keep loops over cells from vectorising */
} cell_surface;

HOT_INLINE int has_main_diagonal(holm_diagonal diagonal, int column, int row) {
    return ~((int)diagonal | ((int)diagonal >> 1 & (column + row))) & 1;
}

HOT_INLINE cell_surface make_cell(int h00, int h10, int h01, int h11, int main_diagonal) {
    return (cell_surface){h00, h10 - h00, h01 - h00, (h11 - h01) - (h10 - h00), main_diagonal};
}

/* Outside 0 to 1, the triangles' planes go on. */
HOT_INLINE double cell_height(const cell_surface *cell, double x, double z) {
    double bend = cell->main_diagonal ? min_double(x, z) : max_double(x + z, 1) - 1;
    return (cell->corner + cell->rise_x * x) + (cell->rise_z * z + cell->twist * bend);
}

/* Rise over run in metres, along x and along z. */
typedef struct {
    double x, z;
} gradient;

HOT_INLINE gradient cell_gradient(const holm_grid *grid, const cell_surface *cell, double x,
                                  double z) {
    int bends_along_x = cell->main_diagonal ? x < z : x + z > 1;
    int bends_along_z = bends_along_x ^ cell->main_diagonal;
    return (gradient){
        (cell->rise_x + cell->twist * bends_along_x) * (grid->height_step * grid->x.per_metre),
        (cell->rise_z + cell->twist * bends_along_z) * (grid->height_step * grid->z.per_metre)};
}

HOT_INLINE holm_point normal_of(gradient rise) {
    double up = 1 / sqrt(1 + rise.x * rise.x + rise.z * rise.z);
    return (holm_point){0 - rise.x * up, up, 0 - rise.z * up};
}

HOT_INLINE holm_point point_to_world(const holm_grid *grid, holm_point at) {
    return (holm_point){axis_to_world(&grid->x, at.x), steps_to_height(grid, at.y),
                        axis_to_world(&grid->z, at.z)};
}

HOT_INLINE holm_point clamp_point(holm_point at, holm_point low, holm_point high) {
    return (holm_point){clamp_double(at.x, low.x, high.x), clamp_double(at.y, low.y, high.y),
                        clamp_double(at.z, low.z, high.z)};
}

/* Whether a place across a cell, from 0 to 1, may be on the next cell too. */
HOT_INLINE bool is_near_border(const holm_grid *grid, double across) {
    return fabs(across - 0.5) > 0.5 - 2 * grid->cell_slack;
}

/* A point on the map, and the cell that it is in. */
typedef struct {
    const holm_patch *patch;
    int column, row;
    double x, z; /* across the cell */
} spot;

/* These two are for a bounded terrain. */
HOT_INLINE spot spot_in(const holm_terrain *terrain, int column, int row, double grid_x,
                        double grid_z) {
    return (spot){table_patch(terrain, patch_of(column), patch_of(row)), column, row,
                  grid_x - column, grid_z - row};
}

/* For a point on the terrain, in grid coordinates. */
HOT_INLINE spot spot_at(const holm_terrain *terrain, double x, double z) {
    return spot_in(terrain, axis_cell(&terrain->grid.x, x), axis_cell(&terrain->grid.z, z), x, z);
}

HOT_INLINE spot spot_in_any(const holm_terrain *terrain, int column, int row, double grid_x,
                            double grid_z) {
    return (spot){patch_over(terrain, column, row), column, row, grid_x - column, grid_z - row};
}

HOT_INLINE const uint16_t *spot_corners(const spot *at) {
    return cell_corner(at->patch, within_patch(at->column), within_patch(at->row));
}

HOT_INLINE void prefetch_cell(const uint16_t *corners) {
    prefetch(corners);
    prefetch(corners + STRIP_PITCH + 1);
}

HOT_INLINE bool spot_is_hole(const holm_terrain *terrain, const spot *at) {
    return terrain->totals.with_holes &&
           is_hole(at->patch, within_patch(at->column), within_patch(at->row));
}

HOT_INLINE bool spot_is_near_border(const holm_grid *grid, const spot *at) {
    bool along_x = is_near_border(grid, at->x), along_z = is_near_border(grid, at->z);
    return along_x | along_z;
}

HOT_INLINE cell_surface load_cell(const uint16_t *corners, int main_diagonal) {
    return make_cell(corners[0], corners[1], corners[STRIP_PITCH], corners[STRIP_PITCH + 1],
                     main_diagonal);
}

HOT_INLINE cell_surface spot_surface(const holm_terrain *terrain, const spot *at) {
    holm_diagonal diagonal = terrain->settings.diagonal;
    return load_cell(spot_corners(at), diagonal == HOLM_DIAGONAL_MAIN ||
                                           has_main_diagonal(diagonal, at->column, at->row));
}

/* In steps. The patch is loaded. */
HOT_INLINE int spot_top(const spot *at) {
    return *spot_corners(at);
}
HOT_INLINE double spot_height(const holm_terrain *terrain, const spot *at) {
    if (is_blocks(terrain))
        return spot_top(at);
    cell_surface cell = spot_surface(terrain, at);
    return cell_height(&cell, at->x, at->z);
}

#endif
