/* A tile's runs, the regions that they join into, and its doors. */
#include "nav/survey.h"

static int root_of(uint16_t *parents, int run) {
    while (parents[run] != run)
        run = parents[run] = parents[parents[run]];
    return run;
}

static int find_runs(const open_edges *edges, nav_tile *tile) {
    int count = 0;
    for (int row = 0; row < TILE; row++) {
        tile->run_starts[row] = tile->free[row] & (~edges->west[row] | 1);
        tile->first_runs[row] = (uint16_t)count;
        count += count_wide_bits(tile->run_starts[row]);
    }
    return tile->first_runs[TILE] = (uint16_t)count;
}

/* Every run's parent comes before it. */
static void join_runs(const open_edges *edges, const nav_tile *tile, uint16_t *parents) {
    for (int row = 1; row < TILE; row++) {
        uint64_t open = edges->north[row];
        uint64_t repeats = open << 1 & ~tile->run_starts[row] & ~tile->run_starts[row - 1];
        for (uint64_t left = open & ~repeats; left; left &= left - 1) {
            int index = row * TILE + lowest_bit(left);
            int a = root_of(parents, run_at(tile, index));
            int b = root_of(parents, run_at(tile, index - TILE));
            parents[max_int(a, b)] = (uint16_t)min_int(a, b);
        }
    }
}

/* Where the corner between them is open, a move out joins the same regions as the one before. */
HOT_INLINE bool is_door(const nav_tile *tile, int side, int along) {
    static const uint8_t corners_before[STRAIGHTS] = {NORTH_EAST, SOUTH_WEST, NORTH_WEST,
                                                      NORTH_WEST};
    int index = door_cell(side << TILE_SHIFT | along), moves = tile->ways.moves[index];
    int repeats = along ? moves >> corners_before[side] : 0;
    return moves >> side & ~repeats & 1 || (tile->has_unsure && has_bit(tile->unsure, index));
}

static void add_door(nav_tile *tile, uint16_t *parents, int door) {
    uint16_t number = tile->door_count++;
    uint16_t *region = &tile->run_regions[root_of(parents, run_at(tile, door_cell(door)))];
    tile->doors[number] = (uint8_t)door;
    if (*region < MAX_DOORS) {
        tile->next_doors[number] = tile->next_doors[*region];
        tile->next_doors[*region] = (uint8_t)number;
    } else {
        *region = number;
    }
}

void KERNEL(holm_find_regions)(const open_edges *edges, nav_tile *tile) {
    uint16_t parents[TILE_AREA], *regions = tile->run_regions;
    int run_count = find_runs(edges, tile);
    for (int run = 0; run < run_count; run++) {
        parents[run] = (uint16_t)run;
        regions[run] = (uint16_t)(MAX_DOORS + run);
    }
    join_runs(edges, tile, parents);

    memset(tile->doors, 0, sizeof tile->doors);
    memset(tile->next_doors, 0, sizeof tile->next_doors);
    tile->door_count = 0;
    UNROLL
    for (int side = 0; side < STRAIGHTS; side++) {
        for (int along = 0; along < TILE; along++) {
            if (is_door(tile, side, along))
                add_door(tile, parents, side << TILE_SHIFT | along);
        }
    }
    for (int run = 0; run < run_count; run++)
        regions[run] = regions[parents[run]];
}
