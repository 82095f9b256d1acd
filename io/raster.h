/* A file of pixels, whatever its format, read a row at a time. */
#ifndef HOLM_RASTER_H
#define HOLM_RASTER_H

#include "base/error.h"
#include "base/heap.h"
#include "base/maths.h"
#include "holm/io.h"

enum { MOST_CHANNELS = 4 };

typedef struct holm_raster holm_raster;
struct holm_raster {
    int columns, rows;
    int channels;     /* grey, grey and alpha, RGB or RGBA */
    double brightest; /* the top of a whole-number type with no sign and at most 16 bits; else 0 */
    bool is_float;
    bool has_units;                    /* its whole numbers are measurements, not shades of grey */
    bool may_have_voids;               /* which are read as NaN */
    bool bottom_up;                    /* it is quickest to read from the last row to the first */
    bool assumed_metres;               /* see holm_import_report */
    double scale, offset;              /* metres = value·scale + offset */
    double spacing_x, spacing_z;       /* metres; 0 if it has none */
    double height_step, height_offset; /* of the terrain that it was exported from; or 0 */

    /* Gives `channels` values for each pixel. Rows are best read in order. */
    bool (*read_row)(holm_raster *raster, int row, double *out, holm_error *error);
    void (*close)(holm_raster *raster);
    void *state;
    holm_heap *heap;
};

/* Tells the format from the file, and refuses a size past the limits. After a failure the raster
 * must still be closed. */
bool holm_open_raster(const char *path, const holm_import_def *def, holm_heap *heap,
                      holm_raster *raster, holm_error *error);
void holm_close_raster(holm_raster *raster);

bool holm_check_raster_size(int64_t columns, int64_t rows, holm_error *error);

/* In any letter case. */
bool holm_has_ending(const char *path, const char *ending);

bool holm_open_png(const char *path, holm_raster *raster, holm_error *error);
bool holm_open_exr(const char *path, holm_raster *raster, holm_error *error);
bool holm_open_raw(const char *path, const holm_import_def *def, holm_raster *raster,
                   holm_error *error);
bool holm_open_survey(const char *path, const holm_import_def *def, holm_raster *raster,
                      holm_error *error);

#endif
