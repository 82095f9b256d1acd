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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            an_open_stroke_keeps_other_writers_off_its_patches_so_a_cancel_loses_nothing),
        cmocka_unit_test(history_never_fills_the_memory_limit),
        cmocka_unit_test(an_areas_delta_stays_in_the_area_and_suits_a_client_that_opened_only_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
