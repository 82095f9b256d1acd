/* What the cache loads and evicts, for endless terrain and for files. */
#include "edits.h"
#include "support.h"
#include "worlds.h"

static const holm_host USUAL = {.memory_limit = 0};

static holm_cache_stats stats_of(const holm_terrain *terrain) {
    return holm_describe_cache(terrain);
}

static holm_terrain *with_room_for(uint64_t patches) {
    return endless_hills(HOLM_DIAGONAL_MAIN, &(holm_cache_def){.budget = patches * HILLS_PATCH},
                         USUAL);
}

static void settle(holm_terrain *terrain) {
    assert_true(holm_update(terrain, INFINITY, NULL));
}

TEST(the_nearest_patches_come_first_and_are_those_that_stay) {
    holm_terrain *terrain = with_room_for(5);
    assert_true(holm_set_viewer(terrain, 7, (holm_viewer){-128, 128, 2000}, NULL));
    assert_true(holm_update(terrain, 0, NULL));
    assert_int_equal(stats_of(terrain).resident, 1);
    assert_true(holm_is_resident(terrain, -128, 128));
    for (int far = 0; far < 2; far++) {
        int x = -128 - 1024 * far;
        assert_true(holm_set_viewer(terrain, 7, (holm_viewer){x, 128, 2000}, NULL));
        settle(terrain);
        assert_true(holm_is_resident(terrain, x, 128) && holm_is_resident(terrain, x - 256, 128) &&
                    holm_is_resident(terrain, x + 256, 128) && holm_is_resident(terrain, x, -128) &&
                    holm_is_resident(terrain, x, 384));
        settle(terrain);
        assert_int_equal(stats_of(terrain).loads, 5 + 5 * far);
    }
    assert_true(stats_of(terrain).waiting > 150);
    holm_remove_viewer(terrain, 7);
    assert_int_equal(stats_of(terrain).waiting, 0);
    holm_destroy(terrain);
}

TEST(a_viewer_on_a_border_causes_no_thrashing) {
    holm_terrain *terrain = with_room_for(1);
    for (int i = 0; i < 100; i++) {
        assert_true(holm_set_viewer(terrain, 0, (holm_viewer){i % 2 ? -10 : 10, 128, 50}, NULL));
        settle(terrain);
    }
    assert_int_equal(stats_of(terrain).loads, 1);
    holm_destroy(terrain);
}

TEST(readers_hear_of_loads_and_a_long_walk_holds_no_more_memory) {
    ledger book = {0};
    holm_terrain *terrain = endless_hills(
        HOLM_DIAGONAL_MAIN, &(holm_cache_def){.budget = 2 * HILLS_PATCH}, ledger_host(&book));
    size_t early = 0;
    for (int step = 0; step < 150; step++) {
        uint64_t revision = holm_revision(terrain);
        assert_true(holm_set_viewer(terrain, 0, (holm_viewer){128 - 256 * step, 128, 1}, NULL));
        settle(terrain);
        holm_change change;
        assert_int_equal(holm_changes_since(terrain, revision, &change, 1), 1);
        assert_memory_equal(&change.cells, (&(holm_rect){-256 * step, 0, 256, 256}),
                            sizeof change.cells);
        early = step == 5 ? book.held : early;
    }
    assert_int_equal(book.held, early);
    holm_destroy(terrain);
    assert_int_equal(book.held, 0);
}

TEST(readers_hear_of_changes_to_endless_ground_that_is_not_in_memory) {
    holm_terrain *terrain =
        endless_hills(HOLM_DIAGONAL_MAIN, &(holm_cache_def){.budget = 1}, USUAL);
    holm_editor *editor = holm_create_editor(terrain, NULL, NULL);
    assert_true(holm_set_section(terrain, "first", "", 1, NULL));
    uint64_t revision = holm_revision(terrain);
    holm_edit_result results[2];
    assert_true(holm_apply_brush(editor, &(holm_brush){HOLM_RAISE, -99, 99, 9, .amount = 1},
                                 &results[0], NULL));
    assert_true(holm_add_zones(editor, &(holm_zone){1, HOLM_ZONE_CIRCLE, 5000, .radius = 9}, 1,
                               &results[1], NULL));
    holm_change changes[2];
    assert_int_equal(holm_changes_since(terrain, revision, changes, 2), 2);
    for (int i = 0; i < 2; i++) {
        assert_same_bits(changes[i].cells, results[i].change.cells);
        assert_int_equal(changes[i].changed, HOLM_CHANGED_HEIGHTS | HOLM_CHANGED_AWAY);
    }
    holm_destroy_editor(editor);
    holm_destroy(terrain);
}

