/* A cell map from the caller's cells, and those cells back. */
#include "base/error.h"
#include "terrain/cells.h"
#include "terrain/region.h"
#include "terrain/settings.h"

static uint16_t hole_squares_of(const holm_patch *patch, holm_rect all, const holm_cell *cells) {
    unsigned squares = 0;
    for (int row = 0; cells && row < patch->cells.rows; row += 1 << MAP_SHIFT) {
        const holm_cell *line = cells + index_in(all, patch->cells.column >> MAP_SHIFT,
                                                 (patch->cells.row + row) >> MAP_SHIFT);
        for (int column = 0; column < patch->cells.columns; column += 1 << MAP_SHIFT)
            squares |= (unsigned)line++->is_hole << child_over(PATCH_LEVELS, column, row);
    }
    return (uint16_t)squares;
}

static bool fill_map(holm_terrain *terrain, const holm_cell *cells, holm_error *error) {
    holm_rect all = public_cells(terrain);
    for (int i = 0; i < patch_count(terrain); i++)
        terrain->patches[i].summary.hole_squares =
            hole_squares_of(&terrain->patches[i], all, cells);
    if (!holm_has_room_for(terrain, all_patches(terrain), 0, error))
        return false;
    for (int i = 0; i < patch_count(terrain); i++) {
        holm_patch *patch = &terrain->patches[i];
        if (!holm_allocate_patch(patch, &terrain->heap, error))
            return false;
        memset(patch->map_cells, 0, holm_plane_size(patch, MAP_PLANE));
        for (holm_rect line = {patch->map.column, patch->map.row, patch->map.columns, 1};
             cells && line.row < patch->map.row + patch->map.rows; line.row++) {
            if (!holm_pack_cells(
                    &terrain->table, line, cells + index_in(all, line.column, line.row),
                    patch->map_cells + index_in(patch->map, line.column, line.row), error))
                return false;
        }
        holm_derive_patch(&terrain->table, patch);
        holm_refresh_patch(terrain, patch);
        holm_add_patch(terrain, patch);
    }
    return true;
}

holm_terrain *holm_create_cell_map(const holm_cell_map_def *def, holm_error *error) {
    const holm_cell_map_def nothing = {0};
    def = def ? def : &nothing;
    holm_settings settings = holm_with_defaults(&(holm_settings){
        HOLM_STYLE_CELLS, def->columns, def->rows, def->cell, .origin_x = def->origin.x,
        .origin_z = def->origin.z, .height_offset = def->origin.y});
    holm_cell_table table = def->table ? holm_tidy_table(def->table) : holm_default_legend().table;
    holm_terrain *terrain = holm_check_settings(&settings, error) &&
                                    holm_check_table(&table, error) &&
                                    holm_may_fit(&settings, &def->host, error)
                                ? holm_new_terrain(&settings, &def->host, error)
                                : NULL;
    if (!terrain)
        return NULL;
    terrain->table = table;
    if (fill_map(terrain, def->cells, error))
        return terrain;
    holm_destroy(terrain);
    return NULL;
}

bool holm_read_cells(const holm_terrain *terrain, holm_rect cells, holm_cell *out,
                     holm_error *error) {
    holm_rect patches;
    if (!holm_find_region(terrain, cells, CELLS, out, &patches, error) ||
        !holm_require_cell_map(terrain, error))
        return false;
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++)
            *out++ = unpack_cell(packed_cell(
                patch_over(terrain, column << MAP_SHIFT, row << MAP_SHIFT), column, row));
    }
    return true;
}
