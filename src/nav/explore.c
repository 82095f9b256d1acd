/* A* over the cells, in jumps: a straight run goes to its next stop in one scan of a word, and a
 * diagonal one sends such a run to either side from each cell. A run stays on ground of one cost,
 * and in its tile; it waits in the queue at the side, so ground far off the way is never seen. */
#include "nav/search.h"

enum { MOST_PUSHES = STRAIGHTS * (2 * TILE + 2) }; /* in one expansion */

/* The tile that a run is in. All that takes one is inlined, and so compiled both with costs and
 * without. */
typedef struct {
    holm_search *search;
    bool has_costs;
    uint64_t scale; /* from the run's lengths to its costs */
    const nav_tile *tile;
    const tile_ways *ways;
    uint64_t *marks;
    nav_cell corner;
    int visit;
} place;

HOT_INLINE place place_of(holm_search *search, int visit, bool has_costs) {
    const tile_visit *at = visit_in(search, visit);
    return (place){search,   has_costs, 1,          tile_in(at->shared),
                   at->ways, at->marks, at->corner, visit};
}

HOT_INLINE bool is_uneven(const place *at, int index) {
    return at->has_costs && materials_of(at->tile)[index] & UNEVEN;
}

HOT_INLINE int index_step(int direction) {
    return step_z(direction) * TILE + step_x(direction);
}

HOT_INLINE uint64_t mark_step(const place *at, int direction) {
    return at->search->agent.lengths[direction] * at->scale << COST_SHIFT;
}

HOT_INLINE uint64_t open_distance(const nav_agent *agent, const target_box *box, int column,
                                  int row) {
    int x = max_int(max_int(box->low.column - column, column - box->high.column), 0);
    int z = max_int(max_int(box->low.row - row, row - box->high.row), 0);
    const uint64_t *lengths = agent->lengths;
    uint64_t saving = lengths[EAST] + lengths[SOUTH] - lengths[SOUTH_EAST];
    return (uint64_t)x * lengths[EAST] + (uint64_t)z * lengths[SOUTH] -
           (uint64_t)min_int(x, z) * saving;
}

/* No path from a cell to a target costs less. */
HOT_INLINE uint64_t least_to_go(const place *at, int index) {
    const holm_search *search = at->search;
    int column = at->corner.column + (index & TILE_LAST),
        row = at->corner.row + (index >> TILE_SHIFT);
    if (!search->box_count)
        return 0;
    uint64_t least = open_distance(&search->agent, &search->boxes[0], column, row);
    for (int i = 1; i < search->box_count; i++) {
        uint64_t distance = open_distance(&search->agent, &search->boxes[i], column, row);
        least = distance < least ? distance : least;
    }
    return at->has_costs ? least * 2 * search->agent.least_cost : least;
}

/* A cell with no moves is unsure or a target. No path that costs more than getting there matters.
 */
OUT_OF_LINE void end_at(holm_search *search, uint32_t node, uint64_t bound) {
    bool is_unsure =
        has_bit(visited_tile(search, (int)(node / TILE_AREA))->unsure, (int)(node % TILE_AREA));
    best_node *best = is_unsure ? &search->unsure : &search->arrival;
    if ((!is_unsure && !search->box_count) || bound >= best->value)
        return;
    *best = (best_node){bound, node};
    search->ceiling = bound < search->ceiling ? bound : search->ceiling;
}

/* `mark` has no direction yet. */
HOT_INLINE bool improves(const place *at, int index, uint64_t mark) {
    return (mark | DIRECTION_MASK) < at->marks[index];
}

HOT_INLINE void arrive(const place *at, int index, uint64_t mark, int direction) {
    holm_search *search = at->search;
    if (!improves(at, index, mark))
        return;
    at->marks[index] = mark | (unsigned)direction;
    uint64_t bound = cost_in(search, mark) + least_to_go(at, index);
    if (!at->ways->moves[index])
        end_at(search, node_at(at->visit, index), bound);
    else if (bound < search->ceiling)
        enqueue(&search->queue, bound, mark | (unsigned)direction, node_at(at->visit, index));
}

/* From a cell that was entered that way. */
HOT_INLINE void run_straight(const place *at, int index, uint64_t mark, int straight) {
    uint64_t stops = at->ways->stops[straight][line_of(straight, index)];
    int steps = lowest_bit(stops >> place_in_line(straight, index));
    index += steps * index_step(straight);
    unsigned moves = at->ways->moves[index];
    if (at->search->successors[straight][moves] || !moves || is_uneven(at, index))
        arrive(at, index, mark + (unsigned)steps * mark_step(at, straight), straight);
}

HOT_INLINE void branch_off(const place *at, int index, uint64_t mark, unsigned moves,
                           int straight) {
    if (moves >> straight & 1)
        run_straight(at, index + index_step(straight), mark + mark_step(at, straight), straight);
}

