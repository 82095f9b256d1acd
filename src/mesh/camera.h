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

/* Of unit length, through a point of the picture from −1 to 1. */
holm_point holm_view_direction(const holm_camera *camera, double x, double y);

#endif
