#include "edits.h"
#include "support.h"

enum { GRASS, SAND, WATER, STONE, TILES = 12 };

typedef struct {
    buffer design, overlay;
    int writes;
    bool is_full;
    const char *locked; /* a name that cannot be written */
} shelf;

static bool save(void *context, const char *name, const void *bytes, size_t size) {
    shelf *store = context;
    buffer *slot = strcmp(name, "design") ? &store->overlay : &store->design;
    if (store->is_full || (store->locked && !strcmp(name, store->locked)))
        return false;
    free(slot->bytes);
    *slot = (buffer){size ? memcpy(malloc(size), bytes, size) : NULL, size};
    store->writes++;
    return true;
}

static bool load(void *context, const char *name, const void **bytes, size_t *size) {
    shelf *store = context;
    buffer slot = strcmp(name, "design") ? store->overlay : store->design;
    *bytes = slot.bytes;
    *size = slot.size;
    return true;
}

static holm_block_sample terraces(void *context, const holm_overlay *overlay, double x, double z) {
    (void)context;
    if (!strcmp(overlay->style, "ramp"))
        return (holm_block_sample){SAND, .height = 10 * x - z};
    return (holm_block_sample){(int)x % 4, .level = 1 + ((int)z + (int)overlay->seed) % 5};
}

static void set_tile(holm_terrain *board, int column, int row, int layer) {
    uint8_t weights[7] = {0};
    weights[layer] = 1;
    assert_true(holm_write_weights(board, (holm_rect){column, row, 1, 1}, weights, NULL));
}

/* Tiles of 2 m from (100, 50), at height 3, with water at (2, 3) and stone at (5, 5). */
static holm_terrain *make_board(const holm_host *host) {
    holm_terrain *board =
        holm_create(&(holm_terrain_def){.settings = {.columns = TILES + 1,
                                                     .rows = TILES + 1,
                                                     .spacing_x = 2,
                                                     .origin_x = 100,
                                                     .origin_z = 50,
                                                     .height_offset = 3},
                                        .host = host ? *host : (holm_host){.memory_limit = 0}},
                    NULL);
    set_tile(board, 2, 3, WATER);
    set_tile(board, 5, 5, STONE);
    return board;
}

static holm_sculptor *start(const holm_terrain *board, shelf *store, holm_error *error) {
    return holm_create_sculptor(
        board, &(holm_sculptor_def){.storage = {save, load, store}, .sampler.sample = terraces},
        error);
}

static uint64_t shown_hash(const holm_sculptor *sculptor) {
    const holm_terrain *blocks = holm_describe_sculptor(sculptor).blocks;
    return blocks ? hash_of(blocks) : 0;
}

static holm_surface on_tile(const holm_sculptor *sculptor, int column, int row) {
    holm_surface surface;
    holm_blocks_on_tile(sculptor, column, row, 0.01, 0.01, &surface);
    return surface;
}

static void sculpt(holm_sculptor *sculptor, holm_brush brush) {
    assert_true(holm_apply_brush(holm_open_draft(sculptor, NULL), &brush, NULL, NULL));
}

