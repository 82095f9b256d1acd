/* The viewer's camera, and how input moves it. */
#ifndef HOLM_RIG_H
#define HOLM_RIG_H

#include <holm/holm.h>

typedef enum { ORBITING, FLYING, WALKING } rig_mode;

typedef struct {
    const holm_terrain *terrain;
    holm_point position, target;
    rig_mode mode; /* only an orbit turns about the target */
    holm_mover walker;
} rig;

/* Radians, to the right and downward. */
void turn_rig(rig *camera, double yaw, double pitch);

/* Each notch goes a part of the way to the target; or forward, when flying. */
void zoom_rig(rig *camera, double notches);

/* Right, up and forward, in units of the height above the ground when flying, and of the distance
 * to the target, on the level, when not. */
void move_rig(rig *camera, holm_point amount);

/* A direction that is to the right and forward, on the level, as one in the world. */
holm_point level_way(const rig *camera, holm_point way);

/* Eases the target towards a point, and the camera to within `farthest` of it. False once it has
 * all but arrived. */
bool follow_rig(rig *camera, holm_point point, double farthest, double seconds);

/* Stands on the ground at a place, facing as it did. */
void start_walking(rig *camera, holm_point place);

/* `speed` is to the right and forward, in m/s, and its y is a jump's. A walker who falls out of the
 * world flies on from there. */
void walk_rig(rig *camera, holm_point speed, double seconds);

#endif
