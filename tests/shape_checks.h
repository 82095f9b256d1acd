/* What must hold of sweeps, contacts and closest points in every style. */
#ifndef HOLM_TEST_SHAPE_CHECKS_H
#define HOLM_TEST_SHAPE_CHECKS_H

#include "support.h"

static const holm_point STILL = {0, 0, 0};

static inline holm_point add(holm_point a, holm_point b, double times) {
    return (holm_point){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static inline holm_capsule moved(holm_capsule shape, holm_point by, double times) {
    return (holm_capsule){add(shape.a, by, times), add(shape.b, by, times), shape.radius};
}

static inline holm_capsule sphere(holm_point centre, double radius) {
    return (holm_capsule){centre, centre, radius};
}

/* Often along an axis or level. */
holm_point random_vector(rng *random, double size);

void check_sweeps(holm_style style);
void check_batch_of_sweeps(holm_style style);
void check_contacts(holm_style style);
void check_closest_points(holm_style style);
void check_shapes_on_a_part(holm_style style);

#endif
