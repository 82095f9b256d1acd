/* Heights, surfaces and rays on block terrain. */
#include "exact.h"
#include "ray_checks.h"

static scene plan_blocks(int columns, int rows, relief kind, double hole_share) {
    holm_settings settings = {.style = HOLM_STYLE_BLOCKS, .columns = columns, .rows = rows};
    return plan_scene(settings, kind, hole_share, 1);
}

/* The index of the highest solid block that a point is on, or −1. */
static int highest_block(const scene *map, holm_point at) {
    const holm_settings *settings = &map->settings;
    long double x = ((long double)at.x - settings->origin_x) / settings->spacing_x;
    long double z = ((long double)at.z - settings->origin_z) / settings->spacing_z;
    int highest = -1;
    for (int i = 0; i < 4; i++) {
        int column = (int)floorl(x + (i & 1 ? -2e-8L : 2e-8L));
        int row = (int)floorl(z + (i & 2 ? -2e-8L : 2e-8L)),
            index = row * settings->columns + column;
        if (scene_has_ground(map, column, row) &&
            (highest < 0 || map->samples[index] > map->samples[highest]))
            highest = index;
    }
    return highest;
}

static void check_surface(const scene *map, int block, const holm_surface *surface) {
    const holm_settings *settings = &map->settings;
    assert_exactly(surface->y,
                   scene_vertex(map, block % settings->columns, block / settings->columns).y);
    assert_exactly(distance(surface->normal, (holm_point){0, 1, 0}) + surface->slope, 0);
    assert_int_equal(map->weights[block * settings->layer_count + surface->material], 255);
    for (int i = 0; i < 3; i++)
        assert_near(surface->colour[i] * 255,
                    settings->layers[surface->material].colour >> (16 - 8 * i) & 255, 1e-4);
}

TEST(a_point_gets_the_highest_block_that_it_is_on_and_so_does_a_ray_straight_down) {
    enum { COUNT = 403 };
    for (int number = 0; number < SCENES; number++) {
        scene map =
            styled_scene(HOLM_STYLE_BLOCKS, number, &(holm_host){.baseline_cpu = number % 7 == 0});
        rng random = {(uint64_t)number};
        holm_point points[COUNT];
        holm_answer answers[COUNT];
        holm_surface surfaces[COUNT], surface;
        for (int i = 0; i < COUNT; i++)
            points[i] = random_point(&map, &random);
        holm_surfaces(map.terrain, points, surfaces, COUNT);
        holm_heights(map.terrain, points, answers, COUNT);
        for (int i = 0; i < COUNT; i++) {
            holm_point at = points[i];
            int block = highest_block(&map, at);
            double y;
            holm_hit hit =
                cast(map.terrain, (holm_point){at.x, 2e3, at.z}, (holm_point){at.x, -2e3, at.z});
            assert_int_equal(holm_height(map.terrain, at.x, at.z, &y), block >= 0);
            assert_int_equal(holm_surface_at(map.terrain, at.x, at.z, &surface), block >= 0);
            assert_true(answers[i] == surface.answer && surfaces[i].answer == surface.answer &&
                        hit.answer == surface.answer);
            if (block < 0)
                continue;
            check_surface(&map, block, &surface);
            check_surface(&map, block, &surfaces[i]);
            assert_true(y == surface.y && at.y == y && hit.point.y == y);
            assert_true(hit.normal.y == 1 && !hit.underside);
        }
        free_scene(&map);
    }
}

TEST(rays_agree_with_brute_force) {
    check_rays_by_brute_force(HOLM_STYLE_BLOCKS);
}

TEST(endless_rays_give_the_nearest_hit) {
    check_endless_rays(HOLM_STYLE_BLOCKS);
}

TEST(rays_with_no_length_or_no_numbers_end_at_once) {
    check_empty_and_broken_rays(HOLM_STYLE_BLOCKS);
}

/* Some end on the target. */
static holm_ray ray_through(holm_point at, double length, rng *random) {
    const double slants[] = {0, -0.0, 1e-10, -1e-10, 1e-3, 0.3, -0.7, 1, -1, 1, -1};
    double parts[3], onward = random_below(random, 3) ? 1 : 0;
    for (int i = 0; i < 3; i++)
        parts[i] = length * slants[random_below(random, (int)COUNT_OF(slants))];
    parts[random_below(random, 3)] = random_below(random, 2) ? length : -length;
    return (holm_ray){
        {at.x + parts[0], at.y + parts[1], at.z + parts[2]},
        {at.x - parts[0] * onward, at.y - parts[1] * onward, at.z - parts[2] * onward}};
}

