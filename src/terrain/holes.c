/* Rectangles of holes, in and out. */
#include "terrain/region.h"

#include <string.h>

typedef struct {
    holm_rect cells;
    const uint8_t *holes;
} hole_array;

bool holm_read_holes(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                     holm_error *error) {
    holm_rect patches;
    if (!holm_find_region(terrain, cells, REGION_OF_CELLS, out, &patches, error))
        return false;
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++)
            *out++ = is_hole(patch_over(terrain, column, row), within_patch(column),
                             within_patch(row));
    }
    return true;
}

static bool redraft_holes(holm_terrain *terrain, holm_patch *draft, const void *context,
                          holm_error *error) {
    const hole_array *array = context;
    uint8_t plane[PATCH_CELLS * HOLE_ROW_BYTES] = {0};
    if (draft->holes)
        memcpy(plane, draft->holes, holm_patch_holes_size(draft));
    holm_patch edited = {.holes = plane};
    holm_rect part = holm_intersect(array->cells, draft->cells);
    for (int row = part.row; row < part.row + part.rows; row++) {
        const uint8_t *in = array->holes + index_in(array->cells, part.column, row);
        for (int i = 0; i < part.columns; i++)
            set_hole(&edited, within_patch(part.column + i), within_patch(row), in[i] != 0);
    }

    uint8_t any = 0;
    for (size_t i = 0; i < sizeof plane; i++)
        any |= plane[i];
    draft->summary.has_holes = any != 0;
    draft->holes = any ? holm_allocate(&terrain->heap, holm_patch_holes_size(draft), error) : NULL;
    if (draft->holes)
        memcpy(draft->holes, plane, holm_patch_holes_size(draft));
    return !any || draft->holes;
}

bool holm_write_holes(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                      holm_error *error) {
    holm_rect patches;
    return holm_find_region(terrain, cells, REGION_OF_CELLS, in, &patches, error) &&
           holm_replace_planes(terrain, patches, redraft_holes, &(hole_array){cells, in}, error);
}
