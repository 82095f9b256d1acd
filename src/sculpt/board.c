/* Which of the board's tiles the blocks cover, and which show through. */
#include "base/error.h"
#include "sculpt/sculptor.h"

static bool is_cut_out(const holm_sculptor *sculptor, int material) {
    const char *name = holm_material_name(sculptor->board, material);
    for (int i = 0; i < HOLM_MAX_LAYERS && sculptor->cut_outs[i][0]; i++) {
        if (!strcmp(sculptor->cut_outs[i], name))
            return true;
    }
    return false;
}

static double lowest_corner(const holm_terrain *board, int column, int row) {
    uint16_t corners[4] = {0};
    holm_read_samples(board, (holm_rect){column, row, 2, 2}, corners, NULL);
    return steps_to_height(
        &board->grid, min_int(min_int(corners[0], corners[1]), min_int(corners[2], corners[3])));
}

/* Blocks cover the board's own holes. */
static void look_at_tiles(const holm_sculptor *sculptor, board_survey *survey, uint8_t *hidden) {
    const holm_settings *settings = &sculptor->board->settings;
    holm_rect tiles = survey->tiles;
    double floor = INFINITY;
    for (int row = 0; row < tiles.rows; row++) {
        for (int column = 0; column < tiles.columns; column++) {
            holm_surface middle;
            bool is_solid =
                holm_surface_at(
                    sculptor->board, settings->origin_x + (column + 0.5) * settings->spacing_x,
                    settings->origin_z + (row + 0.5) * settings->spacing_z, &middle) == HOLM_HIT;
            size_t tile = index_in(tiles, column, row);
            survey->cut_outs[tile] = is_solid && is_cut_out(sculptor, middle.material);
            hidden[tile] = !survey->cut_outs[tile];
            if (is_solid && hidden[tile])
                floor = min_double(floor, settings->style == HOLM_STYLE_SMOOTH
                                              ? lowest_corner(sculptor->board, column, row)
                                              : middle.y);
        }
    }
    /* Blocks over a cell map's lava lie level with the rest. */
    survey->floor = is_cell_map(sculptor->board) ? settings->height_offset
                    : isfinite(floor)            ? floor
                                                 : survey->lowest;
}

bool holm_survey_board(holm_sculptor *sculptor, board_survey *survey, holm_error *error) {
    holm_info info = holm_describe(sculptor->board);
    *survey = (board_survey){info.cells, holm_revision(sculptor->board), .lowest = info.height_min};
    if (sculptor->board->totals.not_loaded)
        return FAIL(error, HOLM_ERROR_NOT_LOADED, "only part of the board is loaded");
    survey->cut_outs = holm_allocate(&sculptor->heap, 2 * area_of(info.cells), error);
    if (!survey->cut_outs)
        return false;
    uint8_t *hidden = survey->cut_outs + area_of(info.cells);
    look_at_tiles(sculptor, survey, hidden);
    survey->veiled = holm_snapshot(sculptor->board, error);
    return survey->veiled && holm_write_holes(survey->veiled, info.cells, hidden, error);
}

void holm_release_survey(holm_sculptor *sculptor, board_survey *survey) {
    holm_release(&sculptor->heap, survey->cut_outs, 2 * area_of(survey->tiles));
    holm_destroy(survey->veiled);
    *survey = (board_survey){0};
}

bool holm_cut_out(holm_sculptor *sculptor, holm_rect tiles, holm_terrain *blocks,
                  holm_error *error) {
    const board_survey *survey = &sculptor->survey;
    int per_tile = blocks_per_tile_of(sculptor, blocks);
    holm_rect cells = {tiles.column * per_tile, tiles.row * per_tile, tiles.columns * per_tile,
                       tiles.rows * per_tile};
    uint8_t *holes = holm_allocate(&sculptor->heap, area_of(cells), error), *out = holes;
    for (int row = cells.row; holes && row < cells.row + cells.rows; row++) {
        const uint8_t *cut_outs =
            survey->cut_outs + index_in(survey->tiles, tiles.column, row / per_tile);
        for (int tile = 0; tile < tiles.columns; tile++, out += per_tile)
            memset(out, cut_outs[tile], (size_t)per_tile);
    }
    bool ok = holes && holm_write_holes(blocks, cells, holes, error);
    holm_release(&sculptor->heap, holes, area_of(cells));
    return ok;
}
