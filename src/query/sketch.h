/* A few cells of an endless terrain, as a bounded one on the stack. It is the same whether they are
 * in memory or computed, so a query that is answered on it is too. */
#ifndef HOLM_SKETCH_H
#define HOLM_SKETCH_H

#include "query/cell.h"

enum { SKETCH_CELLS = 4 };

typedef struct {
    holm_terrain terrain; /* only what point queries read is filled */
    holm_patch patch;
    int column, row; /* of its corner, in the endless terrain */
    uint16_t samples[STRIP_PITCH * (SKETCH_CELLS + 1)];
    uint64_t holes[HOLE_SQUARE];
    uint8_t weights[SKETCH_CELLS * SKETCH_CELLS * HOLM_MAX_LAYERS];
} sketch;

/* Sketches a spot's cell, with those around it if their holes or colours may matter, and moves the
 * spot onto the sketch. False if that ground cannot be computed. */
typedef enum { FOR_HEIGHT, FOR_HIT, FOR_SURFACE } sketch_purpose;
bool holm_sketch_around(const holm_terrain *terrain, sketch_purpose purpose, spot *at, sketch *out);

/* Gives a patch on the stack, whose corner is at that cell, the holes of some cells that lie in one
 * of its squares of holes. */
bool holm_sketch_holes(const holm_terrain *terrain, holm_rect cells, int patch_column,
                       int patch_row, holm_patch *patch);

/* HOLM_NOT_LOADED for a hole too, whose rim only a sketch can settle. */
HOT_INLINE holm_answer locate_endless(const holm_terrain *terrain, double x, double z, spot *at) {
    const holm_grid *grid = &terrain->grid;
    if (!axis_contains(&grid->x, x) || !axis_contains(&grid->z, z))
        return HOLM_MISS;
    double grid_x = axis_to_grid(&grid->x, x), grid_z = axis_to_grid(&grid->z, z);
    *at = spot_in_any(terrain, round_down(grid_x), round_down(grid_z), grid_x, grid_z);
    return at->patch->samples && !spot_is_hole(terrain, at) ? HOLM_HIT : HOLM_NOT_LOADED;
}

#endif
