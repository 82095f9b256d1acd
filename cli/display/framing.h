/* Where a camera goes, given the terrain. */
#ifndef HOLM_FRAMING_H
#define HOLM_FRAMING_H

#include "stage.h"

/* All of the terrain, or the part in --area. */
holm_area shown_area(const call *given, const holm_terrain *terrain);

/* Of the tallest that a cell map can have, in metres. 0 for other styles. */
double height_of_props(const holm_info *info);

/* Chooses whichever of the position and the target was not given, so that the land fills the
 * picture. */
void place_camera(const call *given, const holm_terrain *terrain, holm_camera_def *def);

/* Sets the near plane as far out as is safe, for the depth buffer's sake. */
bool finish_camera(const holm_terrain *terrain, holm_camera_def def, holm_camera *camera,
                   holm_error *error);

/* Metres to the ground or water below, or from beside the terrain to its edge. Never 0. */
double clearance(const holm_terrain *terrain, holm_point position);

#endif
