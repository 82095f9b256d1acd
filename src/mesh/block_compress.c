/* Kernel: BC4, and BC5, which is two of it. A lane holds a block, two texels to a vector. The ends
 * of its ramp start at its extremes, and are then fitted once by least squares. */
#include "base/vector.h"
#include "mesh/texels.h"

enum {
    PAIRS = 8,
    STEPS = 7,
    FRACTION_BITS = 13,
    LOW_BYTES = 0x00ff00ff,
    GROUP_COLUMNS = LANES * BC_SIDE,
    RUN_GROUPS = 8,
    RUN_BLOCKS = RUN_GROUPS * LANES,
    RUN_COLUMNS = RUN_GROUPS * GROUP_COLUMNS
};

typedef struct {
    vi low, high;
    vi scale; /* steps for each unit of a texel, with FRACTION_BITS */
} ramp;

HOT_INLINE vi in_both_halves(vi value) {
    return vi_or(value, vi_shift_left(value, 16));
}

/* It is at least seven units long, which makes it exact for any block that it covers. */
HOT_INLINE ramp make_ramp(vi low, vi high) {
    high = vi_clamp(vi_max(high, vi_add(low, vi_set(STEPS))), vi_set(STEPS), vi_set(UINT8_MAX));
    low = vi_clamp(low, vi_set(0), vi_sub(high, vi_set(STEPS)));
    vf scale = vf_div(vf_set(STEPS << FRACTION_BITS), vf_from_int(vi_sub(high, low)));
    return (ramp){low, high, in_both_halves(vf_truncate(vf_add(scale, vf_set(0.5f))))};
}

HOT_INLINE ramp extremes_of(const vi *texels) {
    vi low = texels[0], high = texels[0];
    UNROLL
    for (int i = 1; i < PAIRS; i++) {
        low = vi_min16(low, texels[i]);
        high = vi_max16(high, texels[i]);
    }
    return make_ramp(vi_min16(low, vi_shift_right(low, 16)),
                     vi_shift_right(vi_max16(high, vi_shift_left(high, 16)), 16));
}

/* Each texel's nearest step, from 0 at the low end to 7 at the high. */
HOT_INLINE void find_steps(const vi *texels, const ramp *ends, bool may_overshoot, vi *steps) {
    vi low = in_both_halves(ends->low), high = in_both_halves(ends->high);
    vi bias =
        vi_sub16(in_both_halves(vi_set(1 << (FRACTION_BITS - 1))), vi_mul16(low, ends->scale));
    UNROLL
    for (int i = 0; i < PAIRS; i++) {
        vi texel = may_overshoot ? vi_min16(vi_max16(texels[i], low), high) : texels[i];
        steps[i] = vi_shift_right16(vi_add16(vi_mul16(texel, ends->scale), bias), FRACTION_BITS);
    }
}

typedef struct {
    vi steps, texels; /* in two halves */
    vi squares, products;
} block_sums;

HOT_INLINE block_sums sum_block(const vi *texels, const vi *steps) {
    block_sums sums = {vi_set(0), vi_set(0), vi_set(0), vi_set(0)};
    UNROLL
    for (int i = 0; i < PAIRS; i++) {
        sums.steps = vi_add(sums.steps, steps[i]);
        sums.texels = vi_add(sums.texels, texels[i]);
        sums.squares = vi_add(sums.squares, vi_dot16(steps[i], steps[i]));
        sums.products = vi_add(sums.products, vi_dot16(steps[i], texels[i]));
    }
    return sums;
}

HOT_INLINE vf sum_of_halves(vi value) {
    return vf_from_int(vi_dot16(value, in_both_halves(vi_set(1))));
}

