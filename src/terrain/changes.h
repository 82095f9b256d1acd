/* Each patch logs its last few changes, so that readers can catch up from any revision. */
#ifndef HOLM_CHANGES_H
#define HOLM_CHANGES_H

#include "terrain/patch.h"

/* The change touches the patch. */
void holm_log_change(holm_patch *patch, holm_change change, uint64_t revision);

/* All zero if there was none, or if the patch is not loaded. */
holm_change holm_patch_change_since(const holm_patch *patch, uint64_t revision);

#endif
