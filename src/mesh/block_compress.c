/* Kernel: BC4, and BC5, which is two of it. A lane holds a block, two texels to a vector. The ends
 * of its ramp start at its extremes, and are then fitted once by least squares. */
#include "base/vector.h"
#include "mesh/texels.h"

enum { PAIRS = 8, STEPS = 7, GROUP_COLUMNS = LANES * BC_SIDE, LOW_BYTES = 0x00ff00ff };

typedef struct {
    vi low, high;
} ramp;

HOT_INLINE vi in_both_halves(vi value) {
    return vi_or(value, vi_shift_left(value, 16));
}

/* A ramp of seven single steps is exact for any block that it covers. */
HOT_INLINE ramp at_least_seven(vi low, vi high) {
    high = vi_clamp(vi_max(high, vi_add(low, vi_set(STEPS))), vi_set(STEPS), vi_set(UINT8_MAX));
    return (ramp){vi_clamp(low, vi_set(0), vi_sub(high, vi_set(STEPS))), high};
}

HOT_INLINE ramp extremes_of(const vi *texels) {
    vi low = texels[0], high = texels[0];
    UNROLL
    for (int i = 1; i < PAIRS; i++) {
        low = vi_min16(low, texels[i]);
        high = vi_max16(high, texels[i]);
    }
    return at_least_seven(vi_min16(low, vi_shift_right(low, 16)),
                          vi_shift_right(vi_max16(high, vi_shift_left(high, 16)), 16));
}

/* Each texel's nearest step, from 0 at the low end to 7 at the high. */
HOT_INLINE void find_steps(const vi *texels, ramp ends, bool may_overshoot, vi *steps) {
    enum { FRACTION_BITS = 13 };
    vf length = vf_from_int(vi_sub(ends.high, ends.low));
    vi scale = in_both_halves(
        vf_truncate(vf_add(vf_div(vf_set(STEPS << FRACTION_BITS), length), vf_set(0.5f))));
    vi low = in_both_halves(ends.low), high = in_both_halves(ends.high);
    vi bias = vi_add16(vi_mul16(vi_mul16(low, scale), vi_set(-1)),
                       in_both_halves(vi_set(1 << (FRACTION_BITS - 1))));
    UNROLL
    for (int i = 0; i < PAIRS; i++) {
        vi texel = may_overshoot ? vi_min16(vi_max16(texels[i], low), high) : texels[i];
        steps[i] = vi_and(vi_shift_right(vi_add16(vi_mul16(texel, scale), bias), FRACTION_BITS),
                          in_both_halves(vi_set(STEPS)));
    }
}

HOT_INLINE vf sum_of_halves(vi value) {
    return vf_from_int(vi_dot16(value, in_both_halves(vi_set(1))));
}

/* The straight line through the points (step, texel). */
HOT_INLINE ramp fit_ramp(const vi *texels, const vi *steps) {
    vi step_sum = vi_set(0), texel_sum = vi_set(0), squares = vi_set(0), products = vi_set(0);
    UNROLL
    for (int i = 0; i < PAIRS; i++) {
        step_sum = vi_add(step_sum, steps[i]);
        texel_sum = vi_add(texel_sum, texels[i]);
        squares = vi_add(squares, vi_dot16(steps[i], steps[i]));
        products = vi_add(products, vi_dot16(steps[i], texels[i]));
    }
    vf all_steps = sum_of_halves(step_sum), per_texel = vf_set(1.0f / (2 * PAIRS));
    vf mean_step = vf_mul(all_steps, per_texel);
    vf mean_texel = vf_mul(sum_of_halves(texel_sum), per_texel);
    vf spread = vf_sub(vf_from_int(squares), vf_mul(all_steps, mean_step));
    vf slope = vf_div(vf_sub(vf_from_int(products), vf_mul(all_steps, mean_texel)),
                      vf_max(spread, per_texel));
    vf low = vf_add(vf_sub(mean_texel, vf_mul(slope, mean_step)), vf_set(0.5f));
    return at_least_seven(vf_truncate(low), vf_truncate(vf_add(low, vf_mul(slope, vf_set(STEPS)))));
}

/* Two rows of steps as eight codes of three bits. Codes 0 and 1 are the high and low ends, and 2 to
 * 7 run down between them: so each step is negated, and then 0 and 1 change places. */
HOT_INLINE vi pack_codes(const vi *steps) {
    vi first_bits = vi_set(011111111), weights = vi_set(1 | 1 << 6 << 16);
    vi near = vi_dot16(vi_or(steps[0], vi_shift_left(steps[1], 3)), weights);
    vi far = vi_dot16(vi_or(steps[2], vi_shift_left(steps[3], 3)), weights);
    vi packed = vi_or(near, vi_shift_left(far, 12));
    vi borrow = vi_and(packed, first_bits);
    vi second_borrow = vi_and(vi_or(packed, vi_shift_right(packed, 1)), first_bits);
    vi negated = vi_xor(packed, vi_or(vi_shift_left(borrow, 1), vi_shift_left(second_borrow, 2)));
    vi is_large = vi_or(vi_shift_right(negated, 1), vi_shift_right(negated, 2));
    return vi_xor(negated, vi_and(vi_xor(is_large, first_bits), first_bits));
}

