/* The two triangles of a cell. Every query gets its surface from here. */
#ifndef HOLM_CELL_H
#define HOLM_CELL_H

#include "holm/query.h"
#include "terrain/terrain.h"

/* With (x, z) running from 0 to 1 across the cell, and heights in steps:
 *
 *     height = corner + rise_x·x + rise_z·z + twist·max(fold(x, z), 0)
 *
 * where fold is 0 on the diagonal. So one triangle lies on the plane, and the other bends off it. */
typedef struct {
    double corner, rise_x, rise_z, twist;
    double fold_x, fold_at_corner; /* fold = fold_x·x + z + fold_at_corner */
} cell_surface;

HOT_INLINE bool has_main_diagonal(const holm_terrain *terrain, int column, int row) {
    int diagonal = (int)terrain->settings.diagonal;
    return ((diagonal | (diagonal >> 1 & (column + row))) & 1) == 0;
}

HOT_INLINE cell_surface make_cell(const uint16_t *corners, bool main_diagonal) {
    int h00 = corners[0], h10 = corners[1];
    int h01 = corners[STRIP_PITCH], h11 = corners[STRIP_PITCH + 1];
    int twist = h00 - h10 - h01 + h11, is_main = main_diagonal;
    /* Arithmetic in place of a branch, which an alternating diagonal would mispredict. */
    int main_twist = twist & -is_main;
    return (cell_surface){.corner = h00,
                          .rise_x = h10 - h00,
                          .rise_z = h01 - h00 + main_twist,
                          .twist = twist - 2 * main_twist,
                          .fold_x = 1 - 2 * is_main,
                          .fold_at_corner = is_main - 1};
}

HOT_INLINE double cell_fold(const cell_surface *cell, double x, double z) {
    return cell->fold_x * x + (z + cell->fold_at_corner);
}

/* Outside 0 to 1, the triangles' planes go on. */
HOT_INLINE double cell_height(const cell_surface *cell, double x, double z) {
    double fold = cell_fold(cell, x, z);
    double bend = cell->twist * 0.5 * (fold + fabs(fold));
    return (cell->corner + cell->rise_x * x) + (cell->rise_z * z + bend);
}

/* Rise over run in metres, along x and along z. */
typedef struct {
    double x, z;
} gradient;

HOT_INLINE gradient cell_gradient(const holm_grid *grid, const cell_surface *cell, double x,
                                  double z) {
    double bend = cell->twist * (cell_fold(cell, x, z) > 0);
    return (gradient){(cell->rise_x + bend * cell->fold_x) * grid->height_step * grid->x.per_metre,
                      (cell->rise_z + bend) * grid->height_step * grid->z.per_metre};
}

HOT_INLINE holm_point normal_of(gradient rise) {
    double up = 1 / sqrt(1 + rise.x * rise.x + rise.z * rise.z);
    return (holm_point){0 - rise.x * up, up, 0 - rise.z * up};
}

/* A point on the map, and the cell that it is in. */
typedef struct {
    const holm_patch *patch;
    int column, row;
    double x, z; /* across the cell */
} spot;

HOT_INLINE spot spot_in(const holm_terrain *terrain, int column, int row, double grid_x,
                        double grid_z) {
    return (spot){patch_over(terrain, column, row), column, row, grid_x - column, grid_z - row};
}

/* For a point on the terrain, in grid coordinates. */
HOT_INLINE spot spot_at(const holm_terrain *terrain, double x, double z) {
    return spot_in(terrain, axis_cell(&terrain->grid.x, x), axis_cell(&terrain->grid.z, z), x, z);
}

HOT_INLINE const uint16_t *spot_corners(const spot *at) {
    return cell_corner(at->patch, within_patch(at->column), within_patch(at->row));
}

HOT_INLINE bool spot_is_hole(const spot *at) {
    return is_hole(at->patch, within_patch(at->column), within_patch(at->row));
}

HOT_INLINE cell_surface spot_surface(const holm_terrain *terrain, const spot *at) {
    return make_cell(spot_corners(at), has_main_diagonal(terrain, at->column, at->row));
}

/* In steps. The patch is loaded. */
HOT_INLINE double spot_height(const holm_terrain *terrain, const spot *at) {
    cell_surface cell = spot_surface(terrain, at);
    return cell_height(&cell, at->x, at->z);
}

#endif
