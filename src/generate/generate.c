#include "holm/generate.h"

#include "base/hash.h"
#include "generate/island.h"
#include "stream/build.h"
#include "terrain/settings.h"

enum { DEFAULT_SIZE = 1025 };

/* The heights span 640 m on an island of 4096 m, and scale with it. */
static const double HEIGHT_STEP_PER_CELL = 640.0 / 65536 / 4096;

holm_terrain *holm_generate(const holm_generate_def *def, holm_error *error) {
    const holm_generate_def defaults = {0};
    def = def ? def : &defaults;
    int size = def->size ? def->size : DEFAULT_SIZE, cells = max_int(size, 2) - 1;
    double step = cells * HEIGHT_STEP_PER_CELL;
    holm_settings settings = holm_with_defaults(
        &(holm_settings){.columns = size,
                         .rows = size,
                         .height_step = step,
                         .height_offset = (HOLM_ZERO_SAMPLE - ISLAND_SEA_SAMPLE) * step,
                         .has_water = true});
    if (!holm_check_settings(&settings, error))
        return NULL;

    holm_cpu cpu = holm_choose_cpu(&def->host);
    /* The finest ridges are three or four cells apart. */
    holm_island island = {.cells = cells,
                          .ridge_octaves = max_int(highest_bit((uint32_t)cells) - 3, 1),
                          .seed = (uint32_t)hash_bytes(cpu, &def->seed, sizeof def->seed, 0)};
    holm_generator generator = {DISPATCH(cpu, holm_fill_island), &island, false};
    return holm_build_terrain(
        &(holm_build_def){settings, generator, 0, NULL, def->host, def->progress}, error);
}
