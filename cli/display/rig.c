#include "rig.h"

#include "base/point.h"
#include "framing.h"

static const holm_point UP = {0, 1, 0};

static holm_point right_of(const rig *camera) {
    holm_point ahead = point_sub(camera->target, camera->position);
    return point_unit((holm_point){-ahead.z + 1e-9, 0, ahead.x});
}

static void keep_above_ground(rig *camera) {
    double ground, margin = fmin(holm_describe(camera->terrain).settings.spacing_x, 1);
    if (camera->mode == WALKING ||
        holm_height(camera->terrain, camera->position.x, camera->position.z, &ground) != HOLM_HIT)
        return;
    double lift = fmax(ground + margin - camera->position.y, 0);
    camera->position.y += lift;
    camera->target.y += camera->mode != ORBITING ? lift : 0;
}

void turn_rig(rig *camera, double yaw, double pitch) {
    const double steepest = 89 * DEGREE;
    holm_point ahead = point_sub(camera->target, camera->position);
    double distance = point_length(ahead);
    yaw += atan2(ahead.z, ahead.x);
    pitch = clamp_double(atan2(ahead.y, hypot(ahead.x, ahead.z)) - pitch, -steepest, steepest);
    ahead = (holm_point){cos(yaw) * cos(pitch), sin(pitch), sin(yaw) * cos(pitch)};
    if (camera->mode != ORBITING)
        camera->target = point_along(camera->position, ahead, distance);
    else
        camera->position = point_along(camera->target, ahead, -distance);
    keep_above_ground(camera);
}

void zoom_rig(rig *camera, double notches) {
    const double per_notch = 0.85, nearest = 0.01, farthest = 1e9;
    if (camera->mode != ORBITING) {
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
    if (camera->mode == WALKING)
        return;
    holm_point ahead = point_sub(camera->target, camera->position);
    holm_point right = right_of(camera);
    holm_point forward = camera->mode != ORBITING ? point_unit(ahead) : point_cross(UP, right);
    holm_point step =
        point_along(point_along(point_scale(right, amount.x), UP, amount.y), forward, amount.z);
    step = point_scale(step,
                       camera->mode != ORBITING
                           ? fmax(clearance(camera->terrain, camera->position), least_flying_unit)
                           : point_length(ahead));
    camera->position = point_add(camera->position, step);
    camera->target = point_add(camera->target, step);
    keep_above_ground(camera);
}

holm_point level_way(const rig *camera, holm_point way) {
    holm_point right = right_of(camera);
    return point_along(point_scale(right, way.x), point_cross(UP, right), way.z);
}

bool follow_rig(rig *camera, holm_point point, double farthest, double seconds) {
    const double rate = 5, arrived = 0.002; /* per second; as a share of the distance */
    holm_point back = point_sub(camera->position, camera->target);
    holm_point gap = point_sub(point, camera->target);
    double share = 1 - exp(-rate * seconds), distance = point_length(back);
    double excess = fmax(distance - farthest, 0);
    camera->target = point_along(camera->target, gap, share);
    camera->position = point_along(camera->target, back, 1 - share * excess / distance);
    keep_above_ground(camera);
    return point_length(gap) + excess > arrived * distance;
}

void start_walking(rig *camera, holm_point place) {
    camera->target = point_add(camera->position, point_cross(UP, right_of(camera)));
    camera->mode = WALKING;
    camera->walker = (holm_mover){.position = place};
    walk_rig(camera, (holm_point){0, 0, 0}, 0);
}

void walk_rig(rig *camera, holm_point speed, double seconds) {
    const double eye_height = 1.7, fall_allowed = 50;
    holm_point way = level_way(camera, speed);
    holm_move(camera->terrain, NULL, &(holm_mover_input){seconds, way.x, way.z, speed.y},
              &camera->walker);
    holm_point eye = point_along(camera->walker.position, UP, eye_height);
    camera->target = point_add(eye, point_sub(camera->target, camera->position));
    camera->position = eye;
    if (eye.y < holm_describe(camera->terrain).height_min - fall_allowed)
        camera->mode = FLYING;
}
