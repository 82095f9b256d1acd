#include "files.h"
#include "output.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* No patch is wanted again once it is checked, so the cache is as small as can be. */
static int run(const call *given) {
    holm_cache_def cache = {.budget = 1};
    holm_terrain *terrain = open_as(given, (holm_open_def){.cache = &cache, .checks_all = true});
    if (!terrain)
        return EXIT_FAILURE;
    printf("%s: ok, hash %016" PRIx64 "\n", shown_name(given->operands[0]),
           holm_describe(terrain).hash);
    holm_destroy(terrain);
    return EXIT_SUCCESS;
}

const command VERIFY_COMMAND = {.name = "verify",
                                .operands = "FILE",
                                .operand_count = 1,
                                .summary = "Check every byte of a terrain",
                                .run = run};
