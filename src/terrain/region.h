/* Rectangles of any plane, in and out. */
#ifndef HOLM_REGION_H
#define HOLM_REGION_H

#include "terrain/terrain.h"

/* A sample on a border is in several patches. A write needs them all, and a read only one. */
typedef enum { CELLS, SAMPLES_TO_READ, SAMPLES_TO_WRITE } holm_region_kind;

/* Checks a caller's rectangle and array, and gives the patches that hold it, all loaded. */
bool holm_find_region(const holm_terrain *terrain, holm_rect rect, holm_region_kind kind,
                      const void *array, holm_rect *patches, holm_error *error);

/* The same for cells as the public calls count them. */
bool holm_find_cells(const holm_terrain *terrain, holm_rect cells, const void *array,
                     holm_rect *patches, holm_error *error);

#endif
