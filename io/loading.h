#ifndef HOLM_LOADING_H
#define HOLM_LOADING_H

#include "holm/terrain.h"

/* holm_load_area for the cells between some samples, which on a cell map are quarters of its own. A
 * terrain with no cache is left as it is. */
bool holm_load_cells(holm_terrain *terrain, holm_rect cells, holm_error *error);

#endif
