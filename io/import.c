/* A file is read a row at a time, straight into the terrain. Unless it is an image, a first pass
 * finds the range of its values. */
#include "cell_import.h"
#include "download.h"
#include "elevation.h"
#include "height_scale.h"
#include "splat.h"
#include "voids.h"

enum { BAND_ROWS = 128 };

typedef struct {
    const holm_import_def *def;
    holm_heap heap;
    holm_elevation elevation;
    holm_splat splat;
    holm_voids voids;
    holm_value_map map;
    holm_terrain *terrain;
    holm_import_report report;
    int passes, passes_done;
} importer;

static bool report_pass(void *context, double done) {
    const importer *import = context;
    return holm_report_progress(&import->def->progress,
                                (import->passes_done + done) / import->passes, NULL);
}

/* Rows are taken in the file's own order: going backward through a zip is very slow. */
static int row_in_turn(const importer *import, int turn) {
    const holm_raster *raster = &import->elevation.raster;
    return raster->bottom_up ? raster->rows - 1 - turn : turn;
}

static const double *read_in_turn(importer *import, int turn, holm_error *error) {
    int rows = import->elevation.raster.rows;
    if ((rows - 1 - turn) % BAND_ROWS == 0 &&
        !holm_report_progress(&(holm_progress){report_pass, import}, (turn + 1.0) / rows, error))
        return NULL;
    return holm_read_elevation(&import->elevation, row_in_turn(import, turn), error);
}

static bool check_options(const holm_import_def *def, holm_error *error) {
    if ((unsigned)def->encoding > HOLM_ENCODING_TERRARIUM ||
        (unsigned)def->byte_order > HOLM_BIG_ENDIAN || (unsigned)def->void_count > HOLM_MAX_VOIDS)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the encoding, byte_order or void_count is out of range");
    if (def->width != 0 && (def->spacing_x != 0 || def->spacing_z != 0))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "give --spacing or --width, not both");
    if (has_height_range(def) && def->height_scale != 0)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "give --height-range or --height-scale, not both");
    if (has_height_range(def) && !(def->height_low < def->height_high))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "--height-range LO,HI needs LO below HI");
    return true;
}

static holm_settings place_terrain(importer *import) {
    const holm_import_def *def = import->def;
    const holm_raster *raster = &import->elevation.raster;
    double x = raster->spacing_x > 0 ? raster->spacing_x : 1;
    double z = raster->spacing_z > 0 ? raster->spacing_z : x;
    if (def->width != 0) { /* cells keep their shape */
        double shape = z / x;
        x = def->width / max_int(raster->columns - (def->style == HOLM_STYLE_SMOOTH), 1);
        z = x * shape;
    } else if (def->spacing_x != 0) {
        x = z = def->spacing_x;
    } else {
        import->report.default_spacing = !(raster->spacing_x > 0);
    }
    return (holm_settings){.style = def->style,
                           .columns = raster->columns,
                           .rows = raster->rows,
                           .spacing_x = x,
                           .spacing_z = def->spacing_z != 0 ? def->spacing_z : z,
                           .origin_x = def->origin_x,
                           .origin_z = def->origin_z,
                           .diagonal = def->diagonal,
                           .has_water = def->has_water,
                           .water_level = def->water_level,
                           .layer_count = import->splat.layer_count};
}

static bool measure_values(importer *import, holm_value_range *range, holm_error *error) {
    const holm_raster *raster = &import->elevation.raster;
    for (int turn = 0; turn < raster->rows; turn++) {
        const double *values = read_in_turn(import, turn, error);
        if (!values)
            return false;
        holm_widen_value_range(range, raster, values);
    }
    import->passes_done++;
    return true;
}

static bool create_terrain(importer *import, holm_error *error) {
    const holm_import_def *def = import->def;
    const holm_raster *raster = &import->elevation.raster;
    holm_terrain_def terrain = {
        .settings = place_terrain(import), .host = def->host, .cache = def->cache};
    holm_value_range range = holm_empty_value_range(raster);
    bool plain_image = is_image(raster, def);
    import->passes = 1 + !plain_image + raster->may_have_voids + (import->splat.image_count > 0);
    import->report.default_range = plain_image && !has_height_range(def);
    import->report.assumed_metres =
        raster->assumed_metres && !has_height_range(def) && def->height_scale == 0;
    /* Making the terrain checks its size exactly. This spares a first pass over a hopeless file. */
    int rows_held = def->cache ? min_int(raster->rows, HOLM_PATCH_SIZE) : raster->rows;
    uint64_t samples_size = (uint64_t)raster->columns * (uint64_t)rows_held * sizeof(uint16_t);
    if (!holm_heap_has_room(&import->heap, samples_size, error) ||
        (!plain_image && !measure_values(import, &range, error)) ||
        !holm_choose_height_scale(raster, &range, def, &terrain.settings, &import->map, error))
        return false;
    import->terrain = holm_create(&terrain, error);
    return import->terrain != NULL;
}

