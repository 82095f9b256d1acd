/* The flat mesh that every patch shares. */
#include "base/error.h"
#include "mesh/indices.h"
#include "mesh/tessellate.h"

bool holm_check_patch_size(int size, holm_error *error) {
    return size == 256 || size == 128 || size == 64 || size == 32 ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "a patch's size is 256, 128, 64 or 32, not %d", size);
}

bool holm_make_patch_mesh(const holm_patch_mesh_def *def, holm_patch_mesh *mesh, uint16_t *vertices,
                          void *indices, holm_error *error) {
    const holm_patch_mesh_def defaults = {0};
    def = def ? def : &defaults;
    int size = def->size ? def->size : def->short_indices ? PATCH_CELLS / 2 : PATCH_CELLS;
    if (!mesh || (unsigned)def->diagonal > HOLM_DIAGONAL_ALTERNATING)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the mesh is NULL, or the diagonal is unknown");
    if (!holm_check_patch_size(size, error))
        return false;
    int vertex_count = (size + 1) * (size + 1);
    if (def->short_indices && vertex_count > MOST_SHORT_VERTICES)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "%d vertices do not fit 16-bit indices; use a size of 128 or less",
                    vertex_count);

    *mesh = (holm_patch_mesh){
        .size = size, .level_count = levels_of_patch(size), .vertex_count = (uint32_t)vertex_count};
    for (int i = 0; vertices && i < vertex_count; i++) {
        *vertices++ = (uint16_t)(i % (size + 1));
        *vertices++ = (uint16_t)(i / (size + 1));
    }
    index_writer out = {.indices = indices, .is_short = def->short_indices};
    for (int level = 0; level < mesh->level_count; level++) {
        holm_tessellation shape = {{0, 0, size, size}, level, def->diagonal, NULL, size};
        holm_tessellate(&shape, write_indices, &out);
        mesh->levels[level].first_index = mesh->index_count;
        mesh->levels[level].index_count = (uint32_t)out.count - mesh->index_count;
        mesh->index_count = (uint32_t)out.count;
    }
    return true;
}
