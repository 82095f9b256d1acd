/* Splat images become layers: one for each channel, in order. */
#ifndef HOLM_SPLAT_H
#define HOLM_SPLAT_H

#include "raster.h"

typedef struct {
    const char *path;
    holm_raster raster;
    bool has_colour, is_see_through;
    int first_layer, layers;
    double *rows[2]; /* the even and the odd row last read */
    int next_row;
} holm_splat_image;

typedef struct {
    holm_splat_image images[HOLM_MAX_LAYERS];
    int image_count, layer_count;
} holm_splat;

/* After a failure it must still be closed. Messages name the image. */
bool holm_open_splat(const holm_import_def *def, holm_heap *heap, holm_splat *splat,
                     holm_error *error);
void holm_close_splat(holm_splat *splat);

bool holm_paint_splat(holm_splat *splat, holm_terrain *terrain, holm_heap *heap,
                      const holm_progress *progress, holm_error *error);

#endif
