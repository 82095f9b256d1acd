/* A path, drawn as a bright ribbon with a post at each end. */
#ifndef HOLM_TRAIL_H
#define HOLM_TRAIL_H

#include <holm/gl.h>
#include <holm/holm.h>

typedef struct {
    holm_point *points; /* on the surface */
    holm_instance *parts;
    size_t count; /* of points */
    double cell;
    bool is_complete;
} trail;

/* From x, z to x, z. It goes round the scatter's objects, unless that is NULL. Prints what it
 * found, or why it failed. */
bool find_trail(holm_terrain *terrain, const holm_scatter *scatter, const double ends[4],
                trail *way);

/* Wide enough to see from there. Valid until the next call. */
holm_gl_batch pose_trail(trail *way, const holm_camera *camera);

void free_trail(const trail *way);

#endif
