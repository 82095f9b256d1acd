/* The ground as objects and grass see it: the same whether it is in memory or has to be computed.
 */
#ifndef HOLM_SCATTER_GROUND_H
#define HOLM_SCATTER_GROUND_H

#include "query/cell.h"
#include "terrain/cells.h"
#include "terrain/squares.h"
#include "terrain/weights.h"

/* Of a cell map too. −∞ if there is no water. */
double holm_water_level(const holm_terrain *terrain);

/* Each has a bit for each layer, or each kind of a cell map. */
typedef struct {
    uint64_t may_be_water, may_be_dry;
    uint64_t plain; /* dry, with nothing on it */
} material_sets;

material_sets holm_sort_materials(const holm_terrain *terrain);

/* −1 if there is none of that name. */
int holm_find_material(const holm_terrain *terrain, const char *name);

/* Refuses cells that are not loaded, unless the terrain is endless. */
bool holm_require_ground(const holm_terrain *terrain, holm_rect cells, holm_error *error);

/* As a height query does, but with no patch. False if the place is not in those cells. */
HOT_INLINE bool find_spot(const holm_grid *grid, holm_rect cells, double x, double z, spot *at) {
    double grid_x = axis_to_grid(&grid->x, x), grid_z = axis_to_grid(&grid->z, z);
    if (!(grid_x >= cells.column && grid_x < cells.column + cells.columns && grid_z >= cells.row &&
          grid_z < cells.row + cells.rows))
        return false;
    int column = round_down(grid_x), row = round_down(grid_z);
    *at = (spot){NULL, column, row, grid_x - column, grid_z - row};
    return true;
}

/* Reads cells of one patch. If that is not in memory, it computes them a plane at a time. */
typedef struct {
    const holm_terrain *terrain;
    const holm_patch *patch;
    holm_rect cells;   /* the patch's */
    layer_list layers; /* that a cell's weights are for */
    bool has_zones;
    bool has_failed; /* to compute something, and what it gave since means nothing */
    int side;        /* of the squares that it computes: 1, or SQUARE_CELLS to read many cells */
    holm_rect held[PLANES];
    uint16_t samples[STRIP_PITCH * STRIP_PITCH];
    uint8_t weights[SQUARE_CELLS * SQUARE_CELLS * HOLM_MAX_LAYERS];
    uint8_t holes[SQUARE_CELLS * SQUARE_CELLS], cleared[SQUARE_CELLS * SQUARE_CELLS];
} ground_reader;

void holm_start_reading(const holm_terrain *terrain, int patch_column, int patch_row, int side,
                        ground_reader *reader);

/* Gives the cell's values, in rows that are as far apart as a patch's strips have them. */
const void *holm_computed_cell(ground_reader *reader, plane_kind plane, const spot *at);

HOT_INLINE const uint16_t *read_corners(ground_reader *reader, const spot *at) {
    return reader->patch->samples
               ? cell_corner(reader->patch, within_patch(at->column), within_patch(at->row))
               : holm_computed_cell(reader, SAMPLES_PLANE, at);
}

HOT_INLINE const uint8_t *read_weights(ground_reader *reader, const spot *at) {
    return reader->patch->samples ? cell_weights(reader->patch, reader->layers.count,
                                                 within_patch(at->column), within_patch(at->row))
                                  : holm_computed_cell(reader, WEIGHTS_PLANE, at);
}

HOT_INLINE uint16_t read_map_cell(const ground_reader *reader, const spot *at) {
    return packed_cell(reader->patch, at->column >> MAP_SHIFT, at->row >> MAP_SHIFT);
}

/* As a query gives it. */
HOT_INLINE int read_material(ground_reader *reader, const spot *at) {
    if (is_cell_map(reader->terrain))
        return read_map_cell(reader, at) & KIND_BITS;
    return strongest_among(&reader->layers, read_weights(reader, at));
}

typedef struct {
    double y, slope;
    float middle; /* the cell's mean sample */
} ground_shape;

HOT_INLINE ground_shape read_shape(ground_reader *reader, const spot *at) {
    const holm_terrain *terrain = reader->terrain;
    const uint16_t *corners = read_corners(reader, at);
    if (is_blocks(terrain))
        return (ground_shape){steps_to_height(&terrain->grid, *corners), 0, *corners};
    cell_surface cell =
        load_cell(corners, has_main_diagonal(terrain->settings.diagonal, at->column, at->row));
    gradient rise = cell_gradient(&terrain->grid, &cell, at->x, at->z);
    int sum = corners[0] + corners[1] + corners[STRIP_PITCH] + corners[STRIP_PITCH + 1];
    return (ground_shape){steps_to_height(&terrain->grid, cell_height(&cell, at->x, at->z)),
                          sqrt(rise.x * rise.x + rise.z * rise.z), (float)sum * 0.25f};
}

/* A road, or ground that a brush has cleared. */
HOT_INLINE bool read_cleared(ground_reader *reader, const spot *at) {
    return reader->terrain->totals.with_cleared &&
           (reader->patch->samples
                ? is_cleared(reader->patch, within_patch(at->column), within_patch(at->row))
                : *(const uint8_t *)holm_computed_cell(reader, CLEARED_PLANE, at));
}

/* A hole, a portal, or a zone that keeps growth off. */
HOT_INLINE bool read_barred(ground_reader *reader, const spot *at, double x, double z) {
    holm_zone_info zone;
    if (is_cell_map(reader->terrain))
        return read_map_cell(reader, at) & (PORTAL_BIT | HOLE_BIT);
    return (reader->patch->samples
                ? is_hole(reader->patch, within_patch(at->column), within_patch(at->row))
                : *(const uint8_t *)holm_computed_cell(reader, HOLES_PLANE, at)) ||
           (reader->has_zones && holm_zone_at(reader->terrain, x, z, &zone) && !zone.allows_growth);
}

#endif
