/* A renderer for OpenGL 3.3 and OpenGL ES 3.0. This is the library holm_gl.
 *
 * Every call needs the host's context to be current, and leaves its state as it found it,
 * but for glGetError, which is read whenever textures or meshes are allocated. */
#ifndef HOLM_GL_H
#define HOLM_GL_H

#include "holm/draw.h"
#include "holm/instances.h"

typedef struct holm_gl holm_gl;

typedef struct {
    const uint8_t *pixels; /* sRGB, four bytes each, copied; NULL keeps the procedural material */
    double metres;         /* that one repeat covers; 0 means 4 */
} holm_gl_material;

typedef struct {
    int32_t patch_size;  /* of smooth terrain; 0 means 256 */
    int32_t shadow_size; /* texels a side; 0 means 2048 */
    /* A terrain past this is split over several textures; one with a cache is drawn no farther
     * than about half as many cells from the camera. 0 means the device's; 1024 at least. */
    int32_t largest_texture;
    bool uncompressed;     /* as on a device without BC4 and BC5 */
    int32_t material_size; /* pixels a side, of every material that has them */
    holm_gl_material materials[HOLM_MAX_LAYERS];
    holm_host host; /* for the renderer's own memory */
} holm_gl_def;

typedef enum {
    HOLM_GL_SHADED,
    HOLM_GL_COLOURS, /* the layers' blended colours, with no light or water */
    HOLM_GL_LEVELS   /* shaded, with a tint for each level */
} holm_gl_mode;

/* Things of the host's, lit as the ground is. Each run of one shape is a draw call. */
typedef struct {
    const holm_instance *instances;
    size_t count;
    holm_point relative_to; /* added to every position */
    bool casts_shadows;     /* then any change to it has the shadow map drawn again */
} holm_gl_batch;

typedef struct {
    double pixel_error;   /* 0 means 1; far cells are joined while under four times this wide */
    bool full_detail;     /* level 0 everywhere */
    holm_point sun;       /* the direction towards it; zero means an afternoon in the south-west */
    double haze_distance; /* metres in which haze hides half; 0 suits the terrain, or INFINITY */
    double time;          /* seconds, for waves and clouds */
    holm_gl_mode mode;
    bool wireframe; /* not on OpenGL ES */
    bool no_sky, no_water, no_shadows;
    const holm_gl_batch *batches;
    size_t batch_count;
    /* Terrain with a cache ends in fog, this many metres from the camera on the map, or sooner if a
     * patch in view is not loaded. 0 means only then. */
    double view_radius;
} holm_gl_frame;

/* Of the view itself: the shadow map is drawn only when what it shows has changed. */
typedef struct {
    int32_t patches, draw_calls; /* blocks and cell maps have chunks for patches */
    uint64_t triangles;
    uint64_t uploaded;  /* bytes of texture or mesh */
    double view_radius; /* metres, to where the fog hid all; INFINITY if there was none */
} holm_gl_stats;

/* The terrain must outlive the renderer. */
HOLM_API holm_gl *holm_gl_create(const holm_terrain *terrain, const holm_gl_def *def,
                                 holm_error *error);

/* Accepts NULL. */
HOLM_API void holm_gl_destroy(holm_gl *gl);

/* Uploads what has changed, and draws into the host's framebuffer and viewport, whose depth must
 * run from −1 near to 1 far. It clears nothing. Colours are written as sRGB, and the depth is that
 * of the ground or of the water, so draw your own things afterwards. `stats` may be NULL. */
HOLM_API bool holm_gl_draw(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame,
                           holm_gl_stats *stats, holm_error *error);

#endif
