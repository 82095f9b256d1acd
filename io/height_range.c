/* Between a height step and offset, and the range that people type. */
#include "height_scale.h"

#include <stdio.h>
#include <stdlib.h>

void holm_set_height_range(holm_settings *settings, double low, double high) {
    settings->height_step = (high - low) / UINT16_MAX;
    settings->height_offset = low + HOLM_ZERO_SAMPLE * settings->height_step;
}

static bool gives_same_scale(const holm_settings *settings, double low, double high) {
    holm_settings tried;
    holm_set_height_range(&tried, low, high);
    return tried.height_step == settings->height_step &&
           tried.height_offset == settings->height_offset;
}

static double round_to_digits(double value, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}

static double nudge(double value, int ulps) {
    for (int i = 0; i < abs(ulps); i++)
        value = nextafter(value, ulps > 0 ? INFINITY : -INFINITY);
    return value;
}

void holm_height_range(const holm_settings *settings, double *low, double *high) {
    enum { MOST_DIGITS = 16, NUDGES = 9 };
    double lowest = settings->height_offset - HOLM_ZERO_SAMPLE * settings->height_step;
    double highest = lowest + UINT16_MAX * settings->height_step;
    for (int digits = 1; digits <= MOST_DIGITS; digits++) {
        *low = round_to_digits(lowest, digits);
        *high = round_to_digits(highest, digits);
        if (gives_same_scale(settings, *low, *high))
            return;
    }
    for (int i = 0; i < NUDGES * NUDGES; i++) {
        *low = nudge(lowest, i / NUDGES - NUDGES / 2);
        *high = nudge(highest, i % NUDGES - NUDGES / 2);
        if (gives_same_scale(settings, *low, *high))
            return;
    }
    *low = lowest;
    *high = highest;
}
