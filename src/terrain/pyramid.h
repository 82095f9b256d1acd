/* The min/max pyramid. A block at level n covers 4^(n+1) cells a side and holds the height spans
 * of its 4×4 children. Level 0, the cells of one leaf, is read from the samples. Levels 1 to 3
 * belong to a patch, and those above to the terrain. */
#ifndef HOLM_PYRAMID_H
#define HOLM_PYRAMID_H

#include "base/cpu.h"
#include "terrain/coordinates.h"

enum {
    BLOCK_SHIFT = 2,
    BLOCK_SIDE = 1 << BLOCK_SHIFT,
    BLOCK_CHILDREN = BLOCK_SIDE * BLOCK_SIDE,
    CELL_LEVEL = 0,
    LEAF_LEVEL = 1, /* its children are leaves of 4×4 cells */
    PATCH_LEVELS = 3,
    REGION_LEVEL = LEAF_LEVEL + PATCH_LEVELS, /* its children are patches */
    REGION_LEVELS = 4,
    PYRAMID_LEVELS = REGION_LEVEL + REGION_LEVELS
};

/* The lowest and highest sample of some cells, holes too. Past the edge of the terrain, low
 * > high. */
typedef struct {
    uint16_t low, high;
} holm_span;

#define EMPTY_SPAN ((holm_span){UINT16_MAX, 0})

enum { LOW, HIGH };

/* One cache line. Children are row by row. */
typedef struct {
    uint16_t bounds[2][BLOCK_CHILDREN]; /* LOW, then HIGH */
} holm_block;

typedef struct {
    holm_block *blocks;
    int pitch; /* blocks in a row */
} holm_level;

/* log₂ of the cells along one of a block's children. */
HOT_INLINE int child_shift(int level) {
    return level * BLOCK_SHIFT;
}

/* The block over a cell, which is counted from the corner of the level. */
HOT_INLINE holm_block *block_over(const holm_level *blocks, int level, int column, int row) {
    int shift = child_shift(level + 1);
    return blocks->blocks + ((row >> shift) * blocks->pitch + (column >> shift));
}

HOT_INLINE int child_over(int level, int column, int row) {
    int shift = child_shift(level);
    return (row >> shift & (BLOCK_SIDE - 1)) * BLOCK_SIDE + (column >> shift & (BLOCK_SIDE - 1));
}

HOT_INLINE void set_span(const holm_level *blocks, int level, int column, int row, holm_span span) {
    holm_block *block = block_over(blocks, level, column, row);
    block->bounds[LOW][child_over(level, column, row)] = span.low;
    block->bounds[HIGH][child_over(level, column, row)] = span.high;
}

HOT_INLINE holm_span widen_span(holm_span span, uint16_t low, uint16_t high) {
    return (holm_span){low < span.low ? low : span.low, high > span.high ? high : span.high};
}

HOT_INLINE holm_span block_span(const holm_block *block) {
    holm_span span = EMPTY_SPAN;
    for (int child = 0; child < BLOCK_CHILDREN; child++)
        span = widen_span(span, block->bounds[LOW][child], block->bounds[HIGH][child]);
    return span;
}

/* Each child may have any height. It stands for the pyramid where an endless terrain has none. */
extern const holm_block holm_open_block;

/* For `count` levels from `first` over a rectangle of cells. */
size_t holm_count_blocks(holm_rect cells, int first, int count);

/* Shares out that many blocks, highest level first. */
void holm_lay_out_levels(holm_level *levels, holm_block *blocks, holm_rect cells, int first,
                         int count);

void holm_empty_blocks(holm_block *blocks, size_t count);

/* Fills a patch's levels over some of its cells, and returns the span of it all. */
struct holm_patch;
DECLARE_KERNEL(holm_span, holm_build_pyramid, (const struct holm_patch *patch, holm_rect cells));

#endif
