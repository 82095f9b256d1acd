#include "support.h"

static holm_terrain *flat_terrain(int columns, int rows, holm_host host) {
    return holm_create(
        &(holm_terrain_def){.settings = {.columns = columns, .rows = rows}, .host = host}, NULL);
}

static uint64_t hash_of(const holm_terrain *terrain) {
    return holm_describe(terrain).hash;
}

TEST(what_goes_in_comes_out) {
    for (int number = 0; number < 40; number++) {
        scene map = random_scene(number, NULL);
        assert_holds_scene(map.terrain, &map);
        double low = NAN, high = NAN;
        for (int i = 0; i < map.settings.columns * map.settings.rows; i++) {
            int column = i % map.settings.columns, row = i / map.settings.columns;
            low = fmin(low, scene_vertex(&map, column, row).y);
            high = fmax(high, scene_vertex(&map, column, row).y);
        }
        holm_info info = holm_describe(map.terrain);
        assert_true(info.height_min == low && info.height_max == high);
        free_scene(&map);
    }
}

static holm_rect random_rect(rng *random, int columns, int rows) {
    int column = random_below(random, columns), row = random_below(random, rows);
    return (holm_rect){column, row, random_below(random, columns - column + 1),
                       random_below(random, rows - row + 1)};
}

/* Copies a rectangle of one row-by-row array over the same of another, and gives it packed. */
static void *paste(void *to, const void *from, int columns, holm_rect rect, size_t item_size) {
    size_t row_size = (size_t)rect.columns * item_size;
    char *packed = malloc(row_size * (size_t)rect.rows + 1);
    for (int row = 0; row < rect.rows; row++) {
        size_t at = (size_t)((rect.row + row) * columns + rect.column) * item_size;
        memcpy((char *)to + at, (const char *)from + at, row_size);
        memcpy(packed + (size_t)row * row_size, (const char *)from + at, row_size);
    }
    return packed;
}

static void write_random_rects(scene *map, const scene *other, rng *random) {
    int columns = map->settings.columns, rows = map->settings.rows;
    holm_rect rect = random_rect(random, columns, rows);
    uint16_t *samples = paste(map->samples, other->samples, columns, rect, 2);
    assert_true(holm_write_samples(map->terrain, rect, samples, NULL));
    float *heights = malloc(sizeof *heights * (size_t)(rect.columns * rect.rows + 1));
    assert_true(holm_read_heights(map->terrain, rect, heights, NULL));
    for (int i = 0; i < rect.columns * rect.rows; i++)
        assert_exactly(heights[i], (float)scene_vertex(map, rect.column + i % rect.columns,
                                                       rect.row + i / rect.columns)
                                       .y);
    rect = random_rect(random, columns - 1, rows - 1);
    uint8_t *holes = paste(map->holes, other->holes, columns - 1, rect, 1);
    assert_true(holm_write_holes(map->terrain, rect, holes, NULL));
    rect = random_rect(random, columns - 1, rows - 1);
    uint8_t *weights =
        paste(map->weights, other->weights, columns - 1, rect, (size_t)map->settings.layer_count);
    assert_true(holm_write_weights(map->terrain, rect, weights, NULL));
    free(samples);
    free(heights);
    free(holes);
    free(weights);
}

TEST(writes_give_the_terrain_built_afresh) {
    rng random = {5};
    for (int number = 0; number < 33; number++) {
        scene map = random_scene(number, NULL);
        scene other = plan_scene(map.settings, NOISE, number % 2 * 0.3, 99);
        uint64_t revision = holm_revision(map.terrain), hash = hash_of(map.terrain);
        for (int i = 0; i < 3; i++)
            write_random_rects(&map, &other, &random);
        assert_true(hash_of(map.terrain) == hash || holm_revision(map.terrain) > revision);
        assert_holds_scene(map.terrain, &map);
        holm_terrain *edited = map.terrain;
        build_scene(&map, NULL);
        assert_int_equal(hash_of(edited), hash_of(map.terrain));
        assert_int_equal(holm_describe(edited).memory, holm_describe(map.terrain).memory);
        for (int i = 0; i < 300; i++) {
            holm_ray ray = random_ray(&map, &random);
            holm_hit before, afresh;
            assert_int_equal(holm_cast_ray(edited, &ray, &before),
                             holm_cast_ray(map.terrain, &ray, &afresh));
            assert_same_bits(before.point, afresh.point);
        }
        holm_destroy(edited);
        free_scene(&map);
        free_scene(&other);
    }
}

