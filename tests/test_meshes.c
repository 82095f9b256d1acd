/* The shared patch mesh, and finished chunks. */
#include "triangles.h"

enum { MOST_VERTICES = 263 * 263, MOST_INDICES = 6 * MOST_VERTICES };

static float positions[MOST_VERTICES][3], normals[MOST_VERTICES][3], uvs[MOST_VERTICES][2];
static uint8_t colours[MOST_VERTICES][4];
static corner samples[MOST_VERTICES];
static uint32_t indices[MOST_INDICES];

static holm_mesh make_chunk(const holm_terrain *terrain, holm_chunk_def def) {
    holm_mesh mesh = {positions[0], normals[0],    colours[0],   uvs[0], &samples[0].column,
                      indices,      MOST_VERTICES, MOST_INDICES, 0,      0};
    assert_true(holm_make_chunk(terrain, &def, &mesh, NULL));
    return mesh;
}

static triangles chunk_triangles(const holm_terrain *terrain, holm_rect cells, int level) {
    holm_mesh mesh = make_chunk(terrain, (holm_chunk_def){.cells = cells, .level = level});
    triangles list = {0};
    for (size_t i = 0; i < mesh.index_count; i += 3)
        add_triangle(&list, samples[indices[i]], samples[indices[i + 1]], samples[indices[i + 2]]);
    return list;
}

static holm_rect random_cells(const scene *map, rng *random) {
    int columns = map->settings.columns - 1, rows = map->settings.rows - 1;
    holm_rect cells = {random_below(random, columns), random_below(random, rows), 0, 0};
    cells.columns = 1 + random_below(random, (int)fmin(columns - cells.column, 110));
    cells.rows = 1 + random_below(random, (int)fmin(rows - cells.row, 110));
    return cells;
}

/* An exact cover has all the unit edges of the outline, so any two levels share their borders. */
TEST(every_level_covers_its_patch_once_and_keeps_the_whole_border) {
    for (int size = 32; size <= 256; size *= 2) {
        for (holm_diagonal diagonal = 0; diagonal <= HOLM_DIAGONAL_ALTERNATING; diagonal++) {
            holm_settings settings = {.columns = 999, .rows = 999, .diagonal = diagonal};
            holm_patch_mesh mesh;
            assert_true(holm_make_patch_mesh(&(holm_patch_mesh_def){size, diagonal, false}, &mesh,
                                             NULL, NULL, NULL));
            assert_int_equal(size >> (mesh.level_count - 1), 8);
            for (int level = 0; level < mesh.level_count; level++) {
                triangles list = drawn_triangles(&settings, size, level, (corner){0, 0});
                assert_int_equal(list.count, mesh.levels[level].index_count);
                assert_exact_cover(&list, NULL, (holm_rect){0, 0, size, size});
                free(list.corners);
            }
        }
    }
}

TEST(a_distant_patch_costs_about_a_thousand_triangles) {
    holm_patch_mesh mesh;
    assert_true(holm_make_patch_mesh(NULL, &mesh, NULL, NULL, NULL));
    assert_int_equal(mesh.vertex_count, 257 * 257);
    assert_int_equal(mesh.levels[0].index_count, 6 * 256 * 256);
    assert_in_range(mesh.levels[1].index_count / 3, 2 * 128 * 128, 2 * 128 * 128 + 2048);
    assert_in_range(mesh.levels[2].index_count / 3, 2 * 64 * 64, 2 * 64 * 64 + 2048);
    assert_in_range(mesh.levels[mesh.level_count - 1].index_count / 3, 1024, 1200);
}

