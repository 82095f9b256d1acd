#include "files.h"
#include "output.h"

#include <stdlib.h>

static const option OPTIONS[] = {{"size", "N", "samples a side, a metre apart (default: 1025)"},
                                 {"seed", "N", "which island (default: 0)"},
                                 {0}};

static int run(const call *given) {
    require_ending(given, given->operands[0], ".holm");
    progress_line line;
    holm_generate_def def = {.size = (int32_t)option_whole(given, "size", 2, HOLM_MAX_SIDE, 0),
                             .seed = option_whole(given, "seed", 0, UINT64_MAX, 0),
                             .host = given->host,
                             .progress = begin_progress(&line, "generating")};
    holm_error error;
    holm_terrain *terrain = holm_generate(&def, &error);
    end_progress(&line);
    if (!terrain)
        return report_failure(&error);
    bool saved = paint_if_asked(given, terrain) && save_terrain(terrain, given->operands[0]);
    holm_destroy(terrain);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command GENERATE_COMMAND = {.name = "generate",
                                  .operands = "OUT.holm",
                                  .operand_count = 1,
                                  .summary = "Make an island from a seed",
                                  .options = {OPTIONS, PAINT_OPTIONS},
                                  .run = run};
