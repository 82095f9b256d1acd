/* Blocks, as a style of chunks. */
#include "chunks.h"

#include "holm/blocks.h"

static bool mesh_blocks(const holm_terrain *terrain, const holm_chunk_def *chunk, holm_mesh *mesh,
                        holm_error *error) {
    holm_block_mesh_def def = {chunk->cells, chunk->relative_to, chunk->short_indices,
                               .level = chunk->level};
    holm_block_groups list;
    if (!holm_make_block_mesh(terrain, &def, mesh, &list, error))
        return false;
    for (const holm_block_group *group = list.groups; group < list.groups + list.count; group++) {
        uint8_t *colours = mesh->colours + 4 * (size_t)group->first_vertex;
        for (size_t i = 0; i < group->vertex_count; i++)
            colours[4 * i + 3] = (uint8_t)group->layer;
    }
    return true;
}

const chunk_style holm_gl_block_chunks = {mesh_blocks, holm_stale_chunks, HOLM_MOST_BLOCK_VERTICES,
                                          HOLM_MOST_BLOCK_INDICES, HOLM_MAX_LEVELS};
