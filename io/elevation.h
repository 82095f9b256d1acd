/* One value for each pixel of a raster: its colours decoded, and its voids NaN. */
#ifndef HOLM_ELEVATION_H
#define HOLM_ELEVATION_H

#include "raster.h"

typedef struct {
    holm_raster raster;
    const holm_import_def *def;
    double *row;
} holm_elevation;

/* After a failure it must still be closed. */
bool holm_open_elevation(const char *path, const holm_import_def *def, holm_heap *heap,
                         holm_elevation *elevation, holm_error *error);
void holm_close_elevation(holm_elevation *elevation);

/* NULL on failure. */
const double *holm_read_elevation(holm_elevation *elevation, int row, holm_error *error);

#endif
