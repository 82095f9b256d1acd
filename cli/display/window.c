#include "window.h"

#include <stdio.h>

static bool fail(const char *what, const char *cause) {
    fprintf(stderr, "holm: %s: %s\n", what, cause);
    return false;
}

static bool start_sdl(window *opened, bool is_offscreen) {
    const char *const names[] = {SDL_FUNCTIONS(LIBRARY_NAME) NULL};
    const sdl_library *sdl = &opened->sdl;
    *opened = (window){0};
    if (!load_library(HOLM_SDL_LIBRARY, names, &opened->sdl))
        return fail("drawing needs SDL, which did not load", dlerror());
    sdl->SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    sdl->SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (is_offscreen)
        sdl->SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    opened->is_started = sdl->SDL_Init(SDL_INIT_VIDEO) == 0;
    if (!opened->is_started)
        return fail("SDL did not start", sdl->SDL_GetError());
    sdl->SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    sdl->SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    sdl->SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    sdl->SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    return true;
}

static bool make_context(window *opened) {
    opened->context = opened->handle ? opened->sdl.SDL_GL_CreateContext(opened->handle) : NULL;
    return opened->context || fail("there is no OpenGL 3.3", opened->sdl.SDL_GetError());
}

bool open_offscreen(window *opened) {
    if (!start_sdl(opened, true))
        return false;
    opened->handle =
        opened->sdl.SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    return make_context(opened);
}

bool open_window(window *opened, int width, int height) {
    const sdl_library *sdl = &opened->sdl;
    if (!start_sdl(opened, false))
        return false;
    /* SDL turns to these when it finds no other, and the window would never be seen or closed. */
    const char *driver = sdl->SDL_GetCurrentVideoDriver();
    if (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy"))
        return fail("there is no display", "holm render writes a picture without one");
    for (int samples = 4; samples >= 0 && !opened->handle; samples -= 4) {
        sdl->SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0);
        sdl->SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
        opened->handle = sdl->SDL_CreateWindow(
            "Holm", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
            SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    }
    if (!make_context(opened))
        return false;
    sdl->SDL_GL_SetSwapInterval(1);
    return true;
}

void close_window(window *opened) {
    if (opened->context)
        opened->sdl.SDL_GL_DeleteContext(opened->context);
    if (opened->handle)
        opened->sdl.SDL_DestroyWindow(opened->handle);
    if (opened->is_started)
        opened->sdl.SDL_Quit();
}