/* Likewise. It marks each cell, so that it ends where another has done as well. */
HOT_INLINE void run_diagonal(const place *at, int index, uint64_t mark, int diagonal) {
    const int first = turned(diagonal, 0), second = turned(diagonal, 1);
    int inside = TILE_LAST - max_int(place_in_line(first, index), place_in_line(second, index));
    for (; improves(at, index, mark);
         index += index_step(diagonal), mark += mark_step(at, diagonal)) {
        unsigned moves = at->ways->moves[index];
        if (!inside-- || !moves || is_uneven(at, index)) {
            arrive(at, index, mark, diagonal);
            return;
        }
        at->marks[index] = mark | (unsigned)diagonal;
        branch_off(at, index, mark, moves, first);
        branch_off(at, index, mark, moves, second);
        if (!(moves >> diagonal & 1))
            return;
    }
}

OUT_OF_LINE int cross_side(holm_search *search, int visit, int x, int z) {
    int next = neighbour_of(search, visit, direction_of(x >> TILE_SHIFT, z >> TILE_SHIFT));
    return next != NO_TILE && holm_enter_visit(search, next) ? next : NO_TILE;
}

/* One move, which may lead into another tile. False if that is outside the window. */
HOT_INLINE bool step(place *at, int *index, int direction) {
    int x = (*index & TILE_LAST) + step_x(direction),
        z = (*index >> TILE_SHIFT) + step_z(direction);
    *index = index_in_tile((nav_cell){x, z});
    if ((unsigned)(x | z) < TILE)
        return true;
    int next = cross_side(at->search, at->visit, x, z);
    if (next != NO_TILE)
        *at = place_of(at->search, next, at->has_costs);
    return next != NO_TILE;
}

/* A flow needs a mark in every cell, so it takes single steps. */
HOT_INLINE void set_out(const place *from, int origin, uint64_t mark, int direction) {
    const nav_agent *agent = &from->search->agent;
    place at = *from;
    int index = origin;
    if (!step(&at, &index, direction))
        return;
    if (at.has_costs) {
        mark += move_cost(agent, direction, from->tile, origin, at.tile, index) << COST_SHIFT;
        at.scale = UINT64_C(2) * cost_of(agent, at.tile, index);
    } else {
        mark += mark_step(&at, direction);
    }
    if (!at.search->box_count || is_uneven(&at, index))
        arrive(&at, index, mark, direction);
    else if (direction < STRAIGHTS)
        run_straight(&at, index, mark, direction);
    else
        run_diagonal(&at, index, mark, direction);
}

HOT_INLINE void expand(holm_search *search, const queue_entry *entry, bool has_costs) {
    const place at = place_of(search, (int)(entry->node / TILE_AREA), has_costs);
    const int index = (int)(entry->node % TILE_AREA);
    if (at.marks[index] != entry->mark || entry->bound >= search->ceiling)
        return;
    uint64_t mark = entry->mark & ~(uint64_t)DIRECTION_MASK;
    uint64_t to_go = entry->bound - cost_in(search, mark);
    if (to_go < search->nearest.value)
        search->nearest = (best_node){to_go, entry->node};
    search->work++;
    search->credit--;
    int way_in = is_uneven(&at, index) ? NO_DIRECTION : (int)(entry->mark & DIRECTION_MASK);
    unsigned directions = search->successors[way_in][at.ways->moves[index]];
    /* Unrolled, so that each run is compiled for its own direction. */
    UNROLL
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        if (directions >> direction & 1)
            set_out(&at, index, mark, direction);
    }
}

OUT_OF_LINE void expand_with_costs(holm_search *search, const queue_entry *entry) {
    expand(search, entry, true);
}

HOT_INLINE bool has_room_to_expand(holm_search *search) {
    holm_list *entries = &search->queue.entries;
    return (entries->count + MOST_PUSHES) * sizeof(queue_entry) <= entries->capacity ||
           holm_search_room(search, entries, sizeof(queue_entry), MOST_PUSHES);
}

bool KERNEL(holm_seed)(holm_search *search, nav_cell cell) {
    int visit = holm_visit_tile(search, tile_of(cell));
    if (visit == NO_TILE || !holm_enter_visit(search, visit) || !has_room_to_expand(search))
        return false;
    const place at = place_of(search, visit, search->agent.has_costs);
    search->queue.bucket = least_to_go(&at, index_in_tile(cell)) >> search->queue.shift;
    arrive(&at, index_in_tile(cell), search->round, NO_DIRECTION);
    return true;
}

void KERNEL(holm_explore)(holm_search *search, uint64_t floor, uint64_t work) {
    bucket_queue *queue = &search->queue;
    while (queue->waiting && search->state == RUNNING) {
        skip_empty_buckets(queue);
        if (queue_floor(queue) > floor || queue_floor(queue) >= search->ceiling ||
            search->work >= work || search->credit <= 0 || !has_room_to_expand(search))
            return;
        queue_entry entry;
        if (!dequeue(queue, &entry))
            continue;
        if (search->agent.has_costs)
            expand_with_costs(search, &entry);
        else
            expand(search, &entry, false);
    }
}
