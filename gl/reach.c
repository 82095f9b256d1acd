/* How far a terrain with a cache can be seen, and which part of it the device keeps for that. */
#include "renderer.h"

#include "holm/stream.h"
#include "mesh/camera.h"
#include "terrain/coordinates.h"

enum { SMALLEST_WINDOW = 8, NEARBY = 16 }; /* patches */

/* Some patches along one axis. */
typedef struct {
    int first, count;
} run;

typedef struct {
    const holm_gl *gl;
    const holm_camera *camera;
    frustum view;
    int side;                     /* of a patch, in cells */
    double width, length, metres; /* of a patch along x, along z, and the longer */
    double x, z;                  /* the camera's place, in patches */
    run columns, rows;            /* all of them */
} survey;

static run run_of(int first_cell, int cells, int side) {
    return (run){first_cell / side, divide_up(cells, side)};
}

static survey begin_survey(const holm_gl *gl, const holm_camera *camera) {
    const holm_settings *settings = &gl->info.settings;
    holm_rect all = gl->info.cells;
    int side = settings->style == HOLM_STYLE_CELLS ? PATCH_CELLS >> MAP_SHIFT : PATCH_CELLS;
    double width = side * settings->spacing_x, length = side * settings->spacing_z;
    return (survey){gl,
                    camera,
                    frustum_of(camera),
                    side,
                    width,
                    length,
                    max_double(width, length),
                    (camera->position.x - settings->origin_x) / width,
                    (camera->position.z - settings->origin_z) / length,
                    run_of(all.column, all.columns, side),
                    run_of(all.row, all.rows, side)};
}

static holm_rect cells_of(const survey *work, run columns, run rows) {
    int side = work->side;
    return holm_intersect(work->gl->info.cells,
                          (holm_rect){columns.first * side, rows.first * side, columns.count * side,
                                      rows.count * side});
}

static view_box bounds_of(const survey *work, holm_rect cells) {
    world_box box = box_over(&work->gl->info, cells);
    double overhang = overhang_of(&work->gl->info);
    return (view_box){point_sub(box.middle, work->camera->position),
                      point_along((holm_point){0, overhang, 0}, box.extent, 0.5)};
}

/* As near to starting at `first` as lies inside another. */
static run slide_into(run outer, double first, int count) {
    return (run){(int)floor(clamp_double(first, outer.first, outer.first + outer.count - count)),
                 count};
}

/* A ring that wraps needs a spare patch, so one that would be as large takes them all. */
static int settle_count(run all, int count) {
    return count + 1 < all.count ? count : all.count;
}

/* The most that the device can keep round the camera, which is `place` patches along. */
static run largest_run(const survey *work, run all, double place) {
    int count = settle_count(all, (work->gl->largest_texture - 1) / PATCH_CELLS - 1);
    return slide_into(all, place - count / 2.0 + 0.5, count);
}

/* Metres to the nearest ground in view that is outside those patches. */
static double distance_past(const survey *work, run columns, run rows) {
    double nearest = INFINITY;
    for (int i = 0; i < 4; i++) {
        run all = i & 1 ? work->rows : work->columns, kept = i & 1 ? rows : columns;
        int end = kept.first + kept.count;
        run rest = i & 2 ? (run){end, all.first + all.count - end}
                         : (run){all.first, kept.first - all.first};
        view_box bounds = bounds_of(work, i & 1 ? cells_of(work, work->columns, rest)
                                                : cells_of(work, rest, work->rows));
        if (rest.count && is_in_view(&work->view, &bounds))
            nearest = min_double(level_distance_to(&bounds), nearest);
    }
    return nearest;
}

