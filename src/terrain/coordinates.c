#include "terrain/coordinates.h"

#include "base/error.h"

/* Where the low edge is, as a share of the size from index·size. */
static double low_edge(holm_tiling tiling) {
    return tiling.centred ? -0.5 : 0;
}

static double tile_start(holm_tiling tiling, double index) {
    return (index + low_edge(tiling)) * tiling.size;
}

double holm_tile_start(holm_tiling tiling, int32_t index) {
    return tile_start(tiling, index);
}

int32_t holm_tile_index(holm_tiling tiling, double position) {
    double index = floor(position / tiling.size - low_edge(tiling));
    /* The division rounds, and can land on the wrong side of a border. */
    if (position < tile_start(tiling, index))
        index -= 1;
    else if (position >= tile_start(tiling, index + 1))
        index += 1;
    return (int32_t)clamp_double(index, INT32_MIN, INT32_MAX);
}

double holm_world_to_local(holm_tiling tiling, int32_t index, double position) {
    return position - index * tiling.size;
}

double holm_local_to_world(holm_tiling tiling, int32_t index, double local) {
    return index * tiling.size + local;
}

static int32_t cells_across(int32_t resolution) {
    return max_int(resolution, 2) - 1;
}

double holm_grid_position(holm_tiling tiling, int32_t resolution, int32_t sample) {
    int32_t cells = cells_across(resolution);
    if (sample == cells)
        return tile_start(tiling, 1);
    return (sample + low_edge(tiling) * cells) * tiling.size / cells;
}

int32_t holm_grid_cell(holm_tiling tiling, int32_t resolution, double local, double *fraction) {
    int32_t cells = cells_across(resolution);
    double estimate = (local / tiling.size - low_edge(tiling)) * cells;
    int32_t cell = (int32_t)clamp_double(estimate, 0, cells - 1);
    if (cell > 0 && local < holm_grid_position(tiling, resolution, cell))
        cell--;
    else if (cell < cells - 1 && local >= holm_grid_position(tiling, resolution, cell + 1))
        cell++;
    if (fraction) {
        double low = holm_grid_position(tiling, resolution, cell);
        double high = holm_grid_position(tiling, resolution, cell + 1);
        *fraction = clamp_double((local - low) / (high - low), 0, 1);
    }
    return cell;
}

int32_t holm_grid_sample(holm_tiling tiling, int32_t resolution, double local) {
    double fraction;
    int32_t cell = holm_grid_cell(tiling, resolution, local, &fraction);
    return cell + (fraction >= 0.5);
}

uint64_t holm_tile_key(holm_tile tile) {
    return (uint64_t)(uint32_t)tile.row << 32 | (uint32_t)tile.column;
}

holm_tile holm_tile_from_key(uint64_t key) {
    return (holm_tile){(int32_t)(uint32_t)key, (int32_t)(uint32_t)(key >> 32)};
}

static holm_axis make_axis(const holm_settings *settings, double origin, double spacing,
                           int32_t samples) {
    if (settings->style == HOLM_STYLE_CELLS) {
        spacing /= 1 << MAP_SHIFT;
        samples = (samples << MAP_SHIFT) + 1;
    }
    samples = settings->is_endless ? ENDLESS_CELLS + 1 : samples;
    int32_t cells = settings->style == HOLM_STYLE_BLOCKS ? samples : samples - 1;
    holm_axis axis = {.origin = origin,
                      .spacing = spacing,
                      .per_metre = 1 / spacing,
                      .cells = cells,
                      .samples = samples,
                      .patches = divide_up(cells, PATCH_CELLS),
                      .first = settings->is_endless ? -ENDLESS_CELLS : 0};
    axis.start = axis_to_world(&axis, axis.first);
    axis.edge = axis_to_world(&axis, axis.cells);
    axis.short_of_edge = nextafter(min_double(axis_to_grid(&axis, axis.edge), axis.cells), 0);
    return axis;
}

