/* Adding and removing obstacles. */
#include "terrain/obstacles.h"

#include "edit/records.h"

static const char TOO_LARGE[] = "is past the limit of 2,000 cells a side";

/* The union's widest member is set first, so that the bytes which another leaves are 0. */
static obstacle_part first_part(const holm_obstacle *given) {
    obstacle_part part = {{given->id, .flags = given->shape}, .footprint = {0}};
    if (given->shape == HOLM_OBSTACLE_RECTANGLE)
        part.footprint =
            tidy_footprint((footprint){given->x, given->z, given->width / 2, given->length / 2,
                                       given->forward_x, given->forward_z});
    else if (given->shape == HOLM_OBSTACLE_CIRCLE)
        part.footprint =
            tidy_footprint((footprint){given->x, given->z, given->radius, given->radius, 0, 0});
    else if (given->shape == HOLM_OBSTACLE_FENCE)
        memcpy(&part.fence,
               &(obstacle_fence){given->x + 0.0, given->z + 0.0, given->end_x + 0.0,
                                 given->end_z + 0.0},
               sizeof part.fence);
    return part;
}

/* Tells whether any of its cells is set. */
static bool fill_tile(const holm_obstacle *given, holm_rect cells, obstacle_tile *tile) {
    unsigned any = 0;
    *tile = (obstacle_tile){cells.column, cells.row, {0}};
    for (int row = 0; row < cells.rows; row++) {
        const uint8_t *line = given->mask + index_in(given->cells, cells.column, cells.row + row);
        for (int i = 0; i < cells.columns; i++)
            tile->rows[row] |= (uint16_t)((line[i] != 0) << i);
        any |= tile->rows[row];
    }
    return any;
}

static bool list_tiles(record_edit *edit, const holm_obstacle *given, obstacle_part part) {
    holm_rect mask = given->cells, all = public_cells(edit->editor->terrain);
    if (!given->mask || mask.columns <= 0 || mask.rows <= 0)
        return holm_fail_record(edit, given->id, HOLM_ERROR_ARGUMENT, "needs a mask");
    if (max_int(mask.columns, mask.rows) > HOLM_MAX_OBSTACLE_SIDE)
        return holm_fail_record(edit, given->id, HOLM_ERROR_LIMIT, TOO_LARGE);
    mask = rects_meet(mask, all) ? holm_intersect(mask, all) : (holm_rect){0};
    for (int row = mask.row; row < mask.row + mask.rows; row += MASK_TILE) {
        for (int column = mask.column; column < mask.column + mask.columns; column += MASK_TILE) {
            holm_rect cells = holm_intersect((holm_rect){column, row, MASK_TILE, MASK_TILE}, mask);
            if (fill_tile(given, cells, &part.tile) && !holm_list_record(edit, &part))
                return false;
        }
    }
    return true;
}

static bool list_obstacle(record_edit *edit, const holm_obstacle *given) {
    const holm_terrain *terrain = edit->editor->terrain;
    size_t first = edit->records.count;
    obstacle_part part = first_part(given);
    if (!holm_is_possible_shape(&part))
        return holm_fail_record(edit, given->id, HOLM_ERROR_ARGUMENT,
                                "needs a known shape, finite numbers and a size of more than 0");
    if (!(given->shape == HOLM_OBSTACLE_MASK ? list_tiles(edit, given, part)
                                             : holm_list_record(edit, &part)))
        return false;
    holm_rect reach = {0};
    for (size_t i = first; i < edit->records.count; i++)
        reach = holm_enclose(reach,
                             holm_reach_of_part(terrain, (obstacle_part *)edit->records.items + i));
    holm_rect cells = from_grid(terrain, reach);
    if (!wide_area_of(cells))
        return holm_fail_record(edit, given->id, HOLM_ERROR_ARGUMENT,
                                "covers no cell of the terrain");
    if (max_int(cells.columns, cells.rows) > HOLM_MAX_OBSTACLE_SIDE)
        return holm_fail_record(edit, given->id, HOLM_ERROR_LIMIT, TOO_LARGE);
    holm_join_parts(edit, first, reach);
    return true;
}

bool holm_add_obstacles(holm_editor *editor, const holm_obstacle *obstacles, size_t count,
                        holm_edit_result *result, holm_error *error) {
    record_edit edit = {editor, OBSTACLE_RECORDS, {0}, result, error};
    if (!holm_begin_record_edit(&edit, obstacles, count))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = list_obstacle(&edit, &obstacles[i]);
    return holm_end_record_edit(&edit, ok, ADDS_RECORDS);
}

bool holm_remove_obstacles(holm_editor *editor, const uint64_t *ids, size_t count,
                           holm_edit_result *result, holm_error *error) {
    record_edit edit = {editor, OBSTACLE_RECORDS, {0}, result, error};
    return holm_begin_record_edit(&edit, ids, count) && holm_remove_records(&edit, ids, count);
}
