/* Cameras, and the list of patches that one sees, each at the level that it needs. */
#ifndef HOLM_DRAW_H
#define HOLM_DRAW_H

#include "holm/mesh.h"
#include "holm/query.h"

/* Fill it from your engine's camera, or with holm_make_camera. */
typedef struct {
    holm_point position;
    /* From positions relative to `position` to clip space, column by column: the projection times
     * the view's rotation. Perspective or orthographic, with any convention for depth. */
    float view_projection[16];
    int32_t width, height; /* pixels */
} holm_camera;

typedef struct {
    holm_point position, target;
    double field_of_view; /* vertical, in degrees; 0 means 50 */
    double map_height;    /* if not 0, the view is orthographic, and this many metres tall */
    double near_distance; /* metres; 0 means 0.1 */
    double far_distance;  /* metres; 0 means none, which an orthographic view cannot have */
    int32_t width, height;
} holm_camera_def;

/* Depth is OpenGL's, from −1 to 1. Up is +y, or −z when looking straight down. */
HOLM_API bool holm_make_camera(const holm_camera_def *def, holm_camera *camera, holm_error *error);

/* The ray through a point of the picture, `length` metres long. (0.5, 0.5) is the centre of the top
 * left pixel. */
HOLM_API holm_ray holm_camera_ray(const holm_camera *camera, double x, double y, double length);

/* One instance of the patch mesh. */
typedef struct {
    int32_t column, row; /* of its first sample */
    int32_t level;
    float error;           /* metres: how far it can be above or below the true surface */
    float low[3], high[3]; /* its bounds, relative to the camera */
} holm_draw;

/* Vertex (i, j) of a draw stands on the sample at min(column + i, columns − 1) and
 * min(row + j, rows − 1), with no min on endless terrain. If that sample's value is s, the vertex
 * is, relative to the camera, at
 *
 *     anchor_position + ((its column, s, its row) − anchor)·(spacing_x, height_step, spacing_z).
 *
 * With the subtraction in integers, patches that share a vertex give it the same bits. */
typedef struct {
    const holm_draw *draws; /* by rising level, and roughly from near to far within one */
    int32_t count;
    int32_t level_counts[HOLM_MAX_LEVELS];
    int32_t anchor[3];
    float anchor_position[3];
} holm_draw_list;

/* The measured error of each loaded patch at each level. It follows changes to the terrain, which
 * must outlive it. Use it from one thread at a time. Blocks and cell maps are refused. */
typedef struct holm_lod holm_lod;

typedef struct {
    int32_t patch_size; /* as the patch mesh's; 0 means 256 */
} holm_lod_def;

HOLM_API holm_lod *holm_create_lod(const holm_terrain *terrain, const holm_lod_def *def,
                                   holm_error *error);

/* Accepts NULL. */
HOLM_API void holm_destroy_lod(holm_lod *lod);

/* Measures what has changed or been loaded. holm_list_draws does this too, but cannot say why it
 * failed. It allocates only on terrain with a cache, as more patches are in memory than before. */
HOLM_API bool holm_update_lod(holm_lod *lod, holm_error *error);

/* The loaded patches in view, each at the coarsest level that moves no point of the surface by more
 * than `pixel_error` on the screen. 0 gives level 0 everywhere. The draws are valid until the
 * next call, or the next update. */
HOLM_API holm_draw_list holm_list_draws(holm_lod *lod, const holm_camera *camera,
                                        double pixel_error);

typedef struct {
    double radius; /* metres from the camera, on the map; may be INFINITY */
    double margin; /* metres by which a patch may be out of view, and count */
} holm_missing_def;

/* The cells of each patch that is not loaded and may be in view, row by row, on any style. Gives
 * how many there are, and writes up to `capacity`. `nearest`, unless NULL, gets the metres to the
 * nearest on the map, or INFINITY. On endless terrain it looks no farther than a viewer can. */
HOLM_API size_t holm_list_missing(const holm_terrain *terrain, const holm_camera *camera,
                                  const holm_missing_def *def, holm_rect *cells, size_t capacity,
                                  double *nearest);

#endif
