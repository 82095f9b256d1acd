#include "output.h"

#include <holm/io.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const option OPTIONS[] = {
    {"level", "N", "0 is the finest (default: 0)"},
    {"patch-size", "N", "cells a side: 256, 128, 64 or 32 (default: 256)"},
    {"diagonal", "main|anti|alternating", "how cells split into triangles (default: main)"},
    {0}};

static int run(const call *given) {
    holm_patch_mesh_def def = {
        .size = (int32_t)option_whole(given, "patch-size", 32, HOLM_PATCH_SIZE, 0)};
    if (find_option(given, "diagonal"))
        def.diagonal = (holm_diagonal)option_choice(given, "diagonal");
    int level = (int)option_whole(given, "level", 0, HOLM_MAX_LEVELS - 1, 0);
    holm_export_report report;
    holm_error error;
    if (holm_export_patch_mesh(&def, level, given->operands[0], &report, &error)) {
        printf("%s: %" PRIu64 " triangles, %" PRIu64 " vertices\n", given->operands[0],
               report.triangles, report.vertices);
        return EXIT_SUCCESS;
    }
    if (error.code == HOLM_ERROR_ARGUMENT)
        refuse_call(given, "%s", error.message);
    return report_failure(&error);
}

const command PATCH_COMMAND = {.name = "patch",
                               .operands = "OUT",
                               .operand_count = 1,
                               .summary = "Write one level of the flat patch mesh",
                               .details = "OUT ends in .glb, .obj or .stl.\n",
                               .options = {OPTIONS},
                               .run = run};