TEST(a_thousand_viewers_stay_within_the_budget_and_cost_nothing_at_rest) {
    ledger book = {0};
    const holm_cache_def cache = {.budget = 40 * HILLS_PATCH};
    holm_terrain *terrain = endless_hills(HOLM_DIAGONAL_MAIN, &cache, ledger_host(&book));
    static holm_viewer viewers[1000];
    rng random = {3};
    for (size_t i = 0; i < COUNT_OF(viewers); i++)
        viewers[i] = (holm_viewer){random_between(&random, -1e7, 1e7),
                                   random_between(&random, -1e7, 1e7), 300};
    for (int round = 0; round < 4; round++) {
        holm_cache_stats before = stats_of(terrain);
        long calls = book.calls;
        for (size_t i = 0; i < COUNT_OF(viewers); i++) {
            viewers[i].x += round < 3 ? 1000 : 5;
            assert_true(holm_set_viewer(terrain, i * 7919 % 1000, viewers[i], NULL));
        }
        settle(terrain);
        assert_in_range(stats_of(terrain).bytes, cache.budget - HILLS_PATCH, cache.budget);
        assert_int_equal(stats_of(terrain).misses == before.misses &&
                             stats_of(terrain).loads == before.loads && book.calls == calls,
                         round == 3);
    }
    assert_true(book.most_held < cache.budget + (12 << 20));
    holm_destroy(terrain);
}

TEST(a_generator_that_fails_is_reported_and_retried_and_gives_no_ground) {
    hills source = {.fails = true};
    holm_terrain *terrain = holm_create(&(holm_terrain_def){{.layer_count = 3, .is_endless = true},
                                                            .generator = hills_generator(&source)},
                                        NULL);
    holm_error error;
    holm_hit hit;
    double y;
    assert_true(holm_set_viewer(terrain, 0, (holm_viewer){128, 128, 1}, NULL));
    int reports = 0;
    for (int i = 0; i < 200; i++)
        reports += !holm_update(terrain, 1, &error);
    assert_error(error, HOLM_ERROR_IO, "generator failed");
    assert_in_range(reports, 5, 12);
    assert_int_equal(stats_of(terrain).failures, reports);
    assert_int_equal(holm_height(terrain, 5, 5, &y), HOLM_NOT_LOADED);
    assert_int_equal(holm_cast_ray(terrain, &(holm_ray){{5, 99, 5}, {5, -99, 5}}, &hit),
                     HOLM_NOT_LOADED);
    source.fails = false;
    for (int i = 0; i < 64; i++)
        settle(terrain);
    assert_true(holm_is_resident(terrain, 5, 5));
    holm_destroy(terrain);
}

TEST(a_store_that_fails_loses_no_edit) {
    static shelf kept;
    holm_terrain *terrain =
        endless_hills(HOLM_DIAGONAL_MAIN, &(holm_cache_def){1, .store = shelf_store(&kept)}, USUAL);
    holm_error error;
    double y;
    const holm_rect one = {-9, 9, 1, 1};
    assert_true(holm_write_samples(terrain, one, &(uint16_t){32768}, NULL));
    assert_int_equal(holm_height(terrain, -9, 9, &y), HOLM_NOT_LOADED);
    assert_int_equal(holm_height(terrain, -99, 99, &y), HOLM_HIT);
    kept.fails = true;
    assert_false(holm_write_samples(terrain, one, &(uint16_t){0}, &error));
    assert_error(error, HOLM_ERROR_IO, "store cannot load");
    assert_true(holm_write_samples(terrain, (holm_rect){9, 9, 1, 1}, &(uint16_t){32768}, NULL));
    assert_false(holm_update(terrain, 0, &error));
    assert_error(error, HOLM_ERROR_IO, "store cannot save");
    assert_int_equal(holm_height(terrain, 9, 9, &y), HOLM_HIT);
    assert_exactly(y, 0);
    kept.fails = false;
    settle(terrain);
    assert_int_equal(stats_of(terrain).bytes, 0);
    holm_destroy(terrain);
    empty_shelf(&kept);
}

