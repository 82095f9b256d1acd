#include "terrain/region.h"

#include "base/error.h"
#include "terrain/cells.h"

/* The fewest cells whose corners are all of some samples. A single column or row on a border
 * belongs to the cells on either side, so it takes those that are loaded. */
static holm_rect cells_to_read(const holm_terrain *terrain, holm_rect samples) {
    if (!area_of(samples) || is_blocks(terrain))
        return samples;
    holm_rect all = all_cells(terrain);
    holm_rect cells = {0, 0, max_int(samples.columns - 1, 1), max_int(samples.rows - 1, 1)};
    for (int side = 0; side < 4; side++) {
        cells.column = clamp_int(samples.column - (side & 1 && samples.columns == 1), all.column,
                                 all.column + all.columns - 1);
        cells.row = clamp_int(samples.row - (side & 2 && samples.rows == 1), all.row,
                              all.row + all.rows - 1);
        if (patch_over(terrain, cells.column, cells.row)->samples)
            break;
    }
    return cells;
}

bool holm_check_region(const holm_terrain *terrain, holm_rect rect, holm_region_kind kind,
                       const void *array, holm_error *error) {
    if (!terrain || !array)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the array is NULL");
    holm_rect all = kind == SAMPLES      ? all_samples(terrain)
                    : kind == GRID_CELLS ? all_cells(terrain)
                                         : public_cells(terrain);
    const char *unit = kind == SAMPLES ? "samples" : "cells";
    if (rect.column >= all.column && rect.row >= all.row && rect.columns >= 0 && rect.rows >= 0 &&
        (int64_t)rect.column + rect.columns <= all.column + all.columns &&
        (int64_t)rect.row + rect.rows <= all.row + all.rows)
        return wide_area_of(rect) <= SIZE_MAX / HOLM_MAX_LAYERS ||
               FAIL(error, HOLM_ERROR_LIMIT, "%dx%d %s are too many for one array", rect.columns,
                    rect.rows, unit);
    if (is_endless(terrain))
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "%dx%d %s at column %d, row %d are not within the limit of %d either way",
                    rect.columns, rect.rows, unit, rect.column, rect.row, ENDLESS_RECT_CELLS);
    return FAIL(error, HOLM_ERROR_ARGUMENT,
                "%dx%d %s at column %d, row %d are not inside the terrain's %dx%d", rect.columns,
                rect.rows, unit, rect.column, rect.row, all.columns, all.rows);
}

static holm_rect cells_of(const holm_terrain *terrain, holm_rect rect, holm_region_kind kind) {
    return kind == SAMPLES      ? cells_to_read(terrain, rect)
           : kind == GRID_CELLS ? rect
                                : to_grid(terrain, rect);
}

static bool require_patches(const holm_terrain *terrain, holm_rect patches, holm_error *error) {
    for (int row = patches.row; row < patches.row + patches.rows; row++) {
        for (int column = patches.column; column < patches.column + patches.columns; column++) {
            if (!patch_at(terrain, column, row)->samples)
                return holm_fail_not_loaded(column * PATCH_CELLS, row * PATCH_CELLS, error);
        }
    }
    return true;
}

bool holm_find_region(const holm_terrain *terrain, holm_rect rect, holm_region_kind kind,
                      const void *array, holm_rect *patches, holm_error *error) {
    if (!holm_check_region(terrain, rect, kind, array, error))
        return false;
    *patches = patches_of(cells_of(terrain, rect, kind));
    return require_patches(terrain, *patches, error);
}

bool holm_read_region(const holm_terrain *terrain, plane_kind plane, zone_stage stage,
                      holm_rect rect, void *out, holm_error *error) {
    holm_region_kind kind = plane == SAMPLES_PLANE ? SAMPLES : CELLS;
    if (!holm_check_region(terrain, rect, kind, out, error))
        return false;
    holm_rect cells = cells_of(terrain, rect, kind);
    if ((!is_endless(terrain) && !require_patches(terrain, patches_of(cells), error)) ||
        (plane == WEIGHTS_PLANE && !holm_refuse_cell_map(terrain, "weights", error)))
        return false;
    return holm_compute_plane(terrain, plane, stage, cells, rect, out) ||
           FAIL(error, HOLM_ERROR_NOT_LOADED,
                "the ground at column %d, row %d is not loaded, and cannot be computed: the host's "
                "store has its edits, or the generator failed",
                rect.column, rect.row);
}

bool holm_read_samples(const holm_terrain *terrain, holm_rect samples, uint16_t *out,
                       holm_error *error) {
    return holm_read_region(terrain, SAMPLES_PLANE, AFTER_ZONES, samples, out, error);
}

bool holm_read_holes(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                     holm_error *error) {
    return holm_read_region(terrain, HOLES_PLANE, AFTER_ZONES, cells, out, error);
}

bool holm_read_cleared(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                       holm_error *error) {
    return holm_read_region(terrain, CLEARED_PLANE, AFTER_ZONES, cells, out, error);
}

bool holm_read_weights(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                       holm_error *error) {
    return holm_read_region(terrain, WEIGHTS_PLANE, AFTER_ZONES, cells, out, error);
}

/* The samples are read into the front of the array, and spread out from its end. */
bool holm_read_heights(const holm_terrain *terrain, holm_rect samples, float *out,
                       holm_error *error) {
    enum { RUN = 1024 };
    if (!holm_read_samples(terrain, samples, (uint16_t *)(void *)out, error))
        return false;
    for (size_t end = area_of(samples); end;) {
        uint16_t run[RUN];
        size_t count = end < RUN ? end : RUN;
        end -= count;
        memcpy(run, (char *)out + end * sizeof *run, count * sizeof *run);
        for (size_t i = 0; i < count; i++)
            out[end + i] = (float)steps_to_height(&terrain->grid, run[i]);
    }
    return true;
}
