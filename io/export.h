/* What the writers of each format are given. */
#ifndef HOLM_EXPORT_H
#define HOLM_EXPORT_H

#include "base/disk.h"
#include "raster.h"

typedef struct {
    const holm_terrain *terrain;
    holm_info info;
    holm_progress progress;
    holm_heap heap;
    holm_replacement output; /* a library that wants a path is given the draft's */
    bool has_voids;
    uint64_t lost_holes;
    uint16_t *samples;
    uint8_t *holes[2], *voids[2]; /* of this row, and the one before */
    double *row;
    float *unit_row;
} holm_exporter;

/* The next row's samples, with NaN for voids. NULL on failure. Rows are asked for in order. */
const double *holm_export_row(holm_exporter *exporter, int row, holm_error *error);

/* The same from 0 to 1, as the float formats hold them. */
const float *holm_export_unit_row(holm_exporter *exporter, int row, holm_error *error);

bool holm_write_png(holm_exporter *exporter, holm_error *error);
bool holm_write_r16(holm_exporter *exporter, holm_error *error);
bool holm_write_r32(holm_exporter *exporter, holm_error *error);
bool holm_write_exr(holm_exporter *exporter, holm_error *error);
bool holm_write_geotiff(holm_exporter *exporter, holm_error *error);

#endif
