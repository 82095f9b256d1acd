#include "ray_checks.h"

#include "brute_force.h"

#include <float.h>

double distance(holm_point a, holm_point b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

holm_point between(holm_point from, holm_point to, double share) {
    return (holm_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                        from.z + (to.z - from.z) * share};
}

double facing(const holm_hit *hit, const holm_ray *ray) {
    return (hit->normal.x * (ray->to.x - ray->from.x) + hit->normal.y * (ray->to.y - ray->from.y) +
            hit->normal.z * (ray->to.z - ray->from.z)) /
           distance(ray->from, ray->to);
}

const holm_hit *cast_all_ways(const holm_terrain *terrain, const holm_ray *rays, size_t count) {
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

holm_hit cast(const holm_terrain *terrain, holm_point from, holm_point to) {
    return *cast_all_ways(terrain, &(holm_ray){from, to}, 1);
}

void check_rays_by_brute_force(holm_style style) {
    int clear_hits = 0, undersides = 0, misses = 0;
    for (int number = 0; number < SCENES; number++) {
        scene map = styled_scene(style, number, &(holm_host){.baseline_cpu = number % 5 == 0});
        rng random = {(uint64_t)number};
        holm_ray rays[MOST_RAYS];
        for (size_t i = 0; i < MOST_RAYS; i++)
            rays[i] = random_ray(&map, &random);
        const holm_hit *hits = cast_all_ways(map.terrain, rays, MOST_RAYS - (size_t)number);
        int slow_above = style == HOLM_STYLE_BLOCKS ? 1999 : 9999; /* cells */
        for (int i = 0; i < (map.settings.columns * map.settings.rows > slow_above ? 25 : 250);
             i++) {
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

void check_endless_rays(holm_style style) {
    scene map =
        plan_scene((holm_settings){.style = style, .columns = 300, .rows = 300}, HILLS, 0, 1);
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

void check_empty_and_broken_rays(holm_style style) {
    holm_terrain *flat = holm_create(
        &(holm_terrain_def){.settings = {.style = style, .columns = 40, .rows = 40}}, NULL);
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
