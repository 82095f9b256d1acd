/* Kernel: chooses how to predict a plane, and turns its values into codes for the entropy coder. */
#include "pack/wavefront.h"

#include <stdlib.h>

/* value = base + factor·(0 to top) */
typedef struct {
    int base, factor, top;
} plane_scale;

/* Heights from 8-bit or whole-metre sources share a factor, which this divides out. */
static plane_scale reduce(holm_plane *plane) {
    int low = UINT16_MAX, high = 0, first = plane_row(plane, 0)[0];
    uint32_t factor = 0;
    for (int row = 0; row < plane->rows; row++) {
        const uint16_t *values = plane_row(plane, row);
        for (int column = 0; column < plane->columns; column++) {
            low = min_int(low, values[column]);
            high = max_int(high, values[column]);
        }
        for (int column = 0; column < plane->columns && factor != 1; column++) {
            uint32_t difference = (uint32_t)abs(values[column] - first);
            if (!factor || difference % factor)
                factor = (uint32_t)common_divisor(factor, difference);
        }
    }
    if (!factor)
        return (plane_scale){low, 0, 0};
    float per_factor = 1 / (float)factor;
    for (int row = 0; row < plane->rows; row++) {
        uint16_t *values = plane_row(plane, row);
        for (int column = 0; column < plane->columns; column++)
            values[column] = (uint16_t)((float)(values[column] - low) * per_factor + 0.5f);
    }
    return (plane_scale){low, (int)factor, (high - low) / (int)factor};
}

/* Lays the values out in the order of coding, each diagonal padded to whole vectors. */
static size_t skew(holm_plane *plane, int32_t *out) {
    size_t count = 0;
    for (int diagonal = 0; diagonal < diagonal_count(plane); diagonal++) {
        int end_row = end_row_of(plane->rows, diagonal);
        for (int row = first_row_of(plane->columns, diagonal); row < end_row; row++)
            out[count++] = plane_row(plane, row)[diagonal - 2 * row] - VALUE_BIAS;
        while (count % LANES)
            out[count++] = 0;
    }
    return count;
}

/* The exponent and the first two bits of a float's mantissa are the token, but for an offset. */
HOT_INLINE vi tokens_of(vi folded) {
    enum { OFFSET = (127 + 2 - OCTAVE_BIAS) * TOKENS_PER_OCTAVE };
    vi large = vi_sub(vi_shift_right(vf_bits(vf_from_int(folded)), 21), vi_set(OFFSET));
    return vi_select(vi_greater(vi_set(DIRECT_TOKENS), folded), folded, large);
}

HOT_INLINE vi codes_of(const prediction *predicted, vi values) {
    vi difference = vi_sub(values, nearest_whole(predicted->fine));
    vi residual = wrap_to_16_bits(negate_where(flips_of(predicted->fine), difference));
    vi folded = vi_xor(vi_shift_left(residual, 1), vi_shift_right_signed(residual, 31));
    vi tokens = tokens_of(vi_shift_right_each(folded, plain_bits_in(predicted->context)));
    vi contexts = vi_shift_left(predicted->context, CONTEXT_SHIFT);
    return vi_or(vi_or(contexts, vi_shift_left(tokens, TOKEN_SHIFT)), folded);
}

static void model_values(wavefront wave, int diagonals, const int32_t *skewed, int32_t *codes) {
    for (size_t at = 0; diagonals > 0; diagonals--) {
        next_diagonal(&wave);
        for (int row = wave.first_row; row < wave.end_row; row += LANES, at += LANES) {
            prediction predicted = predict(&wave, row);
            vi values = vi_load(skewed + at), in_use = lanes_in_use(&wave, row);
            vi_store(codes + at,
                     vi_select(in_use, codes_of(&predicted, values), vi_set(UNUSED_LANE)));
            record(&wave, row, &predicted, values);
        }
        end_diagonal(&wave);
    }
}

static void make_codes(holm_plane_encoder *encoder, const plane_model *model, size_t code_count) {
    wavefront wave;
    start_wavefront(&wave, encoder->lines, &encoder->plane, model);
    model_values(wave, diagonal_count(&encoder->plane), encoder->skewed, encoder->codes);
    memset(encoder->counts, 0, sizeof encoder->counts);
    for (size_t i = 0; i < code_count; i++)
        encoder->counts[encoder->codes[i] >> TOKEN_SHIFT]++;
}

/* To within 0.01, and the same on every machine, which libm's is not. */
static double rough_log2(uint32_t value) {
    int whole = highest_bit(value);
    double part = (double)value / (1u << whole) - 1;
    return whole + part + 0.3466 * part * (1 - part);
}

