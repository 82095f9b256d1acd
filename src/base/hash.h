#ifndef HOLM_HASH_H
#define HOLM_HASH_H

#include "base/cpu.h"

/* XXH3, 64 bits. Passing one result as the next seed hashes a sequence of pieces. */
DECLARE_KERNEL(uint64_t, holm_hash_bytes, (const void *bytes, size_t size, uint64_t seed));

static inline uint64_t hash_bytes(holm_cpu cpu, const void *bytes, size_t size, uint64_t seed) {
    return DISPATCH(cpu, holm_hash_bytes)(bytes, size, seed);
}

#endif
