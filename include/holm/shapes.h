/* Spheres, capsules and boxes against the ground, straight from its samples.
 *
 * Like other queries, these allocate nothing and run on any number of threads, and input that is
 * not finite is a miss. A shape is inside the ground if it overlaps the surface, or if an end of
 * its axis lies under a solid cell, however deep. One that only touches it, to within about a
 * micrometre, does not overlap it, and can slide along it. The walls of blocks are surface too. */
#ifndef HOLM_SHAPES_H
#define HOLM_SHAPES_H

#include "holm/query.h"

/* All within `radius` of the segment from a to b. A sphere has a == b. */
typedef struct {
    holm_point a, b;
    double radius;
} holm_capsule;

/* Moves a shape until it first meets the ground. The hit's point is on the ground, and its normal
 * runs from there into the shape. A shape that starts inside the ground hits at fraction 0 with a
 * depth: moving it by normal·depth frees it. */
HOLM_API holm_answer holm_sweep(const holm_terrain *terrain, const holm_capsule *shape,
                                holm_point move, holm_hit *hit);

/* The same bits, sooner on a large terrain. */
HOLM_API void holm_sweeps(const holm_terrain *terrain, const holm_capsule *shapes,
                          const holm_point *moves, holm_hit *hits, size_t count);

HOLM_API holm_answer holm_overlaps(const holm_terrain *terrain, const holm_capsule *shape);

typedef struct {
    holm_point point;  /* on the ground */
    holm_point normal; /* of unit length, out of the ground */
    double depth;      /* metres along the normal */
} holm_contact;

/* The deepest `capacity` contacts, deepest first: one wherever the ground is locally nearest to an
 * end of the shape or to its side. A shape whose axis is in the ground gets one, the way out. */
HOLM_API holm_answer holm_contacts(const holm_terrain *terrain, const holm_capsule *shape,
                                   holm_contact *contacts, size_t capacity, size_t *count);

typedef struct {
    holm_point point;
    holm_point normal; /* of unit length: towards the position, or away from it if that is inside */
    double distance;   /* negative inside the ground */
} holm_closest;

/* The nearest point of the surface, if it is within `max_distance`, which may be infinite. */
HOLM_API holm_answer holm_closest_point(const holm_terrain *terrain, holm_point position,
                                        double max_distance, holm_closest *closest);

typedef struct {
    holm_point min, max;
} holm_box;

/* A cell's ground is parts 0 and 1. A block has two more for each wall that goes down from it: on
 * its sides toward −x, +z, +x and −z, in that order. */
enum { HOLM_MAX_PARTS = 10 };

typedef struct {
    holm_point corners[3]; /* counter-clockwise from outside the ground */
    int32_t column, row;   /* of its cell */
    int32_t part;          /* which of the cell's triangles; with those two, a stable name */
    /* Bit i is set if the edge from corner i to the next is a ridge or a rim, in any part. The
     * others are flat or in a valley, and a contact on one should take the triangle's normal. */
    uint32_t sharp_edges;
} holm_triangle;

/* The triangles that touch a box, whose sides may be infinite. `count` gets how many there are, and
 * up to `capacity` are written. If part of the box is not loaded, so is the answer, and the
 * triangles are those of the rest. */
HOLM_API holm_answer holm_triangles_in(const holm_terrain *terrain, holm_box box,
                                       holm_triangle *triangles, size_t capacity, size_t *count);

/* A rectangle on the map, or the ellipse inside it. */
typedef struct {
    double x, z;                 /* its centre */
    double width, length;        /* metres; both 0 is a point */
    double forward_x, forward_z; /* the way that its length runs; both 0 means +z */
    bool is_round;
} holm_footprint;

/* The highest and the lowest ground under a footprint: where it would rest, and how deep a
 * foundation must go. The top of a block counts even if the outline only touches it. `lowest` may
 * be NULL. */
HOLM_API holm_answer holm_support(const holm_terrain *terrain, const holm_footprint *outline,
                                  holm_point *highest, holm_point *lowest);

typedef struct {
    holm_point point;  /* under the middle of all the wheels */
    holm_point normal; /* the vehicle's up */
    int supports;      /* wheels that are over ground */
} holm_tilt;

/* The plane that equal springs at these positions would settle on. Their y is not used. Wheels in
 * one line give no roll. */
HOLM_API holm_answer holm_tilt_on(const holm_terrain *terrain, const holm_point *wheels,
                                  size_t count, holm_tilt *tilt);

#endif
