/* A walk down the pyramid, near to far, that yields the cells whose boxes a ray may touch.
 *
 * One step tests the 4×4 children of a block at once, in float and with the boxes padded for that.
 * Steps are separate calls, so that a batch can take one for each of many rays in turn while the
 * memory for their next arrives. */
#ifndef HOLM_WALK_H
#define HOLM_WALK_H

#include "base/vector.h"
#include "query/segment.h"

/* What the next step reads: the children of a block, the cells of a leaf, or one cell. */
typedef enum { AT_BLOCK, AT_LEAF, AT_CELL, AT_END } walk_stage;

typedef struct {
    /* The part of the ray inside the terrain's box, as s runs from 0 to 1. x and z count from the
     * anchor cell, so that float is as precise everywhere. */
    float x, z, per_x, per_z;
    float enter_y, leave_y, move_y; /* the first two are padded, away from each other */
    float padding;                  /* cells */
    float last_s;
    int anchor_column, anchor_row;
    unsigned flips; /* XOR that turns a child's place along the ray into its index, and back */

    /* Children still to visit: sixteen bits a level, in order along the ray. The lowest set bit
     * is always the next. */
    uint64_t pending[2];
    int level, column, row; /* of the next step; level −1 is a cell */
    const holm_patch *patch;
    const void *memory; /* that the next step reads */
    bool reached_unloaded;
    interval inside; /* the t where s is 0 and 1 */
} ray_walk;

/* Reorders the bits of sixteen children so that they run along the ray. */
HOT_INLINE unsigned order_children(unsigned flips, unsigned near_rows, unsigned far_rows) {
#define FLIP_BIT(byte, bit, flips) (((byte) >> (bit)&1) << ((bit) ^ (flips)))
#define FLIP_4(byte, bit, flips)                                                                   \
    (FLIP_BIT(byte, bit, flips) | FLIP_BIT(byte, (bit) + 1, flips) |                               \
     FLIP_BIT(byte, (bit) + 2, flips) | FLIP_BIT(byte, (bit) + 3, flips))
#define FLIP_8(byte, flips) (FLIP_4(byte, 0, flips) | FLIP_4(byte, 4, flips))
#define FLIP_ROW_4(byte, flips)                                                                    \
    FLIP_8(byte, flips), FLIP_8((byte) + 1, flips), FLIP_8((byte) + 2, flips), FLIP_8((byte) + 3, flips)
#define FLIP_ROW_16(byte, flips)                                                                   \
    FLIP_ROW_4(byte, flips), FLIP_ROW_4((byte) + 4, flips), FLIP_ROW_4((byte) + 8, flips), FLIP_ROW_4((byte) + 12, flips)
#define FLIP_ROW_64(byte, flips)                                                                   \
    FLIP_ROW_16(byte, flips), FLIP_ROW_16((byte) + 16, flips), FLIP_ROW_16((byte) + 32, flips), FLIP_ROW_16((byte) + 48, flips)
#define FLIP_ROW(flips) {FLIP_ROW_64(0, flips), FLIP_ROW_64(64, flips), FLIP_ROW_64(128, flips), FLIP_ROW_64(192, flips)}
    static const uint8_t flipped[4][256] = {FLIP_ROW(0), FLIP_ROW(7), FLIP_ROW(3), FLIP_ROW(4)};
    static const uint8_t which[8] = {0, 0, 0, 2, 3, 0, 0, 1};
    const uint8_t *table = flipped[which[flips & 7]];
    unsigned near_shift = flips & 8;
    return (unsigned)table[near_rows] << near_shift | (unsigned)table[far_rows] << (8 - near_shift);
}

/* Points the walk at the memory of its next step, and starts fetching that. */
HOT_INLINE walk_stage aim(const holm_terrain *terrain, ray_walk *walk, int level, int column,
                          int row) {
    walk->level = level;
    walk->column = column;
    walk->row = row;
    if (level >= REGION_LEVEL) {
        walk->memory = block_over(&terrain->levels[level - REGION_LEVEL], level, column, row);
        return AT_BLOCK;
    }
    if (level < CELL_LEVEL)
        return AT_CELL;
    const holm_patch *patch = patch_over(terrain, column, row);
    walk->patch = patch;
    if (!patch->samples) {
        walk->reached_unloaded = true;
        return AT_END;
    }
    if (level == CELL_LEVEL) {
        const uint16_t *corner = cell_corner(patch, within_patch(column), within_patch(row));
        for (int line = 0; line <= BLOCK_SIDE; line++)
            prefetch(corner + line * STRIP_PITCH + BLOCK_SIDE / 2);
        walk->memory = corner;
        return AT_LEAF;
    }
    walk->memory = block_over(&patch->levels[level - LEAF_LEVEL], level, within_patch(column),
                              within_patch(row));
    prefetch(walk->memory);
    return AT_BLOCK;
}

