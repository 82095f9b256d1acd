/* Arithmetic on positions and directions. */
#ifndef HOLM_POINT_H
#define HOLM_POINT_H

#include "base/maths.h"

HOT_INLINE holm_point point_add(holm_point a, holm_point b) {
    return (holm_point){a.x + b.x, a.y + b.y, a.z + b.z};
}
HOT_INLINE holm_point point_sub(holm_point a, holm_point b) {
    return (holm_point){a.x - b.x, a.y - b.y, a.z - b.z};
}
HOT_INLINE holm_point point_scale(holm_point a, double by) {
    return (holm_point){a.x * by, a.y * by, a.z * by};
}
/* a + b·by */
HOT_INLINE holm_point point_along(holm_point a, holm_point b, double by) {
    return point_add(a, point_scale(b, by));
}
HOT_INLINE double point_dot(holm_point a, holm_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
HOT_INLINE holm_point point_cross(holm_point a, holm_point b) {
    return (holm_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HOT_INLINE double point_length(holm_point a) {
    return sqrt(point_dot(a, a));
}
HOT_INLINE holm_point point_unit(holm_point a) {
    return point_scale(a, 1 / point_length(a));
}
HOT_INLINE bool is_finite_point(holm_point a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

#endif
