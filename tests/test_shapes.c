/* Sweeps, overlaps, contacts and closest points. */
#include "shape_checks.h"

TEST(sweeps_agree_with_brute_force) {
    check_sweeps(HOLM_STYLE_SMOOTH);
}

TEST(a_batch_of_sweeps_gives_the_same_bits) {
    check_batch_of_sweeps(HOLM_STYLE_SMOOTH);
}

TEST(contacts_agree_with_brute_force_and_have_true_normals) {
    check_contacts(HOLM_STYLE_SMOOTH);
}

TEST(closest_points_agree_with_brute_force) {
    check_closest_points(HOLM_STYLE_SMOOTH);
}

static holm_terrain *make_plane(double origin, int rise_x, holm_diagonal diagonal) {
    static uint16_t samples[300 * 300];
    for (int i = 0; i < 300 * 300; i++)
        samples[i] = (uint16_t)(HOLM_ZERO_SAMPLE + i % 300 * rise_x);
    holm_settings settings = {
        .columns = 300, .rows = 300, .origin_x = origin, .origin_z = -origin, .diagonal = diagonal};
    return holm_create(&(holm_terrain_def){.settings = settings, .samples = samples}, NULL);
}

TEST(a_capsule_slides_over_cell_edges_and_patch_borders_as_on_one_plane) {
    rng random = {4};
    for (int i = 0; i < 6; i++) {
        double origin = i & 1 ? 1e7 : 0, slope = i < 3 ? 0 : 96.0 / 128, up = 1 / hypot(1, slope);
        holm_terrain *plane = make_plane(origin, (int)(slope * 128), (holm_diagonal)(i % 3));
        for (int k = 0; k < 2000; k++) {
            holm_point at = {random_between(&random, 253, 259), 0,
                             random_between(&random, 253, 259)};
            at = k % 4 ? at : (holm_point){round(at.x), 0, round(at.z * 2) / 2};
            at = (holm_point){origin + at.x, at.x * slope + 0.5 / up, at.z - origin};
            holm_point along = random_vector(&random, 2), move = random_vector(&random, 5);
            along.y = along.x * slope + (k % 3 ? 0 : fabs(along.y));
            move.y = move.x * slope;
            holm_capsule shape = {at, add(at, along, 1), 0.5},
                         sunk = moved(shape, (holm_point){0, -1, 0}, 0.1);
            holm_hit hit;
            assert_int_equal(holm_sweep(plane, &shape, move, &hit), HOLM_MISS);

            move.y -= 0.3;
            shape = moved(shape, (holm_point){0, 1, 0}, 0.15);
            assert_int_equal(holm_sweep(plane, &shape, move, &hit), HOLM_HIT);
            assert_near(hit.fraction, 0.5, 1e-7);
            assert_near(hypot(hit.normal.x + slope * up, hit.normal.z), 0, 1e-6);

            holm_contact contacts[8];
            size_t count;
            holm_contacts(plane, &sunk, contacts, 8, &count);
            assert_in_range(count, k % 3 && hypot(along.x, along.z) > 1e-3 ? 2 : 1, 2);
            assert_near(contacts[0].depth, 0.1 * up, 1e-7);
            for (size_t n = 0; n < count; n++)
                assert_near(hypot(contacts[n].normal.x + slope * up, contacts[n].normal.z), 0,
                            1e-6);
        }
        holm_destroy(plane);
    }
}

TEST(a_sphere_is_held_up_just_inside_each_border_and_not_outside) {
    holm_terrain *plane = make_plane(0, 0, HOLM_DIAGONAL_MAIN);
    for (int i = 0; i < 8; i++) {
        double inset = i < 4 ? 0.25 : -0.25, edge = i & 1 ? 299 - inset : inset;
        holm_capsule shape = sphere((holm_point){i & 2 ? edge : 77, 1.2, i & 2 ? 77 : edge}, 0.2);
        holm_hit hit;
        assert_int_equal(holm_sweep(plane, &shape, (holm_point){0, -2, 0}, &hit), i < 4);
        assert_near(hit.fraction, i < 4 ? 0.5 : 1, 1e-12);
    }
    holm_destroy(plane);
}

TEST(sweeps_and_heights_agree_on_a_holes_outline_and_a_checkerboards_diagonal) {
    scene map = plan_scene((holm_settings){.columns = 6, .rows = 6, .layer_count = 1}, FLAT, 0, 1);
    for (int i = 0; i < 36; i++)
        map.samples[i] = (i + i / 6) % 2 ? HOLM_ZERO_SAMPLE - 128 : HOLM_ZERO_SAMPLE + 128;
    map.holes[2 * 5 + 2] = 1;
    build_scene(&map, NULL);
    for (int i = 0; i < 65 * 65; i++) {
        int column = i % 65, row = i / 65;
        holm_capsule point = sphere((holm_point){1.5 + column / 32.0, 5, 1.5 + row / 32.0}, 0);
        holm_hit hit;
        double y = -5;
        assert_int_equal(holm_sweep(map.terrain, &point, (holm_point){0, -10, 0}, &hit),
                         holm_height(map.terrain, point.a.x, point.a.z, &y));
        assert_near(5 - 10 * hit.fraction, y, 1e-4);
    }
    free_scene(&map);
}

