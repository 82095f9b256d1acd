/* How the pieces of a road's line bear on the values of one plane of a patch. */
#ifndef HOLM_ROAD_H
#define HOLM_ROAD_H

#include "edit/brush.h"

/* Positions are in metres from the origin, and heights and the depth in steps. */
typedef struct {
    const holm_terrain *terrain;
    holm_road_kind kind;
    double half_width, blend, depth;
    plane_kind plane;
    holm_rect rect;
    /* For each value in `rect`: the distance to the line, and the line's height there; and sums for
     * a weighted mean of the heights of all the pieces in reach. */
    double *distances, *heights, *weights, *weighted_heights;
} road_field;

enum { ROAD_FIELD_PLANES = 4 };

/* Over which paint fades at the road's edge, half inside it and half out. */
static inline double paint_fade(const holm_terrain *terrain) {
    return max_double(terrain->grid.x.spacing, terrain->grid.z.spacing);
}

/* To the centre of the farthest cell that it overlaps. On blocks it takes whole cells. */
static inline double cleared_reach(const road_field *field) {
    double x = field->terrain->grid.x.spacing, z = field->terrain->grid.z.spacing;
    return field->half_width + (is_blocks(field->terrain) ? 0 : sqrt(x * x + z * z) / 2);
}

static inline holm_rect rect_in_reach(const road_field *field, const holm_point *piece) {
    double reach = field->plane == SAMPLES_PLANE ? field->half_width + field->blend
                   : field->plane == WEIGHTS_PLANE
                       ? field->half_width + paint_fade(field->terrain) / 2
                       : cleared_reach(field);
    return rect_around(field->terrain, field->plane, piece[0], piece[1], reach);
}

/* The piece runs from that point to the next. */
DECLARE_KERNEL(void, holm_add_road_piece, (const road_field *field, const holm_point *piece));

/* Each is a row_source whose context is a field. */
DECLARE_KERNEL(void, holm_road_heights, (const void *field, holm_rect line, double *heights));
DECLARE_KERNEL(void, holm_road_shares, (const void *field, holm_rect line, double *shares));

#endif
