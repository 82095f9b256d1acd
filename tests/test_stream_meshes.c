/* Chunks, textures and draw lists of endless and streamed terrain, against bounded copies. */
#include "support.h"

#include <holm/stream.h>
#include <holm/zones.h>

enum { SIDE = 128, MOST_VERTICES = (SIDE + 1) * (SIDE + 1), MARGIN = 32 };

/* Corners of four patches: at the origin, west of it, 10,000 km out and at the last. */
static const int PLACES[][2] = {
    {0, 0}, {-512, 256}, {10000128, -9999872}, {-1073741312, 1073741312}};

static holm_terrain *make_world(uint64_t budget, holm_host host) {
    holm_cache_def cache = {.budget = budget};
    holm_terrain *world = holm_generate(
        &(holm_generate_def){.seed = 1, .is_endless = true, .cache = &cache, .host = host}, NULL);
    assert_non_null(world);
    return world;
}

static void load_cell(holm_terrain *world, int column, int row) {
    assert_true(holm_load_area(world, (holm_area){column, row, column, row}, NULL));
}

/* Holes, a layer and a zone, all across the corner. */
static void edit_around(holm_terrain *world, int column, int row) {
    uint8_t holes[9 * 7], weights[6 * 5 * HOLM_MAX_LAYERS];
    for (size_t i = 0; i < sizeof holes; i++)
        holes[i] = i % 4 != 0;
    memset(weights, 9, sizeof weights);
    holm_editor *editor = holm_create_editor(world, NULL, NULL);
    holm_zone zone = {1, HOLM_ZONE_CIRCLE, column + 15, row - 3, .radius = 9, .height = 77};
    assert_true(holm_write_holes(world, (holm_rect){column - 5, row - 3, 9, 7}, holes, NULL));
    assert_true(holm_write_weights(world, (holm_rect){column - 2, row + 8, 6, 5}, weights, NULL));
    assert_true(holm_add_zones(editor, &zone, 1, NULL, NULL));
    holm_destroy_editor(editor);
}

typedef struct {
    float positions[MOST_VERTICES][3], normals[MOST_VERTICES][3], uvs[MOST_VERTICES][2];
    uint8_t colours[MOST_VERTICES][4];
    int32_t samples[MOST_VERTICES][2];
    uint32_t indices[6 * MOST_VERTICES];
    holm_mesh mesh;
} chunk;

static void make_chunk(const holm_terrain *terrain, holm_chunk_def def, chunk *made) {
    made->mesh = (holm_mesh){made->positions[0],
                             made->normals[0],
                             made->colours[0],
                             made->uvs[0],
                             made->samples[0],
                             made->indices,
                             .vertex_capacity = MOST_VERTICES,
                             .index_capacity = COUNT_OF(made->indices)};
    assert_true(holm_make_chunk(terrain, &def, &made->mesh, NULL));
}

static void compare_chunks(const holm_terrain *world, const holm_terrain *copy, holm_rect copied,
                           holm_rect cells, int level) {
    static chunk ours, theirs;
    holm_rect local = {cells.column - copied.column, cells.row - copied.row, cells.columns,
                       cells.rows};
    holm_point from = {cells.column + 0.25, 3, cells.row};
    make_chunk(world, (holm_chunk_def){cells, level, from, false}, &ours);
    make_chunk(copy, (holm_chunk_def){local, level, from, false}, &theirs);
    size_t count = theirs.mesh.vertex_count;
    assert_int_equal(ours.mesh.vertex_count, count);
    assert_int_equal(ours.mesh.index_count, theirs.mesh.index_count);
    assert_memory_equal(ours.indices, theirs.indices, ours.mesh.index_count * sizeof(uint32_t));
    assert_memory_equal(ours.positions, theirs.positions, count * sizeof *ours.positions);
    assert_memory_equal(ours.normals, theirs.normals, count * sizeof *ours.normals);
    assert_memory_equal(ours.colours, theirs.colours, count * sizeof *ours.colours);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(ours.samples[i][0], theirs.samples[i][0] + copied.column);
        assert_near(ours.uvs[i][0] * (double)cells.columns, ours.samples[i][0] - cells.column,
                    1e-4);
        assert_near(ours.uvs[i][1] * (double)cells.rows, ours.samples[i][1] - cells.row, 1e-4);
    }
    holm_chunk_level chosen[2];
    assert_true(holm_choose_level(world, cells, ldexp(0.05, level), &chosen[0], NULL));
    assert_true(holm_choose_level(copy, local, ldexp(0.05, level), &chosen[1], NULL));
    assert_int_equal(chosen[0].level, chosen[1].level);
    assert_exactly(chosen[0].error, chosen[1].error);
}

