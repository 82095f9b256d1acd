/* A search's memory, and the tiles that it holds. */
#include "nav/search.h"

#include "base/error.h"

/* About what it costs to work out a tile, in units of work. */
enum { SURVEY_WORK = 200 };

/* Of equal paths, only the one with its diagonals first is followed. */
static uint8_t successors_of(int direction, uint8_t moves) {
    if (direction == NO_DIRECTION)
        return moves;
    unsigned wanted = 1u << direction;
    if (direction >= STRAIGHTS)
        return (uint8_t)(moves &
                         (wanted | 1u << turned(direction, 0) | 1u << turned(direction, 1)));
    if (is_turn_forced(moves, direction, 1))
        wanted |= 1u << turned(direction, 1) | 1u << (STRAIGHTS + direction);
    if (is_turn_forced(moves, direction, 3))
        wanted |= 1u << turned(direction, 3) | 1u << (STRAIGHTS + turned(direction, 3));
    return (uint8_t)(moves & wanted);
}

/* A quarter to a half of the cheapest move, but not so narrow that a long one laps the ring. */
static int bucket_shift(const nav_agent *agent) {
    uint64_t x = agent->lengths[EAST], z = agent->lengths[SOUTH];
    uint64_t shorter = x < z ? x : z, least = agent->lengths[SOUTH_EAST] / 32;
    uint64_t width =
        (shorter > least ? shorter : least) * (agent->has_costs ? 2 * agent->least_cost : 1) / 2;
    int shift = 0;
    while (width >>= 1)
        shift++;
    return shift;
}

holm_search *holm_create_search(holm_navigator *navigator, holm_error *error) {
    if (!navigator) {
        holm_set_error(error, HOLM_ERROR_ARGUMENT, "the navigator is NULL");
        return NULL;
    }
    holm_take_lock(navigator->lock);
    holm_heap heap = navigator->heap;
    holm_drop_lock(navigator->lock);
    holm_search *search = holm_allocate_zeroed(&heap, sizeof *search, error);
    if (!search)
        return NULL;
    search->navigator = navigator;
    search->agent = navigator->agent;
    search->heap = heap;
    search->mark_pool.block_size = TILE_AREA * sizeof(uint64_t);
    search->way_pool.block_size = sizeof(tile_ways);
    search->queue.shift = bucket_shift(&search->agent);
    for (int direction = 0; direction <= NO_DIRECTION; direction++) {
        for (unsigned moves = 0; moves <= UINT8_MAX; moves++)
            search->successors[direction][moves] = successors_of(direction, (uint8_t)moves);
    }
    return search;
}

static void forget_visits(holm_search *search) {
    holm_take_lock(search->navigator->lock);
    for (int i = 0; i < (int)search->visits.count; i++)
        holm_let_tile_go(search->navigator, visit_in(search, i)->shared);
    holm_drop_lock(search->navigator->lock);
    holm_clear_tile_index(&search->index);
    search->visits.count = search->regions.count = search->entered.count = 0;
    search->flood = 0;
    search->has_unsure = search->is_exploring = false;
}

/* Takes every block back, and keeps no more than `bytes` of them. */
static void drain_pool(block_pool *pool, holm_heap *heap, uint64_t bytes) {
    while ((uint64_t)pool->blocks.count * pool->block_size > bytes)
        holm_release(heap, ((void **)pool->blocks.items)[--pool->blocks.count], pool->block_size);
    pool->used = 0;
}

void holm_destroy_search(holm_search *search) {
    if (!search)
        return;
    forget_visits(search);
    holm_heap heap = search->heap;
    drain_pool(&search->mark_pool, &heap, 0);
    drain_pool(&search->way_pool, &heap, 0);
    holm_list *lists[] = {&search->visits,          &search->regions, &search->fronts[0],
                          &search->fronts[1],       &search->goals,   &search->targets,
                          &search->cells,           &search->points,  &search->mark_pool.blocks,
                          &search->way_pool.blocks, &search->entered, &search->queue.entries};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        holm_release_list(lists[i], &heap);
    holm_release_tile_index(&search->index, &heap);
    holm_release(&heap, search, sizeof *search);
}

