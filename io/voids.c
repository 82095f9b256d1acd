#include "voids.h"

#include "loading.h"

#include <stdlib.h>

/* The terrain is changed a patch's width at a time. */
enum { TILE = 256 };

bool holm_add_void(holm_voids *voids, int column, int row, holm_error *error) {
    if (!voids->bits)
        voids->bits = holm_allocate_zeroed(voids->heap, voids_size(voids), error);
    if (!voids->bits)
        return false;
    toggle_void(voids, column, row);
    voids->count++;
    return true;
}

static int tile_count(int columns, int rows) {
    return divide_up(columns, TILE) * divide_up(rows, TILE);
}

static holm_rect tile_at(int columns, int rows, int index) {
    int across = divide_up(columns, TILE), column = index % across * TILE,
        row = index / across * TILE;
    return (holm_rect){column, row, min_int(TILE, columns - column), min_int(TILE, rows - row)};
}

static bool has_voids(const holm_voids *voids, holm_rect samples) {
    for (int row = samples.row; row < samples.row + samples.rows; row++) {
        for (int column = samples.column; column < samples.column + samples.columns; column++) {
            if (is_void(voids, column, row))
                return true;
        }
    }
    return false;
}

bool holm_cut_voids(const holm_voids *voids, holm_terrain *terrain, holm_error *error) {
    uint8_t holes[TILE * TILE];
    holm_rect all = holm_describe(terrain).cells;
    int more = voids->columns - all.columns; /* samples than cells: a block has only its own */
    for (int tile = 0; tile < tile_count(all.columns, all.rows); tile++) {
        holm_rect cells = tile_at(all.columns, all.rows, tile);
        if (!has_voids(voids, (holm_rect){cells.column, cells.row, cells.columns + more,
                                          cells.rows + more}))
            continue;
        uint8_t *hole = holes;
        for (int row = cells.row; row < cells.row + cells.rows; row++) {
            for (int column = cells.column; column < cells.column + cells.columns; column++)
                *hole++ = has_voids(voids, (holm_rect){column, row, 1 + more, 1 + more});
        }
        if (!holm_write_holes(terrain, cells, holes, error))
            return false;
    }
    return true;
}

/* Heights, some of which are still to be found. Coarser grids are put after it in the
 * same array. */
typedef struct {
    float value;
    float weight; /* 0 where the value is not known */
} grid_point;

typedef struct {
    int columns, rows;
    grid_point *points;
} fill_grid;

static grid_point *point_at(const fill_grid *grid, int column, int row) {
    return &grid->points[(size_t)clamp_int(row, 0, grid->rows - 1) * (size_t)grid->columns +
                         (size_t)clamp_int(column, 0, grid->columns - 1)];
}

static size_t point_count(const fill_grid *grid) {
    return (size_t)grid->columns * (size_t)grid->rows;
}

static fill_grid halved(const fill_grid *grid) {
    return (fill_grid){divide_up(grid->columns, 2), divide_up(grid->rows, 2),
                       grid->points ? grid->points + point_count(grid) : NULL};
}

static size_t pyramid_size(fill_grid grid) {
    size_t count = 1;
    for (; point_count(&grid) > 1; grid = halved(&grid))
        count += point_count(&grid);
    return count * sizeof(grid_point);
}

static void add_to_mean(grid_point *mean, float value) {
    mean->weight += 1;
    mean->value += (value - mean->value) / mean->weight;
}

/* The value at a point of a grid that is `scale` times finer. */
static float interpolate(const fill_grid *grid, int scale, int fine_column, int fine_row) {
    float x = ((float)fine_column + 0.5f) / (float)scale + 0.5f;
    float z = ((float)fine_row + 0.5f) / (float)scale + 0.5f;
    int column = (int)x, row = (int)z;
    float right = x - (float)column, down = z - (float)row, edges[2];
    for (int i = 0; i < 2; i++)
        edges[i] = point_at(grid, column - 1, row - 1 + i)->value * (1 - right) +
                   point_at(grid, column, row - 1 + i)->value * right;
    return edges[0] * (1 - down) + edges[1] * down;
}

static void relax_row(const fill_grid *grid, int row) {
    grid_point *here = point_at(grid, 0, row);
    const grid_point *above = point_at(grid, 0, row - 1), *below = point_at(grid, 0, row + 1);
    /* Every other point, and then the rest, so that no point waits for the one before. */
    for (int first = 0; first < 2; first++) {
        for (int i = first; i < grid->columns; i += 2) {
            if (here[i].weight == 0)
                here[i].value =
                    0.25f * (above[i].value + below[i].value + here[max_int(i - 1, 0)].value +
                             here[min_int(i + 1, grid->columns - 1)].value);
        }
    }
}

/* Stretches a membrane over the unknown points: each becomes the mean of its neighbours. Solving
 * a coarser grid first leaves only a few sweeps to do, however wide the gap. */
static void fill_unknown(const fill_grid *grid) {
    enum { SWEEPS = 8 };
    if (point_count(grid) == 1)
        return;
    fill_grid coarse = halved(grid);
    for (size_t i = 0; i < point_count(&coarse); i++)
        coarse.points[i] = (grid_point){0};
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            if (point_at(grid, column, row)->weight > 0)
                add_to_mean(point_at(&coarse, column / 2, row / 2),
                            point_at(grid, column, row)->value);
        }
    }
    fill_unknown(&coarse);
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            if (point_at(grid, column, row)->weight == 0)
                point_at(grid, column, row)->value = interpolate(&coarse, 2, column, row);
        }
    }
    for (int i = 0; i < SWEEPS * grid->rows; i++)
        relax_row(grid, i % grid->rows);
}

