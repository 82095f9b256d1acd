/* A brush, checked and in the units that its kernel works in. */
#ifndef HOLM_BRUSH_H
#define HOLM_BRUSH_H

#include "base/noise.h"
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
    double dabs;            /* it is the mean of this many, which end at the brush's place */
    double way_x, way_z;    /* from where a drag started to there */
    bool is_held;           /* so that strength is a rate times a time, and can pass 1 */
    summed_area neighbours; /* of the patch being smoothed */
} brush_plan;

/* The values of a plane in the box round two points, which count from the origin. */
static inline holm_rect rect_around(const holm_terrain *terrain, plane_kind plane, holm_point a,
                                    holm_point b, double reach) {
    return holm_plane_in(terrain, plane,
                         (holm_area){min_double(a.x, b.x) - reach, min_double(a.z, b.z) - reach,
                                     max_double(a.x, b.x) + reach, max_double(a.z, b.z) + reach});
}

/* Dabs count back from the brush's place. There are none if first is past last. */
typedef struct {
    int64_t first, last;
} dab_range;

/* How far a dab reaches along either axis. */
HOT_INLINE double dab_reach(const holm_brush *brush) {
    return brush->radius * (brush->is_square ? fabs(brush->forward_x) + fabs(brush->forward_z) : 1);
}

HOT_INLINE holm_point dab_place(const brush_plan *plan, int64_t dab) {
    double behind = ((double)dab + 0.5) / plan->dabs;
    return (holm_point){plan->brush.x - plan->way_x * behind, 0,
                        plan->brush.z - plan->way_z * behind};
}

/* Metres from the origin. */
HOT_INLINE double place_along(const brush_plan *plan, const holm_axis *axis, int index) {
    return (index + place_in_cell(plan->terrain, plan->plane)) * plane_spacing(axis, plan->plane);
}

/* Takes in every dab that reaches a rectangle of the plan's plane, and few others. */
dab_range holm_dabs_over(const brush_plan *plan, holm_rect rect);

/* Narrows a rectangle to the box round what a drag covers of it. */
holm_rect holm_swept_part(const brush_plan *plan, holm_rect rect);

/* Noise is placed by a double for an anchor and floats from there, so it is as fine far from the
 * origin as near it. A cell's anchor is its patch's corner; on a bounded terrain, the origin. */
HOT_INLINE int noise_anchor(int cell) {
    return cell >= 0 && cell < HOLM_MAX_SIDE - 1 ? 0 : cell - within_patch(cell);
}

/* Gives the lattice line before each position, which wraps, and leaves the distance past it. */
HOT_INLINE vi split_at_lattice(double anchor, vf *offset) {
    double whole = floor(anchor);
    vf at = vf_add(*offset, vf_set((float)(anchor - whole)));
    vi line = floor_to_int(at);
    *offset = vf_sub(at, vf_from_int(line));
    return vi_add(line, vi_set((int32_t)(uint32_t)(int64_t)whole));
}

/* The noise at an anchor plus an offset. */
HOT_INLINE vf anchored_noise(double anchor_x, double anchor_z, noise_position at, uint32_t seed) {
    vi column = split_at_lattice(anchor_x, &at.x), row = split_at_lattice(anchor_z, &at.z);
    return noise_in_cell(column, row, at.x, at.z, seed);
}

/* Each is a row_source whose context is a plan. */
DECLARE_KERNEL(void, holm_brush_heights, (const void *plan, holm_rect line, double *heights));
DECLARE_KERNEL(void, holm_brush_shares, (const void *plan, holm_rect line, double *shares));

#endif
