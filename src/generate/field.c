/* Kernel: one octave of noise over a sheet. */
#include "generate/field.h"

enum { FRACTION_BITS = (1 << LATTICE_SHIFT) - 1 };

typedef struct {
    vi cell;
    vf fraction;
} lattice_place;

/* Of places at `offsets` from `start`. Cells wrap, far beyond any world. */
HOT_INLINE lattice_place find_place(uint64_t start, vi offsets) {
    vi within = vi_add(vi_set((int32_t)(start & FRACTION_BITS)), offsets);
    return (lattice_place){vi_add(vi_set((int32_t)(uint32_t)(start >> LATTICE_SHIFT)),
                                  vi_shift_right_signed(within, LATTICE_SHIFT)),
                           vf_mul(vf_from_int(vi_and(within, vi_set(FRACTION_BITS))),
                                  vf_set(1.0f / (1 << LATTICE_SHIFT)))};
}

HOT_INLINE uint64_t times(int64_t cells, int32_t rate) {
    return (uint64_t)cells * (uint64_t)(int64_t)rate;
}

HOT_INLINE vi lane_offsets(int32_t rate) {
    return vi_mul(vi_lane_numbers(), vi_set(rate));
}

HOT_INLINE vi add_warp(vi offsets, vf x, int32_t x_rate, vf z, int32_t z_rate) {
    vf moved = vf_add(vf_mul(x, vf_set((float)x_rate)), vf_mul(z, vf_set((float)z_rate)));
    return vi_add(offsets, vf_truncate(moved));
}

static void add_turned(const sheet *area, octave_plan octave, float amplitude, vf *sum) {
    const int32_t along = octave.along, across = octave.across;
    const int rows = area->part.rows;
    const vf *warp_x = area->warp_x, *warp_z = area->warp_z;
    for (int strip = 0, i = 0; strip < area->strips; strip++) {
        int64_t column = area->column + (int64_t)strip * LANES;
        uint64_t u = octave.phase_x + times(column, along) + times(area->row, across);
        uint64_t v = octave.phase_z + times(area->row, along) - times(column, across);
        /* Two short loops overlap their iterations better than one long one. */
        lattice_place xs[SHEET_SIDE], zs[SHEET_SIDE];
        for (int row = 0; row < rows; row++) {
            vf x = warp_x ? warp_x[i + row] : vf_set(0), z = warp_z ? warp_z[i + row] : vf_set(0);
            xs[row] = find_place(u + times(row, across),
                                 add_warp(lane_offsets(along), x, along, z, across));
            zs[row] = find_place(v + times(row, along),
                                 add_warp(lane_offsets(-across), x, -across, z, along));
        }
        for (int row = 0; row < rows; row++, i++) {
            vf value = noise_in_cell(xs[row].cell, zs[row].cell, xs[row].fraction, zs[row].fraction,
                                     octave.seed);
            sum[i] = vf_add(sum[i], vf_mul(value, vf_set(amplitude)));
        }
    }
}

/* What all the rows of a strip share. */
typedef struct {
    vi left, right;
    vf fraction, left_share, right_share;
} strip_terms;

/* The noise along a line of the lattice, and its slope across that line. */
typedef struct {
    vf value, slope;
} lattice_line;

/* A corner has a height as well as a gradient. Without one, the noise would be 0 at every corner,
 * and a lattice on the axes would show. */
HOT_INLINE lattice_line corner_terms(vi corner, vf x, vf share) {
    const float height_per_gradient = 0.4f;
    vi hash = corner_hash(corner);
    vf height = vf_mul(vf_from_int(vi_shift_left(hash, 20)), vf_set(height_per_gradient));
    return (lattice_line){vf_mul(vf_add(vf_mul(vf_from_int(hash), x), height), share),
                          vf_mul(vf_from_int(vi_shift_left(hash, 10)), share)};
}

HOT_INLINE lattice_line line_across(const strip_terms *strip, vi line) {
    lattice_line left = corner_terms(vi_xor(strip->left, line), strip->fraction, strip->left_share);
    lattice_line right = corner_terms(vi_xor(strip->right, line),
                                      vf_sub(strip->fraction, vf_set(1)), strip->right_share);
    return (lattice_line){vf_add(left.value, right.value), vf_add(left.slope, right.slope)};
}

HOT_INLINE vi line_at(uint32_t cell, uint32_t seed) {
    return vi_set((int32_t)(cell * NOISE_PRIME_Z + seed));
}

