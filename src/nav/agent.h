/* A holm_navigator_def, worked into the units of one terrain. The terrain's cells here are those
 * that the public calls count. */
#ifndef HOLM_NAV_AGENT_H
#define HOLM_NAV_AGENT_H

#include "holm/recipe.h"
#include "nav/tile.h"
#include "terrain/terrain.h"

enum { COST_UNIT = 256 };

typedef struct {
    const holm_terrain *terrain;
    double max_step, max_depth, radius; /* metres */
    /* Squares of slopes. Unless the least and the most are equal, the biome decides between. */
    float least_slope, most_slope, biome_slopes[HOLM_MAX_BIOMES];
    uint64_t kinds;
    bool reads_materials, has_costs;
    const holm_scatter *scatter; /* NULL unless some of its objects block */
    int object_reach;            /* the grid's cells on which those round a cell depend */

    int span;
    int margin_x, margin_z; /* the terrain's cells that the radius reaches, past its own */
    double side_x, side_z;  /* of a navigation cell, in metres */
    int range_x, range_z;   /* the search radius in navigation cells; 0 for none */
    holm_rect tiles;        /* that cover the terrain */

    /* A move costs its length, times the sum of its two cells' costs if there are any. Integers
     * add up alike in any order, so equal paths tie exactly. */
    uint64_t lengths[DIRECTIONS];
    uint32_t costs[HOLM_MAX_KINDS], least_cost; /* in 1 / COST_UNIT */
    double metres_per_unit;
} nav_agent;

bool holm_make_agent(const holm_terrain *terrain, const holm_navigator_def *def, nav_agent *agent,
                     holm_error *error);

/* Refuses a point that is not finite. `what` names it. */
bool holm_check_place(holm_point point, const char *what, holm_error *error);

/* The cell that holds a point. Far off the terrain, it gives one that is less far. */
nav_cell holm_cell_under(const nav_agent *agent, holm_point point);

/* The tiles that hold some of the terrain's cells. */
holm_rect holm_tiles_over(const nav_agent *agent, holm_rect cells);

/* The terrain's cells that a tile is made from: its own, a navigation cell more, and the margin. */
holm_rect holm_tile_sheet(const nav_agent *agent, holm_tile tile);

/* The grid's cells on which a tile depends. */
holm_rect holm_tile_reach(const nav_agent *agent, holm_tile tile);

/* For an agent that has costs. */
HOT_INLINE uint32_t cost_of(const nav_agent *agent, const nav_tile *tile, int index) {
    return agent->costs[materials_of(tile)[index] & ~UNEVEN];
}

static inline holm_tile tile_of(nav_cell cell) {
    return (holm_tile){cell.column >> TILE_SHIFT, cell.row >> TILE_SHIFT};
}

static inline holm_point centre_of(const nav_agent *agent, nav_cell cell) {
    const holm_settings *settings = &agent->terrain->settings;
    return (holm_point){settings->origin_x + (cell.column + 0.5) * agent->side_x, 0,
                        settings->origin_z + (cell.row + 0.5) * agent->side_z};
}

#endif
