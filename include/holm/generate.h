/* Terrain from a seed. The same seed gives the same bits on every machine. */
#ifndef HOLM_GENERATE_H
#define HOLM_GENERATE_H

#include "holm/terrain.h"

typedef struct {
    int32_t size; /* samples a side, a metre apart; 0 means 1025 */
    uint64_t seed;
    holm_host host;
    holm_progress progress;
} holm_generate_def;

/* A ridged island with the sea at height 0. Its relief is about a seventh of its width. */
HOLM_API holm_terrain *holm_generate(const holm_generate_def *def, holm_error *error);

#endif
