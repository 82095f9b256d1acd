/* The viewer's camera, and how input moves it. */
#ifndef HOLM_RIG_H
#define HOLM_RIG_H

#include <holm/holm.h>

typedef struct {
    const holm_terrain *terrain;
    holm_point position, target;
    bool is_flying; /* it turns about its position, and not about the target */
} rig;

/* Radians, to the right and downward. */
void turn_rig(rig *camera, double yaw, double pitch);

/* Each notch goes a part of the way to the target; or forward, when flying. */
void zoom_rig(rig *camera, double notches);

/* Right, up and forward, in units of the height above the ground when flying, and of the distance
 * to the target, on the level, when not. */
void move_rig(rig *camera, holm_point amount);

#endif
