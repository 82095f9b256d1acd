/* Pictures from a real OpenGL, read back. */
#ifndef HOLM_TEST_SHOTS_H
#define HOLM_TEST_SHOTS_H

#include "support.h"

#include <epoxy/gl.h>
#include <holm/gl.h>

enum { WIDTH = 192, HEIGHT = 128, PIXELS = WIDTH * HEIGHT };

static const double NEAR = 20, FAR = 6000;

typedef struct {
    uint8_t colours[PIXELS][4];
    float depths[PIXELS];
    holm_gl_stats stats;
} shot;

void open_context(bool is_es);
holm_gl *make_renderer(const holm_terrain *terrain, holm_gl_def def);
void take_shot(holm_gl *gl, const holm_camera *camera, holm_gl_frame frame, shot *taken);

/* Both points are relative to the terrain's origin. */
holm_camera aim(const holm_terrain *terrain, holm_point from, holm_point to);

holm_ray pixel_ray(const holm_camera *camera, int pixel, double x, double y);
holm_point along(holm_ray ray, double fraction);

/* How far along its ray a pixel was drawn; 1 for the sky. */
double drawn_fraction(const holm_camera *camera, const shot *taken, int pixel);

/* A rasteriser moves each vertex by up to 1/256 of a pixel, so the depth must lie among those of
 * the rays that close to the pixel's centre. Only on a silhouette are they far apart. */
void assert_depths_are_hits(const holm_terrain *terrain, const holm_camera *camera,
                            const shot *taken);

double mean_difference(const shot *a, const shot *b);
int start_sdl(void **state);

#endif
