#include "terrain/squares.h"

#include "base/values.h"
#include "terrain/draft.h"

enum { SQUARE_SAMPLES = STRIP_PITCH * STRIP_PITCH, END_SIZE = sizeof(uint32_t) };

/* Of a patch's, counted from its corner. */
static holm_rect squares_over(holm_rect cells) {
    int column = within_patch(cells.column), row = within_patch(cells.row);
    return (holm_rect){column / SQUARE_CELLS, row / SQUARE_CELLS,
                       divide_up(column % SQUARE_CELLS + cells.columns, SQUARE_CELLS),
                       divide_up(row % SQUARE_CELLS + cells.rows, SQUARE_CELLS)};
}

void holm_mark_squares(square_mask *mask, const holm_patch *patch, holm_change change) {
    holm_rect squares = squares_over(holm_intersect(change.cells, patch->cells));
    for (plane_kind plane = 0; plane < MAP_PLANE; plane++) {
        for (int i = 0; change.changed >> plane & 1 && i < squares.rows; i++)
            mask->rows[plane][squares.row + i] |=
                (uint16_t)(((1u << squares.columns) - 1) << squares.column);
    }
}

int holm_marked_cells(const square_mask *mask, const holm_patch *patch, plane_kind plane,
                      holm_rect cells[SQUARES_ACROSS]) {
    int count = 0;
    for (int row = 0; row < SQUARES_ACROSS; row++) {
        unsigned bits = mask->rows[plane][row];
        if (bits)
            cells[count++] = (holm_rect){patch->cells.column + lowest_bit(bits) * SQUARE_CELLS,
                                         patch->cells.row + row * SQUARE_CELLS,
                                         (highest_bit(bits) - lowest_bit(bits) + 1) * SQUARE_CELLS,
                                         SQUARE_CELLS};
    }
    return count;
}

/* Of those that come before a row of a plane. */
static size_t count_squares(const square_mask *mask, int plane, int row) {
    size_t count = 0;
    for (int i = 0; i < plane * SQUARES_ACROSS + row; i++)
        count += (size_t)count_bits(mask->rows[i / SQUARES_ACROSS][i % SQUARES_ACROSS]);
    return count;
}

/* `inside` is any rectangle of the patch. */
static holm_rect square_of(holm_rect inside, plane_kind plane, int column, int row) {
    holm_rect cells = {(inside.column & -PATCH_CELLS) + column * SQUARE_CELLS,
                       (inside.row & -PATCH_CELLS) + row * SQUARE_CELLS, SQUARE_CELLS,
                       SQUARE_CELLS};
    return plane == SAMPLES_PLANE ? samples_of(cells) : cells;
}

size_t holm_squares_size_bound(const holm_terrain *terrain, const square_mask *mask) {
    size_t all = count_squares(mask, MAP_PLANE, 0);
    size_t painted =
        count_squares(mask, WEIGHTS_PLANE + 1, 0) - count_squares(mask, WEIGHTS_PLANE, 0);
    size_t channels = all + painted * (size_t)(terrain->settings.layer_count - 1);
    return sizeof *mask + all * END_SIZE + channels * values_size_bound(SQUARE_SAMPLES);
}

static int channel_count(const holm_terrain *terrain, plane_kind plane) {
    return plane == WEIGHTS_PLANE ? terrain->settings.layer_count : 1;
}

static void encode_square(const holm_terrain *terrain, const holm_patch *patch, plane_kind plane,
                          holm_rect rect, byte_writer *out) {
    uint16_t values[SQUARE_SAMPLES + VALUE_GROUP];
    uint8_t bytes[SQUARE_CELLS * SQUARE_CELLS * HOLM_MAX_LAYERS];
    bool is_wide = plane == SAMPLES_PLANE;
    holm_read_plane(terrain, patch, plane, rect, is_wide ? (void *)values : bytes);
    size_t channels = (size_t)channel_count(terrain, plane);
    for (size_t channel = 0; channel < channels; channel++) {
        for (size_t i = 0; !is_wide && i < area_of(rect); i++)
            values[i] = bytes[i * channels + channel];
        holm_put_values(
            out, (value_grid){values, (size_t)rect.columns, area_of(rect), is_wide ? 16 : 8});
    }
}

