/* Small arithmetic that compiles to an instruction or two, which libm's versions do not. */
#ifndef HOLM_MATHS_H
#define HOLM_MATHS_H

#include "base/platform.h"

#include <math.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

HOT_INLINE int min_int(int a, int b) {
    return a < b ? a : b;
}
HOT_INLINE int max_int(int a, int b) {
    return a > b ? a : b;
}
HOT_INLINE int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}

/* These give `b` if `a` is NaN, so a clamp turns NaN into `low`. */
HOT_INLINE double min_double(double a, double b) {
    return a < b ? a : b;
}
HOT_INLINE double max_double(double a, double b) {
    return a > b ? a : b;
}
HOT_INLINE double clamp_double(double value, double low, double high) {
    return min_double(max_double(value, low), high);
}

/* For a value that fits. Baseline x86-64 has no instruction for floor. */
HOT_INLINE int round_down(double value) {
    int whole = (int)value;
    return whole - (value < whole);
}

HOT_INLINE double smoothstep(double t) {
    return t * t * (3 - 2 * t);
}

HOT_INLINE int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

/* Of sixteen. Baseline x86-64 has no instruction for this. */
HOT_INLINE int count_bits(unsigned bits) {
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0f0f;
    return (int)((bits + (bits >> 8)) & 0x1f);
}

static inline uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

#endif
