/* The character mover. Its courses run along x, with cells of 5 cm. */
#include "wander.h"

enum { COLUMNS = 601, ROWS = 401 };

static const double CELL = 0.05, TICK = 1.0 / 60;

static double shape_of_course; /* what its profile makes of this differs */

static holm_terrain *make_course(double (*profile)(double x, double z), double shape) {
    static uint16_t samples[ROWS][COLUMNS];
    shape_of_course = shape;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++)
            samples[row][column] =
                (uint16_t)lround(HOLM_ZERO_SAMPLE + profile(column * CELL, row * CELL) / 0.00125);
    }
    holm_settings settings = {
        .columns = COLUMNS, .rows = ROWS, .spacing_x = CELL, .height_step = 0.00125};
    return holm_create(&(holm_terrain_def){.settings = settings, .samples = samples[0]}, NULL);
}

static double plane(double x, double z) {
    return shape_of_course * (x + 0 * z);
}
static double ramp(double x, double z) {
    return plane(fmax(x - 5, 0), z);
}
static double ledge(double x, double z) {
    return x + 0 * z > 5.01 ? shape_of_course : 0;
}
static double stairs(double x, double z) {
    return floor(fmin(fmax(x - 4.99, 0), 6) / 0.3 + 0 * z) * 0.2;
}
static double roof(double x, double z) {
    return -plane(fabs(x - 5), z);
}
static double gully(double x, double z) {
    return 2 * fabs(z - 10) - plane(x, z);
}
static double pit(double x, double z) {
    return fmin(3 * (fabs(x - 5) + fabs(z - 10)), 9);
}

static double swells(double x, double z) {
    return 0.3 * sin(1.5 * x) * cos(1.2 * z);
}
static double terraces(double x, double z) {
    return floor(fmin(fmax(x - 4.99, 0), 5) / 0.1 + 0 * z) * 0.4;
}
static double chute(double x, double z) {
    return x < 20 ? 20 - plane(x, z) : -40;
}

static holm_mover place(const holm_terrain *course, double x, double z) {
    holm_mover mover = {.position = {x, -99, z}};
    holm_move(course, NULL, &(holm_mover_input){.seconds = 0}, &mover);
    return mover;
}

/* Gives the number of steps that ended in the air. */
static int run(const holm_terrain *course, holm_mover *mover, double speed_x, double speed_z,
               double seconds) {
    int airborne = 0;
    for (long i = 0; i < lround(seconds / TICK); i++)
        airborne += holm_move(course, NULL, &(holm_mover_input){TICK, speed_x, speed_z, 0},
                              mover) != HOLM_HIT;
    return airborne;
}

TEST(on_a_plane_it_moves_as_on_one_plane_up_and_down) {
    for (int i = -1; i <= 1; i++) {
        holm_terrain *course = make_course(plane, 0.75 * i);
        holm_mover mover = place(course, 10, 10);
        for (int step = 1; step <= 100; step++) {
            assert_int_equal(run(course, &mover, 3, 2.5, TICK), 0);
            double x = 10 + 3 * step * TICK;
            assert_near(mover.position.x, x, 1e-9);
            assert_near(mover.position.z, 10 + 2.5 * step * TICK, 1e-9);
            assert_near(mover.position.y, 0.75 * i * x + (i ? 0.1 : 0), 1e-9);
            assert_near(mover.ground_normal.x, -0.6 * i, 1e-6);
            assert_false(mover.is_blocked);
        }
        holm_point rest = mover.position;
        run(course, &mover, 0, 0, 5);
        assert_near(hypot(mover.position.x - rest.x, mover.position.y - rest.y), 0, 1e-9);
        holm_destroy(course);
    }
}

