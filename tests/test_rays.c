#include "ray_checks.h"

TEST(rays_agree_with_brute_force) {
    check_rays_by_brute_force(HOLM_STYLE_SMOOTH);
}

/* A corner of a solid cell, or a point of its border or its diagonal. False on a hole. */
static bool random_seam(const scene *map, rng *random, holm_point *seam) {
    int column = random_below(random, map->settings.columns - 1),
        row = random_below(random, map->settings.rows - 1);
    int ends[2] = {random_below(random, 4), random_below(random, 4)};
    holm_point corners[2];
    for (int i = 0; i < 2; i++)
        corners[i] = scene_vertex(map, column + (ends[i] & 1), row + (ends[i] >> 1));
    *seam = between(corners[0], corners[1],
                    random_below(random, 2) ? 0.5 : random_between(random, 0, 1));
    return scene_has_ground(map, column, row) &&
           holm_height(map->terrain, seam->x, seam->z, &seam->y) == HOLM_HIT;
}

TEST(no_ray_slips_through_a_vertex_an_edge_or_a_diagonal) {
    const double slants[] = {0, -0.0, 1e-10, -1e-10, 1e-3, 0.3, -0.7, 1, -1, 5};
    for (int number = 0; number < SCENES; number++) {
        scene map = random_scene(number, NULL);
        rng random = {(uint64_t)number};
        holm_ray rays[MOST_RAYS];
        holm_point targets[MOST_RAYS];
        size_t count = 0;
        for (int i = 0; i < MOST_RAYS; i++) {
            holm_point *at = &targets[count];
            if (!random_seam(&map, &random, at))
                continue;
            double rise = i % 8 ? 700 : -700, onward = i % 3 ? 1 : 0; /* some end on the seam */
            double x = 700 * slants[random_below(&random, i % 2 ? 4 : 10)],
                   z = 700 * slants[random_below(&random, i % 2 ? 4 : 10)];
            rays[count++] =
                (holm_ray){{at->x + x, at->y + rise, at->z + z},
                           {at->x - x * onward, at->y - rise * onward, at->z - z * onward}};
        }
        const holm_hit *hits = cast_all_ways(map.terrain, rays, count);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(hits[i].answer, HOLM_HIT);
            assert_true(distance(rays[i].from, hits[i].point) <
                        distance(rays[i].from, targets[i]) + 1e-3);
            if (rays[i].from.x == rays[i].to.x && rays[i].from.z == rays[i].to.z)
                assert_near(hits[i].point.y, targets[i].y, map.settings.height_step / 50);
            /* With no holes, a ray that starts over the terrain is on one side until it hits. */
            double ground;
            if (!holm_describe(map.terrain).has_holes &&
                holm_height(map.terrain, rays[i].from.x, rays[i].from.z, &ground) == HOLM_HIT) {
                assert_int_equal(hits[i].underside, rays[i].from.y < ground);
                assert_true(facing(&hits[i], &rays[i]) * (hits[i].underside ? 1 : -1) > -1e-6);
            }
        }
        free_scene(&map);
    }
}

TEST(endless_rays_give_the_nearest_hit) {
    check_endless_rays(HOLM_STYLE_SMOOTH);
}

TEST(rays_with_no_length_or_no_numbers_end_at_once) {
    check_empty_and_broken_rays(HOLM_STYLE_SMOOTH);
}

TEST(a_ray_may_start_anywhere) {
    const float valley[] = {10, 0, 10, 10, 0, 10};
    holm_settings settings = {.columns = 3, .rows = 2, .spacing_x = 10, .height_step = 1};
    holm_terrain *terrain = holm_create(&(holm_terrain_def){settings, .heights = valley}, NULL);
    holm_hit hit = cast(terrain, (holm_point){10, 2, 5}, (holm_point){30, 2, 5});
    assert_near(hit.point.x, 12, 1e-12);
    assert_false(hit.underside);
    hit = cast(terrain, (holm_point){-10, 2, 5}, (holm_point){30, 2, 5});
    assert_near(hit.point.x, 8, 1e-12);
    assert_true(hit.underside && hit.normal.y > 0);
    hit = cast(terrain, (holm_point){10, 0, -5},
               (holm_point){10, 0, 50}); /* along the valley's floor */
    assert_near(hit.point.z, 0, 1e-6);
    hit = cast(terrain, (holm_point){5, 5, 5}, (holm_point){5, 50, 5});
    assert_true(hit.answer == HOLM_HIT && hit.fraction == 0 && !hit.underside);
    assert_int_equal(cast(terrain, (holm_point){1, -1, 5}, (holm_point){19, -1, 5}).answer,
                     HOLM_MISS);
    holm_destroy(terrain);
}

TEST(a_line_through_a_hole_is_clear) {
    for (int hole = 20; hole < 1000; hole += 140) {
        scene map = plan_scene((holm_settings){.columns = 3000, .rows = 3}, FLAT, 0, 1);
        map.holes[hole] = 1;
        build_scene(&map, NULL);
        for (int row = 0; row < 2; row++) {
            holm_hit hit = cast(map.terrain, (holm_point){0.5, 2, row + 0.5},
                                (holm_point){3 * hole + 0.5, -4, row + 0.5});
            assert_int_equal(hit.answer, row ? HOLM_HIT : HOLM_MISS);
        }
        free_scene(&map);
    }
}

TEST(the_widest_terrain_is_as_exact_as_the_smallest) {
    scene map = plan_scene((holm_settings){.columns = HOLM_MAX_SIDE, .rows = 3}, FLAT, 0, 1);
    map.samples[2 * HOLM_MAX_SIDE - 2]++;
    build_scene(&map, NULL);
    holm_point spike = scene_vertex(&map, HOLM_MAX_SIDE - 2, 1);
    assert_near(
        cast(map.terrain, (holm_point){0, spike.y, 1}, (holm_point){7e4, spike.y, 1}).point.x,
        spike.x, 1e-3);
    assert_int_equal(
        cast(map.terrain, (holm_point){0, spike.y * 1.01, 1}, (holm_point){7e4, spike.y * 1.01, 1})
            .answer,
        HOLM_MISS);
    free_scene(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_agree_with_brute_force),
        cmocka_unit_test(no_ray_slips_through_a_vertex_an_edge_or_a_diagonal),
        cmocka_unit_test(endless_rays_give_the_nearest_hit),
        cmocka_unit_test(rays_with_no_length_or_no_numbers_end_at_once),
        cmocka_unit_test(a_ray_may_start_anywhere),
        cmocka_unit_test(a_line_through_a_hole_is_clear),
        cmocka_unit_test(the_widest_terrain_is_as_exact_as_the_smallest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
