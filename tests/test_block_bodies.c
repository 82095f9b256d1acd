/* Shapes, supports and the mover on block terrain. */
#include "area_checks.h"
#include "shape_checks.h"
#include "wander.h"

TEST(sweeps_agree_with_brute_force) {
    check_sweeps(HOLM_STYLE_BLOCKS);
    check_batch_of_sweeps(HOLM_STYLE_BLOCKS);
}

TEST(contacts_agree_with_brute_force_and_have_true_normals) {
    check_contacts(HOLM_STYLE_BLOCKS);
}

TEST(closest_points_agree_with_brute_force) {
    check_closest_points(HOLM_STYLE_BLOCKS);
}

TEST(a_part_that_is_loaded_answers_as_the_whole_or_says_that_it_cannot) {
    check_shapes_on_a_part(HOLM_STYLE_BLOCKS);
}

TEST(a_box_gets_exactly_the_triangles_that_touch_it) {
    check_triangles_in_boxes(HOLM_STYLE_BLOCKS);
}

TEST(a_footprints_highest_and_lowest_are_on_it_and_bound_all_of_it) {
    check_footprints(HOLM_STYLE_BLOCKS);
}

/* A yard is level at 0, and has patch borders through (0, 0) from its centre. */
enum { SIDE = 280, CENTRE = 256, STONE = 3 };

static const double TICK = 1.0 / 60, STEP = 0.01;

static holm_terrain *make_yard(double block, double centre) {
    holm_settings settings = {.style = HOLM_STYLE_BLOCKS,
                              .columns = SIDE,
                              .rows = SIDE,
                              .spacing_x = block,
                              .origin_x = centre - CENTRE * block,
                              .origin_z = centre - CENTRE * block,
                              .height_step = STEP};
    return holm_create(&(holm_terrain_def){.settings = settings}, NULL);
}

/* Blocks count from the centre. They become stone, or holes if the height is NaN. */
static void build(holm_terrain *yard, holm_rect blocks, double height) {
    const bool is_hole = isnan(height);
    const uint16_t sample =
        (uint16_t)(is_hole ? HOLM_ZERO_SAMPLE : lround(HOLM_ZERO_SAMPLE + height / STEP));
    static uint16_t samples[48 * 48];
    static uint8_t holes[48 * 48], weights[48 * 48][7];
    for (int i = 0; i < blocks.columns * blocks.rows; i++) {
        samples[i] = sample;
        holes[i] = is_hole;
        weights[i][STONE] = 255;
    }
    blocks.column += CENTRE;
    blocks.row += CENTRE;
    assert_true(holm_write_samples(yard, blocks, samples, NULL) &&
                holm_write_holes(yard, blocks, holes, NULL) &&
                holm_write_weights(yard, blocks, weights[0], NULL));
}

static const holm_rect EAST = {0, -24, 24, 48}, SOUTH = {-24, 0, 48, 24};

static double length(holm_point of) {
    return hypot(hypot(of.x, of.y), of.z);
}

/* The shape touches a plane with that normal, and the move runs along it. */
static void check_slide(const holm_terrain *yard, holm_capsule shape, holm_point move,
                        holm_point normal) {
    holm_hit hit;
    assert_int_equal(holm_sweep(yard, &shape, move, &hit), HOLM_MISS);
    holm_capsule apart = moved(shape, normal, 0.15), sunk = moved(shape, normal, -0.1);
    assert_int_equal(holm_sweep(yard, &apart, add(move, normal, -0.3), &hit), HOLM_HIT);
    assert_near(hit.fraction, 0.5, 1e-7);
    assert_near(length(add(hit.normal, normal, -1)), 0, 1e-6);
    assert_false(hit.underside);
    holm_contact contacts[8];
    size_t count;
    holm_contacts(yard, &sunk, contacts, COUNT_OF(contacts), &count);
    assert_in_range(count, 1, 2);
    assert_near(contacts[0].depth, 0.1, 1e-7);
    for (size_t i = 0; i < count; i++)
        assert_near(length(add(contacts[i].normal, normal, -1)), 0, 1e-6);
}

