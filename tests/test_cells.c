/* Cell maps: their text, their ground, edits and gliding. */
#include "edits.h"
#include "support.h"

static holm_terrain *parse(const char *text, double cell) {
    holm_error error;
    holm_terrain *map =
        holm_parse_cell_map(text, strlen(text), NULL, &(holm_cell_map_def){.cell = cell}, &error);
    if (!map)
        fail_msg("%s", error.message);
    return map;
}

static double height(const holm_terrain *map, double x, double z) {
    double y = NAN;
    holm_height(map, x, z, &y);
    return y;
}

TEST(text_gives_the_same_map_however_it_was_saved) {
    holm_terrain *clean = parse(".,\"sdr*\n~!^V#bO\n", 1);
    holm_cell cells[14];
    assert_true(holm_read_cells(clean, (holm_rect){0, 0, 7, 2}, cells, NULL));
    for (int i = 0; i < 14; i++) {
        assert_int_equal(cells[i].kind, i < 3 ? HOLM_GRASS : i - 2);
        assert_true(i > 2 || cells[i].variant == i);
        holm_cell_info info;
        assert_int_equal(holm_cell_at(clean, i % 7, i / 7, &info), HOLM_HIT);
        assert_int_equal(info.is_walkable, i < 8 || i == 13);
        assert_exactly(info.surface.y, i == 7 || i == 8 ? -0.25 : 0);
        assert_exactly(info.standing.y, 2 * info.surface.y);
    }
    const char *const saved[] = {".,\"sdr*\n~!^V#bO", "\xef\xbb\xbf.,\"sdr*\r\n~!^V#bO\r\n\r\n",
                                 "\r.,\"sdr* \t\r~!^V#bO\r  \r"};
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        holm_terrain *map = parse(saved[i], 1);
        assert_int_equal(hash_of(map), hash_of(clean));
        holm_destroy(map);
    }
    holm_destroy(clean);
}

TEST(a_wrong_map_is_refused_with_its_line_and_column) {
    const char *const wrong[][2] = {
        {"...\r\n..\r\n", "line 2, column 3: this row has 2 cells, and line 1 has 3"},
        {"\n..\n...", "line 3, column 3"},
        {"..\n.x", "line 2, column 2: \"x\""},
        {".\xe2\x80\x9c", "line 1, column 2: \"\xe2\x80\x9c\" (U+201C)"},
        {". .", "column 2: \" \""},
        {"..\n\n..", "line 2, column 1: a blank line"},
        {"\xff\xfe.", "UTF-16"},
        {" \n", "no cells"}};
    holm_error error;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_null(holm_parse_cell_map(wrong[i][0], strlen(wrong[i][0]), NULL, NULL, &error));
        assert_error(error, HOLM_ERROR_FORMAT, wrong[i][1]);
    }
    static char wide[HOLM_MAX_MAP_SIDE + 9];
    assert_null(
        holm_parse_cell_map(memset(wide, '.', sizeof wide), sizeof wide, NULL, NULL, &error));
    assert_error(error, HOLM_ERROR_LIMIT, "16384");
    assert_null(holm_create_cell_map(
        &(holm_cell_map_def){1, 1, .cells = &(holm_cell){HOLM_SAND, .variant = 1}}, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "column 0, row 0");
    assert_null(holm_create_cell_map(&(holm_cell_map_def){16384, .rows = 16384}, &error));
    assert_int_equal(error.code, HOLM_ERROR_MEMORY_LIMIT);
}

static bool is_sunken(const holm_cell *cells, holm_rect all, int column, int row) {
    if (column < 0 || row < 0 || column >= all.columns || row >= all.rows)
        return true; /* off the map has no say */
    int kind = cells[row * all.columns + column].kind;
    return kind == HOLM_WATER || kind == HOLM_LAVA;
}

