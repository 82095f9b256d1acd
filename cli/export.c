#include "files.h"
#include "output.h"
#include "spill.h"

#include <holm/io.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const option OPTIONS[] = {
    {"area", "X0,Z0,X1,Z1",
     "only the cells that overlap this, in metres; an endless terrain needs it"},
    {"max-error", "M", "use fewer triangles, within this vertical distance of the surface"},
    {0}};

static void print_import_options(const holm_settings *settings, const holm_export_report *report,
                                 double low, double high) {
    printf("To read the heights back exactly, import with: --spacing %s,%s",
           exact(settings->spacing_x).text, exact(settings->spacing_z).text);
    if (settings->style == HOLM_STYLE_BLOCKS)
        printf(" --style blocks");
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

static void print_heights(const char *path, const holm_info *info,
                          const holm_export_report *report) {
    const holm_settings *settings = &report->settings;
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

static void print_mesh(const char *path, const holm_export_report *report) {
    holm_point offset = report->mesh_offset;
    printf("%s: %" PRIu64 " triangles, %" PRIu64 " vertices, at most %.3g m from the surface\n",
           path, report->triangles, report->vertices, report->mesh_error);
    if (offset.x != 0 || offset.y != 0 || offset.z != 0)
        printf("Floats cannot hold positions so far out, so they are relative to %s,%s,%s.\n",
               exact(offset.x).text, exact(offset.y).text, exact(offset.z).text);
}

static void print_textures(const char *path, const holm_info *info) {
    int stem = (int)(strlen(path) - strlen(".dds"));
    printf("%s: normals, with x in red and z in green", path);
    for (int i = 0; i < info->settings.layer_count; i++) {
        if (i % 2 == 0)
            printf("\n%.*s_weights%d%s:", stem, path, i / 2, path + stem);
        printf(i % 2 ? ", %s in green" : " %s in red", info->settings.layers[i].name);
    }
    putchar('\n');
}

/* Textures are made whole. Painting takes in all that a cache could load, and not just an area. */
static holm_terrain *open_for_export(const call *given, const holm_cache_def *cache) {
    bool has_area = find_option(given, "area");
    if (has_ending(given->operands[1], ".dds") || (has_area && find_option(given, "paint")))
        return open_terrain(given);
    return has_area ? open_streamed(given) : open_within(given, cache);
}

static int export(const call *given, const holm_cache_def *cache) {
    const char *path = given->operands[1];
    holm_area area;
    holm_export_def def = {.area = option_area(given, &area) ? &area : NULL, .host = given->host};
    def.simplify = option_numbers(given, "max-error", 1, 1, &def.max_error);
    if (def.max_error < 0)
        refuse_call(given, "--max-error cannot be negative");
    holm_terrain *terrain = open_for_export(given, cache);
    if (!terrain || !paint_if_asked(given, terrain)) {
        holm_destroy(terrain);
        return EXIT_FAILURE;
    }
    progress_line line;
    def.progress = begin_progress(&line, "exporting");
    holm_export_report report;
    holm_error error;
    bool written = holm_export(terrain, path, &def, &report, &error);
    end_progress(&line);
    holm_info info = holm_describe(terrain);
    holm_destroy(terrain);
    if (!written && error.code == HOLM_ERROR_ARGUMENT)
        refuse_call(given, "%s", error.message);
    if (!written)
        return report_failure(&error);
    if (report.kind == HOLM_EXPORTED_MESH)
        print_mesh(path, &report);
    else if (report.kind == HOLM_EXPORTED_TEXTURES)
        print_textures(path, &info);
    else
        print_heights(path, &info, &report);
    return EXIT_SUCCESS;
}

static int run(const call *given) {
    return run_with_spill(given, given->operands[1], export);
}

const command EXPORT_COMMAND = {
    .name = "export",
    .operands = "FILE OUT",
    .operand_count = 2,
    .summary = "Write a heightmap, a mesh or textures",
    .details = "OUT's ending picks the format:\n\n"
               "  .png .r16 .raw   heights in 16 bits\n"
               "  .r32 .exr        heights as floats from 0 to 1\n"
               "  .tif             heights in metres, as GeoTIFF\n"
               "  .glb .obj .stl   a mesh, with a cell map's props\n"
               "  .dds             the normal map, with the weight maps beside it\n",
    .options = {OPTIONS, PAINT_OPTIONS},
    .run = run};
