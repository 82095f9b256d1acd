/* A search holds the tiles that it has visited, and what it has learnt of how their regions join,
 * from one request to the next. Each exploration of their cells is a round. */
#ifndef HOLM_NAV_SEARCH_H
#define HOLM_NAV_SEARCH_H

#include "nav/navigator.h"
#include "nav/queue.h"

/* A cell's mark is its round, its cost so far and the direction of the move into it. Rounds count
 * down, so older marks lose every comparison and need no clearing. */
enum { COST_SHIFT = 4, DIRECTION_MASK = (1 << COST_SHIFT) - 1, ROUND_SHIFT = 56 };
#define COST_LIMIT (UINT64_C(1) << (ROUND_SHIFT - COST_SHIFT - 1))

enum { NOT_ASKED = -2, MAX_VISITS = 1 << 19 };

typedef struct {
    const tile_ways *ways; /* in this round: a copy, if it has targets, which have no moves there */
    uint64_t *marks;       /* NULL unless this round has entered it */
    nav_cell corner;
    int neighbours[DIRECTIONS]; /* visits, NO_TILE or NOT_ASKED */
    shared_tile *shared;
    int first_region; /* it has one for each door */
} tile_visit;

/* A node is a cell of a visit. */
HOT_INLINE uint32_t node_at(int visit, int index) {
    return (uint32_t)(visit * TILE_AREA + index);
}

/* Regions that are known to be joined form a set. */
typedef struct {
    int parent, visit;
    uint32_t flood;  /* the last that reached it */
    bool is_whole;   /* these two of a root: whether nothing else is joined to the set, */
    holm_rect tiles; /* and if so, where it lies */
} region_state;

/* Memory that is handed out in a round, and taken back for the next. */
typedef struct {
    holm_list blocks; /* of pointers */
    size_t used, block_size;
} block_pool;

typedef struct {
    holm_point point;
    nav_cell cell; /* that stands for it, once targets are chosen */
} nav_goal;

typedef struct {
    nav_cell cell;
    size_t goal;
    holm_shortfall shortfall;
} nav_target;

enum { MOST_BOXES = 4 };

typedef struct {
    nav_cell low, high;
} target_box;

/* The best of some kind so far. */
typedef struct {
    uint64_t value; /* UINT64_MAX for none */
    uint32_t node;
} best_node;

typedef enum { NO_REQUEST, PATH_REQUEST, FLOW_REQUEST } request_kind;
typedef enum { RUNNING, PAUSED, FAILED } search_state;

struct holm_search {
    holm_navigator *navigator;
    nav_agent agent;
    holm_heap heap;
    uint8_t successors[DIRECTIONS + 1][UINT8_MAX + 1]; /* by the way in, and the cell's moves */

    uint64_t revision; /* the terrain's, when the visits were last true */
    holm_rect window;  /* the tiles that it keeps to */
    holm_list visits, regions, fronts[2];
    tile_index index;
    uint32_t flood;
    bool has_unsure; /* in any visit */

    /* The request. */
    request_kind kind;
    holm_path_def def;
    nav_cell start;
    holm_list goals, targets; /* of nav_goal and of nav_target */
    uint64_t reach_work;      /* spent on choosing targets */
    bool is_exploring;
    holm_list cells, points; /* of its answer */
    holm_area missing;

    /* The call. Whatever fails or pauses says so here, and then finds no tiles. */
    search_state state;
    holm_error *error;
    int64_t credit; /* of work */
    bool may_pause; /* when the credit has run out, rather than visit another tile */

    /* The round. */
    uint64_t round; /* in place in a mark */
    block_pool mark_pool, way_pool;
    holm_list entered; /* visits */
    int box_count;     /* round the targets; 0 for a flow */
    target_box boxes[MOST_BOXES];
    uint64_t work, ceiling;    /* no bound from the ceiling up is of use */
    best_node arrival, unsure; /* by bound */
    best_node nearest;         /* by what is left to go */
    bucket_queue queue;
};

HOT_INLINE tile_visit *visit_in(const holm_search *search, int visit) {
    return (tile_visit *)search->visits.items + visit;
}

HOT_INLINE const nav_tile *visited_tile(const holm_search *search, int visit) {
    return tile_in(visit_in(search, visit)->shared);
}

HOT_INLINE nav_cell cell_of_node(const holm_search *search, uint32_t node) {
    nav_cell corner = visit_in(search, (int)(node / TILE_AREA))->corner;
    return (nav_cell){corner.column + (int)(node % TILE), corner.row + (int)(node / TILE % TILE)};
}

HOT_INLINE uint64_t cost_in(const holm_search *search, uint64_t mark) {
    return (mark - search->round) >> COST_SHIFT;
}

