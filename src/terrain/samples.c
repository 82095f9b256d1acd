/* Rectangles of samples, in and out. */
#include "terrain/region.h"

/* The samples that a patch shares with a rectangle: as the patch counts them, and where they start
 * in the rectangle's array. */
static holm_rect shared_samples(const holm_patch *patch, holm_rect rect, size_t *first) {
    holm_rect part = holm_intersect(rect, patch_samples(patch));
    *first = index_in(rect, part.column, part.row);
    return from_corner(patch, part);
}

bool holm_read_samples(const holm_terrain *terrain, holm_rect samples, uint16_t *out,
                       holm_error *error) {
    holm_rect patches;
    if (!holm_find_region(terrain, samples, SAMPLES_TO_READ, out, &patches, error))
        return false;
    for (int i = 0; i < (int)area_of(patches); i++) {
        const holm_patch *patch = patch_in(terrain, patches, i);
        size_t first;
        holm_rect part = shared_samples(patch, samples, &first);
        holm_patch_read(patch, part, out + first, (size_t)samples.columns);
    }
    return true;
}

bool holm_read_heights(const holm_terrain *terrain, holm_rect samples, float *out,
                       holm_error *error) {
    holm_rect patches;
    if (!holm_find_region(terrain, samples, SAMPLES_TO_READ, out, &patches, error))
        return false;
    for (int i = 0; i < (int)area_of(patches); i++) {
        const holm_patch *patch = patch_in(terrain, patches, i);
        size_t first;
        holm_rect part = shared_samples(patch, samples, &first);
        float *heights = out + first;
        for (int row = 0; row < part.rows; row++, heights += samples.columns) {
            uint16_t line[PATCH_SAMPLES];
            holm_patch_read(patch, (holm_rect){part.column, part.row + row, part.columns, 1}, line,
                            0);
            for (int column = 0; column < part.columns; column++)
                heights[column] = (float)steps_to_height(&terrain->grid, line[column]);
        }
    }
    return true;
}

bool holm_write_samples(holm_terrain *terrain, holm_rect samples, const uint16_t *in,
                        holm_error *error) {
    holm_rect patches;
    if (!holm_find_region(terrain, samples, SAMPLES_TO_WRITE, in, &patches, error))
        return false;
    holm_change change = {holm_cells_touching(&terrain->grid, samples), HOLM_CHANGED_HEIGHTS};
    for (int i = 0; i < (int)area_of(patches); i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        size_t first;
        holm_rect part = shared_samples(patch, samples, &first);
        holm_withdraw_patch(terrain, patch);
        holm_patch_write(patch, part, in + first, (size_t)samples.columns);
        holm_refresh_patch(patch, terrain->cpu);
        holm_publish_patch(terrain, patch, change);
    }
    return true;
}
