#ifndef HOLM_LEVEL_ERROR_H
#define HOLM_LEVEL_ERROR_H

#include "mesh/tessellate.h"

/* Row by row. They cover at least the cells being meshed. */
typedef struct {
    const uint16_t *values;
    holm_rect rect;
} sample_array;

HOT_INLINE const uint16_t *sample_in(const sample_array *samples, int column, int row) {
    return samples->values + index_in(samples->rect, column, row);
}

/* The greatest vertical distance between a mesh and the true surface, in steps. */
DECLARE_KERNEL(double, holm_level_error,
               (const holm_tessellation *shape, const sample_array *samples));

#endif
