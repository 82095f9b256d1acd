/* The parts of a mesh of blocks: each group of each chunk. They share no vertices. */
#include "mesh_export.h"

#include "holm/blocks.h"
#include "terrain/rect.h"

enum { CHUNK = 64, MOST_CORNERS = (CHUNK + 1) * (CHUNK + 1) };
enum {
    MOST_VERTICES = MOST_CORNERS * HOLM_MOST_BLOCK_VERTICES,
    MOST_INDICES = MOST_CORNERS * HOLM_MOST_BLOCK_INDICES
};

static const double BEVEL = 0.05;

typedef struct {
    float positions[3 * MOST_VERTICES], normals[3 * MOST_VERTICES];
    uint32_t numbers[MOST_VERTICES], indices[MOST_INDICES];
    uint8_t colours[4 * MOST_VERTICES];
} workspace;

/* Makes the group's indices its own. */
static holm_mesh_part part_of(const holm_mesher *work, const holm_mesh *mesh,
                              holm_block_group group) {
    workspace *space = work->space;
    size_t first = group.first_vertex;
    holm_mesh_part part = {{.positions = mesh->positions + 3 * first,
                            .normals = mesh->normals ? mesh->normals + 3 * first : NULL,
                            .colours = mesh->colours ? mesh->colours + 4 * first : NULL,
                            .indices = space->indices + group.first_index,
                            .vertex_count = group.vertex_count,
                            .index_count = group.index_count},
                           space->numbers,
                           .group = group.layer + (group.is_side ? HOLM_MAX_LAYERS : 0)};
    for (size_t i = 0; i < group.vertex_count; i++)
        space->numbers[i] = (uint32_t)(work->totals.all.vertices + i);
    for (size_t i = 0; mesh->indices && i < group.index_count; i++)
        space->indices[group.first_index + i] -= group.first_vertex;
    return part;
}

static bool visit_chunk(holm_mesher *work, int index, holm_error *error) {
    holm_exporter *exporter = work->exporter;
    workspace *space = work->space;
    holm_rect all = exporter->cells;
    int across = work->pieces.columns;
    holm_rect whole = {all.column + index % across * CHUNK, all.row + index / across * CHUNK, CHUNK,
                       CHUNK};
    /* A bevel and a band are for looks, so a bare shape has neither. */
    bool is_shaded = work->format->has_shading;
    holm_block_mesh_def def = {holm_intersect(whole, all),
                               exporter->report.mesh_offset,
                               .within = all,
                               .bevel = BEVEL,
                               .no_bevel = !is_shaded || exporter->def.simplify,
                               .no_band = !is_shaded};
    const holm_settings *settings = &exporter->info.settings;
    exporter->report.mesh_error =
        def.no_bevel ? 0 : BEVEL * min_double(settings->spacing_x, settings->spacing_z);
    holm_mesh mesh = {.positions = space->positions,
                      .normals = work->is_writing && is_shaded ? space->normals : NULL,
                      .colours = work->is_writing && is_shaded ? space->colours : NULL,
                      .indices = work->is_writing ? space->indices : NULL,
                      .vertex_capacity = MOST_VERTICES,
                      .index_capacity = MOST_INDICES};
    holm_block_groups list;
    bool ok = load_part(exporter, def.cells, error) &&
              holm_make_block_mesh(exporter->terrain, &def, &mesh, &list, error);
    for (int i = 0; ok && i < list.count; i++)
        ok = holm_add_part(work, part_of(work, &mesh, list.groups[i]), list.groups[i].vertex_count,
                           error);
    return ok;
}

holm_mesh_source holm_block_source(holm_rect cells) {
    return (holm_mesh_source){{0, 0, divide_up(cells.columns, CHUNK), divide_up(cells.rows, CHUNK)},
                              sizeof(workspace),
                              visit_chunk};
}
