/* Exp-Golomb numbers in a stream of bits, lowest bit of each byte first. */
#ifndef HOLM_BITS_H
#define HOLM_BITS_H

#include "base/bytes.h"

enum { LONGEST_PREFIX = 20 }; /* numbers are below 2^21 − 1 */

typedef struct {
    byte_writer *out;
    uint64_t waiting;
    int count;
} bit_writer;

/* For value + 1 with its top bit at n: n zeros, a one, and the n bits below the top. */
static inline void put_number(bit_writer *bits, uint32_t value) {
    int top = highest_bit(value + 1);
    uint64_t below = (value + 1) ^ (1u << top);
    bits->waiting |= (below << 1 | 1) << top << bits->count;
    for (bits->count += 2 * top + 1; bits->count >= 8; bits->count -= 8, bits->waiting >>= 8)
        put_uint(bits->out, bits->waiting, 1);
}

/* 0, −1, 1, −2 … as 0, 1, 2, 3 … */
static inline void put_signed(bit_writer *bits, int value) {
    put_number(bits, (uint32_t)(value < 0 ? -2 * value - 1 : 2 * value));
}

static inline void end_bits(bit_writer *bits) {
    if (bits->count)
        put_uint(bits->out, bits->waiting, 1);
}

/* Takes bytes only as it needs them, so the byte reader ends up just past the last. */
typedef struct {
    byte_reader *in;
    uint64_t waiting;
    int count;
} bit_reader;

static inline void take_more_bits(bit_reader *bits) {
    bits->waiting |= take_uint(bits->in, 1) << bits->count;
    bits->count += 8;
}

static inline uint32_t take_number(bit_reader *bits) {
    while (!bits->waiting && bits->count <= LONGEST_PREFIX)
        take_more_bits(bits);
    int top = bits->waiting ? lowest_bit(bits->waiting) : bits->count;
    if (top > LONGEST_PREFIX) {
        bits->in->failed = true;
        return 0;
    }
    while (bits->count < 2 * top + 1)
        take_more_bits(bits);
    uint32_t below = (uint32_t)(bits->waiting >> (top + 1)) & ((1u << top) - 1);
    bits->waiting >>= 2 * top + 1;
    bits->count -= 2 * top + 1;
    return ((1u << top) | below) - 1;
}

static inline int take_signed(bit_reader *bits) {
    int folded = (int)take_number(bits);
    return folded & 1 ? -(folded + 1) / 2 : folded / 2;
}

#endif
