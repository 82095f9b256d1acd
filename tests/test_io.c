/* holm_io through its C interface. The scripts beside this cover each format through the tool. */
#include "support.h"

#include <holm/io.h>

static const char *const PATHS[] = {"map.png", "map.r16", "map.r32", "map.exr", "map.tif"};

/* The options that the tool prints after an export. */
static holm_import_def options_for(const holm_settings *settings,
                                   const holm_export_report *report) {
    holm_import_def def = {.spacing_x = settings->spacing_x,
                           .spacing_z = settings->spacing_z,
                           .origin_x = settings->origin_x,
                           .origin_z = settings->origin_z,
                           .columns = settings->columns,
                           .rows = settings->rows,
                           .byte_order =
                               report->is_raw ? HOLM_LITTLE_ENDIAN : HOLM_BYTE_ORDER_UNSTATED,
                           .diagonal = settings->diagonal};
    if (!report->in_metres)
        holm_height_range(settings, &def.height_low, &def.height_high);
    return def;
}

TEST(every_format_reads_back_the_same_heights) {
    rng random = {1};
    for (int number = 0; number < 55; number++) {
        scene map = random_scene(number, NULL);
        const char *path = PATHS[(size_t)number % COUNT_OF(PATHS)];
        holm_export_report report;
        holm_error error;
        assert_true(holm_export(map.terrain, path, NULL, &report, &error));
        holm_import_def def = options_for(&map.settings, &report);
        holm_terrain *back = holm_import(path, &def, NULL, &error);
        if (!back) {
            assert_true(
                !memchr(map.holes, 0,
                        (size_t)(map.settings.columns - 1) * (size_t)(map.settings.rows - 1)));
            assert_error(error, HOLM_ERROR_FORMAT, "every sample is a void");
        }
        uint64_t lost = 0;
        for (int i = 0; back && i < (map.settings.columns - 1) * (map.settings.rows - 1); i++) {
            uint8_t hole;
            holm_read_holes(
                back,
                (holm_rect){i % (map.settings.columns - 1), i / (map.settings.columns - 1), 1, 1},
                &hole, NULL);
            assert_true(hole <= map.holes[i]);
            lost += hole < map.holes[i];
        }
        assert_int_equal(report.lost_holes, lost);
        for (int i = 0; back && i < 500; i++) {
            holm_point point = random_point(&map, &random);
            double y;
            if (holm_height(map.terrain, point.x, point.z, &point.y) == HOLM_HIT) {
                assert_int_equal(holm_height(back, point.x, point.z, &y), HOLM_HIT);
                assert_near(y, point.y, map.settings.height_step * 1e-6);
            }
        }
        holm_destroy(back);
        free_scene(&map);
    }
}

static void put(FILE *file, uint64_t value, size_t size) {
    fwrite(&value, size, 1, file);
}

static void put_attribute(FILE *file, const char *name, const char *type, const void *value,
                          size_t size) {
    fprintf(file, "%s%c%s%c", name, 0, type, 0);
    put(file, size, 4);
    fwrite(value, size, 1, file);
}

/* 2×2 and uncompressed, with a channel for each letter, and its window away from the origin.
 * Channel `height` holds 2, 4, 8 and 16, and the others hold 1. */
static void write_exr(const char *letters, char height, bool halves) {
    size_t count = strlen(letters), value_size = halves ? 2 : 4, line_size = 2 * count * value_size;
    uint8_t channels[18 * 8] = {0};
    for (size_t i = 0; i < count; i++)
        memcpy(&channels[18 * i],
               (uint8_t[]){(uint8_t)letters[i], 0, halves ? 1 : 2, [10] = 1, [14] = 1}, 15);
    const int32_t window[] = {-3, 5, -2, 6};
    FILE *file = fopen("made.exr", "wb");
    put(file, 0x0201312f76, 8);
    put_attribute(file, "channels", "chlist", channels, 18 * count + 1);
    put_attribute(file, "compression", "compression", "", 1);
    put_attribute(file, "dataWindow", "box2i", window, sizeof window);
    put_attribute(file, "displayWindow", "box2i", window, sizeof window);
    put_attribute(file, "lineOrder", "lineOrder", "", 1);
    put_attribute(file, "pixelAspectRatio", "float", &(float){1}, 4);
    put_attribute(file, "screenWindowCenter", "v2f", (float[2]){0}, 8);
    put_attribute(file, "screenWindowWidth", "float", &(float){1}, 4);
    put(file, 0, 1);
    size_t first_line = (size_t)ftell(file) + 16;
    put(file, first_line, 8);
    put(file, first_line + 8 + line_size, 8);
    for (size_t row = 0; row < 2; row++) {
        put(file, 5 + row, 4);
        put(file, line_size, 4);
        for (size_t i = 0; i < 2 * count; i++) {
            size_t exponent = letters[i / 2] == height ? 1 + 2 * row + i % 2 : 0;
            put(file, halves ? (15 + exponent) << 10 : (127 + exponent) << 23, value_size);
        }
    }
    assert_int_equal(fclose(file), 0);
}

