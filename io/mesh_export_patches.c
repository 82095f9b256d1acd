/* The parts of a smooth mesh or a lattice: its patches, which share their border vertices. */
#include "mesh_export.h"

#include "holm/lattice.h"

enum {
    MOST_VERTICES = PATCH_SAMPLES * PATCH_SAMPLES,
    MOST_INDICES = 6 * PATCH_CELLS * PATCH_CELLS
};

static const uint32_t UNNUMBERED = UINT32_MAX;

typedef struct {
    float positions[3 * MOST_VERTICES], normals[3 * MOST_VERTICES], uvs[2 * MOST_VERTICES];
    int32_t samples[2 * MOST_VERTICES];
    uint32_t numbers[MOST_VERTICES], indices[MOST_INDICES];
    uint8_t colours[4 * MOST_VERTICES];
    /* The numbers of the vertices on the lines between patches: those before and after this row of
     * them, and left and right of this one. */
    uint32_t on_rows[2][HOLM_MAX_SIDE], on_columns[2][PATCH_SAMPLES];
    uint8_t levels[]; /* of each patch */
} workspace;

/* NULL for a vertex that no other patch has. */
static uint32_t *shared_number(workspace *space, holm_rect cells, const int32_t *sample) {
    int column = sample[0], row = sample[1];
    if (row == cells.row || row == cells.row + cells.rows)
        return &space->on_rows[(patch_of(cells.row) + (row != cells.row)) & 1][column];
    if (column == cells.column || column == cells.column + cells.columns)
        return &space->on_columns[(patch_of(cells.column) + (column != cells.column)) & 1]
                                 [row - cells.row];
    return NULL;
}

static void forget_old_borders(holm_mesher *work, holm_rect cells) {
    workspace *space = work->space;
    holm_rect all = work->exporter->cells;
    for (int side = 0; side < 2; side++) {
        if (cells.column == all.column && (side || cells.row == all.row))
            memset(space->on_rows[(patch_of(cells.row) + side) & 1] + all.column, UINT8_MAX,
                   (size_t)(all.columns + 1) * sizeof(uint32_t));
        if (side || cells.column == all.column)
            memset(space->on_columns[(patch_of(cells.column) + side) & 1], UINT8_MAX,
                   sizeof space->on_columns[0]);
    }
}

/* Gives how many are new. */
static size_t number_vertices(holm_mesher *work, holm_rect cells, const holm_mesh *mesh) {
    workspace *space = work->space;
    uint64_t next = work->totals.all.vertices;
    forget_old_borders(work, cells);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t *shared = shared_number(space, cells, mesh->samples + 2 * i);
        space->numbers[i] = shared && *shared != UNNUMBERED ? *shared : (uint32_t)next++;
        if (shared)
            *shared = space->numbers[i];
    }
    return (size_t)(next - work->totals.all.vertices);
}

/* Across the textures that the same area exports, which are rounded up to whole blocks. */
static void map_to_textures(holm_rect texels, holm_mesh *mesh, float *uvs) {
    for (size_t i = 0; i < 2 * mesh->vertex_count; i += 2) {
        uvs[i] = (float)(mesh->samples[i] - texels.column) / (float)texels.columns;
        uvs[i + 1] = (float)(mesh->samples[i + 1] - texels.row) / (float)texels.rows;
    }
    mesh->uvs = uvs;
}

static bool choose_level(const holm_mesher *work, holm_rect cells, uint8_t *level,
                         holm_error *error) {
    holm_exporter *exporter = work->exporter;
    holm_chunk_level chosen = {exporter->flat_level, 0};
    if (exporter->def.simplify && !exporter->is_cell_map &&
        !holm_choose_level(exporter->terrain, cells, exporter->def.max_error, &chosen, error))
        return false;
    *level = (uint8_t)chosen.level;
    exporter->report.mesh_error = max_double(chosen.error, exporter->report.mesh_error);
    return true;
}

static bool make_mesh(const holm_exporter *exporter, holm_rect cells, int level, holm_mesh *mesh,
                      holm_error *error) {
    holm_point offset = exporter->report.mesh_offset;
    if (!exporter->is_cell_map)
        return holm_make_chunk(exporter->terrain, &(holm_chunk_def){cells, level, offset, false},
                               mesh, error);
    holm_lattice_def def = {map_cells_of(cells), offset, .merge = exporter->def.simplify};
    return holm_make_lattice(exporter->terrain, &def, mesh, error);
}

static bool visit_patch(holm_mesher *work, int index, holm_error *error) {
    holm_exporter *exporter = work->exporter;
    workspace *space = work->space;
    bool is_writing = work->is_writing;
    holm_rect cells = cells_of_piece(work, index);
    if (!load_part(exporter, cells, error) ||
        (!is_writing && !choose_level(work, cells, &space->levels[index], error)))
        return false;
    holm_mesh_part part = {{.positions = space->positions,
                            .samples = space->samples,
                            .vertex_capacity = MOST_VERTICES,
                            .index_capacity = MOST_INDICES},
                           .numbers = space->numbers};
    part.mesh.indices = is_writing ? space->indices : NULL;
    if (is_writing && work->format->has_shading && !exporter->is_flat) {
        part.mesh.normals = space->normals;
        part.mesh.colours = space->colours;
    }
    if (!make_mesh(exporter, cells, space->levels[index], &part.mesh, error))
        return false;
    if (part.mesh.normals)
        map_to_textures(exported_texels(exporter), &part.mesh, space->uvs);
    return holm_add_part(work, part, number_vertices(work, cells, &part.mesh), error);
}

holm_mesh_source holm_patch_source(holm_rect cells) {
    holm_rect patches = patches_of(cells);
    return (holm_mesh_source){patches, sizeof(workspace) + area_of(patches), visit_patch};
}