holm_area holm_missing_ground(const holm_search *search) {
    return search ? search->missing : (holm_area){0};
}

static bool are_visits_true(const holm_search *search) {
    holm_navigator *navigator = search->navigator;
    bool are_true = true;
    holm_take_lock(navigator->lock);
    for (int i = 0; are_true && i < (int)search->visits.count; i++) {
        const shared_tile *held = visit_in(search, i)->shared;
        shared_tile *now = holm_hold_tile(navigator, held->place, NULL);
        are_true = now == held;
        if (now)
            holm_let_tile_go(navigator, now);
    }
    holm_drop_lock(navigator->lock);
    return are_true;
}

void holm_begin_call(holm_search *search, uint64_t work, holm_error *error) {
    uint64_t revision = search->agent.terrain->revision;
    if (search->revision != revision && !are_visits_true(search))
        forget_visits(search);
    search->revision = revision;
    search->is_exploring &= search->state != FAILED;
    search->state = RUNNING;
    search->error = error;
    search->credit = work > INT64_MAX ? INT64_MAX : work ? (int64_t)work : 1;
    search->may_pause = false;
}

static holm_rect window_round(const nav_agent *agent, nav_cell centre) {
    if (!agent->range_x)
        return agent->tiles;
    holm_tile low =
        tile_of((nav_cell){centre.column - agent->range_x, centre.row - agent->range_z});
    holm_tile high =
        tile_of((nav_cell){centre.column + agent->range_x, centre.row + agent->range_z});
    return holm_intersect(
        agent->tiles,
        (holm_rect){low.column, low.row, high.column - low.column + 1, high.row - low.row + 1});
}

/* After a change, checking every tile that it holds would cost more than the few that it needs. A
 * request with max_work starts afresh too, so that where its work runs out does not depend on those
 * before it. */
void holm_take_request(holm_search *search, request_kind kind, nav_cell centre) {
    holm_rect window = window_round(&search->agent, centre);
    uint64_t held = (uint64_t)search->visits.count * tile_size(TILE, search->agent.has_costs);
    if (search->def.max_work || search->revision != search->agent.terrain->revision ||
        held > search->navigator->budget / 2 ||
        memcmp(&window, &search->window, sizeof window) != 0)
        forget_visits(search);
    search->window = window;
    search->kind = kind;
    search->start = centre;
    search->is_exploring = false;
}

void *holm_search_room(holm_search *search, holm_list *list, size_t item_size, size_t more) {
    void *room = holm_reserve(list, &search->heap, item_size, more, search->error);
    if (!room)
        search->state = FAILED;
    return room;
}

static int add_visit(holm_search *search, shared_tile *shared) {
    const nav_tile *tile = tile_in(shared);
    int number = (int)search->visits.count++, first_region = (int)search->regions.count;
    tile_visit *visit = visit_in(search, number);
    *visit = (tile_visit){.ways = &tile->ways,
                          .corner = {shared->place.column * TILE, shared->place.row * TILE},
                          .shared = shared,
                          .first_region = first_region};
    for (int i = 0; i < DIRECTIONS; i++)
        visit->neighbours[i] = NOT_ASKED;
    for (int i = first_region; i < first_region + tile->door_count; i++)
        ((region_state *)search->regions.items)[i] = (region_state){.parent = i, .visit = number};
    search->regions.count += tile->door_count;
    search->has_unsure |= tile->has_unsure != 0;
    holm_index_tile(&search->index, shared->place, number);
    return number;
}

static bool make_room_for_visit(holm_search *search) {
    if (search->visits.count == MAX_VISITS)
        return FAIL(search->error, HOLM_ERROR_LIMIT,
                    "the search is past the limit of %d tiles; give a search radius", MAX_VISITS);
    return holm_search_room(search, &search->visits, sizeof(tile_visit), 1) &&
           holm_search_room(search, &search->regions, sizeof(region_state), MAX_DOORS) &&
           holm_grow_tile_index(&search->index, &search->heap, search->error);
}