TEST(a_snapshot_and_its_original_never_spoil_each_others_stored_patches) {
    static shelf kept;
    holm_terrain *terrains[2] = {endless_hills(
        HOLM_DIAGONAL_MAIN, &(holm_cache_def){HILLS_PATCH, .store = shelf_store(&kept)}, USUAL)};
    const holm_rect here = {9, 9, 1, 1}, far = {999, 9, 1, 1};
    assert_true(holm_write_samples(terrains[0], here, &(uint16_t){1}, NULL));
    assert_true(holm_write_samples(terrains[0], far, &(uint16_t){1}, NULL));
    terrains[1] = holm_snapshot(terrains[0], NULL);
    assert_true(holm_write_samples(terrains[0], far, &(uint16_t){2}, NULL));
    assert_true(holm_write_samples(terrains[0], here, &(uint16_t){2}, NULL));
    for (int i = 0; i < 8; i++) {
        holm_rect at = i & 2 ? far : here;
        uint16_t sample = 0;
        assert_true(holm_load_area(terrains[i % 2], (holm_area){-99, -99, -99, -99}, NULL));
        assert_true(holm_load_area(terrains[i % 2], (holm_area){at.column, 9, at.column, 9}, NULL));
        assert_true(holm_read_samples(terrains[i % 2], at, &sample, NULL));
        assert_int_equal(sample, 2 - i % 2);
    }
    holm_destroy(terrains[0]);
    holm_destroy(terrains[1]);
    empty_shelf(&kept);
}

TEST(the_cache_gives_way_at_the_memory_limit_too) {
    static uint8_t section[5 << 20];
    holm_terrain *terrain = endless_hills(HOLM_DIAGONAL_MAIN, &(holm_cache_def){.budget = 16 << 20},
                                          (holm_host){.memory_limit = 16 << 20});
    holm_editor *editor = holm_create_editor(terrain, NULL, NULL);
    assert_true(holm_set_section(terrain, "big", section, sizeof section, NULL));
    for (int x = 128; x < 20000; x += 256) {
        assert_true(holm_set_viewer(terrain, 0, (holm_viewer){x, 128, 10}, NULL));
        settle(terrain);
        assert_true(holm_is_resident(terrain, x, 128));
    }
    assert_true(
        holm_apply_brush(editor, &(holm_brush){HOLM_LOWER, 0, 9000, 300, .amount = 1}, NULL, NULL));
    holm_destroy_editor(editor);
    holm_destroy(terrain);
}

TEST(edits_are_not_laid_over_ground_that_is_known_to_have_changed) {
    hills source = {0};
    holm_terrain *terrain =
        holm_create(&(holm_terrain_def){{.layer_count = 3, .is_endless = true},
                                        .generator = hills_generator(&source),
                                        .cache = &(holm_cache_def){.budget = HILLS_PATCH}},
                    NULL);
    assert_true(holm_write_samples(terrain, (holm_rect){9, 9, 1, 1}, &(uint16_t){1}, NULL));
    assert_true(holm_load_area(terrain, (holm_area){-99, -99, -99, -99}, NULL));
    source.column = 5;
    holm_error error;
    double y;
    assert_false(holm_load_area(terrain, (holm_area){9, 9, 9, 9}, &error));
    assert_error(error, HOLM_ERROR_CONFLICT, "no longer gives");
    assert_int_equal(holm_height(terrain, 20, 9, &y), HOLM_NOT_LOADED);
    holm_destroy(terrain);
}

typedef struct {
    buffer file;
    bool fails, is_slow;
    int closes;
    size_t bytes_read;
} source_file;

static bool read_source(void *context, uint64_t offset, void *out, size_t size) {
    source_file *from = context;
    from->bytes_read += size;
    return !from->fails && memcpy(out, from->file.bytes + offset, size);
}

static void close_source(void *context) {
    ((source_file *)context)->closes++;
}

static bool is_source_ready(void *context, uint64_t offset, size_t size) {
    const source_file *from = context;
    return !from->is_slow && offset + size <= from->file.size;
}

static holm_terrain *stream(source_file *from, holm_cache_def cache) {
    holm_reader reader = {read_source, from, from->file.size, close_source, is_source_ready, NULL};
    return holm_open_reader(&reader, &(holm_open_def){.cache = &cache}, NULL);
}

static holm_terrain *bounded_hills(const holm_cache_def *cache, holm_host host) {
    return holm_create(&(holm_terrain_def){{.columns = 1100, .rows = 700, .layer_count = 3},
                                           .host = host,
                                           .generator = hills_generator(NULL),
                                           .cache = cache},
                       NULL);
}

