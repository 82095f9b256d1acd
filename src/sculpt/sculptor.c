/* The sculptor's states, and the calls that go between them. */
#include "sculpt/sculptor.h"

#include "base/error.h"
#include "terrain/settings.h"

enum { DEFAULT_BLOCKS_PER_TILE = 8, DEFAULT_MOST_BLOCKS = 96, DEFAULT_MAX_HEIGHT = 40 };

static bool check_sculptor(const holm_sculptor *sculptor, holm_error *error) {
    return sculptor || FAIL(error, HOLM_ERROR_ARGUMENT, "the sculptor is NULL");
}

static int within_limit(const holm_sculptor *sculptor, int blocks_per_tile) {
    holm_rect tiles = sculptor->survey.tiles;
    return min_int(blocks_per_tile, sculptor->def.most_blocks / max_int(tiles.columns, tiles.rows));
}

static int resolution_of(const holm_sculptor *sculptor) {
    return sculptor->shown ? blocks_per_tile_of(sculptor, sculptor->shown)
                           : within_limit(sculptor, sculptor->def.blocks_per_tile);
}

/* Takes over the blocks and their editor, either of which may be NULL. */
static void show(holm_sculptor *sculptor, holm_sculptor_state state, holm_terrain *blocks,
                 holm_editor *editor) {
    holm_destroy_editor(sculptor->editor);
    sculptor->board_serial += !blocks != !sculptor->shown;
    if (blocks != sculptor->shown) {
        holm_destroy(sculptor->shown);
        sculptor->serial++;
    }
    sculptor->state = blocks ? state : HOLM_SHOWS_BOARD;
    sculptor->shown = blocks;
    sculptor->editor = editor;
}

static holm_editor *make_editor(const holm_sculptor *sculptor, holm_terrain *blocks,
                                holm_error *error) {
    const holm_settings *board = &sculptor->board->settings;
    const double held_tiles = 1.5;
    holm_editor_def def = {sculptor->def.undo_budget, floor_of(blocks),
                           floor_of(blocks) + sculptor->def.max_height,
                           held_tiles * max_double(board->spacing_x, board->spacing_z), true};
    return holm_create_editor(blocks, &def, error);
}

/* If `is_ready`, shows the blocks as a draft; otherwise drops what is not yet the sculptor's. */
static bool show_draft(holm_sculptor *sculptor, holm_terrain *blocks, holm_editor *editor,
                       bool is_ready) {
    if (is_ready && editor != sculptor->editor)
        show(sculptor, HOLM_SHOWS_DRAFT, blocks, editor);
    if (editor != sculptor->editor)
        holm_destroy_editor(editor);
    if (blocks != sculptor->shown)
        holm_destroy(blocks);
    return is_ready;
}

/* The draft's editor, or one that is not yet shown. */
static holm_editor *prepare_draft(holm_sculptor *sculptor, holm_terrain **blocks,
                                  holm_error *error) {
    *blocks = sculptor->shown ? sculptor->shown
                              : holm_flat_blocks(sculptor, resolution_of(sculptor), error);
    return sculptor->editor ? sculptor->editor
           : *blocks        ? make_editor(sculptor, *blocks, error)
                            : NULL;
}

holm_editor *holm_open_draft(holm_sculptor *sculptor, holm_error *error) {
    if (!check_sculptor(sculptor, error))
        return NULL;
    holm_terrain *blocks;
    holm_editor *editor = prepare_draft(sculptor, &blocks, error);
    return show_draft(sculptor, blocks, editor, editor != NULL) ? editor : NULL;
}

static bool flatten(holm_editor *editor, const holm_terrain *blocks, holm_error *error) {
    const holm_grid *grid = &blocks->grid;
    holm_brush level = {HOLM_SET_HEIGHT,
                        grid->x.origin,
                        grid->z.origin,
                        grid->x.edge - grid->x.origin + grid->z.edge - grid->z.origin,
                        .falloff = HOLM_FALLOFF_NONE,
                        .height = floor_of(blocks)};
    holm_brush grass = level;
    grass.kind = HOLM_PAINT;
    if (!holm_end_stroke(editor, NULL, error) || !holm_begin_stroke(editor, error))
        return false;
    if (holm_apply_brush(editor, &level, NULL, error) &&
        holm_apply_brush(editor, &grass, NULL, error) && holm_end_stroke(editor, NULL, error))
        return true;
    holm_cancel_stroke(editor, NULL, NULL);
    return false;
}

