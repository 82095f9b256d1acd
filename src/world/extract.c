/* Bounded copies of part of a terrain, and the tiles of a game's own world. */
#include "base/error.h"
#include "stream/build.h"
#include "terrain/region.h"
#include "terrain/settings.h"

typedef struct {
    const holm_terrain *terrain;
    holm_rect cells;
} original;

/* Blocks have no samples beyond their last, and those are not read. */
static bool fill_from_original(const void *context, holm_rect cells, uint16_t *samples,
                               uint8_t *weights) { /* NOLINT(readability-non-const-parameter) */
    (void)weights;
    const original *from = context;
    cells.column += from->cells.column;
    cells.row += from->cells.row;
    holm_rect read =
        is_blocks(from->terrain) ? holm_intersect(samples_of(cells), from->cells) : cells;
    return holm_compute_plane(from->terrain, SAMPLES_PLANE, AFTER_ZONES, read, samples_of(cells),
                              samples);
}

static bool copy_cells(const original *from, holm_terrain *copy, holm_error *error) {
    size_t size = (size_t)PATCH_CELLS * PATCH_CELLS * (size_t)copy->settings.layer_count;
    uint8_t *values = holm_allocate(&copy->heap, size, error);
    bool ok = values != NULL;
    for (int i = 0; ok && i < patch_count(copy); i++) {
        holm_rect to = copy->patches[i].cells;
        holm_rect cells = {to.column + from->cells.column, to.row + from->cells.row, to.columns,
                           to.rows};
        ok = holm_read_weights(from->terrain, cells, values, error) &&
             holm_write_weights(copy, to, values, error) &&
             (!from->terrain->totals.with_holes ||
              (holm_read_holes(from->terrain, cells, values, error) &&
               holm_write_holes(copy, to, values, error))) &&
             (!from->terrain->totals.with_cleared ||
              (holm_read_cleared(from->terrain, cells, values, error) &&
               holm_write_cleared(copy, to, values, error)));
    }
    holm_release(&copy->heap, values, size);
    return ok;
}

static bool check_cells(const holm_terrain *terrain, holm_rect cells, holm_error *error) {
    holm_rect patches;
    if (!holm_check_region(terrain, cells, CELLS, terrain, error) ||
        !holm_refuse_cell_map(terrain, "samples to copy", error))
        return false;
    if (terrain->settings.diagonal == HOLM_DIAGONAL_ALTERNATING && (cells.column ^ cells.row) & 1)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "with alternating diagonals, a copy must start where column + row is even");
    return is_endless(terrain) || holm_find_region(terrain, cells, CELLS, terrain, &patches, error);
}

holm_terrain *holm_extract(const holm_terrain *terrain, holm_rect cells, holm_error *error) {
    if (!check_cells(terrain, cells, error))
        return NULL;
    original from = {terrain, cells};
    holm_build_def def = {
        terrain->settings, {fill_from_original, &from, false}, .host = host_of(terrain)};
    holm_rect size = is_blocks(terrain) ? cells : samples_of(cells);
    def.settings.is_endless = false;
    def.settings.columns = size.columns;
    def.settings.rows = size.rows;
    def.settings.origin_x = axis_to_world(&terrain->grid.x, cells.column) + 0.0;
    def.settings.origin_z = axis_to_world(&terrain->grid.z, cells.row) + 0.0;
    holm_terrain *copy =
        holm_check_settings(&def.settings, error) ? holm_build_terrain(&def, error) : NULL;
    if (copy && copy_cells(&from, copy, error))
        return copy;
    holm_destroy(copy);
    return NULL;
}

static bool find_tile_side(const holm_grid *grid, const holm_axis *axis, holm_tiling tiling,
                           int32_t index, int32_t *first, int32_t *count) {
    double low = axis_to_grid(axis, holm_tile_start(tiling, index));
    double length = tiling.size / axis->spacing;
    if (!(fabs(low) < ENDLESS_CELLS && length >= 0.5 && length < HOLM_MAX_SIDE))
        return false;
    *first = round_down(low + 0.5);
    *count = (int)(length + 0.5);
    return max_double(fabs(low - *first), fabs(length - *count)) <= 4 * grid->cell_slack;
}

/* From a copy with a margin, so that normals and colours agree with the next tile's. */
static bool mesh_tile(const holm_terrain *terrain, const holm_tile_def *def, holm_tiling tiling,
                      holm_rect cells, holm_mesh *mesh, holm_error *error) {
    holm_rect around = widened(cells, 2);
    around = (holm_rect){around.column & ~1, around.row & ~1, around.columns + 1, around.rows + 1};
    around = holm_intersect(around, all_cells(terrain));
    holm_terrain *copy = holm_extract(terrain, around, error);
    holm_chunk_def chunk = {
        {cells.column - around.column, cells.row - around.row, cells.columns, cells.rows},
        def->level,
        {holm_local_to_world(tiling, def->tile.column, 0), 0,
         holm_local_to_world(tiling, def->tile.row, 0)},
        def->short_indices};
    bool ok = copy && holm_make_chunk(copy, &chunk, mesh, error);
    for (size_t i = 0; ok && i < 2 * mesh->vertex_count; i++) {
        bool is_row = i & 1;
        if (mesh->samples)
            mesh->samples[i] += is_row ? around.row : around.column;
        if (mesh->uvs) {
            double along = round(mesh->uvs[i] * (double)(is_row ? around.rows : around.columns));
            mesh->uvs[i] = (float)(is_row ? (along - chunk.cells.row) / cells.rows
                                          : (along - chunk.cells.column) / cells.columns);
        }
    }
    holm_destroy(copy);
    return ok;
}

bool holm_make_tile(const holm_terrain *terrain, const holm_tile_def *def, holm_rect *cells,
                    float *heights, holm_mesh *mesh, holm_error *error) {
    if (!terrain || !def || !cells || terrain->settings.style != HOLM_STYLE_SMOOTH)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the terrain is NULL or not smooth, or the def or the cells are NULL");
    const holm_grid *grid = &terrain->grid;
    holm_tiling tiling = def->tiling.size == 0 ? (holm_tiling){100, true} : def->tiling;
    holm_rect found;
    if (!find_tile_side(grid, &grid->x, tiling, def->tile.column, &found.column, &found.columns) ||
        !find_tile_side(grid, &grid->z, tiling, def->tile.row, &found.row, &found.rows))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the borders of tile (%d, %d), of %g m, are not on the terrain's grid lines",
                    def->tile.column, def->tile.row, tiling.size);
    bool ok = holm_check_region(terrain, found, CELLS, def, error) &&
              (!heights || holm_read_heights(terrain, samples_of(found), heights, error)) &&
              (!mesh || mesh_tile(terrain, def, tiling, found, mesh, error));
    if (ok)
        *cells = found;
    return ok;
}
