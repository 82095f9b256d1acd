#include "pack/histogram.h"

/* A count is stored as a root: chance alone moves a square root by about a half, whatever the
 * count, so finer detail would not pay for itself. */
enum { LARGEST_ROOT = 255 };
static const double ROOT_SCALE = 0.7;

/* Every token that occurs gets at least 1, and the commonest gets what is left over. */
static holm_histogram from_roots(const int *roots, int tokens) {
    uint32_t total = 0, shared = PROBABILITY_TOTAL;
    int commonest = 0;
    for (int i = 0; i < tokens; i++) {
        total += (uint32_t)(roots[i] * roots[i]);
        shared -= roots[i] != 0;
        commonest = roots[i] > roots[commonest] ? i : commonest;
    }
    if (!total)
        return (holm_histogram){0};
    holm_histogram histogram = {.tokens = tokens};
    int left = PROBABILITY_TOTAL;
    for (int i = 0; i < tokens; i++) {
        uint32_t share = (uint32_t)(roots[i] * roots[i]) * shared / total;
        histogram.frequencies[i] = (uint16_t)(share + (roots[i] != 0));
        left -= histogram.frequencies[i];
    }
    histogram.frequencies[commonest] = (uint16_t)(histogram.frequencies[commonest] + left);
    return histogram;
}

holm_histogram holm_write_histogram(bit_writer *bits, const uint32_t counts[TOKENS]) {
    int tokens = TOKENS, roots[TOKENS];
    while (tokens > 0 && !counts[tokens - 1])
        tokens--;
    put_number(bits, (uint32_t)tokens);
    for (int i = 0; i < tokens; i++) {
        roots[i] = (int)(sqrt(counts[i]) * ROOT_SCALE + 0.5);
        put_signed(bits, roots[i] - (i ? roots[i - 1] : 0));
    }
    return from_roots(roots, tokens);
}

holm_histogram holm_read_histogram(bit_reader *bits) {
    int tokens = (int)take_number(bits), roots[TOKENS];
    bool valid = tokens <= TOKENS;
    for (int i = 0; valid && i < tokens; i++) {
        roots[i] = take_signed(bits) + (i ? roots[i - 1] : 0);
        valid = roots[i] >= 0 && roots[i] <= LARGEST_ROOT;
    }
    bits->in->failed |= !valid;
    return from_roots(roots, valid ? tokens : 0);
}