/* By the rule at every vertex of the lattice, and as a map built from the same cells. */
static void assert_follows_its_cells(const holm_terrain *map) {
    holm_info info = holm_describe(map);
    holm_rect all = info.cells;
    holm_cell *cells = malloc((size_t)all.columns * (size_t)all.rows * sizeof *cells);
    assert_true(holm_read_cells(map, all, cells, NULL));
    const double lines[] = {0, 0.25, 0.75, 1}, cell = info.settings.spacing_x;
    for (int i = 0; i < all.columns * all.rows; i++) {
        int column = i % all.columns, row = i / all.columns;
        for (int k = 0; !cells[i].is_hole && k < 16; k++) {
            int beside = column + (k % 4 == 3) - (k % 4 == 0),
                beyond = row + (k / 4 == 3) - (k / 4 == 0);
            bool is_sunk =
                is_sunken(cells, all, column, row) && is_sunken(cells, all, beside, row) &&
                is_sunken(cells, all, column, beyond) && is_sunken(cells, all, beside, beyond);
            assert_exactly(height(map, (column + lines[k % 4]) * cell, (row + lines[k / 4]) * cell),
                           is_sunk ? -0.25 * cell : 0);
        }
        holm_surface middle;
        assert_int_equal(holm_surface_at(map, (column + 0.5) * cell, (row + 0.5) * cell, &middle),
                         !cells[i].is_hole);
        assert_true(cells[i].is_hole || middle.material == cells[i].kind);
    }
    holm_terrain *fresh = holm_create_cell_map(
        &(holm_cell_map_def){all.columns, all.rows, cell, .cells = cells}, NULL);
    copy_sections(fresh, map);
    buffer file = save_to_memory(map, NULL);
    holm_terrain *opened = holm_open_memory(file.bytes, file.size, NULL, NULL);
    assert_int_equal(hash_of(fresh), info.hash);
    assert_int_equal(hash_of(opened), info.hash);
    assert_exactly(holm_describe(fresh).height_min, info.height_min);
    free(file.bytes);
    free(cells);
    holm_destroy(opened);
    holm_destroy(fresh);
}

TEST(edits_follow_the_rule_and_replay_and_undo) {
    for (int number = 0; number < 8; number++) {
        rng random = {(uint64_t)number};
        holm_terrain *map = random_cell_map(number, NULL), *replica = holm_snapshot(map, NULL);
        holm_terrain *joiner = holm_snapshot(map, NULL);
        uint64_t start = hash_of(map);
        holm_editor *editor = holm_create_editor(map, NULL, NULL);
        assert_follows_its_cells(map);
        for (int i = 0; i < 60; i++) {
            holm_edit_result result;
            assert_true(random_edit(editor, map, &random, &result, NULL));
            assert_true(!result.delta ||
                        holm_apply_delta(replica, result.delta, result.delta_size, NULL, NULL));
            assert_int_equal(hash_of(replica), hash_of(map));
        }
        assert_follows_its_cells(map);
        uint64_t revision = holm_revision(joiner);
        for (int i = 0; i < 2; i++) {
            holm_bytes delta;
            assert_true(
                holm_make_delta(map, i ? NULL : &(holm_area){0, 0, 1, 1}, revision, &delta, NULL));
            assert_true(holm_apply_delta(joiner, delta.data, delta.size, NULL, NULL));
            assert_follows_its_cells(joiner);
            holm_release_bytes(&delta);
        }
        assert_int_equal(hash_of(joiner), hash_of(map));
        while (holm_undo(editor, NULL, NULL)) {
        }
        assert_int_equal(hash_of(map), start);
        holm_destroy_editor(editor);
        holm_destroy(joiner);
        holm_destroy(replica);
        holm_destroy(map);
    }
}

