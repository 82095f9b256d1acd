#include "terrain/rect.h"

holm_rect holm_intersect(holm_rect a, holm_rect b) {
    int column = max_int(a.column, b.column), row = max_int(a.row, b.row);
    int columns = min_int(a.column + a.columns, b.column + b.columns) - column;
    int rows = min_int(a.row + a.rows, b.row + b.rows) - row;
    return columns > 0 && rows > 0 ? (holm_rect){column, row, columns, rows} : (holm_rect){0};
}

holm_rect holm_enclose(holm_rect a, holm_rect b) {
    if (!area_of(a) || !area_of(b))
        return area_of(a) ? a : b;
    int column = min_int(a.column, b.column), row = min_int(a.row, b.row);
    return (holm_rect){column, row, max_int(a.column + a.columns, b.column + b.columns) - column,
                       max_int(a.row + a.rows, b.row + b.rows) - row};
}
