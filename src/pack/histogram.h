/* How often each token comes up in one context, as a file stores it. */
#ifndef HOLM_HISTOGRAM_H
#define HOLM_HISTOGRAM_H

#include "pack/bits.h"
#include "pack/plane.h"

/* The frequencies of the first `tokens` sum to PROBABILITY_TOTAL. An unused context has none. */
typedef struct {
    int tokens;
    uint16_t frequencies[TOKENS];
} holm_histogram;

/* Both give the frequencies that the stream stands for. */
holm_histogram holm_write_histogram(bit_writer *bits, const uint32_t counts[TOKENS]);
holm_histogram holm_read_histogram(bit_reader *bits);

#endif
