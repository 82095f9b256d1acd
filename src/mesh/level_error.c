/* Kernel: how far a mesh strays from the surface. Both are made of planes, so the distance is
 * greatest on a sample, or where an edge of one crosses an edge of the other. */
#include "mesh/level_error.h"

#include <stdlib.h>

typedef struct {
    sample_array samples;
    holm_diagonal diagonal;
} surface;

HOT_INLINE int height_of(const surface *ground, vertex at) {
    return *sample_in(&ground->samples, at.x, at.z);
}

/* At the points that cut an edge into equal parts. It runs along neither x nor z. */
static double error_at_parts(const surface *ground, vertex from, vertex to, int parts) {
    ptrdiff_t pitch = ground->samples.rect.columns;
    double start = height_of(ground, from), worst = 0, per_part = 1.0 / max_int(parts, 1);
    double step_x = (to.x - from.x) * per_part, step_z = (to.z - from.z) * per_part;
    double step_y = (height_of(ground, to) - start) * per_part;
    for (int i = 1; i < parts; i++) {
        double x = from.x + step_x * i, z = from.z + step_z * i;
        int column = (int)x, row = (int)z;
        const uint16_t *corner = sample_in(&ground->samples, column, row);
        cell_surface cell = make_cell(corner[0], corner[1], corner[pitch], corner[pitch + 1],
                                      has_main_diagonal(ground->diagonal, column, row));
        worst =
            max_double(fabs(cell_height(&cell, x - column, z - row) - (start + step_y * i)), worst);
    }
    return worst;
}

/* An edge joins two samples, so columns, rows and diagonals each cross it at equal intervals. */
static double edge_error(const surface *ground, vertex from, vertex to) {
    int x = to.x - from.x, z = to.z - from.z;
    if (!x || !z)
        return 0;
    double worst = max_double(error_at_parts(ground, from, to, abs(x)),
                              error_at_parts(ground, from, to, abs(z)));
    if (ground->diagonal != HOLM_DIAGONAL_ANTI)
        worst = max_double(error_at_parts(ground, from, to, abs(x - z)), worst);
    if (ground->diagonal != HOLM_DIAGONAL_MAIN)
        worst = max_double(error_at_parts(ground, from, to, abs(x + z)), worst);
    return worst;
}

static int sign_of(int value) {
    return (value > 0) - (value < 0);
}

/* Seen from the apex, each sample lies in line with one point of the base. */
static double fan_error(const surface *ground, const fan *part) {
    vertex along = {sign_of(part->to.x - part->from.x), sign_of(part->to.z - part->from.z)};
    vertex inward = {along.z, -along.x};
    vertex to_apex = {part->apex.x - part->from.x, part->apex.z - part->from.z};
    int length = abs(part->to.x - part->from.x + part->to.z - part->from.z);
    int apex_along = to_apex.x * along.x + to_apex.z * along.z;
    int depth = to_apex.x * inward.x + to_apex.z * inward.z;
    ptrdiff_t pitch = ground->samples.rect.columns, next = along.x + along.z * pitch;
    const uint16_t *base = sample_in(&ground->samples, part->from.x, part->from.z);
    int piece = part->is_fine ? 1 : length;
    double apex = height_of(ground, part->apex), per_piece = 1.0 / piece, worst = 0;

    for (int in = 0; in < depth; in++) {
        const uint16_t *line = base + in * (inward.x + inward.z * pitch);
        double share = (double)(depth - in) / depth, spread = (double)depth / (depth - in);
        int last = length - divide_up((length - apex_along) * in, depth);
        for (int i = divide_up(apex_along * in, depth); i <= last; i++) {
            double seen_at = apex_along + (i - apex_along) * spread;
            int start = part->is_fine ? min_int((int)seen_at, length - 1) : 0;
            int first = base[start * next], second = base[(start + piece) * next];
            double on_base = first + (second - first) * ((seen_at - start) * per_piece);
            worst = max_double(fabs(apex + (on_base - apex) * share - line[i * next]), worst);
        }
    }
    for (int i = 0; i < length; i += piece) {
        vertex foot = {part->from.x + i * along.x, part->from.z + i * along.z};
        worst = max_double(edge_error(ground, part->apex, foot), worst);
    }
    return max_double(edge_error(ground, part->apex, part->to), worst);
}

/* The triangles of a whole, plain square are made of the surface's, so only its samples count.
 * Those on its far sides are left to its neighbours. The result is in 1/side of a step. */
HOT_INLINE int plain_row_error(const uint16_t *corner, ptrdiff_t pitch, int count, int side,
                               bool on_main) {
    int worst = 0;
    for (int z = 0; z < side; z++) {
        for (int i = 0; i < count; i++) {
            const uint16_t *near = corner + (ptrdiff_t)i * side, *far = near + side * pitch;
            int rise_x = near[side] - near[0], twist = far[side] - far[0] - rise_x;
            int start = near[0] * side + (far[0] - near[0]) * z;
            for (int x = 0; x < side; x++) {
                int bend = on_main ? min_int(x, z) : max_int(x + z - side, 0);
                worst = max_int(abs(start + rise_x * x + twist * bend - near[z * pitch + x] * side),
                                worst);
            }
        }
    }
    return worst;
}

/* Each size gets its own loop, which the compiler can then vectorise. */
static double plain_error(const holm_tessellation *shape, const sample_array *samples,
                          holm_rect squares) {
    int side = 1 << shape->level, worst = 0, count = squares.columns;
    ptrdiff_t pitch = samples->rect.columns;
    bool on_main = splits_on_main(shape, 0, 0);
    for (int row = squares.row; row < squares.row + squares.rows; row++) {
        const uint16_t *corner = sample_in(samples, squares.column * side, row * side);
        worst = max_int(worst, side == 2    ? plain_row_error(corner, pitch, count, 2, on_main)
                               : side == 4  ? plain_row_error(corner, pitch, count, 4, on_main)
                               : side == 8  ? plain_row_error(corner, pitch, count, 8, on_main)
                               : side == 16 ? plain_row_error(corner, pitch, count, 16, on_main)
                                            : plain_row_error(corner, pitch, count, 32, on_main));
    }
    return (double)worst / side;
}

static double square_error(const holm_tessellation *shape, const surface *ground, int column,
                           int row) {
    square cut;
    holm_cut_square(shape, column, row, &cut);
    if (cut.kind == PLAIN_SQUARE && !shape->clamped_size)
        return plain_error(shape, &ground->samples, (holm_rect){column, row, 1, 1});
    double worst = 0;
    for (int i = 0; i < cut.fan_count; i++)
        worst = max_double(fan_error(ground, &cut.fans[i]), worst);
    return worst;
}

double KERNEL(holm_level_error)(const holm_tessellation *shape, const sample_array *samples) {
    if (!shape->level)
        return 0;
    surface ground = {*samples, shape->diagonal};
    holm_rect squares = squares_of(shape), plain = holm_plain_squares(shape);
    double worst = area_of(plain) ? plain_error(shape, samples, plain) : 0;
    for (int row = squares.row; row < squares.row + squares.rows; row++) {
        for (int column = squares.column; column < squares.column + squares.columns; column++) {
            if (holds(plain, column, row))
                column += plain.columns - 1;
            else
                worst = max_double(square_error(shape, &ground, column, row), worst);
        }
    }
    /* A true error is a fraction with a small denominator, so less than this is rounding. */
    return worst < 0x1p-16 ? 0 : worst;
}
