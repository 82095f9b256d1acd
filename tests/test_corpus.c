/* Real files, against the values that GDAL and others read from them. HOLM_CORPUS names the folder,
 * and its MANIFEST.tsv has a line for each file. */
#include "wander.h"

#include <holm/io.h>

enum {
    FILE_NAME,
    FORMAT,
    COLUMNS,
    ROWS,
    LOW,
    HIGH,
    VOID_VALUE,
    VOIDS,
    SPACING_X,
    SPACING_Z,
    CRS,
    FIRST_PROBE
};
enum { PROBES = 5, ORACLE = FIRST_PROBE + PROBES, FIELDS, SKIPPED = 77 };

static double number(const char *text) {
    return strtod(text, NULL);
}

/* The top of an image's range, so that its heights come out as its values; 0 for a survey. */
static double brightest(const char *format) {
    const char *depth = strstr(format, "depth=");
    if (depth)
        return strstr(format, "colour=3") ? 255 : exp2(number(depth + 6)) - 1;
    if (strstr(format, "PNG Byte"))
        return 255;
    if (strstr(format, "PNG UInt16") || strstr(format, "raw UInt16"))
        return 65535;
    return strstr(format, "EXR") || strstr(format, "raw Float32");
}

/* Only the options that the file cannot do without. */
static holm_terrain *import_file(char **fields, const char *path, holm_import_report *report) {
    holm_import_def def = {.height_high = brightest(fields[FORMAT])};
    holm_error error;
    for (int tries = 0; tries < 2; tries++) {
        holm_terrain *terrain = holm_import(path, &def, report, &error);
        if (terrain)
            return terrain;
        if (strstr(error.message, "--encoding")) {
            def.encoding = strstr(fields[FORMAT], "Terrarium")     ? HOLM_ENCODING_TERRARIUM
                           : strstr(fields[FORMAT], "Terrain-RGB") ? HOLM_ENCODING_TERRAIN_RGB
                                                                   : HOLM_ENCODING_RED;
        } else if (strstr(error.message, "--size")) {
            def.columns = (int)number(fields[COLUMNS]);
            def.rows = (int)number(fields[ROWS]);
        } else if (strstr(error.message, "--spacing")) {
            char *comma;
            def.spacing_x =
                strtod(strstr(error.message, "--spacing") + strlen("--spacing"), &comma);
            def.spacing_z = number(comma + 1);
        }
    }
    if (number(fields[COLUMNS]) != 1)
        fail_msg("%s", error.message);
    assert_error(error, HOLM_ERROR_ARGUMENT, "at least 2x2");
    return NULL;
}

static void check_probe(const holm_terrain *terrain, const char *probe, bool swapped,
                        double tolerance) {
    holm_settings settings = holm_describe(terrain).settings;
    const char *value = strchr(probe, '=') + 1;
    double x = number(probe) * settings.spacing_x,
           z = number(strchr(probe, ',') + 1) * settings.spacing_z, y;
    bool is_void = !strcmp(value, "nodata");
    assert_int_equal(holm_height(terrain, x, z, &y), !is_void);
    if (!is_void)
        assert_near(y, swapped ? __builtin_bswap16((uint16_t)number(value)) : number(value),
                    tolerance);
}

static void check_file(char **fields, const char *path) {
    holm_import_report report;
    holm_terrain *imported = import_file(fields, path, &report);
    if (!imported)
        return;
    buffer file = save_to_memory(imported, NULL);
    holm_terrain *terrain = holm_open_memory(file.bytes, file.size, NULL, NULL);
    holm_info info = holm_describe(terrain);
    assert_exactly(info.settings.columns, number(fields[COLUMNS]));
    assert_exactly(info.settings.rows, number(fields[ROWS]));
    assert_exactly((double)report.voids, number(fields[VOIDS]));
    assert_int_equal(info.has_holes, report.voids > 0);
    assert_true(report.rounding_error <= info.settings.height_step * 0.500001);

    bool whole =
        number(fields[HIGH]) == floor(number(fields[HIGH])) && brightest(fields[FORMAT]) != 1;
    double tolerance = whole ? 1e-8 : report.rounding_error + 1e-8 * number(fields[HIGH]);
    assert_true(!whole || report.rounding_error == 0);
    /* That GDAL swaps the bytes of such files: their twins that are not interlaced show it. */
    bool swapped = strstr(fields[FORMAT], "depth=16") && strstr(fields[FORMAT], "interlace=1") &&
                   !strcmp(fields[ORACLE], "GDAL 3.6.2");
    if (!swapped) {
        assert_near(info.height_min, number(fields[LOW]), tolerance);
        assert_near(info.height_max, number(fields[HIGH]), tolerance);
    }
    for (int i = 0; i < PROBES; i++)
        check_probe(terrain, fields[FIRST_PROBE + i], swapped, tolerance);
    if (!report.default_spacing) {
        assert_near(info.settings.spacing_x, number(fields[SPACING_X]), 1e-4);
        assert_near(info.settings.spacing_z, number(fields[SPACING_Z]), 1e-4);
    }
    assert_int_equal(report.default_spacing,
                     strstr(fields[FORMAT], "PNG") || brightest(fields[FORMAT]) > 0);
    if (info.settings.rows > 500)
        assert_true((double)info.memory <= 2.5 * info.settings.columns * info.settings.rows);
    holm_destroy(imported);
    holm_destroy(terrain);
    free(file.bytes);
}

static const char *corpus;

TEST(every_elevation_file_imports_to_its_manifest) {
    char path[4096], line[4096];
    snprintf(path, sizeof path, "%s/MANIFEST.tsv", corpus);
    FILE *manifest = fopen(path, "r");
    assert_non_null(manifest);
    int checked = 0;
    while (fgets(line, sizeof line, manifest)) {
        char *fields[FIELDS], *at = line;
        for (int i = 0; i < FIELDS; i++) {
            fields[i] = at;
            at += strcspn(at, "\t");
            if (*at)
                *at++ = 0;
        }
        if (!strchr(fields[FIRST_PROBE], '='))
            continue;
        assert_true(snprintf(path, sizeof path, "%s/%s", corpus, fields[FILE_NAME]) <
                    (int)sizeof path);
        print_message("%s\n", fields[FILE_NAME]);
        check_file(fields, path);
        checked++;
    }
    fclose(manifest);
    assert_true(checked > 0);
}

/* The Pyrenees, shrunk so that a stride crosses cells. */
TEST(a_thousand_movers_take_ten_thousand_steps_on_real_mountains) {
    char path[4096];
    snprintf(path, sizeof path, "%s/srtm/N42E001.hgt", corpus);
    holm_import_def def = {
        .spacing_x = 0.68, .spacing_z = 0.93, .height_scale = 0.016, .fill_voids = true};
    holm_terrain *mountains = holm_import(path, &def, NULL, NULL);
    assert_non_null(mountains);
    assert_wanderers_stay_above(mountains, 1000, 10000);
    holm_destroy(mountains);
}

int main(void) {
    corpus = getenv("HOLM_CORPUS");
    if (!corpus || !*corpus)
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_elevation_file_imports_to_its_manifest),
        cmocka_unit_test(a_thousand_movers_take_ten_thousand_steps_on_real_mountains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