TEST(it_climbs_to_its_slope_and_slides_along_what_is_steeper) {
    holm_terrain *gentle = make_course(ramp, 0.8), *steep = make_course(ramp, 0.825);
    holm_mover mover = place(gentle, 3, 10);
    assert_int_equal(run(gentle, &mover, 3, 1, 3), 0);
    assert_near(mover.position.x, 12, 1e-6);
    mover = place(steep, 3, 10);
    assert_int_equal(run(steep, &mover, 3, 1, 3), 0);
    assert_true(mover.is_blocked && mover.position.x < 5);
    assert_near(mover.position.z, 13, 1e-6);
    for (int i = 0; i < 600; i++) {
        holm_move(steep, NULL, &(holm_mover_input){TICK, 6, 0, 4}, &mover);
        assert_true(mover.position.y < 0.9);
    }
    mover = place(steep, 9, 10);
    assert_true(run(steep, &mover, 0, 0, 3) > 30);
    assert_true(mover.is_on_ground && mover.position.x < 5);
    holm_destroy(gentle);
    holm_destroy(steep);
}

TEST(it_steps_up_to_its_step_height_at_any_speed_and_no_higher) {
    const double heights[] = {0.1, 0.25, 0.4, 0.41, 1}, speeds[] = {0.05, 1, 6, 60};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        holm_terrain *course = make_course(ledge, heights[i]);
        for (size_t k = 0; k < COUNT_OF(speeds); k++) {
            holm_mover mover = place(course, 4.5, 10);
            assert_int_equal(run(course, &mover, speeds[k], speeds[k] / 3, 1 / speeds[k]), 0);
            assert_near(mover.position.y, heights[i] <= 0.4 ? heights[i] : 0, 1e-5);
            assert_int_equal(mover.is_blocked, heights[i] > 0.4);
            if (heights[i] <= 0.4) {
                assert_near(mover.position.x, 5.5, 1e-6);
                assert_int_equal(run(course, &mover, -speeds[k], 0, 1 / speeds[k]), 0);
                assert_near(mover.position.y, 0, 1e-5);
            }
        }
        holm_destroy(course);
    }
}

TEST(it_keeps_to_stairs_and_to_a_crest_and_falls_off_a_cliff) {
    holm_terrain *courses[] = {make_course(stairs, 0), make_course(roof, 0.8),
                               make_course(ledge, -3)};
    for (int i = 0; i < 2; i++) {
        holm_mover mover = place(courses[i], 3, 10);
        assert_int_equal(run(courses[i], &mover, 5, 0, 2), 0);
        assert_near(mover.position.x, 13, 0.2);
        assert_int_equal(run(courses[i], &mover, -20, 0, 0.5), 0);
        assert_near(mover.position.x, 3, 0.5);
    }
    holm_mover mover = place(courses[2], 3, 10);
    assert_in_range(run(courses[2], &mover, 5, 0, 2), 40, 48); /* 3 m take 0.78 s */
    assert_near(mover.position.y, -3, 1e-9);
    for (int i = 0; i < 3; i++)
        holm_destroy(courses[i]);
}

TEST(it_stands_between_steep_slopes_and_can_walk_along_their_crease) {
    holm_terrain *course = make_course(gully, 0.25), *trap = make_course(pit, 0);
    holm_mover mover = place(course, 5, 11);
    run(course, &mover, 0, 0, 2);
    double x = mover.position.x;
    assert_int_equal(run(course, &mover, 0, 0, 1) + run(course, &mover, -2, 0, 1), 0);
    assert_near(mover.position.x, x - 2, 1e-3);
    assert_near(mover.position.z, 10, 1e-5);
    mover = place(trap, 5.7, 10.3);
    run(trap, &mover, 0, 0, 2);
    assert_int_equal(run(trap, &mover, 0, 0, 1), 0);
    holm_destroy(course);
    holm_destroy(trap);
}

