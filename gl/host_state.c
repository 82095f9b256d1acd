#include "host_state.h"

/* The first few say where the host wants to be drawn on, and the last few are not in OpenGL ES. */
/* clang-format off */
static const GLenum SWITCHES[SAVED_SWITCHES] = {
    GL_SCISSOR_TEST, GL_STENCIL_TEST,
    GL_DEPTH_TEST, GL_CULL_FACE, GL_DITHER, GL_POLYGON_OFFSET_FILL, GL_RASTERIZER_DISCARD,
    GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_FRAMEBUFFER_SRGB, GL_PRIMITIVE_RESTART, GL_POLYGON_OFFSET_LINE, GL_DEPTH_CLAMP,
    GL_COLOR_LOGIC_OP, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3,
    GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5, GL_CLIP_DISTANCE6, GL_CLIP_DISTANCE7};
/* clang-format on */
enum { AIMING_SWITCHES = 2, DESKTOP_SWITCHES = 13 };

/* The last is not in OpenGL ES. */
static const GLenum UNPACKING[SAVED_UNPACKING] = {
    GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};

/* Only the first attachment's, since a host may have set each apart. */
static void set_attachment(const host_state *host, bool is_blending, const GLboolean *mask) {
    if (host->is_desktop) {
        (is_blending ? glEnablei : glDisablei)(GL_BLEND, 0);
        glColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    } else {
        (is_blending ? glEnable : glDisable)(GL_BLEND);
        glColorMask(mask[0], mask[1], mask[2], mask[3]);
    }
}

void holm_gl_write_colour(const host_state *host, bool is_written) {
    set_attachment(host, false, (GLboolean[]){is_written, is_written, is_written, is_written});
}

static int switch_count(const host_state *host) {
    return SAVED_SWITCHES - (host->is_desktop ? 0 : DESKTOP_SWITCHES);
}

static void restore_switches(const host_state *host, int count) {
    for (int i = 0; i < count; i++)
        (host->switches[i] ? glEnable : glDisable)(SWITCHES[i]);
}

static GLenum binding_of(texture_unit unit) {
    GLenum target = target_of(unit);
    return target == GL_TEXTURE_3D         ? GL_TEXTURE_BINDING_3D
           : target == GL_TEXTURE_2D_ARRAY ? GL_TEXTURE_BINDING_2D_ARRAY
                                           : GL_TEXTURE_BINDING_2D;
}

static void save_bindings(host_state *host) {
    glGetIntegerv(GL_CURRENT_PROGRAM, &host->program);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &host->vertex_array);
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &host->array_buffer);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &host->unpack_buffer);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &host->framebuffer);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &host->read_framebuffer);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &host->active_unit);
    for (texture_unit unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(binding_of(unit), &host->textures[unit]);
        glGetIntegerv(GL_SAMPLER_BINDING, &host->samplers[unit]);
        glBindSampler(unit, 0);
        glBindTexture(target_of(unit), 0);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void holm_gl_borrow(host_state *host) {
    host->is_desktop = epoxy_is_desktop_gl();
    save_bindings(host);
    for (int i = 0; i < switch_count(host); i++) {
        host->switches[i] = glIsEnabled(SWITCHES[i]);
        glDisable(SWITCHES[i]);
    }
    for (int i = 0; i < SAVED_UNPACKING - !host->is_desktop; i++) {
        glGetIntegerv(UNPACKING[i], &host->unpacking[i]);
        glPixelStorei(UNPACKING[i], UNPACKING[i] == GL_UNPACK_ALIGNMENT);
    }
    glGetIntegerv(GL_VIEWPORT, host->viewport);
    glGetIntegerv(GL_DEPTH_FUNC, &host->depth_test);
    glGetIntegerv(GL_FRONT_FACE, &host->front_face);
    glGetIntegerv(GL_CULL_FACE_MODE, &host->cull_face);
    glGetBooleanv(GL_DEPTH_WRITEMASK, &host->depth_mask);
    glGetBooleanv(GL_COLOR_WRITEMASK, host->colour_mask);
    host->is_blending = glIsEnabled(GL_BLEND);
    glGetFloatv(GL_POLYGON_OFFSET_FACTOR, &host->offset_factor);
    glGetFloatv(GL_POLYGON_OFFSET_UNITS, &host->offset_units);
    if (host->is_desktop) {
        glGetIntegerv(GL_POLYGON_MODE, host->polygon_modes);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glCullFace(GL_BACK);
    glDepthMask(GL_TRUE);
    holm_gl_write_colour(host, true);
}

void holm_gl_aim_at_host(const host_state *host) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)host->framebuffer);
    glViewport(host->viewport[0], host->viewport[1], host->viewport[2], host->viewport[3]);
    restore_switches(host, AIMING_SWITCHES);
}

void holm_gl_give_back(const host_state *host) {
    holm_gl_aim_at_host(host);
    restore_switches(host, switch_count(host));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)host->read_framebuffer);
    glUseProgram((GLuint)host->program);
    glBindVertexArray((GLuint)host->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, (GLuint)host->array_buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)host->unpack_buffer);
    for (texture_unit unit = 0; unit < UNITS; unit++) {
        bind_texture(unit, (GLuint)host->textures[unit]);
        glBindSampler(unit, (GLuint)host->samplers[unit]);
    }
    glActiveTexture((GLenum)host->active_unit);
    for (int i = 0; i < SAVED_UNPACKING - !host->is_desktop; i++)
        glPixelStorei(UNPACKING[i], host->unpacking[i]);
    glDepthFunc((GLenum)host->depth_test);
    glFrontFace((GLenum)host->front_face);
    glCullFace((GLenum)host->cull_face);
    glDepthMask(host->depth_mask);
    set_attachment(host, host->is_blending, host->colour_mask);
    glPolygonOffset(host->offset_factor, host->offset_units);
    if (host->is_desktop)
        glPolygonMode(GL_FRONT_AND_BACK, (GLenum)host->polygon_modes[0]);
}
