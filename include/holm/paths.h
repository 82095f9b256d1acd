/* Where an agent can walk, and its shortest paths, from the ground as it is now. Nothing is baked,
 * and nothing need be called after an edit. The results have the same bits on every machine.
 *
 * Any number of threads may share a navigator between changes to its terrain, each with a search of
 * its own. They all call the terrain's allocator. Of the points given here, y is not read. */
#ifndef HOLM_PATHS_H
#define HOLM_PATHS_H

#include "holm/cells.h"
#include "holm/scatter.h"

enum {
    HOLM_NAVIGATION_TILE = 64,      /* navigation cells a side of the squares that are worked out */
    HOLM_MAX_CELL_SPAN = 16,        /* of the terrain's cells */
    HOLM_MAX_AGENT_RADIUS = 32,     /* likewise */
    HOLM_MAX_SEARCH_RADIUS = 32768, /* navigation cells */
    HOLM_MAX_COST = 64,             /* and the least is 1 over that */
    HOLM_MAX_GOALS = 4096
};

/* An agent. Lengths are in metres. For the first three, less than 0 means none at all. */
typedef struct {
    double max_slope; /* rise over run on smooth terrain; 0 means the biome's, or else 0.8 */
    double max_step;  /* up or down between blocks; 0 means a block's shorter side */
    double max_depth; /* of water; 0 means 0.5, and on a cell map that its kinds decide */
    double radius;    /* that it keeps from all that blocks, and from the terrain's edge */
    /* A bit for each layer, or each kind of a cell map, that it may enter. 0 means all that do not
     * block walking. Props block either way. */
    uint64_t kinds;
    double costs[HOLM_MAX_KINDS]; /* of a metre on each of those, to 1/256; 0 means 1 */
    /* Of the same terrain, or NULL. Its objects that have a radius block, unless they have been
     * removed. One under a fifth of a navigation cell across blocks only the cells at whose centres
     * the agent would touch it. It must outlive the navigator. */
    const holm_scatter *scatter;

    int cell_span; /* the terrain's cells along a navigation cell; 0 means 1 */
    /* A search keeps to the tiles that come this near its start, along x and along z. 0 means no
     * limit, or on endless terrain 512 navigation cells. */
    double search_radius;
    uint64_t budget; /* bytes of tiles to keep when no search needs them; 0 means 128 MiB */
} holm_navigator_def;

typedef struct holm_navigator holm_navigator;

/* Takes no time: ground is worked out when it is first needed. The terrain must outlive it. */
HOLM_API holm_navigator *holm_create_navigator(const holm_terrain *terrain,
                                               const holm_navigator_def *def, holm_error *error);

/* Accepts NULL. Its searches go first. */
HOLM_API void holm_destroy_navigator(holm_navigator *navigator);

/* Works out an area now, so that no search has to; NULL means all of a bounded terrain. An area
 * that is larger than the budget is refused. */
HOLM_API bool holm_prepare_navigator(holm_navigator *navigator, const holm_area *area,
                                     holm_error *error);

typedef struct {
    double cell_x, cell_z; /* a navigation cell's sides, in metres; cell (0, 0) is at the origin */
    uint64_t tiles, bytes; /* that it holds */
    uint64_t surveys;      /* how often it has worked out a tile */
} holm_navigator_info;

HOLM_API holm_navigator_info holm_describe_navigator(holm_navigator *navigator);

/* Whether the agent may stand in the navigation cell that holds a point. */
HOLM_API bool holm_is_walkable(holm_navigator *navigator, holm_point point, bool *is_walkable,
                               holm_error *error);

/* Scratch memory, for one thread and one request at a time. A new request ends the last. */
typedef struct holm_search holm_search;

HOLM_API holm_search *holm_create_search(holm_navigator *navigator, holm_error *error);

/* Accepts NULL. */
HOLM_API void holm_destroy_search(holm_search *search);

/* A call gives the answer that the whole terrain would, or fails with HOLM_ERROR_NOT_LOADED when it
 * comes to ground that is missing. This then gives an area to load before trying again. */
HOLM_API holm_area holm_missing_ground(const holm_search *search);

/* Whether a path from one point would reach the other, without finding it. */
HOLM_API bool holm_are_connected(holm_search *search, holm_point from, holm_point to,
                                 bool *are_connected, holm_error *error);

typedef struct {
    holm_point from, to;
    const holm_point *goals; /* in place of `to`: the path goes to the one that costs least */
    size_t goal_count;
    double goal_distance; /* a blocked goal moves to the nearest free cell within these metres */
    double max_length;    /* metres after which the path is cut; 0 means no limit */
    /* After which it settles for the nearest place so far; likewise. As much again may go on
     * finding whether the goal can be reached. */
    uint64_t max_work;
    bool is_smoothed; /* straight runs at any angle, in place of a point in each cell */
} holm_path_def;

typedef enum {
    HOLM_PATH_NONE, /* the start is not walkable */
    HOLM_PATH_PARTIAL,
    HOLM_PATH_COMPLETE,
    HOLM_PATH_PENDING /* from holm_continue_path */
} holm_path_status;

/* Why a path is partial. */
typedef enum {
    HOLM_NO_SHORTFALL,
    HOLM_GOAL_MOVED,
    HOLM_GOAL_UNREACHABLE, /* or past the search radius: it ends as close as it can */
    HOLM_PATH_CUT          /* by max_length or max_work */
} holm_shortfall;

/* With no points, all but the status is zero. */
typedef struct {
    holm_path_status status;
    holm_shortfall shortfall;
    size_t goal;   /* the index of the one that it heads for */
    double length; /* on the map, in metres */
    double cost;   /* the length before smoothing, with each metre at its cost */
    /* Centres of cells, at standing height, from the start's on. Valid until the search's next
     * call. */
    const holm_point *points;
    size_t count;
} holm_path;

/* The cheapest path in eight directions. A diagonal step needs both cells beside it free, and all
 * four edges between them open. Here and in every other request, a point that a fence parts from
 * its cell's centre counts as in the nearest free neighbour on its own side. */
HOLM_API bool holm_find_path(holm_search *search, const holm_path_def *def, holm_path *path,
                             holm_error *error);

/* The same path in slices. Each does about `work` units, of roughly 0.1 µs, and at least one. The
 * def and its goals are copied. The terrain may change between slices: the search starts again if
 * that alters ground that it has seen. */
HOLM_API bool holm_begin_path(holm_search *search, const holm_path_def *def, holm_error *error);
HOLM_API bool holm_continue_path(holm_search *search, uint64_t work, holm_path *path,
                                 holm_error *error);

/* A flow field, which leads from everywhere to the goal that costs least. The search radius counts
 * from the first goal. */
typedef struct {
    const holm_point *goals;
    size_t goal_count;
    double goal_distance; /* as for a path */
} holm_flow_def;

/* Unless it has a way, all zero. */
typedef struct {
    bool has_way;
    int8_t step_x, step_z; /* −1, 0 or 1 cells; both 0 at a goal */
    double next_x, next_z; /* the centre of the cell that this leads to */
    double cost;           /* from this cell to the goal */
} holm_flow_step;

/* The field lives in the search. It spreads only as far as it is read, and follows edits. If
 * reading fails, some steps may have been written. */
HOLM_API bool holm_begin_flow(holm_search *search, const holm_flow_def *def, holm_error *error);
HOLM_API bool holm_read_flow(holm_search *search, const holm_point *points, holm_flow_step *steps,
                             size_t count, holm_error *error);

#endif
