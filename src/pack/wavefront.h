/* The model that the plane encoder and decoder share: each value's prediction and context.
 *
 * Values are visited by diagonal, column + 2·row. Everything on one diagonal depends only on
 * earlier ones, so eight rows are done at once, and each still sees all its neighbours above and to
 * the left. Values here are less 32768, to fit the signed multiply. */
#ifndef HOLM_WAVEFRONT_H
#define HOLM_WAVEFRONT_H

#include "pack/plane.h"

enum { VALUE_BIAS = 32768, FINE_BITS = 4 };

/* A pair of neighbours: the one `right` and `up` from here, and the one left of that. */
typedef struct {
    int right, up;
} tap_pair;

static const tap_pair TAP_PLACES[TAP_PAIRS] = {{-1, 0}, {1, 1}, {-1, 1}, {1, 2}, {-1, 2}, {2, 3}};

typedef struct {
    vi weights[TAP_PAIRS];
    vi highest, sea; /* values */
    wave_line *lines, *line;
    int columns, rows;
    int diagonal, first_row, end_row;
    plane_method method;
} wavefront;

typedef struct {
    vi fine;    /* the value, in sixteenths */
    vi carried; /* of the neighbours' errors into this one's, which widens their reach for free */
    vi context;
} prediction;

/* From the nearest whole number: −8 to 7. */
HOT_INLINE vi fraction_of(vi fine) {
    return vi_shift_right_signed(vi_shift_left(fine, 32 - FINE_BITS), 32 - FINE_BITS);
}

HOT_INLINE vi nearest_whole(vi fine) {
    return vi_shift_right_signed(vi_add(fine, vi_set(1 << (FINE_BITS - 1))), FINE_BITS);
}

/* All ones where the prediction was rounded down. The residual is negated there, so that it always
 * leans the same way. */
HOT_INLINE vi flips_of(vi fine) {
    return vi_greater(vi_shift_left(fine, 32 - FINE_BITS), vi_set(0));
}

HOT_INLINE int32_t pair_of(int here, int before) {
    return (int32_t)((uint32_t)here << 16 | (uint16_t)before);
}

HOT_INLINE int diagonal_count(const holm_plane *plane) {
    return plane->columns + 2 * (plane->rows - 1);
}

HOT_INLINE int first_row_of(int columns, int diagonal) {
    return max_int(diagonal - columns + 2, 0) / 2;
}
HOT_INLINE int end_row_of(int rows, int diagonal) {
    return min_int(diagonal / 2 + 1, rows);
}

/* Before the first diagonal, every value is `first` and every error is 0. */
HOT_INLINE void start_wavefront(wavefront *wave, wave_line *lines, const holm_plane *plane,
                                const plane_model *model) {
    int first = model->first - VALUE_BIAS;
    *wave = (wavefront){.lines = lines,
                        .line = lines + WAVE_HISTORY - 1,
                        .columns = plane->columns,
                        .rows = plane->rows,
                        .diagonal = -1,
                        .highest = vi_set(model->top - VALUE_BIAS),
                        .sea = vi_set(model->sea - VALUE_BIAS),
                        .method = model->method};
    for (int pair = 0, tap = 0; pair < TAP_PAIRS; pair++, tap += 2)
        wave->weights[pair] = vi_set(pair_of(model->weights[tap], model->weights[tap + 1]));
    memset(lines, 0, WAVE_LINES * sizeof *lines);
    for (int line = 0; line < WAVE_HISTORY; line++) {
        for (int slot = 0; slot < 2 * LANES; slot++)
            lines[line].values[slot] = pair_of(first, first);
    }
}

/* Lines slide back when they run out, so that each tap is at a fixed offset from the current. */
HOT_INLINE void next_diagonal(wavefront *wave) {
    wave->diagonal++;
    wave->first_row = first_row_of(wave->columns, wave->diagonal);
    wave->end_row = end_row_of(wave->rows, wave->diagonal);
    if (++wave->line < wave->lines + WAVE_LINES)
        return;
    const wave_line *from = wave->line - WAVE_HISTORY;
    for (int slot = wave->first_row / LANES * LANES; slot < wave->end_row + 2 * LANES;
         slot += LANES) {
        for (int line = 0; line < WAVE_HISTORY; line++) {
            vi_store(&wave->lines[line].values[slot], vi_load(&from[line].values[slot]));
            vi_store(&wave->lines[line].errors[slot], vi_load(&from[line].errors[slot]));
        }
    }
    wave->line = wave->lines + WAVE_HISTORY;
}

