/* What render and view share: their options, and the renderer. */
#ifndef HOLM_STAGE_H
#define HOLM_STAGE_H

#include "../command.h"
#include "figure.h"
#include "growth.h"
#include "trail.h"

extern const option STAGE_OPTIONS[];

#define DEGREE (3.14159265358979323846 / 180)

/* These exit on a wrong call. The camera has neither a size nor, unless given, a place. */
holm_gl_frame read_frame(const call *given);
holm_camera_def read_camera(const call *given);

typedef struct {
    holm_gl *gl, *other_gl;
    holm_terrain *other; /* from --with */
    figure person;
    holm_scatter *scatter; /* these two are NULL with --no-objects */
    growth *plants;
    trail way;
} stage;

/* These print why they failed. A stage starts zeroed, and is cleared after a failure too. Setting
 * it paints smooth terrain that has no weights. */
bool set_stage(const call *given, holm_terrain *terrain, stage *set);
bool draw_stage(stage *set, const holm_camera *camera, const holm_gl_frame *frame,
                holm_gl_stats *stats);
void clear_stage(const stage *set);

#endif
