/* Half a vector on WebAssembly. */
#ifndef HOLM_VECTOR_WASM_H
#define HOLM_VECTOR_WASM_H

#include "base/platform.h"

#include <wasm_simd128.h>

#define VECTOR_NAME "wasm"
#define NATIVE(sse2, neon, wasm) wasm

typedef v128_t half_f;
typedef v128_t half_i;

HOT_INLINE half_f half_set_float(float value) {
    return wasm_f32x4_splat(value);
}
HOT_INLINE half_i half_set(int32_t value) {
    return wasm_i32x4_splat(value);
}
HOT_INLINE half_i half_make(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return wasm_u32x4_make(a, b, c, d);
}
HOT_INLINE half_i half_load(const void *from) {
    return wasm_v128_load(from);
}
HOT_INLINE void half_store(void *to, half_i value) {
    wasm_v128_store(to, value);
}
HOT_INLINE half_i half_load_u16(const uint16_t *from) {
    return wasm_u32x4_load16x4(from);
}
HOT_INLINE unsigned half_mask_bits(half_i mask) {
    return wasm_i32x4_bitmask(mask);
}
HOT_INLINE half_i half_select(half_i mask, half_i if_set, half_i if_clear) {
    return wasm_v128_bitselect(if_set, if_clear, mask);
}

HOT_INLINE v128_t wasm_same(v128_t a) {
    return a;
}
HOT_INLINE half_i wasm_left(half_i a, int count) {
    return wasm_i32x4_shl(a, (uint32_t)count);
}
HOT_INLINE half_i wasm_right(half_i a, int count) {
    return wasm_u32x4_shr(a, (uint32_t)count);
}
HOT_INLINE half_i wasm_right16(half_i a, int count) {
    return wasm_u16x8_shr(a, (uint32_t)count);
}
HOT_INLINE half_i wasm_right_signed(half_i a, int count) {
    return wasm_i32x4_shr(a, (uint32_t)count);
}

#endif