TEST(a_new_draft_is_flat_grass_with_holes_over_water_and_stone) {
    holm_terrain *board = make_board(NULL);
    holm_sculptor *sculptor = holm_create_sculptor(board, NULL, NULL);
    assert_ptr_equal(holm_describe_sculptor(sculptor).board, board);
    assert_int_equal(on_tile(sculptor, 0, 0).answer, HOLM_MISS);
    sculpt(sculptor, (holm_brush){HOLM_PAINT, 119, 69, 0.9, .layer = WATER});
    holm_sculptor_info info = holm_describe_sculptor(sculptor);
    assert_int_equal(holm_describe(info.blocks).settings.columns, 96);
    for (int i = 0; i < TILES * TILES; i++) {
        int column = i % TILES, row = i / TILES;
        bool is_cut_out = i == 3 * TILES + 2 || i == 5 * TILES + 5;
        holm_surface top = on_tile(sculptor, column, row);
        double y;
        assert_int_equal(top.answer, is_cut_out ? HOLM_MISS : HOLM_HIT);
        assert_int_equal(holm_height(info.board, 101 + 2 * column, 51 + 2 * row, &y), is_cut_out);
        assert_near(top.y, is_cut_out ? 0 : 3, 1e-12);
        assert_int_equal(top.material, column == 9 && row == 9 ? WATER : GRASS);
    }
    assert_false(holm_apply_brush(info.editor, &(holm_brush){HOLM_FILL_HOLES, 105, 57, .radius = 3},
                                  NULL, NULL));
    assert_false(holm_rerange(info.editor, 0, 500, NULL, NULL));

    set_tile(board, 2, 3, SAND);
    set_tile(board, 0, 0, WATER);
    assert_true(holm_follow_board(sculptor, NULL));
    assert_true(on_tile(sculptor, 2, 3).answer == HOLM_HIT &&
                on_tile(sculptor, 0, 0).answer == HOLM_MISS);
    holm_destroy_sculptor(sculptor);

    sculptor = holm_create_sculptor(
        board, &(holm_sculptor_def){.most_blocks = 50, .cut_outs = {"sand"}}, NULL);
    assert_true(holm_resample_draft(sculptor, 100, NULL));
    assert_int_equal(holm_describe_sculptor(sculptor).blocks_per_tile, 4);
    assert_true(on_tile(sculptor, 2, 3).answer == HOLM_MISS &&
                on_tile(sculptor, 5, 5).answer == HOLM_HIT);
    holm_destroy_sculptor(sculptor);
    holm_error error;
    assert_null(holm_create_sculptor(board, &(holm_sculptor_def){.most_blocks = 11}, &error));
    assert_error(error, HOLM_ERROR_LIMIT, "raise most_blocks");
    holm_destroy(board);
}

TEST(heights_stay_between_the_floor_and_the_maximum_and_survive_resampling) {
    holm_terrain *board = make_board(NULL);
    holm_sculptor *sculptor = holm_create_sculptor(board, NULL, NULL);
    holm_editor *editor = holm_open_draft(sculptor, NULL);
    uint64_t flat = shown_hash(sculptor);
    assert_true(
        holm_hold_brush(editor, &(holm_brush){HOLM_RAISE, 117.125, .z = 53.125}, 1, NULL, NULL));
    assert_near(on_tile(sculptor, 8, 1).y, 3 + 2.4, 1e-9);
    assert_near(on_tile(sculptor, 9, 1).y, 3 + 2.4 * 7 / 27, 0.001); /* the radius is 1.5 tiles */
    sculpt(sculptor, (holm_brush){HOLM_RAISE, 103, 71, 3, .amount = 900});
    sculpt(sculptor, (holm_brush){HOLM_LOWER, 121, 71, 3, .amount = 900});
    sculpt(sculptor, (holm_brush){HOLM_PAINT, 103, 71, 3, .layer = STONE});
    holm_info info = holm_describe(holm_describe_sculptor(sculptor).blocks);
    assert_near(info.height_min, 3, 1e-9);
    assert_near(info.height_max, 43, 1e-9);

    uint64_t sculpted = shown_hash(sculptor);
    assert_true(holm_flatten_draft(sculptor, NULL));
    assert_int_equal(shown_hash(sculptor), flat);
    assert_true(holm_undo(editor, NULL, NULL));
    assert_int_equal(shown_hash(sculptor), sculpted);
    assert_true(holm_resample_draft(sculptor, 1, NULL));
    assert_near(on_tile(sculptor, 8, 1).y, 3 + 2.4, 1e-9);
    assert_int_equal(on_tile(sculptor, 1, 10).material, STONE);
    uint64_t coarse = shown_hash(sculptor);
    assert_true(holm_resample_draft(sculptor, 5, NULL) && holm_resample_draft(sculptor, 1, NULL));
    assert_int_equal(shown_hash(sculptor), coarse);
    holm_destroy_sculptor(sculptor);
    holm_destroy(board);
}

