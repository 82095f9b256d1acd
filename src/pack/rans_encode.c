/* Kernel: the entropy coder, which is rANS with 48 interleaved states. */
#include "pack/histogram.h"
#include "pack/wavefront.h"

/* Writes the histograms, and leaves each token's first slot and frequency in place of its count.
 * Lanes that are not in use get a token that is certain, which leaves their states alone. */
static void write_histograms(holm_plane_encoder *encoder, byte_writer *out) {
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
    return vi_add(vi_shift_left_each(vi_sub(states, vi_shift_right_each(bits, counts)), counts),
                  bits);
}

/* The quotient is below 2^22, so a float's is less than 1.8 too low or 0.8 too high. With 1.8
 * added, three steps down settle it. `rest` gets the remainder. */
HOT_INLINE vi divide(vi states, vi frequencies, vi *rest) {
    vf halves = vf_div(vf_from_int(vi_shift_right(states, 1)), vf_from_int(frequencies));
    vi quotients = vf_truncate(vf_scale_add(halves, 2, 1.8f));
    *rest = vi_sub(states, vi_mul(quotients, frequencies));
    UNROLL
    for (int i = 0; i < 3; i++) {
        vi over = vi_shift_right_signed(*rest, 31);
        quotients = vi_add(quotients, over);
        *rest = vi_add(*rest, vi_and(over, frequencies));
    }
    return quotients;
}

/* The decoder's steps for one vector, undone from last to first. */
HOT_INLINE vi encode_vector(const uint32_t *slots_of_tokens, vi codes, vi states,
                            uint16_t **words) {
    vi contexts = vi_shift_right(codes, CONTEXT_SHIFT), folded = vi_and(codes, vi_set(UINT16_MAX));
    vi plain_counts = plain_bits_in(contexts);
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
    return vi_add(vi_shift_left(quotients, PROBABILITY_BITS),
                  vi_add(rest, vi_shift_right(slots, 16)));
}

/* rANS decodes in the opposite order, so this runs from the last code to the first. */
static uint16_t *encode_codes(holm_plane_encoder *encoder, size_t code_count, uint32_t *states) {
    uint16_t *words = encoder->words + COUNT_OF(encoder->words);
    for (int i = 0; i < STATES; i++)
        states[i] = LOWEST_STATE;
    for (size_t end = code_count; end > 0; end -= LANES) {
        uint32_t *group = &states[(end - LANES) % STATES];
        vi_store(group, encode_vector(encoder->counts, vi_load(&encoder->codes[end - LANES]),
                                      vi_load(group), &words));
    }
    return words;
}

bool KERNEL(holm_write_codes)(holm_plane_encoder *encoder, size_t code_count, size_t room,
                              byte_writer *out) {
    byte_writer histograms = {encoder->histograms};
    write_histograms(encoder, &histograms);
    uint32_t states[STATES];
    const uint16_t *words = encode_codes(encoder, code_count, states);

    size_t histograms_size = (size_t)(histograms.at - encoder->histograms);
    size_t word_count = (size_t)(encoder->words + COUNT_OF(encoder->words) - words);
    if (histograms_size + sizeof states + 4 + word_count * sizeof *words > room)
        return false;
    put_bytes(out, encoder->histograms, histograms_size);
    put_bytes(out, states, sizeof states);
    put_uint(out, word_count, 4);
    put_bytes(out, words, word_count * sizeof *words);
    return true;
}
