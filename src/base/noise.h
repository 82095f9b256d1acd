/* Gradient noise, eight points at a time. */
#ifndef HOLM_NOISE_H
#define HOLM_NOISE_H

#include "base/vector.h"

enum { NOISE_PRIME_X = 0x27d4eb2f, NOISE_PRIME_Z = 0x165667b1, NOISE_MIXER = 0x2c1b3c6d };

/* 6t⁵ − 15t⁴ + 10t³: with no step in curvature, the lattice does not show in the shading. */
HOT_INLINE vf smootherstep(vf t) {
    vf inner = vf_add(vf_mul(vf_scale_add(t, 6, -15), t), vf_set(10));
    return vf_mul(vf_mul(vf_mul(t, t), t), inner);
}

HOT_INLINE vf blend(vf from, vf to, vf amount) {
    return vf_add(from, vf_mul(vf_sub(to, from), amount));
}

HOT_INLINE vi corner_hash(vi corner) {
    return vi_mul(vi_xor(corner, vi_shift_right(corner, 15)), vi_set(NOISE_MIXER));
}

/* A corner's ramp at (x, z) from it. The two halves of its hash are the gradient. */
HOT_INLINE vf corner_ramp(vi corner, vf x, vf z) {
    vi hash = corner_hash(corner);
    return vf_add(vf_mul(vf_from_int(hash), x), vf_mul(vf_from_int(vi_shift_left(hash, 12)), z));
}

/* At (x0, z0) from the corner of a cell of the lattice. */
HOT_INLINE vf noise_in_cell(vi column, vi row, vf x0, vf z0, uint32_t seed) {
    vf x1 = vf_sub(x0, vf_set(1)), z1 = vf_sub(z0, vf_set(1));
    vi left = vi_mul(column, vi_set(NOISE_PRIME_X)), right = vi_add(left, vi_set(NOISE_PRIME_X));
    vi near = vi_add(vi_mul(row, vi_set(NOISE_PRIME_Z)), vi_set((int32_t)seed));
    vi far = vi_add(near, vi_set(NOISE_PRIME_Z));
    vf across = smootherstep(x0);
    vf near_edge = blend(corner_ramp(vi_xor(left, near), x0, z0),
                         corner_ramp(vi_xor(right, near), x1, z0), across);
    vf far_edge = blend(corner_ramp(vi_xor(left, far), x0, z1),
                        corner_ramp(vi_xor(right, far), x1, z1), across);
    return vf_mul(blend(near_edge, far_edge, smootherstep(z0)), vf_set(0x1.8p-31f));
}

/* About −1 to 1, with features one unit apart. */
HOT_INLINE vf noise(vf x, vf z, uint32_t seed) {
    vi column = floor_to_int(x), row = floor_to_int(z);
    return noise_in_cell(column, row, vf_sub(x, vf_from_int(column)), vf_sub(z, vf_from_int(row)),
                         seed);
}

typedef struct {
    vf x, z;
} noise_position;

/* Each noise field gets its own seed. */
HOT_INLINE uint32_t next_seed(uint32_t *seed) {
    *seed = *seed * 747796405u + 2891336453u;
    return *seed;
}

/* About twice the frequency, and turned, so that no two octaves' lattices line up. */
HOT_INLINE noise_position next_octave(noise_position at) {
    return (noise_position){vf_add(vf_scale_add(at.x, 1.6f, 0.37f), vf_mul(at.z, vf_set(1.2f))),
                            vf_sub(vf_scale_add(at.z, 1.6f, 0.71f), vf_mul(at.x, vf_set(1.2f)))};
}

HOT_INLINE vf layered_noise(noise_position at, int octaves, uint32_t *seed) {
    vf sum = vf_set(0);
    float amplitude = 1;
    for (int i = 0; i < octaves; i++, amplitude *= 0.5f, at = next_octave(at))
        sum = vf_add(sum, vf_mul(noise(at.x, at.z, next_seed(seed)), vf_set(amplitude)));
    return sum;
}

#endif