HOT_INLINE vi values_at(const wave_line *line, int row, tap_pair place) {
    return vi_load(&line[place.right - 2 * place.up].values[LANES + row - place.up]);
}
HOT_INLINE vi errors_at(const wave_line *line, int row, tap_pair place) {
    return vi_load(&line[place.right - 2 * place.up].errors[LANES + row - place.up]);
}

HOT_INLINE vi weigh_errors(const wave_line *line, int row, tap_pair place, int here, int before) {
    return vi_dot16(errors_at(line, row, place), vi_set(pair_of(here, before)));
}

/* The context is the error to expect, in half octaves. That goes by the neighbours' errors and,
 * where those are small, by how far the prediction is from a whole number. */
HOT_INLINE prediction predict_smooth(const wavefront *wave, int row) {
    const wave_line *line = wave->line;
    vi sum = vi_dot16(values_at(line, row, TAP_PLACES[0]), wave->weights[0]);
    UNROLL
    for (int pair = 1; pair < TAP_PAIRS; pair++)
        sum = vi_add(sum, vi_dot16(values_at(line, row, TAP_PLACES[pair]), wave->weights[pair]));
    vi fine = vi_shift_right_signed(sum, WEIGHT_BITS - FINE_BITS);

    enum { FLOOR_BITS = 5, FLOAT_BIAS = 127, HALF_OCTAVE_SHIFT = 22 };
    vi unrest = vi_add(weigh_errors(line, row, (tap_pair){-1, 0}, 3, 1),
                       weigh_errors(line, row, (tap_pair){1, 1}, 2, 3));
    vi expected = vi_add(vi_add(unrest, vi_set(1 << FLOOR_BITS)),
                         vi_shift_left(vi_abs(fraction_of(fine)), 4));
    vi level = vi_shift_right(vf_bits(vf_from_int(expected)), HALF_OCTAVE_SHIFT);
    return (prediction){fine, vi_shift_right(unrest, 4),
                        vi_sub(level, vi_set(2 * (FLOAT_BIAS + FLOOR_BITS)))};
}

HOT_INLINE vi value_at(const wave_line *line, int row, int right, int up) {
    return vi_shift_right_signed(values_at(line, row, (tap_pair){right, up}), 16);
}

/* Where `flat`, predicts `value`. Two more comparisons say how sure that is. */
HOT_INLINE prediction override(prediction fitted, vi flat, vi value, vi sure, vi surer) {
    vi sureness = vi_mul16(vi_abs(vi_add(sure, vi_and(sure, surer))), vi_set(FLAT_LEVELS));
    vi level = vi_min(vi_shift_right(fitted.context, 1), vi_set(FLAT_LEVELS - 1));
    vi context = vi_add(vi_add(sureness, level), vi_set(FITTED_CONTEXTS));
    return (prediction){vi_select(flat, vi_shift_left(value, FINE_BITS), fitted.fine),
                        fitted.carried, vi_select(flat, context, fitted.context)};
}

/* For eight rows of the current diagonal, from `row` down. */
HOT_INLINE prediction predict(const wavefront *wave, int row) {
    prediction fitted = predict_smooth(wave, row);
    if (wave->method == PLANE_SMOOTH)
        return fitted;
    vi left = value_at(wave->line, row, -1, 0), above = value_at(wave->line, row, 0, 1);
    vi goes_on = vi_equal(above, value_at(wave->line, row, 1, 1));
    if (wave->method == PLANE_SHORE) {
        vi left_is_sea = vi_equal(left, wave->sea), above_is_sea = vi_equal(above, wave->sea);
        fitted.fine = vi_max(fitted.fine, vi_set(-(VALUE_BIAS << FINE_BITS)));
        return override(fitted, vi_or(left_is_sea, above_is_sea), wave->sea,
                        vi_and(left_is_sea, above_is_sea), goes_on);
    }
    vi corner = value_at(wave->line, row, -1, 1);
    vi level_above = vi_equal(above, corner), level_left = vi_equal(left, corner);
    return override(fitted, vi_or(level_above, level_left), vi_select(level_above, left, above),
                    vi_and(level_above, level_left), goes_on);
}

