/* The turned rectangle or the circle that a zone or an obstacle stands on. */
#ifndef HOLM_FOOTPRINT_H
#define HOLM_FOOTPRINT_H

#include "terrain/coordinates.h"

/* In the world's metres. */
typedef struct {
    double x, z;
    double half_width, half_length; /* a circle's are its radius */
    double forward_x, forward_z;    /* along its length; of unit length */
} footprint;

/* The sums with 0 turn −0 into 0, which hashes differently. */
static inline footprint tidy_footprint(footprint given) {
    double length = sqrt(given.forward_x * given.forward_x + given.forward_z * given.forward_z);
    given.x += 0.0;
    given.z += 0.0;
    given.forward_x = length <= 1e-100 ? 0 : given.forward_x / length + 0.0;
    given.forward_z = length <= 1e-100 ? 1 : given.forward_z / length + 0.0;
    return given;
}

/* False for NaN. */
static inline bool is_possible_footprint(const footprint *shape) {
    double length = shape->forward_x * shape->forward_x + shape->forward_z * shape->forward_z;
    return fabs(shape->x) + fabs(shape->z) + shape->half_width + shape->half_length < 1e30 &&
           shape->half_width > 0 && shape->half_length > 0 && fabs(length - 1) < 0x1p-40;
}

static inline holm_area area_round(const footprint *shape, double margin) {
    double sine = fabs(shape->forward_x), cosine = fabs(shape->forward_z);
    double x = shape->half_width * cosine + shape->half_length * sine + margin;
    double z = shape->half_width * sine + shape->half_length * cosine + margin;
    return (holm_area){shape->x - x, shape->z - z, shape->x + x, shape->z + z};
}

/* From a footprint's centre, along the world's axes and along its own. */
typedef struct {
    double x, z, across, along;
} footprint_offset;

HOT_INLINE footprint_offset offset_from(const footprint *shape, double x, double z) {
    x -= shape->x;
    z -= shape->z;
    return (footprint_offset){fabs(x), fabs(z), fabs(x * shape->forward_z - z * shape->forward_x),
                              fabs(x * shape->forward_x + z * shape->forward_z)};
}

HOT_INLINE double length_past(double a, double a_limit, double b, double b_limit) {
    a = max_double(a - a_limit, 0);
    b = max_double(b - b_limit, 0);
    return sqrt(a * a + b * b);
}

/* 0 inside it. */
HOT_INLINE double footprint_distance(const footprint *shape, bool is_round, footprint_offset at) {
    return is_round ? max_double(length_past(at.x, 0, at.z, 0) - shape->half_width, 0)
                    : length_past(at.across, shape->half_width, at.along, shape->half_length);
}

/* An upright box with these half sides. */
HOT_INLINE bool footprint_overlaps(const footprint *shape, bool is_round, footprint_offset at,
                                   double half_x, double half_z) {
    if (is_round)
        return length_past(at.x, half_x, at.z, half_z) < shape->half_width;
    double sine = fabs(shape->forward_x), cosine = fabs(shape->forward_z);
    return at.across < shape->half_width + half_x * cosine + half_z * sine &&
           at.along < shape->half_length + half_x * sine + half_z * cosine &&
           at.x < half_x + shape->half_width * cosine + shape->half_length * sine &&
           at.z < half_z + shape->half_width * sine + shape->half_length * cosine;
}

#endif
