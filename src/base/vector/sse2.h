/* Half a vector on any x86-64. */
#ifndef HOLM_VECTOR_SSE2_H
#define HOLM_VECTOR_SSE2_H

#include "base/platform.h"

#include <emmintrin.h>

#define VECTOR_NAME "sse2"
#define NATIVE(sse2, neon, wasm) sse2

typedef __m128 half_f;
typedef __m128i half_i;

HOT_INLINE half_f half_set_float(float value) {
    return _mm_set1_ps(value);
}
HOT_INLINE half_i half_set(int32_t value) {
    return _mm_set1_epi32(value);
}
HOT_INLINE half_i half_make(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return _mm_setr_epi32((int)a, (int)b, (int)c, (int)d);
}
HOT_INLINE half_i half_load(const void *from) {
    return _mm_loadu_si128(from);
}
HOT_INLINE void half_store(void *to, half_i value) {
    _mm_storeu_si128(to, value);
}
HOT_INLINE half_i half_load_u16(const uint16_t *from) {
    return _mm_unpacklo_epi16(_mm_loadl_epi64((const void *)from), _mm_setzero_si128());
}
HOT_INLINE unsigned half_mask_bits(half_i mask) {
    return (unsigned)_mm_movemask_ps(_mm_castsi128_ps(mask));
}
HOT_INLINE half_i half_select(half_i mask, half_i if_set, half_i if_clear) {
    return _mm_or_si128(_mm_and_si128(mask, if_set), _mm_andnot_si128(mask, if_clear));
}

HOT_INLINE half_i sse2_at_most(half_f a, half_f b) {
    return _mm_castps_si128(_mm_cmple_ps(a, b));
}
HOT_INLINE half_i sse2_mul(half_i a, half_i b) {
    half_i even = _mm_mul_epu32(a, b);
    half_i odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, _MM_SHUFFLE(0, 0, 2, 0)),
                              _mm_shuffle_epi32(odd, _MM_SHUFFLE(0, 0, 2, 0)));
}
HOT_INLINE half_i sse2_min(half_i a, half_i b) {
    return half_select(_mm_cmpgt_epi32(a, b), b, a);
}
HOT_INLINE half_i sse2_max(half_i a, half_i b) {
    return half_select(_mm_cmpgt_epi32(a, b), a, b);
}
HOT_INLINE half_i sse2_abs(half_i a) {
    half_i sign = _mm_srai_epi32(a, 31);
    return _mm_sub_epi32(_mm_xor_si128(a, sign), sign);
}
HOT_INLINE half_i sse2_min16(half_i a, half_i b) {
    return _mm_sub_epi16(a, _mm_subs_epu16(a, b));
}
HOT_INLINE half_i sse2_max16(half_i a, half_i b) {
    return _mm_add_epi16(b, _mm_subs_epu16(a, b));
}

#endif
