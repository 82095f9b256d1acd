/* The rectangle of a cell map that a caller asks for. */
#ifndef HOLM_MAP_CALL_H
#define HOLM_MAP_CALL_H

#include "mesh/mesh_call.h"
#include "terrain/cells.h"
#include "terrain/region.h"

/* Fills in an unset rectangle. `result` is whatever the caller must have given. */
static inline bool settle_map_cells(const holm_terrain *terrain, holm_rect *cells,
                                    const void *result, holm_error *error) {
    holm_rect patches;
    if (terrain && is_unset(*cells))
        *cells = public_cells(terrain);
    return holm_find_region(terrain, *cells, CELLS, result, &patches, error) &&
           holm_require_cell_map(terrain, error) &&
           (area_of(*cells) || FAIL(error, HOLM_ERROR_ARGUMENT, "a rectangle of %dx%d has no cells",
                                    cells->columns, cells->rows));
}

/* The patch that holds a map cell and its eight neighbours. */
HOT_INLINE const holm_patch *patch_of_map_cell(const holm_terrain *terrain, int column, int row) {
    return patch_over(terrain, column << MAP_SHIFT, row << MAP_SHIFT);
}

#endif