TEST(a_capsule_slides_over_tops_and_along_a_wall_as_on_one_plane) {
    rng random = {1};
    for (int far = 0; far < 2; far++) {
        double centre = far * 1e7;
        holm_terrain *yard = make_yard(1, centre);
        build(yard, EAST, 30);
        for (int row = -24; row < 24; row += 3) /* so that the wall's triangles differ */
            build(yard, (holm_rect){0, row, 1, 1}, 60 + row);
        for (int i = 0; i < 3000; i++) {
            double z = random_between(&random, -3, 3), x = random_between(&random, -12, -9);
            z = centre + (i % 4 ? z : round(z * 2) / 2);
            holm_point along = random_vector(&random, 2), move = random_vector(&random, 5);
            holm_point on_top = {centre + x, 0.5, z}, on_wall = {centre - 0.5, 15, z};
            check_slide(yard,
                        (holm_capsule){on_top,
                                       add(on_top, (holm_point){along.x, i % 2 * 1.0, along.z}, 1),
                                       0.5},
                        (holm_point){move.x, 0, move.z}, (holm_point){0, 1, 0});
            check_slide(
                yard,
                (holm_capsule){on_wall, add(on_wall, (holm_point){0, along.y, along.z}, 1), 0.5},
                (holm_point){0, move.y, move.z}, (holm_point){-1, 0, 0});
        }
        holm_destroy(yard);
    }
}

TEST(a_sphere_is_held_up_just_inside_each_border_and_each_side_of_a_hole) {
    holm_terrain *yard = make_yard(1, 0);
    build(yard, (holm_rect){0, 0, 1, 1}, NAN);
    const double edges[] = {-CENTRE, SIDE - CENTRE, 1, 0};
    for (int i = 0; i < 16; i++) {
        bool is_over = i < 8;
        double at = edges[i % 4] + (i % 2 == is_over ? -0.25 : 0.25);
        holm_capsule shape = sphere((holm_point){i & 4 ? at : 0.5, 1.2, i & 4 ? 0.5 : at}, 0.2);
        holm_hit hit;
        assert_int_equal(holm_sweep(yard, &shape, (holm_point){0, -9, 0}, &hit), is_over);
        assert_near(hit.fraction, is_over ? 1.0 / 9 : 1, 1e-12);
    }
    holm_destroy(yard);
}

TEST(a_sphere_just_inside_a_wall_leaves_through_it) {
    holm_terrain *yard = make_yard(1, 0);
    build(yard, EAST, 30);
    holm_capsule shape = sphere((holm_point){0.1, 9, 0}, 0.5);
    holm_hit hit;
    assert_int_equal(holm_sweep(yard, &shape, STILL, &hit), HOLM_HIT);
    assert_near(hit.depth, 0.6, 1e-9);
    assert_exactly(hit.normal.x, -1);
    holm_closest on_wall;
    holm_closest_point(yard, (holm_point){0, 9, 0}, 1, &on_wall);
    assert_true(on_wall.distance == 0 && on_wall.normal.x == -1);
    holm_destroy(yard);
}

TEST(wheels_settle_across_a_step) {
    holm_terrain *yard = make_yard(1, 0);
    build(yard, EAST, 1);
    const holm_point wheels[] = {{-1, 0, -1}, {1, 0, -1}, {-1, 0, 1}, {1, 0, 1}};
    holm_tilt tilt;
    assert_int_equal(holm_tilt_on(yard, wheels, 4, &tilt), HOLM_HIT);
    assert_near(tilt.point.y, 0.5, 1e-12);
    assert_near(tilt.normal.x / tilt.normal.y, -0.5, 1e-12);
    holm_destroy(yard);
}

TEST(a_height_field_is_refused) {
    holm_terrain *yard = make_yard(1, 0);
    holm_height_field field;
    holm_error error;
    assert_false(holm_make_height_field(yard, &(holm_height_field_def){0}, &field, NULL, &error));
    assert_error(error, HOLM_ERROR_LIMIT, "holm_triangles_in");
    holm_destroy(yard);
}

static holm_mover place(const holm_terrain *yard, double x, double z) {
    holm_mover mover = {.position = {x, -99, z}};
    assert_int_equal(holm_move(yard, NULL, &(holm_mover_input){.seconds = 0}, &mover), HOLM_HIT);
    return mover;
}

/* Gives the number of steps that ended in the air. */
static int run(const holm_terrain *yard, const holm_mover_def *def, holm_mover *mover,
               holm_point speed, double seconds) {
    int airborne = 0;
    holm_mover_input input = {TICK, speed.x, speed.z, speed.y};
    for (long i = lround(seconds / TICK); i > 0; i--)
        airborne += holm_move(yard, def, &input, mover) != HOLM_HIT;
    return airborne;
}

