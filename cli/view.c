#include "base/point.h"
#include "display/framing.h"
#include "display/rig.h"
#include "display/streaming.h"
#include "display/window.h"
#include "files.h"
#include "import.h"
#include "output.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

static const option OPTIONS[] = {{"window", "WxH", "its size (default: 1280x720)"},
                                 {"walk", NULL, "start on foot, under --camera or at the target"},
                                 {0}};

#define CONTROLS                                                                                   \
    "  left drag     orbit, or look around      F    fly, or orbit\n"                              \
    "  right drag    pan                        G    wireframe\n"                                  \
    "  wheel         zoom                       L    levels of detail\n"                           \
    "  double click  orbit around that point    R    back to the start\n"                          \
    "  W A S D Q E   move; faster with Shift    V    walk from the point ahead, or fly\n"          \
    "  Space         jump, when walking         Esc  quit\n"                                       \
    "On a cell map, W A S D step the figure, a click sends it towards a cell, and V finds it.\n"

static const double FOLLOWING_DISTANCE = 16; /* cells */

typedef struct {
    holm_terrain *terrain;
    follower loader;
    window shown;
    stage set;
    holm_camera_def start;
    rig_mode first_mode;
    rig rig;
    holm_camera camera; /* of the last frame */
    holm_gl_frame frame;
    holm_gl_stats stats;
    bool has_walker, is_following; /* a figure on a cell map */
    double farthest;               /* metres from it that the camera eases in to */
    int dragged;                   /* since a button went down, in the window's units */
    bool is_closed;
} viewer;

/* Rays stop in the fog, since past it they would compute endless ground. */
static double sight_of(const viewer *view) {
    return fmin(hypot(view->loader.radius, clearance(view->terrain, view->camera.position)), 1e10);
}

static void go_to_start(viewer *view) {
    view->rig =
        (rig){view->terrain, view->start.position, view->start.target, .mode = view->first_mode};
}

/* A walker cannot wait for the ground. */
static bool load_underfoot(const viewer *view, holm_point place) {
    const double reach = 32; /* metres: more than the longest step */
    return load_for_queries(view->terrain, (holm_area){place.x - reach, place.z - reach,
                                                       place.x + reach, place.z + reach});
}

/* `x` and `y` are in the window's units, which may not be pixels. */
static bool pick(const viewer *view, double x, double y, holm_hit *hit) {
    int width, height;
    view->shown.sdl.SDL_GetWindowSize(view->shown.handle, &width, &height);
    holm_ray ray = holm_camera_ray(&view->camera, x * view->camera.width / width,
                                   y * view->camera.height / height, sight_of(view));
    return holm_cast_ray(view->terrain, &ray, hit) == HOLM_HIT;
}

/* Does nothing where there is no ground. */
static void walk_from(viewer *view, holm_point place) {
    if (load_underfoot(view, place) &&
        holm_height(view->terrain, place.x, place.z, &place.y) == HOLM_HIT)
        start_walking(&view->rig, place);
}

static void follow_figure(viewer *view) {
    view->rig.mode = ORBITING;
    view->is_following = true;
}

static void press_key(viewer *view, SDL_Keycode key) {
    holm_hit hit;
    holm_ray ahead = holm_camera_ray(&view->camera, view->camera.width / 2.0,
                                     view->camera.height / 2.0, sight_of(view));
    bool sees_ground = holm_cast_ray(view->terrain, &ahead, &hit) == HOLM_HIT && hit.fraction > 0;
    if (key == SDLK_f) {
        view->rig.mode = view->rig.mode == FLYING ? ORBITING : FLYING;
        view->rig.target = sees_ground ? hit.point : view->rig.target;
    }
    if (key == SDLK_v && view->has_walker)
        follow_figure(view);
    else if (key == SDLK_v && view->rig.mode == WALKING)
        view->rig.mode = FLYING;
    else if (key == SDLK_v)
        walk_from(view, sees_ground ? hit.point : view->rig.position);
    if (key == SDLK_l)
        view->frame.mode = view->frame.mode == HOLM_GL_LEVELS ? HOLM_GL_SHADED : HOLM_GL_LEVELS;
    if (key == SDLK_r)
        go_to_start(view);
    view->is_following &= key != SDLK_f && key != SDLK_r;
    view->frame.wireframe ^= key == SDLK_g;
    view->is_closed |= key == SDLK_ESCAPE;
}

/* A press that moves little before its release is a click. */
static void lead_figure(viewer *view, const SDL_Event *event) {
    const int most_in_a_click = 4;
    holm_hit hit;
    if (event->type == SDL_MOUSEBUTTONDOWN)
        view->dragged = 0;
    if (event->type == SDL_MOUSEMOTION && event->motion.state)
        view->dragged += abs(event->motion.xrel) + abs(event->motion.yrel);
    if (event->type == SDL_MOUSEWHEEL)
        view->farthest = INFINITY;
    if (event->type == SDL_MOUSEBUTTONUP && event->button.button == SDL_BUTTON_LEFT &&
        view->dragged <= most_in_a_click &&
        pick(view, event->button.x + 0.5, event->button.y + 0.5, &hit)) {
        send_figure(&view->set.person, hit.point);
        follow_figure(view);
    }
}

