#ifndef HOLM_ISLAND_H
#define HOLM_ISLAND_H

#include "base/cpu.h"
#include "holm/terrain.h"

typedef struct {
    int cells; /* a side */
    int ridge_octaves;
    uint32_t seed;
} holm_island;

/* The sample at sea level. */
enum { ISLAND_SEA_SAMPLE = 8192 };

/* A holm_source whose context is a holm_island. */
DECLARE_KERNEL(bool, holm_fill_island,
               (const void *context, holm_rect cells, uint16_t *out, uint8_t *weights));

#endif
