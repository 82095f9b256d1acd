/* Triangles in a box, footprints and wheels. */
#include "exact.h"
#include "support.h"

/* Whether anything is left of a triangle after it is cut down to a box that has grown a little. */
static bool survives_clipping(exact_triangle face, holm_box box, double growth) {
    const vec outward[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    vec polygon[12] = {face.at[0], face.at[1], face.at[2]}, cut[12];
    int count = 3;
    for (int side = 0; side < 6; side++) {
        long double limit = dot(outward[side], to_vec(side < 3 ? box.max : box.min)) + growth;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            vec from = polygon[i], to = polygon[(i + 1) % count];
            long double a = dot(outward[side], from) - limit, b = dot(outward[side], to) - limit;
            if (a <= 0)
                cut[kept++] = from;
            if (a * b < 0)
                cut[kept++] = plus(from, minus(to, from), a / (a - b));
        }
        memcpy(polygon, cut, (size_t)kept * sizeof *cut);
        count = kept;
    }
    return count > 0;
}

/* An edge is sharp if the ground just beyond it is missing, or lower than the triangle's plane. */
static void check_triangle(const scene *map, const holm_triangle *found) {
    exact_triangle face = scene_triangle(map, found->column, found->row, found->part);
    vec up = cross(minus(face.at[1], face.at[0]), minus(face.at[2], face.at[0]));
    for (int i = 0; i < 3; i++) {
        vec apart = minus(face.at[i], to_vec(found->corners[i]));
        assert_near((double)dot(apart, apart), 0, 1e-16);
        vec middle = plus(face.at[i], minus(face.at[(i + 1) % 3], face.at[i]), 0.5L);
        vec beyond = plus(middle, minus(middle, face.at[(i + 2) % 3]), 0.125L);
        double y = -INFINITY, step = map->settings.height_step;
        holm_height(map->terrain, (double)beyond.x, (double)beyond.z, &y);
        if (fabsl(y - beyond.y) < step / 20 ||
            fabsl(y - beyond.y) * up.y / sqrtl(dot(up, up)) > 1e-5)
            assert_int_equal(found->sharp_edges >> i & 1, y < beyond.y - step / 20);
    }
}

TEST(a_box_gets_exactly_the_triangles_that_touch_it) {
    static holm_triangle found[8000];
    rng random = {1};
    size_t total = 0;
    for (int number = 0; number < 55; number++) {
        scene map = random_scene(number, NULL);
        const holm_settings *settings = &map.settings;
        for (int i = 0; i < 30; i++) {
            holm_point at = random_point(&map, &random);
            holm_height(map.terrain, at.x, at.z, &at.y);
            double size = settings->spacing_x * (i % 8 ? 2 : 20);
            holm_box box = {at,
                            {at.x + random_between(&random, 0, size),
                             at.y + random_between(&random, 0, size),
                             at.z + random_between(&random, 0, size)}};
            size_t count, counted, listed = 0;
            holm_answer answer =
                holm_triangles_in(map.terrain, box, found, COUNT_OF(found), &count);
            assert_int_equal(answer, count > 0);
            holm_triangles_in(map.terrain, box, NULL, 0, &counted);
            assert_int_equal(counted, count);
            for (int k = 0; k < 2 * (settings->columns - 1) * (settings->rows - 1); k++) {
                int column = k / 2 % (settings->columns - 1), row = k / 2 / (settings->columns - 1),
                    times = 0;
                if (!scene_has_ground(&map, column, row) ||
                    is_far(box.min.x, box.max.x, settings->origin_x, settings->spacing_x, column) ||
                    is_far(box.min.z, box.max.z, settings->origin_z, settings->spacing_z, row))
                    continue;
                for (size_t n = 0; n < count; n++)
                    times +=
                        found[n].column == column && found[n].row == row && found[n].part == k % 2;
                exact_triangle face = scene_triangle(&map, column, row, k % 2);
                assert_in_range(times, survives_clipping(face, box, 0),
                                survives_clipping(face, box, 1e-5));
                listed += (size_t)times;
            }
            assert_int_equal(listed, count);
            for (size_t n = 0; n < count; n++)
                check_triangle(&map, &found[n]);
            total += count;
        }
        free_scene(&map);
    }
    assert_true(total > 10000);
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

static void check_support(const scene *map, holm_footprint foot, double angle, rng *random) {
    holm_point ends[2] = {{0, -INFINITY, 0}, {0, INFINITY, 0}};
    holm_answer answer = holm_support(map->terrain, &foot, &ends[0], &ends[1]);
    for (int i = 0; i < 600; i++) {
        double across = i % 3 == 1 ? i % 2 * 2 - 1 : random_between(random, -1, 1);
        double along = i % 3 == 2 ? i % 2 * 2 - 1 : random_between(random, -1, 1);
        double scale = 0.4999999 / (foot.is_round ? fmax(hypot(across, along), 1) : 1), y;
        across *= foot.width * scale;
        along *= foot.length * scale;
        if (holm_height(map->terrain, foot.x + along * sin(angle) + across * cos(angle),
                        foot.z + along * cos(angle) - across * sin(angle), &y) == HOLM_HIT)
            assert_true(y <= ends[0].y + 1e-4 && y >= ends[1].y - 1e-4);
    }
    for (int i = 0; answer == HOLM_HIT && i < 2; i++) {
        double x = ends[i].x - foot.x, z = ends[i].z - foot.z;
        double across = (x * cos(angle) - z * sin(angle)) / (foot.width / 2 + 1e-6);
        double along = (x * sin(angle) + z * cos(angle)) / (foot.length / 2 + 1e-6);
        assert_true(foot.is_round ? hypot(across, along) <= 1
                                  : fmax(fabs(across), fabs(along)) <= 1);
        holm_closest on_ground;
        assert_int_equal(holm_closest_point(map->terrain, ends[i], 1e-5, &on_ground), HOLM_HIT);
    }
}

TEST(a_footprints_highest_and_lowest_are_on_it_and_bound_all_of_it) {
    rng random = {2};
    for (int number = 0; number < 55; number++) {
        scene map = random_scene(number, NULL);
        for (int i = 0; i < 40; i++) {
            holm_point at = random_point(&map, &random);
            double size = map.settings.spacing_x * (i % 10 == 9 ? 0 : i % 5 ? 1 : 15);
            double angle = i % 4 ? random_between(&random, 0, 7) : 0;
            holm_footprint foot = {at.x,
                                   at.z,
                                   random_between(&random, 0, size),
                                   random_between(&random, 0, size),
                                   (i % 7 ? 3 : 1e200) * sin(angle),
                                   i % 8 ? (i % 7 ? 3 : 1e200) * cos(angle) : 0,
                                   i % 3 == 0};
            check_support(&map, foot, angle, &random);
        }
        free_scene(&map);
    }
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
