#include "mesh/tessellate.h"

#include <stdlib.h>

/* Side i runs from corner i to the next, and faces this way. */
static const vertex OUTWARD[SIDES] = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};

static holm_rect whole_square(int level, int column, int row) {
    return (holm_rect){column * (1 << level), row * (1 << level), 1 << level, 1 << level};
}

static bool has_hole(const holm_tessellation *shape, holm_rect cells) {
    for (int row = cells.row; shape->holes && row < cells.row + cells.rows; row++) {
        const uint8_t *holes = shape->holes + index_in(shape->cells, cells.column, row);
        if (memchr(holes, 1, (size_t)cells.columns))
            return true;
    }
    return false;
}

/* Whether a square keeps all its vertices, or lies outside. One that is cut to a single cell's
 * width has no centre to fan from. */
static bool is_detailed(const holm_tessellation *shape, int column, int row) {
    holm_rect cells = whole_square(shape->level, column, row);
    if (shape->clamped_size) {
        holm_rect patch = {shape->cells.column, shape->cells.row, shape->clamped_size,
                           shape->clamped_size};
        return !shape->level || !holds(patch, cells.column, cells.row);
    }
    cells = holm_intersect(cells, shape->cells);
    return cells.columns < 2 || cells.rows < 2 || has_hole(shape, cells);
}

holm_rect holm_plain_squares(const holm_tessellation *shape) {
    if (shape->holes)
        return (holm_rect){0};
    if (!shape->level)
        return shape->cells;
    /* Two cells from the edge, a square is whole, and its neighbours are wide enough to fan. */
    holm_rect cells = shape->cells;
    int level = shape->level;
    int column = ((cells.column + 1) >> level) + 1, row = ((cells.row + 1) >> level) + 1;
    return (holm_rect){column, row,
                       max_int(((cells.column + cells.columns - 2) >> level) - column, 0),
                       max_int(((cells.row + cells.rows - 2) >> level) - row, 0)};
}

static vertex centre_of(const holm_tessellation *shape, holm_rect cells) {
    int half = 1 << (shape->level - 1);
    if (shape->clamped_size)
        return (vertex){cells.column + min_int(half, cells.columns),
                        cells.row + min_int(half, cells.rows)};
    return (vertex){cells.column + cells.columns / 2, cells.row + cells.rows / 2};
}

void holm_cut_square(const holm_tessellation *shape, int column, int row, square *cut) {
    holm_rect cells = holm_intersect(whole_square(shape->level, column, row), shape->cells);
    cut->cells = cells;
    cut->fan_count = 0;
    cut->kind = is_detailed(shape, column, row) ? CELL_BY_CELL : PLAIN_SQUARE;
    if (cut->kind == CELL_BY_CELL)
        return;
    bool is_fine[SIDES];
    for (int i = 0; i < SIDES; i++) {
        is_fine[i] = is_detailed(shape, column + OUTWARD[i].x, row + OUTWARD[i].z);
        cut->kind = is_fine[i] ? FANNED_SQUARE : cut->kind;
    }
    int right = cells.column + cells.columns, far = cells.row + cells.rows;
    vertex corners[SIDES] = {
        {cells.column, cells.row}, {cells.column, far}, {right, far}, {right, cells.row}};
    vertex apex = cut->kind == FANNED_SQUARE ? centre_of(shape, cells)
                                             : corners[!splits_on_main(shape, column, row)];
    for (int i = 0; i < SIDES; i++) {
        vertex from = corners[i];
        int piece = is_fine[i] ? 1 : OUTWARD[i].x ? cells.rows : cells.columns;
        if (OUTWARD[i].x ? apex.x != from.x : apex.z != from.z)
            cut->fans[cut->fan_count++] = (fan){apex, from, corners[(i + 1) % SIDES], piece};
    }
}

enum {
    STRIP_SQUARES = 8, /* two rows of a strip's vertices fit any GPU's cache of them */
    MOST_CORNERS = 6 * LARGEST_SQUARE * LARGEST_SQUARE /* of one square */
};

typedef struct {
    const holm_tessellation *shape;
    uint32_t *at;
} corner_writer;

HOT_INLINE uint32_t place_of(const holm_tessellation *shape, vertex at) {
    return (uint32_t)index_in(samples_of(shape->cells), at.x, at.z);
}

HOT_INLINE void put_triangle(corner_writer *out, uint32_t a, uint32_t b, uint32_t c) {
    *out->at++ = a;
    *out->at++ = b;
    *out->at++ = c;
}

HOT_INLINE void put_square(corner_writer *out, vertex corner, int side) {
    uint32_t near = place_of(out->shape, corner), across = (uint32_t)side;
    uint32_t far = place_of(out->shape, (vertex){corner.x, corner.z + side});
    bool on_main = has_main_diagonal(out->shape->diagonal, corner.x, corner.z);
    put_triangle(out, near, far, on_main ? far + across : near + across);
    put_triangle(out, on_main ? near : far, far + across, near + across);
}

static void put_cells(corner_writer *out, holm_rect cells) {
    const holm_tessellation *shape = out->shape;
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++) {
            if (!shape->holes || !shape->holes[index_in(shape->cells, column, row)])
                put_square(out, (vertex){column, row}, 1);
        }
    }
}

static void put_fan(corner_writer *out, const fan *part) {
    int along_x = part->to.x - part->from.x, along_z = part->to.z - part->from.z;
    int count = abs(along_x + along_z) / part->piece;
    vertex at = part->from;
    for (int i = 0; i < count; i++) {
        vertex next = {at.x + along_x / count, at.z + along_z / count};
        put_triangle(out, place_of(out->shape, part->apex), place_of(out->shape, at),
                     place_of(out->shape, next));
        at = next;
    }
}

static void put_cut_square(corner_writer *out, int column, int row) {
    square cut;
    holm_cut_square(out->shape, column, row, &cut);
    if (cut.kind == CELL_BY_CELL)
        put_cells(out, cut.cells);
    for (int i = 0; i < cut.fan_count; i++)
        put_fan(out, &cut.fans[i]);
}

void holm_tessellate(const holm_tessellation *shape, holm_corner_sink *sink, void *context) {
    enum { BATCH = 1024 };
    uint32_t corners[BATCH + MOST_CORNERS];
    corner_writer out = {shape, corners};
    holm_rect squares = squares_of(shape), plain = holm_plain_squares(shape);
    int end = squares.column + squares.columns, side = 1 << shape->level;
    for (int strip = squares.column; strip < end; strip += STRIP_SQUARES) {
        for (int row = squares.row; row < squares.row + squares.rows; row++) {
            for (int column = strip; column < min_int(strip + STRIP_SQUARES, end); column++) {
                if (holds(plain, column, row))
                    put_square(&out, (vertex){column * side, row * side}, side);
                else
                    put_cut_square(&out, column, row);
                if (out.at - corners >= BATCH) {
                    sink(context, corners, (size_t)(out.at - corners));
                    out.at = corners;
                }
            }
        }
    }
    sink(context, corners, (size_t)(out.at - corners));
}
