/* Kernel: encodes a plane. */
#include "pack/histogram.h"
#include "pack/wavefront.h"

#include <stdlib.h>

/* The model leaves a code for each lane: its context, its token and its folded residual. */
enum { CONTEXT_SHIFT = 24, TOKEN_SHIFT = 16, UNUSED_LANE = CONTEXTS << CONTEXT_SHIFT };

/* value = base + factor·(0 to top) */
typedef struct {
    int base, factor, top;
} plane_scale;

/* Heights from 8-bit or whole-metre sources share a factor, which costs nothing once divided out. */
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

/* Turns the skewed values into codes, in place. */
static void model_values(wavefront wave, int diagonals, int32_t *codes) {
    for (; diagonals > 0; diagonals--) {
        next_diagonal(&wave);
        for (int row = wave.first_row; row < wave.end_row; row += LANES, codes += LANES) {
            prediction predicted = predict(&wave, row);
            vi values = vi_load(codes);
            vi residual = wrap_to_16_bits(negate_where(flips_of(predicted.fine), vi_sub(values, nearest_whole(predicted.fine))));
            vi folded = vi_xor(vi_shift_left(residual, 1), vi_shift_right_signed(residual, 31));
            vi code = vi_or(vi_shift_left(predicted.context, CONTEXT_SHIFT),
                            vi_or(vi_shift_left(tokens_of(vi_shift_right_each(folded, plain_bits_in(predicted.context))), TOKEN_SHIFT), folded));
            vi_store(codes, vi_select(lanes_in_use(&wave, row), code, vi_set(UNUSED_LANE)));
            record(&wave, row, &predicted, values);
        }
        end_diagonal(&wave);
    }
}

/* Writes the histograms, and leaves each token's first slot and frequency in place of its count.
 * Lanes that are not in use get a token that is certain, which leaves their states alone. */
static void write_histograms(holm_plane_encoder *encoder, size_t code_count, byte_writer *out) {
    memset(encoder->counts, 0, sizeof encoder->counts);
    for (size_t i = 0; i < code_count; i++)
        encoder->counts[encoder->codes[i] >> TOKEN_SHIFT]++;
    bit_writer bits = {.out = out};
    uint32_t *counts = encoder->counts;
    for (int context = 0; context < CONTEXTS; context++, counts += TOKEN_PITCH) {
        holm_histogram histogram = holm_write_histogram(&bits, counts);
        uint32_t first_slot = 0;
        for (int token = 0; token < histogram.tokens; token++) {
            counts[token] = first_slot << 16 | histogram.frequencies[token];
            first_slot += histogram.frequencies[token];
        }
    }
    counts[0] = PROBABILITY_TOTAL;
    end_bits(&bits);
}

/* Moves the low sixteen bits of each state that is `full` to the stream, which grows downward. */
HOT_INLINE vi spill(vi states, vi full, uint16_t **words) {
    uint32_t lanes[LANES];
    vi_store(lanes, states);
    unsigned bits = vi_mask_bits(full);
    UNROLL
    for (int lane = LANES - 1; lane >= 0; lane--) {
        (*words)[-1] = (uint16_t)lanes[lane];
        *words -= bits >> lane & 1;
    }
    return vi_select(full, vi_shift_right(states, 16), states);
}

/* Puts the lowest `counts` bits of `bits` below each state. */
HOT_INLINE vi put_bits(vi states, vi bits, vi counts) {
    return vi_add(vi_shift_left_each(vi_sub(states, vi_shift_right_each(bits, counts)), counts), bits);
}

/* The quotient is below 2^21, so a float's is out by less than 1.4 below or 0.4 above. With that
 * added, two steps down settle it. `rest` gets the remainder. */
HOT_INLINE vi divide(vi states, vi frequencies, vi *rest) {
    vf halves = vf_div(vf_from_int(vi_shift_right(states, 1)), vf_from_int(frequencies));
    vi quotients = vf_truncate(vf_scale_add(halves, 2, 1.4f));
    *rest = vi_sub(states, vi_mul(quotients, frequencies));
    for (int i = 0; i < 2; i++) {
        vi over = vi_shift_right_signed(*rest, 31);
        quotients = vi_add(quotients, over);
        *rest = vi_add(*rest, vi_and(over, frequencies));
    }
    return quotients;
}

