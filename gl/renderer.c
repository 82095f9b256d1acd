/* The renderer's life, and the passes of a frame. */
#include "host_state.h"

#include "holm/stream.h"

#include <string.h>

enum { DEFAULT_SHADOW_SIZE = 2048, SMALLEST_TEXTURE = 1024 };
enum { WORLD_PERIOD = 8192 }; /* metres; as in grain.glsl */

static const double LEAST_HAZE_DISTANCE = 2000; /* metres, by default */
static const holm_point DEFAULT_SUN = {-0.8, 0.43, 0.3};
static const holm_point CELL_MAP_SUN = {-0.6, 0.78, 0.42}; /* high enough to light every bank */

static bool check_context(holm_error *error) {
    int version = epoxy_gl_version();
    return version >= (epoxy_is_desktop_gl() ? 33 : 30) ||
           FAIL(error, HOLM_ERROR_DEVICE,
                "OpenGL 3.3 or OpenGL ES 3.0 must be current, and the version here is %d.%d",
                version / 10, version % 10);
}

static bool ask_device(holm_gl *gl, const holm_gl_def *def, holm_error *error) {
    GLint largest;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if ((def->largest_texture && def->largest_texture < SMALLEST_TEXTURE) || def->shadow_size < 0)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "largest_texture is below %d, or shadow_size is negative", SMALLEST_TEXTURE);
    if (def->material_size > largest)
        return FAIL(error, HOLM_ERROR_DEVICE, "the device's textures are at most %d a side",
                    largest);
    /* Past this, the size of an array of weights would not fit a GLsizei. */
    const int largest_usable = 16128;
    gl->largest_texture = min_int(min_int(largest, largest_usable),
                                  def->largest_texture ? def->largest_texture : largest);
    gl->shadows.size = min_int(def->shadow_size ? def->shadow_size : DEFAULT_SHADOW_SIZE, largest);
    gl->is_desktop = epoxy_is_desktop_gl();
    gl->is_compressed =
        !def->uncompressed &&
        (gl->is_desktop || epoxy_has_gl_extension("GL_EXT_texture_compression_rgtc"));
    /* Mesa's software renderer offers it, and then takes minutes over a frame. */
    gl->is_anisotropic = epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic") &&
                         !strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");
    return true;
}

static bool prepare(holm_gl *gl, const holm_gl_def *def, holm_error *error) {
    gl->info = holm_describe(gl->terrain);
    gl->is_streamed = holm_describe_cache(gl->terrain).budget > 0;
    gl->window = gl->is_streamed ? (holm_rect){0} : gl->info.cells;
    gl->reach = INFINITY;
    if (!ask_device(gl, def, error) || !holm_gl_check_materials(def, error) ||
        !holm_gl_build_programs(gl, error))
        return false;
    glGenVertexArrays(1, &gl->screen_array);
    holm_gl_make_grain(gl);
    holm_gl_upload_images(gl, def);
    holm_gl_upload_shapes(gl);
    return holm_gl_create_ground(gl, def, error);
}

