/* Eight lanes in one AVX2 register. */
#ifndef HOLM_VECTOR_AVX2_H
#define HOLM_VECTOR_AVX2_H

#include "base/platform.h"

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
HOT_INLINE vi avx2_without(vi a, vi b) {
    return _mm256_andnot_si256(b, a);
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
HOT_INLINE vi vi_gather(const uint32_t *table, vi indices) {
    return _mm256_i32gather_epi32((const int *)table, indices, sizeof *table);
}
/* May read the value after each. */
HOT_INLINE vi vi_gather_u16(const uint16_t *table, vi indices) {
    vi pairs = _mm256_i32gather_epi32((const void *)table, indices, sizeof *table);
    return _mm256_and_si256(pairs, vi_set(UINT16_MAX));
}
HOT_INLINE int32_t vi_least(vi values) {
    __m128i least = _mm_min_epi32(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1));
    least = _mm_min_epi32(least, _mm_unpackhi_epi64(least, least));
    return _mm_cvtsi128_si32(_mm_min_epi32(least, _mm_srli_epi64(least, 32)));
}

/* Deals consecutive values to the lanes of a mask, and moves `from` past them. The other lanes
 * get anything. May read eight values whatever the mask. */
HOT_INLINE vi vi_deal_u16(const uint16_t **from, vi mask) {
    /* Byte n of an entry counts the bits below bit n of its index. */
#define RANKS_1(sum) (sum), (sum) + UINT64_C(0x0101010101010100)
#define RANKS_2(sum) RANKS_1(sum), RANKS_1((sum) + UINT64_C(0x0101010101010000))
#define RANKS_3(sum) RANKS_2(sum), RANKS_2((sum) + UINT64_C(0x0101010101000000))
#define RANKS_4(sum) RANKS_3(sum), RANKS_3((sum) + UINT64_C(0x0101010100000000))
#define RANKS_5(sum) RANKS_4(sum), RANKS_4((sum) + UINT64_C(0x0101010000000000))
#define RANKS_6(sum) RANKS_5(sum), RANKS_5((sum) + UINT64_C(0x0101000000000000))
#define RANKS_7(sum) RANKS_6(sum), RANKS_6((sum) + UINT64_C(0x0100000000000000))
    static const uint64_t ranks[256] = {RANKS_7(0), RANKS_7(0)};
    unsigned bits = vi_mask_bits(mask);
    vi values = vi_load_u16(*from);
    *from += _mm_popcnt_u32(bits);
    vi order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&ranks[bits]));
    return _mm256_permutevar8x32_epi32(values, order);
}

#endif
