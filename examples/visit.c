/* Downloads or opens an island, and circles it in a window. */
#include <SDL.h>
#include <epoxy/gl.h>
#include <holm/download.h>
#include <holm/gl.h>
#include <math.h>
#include <stdio.h>

static bool draw(holm_gl *gl, const holm_terrain *island, SDL_Window *window, holm_error *error) {
    holm_settings map = holm_describe(island).settings;
    double seconds = SDL_GetTicks() / 1000.0, width = (map.columns - 1) * map.spacing_x;
    holm_point middle = {map.origin_x + width / 2, map.height_offset,
                         map.origin_z + (map.rows - 1) * map.spacing_z / 2};
    holm_camera_def view = {.position = {middle.x + width * sin(seconds / 10), middle.y + width / 4,
                                         middle.z + width * cos(seconds / 10)},
                            .target = middle,
                            .near_distance = width / 100};
    SDL_GL_GetDrawableSize(window, &view.width, &view.height);

    glViewport(0, 0, view.width, view.height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    holm_camera camera;
    return holm_make_camera(&view, &camera, error) &&
           holm_gl_draw(gl, &camera, &(holm_gl_frame){.time = seconds}, NULL, error);
}

int main(int argc, char **argv) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow("A visit", 50, 50, 960, 540, SDL_WINDOW_OPENGL);
    if (!SDL_GL_CreateContext(window)) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return 1;
    }

    const char *file = argc > 1 ? argv[1] : "island.holm";
    holm_error error;
    holm_terrain *island =
        holm_is_url(file) ? holm_open_url(file, NULL, NULL, &error) : holm_open(file, NULL, &error);
    holm_gl *gl = island ? holm_gl_create(island, NULL, &error) : NULL;
    bool ok = gl != NULL;
    while (ok && !SDL_QuitRequested()) {
        ok = draw(gl, island, window, &error);
        SDL_GL_SwapWindow(window);
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.message);

    holm_gl_destroy(gl);
    holm_destroy(island);
    SDL_Quit();
    return !ok;
}
