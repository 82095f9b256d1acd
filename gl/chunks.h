/* Terrain that is drawn from finished meshes, one for each square chunk of cells. */
#ifndef HOLM_CHUNKS_H
#define HOLM_CHUNKS_H

#include "renderer.h"

/* All that is particular to a style of terrain, but for its fragment shader. */
typedef struct {
    /* Fills positions, normals, colours and indices. A colour's fourth byte is for the shader. Each
     * level doubles the side of what is drawn as one cell, and any two levels must meet. */
    bool (*mesh)(const holm_terrain *terrain, const holm_chunk_def *def, holm_mesh *mesh,
                 holm_error *error);
    /* The highest ground of some cells, in metres, or false if they are not loaded. `scratch` has
     * room for their samples. */
    bool (*find_top)(const holm_gl *gl, holm_rect cells, void *scratch, double *top);
    size_t most_vertices, most_indices; /* for each corner of a chunk's cells */
    int largest_chunk;                  /* cells a side */
    bool has_props;
} chunk_style;

extern const chunk_style holm_gl_block_chunks, holm_gl_lattice_chunks;

/* Makes no mesh yet. */
bool holm_gl_create_chunks(holm_gl *gl, const chunk_style *style, holm_error *error);
void holm_gl_release_chunks(holm_gl *gl);

/* Notes which chunks the terrain's changes have made stale. */
bool holm_gl_follow_chunks(holm_gl *gl, holm_error *error);

/* Meshes and uploads what a frame needs and does not have. */
bool holm_gl_fill_chunks(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame,
                         holm_gl_stats *stats, holm_error *error);

/* Draws those in view with the program in use. */
void holm_gl_draw_chunks(const holm_gl *gl, GLuint program, const holm_camera *camera,
                         holm_gl_stats *stats);

/* Likewise, with an instance program. */
void holm_gl_draw_props(const holm_gl *gl, GLuint program, const holm_camera *camera,
                        holm_gl_stats *stats);

#endif
