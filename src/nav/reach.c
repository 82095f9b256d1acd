/* What can be reached, from regions alone. Nothing is kept for the whole terrain, so nothing needs
 * repair: two floods head for each other, until they meet or one has nowhere left to go. */
#include "nav/search.h"

#include <stdlib.h>

static region_state *region_in(const holm_search *search, int region) {
    return (region_state *)search->regions.items + region;
}

static int root_of(const holm_search *search, int region) {
    region_state *regions = search->regions.items;
    while (regions[region].parent != region)
        region = regions[region].parent = regions[regions[region].parent].parent;
    return region;
}

void holm_forget_reach(holm_search *search) {
    for (int i = 0; i < (int)search->regions.count; i++)
        *region_in(search, i) = (region_state){.parent = i, .visit = region_in(search, i)->visit};
    search->reach_work = 0;
}

static bool may_go_on(const holm_search *search) {
    return search->state == RUNNING && !is_reach_spent(search);
}

/* A front is a binary heap of regions, each under its distance from the other flood's start. */
static void push_front(holm_list *front, uint64_t key) {
    uint64_t *keys = front->items;
    size_t at = front->count++;
    for (; at && keys[(at - 1) / 2] > key; at = (at - 1) / 2)
        keys[at] = keys[(at - 1) / 2];
    keys[at] = key;
}

static int pop_front(holm_list *front) {
    uint64_t *keys = front->items, first = keys[0], last = keys[--front->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < front->count; at = child) {
        child += child + 1 < front->count && keys[child + 1] < keys[child];
        if (keys[child] >= last)
            break;
        keys[at] = keys[child];
    }
    keys[at] = last;
    return (int)(uint32_t)first;
}

typedef struct {
    holm_list *front;
    uint32_t number;
    int origin;
    holm_tile aim;
    holm_rect tiles;
} flood;

static void reach_region(holm_search *search, flood *side, int region) {
    region_state *state = region_in(search, region);
    holm_tile place = tile_of(visit_in(search, state->visit)->corner);
    if (state->flood == side->number || !holm_search_room(search, side->front, sizeof(uint64_t), 1))
        return;
    state->flood = side->number;
    side->tiles = holm_enclose(side->tiles, (holm_rect){place.column, place.row, 1, 1});
    region_in(search, root_of(search, region))->parent = root_of(search, side->origin);
    int distance = abs(place.column - side->aim.column) + abs(place.row - side->aim.row);
    push_front(side->front, (uint64_t)distance << 32 | (uint32_t)region);
}

/* The region on the other side, or −1. Tiles that were made with different ground loaded may
 * disagree, so both must allow the move, and then a door leads both ways. */
static int region_through(holm_search *search, int visit, int door) {
    int side = door >> TILE_SHIFT, back = turned(side, 2), next = neighbour_of(search, visit, side);
    if (next == NO_TILE)
        return -1;
    const nav_tile *tile = visited_tile(search, next);
    int index = door_cell(back << TILE_SHIFT | (door & TILE_LAST));
    bool is_open = tile->ways.moves[index] >> back & 1 || has_bit(tile->unsure, index);
    return is_open ? visit_in(search, next)->first_region + region_at(tile, index) : -1;
}

static void spread(holm_search *search, flood *side) {
    int region = pop_front(side->front), visit = region_in(search, region)->visit;
    const nav_tile *tile = visited_tile(search, visit);
    int door = region - visit_in(search, visit)->first_region;
    search->reach_work++;
    do {
        int next = region_through(search, visit, tile->doors[door]);
        if (next >= 0)
            reach_region(search, side, next);
    } while ((door = tile->next_doors[door]) != 0);
    if (!side->front->count && search->state == RUNNING) {
        region_state *root = region_in(search, root_of(search, region));
        root->is_whole = true;
        root->tiles = side->tiles;
    }
}

static bool is_settled(const holm_search *search, int a, int b) {
    a = root_of(search, a);
    b = root_of(search, b);
    return a == b || region_in(search, a)->is_whole || region_in(search, b)->is_whole;
}

/* A region of a visit, as the tile numbers it. */
typedef struct {
    int visit, number;
} tile_region;

static bool are_regions_joined(holm_search *search, tile_region first, tile_region second) {
    if (first.number >= MAX_DOORS || second.number >= MAX_DOORS)
        return first.visit == second.visit && first.number == second.number;
    const tile_visit *from = visit_in(search, first.visit), *to = visit_in(search, second.visit);
    int a = from->first_region + first.number, b = to->first_region + second.number;
    if (!is_settled(search, a, b)) {
        flood sides[] = {{&search->fronts[0], ++search->flood, a, tile_of(to->corner), {0}},
                         {&search->fronts[1], 0, b, tile_of(from->corner), {0}}};
        sides[1].number = ++search->flood;
        search->fronts[0].count = search->fronts[1].count = 0;
        reach_region(search, &sides[0], a);
        reach_region(search, &sides[1], b);
        for (int turn = 0; may_go_on(search) && !is_settled(search, a, b); turn ^= 1)
            spread(search, &sides[turn]);
    }
    return root_of(search, a) == root_of(search, b);
}

