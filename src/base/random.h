/* SplitMix64. Saved worlds depend on its results. */
#ifndef HOLM_RANDOM_H
#define HOLM_RANDOM_H

#include "base/platform.h"

HOT_INLINE uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

HOT_INLINE uint64_t random_from(uint64_t key) {
    return next_random(&key);
}

#endif