TEST(one_cell_changes_only_its_surroundings) {
    holm_terrain *map = holm_create_cell_map(&(holm_cell_map_def){200, .rows = 200}, NULL);
    holm_editor *editor = holm_create_editor(map, NULL, NULL);
    holm_edit_result result;
    holm_change changes[4];
    uint64_t revision = holm_revision(map);
    assert_true(holm_set_cells(editor, (holm_rect){100, 70, 1, 1}, &(holm_cell){.kind = HOLM_WATER},
                               &result, NULL));
    holm_change expected = {{99, 69, 3, 3}, HOLM_CHANGED_HEIGHTS | HOLM_CHANGED_KINDS};
    assert_same_bits(result.change, expected);
    assert_int_equal(holm_changes_since(map, revision, changes, 4), 1);
    assert_same_bits(changes[0], expected);
    assert_true(result.delta_size < 120);
    holm_hit hit;
    holm_capsule ball = {{100.5, 5, 70.5}, {100.5, 5, 70.5}, 0.1};
    assert_int_equal(holm_sweep(map, &ball, (holm_point){0, -9, 0}, &hit), HOLM_HIT);
    assert_near(hit.point.y, -0.25, 1e-6);
    assert_true(holm_set_cells(editor, (holm_rect){64, 64, 1, 1}, &(holm_cell){.kind = HOLM_SAND},
                               &result, NULL));
    expected = (holm_change){{63, 63, 3, 3}, HOLM_CHANGED_KINDS};
    assert_same_bits(result.change, expected);

    holm_error error;
    assert_false(holm_set_cells(editor, (holm_rect){200, 0, 1, 1}, &(holm_cell){0}, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "200x200");
    assert_false(
        holm_apply_brush(editor, &(holm_brush){HOLM_RAISE, 5, 5, 2, .amount = 1}, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "a cell map has no");
    assert_false(holm_write_samples(map, (holm_rect){0, 0, 1, 1}, &(uint16_t){0}, NULL) ||
                 holm_paint(map, NULL, NULL) || holm_rerange(editor, -900, 0, NULL, NULL));
    holm_destroy_editor(editor);
    holm_destroy(map);
}

TEST(a_glide_keeps_its_speed_and_dips_at_any_frame_rate) {
    holm_terrain *map = parse("..~~.\n.....", 2);
    for (int frames = 7; frames < 300; frames *= 3) {
        holm_point body;
        assert_int_equal(holm_snap_to_cell(map, 0, 0, &body), HOLM_HIT);
        for (int frame = 1; frame <= frames; frame++) {
            assert_int_equal(holm_glide(map, 3, 0, 6.0 / frames, &body),
                             frame < frames ? HOLM_GLIDING : HOLM_ARRIVED);
            assert_near(body.x, 1 + 6.0 * frame / frames, 1e-9);
            assert_near(body.y, -fmin(fmax(body.x - 4, 0) * 2, 1), 1e-9);
        }
        assert_same_bits(body, ((holm_point){7, -1, 1}));
        assert_int_equal(holm_glide(map, 3, 0, 0, &body), HOLM_ARRIVED);
    }
    holm_mover wader = {.position = {1, 0, 1}};
    for (int frame = 0; frame < 40; frame++)
        holm_move(map, &(holm_mover_def){0.1, .step_height = -1},
                  &(holm_mover_input){0.1, .speed_x = 2}, &wader);
    assert_near(wader.position.x, 9, 0.01);
    holm_destroy(map);
}

TEST(props_lava_and_the_edge_stop_a_glide) {
    holm_terrain *map = parse("...#.\n.!.O.\n..^..", 1);
    const struct {
        int from[2], to[2];
        double end[2];
    } glides[] = {{{0, 0}, {4, 0}, {2.5, 0.5}},
                  {{0, 1}, {2, 1}, {0.5, 1.5}},
                  {{2, 0}, {3, 1}, {2.5, 0.5}},
                  {{2, 1}, {9, 1}, {4.5, 1.5}},
                  {{0, 2}, {0, INT32_MIN}, {0.5, 0.5}}};
    for (size_t i = 0; i < 2 * COUNT_OF(glides); i++) {
        holm_point body;
        holm_snap_to_cell(map, glides[i / 2].from[0], glides[i / 2].from[1], &body);
        holm_glide_state end = HOLM_GLIDING;
        for (int frame = 0; frame < 999 && end == HOLM_GLIDING; frame++)
            end = holm_glide(map, glides[i / 2].to[0], glides[i / 2].to[1],
                             i % 2 ? 0.013 : INFINITY, &body);
        assert_int_equal(end, HOLM_STOPPED);
        assert_near(body.x, glides[i / 2].end[0], 1e-6);
        assert_near(body.z, glides[i / 2].end[1], 1e-6);
    }
    holm_point body = {3.5, 0, 0.5};
    assert_int_equal(holm_glide(map, 4, 0, 5, &body),
                     HOLM_ARRIVED); /* out of a wall that was put on it */
    assert_int_equal(holm_glide(map, 3, 1, NAN, &body), HOLM_STOPPED);
    holm_destroy(map);
}

TEST(a_cell_map_is_a_sculptors_board) {
    holm_terrain *board = parse(".~r\n!#.", 2);
    holm_sculptor *sculptor = holm_create_sculptor(board, NULL, NULL);
    assert_non_null(holm_open_draft(sculptor, NULL));
    const double heights[] = {0, -0.5, 0, 0, 0, 0};
    for (int i = 0; i < 6; i++) {
        int column = i % 3, row = i / 3;
        holm_surface top;
        double y;
        assert_int_equal(holm_blocks_on_tile(sculptor, column, row, 0, 0, &top), i != 1 && i != 2);
        assert_int_equal(holm_sculpted_height(sculptor, 2 * column + 1, 2 * row + 1, &y), HOLM_HIT);
        assert_near(y, heights[i], 1e-9);
    }
    holm_sculptor_info info = holm_describe_sculptor(sculptor);
    holm_cell wall;
    assert_true(holm_read_cells(info.board, (holm_rect){1, 1, 1, 1}, &wall, NULL));
    assert_true(wall.is_hole && wall.kind == HOLM_WALL);
    assert_true(holm_describe(info.blocks).base < -0.5);
    holm_destroy_sculptor(sculptor);
    holm_destroy(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_gives_the_same_map_however_it_was_saved),
        cmocka_unit_test(a_wrong_map_is_refused_with_its_line_and_column),
        cmocka_unit_test(edits_follow_the_rule_and_replay_and_undo),
        cmocka_unit_test(one_cell_changes_only_its_surroundings),
        cmocka_unit_test(a_glide_keeps_its_speed_and_dips_at_any_frame_rate),
        cmocka_unit_test(props_lava_and_the_edge_stop_a_glide),
        cmocka_unit_test(a_cell_map_is_a_sculptors_board),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