/* Gives the most that a value moved, in steps, or a negative number on failure. */
static double convert_row(importer *import, int turn, holm_rect rect, uint16_t *band,
                          holm_error *error) {
    const double *values = read_in_turn(import, turn, error);
    if (!values)
        return -1;
    holm_value_map map = import->map;
    int columns = rect.columns, row = row_in_turn(import, turn);
    uint16_t *samples = band + (ptrdiff_t)(row - rect.row) * columns;
    double moved = 0;
    for (int column = 0; column < columns; column++) {
        double steps = (values[column] - map.centre) * map.per_value + map.centre_sample;
        samples[column] = (uint16_t)(clamp_double(steps, 0, UINT16_MAX) + 0.5);
        if (fabs(steps - samples[column]) <= moved)
            continue;
        if (!isnan(steps))
            moved = fabs(steps - samples[column]);
        else if (!holm_add_void(&import->voids, column, row, error))
            return -1;
    }
    return moved;
}

static bool write_samples(importer *import, holm_error *error) {
    int columns = import->elevation.raster.columns, rows = import->elevation.raster.rows;
    size_t size = (size_t)columns * (size_t)min_int(rows, BAND_ROWS) * sizeof(uint16_t);
    uint16_t *band = holm_allocate(&import->heap, size, error);
    bool ok = band != NULL;
    double most_moved = 0;
    for (int first = 0; ok && first < rows; first += BAND_ROWS) {
        int last = min_int(first + BAND_ROWS, rows) - 1;
        holm_rect rect = {0, min_int(row_in_turn(import, first), row_in_turn(import, last)),
                          columns, last - first + 1};
        for (int turn = first; ok && turn <= last; turn++) {
            double moved = convert_row(import, turn, rect, band, error);
            most_moved = max_double(moved, most_moved);
            ok = moved >= 0;
        }
        ok = ok && holm_write_samples(import->terrain, rect, band, error);
    }
    holm_release(&import->heap, band, size);
    import->passes_done++;
    if (!import->map.exact)
        import->report.rounding_error =
            most_moved * holm_describe(import->terrain).settings.height_step;
    return ok;
}

static bool settle_voids(importer *import, holm_error *error) {
    holm_voids *voids = &import->voids;
    import->report.voids = voids->count;
    holm_progress progress = {report_pass, import};
    if (!voids->count)
        return !import->elevation.raster.may_have_voids ||
               holm_report_progress(&progress, 1, error);
    if (voids->count == (uint64_t)voids->columns * (uint64_t)voids->rows)
        return FAIL(error, HOLM_ERROR_FORMAT, "it has no heights: every sample is a void");
    return (import->def->fill_voids || holm_cut_voids(voids, import->terrain, error)) &&
           holm_fill_voids(voids, import->terrain, &progress, error);
}

static bool read_heights(importer *import, const char *path, holm_error *error) {
    const holm_raster *raster = &import->elevation.raster;
    bool ok = holm_open_elevation(path, import->def, &import->heap, &import->elevation, error);
    import->voids =
        (holm_voids){.columns = raster->columns, .rows = raster->rows, .heap = &import->heap};
    ok = ok && create_terrain(import, error) && write_samples(import, error);
    holm_close_elevation(&import->elevation);
    ok = ok && settle_voids(import, error);
    import->passes_done += raster->may_have_voids;
    holm_release(&import->heap, import->voids.bits, voids_size(&import->voids));
    if (!ok)
        holm_name_file(error, path);
    return ok;
}

holm_terrain *holm_import_files(const char *path, const holm_import_def *def,
                                holm_import_report *report, holm_error *error) {
    if (path && holm_is_cell_import(path, def)) {
        holm_terrain *map = check_options(def, error) ? holm_import_cells(path, def, error) : NULL;
        if (map && report)
            *report = (holm_import_report){0};
        return map;
    }
    importer import = {.def = def};
    bool ok = (path || FAIL(error, HOLM_ERROR_ARGUMENT, "the path is NULL")) &&
              check_options(import.def, error) &&
              holm_heap_init(&import.heap, &import.def->host, error) &&
              holm_open_splat(import.def, &import.heap, &import.splat, error) &&
              read_heights(&import, path, error) &&
              (!import.splat.image_count ||
               holm_paint_splat(&import.splat, import.terrain, &import.heap,
                                &(holm_progress){report_pass, &import}, error));
    holm_close_splat(&import.splat);
    if (!ok) {
        holm_destroy(import.terrain);
        return NULL;
    }
    for (int i = 0; i < import.splat.image_count; i++)
        import.report.first_layers[i] = import.splat.images[i].first_layer;
    if (report)
        *report = import.report;
    return import.terrain;
}
