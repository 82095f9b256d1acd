#include "rig.h"

#include "base/point.h"
#include "framing.h"

static void keep_above_ground(rig *camera) {
    double ground, margin = fmin(holm_describe(camera->terrain).settings.spacing_x, 1);
    if (holm_height(camera->terrain, camera->position.x, camera->position.z, &ground) != HOLM_HIT)
        return;
    double lift = fmax(ground + margin - camera->position.y, 0);
    camera->position.y += lift;
    camera->target.y += camera->is_flying ? lift : 0;
}

void turn_rig(rig *camera, double yaw, double pitch) {
    const double steepest = 89 * DEGREE;
    holm_point ahead = point_sub(camera->target, camera->position);
    double distance = point_length(ahead);
    yaw += atan2(ahead.z, ahead.x);
    pitch = clamp_double(atan2(ahead.y, hypot(ahead.x, ahead.z)) - pitch, -steepest, steepest);
    ahead = (holm_point){cos(yaw) * cos(pitch), sin(pitch), sin(yaw) * cos(pitch)};
    if (camera->is_flying)
        camera->target = point_along(camera->position, ahead, distance);
    else
        camera->position = point_along(camera->target, ahead, -distance);
    keep_above_ground(camera);
}

void zoom_rig(rig *camera, double notches) {
    const double per_notch = 0.85, nearest = 0.01, farthest = 1e9;
    if (camera->is_flying) {
        move_rig(camera, (holm_point){0, 0, notches * 0.3});
        return;
    }
    holm_point back = point_sub(camera->position, camera->target);
    double distance = clamp_double(point_length(back) * pow(per_notch, notches), nearest, farthest);
    camera->position = point_along(camera->target, point_unit(back), distance);
    keep_above_ground(camera);
}

void move_rig(rig *camera, holm_point amount) {
    const double least_flying_unit = 8; /* metres */
    const holm_point up = {0, 1, 0};
    holm_point ahead = point_sub(camera->target, camera->position);
    holm_point right = point_unit((holm_point){-ahead.z + 1e-9, 0, ahead.x});
    holm_point forward = camera->is_flying ? point_unit(ahead) : point_cross(up, right);
    holm_point step =
        point_along(point_along(point_scale(right, amount.x), up, amount.y), forward, amount.z);
    step = point_scale(step, camera->is_flying ? fmax(clearance(camera->terrain, camera->position),
                                                      least_flying_unit)
                                               : point_length(ahead));
    camera->position = point_add(camera->position, step);
    camera->target = point_add(camera->target, step);
    keep_above_ground(camera);
}
