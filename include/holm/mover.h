/* An upright capsule that walks on the ground. A step is a pure function of its arguments, and
 * gives the same bits on every machine, so a client can predict what a server will do. */
#ifndef HOLM_MOVER_H
#define HOLM_MOVER_H

#include "holm/query.h"

typedef struct {
    double radius;      /* metres; 0 means 0.4 */
    double height;      /* from feet to crown; 0 means 1.8 */
    double step_height; /* the highest ledge that it walks up; 0 means 0.4, and negative none */
    double max_slope;   /* rise over run; 0 means 0.8, about 39° */
    double gravity;     /* m/s², downward; 0 means 9.81, and negative none */
} holm_mover_def;

/* All of its state. To place one, zero it and set the position. */
typedef struct {
    holm_point position; /* the capsule's lowest point */
    double rise;         /* m/s upward, while it is not on the ground */
    double slide_share;  /* on a steep slope, its rise over that of a free fall; else 0 */
    bool is_on_ground;
    bool is_beneath; /* it went down a hole, so the ground above it is a ceiling */
    bool is_blocked; /* in the last step, something too steep or too high was in its way */
    /* What it stands on, or zero. On the lip of a block, that block. */
    int material;
    holm_point ground_point, ground_normal;
} holm_mover;

typedef struct {
    double seconds;
    double speed_x, speed_z; /* m/s across the map, on the ground or in the air */
    double jump;             /* m/s upward, if it is on the ground */
} holm_mover_input;

/* One step. The answer is HOLM_HIT if it ends on the ground. A mover that is inside the ground, as
 * after an edit, is first lifted out. It stays as it was if it needs ground that is not loaded, or
 * if anything is not finite. `def` may be NULL. */
HOLM_API holm_answer holm_move(const holm_terrain *terrain, const holm_mover_def *def,
                               const holm_mover_input *input, holm_mover *mover);

#endif
