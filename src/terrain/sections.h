#ifndef HOLM_SECTIONS_H
#define HOLM_SECTIONS_H

#include "terrain/terrain.h"

/* Makes the table of sections, which most terrains never need, if it is not there yet. */
bool holm_reserve_sections(holm_terrain *terrain, holm_error *error);

#endif
