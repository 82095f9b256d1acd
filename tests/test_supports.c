/* Triangles in a box, footprints and wheels. */
#include "area_checks.h"

TEST(a_box_gets_exactly_the_triangles_that_touch_it) {
    check_triangles_in_boxes(HOLM_STYLE_SMOOTH);
}

TEST(an_endless_box_gets_every_triangle_and_a_broken_one_none) {
    scene map = random_scene(3, NULL);
    size_t count;
    holm_box all = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    assert_int_equal(holm_triangles_in(map.terrain, all, NULL, 0, &count), HOLM_HIT);
    assert_int_equal(count, 2 * 65 * 36);
    all.max.y = NAN;
    assert_int_equal(holm_triangles_in(map.terrain, all, NULL, 0, &count), HOLM_MISS);
    free_scene(&map);
}

TEST(a_footprints_highest_and_lowest_are_on_it_and_bound_all_of_it) {
    check_footprints(HOLM_STYLE_SMOOTH);
}

TEST(wheels_settle_on_the_plane_that_fits_them) {
    uint16_t samples[25];
    uint8_t holes[16] = {[15] = 1};
    for (int i = 0; i < 25; i++)
        samples[i] = (uint16_t)(HOLM_ZERO_SAMPLE + 2 * (i % 5) - 2 * (i / 5) + 4 * (i == 0));
    holm_terrain_def def = {
        {.columns = 5, .rows = 5, .height_step = 1, .origin_x = 1e7}, samples, .holes = holes};
    holm_terrain *slope = holm_create(&def, NULL);
    holm_tilt tilt;
    const holm_point one_over_a_hole[] = {
        {1e7 + 1.5, 9, 1.5}, {1e7 + 3.5, 9, 1.5}, {1e7 + 1.5, 9, 3.5}, {1e7 + 3.5, 9, 3.5}};
    assert_int_equal(holm_tilt_on(slope, one_over_a_hole, 4, &tilt), HOLM_HIT);
    assert_int_equal(tilt.supports, 3);
    assert_near(hypot(tilt.normal.x + 2.0 / 3, tilt.normal.z - 2.0 / 3), 0, 1e-12);
    assert_near(hypot(tilt.point.x - 1e7 - 2.5, tilt.point.y), 0, 1e-8);

    /* A 4 m stone under one of four lifts the middle by 1 m, and each slope by 1 in 1. */
    const holm_point one_on_a_stone[] = {
        {1e7, 0, 0}, {1e7 + 2, 0, 0}, {1e7, 0, 2}, {1e7 + 2, 0, 2}};
    holm_tilt_on(slope, one_on_a_stone, 4, &tilt);
    assert_near(tilt.point.y, 1, 1e-8);
    assert_near(hypot(tilt.normal.x / tilt.normal.y + 1, tilt.normal.z / tilt.normal.y - 3), 0,
                1e-12);

    holm_tilt_on(slope, one_over_a_hole, 2, &tilt);
    assert_near(hypot(tilt.normal.x / tilt.normal.y + 2, tilt.normal.z), 0, 1e-12);
    assert_int_equal(holm_tilt_on(slope, one_over_a_hole + 3, 1, &tilt), HOLM_MISS);
    holm_destroy(slope);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_gets_exactly_the_triangles_that_touch_it),
        cmocka_unit_test(an_endless_box_gets_every_triangle_and_a_broken_one_none),
        cmocka_unit_test(a_footprints_highest_and_lowest_are_on_it_and_bound_all_of_it),
        cmocka_unit_test(wheels_settle_on_the_plane_that_fits_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