TEST(the_mover_keeps_its_speed_over_tops_and_along_a_wall) {
    for (int i = 0; i < 4; i++) {
        double centre = i % 2 * 1e7;
        holm_terrain *yard = make_yard(i < 2 ? 1 : 0.25, centre);
        build(yard, EAST, i < 2 ? 5 : 0.41);
        holm_mover mover = place(yard, centre - 1.4, centre - 5);
        for (int step = 1; step <= 200; step++) {
            assert_int_equal(run(yard, NULL, &mover, (holm_point){2, 0, 3}, TICK), 0);
            holm_point expected = {centre + fmin(2 * step * TICK - 1.4, -0.4), 0,
                                   centre - 5 + 3 * step * TICK};
            assert_near(length(add(mover.position, expected, -1)), 0, 1e-6);
            assert_true(step == 30 || mover.is_blocked == (step > 30));
            assert_exactly(mover.ground_normal.y, 1);
        }
        holm_destroy(yard);
    }
}

TEST(the_mover_steps_up_to_its_step_height_at_any_speed_and_reports_the_block) {
    const double shares[] = {0.05, 0.25, 0.5, 1, 1.05, 3}, speeds[] = {0.05, 1, 6, 60};
    for (size_t i = 0; i < 3 * COUNT_OF(shares); i++) {
        const holm_mover_def def = {.step_height = (const double[]){0.2, 0.4, 1}[i % 3]};
        double height = shares[i / 3] * def.step_height;
        bool is_step = shares[i / 3] <= 1;
        holm_terrain *yard = make_yard(i % 2 ? 1 : 0.25, 0);
        build(yard, EAST, height);
        for (size_t k = 0; k < 2 * COUNT_OF(speeds); k++) {
            double speed = speeds[k / 2], drift = k % 2 ? 0.3 : 0;
            holm_mover mover = place(yard, -0.5, 0);
            for (long step = lround(1 / speed / TICK); step > 0; step--) {
                assert_int_equal(
                    run(yard, &def, &mover, (holm_point){speed, 0, speed * drift}, TICK), 0);
                assert_int_equal(mover.material, mover.position.y > 1e-5 ? STONE : 0);
            }
            assert_near(mover.position.y, is_step ? height : 0, 1e-5);
            assert_int_equal(mover.is_blocked, !is_step);
            assert_near(mover.position.z, drift, 1e-5);
            assert_true(is_step ? fabs(mover.position.x - 0.5) < 1e-5 : mover.position.x < -0.3);
        }
        holm_destroy(yard);
    }
}

TEST(the_mover_climbs_and_descends_stairs_beside_a_wall) {
    holm_terrain *yard = make_yard(0.5, 0);
    for (int stair = 0; stair < 10; stair++)
        build(yard, (holm_rect){stair, -24, 24 - stair, 24}, 0.3 * (stair + 1));
    build(yard, SOUTH, 9);
    holm_mover mover = place(yard, -1, -0.5);
    assert_int_equal(run(yard, NULL, &mover, (holm_point){3, 0, 1}, 2.5), 0);
    assert_near(length(add(mover.position, (holm_point){6.5, 3, -0.4}, -1)), 0, 1e-4);
    assert_int_equal(run(yard, NULL, &mover, (holm_point){-3, 0, 1}, 2.5), 0);
    assert_near(length(add(mover.position, (holm_point){-1, 0, -0.4}, -1)), 0, 1e-4);
    holm_destroy(yard);
}

