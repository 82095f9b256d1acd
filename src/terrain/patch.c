#include "terrain/patch.h"

#include "terrain/zones.h"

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

/* The part of a rectangle that a strip holds, and where that starts among the samples. */
static ptrdiff_t strip_part(const holm_patch *patch, int strip, holm_rect samples,
                            holm_rect *part) {
    int first = strip * STRIP_CELLS;
    *part = holm_intersect(samples, (holm_rect){first, 0, STRIP_PITCH, PATCH_SAMPLES});
    return cell_corner(patch, first, part->row) - patch->samples + (part->column - first);
}

static void read_strips(const holm_patch *patch, const uint16_t *strips, holm_rect samples,
                        uint16_t *out, size_t pitch) {
    for (int strip = first_strip(samples); strip < end_strip(patch, samples); strip++) {
        holm_rect part;
        ptrdiff_t at = strip_part(patch, strip, samples, &part);
        if (area_of(part))
            copy_rows(out + (part.column - samples.column), pitch, strips + at, STRIP_PITCH, part);
    }
}

void holm_patch_read(const holm_patch *patch, holm_rect samples, uint16_t *out, size_t pitch) {
    read_strips(patch, patch->samples, samples, out, pitch);
}

void holm_patch_read_unzoned(const holm_patch *patch, holm_rect samples, uint16_t *out,
                             size_t pitch) {
    read_strips(patch, patch->unzoned, samples, out, pitch);
}

void holm_read_surface(const holm_patch *patch, holm_rect rect, uint16_t *out) {
    holm_rect part = holm_intersect(rect, patch_samples(patch));
    if (area_of(part))
        holm_patch_read(patch, from_corner(patch, part),
                        out + index_in(rect, part.column, part.row), (size_t)rect.columns);
}

/* Repeats the terrain's last column to the end of its strip, so that whole leaves can be read, and
 * its last row of blocks once more. */
static void repeat_far_edges(const holm_patch *patch, uint16_t *strips, holm_rect samples) {
    int last_strip = strip_count(patch) - 1, end_row = samples.row + samples.rows;
    int last = patch->sample_columns - 1 - last_strip * STRIP_CELLS;
    if (last < STRIP_CELLS && samples.column + samples.columns == patch->sample_columns) {
        for (int row = samples.row; row < end_row; row++) {
            uint16_t *line =
                strips + (size_t)last_strip * strip_size(patch) + (size_t)row * STRIP_PITCH;
            for (int i = last + 1; i < STRIP_PITCH; i++)
                line[i] = line[last];
        }
    }
    if (end_row != patch->sample_rows || end_row > patch->cells.rows)
        return;
    for (int strip = 0; strip <= last_strip; strip++) {
        uint16_t *line = strips + (size_t)strip * strip_size(patch) + (size_t)end_row * STRIP_PITCH;
        memcpy(line, line - STRIP_PITCH, STRIP_PITCH * sizeof *line);
    }
}

void holm_patch_write(holm_patch *patch, holm_rect samples, const uint16_t *in, size_t pitch) {
    for (int strip = first_strip(samples); strip < end_strip(patch, samples); strip++) {
        holm_rect part;
        ptrdiff_t at = strip_part(patch, strip, samples, &part);
        if (area_of(part))
            copy_rows(patch->unzoned + at, STRIP_PITCH, in + (part.column - samples.column), pitch,
                      part);
    }
    repeat_far_edges(patch, patch->unzoned, samples);
}

void holm_level_patch(const holm_terrain *terrain, holm_patch *patch, holm_rect samples) {
    for (int strip = first_strip(samples); strip < end_strip(patch, samples); strip++) {
        for (int done = 0; done < samples.rows; done += STRIP_PITCH) {
            holm_rect part, band = {samples.column, samples.row + done, samples.columns,
                                    min_int(STRIP_PITCH, samples.rows - done)};
            ptrdiff_t at = strip_part(patch, strip, band, &part);
            if (!area_of(part))
                continue;
            copy_rows(patch->samples + at, STRIP_PITCH, patch->unzoned + at, STRIP_PITCH, part);
            part.column += patch->cells.column;
            part.row += patch->cells.row;
            holm_level_samples(terrain, part, patch->samples + at);
        }
    }
    repeat_far_edges(patch, patch->samples, samples);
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
        differences |=
            unzoned_corner(patch, 0, row)[0] ^ unzoned_corner(left, PATCH_CELLS - 1, row)[1];
    return !differences;
}

bool holm_meets_above(const holm_patch *patch, const holm_patch *above) {
    if (!patch->samples || !above->samples)
        return true;
    if (patch->map_cells)
        return maps_agree(patch, above);
    for (int column = 0; column < patch->cells.columns; column += STRIP_CELLS) {
        const uint16_t *ours = unzoned_corner(patch, column, 0);
        if (memcmp(ours, unzoned_corner(above, column, PATCH_CELLS), STRIP_PITCH * sizeof *ours) !=
            0)
            return false;
    }
    return true;
}
