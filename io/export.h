/* What the writers of each format are given. */
#ifndef HOLM_EXPORT_H
#define HOLM_EXPORT_H

#include "base/disk.h"
#include "loading.h"
#include "raster.h"
#include "terrain/coordinates.h"

typedef struct {
    const holm_terrain *terrain;
    const char *path;
    holm_export_def def;
    bool is_flat; /* it is the patch mesh, at flat_level, and has only positions */
    int flat_level;
    /* A cell map is written as the smooth grid that it is, four cells to each of its own. */
    bool is_cell_map;
    holm_rect cells; /* to write */
    holm_info info;  /* with the size and origin of those */
    holm_heap heap;
    holm_replacement output; /* a library that wants a path is given the draft's */
    holm_export_report report;
    holm_terrain *copy; /* the export's own, which is then `terrain` too; or NULL */
    bool loads_in_turn; /* the cells do not fit in its cache */

    uint16_t *samples;
    uint8_t *holes[2], *voids[2]; /* of this row, and the one before */
    double *row;
    float *unit_row;
} holm_exporter;

static inline bool exports_blocks(const holm_exporter *exporter) {
    return exporter->info.settings.style == HOLM_STYLE_BLOCKS;
}

/* The map cells that hold some of the grid's. */
static inline holm_rect map_cells_of(holm_rect cells) {
    return (holm_rect){cells.column >> MAP_SHIFT, cells.row >> MAP_SHIFT,
                       divide_up(cells.columns, 1 << MAP_SHIFT),
                       divide_up(cells.rows, 1 << MAP_SHIFT)};
}

static inline holm_rect exported_texels(const holm_exporter *exporter) {
    holm_rect cells = exporter->cells;
    return (holm_rect){cells.column, cells.row, divide_up(cells.columns, 4) * 4,
                       divide_up(cells.rows, 4) * 4};
}

/* Before a part of the exported cells is read. */
static inline bool load_part(holm_exporter *exporter, holm_rect cells, holm_error *error) {
    return !exporter->loads_in_turn || holm_load_cells(exporter->copy, cells, error);
}

typedef bool holm_format_writer(holm_exporter *exporter, holm_error *error);

/* Calls a heightmap's writer, with room for the rows that it will ask for. */
bool holm_write_rows(holm_exporter *exporter, holm_format_writer *write, holm_error *error);

/* The next row's samples, with NaN for voids. NULL on failure. Rows are asked for in order. */
const double *holm_export_row(holm_exporter *exporter, int row, holm_error *error);

/* The same from 0 to 1, as the float formats hold them. */
const float *holm_export_unit_row(holm_exporter *exporter, int row, holm_error *error);

holm_format_writer holm_write_png, holm_write_r16, holm_write_r32, holm_write_exr,
    holm_write_geotiff, holm_write_glb, holm_write_obj, holm_write_stl, holm_write_dds;

#endif
