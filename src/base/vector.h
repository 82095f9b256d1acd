/* The vector layer: eight lanes of float (vf) or of 32-bit integer (vi), with the same results on
 * every instruction set. Integers wrap. A comparison gives all ones in the lanes where it holds.
 * Names ending in 16 treat each lane as two 16-bit halves. Nothing needs to be aligned. */
#ifndef HOLM_VECTOR_H
#define HOLM_VECTOR_H

#include "base/platform.h"

enum { LANES = 8 };

#if defined(__AVX2__)
#include "base/vector/avx2.h"
#else
#include "base/vector/pair.h"
#endif

/* clang-format off */
/*     result, operand, name          AVX2                 SSE2              NEON           WebAssembly */
BINARY(vf, vf, vf_add,        _mm256_add_ps,       _mm_add_ps,       vaddq_f32,     wasm_f32x4_add)
BINARY(vf, vf, vf_sub,        _mm256_sub_ps,       _mm_sub_ps,       vsubq_f32,     wasm_f32x4_sub)
BINARY(vf, vf, vf_mul,        _mm256_mul_ps,       _mm_mul_ps,       vmulq_f32,     wasm_f32x4_mul)
BINARY(vf, vf, vf_div,        _mm256_div_ps,       _mm_div_ps,       vdivq_f32,     wasm_f32x4_div)
/* These two differ between instruction sets on NaN and on the sign of zero. */
BINARY(vf, vf, vf_min,        _mm256_min_ps,       _mm_min_ps,       vminq_f32,     wasm_f32x4_pmin)
BINARY(vf, vf, vf_max,        _mm256_max_ps,       _mm_max_ps,       vmaxq_f32,     wasm_f32x4_pmax)
BINARY(vi, vf, vf_at_most,    avx2_at_most,        sse2_at_most,     neon_at_most,  wasm_f32x4_le)
UNARY (vf, vf, vf_sqrt,       _mm256_sqrt_ps,      _mm_sqrt_ps,      vsqrtq_f32,    wasm_f32x4_sqrt)
UNARY (vf, vi, vf_from_int,   _mm256_cvtepi32_ps,  _mm_cvtepi32_ps,  vcvtq_f32_s32, wasm_f32x4_convert_i32x4)
UNARY (vi, vf, vf_truncate,   _mm256_cvttps_epi32, _mm_cvttps_epi32, vcvtq_s32_f32, wasm_i32x4_trunc_sat_f32x4)
UNARY (vi, vf, vf_bits,       _mm256_castps_si256, _mm_castps_si128, vreinterpretq_s32_f32, wasm_same)
UNARY (vf, vi, vf_from_bits,  _mm256_castsi256_ps, _mm_castsi128_ps, vreinterpretq_f32_s32, wasm_same)

BINARY(vi, vi, vi_add,        _mm256_add_epi32,    _mm_add_epi32,    neon_add,      wasm_i32x4_add)
BINARY(vi, vi, vi_sub,        _mm256_sub_epi32,    _mm_sub_epi32,    neon_sub,      wasm_i32x4_sub)
BINARY(vi, vi, vi_mul,        _mm256_mullo_epi32,  sse2_mul,         neon_mul,      wasm_i32x4_mul)
BINARY(vi, vi, vi_min,        _mm256_min_epi32,    sse2_min,         vminq_s32,     wasm_i32x4_min)
BINARY(vi, vi, vi_max,        _mm256_max_epi32,    sse2_max,         vmaxq_s32,     wasm_i32x4_max)
BINARY(vi, vi, vi_and,        _mm256_and_si256,    _mm_and_si128,    vandq_s32,     wasm_v128_and)
BINARY(vi, vi, vi_or,         _mm256_or_si256,     _mm_or_si128,     vorrq_s32,     wasm_v128_or)
BINARY(vi, vi, vi_xor,        _mm256_xor_si256,    _mm_xor_si128,    veorq_s32,     wasm_v128_xor)
BINARY(vi, vi, vi_equal,      _mm256_cmpeq_epi32,  _mm_cmpeq_epi32,  neon_equal,    wasm_i32x4_eq)
BINARY(vi, vi, vi_greater,    _mm256_cmpgt_epi32,  _mm_cmpgt_epi32,  neon_greater,  wasm_i32x4_gt)
UNARY (vi, vi, vi_abs,        _mm256_abs_epi32,    sse2_abs,         vabsq_s32,     wasm_i32x4_abs)
SHIFT (vi_shift_left,         _mm256_slli_epi32,   _mm_slli_epi32,   neon_left,     wasm_left)
SHIFT (vi_shift_right,        _mm256_srli_epi32,   _mm_srli_epi32,   neon_right,    wasm_right)
SHIFT (vi_shift_right_signed, _mm256_srai_epi32,   _mm_srai_epi32,   neon_right_signed, wasm_right_signed)

BINARY(vi, vi, vi_add16,      _mm256_add_epi16,    _mm_add_epi16,    neon_add16,    wasm_i16x8_add)
BINARY(vi, vi, vi_sub16,      _mm256_sub_epi16,    _mm_sub_epi16,    neon_sub16,    wasm_i16x8_sub)
BINARY(vi, vi, vi_mul16,      _mm256_mullo_epi16,  _mm_mullo_epi16,  neon_mul16,    wasm_i16x8_mul)
/* Unsigned. */
BINARY(vi, vi, vi_min16,      _mm256_min_epu16,    sse2_min16,       neon_min16,    wasm_u16x8_min)
BINARY(vi, vi, vi_max16,      _mm256_max_epu16,    sse2_max16,       neon_max16,    wasm_u16x8_max)
SHIFT (vi_shift_right16,      _mm256_srli_epi16,   _mm_srli_epi16,   neon_right16,  wasm_right16)
/* low·low + high·high, signed. */
BINARY(vi, vi, vi_dot16,      _mm256_madd_epi16,   _mm_madd_epi16,   neon_dot16,    wasm_i32x4_dot_i16x8)
/* clang-format on */

HOT_INLINE vf vf_load(const float *from) {
    return vf_from_bits(vi_load(from));
}
HOT_INLINE void vf_store(float *to, vf value) {
    vi_store(to, vf_bits(value));
}
HOT_INLINE vf vf_abs(vf value) {
    return vf_from_bits(vi_and(vf_bits(value), vi_set(INT32_MAX)));
}
HOT_INLINE vf vf_clamp(vf value, float low, float high) {
    return vf_min(vf_max(value, vf_set(low)), vf_set(high));
}
/* value·scale + offset, rounded twice. */
HOT_INLINE vf vf_scale_add(vf value, float scale, float offset) {
    return vf_add(vf_mul(value, vf_set(scale)), vf_set(offset));
}
HOT_INLINE vi floor_to_int(vf value) {
    vi truncated = vf_truncate(value);
    vi not_above = vf_at_most(vf_from_int(truncated), value);
    return vi_sub(vi_sub(truncated, not_above), vi_set(1));
}
HOT_INLINE vi vi_lane_numbers(void) {
    static const int32_t numbers[LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    return vi_load(numbers);
}
HOT_INLINE vi vi_clamp(vi value, vi low, vi high) {
    return vi_min(vi_max(value, low), high);
}

#endif
