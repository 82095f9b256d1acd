/* The memory of a terrain's patches and notes. */
#ifndef HOLM_SLOTS_H
#define HOLM_SLOTS_H

#include "terrain/terrain.h"

/* For a bounded terrain, every patch, not loaded, and the pyramid above them. */
bool holm_make_slots(holm_terrain *terrain, holm_error *error);

/* `copy` is the terrain's struct on another heap. It gets the same slots, and shares what they own.
 * Either way it can then be destroyed. */
bool holm_copy_slots(holm_terrain *copy, const holm_terrain *terrain, holm_error *error);

void holm_release_slots(holm_terrain *terrain);

/* As patch_at, but an endless terrain adds a patch that it does not have. */
holm_patch *holm_claim_patch(holm_terrain *terrain, int patch_column, int patch_row,
                             holm_error *error);

/* For a patch of an endless terrain that owns nothing and stands in no queue. */
void holm_forget_patch(holm_terrain *terrain, holm_patch *patch);

/* A list of `const holm_patch *`, row by row: those in a rectangle of patches that pass a test. */
typedef bool patch_test(const holm_terrain *terrain, const holm_patch *patch, const void *context);
bool holm_list_patches(const holm_terrain *terrain, holm_rect patches, patch_test *test,
                       const void *context, holm_list *list, holm_heap *heap, holm_error *error);

#endif
