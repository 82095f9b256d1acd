/* Painting rules, in the units that the kernel works in. */
#ifndef HOLM_EDIT_PAINT_H
#define HOLM_EDIT_PAINT_H

#include "holm/paint.h"
#include "terrain/terrain.h"

typedef struct {
    float low, high, per_blend, wander;
    bool is_used;
} paint_band;

typedef struct {
    paint_band height, slope; /* the heights are in steps */
    int layer;
} paint_rule;

typedef struct {
    paint_rule rules[HOLM_MAX_PAINT_RULES];
    int rule_count;
    unsigned layers;      /* a bit for each that may get weight */
    bool is_blocks;       /* the top rule that half covers a block takes all of it */
    float rise_x, rise_z; /* see half_step_slope */
} paint_plan;

/* A plane for each layer. Only those of a plan's layers are written. */
typedef struct {
    uint8_t weights[HOLM_MAX_LAYERS * PATCH_CELLS * PATCH_CELLS];
    unsigned layers; /* those that got weight */
} painted_patch;

DECLARE_KERNEL(void, holm_paint_cells,
               (const paint_plan *plan, const holm_patch *patch, painted_patch *out));

#endif
