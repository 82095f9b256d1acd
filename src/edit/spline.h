/* A road's line, as straight pieces. */
#ifndef HOLM_SPLINE_H
#define HOLM_SPLINE_H

#include "base/list.h"

/* Metres. */
typedef struct {
    double sideways, vertical; /* that a piece may stray from the curve */
    double longest;
} spline_tolerance;

/* Adds to a list of holm_point. There are two points or more, and no two in a row share a place on
 * the map. */
bool holm_trace_spline(const holm_point *points, size_t count, spline_tolerance tolerance,
                       holm_list *line, holm_heap *heap, holm_error *error);

#endif
