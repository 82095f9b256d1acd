/* Kernel: decodes a plane. */
#include "pack/histogram.h"
#include "pack/wavefront.h"

/* A table has an entry for each slot of probability: its token, that token's frequency, and how far
 * into the token's slots it is. */
enum { FREQUENCY_SHIFT = 20, OFFSET_SHIFT = 8, TOKEN_MASK = (1 << OFFSET_SHIFT) - 1 };

/* A run is written in whole vectors, and the next run overwrites the excess. */
static void fill_table(uint32_t *table, const holm_histogram *histogram) {
    vi offsets = vi_shift_left(vi_lane_numbers(), OFFSET_SHIFT);
    for (int token = 0; token < histogram->tokens; token++) {
        int frequency = histogram->frequencies[token];
        uint32_t first = (uint32_t)frequency << FREQUENCY_SHIFT | (uint32_t)token;
        vi entries = vi_add(vi_set((int32_t)first), offsets);
        for (int done = 0; done < frequency; done += LANES) {
            vi_store(table + done, entries);
            entries = vi_add(entries, vi_set(LANES << OFFSET_SHIFT));
        }
        table += frequency;
    }
}

/* Gives each state that has run low sixteen more bits. */
HOT_INLINE vi refill(vi states, const uint16_t **words) {
    vi low = vi_equal(vi_shift_right(states, 16), vi_set(0));
    return vi_select(low, vi_or(vi_shift_left(states, 16), vi_deal_u16(words, low)), states);
}

HOT_INLINE vi decode_tokens(const uint32_t *tables, vi contexts, vi in_use, vi *states,
                            const uint16_t **words) {
    vi slots = vi_and(*states, vi_set(PROBABILITY_TOTAL - 1));
    vi entries = vi_gather(tables, vi_or(vi_shift_left(vi_and(contexts, in_use), PROBABILITY_BITS), slots));
    vi frequencies = vi_shift_right(entries, FREQUENCY_SHIFT);
    vi offsets = vi_and(vi_shift_right(entries, OFFSET_SHIFT), vi_set(PROBABILITY_TOTAL - 1));
    vi next = vi_add(vi_mul(frequencies, vi_shift_right(*states, PROBABILITY_BITS)), offsets);
    *states = refill(vi_select(in_use, next, *states), words);
    return vi_and(entries, vi_and(in_use, vi_set(TOKEN_MASK)));
}

HOT_INLINE vi decode_low_bits(vi tokens, vi *states, const uint16_t **words) {
    vi large = vi_greater(tokens, vi_set(DIRECT_TOKENS - 1));
    if (!vi_mask_bits(large))
        return tokens;
    vi counts = vi_and(vi_sub(vi_shift_right(tokens, 2), vi_set(OCTAVE_BIAS)), large);
    vi top_bits = vi_or(vi_and(tokens, vi_set(TOKENS_PER_OCTAVE - 1)), vi_set(TOKENS_PER_OCTAVE));
    vi rest = vi_shift_right_each(*states, counts);
    vi folded = vi_add(vi_shift_left_each(vi_sub(vi_select(large, top_bits, tokens), rest), counts), *states);
    *states = refill(rest, words);
    return folded;
}

/* A slot holds two columns, so every second diagonal has them all. */
HOT_INLINE void copy_out(const wavefront *wave, holm_plane *plane) {
    if ((wave->diagonal ^ wave->columns) & 1) {
        const int32_t *slots = &wave->line->values[LANES + wave->first_row];
        uint16_t *to = plane_row(plane, wave->first_row) + (wave->diagonal - 2 * wave->first_row - 1);
        int count = wave->end_row - wave->first_row;
        UNROLL
        for (int i = 0; i < count; i++)
            memcpy(to + (ptrdiff_t)i * (PLANE_PITCH - 2), &slots[i], sizeof *slots);
    }
}

