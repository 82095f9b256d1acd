/* Rectangles of cells, samples or patches. */
#ifndef HOLM_RECT_H
#define HOLM_RECT_H

#include "base/maths.h"
#include "holm/terrain.h"

/* The least rectangle that holds both. An empty one adds nothing. */
holm_rect holm_enclose(holm_rect a, holm_rect b);
holm_rect holm_intersect(holm_rect a, holm_rect b);

/* Copies `part` between two row-by-row arrays, which cover rectangles that hold it. */
void holm_copy_rect(holm_rect part, size_t value_size, void *to, holm_rect to_rect,
                    const void *from, holm_rect from_rect);

/* Where (column, row) is in a row-by-row array that covers `rect`. */
static inline size_t index_in(holm_rect rect, int column, int row) {
    return (size_t)(row - rect.row) * (size_t)rect.columns + (size_t)(column - rect.column);
}

static inline size_t area_of(holm_rect rect) {
    return (size_t)rect.columns * (size_t)rect.rows;
}

/* For a rectangle of an endless terrain, which may be too large to hold. */
static inline uint64_t wide_area_of(holm_rect rect) {
    return (uint64_t)rect.columns * (uint64_t)rect.rows;
}

static inline bool holds(holm_rect rect, int column, int row) {
    return (unsigned)column - (unsigned)rect.column < (unsigned)rect.columns &&
           (unsigned)row - (unsigned)rect.row < (unsigned)rect.rows;
}

/* Whether they share anything. Either may be of any size, anywhere. */
static inline bool rects_meet(holm_rect a, holm_rect b) {
    return a.columns > 0 && a.rows > 0 && b.columns > 0 && b.rows > 0 &&
           a.column < (int64_t)b.column + b.columns && b.column < (int64_t)a.column + a.columns &&
           a.row < (int64_t)b.row + b.rows && b.row < (int64_t)a.row + a.rows;
}

/* As a def leaves it, to mean the whole terrain. */
static inline bool is_unset(holm_rect rect) {
    return !(rect.column | rect.row | rect.columns | rect.rows);
}

static inline holm_rect widened(holm_rect rect, int by) {
    return (holm_rect){rect.column - by, rect.row - by, rect.columns + 2 * by, rect.rows + 2 * by};
}

/* The samples around a rectangle of cells. */
static inline holm_rect samples_of(holm_rect cells) {
    return (holm_rect){cells.column, cells.row, cells.columns + 1, cells.rows + 1};
}

#endif
