/* A stretch of time. It is empty if it leaves before it enters. */
#ifndef HOLM_INTERVAL_H
#define HOLM_INTERVAL_H

#include "base/maths.h"

typedef struct {
    double enter, leave;
} interval;

HOT_INLINE interval interval_between(double a, double b) {
    return (interval){min_double(a, b), max_double(a, b)};
}

HOT_INLINE interval narrow(interval a, interval b) {
    return (interval){max_double(a.enter, b.enter), min_double(a.leave, b.leave)};
}

/* When from + t / per is between `low` and `high`. */
HOT_INLINE interval cross_slab(double from, double per, double low, double high) {
    return interval_between((low - from) * per, (high - from) * per);
}

HOT_INLINE interval clip(interval range, double from, double per, double low, double high) {
    return narrow(cross_slab(from, per, low, high), range);
}

#endif
