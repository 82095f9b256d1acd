/* Eight lanes in one AVX2 register. */
#ifndef HOLM_VECTOR_AVX2_H
#define HOLM_VECTOR_AVX2_H

#include "base/platform.h"

#include "base/vector/shuffles.h"

#include <immintrin.h>

#define VECTOR_NAME "avx2"

typedef __m256 vf;
typedef __m256i vi;

#define UNARY(result, operand, name, avx2, sse2, neon, wasm)                                       \
    HOT_INLINE result name(operand a) {                                                            \
        return avx2(a);                                                                            \
    }
#define BINARY(result, operand, name, avx2, sse2, neon, wasm)                                      \
    HOT_INLINE result name(operand a, operand b) {                                                 \
        return avx2(a, b);                                                                         \
    }
#define SHIFT(name, avx2, sse2, neon, wasm)                                                        \
    HOT_INLINE vi name(vi a, int count) {                                                          \
        return avx2(a, count);                                                                     \
    }

HOT_INLINE vi avx2_at_most(vf a, vf b) {
    return _mm256_castps_si256(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

HOT_INLINE vf vf_set(float value) {
    return _mm256_set1_ps(value);
}
HOT_INLINE vi vi_set(int32_t value) {
    return _mm256_set1_epi32(value);
}
HOT_INLINE vi vi_load(const void *from) {
    return _mm256_loadu_si256(from);
}
HOT_INLINE void vi_store(void *to, vi value) {
    _mm256_storeu_si256(to, value);
}
HOT_INLINE vi vi_load_u16(const uint16_t *from) {
    return _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
}
/* Four values from each place. */
HOT_INLINE vi vi_load_u16_halves(const uint16_t *low, const uint16_t *high) {
    __m128i first = _mm_loadl_epi64((const void *)low);
    return _mm256_cvtepu16_epi32(_mm_unpacklo_epi64(first, _mm_loadl_epi64((const void *)high)));
}
/* Every lane must fit. */
HOT_INLINE __m128i avx2_narrow(vi value) {
    return _mm_packus_epi32(_mm256_castsi256_si128(value), _mm256_extracti128_si256(value, 1));
}
HOT_INLINE void vi_store_u16(uint16_t *to, vi value) {
    _mm_storeu_si128((void *)to, avx2_narrow(value));
}
HOT_INLINE void vi_store_u8(uint8_t *to, vi value) {
    _mm_storel_epi64((void *)to, _mm_packus_epi16(avx2_narrow(value), _mm_setzero_si128()));
}
/* A bit for each lane of a comparison. */
HOT_INLINE unsigned vi_mask_bits(vi mask) {
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(mask));
}
HOT_INLINE vi vi_select(vi mask, vi if_set, vi if_clear) {
    return _mm256_blendv_epi8(if_clear, if_set, mask);
}
/* Each lane has its own count, below 32. */
HOT_INLINE vi vi_shift_left_each(vi value, vi counts) {
    return _mm256_sllv_epi32(value, counts);
}
HOT_INLINE vi vi_shift_right_each(vi value, vi counts) {
    return _mm256_srlv_epi32(value, counts);
}
/* The gather instruction is microcode on many processors, and slower than this. The volatile keeps
 * the indices going through memory, which beats extracting them from the register. */
HOT_INLINE vi vi_gather(const uint32_t *table, vi indices) {
    uint32_t stored[LANES];
    vi_store(stored, indices);
    const volatile uint32_t *at = stored;
#define GATHER_2(lane)                                                                             \
    _mm256_blend_epi32(vi_set((int32_t)table[at[lane]]), vi_set((int32_t)table[at[(lane) + 1]]),   \
                       2 << (lane))
    return _mm256_blend_epi32(_mm256_blend_epi32(GATHER_2(0), GATHER_2(2), 0x0c),
                              _mm256_blend_epi32(GATHER_2(4), GATHER_2(6), 0xc0), 0xf0);
}
/* May read the value after each. */
HOT_INLINE vi vi_gather_u16(const uint16_t *table, vi indices) {
    vi pairs = _mm256_i32gather_epi32((const void *)table, indices, sizeof *table);
    return _mm256_and_si256(pairs, vi_set(UINT16_MAX));
}
HOT_INLINE int32_t vi_least(vi values) {
    __m128i least =
        _mm_min_epi32(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1));
    least = _mm_min_epi32(least, _mm_unpackhi_epi64(least, least));
    return _mm_cvtsi128_si32(_mm_min_epi32(least, _mm_srli_epi64(least, 32)));
}

/* Deals consecutive values to the lanes of a mask, and moves `from` past them. The other lanes get
 * 0. May read eight values whatever the mask. */
HOT_INLINE vi vi_deal_u16(const uint16_t **from, vi mask) {
    unsigned bits = vi_mask_bits(mask);
    vi values = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)*from));
    *from += _mm_popcnt_u32(bits);
    return _mm256_shuffle_epi8(values, vi_load(holm_deal_shuffles[bits]));
}

#endif