TEST(it_keeps_its_speed_over_many_small_triangles) {
    holm_terrain *course = make_course(swells, 0);
    holm_mover mover = place(course, 2, 3);
    for (int i = 0; i < 50; i++)
        assert_int_equal(holm_move(course, NULL, &(holm_mover_input){0.05, 7, 4, 0}, &mover),
                         HOLM_HIT);
    assert_near(hypot(mover.position.x - 19.5, mover.position.z - 13), 0, 1e-9);
    holm_destroy(course);
}

TEST(a_terraced_cliff_is_not_a_stair) {
    holm_terrain *course = make_course(terraces, 0);
    holm_mover mover = place(course, 3, 10);
    assert_int_equal(run(course, &mover, 3, 0, 3), 0);
    assert_true(mover.is_blocked && mover.position.y < 0.01);
    holm_destroy(course);
}

TEST(its_rise_is_its_true_speed_on_a_slide_and_off_the_end) {
    holm_terrain *course = make_course(chute, 1);
    holm_mover mover = place(course, 2, 10);
    for (int step = 1; mover.position.y > -20; step++) {
        double y = mover.position.y, rise = mover.rise;
        run(course, &mover, mover.position.x > 19.5, 0, TICK);
        assert_near((mover.position.y - y) / TICK, mover.rise, 0.2);
        if (mover.position.x < 19)
            assert_near(mover.rise, -9.81 / 2 * step * TICK, 1e-3);
        assert_true(mover.rise > rise - 1);
    }
    holm_destroy(course);
}

/* Whatever it runs into on a real island, it ends up still, or on its way somewhere. */
TEST(pushing_at_hillsides_never_makes_it_hop) {
    holm_terrain *island = holm_generate(&(holm_generate_def){.size = 513, .seed = 1}, NULL);
    rng random = {3};
    int blocked = 0;
    for (int i = 0; i < 1000; i++) {
        double x = random_between(&random, 120, 390), angle = random_between(&random, 0, 7);
        holm_mover mover = place(island, x, random_between(&random, 120, 390));
        holm_point since = mover.position;
        for (int step = 1, take_offs = 0; step <= 900; step++) {
            holm_mover before = mover;
            run(island, &mover, 4 * cos(angle), 4 * sin(angle), TICK);
            bool took_off = before.is_on_ground && !mover.is_on_ground;
            assert_true(!took_off || mover.position.y < before.position.y + 4 * TICK * 0.8);
            take_offs += took_off;
            if (step % 180)
                continue;
            assert_true(take_offs < 3 ||
                        hypot(mover.position.x - since.x, mover.position.z - since.z) > 0.2);
            since = mover.position;
            take_offs = 0;
        }
        blocked += mover.is_blocked;
    }
    assert_true(blocked > 100);
    holm_destroy(island);
}

TEST(a_jump_is_a_parabola_whatever_the_rate_of_steps) {
    holm_terrain *course = make_course(plane, 0);
    for (int steps = 1; steps < 300; steps *= 4) {
        holm_mover mover = place(course, 5, 5);
        for (int i = 0; i < steps; i++)
            assert_int_equal(
                holm_move(course, NULL, &(holm_mover_input){0.5 / steps, 2, 0, 5}, &mover),
                HOLM_MISS);
        assert_near(mover.position.y, 2.5 - 9.81 / 8, 1e-9);
    }
    holm_destroy(course);
}

TEST(it_falls_through_a_hole_and_stays_beneath_and_says_what_it_stood_on) {
    holm_terrain *course = make_course(plane, 0);
    static uint8_t holes[60 * 60], sand[60 * 60][7];
    for (int i = 0; i < 60 * 60; i++)
        holes[i] = sand[i][1] = 1;
    assert_true(holm_write_holes(course, (holm_rect){100, 100, 60, 60}, holes, NULL));
    assert_true(holm_write_weights(course, (holm_rect){40, 100, 60, 60}, sand[0], NULL));
    holm_mover mover = place(course, 1, 6.5);
    assert_int_equal(mover.material, 0);
    run(course, &mover, 2, 0, 1);
    assert_int_equal(mover.material, 1);
    run(course, &mover, 2, 0, 2);
    assert_true(mover.position.y < -2 && !mover.is_on_ground);
    run(course, &mover, 20, 0, 0.2);
    assert_true(mover.is_beneath);
    mover.rise = 1000;
    run(course, &mover, 0, 0, TICK);
    assert_near(mover.position.y, -1.8, 1e-9);
    holm_destroy(course);
}