static void compare_textures(const holm_terrain *world, const holm_terrain *copy, holm_rect copied,
                             holm_rect cells) {
    static uint8_t ours[4 * SIDE * SIDE], theirs[4 * SIDE * SIDE];
    const holm_texture_def defs[] = {
        {.map = HOLM_MAP_NORMALS, .format = HOLM_RG8},
        {.map = HOLM_MAP_WEIGHTS, .format = HOLM_BC5, .layers = {0, 7}},
        {.map = HOLM_MAP_WEIGHTS, .format = HOLM_RG8, .layers = {-1, 3}},
        {.map = HOLM_MAP_HOLES, .format = HOLM_R8}};
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        holm_texture_def def = defs[i];
        holm_texture layout;
        def.cells = cells;
        assert_true(holm_make_texture(world, &def, &layout, ours, NULL));
        def.cells.column -= copied.column;
        def.cells.row -= copied.row;
        assert_true(holm_make_texture(copy, &def, &layout, theirs, NULL));
        assert_memory_equal(ours, theirs, layout.size);
    }
}

TEST(chunks_and_textures_are_those_of_a_copy_whatever_is_in_memory) {
    rng random = {7};
    for (size_t place = 0; place < COUNT_OF(PLACES); place++) {
        int column = PLACES[place][0], row = PLACES[place][1], reach = SIDE + MARGIN;
        holm_rect copied = {column - reach, row - reach, 2 * reach, 2 * reach};
        holm_terrain *world = make_world(3 << 20, (holm_host){0});
        if (place)
            edit_around(world, column, row);
        holm_terrain *copy = holm_extract(world, copied, NULL);
        /* All four patches, then none, then one. */
        for (int loaded = 0; loaded < 3; loaded++) {
            for (int i = 0; loaded == 1 && i < 40; i++)
                load_cell(world, 5000 + 256 * i, 5000);
            assert_true(loaded != 1 || !holm_is_resident(world, column, row));
            if (loaded != 1)
                load_cell(world, column - 20 * loaded, row + 20 * loaded);
            for (int level = 0; level < HOLM_MAX_LEVELS; level++) {
                holm_rect cells = {
                    column - random_below(&random, SIDE), row - random_below(&random, SIDE),
                    SIDE - random_below(&random, 50), SIDE - random_below(&random, 50)};
                compare_chunks(world, copy, copied, cells, level);
                compare_textures(world, copy, copied, cells);
            }
        }
        holm_destroy(copy);
        holm_destroy(world);
    }
}

