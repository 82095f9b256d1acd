#include "trail.h"

#include "../output.h"
#include "../path.h"
#include "base/point.h"
#include "growth.h"
#include "streaming.h"

#include <stdio.h>
#include <stdlib.h>

enum { POSTS = 2, GLOW = 110 };

static const double LEAST_PIXELS = 2.5, LEAST_CELLS = 0.3; /* across the ribbon */
static const double POST_HEIGHT = 9;                       /* in the ribbon's widths */

static bool keep_path(const holm_terrain *terrain, const holm_path *path, trail *way) {
    way->points = malloc((path->count + 1) * sizeof *way->points);
    way->parts = malloc((path->count + POSTS) * sizeof *way->parts);
    if (!way->points || !way->parts)
        return !report_failure(&(holm_error){HOLM_ERROR_MEMORY, "there is no memory for the path"});
    holm_settings settings = holm_describe(terrain).settings;
    way->count = path->count;
    way->cell = fmin(settings.spacing_x, settings.spacing_z);
    way->is_complete = path->status == HOLM_PATH_COMPLETE;
    for (size_t i = 0; i < path->count; i++) {
        holm_point *at = &way->points[i];
        *at = path->points[i];
        holm_height(terrain, at->x, at->z, &at->y);
        at->y = settings.has_water ? fmax(at->y, settings.water_level) : at->y;
    }
    if (path->count)
        printf("path: %s, %.1f m\n", way->is_complete ? "complete" : "partial", path->length);
    else
        puts("path: none, since its start is not walkable");
    return true;
}

bool find_trail(holm_terrain *terrain, const holm_scatter *scatter, const double ends[4],
                trail *way) {
    holm_error error;
    holm_navigator *navigator =
        holm_create_navigator(terrain, &(holm_navigator_def){.scatter = scatter}, &error);
    pathfinder finder = {terrain,
                         navigator ? holm_create_search(navigator, &error) : NULL,
                         {.from = {ends[0], 0, ends[1]}, .to = {ends[2], 0, ends[3]}}};
    holm_path path;
    bool is_found =
        finder.search &&
        (is_streamed(terrain) ? load_and_find(&finder, &path, &error)
                              : holm_find_path(finder.search, &finder.request, &path, &error));
    bool ok = is_found ? keep_path(terrain, &path, way) : !report_failure(&error);
    holm_destroy_search(finder.search);
    holm_destroy_navigator(navigator);
    return ok;
}

static double width_at(const trail *way, const holm_camera *camera, holm_point at) {
    return fmax(LEAST_PIXELS * pixel_size(camera, point_length(point_sub(at, camera->position))),
                LEAST_CELLS * way->cell);
}

static holm_instance part_at(const trail *way, holm_shape shape, holm_point foot, holm_point size,
                             double yaw) {
    const uint8_t green = way->is_complete ? 150 : 30; /* amber, or red if it falls short */
    foot = point_sub(foot, way->points[0]);
    return (holm_instance){shape,
                           {(float)foot.x, (float)foot.y, (float)foot.z},
                           {(float)size.x, (float)size.y, (float)size.z},
                           (float)yaw,
                           {255, green, 20},
                           GLOW};
}

holm_gl_batch pose_trail(trail *way, const holm_camera *camera) {
    if (!way->count)
        return (holm_gl_batch){0};
    holm_instance *part = way->parts;
    for (const holm_point *to = way->points + 1; to < way->points + way->count; to++) {
        holm_point step = point_sub(*to, to[-1]), foot = point_along(*to, step, -0.5);
        double width = width_at(way, camera, foot), length = hypot(step.x, step.z);
        foot.y -= fabs(step.y) / 2;
        *part++ = part_at(way, HOLM_SHAPE_BOX, foot,
                          (holm_point){width, fabs(step.y) + width / 2, length + width / 2},
                          atan2(step.x, step.z));
    }
    for (int i = 0; i < POSTS; i++) {
        holm_point end = way->points[i ? way->count - 1 : 0];
        double width = width_at(way, camera, end);
        *part++ = part_at(way, HOLM_SHAPE_COLUMN, end,
                          (holm_point){1.4 * width, POST_HEIGHT * width, 1.4 * width}, 0);
    }
    return (holm_gl_batch){way->parts, (size_t)(part - way->parts), way->points[0], false};
}

void free_trail(const trail *way) {
    free(way->points);
    free(way->parts);
}
