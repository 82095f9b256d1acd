/* From a position on the map to the solid cell that it is on. */
#ifndef HOLM_GROUND_H
#define HOLM_GROUND_H

#include "query/cell.h"

/* Moves a spot on a border to a solid cell that shares it: on blocks, the highest. */
OUT_OF_LINE holm_answer cross_border(const holm_terrain *terrain, spot *at) {
    const holm_grid *grid = &terrain->grid;
    double x = at->column + at->x, z = at->row + at->z, slack = grid->cell_slack;
    if (!spot_is_near_border(grid, at))
        return HOLM_MISS;
    holm_answer answer = HOLM_MISS;
    for (int side = 0; side < 4; side++) {
        int column = axis_nearest_cell(&grid->x, side & 1 ? x - slack : x + slack);
        int row = axis_nearest_cell(&grid->z, side & 2 ? z - slack : z + slack);
        spot beside = spot_in(terrain, column, row, x, z);
        if (!beside.patch->samples)
            return HOLM_NOT_LOADED;
        bool is_better =
            answer == HOLM_MISS || (is_blocks(terrain) && spot_top(&beside) > spot_top(at));
        if (is_better && !spot_is_hole(terrain, &beside)) {
            *at = beside;
            answer = HOLM_HIT;
        }
    }
    return answer;
}

HOT_INLINE bool is_on_terrain(const holm_grid *grid, double x, double z) {
    return axis_contains(&grid->x, x) && axis_contains(&grid->z, z);
}

/* Reads the patch table alone, so that a batch can fetch the rest ahead. Holes are still
 * to test. */
HOT_INLINE holm_answer locate(const holm_terrain *terrain, double x, double z, spot *at) {
    const holm_grid *grid = &terrain->grid;
    if (!is_on_terrain(grid, x, z))
        return HOLM_MISS;
    *at = spot_at(terrain, axis_to_grid(&grid->x, x), axis_to_grid(&grid->z, z));
    return at->patch->samples ? HOLM_HIT : HOLM_NOT_LOADED;
}

HOT_INLINE holm_answer find_ground(const holm_terrain *terrain, holm_answer located, spot *at) {
    if (located != HOLM_HIT || !(spot_is_hole(terrain, at) ||
                                 (is_blocks(terrain) && spot_is_near_border(&terrain->grid, at))))
        return located;
    spot moved = *at; /* a copy, so that `at` can stay in registers */
    holm_answer answer = cross_border(terrain, &moved);
    *at = moved;
    return answer;
}

#endif
