/* What stands on the ground: the host's obstacles, and scattered objects. */
#include "nav/survey.h"

#include "base/error.h"
#include "base/hash.h"
#include "nav/fences.h"

/* A cell gets the flag if the shape overlaps a box, whose centre counts from the cell's corner.
 * Lengths are in cells. */
typedef struct {
    double x, z, half_x, half_z;
    uint8_t flag;
} cell_test;

static void flag_cells(const nav_agent *agent, nav_sheet *sheet, holm_rect cells,
                       const footprint *shape, bool is_round, cell_test test) {
    const holm_settings *map = &agent->terrain->settings;
    cells = holm_intersect(cells, sheet->cells);
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++) {
            footprint_offset at =
                offset_from(shape, map->origin_x + (column + test.x) * map->spacing_x,
                            map->origin_z + (row + test.z) * map->spacing_z);
            if (footprint_overlaps(shape, is_round, at, test.half_x * map->spacing_x,
                                   test.half_z * map->spacing_z))
                sheet->flags[index_in(sheet->cells, column, row)] |= test.flag;
        }
    }
}

/* A shape that ends on a grid line, give or take rounding, leaves the next cell free. */
static void block_under(const nav_agent *agent, nav_sheet *sheet, const footprint *shape,
                        bool is_round) {
    double half = 0.5 - 2 * agent->terrain->grid.cell_slack;
    flag_cells(agent, sheet, holm_cells_in(agent->terrain, area_round(shape, 0)), shape, is_round,
               (cell_test){0.5, 0.5, half, half, BLOCKED});
}

/* The frame's cells that an area overlaps, counted from the frame's corner. */
static holm_rect frame_cells_in(const nav_agent *agent, const nav_sheet *sheet, holm_area area) {
    holm_point first = centre_of(agent, sheet->corner);
    int column = round_down(clamp_double((area.min_x - first.x) / agent->side_x + 0.5, 0, FRAME));
    int row = round_down(clamp_double((area.min_z - first.z) / agent->side_z + 0.5, 0, FRAME));
    int end_column =
        round_down(clamp_double((area.max_x - first.x) / agent->side_x + 1.5, 0, FRAME));
    int end_row = round_down(clamp_double((area.max_z - first.z) / agent->side_z + 1.5, 0, FRAME));
    return (holm_rect){column, row, end_column - column, end_row - row};
}

static holm_point frame_centre(const nav_agent *agent, const nav_sheet *sheet, int column,
                               int row) {
    return centre_of(agent, (nav_cell){sheet->corner.column + column, sheet->corner.row + row});
}

static void block_centres(const nav_agent *agent, nav_sheet *sheet, const footprint *disc) {
    holm_rect cells = frame_cells_in(agent, sheet, area_round(disc, agent->radius));
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++) {
            holm_point centre = frame_centre(agent, sheet, column, row);
            if (length_past(fabs(centre.x - disc->x), 0, fabs(centre.z - disc->z), 0) <
                disc->half_width + agent->radius)
                sheet->exact[row * FRAME + column] |= BLOCKED;
        }
    }
}

/* It shuts each step between two centres that it so much as touches, so joined fences never leak.
 */
static void shut_across(const nav_agent *agent, nav_sheet *sheet, const obstacle_part *part) {
    const obstacle_fence *fence = &part->fence;
    double x = fence->end_x - fence->x, z = fence->end_z - fence->z;
    footprint line = tidy_footprint(
        (footprint){fence->x + x / 2, fence->z + z / 2, 0, sqrt(x * x + z * z) / 2, x, z});
    double slack = 2 * agent->terrain->grid.cell_slack;
    holm_rect cells = from_grid(agent->terrain, part->head.reach);
    flag_cells(agent, sheet, cells, &line, false,
               (cell_test){1, 0.5, 0.5 + slack, slack, SHUT_EAST});
    flag_cells(agent, sheet, cells, &line, false,
               (cell_test){0.5, 1, slack, 0.5 + slack, SHUT_SOUTH});
}

static bool lies_inside(const obstacle_fence *fence, holm_point low, holm_point high) {
    return min_double(fence->x, fence->end_x) > low.x &&
           max_double(fence->x, fence->end_x) < high.x &&
           min_double(fence->z, fence->end_z) > low.z &&
           max_double(fence->z, fence->end_z) < high.z;
}

/* Diagonals and straight runs cross the square between four centres when its sides are open. Those
 * are nearer to any fence outside it, and one that is wholly inside shuts the first. */
static uint8_t flags_near(const nav_agent *agent, const obstacle_fence *fence, holm_point centre,
                          holm_point next) {
    const double radius = agent->radius - fence_slack(agent);
    if (holm_point_to_fence(fence, centre) < radius)
        return BLOCKED;
    bool is_east_shut =
        holm_line_to_fence(fence, centre, (holm_point){next.x, 0, centre.z}) < radius ||
        lies_inside(fence, centre, next);
    bool is_south_shut =
        holm_line_to_fence(fence, centre, (holm_point){centre.x, 0, next.z}) < radius;
    return (uint8_t)((is_east_shut ? SHUT_EAST : 0) | (is_south_shut ? SHUT_SOUTH : 0));
}

