#include "brute_force.h"
#include "support.h"

#include <float.h>

enum { SCENES = 143, MOST_RAYS = 4000 };

static double distance(holm_point a, holm_point b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

static holm_point between(holm_point from, holm_point to, double share) {
    return (holm_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                        from.z + (to.z - from.z) * share};
}

/* The cosine between the ray and the normal. */
static double facing(const holm_hit *hit, const holm_ray *ray) {
    return (hit->normal.x * (ray->to.x - ray->from.x) + hit->normal.y * (ray->to.y - ray->from.y) +
            hit->normal.z * (ray->to.z - ray->from.z)) /
           distance(ray->from, ray->to);
}

/* Casts them in all four ways, which must agree to the bit. */
static const holm_hit *cast_all_ways(const holm_terrain *terrain, const holm_ray *rays,
                                     size_t count) {
    static holm_hit hits[MOST_RAYS];
    static holm_answer blocked[MOST_RAYS];
    holm_cast_rays(terrain, rays, hits, count);
    holm_rays_blocked(terrain, rays, blocked, count);
    for (size_t i = 0; i < count; i++) {
        holm_hit hit;
        assert_int_equal(holm_cast_ray(terrain, &rays[i], &hit), hits[i].answer);
        assert_int_equal(holm_ray_blocked(terrain, &rays[i]), hits[i].answer);
        assert_int_equal(blocked[i], hits[i].answer);
        assert_int_equal(hit.underside, hits[i].underside);
        if (hit.answer == HOLM_HIT)
            assert_int_equal(holm_height(terrain, hit.point.x, hit.point.z, &(double){0}),
                             HOLM_HIT);
        assert_same_bits(hit.fraction, hits[i].fraction);
        assert_same_bits(hit.point, hits[i].point);
        assert_same_bits(hit.normal, hits[i].normal);
    }
    return hits;
}

static holm_hit cast(const holm_terrain *terrain, holm_point from, holm_point to) {
    return *cast_all_ways(terrain, &(holm_ray){from, to}, 1);
}

TEST(rays_agree_with_brute_force) {
    int clear_hits = 0, undersides = 0, misses = 0;
    for (int number = 0; number < SCENES; number++) {
        scene map = random_scene(number, &(holm_host){.baseline_cpu = number % 5 == 0});
        rng random = {(uint64_t)number};
        holm_ray rays[MOST_RAYS];
        for (size_t i = 0; i < MOST_RAYS; i++)
            rays[i] = random_ray(&map, &random);
        const holm_hit *hits = cast_all_ways(map.terrain, rays, MOST_RAYS - (size_t)number);
        for (int i = 0; i < (map.settings.columns * map.settings.rows > 9999 ? 25 : 250); i++) {
            reference truth = brute_force(&map, rays[i]);
            const holm_hit *hit = &hits[i];
            double tolerance = 1e-6 / distance(rays[i].from, rays[i].to) + 1e-7;
            assert_in_range(hit->answer, truth.strict.hit, truth.generous.hit);
            misses += hit->answer == HOLM_MISS;
            if (hit->answer == HOLM_MISS)
                continue;
            assert_true(hit->fraction >= truth.generous.fraction - tolerance);
            assert_true(!truth.strict.hit || hit->fraction <= truth.strict.fraction + tolerance);
            assert_near(distance(hit->point, between(rays[i].from, rays[i].to, hit->fraction)), 0,
                        1e-5);
            if (truth.strict.hit && truth.strict.fraction == truth.generous.fraction) {
                assert_near(distance(hit->normal, truth.strict.normal), 0, 1e-9);
                assert_int_equal(hit->underside, truth.strict.underside);
                clear_hits++;
                undersides += hit->underside;
            }
        }
        free_scene(&map);
    }
    assert_true(clear_hits > 5000 && undersides > 1000 && misses > 5000);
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
    scene map = plan_scene((holm_settings){.columns = 300, .rows = 300}, HILLS, 0, 1);
    build_scene(&map, NULL);
    const double lengths[] = {1e5, 1e12, 1e30, FLT_MAX, 1e300};
    holm_point eye = {20, 60, 30}, look = {0.6, -0.5, 0.7};
    holm_hit near =
        cast(map.terrain, eye,
             (holm_point){eye.x + 400 * look.x, eye.y + 400 * look.y, eye.z + 400 * look.z});
    assert_int_equal(near.answer, HOLM_HIT);
    double ground;
    holm_height(map.terrain, 77.7, 123.4, &ground);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        double far = lengths[i];
        holm_hit hit =
            cast(map.terrain, eye,
                 (holm_point){eye.x + far * look.x, eye.y + far * look.y, eye.z + far * look.z});
        assert_near(distance(hit.point, near.point), 0, 1e-9);
        assert_near(hit.fraction * far, near.fraction * 400, 1e-9);
        hit = cast(map.terrain, (holm_point){77.7, far, 123.4}, (holm_point){77.7, -far, 123.4});
        assert_near(hit.point.y, ground, 1e-9);
        assert_near(hit.fraction, 0.5 - ground / far / 2, 1e-12);
        hit =
            cast(map.terrain, (holm_point){-far, ground, 123.4}, (holm_point){far, ground, 123.4});
        assert_true(hit.answer == HOLM_HIT && hit.point.x <= 77.7 + 1e-9);
        assert_int_equal(cast(map.terrain, eye, (holm_point){far, far, far}).answer, HOLM_MISS);
        assert_int_equal(
            cast(map.terrain, (holm_point){far, 0, 5}, (holm_point){far, -99, far}).answer,
            HOLM_MISS);
    }
    holm_hit from_afar =
        cast(map.terrain,
             (holm_point){eye.x - 1e12 * look.x, eye.y - 1e12 * look.y, eye.z - 1e12 * look.z},
             (holm_point){eye.x + 1e12 * look.x, eye.y + 1e12 * look.y, eye.z + 1e12 * look.z});
    assert_near(distance(from_afar.point, near.point), 0, 0.01);
    free_scene(&map);
}

TEST(rays_with_no_length_or_no_numbers_end_at_once) {
    holm_terrain *flat =
        holm_create(&(holm_terrain_def){.settings = {.columns = 40, .rows = 40}}, NULL);
    holm_point on = {3.3, 0, 4}, above = {3.3, 1, 4}, below = {30, -1, 20};
    assert_int_equal(cast(flat, above, above).answer, HOLM_MISS);
    assert_int_equal(cast(flat, below, below).answer, HOLM_MISS);
    assert_int_equal(cast(flat, on, on).answer, HOLM_HIT);
    const double odd[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 18; i++) {
        double ends[6] = {above.x, above.y, above.z, below.x, below.y, below.z};
        ends[i % 6] = odd[i / 6];
        holm_hit hit = cast(flat, (holm_point){ends[0], ends[1], ends[2]},
                            (holm_point){ends[3], ends[4], ends[5]});
        assert_int_equal(hit.answer, HOLM_MISS);
        assert_exactly(hit.fraction, 1);
    }
    holm_cast_rays(flat, NULL, NULL, 0);
    holm_rays_blocked(flat, NULL, NULL, 0);
    holm_destroy(flat);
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
