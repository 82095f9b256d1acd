#include "terrain/region.h"

#include "base/error.h"
#include "terrain/cells.h"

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

static bool check_rect(holm_rect rect, holm_rect all, const char *unit, holm_error *error) {
    return (rect.column >= 0 && rect.row >= 0 && rect.columns >= 0 && rect.rows >= 0 &&
            rect.columns <= all.columns - rect.column && rect.rows <= all.rows - rect.row) ||
           FAIL(error, HOLM_ERROR_ARGUMENT,
                "%dx%d %s at column %d, row %d are not inside the terrain's %dx%d", rect.columns,
                rect.rows, unit, rect.column, rect.row, all.columns, all.rows);
}

bool holm_find_cells(const holm_terrain *terrain, holm_rect cells, const void *array,
                     holm_rect *patches, holm_error *error) {
    if (terrain && !check_rect(cells, public_cells(terrain), "cells", error))
        return false;
    return holm_find_region(terrain, terrain ? to_grid(terrain, cells) : cells, CELLS, array,
                            patches, error);
}

bool holm_find_region(const holm_terrain *terrain, holm_rect rect, holm_region_kind kind,
                      const void *array, holm_rect *patches, holm_error *error) {
    if (!terrain || !array)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the array is NULL");
    if (!check_rect(rect, kind == CELLS ? all_cells(terrain) : all_samples(terrain),
                    kind == CELLS ? "cells" : "samples", error))
        return false;
    *patches = patches_of(kind == CELLS              ? rect
                          : kind == SAMPLES_TO_WRITE ? holm_cells_touching(&terrain->grid, rect)
                                                     : cells_to_read(terrain, rect));
    for (int i = 0; i < (int)area_of(*patches); i++) {
        if (!holm_require_loaded(patch_in(terrain, *patches, i), error))
            return false;
    }
    return true;
}

static bool read_plane(const holm_terrain *terrain, plane_kind plane, holm_rect rect, void *out,
                       holm_error *error) {
    holm_rect patches;
    if (plane == SAMPLES_PLANE
            ? !holm_find_region(terrain, rect, SAMPLES_TO_READ, out, &patches, error)
            : !holm_find_cells(terrain, rect, out, &patches, error))
        return false;
    if (plane == WEIGHTS_PLANE && !holm_refuse_cell_map(terrain, "weights", error))
        return false;
    for (int i = 0; i < (int)area_of(patches); i++)
        holm_read_plane(terrain, patch_in(terrain, patches, i), plane, rect, out);
    return true;
}

bool holm_read_samples(const holm_terrain *terrain, holm_rect samples, uint16_t *out,
                       holm_error *error) {
    return read_plane(terrain, SAMPLES_PLANE, samples, out, error);
}

bool holm_read_holes(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                     holm_error *error) {
    return read_plane(terrain, HOLES_PLANE, cells, out, error);
}

bool holm_read_weights(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                       holm_error *error) {
    return read_plane(terrain, WEIGHTS_PLANE, cells, out, error);
}

bool holm_read_heights(const holm_terrain *terrain, holm_rect samples, float *out,
                       holm_error *error) {
    holm_rect patches;
    if (!holm_find_region(terrain, samples, SAMPLES_TO_READ, out, &patches, error))
        return false;
    for (int i = 0; i < (int)area_of(patches); i++) {
        const holm_patch *patch = patch_in(terrain, patches, i);
        holm_rect part = holm_intersect(samples, patch_samples(patch));
        for (int row = part.row; row < part.row + part.rows; row++) {
            uint16_t line[PATCH_SAMPLES];
            holm_patch_read(
                patch, from_corner(patch, (holm_rect){part.column, row, part.columns, 1}), line, 0);
            float *heights = out + index_in(samples, part.column, row);
            for (int column = 0; column < part.columns; column++)
                heights[column] = (float)steps_to_height(&terrain->grid, line[column]);
        }
    }
    return true;
}

/* With no draft, so that writing a whole terrain does not need room for two. */
bool holm_write_samples(holm_terrain *terrain, holm_rect samples, const uint16_t *in,
                        holm_error *error) {
    holm_rect patches;
    if (!holm_find_region(terrain, samples, SAMPLES_TO_WRITE, in, &patches, error) ||
        !holm_refuse_cell_map(terrain, "samples to write", error))
        return false;
    for (int i = 0; i < (int)area_of(patches); i++) {
        if (!holm_own_plane(patch_in(terrain, patches, i), SAMPLES_PLANE, &terrain->heap, error))
            return false;
    }
    holm_change change = {holm_cells_touching(&terrain->grid, samples), HOLM_CHANGED_HEIGHTS};
    for (int i = 0; i < (int)area_of(patches); i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        holm_rect part = holm_intersect(samples, patch_samples(patch));
        holm_count_patch(terrain, patch, -1);
        holm_begin_plane_change(patch, SAMPLES_PLANE, from_corner(patch, part), terrain->cpu);
        holm_patch_write(patch, from_corner(patch, part),
                         in + index_in(samples, part.column, part.row), (size_t)samples.columns);
        holm_end_plane_change(patch, SAMPLES_PLANE, from_corner(patch, part), terrain->cpu);
        holm_count_patch(terrain, patch, 1);
        holm_publish_patch(terrain, patch, change);
    }
    return true;
}

static bool write_cells(holm_terrain *terrain, plane_kind plane, holm_rect cells, const uint8_t *in,
                        holm_error *error) {
    holm_rect patches;
    if (!holm_find_cells(terrain, cells, in, &patches, error))
        return false;
    if (is_cell_map(terrain))
        return plane == HOLES_PLANE ? holm_write_map_holes(terrain, cells, in, error)
                                    : holm_refuse_cell_map(terrain, "weights", error);
    holm_draft draft = {.terrain = terrain};
    bool ok = true;
    for (int i = 0; ok && i < (int)area_of(patches); i++)
        ok = holm_stage(&draft, patch_in(terrain, patches, i), plane, cells, in, error);
    return holm_finish_draft(&draft, ok);
}

bool holm_write_holes(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                      holm_error *error) {
    return write_cells(terrain, HOLES_PLANE, cells, in, error);
}

bool holm_write_weights(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                        holm_error *error) {
    return write_cells(terrain, WEIGHTS_PLANE, cells, in, error);
}