holm_grid holm_make_grid(const holm_settings *settings) {
    /* The first terms cover the arithmetic of a ray, and the second a few roundings of a world
     * position as large as the origin, or as far out as an endless terrain goes. */
    const double least_cell_slack = 0x1p-28, least_step_slack = 0x1p-14, rounding = 0x1p-51;
    holm_axis x = make_axis(settings, settings->origin_x, settings->spacing_x, settings->columns);
    holm_axis z = make_axis(settings, settings->origin_z, settings->spacing_z, settings->rows);
    double origin_in_cells =
        max_double(fabs(x.origin) / x.spacing, fabs(z.origin) / z.spacing) - x.first;
    double offset_in_steps = fabs(settings->height_offset) / settings->height_step;
    holm_grid grid = {.x = x,
                      .z = z,
                      .height_offset = settings->height_offset,
                      .height_step = settings->height_step,
                      .steps_per_metre = 1 / settings->height_step,
                      .cell_slack = least_cell_slack + rounding * origin_in_cells,
                      .step_slack = least_step_slack + rounding * offset_in_steps};
    grid.overshoot = 2 * grid.step_slack + 4 * grid.cell_slack * UINT16_MAX;
    return grid;
}

static holm_rect on_terrain(const holm_grid *grid, holm_rect cells) {
    return holm_intersect(cells, grid_cells(grid));
}

holm_rect holm_patch_cells(const holm_grid *grid, int column, int row) {
    holm_rect whole = {column * PATCH_CELLS, row * PATCH_CELLS, PATCH_CELLS, PATCH_CELLS};
    return on_terrain(grid, whole);
}

holm_rect holm_cells_touching(const holm_grid *grid, holm_rect samples) {
    if (!area_of(samples))
        return (holm_rect){0};
    holm_rect cells = {samples.column - 1, samples.row - 1, samples.columns + 1, samples.rows + 1};
    return on_terrain(grid, cells);
}

bool holm_check_area(holm_area area, holm_error *error) {
    return (area.min_x <= area.max_x && area.min_z <= area.max_z) ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "the area's minimum is not below its maximum");
}

/* The terrain's cells between four grid lines. */
static holm_rect between_lines(const holm_grid *grid, double left, double top, double right,
                               double bottom) {
    holm_rect all = grid_cells(grid);
    int column = (int)clamp_double(left, all.column, all.column + all.columns);
    int row = (int)clamp_double(top, all.row, all.row + all.rows);
    int end_column = (int)clamp_double(right, column, all.column + all.columns);
    int end_row = (int)clamp_double(bottom, row, all.row + all.rows);
    return on_terrain(grid, (holm_rect){column, row, end_column - column, end_row - row});
}

holm_rect holm_cells_around(const holm_grid *grid, holm_area area) {
    const holm_axis *x = &grid->x, *z = &grid->z;
    if (area.max_x < x->start || area.min_x > x->edge || area.max_z < z->start ||
        area.min_z > z->edge)
        return (holm_rect){0};
    /* Colours, and the normals of a mesh, read the cell next door. */
    const double reach = 1;
    return between_lines(grid, floor(axis_to_grid(x, area.min_x) - reach),
                         floor(axis_to_grid(z, area.min_z) - reach),
                         floor(axis_to_grid(x, area.max_x) + reach) + 1,
                         floor(axis_to_grid(z, area.max_z) + reach) + 1);
}

/* An edge that is within rounding of a grid line is on it. */
holm_rect holm_cells_overlapping(const holm_grid *grid, holm_area area) {
    if (!(area.min_x < area.max_x && area.min_z < area.max_z))
        return (holm_rect){0};
    return between_lines(grid, floor(axis_to_grid(&grid->x, area.min_x) + grid->cell_slack),
                         floor(axis_to_grid(&grid->z, area.min_z) + grid->cell_slack),
                         ceil(axis_to_grid(&grid->x, area.max_x) - grid->cell_slack),
                         ceil(axis_to_grid(&grid->z, area.max_z) - grid->cell_slack));
}
