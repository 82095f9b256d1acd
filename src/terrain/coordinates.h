/* The one place that converts between world, patch and sample coordinates. In grid coordinates,
 * x and z count cells from the origin and y counts height steps from sample 0. */
#ifndef HOLM_TERRAIN_COORDINATES_H
#define HOLM_TERRAIN_COORDINATES_H

#include "base/maths.h"
#include "holm/coordinates.h"
#include "holm/file.h"
#include "holm/query.h"
#include "terrain/rect.h"

#include <string.h>

enum { PATCH_SHIFT = 8, PATCH_CELLS = 1 << PATCH_SHIFT, PATCH_SAMPLES = PATCH_CELLS + 1 };

enum { MAP_SHIFT = 2 }; /* log₂ of the grid's cells along one of a cell map's */

/* Points and rays are answered this far each way. Rectangles stop a patch short of it, so that the
 * size of any fits in 32 bits. */
enum { ENDLESS_CELLS = 1 << 30, ENDLESS_RECT_CELLS = ENDLESS_CELLS - PATCH_CELLS };

typedef struct {
    double origin, spacing;
    double start, edge;   /* the near edge and the far one, which belong to the terrain */
    double per_metre;     /* 1 / spacing */
    double short_of_edge; /* in cells */
    int32_t cells, samples, patches; /* from the origin on */
    int32_t first;                   /* cell: 0, unless the terrain is endless */
} holm_axis;

typedef struct {
    holm_axis x, z;
    double height_offset, height_step, steps_per_metre;
    /* How far rounding can move a world position, in cells and in steps. A point that close to a
     * solid cell is on it. */
    double cell_slack, step_slack;
    double overshoot; /* steps by which a cell widened by the slack can exceed its corners */
} holm_grid;

holm_grid holm_make_grid(const holm_settings *settings);

HOT_INLINE int patch_of(int cell) {
    return cell >> PATCH_SHIFT;
}
HOT_INLINE int within_patch(int cell) {
    return cell & (PATCH_CELLS - 1);
}

HOT_INLINE bool axis_contains(const holm_axis *axis, double position) {
    return position >= axis->start && position <= axis->edge;
}
/* A quicker test, on the grid coordinates of a bounded terrain, that is false on the far edge
 * itself. As unsigned integers, the bits of positive doubles keep their order, and those of
 * negatives and NaN are larger. */
HOT_INLINE bool axis_surely_contains(const holm_axis *axis, double cells) {
    uint64_t bits, limit;
    memcpy(&bits, &cells, sizeof bits);
    memcpy(&limit, &axis->short_of_edge, sizeof limit);
    return bits <= limit;
}
HOT_INLINE bool grid_surely_contains(const holm_grid *grid, double x, double z) {
    return axis_surely_contains(&grid->x, x) && axis_surely_contains(&grid->z, z);
}
/* A true division, so that a position on a sample gets that sample's height exactly. */
HOT_INLINE double axis_to_grid(const holm_axis *axis, double position) {
    return (position - axis->origin) / axis->spacing;
}
HOT_INLINE double axis_to_world(const holm_axis *axis, double cells) {
    return axis->origin + cells * axis->spacing;
}
/* For a position on a bounded terrain. The far edge is in the last cell. */
HOT_INLINE int axis_cell(const holm_axis *axis, double cells) {
    return min_int((int)cells, axis->cells - 1);
}
/* For any position, NaN too. */
HOT_INLINE int axis_nearest_cell(const holm_axis *axis, double cells) {
    return round_down(clamp_double(cells, axis->first, axis->cells - 1));
}

HOT_INLINE double steps_to_height(const holm_grid *grid, double steps) {
    return grid->height_offset + (steps - HOLM_ZERO_SAMPLE) * grid->height_step;
}
HOT_INLINE double height_to_steps(const holm_grid *grid, double height) {
    return (height - grid->height_offset) * grid->steps_per_metre + HOLM_ZERO_SAMPLE;
}
HOT_INLINE uint16_t nearest_sample(const holm_grid *grid, double height) {
    return (uint16_t)(clamp_double(height_to_steps(grid, height), 0, UINT16_MAX) + 0.5);
}

/* A cell's mean slope along an axis is this times the sum of the rises of two sides, in steps. */
static inline float half_step_slope(const holm_grid *grid, const holm_axis *axis) {
    const double steepest = 1e12; /* so that a slope's square is finite */
    return (float)min_double(grid->height_step * axis->per_metre / 2, steepest);
}

/* Within the slack of axis_to_grid, and with no division. */
HOT_INLINE holm_point point_to_grid(const holm_grid *grid, holm_point point) {
    return (holm_point){(point.x - grid->x.origin) * grid->x.per_metre,
                        height_to_steps(grid, point.y),
                        (point.z - grid->z.origin) * grid->z.per_metre};
}

HOT_INLINE holm_ray ray_to_grid(const holm_grid *grid, const holm_ray *ray) {
    return (holm_ray){point_to_grid(grid, ray->from), point_to_grid(grid, ray->to)};
}

static inline holm_rect grid_cells(const holm_grid *grid) {
    const int far = ENDLESS_RECT_CELLS;
    return grid->x.first ? (holm_rect){-far, -far, 2 * far, 2 * far}
                         : (holm_rect){0, 0, grid->x.cells, grid->z.cells};
}

static inline holm_area area_of_cells(const holm_grid *grid, holm_rect cells) {
    return (holm_area){axis_to_world(&grid->x, cells.column), axis_to_world(&grid->z, cells.row),
                       axis_to_world(&grid->x, cells.column + cells.columns),
                       axis_to_world(&grid->z, cells.row + cells.rows)};
}

/* A patch's cells, in the terrain's. Patches on the far edges may be smaller than the rest. */
holm_rect holm_patch_cells(const holm_grid *grid, int column, int row);

/* The cells that have a corner in a rectangle of samples. */
holm_rect holm_cells_touching(const holm_grid *grid, holm_rect samples);

bool holm_check_area(holm_area area, holm_error *error);

/* See holm_cells_in. */
holm_rect holm_cells_overlapping(const holm_grid *grid, holm_area area);

/* The cells that queries and meshes in an area can read. Empty if the area is off the terrain. */
holm_rect holm_cells_around(const holm_grid *grid, holm_area area);

/* The patches that hold a rectangle of cells. */
static inline holm_rect patches_of(holm_rect cells) {
    if (!area_of(cells))
        return (holm_rect){0};
    int column = patch_of(cells.column), row = patch_of(cells.row);
    return (holm_rect){column, row, patch_of(cells.column + cells.columns - 1) - column + 1,
                       patch_of(cells.row + cells.rows - 1) - row + 1};
}

#endif
