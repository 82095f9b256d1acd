/* Half a vector on AArch64. */
#ifndef HOLM_VECTOR_NEON_H
#define HOLM_VECTOR_NEON_H

#include "base/platform.h"

#include <arm_neon.h>

#define VECTOR_NAME "neon"
#define NATIVE(sse2, neon, wasm) neon

typedef float32x4_t half_f;
typedef int32x4_t half_i;

HOT_INLINE half_f half_set_float(float value) {
    return vdupq_n_f32(value);
}
HOT_INLINE half_i half_set(int32_t value) {
    return vdupq_n_s32(value);
}
HOT_INLINE half_i half_make(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return vcombine_s32(vcreate_s32((uint64_t)b << 32 | a), vcreate_s32((uint64_t)d << 32 | c));
}
HOT_INLINE half_i half_load(const void *from) {
    return vreinterpretq_s32_u8(vld1q_u8(from));
}
HOT_INLINE void half_store(void *to, half_i value) {
    vst1q_u8(to, vreinterpretq_u8_s32(value));
}
HOT_INLINE half_i half_load_u16(const uint16_t *from) {
    return vreinterpretq_s32_u32(vmovl_u16(vld1_u16(from)));
}
HOT_INLINE unsigned half_mask_bits(half_i mask) {
    return (unsigned)vaddvq_s32(vandq_s32(mask, half_make(1, 2, 4, 8)));
}
HOT_INLINE half_i half_select(half_i mask, half_i if_set, half_i if_clear) {
    return vbslq_s32(vreinterpretq_u32_s32(mask), if_set, if_clear);
}

/* Unsigned, because GCC takes overflow in the signed intrinsics to be undefined. */
#define NEON_UNSIGNED(name, operation, type)                                                       \
    HOT_INLINE half_i name(half_i a, half_i b) {                                                   \
        return vreinterpretq_s32_##type(                                                           \
            operation##_##type(vreinterpretq_##type##_s32(a), vreinterpretq_##type##_s32(b)));     \
    }
NEON_UNSIGNED(neon_add, vaddq, u32)
NEON_UNSIGNED(neon_sub, vsubq, u32)
NEON_UNSIGNED(neon_mul, vmulq, u32)
NEON_UNSIGNED(neon_equal, vceqq, u32)
NEON_UNSIGNED(neon_add16, vaddq, u16)
NEON_UNSIGNED(neon_sub16, vsubq, u16)
NEON_UNSIGNED(neon_mul16, vmulq, u16)
NEON_UNSIGNED(neon_min16, vminq, u16)
NEON_UNSIGNED(neon_max16, vmaxq, u16)

HOT_INLINE half_i neon_at_most(half_f a, half_f b) {
    return vreinterpretq_s32_u32(vcleq_f32(a, b));
}
HOT_INLINE half_i neon_greater(half_i a, half_i b) {
    return vreinterpretq_s32_u32(vcgtq_s32(a, b));
}
HOT_INLINE half_i neon_left(half_i a, int count) {
    return vshlq_s32(a, vdupq_n_s32(count));
}
HOT_INLINE half_i neon_right(half_i a, int count) {
    return vreinterpretq_s32_u32(vshlq_u32(vreinterpretq_u32_s32(a), vdupq_n_s32(-count)));
}
HOT_INLINE half_i neon_right_signed(half_i a, int count) {
    return vshlq_s32(a, vdupq_n_s32(-count));
}
HOT_INLINE half_i neon_right16(half_i a, int count) {
    return vreinterpretq_s32_u16(vshlq_u16(vreinterpretq_u16_s32(a), vdupq_n_s16((int16_t)-count)));
}
HOT_INLINE half_i neon_dot16(half_i a, half_i b) {
    int16x8_t left = vreinterpretq_s16_s32(a), right = vreinterpretq_s16_s32(b);
    return vpaddq_s32(vmull_s16(vget_low_s16(left), vget_low_s16(right)),
                      vmull_high_s16(left, right));
}

#endif
