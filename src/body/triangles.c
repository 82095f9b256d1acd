#include "body/triangles.h"

#include "query/ground.h"

/* NULL unless the cell is on the terrain, loaded and solid. */
static const uint16_t *solid_corners(const holm_terrain *terrain, int column, int row) {
    if (!holds(all_cells(terrain), column, row))
        return NULL;
    spot cell = spot_in_any(terrain, column, row, column, row);
    return cell.patch->samples && !spot_is_hole(terrain, &cell) ? spot_corners(&cell) : NULL;
}

/* These two give how far the faces of a solid cell that have a point rise above a plane through it.
 * `at` is that point, in the cell. */
static double rise_of_slopes(const holm_terrain *terrain, const spot *at, holm_point point,
                             holm_point normal) {
    double slack = 4 * terrain->grid.cell_slack, highest = 0;
    double past_diagonal = has_main_diagonal(terrain->settings.diagonal, at->column, at->row)
                               ? at->x - at->z
                               : at->x + at->z - 1;
    for (int part = past_diagonal > slack; part <= (past_diagonal >= -slack); part++) {
        triangle face =
            make_triangle(terrain, (facet){spot_corners(at), at->column, at->row, part, 0}, point,
                          HOLM_STYLE_SMOOTH);
        highest = max_double(max_double(point_dot(face.a, normal), point_dot(face.b, normal)),
                             max_double(point_dot(face.c, normal), highest));
    }
    return highest;
}

static double rise_of_block(const holm_terrain *terrain, const spot *at, holm_point point,
                            holm_point normal) {
    const holm_grid *grid = &terrain->grid;
    double slack = body_slack(grid), highest = 0;
    for (int side = TOP; side < FACE_COUNT; side++) {
        face_extent face;
        if (!find_face(terrain, at, side, &face))
            continue;
        holm_point low = point_sub(point_to_world(grid, face.low), point);
        holm_point high = point_sub(point_to_world(grid, face.high), point);
        holm_point gap = clamp_point((holm_point){0, 0, 0}, low, high);
        holm_point farthest = {normal.x > 0 ? high.x : low.x, normal.y > 0 ? high.y : low.y,
                               normal.z > 0 ? high.z : low.z};
        if (point_dot(gap, gap) <= slack * slack)
            highest = max_double(point_dot(farthest, normal), highest);
    }
    return highest;
}

bool holm_rises_above(const holm_terrain *terrain, holm_point point, holm_point normal) {
    const holm_grid *grid = &terrain->grid;
    holm_point at = point_to_grid(grid, point);
    double slack = 2 * grid->cell_slack, highest = 0;
    int first_column = axis_nearest_cell(&grid->x, at.x - slack);
    int last_column = axis_nearest_cell(&grid->x, at.x + slack);
    int last_row = axis_nearest_cell(&grid->z, at.z + slack);
    for (int row = axis_nearest_cell(&grid->z, at.z - slack); row <= last_row; row++) {
        for (int column = first_column; column <= last_column; column++) {
            if (!solid_corners(terrain, column, row))
                continue;
            spot cell = spot_in_any(terrain, column, row, at.x, at.z);
            highest = max_double(is_blocks(terrain) ? rise_of_block(terrain, &cell, point, normal)
                                                    : rise_of_slopes(terrain, &cell, point, normal),
                                 highest);
        }
    }
    return highest > body_slack(grid);
}

/* Which of its cell's two sides along x a triangle has: the near one, 0, or the far one, 1. */
static int side_along_x(const holm_terrain *terrain, facet at) {
    return at.part ^ has_main_diagonal(terrain->settings.diagonal, at.column, at.row);
}

/* In steps, across the cell. */
static int rise_along_x(const holm_terrain *terrain, facet at) {
    const uint16_t *side = at.corners + (ptrdiff_t)side_along_x(terrain, at) * STRIP_PITCH;
    return side[1] - side[0];
}
static int rise_along_z(facet at) {
    return at.corners[STRIP_PITCH + at.part] - at.corners[at.part];
}

/* An edge is a ridge if the ground beyond it climbs less than the triangle does on the way to it.
 */
static unsigned sharp_edges_of_slope(const holm_terrain *terrain, facet at) {
    int side = side_along_x(terrain, at), on_main = side ^ at.part, out_x = 2 * at.part - 1,
        out_z = 2 * side - 1;
    facet beside = {solid_corners(terrain, at.column + out_x, at.row), at.column + out_x, at.row,
                    !at.part, 0};
    facet beyond = {solid_corners(terrain, at.column, at.row + out_z), at.column, at.row + out_z, 0,
                    0};
    beyond.part = side_along_x(terrain, beyond) == side;
    int twist =
        at.corners[0] + at.corners[STRIP_PITCH + 1] - at.corners[1] - at.corners[STRIP_PITCH];
    unsigned along_z =
        !beside.corners || (rise_along_x(terrain, beside) - rise_along_x(terrain, at)) * out_x < 0;
    unsigned along_x = !beyond.corners || (rise_along_z(beyond) - rise_along_z(at)) * out_z < 0;
    unsigned diagonal = on_main ? twist > 0 : twist < 0;
    return along_z | along_x << (2 - on_main) | diagonal << (1 + on_main);
}

/* Edge 2 is always a face's diagonal. A wall's upright edge is a ridge if any part of it is: where
 * neither block that is round the corner comes as high. */
static unsigned sharp_edges_of_block(const holm_terrain *terrain, facet at) {
    spot cell = spot_in(terrain, at.column, at.row, 0, 0);
    int side = at.part / CELL_TRIANGLES, half = at.part % CELL_TRIANGLES, top = *at.corners;
    face_extent face;
    if (side == TOP)
        return (unsigned)(find_face(terrain, &cell, WALL_MINUS_X + 2 * half, &face) |
                          find_face(terrain, &cell, WALL_PLUS_Z + 2 * half, &face) << 1);
    int out_x = outward_x(side), out_z = outward_z(side), turn = 2 * half - 1;
    int x = turn * out_z, z = -turn * out_x;
    unsigned upright = max_int(level_beside(terrain, &cell, x, z),
                               level_beside(terrain, &cell, x + out_x, z + out_z)) < top;
    unsigned level = half || at.foot == terrain->base;
    return upright | level << 1;
}

unsigned holm_sharp_edges(const holm_terrain *terrain, const facet *at) {
    return is_blocks(terrain) ? sharp_edges_of_block(terrain, *at)
                              : sharp_edges_of_slope(terrain, *at);
}

holm_answer holm_is_buried(const holm_terrain *terrain, holm_point point) {
    if (is_endless(terrain)) {
        double ground;
        holm_answer answer = holm_height(terrain, point.x, point.z, &ground);
        return answer == HOLM_HIT && point.y >= ground ? HOLM_MISS : answer;
    }
    spot at = {0};
    holm_answer located = locate(terrain, point.x, point.z, &at);
    double y = height_to_steps(&terrain->grid, point.y);
    if (located == HOLM_MISS || y >= at.patch->summary.span.high)
        return HOLM_MISS;
    holm_answer answer = find_ground(terrain, located, &at);
    return answer == HOLM_HIT && y >= spot_height(terrain, &at) ? HOLM_MISS : answer;
}
