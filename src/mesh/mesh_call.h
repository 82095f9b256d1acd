/* What every mesher checks of its caller. */
#ifndef HOLM_MESH_CALL_H
#define HOLM_MESH_CALL_H

#include "base/error.h"
#include "base/point.h"
#include "holm/mesh.h"
#include "mesh/indices.h"
#include "terrain/terrain.h"

static inline bool check_smooth(const holm_terrain *terrain, holm_error *error) {
    if (!terrain)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain is NULL");
    if (is_cell_map(terrain))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "this is for smooth terrain; holm_make_lattice meshes a cell map");
    return !is_blocks(terrain) ||
           FAIL(error, HOLM_ERROR_ARGUMENT,
                "this is for smooth terrain; holm_make_block_mesh meshes blocks");
}

static inline bool check_mesh_call(const holm_mesh *mesh, holm_point relative_to, int level,
                                   holm_error *error) {
    if (!mesh || !is_finite_point(relative_to))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the mesh is NULL, or relative_to is not finite");
    return (unsigned)level < HOLM_MAX_LEVELS ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "a level is from 0 to %d, not %d", HOLM_MAX_LEVELS - 1,
                level);
}

static inline bool check_not_whole(const holm_terrain *terrain, holm_rect cells,
                                   holm_error *error) {
    return !(is_endless(terrain) && is_unset(cells)) ||
           FAIL(error, HOLM_ERROR_ARGUMENT,
                "cells that are all zero mean the whole terrain, and this one is endless; name a "
                "rectangle");
}

/* Only an endless terrain gives ground that is not in memory, through the public reads. */
static inline bool any_absent(const holm_terrain *terrain, holm_rect patches) {
    for (int i = 0; is_endless(terrain) && i < (int)area_of(patches); i++) {
        if (!patch_in(terrain, patches, i)->samples)
            return true;
    }
    return false;
}

static inline bool any_holes(const holm_terrain *terrain, holm_rect patches) {
    for (int i = 0; i < (int)area_of(patches); i++) {
        if (patch_in(terrain, patches, i)->holes)
            return true;
    }
    return false;
}

static inline void put_floats(float *to, holm_point point) {
    to[0] = (float)point.x;
    to[1] = (float)point.y;
    to[2] = (float)point.z;
}

/* The next array in one block of scratch memory. NULL with no memory, or for no items. */
static inline void *carve(uint8_t *memory, uint64_t *used, uint64_t count, size_t size) {
    uint64_t start = *used;
    *used += heap_cost(count * size);
    return memory && count ? memory + start : NULL;
}

static inline bool wants_vertices(const holm_mesh *mesh) {
    return mesh->positions || mesh->normals || mesh->colours || mesh->uvs || mesh->samples;
}

/* Sets the mesh's counts, if it can hold that much. `always_fits` is a size of chunk. */
static inline bool claim_room(holm_mesh *mesh, size_t vertices, size_t indices, bool short_indices,
                              const char *always_fits, holm_error *error) {
    if (short_indices && vertices > MOST_SHORT_VERTICES)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "%zu vertices do not fit 16-bit indices; use chunks of %s", vertices,
                    always_fits);
    if ((wants_vertices(mesh) && vertices > mesh->vertex_capacity) ||
        (mesh->indices && indices > mesh->index_capacity))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the chunk has %zu vertices and %zu indices, and there is room for %zu and %zu",
                    vertices, indices, mesh->vertex_capacity, mesh->index_capacity);
    mesh->vertex_count = vertices;
    mesh->index_count = indices;
    return true;
}

#endif
