/* Questions about the surface, answered on its real triangles: on blocks, tops and walls.
 *
 * Queries allocate nothing and run on any number of threads between changes. A batch gives the
 * same bits as single calls, several times faster. Input that is not finite is a miss. */
#ifndef HOLM_QUERY_H
#define HOLM_QUERY_H

#include "holm/terrain.h"

typedef enum { HOLM_MISS, HOLM_HIT, HOLM_NOT_LOADED } holm_answer;

/* A segment. Both ends belong to it, so one that starts or ends on the ground touches it. */
typedef struct {
    holm_point from, to;
} holm_ray;

/* Unless the answer is HOLM_HIT, the fraction is 1 and the rest is zero. */
typedef struct {
    holm_answer answer;
    bool underside;  /* the ray came from below, or from inside a block */
    double fraction; /* 0 at `from`, 1 at `to` */
    holm_point point;
    holm_point normal; /* of unit length. A ray's is the triangle's: outward, from inside too */
    double depth;      /* metres, for a shape that starts inside the ground; see holm_sweep */
} holm_hit;

/* Unless the answer is HOLM_HIT, the rest is zero. */
typedef struct {
    holm_answer answer;
    int material;      /* the cell's strongest layer; the lowest index on a tie */
    double y;          /* metres */
    holm_point normal; /* the triangle's, of unit length */
    double slope;      /* rise over run: 0 is level, 1 is 45° */
    float colour[3];   /* sRGB from 0 to 1, bilinear between cell centres; a block's own */
} holm_surface;

/* The terrain's outer edge and a hole's rim are ground. A point on a border between blocks is on
 * the highest. `y` is written only on a hit. */
HOLM_API holm_answer holm_height(const holm_terrain *terrain, double x, double z, double *y);

/* Height, normal, slope, material and colour at a point. */
HOLM_API holm_answer holm_surface_at(const holm_terrain *terrain, double x, double z,
                                     holm_surface *surface);

/* The same with the colour left 0. It is quicker, and needs no cell but the point's own. */
HOLM_API holm_answer holm_slope_at(const holm_terrain *terrain, double x, double z,
                                   holm_surface *surface);

/* The nearest hit. A ray may start anywhere. */
HOLM_API holm_answer holm_cast_ray(const holm_terrain *terrain, const holm_ray *ray, holm_hit *hit);

/* Line of sight: the answer that holm_cast_ray would give, sooner. HOLM_MISS means clear. */
HOLM_API holm_answer holm_ray_blocked(const holm_terrain *terrain, const holm_ray *ray);

/* Fills the y of each point that is over ground, and leaves the others. `answers` may be NULL. */
HOLM_API void holm_heights(const holm_terrain *terrain, holm_point *points, holm_answer *answers,
                           size_t count);
HOLM_API void holm_surfaces(const holm_terrain *terrain, const holm_point *points,
                            holm_surface *surfaces, size_t count);
HOLM_API void holm_slopes(const holm_terrain *terrain, const holm_point *points,
                          holm_surface *surfaces, size_t count);
HOLM_API void holm_cast_rays(const holm_terrain *terrain, const holm_ray *rays, holm_hit *hits,
                             size_t count);
HOLM_API void holm_rays_blocked(const holm_terrain *terrain, const holm_ray *rays,
                                holm_answer *answers, size_t count);

#endif
