/* Terrain that is shown a part at a time: an endless world, a large file or a URL. */
#ifndef HOLM_STREAMING_H
#define HOLM_STREAMING_H

#include "stage.h"

/* Opens the first operand, with a cache if it is one of those. Prints why it failed. */
holm_terrain *open_to_show(const call *given);

bool is_streamed(const holm_terrain *terrain);

/* Whether it is streamed, and too large to show all at once. */
bool is_vast(const holm_terrain *terrain);

/* Metres: --radius, or what suits the terrain, which is INFINITY unless it is vast. */
double view_radius(const call *given, const holm_terrain *terrain);

/* These do nothing unless the terrain is streamed, and print why they failed. */

/* For queries there to have an answer, which on endless terrain they have anyway. */
bool load_for_queries(holm_terrain *terrain, holm_area area);

/* Waits for the patches that a picture needs. */
bool load_picture(holm_terrain *terrain, const holm_camera *camera, const holm_gl_frame *frame);

/* Loads round a place for about that long. A patch that fails is reported, and tried again. */
typedef struct {
    double radius;
    bool is_loading, has_complained;
} follower;
bool follow_place(holm_terrain *terrain, follower *state, holm_point place, double seconds);

#endif