/* To keep memory small, the whole map is solved only coarsely. Each tile is then solved in a window
 * a little larger, whose border the coarse answer holds in place. */
enum { OVERVIEW_SCALE = 8, MARGIN = 16, WINDOW = TILE + 2 * MARGIN };

typedef struct {
    holm_voids *voids;
    holm_terrain *terrain;
    /* Real samples are a multiple of `lattice` from `anchor`, as in a survey of whole metres. New
     * ones are too, so that the file stays as small. */
    int lattice, anchor;
    fill_grid overview;
    grid_point *window_points;
    uint16_t *samples;
} filler;

static void fit_lattice(filler *fill, int sample) {
    fill->anchor = fill->anchor < 0 ? sample : fill->anchor;
    if (fill->lattice != 1)
        fill->lattice =
            (int)common_divisor((uint64_t)abs(sample - fill->anchor), (uint64_t)fill->lattice);
}

static bool read_samples(const filler *fill, holm_rect samples, holm_error *error) {
    return holm_load_cells(fill->terrain, samples, error) &&
           holm_read_samples(fill->terrain, samples, fill->samples, error);
}

static bool solve_overview(filler *fill, holm_error *error) {
    const holm_voids *voids = fill->voids;
    for (int tile = 0; tile < tile_count(voids->columns, voids->rows); tile++) {
        holm_rect rect = tile_at(voids->columns, voids->rows, tile);
        if (!read_samples(fill, rect, error))
            return false;
        for (int i = 0; i < rect.columns * rect.rows; i++) {
            int column = rect.column + i % rect.columns, row = rect.row + i / rect.columns;
            if (is_void(voids, column, row))
                continue;
            add_to_mean(point_at(&fill->overview, column / OVERVIEW_SCALE, row / OVERVIEW_SCALE),
                        fill->samples[i]);
            fit_lattice(fill, fill->samples[i]);
        }
    }
    /* A few values can be far apart by chance, and that is no reason to fill in such steps. */
    double steps_in_metre = 1 / holm_describe(fill->terrain).settings.height_step;
    if (!fill->lattice || fill->lattice > steps_in_metre)
        fit_lattice(fill, fill->anchor + (int)clamp_double(steps_in_metre, 1, UINT16_MAX));
    fill_unknown(&fill->overview);
    return true;
}

static bool load_window(const filler *fill, holm_rect window, holm_error *error) {
    const holm_voids *voids = fill->voids;
    if (!read_samples(fill, window, error))
        return false;
    for (int i = 0; i < window.columns * window.rows; i++) {
        int column = window.column + i % window.columns, row = window.row + i / window.columns;
        bool on_border =
            (column == window.column && column > 0) || (row == window.row && row > 0) ||
            (column == window.column + window.columns - 1 && column < voids->columns - 1) ||
            (row == window.row + window.rows - 1 && row < voids->rows - 1);
        if (!is_void(voids, column, row))
            fill->window_points[i] = (grid_point){fill->samples[i], 1};
        else if (on_border)
            fill->window_points[i] =
                (grid_point){interpolate(&fill->overview, OVERVIEW_SCALE, column, row), 1};
        else
            fill->window_points[i] = (grid_point){0};
    }
    return true;
}

static bool fill_tile(const filler *fill, holm_rect tile, holm_error *error) {
    holm_voids *voids = fill->voids;
    holm_rect window = {max_int(tile.column - MARGIN, 0), max_int(tile.row - MARGIN, 0), 0, 0};
    window.columns = min_int(tile.column + tile.columns + MARGIN, voids->columns) - window.column;
    window.rows = min_int(tile.row + tile.rows + MARGIN, voids->rows) - window.row;
    if (!load_window(fill, window, error))
        return false;
    fill_grid grid = {window.columns, window.rows, fill->window_points};
    fill_unknown(&grid);
    for (int i = 0; i < tile.columns * tile.rows; i++) {
        int column = tile.column + i % tile.columns, row = tile.row + i / tile.columns;
        double value = point_at(&grid, column - window.column, row - window.row)->value;
        if (is_void(voids, column, row)) {
            value = round((value - fill->anchor) / fill->lattice) * fill->lattice + fill->anchor;
            toggle_void(voids, column, row);
        }
        fill->samples[i] = (uint16_t)clamp_double(value, 0, UINT16_MAX);
    }
    return holm_write_samples(fill->terrain, tile, fill->samples, error);
}

bool holm_fill_voids(holm_voids *voids, holm_terrain *terrain, const holm_progress *progress,
                     holm_error *error) {
    filler fill = {voids, terrain, .anchor = -1,
                   .overview = {divide_up(voids->columns, OVERVIEW_SCALE),
                                divide_up(voids->rows, OVERVIEW_SCALE), NULL}};
    size_t overview_size = pyramid_size(fill.overview);
    size_t window_size = pyramid_size((fill_grid){WINDOW, WINDOW, NULL});
    size_t size = overview_size + window_size + sizeof(uint16_t[WINDOW * WINDOW]);
    uint8_t *memory = holm_allocate_zeroed(voids->heap, size, error);
    if (!memory)
        return false;
    fill.overview.points = (grid_point *)memory;
    fill.window_points = (grid_point *)(memory + overview_size);
    fill.samples = (uint16_t *)(memory + overview_size + window_size);
    bool ok = solve_overview(&fill, error);
    for (int tile = 0; ok && tile < tile_count(voids->columns, voids->rows); tile++) {
        holm_rect rect = tile_at(voids->columns, voids->rows, tile);
        ok = (!has_voids(voids, rect) || fill_tile(&fill, rect, error)) &&
             holm_report_progress(progress, (tile + 1.0) / tile_count(voids->columns, voids->rows),
                                  error);
    }
    holm_release(voids->heap, memory, size);
    return ok;
}
