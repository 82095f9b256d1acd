#include "body/triangles.h"

#include "query/ground.h"

/* NULL unless the cell is on the terrain, loaded and solid. */
static const uint16_t *solid_corners(const holm_terrain *terrain, int column, int row) {
    if (!holds(all_cells(terrain), column, row))
        return NULL;
    spot cell = spot_in(terrain, column, row, column, row);
    return cell.patch->samples && !spot_is_hole(terrain, &cell) ? spot_corners(&cell) : NULL;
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
            const uint16_t *corners = solid_corners(terrain, column, row);
            double x = at.x - column, z = at.z - row;
            double past_diagonal =
                has_main_diagonal(terrain->settings.diagonal, column, row) ? x - z : x + z - 1;
            for (int part = past_diagonal > 2 * slack;
                 corners && part <= (past_diagonal >= -2 * slack); part++) {
                triangle face = make_triangle(terrain, (facet){corners, column, row, part}, point);
                highest =
                    max_double(max_double(point_dot(face.a, normal), point_dot(face.b, normal)),
                               max_double(point_dot(face.c, normal), highest));
            }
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
unsigned holm_sharp_edges(const holm_terrain *terrain, facet at) {
    int side = side_along_x(terrain, at), on_main = side ^ at.part, out_x = 2 * at.part - 1,
        out_z = 2 * side - 1;
    facet beside = {solid_corners(terrain, at.column + out_x, at.row), at.column + out_x, at.row,
                    !at.part};
    facet beyond = {solid_corners(terrain, at.column, at.row + out_z), at.column, at.row + out_z,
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

holm_answer holm_is_buried(const holm_terrain *terrain, holm_point point) {
    spot at = {0};
    holm_answer located = locate(terrain, point.x, point.z, &at);
    double y = height_to_steps(&terrain->grid, point.y);
    if (located == HOLM_MISS || y >= at.patch->summary.span.high)
        return HOLM_MISS;
    holm_answer answer = find_ground(terrain, located, &at);
    return answer == HOLM_HIT && y >= spot_height(terrain, &at) ? HOLM_MISS : answer;
}
