/* An OpenGL context from SDL, on the screen or off it. */
#ifndef HOLM_WINDOW_H
#define HOLM_WINDOW_H

#include "library.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

/* clang-format off */
#define SDL_FUNCTIONS(F)                                                                           \
    F(SDL_CreateWindow) F(SDL_DestroyWindow) F(SDL_GL_CreateContext) F(SDL_GL_DeleteContext)       \
    F(SDL_GL_GetDrawableSize) F(SDL_GL_SetAttribute) F(SDL_GL_SetSwapInterval)                     \
    F(SDL_GL_SwapWindow) F(SDL_GetCurrentVideoDriver) F(SDL_GetError) F(SDL_GetKeyboardState)      \
    F(SDL_GetMouseState) F(SDL_GetTicks) F(SDL_GetWindowSize) F(SDL_Init) F(SDL_PollEvent)         \
    F(SDL_Quit) F(SDL_SetHint) F(SDL_SetHintWithPriority) F(SDL_SetWindowTitle) F(SDL_WaitEvent)
/* clang-format on */

typedef struct {
    SDL_FUNCTIONS(LIBRARY_POINTER)
} sdl_library;

typedef struct {
    sdl_library sdl;
    bool is_started;
    SDL_Window *handle;
    SDL_GLContext context;
} window;

/* These print why they failed, after which the window must still be closed. */
bool open_window(window *opened, int width, int height);
bool open_offscreen(window *opened);
void close_window(window *opened);

#endif
