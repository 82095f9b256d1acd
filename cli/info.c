#include "files.h"
#include "output.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const option OPTIONS[] = {{"json", NULL, "print one JSON object"}, {0}};

/* A cell map has kinds instead. */
static int layers_of(const holm_settings *settings) {
    return settings->style == HOLM_STYLE_CELLS ? 0 : settings->layer_count;
}

static void print_json(const holm_info *info) {
    const holm_settings *settings = &info->settings;
    printf("{\"style\":\"%s\",", STYLE_NAMES[settings->style]);
    if (settings->is_endless)
        printf("\"endless\":true,\"columns\":null,\"rows\":null,");
    else
        printf("\"endless\":false,\"columns\":%d,\"rows\":%d,", settings->columns, settings->rows);
    printf("\"spacing\":[%s,%s],", exact(settings->spacing_x).text,
           exact(settings->spacing_z).text);
    printf("\"origin\":[%s,%s],", exact(settings->origin_x).text, exact(settings->origin_z).text);
    printf("\"height_min\":%s,\"height_max\":%s,", exact(info->height_min).text,
           exact(info->height_max).text);
    printf("\"height_step\":%s,\"height_offset\":%s,", exact(settings->height_step).text,
           exact(settings->height_offset).text);
    printf("\"diagonal\":\"%s\",\"has_holes\":%s,\"water_level\":%s,\"layers\":[",
           DIAGONAL_NAMES[settings->diagonal], info->has_holes ? "true" : "false",
           settings->has_water ? exact(settings->water_level).text : "null");
    for (int i = 0; i < layers_of(settings); i++)
        printf("%s{\"name\":%s,\"colour\":\"%06" PRIx32 "\"}", i ? "," : "",
               quoted(settings->layers[i].name).text, settings->layers[i].colour);
    printf("],\"memory\":%" PRIu64 ",\"hash\":\"%016" PRIx64 "\"}\n", info->memory, info->hash);
}

static void print_text(const holm_info *info) {
    const holm_settings *settings = &info->settings;
    printf("style     %s", STYLE_NAMES[settings->style]);
    if (settings->style == HOLM_STYLE_SMOOTH)
        printf(", %s diagonal", DIAGONAL_NAMES[settings->diagonal]);
    printf("%s\n%-10s", info->has_holes ? ", with holes" : "", SAMPLE_NAMES[settings->style]);
    if (settings->is_endless)
        puts("endless");
    else
        printf("%dx%d, covering %g by %g m\n", settings->columns, settings->rows,
               info->cells.columns * settings->spacing_x, info->cells.rows * settings->spacing_z);
    printf("spacing   %s, %s m\n", exact(settings->spacing_x).text,
           exact(settings->spacing_z).text);
    printf("origin    %s, %s m\n", exact(settings->origin_x).text, exact(settings->origin_z).text);
    printf("heights   %s to %s m, in steps of %s m\n", exact(info->height_min).text,
           exact(info->height_max).text, exact(settings->height_step).text);
    if (settings->has_water)
        printf("water     %s m\n", exact(settings->water_level).text);
    for (int i = 0, count = layers_of(settings); i < count; i++)
        printf("%s%s%s", i ? ", " : "layers    ", settings->layers[i].name,
               i + 1 < count ? "" : "\n");
    printf("memory    %.1f MiB\n", (double)info->memory / (1 << 20));
    printf("hash      %016" PRIx64 "\n", info->hash);
}

static int run(const call *given) {
    holm_info info;
    holm_error error;
    if (!try_to_peek(given, &info, &error))
        return report_failure(&error);
    if (find_option(given, "json"))
        print_json(&info);
    else
        print_text(&info);
    return EXIT_SUCCESS;
}

const command INFO_COMMAND = {.name = "info",
                              .operands = "FILE",
                              .operand_count = 1,
                              .summary = "Describe a terrain from its header",
                              .options = {OPTIONS},
                              .run = run};