TEST(raised_ground_lifts_it_and_what_is_unknown_leaves_it_alone) {
    holm_terrain *course = make_course(plane, 0);
    static uint16_t raised[60 * 60];
    holm_mover mover = place(course, 6.5, 6.5);
    for (int i = 0; i < 60 * 60; i++)
        raised[i] = HOLM_ZERO_SAMPLE + 4000;
    assert_true(holm_write_samples(course, (holm_rect){100, 100, 60, 60}, raised, NULL));
    assert_int_equal(run(course, &mover, 0, 0, TICK), 0);
    assert_near(mover.position.y, 5, 1e-9);

    buffer file = save_to_memory(course, NULL);
    holm_terrain *part = holm_open_memory(file.bytes, file.size,
                                          &(holm_open_def){.area = &(holm_area){1, 1, 2, 2}}, NULL);
    holm_point before = mover.position;
    assert_int_equal(holm_move(part, NULL, &(holm_mover_input){3, 5, 0, 0}, &mover),
                     HOLM_NOT_LOADED);
    assert_int_equal(holm_move(course, NULL, &(holm_mover_input){1, NAN, 0, 0}, &mover), HOLM_MISS);
    assert_int_equal(holm_move(course, &(holm_mover_def){.max_slope = NAN},
                               &(holm_mover_input){1, 1, 0, 0}, &mover),
                     HOLM_MISS);
    assert_same_bits(mover.position, before);
    free(file.bytes);
    holm_destroy(part);
    holm_destroy(course);
}

TEST(random_steps_never_end_in_the_ground_however_rough_or_far_out) {
    for (int kind = 0; kind < RELIEF_COUNT; kind++) {
        holm_settings settings = {.columns = 300,
                                  .rows = 300,
                                  .spacing_z = 0.7,
                                  .origin_x = kind % 2 * 1e7,
                                  .height_step = kind == NOISE ? 1e-4 : 0.004,
                                  .diagonal = (holm_diagonal)(kind % 3),
                                  .layer_count = 1};
        scene map = plan_scene(settings, (relief)kind, 0, 1);
        build_scene(&map, NULL);
        assert_wanderers_stay_above(map.terrain, 40, 1000);
        free_scene(&map);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_plane_it_moves_as_on_one_plane_up_and_down),
        cmocka_unit_test(it_climbs_to_its_slope_and_slides_along_what_is_steeper),
        cmocka_unit_test(it_steps_up_to_its_step_height_at_any_speed_and_no_higher),
        cmocka_unit_test(it_keeps_to_stairs_and_to_a_crest_and_falls_off_a_cliff),
        cmocka_unit_test(it_stands_between_steep_slopes_and_can_walk_along_their_crease),
        cmocka_unit_test(it_keeps_its_speed_over_many_small_triangles),
        cmocka_unit_test(a_terraced_cliff_is_not_a_stair),
        cmocka_unit_test(its_rise_is_its_true_speed_on_a_slide_and_off_the_end),
        cmocka_unit_test(pushing_at_hillsides_never_makes_it_hop),
        cmocka_unit_test(a_jump_is_a_parabola_whatever_the_rate_of_steps),
        cmocka_unit_test(it_falls_through_a_hole_and_stays_beneath_and_says_what_it_stood_on),
        cmocka_unit_test(raised_ground_lifts_it_and_what_is_unknown_leaves_it_alone),
        cmocka_unit_test(random_steps_never_end_in_the_ground_however_rough_or_far_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
