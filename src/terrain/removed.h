/* The scattered objects that have been taken away. Each is a bare record_head, whose reach is the
 * grid's cell that it stood in. */
#ifndef HOLM_REMOVED_H
#define HOLM_REMOVED_H

#include "terrain/terrain.h"

enum { MAX_REMOVED_OBJECTS = 1 << 24 };

/* The next in some of the grid's cells, or NULL. Start with NULL. */
static inline const record_head *next_removed(const holm_terrain *terrain, holm_rect cells,
                                              const record_head *after) {
    return holm_next_record(&terrain->lists[REMOVED_RECORDS], cells, after);
}

static inline bool is_removed_object(const holm_terrain *terrain, uint64_t id, int column,
                                     int row) {
    const record_head *each = NULL;
    do
        each = next_removed(terrain, (holm_rect){column, row, 1, 1}, each);
    while (each && each->id != id);
    return each != NULL;
}

#endif