TEST(the_far_side_of_a_thin_ridge_is_not_a_contact) {
    uint16_t samples[] = {0, 0, 5000, 0, 0, 0, 0, 5000, 0, 0};
    holm_settings settings = {
        .columns = 5, .rows = 2, .spacing_x = 0.1, .spacing_z = 9, .height_offset = 256};
    holm_terrain *ridge =
        holm_create(&(holm_terrain_def){.settings = settings, .samples = samples}, NULL);
    holm_capsule shape = sphere((holm_point){0.05, 20, 3}, 0.5);
    holm_contact contacts[4];
    size_t count;
    assert_int_equal(holm_contacts(ridge, &shape, contacts, 4, &count), HOLM_HIT);
    assert_int_equal(count, 1);
    assert_true(contacts[0].normal.y > 0);
    holm_destroy(ridge);
}

TEST(a_buried_sphere_leaves_along_the_slopes_normal) {
    holm_terrain *plane = make_plane(0, 96, HOLM_DIAGONAL_MAIN);
    for (int i = 0; i < 12; i++) {
        double under = 0.6 * i * i - 0.5;
        holm_capsule shape = sphere((holm_point){100, 75 - under, 100.3}, 0.5);
        holm_hit hit;
        assert_int_equal(holm_sweep(plane, &shape, STILL, &hit), HOLM_HIT);
        assert_near(hit.depth, 0.5 + under * 0.8, 1e-9);
        assert_near(hit.normal.x, -0.6, 1e-9);
        assert_near(hit.point.x, 100 - under * 0.48, 1e-9);
    }
    holm_destroy(plane);
}

TEST(huge_and_broken_input_ends_at_once) {
    holm_terrain *plane = make_plane(0, 0, HOLM_DIAGONAL_MAIN);
    holm_capsule shape = sphere((holm_point){10, 3, 10}, 1),
                 far = sphere((holm_point){-1e12, 1e12, 9}, 1);
    holm_hit hit;
    assert_int_equal(holm_sweep(plane, &shape, (holm_point){1e300, -1e300, 0}, &hit), HOLM_HIT);
    assert_near(hit.point.x, 12, 1e-9);
    assert_int_equal(holm_sweep(plane, &shape, (holm_point){1e12, 0, 1e12}, &hit), HOLM_MISS);
    assert_int_equal(holm_sweep(plane, &far, (holm_point){2e12 + 100, -2e12, 0}, &hit), HOLM_HIT);
    assert_near(hit.point.x, 49, 1e-2);
    const double bad[] = {NAN, INFINITY, -INFINITY, -1e308};
    for (size_t i = 0; i < 10 * COUNT_OF(bad); i++) {
        holm_point move = {0, -1, 0};
        holm_capsule broken = shape;
        double *numbers[] = {&broken.a.x, &broken.a.y,    &broken.a.z, &broken.b.x, &broken.b.y,
                             &broken.b.z, &broken.radius, &move.x,     &move.z,     &move.x};
        *numbers[i % 10] = bad[i / 10];
        assert_int_equal(holm_sweep(plane, &broken, move, &hit), HOLM_MISS);
        assert_exactly(hit.fraction, 1);
        assert_int_equal(holm_overlaps(plane, &broken), HOLM_MISS);
    }
    holm_closest closest;
    assert_int_equal(holm_closest_point(plane, far.a, INFINITY, &closest), HOLM_HIT);
    assert_int_equal(holm_closest_point(plane, (holm_point){NAN, 0, 0}, 9, &closest), HOLM_MISS);
    holm_destroy(plane);
}

TEST(a_part_that_is_loaded_answers_as_the_whole_or_says_that_it_cannot) {
    check_shapes_on_a_part(HOLM_STYLE_SMOOTH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sweeps_agree_with_brute_force),
        cmocka_unit_test(a_batch_of_sweeps_gives_the_same_bits),
        cmocka_unit_test(contacts_agree_with_brute_force_and_have_true_normals),
        cmocka_unit_test(closest_points_agree_with_brute_force),
        cmocka_unit_test(a_capsule_slides_over_cell_edges_and_patch_borders_as_on_one_plane),
        cmocka_unit_test(a_sphere_is_held_up_just_inside_each_border_and_not_outside),
        cmocka_unit_test(sweeps_and_heights_agree_on_a_holes_outline_and_a_checkerboards_diagonal),
        cmocka_unit_test(the_far_side_of_a_thin_ridge_is_not_a_contact),
        cmocka_unit_test(a_buried_sphere_leaves_along_the_slopes_normal),
        cmocka_unit_test(huge_and_broken_input_ends_at_once),
        cmocka_unit_test(a_part_that_is_loaded_answers_as_the_whole_or_says_that_it_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
