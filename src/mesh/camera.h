/* A camera's matrix, read as planes. */
#ifndef HOLM_CAMERA_H
#define HOLM_CAMERA_H

#include "base/point.h"
#include "holm/draw.h"

/* The function normal·p + offset, of a position p relative to the camera. */
typedef struct {
    holm_point normal;
    double offset;
} plane;

enum { CLIP_X, CLIP_Y, CLIP_Z, CLIP_W };

static inline plane clip_row(const holm_camera *camera, int row) {
    const float *at = camera->view_projection + row;
    return (plane){{at[0], at[4], at[8]}, at[12]};
}

/* 0 where a coordinate, after the division by w, has that value; negative where it is less. */
static inline plane plane_at(const holm_camera *camera, int row, double value) {
    plane coordinate = clip_row(camera, row), w = clip_row(camera, CLIP_W);
    return (plane){point_along(coordinate.normal, w.normal, -value),
                   coordinate.offset - value * w.offset};
}

enum { FRUSTUM_PLANES = 6 };

typedef struct {
    plane outside[FRUSTUM_PLANES]; /* each is positive out of view */
} frustum;

/* OpenGL's depth range holds that of every other convention, so these planes serve them all. */
static inline frustum frustum_of(const holm_camera *camera) {
    frustum view;
    for (int axis = CLIP_X; axis <= CLIP_Z; axis++) {
        plane low = plane_at(camera, axis, -1);
        view.outside[axis] = (plane){point_scale(low.normal, -1), -low.offset};
        view.outside[axis + 3] = plane_at(camera, axis, 1);
    }
    return view;
}

/* Relative to the camera. */
typedef struct {
    holm_point centre, reach;
} view_box;

HOT_INLINE double least_in(const view_box *bounds, plane function) {
    holm_point normal = function.normal, size = {fabs(normal.x), fabs(normal.y), fabs(normal.z)};
    return point_dot(normal, bounds->centre) + function.offset - point_dot(size, bounds->reach);
}

HOT_INLINE bool is_in_view(const frustum *view, const view_box *bounds) {
    for (int i = 0; i < FRUSTUM_PLANES; i++) {
        if (!(least_in(bounds, view->outside[i]) <= 0))
            return false;
    }
    return true;
}

HOT_INLINE double distance_to(const view_box *bounds) {
    return point_length((holm_point){max_double(fabs(bounds->centre.x) - bounds->reach.x, 0),
                                     max_double(fabs(bounds->centre.y) - bounds->reach.y, 0),
                                     max_double(fabs(bounds->centre.z) - bounds->reach.z, 0)});
}

/* On the map. */
HOT_INLINE double level_distance_to(const view_box *bounds) {
    return distance_to(&(view_box){{bounds->centre.x, 0, bounds->centre.z}, bounds->reach});
}

/* Of unit length, through a point of the picture from −1 to 1. */
holm_point holm_view_direction(const holm_camera *camera, double x, double y);

#endif