TEST(an_overlay_takes_levels_or_heights_and_things_stand_on_it) {
    holm_terrain *board = make_board(NULL);
    shelf store = {0};
    holm_sculptor *sculptor = start(board, &store, NULL);
    assert_true(holm_generate_overlay(sculptor, &(holm_overlay){.style = "ramp"}, NULL));
    assert_near(on_tile(sculptor, 2, 0).y, 3 + 25.625 - 0.5625, 0.001);
    assert_near(on_tile(sculptor, 9, 0).y, 43, 1e-9);
    assert_near(on_tile(sculptor, 0, 9).y, 3, 1e-9);
    assert_true(
        holm_generate_overlay(sculptor, &(holm_overlay){.level_step = HOLM_LANDSCAPE_STEP}, NULL));
    uint64_t hash = shown_hash(sculptor);
    assert_near(on_tile(sculptor, 3, 4).y, 3 + 4 * 1.12, 1e-9);
    assert_int_equal(on_tile(sculptor, 3, 4).material, STONE);

    holm_anchor anchor;
    assert_int_equal(holm_anchor_on_blocks(sculptor, 105, 57, 0.5, &anchor), HOLM_MISS);
    assert_int_equal(holm_anchor_on_blocks(sculptor, 105, 57, 1.5, &anchor), HOLM_HIT);
    assert_int_equal(anchor.supports, 4);
    assert_near(anchor.y, 3 + 4 * 1.12, 1e-9);
    assert_int_equal(holm_anchor_on_blocks(sculptor, 100.5, 50.5, 1, &anchor), HOLM_HIT);
    assert_int_equal(anchor.supports, 3);
    const double xs[] = {105, 107, 90}, expected[] = {3, 3 + 3 * 1.12};
    for (int i = 0; i < 3; i++) {
        double y;
        holm_hit hit;
        assert_int_equal(holm_sculpted_height(sculptor, xs[i], 57, &y), i < 2);
        assert_int_equal(
            holm_sculpted_ray(sculptor, &(holm_ray){{xs[i], 99, 57}, {xs[i], -9, 57}}, &hit),
            i < 2);
        assert_true(i == 2 || (fabs(y - expected[i]) < 1e-9 && fabs(hit.point.y - y) < 1e-9));
    }
    assert_int_equal(shown_hash(sculptor), hash);
    assert_int_equal(store.writes, 0);
    holm_destroy_sculptor(sculptor);
    holm_destroy(board);
}

/* The rules, with a hash for each set of blocks, and 0 for none. */
typedef struct {
    holm_sculptor_state state;
    uint64_t shown, design, stored_overlay;
} model;

static void fall_back(model *rules) {
    rules->shown = rules->design;
    rules->state = rules->design ? HOLM_SHOWS_DESIGN : HOLM_SHOWS_BOARD;
}

enum {
    OPEN,
    SCULPT,
    RESAMPLE,
    FLATTEN,
    APPLY,
    CANCEL,
    REMOVE,
    GENERATE,
    PERSIST,
    CLEAR,
    RESTART,
    CALLS
};

static bool make_call(int call, holm_sculptor **sculptor, const holm_terrain *board, shelf *store,
                      rng random, holm_error *error) {
    holm_brush brush = {HOLM_RAISE, 110, 60, random_between(&random, 1, 9), .amount = 1};
    holm_editor *editor = holm_describe_sculptor(*sculptor).editor;
    switch (call) {
    case OPEN:
        return holm_open_draft(*sculptor, error);
    case SCULPT:
        return !editor || holm_apply_brush(editor, &brush, NULL, error);
    case RESAMPLE:
        return holm_resample_draft(*sculptor, 1 + random_below(&random, 9), error);
    case FLATTEN:
        return holm_flatten_draft(*sculptor, error);
    case APPLY:
        return holm_apply_draft(*sculptor, error);
    case CANCEL:
        return holm_cancel_draft(*sculptor, error);
    case REMOVE:
        return holm_remove_design(*sculptor, error);
    case GENERATE:
    case PERSIST:
        return holm_generate_overlay(
            *sculptor, &(holm_overlay){random.state % 9, "hills", 1.12, call == PERSIST}, error);
    case CLEAR:
        return holm_clear_overlay(*sculptor, error);
    default: {
        holm_sculptor *next = start(board, store, error);
        if (next) {
            holm_destroy_sculptor(*sculptor);
            *sculptor = next;
        }
        return next;
    }
    }
}

