/* Kernel: fits a plane's predictor by weighted least squares. The sums are taken in the same order
 * on every instruction set, so a terrain saves to the same bytes everywhere. */
#include "pack/wavefront.h"

/* Everything is measured from tap 0, the left neighbour, whose weight is what the others leave. So
 * the unknowns are taps 1 and up, and row 0 of the equations holds the value to predict. */
typedef double normal_equations[TAPS][TAPS];

enum { REACH_LEFT = 2, REACH_RIGHT = 2, REACH_UP = 3, ROWS_TO_SAMPLE = 32 };

HOT_INLINE vf sample_at(const uint16_t *here, int right, int up) {
    return vf_from_int(vi_load_u16(here + right - (ptrdiff_t)up * PLANE_PITCH));
}

/* How far a value is from the plane through its three neighbours. */
HOT_INLINE vf bend_at(const uint16_t *here, int right, int up) {
    vf this_row = vf_sub(sample_at(here, right, up), sample_at(here, right - 1, up));
    vf row_above = vf_sub(sample_at(here, right, up + 1), sample_at(here, right - 1, up + 1));
    return vf_abs(vf_sub(this_row, row_above));
}

/* An error costs bits in proportion to the errors around it, so rough places count for less. A
 * value's own bend gets little say, or the fit would lean toward the planar predictor. */
HOT_INLINE vf importance_at(const uint16_t *here) {
    vf around = vf_add(vf_add(bend_at(here, -1, 0), bend_at(here, 0, 1)),
                       vf_add(bend_at(here, 1, 1), bend_at(here, -1, 1)));
    vf roughness = vf_add(vf_add(around, vf_mul(bend_at(here, 0, 0), vf_set(0.5f))), vf_set(8));
    return vf_div(vf_set(1), roughness);
}

static void add_row(holm_plane_encoder *encoder, int row, normal_equations sums) {
    int count = encoder->plane.columns - REACH_LEFT - REACH_RIGHT;
    const uint16_t *first = plane_row(&encoder->plane, row) + REACH_LEFT;
    for (int at = 0; at < count; at += LANES) {
        const uint16_t *here = first + at;
        vi inside = vi_greater(vi_set(count - at), vi_lane_numbers());
        vf left = sample_at(here, -1, 0);
        vf importance = vf_from_bits(vi_and(vf_bits(importance_at(here)), inside));
        vf_store(&encoder->features[0][at],
                 vf_mul(vf_sub(sample_at(here, 0, 0), left), importance));
        for (int tap = 1; tap < TAPS; tap++) {
            vf value = sample_at(here, TAP_PLACES[tap / 2].right - tap % 2, TAP_PLACES[tap / 2].up);
            vf_store(&encoder->features[tap][at], vf_mul(vf_sub(value, left), importance));
        }
    }
    for (int a = 1; a < TAPS; a++) {
        for (int b = 0; b <= a; b++) {
            vf products = vf_set(0);
            for (int at = 0; at < count; at += LANES)
                products = vf_add(products, vf_mul(vf_load(&encoder->features[a][at]),
                                                   vf_load(&encoder->features[b][at])));
            float lanes[LANES];
            vf_store(lanes, products);
            for (int lane = 0; lane < LANES; lane++)
                sums[a][b] += lanes[lane];
        }
    }
}

/* Cholesky's method, in place. The solution replaces column 0. */
static void solve(normal_equations sums) {
    for (int a = 1; a < TAPS; a++) {
        for (int b = 1; b <= a; b++) {
            double rest = sums[a][b];
            for (int k = 1; k < b; k++)
                rest -= sums[a][k] * sums[b][k];
            sums[a][b] = b < a ? rest / sums[b][b] : sqrt(max_double(rest, 0x1p-40));
        }
        for (int k = 1; k < a; k++)
            sums[a][0] -= sums[a][k] * sums[k][0];
        sums[a][0] /= sums[a][a];
    }
    for (int a = TAPS - 1; a >= 1; a--) {
        for (int k = a + 1; k < TAPS; k++)
            sums[a][0] -= sums[k][a] * sums[k][0];
        sums[a][0] /= sums[a][a];
    }
}

/* left + above − above left. Taps 3 and 4 are those two. */
static const int16_t PLANAR[TAPS] = {
    [0] = 1 << WEIGHT_BITS, [3] = 1 << WEIGHT_BITS, [4] = -(1 << WEIGHT_BITS)};

void KERNEL(holm_fit_predictor)(holm_plane_encoder *encoder, int16_t weights[TAPS]) {
    const double one = 1 << WEIGHT_BITS;
    normal_equations sums = {{0}};
    int rows = encoder->plane.rows;
    for (int row = REACH_UP; row < rows; row += max_int(rows / ROWS_TO_SAMPLE, 1))
        add_row(encoder, row, sums);
    /* A slight pull toward the planar predictor settles whatever the data leaves open. */
    for (int tap = 1; tap < TAPS; tap++) {
        double pull = 0.1 + sums[tap][tap] * 0x1p-22;
        sums[tap][tap] += pull;
        sums[tap][0] += pull * PLANAR[tap] / one;
    }
    solve(sums);

    int left = 1 << WEIGHT_BITS;
    for (int tap = 1; tap < TAPS; tap++) {
        weights[tap] = (int16_t)floor(clamp_double(sums[tap][0] * one, INT16_MIN, INT16_MAX) + 0.5);
        left -= weights[tap];
    }
    weights[0] = (int16_t)left;
    if (weights[0] != left)
        memcpy(weights, PLANAR, sizeof PLANAR);
}