/* Eight blocks side by side, as their first and second words. */
static void compress_group(const uint8_t *const rows[BC_SIDE], uint32_t words[2][LANES]) {
    vi texels[PAIRS], steps[PAIRS];
    UNROLL
    for (size_t row = 0; row < BC_SIDE; row++) {
        vi four = vi_load(rows[row]);
        texels[2 * row] = vi_and(four, vi_set(LOW_BYTES));
        texels[2 * row + 1] = vi_and(vi_shift_right(four, 8), vi_set(LOW_BYTES));
    }
    find_steps(texels, extremes_of(texels), false, steps);
    ramp ends = fit_ramp(texels, steps);
    find_steps(texels, ends, true, steps);
    vi first = pack_codes(steps), second = pack_codes(steps + PAIRS / 2);
    vi_store(words[0],
             vi_or(vi_or(ends.high, vi_shift_left(ends.low, 8)), vi_shift_left(first, 16)));
    vi_store(words[1], vi_or(vi_shift_right(first, 16), vi_shift_left(second, 8)));
}

/* Past the image's edges, the last column and row repeat. */
HOT_INLINE void compress_at(const texel_image *image, int channel, int column, int row,
                            uint32_t words[2][LANES]) {
    uint8_t padded[BC_SIDE][GROUP_COLUMNS];
    const uint8_t *rows[BC_SIDE];
    int count = image->columns - column;
    for (int i = 0; i < BC_SIDE; i++) {
        rows[i] = image->planes[channel] +
                  (size_t)min_int(row + i, image->rows - 1) * image->pitch + column;
        if (count < GROUP_COLUMNS) {
            memset(padded[i], rows[i][count - 1], GROUP_COLUMNS);
            rows[i] = memcpy(padded[i], rows[i], (size_t)count);
        }
    }
    compress_group(rows, words);
}

HOT_INLINE void compress_row(const texel_image *image, int channels, int row, uint8_t *out) {
    size_t block_size = (size_t)channels * BC4_BYTES;
    for (int column = 0; column < image->columns; column += GROUP_COLUMNS) {
        uint32_t words[MAP_CHANNELS][2][LANES], blocks[LANES * MAP_CHANNELS * 2];
        for (int channel = 0; channel < channels; channel++)
            compress_at(image, channel, column, row, words[channel]);
        for (int lane = 0; lane < LANES; lane++) {
            for (int word = 0; word < 2 * channels; word++)
                blocks[lane * 2 * channels + word] = words[word / 2][word % 2][lane];
        }
        int count = divide_up(image->columns - column, BC_SIDE);
        if (count >= LANES)
            memcpy(out, blocks, LANES * block_size);
        else
            memcpy(out, blocks, (size_t)count * block_size);
        out += (size_t)min_int(count, LANES) * block_size;
    }
}

void KERNEL(holm_compress_image)(const texel_image *image, uint8_t *out, size_t pitch) {
    for (int row = 0; row < image->rows; row += BC_SIDE, out += pitch) {
        if (image->channels == 1)
            compress_row(image, 1, row, out);
        else
            compress_row(image, 2, row, out);
    }
}

static void split_row(const uint8_t *pairs, int count, uint8_t *restrict red,
                      uint8_t *restrict green) {
    for (ptrdiff_t i = 0; i < count; i++) {
        red[i] = pairs[2 * i];
        green[i] = pairs[2 * i + 1];
    }
}

void KERNEL(holm_compress_pairs)(const uint8_t *texels, int columns, int rows, uint8_t *out,
                                 size_t pitch) {
    enum { PIECE = 1024 };
    uint8_t red[BC_SIDE][PIECE], green[BC_SIDE][PIECE];
    for (int row = 0; row < rows; row += BC_SIDE, out += pitch) {
        for (int column = 0; column < columns; column += PIECE) {
            texel_image piece = {{red[0], green[0]},
                                 2,
                                 min_int(PIECE, columns - column),
                                 min_int(BC_SIDE, rows - row),
                                 PIECE};
            for (int i = 0; i < piece.rows; i++)
                split_row(texels + 2 * ((size_t)(row + i) * (size_t)columns + (size_t)column),
                          piece.columns, red[i], green[i]);
            KERNEL(holm_compress_image)(&piece, out + (size_t)column / BC_SIDE * 2 * BC4_BYTES, 0);
        }
    }
}