/* A ray that starts clear of the surface, and above the base, is on one side until it hits. */
static void check_side(const scene *map, const holm_ray *ray, const holm_hit *hit) {
    double base = holm_describe(map->terrain).base + 1e-3, top = -INFINITY;
    holm_closest near;
    if (ray->from.y < base || hit->point.y < base ||
        holm_closest_point(map->terrain, ray->from, 1e-3, &near) == HOLM_HIT)
        return;
    holm_height(map->terrain, ray->from.x, ray->from.z, &top);
    assert_int_equal(hit->underside, ray->from.y < top);
    assert_true(facing(hit, ray) * (hit->underside ? 1 : -1) > 0);
}

static void aim_at_triangle(const scene *map, exact_triangle face, rng *random) {
    enum { COUNT = 18 };
    holm_ray rays[COUNT];
    holm_point targets[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const double shares[] = {0, 0.5, random_between(random, 0, 1)};
        vec at =
            plus(face.at[i % 3], minus(face.at[(i + 1) % 3], face.at[i % 3]), shares[i / 3 % 3]);
        targets[i] = (holm_point){(double)at.x, (double)at.y, (double)at.z};
        rays[i] =
            ray_through(targets[i], i < COUNT / 2 ? 700 : map->settings.spacing_x / 3, random);
    }
    const holm_hit *hits = cast_all_ways(map->terrain, rays, COUNT);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(hits[i].answer, HOLM_HIT);
        /* One that all but lies in a face is within the slack of it for a long way. */
        if (fabs(facing(&hits[i], &rays[i])) > 1e-6)
            assert_true(distance(rays[i].from, hits[i].point) <
                        distance(rays[i].from, targets[i]) + 1e-3);
        check_side(map, &rays[i], &hits[i]);
    }
}

TEST(no_ray_slips_through_a_vertex_or_an_edge) {
    for (int number = 0; number < SCENES; number++) {
        scene map = styled_scene(HOLM_STYLE_BLOCKS, number, NULL);
        rng random = {(uint64_t)number};
        int columns = map.settings.columns, count = columns * map.settings.rows;
        for (int i = 0; i < count && i < 40; i++) {
            int block = count <= 40 ? i : random_below(&random, count);
            for (int part = 0; part < HOLM_MAX_PARTS; part++) {
                if (scene_has_part(&map, block % columns, block / columns, part))
                    aim_at_triangle(&map,
                                    scene_triangle(&map, block % columns, block / columns, part),
                                    &random);
            }
        }
        free_scene(&map);
    }
}

static void assert_hit(holm_hit hit, holm_point point, holm_point normal, bool underside) {
    assert_int_equal(hit.answer, HOLM_HIT);
    assert_near(distance(hit.point, point), 0, 1e-9);
    assert_exactly(distance(hit.normal, normal), 0);
    assert_int_equal(hit.underside, underside);
}

TEST(walls_have_two_sides_and_go_down_to_the_base_and_there_is_no_bottom) {
    /* The base is far under the lowest sample. */
    const uint16_t samples[] = {0, 9, 9, 4};
    const uint8_t holes[] = {0, 0, 1, 0};
    holm_settings settings = {.style = HOLM_STYLE_BLOCKS,
                              .columns = 4,
                              .rows = 1,
                              .height_step = 1,
                              .height_offset = HOLM_ZERO_SAMPLE,
                              .skirt = 1e9};
    holm_terrain *row = holm_create(&(holm_terrain_def){settings, samples, .holes = holes}, NULL);
    const double base = holm_describe(row).base, z = 0.5;
    const holm_point east = {1, 0, 0}, west = {-1, 0, 0}, up = {0, 1, 0};
    assert_hit(cast(row, (holm_point){-5, 3, z}, (holm_point){9, 3, z}), (holm_point){1, 3, z},
               west, false);
    assert_hit(cast(row, (holm_point){0.5, -1, z}, (holm_point){9, -1, z}), (holm_point){2, -1, z},
               east, true);
    assert_hit(cast(row, (holm_point){2.5, base + 1, z}, (holm_point){1e30, base + 1, z}),
               (holm_point){3, base + 1, z}, west, false);
    assert_hit(cast(row, (holm_point){3.5, -1e30, z}, (holm_point){3.5, 9, z}),
               (holm_point){3.5, 4, z}, up, true);
    assert_int_equal(cast(row, (holm_point){-5, base - 1, z}, (holm_point){9, base - 1, z}).answer,
                     HOLM_MISS);
    assert_int_equal(cast(row, (holm_point){2.5, 1e30, z}, (holm_point){2.5, -1e30, z}).answer,
                     HOLM_MISS);
    assert_int_equal(cast(row, (holm_point){NAN, 0, 0}, (holm_point){0, 0, 0}).answer, HOLM_MISS);
    holm_hit deep = cast(row, (holm_point){2.5, 0, z}, (holm_point){2.5 + 5e6, -1e12, z});
    assert_near(distance(deep.point, (holm_point){3, -1e5, z}), 0, 1e-3);
    holm_destroy(row);
}