static void follow_rules(model *rules, int call, uint64_t shown) {
    bool is_draft = rules->state == HOLM_SHOWS_DRAFT,
         is_overlay = rules->state == HOLM_SHOWS_OVERLAY;
    if (call <= FLATTEN && (call != SCULPT || is_draft)) {
        rules->shown = call == OPEN && rules->shown ? rules->shown : shown;
        rules->state = HOLM_SHOWS_DRAFT;
    } else if (call == APPLY && is_draft) {
        *rules = (model){HOLM_SHOWS_DESIGN, rules->shown, rules->shown, 0};
    } else if (call == GENERATE || call == PERSIST) {
        *rules = (model){HOLM_SHOWS_OVERLAY, shown, rules->design, call == PERSIST ? shown : 0};
    } else if (call == RESTART && rules->stored_overlay) {
        rules->state = HOLM_SHOWS_OVERLAY;
        rules->shown = rules->stored_overlay;
    } else {
        rules->design = call == REMOVE ? 0 : rules->design;
        rules->stored_overlay = call == CLEAR && !is_draft ? 0 : rules->stored_overlay;
        if (call == RESTART || (call == CANCEL && is_draft) || (call == REMOVE && !is_overlay) ||
            (call == CLEAR && is_overlay))
            fall_back(rules);
    }
}

TEST(random_calls_follow_the_rules_when_storage_and_memory_fail_too) {
    ledger book = {0};
    holm_host host = ledger_host(&book);
    holm_terrain *board = make_board(&host);
    uint64_t board_hash = hash_of(board);
    shelf store = {0};
    holm_sculptor *sculptor = start(board, &store, NULL);
    model rules = {0};
    rng random = {7};
    int failures[2] = {0};
    for (int i = 0; i < 3000; i++) {
        int call = random_below(&random, CALLS), writes = store.writes;
        holm_sculptor_info before = holm_describe_sculptor(sculptor);
        store.is_full = !random_below(&random, 6);
        book.fail_at = random_below(&random, 5) ? 0 : book.calls + 1 + random_below(&random, 25);
        holm_error error;
        if (make_call(call, &sculptor, board, &store, (rng){next_random(&random)}, &error)) {
            follow_rules(&rules, call, shown_hash(sculptor));
        } else {
            assert_true(error.code == HOLM_ERROR_MEMORY ||
                        (error.code == HOLM_ERROR_IO && store.is_full));
            failures[error.code == HOLM_ERROR_IO]++;
        }
        book.fail_at = 0;
        holm_sculptor_info info = holm_describe_sculptor(sculptor);
        assert_int_equal(info.state, rules.state);
        assert_int_equal(shown_hash(sculptor), rules.shown);
        assert_int_equal(info.editor != NULL, rules.state == HOLM_SHOWS_DRAFT);
        assert_int_equal(info.has_design, rules.design != 0);
        assert_true(call == RESTART || info.serial != before.serial ||
                    info.blocks == before.blocks);
        assert_true(call == RESTART || info.board_serial != before.board_serial ||
                    info.board == before.board);
        assert_true(store.writes == writes || (call >= APPLY && call != CANCEL && call != RESTART));
        holm_terrain *stored = holm_open_memory(store.design.bytes, store.design.size, NULL, NULL);
        assert_int_equal(stored ? hash_of(stored) : 0, rules.design);
        holm_destroy(stored);
    }
    assert_true(failures[0] > 20 && failures[1] > 20);
    assert_int_equal(hash_of(board), board_hash);
    holm_destroy_sculptor(sculptor);
    holm_destroy(board);
    assert_int_equal(book.held, 0);
    free(store.design.bytes);
    free(store.overlay.bytes);
}

