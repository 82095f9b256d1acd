/* A quick code for a small rectangle of values. The patch codec is smaller on a whole patch,
 * but its tables alone are larger than most edits. docs/file-format.md describes both. */
#ifndef HOLM_VALUES_H
#define HOLM_VALUES_H

#include "base/bytes.h"

enum { VALUE_GROUP = 16 };

typedef struct {
    uint16_t *values; /* row by row, with room for a group more */
    size_t columns, count;
    int bits; /* 8 or 16: they wrap there, and higher bits mean nothing */
} value_grid;

static inline size_t values_size_bound(size_t count) {
    return (count / VALUE_GROUP + 1) * (1 + VALUE_GROUP * sizeof(uint16_t));
}

/* Spoils the values. */
void holm_put_values(byte_writer *out, value_grid grid);

/* Safe on any input. */
void holm_take_values(byte_reader *in, value_grid grid);

#endif
