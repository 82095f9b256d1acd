/* From what a brush or a road asks for, a row at a time, to staged planes. */
#ifndef HOLM_RESHAPE_H
#define HOLM_RESHAPE_H

#include "edit/editor.h"
#include "terrain/cells.h"

typedef struct {
    /* For one row of samples or of cells. With heights, it changes `values`, which are in steps;
     * otherwise it fills them with the share, from 0 to 1, that each cell gets. */
    void (*fill)(const void *context, holm_rect line, double *values);
    const void *context;
} row_source;

/* Each takes a rectangle of one patch's plane. */
DECLARE_KERNEL(bool, holm_stage_heights,
               (holm_editor * editor, holm_patch *patch, holm_rect samples, row_source source,
                holm_error *error));
DECLARE_KERNEL(bool, holm_stage_paint,
               (holm_editor * editor, holm_patch *patch, holm_rect cells, int layer,
                row_source source, holm_error *error));
DECLARE_KERNEL(bool, holm_stage_flags,
               (holm_editor * editor, holm_patch *patch, plane_kind plane, holm_rect cells,
                bool are_set, row_source source, holm_error *error));

/* Paints kinds, or cuts or fills holes, in a rectangle of a cell map's patch. */
bool holm_stage_cell_brush(holm_editor *editor, holm_patch *patch, holm_rect map,
                           const holm_brush *brush, row_source source, holm_error *error);

/* Metres between a plane's values. */
static inline double plane_spacing(const holm_axis *axis, plane_kind plane) {
    return plane == MAP_PLANE ? axis->spacing * (1 << MAP_SHIFT) : axis->spacing;
}

/* How far along its cell a plane's value stands, on each axis. */
static inline double place_in_cell(const holm_terrain *terrain, plane_kind plane) {
    return plane == SAMPLES_PLANE && !is_blocks(terrain) ? 0 : 0.5;
}

/* An endless terrain shares its outermost with ground that is only ever computed. */
static inline holm_rect editable_samples(const holm_terrain *terrain) {
    return widened(all_samples(terrain), -is_endless(terrain));
}

/* The values of a plane that stand in an area, which is in metres from the terrain's origin. */
holm_rect holm_plane_in(const holm_terrain *terrain, plane_kind plane, holm_area area);

static inline holm_rect patches_under(const holm_terrain *terrain, plane_kind plane,
                                      holm_rect rect) {
    if (plane == MAP_PLANE)
        return patches_round(terrain, rect);
    return patches_of(plane == SAMPLES_PLANE ? holm_cells_touching(&terrain->grid, rect) : rect);
}

/* In metres, near a position that may be in a hole or off the terrain. */
bool holm_height_near(holm_terrain *terrain, double x, double z, double *y, holm_error *error);

/* An endless terrain has no edge to cut an edit short, so one that goes this far, and reaches this
 * far to each side, is refused unless its patches could all be in memory. In metres. */
bool holm_check_way(const holm_terrain *terrain, double length, double reach, holm_error *error);

bool holm_check_layer(const holm_terrain *terrain, int layer, holm_error *error);

/* Past this, in metres, an edit's arithmetic could overflow. */
static inline bool is_sane(double value) {
    return fabs(value) <= 1e30;
}

#endif
