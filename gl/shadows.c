/* One shadow map. Hills cast broad, soft shadows, so it covers all the terrain that the device has.
 * Props cast small ones, so on a cell map it covers what the camera looks at. */
#include "renderer.h"

#include "mesh/camera.h"

#include <string.h>

static void allocate_map(shadow_map *map) {
    map->texture = new_texture(SHADOWS_UNIT, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, map->size, map->size, 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    glGenFramebuffers(1, &map->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map->texture,
                           0);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
}

/* Shrinks one axis of a box to `side`, as near to a place as fits. It moves in steps, so that the
 * map is seldom drawn again. */
static void narrow(double *middle, double *extent, double place, double side) {
    double step = side / 8, slack = (*extent - side) / 2;
    if (slack <= 0)
        return;
    *middle += clamp_double(round((place - *middle) / step) * step, -slack, slack);
    *extent = side;
}

static world_box box_to_cover(const holm_info *info, holm_rect cells, const holm_camera *camera) {
    const double least_cells = 32, widths = 3, shallowest = 0.3;
    world_box box = box_over(info, cells);
    if (info->settings.style != HOLM_STYLE_CELLS)
        return box;
    double overhang = overhang_of(info), cell = info->settings.spacing_x;
    box.extent = point_add(box.extent, (holm_point){overhang, 2 * overhang, overhang});
    plane w = clip_row(camera, CLIP_W);
    holm_point ahead =
        point_unit(point_length(w.normal) > 0 ? w.normal : clip_row(camera, CLIP_Z).normal);
    double distance = fabs(camera->position.y - box.middle.y) / max_double(-ahead.y, shallowest);
    double seen_height = 2 * (distance * point_length(w.normal) + w.offset) /
                         point_length(clip_row(camera, CLIP_Y).normal);
    double seen_width = seen_height * max_double((double)camera->width / camera->height, 1);
    double side = cell * exp2(ceil(log2(max_double(widths * seen_width / cell, least_cells))));
    holm_point focus = point_along(camera->position, ahead, distance);
    narrow(&box.middle.x, &box.extent.x, focus.x, side);
    narrow(&box.middle.z, &box.extent.z, focus.z, side);
    return box;
}

/* Looks along the sunlight, and is then stretched until its box just fits. */
static bool aim_map(shadow_map *map, holm_error *error) {
    holm_point extent = map->box.extent, middle = map->box.middle;
    double reach = point_length(extent);
    holm_camera_def def = {.position = point_along(middle, map->sun, reach),
                           .target = middle,
                           .map_height = 2,
                           .near_distance = reach / 4,
                           .far_distance = reach * 2,
                           .width = map->size,
                           .height = map->size};
    if (!holm_make_camera(&def, &map->camera, error))
        return false;
    map->texel = 0;
    for (int axis = 0; axis < 2; axis++) {
        float *row = map->camera.view_projection + axis;
        double span =
            fabsf(row[0]) * extent.x + fabsf(row[4]) * extent.y + fabsf(row[8]) * extent.z;
        span += reach / 100;
        for (size_t i = 0; i < 3; i++)
            row[4 * i] *= (float)(2 / span);
        map->texel = max_double(span / map->size, map->texel);
    }
    return true;
}

static bool is_same(holm_point a, holm_point b) {
    return point_length(point_sub(a, b)) == 0;
}

bool holm_gl_update_shadows(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame,
                            holm_error *error) {
    shadow_map *map = &gl->shadows;
    world_box box = box_to_cover(&gl->info, gl->window, camera);
    uint64_t casters = holm_gl_hash_casters(frame);
    if (map->revision == gl->revision && map->casters == casters && is_same(frame->sun, map->sun) &&
        is_same(box.middle, map->box.middle) && is_same(box.extent, map->box.extent))
        return true;
    if (!map->texture)
        allocate_map(map);
    map->revision = 0;
    map->casters = casters;
    map->box = box;
    map->sun = frame->sun;
    if (!aim_map(map, error))
        return false;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, map->framebuffer);
    glViewport(0, 0, map->size, map->size);
    glClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
    GLuint program = gl->programs[PLAIN_PROGRAM];
    glUseProgram(program);
    if (!holm_gl_draw_ground(gl, program, &map->camera, 1, INFINITY, &(holm_gl_stats){0}, error))
        return false;
    glUseProgram(program = gl->programs[PLAIN_INSTANCE_PROGRAM]);
    holm_gl_draw_things(gl, program, &map->camera, frame, true, &(holm_gl_stats){0});
    map->revision = gl->revision;
    return true;
}

void holm_gl_use_shadows(const holm_gl *gl, GLuint program, holm_point camera) {
    const shadow_map *map = &gl->shadows;
    holm_point shift = point_sub(camera, map->camera.position);
    float matrix[16];
    memcpy(matrix, map->camera.view_projection, sizeof matrix);
    for (float *row = matrix; row < matrix + 3; row++)
        row[12] = (float)(row[12] + point_dot((holm_point){row[0], row[4], row[8]}, shift));
    set_matrix(program, "u_to_shadow", matrix);
    /* Shading takes a patch's cell to be smooth, and the map has its two triangles. */
    const holm_settings *settings = &gl->info.settings;
    double roughness = gl->chunks ? 0 : 0.1 * max_double(settings->spacing_x, settings->spacing_z);
    set_float(program, "u_shadow_bias", 1.5 * map->texel + roughness);
    bind_texture(SHADOWS_UNIT, map->texture);
}
