#include "streaming.h"

#include "../files.h"
#include "../output.h"
#include "base/clock.h"
#include "base/point.h"

#include <holm/stream.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WIDEST_WHOLE = 8192 }; /* cells of the grid, in a terrain that is shown all at once */
enum { USUAL_RADIUS = 3072 }; /* likewise */

/* A cell map's cell is four of the grid's. */
static double grid_spacing(const holm_settings *settings) {
    return fmin(settings->spacing_x, settings->spacing_z) /
           (settings->style == HOLM_STYLE_CELLS ? 4 : 1);
}

static bool is_large(const holm_info *info) {
    return info->settings.is_endless ||
           (uint64_t)info->samples.columns * (uint64_t)info->samples.rows >
               (uint64_t)(WIDEST_WHOLE + 1) * (WIDEST_WHOLE + 1);
}

/* A viewer fills any budget with ground that it has left, so it has a large one only on request. */
static holm_cache_def cache_to_show(const call *given) {
    const uint64_t usual = 384 << 20, large = 1 << 30;
    if (given->host.memory_limit)
        return cache_for(given);
    return (holm_cache_def){
        .budget = find_option(given, "radius") || find_option(given, "area") ? large : usual};
}

/* An area of a bounded terrain is shown alone, with its edges. */
static bool needs_cache(const call *given, const holm_info *info) {
    double radius;
    return option_positive(given, "radius", &radius) || info->settings.is_endless ||
           (!find_option(given, "area") && (is_large(info) || holm_is_url(given->operands[0])));
}

holm_terrain *open_to_show(const call *given) {
    const char *file = given->operands[0];
    holm_info info;
    if (!holm_is_url(file) &&
        !(holm_peek(file, &given->host, &info, NULL) && needs_cache(given, &info)))
        return open_terrain(given);
    holm_cache_def cache = cache_to_show(given);
    holm_terrain *terrain = open_as(given, (holm_open_def){.cache = &cache});
    if (!terrain)
        return NULL;
    info = holm_describe(terrain);
    if (needs_cache(given, &info))
        return terrain;
    holm_destroy(terrain);
    return open_terrain(given);
}

bool is_streamed(const holm_terrain *terrain) {
    return holm_describe_cache(terrain).budget > 0;
}

bool is_vast(const holm_terrain *terrain) {
    holm_info info = holm_describe(terrain);
    return is_streamed(terrain) && is_large(&info);
}

double view_radius(const call *given, const holm_terrain *terrain) {
    const double area_widths = 3; /* which leaves the area clear of fog from where it is framed */
    holm_settings settings = holm_describe(terrain).settings;
    double cell = grid_spacing(&settings), most = HOLM_MAX_VIEWER_CELLS * cell, radius;
    holm_area area;
    if (is_streamed(terrain) && option_positive(given, "radius", &radius)) {
        if (settings.is_endless && radius > most)
            refuse_call(given, "--radius is at most %g on this terrain", most);
        return radius;
    }
    if (!is_vast(terrain))
        return INFINITY;
    radius = option_area(given, &area)
                 ? area_widths * fmax(area.max_x - area.min_x, area.max_z - area.min_z)
                 : 0;
    return clamp_double(radius, USUAL_RADIUS * cell, WIDEST_WHOLE * cell);
}

static bool load_area(holm_terrain *terrain, holm_area area) {
    holm_error error;
    return holm_load_area(terrain, area, &error) || !report_failure(&error);
}

bool load_for_queries(holm_terrain *terrain, holm_area area) {
    return !is_streamed(terrain) || holm_describe(terrain).settings.is_endless ||
           load_area(terrain, area);
}

/* Patches side by side lie together in a file, so each run of them is one load. */
static bool load_runs(holm_terrain *terrain, const holm_rect *patches, size_t count) {
    const double inset = 1.5; /* cells, since a load takes the cell next door too */
    holm_settings map = holm_describe(terrain).settings;
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        holm_rect run = patches[first];
        while (last + 1 < count && patches[last + 1].row == run.row &&
               patches[last + 1].column == run.column + run.columns)
            run.columns += patches[++last].columns;
        double x = fmin(inset, run.columns / 2.0), z = fmin(inset, run.rows / 2.0);
        holm_area area = {map.origin_x + (run.column + x) * map.spacing_x,
                          map.origin_z + (run.row + z) * map.spacing_z,
                          map.origin_x + (run.column + run.columns - x) * map.spacing_x,
                          map.origin_z + (run.row + run.rows - z) * map.spacing_z};
        if (!load_area(terrain, area))
            return false;
        if (holm_describe_cache(terrain).evictions) {
            fputs("holm: the picture's ground does not fit in memory; give a smaller --radius or "
                  "--area, or a larger --memory-limit\n",
                  stderr);
            return false;
        }
    }
    return true;
}

bool load_picture(holm_terrain *terrain, const holm_camera *camera, const holm_gl_frame *frame) {
    /* In cells of the grid: shading reads the first, and hills within the second cast shadows. */
    const double filtered = 64, casting = 384;
    holm_settings settings = holm_describe(terrain).settings;
    bool has_shadows = !frame->no_shadows && frame->mode != HOLM_GL_COLOURS;
    holm_missing_def def = {frame->view_radius,
                            (has_shadows ? casting : filtered) * grid_spacing(&settings)};
    size_t count =
        is_streamed(terrain) ? holm_list_missing(terrain, camera, &def, NULL, 0, NULL) : 0;
    if (!count)
        return true;
    holm_rect *patches = malloc(count * sizeof *patches);
    if (!patches) {
        fputs("holm: out of memory\n", stderr);
        return false;
    }
    holm_list_missing(terrain, camera, &def, patches, count, NULL);
    bool ok = load_runs(terrain, patches, count);
    free(patches);
    return ok;
}

/* False if a patch failed, which is told once and not at each retry. */
static bool update_cache(holm_terrain *terrain, follower *state, double seconds) {
    const uint64_t largest_patch = 2 << 20; /* bytes */
    holm_error error;
    uint64_t loads = holm_describe_cache(terrain).loads;
    bool ok = holm_update(terrain, seconds, &error);
    if (!ok && !state->has_complained)
        state->has_complained = report_failure(&error);
    holm_cache_stats cache = holm_describe_cache(terrain);
    state->has_complained &= cache.waiting > 0;
    /* With a full cache, the farthest patches wait for ever. */
    state->is_loading =
        cache.waiting && (cache.loads > loads || cache.bytes + largest_patch < cache.budget);
    return ok;
}

bool follow_place(holm_terrain *terrain, follower *state, holm_point place, double seconds) {
    const struct timespec pause = {.tv_nsec = 2000000};
    holm_error error;
    if (!is_streamed(terrain))
        return true;
    if (!holm_set_viewer(terrain, 0, (holm_viewer){place.x, place.z, state->radius}, &error))
        return !report_failure(&error);
    /* An update returns early while its downloads are under way. */
    double end = holm_seconds() + seconds;
    while (update_cache(terrain, state, fmax(end - holm_seconds(), 0)) && state->is_loading &&
           !state->has_complained && holm_seconds() < end)
        nanosleep(&pause, NULL);
    return true;
}
