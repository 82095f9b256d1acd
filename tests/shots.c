#include "shots.h"

#include <SDL.h>

static SDL_Window *window;
static SDL_GLContext context;

void open_context(bool is_es) {
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(window);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, is_es ? 0 : 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                        is_es ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
    window = SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    context = SDL_GL_CreateContext(window);
    if (!context)
        fail_msg("%s", SDL_GetError());
    assert_int_equal(epoxy_is_desktop_gl(), !is_es);
    GLuint framebuffer, buffers[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT32F : GL_RGBA8, WIDTH, HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[i]);
    }
    glViewport(0, 0, WIDTH, HEIGHT);
}

holm_gl *make_renderer(const holm_terrain *terrain, holm_gl_def def) {
    holm_error error;
    def.shadow_size = def.shadow_size ? def.shadow_size : 256;
    holm_gl *gl = holm_gl_create(terrain, &def, &error);
    if (!gl)
        fail_msg("%s", error.message);
    return gl;
}

void take_shot(holm_gl *gl, const holm_camera *camera, holm_gl_frame frame, shot *taken) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    assert_true(holm_gl_draw(gl, camera, &frame, &taken->stats, NULL));
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, taken->colours);
    if (epoxy_is_desktop_gl())
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_DEPTH_COMPONENT, GL_FLOAT, taken->depths);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

holm_camera aim(const holm_terrain *terrain, holm_point from, holm_point to) {
    holm_settings settings = holm_describe(terrain).settings;
    double x = settings.origin_x, z = settings.origin_z;
    holm_camera_def def = {{from.x + x, from.y, from.z + z},
                           {to.x + x, to.y, to.z + z},
                           50,
                           0,
                           NEAR,
                           FAR,
                           WIDTH,
                           HEIGHT};
    holm_camera camera;
    assert_true(holm_make_camera(&def, &camera, NULL));
    return camera;
}

holm_ray pixel_ray(const holm_camera *camera, int pixel, double x, double y) {
    int row = HEIGHT - 1 - pixel / WIDTH;
    return holm_camera_ray(camera, pixel % WIDTH + 0.5 + x, row + 0.5 + y, 1e4);
}

holm_point along(holm_ray ray, double fraction) {
    return (holm_point){ray.from.x + (ray.to.x - ray.from.x) * fraction,
                        ray.from.y + (ray.to.y - ray.from.y) * fraction,
                        ray.from.z + (ray.to.z - ray.from.z) * fraction};
}

double drawn_fraction(const holm_camera *camera, const shot *taken, int pixel) {
    holm_ray ray = pixel_ray(camera, pixel, 0, 0);
    const float *w = camera->view_projection + 3;
    double full = w[0] * (ray.to.x - ray.from.x) + w[4] * (ray.to.y - ray.from.y) +
                  w[8] * (ray.to.z - ray.from.z);
    return taken->depths[pixel] == 1
               ? 1
               : NEAR * FAR / (FAR - taken->depths[pixel] * (FAR - NEAR)) / full;
}

void assert_depths_are_hits(const holm_terrain *terrain, const holm_camera *camera,
                            const shot *taken) {
    int ground = 0, sky = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        double least = 1, most = 0;
        for (int i = 0; i < 9; i++) {
            int column = i % 3 - 1, row = i / 3 - 1;
            holm_ray ray = pixel_ray(camera, pixel, column / 200.0, row / 200.0);
            holm_hit hit;
            holm_cast_ray(terrain, &ray, &hit);
            least = fmin(least, hit.fraction);
            most = fmax(most, hit.fraction);
        }
        assert_near(drawn_fraction(camera, taken, pixel), (least + most) / 2,
                    (most - least) / 2 + 3e-5 * most);
        ground += most < 1 && most - least < 1e-3 * most;
        sky += least == 1;
    }
    assert_true(ground > PIXELS / 3 && ground + sky > PIXELS * 0.98);
}

double mean_difference(const shot *a, const shot *b) {
    double sum = 0;
    for (int i = 0; i < 4 * PIXELS; i++)
        sum += abs(a->colours[i / 4][i % 4] - b->colours[i / 4][i % 4]);
    return sum / (3 * PIXELS);
}

int start_sdl(void **state) {
    (void)state;
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return -1;
    open_context(false);
    return 0;
}
