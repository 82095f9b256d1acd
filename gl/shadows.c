/* One shadow map for the whole terrain. Hills cast broad, soft shadows, so that is enough. */
#include "renderer.h"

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

/* Looks along the sunlight, and is then stretched until the terrain's box just fits. */
static bool aim_map(shadow_map *map, const holm_info *info, holm_error *error) {
    holm_point extent = extent_of(info), middle = middle_of(info);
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

bool holm_gl_update_shadows(holm_gl *gl, holm_point sun, holm_error *error) {
    shadow_map *map = &gl->shadows;
    if (map->revision == gl->revision && point_length(point_sub(sun, map->sun)) == 0)
        return true;
    if (!map->texture)
        allocate_map(map);
    map->revision = 0;
    map->sun = sun;
    if (!aim_map(map, &gl->info, error))
        return false;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, map->framebuffer);
    glViewport(0, 0, map->size, map->size);
    glClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
    GLuint program = gl->programs[PLAIN_PROGRAM];
    glUseProgram(program);
    if (!holm_gl_draw_ground(gl, program, &map->camera, 1, &(holm_gl_stats){0}, error))
        return false;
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
