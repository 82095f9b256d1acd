/* Small low-poly shapes, and placed copies of them: a cell map's props, or things of your own. */
#ifndef HOLM_INSTANCES_H
#define HOLM_INSTANCES_H

#include "holm/mesh.h"

/* Each is a closed solid that stands on y = 0, is 1 high, and is within 0.5 of the y axis in x and
 * in z. */
typedef enum {
    HOLM_SHAPE_CONE,
    HOLM_SHAPE_VOLCANO, /* a cone with its tip cut off */
    HOLM_SHAPE_CRATER,  /* only the cap that finishes a volcano of the same place and size */
    HOLM_SHAPE_BOX,
    HOLM_SHAPE_RING, /* lying flat */
    HOLM_SHAPE_BALL,
    HOLM_SHAPE_COLUMN,
    HOLM_SHAPE_COUNT
} holm_shape;

enum { HOLM_MOST_SHAPE_VERTICES = 288 };

/* A shape that is scaled, then turned, and then moved. */
typedef struct {
    holm_shape shape;
    float position[3]; /* metres */
    float scale[3];    /* its width, height and depth in metres, all above 0 */
    float yaw;         /* radians, counter-clockwise from above */
    uint8_t colour[3]; /* sRGB; it multiplies the shape's own shades of grey */
    uint8_t glow;      /* how much light of that colour it gives off, from 0 to 255 */
} holm_instance;

/* Fills whichever of the mesh's positions, normals, colours and 32-bit indices are not NULL; with
 * none, it only counts. Triangles are counter-clockwise from outside and share no vertices, so the
 * indices count up from 0. */
HOLM_API bool holm_make_shape(holm_shape shape, holm_mesh *mesh, holm_error *error);

/* The same for instances, as one finished mesh, where they cannot be drawn instanced. */
HOLM_API bool holm_mesh_instances(const holm_instance *instances, size_t count, holm_mesh *mesh,
                                  holm_error *error);

#endif
