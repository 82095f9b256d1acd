/* A patch: up to 256×256 cells, with its own copy of the samples on its border. Columns and rows
 * here count from the patch's corner. */
#ifndef HOLM_PATCH_H
#define HOLM_PATCH_H

#include "base/cpu.h"
#include "base/heap.h"
#include "terrain/coordinates.h"
#include "terrain/pyramid.h"

/* Samples lie in strips that run down the patch, so that neighbours in both directions are close
 * in memory. A strip repeats the first column of the next, so a cell never spans two. */
enum { STRIP_SHIFT = 4, STRIP_CELLS = 1 << STRIP_SHIFT, STRIP_PITCH = STRIP_CELLS + 1 };

enum { HOLE_SQUARE = 64 }; /* cells a side */

/* All that a file's index knows of a patch. */
typedef struct {
    holm_span span;
    uint16_t layers;          /* a bit for each layer that has weight somewhere */
    uint16_t hole_squares;    /* a bit for each square that has a hole */
    uint16_t cleared_squares; /* or a cleared cell */
    uint64_t hash;
} holm_patch_summary;

/* Plane n changes as bit n of holm_change. */
typedef enum {
    SAMPLES_PLANE,
    HOLES_PLANE,
    WEIGHTS_PLANE,
    CLEARED_PLANE,
    MAP_PLANE,
    PLANES
} plane_kind;

enum { ALL_PLANES = (1 << PLANES) - 1 };

/* Those with a bit for each cell; see holes.h. */
static inline bool is_flag_plane(plane_kind kind) {
    return kind == HOLES_PLANE || kind == CLEARED_PLANE;
}

/* What a height lookup reads is in the first cache line. Planes may be shared with snapshots. */
typedef struct holm_patch {
    _Alignas(CACHE_LINE) uint16_t *samples; /* NULL if not loaded; the pyramid follows them */
    uint64_t *holes;                        /* see holes.h; NULL if there are none */
    uint8_t *weights; /* for each cell, a byte for each layer in use; NULL if that is one */
    holm_rect cells;  /* in the terrain's */
    size_t strip_gap; /* from a cell at the end of one strip to the next cell along, less one */
    holm_patch_summary summary;
    holm_level levels[PATCH_LEVELS];
    /* One more than its cells; but the last blocks of a terrain have no sample beyond them, and the
     * plane repeats their own. */
    int sample_columns, sample_rows;
    uint64_t *cleared;             /* as `holes` */
    uint16_t *map_cells;           /* see cells.h; NULL unless it is of a cell map */
    holm_rect map;                 /* the map cells that those are */
    uint64_t plane_hashes[PLANES]; /* their sum is the summary's hash */
    /* The samples before zones, which are what is edited, hashed and stored. They follow the
     * pyramid if a zone reaches the patch, and are `samples` otherwise. */
    uint16_t *unzoned;
    bool is_zoned;
    int slot;
} holm_patch;

static inline uint64_t *flag_words(const holm_patch *patch, plane_kind kind) {
    return kind == HOLES_PLANE ? patch->holes : patch->cleared;
}

static inline uint16_t flag_squares(const holm_patch *patch, plane_kind kind) {
    return kind == HOLES_PLANE ? patch->summary.hole_squares : patch->summary.cleared_squares;
}

/* As holm_tile_key. */
HOT_INLINE uint64_t key_at(int patch_column, int patch_row) {
    return (uint32_t)patch_row * (UINT64_C(1) << 32) + (uint32_t)patch_column;
}

static inline uint64_t patch_key(const holm_patch *patch) {
    return key_at(patch_of(patch->cells.column), patch_of(patch->cells.row));
}

/* Rises row by row. */
static inline int64_t patch_order(const holm_patch *patch) {
    return patch->cells.row * (INT64_C(1) << 32) + patch->cells.column;
}

/* In the terrain's. */
static inline holm_rect patch_samples(const holm_patch *patch) {
    return (holm_rect){patch->cells.column, patch->cells.row, patch->sample_columns,
                       patch->sample_rows};
}

static inline holm_rect from_corner(const holm_patch *patch, holm_rect rect) {
    return (holm_rect){rect.column - patch->cells.column, rect.row - patch->cells.row, rect.columns,
                       rect.rows};
}

static inline int strip_count(const holm_patch *patch) {
    return divide_up(patch->cells.columns, STRIP_CELLS);
}

