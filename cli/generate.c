#include "files.h"
#include "output.h"
#include "spill.h"

#include <holm/recipe_file.h>
#include <stdlib.h>

enum { DEFAULT_SIZE = 1025 };

static const option OPTIONS[] = {
    {"size", "N", "samples or blocks a side (default: 1025)"},
    {"endless", NULL, "make a world with no edge, in place of --size"},
    {"seed", "N", "which world (default: 0)"},
    {"preset", HOLM_PRESETS, "the kind of land (default: island, or mainland if endless)"},
    {"recipe", "FILE", "JSON with changes to the preset"},
    {"style", "smooth|blocks", "slopes, or flat tops in whole levels (default: smooth)"},
    {0}};

static holm_generate_def read_def(const call *given) {
    bool is_endless = find_option(given, "endless");
    holm_generate_def def = {
        .size =
            (int32_t)option_whole(given, "size", 2, HOLM_MAX_SIDE, is_endless ? 0 : DEFAULT_SIZE),
        .seed = option_whole(given, "seed", 0, UINT64_MAX, 0),
        .host = given->host,
        .is_endless = is_endless,
        .style = option_choice(given, "style") > 0 ? HOLM_STYLE_BLOCKS : HOLM_STYLE_SMOOTH};
    if (is_endless && (def.size || def.style != HOLM_STYLE_SMOOTH))
        refuse_call(given, "--endless takes no --size, and is smooth");
    return def;
}

static bool choose_recipe(const call *given, const holm_generate_def *def, holm_recipe *recipe,
                          holm_error *error) {
    holm_recipe_file_def start = {def->is_endless ? "mainland" : "island",
                                  def->is_endless ? 0 : def->size - 1, given->host};
    if (option_choice(given, "preset") >= 0)
        start.preset = find_option(given, "preset");
    const char *path = find_option(given, "recipe");
    return path ? holm_read_recipe(path, &start, recipe, error)
                : holm_preset(start.preset, start.cells, recipe, error);
}

static int generate(const call *given, const holm_cache_def *cache) {
    holm_generate_def def = read_def(given);
    def.cache = cache;
    holm_recipe recipe;
    holm_error error;
    if (!choose_recipe(given, &def, &recipe, &error))
        return report_failure(&error);
    progress_line line;
    def.recipe = &recipe;
    def.progress = begin_progress(&line, "generating");
    holm_terrain *terrain = holm_generate(&def, &error);
    end_progress(&line);
    if (!terrain)
        return report_failure(&error);
    bool saved = save_terrain(terrain, given->operands[0]);
    holm_destroy(terrain);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const call *given) {
    require_ending(given, given->operands[0], ".holm");
    return run_with_spill(given, given->operands[0], generate);
}

const command GENERATE_COMMAND = {.name = "generate",
                                  .operands = "OUT.holm",
                                  .operand_count = 1,
                                  .summary = "Make land from a recipe and a seed",
                                  .options = {OPTIONS},
                                  .run = run};