TEST(short_indices_equal_long_ones_and_never_wrap) {
    static uint16_t shorts[MOST_INDICES];
    holm_patch_mesh mesh;
    holm_error error;
    assert_true(holm_make_patch_mesh(&(holm_patch_mesh_def){.short_indices = true}, &mesh, NULL,
                                     shorts, NULL));
    assert_true(
        holm_make_patch_mesh(&(holm_patch_mesh_def){.size = 128}, &mesh, NULL, indices, NULL));
    for (size_t i = 0; i < mesh.index_count; i++)
        assert_int_equal(shorts[i], indices[i]);
    assert_false(holm_make_patch_mesh(&(holm_patch_mesh_def){.size = 256, .short_indices = true},
                                      &mesh, NULL, NULL, &error));
    assert_error(error, HOLM_ERROR_LIMIT, "66049 vertices");

    scene map = random_scene(10, NULL);
    holm_chunk_def def = {.cells = {100, 100, 128, 128}};
    size_t count = make_chunk(map.terrain, def).index_count;
    holm_mesh chunk = {.indices = shorts, .index_capacity = MOST_INDICES};
    def.short_indices = true;
    assert_true(holm_make_chunk(map.terrain, &def, &chunk, NULL));
    for (size_t i = 0; i < count; i++)
        assert_int_equal(shorts[i], indices[i]);
    def.cells = (holm_rect){0, 0, 256, 256};
    assert_false(holm_make_chunk(map.terrain, &def, &chunk, &error));
    assert_error(error, HOLM_ERROR_LIMIT, "16-bit");
    free_scene(&map);
}

TEST(chunks_cover_the_solid_cells_and_their_error_is_the_true_one) {
    rng random = {3};
    for (int number = 0; number < 120; number++) {
        scene map = random_scene(number % 3 ? 10 + 11 * number : number, NULL);
        holm_rect cells = random_cells(&map, &random);
        double errors[HOLM_MAX_LEVELS];
        for (int level = 0; level < HOLM_MAX_LEVELS; level++) {
            triangles list = chunk_triangles(map.terrain, cells, level);
            assert_exact_cover(&list, &map, cells);
            errors[level] = true_error(&list, &map);
            free(list.corners);
        }
        assert_near(errors[0], 0, 1e-9);
        for (int i = 0; i < 2 * HOLM_MAX_LEVELS; i++) {
            double limit = fmax(errors[i / 2] + (i & 1 ? 1e-6 : -1e-6), 0);
            int coarsest = HOLM_MAX_LEVELS - 1;
            while (errors[coarsest] > limit + 1e-9)
                coarsest--;
            holm_chunk_level chosen;
            assert_true(holm_choose_level(map.terrain, cells, limit, &chosen, NULL));
            assert_int_equal(chosen.level, coarsest);
            assert_near(chosen.error, errors[coarsest], 1e-8);
        }
        free_scene(&map);
    }
}

static void check_vertex(const scene *map, holm_point from, size_t i) {
    holm_point at = scene_vertex(map, samples[i].column, samples[i].row);
    assert_exactly(positions[i][0], (float)(at.x - from.x));
    assert_exactly(positions[i][1], (float)(at.y - from.y));
    assert_exactly(positions[i][2], (float)(at.z - from.z));
    assert_near(uvs[i][0], samples[i].column / (map->settings.columns - 1.0), 1e-7);
    assert_near(uvs[i][1], samples[i].row / (map->settings.rows - 1.0), 1e-7);
    holm_surface surface;
    assert_int_equal(holm_surface_at(map->terrain, at.x, at.z, &surface), HOLM_HIT);
    for (int k = 0; k < 3; k++)
        assert_near(colours[i][k], surface.colour[k] * 255, 0.501);
    assert_int_equal(colours[i][3], 255);
}

TEST(vertices_are_on_the_surface_with_its_colour) {
    rng random = {4};
    for (int number = 0; number < 40; number++) {
        scene map = random_scene(number, NULL);
        holm_chunk_def def = {random_cells(&map, &random), number % 4, scene_vertex(&map, 1, 1),
                              false};
        holm_mesh mesh = make_chunk(map.terrain, def);
        for (size_t i = 0; i < mesh.vertex_count; i++)
            check_vertex(&map, def.relative_to, i);
        free_scene(&map);
    }
}

