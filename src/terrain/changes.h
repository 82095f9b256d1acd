/* Each patch logs its changes, so that readers can catch up from any revision. A full log merges
 * two entries, so it may name more cells than changed, but never fewer. */
#ifndef HOLM_CHANGES_H
#define HOLM_CHANGES_H

#include "terrain/terrain.h"

/* The surface moved, and what is stored did not. Readers are told HOLM_CHANGED_HEIGHTS. */
enum { CHANGED_BY_ZONES = 1 << PLANES };

/* Each makes the terrain's next revision. The change touches the patch. */
void holm_log_change(holm_terrain *terrain, const holm_patch *patch, holm_change change);
void holm_log_load(holm_terrain *terrain, const holm_patch *patch);

/* The slot of the first loaded patch, from `first` on, that changed or was loaded after a revision;
 * or the count of slots. */
int holm_next_changed_patch(const holm_terrain *terrain, uint64_t revision, int first);

/* Readers follow the surface, which loads and zones change too. Deltas follow what is stored. */
typedef enum { FOR_READERS, FOR_DELTAS } change_audience;

/* Rectangles that do not overlap. Gives how many. */
int holm_patch_changes_since(const holm_terrain *terrain, const holm_patch *patch,
                             uint64_t revision, change_audience audience,
                             holm_change changes[LOGGED_CHANGES]);

/* The same as one rectangle. All zero if there was no change. */
holm_change holm_patch_change_since(const holm_terrain *terrain, const holm_patch *patch,
                                    uint64_t revision, change_audience audience);

/* All the objects, if the scatter's rules have changed after a revision; or all zero. */
holm_change holm_rules_change_since(const holm_terrain *terrain, uint64_t revision);

static inline holm_change merge_changes(holm_change a, holm_change b) {
    return (holm_change){holm_enclose(a.cells, b.cells), a.changed | b.changed};
}

#endif
