#include "output.h"

#include <holm/io.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void print_import_options(const holm_settings *settings, const holm_export_report *report,
                                 double low, double high) {
    printf("To read the heights back exactly, import with: --spacing %s,%s",
           exact(settings->spacing_x).text, exact(settings->spacing_z).text);
    if (!report->in_metres)
        printf(" --height-range %s,%s", exact(low).text, exact(high).text);
    if (report->is_raw)
        printf(" --size %dx%d --byte-order little", settings->columns, settings->rows);
    if (settings->origin_x != 0 || settings->origin_z != 0)
        printf(" --origin %s,%s", exact(settings->origin_x).text, exact(settings->origin_z).text);
    if (settings->diagonal != HOLM_DIAGONAL_MAIN)
        printf(" --diagonal %s", DIAGONAL_NAMES[settings->diagonal]);
    if (settings->has_water)
        printf(" --water-level %s", exact(settings->water_level).text);
    putchar('\n');
}

static void print_engine_scales(const holm_settings *settings, double low, double high) {
    /* Unreal works in centimetres with Z up, and its Z scale is the height of 128 steps. */
    printf("  Unreal: Scale X %.10g, Y %.10g, Z %.10g; Location Z %.10g\n",
           settings->spacing_x * 100, settings->spacing_z * 100, settings->height_step * 128 * 100,
           settings->height_offset * 100);
    printf("  Unity:  Terrain Width %.10g, Length %.10g, Height %.10g; Position Y %.10g\n",
           (settings->columns - 1) * settings->spacing_x,
           (settings->rows - 1) * settings->spacing_z, high - low, low);
    printf("  Godot:  height_min %.10g, height_max %.10g; scale X %.10g, Y 1, Z %.10g\n", low, high,
           settings->spacing_x, settings->spacing_z);
}

static void print_report(const char *path, const holm_info *info,
                         const holm_export_report *report) {
    const holm_settings *settings = &info->settings;
    double low, high;
    holm_height_range(settings, &low, &high);
    printf("%s: %dx%d samples, %s\n", path, settings->columns, settings->rows,
           report->in_metres   ? "in metres"
           : report->has_voids ? "from 0 to 1"
                               : "from 0 to 65535");
    print_import_options(settings, report, low, high);
    puts(report->in_metres ? "Scales for a 16-bit export of the same terrain:" : "Scales:");
    print_engine_scales(settings, low, high);
    if (info->has_holes && report->has_voids)
        puts("Holes are written as voids (NaN).");
    if (report->lost_holes)
        printf("%" PRIu64 " cells of holes are written as ground: %s.\n", report->lost_holes,
               report->has_voids ? "a void would take the solid cells beside it too"
                                 : "this format has no voids (.tif, .exr and .r32 have)");
}

static int run(const call *given) {
    holm_terrain *terrain = open_terrain(given, given->operands[0]);
    if (!terrain)
        return EXIT_FAILURE;
    progress_line line;
    holm_export_def def = {.host = given->host, .progress = begin_progress(&line, "exporting")};
    holm_export_report report;
    holm_error error;
    bool written = holm_export(terrain, given->operands[1], &def, &report, &error);
    end_progress(&line);
    holm_info info = holm_describe(terrain);
    holm_destroy(terrain);
    if (!written && error.code == HOLM_ERROR_ARGUMENT)
        refuse_call(given, "%s", error.message);
    if (!written)
        return report_failure(&error);
    print_report(given->operands[1], &info, &report);
    return EXIT_SUCCESS;
}

const command EXPORT_COMMAND = {
    .name = "export",
    .operands = "FILE OUT",
    .operand_count = 2,
    .summary = "Write a terrain's heights as a heightmap",
    .details =
        "OUT ends in .png, .r16 or .raw (16 bits), .r32 or .exr (floats from 0 to 1), or .tif\n"
        "(GeoTIFF in metres).\n",
    .run = run};