static bool decode_diagonals(holm_plane_decoder *decoder, wavefront wave, vi states[STATE_GROUPS],
                             size_t word_count) {
    const uint16_t *words = decoder->words, *end = words + word_count;
    unsigned group = 0;
    for (int left = diagonal_count(&decoder->plane); left > 0 && words <= end; left--) {
        next_diagonal(&wave);
        for (int row = wave.first_row; row < wave.end_row; row += LANES) {
            vi *kept = &states[group++ % STATE_GROUPS], state = *kept;
            prediction predicted = predict(&wave, row);
            vi tokens = decode_tokens(decoder->tables, predicted.context, lanes_in_use(&wave, row), &state, &words);
            vi folded = decode_low_bits(tokens, &state, &words);
            *kept = state;
            vi sign = vi_shift_right_signed(vi_shift_left(folded, 31), 31);
            vi residual = negate_where(predicted.flip, vi_xor(vi_shift_right(folded, 1), sign));
            record(&wave, row, &predicted, wrap_to_16_bits(vi_add(predicted.value, residual)));
        }
        end_diagonal(&wave);
        copy_out(&wave, &decoder->plane);
    }
    /* The encoder began with these states, so a whole stream comes back to them. */
    bool whole = words == end;
    for (int i = 0; i < STATE_GROUPS; i++)
        whole &= vi_mask_bits(vi_equal(states[i], vi_set(LOWEST_STATE))) == (1 << LANES) - 1;
    return whole;
}

static bool decode_predicted(holm_plane_decoder *decoder, byte_reader *in, int top) {
    holm_plane *plane = &decoder->plane;
    int first = (int)take_uint(in, 2), nearest_weight = 1 << WEIGHT_BITS;
    int16_t weights[TAPS];
    for (int tap = 1; tap < TAPS; tap++) {
        weights[tap] = (int16_t)take_uint(in, 2);
        nearest_weight -= weights[tap];
    }
    weights[0] = (int16_t)nearest_weight;
    bit_reader bits = {.in = in};
    for (int context = 0; context < CONTEXTS; context++) {
        holm_histogram histogram = holm_read_histogram(&bits);
        fill_table(&decoder->tables[context * PROBABILITY_TOTAL], &histogram);
    }
    vi states[STATE_GROUPS];
    const uint8_t *saved_states = take_bytes(in, sizeof states);
    size_t word_count = (size_t)take_uint(in, 4);
    if (word_count > (size_t)plane->columns * (size_t)plane->rows || plane->columns < 2)
        return false;
    const uint8_t *words = take_bytes(in, word_count * sizeof(uint16_t));
    if (in->failed)
        return false;
    memcpy(states, saved_states, sizeof states);
    /* The copy has room after it for one diagonal to overrun, so only each diagonal is checked. */
    memcpy(decoder->words, words, word_count * sizeof(uint16_t));

    wavefront wave;
    start_wavefront(&wave, decoder->lines, plane, weights, first, top);
    return decode_diagonals(decoder, wave, states, word_count);
}

static bool read_stored(holm_plane *plane, byte_reader *in, int top) {
    for (int row = 0; row < plane->rows; row++) {
        for (int column = 0; column < plane->columns; column++)
            plane_row(plane, row)[column] = (uint16_t)(top > UINT8_MAX ? take_uint(in, 2) : take_uint(in, 1));
    }
    return !in->failed;
}

/* value·factor + base, in 16 bits. */
static void rescale(holm_plane *plane, int factor, int base) {
    vi factors = vi_set(pair_of(factor, factor)), bases = vi_set(pair_of(base, base));
    for (int row = 0; row < plane->rows; row++) {
        uint16_t *values = plane_row(plane, row);
        for (int column = 0; column < plane->columns; column += 2 * LANES)
            vi_store(values + column, vi_add16(vi_mul16(vi_load(values + column), factors), bases));
    }
}

bool KERNEL(holm_decode_plane)(holm_plane_decoder *decoder, byte_reader *in) {
    int base = (int)take_uint(in, 2), top = (int)take_uint(in, 2), factor = 0;
    if (top) {
        factor = (int)take_uint(in, 2);
        uint64_t method = take_uint(in, 1);
        if (method == PLANE_PREDICTED && decode_predicted(decoder, in, top))
            base += (factor & 1) * VALUE_BIAS; /* bias·factor, in 16 bits */
        else if (method != PLANE_STORED || !read_stored(&decoder->plane, in, top))
            return false;
    }
    rescale(&decoder->plane, factor, base);
    return !in->failed;
}
