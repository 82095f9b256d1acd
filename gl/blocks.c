/* Blocks, as a style of chunks. */
#include "chunks.h"

#include "holm/blocks.h"
#include "terrain/rect.h"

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

static bool find_top(const holm_gl *gl, holm_rect cells, void *scratch, double *top) {
    const holm_settings *settings = &gl->info.settings;
    uint16_t *samples = scratch;
    bool is_loaded = holm_read_samples(gl->terrain, cells, samples, NULL);
    int highest = 0;
    for (size_t i = 0; is_loaded && i < area_of(cells); i++)
        highest = max_int(highest, samples[i]);
    *top = settings->height_offset + (highest - HOLM_ZERO_SAMPLE) * settings->height_step;
    return is_loaded;
}

const chunk_style holm_gl_block_chunks = {mesh_blocks, find_top, HOLM_MOST_BLOCK_VERTICES,
                                          HOLM_MOST_BLOCK_INDICES, .largest_chunk = 128};
