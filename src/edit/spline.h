/* A road's line, as straight pieces. */
#ifndef HOLM_SPLINE_H
#define HOLM_SPLINE_H

#include "base/list.h"

/* Metres. */
typedef struct {
    double sideways, vertical; /* that tracing, and then joining pieces, may each stray */
    double longest;
} spline_tolerance;

/* Fills an empty list of holm_point. There are two points or more, and no two in a row share a
 * place on the map. */
bool holm_trace_spline(const holm_point *points, size_t count, spline_tolerance tolerance,
                       holm_list *line, holm_heap *heap, holm_error *error);

#endif
