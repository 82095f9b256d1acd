/* A brush, checked and in the units that its kernel works in. */
#ifndef HOLM_BRUSH_H
#define HOLM_BRUSH_H

#include "edit/reshape.h"

/* Sums of the samples above and to the left, which wrap. They have a row and a column more. */
typedef struct {
    const uint32_t *sums;
    holm_rect samples;
    int reach; /* samples on each side that a mean takes in */
} summed_area;

typedef struct {
    const holm_terrain *terrain;
    holm_brush brush; /* x and z count from the origin; amount and height are in steps */
    plane_kind plane;
    int dabs;               /* it is the mean of this many, which end at the brush's place */
    double way_x, way_z;    /* from where a drag started to there */
    bool is_held;           /* so that strength is a rate times a time, and can pass 1 */
    summed_area neighbours; /* of the patch being smoothed */
} brush_plan;

/* Each is a row_source whose context is a plan. */
DECLARE_KERNEL(void, holm_brush_heights, (const void *plan, holm_rect line, double *heights));
DECLARE_KERNEL(void, holm_brush_shares, (const void *plan, holm_rect line, double *shares));

#endif