static void handle_event(viewer *view, const SDL_Event *event) {
    const double turn_per_unit = 0.005, pan_per_unit = 0.0012;
    const SDL_MouseMotionEvent *motion = &event->motion;
    holm_hit hit;
    if (event->type == SDL_KEYDOWN && !event->key.repeat)
        press_key(view, event->key.keysym.sym);
    else if (event->type == SDL_MOUSEWHEEL)
        zoom_rig(&view->rig, event->wheel.preciseY);
    else if (event->type == SDL_MOUSEMOTION && motion->state & SDL_BUTTON_LMASK)
        turn_rig(&view->rig, motion->xrel * turn_per_unit, motion->yrel * turn_per_unit);
    else if (event->type == SDL_MOUSEMOTION && motion->state)
        move_rig(&view->rig,
                 (holm_point){-motion->xrel * pan_per_unit, 0, motion->yrel * pan_per_unit});
    else if (event->type == SDL_MOUSEBUTTONDOWN && event->button.clicks == 2 && !view->has_walker &&
             pick(view, event->button.x + 0.5, event->button.y + 0.5, &hit) && hit.fraction > 0)
        view->rig = (rig){view->terrain, view->rig.position, hit.point, .mode = ORBITING};
    if (view->has_walker)
        lead_figure(view, event);
    view->is_closed |= event->type == SDL_QUIT;
}

/* By where the keys are, so that it suits any layout. */
static holm_point direction_of(const Uint8 *keys) {
    return (holm_point){keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A],
                        keys[SDL_SCANCODE_E] - keys[SDL_SCANCODE_Q],
                        keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S]};
}

static void walk_figure(viewer *view, holm_point way, bool is_fast, double seconds) {
    const double speed = is_fast ? 9 : 4; /* cells a second */
    figure *person = &view->set.person;
    if (view->rig.mode == ORBITING && (way.x != 0 || way.z != 0)) {
        step_figure(person, level_way(&view->rig, way));
        follow_figure(view);
    }
    advance_figure(person, speed * seconds);
    /* At the level of dry ground, so that the picture does not dip with a wader. */
    holm_point aim = {person->feet.x, holm_describe(view->terrain).settings.height_offset,
                      person->feet.z};
    if (view->is_following)
        view->is_following =
            follow_rig(&view->rig, aim, view->farthest, seconds) || person->is_walking;
}

/* A key counts even if it came up again during a slow frame. */
static void take_input(viewer *view, double seconds) {
    const sdl_library *sdl = &view->shown.sdl;
    Uint8 keys[SDL_NUM_SCANCODES];
    memcpy(keys, sdl->SDL_GetKeyboardState(NULL), sizeof keys);
    for (SDL_Event event; sdl->SDL_PollEvent(&event);) {
        handle_event(view, &event);
        if (event.type == SDL_KEYDOWN)
            keys[event.key.keysym.scancode] = 1;
    }
    bool is_fast = keys[SDL_SCANCODE_LSHIFT] || keys[SDL_SCANCODE_RSHIFT];
    holm_point way = direction_of(keys);
    if (view->has_walker)
        walk_figure(view, way, is_fast, seconds);
    if (view->rig.mode == WALKING && !load_underfoot(view, view->rig.position))
        view->rig.mode = FLYING;
    if (view->rig.mode == WALKING) {
        const double jump = 5, speed = (is_fast ? 14 : 5) / fmax(hypot(way.x, way.z), 1);
        walk_rig(&view->rig,
                 (holm_point){way.x * speed, keys[SDL_SCANCODE_SPACE] * jump, way.z * speed},
                 seconds);
    } else if (point_length(way) > 0 && !(view->has_walker && view->rig.mode == ORBITING)) {
        move_rig(&view->rig, point_scale(way, (is_fast ? 3 : 0.7) * seconds));
    }
}

static void show_title(const viewer *view) {
    static const char *const modes[] = {"orbit", "fly", "walk"};
    char under[128] = "", person[64] = "", title[320];
    int x, y;
    holm_hit hit;
    holm_surface surface;
    view->shown.sdl.SDL_GetMouseState(&x, &y);
    if (pick(view, x + 0.5, y + 0.5, &hit)) {
        holm_surface_at(view->terrain, hit.point.x, hit.point.z, &surface);
        snprintf(under, sizeof under, " | %.2f, %.2f, %.2f %s", hit.point.x, hit.point.y,
                 hit.point.z, holm_material_name(view->terrain, surface.material));
    }
    if (view->has_walker) {
        holm_rect cell = cell_under(view->terrain, view->set.person.feet);
        holm_cell_info info;
        holm_cell_at(view->terrain, cell.column, cell.row, &info);
        snprintf(person, sizeof person, ", %s cell %d %d", info.is_sunken ? "wading in" : "on",
                 cell.column, cell.row);
    }
    snprintf(title, sizeof title, "Holm | %s%s | %.0fk triangles%s%s", modes[view->rig.mode],
             person, (double)view->stats.triangles / 1000,
             view->loader.is_loading ? " and loading" : "", under);
    view->shown.sdl.SDL_SetWindowTitle(view->shown.handle, title);
}

