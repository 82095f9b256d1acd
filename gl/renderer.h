/* The renderer's parts. Each works between holm_gl_borrow and holm_gl_give_back. */
#ifndef HOLM_RENDERER_H
#define HOLM_RENDERER_H

#include "base/error.h"
#include "base/list.h"
#include "base/point.h"
#include "holm/cells.h"
#include "holm/gl.h"
#include "holm/texture.h"

#include <epoxy/gl.h>

typedef enum {
    HEIGHTS_UNIT,
    NORMALS_UNIT,
    WEIGHTS_UNIT,
    HOLES_UNIT,
    PAGE_UNITS,
    GRAIN_UNIT = PAGE_UNITS,
    IMAGES_UNIT,
    SHADOWS_UNIT,
    UNITS
} texture_unit;

typedef enum {
    TERRAIN_PROGRAM,
    PLAIN_PROGRAM,
    GROUND_PROGRAMS, /* each style has its own */
    BACKDROP_PROGRAM = GROUND_PROGRAMS,
    WATER_DEPTH_PROGRAM,
    GRAIN_PROGRAM,
    INSTANCE_PROGRAM,
    PLAIN_INSTANCE_PROGRAM,
    PROGRAMS
} program_name;

/* The textures of part of the terrain; of all of it, unless it is larger than a texture can be. */
typedef struct {
    holm_rect drawn; /* the cells that are drawn from them */
    holm_rect held;  /* those, and a margin to filter from; whole patches */
    GLuint textures[PAGE_UNITS];
} texture_page;

/* The patches of a terrain with a cache take turns in one page, which wraps round. */
typedef struct {
    int columns, rows; /* patches */
    holm_rect window;  /* as the renderer's was, when the slots were filled */
    holm_list slots;   /* row by row */
} patch_ring;

typedef struct {
    holm_point middle, extent; /* metres */
} world_box;

typedef struct {
    GLuint texture, framebuffer;
    int size;
    uint64_t revision; /* what it was drawn from */
    uint64_t casters;  /* a hash of the batches among that */
    world_box box;
    holm_point sun;
    holm_camera camera;
    double texel; /* metres */
} shadow_map;

typedef struct {
    GLuint array, vertices, batch;
    GLint starts[HOLM_SHAPE_COUNT + 1]; /* of each shape's vertices */
} shape_store;

typedef struct chunk_store chunk_store;

struct holm_gl {
    const holm_terrain *terrain;
    holm_info info; /* as of `revision` */
    uint64_t revision;
    holm_heap heap;
    bool is_desktop, is_compressed, is_anisotropic;
    GLuint programs[PROGRAMS];

    bool is_streamed; /* the terrain has a cache */
    holm_rect window; /* the cells that are kept on the device: all of them, unless it is */
    double reach;     /* metres from the camera, on the map, to where fog hides all; or INFINITY */

    chunk_store *chunks; /* NULL for smooth terrain, which has patches and pages instead */

    holm_lod *lod;
    holm_patch_mesh mesh;
    GLuint patch_array, screen_array, vertices, indices, instances;

    int largest_texture, page_count;
    texture_page *pages;
    uint32_t paged_layers; /* those that the pages have room for */
    bool paged_holes;
    patch_ring ring;

    GLuint grain, images;
    double image_metres[HOLM_MAX_LAYERS]; /* 0 for a layer with no image */
    shape_store shapes;
    shadow_map shadows;
};

static inline GLenum target_of(texture_unit unit) {
    return unit == GRAIN_UNIT                            ? GL_TEXTURE_3D
           : unit == WEIGHTS_UNIT || unit == IMAGES_UNIT ? GL_TEXTURE_2D_ARRAY
                                                         : GL_TEXTURE_2D;
}

static inline void bind_texture(texture_unit unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target_of(unit), texture);
}

/* A new texture, bound, with no storage yet. */
static inline GLuint new_texture(texture_unit unit, GLint min_filter, GLint wrap) {
    GLuint texture;
    GLenum target = target_of(unit);
    glGenTextures(1, &texture);
    bind_texture(unit, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, min_filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER,
                    min_filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_R, wrap);
    return texture;
}