bool holm_flatten_draft(holm_sculptor *sculptor, holm_error *error) {
    if (!check_sculptor(sculptor, error))
        return false;
    holm_terrain *blocks;
    holm_editor *editor = prepare_draft(sculptor, &blocks, error);
    return show_draft(sculptor, blocks, editor, editor && flatten(editor, blocks, error));
}

bool holm_resample_draft(holm_sculptor *sculptor, int blocks_per_tile, holm_error *error) {
    if (!check_sculptor(sculptor, error))
        return false;
    if (blocks_per_tile < 1)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "a tile cannot have %d blocks a side",
                    blocks_per_tile);
    blocks_per_tile = within_limit(sculptor, blocks_per_tile);
    if (blocks_per_tile == resolution_of(sculptor))
        return holm_open_draft(sculptor, error) != NULL;
    holm_terrain *blocks =
        sculptor->shown ? holm_resampled_blocks(sculptor, sculptor->shown, blocks_per_tile, error)
                        : holm_flat_blocks(sculptor, blocks_per_tile, error);
    holm_editor *editor = blocks ? make_editor(sculptor, blocks, error) : NULL;
    return show_draft(sculptor, blocks, editor, editor != NULL);
}

/* The storage cannot make two writes as one. The overlay goes first, since it is the smaller to put
 * back, and the smaller loss if even that fails. */
static bool store_applied(holm_sculptor *sculptor, const holm_terrain *design, holm_error *error) {
    int resolution = sculptor->stored_resolution;
    if (!holm_store_overlay(sculptor, NULL, 0, error))
        return false;
    if (holm_store_design(sculptor, design, error))
        return true;
    if (resolution)
        holm_store_overlay(sculptor, &sculptor->overlay, resolution, NULL);
    return false;
}

bool holm_apply_draft(holm_sculptor *sculptor, holm_error *error) {
    if (!check_sculptor(sculptor, error))
        return false;
    if (sculptor->state != HOLM_SHOWS_DRAFT)
        return true;
    holm_terrain *design = holm_snapshot(sculptor->shown, error);
    if (!design || !store_applied(sculptor, design, error)) {
        holm_destroy(design);
        return false;
    }
    holm_destroy(sculptor->design);
    sculptor->design = design;
    show(sculptor, HOLM_SHOWS_DESIGN, sculptor->shown, NULL);
    return true;
}

static holm_terrain *refit(holm_sculptor *sculptor, const holm_terrain *blocks, holm_error *error) {
    return holm_resampled_blocks(sculptor, blocks, blocks_per_tile_of(sculptor, blocks), error);
}

/* For the board as it is now. With no design, gives NULL and succeeds. */
static bool copy_design(holm_sculptor *sculptor, holm_terrain **copy, holm_error *error) {
    *copy = NULL;
    if (!sculptor->design)
        return true;
    if (!holm_are_fitted(sculptor, sculptor->design)) {
        *copy = refit(sculptor, sculptor->design, error);
        return *copy != NULL;
    }
    *copy = holm_snapshot(sculptor->design, error);
    if (*copy && holm_cut_out(sculptor, sculptor->survey.tiles, *copy, error))
        return true;
    holm_destroy(*copy);
    *copy = NULL;
    return false;
}

static bool show_design(holm_sculptor *sculptor, holm_error *error) {
    holm_terrain *copy;
    if (!copy_design(sculptor, &copy, error))
        return false;
    show(sculptor, HOLM_SHOWS_DESIGN, copy, NULL);
    return true;
}

bool holm_cancel_draft(holm_sculptor *sculptor, holm_error *error) {
    return check_sculptor(sculptor, error) &&
           (sculptor->state != HOLM_SHOWS_DRAFT || show_design(sculptor, error));
}

bool holm_remove_design(holm_sculptor *sculptor, holm_error *error) {
    if (!check_sculptor(sculptor, error) ||
        (sculptor->design && !holm_store_design(sculptor, NULL, error)))
        return false;
    holm_destroy(sculptor->design);
    sculptor->design = NULL;
    if (sculptor->state != HOLM_SHOWS_OVERLAY)
        show(sculptor, HOLM_SHOWS_BOARD, NULL, NULL);
    return true;
}

