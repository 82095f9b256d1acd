/* A tile: all that searches know of 64×64 navigation cells. It never changes once it is made.
 *
 * A diagonal move is open when the four edges round its corner are, so moves are symmetric, and
 * cells that are joined at all are joined by straight moves. */
#ifndef HOLM_NAV_TILE_H
#define HOLM_NAV_TILE_H

#include "base/maths.h"
#include "holm/paths.h"

enum {
    TILE_SHIFT = 6,
    TILE = 1 << TILE_SHIFT,
    TILE_LAST = TILE - 1,
    TILE_AREA = TILE * TILE,
    MAX_DOORS = 4 * TILE
};

_Static_assert((int)TILE == (int)HOLM_NAVIGATION_TILE, "a row of a tile is one word");

/* East is +x and south is +z. Diagonal STRAIGHTS + i lies between straights i and i + 1. */
enum { EAST, SOUTH, WEST, NORTH, SOUTH_EAST, SOUTH_WEST, NORTH_WEST, NORTH_EAST, DIRECTIONS };
enum { STRAIGHTS = SOUTH_EAST, NO_DIRECTION = DIRECTIONS };

HOT_INLINE int step_x(int direction) {
    static const int16_t steps[] = {1, 0, -1, 0, 1, -1, -1, 1, 0};
    return steps[direction];
}
HOT_INLINE int step_z(int direction) {
    static const int16_t steps[] = {0, 1, 0, -1, 1, 1, -1, -1, 0};
    return steps[direction];
}
HOT_INLINE int turned(int straight, int quarters) {
    return (straight + quarters) & (STRAIGHTS - 1);
}

/* For steps of −1, 0 or 1. */
HOT_INLINE int direction_of(int x, int z) {
    static const uint8_t directions[3][3] = {{NORTH_WEST, NORTH, NORTH_EAST},
                                             {WEST, NO_DIRECTION, EAST},
                                             {SOUTH_WEST, SOUTH, SOUTH_EAST}};
    return directions[z + 1][x + 1];
}

/* After a straight move into a cell, whether a shortest path may turn by 1 or 3 quarters there:
 * only if the diagonal that would have cut that corner is shut. */
HOT_INLINE bool is_turn_forced(uint8_t moves, int straight, int quarters) {
    uint8_t side = (uint8_t)(1 << turned(straight, quarters));
    uint8_t behind = (uint8_t)(1 << (STRAIGHTS + turned(straight, quarters == 1 ? 1 : 2)));
    return (uint8_t)(moves & (side | behind)) == side;
}

/* In navigation cells. */
typedef struct {
    int column, row;
} nav_cell;

HOT_INLINE int index_in_tile(nav_cell cell) {
    return (cell.row & TILE_LAST) << TILE_SHIFT | (cell.column & TILE_LAST);
}

typedef struct {
    /* For each straight direction and each line that runs that way, a bit for each cell in the
     * order that they are met. It is set at a forced turn, a dead end, an uneven cell and the
     * tile's side. */
    uint64_t stops[STRAIGHTS][TILE];
    uint8_t moves[TILE_AREA]; /* a bit for each direction; none from a cell that is unsure */
} tile_ways;

HOT_INLINE int line_of(int straight, int index) {
    return straight & 1 ? index & TILE_LAST : index >> TILE_SHIFT;
}
HOT_INLINE int place_in_line(int straight, int index) {
    int place = straight & 1 ? index >> TILE_SHIFT : index & TILE_LAST;
    return straight < WEST ? place : TILE_LAST - place;
}

HOT_INLINE void add_stop(tile_ways *ways, int index) {
    for (int i = 0; i < STRAIGHTS; i++)
        ways->stops[i][line_of(i, index)] |= UINT64_C(1) << place_in_line(i, index);
}

/* Ground that is not loaded counts as free, so what is cut off here is cut off in truth. Cells
 * whose moves depend on it are unsure.
 *
 * A run is cells of a row that are joined, and a region is runs that are joined inside the tile. A
 * door is a cell that stands for a stretch of moves out of it. A region's number is that of its
 * first door, or at least MAX_DOORS if it has none. */
typedef struct {
    tile_ways ways;
    uint64_t free[TILE], unsure[TILE], run_starts[TILE]; /* a bit for each cell of each row */
    uint64_t fenced[TILE];         /* likewise: whether a fence may pass through it */
    uint64_t fence_hash;           /* so that it differs when one moves inside its cells */
    uint16_t first_runs[TILE + 1]; /* of each row, and their count */
    uint16_t door_count, has_unsure;
    uint8_t doors[MAX_DOORS];      /* the side times TILE, plus the place along it */
    uint8_t next_doors[MAX_DOORS]; /* of the same region; 0 for none */
    uint16_t run_regions[];        /* followed by each cell's material, if their costs differ */
} nav_tile;

HOT_INLINE bool has_bit(const uint64_t *rows, int index) {
    return rows[index >> TILE_SHIFT] >> (index & TILE_LAST) & 1;
}

HOT_INLINE int count_wide_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (int)(bits * UINT64_C(0x0101010101010101) >> 56);
}

/* These two are for a free cell. */
HOT_INLINE int run_at(const nav_tile *tile, int index) {
    int row = index >> TILE_SHIFT;
    return tile->first_runs[row] - 1 +
           count_wide_bits(tile->run_starts[row] << (TILE_LAST - (index & TILE_LAST)));
}
HOT_INLINE int region_at(const nav_tile *tile, int index) {
    return tile->run_regions[run_at(tile, index)];
}

HOT_INLINE int door_cell(int door) {
    int side = door >> TILE_SHIFT, along = door & TILE_LAST, across = side < WEST ? TILE_LAST : 0;
    return side & 1 ? across << TILE_SHIFT | along : along << TILE_SHIFT | across;
}

/* Added to the material of a cell with a neighbour of another cost. A path may turn any way there.
 */
enum { UNEVEN = 0x80 };

HOT_INLINE uint8_t *materials_of(const nav_tile *tile) {
    return (uint8_t *)(tile->run_regions + tile->first_runs[TILE]);
}

static inline size_t tile_size(int runs, bool has_materials) {
    return offsetof(nav_tile, run_regions) + (size_t)runs * sizeof(uint16_t) +
           (has_materials ? TILE_AREA : 0);
}

#endif