HOT_INLINE lattice_line gap_between(lattice_line near, lattice_line far) {
    return (lattice_line){vf_sub(vf_sub(far.value, far.slope), near.value),
                          vf_sub(far.slope, near.slope)};
}

HOT_INLINE vf noise_past(lattice_line near, lattice_line gap, vf z, vf fade) {
    vf from_near = vf_add(near.value, vf_mul(near.slope, z));
    return vf_add(from_near, vf_mul(vf_add(gap.value, vf_mul(gap.slope, z)), fade));
}

HOT_INLINE strip_terms start_strip(lattice_place x, float amplitude) {
    vf scale = vf_set(amplitude * 0x1p-31f);
    vi left = vi_mul(x.cell, vi_set(NOISE_PRIME_X));
    vf right_share = vf_mul(smootherstep(x.fraction), scale);
    return (strip_terms){left, vi_add(left, vi_set(NOISE_PRIME_X)), x.fraction,
                         vf_sub(scale, right_share), right_share};
}

/* With the lattice on the axes, a strip hashes only where it crosses a line. Between lines, a row
 * costs three multiplications. */
static void add_aligned(const sheet *area, octave_plan octave, float amplitude, vf *sum) {
    const int rows = area->part.rows;
    const vi offsets = lane_offsets(octave.along);
    uint32_t cells[SHEET_SIDE];
    float fractions[SHEET_SIDE], fades[SHEET_SIDE];
    int found = 0;
    do {
        lattice_place z =
            find_place(octave.phase_z + times(area->row + found, octave.along), offsets);
        vi_store(cells + found, z.cell);
        vf_store(fractions + found, z.fraction);
        vf_store(fades + found, smootherstep(z.fraction));
        found += LANES;
    } while (found < rows);
    for (int strip = 0; strip < area->strips; strip++, sum += rows) {
        uint64_t u = octave.phase_x + times(area->column + (int64_t)strip * LANES, octave.along);
        strip_terms terms = start_strip(find_place(u, offsets), amplitude);
        lattice_line far = line_across(&terms, line_at(cells[0], octave.seed));
        for (int row = 0; row < rows;) {
            uint32_t cell = cells[row];
            lattice_line near = far;
            far = line_across(&terms, line_at(cell + 1, octave.seed));
            lattice_line gap = gap_between(near, far);
            do {
                sum[row] = vf_add(
                    sum[row], noise_past(near, gap, vf_set(fractions[row]), vf_set(fades[row])));
            } while (++row < rows && cells[row] == cell);
        }
    }
}

HOT_INLINE vf aligned_noise(lattice_place x, lattice_place z, uint32_t seed, float amplitude) {
    strip_terms terms = start_strip(x, amplitude);
    vi line = vi_add(vi_mul(z.cell, vi_set(NOISE_PRIME_Z)), vi_set((int32_t)seed));
    lattice_line near = line_across(&terms, line);
    lattice_line far = line_across(&terms, vi_add(line, vi_set(NOISE_PRIME_Z)));
    return noise_past(near, gap_between(near, far), z.fraction, smootherstep(z.fraction));
}

/* The same bits as the two above give, with no warp. */
static void add_at_cells(const sheet *area, octave_plan octave, float amplitude, vf *sum) {
    const vi along = vi_set(octave.along), across = vi_set(octave.across);
    uint64_t u =
        octave.phase_x + times(area->column, octave.along) + times(area->row, octave.across);
    uint64_t v =
        octave.phase_z + times(area->row, octave.along) - times(area->column, octave.across);
    for (int i = 0; i < area->count; i++) {
        vi columns = area->columns[i], rows = area->rows[i];
        lattice_place x = find_place(u, vi_add(vi_mul(columns, along), vi_mul(rows, across)));
        lattice_place z = find_place(v, vi_sub(vi_mul(rows, along), vi_mul(columns, across)));
        sum[i] = vf_add(sum[i], octave.across ? vf_mul(noise_in_cell(x.cell, z.cell, x.fraction,
                                                                     z.fraction, octave.seed),
                                                       vf_set(amplitude))
                                              : aligned_noise(x, z, octave.seed, amplitude));
    }
}

void KERNEL(holm_add_octave)(const sheet *area, const octave_plan *octave, float amplitude,
                             vf *sum) {
    if (area->columns)
        add_at_cells(area, *octave, amplitude, sum);
    else if (octave->across)
        add_turned(area, *octave, amplitude, sum);
    else
        add_aligned(area, *octave, amplitude, sum);
}