/* The decoder's steps for one vector, undone from last to first. */
HOT_INLINE vi encode_vector(const uint32_t *slots_of_tokens, vi codes, vi states, uint16_t **words) {
    vi contexts = vi_shift_right(codes, CONTEXT_SHIFT), folded = vi_and(codes, vi_set(UINT16_MAX));
    vi plain_counts = vi_and(plain_bits_in(contexts), vi_greater(vi_set(CONTEXTS), contexts));
    vi tokens = vi_and(vi_shift_right(codes, TOKEN_SHIFT), vi_set(UINT8_MAX));
    vi large = vi_greater(tokens, vi_set(DIRECT_TOKENS - 1));
    if (vi_mask_bits(large)) {
        vi counts = vi_and(vi_sub(vi_shift_right(tokens, 2), vi_set(OCTAVE_BIAS)), large);
        vi spilling = vi_shift_right_each(vi_shift_right(states, 16), vi_sub(vi_set(16), counts));
        states = spill(states, vi_greater(spilling, vi_set(0)), words);
        states = put_bits(states, vi_shift_right_each(folded, plain_counts), counts);
    }
    vi slots = vi_gather(slots_of_tokens, vi_shift_right(codes, TOKEN_SHIFT));
    vi frequencies = vi_and(slots, vi_set(UINT16_MAX)), rest;
    vi top = vi_shift_right_each(states, vi_sub(vi_set(32 - PROBABILITY_BITS), plain_counts));
    states = spill(states, vi_greater(top, vi_sub(frequencies, vi_set(1))), words);
    vi quotients = divide(put_bits(states, folded, plain_counts), frequencies, &rest);
    return vi_add(vi_shift_left(quotients, PROBABILITY_BITS), vi_add(rest, vi_shift_right(slots, 16)));
}

/* rANS decodes in the opposite order, so this runs from the last code to the first. */
static uint16_t *encode_codes(holm_plane_encoder *encoder, size_t code_count, uint32_t *states) {
    uint16_t *words = encoder->words + COUNT_OF(encoder->words);
    for (int i = 0; i < STATES; i++)
        states[i] = LOWEST_STATE;
    for (size_t end = code_count; end > 0; end -= LANES) {
        uint32_t *group = &states[(end - LANES) % STATES];
        vi_store(group, encode_vector(encoder->counts, vi_load(&encoder->codes[end - LANES]), vi_load(group), &words));
    }
    return words;
}

/* Writes nothing, and gives false, unless it takes fewer bytes than `size_to_beat`. */
static bool write_predicted(holm_plane_encoder *encoder, int top, size_t size_to_beat,
                            byte_writer *out) {
    holm_plane *plane = &encoder->plane;
    int16_t weights[TAPS];
    KERNEL(holm_fit_predictor)(encoder, weights);
    int first = plane_row(plane, 0)[0];
    wavefront wave;
    start_wavefront(&wave, encoder->lines, plane, weights, first, top);
    size_t code_count = skew(plane, encoder->codes);
    model_values(wave, diagonal_count(plane), encoder->codes);

    byte_writer model = {encoder->model};
    put_uint(&model, (uint64_t)first, 2);
    put_bytes(&model, weights + 1, sizeof weights - sizeof *weights);
    write_histograms(encoder, code_count, &model);
    uint32_t states[STATES];
    const uint16_t *words = encode_codes(encoder, code_count, states);

    size_t model_size = (size_t)(model.at - encoder->model);
    size_t word_count = (size_t)(encoder->words + COUNT_OF(encoder->words) - words);
    if (model_size + sizeof states + 4 + word_count * sizeof *words >= size_to_beat)
        return false;
    put_uint(out, PLANE_PREDICTED, 1);
    put_bytes(out, encoder->model, model_size);
    put_bytes(out, states, sizeof states);
    put_uint(out, word_count, 4);
    put_bytes(out, words, word_count * sizeof *words);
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
    if (plane->columns > 1 && write_predicted(encoder, scale.top, stored_size, out))
        return;
    put_uint(out, PLANE_STORED, 1);
    for (int row = 0; row < plane->rows; row++) {
        for (int column = 0; column < plane->columns; column++)
            put_uint(out, plane_row(plane, row)[column], value_size);
    }
}
