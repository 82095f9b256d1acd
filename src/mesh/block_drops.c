/* Kernel: where blocks have a drop beside them, and the stops at each corner. */
#include "base/vector.h"
#include "mesh/block_plan.h"

_Static_assert((int)STOP_LANES == (int)LANES, "a vector of corners fills one block_stops");

static void expose_row(const int32_t *levels, ptrdiff_t pitch, int count,
                       uint8_t *restrict exposure) {
    for (int i = 0; i < count; i++) {
        int bits = 0;
        UNROLL
        for (int k = 0; k < CORNERS; k++) {
            ptrdiff_t before = to_neighbour(pitch, (k + 3) % CORNERS),
                      after = to_neighbour(pitch, k);
            int beside = levels[i + after];
            int lowest = min_int(min_int(levels[i + before], beside), levels[i + before + after]);
            bits |=
                (beside < levels[i] ? 1 << k : 0) | (lowest < levels[i] ? 1 << (CORNERS + k) : 0);
        }
        exposure[i] = (uint8_t)bits;
    }
}

/* A rim sinks by the bevel, but at most half way to the next level down, so that rims keep their
 * order and blocks that are level stay so. */
HOT_INLINE vi rim_of(const vi *levels, int k, vi bevel) {
    vi next = vi_set(INT32_MIN);
    UNROLL
    for (int other = 1; other < CORNERS; other++) {
        vi level = levels[(k + other) % CORNERS];
        next = vi_select(vi_greater(levels[k], level), vi_max(next, level), next);
    }
    next = vi_select(vi_equal(next, vi_set(INT32_MIN)), levels[k], next);
    return vi_sub(levels[k], vi_min(bevel, vi_shift_right(vi_sub(levels[k], next), 1)));
}

HOT_INLINE void rank_stops(const vi *stops, block_stops *out) {
    vi is_first[SLOTS], ranks = vi_set(0), slots = vi_set(0);
    UNROLL
    for (int slot = 0; slot < SLOTS; slot++) {
        vi repeats = vi_set(0);
        UNROLL
        for (int earlier = 0; earlier < slot; earlier++)
            repeats = vi_or(repeats, vi_equal(stops[earlier], stops[slot]));
        is_first[slot] = vi_equal(repeats, vi_set(0));
    }
    UNROLL
    for (int slot = 0; slot < SLOTS; slot++) {
        vi rank = vi_set(0);
        UNROLL
        for (int other = 0; other < SLOTS; other++)
            rank = vi_sub(rank, vi_and(is_first[other], vi_greater(stops[other], stops[slot])));
        ranks = vi_or(ranks, vi_shift_left(rank, RANK_BITS * slot));
        slots = vi_or(slots, vi_shift_left_each(vi_and(is_first[slot], vi_set(slot)),
                                                vi_mul16(rank, vi_set(RANK_BITS))));
    }
    vi_store(out->ranks, ranks);
    vi_store(out->slots, slots);
}

HOT_INLINE void find_stops(const block_plan *plan, ptrdiff_t corner, block_stops *restrict out) {
    vi levels[CORNERS], stops[SLOTS];
    UNROLL
    for (int k = 0; k < CORNERS; k++)
        levels[k] = vi_load(plan->levels + corner - to_corner(plan->pitch, k));
    vi lowest = vi_min(vi_min(levels[0], levels[1]), vi_min(levels[2], levels[3]));
    vi highest = vi_max(vi_max(levels[0], levels[1]), vi_max(levels[2], levels[3]));
    if (!vi_mask_bits(vi_greater(highest, lowest)))
        return;
    UNROLL
    for (int k = 0; k < CORNERS; k++) {
        vi hem = vi_load(plan->hems + corner - to_corner(plan->pitch, k));
        vi foot = vi_min(levels[(k + 1) % CORNERS], levels[(k + 3) % CORNERS]);
        stops[k] = rim_of(levels, k, vi_set(plan->bevel));
        stops[HEM_SLOT + k] = vi_select(vi_greater(hem, foot), vi_min(hem, stops[k]), stops[k]);
    }
    rank_stops(stops, out);
    for (int slot = 0; slot < SLOTS; slot++) {
        int32_t lanes[LANES];
        vi_store(lanes, stops[slot]);
        for (int lane = 0; lane < LANES; lane++)
            out->y[slot][lane] = level_to_y(plan, lanes[lane]);
    }
}

void KERNEL(holm_find_drops)(const block_plan *plan) {
    memset(plan->exposure, 0, (size_t)((plan->rows + 2) * plan->pitch));
    for (int row = 0; row < plan->rows; row++) {
        ptrdiff_t at = block_index(plan, 0, row);
        expose_row(plan->levels + at, plan->pitch, plan->columns, plan->exposure + at);
    }
    ptrdiff_t last = corner_index(plan, plan->columns, plan->rows);
    for (ptrdiff_t corner = 0; corner <= last; corner += LANES)
        find_stops(plan, corner, &plan->stops[corner / LANES]);
}
