/* What the mesher and the renderer check of a caller's instances. */
#ifndef HOLM_INSTANCE_CHECK_H
#define HOLM_INSTANCE_CHECK_H

#include "base/error.h"
#include "base/maths.h"
#include "holm/instances.h"

static inline bool check_instances(const holm_instance *instances, size_t count,
                                   holm_error *error) {
    if (count && !instances)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the instances are NULL");
    for (size_t i = 0; i < count; i++) {
        const holm_instance *item = &instances[i];
        bool ok = (unsigned)item->shape < HOLM_SHAPE_COUNT && isfinite(item->yaw);
        for (int axis = 0; axis < 3; axis++)
            ok &= isfinite(item->position[axis] + item->scale[axis]) && item->scale[axis] > 0;
        if (!ok)
            return FAIL(error, HOLM_ERROR_ARGUMENT,
                        "instance %zu needs a known shape, finite numbers and a scale above 0", i);
    }
    return true;
}

#endif
