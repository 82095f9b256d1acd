/* From a frame of flags to a tile's moves, and to the bits that jumps run along. */
#include "nav/survey.h"

enum { GROUP = 8 };

/* One bit of each of a row's bytes. A product gathers eight of them into its top byte. */
HOT_INLINE uint64_t gather_row(const uint8_t *bytes, int bit, bool is_reversed) {
    const uint64_t gather =
        is_reversed ? UINT64_C(0x8040201008040201) : UINT64_C(0x0102040810204080);
    uint64_t row = 0;
    UNROLL
    for (int i = 0; i < TILE; i += GROUP) {
        uint64_t group;
        memcpy(&group, bytes + i, sizeof group);
        group = (group >> bit & UINT64_C(0x0101010101010101)) * gather >> (TILE - GROUP);
        row |= group << (is_reversed ? TILE - GROUP - i : i);
    }
    return row;
}

/* The same for every column of a tile's bytes. */
HOT_INLINE void gather_columns(const uint8_t *bytes, int bit, bool is_reversed, uint64_t *columns) {
    for (int group = 0; group < TILE / GROUP; group++) {
        uint8_t bits[TILE] = {0};
        UNROLL
        for (int k = 0; k < GROUP; k++) {
            int row = is_reversed ? TILE_LAST - group * GROUP - k : group * GROUP + k;
            for (int i = 0; i < TILE; i++)
                bits[i] |= (uint8_t)(bytes[row * TILE + i] & 1 << bit ? 1 << k : 0);
        }
        for (int i = 0; i < TILE; i++)
            ((uint8_t *)columns)[i * GROUP + group] = bits[i];
    }
}

/* For each cell of the frame but the last row and column: its moves east, south and between. */
static void find_forward_moves(const uint8_t *frame, uint8_t *restrict forward) {
    for (int i = 0; i < FRAME_AREA - FRAME - 1; i++) {
        uint8_t east = (frame[i] & (BLOCKED | SHUT_EAST)) | (frame[i + 1] & BLOCKED);
        uint8_t south = (frame[i] & (BLOCKED | SHUT_SOUTH)) | (frame[i + FRAME] & BLOCKED);
        uint8_t corner = east | south | (frame[i + 1] & SHUT_SOUTH) |
                         (frame[i + FRAME] & SHUT_EAST) | (frame[i + FRAME + 1] & BLOCKED);
        forward[i] = (uint8_t)((east ? 0 : 1 << EAST) | (south ? 0 : 1 << SOUTH) |
                               (corner ? 0 : 1 << SOUTH_EAST));
    }
}

HOT_INLINE uint8_t moves_at(const uint8_t *forward) {
    const uint8_t corner = 1 << SOUTH_EAST;
    return (uint8_t)(forward[0] | (forward[-1] & 1 << EAST ? 1 << WEST : 0) |
                     (forward[-FRAME] & 1 << SOUTH ? 1 << NORTH : 0) |
                     (forward[-1] & corner ? 1 << SOUTH_WEST : 0) |
                     (forward[-FRAME - 1] & corner ? 1 << NORTH_WEST : 0) |
                     (forward[-FRAME] & corner ? 1 << NORTH_EAST : 0));
}

static bool is_unsure(const uint8_t *flags) {
    bool is_near_unknown = false;
    for (int z = -1; z <= 1; z++) {
        for (int x = -1; x <= 1; x++)
            is_near_unknown |= (flags[z * FRAME + x] & (NOT_KNOWN | BLOCKED)) == NOT_KNOWN;
    }
    return is_near_unknown && !(*flags & BLOCKED);
}

static void find_unsure(const uint8_t *frame, nav_tile *tile) {
    uint8_t any = 0;
    for (int i = 0; i < FRAME_AREA; i++)
        any |= frame[i];
    memset(tile->unsure, 0, sizeof tile->unsure);
    tile->has_unsure = false;
    for (int i = 0; any & NOT_KNOWN && i < TILE_AREA; i++) {
        int row = i >> TILE_SHIFT, column = i & TILE_LAST;
        if (is_unsure(&frame[(row + 1) * FRAME + column + 1])) {
            tile->unsure[row] |= UINT64_C(1) << column;
            tile->ways.moves[i] = 0;
            tile->has_unsure = true;
        }
    }
}

HOT_INLINE uint8_t stop_bit(uint8_t moves, int straight) {
    const uint8_t bit = (uint8_t)(1 << straight);
    return (uint8_t)((~moves & bit) | (is_turn_forced(moves, straight, 1) ? bit : 0) |
                     (is_turn_forced(moves, straight, 3) ? bit : 0));
}

static void find_stops(tile_ways *ways) {
    uint8_t stops[TILE_AREA];
    for (int i = 0; i < TILE_AREA; i++) {
        uint8_t moves = ways->moves[i];
        stops[i] = (uint8_t)(stop_bit(moves, EAST) | stop_bit(moves, SOUTH) |
                             stop_bit(moves, WEST) | stop_bit(moves, NORTH));
    }
    for (size_t row = 0; row < TILE; row++) {
        ways->stops[EAST][row] = gather_row(stops + row * TILE, EAST, false);
        ways->stops[WEST][row] = gather_row(stops + row * TILE, WEST, true);
    }
    gather_columns(stops, SOUTH, false, ways->stops[SOUTH]);
    gather_columns(stops, NORTH, true, ways->stops[NORTH]);
    for (int straight = 0; straight < STRAIGHTS; straight++) {
        for (int line = 0; line < TILE; line++)
            ways->stops[straight][line] |= UINT64_C(1) << TILE_LAST;
    }
}

void KERNEL(holm_find_ways)(const uint8_t *frame, nav_tile *tile, open_edges *edges) {
    uint8_t forward[FRAME_AREA];
    find_forward_moves(frame, forward);
    for (size_t row = 0; row < TILE; row++) {
        size_t first = (row + 1) * FRAME + 1;
        uint8_t *moves = tile->ways.moves + row * TILE;
        for (size_t i = 0; i < TILE; i++)
            moves[i] = moves_at(forward + first + i);
        tile->free[row] = ~gather_row(frame + first, lowest_bit(BLOCKED), false);
        edges->west[row] = gather_row(moves, WEST, false);
        edges->north[row] = gather_row(moves, NORTH, false);
    }
    find_unsure(frame, tile);
    find_stops(&tile->ways);
}
