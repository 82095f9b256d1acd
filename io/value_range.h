/* What a first pass learns of a file's values, leaving out the voids. */
#ifndef HOLM_VALUE_RANGE_H
#define HOLM_VALUE_RANGE_H

#include "raster.h"

typedef struct {
    uint64_t count;
    double low, high;
    double next_low, next_high; /* the nearest other values to those */
    bool whole;
    double first;
    uint64_t factor; /* that all differences share, while they are whole */
    /* Each is a sample of the scale that the file was exported with. Programs that edit a file
     * keep that scale in it whatever they do to the values. */
    bool on_exported_scale;
} holm_value_range;

holm_value_range holm_empty_value_range(const holm_raster *raster);
void holm_widen_value_range(holm_value_range *range, const holm_raster *raster, const double *row);

/* Refuses a usual mark for no data that stands far from every other value. */
bool holm_check_unmarked_voids(const holm_value_range *range, holm_error *error);

#endif
