/* Sweeps, overlaps, contacts and closest points. */
#include "distances.h"
#include "support.h"

static const holm_point STILL = {0, 0, 0};

static holm_point add(holm_point a, holm_point b, double times) {
    return (holm_point){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static holm_capsule moved(holm_capsule shape, holm_point by, double times) {
    return (holm_capsule){add(shape.a, by, times), add(shape.b, by, times), shape.radius};
}

static holm_capsule sphere(holm_point centre, double radius) {
    return (holm_capsule){centre, centre, radius};
}

static holm_point random_vector(rng *random, double size) {
    holm_point vector = {random_between(random, -size, size), random_between(random, -size, size),
                         random_between(random, -size, size)};
    int kind = random_below(random, 8);
    return (holm_point){kind < 2 ? 0 : vector.x, kind == 2 || kind == 3 ? 0 : vector.y,
                        kind == 0 || kind == 3 ? 0 : vector.z};
}

static holm_capsule random_shape(const scene *map, rng *random) {
    double cell = map->settings.spacing_x;
    holm_point at = random_point(map, random);
    double radius = cell * (random_below(random, 6) ? random_between(random, 0.01, 1.5)
                                                    : random_below(random, 2) * 7);
    if (random_below(random, 8) && holm_height(map->terrain, at.x, at.z, &at.y) == HOLM_HIT)
        at.y += radius * random_between(random, -0.5, 3) + cell * random_below(random, 2);
    return (holm_capsule){at, add(at, random_vector(random, 2 * cell), random_below(random, 3) > 0),
                          radius};
}

static double tolerance_of(const scene *map) {
    return 2e-5 * fmax(1, map->settings.spacing_x / 10);
}

static bool is_buried(const scene *map, holm_point at) {
    double y;
    return holm_height(map->terrain, at.x, at.z, &y) == HOLM_HIT && at.y < y;
}

/* Negative if it is inside. */
static double clearance_of(const scene *map, holm_capsule shape, holm_point move) {
    if (is_buried(map, shape.a) || is_buried(map, shape.b))
        return -INFINITY;
    return least_distance(map, &shape, move, shape.radius + 1e-3) - shape.radius;
}

static void assert_on_surface(const scene *map, holm_point at, double tolerance) {
    holm_capsule dot = sphere(at, 0);
    assert_near(least_distance(map, &dot, STILL, 0), 0, tolerance);
}

static void assert_way_out(const scene *map, holm_capsule shape, holm_point normal, double depth) {
    assert_near(hypot(hypot(normal.x, normal.y), normal.z), 1, 1e-12);
    assert_true(clearance_of(map, moved(shape, normal, depth), STILL) > -tolerance_of(map));
}

static void check_sweep(const scene *map, holm_capsule shape, holm_point move, int *kinds) {
    double tolerance = tolerance_of(map), at_start = clearance_of(map, shape, STILL);
    holm_hit hit;
    holm_answer answer = holm_sweep(map->terrain, &shape, move, &hit);
    assert_int_equal(answer, hit.answer);
    assert_true(hit.depth > 0 ? at_start < tolerance : at_start > -tolerance);
    assert_int_equal(holm_overlaps(map->terrain, &shape), hit.depth > 0);
    kinds[answer + (hit.depth > 0)]++;
    if (hit.depth > 0) {
        assert_exactly(hit.fraction, 0);
        assert_way_out(map, shape, hit.normal, hit.depth);
        assert_on_surface(map, hit.point, 100 * tolerance);
        return;
    }
    assert_true(clearance_of(map, shape, add(STILL, move, hit.fraction)) > -tolerance);
    if (answer == HOLM_MISS)
        return;
    /* The point is on the ground, and a radius along the normal from it is on the axis. */
    holm_capsule there = moved(shape, move, hit.fraction);
    vec centre = to_vec(add(hit.point, hit.normal, shape.radius)), a = to_vec(there.a);
    assert_near(least_distance(map, &there, STILL, shape.radius + 1), shape.radius, tolerance);
    assert_on_surface(map, hit.point, 10 * tolerance);
    assert_near((double)distance_to_triangle(centre, (exact_triangle){{a, a, to_vec(there.b)}}), 0,
                tolerance);
    assert_true(dot(to_vec(hit.normal), to_vec(move)) < 0);
}

TEST(sweeps_agree_with_brute_force) {
    rng random = {1};
    int kinds[3] = {0};
    for (int number = 0; number < 88; number++) {
        scene map = random_scene(number, NULL);
        for (int i = 0; i < 70; i++) {
            holm_capsule shape = random_shape(&map, &random);
            double length = map.settings.spacing_x * (i % 10 ? 3 : 60);
            check_sweep(&map, shape, random_vector(&random, length), kinds);
        }
        free_scene(&map);
    }
    assert_true(kinds[0] > 500 && kinds[1] > 500 && kinds[2] > 500);
}

TEST(a_batch_of_sweeps_gives_the_same_bits) {
    enum { COUNT = 300 };
    scene map = random_scene(10, NULL);
    holm_capsule shapes[COUNT];
    holm_point moves[COUNT];
    holm_hit hits[COUNT], hit;
    rng random = {6};
    for (int i = 0; i < COUNT; i++) {
        shapes[i] = random_shape(&map, &random);
        moves[i] = random_vector(&random, i % 50 ? 1 : NAN);
    }
    holm_sweeps(map.terrain, shapes, moves, hits, COUNT);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(holm_sweep(map.terrain, &shapes[i], moves[i], &hit), hits[i].answer);
        assert_exactly(hit.fraction, hits[i].fraction);
        assert_same_bits(hit.normal, hits[i].normal);
    }
    free_scene(&map);
}

TEST(contacts_agree_with_brute_force_and_have_true_normals) {
    rng random = {2};
    int several = 0;
    for (int number = 0; number < 88; number++) {
        scene map = random_scene(number, NULL);
        double tolerance = tolerance_of(&map);
        for (int i = 0; i < 70; i++) {
            holm_capsule shape = random_shape(&map, &random);
            holm_contact contacts[16], deepest;
            size_t count, one;
            holm_answer answer = holm_contacts(map.terrain, &shape, contacts, 16, &count);
            double depth = -clearance_of(&map, shape, STILL);
            assert_int_equal(answer == HOLM_HIT, count > 0);
            assert_true(count ? depth > -tolerance : depth < tolerance);
            if (count && depth > shape.radius - tolerance) {
                if (depth >= shape.radius) /* a hair short of that, either answer is right */
                    assert_way_out(&map, shape, contacts[0].normal, contacts[0].depth);
                continue;
            }
            for (size_t k = 0; k < count; k++) {
                assert_true(is_true_normal(&map, contacts[k].point, contacts[k].normal));
                assert_true(k ? contacts[k].depth <= contacts[k - 1].depth
                              : fabs(contacts[0].depth - depth) < tolerance);
            }
            holm_contacts(map.terrain, &shape, &deepest, 1, &one);
            assert_true(!count || fabs(deepest.depth - depth) < tolerance);
            several += count > 1;
        }
        free_scene(&map);
    }
    assert_true(several > 100);
}

TEST(closest_points_agree_with_brute_force) {
    rng random = {3};
    for (int number = 0; number < 44; number++) {
        scene map = random_scene(number, NULL);
        for (int i = 0; i < 30; i++) {
            holm_capsule at = sphere(random_shape(&map, &random).b, 0);
            double limit = i || number % 11 == 10 ? 4 * map.settings.spacing_x : INFINITY;
            double distance = least_distance(&map, &at, STILL, limit);
            holm_closest closest;
            holm_answer answer = holm_closest_point(map.terrain, at.a, limit, &closest);
            assert_int_equal(answer, distance <= limit && isfinite(distance));
            if (answer == HOLM_MISS)
                continue;
            assert_near(closest.distance, is_buried(&map, at.a) ? -distance : distance, 1e-7);
            assert_on_surface(&map, closest.point, 1e-7);
            assert_near(add(closest.point, closest.normal, closest.distance).y, at.a.y, 1e-5);
        }
        free_scene(&map);
    }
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
    scene map =
        plan_scene((holm_settings){.columns = 280, .rows = 30, .layer_count = 1}, HILLS, 0.05, 1);
    build_scene(&map, NULL);
    buffer file = save_to_memory(map.terrain, NULL);
    holm_terrain *part = holm_open_memory(
        file.bytes, file.size, &(holm_open_def){.area = &(holm_area){270, 0, 271, 9}}, NULL);
    rng random = {5};
    int answered = 0;
    for (int i = 0; i < 20000; i++) {
        holm_capsule shape = random_shape(&map, &random);
        holm_point move = random_vector(&random, 30);
        holm_hit hits[2];
        holm_closest closest[2];
        holm_sweep(map.terrain, &shape, move, &hits[0]);
        if (holm_sweep(part, &shape, move, &hits[1]) != HOLM_NOT_LOADED) {
            assert_exactly(hits[0].fraction, hits[1].fraction);
            assert_exactly(hits[0].depth, hits[1].depth);
            answered += hits[0].answer == HOLM_HIT;
        }
        holm_closest_point(map.terrain, shape.a, 9, &closest[0]);
        if (holm_closest_point(part, shape.a, 9, &closest[1]) != HOLM_NOT_LOADED)
            assert_exactly(closest[0].distance, closest[1].distance);
    }
    assert_true(answered > 300);
    holm_destroy(part);
    free(file.bytes);
    free_scene(&map);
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