static bool show_overlay(holm_sculptor *sculptor, holm_overlay overlay, int blocks_per_tile,
                         bool is_new, holm_error *error) {
    overlay.level_step = overlay.level_step == 0 ? 1 : overlay.level_step;
    if (!(overlay.level_step > 0 && isfinite(overlay.level_step)) ||
        (overlay.style[0] && !holm_is_name(overlay.style)))
        return FAIL(
            error, HOLM_ERROR_ARGUMENT,
            "an overlay needs a level_step of 0 or more, and a style of UTF-8 that ends in a zero");
    holm_terrain *blocks = holm_sampled_blocks(sculptor, &overlay, blocks_per_tile, error);
    if (!blocks || (is_new && !holm_store_overlay(sculptor, overlay.is_persistent ? &overlay : NULL,
                                                  blocks_per_tile, error))) {
        holm_destroy(blocks);
        return false;
    }
    show(sculptor, HOLM_SHOWS_OVERLAY, blocks, NULL);
    sculptor->overlay = overlay;
    return true;
}

bool holm_generate_overlay(holm_sculptor *sculptor, const holm_overlay *overlay,
                           holm_error *error) {
    return check_sculptor(sculptor, error) &&
           show_overlay(sculptor, overlay ? *overlay : (holm_overlay){0},
                        within_limit(sculptor, resolution_of(sculptor)), true, error);
}

bool holm_clear_overlay(holm_sculptor *sculptor, holm_error *error) {
    if (!check_sculptor(sculptor, error))
        return false;
    if (sculptor->state != HOLM_SHOWS_OVERLAY)
        return sculptor->state == HOLM_SHOWS_DRAFT || holm_store_overlay(sculptor, NULL, 0, error);
    holm_terrain *copy;
    if (!copy_design(sculptor, &copy, error) || !holm_store_overlay(sculptor, NULL, 0, error)) {
        holm_destroy(copy);
        return false;
    }
    show(sculptor, HOLM_SHOWS_DESIGN, copy, NULL);
    return true;
}

static bool refit_shown(holm_sculptor *sculptor, holm_error *error) {
    holm_terrain *blocks = refit(sculptor, sculptor->shown, error);
    if (blocks && !sculptor->editor) {
        show(sculptor, sculptor->state, blocks, NULL);
        return true;
    }
    holm_editor *editor = blocks ? make_editor(sculptor, blocks, error) : NULL;
    return show_draft(sculptor, blocks, editor, editor != NULL);
}

/* Only round the tiles that differ, so that the other blocks keep their meshes. */
static bool move_holes(holm_sculptor *sculptor, const board_survey *old, holm_error *error) {
    holm_rect moved = {0};
    for (int row = 0; row < old->tiles.rows; row++) {
        for (int column = 0; column < old->tiles.columns; column++) {
            size_t tile = index_in(old->tiles, column, row);
            if (old->cut_outs[tile] != sculptor->survey.cut_outs[tile])
                moved = holm_enclose(moved, (holm_rect){column, row, 1, 1});
        }
    }
    if (!area_of(moved))
        return true;
    if ((sculptor->editor && !holm_end_stroke(sculptor->editor, NULL, error)) ||
        !holm_cut_out(sculptor, moved, sculptor->shown, error))
        return false;
    if (sculptor->editor)
        holm_clear_history(sculptor->editor);
    return true;
}

bool holm_follow_board(holm_sculptor *sculptor, holm_error *error) {
    if (!check_sculptor(sculptor, error))
        return false;
    if (holm_revision(sculptor->board) == sculptor->survey.revision)
        return true;
    board_survey old = sculptor->survey;
    bool ok = holm_survey_board(sculptor, &sculptor->survey, error) &&
              (!sculptor->shown ||
               (holm_are_fitted(sculptor, sculptor->shown) ? move_holes(sculptor, &old, error)
                                                           : refit_shown(sculptor, error)));
    holm_release_survey(sculptor, ok ? &old : &sculptor->survey);
    if (!ok)
        sculptor->survey = old;
    sculptor->board_serial += ok && sculptor->shown;
    return ok;
}

