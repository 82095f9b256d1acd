#include "area_checks.h"

#include "exact.h"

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
static void check_edge_of_slope(const scene *map, exact_triangle face, int edge, bool is_sharp) {
    vec up = normal_of(face);
    vec middle = plus(face.at[edge], minus(face.at[(edge + 1) % 3], face.at[edge]), 0.5L);
    vec beyond = plus(middle, minus(middle, face.at[(edge + 2) % 3]), 0.125L);
    double y = -INFINITY, step = map->settings.height_step;
    holm_height(map->terrain, (double)beyond.x, (double)beyond.z, &y);
    if (fabsl(y - beyond.y) < step / 20 || fabsl(y - beyond.y) * up.y / sqrtl(dot(up, up)) > 1e-5)
        assert_int_equal(is_sharp, y < beyond.y - step / 20);
}

static bool is_in_block(const scene *map, vec at) {
    const holm_settings *settings = &map->settings;
    int column = (int)floorl((at.x - settings->origin_x) / settings->spacing_x);
    int row = (int)floorl((at.z - settings->origin_z) / settings->spacing_z);
    return at.y < scene_level(map, column, row) && at.y > holm_describe(map->terrain).base;
}

/* On blocks, if there is air just beyond its higher end, on both sides of the triangle's plane. */
static void check_edge_of_block(const scene *map, exact_triangle face, int edge, bool is_sharp) {
    long double hair = map->settings.height_step / 8;
    vec from = face.at[edge], to = face.at[(edge + 1) % 3], out = normal_of(face);
    vec along = from.y > to.y ? minus(to, from) : minus(from, to),
        away = cross(minus(to, from), out);
    vec beyond = plus(from.y > to.y ? from : to, along, 2 * hair / sqrtl(dot(along, along)));
    bool is_diagonal = (along.x != 0) + (along.y != 0) + (along.z != 0) > 1;
    beyond = plus(beyond, away, hair / sqrtl(dot(away, away)));
    hair /= sqrtl(dot(out, out));
    assert_int_equal(is_sharp, !is_diagonal && !is_in_block(map, plus(beyond, out, hair)) &&
                                   !is_in_block(map, plus(beyond, out, -hair)));
}

static void check_triangle(const scene *map, const holm_triangle *found) {
    exact_triangle face = scene_triangle(map, found->column, found->row, found->part);
    for (int i = 0; i < 3; i++) {
        vec apart = minus(face.at[i], to_vec(found->corners[i]));
        assert_near((double)dot(apart, apart), 0, 1e-16);
        (has_blocks(map) ? check_edge_of_block : check_edge_of_slope)(map, face, i,
                                                                      found->sharp_edges >> i & 1);
    }
}

void check_triangles_in_boxes(holm_style style) {
    static holm_triangle found[8000];
    rng random = {1};
    size_t total = 0;
    for (int number = 0; number < 55; number++) {
        scene map = styled_scene(style, number, NULL);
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
            int parts = parts_of_cell(&map), columns = scene_cells(&map).columns;
            for (int k = 0; k < parts * columns * scene_cells(&map).rows; k++) {
                int part = k % parts, column = k / parts % columns, row = k / parts / columns,
                    times = 0;
                if (is_far(box.min.x, box.max.x, settings->origin_x, settings->spacing_x, column) ||
                    is_far(box.min.z, box.max.z, settings->origin_z, settings->spacing_z, row) ||
                    !scene_has_part(&map, column, row, part))
                    continue;
                for (size_t n = 0; n < count; n++)
                    times +=
                        found[n].column == column && found[n].row == row && found[n].part == part;
                exact_triangle face = scene_triangle(&map, column, row, part);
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

void check_footprints(holm_style style) {
    rng random = {2};
    for (int number = 0; number < 55; number++) {
        scene map = styled_scene(style, number, NULL);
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
