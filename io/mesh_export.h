/* One mesh of an area, made a patch at a time, in which patches share their border vertices. */
#ifndef HOLM_MESH_EXPORT_H
#define HOLM_MESH_EXPORT_H

#include "export.h"
#include "holm/mesh.h"

#include <string.h>

typedef struct {
    holm_mesh mesh;          /* its indices are its own */
    const uint32_t *numbers; /* each vertex's index in the whole */
    uint64_t vertices_before, indices_before;
} holm_mesh_part;

/* Whether no earlier part had this vertex. New ones are numbered in their order. */
static inline bool is_new_vertex(const holm_mesh_part *part, size_t vertex) {
    return part->numbers[vertex] >= part->vertices_before;
}

typedef struct {
    uint64_t vertices, indices;
    float low[3], high[3];
} holm_mesh_totals;

typedef struct {
    /* Writes what comes before the parts, or refuses a mesh that the format cannot hold. */
    bool (*begin)(holm_exporter *exporter, const holm_mesh_totals *totals, void *context,
                  holm_error *error);
    /* False if a write failed. */
    bool (*write)(holm_exporter *exporter, const holm_mesh_part *part, void *context);
    void *context;
    bool has_shading; /* normals, colours and UVs */
} holm_mesh_format;

bool holm_write_mesh(holm_exporter *exporter, const holm_mesh_format *format, holm_error *error);

/* Gathers small pieces for one fwrite. */
typedef struct {
    FILE *file;
    size_t size;
    uint8_t bytes[1 << 16];
} holm_batch;

static inline bool flush_batch(holm_batch *batch) {
    fwrite(batch->bytes, 1, batch->size, batch->file);
    batch->size = 0;
    return !ferror(batch->file);
}

/* Where up to `size` bytes can go. The caller adds what it wrote to the batch's size. */
static inline uint8_t *make_room(holm_batch *batch, size_t size) {
    if (batch->size + size > sizeof batch->bytes)
        flush_batch(batch);
    return batch->bytes + batch->size;
}

static inline void add_to_batch(holm_batch *batch, const void *bytes, size_t size) {
    memcpy(make_room(batch, size), bytes, size);
    batch->size += size;
}

#endif
