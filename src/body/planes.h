/* Which of the triangles of 4×4 cells a moving capsule may touch: while its box is over a cell, it
 * must reach the triangle's side of the diagonal, and come within its radius of the plane. This is
 * in float, with the radius padded. */
#ifndef HOLM_PLANES_H
#define HOLM_PLANES_H

#include "query/boxes.h"

typedef struct {
    float units[3];              /* metres in a column, a step and a row */
    float slopes[2];             /* of one step in a cell, along x and z */
    float move[3], half_axis[3]; /* metres */
    float cells_moved[2];
    float centre_y; /* in steps; the ray has x and z */
    float radius_squared;
    float diagonal_reach; /* in cells along x, plus or minus those along z */
    holm_diagonal diagonal;
} lane_capsule;

/* Two rows of four cells, at the middle of the time that the box spends over each. */
typedef struct {
    vf time, half_time;
    vf x, z; /* of the capsule's centre, in cells from each one's corner */
    vi on_main;
} lane_cells;

HOT_INLINE vf above_slope(vf slope_x, vf slope_z, vf x, vf y, vf z) {
    return vf_sub(y, vf_add(vf_mul(slope_x, x), vf_mul(slope_z, z)));
}

HOT_INLINE vf vector_above(vf slope_x, vf slope_z, const float vector[3]) {
    return above_slope(slope_x, slope_z, vf_set(vector[0]), vf_set(vector[1]), vf_set(vector[2]));
}

/* Each plane has that height at corner (part, part), and rises by these many steps in a cell. */
HOT_INLINE vi nears_plane(const lane_capsule *shape, const lane_cells *cells, int part, vi height,
                          vi rise_x, vi rise_z) {
    vf x = vf_mul(vf_from_int(rise_x), vf_set(shape->slopes[0]));
    vf z = vf_mul(vf_from_int(rise_z), vf_set(shape->slopes[1]));
    vf y = vf_mul(vf_sub(vf_set(shape->centre_y), vf_from_int(height)), vf_set(shape->units[1]));
    vf corner = vf_set((float)part);
    vf above = above_slope(x, z, vf_mul(vf_sub(cells->x, corner), vf_set(shape->units[0])),
                           vf_add(y, vf_mul(cells->time, vf_set(shape->move[1]))),
                           vf_mul(vf_sub(cells->z, corner), vf_set(shape->units[2])));
    vf sway = vf_add(vf_mul(vf_abs(vector_above(x, z, shape->move)), cells->half_time),
                     vf_abs(vector_above(x, z, shape->half_axis)));
    vf gap = vf_max(vf_sub(vf_abs(above), sway), vf_set(0));
    vf steepness = vf_add(vf_add(vf_mul(x, x), vf_mul(z, z)), vf_set(1));
    return vf_at_most(vf_mul(gap, gap), vf_mul(steepness, vf_set(shape->radius_squared)));
}

HOT_INLINE vf flip_where(vi mask, vf value) {
    return vf_from_bits(vi_xor(vf_bits(value), vi_and(mask, vi_set(INT32_MIN))));
}

/* Part 0 of each cell is in the low eight bits, and part 1 sixteen above them. */
HOT_INLINE unsigned touch_two_rows(const lane_capsule *shape, const lane_cells *cells,
                                   const uint16_t *near) {
    vi on_main = cells->on_main;
    vf past =
        vf_add(vf_sub(cells->x, vf_set(0.5f)), flip_where(on_main, vf_sub(cells->z, vf_set(0.5f))));
    vf drift =
        vf_add(vf_set(shape->cells_moved[0]), flip_where(on_main, vf_set(shape->cells_moved[1])));
    vf reach = vf_add(vf_mul(vf_abs(drift), cells->half_time), vf_set(shape->diagonal_reach));
    vi is_over = vf_at_most(vf_set(0), cells->half_time);
    vi first = vi_and(is_over, vf_at_most(past, reach));
    vi second = vi_and(is_over, vf_at_most(vf_sub(vf_set(0), reach), past));

    const uint16_t *middle = near + STRIP_PITCH, *far = middle + STRIP_PITCH;
    vi h00 = vi_load_u16_halves(near, middle), h10 = vi_load_u16_halves(near + 1, middle + 1);
    vi h01 = vi_load_u16_halves(middle, far), h11 = vi_load_u16_halves(middle + 1, far + 1);
    vi near_rise = vi_sub(h10, h00), far_rise = vi_sub(h11, h01);
    first = vi_and(first, nears_plane(shape, cells, 0, h00, vi_select(on_main, far_rise, near_rise),
                                      vi_sub(h01, h00)));
    second = vi_and(second, nears_plane(shape, cells, 1, h11,
                                        vi_select(on_main, near_rise, far_rise), vi_sub(h11, h10)));
    return vi_mask_bits(first) | vi_mask_bits(second) << BLOCK_CHILDREN;
}

/* Bits 0 to 15 are part 0 of each cell, row by row, and the rest are part 1. */
HOT_INLINE unsigned touch_triangles(const box_ray *ray, const lane_capsule *shape, node at,
                                    const uint16_t *corners, int row_count) {
    static const float columns[LANES] = {0, 1, 2, 3, 0, 1, 2, 3},
                       rows[LANES] = {0, 0, 0, 0, 1, 1, 1, 1};
    static const int32_t odd[LANES] = {0, -1, 0, -1, -1, 0, -1, 0};
    vi on_main = vi_set(-has_main_diagonal(shape->diagonal, at.column, at.row));
    on_main = vi_xor(on_main,
                     vi_and(vi_load(odd), vi_set(-(shape->diagonal == HOLM_DIAGONAL_ALTERNATING))));
    vf one = vf_set(1), half = vf_set(0.5f), half_size = vf_set(0.5f + 0x1p-18f + ray->padding);
    vf x = vf_add(vf_load(columns), vf_set((float)(at.column - ray->anchor_column) - ray->start_x));
    lane_intervals across = overlap(cross_children(half, one, half_size, x, vf_set(ray->per_x)),
                                    (lane_intervals){vf_set(0), vf_set(ray->last_t)});
    unsigned touched = 0;
    for (int row = 0; row < row_count; row += 2) {
        vf z =
            vf_add(vf_load(rows), vf_set((float)(at.row + row - ray->anchor_row) - ray->start_z));
        lane_intervals during =
            overlap(across, cross_children(half, one, half_size, z, vf_set(ray->per_z)));
        vf time = vf_mul(vf_add(during.enter, during.leave), half);
        lane_cells cells = {time, vf_mul(vf_sub(during.leave, during.enter), half),
                            vf_sub(vf_mul(time, vf_set(shape->cells_moved[0])), x),
                            vf_sub(vf_mul(time, vf_set(shape->cells_moved[1])), z), on_main};
        touched |= touch_two_rows(shape, &cells, corners + (ptrdiff_t)row * STRIP_PITCH)
                   << row * BLOCK_SIDE;
    }
    return touched;
}

#endif