HOT_INLINE void store_slots(wave_line *line, int row, vi values, vi errors) {
    const tap_pair left = {-1, 0};
    vi value_pairs =
        vi_or(vi_shift_left(values, 16), vi_shift_right(values_at(line, row, left), 16));
    vi error_pairs =
        vi_or(vi_shift_left(errors, 16), vi_shift_right(errors_at(line, row, left), 16));
    vi_store(&line->values[LANES + row], value_pairs);
    vi_store(&line->errors[LANES + row], error_pairs);
}

/* Beyond the plane a diagonal goes on in a straight line, so slopes are predicted well at the edges
 * too. `outward` is −1 past its first row and 1 past its last. */
HOT_INLINE void extend_diagonal(const wavefront *wave, int row, int outward) {
    const int32_t *values = &wave->line->values[LANES + row];
    int end = values[0] >> 16,
        inner = wave->end_row - wave->first_row > 1 ? values[-outward] >> 16 : end;
    vi distance = outward > 0 ? vi_add(vi_lane_numbers(), vi_set(1))
                              : vi_sub(vi_set(LANES), vi_lane_numbers());
    vi extended = vi_add(vi_set(end), vi_mul(vi_set(end - inner), distance));
    store_slots(wave->line, outward > 0 ? row + 1 : row - LANES,
                vi_clamp(extended, vi_set(-VALUE_BIAS), wave->highest),
                vi_set(wave->line->errors[LANES + row] >> 16));
}

/* Takes the true values of the eight rows that `predicted` was for. */
HOT_INLINE void record(const wavefront *wave, int row, const prediction *predicted, vi values) {
    vi errors = vi_abs(vi_sub(vi_shift_left(values, FINE_BITS), predicted->fine));
    store_slots(wave->line, row, values,
                vi_min(vi_add(errors, predicted->carried), vi_set(INT16_MAX)));
    if (row == wave->first_row)
        extend_diagonal(wave, row, -1);
}

HOT_INLINE void end_diagonal(const wavefront *wave) {
    extend_diagonal(wave, wave->end_row - 1, 1);
}

/* All ones in the lanes whose rows are on the diagonal. */
HOT_INLINE vi lanes_in_use(const wavefront *wave, int row) {
    return vi_greater(vi_set(wave->end_row - row), vi_lane_numbers());
}

/* The low 16 bits, as a signed number. */
HOT_INLINE vi wrap_to_16_bits(vi value) {
    return vi_shift_right_signed(vi_shift_left(value, 16), 16);
}

HOT_INLINE vi negate_where(vi mask, vi value) {
    return vi_sub(vi_xor(value, mask), mask);
}

/* Where large residuals are expected, their lowest bits are noise and are stored as they are. */
enum { MOST_PLAIN_BITS = 16 - PROBABILITY_BITS, FIRST_NOISY_CONTEXT = 7 };

HOT_INLINE vi plain_bits_in(vi context) {
    vi octaves = vi_shift_right_signed(vi_sub(context, vi_set(FIRST_NOISY_CONTEXT)), 1);
    vi fitted = vi_greater(vi_set(FITTED_CONTEXTS), context);
    return vi_and(fitted, vi_clamp(octaves, vi_set(0), vi_set(MOST_PLAIN_BITS)));
}

/* What is left is a token. From DIRECT_TOKENS up, a token holds only the top three bits, and the
 * middle ones follow it. */
enum { TOKENS_PER_OCTAVE = 4, OCTAVE_BIAS = DIRECT_TOKENS / TOKENS_PER_OCTAVE - 3 };

#endif
