/* What a chunk of blocks is meshed from.
 *
 * All is decided at the corners of the grid, each from the four blocks round it, so that chunks
 * agree. A corner's stops are the heights at which any face has a vertex on the upright line there,
 * and a wall has every stop that it passes: so there are no T-junctions.
 *
 * A block's corners run counter-clockwise from above: 0 at the least x and z, 1 at the most z, 2 at
 * the most of both. Side k runs from corner k to the next. The block whose corner k is at a corner
 * of the grid is in slot k there. */
#ifndef HOLM_BLOCK_PLAN_H
#define HOLM_BLOCK_PLAN_H

#include "holm/blocks.h"
#include "terrain/terrain.h"

enum { CORNERS = 4, BLOCK_GROUPS = 2 * HOLM_MAX_LAYERS };

/* Levels are heights in parts of a step, so that a bevel can be less than one. */
enum { LEVELS_PER_STEP = 64 };

/* Slots 0 to 3 are the blocks' rims, which a bevel sinks; then come the hems of their bands. */
enum { HEM_SLOT = CORNERS, SLOTS = 2 * CORNERS, RANK_BITS = 4, STOP_LANES = 8 };

/* The stops of eight corners that follow one another. Ranks count distinct stops from the top. */
typedef struct {
    uint32_t ranks[STOP_LANES]; /* of each slot */
    uint32_t slots[STOP_LANES]; /* of each rank */
    float y[SLOTS][STOP_LANES];
} block_stops;

/* Arrays cover the chunk's blocks and a ring round them, row by row. A corner has the index of the
 * block whose corner 2 it is. */
typedef struct {
    const holm_terrain *terrain;
    int columns, rows; /* without the ring */
    ptrdiff_t pitch;
    double y_origin;
    int32_t base, bevel, band; /* in levels; the band counts from the top */
    uint8_t risers[HOLM_MAX_LAYERS];

    float *xs, *zs;  /* of the grid's lines */
    int32_t *levels; /* a hole's is the base */
    int32_t *hems;   /* where the band ends; with none, the level */
    uint8_t *layers;
    uint8_t *exposure;  /* bit k: side k has a drop; bit 4 + k: corner k has */
    block_stops *stops; /* only where the four blocks are not level */

    uint8_t *unmerged;  /* 1 + the layer of a top that has no drop and is in no rectangle yet */
    uint8_t *is_vertex; /* of a corner: whether a rectangle's outline must have it */
    holm_rect *flats;   /* merged tops, counted from the chunk's first block */
    size_t flat_count;
} block_plan;

/* Amounts of a group, or where its next ones go. Sides follow the tops of all layers. */
typedef struct {
    uint32_t vertices, indices;
} block_tally;

HOT_INLINE ptrdiff_t block_index(const block_plan *plan, int column, int row) {
    return (row + 1) * plan->pitch + column + 1;
}

HOT_INLINE ptrdiff_t corner_index(const block_plan *plan, int column, int row) {
    return row * plan->pitch + column;
}

HOT_INLINE int corner_column(int k) {
    return k >> 1;
}
HOT_INLINE int corner_row(int k) {
    return (k ^ k >> 1) & 1;
}

/* From a block's index to that of its corner k; negated, from a corner's to its slot k's. */
HOT_INLINE ptrdiff_t to_corner(ptrdiff_t pitch, int k) {
    return (corner_row(k) - 1) * pitch + corner_column(k) - 1;
}

/* From a block's index to that of its neighbour across side k. */
HOT_INLINE ptrdiff_t to_neighbour(ptrdiff_t pitch, int k) {
    return to_corner(pitch, k) - to_corner(pitch, (k + 3) % CORNERS);
}

HOT_INLINE float level_to_y(const block_plan *plan, int32_t level) {
    return (float)(steps_to_height(&plan->terrain->grid, level * (1.0 / LEVELS_PER_STEP)) -
                   plan->y_origin);
}

/* The steps, in order. The first fills the lines, levels, hems and layers. */
void holm_gather_blocks(const block_plan *plan, const holm_block_mesh_def *def);
DECLARE_KERNEL(void, holm_find_drops, (const block_plan *plan));
void holm_merge_flats(block_plan *plan);

/* Both add each face to its group's tally. Colours are not written. */
DECLARE_KERNEL(void, holm_count_faces, (const block_plan *plan, block_tally *groups));
DECLARE_KERNEL(void, holm_write_faces,
               (const block_plan *plan, const holm_mesh *mesh, bool short_indices,
                block_tally *groups));

#endif
