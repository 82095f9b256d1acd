/* A new terrain from a generator. */
#ifndef HOLM_BUILD_H
#define HOLM_BUILD_H

#include "terrain/terrain.h"

typedef struct {
    holm_settings settings; /* that have passed holm_check_settings */
    holm_generator generator;
    /* If not 0, the generator's context is plain data of this size, which the terrain copies and
     * keeps as its `plan`. */
    size_t plan_size;
    const holm_cache_def *cache; /* may be NULL */
    holm_host host;
    holm_progress progress;
} holm_build_def;

/* A bounded terrain has every patch filled, and an endless one keeps the generator. */
holm_terrain *holm_build_terrain(const holm_build_def *def, holm_error *error);

/* Makes a copy of plain data the terrain's `plan`, and the context of its generator. */
bool holm_keep_plan(holm_terrain *terrain, holm_generator generator, size_t size,
                    holm_error *error);

#endif
