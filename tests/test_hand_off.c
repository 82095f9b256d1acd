/* Height fields for physics engines: in real Bullet, and by the others' documented layouts. */
#include "bullet_rays.h"
#include "support.h"

#include <float.h>

enum { RAYS = 1000 };

static float heights[300 * 300];

/* The first three have corners that alternate between +1 and −1 m. */
static scene make_scene(int number, double hole_share) {
    holm_settings settings = {.columns = 280,
                              .rows = 61,
                              .spacing_x = 0.8,
                              .spacing_z = 1.5,
                              .origin_x = number % 2 * 1e7,
                              .origin_z = -33,
                              .height_offset = 100,
                              .diagonal = (holm_diagonal)(number % 3),
                              .layer_count = 1};
    scene map = plan_scene(settings, HILLS, hole_share, (uint64_t)number);
    for (int i = 0; number < 3 && i < 280 * 61; i++)
        map.samples[i] = (i % 280 + i / 280) % 2 ? HOLM_ZERO_SAMPLE - 128 : HOLM_ZERO_SAMPLE + 128;
    for (int i = 0; hole_share > 0 && i < 9 * 7; i++)
        map.holes[(20 + i / 9) * 279 + 252 + i % 9] = 1;
    build_scene(&map, NULL);
    return map;
}

static holm_height_field_def make_def(const scene *map, holm_engine engine, int number) {
    holm_rect cells =
        number < 6 ? (holm_rect){0} : (holm_rect){230 + number % 4, 5, 40, 31 + number % 2};
    return (holm_height_field_def){engine, cells, scene_vertex(map, 200, 3), true};
}

/* Clear of the cells' edges and diagonals, where an engine's rounding decides. */
static holm_point point_in(const scene *map, holm_rect cells, rng *random) {
    holm_point at = scene_vertex(map, cells.column + random_below(random, cells.columns),
                                 cells.row + random_below(random, cells.rows));
    at.x += (random_below(random, 2) ? 0.35 : 0.65) * map->settings.spacing_x;
    at.z += (random_below(random, 2) ? 0.1 : 0.55) * map->settings.spacing_z;
    return at;
}

TEST(bullets_rays_agree_with_ours) {
    static holm_ray rays[RAYS], local[RAYS];
    double fractions[RAYS];
    rng random = {1};
    for (int number = 0; number < 18; number++) {
        scene map = make_scene(number, 0);
        holm_height_field_def def = make_def(&map, HOLM_BULLET, number);
        holm_height_field field;
        assert_true(holm_make_height_field(map.terrain, &def, &field, heights, NULL));
        holm_point origin = def.relative_to;
        for (int i = 0; i < RAYS; i++) {
            holm_point at = point_in(&map, number < 6 ? field.cells : def.cells, &random);
            holm_height(map.terrain, at.x, at.z, &at.y);
            double lean = i % 2 * random_between(&random, -0.2, 0.2);
            rays[i] = (holm_ray){{at.x + lean, at.y + 30, at.z - lean},
                                 {at.x - lean, at.y - 30, at.z + lean}};
            local[i] = (holm_ray){
                {rays[i].from.x - origin.x, rays[i].from.y - origin.y, rays[i].from.z - origin.z},
                {rays[i].to.x - origin.x, rays[i].to.y - origin.y, rays[i].to.z - origin.z}};
        }
        cast_in_bullet(&field, heights, local, fractions, RAYS);
        for (int i = 0; i < RAYS; i++) {
            holm_hit hit;
            assert_int_equal(holm_cast_ray(map.terrain, &rays[i], &hit), HOLM_HIT);
            assert_near(60 * fractions[i], 60 * hit.fraction, 1e-3);
        }
        free_scene(&map);
    }
}