TEST(an_exr_gives_the_right_channel) {
    const char *const layouts[] = {"Y", "Z", "R", "AY", "BGR", "ABGR", "ABGRZ", "AYZ"};
    for (size_t i = 0; i < 2 * COUNT_OF(layouts); i++) {
        const char *letters = layouts[i / 2];
        write_exr(letters, *(strpbrk(letters, "RY") ? strpbrk(letters, "RY") : letters), i % 2);
        holm_terrain *terrain =
            holm_import("made.exr", &(holm_import_def){.encoding = HOLM_ENCODING_RED}, NULL, NULL);
        float heights[4];
        assert_true(holm_read_heights(terrain, (holm_rect){0, 0, 2, 2}, heights, NULL));
        assert_memory_equal(heights, ((float[]){2, 4, 8, 16}), sizeof heights);
        holm_destroy(terrain);
    }
}

TEST(the_printed_range_gives_the_very_same_scale) {
    rng random = {2};
    write_file("square.r16", (uint16_t[]){0, 1, 2, 3}, 8);
    for (int i = 0; i < 500; i++) {
        holm_import_def def = {.height_low = random_between(&random, -9000, 9000) / (1 << i % 20)};
        def.height_high = def.height_low + random_between(&random, 1, 9000) / (1 << i % 7);
        holm_terrain *first = holm_import("square.r16", &def, NULL, NULL);
        holm_info info = holm_describe(first);
        holm_height_range(&info.settings, &def.height_low, &def.height_high);
        holm_terrain *second = holm_import("square.r16", &def, NULL, NULL);
        assert_int_equal(holm_describe(second).hash, info.hash);
        holm_destroy(first);
        holm_destroy(second);
    }
}

TEST(filled_voids_continue_a_slope_across_patches) {
    enum { SIDE = 600 };
    static float heights[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        heights[row][column] =
            hypot(column - 290, row - 270) < 150 ? NAN : (float)(100 + 0.5 * column - 0.25 * row);
    }
    write_file("gap.r32", heights, sizeof heights);
    holm_terrain *terrain =
        holm_import("gap.r32", &(holm_import_def){.fill_voids = true}, NULL, NULL);
    assert_false(holm_describe(terrain).has_holes);
    assert_true(holm_read_heights(terrain, (holm_rect){0, 0, SIDE, SIDE}, heights[0], NULL));
    for (int i = 0; i < (SIDE - 1) * (SIDE - 1); i++) {
        int column = i % (SIDE - 1), row = i / (SIDE - 1);
        assert_near(heights[row][column], 100 + 0.5 * column - 0.25 * row, 5);
        assert_near(heights[row][column + 1] - heights[row][column], 0.5, 0.5);
        assert_near(heights[row + 1][column] - heights[row][column], -0.25, 0.5);
    }
    holm_destroy(terrain);
}

TEST(an_import_needs_little_more_memory_than_its_terrain) {
    scene map = plan_scene((holm_settings){.columns = 2049, .rows = 2049}, HILLS, 0, 1);
    memset(map.holes, 1, 300000);
    build_scene(&map, NULL);
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) {
        holm_export_report report;
        assert_true(holm_export(map.terrain, PATHS[i], NULL, &report, NULL));
        ledger book = {0};
        holm_import_def def = options_for(&map.settings, &report);
        def.host = ledger_host(&book);
        holm_terrain *back = holm_import(PATHS[i], &def, NULL, NULL);
        assert_true((double)book.most_held < 1.3 * (double)holm_describe(back).memory);
        holm_destroy(back);
    }
    free_scene(&map);
}

TEST(a_cancel_or_a_failed_allocation_leaks_nothing_and_leaves_no_file) {
    scene map = plan_scene((holm_settings){.columns = 40, .rows = 300}, HILLS, 0.6, 1);
    build_scene(&map, NULL);
    assert_true(holm_export(map.terrain, "mask.png", NULL, NULL, NULL));
    for (size_t i = 0; i < 2 * COUNT_OF(PATHS); i++) {
        const char *path = PATHS[i / 2];
        bool cancels = i % 2;
        holm_terrain *back = NULL;
        for (int failing = 1; !back; failing++) {
            ledger book = {.fail_at = cancels ? 0 : failing};
            int patience = cancels ? failing : INT32_MAX;
            holm_export_def out = {.host = ledger_host(&book), .progress = {count_down, &patience}};
            holm_export_report report;
            holm_error error;
            remove(path);
            int files = count_files();
            bool exported = holm_export(map.terrain, path, &out, &report, &error);
            assert_int_equal(count_files(), files + exported);
            if (exported) {
                holm_import_def in = options_for(&map.settings, &report);
                in.host = out.host;
                in.progress = out.progress;
                in.weights[0] = "mask.png";
                back = holm_import(path, &in, NULL, &error);
            }
            assert_true(back || error.code == (cancels ? HOLM_ERROR_CANCELLED : HOLM_ERROR_MEMORY));
            assert_true(!back || failing > 8);
            holm_destroy(back);
            assert_int_equal(book.held, 0);
        }
    }
    free_scene(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_reads_back_the_same_heights),
        cmocka_unit_test(an_exr_gives_the_right_channel),
        cmocka_unit_test(the_printed_range_gives_the_very_same_scale),
        cmocka_unit_test(filled_voids_continue_a_slope_across_patches),
        cmocka_unit_test(an_import_needs_little_more_memory_than_its_terrain),
        cmocka_unit_test(a_cancel_or_a_failed_allocation_leaks_nothing_and_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