static inline GLuint new_buffer(GLenum target, const void *bytes, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

/* OpenGL takes an offset into a buffer as a pointer. */
static inline const void *at_offset(size_t offset) {
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

static inline void sharpen_slants(const holm_gl *gl, GLenum target) {
    if (gl->is_anisotropic)
        glTexParameterf(target, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
}

static inline void set_int(GLuint program, const char *name, int value) {
    glUniform1i(glGetUniformLocation(program, name), value);
}
static inline void set_float(GLuint program, const char *name, double value) {
    glUniform1f(glGetUniformLocation(program, name), (float)value);
}
static inline void set_point(GLuint program, const char *name, holm_point value) {
    glUniform3f(glGetUniformLocation(program, name), (float)value.x, (float)value.y,
                (float)value.z);
}
static inline void set_matrix(GLuint program, const char *name, const float *matrix) {
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, matrix);
}

/* Some cells, from the base to the highest ground. */
static inline world_box box_over(const holm_info *info, holm_rect cells) {
    const holm_settings *settings = &info->settings;
    holm_point corner = {settings->origin_x + cells.column * settings->spacing_x, info->base,
                         settings->origin_z + cells.row * settings->spacing_z};
    holm_point extent = {cells.columns * settings->spacing_x, info->height_max - info->base,
                         cells.rows * settings->spacing_z};
    return (world_box){point_along(corner, extent, 0.5), extent};
}

/* How far props, and a cell map's skirt, may reach from the ground in any direction. */
static inline double overhang_of(const holm_info *info) {
    const holm_settings *settings = &info->settings;
    return settings->style == HOLM_STYLE_CELLS ? holm_cell_sizes_of(settings->spacing_x).peak : 0;
}

bool holm_gl_build_programs(holm_gl *gl, holm_error *error);

bool holm_gl_create_ground(holm_gl *gl, const holm_gl_def *def, holm_error *error);
void holm_gl_release_ground(holm_gl *gl);

/* Uploads what a frame needs, and brings `info` up to the terrain's revision. */
bool holm_gl_update_ground(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame,
                           holm_gl_stats *stats, holm_error *error);

/* Sets `reach` and `window` for a frame of a terrain with a cache. */
void holm_gl_follow_camera(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame);

/* Fills an empty list with the holm_changes since `revision`. */
bool holm_gl_list_changes(holm_gl *gl, holm_list *changes, holm_error *error);

/* With the program in use. Chunks keep the levels that the update gave them. What is past `reach`
 * may be left out. */
bool holm_gl_draw_ground(holm_gl *gl, GLuint program, const holm_camera *camera, double pixel_error,
                         double reach, holm_gl_stats *stats, holm_error *error);

/* The ground's props and the frame's batches, with an instance program in use. */
void holm_gl_draw_things(const holm_gl *gl, GLuint program, const holm_camera *camera,
                         const holm_gl_frame *frame, bool only_casters, holm_gl_stats *stats);

void holm_gl_upload_shapes(holm_gl *gl);
void holm_gl_release_shapes(holm_gl *gl);

/* From the array buffer that is bound, which holds holm_instances. */
void holm_gl_draw_instances(const holm_gl *gl, holm_shape shape, size_t first, size_t count,
                            holm_gl_stats *stats);

bool holm_gl_check_batches(const holm_gl_frame *frame, holm_error *error);
uint64_t holm_gl_hash_casters(const holm_gl_frame *frame);
void holm_gl_draw_batches(const holm_gl *gl, GLuint program, const holm_camera *camera,
                          const holm_gl_frame *frame, bool only_casters, holm_gl_stats *stats);

/* Draws a list with the program in use. The first call uploads the patch mesh. */
bool holm_gl_draw_patches(holm_gl *gl, GLuint program, const holm_camera *camera,
                          const holm_draw_list *list, double reach, holm_gl_stats *stats,
                          holm_error *error);

bool holm_gl_check_materials(const holm_gl_def *def, holm_error *error);
void holm_gl_make_grain(holm_gl *gl);
void holm_gl_upload_images(holm_gl *gl, const holm_gl_def *def);
void holm_gl_use_materials(const holm_gl *gl, GLuint program, holm_point camera);

/* Leaves the map's own framebuffer and viewport in place, if it had to draw. */
bool holm_gl_update_shadows(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame,
                            holm_error *error);
void holm_gl_use_shadows(const holm_gl *gl, GLuint program, holm_point camera);

#endif