TEST(the_mover_does_not_stick_in_a_corner_or_on_one) {
    holm_terrain *yard = make_yard(1, 0);
    build(yard, EAST, 3);
    build(yard, SOUTH, 2);
    build(yard, (holm_rect){-9, -9, 1, 1}, 2);
    const holm_point corner = {-0.4, 0, -0.4}, ways_out[] = {{-2, 0, 1}, {1, 0, -2}, {-1, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(ways_out); i++) {
        holm_mover mover = place(yard, -2, -1);
        assert_int_equal(run(yard, NULL, &mover, (holm_point){3, 0, 3}, 1), 0);
        assert_near(length(add(mover.position, corner, -1)), 0, 1e-5);
        run(yard, NULL, &mover, (holm_point){3, 4, 3}, TICK);
        assert_in_range(run(yard, NULL, &mover, (holm_point){3, 0, 3}, 1), 46, 48);
        assert_int_equal(run(yard, NULL, &mover, ways_out[i], 1), 0);
        holm_point expected = {fmin(ways_out[i].x, 0), 0, fmin(ways_out[i].z, 0)};
        assert_near(length(add(mover.position, add(corner, expected, 1), -1)), 0, 1e-5);
    }
    holm_mover mover = place(yard, -11, -9.2);
    assert_int_equal(run(yard, NULL, &mover, (holm_point){3, 0, 0}, 2), 0);
    assert_true(mover.position.x > -6);
    holm_destroy(yard);
}

TEST(the_mover_falls_off_a_ledge_and_down_a_hole) {
    holm_terrain *yard = make_yard(1, 0);
    build(yard, EAST, -5);
    build(yard, (holm_rect){6, -1, 2, 2}, NAN);
    holm_mover mover = place(yard, -1, 0);
    assert_in_range(run(yard, NULL, &mover, (holm_point){2, 0, 0}, 2.5), 50, 62);
    assert_near(length(add(mover.position, (holm_point){4, -5, 0}, -1)), 0, 1e-5);
    for (int step = 0; step < 200 && mover.position.y > -5.9; step++)
        run(yard, NULL, &mover, (holm_point){2, 0, 0}, TICK);
    assert_int_equal(run(yard, NULL, &mover, STILL, 2), 120);
    assert_true(mover.position.y < holm_describe(yard).base - 9 && mover.position.x < 7.61);
    holm_destroy(yard);
}

TEST(the_mover_is_lifted_out_of_blocks_that_rise_under_it) {
    holm_terrain *yard = make_yard(1, 0);
    holm_mover mover = place(yard, 0.5, 0.5);
    const double heights[] = {0.02, 0.3, 1, 50};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        build(yard, (holm_rect){0, 0, 1, 1}, heights[i]);
        assert_int_equal(run(yard, NULL, &mover, STILL, TICK), 0);
        assert_near(length(add(mover.position, (holm_point){0.5, heights[i], 0.5}, -1)), 0, 1e-5);
        assert_int_equal(mover.material, STONE);
    }
    holm_destroy(yard);
}

TEST(the_mover_never_passes_through_a_wall) {
    holm_terrain *yard = make_yard(0.1, 0);
    build(yard, (holm_rect){0, -24, 1, 48}, 9);
    holm_mover mover = place(yard, -2, 0);
    run(yard, NULL, &mover, (holm_point){1e5, 0, 0}, TICK);
    assert_near(mover.position.x, -0.4, 1e-5);
    holm_destroy(yard);
    for (relief kind = 0; kind < RELIEF_COUNT; kind++) {
        holm_settings settings = {.style = HOLM_STYLE_BLOCKS,
                                  .columns = 300,
                                  .rows = 300,
                                  .spacing_x = kind % 2 ? 2 : 0.5,
                                  .height_step = 1.0 / (kind == NOISE ? 16384 : 512)};
        scene map = plan_scene(settings, kind, 0, 1);
        build_scene(&map, NULL);
        assert_wanderers_stay_above(map.terrain, 20, 500);
        free_scene(&map);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sweeps_agree_with_brute_force),
        cmocka_unit_test(contacts_agree_with_brute_force_and_have_true_normals),
        cmocka_unit_test(closest_points_agree_with_brute_force),
        cmocka_unit_test(a_part_that_is_loaded_answers_as_the_whole_or_says_that_it_cannot),
        cmocka_unit_test(a_box_gets_exactly_the_triangles_that_touch_it),
        cmocka_unit_test(a_footprints_highest_and_lowest_are_on_it_and_bound_all_of_it),
        cmocka_unit_test(a_capsule_slides_over_tops_and_along_a_wall_as_on_one_plane),
        cmocka_unit_test(a_sphere_is_held_up_just_inside_each_border_and_each_side_of_a_hole),
        cmocka_unit_test(a_sphere_just_inside_a_wall_leaves_through_it),
        cmocka_unit_test(wheels_settle_across_a_step),
        cmocka_unit_test(a_height_field_is_refused),
        cmocka_unit_test(the_mover_keeps_its_speed_over_tops_and_along_a_wall),
        cmocka_unit_test(the_mover_steps_up_to_its_step_height_at_any_speed_and_reports_the_block),
        cmocka_unit_test(the_mover_climbs_and_descends_stairs_beside_a_wall),
        cmocka_unit_test(the_mover_does_not_stick_in_a_corner_or_on_one),
        cmocka_unit_test(the_mover_falls_off_a_ledge_and_down_a_hole),
        cmocka_unit_test(the_mover_is_lifted_out_of_blocks_that_rise_under_it),
        cmocka_unit_test(the_mover_never_passes_through_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
