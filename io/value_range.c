#include "value_range.h"

#include <float.h>

holm_value_range holm_empty_value_range(const holm_raster *raster) {
    return (holm_value_range){.low = INFINITY,
                              .next_low = INFINITY,
                              .high = -INFINITY,
                              .next_high = -INFINITY,
                              .whole = true,
                              .on_exported_scale = raster->height_step > 0 && raster->scale == 1 &&
                                                   raster->offset == 0};
}

static bool is_exported_sample(const holm_raster *raster, double height) {
    double steps = (height - raster->height_offset) / raster->height_step;
    double rounding = min_double(fabs(height) * FLT_EPSILON / raster->height_step + 1e-6, 0.25);
    return fabs(steps - round(steps)) <= rounding && fabs(steps + 0.5) < HOLM_ZERO_SAMPLE;
}

void holm_widen_value_range(holm_value_range *range, const holm_raster *raster, const double *row) {
    holm_value_range wider = *range;
    for (int i = 0; i < raster->columns; i++) {
        double value = row[i];
        if (isnan(value))
            continue;
        if (!wider.count++)
            wider.first = value;
        if (value < wider.next_low && value != wider.low) {
            wider.next_low = max_double(value, wider.low);
            wider.low = min_double(value, wider.low);
        }
        if (value > wider.next_high && value != wider.high) {
            wider.next_high = min_double(value, wider.high);
            wider.high = max_double(value, wider.high);
        }
        wider.on_exported_scale = wider.on_exported_scale && is_exported_sample(raster, value);
        wider.whole = wider.whole && fabs(value) < 0x1p52 && value == (double)(int64_t)value;
        if (wider.whole && wider.factor != 1)
            wider.factor = common_divisor((uint64_t)fabs(value - wider.first), wider.factor);
    }
    *range = wider;
}

static bool stands_apart(double gap, double span_of_the_rest) {
    const double least_gap = 1000;
    return isfinite(gap) && gap > least_gap && gap > span_of_the_rest / 2;
}

bool holm_check_unmarked_voids(const holm_value_range *range, holm_error *error) {
    static const double marks[] = {INT32_MIN, -999999, -99999, -32768, -32767, -9999, 32767, 65535};
    if (range->high - range->low == UINT16_MAX) /* stretched over all sixteen bits on purpose */
        return true;
    bool low_is_apart = stands_apart(range->next_low - range->low, range->high - range->next_low);
    bool high_is_apart =
        stands_apart(range->high - range->next_high, range->next_high - range->low);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if ((range->low == marks[i] && low_is_apart) || (range->high == marks[i] && high_is_apart))
            return FAIL(error, HOLM_ERROR_AMBIGUOUS,
                        "it holds %.0f, which usually means no data, but does not say so; add "
                        "--void %.0f, or --void none if that is a height",
                        marks[i], marks[i]);
    }
    return true;
}
