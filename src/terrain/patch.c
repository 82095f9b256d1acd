#include "terrain/patch.h"

#include "base/hash.h"

#include <string.h>

static int strip_count(const holm_patch *patch) {
    return divide_up(patch->cells.columns, STRIP_CELLS);
}

static int strip_size(const holm_patch *patch) {
    return STRIP_PITCH * (patch->cells.rows + 1);
}

static size_t strips_size(const holm_patch *patch) {
    return (size_t)(strip_count(patch) * strip_size(patch)) * sizeof *patch->samples;
}

/* A ray reads whole leaves, up to three rows past the last strip, where the pyramid lies. */
static size_t pyramid_offset(const holm_patch *patch) {
    return (size_t)heap_cost(strips_size(patch));
}

size_t holm_patch_samples_size(const holm_patch *patch) {
    size_t blocks = holm_count_blocks(patch->cells, LEAF_LEVEL, PATCH_LEVELS);
    return pyramid_offset(patch) + blocks * sizeof(holm_block);
}

size_t holm_patch_holes_size(const holm_patch *patch) {
    return (size_t)count_bits(patch->summary.hole_squares) * HOLE_SQUARE * sizeof *patch->holes;
}

size_t holm_patch_weights_size(const holm_patch *patch) {
    int layers = count_bits(patch->summary.layers);
    return layers > 1 ? area_of(patch->cells) * (size_t)layers : 0;
}

uint64_t holm_patch_memory(const holm_patch *patch) {
    return heap_cost(holm_patch_samples_size(patch)) + heap_cost(holm_patch_holes_size(patch)) +
           heap_cost(holm_patch_weights_size(patch));
}

bool holm_allocate_patch(holm_patch *patch, holm_heap *heap, holm_error *error) {
    size_t size = holm_patch_samples_size(patch);
    uint8_t *memory = holm_allocate(heap, size, error);
    if (!memory)
        return false;
    patch->samples = (uint16_t *)memory;
    patch->strip_gap = (size_t)(strip_size(patch) - STRIP_CELLS);
    holm_lay_out_levels(patch->levels, (holm_block *)(memory + pyramid_offset(patch)), patch->cells,
                        LEAF_LEVEL, PATCH_LEVELS);
    if (holm_patch_holes_size(patch)) {
        patch->holes = holm_allocate(heap, holm_patch_holes_size(patch), error);
        if (!patch->holes)
            return false;
    }
    if (holm_patch_weights_size(patch)) {
        patch->weights = holm_allocate(heap, holm_patch_weights_size(patch), error);
        return patch->weights != NULL;
    }
    return true;
}

void holm_release_patch(holm_patch *patch, holm_heap *heap) {
    holm_release(heap, patch->samples, holm_patch_samples_size(patch));
    holm_release(heap, patch->holes, holm_patch_holes_size(patch));
    holm_release(heap, patch->weights, holm_patch_weights_size(patch));
    patch->samples = NULL;
    patch->holes = NULL;
    patch->weights = NULL;
}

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
    for (int strip = 0; strip < strip_count(patch); strip++) {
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
    for (int strip = 0; strip < strip_count(patch); strip++) {
        holm_rect part;
        uint16_t *to = strip_part(patch, strip, samples, &part);
        if (to)
            copy_rows(to, STRIP_PITCH, in + (part.column - samples.column), pitch, part);
    }
    repeat_far_edges(patch, samples);
}

bool holm_meets_left(const holm_patch *patch, const holm_patch *left) {
    int differences = 0;
    for (int row = 0; row <= patch->cells.rows; row++)
        differences |= cell_corner(patch, 0, row)[0] ^ cell_corner(left, PATCH_CELLS - 1, row)[1];
    return !differences;
}

bool holm_meets_above(const holm_patch *patch, const holm_patch *above) {
    for (int column = 0; column < patch->cells.columns; column += STRIP_CELLS) {
        const uint16_t *ours = cell_corner(patch, column, 0);
        if (memcmp(ours, cell_corner(above, column, PATCH_CELLS), STRIP_PITCH * sizeof *ours) != 0)
            return false;
    }
    return true;
}

/* The file format fixes these bytes, so a change of layout would have to convert back for this. */
static uint64_t hash_planes(const holm_patch *patch, holm_cpu cpu) {
    uint64_t hash = (uint64_t)patch->summary.hole_squares << 16 | patch->summary.layers;
    hash = hash_bytes(cpu, patch->samples, strips_size(patch), hash);
    if (patch->holes)
        hash = hash_bytes(cpu, patch->holes, holm_patch_holes_size(patch), hash);
    if (patch->weights)
        hash = hash_bytes(cpu, patch->weights, holm_patch_weights_size(patch), hash);
    return hash;
}

void holm_refresh_patch(holm_patch *patch, holm_cpu cpu) {
    patch->summary.span = DISPATCH(cpu, holm_build_pyramid)(patch);
    patch->summary.hash = hash_planes(patch, cpu);
}
