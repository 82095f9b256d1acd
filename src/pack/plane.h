/* The lossless codec for one plane of a patch: its samples, or one layer's weights.
 * docs/file-format.md describes the stream. */
#ifndef HOLM_PLANE_H
#define HOLM_PLANE_H

#include "base/bytes.h"
#include "base/cpu.h"
#include "base/vector.h"
#include "terrain/coordinates.h"

enum {
    PLANE_PITCH = PATCH_CELLS + 2 * LANES, /* room for whole vectors, and a margin */
    PLANE_AREA = PATCH_SAMPLES * PATCH_SAMPLES,
    PLANE_HEADER_SIZE = 7
};

typedef struct {
    int columns, rows;
    uint16_t storage[PLANE_PITCH * (PATCH_SAMPLES + 1)];
} holm_plane;

/* Rows start one value in, so the decoder may write to column −1. */
HOT_INLINE uint16_t *plane_row(holm_plane *plane, int row) {
    return plane->storage + 1 + (ptrdiff_t)row * PLANE_PITCH;
}

/* A plane that does not compress is stored as it is, so none is larger than this. */
static inline size_t plane_size_bound(size_t values, size_t value_size) {
    return PLANE_HEADER_SIZE + values * value_size;
}

/* All but the first use the fitted predictor, and the last two set it aside in places. */
typedef enum {
    PLANE_STORED,
    PLANE_SMOOTH,
    PLANE_SHORE, /* next to the sea, which is one given value, predict the sea */
    PLANE_STEPS, /* along a terrace's edge, predict that the edge goes on */
    PLANE_METHODS
} plane_method;

enum {
    TAP_PAIRS = 6,
    TAPS = 2 * TAP_PAIRS,
    WEIGHT_BITS = 12, /* the taps' weights sum to 1 << WEIGHT_BITS */
    FITTED_CONTEXTS = 27,
    FLAT_LEVELS = 4,
    CONTEXTS = FITTED_CONTEXTS + 3 * FLAT_LEVELS,
    DIRECT_TOKENS = 32,
    TOKENS = DIRECT_TOKENS + 44,
    TOKEN_PITCH = 256,
    PROBABILITY_BITS = 10,
    PROBABILITY_TOTAL = 1 << PROBABILITY_BITS,
    STATES = 6 * LANES,
    LOWEST_STATE = 1 << 16
};

typedef struct {
    plane_method method;
    int top;   /* values run from 0 to this */
    int first; /* value */
    int sea;
    int16_t weights[TAPS];
} plane_model;

enum {
    DIAGONALS = 3 * PATCH_CELLS + 1,
    MOST_VECTORS = PATCH_CELLS / 2 / LANES + 1, /* on one diagonal */
    MOST_GROUPS = PLANE_AREA / LANES + DIAGONALS,
    WAVE_HISTORY = 5, /* diagonals that the taps reach back */
    WAVE_LINES = WAVE_HISTORY + 12,
    WAVE_SLOTS = LANES + PATCH_CELLS + 3 * LANES
};

/* One diagonal, by row. Each slot holds this column in its high half and the one before in its low
 * half, so that one multiply serves two taps. */
typedef struct {
    int32_t values[WAVE_SLOTS], errors[WAVE_SLOTS];
} wave_line;

/* The model leaves a code for each lane: its context, its token and its folded residual. */
enum { CONTEXT_SHIFT = 24, TOKEN_SHIFT = 16, UNUSED_LANE = CONTEXTS << CONTEXT_SHIFT };

/* Scratch memory. The decoder's starts out zeroed. */
typedef struct {
    wave_line lines[WAVE_LINES];
    uint32_t tables[(CONTEXTS + 1) * PROBABILITY_TOTAL + LANES];
    uint16_t words[PLANE_AREA + 4 * PATCH_SAMPLES];
    holm_plane plane;
} holm_plane_decoder;

typedef struct {
    wave_line lines[WAVE_LINES];
    int32_t skewed[MOST_GROUPS * LANES], codes[MOST_GROUPS * LANES];
    uint32_t counts[(CONTEXTS + 1) * TOKEN_PITCH];
    float features[TAPS][PLANE_PITCH];
    uint16_t words[2 * PLANE_AREA + 1];
    uint8_t histograms[CONTEXTS * (TOKENS + 1) * 3];
    holm_plane plane;
} holm_plane_encoder;

/* Encodes encoder->plane, and spoils it. */
DECLARE_KERNEL(void, holm_encode_plane, (holm_plane_encoder * encoder, byte_writer *out));

/* Fills decoder->plane, whose size the caller has set. Safe on any input; false if it is not a
 * whole stream. */
DECLARE_KERNEL(bool, holm_decode_plane, (holm_plane_decoder * decoder, byte_reader *in));

/* Writes the encoder's codes, going by its counts of them. False, having written nothing, if that
 * takes more than `room` bytes. */
DECLARE_KERNEL(bool, holm_write_codes,
               (holm_plane_encoder * encoder, size_t code_count, size_t room, byte_writer *out));

/* The weights that predict encoder->plane best. */
DECLARE_KERNEL(void, holm_fit_predictor, (holm_plane_encoder * encoder, int16_t weights[TAPS]));

#endif
