/* A cache of tiles. Each is checked against the terrain's logs when it is asked for, so an edit
 * costs nothing until then. A search reads the tiles that it holds with no lock. */
#ifndef HOLM_NAV_NAVIGATOR_H
#define HOLM_NAV_NAVIGATOR_H

#include "base/lock.h"
#include "nav/survey.h"
#include "nav/tile_index.h"

/* The tile follows it in memory. */
typedef struct {
    _Alignas(CACHE_LINE) holm_tile place;
    uint64_t revision; /* the terrain's, when it was last known to be true */
    size_t size;       /* of the tile */
    int holders;       /* the cache is one, until it drops or replaces it */
    bool was_used;     /* since the cache was last trimmed */
} shared_tile;

static inline nav_tile *tile_in(const shared_tile *shared) {
    return (nav_tile *)(shared + 1);
}

struct holm_navigator {
    nav_agent agent;
    uint64_t budget;
    holm_lock *lock; /* of all that follows */
    holm_heap heap;
    nav_sheet sheet;
    holm_list tiles; /* of shared_tile * */
    tile_index index;
    uint64_t bytes, surveys;
    uint64_t trim_at; /* bytes */
};

/* These two need the lock. The first gives a tile of agent.tiles as the ground is now, and the same
 * one as before unless it differs. */
shared_tile *holm_hold_tile(holm_navigator *navigator, holm_tile place, holm_error *error);
void holm_let_tile_go(holm_navigator *navigator, shared_tile *shared);

/* For a cell that is unsure. Gives the area to load. */
holm_area holm_fail_unsure(const nav_agent *agent, nav_cell cell, holm_error *error);

#endif