TEST(float_heights_keep_within_half_a_step) {
    const float ranges[][2] = {
        {-12.5f, 3421.25f}, {0, 0.001f}, {7, 7}, {-1e6f, 1e6f}, {8000, 8000.5f}};
    rng random = {2};
    for (size_t k = 0; k < COUNT_OF(ranges); k++) {
        float heights[100] = {ranges[k][0], ranges[k][1]};
        for (size_t i = 2; i < COUNT_OF(heights); i++)
            heights[i] = (float)random_between(&random, ranges[k][0], ranges[k][1]);
        holm_terrain *terrain =
            holm_create(&(holm_terrain_def){{.columns = 10, .rows = 10}, .heights = heights}, NULL);
        double step = holm_describe(terrain).settings.height_step, y;
        assert_true(step <= fmax((ranges[k][1] - ranges[k][0]) / 65000, 1.0 / 128));
        for (int i = 0; i < 100; i++) {
            int row = i / 10;
            assert_int_equal(holm_height(terrain, i % 10, row, &y), HOLM_HIT);
            assert_near(y, heights[i], step / 2);
        }
        holm_destroy(terrain);
    }
}

TEST(weights_are_scaled_to_255) {
    const uint8_t given[] = {1, 1, 1, 0, 0, 0, 255, 255, 0, 0, 10, 30};
    const uint8_t kept[] = {85, 85, 85, 255, 0, 0, 128, 127, 0, 0, 63, 192};
    holm_terrain *terrain = holm_create(
        &(holm_terrain_def){{.columns = 5, .rows = 2, .layer_count = 3}, .weights = given}, NULL);
    uint8_t read[sizeof kept];
    assert_true(holm_read_weights(terrain, (holm_rect){0, 0, 4, 1}, read, NULL));
    assert_same_bits(read, kept);
    assert_string_equal(holm_describe(terrain).settings.layers[2].name, "water");
    holm_destroy(terrain);
}

static void assert_refused(holm_terrain_def def, holm_error_code code, const char *words) {
    ledger book = {0};
    def.host.allocator = ledger_host(&book).allocator;
    holm_error error;
    assert_null(holm_create(&def, &error));
    assert_error(error, code, words);
    assert_int_equal(book.held, 0);
    assert_true(book.most_held < 50 << 20);
}

TEST(bad_definitions_are_refused_at_once) {
    const float voids[] = {0, 1, NAN, 3}, tall[] = {0, 1, 2, 300};
    assert_null(holm_create(NULL, NULL));
    assert_refused((holm_terrain_def){.settings = {.columns = 1, .rows = 1}}, HOLM_ERROR_ARGUMENT,
                   "at least 2x2");
    assert_refused((holm_terrain_def){.settings = {.columns = 65538, .rows = 2}}, HOLM_ERROR_LIMIT,
                   "65537");
    assert_refused((holm_terrain_def){.settings = {.columns = 65537, .rows = 65537}},
                   HOLM_ERROR_MEMORY_LIMIT, "memory limit");
    assert_refused((holm_terrain_def){{.columns = 999, .rows = 999}, .host.memory_limit = 1 << 20},
                   HOLM_ERROR_MEMORY_LIMIT, "1048576");
    holm_settings square = {.columns = 2, .rows = 2}, changed = square;
    assert_refused((holm_terrain_def){square, .heights = voids}, HOLM_ERROR_ARGUMENT,
                   "column 0, row 1");
    changed.height_step = 1.0 / 128;
    assert_refused((holm_terrain_def){changed, .heights = tall}, HOLM_ERROR_ARGUMENT, "0 to 300");
    const double bad_spacings[] = {-1, NAN, INFINITY, 1e-300};
    for (size_t i = 0; i < COUNT_OF(bad_spacings); i++) {
        changed.spacing_z = bad_spacings[i];
        assert_refused((holm_terrain_def){.settings = changed}, HOLM_ERROR_ARGUMENT, "z spacing");
    }
    changed = square;
    changed.origin_x = 1e30;
    assert_refused((holm_terrain_def){.settings = changed}, HOLM_ERROR_LIMIT, "x origin");
    changed = square;
    changed.layer_count = 17;
    assert_refused((holm_terrain_def){.settings = changed}, HOLM_ERROR_LIMIT, "17 layers");
    changed.layer_count = 1;
    memset(changed.layers[0].name, 'x', HOLM_NAME_SIZE);
    assert_refused((holm_terrain_def){.settings = changed}, HOLM_ERROR_ARGUMENT, "name");
}

