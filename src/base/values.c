#include "base/values.h"

/* A group starts with its width in bits; past the widest, that counts groups of zeros instead. */
enum { WIDEST = 16, LONGEST_RUN = UINT8_MAX - WIDEST };

/* Gives the bits of them all. Small numbers of either sign become small. */
static unsigned fold_differences(const uint16_t *values, uint16_t before, int bits,
                                 uint16_t *folded) {
    uint16_t earlier[VALUE_GROUP] = {before};
    memcpy(earlier + 1, values, sizeof earlier - sizeof before);
    unsigned any = 0, mask = (1u << bits) - 1;
    for (int i = 0; i < VALUE_GROUP; i++) {
        unsigned difference = (unsigned)(values[i] - earlier[i]) & mask;
        folded[i] = (uint16_t)((difference << 1 ^ (0 - (difference >> (bits - 1)))) & mask);
        any |= folded[i];
    }
    return any;
}

static void put_group(byte_writer *out, const uint16_t *folded, int width) {
    put_uint(out, (uint64_t)width, 1);
    uint32_t waiting = 0;
    for (int i = 0, count = 0; i < VALUE_GROUP; i++) {
        waiting |= (uint32_t)folded[i] << count;
        if ((count += width) >= 16) {
            put_uint(out, waiting, 2);
            waiting >>= 16;
            count -= 16;
        }
    }
}

void holm_put_values(byte_writer *out, value_grid grid) {
    uint16_t *values = grid.values;
    for (size_t row = grid.count - grid.columns; row; row -= grid.columns) {
        for (size_t i = 0; i < grid.columns; i++)
            values[row + i] = (uint16_t)(values[row + i] - values[row + i - grid.columns]);
    }
    for (size_t i = 0; i < VALUE_GROUP; i++)
        values[grid.count + i] = values[grid.count - 1];
    uint8_t *run = NULL;
    for (size_t at = 0; at < grid.count; at += VALUE_GROUP) {
        uint16_t folded[VALUE_GROUP];
        unsigned any = fold_differences(values + at, at ? values[at - 1] : 0, grid.bits, folded);
        if (any) {
            put_group(out, folded, highest_bit(any) + 1);
            run = NULL;
        } else if (run && *run < WIDEST + LONGEST_RUN) {
            ++*run;
        } else {
            run = out->at;
            put_uint(out, WIDEST + 1, 1);
        }
    }
}

/* Gives the last value. */
static uint16_t take_group(byte_reader *in, int width, uint16_t value, uint16_t *out) {
    uint32_t waiting = 0;
    for (int i = 0, count = 0; i < VALUE_GROUP; i++, count -= width) {
        if (count < width) {
            waiting |= (uint32_t)take_uint(in, 2) << count;
            count += 16;
        }
        uint32_t folded = waiting & ((1u << width) - 1);
        waiting >>= width;
        out[i] = value = (uint16_t)(value + (folded >> 1 ^ (0 - (folded & 1))));
    }
    return value;
}

void holm_take_values(byte_reader *in, value_grid grid) {
    uint16_t *values = grid.values, value = 0;
    int zeros = 0;
    for (size_t at = 0; at < grid.count; at += VALUE_GROUP) {
        int width = zeros ? 0 : (int)take_uint(in, 1);
        if (width > WIDEST) {
            zeros = width - WIDEST;
            width = 0;
        }
        zeros -= zeros > 0;
        value = take_group(in, width, value, values + at);
    }
    in->failed |= zeros != 0;
    for (size_t row = grid.columns; row < grid.count; row += grid.columns) {
        for (size_t i = 0; i < grid.columns; i++)
            values[row + i] = (uint16_t)(values[row + i] + values[row + i - grid.columns]);
    }
}
