/* Brushes, roads and undo. An edit happens whole or not at all, queries see it at once, and it
 * gives the same bits on every machine. No other thread may use the terrain meanwhile: give those a
 * holm_snapshot. In every call here, `result` may be NULL. */
#ifndef HOLM_EDIT_H
#define HOLM_EDIT_H

#include "holm/delta.h"

typedef struct holm_editor holm_editor;

typedef struct {
    uint64_t undo_budget; /* bytes; 0 means 64 MiB. The oldest edits are forgotten first */
    /* Brushes and roads take no ground past these heights. Both 0 means the terrain's range. */
    double lowest, highest;
    double held_radius; /* of a held brush that gives none; 0 means 1.5 cells */
    bool keeps_shape;   /* refuse to cut or fill holes, and to rerange */
} holm_editor_def;

/* Its memory counts as the terrain's, which must outlive it. */
HOLM_API holm_editor *holm_create_editor(holm_terrain *terrain, const holm_editor_def *def,
                                         holm_error *error);

/* Accepts NULL. What an open stroke has done stays. */
HOLM_API void holm_destroy_editor(holm_editor *editor);

typedef struct {
    holm_change change; /* the dirty rectangle; all zero if nothing changed */
    bool is_clamped;    /* some heights stopped at the end of the range; see holm_rerange */
    double rounding;    /* the most that a rerange moved a height, in metres */
    /* For holm_apply_delta elsewhere, and valid until the editor's next call. NULL if nothing
     * changed, and inside a stroke, whose end gives one for all of it. */
    const uint8_t *delta;
    size_t delta_size;
} holm_edit_result;

typedef enum {
    HOLM_RAISE,      /* by `amount` */
    HOLM_LOWER,      /* by `amount` */
    HOLM_SMOOTH,     /* towards the mean of the ground around */
    HOLM_FLATTEN,    /* towards the height under the centre, where the stroke first flattened */
    HOLM_SET_HEIGHT, /* towards `height` */
    HOLM_NOISE,      /* adds bumps of about `amount` either way */
    HOLM_STAMP,      /* adds `amount` times an image, which covers the brush's square */
    HOLM_PAINT,      /* towards `layer`. Blocks, and a cell map's kinds, go by their centres */
    HOLM_CUT_HOLES,  /* in each cell whose centre is in the brush */
    HOLM_FILL_HOLES,
    HOLM_CLEAR_GROWTH, /* likewise; see holm_read_cleared. Not on a cell map */
    HOLM_ALLOW_GROWTH
} holm_brush_kind;

typedef enum { HOLM_FALLOFF_SMOOTHSTEP, HOLM_FALLOFF_LINEAR, HOLM_FALLOFF_NONE } holm_falloff;

typedef struct {
    const float *pixels; /* row by row; row 0 is at the back, and so at −z unless it is turned */
    int32_t columns, rows;
} holm_stamp;

/* Lengths are in metres. A kind reads only the fields that it names. */
typedef struct {
    holm_brush_kind kind;
    double x, z, radius; /* half the side, if it is square */
    bool is_square;
    double forward_x, forward_z; /* turns a square or a stamp; both 0 means +z */
    holm_falloff falloff;
    double core; /* the share of the radius, from 0 to 1, before the falloff starts */

    double amount;
    double strength; /* how far it goes towards its aim, from 0 to 1; 0 means 1 */
    double height;
    int layer;
    double wavelength; /* of noise; 0 means half the radius */
    uint32_t seed;
    holm_stamp stamp;
} holm_brush;

HOLM_API bool holm_apply_brush(holm_editor *editor, const holm_brush *brush,
                               holm_edit_result *result, holm_error *error);

/* Call it each frame while a button is down, and holm_end_stroke when it comes up. It begins a
 * stroke if none is open, and spreads the time along the way from its last place, so the frame rate
 * does not matter. `amount` is then in m/s, and 0 means 2.4; `strength` is a rate, and 0 means 4 a
 * second; a radius of 0 means the editor's. */
HOLM_API bool holm_hold_brush(holm_editor *editor, const holm_brush *brush, double seconds,
                              holm_edit_result *result, holm_error *error);

typedef enum {
    HOLM_GRADED, /* a road: cut and filled to the line, and level across */
    HOLM_CARVED  /* a river: a rounded bed under the line or the ground; it never fills */
} holm_road_kind;

enum { HOLM_MAX_ROAD_POINTS = 65536 };

/* A smooth curve through the points, which rises and falls no further than they do. It clears
 * the cells that it covers: see holm_read_cleared. */
typedef struct {
    holm_road_kind kind;
    const holm_point *points;
    size_t count;     /* 2 or more */
    bool has_heights; /* otherwise, and where y is NaN, a point is on the ground */
    double width;     /* metres */
    double blend;     /* metres on each side in which it meets the ground; 0 means the width */
    double depth;     /* of a carved bed; 0 means a quarter of the width */
    bool is_painted;
    int layer;
} holm_road;

HOLM_API bool holm_lay_road(holm_editor *editor, const holm_road *road, holm_edit_result *result,
                            holm_error *error);

/* Makes the terrain's range hold these heights too. It shifts the samples if that is enough, and
 * loses nothing; otherwise it takes a coarser step. Not inside a stroke. */
HOLM_API bool holm_rerange(holm_editor *editor, double low, double high, holm_edit_result *result,
                           holm_error *error);

/* The edits of a stroke show as they come, add up finer than a height step, and are one step of
 * history and one delta. Until it ends, nothing else may change the patches that it has changed.
 * Ending or cancelling with none open does nothing. */
HOLM_API bool holm_begin_stroke(holm_editor *editor, holm_error *error);
HOLM_API bool holm_end_stroke(holm_editor *editor, holm_edit_result *result, holm_error *error);
HOLM_API bool holm_cancel_stroke(holm_editor *editor, holm_edit_result *result, holm_error *error);

/* Each gives a delta, as any edit does. They are refused inside a stroke, with no step to take, and
 * with HOLM_ERROR_CONFLICT if something else has since changed the same patches. */
HOLM_API bool holm_undo(holm_editor *editor, holm_edit_result *result, holm_error *error);
HOLM_API bool holm_redo(holm_editor *editor, holm_edit_result *result, holm_error *error);

typedef struct {
    size_t undos, redos; /* steps that can be taken */
    uint64_t memory;     /* bytes, of the budget */
    bool is_in_stroke;
} holm_history;

HOLM_API holm_history holm_describe_history(const holm_editor *editor);
HOLM_API void holm_clear_history(holm_editor *editor);

#endif