TEST(rectangles_must_be_inside) {
    holm_terrain *terrain = flat_terrain(4, 4, (holm_host){.memory_limit = 0});
    const holm_rect outside[] = {
        {-1, 0, 1, 1}, {0, 0, 5, 1}, {3, 3, 1, 2}, {1, 1, -1, 1}, {INT32_MAX, 0, INT32_MAX, 1}};
    uint16_t samples[25];
    holm_error error;
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        assert_false(holm_read_samples(terrain, outside[i], samples, &error));
        assert_error(error, HOLM_ERROR_ARGUMENT, "not inside");
    }
    assert_false(holm_write_holes(terrain, (holm_rect){0, 0, 4, 1}, (uint8_t[4]){0}, NULL));
    holm_destroy(terrain);
}

TEST(the_hash_is_of_the_content_alone) {
    holm_terrain *terrain = flat_terrain(600, 3, (holm_host){.memory_limit = 0});
    uint64_t flat = hash_of(terrain);
    holm_terrain *fewer_layers = holm_create(
        &(holm_terrain_def){
            .settings = {.columns = 600, .rows = 3, .layer_count = 1, .origin_x = -0.0}},
        NULL);
    assert_int_equal(hash_of(fewer_layers), flat);

    const holm_rect first = {5, 1, 1, 1}, second = {261, 1, 1, 1};
    const uint16_t high = 40000, level = HOLM_ZERO_SAMPLE;
    holm_write_samples(terrain, first, &high, NULL);
    uint64_t bump_in_first = hash_of(terrain);
    holm_write_samples(terrain, first, &level, NULL);
    holm_write_samples(terrain, second, &high, NULL);
    assert_int_not_equal(hash_of(terrain), bump_in_first);
    assert_int_not_equal(hash_of(terrain), flat);
    holm_write_samples(terrain, second, &level, NULL);
    for (uint8_t on = 1; on <= 1; on--) {
        holm_write_holes(terrain, first, &on, NULL);
        assert_int_equal(hash_of(terrain) != flat, on);
    }
    for (uint8_t on = 1; on <= 1; on--) {
        holm_write_weights(terrain, first, (uint8_t[7]){0, on}, NULL);
        assert_int_equal(hash_of(terrain) != flat, on);
    }
    for (size_t on = 1; on <= 1; on--) {
        holm_set_section(terrain, "spawn", "x", on, NULL);
        assert_int_equal(hash_of(terrain) != flat, on);
    }
    holm_destroy(terrain);
    holm_destroy(fewer_layers);
}

TEST(sections_are_kept_by_name) {
    holm_terrain *terrain = flat_terrain(2, 2, (holm_host){.memory_limit = 0});
    assert_true(holm_set_section(terrain, "spawn", "here", 5, NULL));
    assert_true(holm_set_section(terrain, "author", "me", 3, NULL));
    assert_true(holm_set_section(terrain, "spawn", holm_section(terrain, "spawn", NULL), 2, NULL));
    size_t size;
    assert_memory_equal(holm_section(terrain, "spawn", &size), "he", 2);
    assert_int_equal(size, 2);
    assert_string_equal(holm_section_name(terrain, 0), "author");
    assert_null(holm_section_name(terrain, 2));
    assert_null(holm_section(terrain, "other", &size));
    assert_false(holm_set_section(terrain, "holm.recipe", "x", 1, NULL));
    const char *const bad_names[] = {"",
                                     "tab\t",
                                     "caf\xe9",
                                     "\xc0\xaf",
                                     "\xed\xa0\x80",
                                     "\xf4\x90\x80\x80",
                                     "thirty bytes and then an accenté"};
    for (size_t i = 0; i < COUNT_OF(bad_names); i++)
        assert_false(holm_set_section(terrain, bad_names[i], "x", 1, NULL));
    assert_true(holm_set_section(terrain, "é 山 🏝", NULL, 0, NULL));
    for (int i = 2; i <= HOLM_MAX_SECTIONS; i++) {
        char name[16];
        snprintf(name, sizeof name, "n%d", i);
        assert_int_equal(holm_set_section(terrain, name, "x", 1, NULL), i < HOLM_MAX_SECTIONS);
    }
    holm_destroy(terrain);
}