/* The bits that the counted codes would take. */
static double estimate_bits(const holm_plane_encoder *encoder) {
    const double bits_to_list = 5; /* a token in a histogram */
    double bits = 0;
    const uint32_t *counts = encoder->counts;
    for (int context = 0; context < CONTEXTS; context++, counts += TOKEN_PITCH) {
        int plain = vi_least(plain_bits_in(vi_set(context)));
        uint32_t total = 0;
        for (int token = 0; token < TOKENS; token++) {
            int middle = token < DIRECT_TOKENS ? 0 : token / TOKENS_PER_OCTAVE - OCTAVE_BIAS;
            if (counts[token])
                bits += bits_to_list + counts[token] * (plain + middle - rough_log2(counts[token]));
            total += counts[token];
        }
        bits += total ? total * rough_log2(total) : 0;
    }
    return bits;
}

typedef struct {
    int sea; /* the value that most level places have, if one has most */
    bool has_shore, has_steps;
} flat_survey;

/* A look at some rows, to say which methods are worth a try. */
static flat_survey survey_flats(holm_plane *plane) {
    enum { ROW_STRIDE = 8 };
    int looked = 0, level = 0, edges = 0, sea = 0, lead = 0;
    for (int row = 1; row < plane->rows; row += ROW_STRIDE) {
        const uint16_t *here = plane_row(plane, row), *above = plane_row(plane, row - 1);
        for (int i = 1; i < plane->columns; i++, looked++) {
            bool along = here[i] == here[i - 1] && above[i] == above[i - 1];
            bool down = here[i] == above[i] && here[i - 1] == above[i - 1];
            edges += along != down;
            if (along && down) {
                level++;
                sea = lead ? sea : here[i];
                lead += here[i] == sea ? 1 : -1;
            }
        }
    }
    return (flat_survey){sea, lead > looked / 128, level + edges > looked / 8};
}

/* Leaves the best method's codes and counts in the encoder. */
static plane_model choose_model(holm_plane_encoder *encoder, int top, size_t code_count) {
    flat_survey flats = survey_flats(&encoder->plane);
    plane_model model = {.top = top, .first = plane_row(&encoder->plane, 0)[0], .sea = flats.sea};
    KERNEL(holm_fit_predictor)(encoder, model.weights);
    const plane_method methods[] = {PLANE_STEPS, PLANE_SHORE, PLANE_SMOOTH};
    const bool worth_trying[] = {flats.has_steps, flats.has_shore, true};
    plane_model best = model;
    double fewest_bits = INFINITY;
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (!worth_trying[i])
            continue;
        model.method = methods[i];
        make_codes(encoder, &model, code_count);
        double bits = estimate_bits(encoder);
        if (bits < fewest_bits) {
            best = model;
            fewest_bits = bits;
        }
    }
    if (best.method != model.method)
        make_codes(encoder, &best, code_count);
    return best;
}

/* Leaves `out` where it was, and gives false, unless it takes no more than `room` bytes. */
static bool write_predicted(holm_plane_encoder *encoder, int top, size_t room, byte_writer *out) {
    enum { MODEL_SIZE = 5 + 2 * (TAPS - 1) };
    if (encoder->plane.columns < 2 || room < MODEL_SIZE + STATES * sizeof(uint32_t))
        return false;
    size_t code_count = skew(&encoder->plane, encoder->skewed);
    plane_model model = choose_model(encoder, top, code_count);
    byte_writer attempt = *out;
    put_uint(&attempt, model.method, 1);
    put_uint(&attempt, (uint64_t)model.first, 2);
    put_uint(&attempt, (uint64_t)model.sea, 2);
    put_bytes(&attempt, model.weights + 1, sizeof model.weights - sizeof *model.weights);
    if (!KERNEL(holm_write_codes)(encoder, code_count, room - MODEL_SIZE, &attempt))
        return false;
    *out = attempt;
    return true;
}

void KERNEL(holm_encode_plane)(holm_plane_encoder *encoder, byte_writer *out) {
    holm_plane *plane = &encoder->plane;
    plane_scale scale = reduce(plane);
    put_uint(out, (uint64_t)scale.base, 2);
    put_uint(out, (uint64_t)scale.top, 2);
    if (!scale.top)
        return;
    put_uint(out, (uint64_t)scale.factor, 2);
    size_t value_size = scale.top > UINT8_MAX ? 2 : 1;
    size_t stored_size = (size_t)plane->columns * (size_t)plane->rows * value_size;
    if (write_predicted(encoder, scale.top, stored_size, out))
        return;
    put_uint(out, PLANE_STORED, 1);
    for (int row = 0; row < plane->rows; row++) {
        for (int column = 0; column < plane->columns; column++)
            put_uint(out, plane_row(plane, row)[column], value_size);
    }
}
