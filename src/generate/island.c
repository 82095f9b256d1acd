/* Kernel: the shape of an island. Positions run from −1 to 1 across the map, and heights from 0 at
 * sea level to about 1 on the peaks. */
#include "generate/island.h"

#include "base/maths.h"
#include "base/noise.h"

static noise_position scaled(noise_position at, float frequency) {
    return (noise_position){vf_scale_add(at.x, frequency, 0.43f),
                            vf_scale_add(at.z, frequency, 0.19f)};
}

/* Crests where the noise crosses zero. Each octave is damped by the last, which leaves valley
 * floors smooth and ridges rough, as erosion does. */
static vf ridges(noise_position at, int octaves, uint32_t *seed) {
    vf sum = vf_set(0), roughness = vf_set(1);
    float amplitude = 0.54f;
    for (int i = 0; i < octaves; i++, amplitude *= 0.46f, at = next_octave(at)) {
        vf crest = vf_sub(vf_set(1), vf_abs(noise(at.x, at.z, next_seed(seed))));
        crest = vf_mul(vf_mul(crest, crest), roughness);
        sum = vf_add(sum, vf_mul(crest, vf_set(amplitude)));
        roughness = vf_min(vf_scale_add(crest, 1.5f, 0.1f), vf_set(1));
    }
    return sum;
}

static vf island_height(const holm_island *island, noise_position at) {
    uint32_t seed = island->seed;
    vf radius_squared = vf_add(vf_mul(at.x, at.x), vf_mul(at.z, at.z));
    vf warp_x = layered_noise(scaled(at, 1.7f), 2, &seed);
    vf warp_z = layered_noise(scaled(at, 1.7f), 2, &seed);
    at = (noise_position){vf_add(at.x, vf_mul(warp_x, vf_set(0.1f))),
                          vf_add(at.z, vf_mul(warp_z, vf_set(0.1f)))};

    vf coast = vf_mul(layered_noise(scaled(at, 1.9f), 3, &seed), vf_set(0.3f));
    vf inland = vf_clamp(vf_add(vf_scale_add(radius_squared, -0.85f, 0.95f), coast), 0, 1);
    vf uplift = vf_scale_add(vf_mul(vf_mul(inland, inland), inland), 1.0f, 0.06f);
    vf mountains = vf_mul(ridges(scaled(at, 2.2f), island->ridge_octaves, &seed), uplift);
    return vf_add(vf_scale_add(inland, 0.14f, -0.125f), mountains);
}

bool KERNEL(holm_fill_island)(const void *context, holm_rect cells, uint16_t *out,
                              uint8_t *weights) {
    (void)weights;
    holm_rect samples = {cells.column, cells.row, cells.columns + 1, cells.rows + 1};
    const holm_island *island = context;
    const float steps_to_peak = UINT16_MAX - ISLAND_SEA_SAMPLE, per_cell = 2 / (float)island->cells;
    for (int row = samples.row; row < samples.row + samples.rows; row++) {
        vf z = vf_scale_add(vf_set((float)row), per_cell, -1);
        for (int done = 0; done < samples.columns; done += LANES) {
            vi columns = vi_add(vi_lane_numbers(), vi_set(samples.column + done));
            noise_position at = {vf_scale_add(vf_from_int(columns), per_cell, -1), z};
            vf steps =
                vf_scale_add(island_height(island, at), steps_to_peak, ISLAND_SEA_SAMPLE + 0.5f);
            int32_t lanes[LANES];
            vi_store(lanes, vf_truncate(vf_clamp(steps, 0, UINT16_MAX)));
            for (int i = 0; i < min_int(LANES, samples.columns - done); i++)
                *out++ = (uint16_t)lanes[i];
        }
    }
    return true;
}
