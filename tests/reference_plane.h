#ifndef HOLM_TEST_REFERENCE_PLANE_H
#define HOLM_TEST_REFERENCE_PLANE_H

#include "support.h"

typedef struct {
    const uint8_t *at;
    int bit;
} cursor;

uint64_t read_bits(cursor *in, int count);
int read_number(cursor *in);
void end_bit_stream(cursor *in);

/* Gives the method, or −1 for a constant plane. */
int read_plane(cursor *in, int columns, int rows, int *out);

#endif