TEST(a_design_that_is_damaged_or_for_another_board_is_reported_and_kept) {
    holm_terrain *board = make_board(NULL);
    shelf store = {0};
    holm_sculptor *sculptor = start(board, &store, NULL);
    assert_true(holm_open_draft(sculptor, NULL) && holm_apply_draft(sculptor, NULL));
    holm_terrain *other =
        holm_create(&(holm_terrain_def){.settings = {.columns = 9, .rows = 9}}, NULL);
    holm_error error;
    assert_null(start(other, &store, &error));
    assert_error(error, HOLM_ERROR_CONFLICT, "another size");
    assert_true(holm_generate_overlay(sculptor, &(holm_overlay){.is_persistent = true}, NULL));
    store.overlay.bytes[3] ^= 1;
    assert_null(start(board, &store, &error));
    assert_error(error, HOLM_ERROR_FORMAT, "overlay");
    store.design.bytes[99] ^= 1;
    assert_null(start(board, &store, &error));
    assert_error(error, HOLM_ERROR_FORMAT, "stored design");
    assert_int_equal(store.writes, 2);
    holm_destroy_sculptor(sculptor);
    holm_destroy(other);
    holm_destroy(board);
    free(store.design.bytes);
    free(store.overlay.bytes);
}

TEST(a_failed_apply_keeps_the_design_and_the_stored_overlay) {
    holm_terrain *board = make_board(NULL);
    for (int i = 0; i < 2; i++) {
        shelf store = {0};
        holm_sculptor *sculptor = start(board, &store, NULL);
        sculpt(sculptor, (holm_brush){HOLM_RAISE, 110, 54, 3, .amount = 7});
        assert_true(holm_apply_draft(sculptor, NULL));
        uint64_t design = shown_hash(sculptor);
        assert_true(
            holm_generate_overlay(sculptor, &(holm_overlay){4, .is_persistent = true}, NULL));
        uint64_t overlay = shown_hash(sculptor);
        assert_true(holm_resample_draft(sculptor, 2, NULL));
        store.locked = i ? "design" : "overlay";
        assert_false(holm_apply_draft(sculptor, NULL));
        store.locked = NULL;
        assert_true(holm_cancel_draft(sculptor, NULL));
        assert_int_equal(shown_hash(sculptor), design);
        holm_destroy_sculptor(sculptor);
        sculptor = start(board, &store, NULL);
        assert_int_equal(shown_hash(sculptor), overlay);
        assert_true(holm_clear_overlay(sculptor, NULL));
        assert_int_equal(shown_hash(sculptor), design);
        holm_destroy_sculptor(sculptor);
        free(store.design.bytes);
    }
    holm_destroy(board);
}

TEST(a_design_takes_a_new_maximum_and_keeps_its_heights) {
    holm_terrain *board = make_board(NULL);
    shelf store = {0};
    const double maxima[] = {40, 200, 40}, found[] = {0, 40, 150}, made[] = {40, 150, 150};
    for (int i = 0; i < 3; i++) {
        holm_sculptor *sculptor = holm_create_sculptor(
            board, &(holm_sculptor_def){.max_height = maxima[i], .storage = {save, load, &store}},
            NULL);
        assert_non_null(holm_open_draft(sculptor, NULL));
        assert_near(on_tile(sculptor, 8, 1).y, 3 + found[i], 1e-9);
        sculpt(sculptor, (holm_brush){HOLM_SET_HEIGHT, 117, 53, 2, .core = 1, .height = 153});
        assert_near(on_tile(sculptor, 8, 1).y, 3 + made[i], 1e-9);
        assert_true(holm_apply_draft(sculptor, NULL));
        holm_destroy_sculptor(sculptor);
    }
    holm_destroy(board);
    free(store.design.bytes);
}

static void edit_board(holm_terrain *board, holm_brush brush) {
    holm_editor *editor = holm_create_editor(board, NULL, NULL);
    assert_true(holm_apply_brush(editor, &brush, NULL, NULL));
    holm_destroy_editor(editor);
}

