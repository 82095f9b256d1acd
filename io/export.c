#include "export.h"

#include "holm/stream.h"
#include "terrain/rect.h"

#include <string.h>

typedef struct {
    const char *ending;
    holm_format_writer *write;
    holm_export_kind kind;
    bool in_metres, is_raw, has_voids;
} export_format;

static const export_format FORMATS[] = {
    {".png", holm_write_png, .kind = HOLM_EXPORTED_HEIGHTS},
    {".r16", holm_write_r16, .is_raw = true},
    {".raw", holm_write_r16, .is_raw = true},
    {".r32", holm_write_r32, .is_raw = true, .has_voids = true},
    {".exr", holm_write_exr, .has_voids = true},
#ifdef HOLM_GDAL_LIBRARY
    {".tif", holm_write_geotiff, .in_metres = true, .has_voids = true},
    {".tiff", holm_write_geotiff, .in_metres = true, .has_voids = true},
#endif
    {".glb", holm_write_glb, .kind = HOLM_EXPORTED_MESH},
    {".obj", holm_write_obj, .kind = HOLM_EXPORTED_MESH},
    {".stl", holm_write_stl, .kind = HOLM_EXPORTED_MESH},
    {".dds", holm_write_dds, .kind = HOLM_EXPORTED_TEXTURES}};

static const export_format *find_format(const holm_exporter *exporter, holm_error *error) {
    bool needs_mesh = exporter->is_flat || exporter->def.simplify;
    char endings[96] = "";
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (needs_mesh && FORMATS[i].kind != HOLM_EXPORTED_MESH)
            continue;
        if (holm_has_ending(exporter->path, FORMATS[i].ending))
            return &FORMATS[i];
        size_t used = strlen(endings);
        snprintf(endings + used, sizeof endings - used, " %s", FORMATS[i].ending);
    }
    holm_set_error(error, HOLM_ERROR_ARGUMENT, "%sthe ending must be one of%s",
                   exporter->def.simplify ? "--max-error is for meshes: " : "", endings);
    return NULL;
}

static void count_in_quarters(holm_exporter *exporter) {
    enum { QUARTERS = 1 << MAP_SHIFT };
    holm_settings *settings = &exporter->info.settings;
    holm_rect map = exporter->cells;
    exporter->is_cell_map = true;
    exporter->cells = (holm_rect){QUARTERS * map.column, QUARTERS * map.row, QUARTERS * map.columns,
                                  QUARTERS * map.rows};
    settings->style = HOLM_STYLE_SMOOTH;
    settings->columns = exporter->cells.columns + 1;
    settings->rows = exporter->cells.rows + 1;
    settings->spacing_x = settings->spacing_z = settings->spacing_x / QUARTERS;
}

static bool choose_cells(holm_exporter *exporter, holm_error *error) {
    holm_settings *settings = &exporter->info.settings;
    holm_rect all = exporter->info.cells, cells = all;
    if (exporter->def.area)
        cells = holm_cells_in(exporter->terrain, *exporter->def.area);
    if (settings->is_endless && !(exporter->def.area && cells.columns &&
                                  max_int(cells.columns, cells.rows) < HOLM_MAX_SIDE))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "an endless terrain needs --area X0,Z0,X1,Z1, of 1 to %d cells a side",
                    HOLM_MAX_SIDE - 1);
    if (!cells.columns)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the area has no cells; the terrain covers %.10g,%.10g,%.10g,%.10g",
                    settings->origin_x, settings->origin_z,
                    settings->origin_x + all.columns * settings->spacing_x,
                    settings->origin_z + all.rows * settings->spacing_z);
    exporter->cells = cells;
    settings->origin_x += cells.column * settings->spacing_x;
    settings->origin_z += cells.row * settings->spacing_z;
    settings->columns = cells.columns + (settings->style == HOLM_STYLE_SMOOTH);
    settings->rows = cells.rows + (settings->style == HOLM_STYLE_SMOOTH);
    settings->is_endless = false;
    if (settings->style == HOLM_STYLE_CELLS)
        count_in_quarters(exporter);
    return true;
}