HOT_INLINE walk_stage advance(const holm_terrain *terrain, ray_walk *walk) {
    int word = walk->pending[0] == 0;
    uint64_t pending = walk->pending[word];
    if (!pending)
        return AT_END;
    walk->pending[word] = pending & (pending - 1);
    int bit = word * 64 + lowest_bit(pending), level = bit / BLOCK_CHILDREN;
    int child = (bit ^ (int)walk->flips) & (BLOCK_CHILDREN - 1);
    int shift = child_shift(level), block_corner = -(BLOCK_SIDE << shift);
    return aim(terrain, walk, level - 1, (walk->column & block_corner) | (child & 3) << shift,
               (walk->row & block_corner) | (child >> 2) << shift);
}

typedef struct {
    vf enter, leave;
} lane_intervals;

/* When the ray is level with each lane's child, along one axis. `centres` are in children. */
HOT_INLINE lane_intervals cross_children(vf centres, vf size, vf half_size, float start, float per) {
    vf middle = vf_mul(vf_add(vf_mul(centres, size), vf_set(start)), vf_set(per));
    vf half = vf_mul(half_size, vf_abs(vf_set(per)));
    return (lane_intervals){vf_sub(middle, half), vf_add(middle, half)};
}

HOT_INLINE unsigned touch_boxes(const ray_walk *walk, lane_intervals x, lane_intervals z, vi low,
                                vi high) {
    vf enter = vf_max(x.enter, z.enter), leave = vf_min(x.leave, z.leave);
    vf enter_y = vf_scale_add(enter, walk->move_y, walk->enter_y);
    vf leave_y = vf_scale_add(leave, walk->move_y, walk->leave_y);
    vf bottom = vf_max(vf_min(enter_y, leave_y), vf_from_int(low));
    vf top = vf_min(vf_max(enter_y, leave_y), vf_from_int(high));
    return vi_mask_bits(vi_and(vf_at_most(enter, leave), vf_at_most(bottom, top)));
}

/* Queues the children that the ray may touch. Each pair of spans is for two rows of them. */
HOT_INLINE void queue_children(ray_walk *walk, int level, const vi lows[2], const vi highs[2]) {
    static const float column_centres[LANES] = {0.5f, 1.5f, 2.5f, 3.5f, 0.5f, 1.5f, 2.5f, 3.5f};
    static const float row_centres[2][LANES] = {{0.5f, 0.5f, 0.5f, 0.5f, 1.5f, 1.5f, 1.5f, 1.5f},
                                                {2.5f, 2.5f, 2.5f, 2.5f, 3.5f, 3.5f, 3.5f, 3.5f}};
    static const float sizes[PYRAMID_LEVELS] = {1, 4, 16, 64, 256, 1024, 4096, 16384};
    const float padded_half = 0.5f + 0x1p-18f;
    vf size = vf_set(sizes[level]), half_size = vf_scale_add(size, padded_half, walk->padding);
    float start_x = (float)(walk->column - walk->anchor_column) - walk->x;
    float start_z = (float)(walk->row - walk->anchor_row) - walk->z;

    lane_intervals x = cross_children(vf_load(column_centres), size, half_size, start_x, walk->per_x);
    x = (lane_intervals){vf_max(x.enter, vf_set(0)), vf_min(x.leave, vf_set(walk->last_s))};
    unsigned touched[2];
    for (int half = 0; half < 2; half++) {
        lane_intervals z =
            cross_children(vf_load(row_centres[half]), size, half_size, start_z, walk->per_z);
        touched[half] = touch_boxes(walk, x, z, lows[half], highs[half]);
    }
    uint64_t children = order_children(walk->flips, touched[0], touched[1]);
    walk->pending[level / 4] |= children << (level % 4 * BLOCK_CHILDREN);
}

HOT_INLINE walk_stage step_block(const holm_terrain *terrain, ray_walk *walk) {
    const holm_block *block = walk->memory;
    vi lows[2] = {vi_load_u16(block->low), vi_load_u16(block->low + LANES)};
    vi highs[2] = {vi_load_u16(block->high), vi_load_u16(block->high + LANES)};
    queue_children(walk, walk->level, lows, highs);
    return advance(terrain, walk);
}

