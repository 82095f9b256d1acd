/* Eight lanes in two 128-bit registers. vector/avx2.h says what each function does. */
#ifndef HOLM_VECTOR_PAIR_H
#define HOLM_VECTOR_PAIR_H

#if defined(__SSE2__) || defined(_M_X64)
#include "base/vector/sse2.h"
#elif defined(__aarch64__) || defined(_M_ARM64)
#include "base/vector/neon.h"
#elif defined(__wasm_simd128__)
#include "base/vector/wasm.h"
#else
#error "Holm needs x86-64, AArch64, or WebAssembly with -msimd128"
#endif

typedef struct {
    half_f low, high;
} vf;
typedef struct {
    half_i low, high;
} vi;

#define UNARY(result, operand, name, avx2, sse2, neon, wasm)                                       \
    HOT_INLINE result name(operand a) {                                                            \
        return (result){NATIVE(sse2, neon, wasm)(a.low), NATIVE(sse2, neon, wasm)(a.high)};        \
    }
#define BINARY(result, operand, name, avx2, sse2, neon, wasm)                                      \
    HOT_INLINE result name(operand a, operand b) {                                                 \
        return (result){NATIVE(sse2, neon, wasm)(a.low, b.low),                                    \
                        NATIVE(sse2, neon, wasm)(a.high, b.high)};                                 \
    }
#define SHIFT(name, avx2, sse2, neon, wasm)                                                        \
    HOT_INLINE vi name(vi a, int count) {                                                          \
        return (vi){NATIVE(sse2, neon, wasm)(a.low, count),                                        \
                    NATIVE(sse2, neon, wasm)(a.high, count)};                                      \
    }

HOT_INLINE vf vf_set(float value) {
    return (vf){half_set_float(value), half_set_float(value)};
}
HOT_INLINE vi vi_set(int32_t value) {
    return (vi){half_set(value), half_set(value)};
}
HOT_INLINE vi vi_load(const void *from) {
    return (vi){half_load(from), half_load((const char *)from + sizeof(half_i))};
}
HOT_INLINE void vi_store(void *to, vi value) {
    half_store(to, value.low);
    half_store((char *)to + sizeof(half_i), value.high);
}
HOT_INLINE vi vi_load_u16_halves(const uint16_t *low, const uint16_t *high) {
    return (vi){half_load_u16(low), half_load_u16(high)};
}
HOT_INLINE vi vi_load_u16(const uint16_t *from) {
    return vi_load_u16_halves(from, from + LANES / 2);
}
HOT_INLINE unsigned vi_mask_bits(vi mask) {
    return half_mask_bits(mask.low) | half_mask_bits(mask.high) << 4;
}
HOT_INLINE vi vi_select(vi mask, vi if_set, vi if_clear) {
    return (vi){half_select(mask.low, if_set.low, if_clear.low),
                half_select(mask.high, if_set.high, if_clear.high)};
}

/* The rest go lane by lane, as most of these instruction sets have no such operation. */

typedef struct {
    uint32_t at[LANES];
} lane_array;

HOT_INLINE lane_array to_lanes(vi value) {
    lane_array lanes;
    vi_store(lanes.at, value);
    return lanes;
}
/* Built in registers: a wide load after narrow stores would stall. */
HOT_INLINE vi from_lanes(lane_array lanes) {
    const uint32_t *at = lanes.at;
    return (vi){half_make(at[0], at[1], at[2], at[3]), half_make(at[4], at[5], at[6], at[7])};
}

HOT_INLINE void vi_store_u16(uint16_t *to, vi value) {
    lane_array lanes = to_lanes(value);
    for (int i = 0; i < LANES; i++)
        to[i] = (uint16_t)lanes.at[i];
}
HOT_INLINE void vi_store_u8(uint8_t *to, vi value) {
    lane_array lanes = to_lanes(value);
    for (int i = 0; i < LANES; i++)
        to[i] = (uint8_t)lanes.at[i];
}
HOT_INLINE vi vi_shift_left_each(vi value, vi counts) {
    lane_array lanes = to_lanes(value), by = to_lanes(counts);
    for (int i = 0; i < LANES; i++)
        lanes.at[i] <<= by.at[i];
    return from_lanes(lanes);
}
HOT_INLINE vi vi_shift_right_each(vi value, vi counts) {
    lane_array lanes = to_lanes(value), by = to_lanes(counts);
    for (int i = 0; i < LANES; i++)
        lanes.at[i] >>= by.at[i];
    return from_lanes(lanes);
}
HOT_INLINE vi vi_gather(const uint32_t *table, vi indices) {
    lane_array lanes = to_lanes(indices);
    for (int i = 0; i < LANES; i++)
        lanes.at[i] = table[lanes.at[i]];
    return from_lanes(lanes);
}
HOT_INLINE vi vi_gather_u16(const uint16_t *table, vi indices) {
    lane_array lanes = to_lanes(indices);
    for (int i = 0; i < LANES; i++)
        lanes.at[i] = table[lanes.at[i]];
    return from_lanes(lanes);
}
HOT_INLINE int32_t vi_least(vi values) {
    lane_array lanes = to_lanes(values);
    int32_t least = INT32_MAX;
    for (int i = 0; i < LANES; i++)
        least = (int32_t)lanes.at[i] < least ? (int32_t)lanes.at[i] : least;
    return least;
}
HOT_INLINE vi vi_deal_u16(const uint16_t **from, vi mask) {
    lane_array lanes;
    unsigned bits = vi_mask_bits(mask);
    for (int i = 0; i < LANES; i++) {
        lanes.at[i] = **from & (0 - (bits >> i & 1));
        *from += bits >> i & 1;
    }
    return from_lanes(lanes);
}

#endif
