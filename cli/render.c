#include "display/framing.h"
#include "display/pictures.h"
#include "display/streaming.h"
#include "display/window.h"
#include "files.h"
#include "output.h"

#include <epoxy/gl.h>
#include <holm/stream.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_SIDE = 8192, MAP_SIDE = 1024 };

static const option OPTIONS[] = {
    {"size", "WxH", "in pixels (default: 1280x720, or a map's own shape, 1024 long)"},
    {"map", NULL, "look straight down, with no perspective and -z at the top"},
    {0}};

static void place_map_camera(const call *given, const holm_terrain *terrain, holm_camera_def *def) {
    holm_info info = holm_describe(terrain);
    holm_area area = shown_area(given, terrain);
    double width = area.max_x - area.min_x, height = area.max_z - area.min_z;
    double longer = fmax(width, height), water = info.settings.water_level;
    double top = info.settings.has_water ? fmax(info.height_max, water) : info.height_max;
    top += height_of_props(&info);
    if (!find_option(given, "size")) {
        def->width = (int32_t)fmax(round(MAP_SIDE * width / longer), 1);
        def->height = (int32_t)fmax(round(MAP_SIDE * height / longer), 1);
    }
    def->target = (holm_point){area.min_x + width / 2, info.height_min, area.min_z + height / 2};
    def->position = (holm_point){def->target.x, top + longer, def->target.z};
    def->map_height = fmax(height, width * def->height / def->width);
    def->far_distance = 2 * (def->position.y - info.height_min);
}

/* It lasts as long as the context. */
static GLuint add_framebuffer(int width, int height) {
    GLuint framebuffer, buffers[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT24 : GL_RGBA8, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[i]);
    }
    return framebuffer;
}

/* Drawn at twice the size and halved, which smooths the shading as well as the edges. */
static bool take_picture(stage *set, const holm_camera *camera, const holm_gl_frame *frame,
                         const char *path) {
    int width = camera->width, height = camera->height;
    int scale = width <= LARGEST_SIDE / 2 && height <= LARGEST_SIDE / 2 ? 2 : 1;
    GLuint resolved = add_framebuffer(width, height);
    add_framebuffer(width * scale, height * scale);
    glViewport(0, 0, width * scale, height * scale);
    holm_gl_stats stats;
    if (!draw_stage(set, camera, frame, &stats))
        return false;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, width * scale, height * scale, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                      GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    size_t pitch = (size_t)width * 4;
    picture taken = {malloc(pitch * (size_t)height), width, height};
    for (int row = 0; taken.pixels && row < height; row++)
        glReadPixels(0, height - 1 - row, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     taken.pixels + (size_t)row * pitch);
    GLenum failure = taken.pixels ? glGetError() : GL_OUT_OF_MEMORY;
    bool ok = failure == GL_NO_ERROR;
    if (!ok)
        fprintf(stderr, "holm: OpenGL could not draw %dx%d pixels: error 0x%x%s\n", width, height,
                failure, failure == GL_OUT_OF_MEMORY ? ", out of memory" : "");
    ok = ok && write_picture(path, &taken);
    free(taken.pixels);
    if (ok)
        printf("%s: %dx%d pixels, from %" PRIu64 " triangles in %d draw calls\n", path, width,
               height, stats.triangles, stats.draw_calls);
    return ok;
}

static int render(const call *given, holm_terrain *terrain, holm_camera_def def,
                  holm_gl_frame frame) {
    /* A map's frame is its limit. */
    frame.view_radius = find_option(given, "map") ? INFINITY : view_radius(given, terrain);
    if (find_option(given, "map")) {
        place_map_camera(given, terrain, &def);
        frame.haze_distance = find_option(given, "haze") ? frame.haze_distance : INFINITY;
        /* Relief looks inside out unless the light comes from the top of a map. */
        frame.sun = find_option(given, "sun") ? frame.sun : (holm_point){-1, 1, -1};
    } else if (!place_camera(given, terrain, &def)) {
        return EXIT_FAILURE;
    }
    holm_camera camera;
    holm_error error;
    holm_point eye = def.position;
    if (!load_for_queries(terrain, (holm_area){eye.x, eye.z, eye.x, eye.z}))
        return EXIT_FAILURE;
    if (!finish_camera(terrain, def, &camera, &error))
        return report_failure(&error);
    window hidden;
    stage set = {0};
    bool ok = open_offscreen(&hidden) && set_stage(given, terrain, &set) &&
              load_picture(terrain, &camera, &frame) &&
              take_picture(&set, &camera, &frame, given->operands[1]);
    if (ok && is_streamed(terrain))
        printf("%" PRIu64 " patches loaded\n", holm_describe_cache(terrain).loads);
    clear_stage(&set);
    close_window(&hidden);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const call *given) {
    require_ending(given, given->operands[1], ".png");
    holm_gl_frame frame = read_frame(given);
    holm_camera_def def = read_camera(given);
    def.width = 1280;
    def.height = 720;
    option_size(given, "size", &def.width, &def.height);
    if (def.width > LARGEST_SIDE || def.height > LARGEST_SIDE)
        refuse_call(given, "--size is at most %d a side", LARGEST_SIDE);
    if (find_option(given, "map") &&
        (find_option(given, "camera") || find_option(given, "target") || find_option(given, "fov")))
        refuse_call(given, "--map is framed by --area, and takes no --camera, --target or --fov");
    holm_terrain *terrain = open_to_show(given);
    int status = terrain ? render(given, terrain, def, frame) : EXIT_FAILURE;
    holm_destroy(terrain);
    return status;
}

const command RENDER_COMMAND = {.name = "render",
                                .operands = "FILE OUT.png",
                                .operand_count = 2,
                                .summary = "Draw a picture, with no display",
                                .options = {OPTIONS, STAGE_OPTIONS},
                                .run = run};
