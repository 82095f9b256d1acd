#include "mesh/camera.h"

#include "base/error.h"

static const double DEFAULT_FIELD_OF_VIEW = 50, DEFAULT_NEAR_DISTANCE = 0.1;

static bool check_camera(const holm_camera_def *def, double near, holm_error *error) {
    double distance = point_length(point_sub(def->target, def->position));
    if (!(distance > 0 && isfinite(distance)))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the camera's position and target must be finite, and apart");
    if (def->width < 1 || def->height < 1)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the camera's picture cannot be %dx%d pixels",
                    def->width, def->height);
    if (!(def->field_of_view >= 0 && def->field_of_view < 180))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the field of view is between 0 and 180, not %g",
                    def->field_of_view);
    if (!(def->map_height >= 0 && isfinite(def->map_height)))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "map_height cannot be %g", def->map_height);
    bool is_endless = def->far_distance == 0 && def->map_height == 0;
    if (!(near > 0 && isfinite(near + def->far_distance)) ||
        (!is_endless && def->far_distance <= near))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the near distance must be more than 0, and the far one more than that");
    return true;
}

static void set_row(holm_camera *camera, int row, holm_point direction, double scale,
                    double offset) {
    float *at = camera->view_projection + row;
    at[0] = (float)(direction.x * scale);
    at[4] = (float)(direction.y * scale);
    at[8] = (float)(direction.z * scale);
    at[12] = (float)offset;
}

bool holm_make_camera(const holm_camera_def *def, holm_camera *camera, holm_error *error) {
    const double radians_per_degree = 3.14159265358979323846 / 180;
    if (!def || !camera)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the def or the camera is NULL");
    double near = def->near_distance != 0 ? def->near_distance : DEFAULT_NEAR_DISTANCE;
    if (!check_camera(def, near, error))
        return false;
    holm_point forward = point_unit(point_sub(def->target, def->position));
    holm_point right = {-forward.z, 0, forward.x};
    right = point_length(right) > 1e-9 ? point_unit(right) : (holm_point){1, 0, 0};
    double far = def->far_distance, zoom;

    *camera = (holm_camera){.position = def->position, .width = def->width, .height = def->height};
    if (def->map_height != 0) {
        zoom = 2 / def->map_height;
        set_row(camera, CLIP_Z, forward, 2 / (far - near), (near + far) / (near - far));
        set_row(camera, CLIP_W, forward, 0, 1);
    } else {
        double angle = def->field_of_view != 0 ? def->field_of_view : DEFAULT_FIELD_OF_VIEW;
        double stretch = far != 0 ? far / (far - near) : 1;
        zoom = 1 / tan(angle / 2 * radians_per_degree);
        set_row(camera, CLIP_Z, forward, 2 * stretch - 1, -2 * stretch * near);
        set_row(camera, CLIP_W, forward, 1, 0);
    }
    set_row(camera, CLIP_X, right, zoom * def->height / def->width, 0);
    set_row(camera, CLIP_Y, point_cross(right, forward), zoom, 0);
    return true;
}

holm_point holm_view_direction(const holm_camera *camera, double x, double y) {
    holm_point line = point_unit(
        point_cross(plane_at(camera, CLIP_X, x).normal, plane_at(camera, CLIP_Y, y).normal));
    double ahead = point_dot(line, clip_row(camera, CLIP_W).normal);
    ahead = ahead != 0 ? ahead : point_dot(line, clip_row(camera, CLIP_Z).normal);
    return ahead < 0 ? point_scale(line, -1) : line;
}

holm_ray holm_camera_ray(const holm_camera *camera, double x, double y, double length) {
    double across = 2 * x / camera->width - 1, up = 1 - 2 * y / camera->height;
    plane a = plane_at(camera, CLIP_X, across), b = plane_at(camera, CLIP_Y, up);
    /* The point of the two planes' common line that is nearest the camera. */
    holm_point line = point_cross(a.normal, b.normal);
    holm_point between = point_along(point_scale(a.normal, b.offset), b.normal, -a.offset);
    holm_point from =
        point_along(camera->position, point_cross(between, line), 1 / point_dot(line, line));
    return (holm_ray){from, point_along(from, holm_view_direction(camera, across, up), length)};
}
