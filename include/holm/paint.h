/* Layer weights from rules of height and slope. They give the same bits on every machine. */
#ifndef HOLM_PAINT_H
#define HOLM_PAINT_H

#include "holm/terrain.h"

/* All zero means any value. */
typedef struct {
    double low, high; /* either may be infinite */
    double blend;     /* the width of the fade that is centred on each end */
    double wander;    /* how far noise moves the ends, so that they do not look ruled */
} holm_band;

typedef struct {
    int layer;
    holm_band height; /* metres */
    holm_band slope;  /* rise over run */
} holm_paint_rule;

enum { HOLM_MAX_PAINT_RULES = 32 };

/* Each rule covers those before it, where both its bands hold. Layer 0 lies under them all. */
typedef struct {
    holm_paint_rule rules[HOLM_MAX_PAINT_RULES];
    int rule_count;
} holm_paint_def;

/* Beaches, bare rock and snow to suit a terrain's size and water level, for those of the layers
 * named "sand", "stone" and "snow" that it has. */
HOLM_API holm_paint_def holm_default_paint(const holm_terrain *terrain);

/* Replaces the weights of every loaded patch. A NULL def means holm_default_paint. With a cache it
 * paints every patch in turn, so a failure leaves some painted. Endless terrain is refused. */
HOLM_API bool holm_paint(holm_terrain *terrain, const holm_paint_def *def, holm_error *error);

#endif