static bool take_def(holm_sculptor *sculptor, holm_error *error) {
    holm_sculptor_def *def = &sculptor->def;
    def->blocks_per_tile = def->blocks_per_tile ? def->blocks_per_tile : DEFAULT_BLOCKS_PER_TILE;
    def->most_blocks = def->most_blocks ? def->most_blocks : DEFAULT_MOST_BLOCKS;
    def->max_height = def->max_height != 0 ? def->max_height : DEFAULT_MAX_HEIGHT;
    if (def->blocks_per_tile < 1 || def->most_blocks < 1 || def->most_blocks >= HOLM_MAX_SIDE ||
        !(def->max_height > 0 && def->max_height <= 1e9) ||
        !def->storage.save != !def->storage.load)
        return FAIL(
            error, HOLM_ERROR_ARGUMENT,
            "blocks_per_tile, most_blocks or max_height is out of range, or the storage has "
            "only one of its functions");
    holm_rect tiles = holm_describe(sculptor->board).cells;
    if (max_int(tiles.columns, tiles.rows) > def->most_blocks)
        return FAIL(
            error, HOLM_ERROR_LIMIT,
            "the board has %dx%d tiles, past the limit of %d blocks a side; raise most_blocks",
            tiles.columns, tiles.rows, def->most_blocks);
    const char *const usual[] = {"water", "stone", NULL};
    const char *const *names = def->cut_outs[0] ? def->cut_outs : usual;
    for (int i = 0; i < HOLM_MAX_LAYERS && names[i]; i++) {
        if (!holm_is_name(names[i]))
            return FAIL(error, HOLM_ERROR_ARGUMENT, "cut-out %d is not a material's name", i);
        memcpy(sculptor->cut_outs[i], names[i], strlen(names[i]));
    }
    return true;
}

static bool restore(holm_sculptor *sculptor, holm_error *error) {
    holm_overlay overlay;
    int blocks_per_tile;
    return holm_load_design(sculptor, &sculptor->design, error) &&
           holm_load_overlay(sculptor, &overlay, &blocks_per_tile, error) &&
           (blocks_per_tile ? show_overlay(sculptor, overlay,
                                           within_limit(sculptor, blocks_per_tile), false, error)
                            : show_design(sculptor, error));
}

holm_sculptor *holm_create_sculptor(const holm_terrain *board, const holm_sculptor_def *def,
                                    holm_error *error) {
    if (!board) {
        holm_set_error(error, HOLM_ERROR_ARGUMENT, "the board is NULL");
        return NULL;
    }
    holm_heap heap = heap_beside(board);
    holm_sculptor *sculptor = holm_allocate(&heap, sizeof *sculptor, error);
    if (!sculptor)
        return NULL;
    *sculptor = (holm_sculptor){board, def ? *def : (holm_sculptor_def){0}, .heap = heap};
    if (take_def(sculptor, error) && holm_survey_board(sculptor, &sculptor->survey, error) &&
        restore(sculptor, error))
        return sculptor;
    holm_destroy_sculptor(sculptor);
    return NULL;
}

void holm_destroy_sculptor(holm_sculptor *sculptor) {
    if (!sculptor)
        return;
    show(sculptor, HOLM_SHOWS_BOARD, NULL, NULL);
    holm_destroy(sculptor->design);
    holm_release_survey(sculptor, &sculptor->survey);
    holm_heap heap = sculptor->heap;
    holm_release(&heap, sculptor, sizeof *sculptor);
}

holm_sculptor_info holm_describe_sculptor(const holm_sculptor *sculptor) {
    return (holm_sculptor_info){
        .state = sculptor->state,
        .blocks = sculptor->shown,
        .board = shown_board(sculptor),
        .serial = sculptor->serial,
        .board_serial = sculptor->board_serial,
        .editor = sculptor->editor,
        .blocks_per_tile = resolution_of(sculptor),
        .floor = sculptor->shown ? floor_of(sculptor->shown) : sculptor->survey.floor,
        .has_design = sculptor->design != NULL,
        .overlay = sculptor->state == HOLM_SHOWS_OVERLAY ? sculptor->overlay : (holm_overlay){0}};
}
