#include "body/triangles.h"

#include "query/ground.h"

static void survey_triangle(const triangle *shared, holm_point normal, surroundings *found) {
    const holm_point corners[] = {shared->a, shared->b, shared->c};
    found->count++;
    for (int i = 0; i < 3; i++) {
        double height = point_dot(corners[i], normal);
        found->highest = max_double(height, found->highest);
        found->lowest = min_double(height, found->lowest);
    }
}

surroundings holm_survey_point(const holm_terrain *terrain, holm_point origin, holm_point point,
                               holm_point normal) {
    const holm_grid *grid = &terrain->grid;
    holm_point world = point_add(origin, point), at = point_to_grid(grid, world);
    double slack = 2 * grid->cell_slack, level = body_slack(grid);
    int first_column = axis_nearest_cell(&grid->x, at.x - slack);
    int last_column = axis_nearest_cell(&grid->x, at.x + slack);
    int last_row = axis_nearest_cell(&grid->z, at.z + slack);
    surroundings found = {0};
    for (int row = axis_nearest_cell(&grid->z, at.z - slack); row <= last_row; row++) {
        for (int column = first_column; column <= last_column; column++) {
            spot cell = spot_in(terrain, column, row, at.x, at.z);
            if (!cell.patch->samples || spot_is_hole(terrain, &cell))
                continue;
            bool on_main = has_main_diagonal(terrain->settings.diagonal, column, row);
            double past_diagonal = on_main ? cell.x - cell.z : cell.x + cell.z - 1;
            for (int part = past_diagonal > 2 * slack; part <= (past_diagonal >= -2 * slack); part++) {
                triangle shared = make_triangle(terrain, (facet){spot_corners(&cell), column, row, part}, world);
                survey_triangle(&shared, normal, &found);
            }
        }
    }
    found.highest = found.highest > level ? found.highest : 0;
    found.lowest = found.lowest < -level ? found.lowest : 0;
    return found;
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
