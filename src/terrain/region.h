/* A caller's rectangles of any plane. */
#ifndef HOLM_REGION_H
#define HOLM_REGION_H

#include "terrain/squares.h"

/* Cells as the public calls count them, cells of the grid, or samples. */
typedef enum { CELLS, GRID_CELLS, SAMPLES } holm_region_kind;

/* Checks a caller's terrain, rectangle and array. */
bool holm_check_region(const holm_terrain *terrain, holm_rect rect, holm_region_kind kind,
                       const void *array, holm_error *error);

/* Does that, and gives patches that hold it, all loaded. */
bool holm_find_region(const holm_terrain *terrain, holm_rect rect, holm_region_kind kind,
                      const void *array, holm_rect *patches, holm_error *error);

/* See holm_read_samples. */
bool holm_read_region(const holm_terrain *terrain, plane_kind plane, zone_stage stage,
                      holm_rect rect, void *out, holm_error *error);

#endif
