#include "mesh_export.h"

#include "terrain/coordinates.h"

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

typedef struct {
    holm_exporter *exporter;
    const holm_mesh_format *format;
    holm_rect patches;
    workspace *space;
    holm_mesh_totals totals;
} mesher;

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

static void forget_old_borders(mesher *work, holm_rect cells) {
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

static void number_vertices(mesher *work, holm_rect cells, const holm_mesh *mesh) {
    holm_mesh_totals *totals = &work->totals;
    forget_old_borders(work, cells);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t *shared = shared_number(work->space, cells, mesh->samples + 2 * i);
        uint32_t number = shared && *shared != UNNUMBERED ? *shared : (uint32_t)totals->vertices++;
        work->space->numbers[i] = number;
        if (shared)
            *shared = number;
    }
    totals->indices += mesh->index_count;
}

static void widen_bounds(holm_mesh_totals *totals, const holm_mesh *mesh) {
    for (const float *at = mesh->positions; at < mesh->positions + 3 * mesh->vertex_count;
         at += 3) {
        for (int axis = 0; axis < 3; axis++) {
            totals->low[axis] = at[axis] < totals->low[axis] ? at[axis] : totals->low[axis];
            totals->high[axis] = at[axis] > totals->high[axis] ? at[axis] : totals->high[axis];
        }
    }
}

/* Across the textures that the same area exports, which are rounded up to whole blocks. */
static void map_to_textures(holm_rect texels, holm_mesh *mesh, float *uvs) {
    for (size_t i = 0; i < 2 * mesh->vertex_count; i += 2) {
        uvs[i] = (float)(mesh->samples[i] - texels.column) / (float)texels.columns;
        uvs[i + 1] = (float)(mesh->samples[i + 1] - texels.row) / (float)texels.rows;
    }
    mesh->uvs = uvs;
}

static bool choose_level(const mesher *work, holm_rect cells, uint8_t *level, holm_error *error) {
    holm_exporter *exporter = work->exporter;
    holm_chunk_level chosen = {exporter->flat_level, 0};
    if (exporter->def.simplify &&
        !holm_choose_level(exporter->terrain, cells, exporter->def.max_error, &chosen, error))
        return false;
    *level = (uint8_t)chosen.level;
    exporter->report.mesh_error = max_double(chosen.error, exporter->report.mesh_error);
    return true;
}

static bool visit_patch(mesher *work, int index, bool is_writing, holm_error *error) {
    holm_exporter *exporter = work->exporter;
    workspace *space = work->space;
    holm_rect patches = work->patches;
    holm_rect whole = {(patches.column + index % patches.columns) * PATCH_CELLS,
                       (patches.row + index / patches.columns) * PATCH_CELLS, PATCH_CELLS,
                       PATCH_CELLS};
    holm_rect cells = holm_intersect(whole, exporter->cells);
    if (!is_writing && !choose_level(work, cells, &space->levels[index], error))
        return false;
    holm_chunk_def def = {cells, space->levels[index], exporter->report.mesh_offset, false};
    holm_mesh_part part = {{.positions = space->positions,
                            .samples = space->samples,
                            .vertex_capacity = MOST_VERTICES,
                            .index_capacity = MOST_INDICES},
                           space->numbers,
                           work->totals.vertices,
                           work->totals.indices};
    part.mesh.indices = is_writing ? space->indices : NULL;
    if (is_writing && work->format->has_shading && !exporter->is_flat) {
        part.mesh.normals = space->normals;
        part.mesh.colours = space->colours;
    }
    if (!holm_make_chunk(exporter->terrain, &def, &part.mesh, error))
        return false;
    number_vertices(work, cells, &part.mesh);
    if (part.mesh.normals)
        map_to_textures(exported_texels(exporter), &part.mesh, space->uvs);
    if (!is_writing)
        widen_bounds(&work->totals, &part.mesh);
    return !is_writing || work->format->write(exporter, &part, work->format->context) ||
           holm_fail_system(error, "write");
}

static bool visit_patches(mesher *work, bool is_writing, holm_error *error) {
    const double counting = 0.2; /* its share of the time */
    int count = (int)area_of(work->patches);
    work->totals =
        (holm_mesh_totals){0, 0, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < count; i++) {
        double done = (i + 1.0) / count;
        done = is_writing ? 1 - (1 - done) * (1 - counting) : done * counting;
        if (!visit_patch(work, i, is_writing, error) ||
            !holm_report_progress(&work->exporter->def.progress, done, error))
            return false;
    }
    return true;
}

/* A float keeps a position to 1/128 of a unit only this near to 0. */
static double offset_for(double start, double unit) {
    return fabs(start) > unit * 65536 ? start : 0;
}

static bool check_totals(const holm_mesh_totals *totals, holm_error *error) {
    if (!totals->indices)
        return FAIL(error, HOLM_ERROR_FORMAT, "there is no ground to write: every cell is a hole");
    return totals->indices <= UINT32_MAX ||
           FAIL(error, HOLM_ERROR_LIMIT, "%.0f triangles are too many; give --max-error or --area",
                (double)totals->indices / 3);
}

bool holm_write_mesh(holm_exporter *exporter, const holm_mesh_format *format, holm_error *error) {
    const holm_settings *settings = &exporter->info.settings;
    exporter->report.mesh_offset =
        (holm_point){offset_for(settings->origin_x, settings->spacing_x),
                     offset_for(settings->height_offset, 16 * settings->height_step),
                     offset_for(settings->origin_z, settings->spacing_z)};
    mesher work = {exporter, format, .patches = patches_of(exporter->cells)};
    size_t size = sizeof(workspace) + area_of(work.patches);
    work.space = holm_allocate(&exporter->heap, size, error);
    bool ok = work.space && visit_patches(&work, false, error) &&
              check_totals(&work.totals, error) &&
              format->begin(exporter, &work.totals, format->context, error) &&
              visit_patches(&work, true, error);
    holm_release(&exporter->heap, work.space, size);
    exporter->report.vertices = work.totals.vertices;
    exporter->report.triangles = work.totals.indices / 3;
    return ok;
}
