#include "mesh_export.h"

static void widen_bounds(holm_mesh_amount *amount, const holm_mesh *mesh) {
    for (const float *at = mesh->positions; at < mesh->positions + 3 * mesh->vertex_count;
         at += 3) {
        for (int axis = 0; axis < 3; axis++) {
            amount->low[axis] = at[axis] < amount->low[axis] ? at[axis] : amount->low[axis];
            amount->high[axis] = at[axis] > amount->high[axis] ? at[axis] : amount->high[axis];
        }
    }
}

bool holm_add_part(holm_mesher *work, holm_mesh_part part, size_t new_vertices, holm_error *error) {
    holm_mesh_amount *all = &work->totals.all, *group = &work->totals.groups[part.group];
    part.vertices_before = all->vertices;
    part.group_before = *group;
    all->vertices += new_vertices;
    all->indices += part.mesh.index_count;
    group->vertices += new_vertices;
    group->indices += part.mesh.index_count;
    if (!work->is_writing)
        widen_bounds(group, &part.mesh);
    return !work->is_writing || work->format->write(work->exporter, &part, work->format->context) ||
           holm_fail_system(error, "write");
}

static bool visit_pieces(holm_mesher *work, holm_mesh_source source, bool is_writing,
                         holm_error *error) {
    const double counting = 0.2; /* its share of the time */
    const holm_mesh_amount nothing = {
        0, 0, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    work->is_writing = is_writing;
    work->totals.all = nothing;
    for (int group = 0; group < MESH_GROUPS; group++)
        work->totals.groups[group] = nothing;
    for (int i = 0, count = source.pieces.columns * source.pieces.rows; i < count; i++) {
        double done = (i + 1.0) / count;
        done = is_writing ? 1 - (1 - done) * (1 - counting) : done * counting;
        if (!source.visit(work, i, error) ||
            !holm_report_progress(&work->exporter->def.progress, done, error))
            return false;
    }
    return true;
}

/* A float keeps a position to 1/128 of a unit only this near to 0. */
static double offset_for(double start, double unit) {
    return fabs(start) > unit * 65536 ? start : 0;
}

static bool check_totals(const holm_mesh_amount *totals, holm_error *error) {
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
    holm_mesh_source source = exports_blocks(exporter) ? holm_block_source(exporter->cells)
                              : exporter->is_cell_map  ? holm_cell_map_source(exporter->cells)
                                                       : holm_patch_source(exporter->cells);
    holm_mesher work = {exporter, format, source.pieces,
                        .space = holm_allocate(&exporter->heap, source.space_size, error)};
    bool ok = work.space && visit_pieces(&work, source, false, error) &&
              check_totals(&work.totals.all, error) &&
              format->begin(exporter, &work.totals, format->context, error) &&
              visit_pieces(&work, source, true, error);
    holm_release(&exporter->heap, work.space, source.space_size);
    exporter->report.vertices = work.totals.all.vertices;
    exporter->report.triangles = work.totals.all.indices / 3;
    return ok;
}