TEST(a_file_answers_not_loaded_until_it_is_and_never_makes_ground_up) {
    holm_terrain *whole = bounded_hills(NULL, USUAL);
    source_file from = {save_to_memory(whole, NULL), .is_slow = true};
    holm_terrain *terrain = stream(&from, (holm_cache_def){.budget = 4 * HILLS_PATCH});
    assert_int_equal(hash_of(terrain), hash_of(whole));
    assert_true(from.bytes_read < 1000);
    double y;
    holm_error error;
    assert_true(holm_set_viewer(terrain, 1, (holm_viewer){400, 400, 10}, NULL));
    settle(terrain);
    assert_int_equal(stats_of(terrain).waiting, 1);
    from = (source_file){from.file, .fails = true};
    assert_false(holm_update(terrain, 1, &error));
    assert_error(error, HOLM_ERROR_IO, "cannot read");
    assert_false(holm_load_area(terrain, (holm_area){400, 400, 400, 400}, NULL));
    assert_int_equal(holm_height(terrain, 400, 400, &y), HOLM_NOT_LOADED);

    from.fails = false;
    assert_false(holm_load_area(terrain, (holm_area){0, 0, 1100, 700}, &error));
    assert_error(error, HOLM_ERROR_MEMORY_LIMIT, "budget");
    assert_true(holm_load_area(terrain, (holm_area){200, 200, 400, 400}, NULL));
    assert_true(holm_write_holes(terrain, (holm_rect){900, 600, 1, 1}, &(uint8_t){1}, NULL));
    assert_int_equal(holm_height(terrain, 200, 200, &y), HOLM_HIT);
    assert_exactly(y, (hills_sample(200, 200) - 32768) / 128.0);
    holm_terrain *snapshot = holm_snapshot(terrain, NULL);
    holm_destroy(terrain);
    assert_true(holm_load_area(snapshot, (holm_area){800, 600, 900, 600}, NULL));
    assert_int_equal(holm_height(snapshot, 900.5, 600.5, &y), HOLM_MISS);
    assert_int_equal(from.closes, 0);
    holm_destroy(snapshot);
    assert_int_equal(from.closes, 1);
    free(from.file.bytes);
    holm_destroy(whole);
}

static void assert_same_file(const holm_terrain *a, const holm_terrain *b) {
    buffer files[] = {save_to_memory(a, NULL), save_to_memory(b, NULL)};
    assert_non_null(files[0].bytes);
    assert_int_equal(files[0].size, files[1].size);
    assert_memory_equal(files[0].bytes, files[1].bytes, files[0].size);
    free(files[0].bytes);
    free(files[1].bytes);
}

static void edit_side_by_side(holm_terrain *whole, int number) {
    static shelf kept;
    source_file from = {.file = save_to_memory(whole, NULL)};
    holm_terrain *terrain =
        stream(&from, (holm_cache_def){1, .store = number % 2 ? shelf_store(&kept)
                                                              : (holm_patch_store){0}});
    holm_terrain *replica = stream(&from, (holm_cache_def){.budget = 200000});
    holm_editor *editors[] = {holm_create_editor(whole, NULL, NULL),
                              holm_create_editor(terrain, NULL, NULL)};
    for (uint64_t step = 0; step < 12; step++) {
        holm_edit_result result;
        bool ok[2];
        for (int i = 0; i < 2; i++) {
            rng random = {step * 100 + (uint64_t)number};
            holm_brush at = random_brush(whole, &random);
            holm_zone zone = {
                step, HOLM_ZONE_CIRCLE,    at.x,
                at.z, .radius = at.radius, .height = holm_describe(whole).settings.height_offset};
            ok[i] = step % 4 == 1
                        ? holm_add_zones(editors[i], &zone, 1, &result, NULL)
                        : random_edit(editors[i], i ? terrain : whole, &random, &result, NULL);
        }
        assert_int_equal(ok[0], ok[1]);
        assert_true(!ok[1] || !result.delta ||
                    holm_apply_delta(replica, result.delta, result.delta_size, NULL, NULL));
        assert_int_equal(stats_of(terrain).bytes, 0);
        assert_int_equal(hash_of(terrain), hash_of(whole));
    }
    assert_same_file(terrain, whole);
    assert_same_file(replica, whole);
    holm_destroy_editor(editors[0]);
    holm_destroy_editor(editors[1]);
    holm_destroy(terrain);
    holm_destroy(replica);
    free(from.file.bytes);
    empty_shelf(&kept);
}

