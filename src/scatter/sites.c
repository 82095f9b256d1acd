/* Kernel: a block of a rule's candidates, thinned in one round. One goes if a rival within the
 * spacing has no lower a priority, whether or not that rival stays, so nothing spreads further. */
#include "base/random.h"
#include "generate/field.h"
#include "scatter/plan.h"

/* A block with a border of one site, and room for a whole vector at the end of a row. */
enum { PITCH = BLOCK_SITES + LANES, ROWS = BLOCK_SITES + 2 };

/* How quickly a cluster gives way to bare ground, as the mottle falls. */
static const float CLUSTER_EDGE = 2.5f;

typedef struct {
    uint32_t places[ROWS * PITCH];    /* steps along x in the low half, and along z in the high */
    int32_t priorities[ROWS * PITCH]; /* their low bytes serve as dice too */
} candidates;

HOT_INLINE vi scramble(vi bits) {
    bits = vi_mul(vi_xor(bits, vi_shift_right(bits, 16)), vi_set(0x7feb352d));
    bits = vi_mul(vi_xor(bits, vi_shift_right(bits, 15)), vi_set((int32_t)0x846ca68bu));
    return vi_xor(bits, vi_shift_right(bits, 16));
}

static void make_candidates(const rule_plan *rule, site_block block, candidates *out) {
    const vi place_mask = vi_set((SITE_STEPS - 1) * 0x10001);
    for (int row = 0; row < block.rows + 2; row++) {
        uint64_t key = random_from(rule->seed ^ (uint64_t)(block.row + row - 1));
        vi first = vi_add(vi_set((int32_t)(uint32_t)(key + (uint64_t)block.column - 1)),
                          vi_lane_numbers());
        /* Thinning reads two sites past its last whole vector. */
        for (int column = 0; column < block.columns + LANES; column += LANES) {
            vi bits = scramble(vi_add(first, vi_set(column)));
            vi_store(&out->places[row * PITCH + column], vi_and(bits, place_mask));
            vi_store(&out->priorities[row * PITCH + column],
                     scramble(vi_xor(bits, vi_set((int32_t)(key >> 32)))));
        }
    }
}

/* A bit for each of eight candidates in a row that no rival crowds out. */
HOT_INLINE unsigned uncrowded(const candidates *all, int at, int32_t least_square) {
    vi place = vi_load(&all->places[at]), priority = vi_load(&all->priorities[at]);
    vi stays = vi_set(-1);
    UNROLL
    for (int i = 0; i < 9; i++) {
        int across = i % 3 - 1, down = i / 3 - 1, rival = at + down * PITCH + across;
        if (rival == at)
            continue;
        uint32_t shift =
            (uint32_t)(uint16_t)(down * SITE_STEPS) << 16 | (uint16_t)(across * SITE_STEPS);
        vi gap = vi_add16(vi_sub16(vi_load(&all->places[rival]), place), vi_set((int32_t)shift));
        vi is_far = vi_greater(vi_dot16(gap, gap), vi_set(least_square));
        stays =
            vi_and(stays, vi_or(is_far, vi_greater(priority, vi_load(&all->priorities[rival]))));
    }
    return vi_mask_bits(stays);
}

HOT_INLINE unsigned in_clusters(vi priorities, vf mottle, float clustering) {
    vf chance =
        vf_scale_add(ease(vf_scale_add(mottle, CLUSTER_EDGE, 0.5f)), clustering, 1 - clustering);
    vf dice =
        vf_scale_add(vf_from_int(vi_and(priorities, vi_set(UINT8_MAX))), 1.0f / 256, 0.5f / 256);
    return vi_mask_bits(vf_at_most(dice, chance));
}

/* A second octave frays the clusters' edges. */
static void make_mottle(const rule_plan *rule, site_block block, vf *mottle) {
    int strips = divide_up(block.columns, LANES);
    sheet area = {{0, 0, block.columns, block.rows},
                  block.column,
                  block.row,
                  strips,
                  .count = strips * block.rows};
    set_field(&area, 0, mottle);
    if (rule->mottle.amplitude == 0)
        return;
    octave_plan finer = rule->mottle;
    finer.along = finer.along / 16 * 31;
    finer.seed = ~finer.seed;
    KERNEL(holm_add_octave)(&area, &rule->mottle, 1, mottle);
    KERNEL(holm_add_octave)(&area, &finer, 0.5f, mottle);
}

int KERNEL(holm_pick_sites)(const rule_plan *rule, site_block block, site_pick *picks) {
    _Static_assert((int)BLOCK_SITES <= (int)SHEET_SIDE, "a block's mottle is one field");
    candidates all;
    field mottles;
    make_candidates(rule, block, &all);
    make_mottle(rule, block, mottles);
    const vf *mottle = mottles;
    int count = 0;
    for (int column = 0; column < block.columns; column += LANES) {
        unsigned in_block = (1u << min_int(block.columns - column, LANES)) - 1;
        for (int row = 0; row < block.rows; row++, mottle++) {
            int at = (row + 1) * PITCH + column + 1;
            unsigned left =
                in_block & in_clusters(vi_load(&all.priorities[at]), *mottle, rule->clustering);
            if (rule->least_square)
                left &= uncrowded(&all, at, rule->least_square);
            int32_t units[LANES];
            vi_store(units, vf_truncate(vf_mul(vf_clamp(*mottle, -1, 1), vf_set(MOTTLE_UNITS))));
            for (; left; left &= left - 1) {
                int lane = lowest_bit(left);
                uint32_t place = all.places[at + lane];
                picks[count++] = (site_pick){(uint8_t)(column + lane),
                                             (uint8_t)row,
                                             (uint8_t)((uint32_t)all.priorities[at + lane] >> 8),
                                             (int8_t)units[lane],
                                             (uint16_t)place,
                                             (uint16_t)(place >> 16)};
            }
        }
    }
    return count;
}
