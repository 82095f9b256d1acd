/* One mesh of an area, made a piece at a time: once to count it, and once to write it. */
#ifndef HOLM_MESH_EXPORT_H
#define HOLM_MESH_EXPORT_H

#include "export.h"
#include "holm/mesh.h"

#include <string.h>

/* Of blocks: each layer's tops, and then each layer's sides. Other ground is all in the first, and
 * a cell map's props are in the second. */
enum { GROUND_GROUP, PROPS_GROUP };
enum { MESH_GROUPS = 2 * HOLM_MAX_LAYERS, GROUP_NAME_SIZE = HOLM_NAME_SIZE + 8 };

static inline const holm_layer *layer_of_group(const holm_exporter *exporter, int group) {
    return &exporter->info.settings.layers[group % HOLM_MAX_LAYERS];
}

static inline void name_group(const holm_exporter *exporter, int group, char *name) {
    if (!exports_blocks(exporter))
        snprintf(name, GROUP_NAME_SIZE, "%s", group == PROPS_GROUP ? "props" : "ground");
    else
        snprintf(name, GROUP_NAME_SIZE, "%s_%s", layer_of_group(exporter, group)->name,
                 group < HOLM_MAX_LAYERS ? "top" : "side");
}

typedef struct {
    uint64_t vertices, indices;
    float low[3], high[3];
} holm_mesh_amount;

typedef struct {
    holm_mesh mesh;          /* its indices are its own */
    const uint32_t *numbers; /* each vertex's index in the whole */
    int group;
    uint64_t vertices_before; /* in the whole */
    holm_mesh_amount group_before;
} holm_mesh_part;

/* Whether no earlier part had this vertex. New ones are numbered in their order. */
static inline bool is_new_vertex(const holm_mesh_part *part, size_t vertex) {
    return part->numbers[vertex] >= part->vertices_before;
}

typedef struct {
    holm_mesh_amount all, groups[MESH_GROUPS]; /* only groups have bounds */
} holm_mesh_totals;

typedef struct {
    /* Writes what comes before the parts, or refuses a mesh that the format cannot hold. */
    bool (*begin)(holm_exporter *exporter, const holm_mesh_totals *totals, void *context,
                  holm_error *error);
    /* False if a write failed. */
    bool (*write)(holm_exporter *exporter, const holm_mesh_part *part, void *context);
    void *context;
    bool has_shading; /* normals, colours and, but for blocks, UVs */
} holm_mesh_format;

bool holm_write_mesh(holm_exporter *exporter, const holm_mesh_format *format, holm_error *error);

typedef struct {
    holm_exporter *exporter;
    const holm_mesh_format *format;
    holm_rect pieces;        /* the source's */
    bool is_writing;         /* otherwise parts need only their positions and counts */
    holm_mesh_totals totals; /* so far */
    void *space;             /* the source's */
} holm_mesher;

/* Where a style's parts come from. */
typedef struct {
    holm_rect pieces; /* counted in pieces, and visited row by row */
    size_t space_size;
    bool (*visit)(holm_mesher *work, int piece, holm_error *error);
} holm_mesh_source;

holm_mesh_source holm_patch_source(holm_rect cells);
holm_mesh_source holm_block_source(holm_rect cells);
holm_mesh_source holm_cell_map_source(holm_rect cells);

/* The exported cells of one patch, counted from the first that has any. */
static inline holm_rect cells_of_piece(const holm_mesher *work, int piece) {
    holm_rect patches = work->pieces;
    holm_rect whole = {(patches.column + piece % patches.columns) * PATCH_CELLS,
                       (patches.row + piece / patches.columns) * PATCH_CELLS, PATCH_CELLS,
                       PATCH_CELLS};
    return holm_intersect(whole, work->exporter->cells);
}

/* Fills in what came before the part, and counts or writes it. */
bool holm_add_part(holm_mesher *work, holm_mesh_part part, size_t new_vertices, holm_error *error);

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