void holm_encode_squares(const holm_terrain *terrain, const holm_patch *patch,
                         const square_mask *mask, byte_writer *out) {
    put_bytes(out, mask, sizeof *mask);
    byte_writer ends = *out;
    const uint8_t *start = out->at += count_squares(mask, MAP_PLANE, 0) * END_SIZE;
    for (plane_kind plane = 0; plane < MAP_PLANE; plane++) {
        for (int row = 0; row < SQUARES_ACROSS; row++) {
            for (unsigned left = mask->rows[plane][row]; left; left &= left - 1) {
                encode_square(terrain, patch, plane,
                              square_of(patch->cells, plane, lowest_bit(left), row), out);
                put_uint(&ends, (uint64_t)(out->at - start), END_SIZE);
            }
        }
    }
}

static bool overlay_square(const holm_terrain *terrain, byte_reader in, plane_kind plane,
                           holm_rect square, holm_rect rect, void *out) {
    uint16_t values[SQUARE_SAMPLES + VALUE_GROUP];
    holm_rect part = holm_intersect(square, rect);
    bool is_wide = plane == SAMPLES_PLANE;
    for (int channel = 0; channel < channel_count(terrain, plane); channel++) {
        holm_take_values(
            &in, (value_grid){values, (size_t)square.columns, area_of(square), is_wide ? 16 : 8});
        if (is_wide)
            holm_copy_rect(part, sizeof *values, out, rect, values, square);
        uint8_t *bytes = (uint8_t *)out + (size_t)channel * area_of(rect);
        for (int row = part.row; !is_wide && row < part.row + part.rows; row++) {
            for (int column = part.column; column < part.column + part.columns; column++)
                bytes[index_in(rect, column, row)] = (uint8_t)values[index_in(square, column, row)];
        }
    }
    return !in.failed && !bytes_left(&in);
}

/* `data` follows the table of where each square ends. */
static byte_reader bytes_of_square(const uint8_t *ends, byte_reader data, size_t index) {
    uint32_t first = 0, end;
    if (index)
        memcpy(&first, ends + (index - 1) * END_SIZE, END_SIZE);
    memcpy(&end, ends + index * END_SIZE, END_SIZE);
    bool fits = first <= end && end <= bytes_left(&data);
    return fits ? (byte_reader){data.at + first, data.at + end, false}
                : (byte_reader){data.at, data.at, true};
}

bool holm_overlay_squares(const holm_terrain *terrain, byte_reader in, holm_rect cells,
                          ground_arrays ground) {
    square_mask mask;
    const uint8_t *start = take_bytes(&in, sizeof mask);
    if (!start)
        return false;
    memcpy(&mask, start, sizeof mask);
    const uint8_t *ends = take_bytes(&in, count_squares(&mask, MAP_PLANE, 0) * END_SIZE);
    void *const arrays[MAP_PLANE] = {ground.samples, ground.holes, ground.weights, ground.cleared};
    holm_rect squares = squares_over(cells);
    bool ok = ends != NULL;
    for (plane_kind plane = 0; plane < MAP_PLANE; plane++) {
        for (int row = squares.row; ok && arrays[plane] && row < squares.row + squares.rows;
             row++) {
            size_t index = count_squares(&mask, (int)plane, row);
            for (unsigned left = mask.rows[plane][row]; ok && left; left &= left - 1, index++)
                ok = !holds(squares, lowest_bit(left), row) ||
                     overlay_square(terrain, bytes_of_square(ends, in, index), plane,
                                    square_of(cells, plane, lowest_bit(left), row),
                                    plane == SAMPLES_PLANE ? samples_of(cells) : cells,
                                    arrays[plane]);
        }
    }
    return ok;
}
