/* Several writers on one terrain, and clients that have only part of one. */
#include "edits.h"
#include "support.h"
#include "worlds.h"

static holm_terrain *hills_of(int32_t side, holm_host host) {
    return holm_create(&(holm_terrain_def){{.columns = side, .rows = side, .layer_count = 3},
                                           .host = host,
                                           .generator = hills_generator(NULL)},
                       NULL);
}

TEST(an_open_stroke_keeps_other_writers_off_its_patches_so_a_cancel_loses_nothing) {
    holm_terrain *terrain = hills_of(513, (holm_host){.memory_limit = 0});
    holm_editor *editor = holm_create_editor(terrain, NULL, NULL),
                *other = holm_create_editor(terrain, NULL, NULL);
    holm_error error;
    holm_bytes delta = {0};
    assert_true(holm_hold_brush(editor, &(holm_brush){HOLM_RAISE, 20, .z = 20}, 1, NULL, NULL));
    assert_false(holm_write_samples(terrain, (holm_rect){200, 200, 1, 1}, &(uint16_t){0}, &error));
    assert_error(error, HOLM_ERROR_CONFLICT, "a stroke is open");
    assert_false(holm_hold_brush(other, &(holm_brush){HOLM_RAISE, 99, .z = 99}, 1, NULL, &error));
    assert_error(error, HOLM_ERROR_CONFLICT, "a stroke is open");
    assert_false(holm_make_delta(terrain, NULL, 0, &delta, &error));
    assert_error(error, HOLM_ERROR_CONFLICT, "a stroke is open");
    assert_true(holm_write_samples(terrain, (holm_rect){400, 400, 1, 1}, &(uint16_t){32768}, NULL));
    assert_true(holm_cancel_stroke(editor, NULL, NULL));
    assert_true(holm_hold_brush(other, &(holm_brush){HOLM_RAISE, 99, .z = 99}, 1, NULL, NULL));
    double y;
    holm_height(terrain, 400, 400, &y);
    assert_exactly(y, 0);
    holm_destroy_editor(editor);
    holm_destroy_editor(other);
    holm_destroy(terrain);
}

TEST(history_never_fills_the_memory_limit) {
    holm_terrain *terrain = hills_of(257, (holm_host){.memory_limit = 3 << 20});
    holm_editor *editor = holm_create_editor(terrain, NULL, NULL);
    for (uint32_t seed = 0; seed < 400; seed++)
        assert_true(holm_apply_brush(
            editor,
            &(holm_brush){HOLM_NOISE, 128, 128, 60, .amount = 1, .wavelength = 2, .seed = seed},
            NULL, NULL));
    assert_in_range(holm_describe_history(editor).undos, 20, 200);
    holm_destroy_editor(editor);
    holm_destroy(terrain);
}

TEST(an_areas_delta_stays_in_the_area_and_suits_a_client_that_opened_only_that) {
    holm_terrain *server = hills_of(1025, (holm_host){.memory_limit = 0});
    buffer file = save_to_memory(server, NULL);
    const holm_area area = {10, 10, 50, 50};
    holm_terrain *clients[] = {
        holm_open_memory(file.bytes, file.size, &(holm_open_def){.area = &area}, NULL),
        holm_open_memory(file.bytes, file.size, &(holm_open_def){.area = &area}, NULL),
        holm_snapshot(server, NULL)};
    holm_editor *editor = holm_create_editor(server, NULL, NULL);
    uint64_t revision = holm_revision(server);
    holm_edit_result road;
    holm_point points[] = {{20, 90, 20}, {1000, 90, 990}};
    assert_true(
        holm_lay_road(editor, &(holm_road){HOLM_GRADED, points, 2, true, .width = 6}, &road, NULL));
    holm_bytes near = {0}, all = {0};
    assert_true(holm_make_delta(server, &area, revision, &near, NULL) &&
                holm_make_delta(server, NULL, revision, &all, NULL));
    assert_true(near.size < all.size / 3);
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        assert_true(holm_apply_delta(clients[i], i ? near.data : road.delta,
                                     i ? near.size : road.delta_size, NULL, NULL));
        double y;
        assert_int_equal(holm_height(clients[i], 30, 30, &y), HOLM_HIT);
        assert_exactly(y, 90);
    }
    holm_ray over_the_road = {{600, 80, 500}, {500, 80, 600}};
    assert_int_equal(holm_ray_blocked(server, &over_the_road), HOLM_HIT);
    assert_int_equal(holm_ray_blocked(clients[0], &over_the_road), HOLM_NOT_LOADED);

    /* A file is refused unless its patches meet. */
    buffer behind = save_to_memory(clients[2], NULL);
    holm_terrain *opened = holm_open_memory(behind.bytes, behind.size, NULL, NULL);
    assert_true(holm_apply_delta(opened, all.data, all.size, NULL, NULL));
    assert_int_equal(hash_of(opened), hash_of(server));
    for (size_t i = 0; i < COUNT_OF(clients); i++)
        holm_destroy(clients[i]);
    holm_release_bytes(&near);
    holm_release_bytes(&all);
    holm_destroy_editor(editor);
    holm_destroy(opened);
    holm_destroy(server);
    free(behind.bytes);
    free(file.bytes);
}