TEST(blocks_rise_and_fall_with_the_floor_and_reach_the_lowest_ground) {
    ledger book = {0};
    holm_host host = ledger_host(&book);
    holm_terrain *board = make_board(&host);
    holm_sculptor *sculptor = holm_create_sculptor(board, NULL, NULL);
    sculpt(sculptor, (holm_brush){HOLM_RAISE, 117, 53, 2, .core = 1, .amount = 7});
    assert_true(holm_apply_draft(sculptor, NULL) && holm_open_draft(sculptor, NULL));
    const double floors[] = {13, -2};
    for (int i = 0; i < 2; i++) {
        uint64_t before = shown_hash(sculptor);
        edit_board(board,
                   (holm_brush){HOLM_SET_HEIGHT, 110, 60, 99, .core = 1, .height = floors[i]});
        for (int spared = 0;
             book.fail_at = book.calls + ++spared, !holm_follow_board(sculptor, NULL);)
            assert_int_equal(shown_hash(sculptor), before);
        book.fail_at = 0;
        assert_near(on_tile(sculptor, 8, 1).y, floors[i] + 7, 0.01);
        assert_true(holm_flatten_draft(sculptor, NULL));
        assert_near(on_tile(sculptor, 8, 1).y, floors[i], 0.01);
        assert_true(holm_cancel_draft(sculptor, NULL));
        assert_near(on_tile(sculptor, 8, 1).y, floors[i] + 7, 0.01);
    }
    for (int i = 0; i < 4; i++)
        set_tile(board, 2 + i % 2, 3 + i / 2, WATER);
    edit_board(board, (holm_brush){HOLM_LOWER, 106, 58, 1, .amount = 20});
    assert_true(holm_follow_board(sculptor, NULL));
    assert_near(holm_describe_sculptor(sculptor).floor, -2, 0.01);
    assert_true(holm_describe(holm_describe_sculptor(sculptor).blocks).base < -22);
    holm_destroy_sculptor(sculptor);
    holm_destroy(board);
    assert_int_equal(book.held, 0);
}

TEST(following_the_board_changes_only_what_it_must) {
    holm_terrain *board = make_board(NULL);
    holm_sculptor *sculptor = holm_create_sculptor(board, NULL, NULL);
    assert_non_null(holm_open_draft(sculptor, NULL));
    holm_sculptor_info before = holm_describe_sculptor(sculptor);
    uint64_t revision = holm_revision(before.blocks);
    assert_true(holm_follow_board(sculptor, NULL));
    assert_int_equal(holm_describe_sculptor(sculptor).board_serial, before.board_serial);
    edit_board(board, (holm_brush){HOLM_RAISE, 116, 54, 3, .amount = 1});
    assert_true(holm_follow_board(sculptor, NULL));
    assert_int_not_equal(holm_describe_sculptor(sculptor).board_serial, before.board_serial);
    assert_int_equal(holm_revision(before.blocks), revision);
    set_tile(board, 9, 7, WATER);
    assert_true(holm_follow_board(sculptor, NULL));
    assert_int_equal(holm_describe_sculptor(sculptor).serial, before.serial);
    assert_int_equal(on_tile(sculptor, 9, 7).answer, HOLM_MISS);
    holm_change change;
    assert_int_equal(holm_changes_since(before.blocks, revision, &change, 1), 1);
    assert_true(change.cells.columns <= 10 && change.cells.rows <= 10);
    holm_destroy_sculptor(sculptor);
    holm_destroy(board);
}

TEST(the_floor_is_the_lowest_corner) {
    const float heights[] = {0, 4, 8, 0, 4, 8, 0, 4, 8};
    holm_terrain *board = holm_create(
        &(holm_terrain_def){.settings = {.columns = 3, .rows = 3}, .heights = heights}, NULL);
    holm_sculptor *sculptor = holm_create_sculptor(board, NULL, NULL);
    assert_exactly(holm_describe_sculptor(sculptor).floor, holm_describe(board).height_min);
    holm_destroy_sculptor(sculptor);
    holm_destroy(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_draft_is_flat_grass_with_holes_over_water_and_stone),
        cmocka_unit_test(heights_stay_between_the_floor_and_the_maximum_and_survive_resampling),
        cmocka_unit_test(an_overlay_takes_levels_or_heights_and_things_stand_on_it),
        cmocka_unit_test(random_calls_follow_the_rules_when_storage_and_memory_fail_too),
        cmocka_unit_test(a_design_that_is_damaged_or_for_another_board_is_reported_and_kept),
        cmocka_unit_test(a_failed_apply_keeps_the_design_and_the_stored_overlay),
        cmocka_unit_test(a_design_takes_a_new_maximum_and_keeps_its_heights),
        cmocka_unit_test(blocks_rise_and_fall_with_the_floor_and_reach_the_lowest_ground),
        cmocka_unit_test(following_the_board_changes_only_what_it_must),
        cmocka_unit_test(the_floor_is_the_lowest_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