TEST(a_streamed_file_of_any_style_takes_edits_as_one_that_is_all_loaded) {
    for (int number = 0; number < 14; number++) {
        scene map = styled_scene((holm_style)(number / 2 % 2), number, NULL);
        edit_side_by_side(map.terrain, number);
        free_scene(&map);
    }
    for (int number = 0; number < 5; number++) {
        holm_terrain *map = random_cell_map(number, NULL);
        edit_side_by_side(map, number);
        holm_destroy(map);
    }
}

TEST(a_terrain_larger_than_memory_is_made_painted_and_saved_patch_by_patch) {
    static shelf kept;
    const holm_host small = {.memory_limit = 3 << 20};
    assert_null(bounded_hills(NULL, small));
    holm_terrain *whole = bounded_hills(NULL, USUAL);
    holm_terrain *spilt =
        bounded_hills(&(holm_cache_def){HILLS_PATCH, .store = shelf_store(&kept)}, small);
    assert_same_file(spilt, whole);
    assert_true(holm_paint(whole, NULL, NULL) && holm_paint(spilt, NULL, NULL));
    assert_same_file(spilt, whole);
    holm_destroy(whole);
    holm_destroy(spilt);
    empty_shelf(&kept);
}

/* Each step either happens, or fails and leaves the hash as it was. */
static bool take_step(holm_terrain *terrain, holm_editor *editor, int step) {
    holm_terrain *snapshot;
    switch (step) {
    case 0:
        return holm_set_viewer(terrain, 1, (holm_viewer){0, 0, 1500}, NULL);
    case 1:
        return holm_apply_brush(editor, &(holm_brush){HOLM_RAISE, 0, 128, 4, .amount = 1}, NULL,
                                NULL);
    case 2:
        return holm_update(terrain, 0, NULL);
    case 3:
        return holm_add_zones(editor, &(holm_zone){1, HOLM_ZONE_CIRCLE, .radius = 9}, 1, NULL,
                              NULL);
    case 4:
        snapshot = holm_snapshot(terrain, NULL);
        holm_destroy(snapshot);
        return snapshot != NULL;
    default:
        return holm_undo(editor, NULL, NULL);
    }
}

TEST(any_allocation_may_fail) {
    ledger book = {0};
    holm_terrain *terrain = NULL, *truth = with_room_for(9);
    while (!terrain) {
        assert_int_equal(book.held, 0);
        book = (ledger){.fail_at = book.fail_at + 1};
        terrain = endless_hills(HOLM_DIAGONAL_MAIN, &(holm_cache_def){.budget = HILLS_PATCH},
                                ledger_host(&book));
    }
    book.fail_at = 0;
    holm_editor *editor = holm_create_editor(terrain, NULL, NULL),
                *other = holm_create_editor(truth, NULL, NULL);
    for (int step = 0; step < 7; step++) {
        for (long failing = 1;
             book.fail_at = book.calls + failing, !take_step(terrain, editor, step); failing++)
            assert_int_equal(hash_of(terrain), hash_of(truth));
        assert_true(take_step(truth, other, step));
        assert_int_equal(hash_of(terrain), hash_of(truth));
    }
    holm_remove_viewer(terrain, 1);
    assert_int_equal(stats_of(terrain).waiting, 0);
    holm_destroy_editor(editor);
    holm_destroy_editor(other);
    holm_destroy(terrain);
    holm_destroy(truth);
    assert_int_equal(book.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_patches_come_first_and_are_those_that_stay),
        cmocka_unit_test(a_viewer_on_a_border_causes_no_thrashing),
        cmocka_unit_test(readers_hear_of_loads_and_a_long_walk_holds_no_more_memory),
        cmocka_unit_test(readers_hear_of_changes_to_endless_ground_that_is_not_in_memory),
        cmocka_unit_test(a_thousand_viewers_stay_within_the_budget_and_cost_nothing_at_rest),
        cmocka_unit_test(a_generator_that_fails_is_reported_and_retried_and_gives_no_ground),
        cmocka_unit_test(a_store_that_fails_loses_no_edit),
        cmocka_unit_test(a_snapshot_and_its_original_never_spoil_each_others_stored_patches),
        cmocka_unit_test(the_cache_gives_way_at_the_memory_limit_too),
        cmocka_unit_test(edits_are_not_laid_over_ground_that_is_known_to_have_changed),
        cmocka_unit_test(a_file_answers_not_loaded_until_it_is_and_never_makes_ground_up),
        cmocka_unit_test(a_streamed_file_of_any_style_takes_edits_as_one_that_is_all_loaded),
        cmocka_unit_test(a_terrain_larger_than_memory_is_made_painted_and_saved_patch_by_patch),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
