#include "brute_force.h"
#include "support.h"

enum { SCENES = 143, POINTS = 400 };

static int nearest_cell(double cells, int samples) {
    return (int)fmin(fmax(floor(cells), 0), samples - 2);
}

static const uint8_t *weights_at(const scene *map, double x, double z) {
    int column = nearest_cell(x, map->settings.columns), row = nearest_cell(z, map->settings.rows);
    return &map->weights[(ptrdiff_t)(row * (map->settings.columns - 1) + column) *
                         map->settings.layer_count];
}

static void check_paint(const scene *map, holm_point point, const holm_surface *surface) {
    const holm_settings *settings = &map->settings;
    double x = (point.x - settings->origin_x) / settings->spacing_x;
    double z = (point.z - settings->origin_z) / settings->spacing_z;
    const uint8_t *own = weights_at(map, x, z);
    for (int layer = 0; layer < settings->layer_count; layer++)
        assert_true(own[surface->material] >= own[layer] + (layer < surface->material));
    for (int channel = 0; channel < 3; channel++) {
        double sum = 0;
        for (int corner = 0; corner < 4; corner++) {
            double centre_x = floor(x - 0.5) + 0.5 + (corner & 1),
                   centre_z = floor(z - 0.5) + 0.5 + (corner >> 1);
            double share = (1 - fabs(x - centre_x)) * (1 - fabs(z - centre_z));
            for (int layer = 0; layer < settings->layer_count; layer++)
                sum += share * weights_at(map, centre_x, centre_z)[layer] *
                       (settings->layers[layer].colour >> (16 - 8 * channel) & 0xff);
        }
        assert_near(surface->colour[channel], sum / 255 / 255, 1e-6);
    }
}

/* Gives whether the point was clearly inside a triangle. */
static bool check_point(const scene *map, holm_point point, const holm_surface *surface) {
    const double top = 2000, bottom = -1000;
    reference truth =
        brute_force(map, (holm_ray){{point.x, top, point.z}, {point.x, bottom, point.z}});
    assert_int_equal(surface->answer, truth.generous.hit ? HOLM_HIT : HOLM_MISS);
    if (truth.generous.hit)
        assert_near(surface->y, top + (bottom - top) * truth.generous.fraction,
                    map->settings.height_step / 500);
    if (!truth.strict.hit)
        return false;
    holm_point normal = truth.strict.normal;
    assert_near(surface->normal.x, normal.x, 1e-9);
    assert_near(surface->normal.y, normal.y, 1e-9);
    assert_near(surface->normal.z, normal.z, 1e-9);
    assert_near(surface->slope, hypot(normal.x, normal.z) / normal.y, 1e-9 * (1 + surface->slope));
    check_paint(map, point, surface);
    return true;
}

TEST(points_agree_with_brute_force_singly_and_in_batches) {
    int inside = 0;
    for (int number = 0; number < SCENES; number++) {
        scene map = random_scene(number, &(holm_host){.baseline_cpu = number % 5 == 0});
        rng random = {(uint64_t)number};
        holm_point points[POINTS], batch[POINTS];
        holm_answer answers[POINTS];
        holm_surface surfaces[POINTS];
        size_t count = POINTS - (size_t)number;
        for (size_t i = 0; i < count; i++) {
            /* Long runs that are all ground are what a batch takes its quick way on. */
            int tries = i < count / 2 ? 20 : 1;
            do
                batch[i] = points[i] = random_point(&map, &random);
            while (--tries &&
                   holm_height(map.terrain, points[i].x, points[i].z, &(double){0}) != HOLM_HIT);
        }
        holm_heights(map.terrain, batch, answers, count);
        holm_surfaces(map.terrain, points, surfaces, count);
        for (size_t i = 0; i < count; i++) {
            holm_surface surface;
            assert_int_equal(holm_height(map.terrain, points[i].x, points[i].z, &points[i].y),
                             answers[i]);
            assert_same_bits(points[i], batch[i]);
            assert_int_equal(holm_surface_at(map.terrain, points[i].x, points[i].z, &surface),
                             answers[i]);
            assert_memory_equal(&surface, &surfaces[i],
                                offsetof(holm_surface, colour) + sizeof surface.colour);
            assert_exactly(surface.y, answers[i] == HOLM_HIT ? points[i].y : 0);
            inside += check_point(&map, points[i], &surface);
        }
        free_scene(&map);
    }
    assert_true(inside > SCENES * POINTS / 3);
}

TEST(a_checkerboard_follows_the_diagonal_and_is_not_bilinear) {
    const float heights[] = {1, -1, 1, -1, 1, -1};
    const double centres[][2] = {{1, -1}, {-1, 1}, {1, 1}};
    for (int diagonal = 0; diagonal < 3; diagonal++) {
        holm_settings settings = {
            .columns = 3, .rows = 2, .height_step = 1, .diagonal = (holm_diagonal)diagonal};
        holm_terrain *terrain =
            holm_create(&(holm_terrain_def){settings, .heights = heights}, NULL);
        for (int cell = 0; cell < 2; cell++) {
            double y, x = cell + 0.5;
            holm_hit hit;
            holm_height(terrain, x, 0.5, &y);
            holm_cast_ray(terrain, &(holm_ray){{x, 5, 0.5}, {x, -5, 0.5}}, &hit);
            assert_exactly(y, centres[diagonal][cell]);
            assert_exactly(hit.point.y, y);
        }
        holm_destroy(terrain);
    }
}

