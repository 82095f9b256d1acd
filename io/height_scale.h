/* Decides how a file's values become samples. */
#ifndef HOLM_HEIGHT_SCALE_H
#define HOLM_HEIGHT_SCALE_H

#include "raster.h"

/* Of the values that are not voids. */
typedef struct {
    uint64_t count;
    double low, high;
    double next_low, next_high; /* the nearest other values to those */
    bool whole;
    double first;
    uint64_t factor; /* that all differences share, while they are whole */
} holm_value_range;

holm_value_range holm_empty_value_range(void);
void holm_widen_value_range(holm_value_range *range, const double *values, int count);

/* sample = (value − centre)·per_value + centre_sample, to the nearest */
typedef struct {
    double centre, per_value, centre_sample;
    bool exact;
} holm_value_map;

/* Sets the settings' height step and offset. Their size and spacing are set already. An image needs
 * no `range`. */
bool holm_choose_height_scale(const holm_raster *raster, const holm_value_range *range,
                              const holm_import_def *def, holm_settings *settings,
                              holm_value_map *map, holm_error *error);

static inline bool has_height_range(const holm_import_def *def) {
    return def->height_low != 0 || def->height_high != 0;
}

#endif