static bool draw_frame(viewer *view) {
    holm_camera_def def = view->start;
    def.position = view->rig.position;
    def.target = view->rig.target;
    view->shown.sdl.SDL_GL_GetDrawableSize(view->shown.handle, &def.width, &def.height);
    def.width = max_int(def.width, 1);
    def.height = max_int(def.height, 1);
    glViewport(0, 0, def.width, def.height);
    holm_error error;
    if (!finish_camera(view->terrain, def, &view->camera, &error))
        return !report_failure(&error);
    if (!draw_stage(&view->set, &view->camera, &view->frame, &view->stats))
        return false;
    view->shown.sdl.SDL_GL_SwapWindow(view->shown.handle);
    show_title(view);
    return true;
}

/* Waves keep moving only where frames are cheap. Elsewhere it draws when something happens. */
static bool run_viewer(viewer *view) {
    const double cheap = 0.04, longest_step = 0.3; /* seconds */
    const double loading_share = 0.25; /* of a frame's time, so that slow frames load as fast */
    const sdl_library *sdl = &view->shown.sdl;
    for (double taken = 1; !view->is_closed;) {
        view->frame.time = sdl->SDL_GetTicks() / 1000.0;
        if (!follow_place(view->terrain, &view->loader, view->rig.position,
                          loading_share * taken) ||
            !draw_frame(view))
            return false;
        taken = sdl->SDL_GetTicks() / 1000.0 - view->frame.time;
        bool is_falling = view->rig.mode == WALKING && !view->rig.walker.is_on_ground;
        bool is_moving = is_falling || view->is_following || view->set.person.is_walking ||
                         view->loader.is_loading;
        if (taken > cheap && !is_moving &&
            point_length(direction_of(sdl->SDL_GetKeyboardState(NULL))) == 0)
            sdl->SDL_WaitEvent(NULL);
        take_input(view, fmin(taken, longest_step));
    }
    return true;
}

static holm_terrain *open_or_import(const call *given) {
    bool is_holm = has_ending(given->operands[0], ".holm");
    for (const option *each = IMPORT_OPTIONS; each->name; each++) {
        if (find_option(given, each->name) && is_holm)
            refuse_call(given, "--%s is for heightmaps, and this is a .holm file", each->name);
        if (find_option(given, each->name))
            return import_terrain(given);
    }
    holm_info info;
    if (is_holm || holm_peek(given->operands[0], &given->host, &info, NULL))
        return open_to_show(given);
    holm_error error;
    holm_terrain *terrain = try_to_open(given, &error);
    if (!terrain && error.code == HOLM_ERROR_FORMAT)
        return import_terrain(given);
    if (!terrain)
        report_failure(&error);
    return terrain;
}

/* A cell map has a figure, if it has anywhere to stand. */
static void start_on_foot(const call *given, viewer *view) {
    holm_point place = find_option(given, "camera") ? view->start.position : view->start.target;
    holm_settings settings = holm_describe(view->terrain).settings;
    figure *person = &view->set.person;
    view->has_walker =
        settings.style == HOLM_STYLE_CELLS &&
        (person->terrain || place_figure_near(person, view->terrain, view->start.target));
    view->farthest = FOLLOWING_DISTANCE * settings.spacing_x;
    if (find_option(given, "walk") && view->has_walker)
        follow_figure(view);
    else if (find_option(given, "walk"))
        walk_from(view, place);
}

static int run(const call *given) {
    viewer view = {.frame = read_frame(given), .start = read_camera(given)};
    view.start.width = 1280;
    view.start.height = 720;
    option_size(given, "window", &view.start.width, &view.start.height);
    holm_terrain *terrain = open_or_import(given);
    if (!terrain)
        return EXIT_FAILURE;
    view.terrain = terrain;
    view.frame.view_radius = view.loader.radius = view_radius(given, terrain);
    view.first_mode = shows_vista(given, terrain) ? FLYING : ORBITING;
    bool ok = place_camera(given, terrain, &view.start) &&
              load_underfoot(&view, view.start.target) &&
              open_window(&view.shown, view.start.width, view.start.height) &&
              set_stage(given, terrain, &view.set);
    go_to_start(&view);
    if (ok)
        start_on_foot(given, &view);
    ok = ok && fputs(CONTROLS, stdout) >= 0 && fflush(stdout) == 0 && run_viewer(&view);
    clear_stage(&view.set);
    close_window(&view.shown);
    holm_destroy(terrain);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command VIEW_COMMAND = {
    .name = "view",
    .operands = "FILE",
    .operand_count = 1,
    .summary = "Open a window on a terrain, a heightmap or a cell map",
    .details = "The title shows the position under the cursor. A heightmap takes the options of\n"
               "holm import.\n\n" CONTROLS,
    .options = {OPTIONS, STAGE_OPTIONS, IMPORT_OPTIONS},
    .run = run};
