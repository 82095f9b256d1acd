/* Decides how a file's values become samples. */
#ifndef HOLM_HEIGHT_SCALE_H
#define HOLM_HEIGHT_SCALE_H

#include "value_range.h"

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

/* Whether the values are shades of grey, whose full range stands for a range of heights. */
static inline bool is_image(const holm_raster *raster, const holm_import_def *def) {
    return raster->brightest > 0 && def->height_scale == 0 &&
           (!raster->has_units || has_height_range(def));
}

/* Sample 0 is at `low`, and sample 65535 at `high`. */
void holm_set_height_range(holm_settings *settings, double low, double high);

#endif
