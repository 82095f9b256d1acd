/* What differs between compilers. Every source file of the core includes this. */
#ifndef HOLM_PLATFORM_H
#define HOLM_PLATFORM_H

#include "holm/base.h"

/* A fused multiply-add rounds differently, and only some processors have one. GCC ignores the
 * standard pragma, and contracts only in its GNU dialects. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#elif defined(__GNUC__) && !defined(__STRICT_ANSI__)
#pragma GCC optimize("fp-contract=off")
#endif

#ifdef __FAST_MATH__
#error "Holm's results depend on IEEE arithmetic: build it without -ffast-math"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Holm needs a little-endian processor"
#endif

#ifdef __GNUC__
#define HOT_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define UNROLL _Pragma("GCC unroll 16")
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_STYLE gnu_printf
#else
#define PRINTF_STYLE printf
#endif
#define PRINTF_LIKE(format_at) __attribute__((format(PRINTF_STYLE, format_at, (format_at) + 1)))

HOT_INLINE void prefetch(const void *address) {
    __builtin_prefetch(address);
}
HOT_INLINE int lowest_bit(uint64_t nonzero) {
    return __builtin_ctzll(nonzero);
}
HOT_INLINE int highest_bit(uint32_t nonzero) {
    return 31 - __builtin_clz(nonzero);
}
/* Gives the sum. NOLINTNEXTLINE(readability-non-const-parameter) */
HOT_INLINE long add_atomically(long *count, long more) {
    return __atomic_add_fetch(count, more, __ATOMIC_ACQ_REL);
}
#else
#include <intrin.h>
#define HOT_INLINE static __forceinline
#define OUT_OF_LINE static __declspec(noinline)
#define UNROLL
#define PRINTF_LIKE(format_at)

HOT_INLINE void prefetch(const void *address) {
#ifdef _M_ARM64
    __prefetch(address);
#else
    _mm_prefetch((const char *)address, _MM_HINT_T0);
#endif
}
HOT_INLINE int lowest_bit(uint64_t nonzero) {
    unsigned long index;
    _BitScanForward64(&index, nonzero);
    return (int)index;
}
HOT_INLINE int highest_bit(uint32_t nonzero) {
    unsigned long index;
    _BitScanReverse(&index, nonzero);
    return (int)index;
}
HOT_INLINE long add_atomically(long *count, long more) {
    return _InterlockedExchangeAdd(count, more) + more;
}
#endif

enum { CACHE_LINE = 64 };

#endif
