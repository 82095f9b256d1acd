/* Each patch logs its changes, so that readers can catch up from any revision. A full log merges
 * two entries, so it may name more cells than changed, but never fewer. */
#ifndef HOLM_CHANGES_H
#define HOLM_CHANGES_H

#include "terrain/terrain.h"

/* The change touches the patch, and makes the terrain's next revision. */
void holm_log_change(holm_terrain *terrain, const holm_patch *patch, holm_change change);

/* The index of the first loaded patch, from `first` on, that changed after a revision; or the count
 * of patches. */
int holm_next_changed_patch(const holm_terrain *terrain, uint64_t revision, int first);

/* Rectangles that do not overlap. Gives how many. */
int holm_patch_changes_since(const holm_terrain *terrain, const holm_patch *patch,
                             uint64_t revision, holm_change changes[LOGGED_CHANGES]);

/* The same as one rectangle. All zero if there was no change. */
holm_change holm_patch_change_since(const holm_terrain *terrain, const holm_patch *patch,
                                    uint64_t revision);

static inline holm_change merge_changes(holm_change a, holm_change b) {
    return (holm_change){holm_enclose(a.cells, b.cells), a.changed | b.changed};
}

#endif
