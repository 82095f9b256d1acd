#include "import.h"

#include "cell_import.h"
#include "files.h"
#include "output.h"
#include "spill.h"

#include <holm/io.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const option IMPORT_OPTIONS[] = {
    {"spacing", "M[,MZ]", "metres between samples (default: the file's, or 1)"},
    {"width", "M", "metres from the first column to the last, instead"},
    {"origin", "X,Z", "where the first sample stands (default: 0,0)"},
    {"height-range", "LO,HI",
     "metres of black and white; of floats 0 and 1; of a signed survey's extremes"},
    {"height-scale", "F", "multiply the file's heights, as by 0.3048 for feet"},
    {"size", "WxH", "of a RAW file that is not square"},
    {"byte-order", "little|big", "of a RAW file"},
    {"encoding", "red|terrain-rgb|terrarium", "how a colour image holds heights"},
    {"diagonal", "main|anti|alternating", "how cells split into triangles (default: main)"},
    {"style", "smooth|blocks|cells", "slopes between the pixels, a block for each, or a cell map"},
    {"legend", "FILE", "of a cell map, in JSON: its kinds, characters and tiles"},
    {"void", "VALUE|none",
     "a value that means no data, or none to ignore the file's; may be repeated"},
    {"fill-voids", NULL, "fill places with no data, instead of leaving holes"},
    {"water-level", "M", "give the terrain water at this height"},
    {"weights", "IMAGE", "a splat image, with a layer in each channel; may be repeated"},
    {0}};

static int read_lengths(const call *given, const char *name, int most, double *lengths) {
    int count = option_numbers(given, name, 1, most, lengths);
    if (count && (lengths[0] <= 0 || lengths[count - 1] <= 0))
        refuse_call(given, "--%s must be more than 0", name);
    return count;
}

static void read_heights(const call *given, holm_import_def *def) {
    double range[2] = {0};
    bool has_range = option_numbers(given, "height-range", 2, 2, range);
    if (has_range && range[0] >= range[1])
        refuse_call(given, "--height-range LO,HI needs LO below HI");
    def->height_low = range[0];
    def->height_high = range[1];
    if (option_numbers(given, "height-scale", 1, 1, &def->height_scale) &&
        (has_range || def->height_scale == 0))
        refuse_call(given, "--height-scale is not 0, and does not go with --height-range");
    def->fill_voids = find_option(given, "fill-voids");
    def->has_water = option_numbers(given, "water-level", 1, 1, &def->water_level);
}

static void read_voids(const call *given, holm_import_def *def) {
    for (int i = 0; nth_option(given, "void", i); i++) {
        const char *text = nth_option(given, "void", i);
        if (!strcmp(text, "none"))
            def->no_other_voids = true;
        else if (def->void_count == HOLM_MAX_VOIDS)
            refuse_call(given, "--void can be given %d times at most", HOLM_MAX_VOIDS);
        else
            parse_numbers(given, "void", text, 1, 1, &def->voids[def->void_count++]);
    }
}

static holm_import_def read_options(const call *given) {
    holm_import_def def = {.host = given->host, .http = given->http};
    double spacing[2] = {0}, origin[2] = {0};
    if (read_lengths(given, "spacing", 2, spacing) * read_lengths(given, "width", 1, &def.width) >
        0)
        refuse_call(given, "give --spacing or --width, not both");
    option_numbers(given, "origin", 2, 2, origin);
    def.spacing_x = spacing[0];
    def.spacing_z = spacing[1];
    def.origin_x = origin[0];
    def.origin_z = origin[1];
    option_size(given, "size", &def.columns, &def.rows);
    read_heights(given, &def);
    read_voids(given, &def);
    def.byte_order = (holm_byte_order)(option_choice(given, "byte-order") + 1);
    def.encoding = (holm_encoding)(option_choice(given, "encoding") + 1);
    if (find_option(given, "diagonal"))
        def.diagonal = (holm_diagonal)option_choice(given, "diagonal");
    if (find_option(given, "style"))
        def.style = (holm_style)option_choice(given, "style");
    def.legend = find_option(given, "legend");
    /* A def cannot tell these options' defaults from their absence. */
    bool is_map = holm_is_cell_import(given->operands[0], &def);
    if (is_map && def.style == HOLM_STYLE_SMOOTH && find_option(given, "style"))
        refuse_call(given, "a cell map cannot be --style smooth");
    if ((is_map || def.style != HOLM_STYLE_SMOOTH) && find_option(given, "diagonal"))
        refuse_call(given, "--diagonal is for smooth terrain");
    for (int i = 0; i < HOLM_MAX_LAYERS; i++)
        def.weights[i] = nth_option(given, "weights", i);
    if (nth_option(given, "weights", HOLM_MAX_LAYERS))
        refuse_call(given, "a terrain has at most %d layers", HOLM_MAX_LAYERS);
    return def;
}