static inline bool is_same_cell(nav_cell a, nav_cell b) {
    return a.column == b.column && a.row == b.row;
}

/* search.c */

/* Begins a call: a slice of `work`, on the ground as it is now. */
void holm_begin_call(holm_search *search, uint64_t work, holm_error *error);

/* Ends the last request, and takes one whose search radius counts from `centre`. */
void holm_take_request(holm_search *search, request_kind kind, nav_cell centre);

/* Room for more items in one of its lists, or NULL. */
void *holm_search_room(holm_search *search, holm_list *list, size_t item_size, size_t more);

/* These give a visit, or NO_TILE outside the window. Either may move the others. */
int holm_visit_tile(holm_search *search, holm_tile place);
int holm_visit_neighbour(holm_search *search, int visit, int direction);

HOT_INLINE int neighbour_of(holm_search *search, int visit, int direction) {
    int known = visit_in(search, visit)->neighbours[direction];
    return known != NOT_ASKED ? known : holm_visit_neighbour(search, visit, direction);
}

/* NULL outside the window. */
static inline const nav_tile *tile_under(holm_search *search, nav_cell cell) {
    int visit = holm_visit_tile(search, tile_of(cell));
    return visit == NO_TILE ? NULL : visited_tile(search, visit);
}

static inline bool is_free(holm_search *search, nav_cell cell) {
    const nav_tile *tile = tile_under(search, cell);
    return tile && has_bit(tile->free, index_in_tile(cell));
}

/* Fails the call for want of the ground round a cell; the second only if that is unsure. */
void holm_miss_ground(holm_search *search, nav_cell cell);
bool holm_require_sure(holm_search *search, nav_cell cell);

void holm_begin_round(holm_search *search);

/* Gives a visit its marks for this round. */
bool holm_enter_visit(holm_search *search, int visit);

/* Makes a free cell end the paths that meet it, in this round. */
bool holm_stop_at(holm_search *search, nav_cell cell);

/* reach.c */

/* Once this holds, the calls below give up: what they find is true, but they may miss more. */
static inline bool is_reach_spent(const holm_search *search) {
    return search->def.max_work && search->reach_work >= search->def.max_work;
}

/* Forgets how regions join, and the work that went into that. */
void holm_forget_reach(holm_search *search);

/* False too if either is not free. */
bool holm_are_joined(holm_search *search, nav_cell a, nav_cell b);

typedef struct {
    nav_cell cell;
    double distance; /* as holm_distance_between gives */
} near_cell;

/* The square of it, in cells along x. */
double holm_distance_between(const nav_agent *agent, nav_cell a, nav_cell b);

/* Looks for a free cell that is nearer to `goal` than `best` is, or as near and before it row by
 * row. It must be joined to `start`, unless that is NULL. Tells whether there was one. */
bool holm_find_nearer(holm_search *search, nav_cell goal, const nav_cell *start, near_cell *best);

/* goals.c */

/* Checks the goals of a def, which has some, and takes a request for them. A flow has no start. */
bool holm_take_goals(holm_search *search, request_kind kind, const holm_path_def *def,
                     holm_error *error);

/* Gives the cell that stands for a point: its own, or a neighbour if a fence parts it from that
 * centre. Tells whether the agent may stand there. */
bool holm_place_point(holm_search *search, holm_point point, nav_cell *cell);

/* Fills the targets. Those of a path, whose start is free, can all be reached, unless max_work ran
 * out first. */
bool holm_choose_targets(holm_search *search);

/* explore.c */

/* Starts a round from a free cell; a flow has several. */
DECLARE_KERNEL(bool, holm_seed, (holm_search * search, nav_cell cell));

/* Expands cells until the queue's floor passes `floor` or meets the ceiling, the work reaches
 * `work`, or the credit runs out. */
DECLARE_KERNEL(void, holm_explore, (holm_search * search, uint64_t floor, uint64_t work));

/* Of a move between two cells of visited tiles. */
HOT_INLINE uint64_t move_cost(const nav_agent *agent, int direction, const nav_tile *from_tile,
                              int from, const nav_tile *to_tile, int to) {
    return !agent->has_costs ? agent->lengths[direction]
                             : agent->lengths[direction] *
                                   (cost_of(agent, from_tile, from) + cost_of(agent, to_tile, to));
}

/* points.c and smooth.c */

/* From the marks to the answer, for the path that ends at a node. */
bool holm_trace_path(holm_search *search, uint32_t end, holm_path *path);

/* Leaves out those of the answer's cells that a straight run can pass. */
void holm_smooth_path(holm_search *search);

#endif
