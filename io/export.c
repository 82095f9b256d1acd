#include "export.h"

#include <string.h>

typedef struct {
    const char *ending;
    bool (*write)(holm_exporter *exporter, holm_error *error);
    holm_export_report traits;
} export_format;

static const export_format FORMATS[] = {
    {".png", holm_write_png, {0}},
    {".r16", holm_write_r16, {.is_raw = true}},
    {".raw", holm_write_r16, {.is_raw = true}},
    {".r32", holm_write_r32, {.is_raw = true, .has_voids = true}},
    {".exr", holm_write_exr, {.has_voids = true}},
#ifdef HOLM_GDAL_LIBRARY
    {".tif", holm_write_geotiff, {.in_metres = true, .has_voids = true}},
    {".tiff", holm_write_geotiff, {.in_metres = true, .has_voids = true}},
#endif
};

/* A sample is a void only if every cell that touches it is a hole, since a void takes all its cells
 * with it on the way back. A hole with no such corner is lost. */
static bool mark_voids(holm_exporter *exporter, int row, holm_error *error) {
    int cells = exporter->info.settings.columns - 1, cell_rows = exporter->info.settings.rows - 1;
    uint8_t *below = exporter->holes[row & 1], *voids = exporter->voids[row & 1];
    const uint8_t *above = row ? exporter->holes[~row & 1] : below;
    const uint8_t *voids_above = exporter->voids[~row & 1];
    holm_rect line = {0, min_int(row, cell_rows - 1), cells, 1};
    if (!holm_read_holes(exporter->terrain, line, below, error))
        return false;
    for (int column = 0; column <= cells; column++) {
        int left = max_int(column - 1, 0), right = min_int(column, cells - 1);
        voids[column] =
            exporter->has_voids && above[left] && above[right] && below[left] && below[right];
        if (voids[column])
            exporter->row[column] = NAN;
    }
    for (int cell = 0; row && cell < cells; cell++)
        exporter->lost_holes += above[cell] && !(voids[cell] || voids[cell + 1] ||
                                                 voids_above[cell] || voids_above[cell + 1]);
    return true;
}

const double *holm_export_row(holm_exporter *exporter, int row, holm_error *error) {
    enum { ROWS_BETWEEN_REPORTS = 64 };
    int columns = exporter->info.settings.columns, rows = exporter->info.settings.rows;
    if (!holm_read_samples(exporter->terrain, (holm_rect){0, row, columns, 1}, exporter->samples,
                           error))
        return NULL;
    for (int column = 0; column < columns; column++)
        exporter->row[column] = exporter->samples[column];
    if (exporter->info.has_holes && !mark_voids(exporter, row, error))
        return NULL;
    if ((rows - 1 - row) % ROWS_BETWEEN_REPORTS == 0 &&
        !holm_report_progress(&exporter->progress, (row + 1.0) / rows, error))
        return NULL;
    return exporter->row;
}

const float *holm_export_unit_row(holm_exporter *exporter, int row, holm_error *error) {
    const double *samples = holm_export_row(exporter, row, error);
    for (int i = 0; samples && i < exporter->info.settings.columns; i++)
        exporter->unit_row[i] = (float)(samples[i] / UINT16_MAX);
    return samples ? exporter->unit_row : NULL;
}

static bool write_format(holm_exporter *exporter, const export_format *format, const char *path,
                         holm_error *error) {
    size_t columns = (size_t)exporter->info.settings.columns;
    size_t size = columns * (sizeof(double) + sizeof(float) + sizeof(uint16_t) + 4);
    exporter->row = holm_allocate(&exporter->heap, size, error);
    if (!exporter->row)
        return false;
    exporter->unit_row = (float *)(exporter->row + columns);
    exporter->samples = (uint16_t *)(exporter->unit_row + columns);
    for (size_t i = 0; i < 2; i++) {
        exporter->holes[i] = (uint8_t *)(exporter->samples + columns) + 2 * i * columns;
        exporter->voids[i] = exporter->holes[i] + columns;
    }
    bool ok = holm_begin_replacement(&exporter->output, path, error) &&
              holm_end_replacement(&exporter->output, format->write(exporter, error), error);
    holm_release(&exporter->heap, exporter->row, size);
    return ok;
}

static const export_format *find_format(const char *path, holm_error *error) {
    char endings[64] = "";
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (holm_has_ending(path, FORMATS[i].ending))
            return &FORMATS[i];
        size_t used = strlen(endings);
        snprintf(endings + used, sizeof endings - used, " %s", FORMATS[i].ending);
    }
    holm_set_error(error, HOLM_ERROR_ARGUMENT, "the ending must be one of%s", endings);
    return NULL;
}

bool holm_export(const holm_terrain *terrain, const char *path, const holm_export_def *def,
                 holm_export_report *report, holm_error *error) {
    if (!terrain || !path)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the path is NULL");
    const holm_export_def defaults = {0};
    def = def ? def : &defaults;
    const export_format *format = find_format(path, error);
    holm_exporter exporter = {.terrain = terrain,
                              .info = holm_describe(terrain),
                              .progress = def->progress,
                              .has_voids = format && format->traits.has_voids};
    if (!format || !holm_heap_init(&exporter.heap, &def->host, error) ||
        !write_format(&exporter, format, path, error)) {
        holm_name_file(error, path);
        return false;
    }
    if (report) {
        *report = format->traits;
        report->lost_holes = exporter.lost_holes;
    }
    return true;
}