/* In samples. */
static inline size_t strip_size(const holm_patch *patch) {
    return (size_t)STRIP_PITCH * (size_t)(patch->cells.rows + 1);
}

/* The strips that hold some samples run from the first to before the end. */
static inline int first_strip(holm_rect samples) {
    return max_int(samples.column - 1, 0) / STRIP_CELLS;
}
static inline int end_strip(const holm_patch *patch, holm_rect samples) {
    return min_int(divide_up(samples.column + samples.columns, STRIP_CELLS), strip_count(patch));
}

/* Corner (0, 0) of a cell, and the top of a block. The others are at +1, +STRIP_PITCH and
 * +STRIP_PITCH + 1. */
HOT_INLINE uint16_t *cell_corner(const holm_patch *patch, int column, int row) {
    size_t x = (unsigned)column, z = (unsigned)row;
    return patch->samples + (x + (x >> STRIP_SHIFT) * patch->strip_gap + z * STRIP_PITCH);
}

HOT_INLINE uint16_t *unzoned_corner(const holm_patch *patch, int column, int row) {
    return patch->unzoned + (cell_corner(patch, column, row) - patch->samples);
}

/* In bytes, going by `cells`, `summary` and `is_zoned`. 0 for a plane that it does not need. */
size_t holm_plane_size(const holm_patch *patch, plane_kind plane);
uint64_t holm_patch_memory(const holm_patch *patch);

/* Forgets the plane that it had, and does not fill the new one. */
bool holm_allocate_plane(holm_patch *patch, plane_kind plane, holm_heap *heap, holm_error *error);
void holm_release_plane(holm_patch *patch, plane_kind plane, holm_heap *heap);

/* The same for all of its planes. The first leaves none if it fails. */
bool holm_allocate_patch(holm_patch *patch, holm_heap *heap, holm_error *error);
void holm_release_patch(holm_patch *patch, holm_heap *heap);

/* Makes a copy of a patch's struct an owner of its planes too. */
void holm_share_patch(const holm_patch *patch, holm_heap *heap);

/* Copies a plane if it is shared, so that it can be changed. */
bool holm_own_plane(holm_patch *patch, plane_kind plane, holm_heap *heap, holm_error *error);

/* Between a patch and another state of it, with all that describes the plane. */
void holm_trade_plane(holm_patch *patch, holm_patch *other, plane_kind plane);

void holm_hash_plane(holm_patch *patch, plane_kind plane, holm_cpu cpu);

/* A change in place lies between these two, which keep the hash, the surface under zones and the
 * pyramid true. */
void holm_begin_plane_change(const holm_terrain *terrain, holm_patch *patch, plane_kind plane,
                             holm_rect rect);
void holm_end_plane_change(const holm_terrain *terrain, holm_patch *patch, plane_kind plane,
                           holm_rect rect);

/* Between two states of a patch. The surface and the pyramid are `from`'s if `to` is zoned. */
void holm_copy_samples(holm_patch *to, const holm_patch *from);

/* Works out the surface and the pyramid over some samples. */
void holm_resurface(const holm_terrain *terrain, holm_patch *patch, holm_rect samples);

/* Copy a rectangle of samples: the first reads the surface, and the others are before zones. The
 * rows of the array are `pitch` samples apart. */
void holm_patch_read(const holm_patch *patch, holm_rect samples, uint16_t *out, size_t pitch);
void holm_patch_read_unzoned(const holm_patch *patch, holm_rect samples, uint16_t *out,
                             size_t pitch);
void holm_patch_write(holm_patch *patch, holm_rect samples, const uint16_t *in, size_t pitch);

/* The part of `rect`, which is in the terrain's, that the patch holds, in an array over `rect`. */
void holm_read_surface(const holm_patch *patch, holm_rect rect, uint16_t *out);

/* Lays the terrain's zones over some samples of a patch that is zoned. */
void holm_level_patch(const holm_terrain *terrain, holm_patch *patch, holm_rect samples);

/* Whether a patch and its neighbour agree on their shared border, or one is not loaded. */
bool holm_meets_left(const holm_patch *patch, const holm_patch *left);
bool holm_meets_above(const holm_patch *patch, const holm_patch *above);

/* Works out the surface, the pyramid, the span and the hash from the planes. */
void holm_refresh_patch(const holm_terrain *terrain, holm_patch *patch);

#endif