/* As the engine has it, relative to its origin; NaN where it has no triangle. */
static double engine_height(holm_engine engine, const holm_height_field *field, double x,
                            double z) {
    double sine = 2 * field->rotation[1] * field->rotation[3],
           cosine = 1 - 2 * pow(field->rotation[1], 2);
    double u = ((x - field->position.x) * cosine - (z - field->position.z) * sine) / field->scale.x;
    double v = ((x - field->position.x) * sine + (z - field->position.z) * cosine) / field->scale.z;
    bool is_jolt = engine == HOLM_JOLT;
    u = is_jolt ? u : (u + 0.5) * (field->samples_x - 1);
    v = is_jolt ? v : (v + 0.5) * (field->samples_z - 1);
    if (u < 0 || v < 0 || u >= field->samples_x - 1 || v >= field->samples_z - 1)
        return NAN;
    double corners[2][2];
    for (int i = 0; i < 4; i++) {
        int column = (int)u + i % 2, row = (int)v + i / 2;
        float height =
            heights[is_jolt ? row * field->samples_x + column : column * field->samples_z + row];
        /* Mirrored, Rapier's diagonal is Jolt's. */
        corners[is_jolt ? i % 2 : 1 - i % 2][i / 2] = height == FLT_MAX ? NAN : height;
    }
    u = is_jolt ? u - floor(u) : 1 - (u - floor(u));
    v -= floor(v);
    return field->position.y + corners[0][0] * (1 - fmax(u, v)) + corners[1][1] * fmin(u, v) +
           (u > v ? corners[1][0] : corners[0][1]) * fabs(u - v);
}

TEST(jolt_and_rapier_get_their_layouts_and_all_that_differs_is_counted) {
    for (int number = 0; number < 24; number++) {
        if (number % 3 == HOLM_DIAGONAL_ALTERNATING)
            continue;
        scene map = make_scene(number % 12, 0.2);
        holm_height_field_def def =
            make_def(&map, number < 12 ? HOLM_JOLT : HOLM_RAPIER, number % 12);
        holm_height_field field;
        assert_true(holm_make_height_field(map.terrain, &def, &field, heights, NULL));
        uint64_t filled = 0, cut = 0;
        for (int i = 0; i < 2 * 279 * 60; i++) {
            int column = i / 2 % 279, row = i / 2 / 279;
            holm_point at = scene_vertex(&map, column, row);
            at.x += (i % 2 ? 0.8 : 0.2) * map.settings.spacing_x;
            at.z += 0.45 * map.settings.spacing_z;
            double y =
                def.relative_to.y + engine_height(def.engine, &field, at.x - def.relative_to.x,
                                                  at.z - def.relative_to.z);
            if (column < field.cells.column || column >= field.cells.column + field.cells.columns ||
                row < field.cells.row || row >= field.cells.row + field.cells.rows)
                assert_true(isnan(y));
            else if (holm_height(map.terrain, at.x, at.z, &at.y) == HOLM_HIT)
                assert_near(y, at.y, 1e-4);
            else
                ++*(isnan(y) ? &cut : &filled);
        }
        assert_int_equal(filled, field.filled_triangles);
        assert_true(def.engine == HOLM_JOLT ? cut >= 2 * 9 * 7 - 2 : cut == 0);
        free_scene(&map);
    }
}

TEST(what_an_engine_cannot_represent_is_refused_by_name) {
    scene holed = make_scene(3, 0.01), alternating = make_scene(5, 0);
    const char *const words[] = {"Jolt's height field cuts holes by sample",
                                 "Bullet's height field takes no holes",
                                 "Rapier's height field takes no holes"};
    for (holm_engine engine = HOLM_JOLT; engine <= HOLM_RAPIER; engine++) {
        holm_height_field_def def = {.engine = engine};
        holm_height_field field;
        holm_error error;
        assert_false(holm_make_height_field(holed.terrain, &def, &field, NULL, &error));
        assert_error(error, HOLM_ERROR_LIMIT, words[engine]);
        assert_int_equal(holm_make_height_field(alternating.terrain, &def, &field, NULL, &error),
                         engine == HOLM_BULLET);
        if (engine != HOLM_BULLET)
            assert_error(error, HOLM_ERROR_LIMIT, "cannot alternate");
    }
    free_scene(&holed);
    free_scene(&alternating);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bullets_rays_agree_with_ours),
        cmocka_unit_test(jolt_and_rapier_get_their_layouts_and_all_that_differs_is_counted),
        cmocka_unit_test(what_an_engine_cannot_represent_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
