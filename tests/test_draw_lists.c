/* Cameras, draw lists, and the changes that they follow. */
#include "triangles.h"

static holm_camera make_camera(holm_camera_def def) {
    holm_camera camera;
    def.width = def.width ? def.width : 640;
    def.height = def.height ? def.height : 360;
    assert_true(holm_make_camera(&def, &camera, NULL));
    return camera;
}

/* In pixels. False if it is out of view. */
static bool project(const holm_camera *camera, holm_point at, double pixel[2]) {
    double clip[4];
    for (int i = 0; i < 4; i++) {
        const float *row = camera->view_projection + i;
        clip[i] = row[0] * (at.x - camera->position.x) + row[4] * (at.y - camera->position.y) +
                  row[8] * (at.z - camera->position.z) + row[12];
    }
    pixel[0] = (1 + clip[0] / clip[3]) * camera->width / 2;
    pixel[1] = (1 - clip[1] / clip[3]) * camera->height / 2;
    return fmax(fabs(clip[0]), fmax(fabs(clip[1]), fabs(clip[2]))) < clip[3];
}

static holm_camera random_camera(const scene *map, rng *random) {
    holm_camera_def def = {.position = random_point(map, random),
                           .target = random_point(map, random),
                           .field_of_view = random_between(random, 10, 120)};
    def.position.y += random_between(random, 1, 300) * map->settings.spacing_x;
    if (!random_below(random, 4)) {
        def.map_height = random_between(random, 10, 400) * map->settings.spacing_x;
        def.far_distance = 1e5;
    }
    return make_camera(def);
}

static const holm_draw *find_draw(holm_draw_list list, int column, int row) {
    for (int i = 0; i < list.count; i++) {
        if (list.draws[i].column == column && list.draws[i].row == row)
            return &list.draws[i];
    }
    return NULL;
}

TEST(a_cameras_rays_go_through_their_pixels) {
    scene map = random_scene(3, NULL);
    rng random = {1};
    for (int i = 0; i < 200; i++) {
        holm_camera camera = random_camera(&map, &random);
        double x = random_between(&random, 1, 639), y = random_between(&random, 1, 359), pixel[2];
        holm_ray ray = holm_camera_ray(&camera, x, y, 500);
        assert_true(project(&camera, ray.to, pixel));
        assert_near(pixel[0], x, 1e-4);
        assert_near(pixel[1], y, 1e-4);
        assert_near(
            hypot(hypot(ray.to.x - ray.from.x, ray.to.y - ray.from.y), ray.to.z - ray.from.z), 500,
            1e-6);
    }
    free_scene(&map);
}

