/* What a cell map looks like: the mesh of its ground, its props, and an image of its cells for
 * shaders. Rectangles count map cells. Each must be loaded, and its neighbours need not be. All
 * zero means the whole map. docs/cell-meshes.md says more. */
#ifndef HOLM_LATTICE_H
#define HOLM_LATTICE_H

#include "holm/cells.h"
#include "holm/instances.h"

/* For each of a chunk's (columns + 1)·(rows + 1) corners, this many are always enough. */
enum { HOLM_MOST_LATTICE_VERTICES = 9, HOLM_MOST_LATTICE_INDICES = 54 };

/* Chunks meet with no cracks and no T-junctions, whatever their levels and however they merge. */
typedef struct {
    holm_rect cells;
    holm_point relative_to; /* subtracted from every position */
    bool short_indices;     /* uint16_t; 84×84 cells always fit */
    bool merge; /* flat ground of one colour takes fewer triangles, and looks the same */
    /* For the distance, and below HOLM_MAX_LEVELS. 0 is the true surface; above that, each square
     * of 2^(level − 1) cells is a fan. */
    int level;
} holm_lattice_def;

/* Fills whichever of the mesh's arrays are not NULL; with none, it only counts. Triangles are
 * counter-clockwise from above, and `samples` count quarters of a cell. */
HOLM_API bool holm_make_lattice(const holm_terrain *terrain, const holm_lattice_def *def,
                                holm_mesh *mesh, holm_error *error);

enum { HOLM_MOST_CELL_PROPS = 3 }; /* instances on one cell: a volcano, its crater and a ring */

typedef struct {
    holm_instance *instances; /* the caller's; NULL only counts */
    size_t capacity;
    size_t count, shape_counts[HOLM_SHAPE_COUNT]; /* written by the call */
} holm_props;

/* By shape, so that each shape is one instanced draw, and within a shape row by row. */
HOLM_API bool holm_list_props(const holm_terrain *terrain, holm_rect cells, holm_point relative_to,
                              holm_props *props, holm_error *error);

enum {
    HOLM_TEXEL_SUNKEN = 1,
    HOLM_TEXEL_BLOCKS_WALKING = 2,
    HOLM_TEXEL_PROP = 4,    /* its kind has one */
    HOLM_TEXEL_PEAK = 8,    /* a mountain or a volcano with eight such neighbours */
    HOLM_TEXEL_PORTAL = 16, /* by its kind, or by has_portal */
    HOLM_TEXEL_HOLE = 32
};

/* Four bytes a cell, row by row: its kind, its variant, its HOLM_TEXEL_ flags, and 255. */
HOLM_API bool holm_make_cell_image(const holm_terrain *terrain, holm_rect cells, uint8_t *texels,
                                   holm_error *error);

#endif