int holm_visit_tile(holm_search *search, holm_tile place) {
    if (search->state != RUNNING || !holds(search->window, place.column, place.row))
        return NO_TILE;
    int number = holm_tile_number(&search->index, place);
    if (number != NO_TILE)
        return number;
    if (search->may_pause && search->credit <= 0) {
        search->state = PAUSED;
        return NO_TILE;
    }
    holm_navigator *navigator = search->navigator;
    shared_tile *shared = NULL;
    if (make_room_for_visit(search)) {
        holm_take_lock(navigator->lock);
        uint64_t surveys = navigator->surveys;
        shared = holm_hold_tile(navigator, place, search->error);
        search->credit -= navigator->surveys == surveys ? 1 : SURVEY_WORK;
        holm_drop_lock(navigator->lock);
    }
    if (shared)
        return add_visit(search, shared);
    search->state = FAILED;
    return NO_TILE;
}

int holm_visit_neighbour(holm_search *search, int visit, int direction) {
    holm_tile place = tile_of(visit_in(search, visit)->corner);
    int found = holm_visit_tile(
        search, (holm_tile){place.column + step_x(direction), place.row + step_z(direction)});
    if (search->state == RUNNING)
        visit_in(search, visit)->neighbours[direction] = found;
    return found;
}

void holm_miss_ground(holm_search *search, nav_cell cell) {
    search->missing = holm_fail_unsure(&search->agent, cell, search->error);
    search->state = FAILED;
}

bool holm_require_sure(holm_search *search, nav_cell cell) {
    const nav_tile *tile = tile_under(search, cell);
    if (tile && has_bit(tile->unsure, index_in_tile(cell)))
        holm_miss_ground(search, cell);
    return search->state == RUNNING;
}

static void wipe_block(const block_pool *pool, void *block) {
    memset(block, 0xff, pool->block_size);
}

void holm_begin_round(holm_search *search) {
    const uint64_t one_round = UINT64_C(1) << ROUND_SHIFT;
    for (size_t i = 0; i < search->entered.count; i++) {
        tile_visit *visit = visit_in(search, ((int *)search->entered.items)[i]);
        visit->ways = &tile_in(visit->shared)->ways;
        visit->marks = NULL;
    }
    search->entered.count = 0;
    drain_pool(&search->mark_pool, &search->heap, search->navigator->budget);
    drain_pool(&search->way_pool, &search->heap, search->navigator->budget);
    if (!search->round) {
        for (size_t i = 0; i < search->mark_pool.blocks.count; i++)
            wipe_block(&search->mark_pool, ((void **)search->mark_pool.blocks.items)[i]);
        search->round -= one_round; /* that of a wiped mark */
    }
    search->round -= one_round;
    search->box_count = 0;
    search->work = 0;
    search->ceiling = COST_LIMIT;
    search->arrival = search->unsure = search->nearest = (best_node){UINT64_MAX, 0};
    clear_queue(&search->queue);
}

static void *take_block(holm_search *search, block_pool *pool) {
    if (pool->used == pool->blocks.count) {
        void **slot = holm_search_room(search, &pool->blocks, sizeof *slot, 1);
        if (!slot || !(*slot = holm_allocate(&search->heap, pool->block_size, search->error))) {
            search->state = FAILED;
            return NULL;
        }
        wipe_block(pool, *slot);
        pool->blocks.count++;
    }
    return ((void **)pool->blocks.items)[pool->used++];
}

bool holm_enter_visit(holm_search *search, int visit) {
    if (visit_in(search, visit)->marks)
        return true;
    int *slot = holm_search_room(search, &search->entered, sizeof *slot, 1);
    if (!slot || !(visit_in(search, visit)->marks = take_block(search, &search->mark_pool)))
        return false;
    *slot = visit;
    search->entered.count++;
    return true;
}

bool holm_stop_at(holm_search *search, nav_cell cell) {
    int number = holm_visit_tile(search, tile_of(cell)), index = index_in_tile(cell);
    if (number == NO_TILE || !holm_enter_visit(search, number))
        return false;
    tile_visit *visit = visit_in(search, number);
    tile_ways *own = (tile_ways *)visit->ways;
    if (own == &tile_in(visit->shared)->ways) {
        if (!(own = take_block(search, &search->way_pool)))
            return false;
        *own = *visit->ways;
        visit->ways = own;
    }
    own->moves[index] = 0;
    add_stop(own, index);
    return true;
}
