/* Where a camera goes, given the terrain. */
#ifndef HOLM_FRAMING_H
#define HOLM_FRAMING_H

#include "stage.h"

/* Whether the land reaches past the view's radius, with no --area to frame. */
bool shows_vista(const call *given, const holm_terrain *terrain);

/* The part in --area; or all of the terrain; or of a vista, a square in the middle. */
holm_area shown_area(const call *given, const holm_terrain *terrain);

/* Of the tallest that a cell map can have, in metres. 0 for other styles. */
double height_of_props(const holm_info *info);

/* Chooses whichever of the position and the target was not given, so that the land fills the
 * picture. It loads what it has to look at, and prints why that failed. */
bool place_camera(const call *given, holm_terrain *terrain, holm_camera_def *def);

/* Sets the near plane as far out as is safe, for the depth buffer's sake. */
bool finish_camera(const holm_terrain *terrain, holm_camera_def def, holm_camera *camera,
                   holm_error *error);

/* Metres to the ground or water below, or from beside the terrain to its edge. Never 0. */
double clearance(const holm_terrain *terrain, holm_point position);

#endif
