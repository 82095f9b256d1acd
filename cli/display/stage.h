/* What render and view share: their options, and the renderer. */
#ifndef HOLM_STAGE_H
#define HOLM_STAGE_H

#include "../command.h"

#include <holm/gl.h>

extern const option STAGE_OPTIONS[];

#define DEGREE (3.14159265358979323846 / 180)

/* These exit on a wrong call. The camera has neither a size nor, unless given, a place. */
holm_gl_frame read_frame(const call *given);
holm_camera_def read_camera(const call *given);

/* Paints a terrain that has no weights. Prints why it failed. */
holm_gl *start_renderer(const call *given, holm_terrain *terrain);

#endif
