#include "query/sketch.h"

#include "terrain/squares.h"

bool holm_sketch_holes(const holm_terrain *terrain, holm_rect cells, int patch_column,
                       int patch_row, holm_patch *patch) {
    uint8_t holes[SQUARE_CELLS * SQUARE_CELLS];
    int column = cells.column - patch_column, row = cells.row - patch_row;
    patch->summary.hole_squares = 0;
    if (!terrain->totals.with_holes)
        return true;
    if (!holm_compute_plane(terrain, HOLES_PLANE, AFTER_ZONES, cells, cells, holes))
        return false;
    patch->summary.hole_squares = (uint16_t)(1 << child_over(PATCH_LEVELS, column, row));
    memset(patch->holes, 0, HOLE_SQUARE * sizeof *patch->holes);
    for (int i = 0; i < (int)area_of(cells); i++)
        patch->holes[(row + i / cells.columns) % HOLE_SQUARE] |=
            (uint64_t)(holes[i] != 0) << (column + i % cells.columns) % HOLE_SQUARE;
    return true;
}

static holm_axis axis_from(holm_axis axis, int first) {
    axis.origin = axis_to_world(&axis, first);
    axis.first = 0;
    axis.cells = SKETCH_CELLS;
    axis.patches = 1;
    return axis;
}

static void start_sketch(const holm_terrain *terrain, sketch *out) {
    holm_terrain *small = &out->terrain;
    small->grid = terrain->grid;
    small->grid.x = axis_from(terrain->grid.x, out->column);
    small->grid.z = axis_from(terrain->grid.z, out->row);
    small->patches = &out->patch;
    small->map = NULL;
    small->totals.with_holes = terrain->totals.with_holes;
    small->settings = terrain->settings;
    out->patch =
        (holm_patch){.samples = out->samples,
                     .holes = out->holes,
                     .weights = out->weights,
                     .summary.layers = (uint16_t)((1 << terrain->settings.layer_count) - 1),
                     .cells = {0, 0, SKETCH_CELLS, SKETCH_CELLS}};
}

bool holm_sketch_around(const holm_terrain *terrain, sketch_purpose purpose, spot *at,
                        sketch *out) {
    /* Even, so that alternating diagonals stay as they are. */
    out->column = (at->column - 1) & ~1;
    out->row = (at->row - 1) & ~1;
    start_sketch(terrain, out);
    holm_rect cells = widened((holm_rect){at->column, at->row, 1, 1},
                              purpose != FOR_HEIGHT || terrain->totals.with_holes);
    holm_rect all = {out->column, out->row, SKETCH_CELLS, SKETCH_CELLS};
    holm_rect strip = {out->column, out->row, STRIP_PITCH, SKETCH_CELLS + 1};
    *at = (spot){&out->patch, at->column - out->column, at->row - out->row, at->x, at->z};
    return holm_compute_plane(terrain, SAMPLES_PLANE, AFTER_ZONES, cells, strip, out->samples) &&
           holm_sketch_holes(terrain, cells, out->column, out->row, &out->patch) &&
           (purpose != FOR_SURFACE ||
            holm_compute_plane(terrain, WEIGHTS_PLANE, AFTER_ZONES, cells, all, out->weights));
}
