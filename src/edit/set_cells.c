/* Edits of a cell map. */
#include "edit/reshape.h"
#include "stream/fetch.h"
#include "terrain/region.h"

bool holm_set_cells(holm_editor *editor, holm_rect cells, const holm_cell *in,
                    holm_edit_result *result, holm_error *error) {
    if (!holm_begin_edit(editor, in, result, error) ||
        !holm_require_cell_map(editor->terrain, error) ||
        !holm_check_region(editor->terrain, cells, CELLS, in, error))
        return false;
    holm_terrain *terrain = editor->terrain;
    uint16_t *packed =
        holm_reserve(&editor->scratch, &terrain->heap, sizeof *packed, area_of(cells), error);
    holm_rect patches = patches_round(terrain, cells);
    bool ok = packed && holm_pack_cells(&terrain->table, cells, in, packed, error) &&
              holm_fetch_patches(terrain, patches, error);
    for (int i = 0; ok && i < (int)area_of(patches); i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        ok = holm_prepare_patch(editor, patch, MAP_PLANE, NULL, error) &&
             holm_stage_cells(&editor->draft, patch, cells, packed, error);
    }
    return holm_commit_edit(editor, ok, result, error);
}

bool holm_stage_cell_brush(holm_editor *editor, holm_patch *patch, holm_rect map,
                           const holm_brush *brush, row_source source, holm_error *error) {
    holm_terrain *terrain = editor->terrain;
    uint16_t *packed =
        holm_reserve(&editor->scratch, &terrain->heap, sizeof *packed, area_of(map), error);
    if (!packed || !holm_prepare_patch(editor, patch, MAP_PLANE, NULL, error))
        return false;
    uint16_t *out = packed;
    for (int row = map.row; row < map.row + map.rows; row++) {
        double shares[PATCH_SAMPLES];
        source.fill(source.context, (holm_rect){map.column, row, map.columns, 1}, shares);
        for (int i = 0; i < map.columns; i++) {
            holm_cell cell = unpack_cell(packed_cell(patch, map.column + i, row));
            if (shares[i] > 0 && brush->kind != HOLM_PAINT)
                cell.is_hole = brush->kind == HOLM_CUT_HOLES;
            else if (shares[i] > 0 && cell.kind != brush->layer)
                cell = (holm_cell){(uint8_t)brush->layer, HOLM_ANY_VARIANT, cell.has_portal,
                                   cell.is_hole};
            holm_pack_cells(&terrain->table, (holm_rect){map.column + i, row, 1, 1}, &cell, out++,
                            NULL);
        }
    }
    return holm_stage_cells(&editor->draft, patch, map, packed, error);
}