TEST(the_edge_is_ground_and_the_next_number_is_not) {
    for (int number = 0; number < SCENES; number++) {
        scene map = random_scene(number, NULL);
        int columns = map.settings.columns, rows = map.settings.rows;
        for (int corner = 0; corner < 4; corner++) {
            int right = corner & 1, down = corner >> 1;
            holm_point at = scene_vertex(&map, right * (columns - 1), down * (rows - 1));
            double y = NAN;
            bool solid = scene_has_ground(&map, right * (columns - 2), down * (rows - 2));
            assert_int_equal(holm_height(map.terrain, at.x, at.z, &y), solid);
            assert_true(!solid || fabs(y - at.y) < map.settings.height_step / 500);
            double beyond_x = at.x == 0 ? -1e-300 : nextafter(at.x, right ? INFINITY : -INFINITY);
            double beyond_z = at.z == 0 ? -1e-300 : nextafter(at.z, down ? INFINITY : -INFINITY);
            assert_int_equal(holm_height(map.terrain, beyond_x, at.z, &y), HOLM_MISS);
            assert_int_equal(holm_height(map.terrain, at.x, beyond_z, &y), HOLM_MISS);
        }
        free_scene(&map);
    }
}

TEST(heights_and_rays_agree_on_a_holes_outline) {
    scene map =
        plan_scene((holm_settings){.columns = 260, .rows = 5, .spacing_x = 0.3, .origin_x = -7.1},
                   HILLS, 0, 1);
    map.holes[2 * 259 + 256] = 1;
    build_scene(&map, NULL);
    const double offsets[] = {-0.5, -1e-6, 0, 1e-6, 0.25, 0.5, 1 - 1e-6, 1, 1 + 1e-6, 1.5};
    for (size_t i = 0; i < COUNT_OF(offsets) * COUNT_OF(offsets); i++) {
        double across = offsets[i % COUNT_OF(offsets)], down = offsets[i / COUNT_OF(offsets)], y;
        double x = -7.1 + (256 + across) * 0.3, z = (2 + down) * 0.3;
        bool ground = across <= 0 || across >= 1 || down <= 0 || down >= 1;
        assert_int_equal(holm_height(map.terrain, x, z, &y), ground);
        assert_int_equal(holm_ray_blocked(map.terrain, &(holm_ray){{x, 999, z}, {x, -999, z}}),
                         ground);
    }
    free_scene(&map);
}

TEST(heights_are_true_on_both_sides_of_zero) {
    const float heights[] = {-10, 0, 30, -10, 0, 30};
    holm_settings settings = {.columns = 3,
                              .rows = 2,
                              .spacing_x = 50,
                              .origin_x = -50,
                              .origin_z = -50,
                              .height_step = 1};
    holm_terrain *terrain = holm_create(&(holm_terrain_def){settings, .heights = heights}, NULL);
    holm_point points[] = {{-50, 0, -1}, {-25, 0, -1},  {-0.5, 0, -1},
                           {0, 0, -0.0}, {49.9, 0, -1}, {50, 0, -1}};
    const double expected[] = {-10, -5, -0.1, 0, 29.94, 30};
    holm_heights(terrain, points, NULL, COUNT_OF(points));
    for (size_t i = 0; i < COUNT_OF(points); i++)
        assert_near(points[i].y, expected[i], 1e-10);
    holm_destroy(terrain);
}

TEST(what_is_not_finite_misses) {
    scene map = random_scene(2, NULL);
    const double odd[] = {NAN, -NAN, INFINITY, -INFINITY, 1e308, -1e308};
    holm_point points[48];
    holm_answer answers[48];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = i % 2 ? (holm_point){odd[i / 2 % 6], 7, 1} : (holm_point){1, 7, odd[i / 2 % 6]};
    holm_heights(map.terrain, points, answers, COUNT_OF(points));
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        holm_surface surface;
        assert_int_equal(answers[i], HOLM_MISS);
        assert_exactly(points[i].y, 7);
        assert_int_equal(holm_surface_at(map.terrain, points[i].x, points[i].z, &surface),
                         HOLM_MISS);
    }
    holm_heights(map.terrain, NULL, NULL, 0);
    holm_surfaces(map.terrain, NULL, NULL, 0);
    free_scene(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_agree_with_brute_force_singly_and_in_batches),
        cmocka_unit_test(a_checkerboard_follows_the_diagonal_and_is_not_bilinear),
        cmocka_unit_test(the_edge_is_ground_and_the_next_number_is_not),
        cmocka_unit_test(heights_and_rays_agree_on_a_holes_outline),
        cmocka_unit_test(heights_are_true_on_both_sides_of_zero),
        cmocka_unit_test(what_is_not_finite_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
