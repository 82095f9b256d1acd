/* Rectangles written with no editor. */
#include "base/error.h"
#include "edit/reshape.h"
#include "stream/fetch.h"
#include "terrain/region.h"

static bool fetch_samples(holm_terrain *terrain, holm_rect samples, holm_rect patches,
                          holm_error *error) {
    if (area_of(holm_intersect(samples, editable_samples(terrain))) != area_of(samples))
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "an endless terrain's outermost samples cannot change");
    bool ok = holm_fetch_patches(terrain, patches, error);
    for (int i = 0; ok && i < (int)area_of(patches); i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        ok = holm_may_change(terrain, patch, NULL, error) &&
             holm_own_plane(patch, SAMPLES_PLANE, &terrain->heap, error);
    }
    return ok;
}

/* With no draft, so that writing a whole terrain does not need room for two. */
bool holm_write_samples(holm_terrain *terrain, holm_rect samples, const uint16_t *in,
                        holm_error *error) {
    if (!holm_check_region(terrain, samples, SAMPLES, in, error) ||
        !holm_refuse_cell_map(terrain, "samples to write", error))
        return false;
    holm_change change = {holm_cells_touching(&terrain->grid, samples), HOLM_CHANGED_HEIGHTS};
    holm_rect patches = patches_of(change.cells);
    bool ok = fetch_samples(terrain, samples, patches, error);
    for (int i = 0; ok && i < (int)area_of(patches); i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        holm_rect part = holm_intersect(samples, patch_samples(patch));
        holm_count_patch(terrain, patch, -1);
        holm_begin_plane_change(terrain, patch, SAMPLES_PLANE, from_corner(patch, part));
        holm_patch_write(patch, from_corner(patch, part),
                         in + index_in(samples, part.column, part.row), (size_t)samples.columns);
        holm_end_plane_change(terrain, patch, SAMPLES_PLANE, from_corner(patch, part));
        holm_count_patch(terrain, patch, 1);
        holm_publish_patch(terrain, patch, change);
    }
    trim_cache(terrain);
    return ok;
}

static bool write_cells(holm_terrain *terrain, plane_kind plane, holm_rect cells, const uint8_t *in,
                        holm_error *error) {
    if (!holm_check_region(terrain, cells, CELLS, in, error) ||
        (plane != HOLES_PLANE &&
         !holm_refuse_cell_map(terrain, plane == WEIGHTS_PLANE ? "weights" : "cleared cells",
                               error)))
        return false;
    holm_rect patches = patches_under(terrain, is_cell_map(terrain) ? MAP_PLANE : plane, cells);
    holm_draft draft = {.terrain = terrain};
    bool ok = holm_fetch_patches(terrain, patches, error);
    for (int i = 0; ok && i < (int)area_of(patches); i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        ok = is_cell_map(terrain) ? holm_stage_map_holes(&draft, patch, cells, in, error)
                                  : holm_stage(&draft, patch, plane, cells, in, error);
    }
    holm_finish_draft(&draft, ok);
    trim_cache(terrain);
    return ok;
}

bool holm_write_holes(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                      holm_error *error) {
    return write_cells(terrain, HOLES_PLANE, cells, in, error);
}

bool holm_write_cleared(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                        holm_error *error) {
    return write_cells(terrain, CLEARED_PLANE, cells, in, error);
}

bool holm_write_weights(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                        holm_error *error) {
    return write_cells(terrain, WEIGHTS_PLANE, cells, in, error);
}