holm_gl *holm_gl_create(const holm_terrain *terrain, const holm_gl_def *def, holm_error *error) {
    const holm_gl_def defaults = {0};
    def = def ? def : &defaults;
    holm_heap heap;
    if (!(terrain || FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain is NULL")) ||
        !check_context(error) || !holm_heap_init(&heap, &def->host, error))
        return NULL;
    holm_gl *gl = holm_allocate(&heap, sizeof *gl, error);
    if (!gl)
        return NULL;
    *gl = (holm_gl){.terrain = terrain, .heap = heap};
    host_state host;
    holm_gl_borrow(&host);
    bool ok = prepare(gl, def, error);
    holm_gl_give_back(&host);
    if (!ok)
        holm_gl_destroy(gl);
    return ok ? gl : NULL;
}

void holm_gl_destroy(holm_gl *gl) {
    if (!gl)
        return;
    for (int i = 0; i < PROGRAMS; i++)
        glDeleteProgram(gl->programs[i]);
    glDeleteVertexArrays(1, &gl->screen_array);
    glDeleteTextures(3, (GLuint[]){gl->grain, gl->images, gl->shadows.texture});
    glDeleteFramebuffers(1, &gl->shadows.framebuffer);
    holm_gl_release_shapes(gl);
    holm_gl_release_ground(gl);
    holm_heap heap = gl->heap;
    holm_release(&heap, gl, sizeof *gl);
}

static double wrapped(double position) {
    return position - floor(position / WORLD_PERIOD) * WORLD_PERIOD;
}

/* An endless terrain has that of an island of a usual size. */
static double usual_haze(const holm_info *info) {
    holm_rect cells = info->settings.is_endless ? (holm_rect){0, 0, 4096, 4096} : info->cells;
    return max_double(4 * point_length(box_over(info, cells).extent), LEAST_HAZE_DISTANCE);
}

/* Uses a program, with what every one knows of the camera, the air and the water. */
static GLuint begin_pass(const holm_gl *gl, program_name name, const holm_camera *camera,
                         const holm_gl_frame *frame) {
    const holm_info *info = &gl->info;
    GLuint program = gl->programs[name];
    holm_point eye = camera->position;
    double water = info->settings.water_level;
    double lowest = info->settings.has_water ? water : info->height_min;
    double haze = frame->haze_distance > 0 ? frame->haze_distance : usual_haze(info);
    double haze_height = max_double(2 * (info->height_max - lowest), haze / 20);
    glUseProgram(program);
    set_matrix(program, "u_view_projection", camera->view_projection);
    set_point(program, "u_world", (holm_point){wrapped(eye.x), wrapped(eye.y), wrapped(eye.z)});
    set_point(program, "u_sun", frame->sun);
    set_point(program, "u_haze", (holm_point){1 / haze, lowest - eye.y, 1 / haze_height});
    set_float(program, "u_fog", 1 / max_double(gl->reach, 1e-6));
    set_float(program, "u_time", wrapped(frame->time));
    set_int(program, "u_has_water", !frame->no_water);
    set_float(program, "u_water_height", water - eye.y);
    set_float(program, "u_water_clarity", clamp_double((water - info->height_min) / 8, 0.5, 10));
    return program;
}

static holm_point matrix_row(const holm_camera *camera, int row) {
    const float *at = camera->view_projection + row;
    return (holm_point){at[0], at[4], at[8]};
}

/* A camera may be orthographic, and may be mirrored, as for a reflection. */
static void use_projection(GLuint program, const holm_camera *camera) {
    bool is_parallel = point_length(matrix_row(camera, 3)) == 0;
    holm_point ahead = point_unit(matrix_row(camera, is_parallel ? 2 : 3));
    holm_point back = point_cross(matrix_row(camera, 0), matrix_row(camera, 1));
    set_point(program, "u_parallel", is_parallel ? ahead : (holm_point){0});
    glFrontFace(point_dot(ahead, back) > 0 ? GL_CW : GL_CCW);
}

static GLuint begin_lit_pass(const holm_gl *gl, program_name name, const holm_camera *camera,
                             const holm_gl_frame *frame) {
    GLuint program = begin_pass(gl, name, camera, frame);
    set_int(program, "u_mode", (int)frame->mode);
    use_projection(program, camera);
    set_int(program, "u_has_shadows", !frame->no_shadows);
    holm_gl_use_shadows(gl, program, camera->position);
    return program;
}

static bool draw_wireframe(holm_gl *gl, const holm_camera *camera, double pixel_error,
                           holm_error *error) {
    GLuint program = gl->programs[PLAIN_PROGRAM];
    glUseProgram(program);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glEnable(GL_POLYGON_OFFSET_LINE);
    glPolygonOffset(-1, -1);
    glDepthMask(GL_FALSE);
    bool ok = holm_gl_draw_ground(gl, program, camera, pixel_error, gl->reach, &(holm_gl_stats){0},
                                  error);
    glDepthMask(GL_TRUE);
    glDisable(GL_POLYGON_OFFSET_LINE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    return ok;
}

static bool draw_ground(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame,
                        holm_gl_stats *stats, holm_error *error) {
    double pixel_error = frame->full_detail ? 0 : frame->pixel_error;
    GLuint program = begin_lit_pass(gl, TERRAIN_PROGRAM, camera, frame);
    holm_gl_use_materials(gl, program, camera->position);
    /* Smooth ground has an underside to show. Chunks have walls, half of which face away. */
    if (gl->chunks)
        glEnable(GL_CULL_FACE);
    bool ok =
        holm_gl_draw_ground(gl, program, camera, pixel_error, gl->reach, stats, error) &&
        (!frame->wireframe || !gl->is_desktop || draw_wireframe(gl, camera, pixel_error, error));
    glEnable(GL_CULL_FACE);
    holm_gl_draw_things(gl, begin_lit_pass(gl, INSTANCE_PROGRAM, camera, frame), camera, frame,
                        false, stats);
    glDisable(GL_CULL_FACE);
    return ok;
}

/* After the ground, so that only what it leaves is shaded. The water has its colour by then, and
 * needs only its depth. */
static void draw_sky_and_sea(const holm_gl *gl, const host_state *host, const holm_camera *camera,
                             const holm_gl_frame *frame, holm_gl_stats *stats) {
    glBindVertexArray(gl->screen_array);
    if (!frame->no_sky || !frame->no_water) {
        set_int(begin_pass(gl, BACKDROP_PROGRAM, camera, frame), "u_has_sky", !frame->no_sky);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        stats->draw_calls++;
    }
    if (!frame->no_water) {
        set_int(begin_pass(gl, WATER_DEPTH_PROGRAM, camera, frame), "u_on_water", true);
        holm_gl_write_colour(host, false);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        stats->draw_calls++;
    }
}

static bool settle_frame(const holm_gl *gl, holm_gl_frame *frame, holm_error *error) {
    if (!(frame->pixel_error >= 0 && frame->haze_distance >= 0 && frame->view_radius >= 0 &&
          is_finite_point(frame->sun) && isfinite(frame->time) &&
          (unsigned)frame->mode <= HOLM_GL_LEVELS))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the frame has a negative or NaN value, or an unknown mode");
    frame->pixel_error = frame->pixel_error > 0 ? frame->pixel_error : 1;
    holm_point usual = gl->info.settings.style == HOLM_STYLE_CELLS ? CELL_MAP_SUN : DEFAULT_SUN;
    frame->sun = point_unit(point_length(frame->sun) > 0 ? frame->sun : usual);
    frame->no_water |=
        !holm_describe(gl->terrain).settings.has_water || frame->mode == HOLM_GL_COLOURS;
    frame->no_shadows |= frame->mode == HOLM_GL_COLOURS;
    return true;
}

bool holm_gl_draw(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame,
                  holm_gl_stats *stats, holm_error *error) {
    if (!gl || !camera)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the renderer or the camera is NULL");
    holm_gl_frame settled = frame ? *frame : (holm_gl_frame){0};
    holm_gl_stats counted = {0};
    host_state host;
    holm_gl_borrow(&host);
    bool ok = settle_frame(gl, &settled, error) && holm_gl_check_batches(&settled, error) &&
              holm_gl_update_ground(gl, camera, &settled, &counted, error) &&
              (settled.no_shadows || holm_gl_update_shadows(gl, camera, &settled, error));
    holm_gl_aim_at_host(&host);
    bind_texture(GRAIN_UNIT, gl->grain);
    ok = ok && draw_ground(gl, camera, &settled, &counted, error);
    if (ok)
        draw_sky_and_sea(gl, &host, camera, &settled, &counted);
    holm_gl_give_back(&host);
    counted.view_radius = gl->reach;
    if (ok && stats)
        *stats = counted;
    return ok;
}