static void print_report(const holm_terrain *terrain, const holm_import_def *def,
                         const holm_import_report *report) {
    holm_settings settings = holm_describe(terrain).settings;
    if (report->default_spacing)
        puts("The file gives no spacing, so it is 1 m; --spacing or --width sets it.");
    if (report->default_range) {
        double low, high;
        holm_height_range(&settings, &low, &high);
        printf("An image has no units, so it was read with --height-range %s,%s (an eighth of the "
               "longer side).\n",
               exact(low).text, exact(high).text);
    }
    if (report->assumed_metres)
        puts("The map is not in metres and its heights have no unit; they were read as metres. If "
             "they are feet, give --height-scale 0.3048.");
    if (report->rounding_error > settings.height_step / 50)
        printf("Heights were rounded to the step, by at most %.3g m.\n", report->rounding_error);
    if (report->voids)
        printf("%" PRIu64 " samples are voids; %s.\n", report->voids,
               def->fill_voids ? "they were filled"
                               : "their cells are holes (--fill-voids fills them)");
    for (int i = 0; i < HOLM_MAX_LAYERS && def->weights[i]; i++)
        printf("%s starts at material %d, of %d layers.\n", shown_name(def->weights[i]),
               report->first_layers[i], settings.layer_count);
}

static holm_terrain *run_import(const call *given, holm_import_def *def,
                                holm_import_report *report) {
    progress_line line;
    def->progress = begin_progress(&line, "importing");
    holm_error error;
    holm_terrain *terrain = holm_import(given->operands[0], def, report, &error);
    end_progress(&line);
    if (!terrain)
        report_failure(&error);
    return terrain;
}

holm_terrain *import_terrain(const call *given) {
    holm_import_def def = read_options(given);
    holm_import_report report;
    holm_terrain *terrain = run_import(given, &def, &report);
    if (terrain)
        print_report(terrain, &def, &report);
    return terrain;
}

static int import_and_save(const call *given, const holm_cache_def *cache) {
    holm_import_def def = read_options(given);
    def.cache = cache;
    require_ending(given, given->operands[1], ".holm");
    if (def.weights[0] && find_option(given, "paint"))
        refuse_call(given, "give --weights or --paint, not both");
    holm_import_report report;
    holm_terrain *terrain = run_import(given, &def, &report);
    bool saved =
        terrain && paint_if_asked(given, terrain) && save_terrain(terrain, given->operands[1]);
    if (saved)
        print_report(terrain, &def, &report);
    holm_destroy(terrain);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const call *given) {
    return run_with_spill(given, given->operands[1], import_and_save);
}

const command IMPORT_COMMAND = {
    .name = "import",
    .operands = "IN OUT.holm",
    .operand_count = 2,
    .summary = "Turn a heightmap into a terrain",
    .details =
        "IN is PNG, EXR, RAW (.r16, .raw, .r32), GeoTIFF, SRTM (.hgt, zipped too), ESRI ASCII\n"
        "or another survey format; or a cell map, as text (.cells) or from Tiled (.tmj, .json).\n",
    .options = {IMPORT_OPTIONS, PAINT_OPTIONS},
    .run = run};
