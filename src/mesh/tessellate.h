/* How a rectangle of cells becomes triangles. At level n it is cut into squares of 2ⁿ cells, on
 * multiples of that size. A plain square is two triangles. A side that faces the outside or a hole
 * keeps every vertex, and its square is a fan around the centre. */
#ifndef HOLM_TESSELLATE_H
#define HOLM_TESSELLATE_H

#include "holm/mesh.h"
#include "query/cell.h"

typedef struct {
    holm_rect cells;
    int level;
    holm_diagonal diagonal;
    const uint8_t *holes; /* one for each of `cells`; or NULL */
    /* If not 0: the cells are what is left of a patch mesh of this size, whose vertices a shader
     * has clamped to the terrain's far edges. */
    int clamped_size;
} holm_tessellation;

typedef struct {
    int x, z;
} vertex;

/* The triangles from an apex to a base that runs along x or z, counter-clockwise from above. */
typedef struct {
    vertex apex, from, to;
    int piece; /* how much of the base each triangle has: one cell, or all */
} fan;

enum { SIDES = 4, LARGEST_SQUARE = 1 << (HOLM_MAX_LEVELS - 1) };

typedef enum { PLAIN_SQUARE, FANNED_SQUARE, CELL_BY_CELL } square_kind;

typedef struct {
    square_kind kind;
    holm_rect cells; /* cut to the tessellation's */
    int fan_count;   /* 0 for CELL_BY_CELL; none is without area */
    fan fans[SIDES];
} square;

/* The squares that hold the cells, counted in squares. */
static inline holm_rect squares_of(const holm_tessellation *shape) {
    holm_rect cells = shape->cells;
    int column = cells.column >> shape->level, row = cells.row >> shape->level;
    return (holm_rect){column, row,
                       ((cells.column + cells.columns - 1) >> shape->level) - column + 1,
                       ((cells.row + cells.rows - 1) >> shape->level) - row + 1};
}

/* Squares that are whole and plain, so that loops can skip holm_cut_square. May be empty. */
holm_rect holm_plain_squares(const holm_tessellation *shape);

/* Above level 0, either diagonal of a square runs along those of an alternating terrain's cells. */
HOT_INLINE int splits_on_main(const holm_tessellation *shape, int column, int row) {
    int side = 1 << shape->level;
    return has_main_diagonal(shape->diagonal, column * side, row * side);
}

void holm_cut_square(const holm_tessellation *shape, int column, int row, square *cut);

/* Takes the corners of some triangles, as places in a row-by-row array of the cells' samples. */
typedef void holm_corner_sink(void *context, const uint32_t *corners, size_t count);

void holm_tessellate(const holm_tessellation *shape, holm_corner_sink *sink, void *context);

/* A patch mesh ends with the level of 8×8 squares: beyond it, the outline is all that is left. */
static inline int levels_of_patch(int size) {
    return highest_bit((uint32_t)size) - 2;
}

bool holm_check_patch_size(int size, holm_error *error);

#endif
