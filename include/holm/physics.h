/* The input of a physics engine's own height field. docs/physics.md shows each call. */
#ifndef HOLM_PHYSICS_H
#define HOLM_PHYSICS_H

#include "holm/terrain.h"

typedef enum { HOLM_JOLT, HOLM_BULLET, HOLM_RAPIER } holm_engine;

typedef struct {
    holm_engine engine;
    holm_rect cells;        /* all zero means the whole terrain */
    holm_point relative_to; /* where the engine's world has its origin */
    bool may_fill_holes;    /* where the engine cannot cut one, instead of refusing */
} holm_height_field_def;

typedef struct {
    holm_rect cells;              /* that it covers; for Bullet, perhaps a column or a row more */
    int32_t samples_x, samples_z; /* along the shape's own axes; there is a height for each pair */
    holm_point scale;             /* as the engine takes it */
    holm_point position;          /* of the static body */
    /* Of the body, as x, y, z, w: none, or a quarter turn that gives the engine's diagonal. */
    double rotation[4];
    double half_range;                             /* the heights lie within this of 0 */
    bool flip_quad_edges, use_diamond_subdivision; /* for Bullet; see the note on its rays */
    uint64_t filled_triangles;                     /* of holes, that are solid to the engine */
} holm_height_field;

/* Fills `field`, and `heights` unless that is NULL: call once for the size, then with room. What
 * the engine cannot represent is refused with HOLM_ERROR_LIMIT, and a message that says what it is.
 * So is block terrain, whose walls no height field can hold. */
HOLM_API bool holm_make_height_field(const holm_terrain *terrain, const holm_height_field_def *def,
                                     holm_height_field *field, float *heights, holm_error *error);

#endif
