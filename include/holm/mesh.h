/* Triangles for smooth terrain: one flat patch that a shader displaces, or finished chunks. Blocks
 * are refused here, and have holm/blocks.h. Cell maps have holm/lattice.h.
 *
 * Level 0 has two triangles for each cell, and each level above doubles the squares' side. Every
 * level keeps all the vertices of its outline, so any two meet without cracks. Triangles are
 * counter-clockwise from above. */
#ifndef HOLM_MESH_H
#define HOLM_MESH_H

#include "holm/terrain.h"

enum { HOLM_PATCH_SIZE = 256, HOLM_MAX_LEVELS = 6 };

typedef struct {
    int32_t size; /* cells a side: 256, 128, 64 or 32; 0 means 256, or 128 with short indices */
    holm_diagonal diagonal;
    bool short_indices; /* uint16_t instead of uint32_t */
} holm_patch_mesh_def;

/* All levels share one grid of vertices, and their indices follow one another in one array. */
typedef struct {
    int32_t size;
    int level_count;
    uint32_t vertex_count, index_count;
    struct {
        uint32_t first_index, index_count;
    } levels[HOLM_MAX_LEVELS];
} holm_patch_mesh;

/* Fills `mesh`, and whichever arrays are not NULL: call once for the counts, then with room.
 * A vertex is a column and a row, from 0 to size, so `vertices` holds 2·vertex_count values. */
HOLM_API bool holm_make_patch_mesh(const holm_patch_mesh_def *def, holm_patch_mesh *mesh,
                                   uint16_t *vertices, void *indices, holm_error *error);

typedef struct {
    holm_rect cells;        /* any rectangle; all zero means the whole of a bounded terrain */
    int level;              /* below HOLM_MAX_LEVELS */
    holm_point relative_to; /* subtracted from every position */
    bool short_indices;     /* uint16_t; 128×128 cells always fit */
} holm_chunk_def;

/* The caller's arrays, of which any may be NULL. With none, a call only counts. */
typedef struct {
    float *positions; /* x, y, z */
    float *normals;   /* x, y, z: smooth, and the same in every chunk that shares the vertex */
    uint8_t *colours; /* sRGB and 255, as holm_surface_at gives them */
    float *uvs; /* from 0 to 1 across the whole terrain, or across the chunk if that is endless */
    int32_t *samples; /* the column and row that the vertex stands on */
    void *indices;
    /* (columns + 1)·(rows + 1) vertices and 6·columns·rows indices are always enough. */
    size_t vertex_capacity, index_capacity;
    size_t vertex_count, index_count; /* written by the call */
} holm_mesh;

/* A finished mesh, with the exact outline of each hole at every level. The cells next to the
 * rectangle must be loaded too, unless the terrain is endless: then none need be. On a cell map
 * this is holm_make_lattice, with its bounds. */
HOLM_API bool holm_make_chunk(const holm_terrain *terrain, const holm_chunk_def *def,
                              holm_mesh *mesh, holm_error *error);

typedef struct {
    int level;
    double error; /* the greatest vertical distance from the true surface, anywhere, in metres */
} holm_chunk_level;

/* The coarsest level at which a chunk of these cells is within `max_error` metres. Cell maps are
 * refused. */
HOLM_API bool holm_choose_level(const holm_terrain *terrain, holm_rect cells, double max_error,
                                holm_chunk_level *chosen, holm_error *error);

#endif
