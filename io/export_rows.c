/* The rows of heights that a heightmap is written from. */
#include "export.h"

static bool read_holes(const holm_exporter *exporter, holm_rect line, uint8_t *holes,
                       holm_error *error) {
    if (!holm_read_holes(exporter->terrain, exporter->is_cell_map ? map_cells_of(line) : line,
                         holes, error))
        return false;
    for (int column = line.columns - 1; exporter->is_cell_map && column > 0; column--)
        holes[column] = holes[column >> MAP_SHIFT];
    return true;
}

/* A sample is a void only if every cell that touches it is a hole, since a void takes all its cells
 * with it on the way back. A hole with no such corner is lost. */
static bool mark_voids(holm_exporter *exporter, int row, holm_error *error) {
    int cells = exporter->info.settings.columns - 1, cell_rows = exporter->info.settings.rows - 1;
    uint8_t *below = exporter->holes[row & 1], *voids = exporter->voids[row & 1];
    const uint8_t *above = row ? exporter->holes[~row & 1] : below;
    const uint8_t *voids_above = exporter->voids[~row & 1];
    holm_rect line = {exporter->cells.column, exporter->cells.row + min_int(row, cell_rows - 1),
                      cells, 1};
    if (!read_holes(exporter, line, below, error))
        return false;
    for (int column = 0; column <= cells; column++) {
        int left = max_int(column - 1, 0), right = min_int(column, cells - 1);
        voids[column] = exporter->report.has_voids && above[left] && above[right] && below[left] &&
                        below[right];
        if (voids[column])
            exporter->row[column] = NAN;
    }
    for (int cell = 0; row && cell < cells; cell++)
        exporter->report.lost_holes += above[cell] && !(voids[cell] || voids[cell + 1] ||
                                                        voids_above[cell] || voids_above[cell + 1]);
    return true;
}

/* A block is its sample, so its hole is a void. */
static bool mark_block_voids(holm_exporter *exporter, holm_rect line, holm_error *error) {
    uint8_t *holes = exporter->holes[0];
    if (!holm_read_holes(exporter->terrain, line, holes, error))
        return false;
    for (int column = 0; column < line.columns; column++) {
        if (holes[column] && exporter->report.has_voids)
            exporter->row[column] = NAN;
        else if (holes[column])
            exporter->report.lost_holes++;
    }
    return true;
}

/* A load reaches a cell past its area, so the middle of a row of patches loads that row alone. The
 * last samples are the far border of the cells before them. */
static bool load_band(holm_exporter *exporter, int row, holm_error *error) {
    holm_rect band = exporter->cells;
    band.row += row;
    if (row == band.rows || (row && within_patch(band.row)))
        return true;
    band.row += PATCH_CELLS / 2 - within_patch(band.row);
    band.row = min_int(band.row, exporter->info.samples.row + exporter->info.samples.rows - 1);
    band.rows = 0;
    return load_part(exporter, band, error);
}

const double *holm_export_row(holm_exporter *exporter, int row, holm_error *error) {
    enum { ROWS_BETWEEN_REPORTS = 64 };
    int columns = exporter->info.settings.columns, rows = exporter->info.settings.rows;
    holm_rect line = {exporter->cells.column, exporter->cells.row + row, columns, 1};
    if (!load_band(exporter, row, error) ||
        !holm_read_samples(exporter->terrain, line, exporter->samples, error))
        return NULL;
    for (int column = 0; column < columns; column++)
        exporter->row[column] = exporter->samples[column];
    if (exporter->info.has_holes &&
        !(exports_blocks(exporter) ? mark_block_voids(exporter, line, error)
                                   : mark_voids(exporter, row, error)))
        return NULL;
    if ((rows - 1 - row) % ROWS_BETWEEN_REPORTS == 0 &&
        !holm_report_progress(&exporter->def.progress, (row + 1.0) / rows, error))
        return NULL;
    return exporter->row;
}

const float *holm_export_unit_row(holm_exporter *exporter, int row, holm_error *error) {
    const double *samples = holm_export_row(exporter, row, error);
    for (int i = 0; samples && i < exporter->info.settings.columns; i++)
        exporter->unit_row[i] = (float)(samples[i] / UINT16_MAX);
    return samples ? exporter->unit_row : NULL;
}

bool holm_write_rows(holm_exporter *exporter, holm_format_writer *write, holm_error *error) {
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
    bool ok = write(exporter, error);
    holm_release(&exporter->heap, exporter->row, size);
    return ok;
}