static void add_fence(const nav_agent *agent, nav_sheet *sheet, const obstacle_part *part) {
    const obstacle_fence *fence = &part->fence;
    const double reach = agent->side_x + agent->side_z + agent->radius;
    holm_rect cells = frame_cells_in(agent, sheet,
                                     (holm_area){min_double(fence->x, fence->end_x) - reach,
                                                 min_double(fence->z, fence->end_z) - reach,
                                                 max_double(fence->x, fence->end_x) + reach,
                                                 max_double(fence->z, fence->end_z) + reach});
    bool is_in_tile = false;
    shut_across(agent, sheet, part);
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++) {
            holm_point centre = frame_centre(agent, sheet, column, row);
            double distance = holm_point_to_fence(fence, centre);
            if (agent->radius > 0 && distance < reach)
                sheet->exact[row * FRAME + column] |= flags_near(
                    agent, fence, centre, frame_centre(agent, sheet, column + 1, row + 1));
            if (distance < (agent->side_x + agent->side_z) / 2 &&
                holds((holm_rect){1, 1, TILE, TILE}, column, row)) {
                sheet->fenced[row - 1] |= UINT64_C(1) << (column - 1);
                is_in_tile = true;
            }
        }
    }
    if (is_in_tile)
        sheet->fence_hash += hash_bytes(agent->terrain->cpu, fence, sizeof *fence, 0);
}

static void block_mask(nav_sheet *sheet, const obstacle_tile *tile) {
    holm_rect cells =
        holm_intersect((holm_rect){tile->column, tile->row, MASK_TILE, MASK_TILE}, sheet->cells);
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (unsigned left = tile->rows[row - tile->row]; left; left &= left - 1) {
            int column = tile->column + lowest_bit(left);
            if (holds(cells, column, row))
                sheet->flags[index_in(sheet->cells, column, row)] |= BLOCKED;
        }
    }
}

static void add_obstacle(const nav_agent *agent, nav_sheet *sheet, const obstacle_part *part) {
    uint32_t shape = part->head.flags;
    if (shape == HOLM_OBSTACLE_FENCE)
        add_fence(agent, sheet, part);
    else if (shape != HOLM_OBSTACLE_MASK)
        block_under(agent, sheet, &part->footprint, shape == HOLM_OBSTACLE_CIRCLE);
    for (uint32_t i = 0; shape == HOLM_OBSTACLE_MASK && i < part->head.parts_left; i++) {
        const obstacle_tile *tile = &part[i].tile;
        if (tile->row >= sheet->cells.row + sheet->cells.rows)
            break;
        if (tile->row + MASK_TILE > sheet->cells.row)
            block_mask(sheet, tile);
    }
}

typedef struct {
    const nav_agent *agent;
    nav_sheet *sheet;
} object_blocker;

/* A trunk in a wide cell leaves room to walk round it, unless it stands where the path's point is.
 */
static bool add_objects(void *context, const holm_object *objects, size_t count) {
    const object_blocker *self = context;
    const double small_radius = min_double(self->agent->side_x, self->agent->side_z) / 10;
    for (const holm_object *each = objects; each < objects + count; each++) {
        footprint disc = {each->point.x, each->point.z, each->radius, each->radius, 0, 1};
        if (each->radius >= small_radius)
            block_under(self->agent, self->sheet, &disc, true);
        else if (each->radius > 0)
            block_centres(self->agent, self->sheet, &disc);
    }
    return true;
}

bool holm_add_blockers(const nav_agent *agent, nav_sheet *sheet, holm_error *error) {
    const holm_terrain *terrain = agent->terrain;
    holm_rect cells = to_grid(terrain, sheet->cells);
    memset(sheet->exact, 0, FRAME_AREA);
    memset(sheet->fenced, 0, sizeof sheet->fenced);
    sheet->fence_hash = 0;
    for (const obstacle_part *each = NULL; (each = next_obstacle(terrain, cells, each)) != NULL;)
        add_obstacle(agent, sheet, each);
    if (!agent->scatter)
        return true;
    double radius = holm_describe_scatter(agent->scatter).largest_radius;
    holm_area area = area_of_cells(&terrain->grid, cells);
    area = (holm_area){area.min_x - radius, area.min_z - radius, area.max_x + radius,
                       area.max_z + radius};
    holm_error failure;
    if (holm_visit_objects(agent->scatter, area, add_objects, &(object_blocker){agent, sheet},
                           &failure))
        return true;
    for (size_t i = 0; i < area_of(sheet->cells); i++)
        sheet->flags[i] |= NOT_KNOWN;
    return failure.code == HOLM_ERROR_NOT_LOADED ||
           FAIL(error, failure.code, "%s", failure.message);
}
