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

typedef enum { PLANE_STORED, PLANE_PREDICTED } plane_method;

enum {
    TAP_PAIRS = 6,
    TAPS = 2 * TAP_PAIRS,
    WEIGHT_BITS = 12, /* the taps' weights sum to 1 << WEIGHT_BITS */
    CONTEXTS = 27,
    DIRECT_TOKENS = 32,
    TOKENS = DIRECT_TOKENS + 44,
    TOKEN_PITCH = 256,
    PROBABILITY_BITS = 11,
    PROBABILITY_TOTAL = 1 << PROBABILITY_BITS,
    STATES = 4 * LANES,
    LOWEST_STATE = 1 << 16
};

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

/* Scratch memory. The decoder's starts out zeroed. */
typedef struct {
    wave_line lines[WAVE_LINES];
    uint32_t tables[(CONTEXTS + 1) * PROBABILITY_TOTAL + LANES];
    uint16_t words[PLANE_AREA + 4 * PATCH_SAMPLES];
    holm_plane plane;
} holm_plane_decoder;

typedef struct {
    wave_line lines[WAVE_LINES];
    int32_t codes[MOST_GROUPS * LANES];
    uint32_t counts[(CONTEXTS + 1) * TOKEN_PITCH];
    float features[TAPS][PLANE_PITCH];
    uint16_t words[2 * PLANE_AREA + 1];
    uint8_t model[2 * TAPS + CONTEXTS * (TOKENS + 1) * 3];
    holm_plane plane;
} holm_plane_encoder;

/* Encodes encoder->plane, and spoils it. */
DECLARE_KERNEL(void, holm_encode_plane, (holm_plane_encoder * encoder, byte_writer *out));

/* Fills decoder->plane, whose size the caller has set. Safe on any input; false if it is not a
 * whole stream. */
DECLARE_KERNEL(bool, holm_decode_plane, (holm_plane_decoder * decoder, byte_reader *in));

/* The weights that predict encoder->plane best. */
DECLARE_KERNEL(void, holm_fit_predictor, (holm_plane_encoder * encoder, int16_t weights[TAPS]));

#endif