TEST(a_part_that_is_loaded_answers_as_the_whole_or_says_that_it_cannot) {
    int answered = 0, refused = 0;
    for (int number = 0; number < 6; number++) {
        scene map = plan_blocks(270, 9, number < 3 ? HILLS : NOISE, number % 3 * 0.1);
        build_scene(&map, NULL);
        buffer file = save_to_memory(map.terrain, NULL);
        holm_area area = {number % 2 ? 265 : 9, 0, number % 2 ? 266 : 10, 1};
        holm_terrain *part =
            holm_open_memory(file.bytes, file.size, &(holm_open_def){.area = &area}, NULL);
        rng random = {(uint64_t)number};
        for (int i = 0; i < 10000; i++) {
            holm_ray ray = random_ray(&map, &random);
            ray.from.x = 250 + fmod(ray.from.x, 12);
            holm_hit whole = cast(map.terrain, ray.from, ray.to), hit;
            holm_answer answer = holm_cast_ray(part, &ray, &hit), batched;
            holm_rays_blocked(part, &ray, &batched, 1);
            assert_int_equal(batched, answer);
            refused += answer == HOLM_NOT_LOADED;
            answered += answer == HOLM_HIT;
            if (answer != HOLM_NOT_LOADED)
                assert_true(answer == whole.answer && hit.fraction == whole.fraction &&
                            distance(hit.normal, whole.normal) == 0);
            double ys[2] = {0, 0};
            holm_height(map.terrain, ray.from.x, ray.from.z, &ys[0]);
            if (holm_height(part, ray.from.x, ray.from.z, &ys[1]) != HOLM_NOT_LOADED)
                assert_exactly(ys[1], ys[0]);
        }
        holm_destroy(part);
        free(file.bytes);
        free_scene(&map);
    }
    assert_true(answered > 10000 && refused > 10000);
}

TEST(rays_see_an_edit_as_on_a_terrain_built_afresh) {
    scene map = plan_blocks(259, 19, HILLS, 0.01);
    build_scene(&map, NULL);
    holm_terrain *edited = map.terrain;
    const uint16_t spike_and_pit[] = {60000, 100, 100, 60000};
    assert_true(holm_write_samples(edited, (holm_rect){255, 17, 2, 2}, spike_and_pit, NULL));
    for (int i = 0; i < 4; i++)
        map.samples[(17 + i / 2) * 259 + 255 + i % 2] = spike_and_pit[i];
    build_scene(&map, NULL);
    rng random = {1};
    for (int i = 0; i < 3000; i++) {
        holm_point from = random_point(&map, &random);
        holm_point to = {random_between(&random, 254, 258), random_between(&random, -270, 220),
                         random_between(&random, 16, 20)};
        assert_exactly(cast(edited, to, from).fraction, cast(map.terrain, to, from).fraction);
    }
    holm_destroy(edited);
    free_scene(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_point_gets_the_highest_block_that_it_is_on_and_so_does_a_ray_straight_down),
        cmocka_unit_test(rays_agree_with_brute_force),
        cmocka_unit_test(endless_rays_give_the_nearest_hit),
        cmocka_unit_test(rays_with_no_length_or_no_numbers_end_at_once),
        cmocka_unit_test(no_ray_slips_through_a_vertex_or_an_edge),
        cmocka_unit_test(walls_have_two_sides_and_go_down_to_the_base_and_there_is_no_bottom),
        cmocka_unit_test(a_part_that_is_loaded_answers_as_the_whole_or_says_that_it_cannot),
        cmocka_unit_test(rays_see_an_edit_as_on_a_terrain_built_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