HOT_INLINE walk_stage step_leaf(const holm_terrain *terrain, ray_walk *walk) {
    vi lows[2], highs[2];
    for (int half = 0; half < 2; half++) {
        const uint16_t *near = (const uint16_t *)walk->memory + half * 2 * STRIP_PITCH;
        const uint16_t *middle = near + STRIP_PITCH, *far = middle + STRIP_PITCH;
        vi h00 = vi_load_u16_halves(near, middle), h10 = vi_load_u16_halves(near + 1, middle + 1);
        vi h01 = vi_load_u16_halves(middle, far), h11 = vi_load_u16_halves(middle + 1, far + 1);
        lows[half] = vi_min16(vi_min16(h00, h10), vi_min16(h01, h11));
        highs[half] = vi_max16(vi_max16(h00, h10), vi_max16(h01, h11));
    }
    queue_children(walk, CELL_LEVEL, lows, highs);
    return advance(terrain, walk);
}

/* After this the walk skips whatever lies beyond t. */
HOT_INLINE void end_walk_at(ray_walk *walk, double t) {
    double s = (t - walk->inside.enter) / (walk->inside.leave - walk->inside.enter);
    walk->last_s = (float)min_double(s + 0x1p-20, 1);
}

HOT_INLINE walk_stage start_walk(const holm_terrain *terrain, const segment *ray, ray_walk *walk) {
    const holm_grid *grid = &terrain->grid;
    /* A widened cell's planes overshoot its corners by the slack times their slopes. */
    double margin = 2 * grid->cell_slack, margin_y = 0.125 + margin * (2.0 * UINT16_MAX);
    interval inside = clip((interval){0, 1}, ray->from.x, ray->per_x, -margin, grid->x.cells + margin);
    inside = clip(inside, ray->from.z, ray->per_z, -margin, grid->z.cells + margin);
    inside = clip(inside, ray->from.y, finite_inverse(ray->move.y), terrain->span.low - margin_y,
                  terrain->span.high + margin_y);
    walk->reached_unloaded = false;
    if (inside.enter > inside.leave)
        return AT_END;

    holm_point first = segment_point(ray, inside.enter), last = segment_point(ray, inside.leave);
    double length_x = fabs(last.x - first.x), length_z = fabs(last.z - first.z);
    double padding = 0x1p-12 + margin + 0x1p-20 * (length_x + length_z);
    double per_s = finite_inverse(inside.leave - inside.enter), steepest = 0x1p60;
    walk->anchor_column = (int)first.x;
    walk->anchor_row = (int)first.z;
    walk->x = (float)(first.x - walk->anchor_column);
    walk->z = (float)(first.z - walk->anchor_row);
    walk->per_x = (float)clamp_double(ray->per_x * per_s, -steepest, steepest);
    walk->per_z = (float)clamp_double(ray->per_z * per_s, -steepest, steepest);
    walk->enter_y = (float)(first.y - copysign(margin_y, ray->move.y));
    walk->leave_y = (float)(first.y + copysign(margin_y, ray->move.y));
    walk->move_y = (float)(last.y - first.y);
    walk->padding = (float)padding;
    walk->last_s = 1;
    walk->flips = (ray->move.x < 0) * 0x3u | (ray->move.z < 0) * 0xcu;
    walk->pending[0] = walk->pending[1] = 0;
    walk->inside = inside;

    /* Begin at the smallest block that holds all of it. */
    int column = axis_nearest_cell(&grid->x, min_double(first.x, last.x) - margin);
    int row = axis_nearest_cell(&grid->z, min_double(first.z, last.z) - margin);
    int last_column = axis_nearest_cell(&grid->x, max_double(first.x, last.x) + margin);
    int last_row = axis_nearest_cell(&grid->z, max_double(first.z, last.z) + margin);
    int level = highest_bit((uint32_t)((column ^ last_column) | (row ^ last_row) | 1)) / BLOCK_SHIFT;
    if (terrain->totals.not_loaded) /* a ray that passes over such a patch is a plain miss */
        level = max_int(level, REGION_LEVEL);
    int block_corner = -(BLOCK_SIDE << child_shift(level));
    return aim(terrain, walk, level, column & block_corner, row & block_corner);
}

#endif