static bool find_region(holm_search *search, nav_cell cell, tile_region *region) {
    if (!is_free(search, cell))
        return false;
    region->visit = holm_visit_tile(search, tile_of(cell));
    region->number = region_at(visited_tile(search, region->visit), index_in_tile(cell));
    return true;
}

bool holm_are_joined(holm_search *search, nav_cell a, nav_cell b) {
    tile_region first, second;
    return find_region(search, a, &first) && find_region(search, b, &second) &&
           are_regions_joined(search, first, second);
}

double holm_distance_between(const nav_agent *agent, nav_cell a, nav_cell b) {
    double x = (double)a.column - b.column;
    double z = ((double)a.row - b.row) * (agent->side_z / agent->side_x);
    return x * x + z * z;
}

typedef struct {
    holm_search *search;
    nav_cell goal;
    const tile_region *start; /* or NULL */
    near_cell best;
    bool has_found;
} near_search;

static bool is_nearer(near_cell a, near_cell b) {
    if (a.distance != b.distance)
        return a.distance < b.distance;
    return a.cell.row != b.cell.row ? a.cell.row < b.cell.row : a.cell.column < b.cell.column;
}

static near_cell nearest_in(const near_search *near, holm_rect cells) {
    nav_cell cell = {clamp_int(near->goal.column, cells.column, cells.column + cells.columns - 1),
                     clamp_int(near->goal.row, cells.row, cells.row + cells.rows - 1)};
    return (near_cell){cell, holm_distance_between(&near->search->agent, cell, near->goal)};
}

static bool may_hold_nearer(const near_search *near, holm_rect tiles) {
    holm_rect cells = {tiles.column * TILE, tiles.row * TILE, tiles.columns * TILE,
                       tiles.rows * TILE};
    return area_of(tiles) && is_nearer(nearest_in(near, cells), near->best);
}

static void look_in_row(near_search *near, int visit, int row) {
    const nav_tile *tile = visited_tile(near->search, visit);
    nav_cell corner = visit_in(near->search, visit)->corner;
    int run = tile->first_runs[row];
    for (uint64_t starts = tile->run_starts[row]; starts; starts &= starts - 1, run++) {
        int first = lowest_bit(starts);
        uint64_t ends = (starts | ~tile->free[row]) >> first >> 1;
        int length = ends ? lowest_bit(ends) + 1 : TILE - first;
        near_cell found =
            nearest_in(near, (holm_rect){corner.column + first, corner.row + row, length, 1});
        tile_region region = {visit, tile->run_regions[run]};
        if (is_nearer(found, near->best) &&
            (!near->start || are_regions_joined(near->search, *near->start, region))) {
            near->best = found;
            near->has_found = true;
        }
    }
}

/* Halves them, and takes the nearer half first, so that few tiles are ever visited. */
static void look_in_tiles(near_search *near, holm_rect tiles) {
    holm_search *search = near->search;
    const tile_region *start = near->start;
    if (start && start->number < MAX_DOORS) {
        int region = visit_in(search, start->visit)->first_region + start->number;
        const region_state *root = region_in(search, root_of(search, region));
        tiles = root->is_whole ? holm_intersect(tiles, root->tiles) : tiles;
    }
    if (!may_go_on(search) || !may_hold_nearer(near, tiles))
        return;
    if (area_of(tiles) == 1) {
        search->reach_work++;
        int visit = holm_visit_tile(search, (holm_tile){tiles.column, tiles.row});
        for (int row = 0; visit != NO_TILE && row < TILE; row++)
            look_in_row(near, visit, row);
        return;
    }
    holm_rect halves[2] = {tiles, tiles};
    bool second_is_nearer;
    if (tiles.columns > tiles.rows) {
        halves[1].column += halves[0].columns /= 2;
        halves[1].columns -= halves[0].columns;
        second_is_nearer = tile_of(near->goal).column >= halves[1].column;
    } else {
        halves[1].row += halves[0].rows /= 2;
        halves[1].rows -= halves[0].rows;
        second_is_nearer = tile_of(near->goal).row >= halves[1].row;
    }
    look_in_tiles(near, halves[second_is_nearer]);
    look_in_tiles(near, halves[!second_is_nearer]);
}

bool holm_find_nearer(holm_search *search, nav_cell goal, const nav_cell *start, near_cell *best) {
    tile_region region;
    if (start && !find_region(search, *start, &region))
        return false;
    near_search near = {search, goal, start ? &region : NULL, *best, false};
    holm_rect tiles = search->window;
    if (start && region.number >= MAX_DOORS)
        tiles = (holm_rect){tile_of(*start).column, tile_of(*start).row, 1, 1};
    /* Squares of growing size come first, since halving can stray far before it finds any. */
    nav_cell centre = {
        clamp_int(tile_of(goal).column, tiles.column, tiles.column + tiles.columns - 1),
        clamp_int(tile_of(goal).row, tiles.row, tiles.row + tiles.rows - 1)};
    for (int reach = 0; !near.has_found && reach < max_int(tiles.columns, tiles.rows) / 2;
         reach = 2 * reach + 1)
        look_in_tiles(
            &near,
            holm_intersect(tiles, widened((holm_rect){centre.column, centre.row, 1, 1}, reach)));
    look_in_tiles(&near, tiles);
    *best = near.best;
    return near.has_found;
}
