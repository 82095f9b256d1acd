#include "height_scale.h"

/* Values from 0 to `top` use every sample. */
static holm_value_map map_full_range(double top, double low, double high, holm_settings *settings) {
    holm_set_height_range(settings, low, high);
    return (holm_value_map){.per_value = UINT16_MAX / top,
                            .exact = top > 1 && fmod(UINT16_MAX, top) == 0};
}

/* metres = value·scale + offset */
typedef struct {
    double scale, offset;
} units;

static double in_metres(units unit, double value) {
    return value * unit.scale + unit.offset;
}

/* Every value keeps a sample of its own. What room is left goes to headroom for sculpting, and then
 * to a finer step, by halving so that the values stay exact. */
static bool map_whole_numbers(const holm_value_range *range, units unit, holm_settings *settings,
                              holm_value_map *map) {
    const double least_headroom = 128, finest_step = 1.0 / 256; /* metres */
    double quantum = range->high - range->low > UINT16_MAX ? (double)range->factor : 1;
    double span = (range->high - range->low) / quantum, metres = fabs(unit.scale) * quantum;
    if (!range->whole || span > UINT16_MAX)
        return false;
    double wanted = span + 2 * max_double(span / 8, least_headroom / metres);
    int parts = 1;
    while (wanted * parts * 2 <= UINT16_MAX && metres / parts > finest_step)
        parts *= 2;
    double half_up = ceil(span / 2) * quantum;
    *map = (holm_value_map){.centre = unit.scale > 0 ? range->low + half_up : range->high - half_up,
                            .per_value = copysign(parts / quantum, unit.scale),
                            .centre_sample = HOLM_ZERO_SAMPLE,
                            .exact = true};
    /* By way of a range, so that an export can print one that gives this very scale. */
    double step = metres / parts, centre = in_metres(unit, map->centre);
    holm_set_height_range(settings, centre - HOLM_ZERO_SAMPLE * step,
                          centre + (HOLM_ZERO_SAMPLE - 1) * step);
    return true;
}

static holm_value_map map_to_settings(units unit, const holm_settings *settings) {
    return (holm_value_map){.centre = (settings->height_offset - unit.offset) / unit.scale,
                            .per_value = unit.scale / settings->height_step,
                            .centre_sample = HOLM_ZERO_SAMPLE};
}

static bool check_ambiguity(const holm_raster *raster, const holm_value_range *range,
                            const holm_import_def *def, holm_error *error) {
    const double overshoot = 0.25; /* filters and brushes leave a little */
    if (!range->count)
        return FAIL(error, HOLM_ERROR_FORMAT, "it has no heights: every sample is a void");
    if (raster->is_float && range->low >= -overshoot && range->high <= 1 + overshoot &&
        !has_height_range(def) && def->height_scale == 0 && raster->scale == 1 &&
        !range->on_exported_scale)
        return FAIL(error, HOLM_ERROR_AMBIGUOUS,
                    "its values run from %g to %g, so they may not be metres; give --height-range "
                    "LO,HI for the heights of 0 and 1 (0,1 if they are metres)",
                    range->low, range->high);
    return def->no_other_voids || holm_check_unmarked_voids(range, error);
}

static units choose_units(const holm_raster *raster, const holm_value_range *range,
                          const holm_import_def *def) {
    double factor = def->height_scale == 0 ? 1 : def->height_scale;
    double size = def->height_high - def->height_low;
    if (!has_height_range(def))
        return (units){raster->scale * factor, raster->offset * factor};
    if (raster->is_float)
        return (units){size * raster->scale, def->height_low + size * raster->offset};
    double scale = copysign(size / max_double(range->high - range->low, 1), raster->scale);
    return (units){scale, def->height_low - scale * (scale > 0 ? range->low : range->high)};
}

bool holm_choose_height_scale(const holm_raster *raster, const holm_value_range *range,
                              const holm_import_def *def, holm_settings *settings,
                              holm_value_map *map, holm_error *error) {
    if (is_image(raster, def)) {
        double longer_side = max_double((settings->columns - 1) * settings->spacing_x,
                                        (settings->rows - 1) * settings->spacing_z);
        *map = map_full_range(raster->brightest, def->height_low,
                              has_height_range(def) ? def->height_high : longer_side / 8, settings);
        return true;
    }
    if (!check_ambiguity(raster, range, def, error))
        return false;
    if (has_height_range(def) && raster->is_float && raster->scale == 1 && raster->offset == 0 &&
        range->low >= 0 && range->high <= 1) {
        *map = map_full_range(1, def->height_low, def->height_high, settings);
        return true;
    }
    units unit = choose_units(raster, range, def);
    double low = in_metres(unit, unit.scale > 0 ? range->low : range->high);
    double high = in_metres(unit, unit.scale > 0 ? range->high : range->low);
    if (unit.scale == 0 || !isfinite(high - low))
        return FAIL(error, HOLM_ERROR_FORMAT, "its heights' scale is zero or not finite");
    if (!has_height_range(def) && def->height_scale == 0 && range->on_exported_scale) {
        settings->height_step = raster->height_step;
        settings->height_offset = raster->height_offset;
    } else if (map_whole_numbers(range, unit, settings, map)) {
        return true;
    } else {
        holm_fit_heights(settings, low, high);
    }
    *map = map_to_settings(unit, settings);
    return true;
}
