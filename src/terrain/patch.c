#include "terrain/patch.h"

#include <string.h>

static void copy_rows(uint16_t *to, size_t to_pitch, const uint16_t *from, size_t from_pitch,
                      holm_rect size) {
    for (int row = 0; row < size.rows; row++, to += to_pitch, from += from_pitch) {
        /* The usual width is spelled out, so that it compiles to a few moves. */
        if (size.columns == STRIP_PITCH)
            memcpy(to, from, STRIP_PITCH * sizeof *to);
        else
            memcpy(to, from, (size_t)size.columns * sizeof *to);
    }
}

/* The part of a rectangle that a strip holds, and where that starts. NULL if there is none. */
static uint16_t *strip_part(const holm_patch *patch, int strip, holm_rect samples,
                            holm_rect *part) {
    int first = strip * STRIP_CELLS;
    *part = holm_intersect(samples, (holm_rect){first, 0, STRIP_PITCH, PATCH_SAMPLES});
    return area_of(*part) ? cell_corner(patch, first, part->row) + (part->column - first) : NULL;
}

void holm_patch_read(const holm_patch *patch, holm_rect samples, uint16_t *out, size_t pitch) {
    for (int strip = first_strip(samples); strip < end_strip(patch, samples); strip++) {
        holm_rect part;
        const uint16_t *from = strip_part(patch, strip, samples, &part);
        if (from)
            copy_rows(out + (part.column - samples.column), pitch, from, STRIP_PITCH, part);
    }
}

/* Repeats the terrain's last column to the end of its strip, so that whole leaves can be read, and
 * its last row of blocks once more. */
static void repeat_far_edges(holm_patch *patch, holm_rect samples) {
    int last_strip = (strip_count(patch) - 1) * STRIP_CELLS;
    int last = patch->sample_columns - 1 - last_strip, end_row = samples.row + samples.rows;
    if (last < STRIP_CELLS && samples.column + samples.columns == patch->sample_columns) {
        for (int row = samples.row; row < end_row; row++) {
            uint16_t *line = cell_corner(patch, last_strip, row);
            for (int i = last + 1; i < STRIP_PITCH; i++)
                line[i] = line[last];
        }
    }
    if (end_row != patch->sample_rows || end_row > patch->cells.rows)
        return;
    for (int column = 0; column <= last_strip; column += STRIP_CELLS)
        memcpy(cell_corner(patch, column, end_row), cell_corner(patch, column, end_row - 1),
               STRIP_PITCH * sizeof *patch->samples);
}

void holm_patch_write(holm_patch *patch, holm_rect samples, const uint16_t *in, size_t pitch) {
    for (int strip = first_strip(samples); strip < end_strip(patch, samples); strip++) {
        holm_rect part;
        uint16_t *to = strip_part(patch, strip, samples, &part);
        if (to)
            copy_rows(to, STRIP_PITCH, in + (part.column - samples.column), pitch, part);
    }
    repeat_far_edges(patch, samples);
}

/* The samples of a cell map then agree too. */
static bool maps_agree(const holm_patch *a, const holm_patch *b) {
    holm_rect both = holm_intersect(a->map, b->map);
    bool agree = true;
    for (int row = both.row; row < both.row + both.rows; row++)
        agree &= !memcmp(a->map_cells + index_in(a->map, both.column, row),
                         b->map_cells + index_in(b->map, both.column, row),
                         (size_t)both.columns * sizeof *a->map_cells);
    return agree;
}

bool holm_meets_left(const holm_patch *patch, const holm_patch *left) {
    if (!patch->samples || !left->samples)
        return true;
    if (patch->map_cells)
        return maps_agree(patch, left);
    int differences = 0;
    for (int row = 0; row <= patch->cells.rows; row++)
        differences |= cell_corner(patch, 0, row)[0] ^ cell_corner(left, PATCH_CELLS - 1, row)[1];
    return !differences;
}

bool holm_meets_above(const holm_patch *patch, const holm_patch *above) {
    if (!patch->samples || !above->samples)
        return true;
    if (patch->map_cells)
        return maps_agree(patch, above);
    for (int column = 0; column < patch->cells.columns; column += STRIP_CELLS) {
        const uint16_t *ours = cell_corner(patch, column, 0);
        if (memcmp(ours, cell_corner(above, column, PATCH_CELLS), STRIP_PITCH * sizeof *ours) != 0)
            return false;
    }
    return true;
}
