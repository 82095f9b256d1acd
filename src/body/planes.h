/* Which of the triangles of 4×4 cells a moving capsule may touch: while its box is over a cell, it
 * must come within its radius of the triangle's plane. This is in float, with the radius padded. */
#ifndef HOLM_PLANES_H
#define HOLM_PLANES_H

#include "query/boxes.h"

typedef struct {
    float units[3];              /* metres in a column, a step and a row */
    float slopes[2];             /* of one step in a cell, along x and z */
    float move[3], half_axis[3]; /* metres */
    float centre_y;              /* in steps; the ray has x and z */
    float radius_squared;
    holm_diagonal diagonal;
} lane_capsule;

/* The capsule's centre is at `from` from a corner of each plane, which rises by these many steps. */
HOT_INLINE unsigned nears_plane(const lane_capsule *shape, lane_intervals during, const vf from[3],
                                vi rise_x, vi rise_z) {
    vf x = vf_mul(vf_from_int(rise_x), vf_set(shape->slopes[0]));
    vf z = vf_mul(vf_from_int(rise_z), vf_set(shape->slopes[1]));
#define ABOVE(along_x, along_y, along_z) vf_sub(along_y, vf_add(vf_mul(x, along_x), vf_mul(z, along_z)))
    vf start = ABOVE(from[0], from[1], from[2]);
    vf climb = ABOVE(vf_set(shape->move[0]), vf_set(shape->move[1]), vf_set(shape->move[2]));
    vf lean = ABOVE(vf_set(shape->half_axis[0]), vf_set(shape->half_axis[1]), vf_set(shape->half_axis[2]));
#undef ABOVE
    vf middle = vf_add(start, vf_mul(climb, vf_mul(vf_add(during.enter, during.leave), vf_set(0.5f))));
    vf sway = vf_mul(vf_abs(climb), vf_mul(vf_sub(during.leave, during.enter), vf_set(0.5f)));
    vf gap = vf_max(vf_sub(vf_abs(middle), vf_add(sway, vf_abs(lean))), vf_set(0));
    vf steepness = vf_add(vf_add(vf_mul(x, x), vf_mul(z, z)), vf_set(1));
    return vi_mask_bits(vf_at_most(vf_mul(gap, gap), vf_mul(steepness, vf_set(shape->radius_squared))));
}

/* Bits 0 to 15 are part 0 of each cell, row by row, and the rest are part 1. */
HOT_INLINE unsigned touch_triangles(const box_ray *ray, const lane_capsule *shape, node at,
                                    const uint16_t *corners) {
    static const float columns[LANES] = {0, 1, 2, 3, 0, 1, 2, 3}, rows[LANES] = {0, 0, 0, 0, 1, 1, 1, 1};
    static const int32_t odd[LANES] = {0, -1, 0, -1, -1, 0, -1, 0};
    vi on_main = vi_set(-has_main_diagonal(shape->diagonal, at.column, at.row));
    on_main = vi_xor(on_main, vi_and(vi_load(odd), vi_set(-(shape->diagonal == HOLM_DIAGONAL_ALTERNATING))));
    vf one = vf_set(1), half = vf_set(0.5f), half_size = vf_set(0.5f + 0x1p-18f + ray->padding);
    vf x = vf_add(vf_load(columns), vf_set((float)(at.column - ray->anchor_column) - ray->start_x));
    lane_intervals across = overlap(cross_children(half, one, half_size, x, vf_set(ray->per_x)),
                                    (lane_intervals){vf_set(0), vf_set(ray->last_t)});
    unsigned touched = 0;
    UNROLL for (int pair = 0; pair < 2; pair++) {
        const uint16_t *near = corners + 2 * pair * STRIP_PITCH, *middle = near + STRIP_PITCH, *far = middle + STRIP_PITCH;
        vf z = vf_add(vf_load(rows), vf_set((float)(at.row + 2 * pair - ray->anchor_row) - ray->start_z));
        lane_intervals during = overlap(across, cross_children(half, one, half_size, z, vf_set(ray->per_z)));
        vi h00 = vi_load_u16_halves(near, middle), h10 = vi_load_u16_halves(near + 1, middle + 1);
        vi h01 = vi_load_u16_halves(middle, far), h11 = vi_load_u16_halves(middle + 1, far + 1);
        vi near_rise = vi_sub(h10, h00), far_rise = vi_sub(h11, h01);
        unsigned is_over = vi_mask_bits(vf_at_most(during.enter, during.leave));
        UNROLL for (int part = 0; part < 2; part++) {
            vf corner = vf_set((float)-part);
            vf from[3] = {vf_mul(vf_sub(corner, x), vf_set(shape->units[0])),
                          vf_mul(vf_sub(vf_set(shape->centre_y), vf_from_int(part ? h11 : h00)), vf_set(shape->units[1])),
                          vf_mul(vf_sub(corner, z), vf_set(shape->units[2]))};
            unsigned nears = part ? nears_plane(shape, during, from, vi_select(on_main, near_rise, far_rise), vi_sub(h11, h10))
                                  : nears_plane(shape, during, from, vi_select(on_main, far_rise, near_rise), vi_sub(h01, h00));
            touched |= (nears & is_over) << (part * BLOCK_CHILDREN + pair * LANES);
        }
    }
    return touched;
}

#endif