TEST(a_failed_write_changes_nothing) {
    scene paint =
        plan_scene((holm_settings){.columns = 520, .rows = 9, .layer_count = 7}, HILLS, 0.1, 1);
    holm_rect cells = {0, 0, 519, 8};
    for (int kind = 0; kind < 3; kind++) {
        ledger book = {0};
        holm_terrain *terrain = flat_terrain(520, 9, ledger_host(&book));
        uint64_t hash = hash_of(terrain), revision = holm_revision(terrain);
        holm_error error;
        for (long failing = 1;; failing++) {
            book.fail_at = book.calls + failing;
            if (kind == 0   ? holm_write_holes(terrain, cells, paint.holes, &error)
                : kind == 1 ? holm_write_weights(terrain, cells, paint.weights, &error)
                            : holm_set_section(terrain, "name", "x", 1, &error))
                break;
            assert_error(error, HOLM_ERROR_MEMORY, "out of memory");
            assert_int_equal(hash_of(terrain), hash);
            assert_int_equal(holm_revision(terrain), revision);
        }
        assert_int_equal(holm_describe(terrain).memory, book.held);
        holm_destroy(terrain);
        assert_int_equal(book.held, 0);
    }
    free_scene(&paint);
}

TEST(memory_is_under_two_and_a_half_bytes_a_sample) {
    const int sizes[][2] = {{257, 257}, {1013, 799}, {1201, 1201}, {1025, 1025}, {1024, 1024}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        ledger book = {0};
        holm_terrain *terrain = flat_terrain(sizes[i][0], sizes[i][1], ledger_host(&book));
        assert_true((double)book.held < 2.5 * sizes[i][0] * sizes[i][1]);
        holm_destroy(terrain);
    }
}

static void run_backward(void *context, holm_job *job, void *data, int count) {
    ++*(int *)context;
    while (count--)
        job(data, count);
}

TEST(an_island_depends_on_its_seed_alone) {
    int runs = 0, patience = 1;
    holm_generate_def def = {.size = 513, .seed = 3};
    holm_terrain *island = holm_generate(&def, NULL);
    def.host.tasks = (holm_tasks){3, run_backward, &runs};
    holm_terrain *on_the_host = holm_generate(&def, NULL);
    def.seed = 4;
    holm_terrain *another = holm_generate(&def, NULL);
    assert_int_equal(runs, 4); /* for each, to generate its patches and to store them */
    assert_int_equal(hash_of(on_the_host), hash_of(island));
    assert_int_not_equal(hash_of(another), hash_of(island));
    double corner, middle;
    holm_height(island, 0, 0, &corner);
    holm_height(island, 256, 256, &middle);
    assert_true(corner < 0 && middle > 0);
    def.progress = (holm_progress){count_down, &patience};
    holm_error error;
    assert_null(holm_generate(&def, &error));
    assert_error(error, HOLM_ERROR_CANCELLED, "cancelled");
    holm_destroy(island);
    holm_destroy(on_the_host);
    holm_destroy(another);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_goes_in_comes_out),
        cmocka_unit_test(writes_give_the_terrain_built_afresh),
        cmocka_unit_test(float_heights_keep_within_half_a_step),
        cmocka_unit_test(weights_are_scaled_to_255),
        cmocka_unit_test(bad_definitions_are_refused_at_once),
        cmocka_unit_test(rectangles_must_be_inside),
        cmocka_unit_test(the_hash_is_of_the_content_alone),
        cmocka_unit_test(sections_are_kept_by_name),
        cmocka_unit_test(a_failed_write_changes_nothing),
        cmocka_unit_test(memory_is_under_two_and_a_half_bytes_a_sample),
        cmocka_unit_test(an_island_depends_on_its_seed_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
