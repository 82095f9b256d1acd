/* Ground of an endless terrain that may not be in memory, a square at a time. */
#include "terrain/draft.h"
#include "terrain/squares.h"
#include "terrain/weights.h"

enum { SQUARE_AREA = SQUARE_CELLS * SQUARE_CELLS };

bool holm_generate_ground(const holm_terrain *terrain, holm_rect cells, ground_arrays ground) {
    const holm_generator *source = &terrain->generator;
    if (ground.holes)
        memset(ground.holes, 0, area_of(cells));
    if (ground.cleared)
        memset(ground.cleared, 0, area_of(cells));
    if (ground.weights && !source->has_weights)
        memset(ground.weights, 0, area_of(cells) * (size_t)terrain->settings.layer_count);
    return source->fill(source->context, cells, ground.samples,
                        source->has_weights ? ground.weights : NULL);
}

static bool is_edited(const patch_notes *notes, plane_kind plane, holm_rect cells) {
    return notes->home.kind != HOME_NONE &&
           notes->edited.rows[plane][within_patch(cells.row) / SQUARE_CELLS] >>
                   within_patch(cells.column) / SQUARE_CELLS &
               1;
}

static void put_samples(const holm_terrain *terrain, zone_stage stage, holm_rect samples,
                        const uint16_t *from, holm_rect rect, uint16_t *out) {
    uint16_t levelled[STRIP_PITCH * STRIP_PITCH];
    holm_rect pitched = {samples.column, samples.row, STRIP_PITCH, samples.rows};
    holm_copy_rect(samples, sizeof *from, levelled, pitched, from, samples);
    if (stage == AFTER_ZONES)
        holm_level_samples(terrain, samples, levelled);
    holm_copy_rect(holm_intersect(samples, rect), sizeof *out, out, rect, levelled, pitched);
}

static void put_weights(const holm_terrain *terrain, holm_rect cells, const uint8_t *planes,
                        holm_rect rect, uint8_t *out) {
    size_t layer_count = (size_t)terrain->settings.layer_count;
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        uint8_t *line = out + index_in(rect, cells.column, row) * layer_count;
        for (size_t i = 0; i < (size_t)cells.columns; i++, planes++) {
            for (size_t layer = 0; layer < layer_count; layer++)
                line[i * layer_count + layer] = planes[layer * area_of(cells)];
        }
        holm_normalise_weights(line, (size_t)cells.columns, layer_count, false);
    }
}

static bool compute_square(const holm_terrain *terrain, const holm_patch *patch, plane_kind plane,
                           zone_stage stage, holm_rect cells, holm_rect rect, void *out) {
    uint16_t samples[STRIP_PITCH * STRIP_PITCH];
    uint8_t bytes[SQUARE_AREA * HOLM_MAX_LAYERS];
    ground_arrays ground = {samples, plane == HOLES_PLANE ? bytes : NULL,
                            plane == WEIGHTS_PLANE ? bytes : NULL,
                            plane == CLEARED_PLANE ? bytes : NULL};
    if (patch != &holm_absent_patch && is_edited(notes_of(terrain, patch), plane, cells)) {
        const patch_home *home = &notes_of(terrain, patch)->home;
        if (!home->bytes || !holm_generate_ground(terrain, cells, ground) ||
            !holm_overlay_squares(terrain,
                                  (byte_reader){home->bytes, home->bytes + home->size, false},
                                  cells, ground))
            return false;
    } else if (is_flag_plane(plane)) {
        memset(bytes, 0, area_of(cells));
    } else if (!holm_generate_ground(terrain, cells, ground)) {
        return false;
    }
    if (plane == SAMPLES_PLANE)
        put_samples(terrain, stage, samples_of(cells), samples, rect, out);
    else if (plane == WEIGHTS_PLANE)
        put_weights(terrain, cells, bytes, rect, out);
    else
        holm_copy_rect(cells, 1, out, rect, bytes, cells);
    return true;
}

static bool compute_in_patch(const holm_terrain *terrain, const holm_patch *patch, plane_kind plane,
                             zone_stage stage, holm_rect cells, holm_rect rect, void *out) {
    add_atomically(&terrain->cache->computed, 1);
    if (patch != &holm_absent_patch && notes_of(terrain, patch)->is_unmatched)
        return false;
    for (int row = cells.row & -SQUARE_CELLS; row < cells.row + cells.rows; row += SQUARE_CELLS) {
        for (int column = cells.column & -SQUARE_CELLS; column < cells.column + cells.columns;
             column += SQUARE_CELLS) {
            holm_rect square = {column, row, SQUARE_CELLS, SQUARE_CELLS};
            if (!compute_square(terrain, patch, plane, stage, holm_intersect(square, cells), rect,
                                out))
                return false;
        }
    }
    return true;
}

bool holm_compute_plane(const holm_terrain *terrain, plane_kind plane, zone_stage stage,
                        holm_rect cells, holm_rect rect, void *out) {
    holm_rect patches = patches_of(cells);
    for (int row = patches.row; row < patches.row + patches.rows; row++) {
        for (int column = patches.column; column < patches.column + patches.columns; column++) {
            const holm_patch *patch = patch_at(terrain, column, row);
            holm_rect all = {column * PATCH_CELLS, row * PATCH_CELLS, PATCH_CELLS, PATCH_CELLS};
            if (patch->samples && plane == SAMPLES_PLANE && stage == AFTER_ZONES)
                holm_read_surface(patch, rect, out);
            else if (patch->samples)
                holm_read_plane(terrain, patch, plane, rect, out);
            else if (!is_endless(terrain) ||
                     !compute_in_patch(terrain, patch, plane, stage, holm_intersect(cells, all),
                                       rect, out))
                return false;
        }
    }
    return true;
}

bool holm_compute_source(const holm_terrain *terrain, const holm_patch *patch, plane_kind plane,
                         holm_rect rect, void *out) {
    holm_rect cells = plane == SAMPLES_PLANE ? holm_cells_touching(&terrain->grid, rect) : rect;
    return compute_in_patch(terrain, &holm_absent_patch, plane, BEFORE_ZONES,
                            holm_intersect(cells, patch->cells), rect, out);
}