static void dig(holm_terrain *terrain, int32_t column, int32_t row) {
    assert_true(holm_write_samples(terrain, (holm_rect){column, row, 1, 1}, &(uint16_t){5}, NULL));
    assert_true(holm_write_holes(terrain, (holm_rect){column, row, 1, 1}, &(uint8_t){1}, NULL));
}

TEST(since_0_an_endless_terrains_delta_is_small_and_suits_any_state) {
    const holm_cache_def tight = {.budget = 1};
    const holm_host usual = {.memory_limit = 0};
    holm_terrain *before = endless_hills(HOLM_DIAGONAL_MAIN, &tight, usual);
    holm_terrain *client = endless_hills(HOLM_DIAGONAL_MAIN, &tight, usual);
    dig(before, 50, 50);
    dig(before, 256, 90);
    dig(client, 200, 200);
    dig(client, -256, -256);
    dig(client, 9000, 0);
    buffer file = save_to_memory(before, NULL);
    holm_terrain *server = holm_open_memory(
        file.bytes, file.size, &(holm_open_def){.generator = hills_generator(NULL)}, NULL);
    const holm_area areas[] = {{-99, -99, 99, 99}, {-1e9, -1e9, 1e9, 1e9}};
    for (int i = 0; i < 2; i++) {
        holm_bytes delta = {0};
        assert_true(holm_make_delta(server, &areas[i], 0, &delta, NULL));
        assert_in_range(delta.size, 100, 4000);
        assert_true(holm_apply_delta(client, delta.data, delta.size, NULL, NULL));
        holm_release_bytes(&delta);
        double y;
        assert_int_equal(holm_height(client, 50.5, 50.5, &y), HOLM_MISS);
        assert_int_equal(holm_height(client, 200.5, 200.5, &y), HOLM_HIT);
        assert_int_equal(holm_height(client, -255.5, -255.5, &y), HOLM_HIT);
        assert_int_equal(holm_height(client, 9000.5, 0.5, &y), i ? HOLM_HIT : HOLM_MISS);
    }
    assert_int_equal(hash_of(client), hash_of(server));
    free(file.bytes);
    holm_destroy(before);
    holm_destroy(server);
    holm_destroy(client);
}

TEST(far_zones_reach_a_streamed_client_without_filling_its_memory) {
    holm_terrain *server = hills_of(1537, (holm_host){.memory_limit = 0});
    buffer file = save_to_memory(server, NULL);
    holm_terrain *client = holm_open_memory(
        file.bytes, file.size,
        &(holm_open_def){.host.memory_limit = 4 << 20, .cache = &(holm_cache_def){0}}, NULL);
    holm_editor *editor = holm_create_editor(server, NULL, NULL);
    uint64_t revision = holm_revision(server);
    for (uint64_t id = 0; id < 36; id++) {
        holm_zone house = {id,
                           HOLM_ZONE_CIRCLE,
                           99.0 + 256 * (int)(id % 6),
                           99.0 + 256 * floor((int)id / 6.0),
                           .radius = 5,
                           .height = 99};
        assert_true(holm_add_zones(editor, &house, 1, NULL, NULL));
    }
    holm_bytes delta = {0};
    assert_true(holm_make_delta(server, &(holm_area){0, 0, 20, 20}, revision, &delta, NULL));
    assert_true(holm_apply_delta(client, delta.data, delta.size, NULL, NULL));
    assert_int_equal(hash_of(client), hash_of(server));
    holm_ray over_a_house = {{1370, 90, 1379}, {1390, 90, 1379}};
    assert_int_equal(holm_ray_blocked(client, &over_a_house), HOLM_NOT_LOADED);
    assert_true(holm_load_area(client, (holm_area){1370, 1379, 1390, 1379}, NULL));
    assert_int_equal(holm_ray_blocked(client, &over_a_house), HOLM_HIT);
    holm_release_bytes(&delta);
    holm_destroy_editor(editor);
    holm_destroy(client);
    holm_destroy(server);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            an_open_stroke_keeps_other_writers_off_its_patches_so_a_cancel_loses_nothing),
        cmocka_unit_test(history_never_fills_the_memory_limit),
        cmocka_unit_test(an_areas_delta_stays_in_the_area_and_suits_a_client_that_opened_only_that),
        cmocka_unit_test(since_0_an_endless_terrains_delta_is_small_and_suits_any_state),
        cmocka_unit_test(far_zones_reach_a_streamed_client_without_filling_its_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