TEST(a_camera_has_x_to_the_right_and_its_field_of_view) {
    double pixel[2];
    holm_camera level = make_camera((holm_camera_def){.target = {0, 0, -1}, .field_of_view = 90});
    assert_true(project(&level, (holm_point){5, 5, -10}, pixel));
    assert_near(pixel[0], 320 + 90, 1e-4);
    assert_near(pixel[1], 90, 1e-4);
    holm_camera map =
        make_camera((holm_camera_def){.target = {0, -1, 0}, .map_height = 36, .far_distance = 99});
    assert_true(project(&map, (holm_point){1, -50, 2}, pixel));
    assert_near(pixel[0], 330, 1e-4);
    assert_near(pixel[1], 200, 1e-4);
    holm_error error;
    assert_false(holm_make_camera(&(holm_camera_def){.width = 9, .height = 9}, &map, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "apart");
}

static void check_vertex(const scene *map, const holm_camera *camera, holm_draw_list list, int size,
                         corner at, double limit) {
    holm_point point = scene_vertex(map, at.column, at.row);
    double pixel[2], moved[2];
    if (!project(camera, point, pixel))
        return;
    const holm_draw *draw = find_draw(list, at.column / size * size, at.row / size * size);
    assert_non_null(draw);
    const double relative[] = {point.x - camera->position.x, point.y - camera->position.y,
                               point.z - camera->position.z};
    const int whole[] = {at.column, map->samples[at.row * map->settings.columns + at.column],
                         at.row};
    const double units[] = {map->settings.spacing_x, map->settings.height_step,
                            map->settings.spacing_z};
    for (int i = 0; i < 3; i++) {
        double slack = 1e-6 * (1 + fabs(relative[i]));
        assert_true(relative[i] >= draw->low[i] - slack && relative[i] <= draw->high[i] + slack);
        assert_near(list.anchor_position[i] + (whole[i] - list.anchor[i]) * units[i], relative[i],
                    slack + 1e-6 * fabs((double)list.anchor_position[i]));
    }
    point.y += draw->error;
    if (project(camera, point, moved))
        assert_true(hypot(moved[0] - pixel[0], moved[1] - pixel[1]) <= limit * 1.001);
}

TEST(what_is_in_view_is_drawn_within_the_pixel_error) {
    rng random = {2};
    int coarse = 0, culled = 0;
    for (int number = 0; number < 44; number++) {
        scene map = random_scene(number % 2 ? number : 10 + 11 * number, NULL);
        int size = 32 << number / 2 % 4, columns = map.settings.columns - 1;
        holm_lod *lod = holm_create_lod(map.terrain, &(holm_lod_def){size}, NULL);
        for (int view = 0; view < 20; view++) {
            holm_camera camera = random_camera(&map, &random);
            double limit = random_between(&random, 0.5, 30);
            holm_draw_list list = holm_list_draws(lod, &camera, limit);
            for (int i = 0, level = 0; level < HOLM_MAX_LEVELS; level++) {
                for (int k = 0; k < list.level_counts[level]; k++)
                    assert_int_equal(list.draws[i++].level, level);
            }
            coarse += list.count - list.level_counts[0];
            culled += !find_draw(list, 0, 0);
            for (int i = 0; i < 500; i++)
                check_vertex(&map, &camera, list, size,
                             (corner){random_below(&random, columns),
                                      random_below(&random, map.settings.rows - 1)},
                             limit);
        }
        holm_destroy_lod(lod);
        free_scene(&map);
    }
    assert_true(coarse > 1000 && culled > 200);
}

/* Twice the area. A clamped patch need not keep its cut sides' vertices, as nothing meets them. */
static long covered_area(const triangles *list) {
    triangles copy = {0};
    long area = 0;
    for (const corner *at = list->corners; at < list->corners + list->count; at += 3) {
        long each = add_triangle(&copy, at[0], at[1], at[2]);
        assert_true(each > 0);
        area += each;
    }
    free(copy.corners);
    return area;
}

TEST(a_draws_error_is_the_true_one_and_the_last_patch_ends_at_the_edge) {
    int seen[HOLM_MAX_LEVELS] = {0};
    for (int number = 0; number < 24; number++) {
        int size = number < 3 ? 256 : 32 << number % 3, columns = 2 + size + number * 7 % size;
        scene map =
            plan_scene((holm_settings){.columns = columns,
                                       .rows = 3 + (number * 23 + 70) % 100,
                                       .diagonal = (holm_diagonal)((number + number / 3) % 3),
                                       .layer_count = 1},
                       number % 4 == 3 ? CLIFFS : HILLS, 0, (uint64_t)number);
        build_scene(&map, NULL);
        holm_lod *lod = holm_create_lod(map.terrain, &(holm_lod_def){size}, NULL);
        holm_camera camera =
            make_camera((holm_camera_def){.position = {0, 300, 3000}, .target = {0, 0, 0}});
        for (int doubling = 0, checked = 0; doubling < 20; doubling++) {
            holm_draw_list list = holm_list_draws(lod, &camera, ldexp(0.01, doubling));
            for (int i = 0; i < 2; i++) {
                const holm_draw *draw = find_draw(list, i * size, 0);
                if (checked & 1 << (2 * draw->level + i))
                    continue;
                checked |= 1 << (2 * draw->level + i);
                seen[draw->level]++;
                triangles drawn =
                    drawn_triangles(&map.settings, size, draw->level, (corner){i * size, 0});
                assert_exactly((double)covered_area(&drawn),
                               2 * fmin(columns - 1 - i * size, size) *
                                   fmin(map.settings.rows - 1, size));
                assert_near(draw->error, true_error(&drawn, &map), 1e-6 * (1 + draw->error));
                free(drawn.corners);
            }
        }
        holm_destroy_lod(lod);
        free_scene(&map);
    }
    for (int level = 0; level < HOLM_MAX_LEVELS; level++)
        assert_true(seen[level] > 0);
}

TEST(a_peak_whose_top_alone_is_in_view_is_drawn_after_an_edit) {
    holm_terrain *terrain = holm_create(
        &(holm_terrain_def){.settings = {.columns = 600, .rows = 600, .height_step = 0.02}}, NULL);
    holm_lod *lod = holm_create_lod(terrain, NULL, NULL);
    holm_camera camera = make_camera((holm_camera_def){
        .position = {300, 495, 0}, .target = {300, 499, 300}, .field_of_view = 5});
    assert_int_equal(holm_list_draws(lod, &camera, 1).count, 0);
    uint16_t peak = HOLM_ZERO_SAMPLE + 25000;
    assert_true(holm_write_samples(terrain, (holm_rect){301, 303, 1, 1}, &peak, NULL));
    holm_draw_list list = holm_list_draws(lod, &camera, 1);
    assert_int_equal(list.count, 1);
    assert_int_equal(list.draws[0].column + list.draws[0].row + list.draws[0].level, 512);
    assert_near(list.draws[0].high[1], 5, 1e-4);
    camera.position.x = NAN;
    assert_int_equal(holm_list_draws(lod, &camera, 1).count, 0);
    holm_destroy_lod(lod);
    holm_destroy(terrain);
}

static bool is_reported(const holm_change *changes, size_t count, int column, int row,
                        uint32_t changed) {
    for (const holm_change *at = changes; at < changes + count; at++) {
        if (at->changed & changed && column >= at->cells.column && row >= at->cells.row &&
            column < at->cells.column + at->cells.columns && row < at->cells.row + at->cells.rows)
            return true;
    }
    return false;
}

TEST(changes_cover_every_edit_since_any_revision) {
    enum { EDITS = 60 };
    holm_terrain *terrain =
        holm_create(&(holm_terrain_def){.settings = {.columns = 600, .rows = 300}}, NULL);
    holm_change changes[64], edits[EDITS];
    assert_int_equal(holm_changes_since(terrain, 0, changes, 1), 2);
    assert_memory_equal(&changes[0].cells, &((holm_rect){0, 0, 599, 256}), sizeof(holm_rect));
    uint64_t revisions[EDITS];
    rng random = {5};
    for (int i = 0; i < EDITS; i++) {
        static const uint16_t zeros[400];
        holm_rect rect = {240 + random_below(&random, 30), 240 + random_below(&random, 30), 7, 5};
        revisions[i] = holm_revision(terrain);
        edits[i] = (holm_change){rect, 1u << i % 3};
        if (edits[i].changed == HOLM_CHANGED_HEIGHTS) {
            assert_true(holm_write_samples(terrain, rect, zeros, NULL));
            edits[i].cells = (holm_rect){rect.column - 1, rect.row - 1, 8, 6};
        } else if (edits[i].changed == HOLM_CHANGED_HOLES) {
            assert_true(holm_write_holes(terrain, rect, (const uint8_t *)zeros, NULL));
        } else {
            assert_true(holm_write_weights(terrain, rect, (const uint8_t *)zeros, NULL));
        }
        size_t count = holm_changes_since(terrain, revisions[i], changes, COUNT_OF(changes));
        int area = 0;
        for (size_t k = 0; k < count; k++)
            area += changes[k].cells.columns * changes[k].cells.rows;
        assert_int_equal(area, edits[i].cells.columns * edits[i].cells.rows);
    }
    for (int since = 0; since < EDITS; since++) {
        size_t count = holm_changes_since(terrain, revisions[since], changes, COUNT_OF(changes));
        for (const holm_change *edit = edits + since; edit < edits + EDITS; edit++) {
            holm_rect cells = edit->cells;
            for (int k = 0; k < cells.columns * cells.rows; k++)
                assert_true(is_reported(changes, count, cells.column + k % cells.columns,
                                        cells.row + k / cells.columns, edit->changed));
        }
        assert_false(is_reported(changes, count, 550, 10, 7));
    }
    assert_int_equal(holm_changes_since(terrain, holm_revision(terrain), NULL, 0), 0);
    holm_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cameras_rays_go_through_their_pixels),
        cmocka_unit_test(a_camera_has_x_to_the_right_and_its_field_of_view),
        cmocka_unit_test(what_is_in_view_is_drawn_within_the_pixel_error),
        cmocka_unit_test(a_draws_error_is_the_true_one_and_the_last_patch_ends_at_the_edge),
        cmocka_unit_test(a_peak_whose_top_alone_is_in_view_is_drawn_after_an_edit),
        cmocka_unit_test(changes_cover_every_edit_since_any_revision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
