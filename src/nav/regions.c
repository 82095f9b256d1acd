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
static bool is_door(const nav_tile *tile, int door) {
    static const uint8_t corners_before[STRAIGHTS] = {NORTH_EAST, SOUTH_WEST, NORTH_WEST,
                                                      NORTH_WEST};
    int side = door >> TILE_SHIFT, index = door_cell(door), moves = tile->ways.moves[index];
    bool repeats = door & TILE_LAST && moves >> corners_before[side] & 1;
    return (moves >> side & 1 && !repeats) || has_bit(tile->unsure, index);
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
    uint16_t count = 0;
    for (int door = 0; door < MAX_DOORS; door++) {
        if (!is_door(tile, door))
            continue;
        uint16_t *region = &regions[root_of(parents, run_at(tile, door_cell(door)))];
        if (*region < MAX_DOORS) {
            tile->next_doors[count] = tile->next_doors[*region];
            tile->next_doors[*region] = (uint8_t)count;
        } else {
            *region = count;
        }
        tile->doors[count++] = (uint8_t)door;
    }
    tile->door_count = count;
    for (int run = 0; run < run_count; run++)
        regions[run] = regions[root_of(parents, run)];
}
