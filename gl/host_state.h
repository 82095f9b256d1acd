/* The host's OpenGL state, put aside while the renderer works. */
#ifndef HOLM_HOST_STATE_H
#define HOLM_HOST_STATE_H

#include "renderer.h"

enum { SAVED_SWITCHES = 21, SAVED_UNPACKING = 7 };

typedef struct {
    bool is_desktop;
    GLboolean switches[SAVED_SWITCHES], is_blending, depth_mask, colour_mask[4];
    GLint program, vertex_array, array_buffer, unpack_buffer, framebuffer, read_framebuffer;
    GLint active_unit, textures[UNITS], samplers[UNITS], unpacking[SAVED_UNPACKING];
    GLint viewport[4], depth_test, front_face, cull_face, polygon_modes[2];
    GLfloat offset_factor, offset_units;
} host_state;

/* Sets the state that the renderer expects, for drawing into targets of its own. */
void holm_gl_borrow(host_state *host);

/* Back to the host's framebuffer, viewport, scissor and stencil. */
void holm_gl_aim_at_host(const host_state *host);

void holm_gl_write_colour(const host_state *host, bool is_written);

void holm_gl_give_back(const host_state *host);

#endif
