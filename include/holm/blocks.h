/* Triangles for block terrain, in chunks that meet with no cracks and no T-junctions. They are
 * counter-clockwise from outside. docs/block-meshes.md describes their shape. */
#ifndef HOLM_BLOCKS_H
#define HOLM_BLOCKS_H

#include "holm/mesh.h"

/* For each of a chunk's (columns + 1)·(rows + 1) corners, this many are always enough. */
enum { HOLM_MOST_BLOCK_VERTICES = 30, HOLM_MOST_BLOCK_INDICES = 72 };

/* Chunks that are to meet must agree on everything from `within` down. */
typedef struct {
    holm_rect cells;        /* any rectangle; all zero means the whole terrain */
    holm_point relative_to; /* subtracted from every position */
    bool short_indices;     /* uint16_t; 32×32 blocks always fit */
    /* For the distance, and below HOLM_MAX_LEVELS: each square of 2^level blocks is drawn as its
     * highest, with no bevel. Walls still close the steps between chunks of different levels. */
    int level;
    holm_rect within; /* blocks outside it count as holes; all zero means the whole terrain */
    double bevel;     /* as a share of a block's shorter side, up to 0.25; 0 means 0.05 */
    double band; /* how far a top's layer runs down a wall of another, likewise; 0 means 0.15 */
    bool no_bevel, no_band;
    const uint8_t *risers; /* for each layer, that of its walls; NULL means holm_default_riser */
} holm_block_mesh_def;

/* Triangles of one material, and the vertices that only they use. */
typedef struct {
    int layer;    /* to draw them with */
    bool is_side; /* walls and bands; otherwise tops and their bevels */
    uint32_t first_vertex, vertex_count, first_index, index_count;
} holm_block_group;

/* All tops and then all sides, each by rising layer. None is empty. */
typedef struct {
    int count;
    holm_block_group groups[2 * HOLM_MAX_LAYERS];
} holm_block_groups;

/* Fills whichever of the mesh's positions, normals, colours and indices are not NULL; with none, it
 * only counts. A vertex has its group's colour. There are no UVs or samples, since materials are
 * mapped from world position. Neighbours that are not loaded count as holes. `groups` may be NULL.
 */
HOLM_API bool holm_make_block_mesh(const holm_terrain *terrain, const holm_block_mesh_def *def,
                                   holm_mesh *mesh, holm_block_groups *groups, holm_error *error);

/* The layer of the walls under a layer, going by names: dirt under what grows and under roads, and
 * stone under snow, ash and lava, or for want of dirt. Otherwise it is the layer itself. */
HOLM_API int holm_default_riser(const holm_settings *settings, int layer);

/* A mesh depends on its blocks, or its map cells, and on those that touch them. This gives the
 * chunks that a holm_change's cells make stale, counted in chunks of `size` cells a side from cell
 * (0, 0). */
HOLM_API holm_rect holm_stale_chunks(const holm_terrain *terrain, holm_rect changed, int32_t size);

#endif