/* The straight line through the points (step, texel). */
HOT_INLINE ramp fit_ramp(const block_sums *sums) {
    vf steps = sum_of_halves(sums->steps), per_texel = vf_set(1.0f / (2 * PAIRS));
    vf mean_step = vf_mul(steps, per_texel);
    vf mean_texel = vf_mul(sum_of_halves(sums->texels), per_texel);
    vf spread = vf_sub(vf_from_int(sums->squares), vf_mul(steps, mean_step));
    vf slope = vf_div(vf_sub(vf_from_int(sums->products), vf_mul(steps, mean_texel)),
                      vf_max(spread, per_texel));
    vf low = vf_add(vf_sub(mean_texel, vf_mul(slope, mean_step)), vf_set(0.5f));
    return make_ramp(vf_truncate(low), vf_truncate(vf_add(low, vf_mul(slope, vf_set(STEPS)))));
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

/* Four rows of up to RUN_COLUMNS texels, padded to whole groups of eight blocks. */
typedef struct {
    const uint8_t *rows[BC_SIDE];
    int groups;
} block_run;

HOT_INLINE void load_group(const block_run *run, int group, vi *texels) {
    UNROLL
    for (size_t row = 0; row < BC_SIDE; row++) {
        vi four = vi_load(run->rows[row] + (ptrdiff_t)group * GROUP_COLUMNS);
        texels[2 * row] = vi_and(four, vi_set(LOW_BYTES));
        texels[2 * row + 1] = vi_shift_right16(four, 8);
    }
}

/* Gives each block's first and second words. Each stage waits on the last, and has a loop of its
 * own so that the processor can work on several groups at once. */
static void compress_run(const block_run *run, uint32_t words[2][RUN_BLOCKS]) {
    ramp ends[RUN_GROUPS];
    block_sums sums[RUN_GROUPS];
    vi texels[PAIRS], steps[PAIRS];
    for (int group = 0; group < run->groups; group++) {
        load_group(run, group, texels);
        ends[group] = extremes_of(texels);
    }
    for (int group = 0; group < run->groups; group++) {
        load_group(run, group, texels);
        find_steps(texels, &ends[group], false, steps);
        sums[group] = sum_block(texels, steps);
    }
    for (int group = 0; group < run->groups; group++)
        ends[group] = fit_ramp(&sums[group]);
    for (int group = 0; group < run->groups; group++) {
        load_group(run, group, texels);
        find_steps(texels, &ends[group], true, steps);
        vi first = pack_codes(steps), second = pack_codes(steps + PAIRS / 2);
        vi both_ends = vi_or(ends[group].high, vi_shift_left(ends[group].low, 8));
        vi_store(&words[0][(ptrdiff_t)group * LANES], vi_or(both_ends, vi_shift_left(first, 16)));
        vi_store(&words[1][(ptrdiff_t)group * LANES],
                 vi_or(vi_shift_right(first, 16), vi_shift_left(second, 8)));
    }
}

/* Past the image's edges, the last column and row repeat. */
static void compress_at(const texel_image *image, int channel, holm_rect part,
                        uint32_t words[2][RUN_BLOCKS]) {
    uint8_t padded[BC_SIDE][RUN_COLUMNS];
    block_run run = {.groups = divide_up(part.columns, GROUP_COLUMNS)};
    size_t count = (size_t)part.columns, padding = (size_t)run.groups * GROUP_COLUMNS - count;
    for (int i = 0; i < BC_SIDE; i++) {
        run.rows[i] = image->planes[channel] +
                      (size_t)min_int(part.row + i, image->rows - 1) * image->pitch + part.column;
        if (padding) {
            memset(padded[i] + count, run.rows[i][count - 1], padding);
            run.rows[i] = memcpy(padded[i], run.rows[i], count);
        }
    }
    compress_run(&run, words);
}

HOT_INLINE void compress_part(const texel_image *image, int channels, holm_rect part,
                              uint8_t *restrict out) {
    uint32_t words[MAP_CHANNELS][2][RUN_BLOCKS];
    for (int channel = 0; channel < channels; channel++)
        compress_at(image, channel, part, words[channel]);
    for (int block = 0; block < divide_up(part.columns, BC_SIDE); block++) {
        for (int word = 0; word < 2 * channels; word++, out += sizeof(uint32_t))
            memcpy(out, &words[word / 2][word % 2][block], sizeof(uint32_t));
    }
}

void KERNEL(holm_compress_image)(const texel_image *image, uint8_t *out, size_t pitch) {
    for (int row = 0; row < image->rows; row += BC_SIDE, out += pitch) {
        for (int column = 0; column < image->columns; column += RUN_COLUMNS) {
            holm_rect part = {column, row, min_int(RUN_COLUMNS, image->columns - column), BC_SIDE};
            uint8_t *to = out + (ptrdiff_t)(column / BC_SIDE * image->channels) * BC4_BYTES;
            if (image->channels == 1)
                compress_part(image, 1, part, to);
            else
                compress_part(image, 2, part, to);
        }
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
