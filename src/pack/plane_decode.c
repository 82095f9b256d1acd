/* Kernel: decodes a plane. */
#include "pack/histogram.h"
#include "pack/wavefront.h"

/* A table has an entry for each slot of probability. From the top: its token's frequency less one,
 * how far into the token's slots it is, the context's count of plain bits, and the token. */
enum { FREQUENCY_SHIFT = 21, OFFSET_SHIFT = 10, PLAIN_SHIFT = 7, TOKEN_MASK = 127, PLAIN_MASK = 7 };

/* Lanes that are not in use read a token that is certain, which leaves their states alone. */
enum { IDLE_TABLE = CONTEXTS * PROBABILITY_TOTAL };

/* A run is written in whole vectors, and the next run overwrites the excess. */
static void fill_table(uint32_t *table, const holm_histogram *histogram, vi plain_counts) {
    vi offsets = vi_or(vi_shift_left(vi_lane_numbers(), OFFSET_SHIFT),
                       vi_shift_left(plain_counts, PLAIN_SHIFT));
    for (int token = 0; token < histogram->tokens; token++) {
        int frequency = histogram->frequencies[token];
        uint32_t first = (uint32_t)(frequency - 1) << FREQUENCY_SHIFT | (uint32_t)token;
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
    return vi_or(vi_select(low, vi_shift_left(states, 16), states), vi_deal_u16(words, low));
}

/* Takes `counts` bits from each state, and puts them below `high`. */
HOT_INLINE vi take_bits(vi high, vi counts, vi *states) {
    vi rest = vi_shift_right_each(*states, counts);
    vi joined = vi_add(vi_shift_left_each(vi_sub(high, rest), counts), *states);
    *states = rest;
    return joined;
}

/* Gives folded residuals: 0, −1, 1, −2 … as 0, 1, 2, 3 … */
HOT_INLINE vi decode_residuals(const uint32_t *tables, vi table_starts, vi *states,
                               const uint16_t **words) {
    const vi slot_mask = vi_set(PROBABILITY_TOTAL - 1);
    vi entries = vi_gather(tables, vi_or(table_starts, vi_and(*states, slot_mask)));
    vi tokens = vi_and(entries, vi_set(TOKEN_MASK));
    vi plain_counts = vi_and(vi_shift_right(entries, PLAIN_SHIFT), vi_set(PLAIN_MASK));
    vi quotients = vi_shift_right(*states, PROBABILITY_BITS);
    vi offsets = vi_and(vi_shift_right(entries, OFFSET_SHIFT), slot_mask);
    *states = vi_add(vi_mul(vi_shift_right(entries, FREQUENCY_SHIFT), quotients),
                     vi_add(quotients, offsets));
    vi folded = take_bits(tokens, plain_counts, states);
    *states = refill(*states, words);

    vi large = vi_greater(tokens, vi_set(DIRECT_TOKENS - 1));
    if (!vi_mask_bits(large))
        return folded;
    vi counts = vi_and(vi_sub(vi_shift_right(tokens, 2), vi_set(OCTAVE_BIAS)), large);
    vi top_bits = vi_or(vi_and(tokens, vi_set(TOKENS_PER_OCTAVE - 1)), vi_set(TOKENS_PER_OCTAVE));
    vi meant = take_bits(vi_select(large, top_bits, tokens), counts, states);
    *states = refill(*states, words);
    return vi_add(folded, vi_shift_left_each(vi_sub(meant, tokens), plain_counts));
}

/* A slot holds two columns, so every second diagonal has them all. */
HOT_INLINE void copy_out(const wavefront *wave, holm_plane *plane) {
    if ((wave->diagonal ^ wave->columns) & 1) {
        const int32_t *slots = &wave->line->values[LANES + wave->first_row];
        uint16_t *to =
            plane_row(plane, wave->first_row) + (wave->diagonal - 2 * wave->first_row - 1);
        int count = wave->end_row - wave->first_row;
        UNROLL
        for (int i = 0; i < count; i++)
            memcpy(to + (ptrdiff_t)i * (PLANE_PITCH - 2), &slots[i], sizeof *slots);
    }
}

/* The groups of states take turns, so that several chains of table lookups are under way at once.
 * The next to go is always first. */
typedef struct {
    vi at[STATES / LANES];
} state_groups;

typedef struct {
    prediction predicted;
    vi table_starts, folded;
} vector_work;

HOT_INLINE void predict_vectors(const wavefront *wave, vector_work *work, int count) {
    for (int i = 0; i < count; i++) {
        work[i].predicted = predict(wave, wave->first_row + i * LANES);
        work[i].table_starts = vi_shift_left(work[i].predicted.context, PROBABILITY_BITS);
    }
    vi in_use = lanes_in_use(wave, wave->first_row + (count - 1) * LANES);
    work[count - 1].table_starts =
        vi_select(in_use, work[count - 1].table_starts, vi_set(IDLE_TABLE));
}

HOT_INLINE void decode_vectors(const uint32_t *tables, state_groups *states, const uint16_t **words,
                               vector_work *work, int count) {
    for (int i = 0; i < count; i++) {
        vi state = states->at[0];
        work[i].folded = decode_residuals(tables, work[i].table_starts, &state, words);
        UNROLL
        for (int k = 1; k < STATES / LANES; k++)
            states->at[k - 1] = states->at[k];
        states->at[STATES / LANES - 1] = state;
    }
}

HOT_INLINE void finish_vectors(const wavefront *wave, const vector_work *work, int count) {
    for (int i = 0; i < count; i++) {
        vi fine = work[i].predicted.fine, folded = work[i].folded;
        vi sign = vi_shift_right_signed(vi_shift_left(folded, 31), 31);
        vi residual = negate_where(flips_of(fine), vi_xor(vi_shift_right(folded, 1), sign));
        record(wave, wave->first_row + i * LANES, &work[i].predicted,
               wrap_to_16_bits(vi_add(nearest_whole(fine), residual)));
    }
}

/* Three short loops run much faster than one long one, as the processor overlaps more turns. */
HOT_INLINE void decode_diagonal(const wavefront *wave, const uint32_t *tables, state_groups *states,
                                const uint16_t **words) {
    vector_work work[MOST_VECTORS];
    int count = divide_up(wave->end_row - wave->first_row, LANES);
    predict_vectors(wave, work, count);
    decode_vectors(tables, states, words, work, count);
    finish_vectors(wave, work, count);
    end_diagonal(wave);
}

/* The encoder began with every state at rest, so a whole stream comes back to that. */
HOT_INLINE bool are_at_rest(state_groups states) {
    vi at_rest = vi_set(-1);
    UNROLL
    for (int i = 0; i < STATES / LANES; i++)
        at_rest = vi_and(at_rest, vi_equal(states.at[i], vi_set(LOWEST_STATE)));
    return vi_mask_bits(at_rest) == (1 << LANES) - 1;
}

HOT_INLINE bool decode_diagonals(holm_plane_decoder *decoder, wavefront wave, state_groups states,
                                 size_t word_count) {
    const uint16_t *words = decoder->words, *end = words + word_count;
    for (int left = diagonal_count(&decoder->plane); left > 0 && words <= end; left--) {
        next_diagonal(&wave);
        decode_diagonal(&wave, decoder->tables, &states, &words);
        copy_out(&wave, &decoder->plane);
    }
    return words == end && are_at_rest(states);
}

OUT_OF_LINE bool decode_other_methods(holm_plane_decoder *decoder, const wavefront *wave,
                                      state_groups states, size_t word_count) {
    return decode_diagonals(decoder, *wave, states, word_count);
}

static plane_model take_model(byte_reader *in, plane_method method, int top) {
    plane_model model = {.method = method, .top = top, .first = (int)take_uint(in, 2)};
    model.sea = (int)take_uint(in, 2);
    int left = 1 << WEIGHT_BITS;
    for (int tap = 1; tap < TAPS; tap++) {
        model.weights[tap] = (int16_t)take_uint(in, 2);
        left -= model.weights[tap];
    }
    model.weights[0] = (int16_t)left;
    return model;
}

static bool decode_predicted(holm_plane_decoder *decoder, byte_reader *in, plane_model model) {
    holm_plane *plane = &decoder->plane;
    bit_reader bits = {.in = in};
    for (int context = 0; context < CONTEXTS; context++) {
        holm_histogram histogram = holm_read_histogram(&bits);
        fill_table(&decoder->tables[(size_t)context * PROBABILITY_TOTAL], &histogram,
                   plain_bits_in(vi_set(context)));
    }
    fill_table(&decoder->tables[IDLE_TABLE], &(holm_histogram){1, {PROBABILITY_TOTAL}}, vi_set(0));
    state_groups states;
    const uint8_t *saved_states = take_bytes(in, sizeof states);
    size_t word_count = (size_t)take_uint(in, 4);
    if (word_count > (size_t)plane->columns * (size_t)plane->rows || plane->columns < 2)
        return false;
    const uint8_t *words = take_bytes(in, word_count * sizeof(uint16_t));
    if (in->failed)
        return false;
    memcpy(&states, saved_states, sizeof states);
    /* The copy has room after it for one diagonal to overrun, so only each diagonal is checked. */
    memcpy(decoder->words, words, word_count * sizeof(uint16_t));

    wavefront wave;
    start_wavefront(&wave, decoder->lines, plane, &model);
    /* The usual method gets a copy of the loop with the others left out. */
    if (wave.method == PLANE_SMOOTH)
        return decode_diagonals(decoder, wave, states, word_count);
    return decode_other_methods(decoder, &wave, states, word_count);
}

static bool read_stored(holm_plane *plane, byte_reader *in, int top) {
    for (int row = 0; row < plane->rows; row++) {
        for (int column = 0; column < plane->columns; column++)
            plane_row(plane, row)[column] =
                (uint16_t)(top > UINT8_MAX ? take_uint(in, 2) : take_uint(in, 1));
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
        bool ok =
            method == PLANE_STORED
                ? read_stored(&decoder->plane, in, top)
                : method < PLANE_METHODS &&
                      decode_predicted(decoder, in, take_model(in, (plane_method)method, top));
        if (!ok)
            return false;
        if (method != PLANE_STORED)
            base += (factor & 1) * VALUE_BIAS; /* bias·factor, in 16 bits */
    }
    rescale(&decoder->plane, factor, base);
    return !in->failed;
}
