/* Bringing patches into the terrain, and waiting for them. */
#ifndef HOLM_FETCH_H
#define HOLM_FETCH_H

#include "stream/cache.h"

/* Loads a list of patches that are not in memory, with each one's failure counted against it. */
bool holm_admit_wave(holm_terrain *terrain, holm_patch *const *patches, int count,
                     holm_error *error);

typedef enum {
    FETCH_ALL,     /* so that they are all in memory at the end, past the budget if need be */
    FETCH_IN_TURN, /* within the budget */
} fetch_manner;

/* Loads those of a rectangle of patches that are not in memory. The terrain has a source for them.
 */
bool holm_load_patches(holm_terrain *terrain, holm_rect patches, fetch_manner manner,
                       const holm_progress *progress, holm_error *error);

/* For a change. They stay in memory until trim_cache. With no cache, they must be there already. */
bool holm_fetch_patches(holm_terrain *terrain, holm_rect patches, holm_error *error);
holm_patch *holm_fetch_patch(holm_terrain *terrain, int patch_column, int patch_row,
                             holm_error *error);

#endif