TEST(a_slope_has_its_normal_at_every_vertex) {
    scene map = plan_scene((holm_settings){.columns = 9,
                                           .rows = 7,
                                           .spacing_x = 2,
                                           .spacing_z = 4,
                                           .height_step = 0.5,
                                           .layer_count = 1},
                           FLAT, 0, 1);
    for (int i = 0; i < 9 * 7; i++)
        map.samples[i] = (uint16_t)(1000 + 8 * (i % 9) - 16 * (i / 9)); /* slopes of 2 and −2 */
    build_scene(&map, NULL);
    assert_int_equal(make_chunk(map.terrain, (holm_chunk_def){.level = 0}).vertex_count, 9 * 7);
    for (int i = 0; i < 9 * 7; i++) {
        assert_near(normals[i][0], -2.0 / 3, 1e-7);
        assert_near(normals[i][1], 1.0 / 3, 1e-7);
        assert_near(normals[i][2], 2.0 / 3, 1e-7);
    }
    free_scene(&map);
}

TEST(a_border_has_the_same_normals_from_both_sides_or_none) {
    scene map =
        plan_scene((holm_settings){.columns = 400, .rows = 9, .layer_count = 2}, HILLS, 0, 1);
    build_scene(&map, NULL);
    float from_left[9][3];
    make_chunk(map.terrain, (holm_chunk_def){.cells = {255, 0, 1, 8}});
    for (int row = 0; row < 9; row++)
        memcpy(from_left[row], normals[2 * row + 1], sizeof *normals);
    make_chunk(map.terrain, (holm_chunk_def){.cells = {256, 0, 1, 8}});
    for (size_t row = 0; row < 9; row++)
        assert_same_bits(from_left[row], normals[2 * row]);

    buffer file = save_to_memory(map.terrain, NULL);
    holm_terrain *half = holm_open_memory(file.bytes, file.size,
                                          &(holm_open_def){.area = &(holm_area){0, 0, 9, 9}}, NULL);
    holm_error error;
    assert_false(
        holm_make_chunk(half, &(holm_chunk_def){.cells = {0, 0, 256, 8}}, &(holm_mesh){0}, &error));
    assert_error(error, HOLM_ERROR_NOT_LOADED, "column 256");
    holm_destroy(half);
    free(file.bytes);
    free_scene(&map);
}

TEST(a_wrong_chunk_is_refused_and_nothing_is_written) {
    ledger book = {0};
    holm_host host = ledger_host(&book);
    scene map = random_scene(2, &host);
    holm_mesh mesh = {.indices = indices, .index_capacity = 5};
    holm_error error;
    indices[0] = 77;
    assert_false(holm_make_chunk(map.terrain, NULL, &mesh, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "2040 indices");
    assert_false(holm_make_chunk(map.terrain, &(holm_chunk_def){.level = 6}, &mesh, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "level");
    assert_false(
        holm_make_chunk(map.terrain, &(holm_chunk_def){.cells = {9, 9, 9, 9}}, &mesh, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "not inside");
    assert_false(holm_make_chunk(NULL, NULL, &mesh, NULL));
    assert_false(holm_choose_level(map.terrain, (holm_rect){0}, NAN, &(holm_chunk_level){0}, NULL));
    book.fail_at = book.calls + 1;
    assert_false(holm_make_chunk(map.terrain, NULL, &mesh, &error));
    assert_error(error, HOLM_ERROR_MEMORY, "out of memory");
    assert_int_equal(indices[0] + mesh.index_count, 77);
    free_scene(&map);
    assert_int_equal(book.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_covers_its_patch_once_and_keeps_the_whole_border),
        cmocka_unit_test(a_distant_patch_costs_about_a_thousand_triangles),
        cmocka_unit_test(short_indices_equal_long_ones_and_never_wrap),
        cmocka_unit_test(chunks_cover_the_solid_cells_and_their_error_is_the_true_one),
        cmocka_unit_test(vertices_are_on_the_surface_with_its_colour),
        cmocka_unit_test(a_slope_has_its_normal_at_every_vertex),
        cmocka_unit_test(a_border_has_the_same_normals_from_both_sides_or_none),
        cmocka_unit_test(a_wrong_chunk_is_refused_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
