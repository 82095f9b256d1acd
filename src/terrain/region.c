#include "terrain/region.h"

#include "base/error.h"

/* The fewest cells whose corners are all of some samples. A single column or row on a border
 * belongs to the cells on either side, so it takes those that are loaded. */
static holm_rect cells_to_read(const holm_terrain *terrain, holm_rect samples) {
    if (!area_of(samples) || is_blocks(terrain))
        return samples;
    holm_rect cells = {0, 0, max_int(samples.columns - 1, 1), max_int(samples.rows - 1, 1)};
    for (int side = 0; side < 4; side++) {
        cells.column = clamp_int(samples.column - (side & 1 && samples.columns == 1), 0,
                                 terrain->grid.x.cells - 1);
        cells.row =
            clamp_int(samples.row - (side & 2 && samples.rows == 1), 0, terrain->grid.z.cells - 1);
        if (patch_over(terrain, cells.column, cells.row)->samples)
            break;
    }
    return cells;
}

bool holm_find_region(const holm_terrain *terrain, holm_rect rect, holm_region_kind kind,
                      const void *array, holm_rect *patches, holm_error *error) {
    if (!terrain || !array)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the array is NULL");
    bool of_samples = kind != CELLS;
    const holm_axis *x = &terrain->grid.x, *z = &terrain->grid.z;
    int columns = of_samples ? x->samples : x->cells, rows = of_samples ? z->samples : z->cells;
    if (rect.column < 0 || rect.row < 0 || rect.columns < 0 || rect.rows < 0 ||
        rect.columns > columns - rect.column || rect.rows > rows - rect.row)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "%dx%d %s at column %d, row %d are not inside the terrain's %dx%d",
                    rect.columns, rect.rows, of_samples ? "samples" : "cells", rect.column,
                    rect.row, columns, rows);
    *patches = patches_of(kind == CELLS              ? rect
                          : kind == SAMPLES_TO_WRITE ? holm_cells_touching(&terrain->grid, rect)
                                                     : cells_to_read(terrain, rect));
    for (int i = 0; i < (int)area_of(*patches); i++) {
        const holm_patch *patch = patch_in(terrain, *patches, i);
        if (!patch->samples)
            return FAIL(error, HOLM_ERROR_NOT_LOADED,
                        "the patch at column %d, row %d is not loaded", patch->cells.column,
                        patch->cells.row);
    }
    return true;
}

static void release_unshared(holm_heap *heap, const holm_patch *loser, const holm_patch *keeper) {
    if (loser->holes != keeper->holes)
        holm_release(heap, loser->holes, holm_patch_holes_size(loser));
    if (loser->weights != keeper->weights)
        holm_release(heap, loser->weights, holm_patch_weights_size(loser));
}

bool holm_replace_planes(holm_terrain *terrain, holm_change change, holm_redraft *redraft,
                         const void *context, holm_error *error) {
    holm_rect patches = patches_of(change.cells);
    int count = (int)area_of(patches), drafted = 0;
    if (!count)
        return true;
    size_t size = (size_t)count * sizeof(holm_patch);
    holm_patch *drafts = holm_allocate(&terrain->heap, size, error);
    bool ok = drafts != NULL;
    for (; ok && drafted < count; drafted++) {
        drafts[drafted] = *patch_in(terrain, patches, drafted);
        ok = !drafts[drafted].samples || redraft(terrain, &drafts[drafted], context, error);
    }
    for (int i = 0; i < drafted; i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        if (!ok || !patch->samples) {
            release_unshared(&terrain->heap, &drafts[i], patch);
            continue;
        }
        holm_withdraw_patch(terrain, patch);
        release_unshared(&terrain->heap, patch, &drafts[i]);
        *patch = drafts[i];
        holm_refresh_patch(patch, terrain->cpu);
        holm_publish_patch(terrain, patch, change);
    }
    holm_release(&terrain->heap, drafts, size);
    return ok;
}