/* Looks nearby first, since the cost is the area. */
static double distance_to_missing(const survey *work, double most) {
    holm_missing_def def = {min_double(NEARBY * work->metres, most), overhang_of(&work->gl->info)};
    double nearest;
    if (!holm_list_missing(work->gl->terrain, work->camera, &def, NULL, 0, &nearest) &&
        def.radius < most) {
        def.radius = most;
        holm_list_missing(work->gl->terrain, work->camera, &def, NULL, 0, &nearest);
    }
    return min_double(nearest, most);
}

/* Encloses those of some patches that are loaded and within `radius`. `farthest` gets the distance
 * to the last of them in view. */
static holm_rect find_loaded(const survey *work, holm_rect patches, double radius,
                             double *farthest) {
    holm_rect found = {0};
    *farthest = 0;
    for (int i = 0; i < (int)area_of(patches); i++) {
        int column = patches.column + i % patches.columns, row = patches.row + i / patches.columns;
        if (!holm_is_resident(work->gl->terrain, column * work->side, row * work->side))
            continue;
        view_box bounds = bounds_of(work, cells_of(work, (run){column, 1}, (run){row, 1}));
        double distance = level_distance_to(&bounds);
        if (distance > radius)
            continue;
        found = holm_enclose(found, (holm_rect){column, row, 1, 1});
        if (distance > *farthest && is_in_view(&work->view, &bounds))
            *farthest = distance;
    }
    return found;
}

/* The patches within `radius` of `place`, both in patches, among some. */
static run run_near(run among, double place, double radius) {
    int end = among.first + among.count;
    int first = (int)floor(clamp_double(place - radius, among.first, end));
    return (run){first, (int)ceil(clamp_double(place + radius, first, end)) - first};
}

/* What is loaded all round and not just in view, so that turning uploads nothing, and hills behind
 * cast shadows. It is among some patches, and has one more on each side to filter from. */
static holm_rect find_needed(const survey *work, run columns, run rows) {
    double radius = work->gl->reach + work->metres, farthest;
    run across = run_near(columns, work->x, radius / work->width);
    run down = run_near(rows, work->z, radius / work->length);
    holm_rect near = {across.first, down.first, across.count, down.count};
    holm_rect needed = find_loaded(work, near, radius, &farthest);
    if (farthest + 2 * work->metres < radius)
        needed = find_loaded(work, needed, farthest + 2 * work->metres, &farthest);
    if (area_of(needed))
        return needed;
    return (holm_rect){columns.first + columns.count / 2, rows.first + rows.count / 2, 1, 1};
}

/* It moves no more than it must. Growing uploads it all again, so then it takes room to spare: all
 * of `radius`, in patches, if the host has named one. */
static run move_window(run window, run needed, double radius, run largest, run all) {
    if (needed.count <= window.count) {
        int least = needed.first + needed.count - window.count;
        return slide_into(all, clamp_int(window.first, least, needed.first), window.count);
    }
    double roomy = isfinite(radius) ? 2 * radius + 4 : 1.25 * needed.count + 1;
    int count = window.count ? (int)clamp_double(roomy, needed.count, largest.count) : needed.count;
    count = settle_count(all, min_int(max_int(count, SMALLEST_WINDOW), largest.count));
    return slide_into(all, needed.first - (count - needed.count) / 2.0, count);
}

void holm_gl_follow_camera(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame) {
    survey work = begin_survey(gl, camera);
    run columns = largest_run(&work, work.columns, work.x);
    run rows = largest_run(&work, work.rows, work.z);
    double asked = frame->view_radius > 0 ? frame->view_radius : INFINITY;
    gl->reach = distance_to_missing(&work, min_double(distance_past(&work, columns, rows), asked));
    holm_rect needed = find_needed(&work, columns, rows), window = gl->window;
    columns = move_window(run_of(window.column, window.columns, work.side),
                          (run){needed.column, needed.columns}, asked / work.width, columns,
                          work.columns);
    rows = move_window(run_of(window.row, window.rows, work.side), (run){needed.row, needed.rows},
                       asked / work.length, rows, work.rows);
    gl->window = cells_of(&work, columns, rows);
}