TEST(the_whole_of_an_endless_terrain_is_refused_and_stale_chunks_are_signed) {
    holm_terrain *world = make_world(0, (holm_host){0});
    holm_error error;
    assert_false(holm_make_chunk(world, NULL, &(holm_mesh){0}, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "endless");
    assert_false(holm_choose_level(world, (holm_rect){0}, 1, &(holm_chunk_level){0}, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "endless");
    assert_false(holm_make_texture(world, NULL, &(holm_texture){0}, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "endless");
    holm_chunk_def huge = {.cells = {-70000, 0, 65536, 65536}};
    assert_false(holm_make_chunk(world, &huge, &(holm_mesh){0}, &error));
    assert_error(error, HOLM_ERROR_LIMIT, "65536x65536");
    holm_rect stale = holm_stale_chunks(world, (holm_rect){-40, -1, 2, 1}, 32);
    assert_same_bits(stale, ((holm_rect){-2, -1, 1, 2}));
    holm_destroy(world);
}

static holm_camera look_at(double x, double z, double heading) {
    holm_camera_def def = {{x, 900, z},
                           {x + 300 * sin(heading), 0, z + 300 * cos(heading)},
                           .width = 300,
                           .height = 200};
    holm_camera camera;
    assert_true(holm_make_camera(&def, &camera, NULL));
    return camera;
}

/* Those of the copy that are in memory, in the same order. */
static void compare_draws(const holm_terrain *world, holm_draw_list list, holm_rect copied,
                          const holm_camera *camera, int size) {
    holm_terrain *copy = holm_extract(world, copied, NULL);
    holm_lod *lod = holm_create_lod(copy, &(holm_lod_def){size}, NULL);
    holm_draw_list all = holm_list_draws(lod, camera, 2);
    int next = 0, compared = 0;
    for (int i = 0; i < all.count; i++) {
        holm_draw expected = all.draws[i];
        expected.column += copied.column;
        expected.row += copied.row;
        if (!holm_is_resident(world, expected.column, expected.row))
            continue;
        while (next < list.count &&
               (list.draws[next].column != expected.column || list.draws[next].row != expected.row))
            next++;
        assert_true(next < list.count);
        assert_same_bits(list.draws[next], expected);
        compared++;
    }
    assert_true(compared > 2);
    for (int i = 0; i < list.count; i++)
        assert_true(holm_is_resident(world, list.draws[i].column, list.draws[i].row));
    holm_destroy_lod(lod);
    holm_destroy(copy);
}

TEST(draw_lists_follow_patches_that_come_and_go_in_bounded_memory) {
    for (int size = 256; size >= 64; size /= 4) {
        ledger book = {0};
        holm_terrain *world = make_world(6 << 20, ledger_host(&book));
        holm_lod *lod = holm_create_lod(world, &(holm_lod_def){size}, NULL);
        for (int step = 0; step < 8; step++) {
            int column = PLACES[step % 3][0], row = PLACES[step % 3][1] + step / 6 * 256;
            holm_camera camera = look_at(column + 0.3, row, step);
            assert_true(holm_set_viewer(world, 0, (holm_viewer){column, row, 300}, NULL));
            assert_true(holm_update(world, 60, NULL));
            assert_true(holm_update_lod(lod, NULL));
            assert_true(holm_write_samples(world, (holm_rect){column - step, row, 1, 1},
                                           &(uint16_t){40000}, NULL));
            compare_draws(world, holm_list_draws(lod, &camera, 2),
                          (holm_rect){column - 512, row - 512, 1024, 1024}, &camera, size);
        }
        size_t held = book.held;
        holm_destroy_lod(lod);
        assert_true(held - book.held < 300000);
        holm_destroy(world);
        assert_int_equal(book.held, 0);
    }
}

TEST(a_draw_list_with_no_memory_to_grow_says_so_and_recovers) {
    for (int failing = 1; failing <= 5; failing++) {
        ledger book = {0};
        holm_terrain *world = make_world(0, ledger_host(&book));
        holm_lod *lod = holm_create_lod(world, NULL, NULL);
        holm_camera camera = look_at(0, 0, 0);
        holm_error error;
        load_cell(world, 0, 0);
        book.fail_at = book.calls + failing;
        assert_true(holm_update_lod(lod, &error) || error.code == HOLM_ERROR_MEMORY);
        book.fail_at = 0;
        assert_int_equal(holm_list_draws(lod, &camera, 1).count, 4);
        holm_destroy_lod(lod);
        holm_destroy(world);
        assert_int_equal(book.held, 0);
    }
}

TEST(loading_what_is_missing_lets_every_ray_of_the_picture_be_answered) {
    holm_terrain *island = holm_generate(&(holm_generate_def){.size = 1500, .seed = 2}, NULL);
    assert_true(holm_save(island, "island.holm", NULL, NULL));
    holm_terrain *streamed =
        holm_open("island.holm", &(holm_open_def){.cache = &(holm_cache_def){0}}, NULL);
    holm_camera camera = look_at(700, 300, 0);
    holm_missing_def def = {.radius = INFINITY};
    holm_rect missing[36];
    double nearest;
    size_t count = holm_list_missing(streamed, &camera, &def, missing, COUNT_OF(missing), &nearest);
    assert_in_range(count, 4, 30);
    assert_exactly(nearest, 0);
    assert_true(holm_list_missing(streamed, &camera, &(holm_missing_def){.radius = 100}, NULL, 0,
                                  NULL) < 5);
    for (size_t i = 0; i < count; i++)
        load_cell(streamed, missing[i].column + 9, missing[i].row + 9);
    assert_int_equal(holm_list_missing(streamed, &camera, &def, NULL, 0, &nearest), 0);
    assert_true(isinf(nearest));
    for (int pixel = 0; pixel < 300 * 200; pixel += 7) {
        int row = pixel / 300;
        holm_ray ray = holm_camera_ray(&camera, pixel % 300, row, 5000);
        holm_hit hit;
        assert_int_equal(holm_cast_ray(streamed, &ray, &hit), holm_cast_ray(island, &ray, &hit));
    }
    holm_destroy(streamed);
    holm_destroy(island);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_and_textures_are_those_of_a_copy_whatever_is_in_memory),
        cmocka_unit_test(the_whole_of_an_endless_terrain_is_refused_and_stale_chunks_are_signed),
        cmocka_unit_test(draw_lists_follow_patches_that_come_and_go_in_bounded_memory),
        cmocka_unit_test(a_draw_list_with_no_memory_to_grow_says_so_and_recovers),
        cmocka_unit_test(loading_what_is_missing_lets_every_ray_of_the_picture_be_answered),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
