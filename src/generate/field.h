/* Fields of values over a small sheet of the world, for kernels. A value depends on its place
 * alone, and not on the sheet. */
#ifndef HOLM_GENERATE_FIELD_H
#define HOLM_GENERATE_FIELD_H

#include "base/maths.h"
#include "base/noise.h"
#include "generate/plan.h"

/* Large enough to share the cost of starting an octave, and small enough that a few fields fit in
 * the first-level cache. */
enum { SHEET_SIDE = 32 };

/* Strip after strip, each eight columns wide and as long as the sheet. */
typedef vf field[SHEET_SIDE / LANES * SHEET_SIDE];

typedef struct {
    holm_rect part;            /* of the rectangle being filled, from its corner */
    int64_t column, row;       /* in the world */
    int strips, count;         /* the count is of a field's vectors */
    const vf *warp_x, *warp_z; /* in cells, or NULL */
    /* If not NULL, it is no rectangle but `count` vectors of cells, each up to 256 from its corner.
     */
    const vi *columns, *rows;
} sheet;

/* The sheet that starts at a column and row of a rectangle. */
HOT_INLINE sheet sheet_in(const recipe_plan *plan, holm_rect whole, int column, int row) {
    holm_rect part = {column, row, min_int(whole.columns - column, SHEET_SIDE),
                      min_int(whole.rows - row, SHEET_SIDE)};
    int strips = divide_up(part.columns, LANES);
    return (sheet){.part = part,
                   .column = plan->first_column + whole.column + column,
                   .row = plan->first_row + whole.row + row,
                   .strips = strips,
                   .count = strips * part.rows};
}

/* From 0 to 1 as `t` goes from 0 to 1, and level beyond. */
HOT_INLINE vf ease(vf t) {
    t = vf_clamp(t, 0, 1);
    return vf_mul(vf_mul(t, t), vf_scale_add(t, -2, 3));
}

HOT_INLINE void set_field(const sheet *area, float value, vf *out) {
    for (int i = 0; i < area->count; i++)
        out[i] = vf_set(value);
}

void KERNEL(holm_add_octave)(const sheet *area, const octave_plan *octave, float amplitude,
                             vf *sum);

HOT_INLINE void add_noise(const sheet *area, const noise_plan *plan, vf *sum) {
    for (int i = 0; i < plan->count; i++)
        KERNEL(holm_add_octave)(area, &plan->octaves[i], plan->octaves[i].amplitude, sum);
}

HOT_INLINE void make_noise(const sheet *area, const noise_plan *plan, double bias, vf *out) {
    set_field(area, (float)bias, out);
    add_noise(area, plan, out);
}

#endif
