#include "terrain/rect.h"

#include <string.h>

holm_rect holm_intersect(holm_rect a, holm_rect b) {
    int column = max_int(a.column, b.column), row = max_int(a.row, b.row);
    int end_column = min_int(a.column + a.columns, b.column + b.columns);
    int end_row = min_int(a.row + a.rows, b.row + b.rows);
    return end_column > column && end_row > row
               ? (holm_rect){column, row, end_column - column, end_row - row}
               : (holm_rect){0};
}

holm_rect holm_enclose(holm_rect a, holm_rect b) {
    if (!wide_area_of(a) || !wide_area_of(b))
        return wide_area_of(a) ? a : b;
    int column = min_int(a.column, b.column), row = min_int(a.row, b.row);
    return (holm_rect){column, row, max_int(a.column + a.columns, b.column + b.columns) - column,
                       max_int(a.row + a.rows, b.row + b.rows) - row};
}

void holm_copy_rect(holm_rect part, size_t value_size, void *to, holm_rect to_rect,
                    const void *from, holm_rect from_rect) {
    for (int row = part.row; row < part.row + part.rows; row++)
        memcpy((char *)to + index_in(to_rect, part.column, row) * value_size,
               (const char *)from + index_in(from_rect, part.column, row) * value_size,
               (size_t)part.columns * value_size);
}
