/* The parts of a cell map's mesh: the ground of every patch, and after that the props of each. */
#include "mesh_export.h"

#include "holm/lattice.h"

enum { MAP_SIDE = PATCH_CELLS >> MAP_SHIFT, PROPS_AT_ONCE = 256 };
enum { MOST_VERTICES = PROPS_AT_ONCE * HOLM_MOST_SHAPE_VERTICES };

typedef struct {
    holm_instance props[MAP_SIDE * MAP_SIDE * HOLM_MOST_CELL_PROPS];
    float positions[3 * MOST_VERTICES], normals[3 * MOST_VERTICES], uvs[2 * MOST_VERTICES];
    uint32_t numbers[MOST_VERTICES], indices[MOST_VERTICES];
    uint8_t colours[4 * MOST_VERTICES];
} workspace;

/* From straight above, as the ground's are. */
static void map_to_ground(const holm_exporter *exporter, const holm_mesh *mesh) {
    const holm_settings *settings = &exporter->info.settings;
    holm_point offset = exporter->report.mesh_offset;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *at = mesh->positions + 3 * i;
        mesh->uvs[2 * i] = (float)((at[0] + offset.x - settings->origin_x) /
                                   (exporter->cells.columns * settings->spacing_x));
        mesh->uvs[2 * i + 1] = (float)((at[2] + offset.z - settings->origin_z) /
                                       (exporter->cells.rows * settings->spacing_z));
    }
}

static bool add_props(holm_mesher *work, const holm_instance *props, size_t count,
                      holm_error *error) {
    workspace *space = work->space;
    bool is_shaded = work->is_writing && work->format->has_shading;
    holm_mesh mesh = {space->positions,
                      is_shaded ? space->normals : NULL,
                      is_shaded ? space->colours : NULL,
                      .indices = space->indices,
                      .vertex_capacity = MOST_VERTICES,
                      .index_capacity = MOST_VERTICES};
    if (!holm_mesh_instances(props, count, &mesh, error))
        return false;
    if (is_shaded) {
        mesh.uvs = space->uvs;
        map_to_ground(work->exporter, &mesh);
    }
    for (size_t i = 0; i < mesh.vertex_count; i++)
        space->numbers[i] = (uint32_t)(work->totals.all.vertices + i);
    return holm_add_part(work, (holm_mesh_part){mesh, space->numbers, .group = PROPS_GROUP},
                         mesh.vertex_count, error);
}

static bool visit_piece(holm_mesher *work, int piece, holm_error *error) {
    holm_exporter *exporter = work->exporter;
    holm_mesh_source ground = holm_patch_source(exporter->cells);
    int patches = (int)area_of(ground.pieces);
    if (piece < patches)
        return ground.visit(work, piece, error);
    workspace *space = work->space;
    holm_props list = {space->props, .capacity = COUNT_OF(space->props)};
    holm_rect cells = cells_of_piece(work, piece - patches);
    bool ok = load_part(exporter, cells, error) &&
              holm_list_props(exporter->terrain, map_cells_of(cells), exporter->report.mesh_offset,
                              &list, error);
    for (int done = 0; ok && done < (int)list.count; done += PROPS_AT_ONCE)
        ok = add_props(work, space->props + done,
                       (size_t)min_int((int)list.count - done, PROPS_AT_ONCE), error);
    return ok;
}

holm_mesh_source holm_cell_map_source(holm_rect cells) {
    holm_mesh_source source = holm_patch_source(cells);
    source.pieces.rows *= 2;
    source.space_size =
        source.space_size > sizeof(workspace) ? source.space_size : sizeof(workspace);
    source.visit = visit_piece;
    return source;
}
