/* From the terrain to a tile, in passes over a sheet with a byte for each of the terrain's cells.
 */
#ifndef HOLM_NAV_SURVEY_H
#define HOLM_NAV_SURVEY_H

#include "nav/agent.h"

enum {
    BLOCKED = 1,
    SHUT_EAST = 2, /* the edge to the next cell */
    SHUT_SOUTH = 4,
    NOT_KNOWN = 8,     /* it may be blocked too, or have a shut edge */
    BIOME_DECIDES = 16 /* by its slope; gone once the ground is read */
};

/* Navigation cells: a tile, and those around it. */
enum { FRAME = TILE + 2, FRAME_AREA = FRAME * FRAME };

/* The arrays are row by row over the cells, and the samples over their corners. */
typedef struct {
    holm_rect cells;
    uint8_t *flags, *materials, *spare;
    uint16_t *samples;
    nav_tile *tile; /* with room for any */
    /* FRAME² flags, of navigation cells, that allow for the radius already. */
    uint8_t *exact;
    nav_cell corner;                   /* the first of those cells */
    uint64_t fenced[TILE], fence_hash; /* for the tile */
} nav_sheet;

bool holm_make_sheet(const nav_agent *agent, nav_sheet *sheet, holm_heap *heap, holm_error *error);
void holm_release_sheet(nav_sheet *sheet, holm_heap *heap);

/* Fills the sheet's tile. */
bool holm_survey(const nav_agent *agent, holm_tile place, nav_sheet *sheet, holm_error *error);

/* The passes, in order. The first sets the flags of some cells from their samples, by slope and
 * water, and the second shuts the steps between blocks. */
DECLARE_KERNEL(void, holm_find_footing, (const nav_agent *agent, nav_sheet *sheet, holm_rect part));
DECLARE_KERNEL(void, holm_shut_steps, (const nav_agent *agent, nav_sheet *sheet));

/* Adds to the flags, and fills those that are exact. */
bool holm_add_blockers(const nav_agent *agent, nav_sheet *sheet, holm_error *error);

/* Allows for the radius and the span, and leaves FRAME² flags and materials. */
DECLARE_KERNEL(void, holm_make_clearance, (const nav_agent *agent, nav_sheet *sheet));

/* A bit for each cell of each row whose move that way is open, or may be. */
typedef struct {
    uint64_t west[TILE], north[TILE];
} open_edges;

DECLARE_KERNEL(void, holm_find_ways, (const uint8_t *frame, nav_tile *tile, open_edges *edges));
DECLARE_KERNEL(void, holm_find_regions, (const open_edges *edges, nav_tile *tile));
DECLARE_KERNEL(void, holm_add_costs, (const nav_agent *agent, const nav_sheet *sheet));

#endif
