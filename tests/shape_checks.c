#include "shape_checks.h"

#include "distances.h"

holm_point random_vector(rng *random, double size) {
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

void check_sweeps(holm_style style) {
    rng random = {1};
    int kinds[3] = {0};
    for (int number = 0; number < 88; number++) {
        scene map = styled_scene(style, number, NULL);
        for (int i = 0; i < 70; i++) {
            holm_capsule shape = random_shape(&map, &random);
            double length = map.settings.spacing_x * (i % 10 ? 3 : 60);
            check_sweep(&map, shape, random_vector(&random, length), kinds);
        }
        free_scene(&map);
    }
    assert_true(kinds[0] > 500 && kinds[1] > 500 && kinds[2] > 500);
}

void check_batch_of_sweeps(holm_style style) {
    enum { COUNT = 300 };
    scene map = styled_scene(style, 10, NULL);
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

void check_contacts(holm_style style) {
    rng random = {2};
    int several = 0;
    for (int number = 0; number < 88; number++) {
        scene map = styled_scene(style, number, NULL);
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

void check_closest_points(holm_style style) {
    rng random = {3};
    for (int number = 0; number < 44; number++) {
        scene map = styled_scene(style, number, NULL);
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

void check_shapes_on_a_part(holm_style style) {
    scene map =
        plan_scene((holm_settings){.style = style, .columns = 280, .rows = 30, .layer_count = 1},
                   HILLS, 0.05, 1);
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