/* With a margin, for the normals and colours at the edge. Alternating diagonals need it even. */
static bool copy_endless(holm_exporter *exporter, holm_rect all, holm_error *error) {
    holm_rect around = widened(exporter->cells, 4);
    around = (holm_rect){around.column & ~1, around.row & ~1, around.columns + 1, around.rows + 1};
    around = holm_intersect(around, all);
    exporter->cells.column -= around.column;
    exporter->cells.row -= around.row;
    exporter->terrain = exporter->copy = holm_extract(exporter->terrain, around, error);
    return exporter->copy != NULL;
}

/* The caller's terrain is const, and may be in use, so a snapshot does the loading. */
static bool find_ground(holm_exporter *exporter, holm_export_kind kind, holm_error *error) {
    holm_info whole = holm_describe(exporter->terrain);
    if (!holm_describe_cache(exporter->terrain).budget)
        return true;
    if (whole.settings.is_endless && kind != HOLM_EXPORTED_HEIGHTS)
        return copy_endless(exporter, whole.cells, error);
    if (!(exporter->terrain = exporter->copy = holm_snapshot(exporter->terrain, error)))
        return false;
    holm_error cause;
    exporter->loads_in_turn = true;
    if (kind == HOLM_EXPORTED_HEIGHTS)
        return true;
    exporter->loads_in_turn = !holm_load_cells(exporter->copy, exporter->cells, &cause);
    return !exporter->loads_in_turn ||
           (cause.code == HOLM_ERROR_MEMORY_LIMIT && kind == HOLM_EXPORTED_MESH) ||
           FAIL(error, cause.code, "%s", cause.message);
}

static bool write_file(holm_exporter *exporter, holm_error *error) {
    const export_format *format = find_format(exporter, error);
    if (!format || !choose_cells(exporter, error) || !find_ground(exporter, format->kind, error) ||
        !holm_heap_init(&exporter->heap, &exporter->def.host, error) ||
        !holm_begin_replacement(&exporter->output, exporter->path, error))
        return false;
    exporter->report =
        (holm_export_report){format->kind, exporter->info.settings, format->in_metres,
                             format->is_raw, .has_voids = format->has_voids};
    bool ok = format->kind == HOLM_EXPORTED_HEIGHTS
                  ? holm_write_rows(exporter, format->write, error)
                  : format->write(exporter, error);
    if (exporter->is_cell_map)
        exporter->report.lost_holes >>= 2 * MAP_SHIFT;
    return holm_end_replacement(&exporter->output, ok, error);
}

static bool run_export(holm_exporter *exporter, holm_export_report *report, holm_error *error) {
    if (!exporter->terrain || !exporter->path)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the path is NULL");
    exporter->info = holm_describe(exporter->terrain);
    bool ok = write_file(exporter, error);
    holm_destroy(exporter->copy);
    if (!ok) {
        holm_name_file(error, exporter->path);
        return false;
    }
    if (report)
        *report = exporter->report;
    return true;
}

bool holm_export(const holm_terrain *terrain, const char *path, const holm_export_def *def,
                 holm_export_report *report, holm_error *error) {
    holm_exporter exporter = {terrain, path, .def = def ? *def : (holm_export_def){0}};
    return run_export(&exporter, report, error);
}

/* A chunk of a whole, solid square has the patch mesh's own triangles. */
bool holm_export_patch_mesh(const holm_patch_mesh_def *def, int level, const char *path,
                            holm_export_report *report, holm_error *error) {
    holm_patch_mesh mesh;
    if (!holm_make_patch_mesh(def, &mesh, NULL, NULL, error))
        return false;
    if (level < 0 || level >= mesh.level_count)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "a patch of %d has levels 0 to %d, not %d",
                    mesh.size, mesh.level_count - 1, level);
    holm_terrain_def flat = {.settings = {.columns = mesh.size + 1,
                                          .rows = mesh.size + 1,
                                          .diagonal = def ? def->diagonal : HOLM_DIAGONAL_MAIN}};
    holm_terrain *terrain = holm_create(&flat, error);
    bool ok =
        terrain && run_export(&(holm_exporter){terrain, path, .is_flat = true, .flat_level = level},
                              report, error);
    holm_destroy(terrain);
    return ok;
}
