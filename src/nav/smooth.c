/* Straight runs. One may cross only the squares between four centres whose corner is open, so it
 * stays as far from all that blocks as the centres do, and never grazes a corner. */
#include "nav/search.h"

#include <stdlib.h>

typedef struct {
    holm_search *search;
    holm_tile place; /* of the last tile that was read */
    const nav_tile *tile;
} line_walk;

/* The path's own cells are in the window, and so are all between them. */
static bool read_tile(line_walk *walk, nav_cell cell) {
    holm_tile place = tile_of(cell);
    if (!walk->tile || place.column != walk->place.column || place.row != walk->place.row)
        walk->tile = tile_under(walk->search, cell);
    walk->place = place;
    return walk->tile != NULL;
}

static uint32_t cost_at(line_walk *walk, nav_cell cell) {
    return read_tile(walk, cell) ? cost_of(&walk->search->agent, walk->tile, index_in_tile(cell))
                                 : UINT32_MAX;
}

static bool may_move(line_walk *walk, nav_cell cell, int x, int z, uint32_t most_cost) {
    if (!read_tile(walk, cell))
        return false;
    if (!(walk->tile->ways.moves[index_in_tile(cell)] >> direction_of(x, z) & 1)) {
        holm_require_sure(walk->search, cell);
        return false;
    }
    for (int i = 0; walk->search->agent.has_costs && i < 4; i++) {
        if (cost_at(walk, (nav_cell){cell.column + (i & 1) * x, cell.row + i / 2 * z}) > most_cost)
            return false;
    }
    return true;
}

static bool is_clear(line_walk *walk, nav_cell from, nav_cell to, uint32_t most_cost) {
    int across = abs(to.column - from.column), down = abs(to.row - from.row);
    int x = (to.column > from.column) - (to.column < from.column);
    int z = (to.row > from.row) - (to.row < from.row);
    /* Below 0, the line next leaves its square along x; above, along z; at 0, through the corner.
     */
    for (int64_t lean = down - across; !is_same_cell(from, to);) {
        if (!may_move(walk, from, x, z, most_cost))
            return false;
        bool along_x = lean <= 0, along_z = lean >= 0;
        from.column += along_x ? x : 0;
        from.row += along_z ? z : 0;
        lean += (along_x ? down : 0) - (along_z ? across : 0);
    }
    return true;
}

/* With costs, a run crosses nothing dearer than the cheapest that it replaces, and so keeps to a
 * road. It crosses the first, which must then be that cheapest. The line is tried before the cells,
 * of which a winding path has far more. */
static bool may_skip(line_walk *walk, const nav_cell *cells, size_t last) {
    const bool has_costs = walk->search->agent.has_costs;
    const uint32_t cost = has_costs ? cost_at(walk, cells[0]) : UINT32_MAX;
    bool is_allowed = is_clear(walk, cells[0], cells[last], cost);
    for (size_t i = 1; is_allowed && has_costs && i <= last; i++)
        is_allowed = cost_at(walk, cells[i]) >= cost;
    return is_allowed;
}

/* A cell far along that the first can run to: by doubling, and then by halving. */
static size_t far_in_sight(line_walk *walk, const nav_cell *cells, size_t last) {
    size_t clear = 1, barred = last;
    if (last == 1 || may_skip(walk, cells, last))
        return last;
    while (2 * clear < barred && may_skip(walk, cells, 2 * clear))
        clear *= 2;
    for (barred = 2 * clear < barred ? 2 * clear : barred; barred - clear > 1;) {
        size_t middle = (clear + barred) / 2;
        *(may_skip(walk, cells, middle) ? &clear : &barred) = middle;
    }
    return clear;
}

void holm_smooth_path(holm_search *search) {
    line_walk walk = {.search = search};
    nav_cell *cells = search->cells.items;
    /* The second pass drops corners that the first made before it could see what came next. */
    for (int pass = 0; pass < 2; pass++) {
        size_t kept = 1, last = search->cells.count - 1;
        for (size_t at = 0; at < last; cells[kept++] = cells[at])
            at += far_in_sight(&walk, cells + at, last - at);
        search->cells.count = kept;
    }
}
