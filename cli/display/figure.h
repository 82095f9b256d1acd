/* A small person, who stands on any ground, and walks and wades on a cell map. */
#ifndef HOLM_FIGURE_H
#define HOLM_FIGURE_H

#include <holm/gl.h>
#include <holm/holm.h>

enum { FIGURE_PARTS = 10 };

typedef struct {
    const holm_terrain *terrain; /* NULL while there is no figure */
    holm_point feet;
    double yaw, stride;  /* radians; at a yaw of 0 it faces +z */
    int32_t column, row; /* where it is going */
    bool is_walking;
    holm_instance parts[FIGURE_PARTS];
} figure;

/* False where there is no ground. */
bool place_figure(figure *person, const holm_terrain *terrain, double x, double z);

/* On the walkable cell nearest to a place. False if there is none. */
bool place_figure_near(figure *person, const holm_terrain *terrain, holm_point place);

/* The cell under a place, or the nearest to it. */
holm_rect cell_under(const holm_terrain *terrain, holm_point place);

void send_figure(figure *person, holm_point place);

/* To the next cell along whichever axis is nearest to `way`, once it has stopped. */
void step_figure(figure *person, holm_point way);

void advance_figure(figure *person, double cells);

/* Valid until the next call. */
holm_gl_batch pose_figure(figure *person);

#endif
