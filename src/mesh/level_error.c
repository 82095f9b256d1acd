/* Kernel: how far a mesh strays from the surface. Both are made of planes, so the distance is
 * greatest on a sample, or where an edge of one crosses an edge of the other. Distances are scaled
 * to whole numbers, so they are exact. */
#include "mesh/level_error.h"

#include "base/vector.h"

#include <stdlib.h>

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

/* Squares that are cut alike, with one in each lane. Their fans count from their corners. */
typedef struct {
    int columns, rows, fan_count;
    int parity; /* of the corner, which an alternating diagonal depends on */
    fan fans[SIDES];
} square_pattern;

typedef struct {
    square_pattern pattern;
    int count;
    const uint16_t *corners[LANES];
} square_batch;

enum { HEIGHTS_PITCH = LARGEST_SQUARE + 1 };

typedef struct {
    int32_t heights[HEIGHTS_PITCH * HEIGHTS_PITCH][LANES];
    holm_diagonal diagonal;
    int parity;
} surface;

HOT_INLINE vi heights_at(const surface *ground, int x, int z, int weight) {
    return vi_mul(vi_load(ground->heights[z * HEIGHTS_PITCH + x]), vi_set(weight));
}

HOT_INLINE double greatest_of(vi distances, int scale) {
    return (double)-vi_least(vi_sub(vi_set(0), distances)) / scale;
}

/* Rounds down, without the time that a division takes. */
HOT_INLINE int divide_small(int value, float reciprocal) {
    return (int)(((float)value + 0.5f) * reciprocal);
}

/* At the points that cut an edge into equal parts. It runs along neither x nor z. */
static double error_at_parts(const surface *ground, vertex from, vertex to, int parts) {
    if (parts < 2)
        return 0;
    float per_part = 1 / (float)parts;
    vi edge = heights_at(ground, from.x, from.z, parts), worst = vi_set(0);
    vi rise = vi_sub(heights_at(ground, to.x, to.z, 1), heights_at(ground, from.x, from.z, 1));
    for (int i = 1; i < parts; i++) {
        int x = from.x * parts + (to.x - from.x) * i, z = from.z * parts + (to.z - from.z) * i;
        int column = divide_small(x, per_part), row = divide_small(z, per_part);
        x -= column * parts;
        z -= row * parts;
        int bend = has_main_diagonal(ground->diagonal, column + ground->parity, row)
                       ? min_int(x, z)
                       : max_int(x + z - parts, 0);
        vi near = vi_add(heights_at(ground, column, row, parts - x - z + bend),
                         heights_at(ground, column + 1, row, x - bend));
        vi far = vi_add(heights_at(ground, column, row + 1, z - bend),
                        heights_at(ground, column + 1, row + 1, bend));
        edge = vi_add(edge, rise);
        worst = vi_max(worst, vi_abs(vi_sub(vi_add(near, far), edge)));
    }
    return greatest_of(worst, parts);
}

/* An edge joins two samples, so columns, rows and diagonals each cross it at equal intervals. */
static double edge_error(const surface *ground, vertex from, vertex to) {
    int x = to.x - from.x, z = to.z - from.z;
    if (!x || !z)
        return 0;
    double worst = 0;
    if (abs(x) != abs(z)) /* or they cross it on samples */
        worst = max_double(error_at_parts(ground, from, to, abs(x)),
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

HOT_INLINE vertex step_from(vertex start, vertex direction, int count) {
    return (vertex){start.x + direction.x * count, start.z + direction.z * count};
}

/* Seen from the apex, each sample lies over one piece of the base, and so in one triangle. */
static double fan_error(const surface *ground, const fan *part) {
    vertex along = {sign_of(part->to.x - part->from.x), sign_of(part->to.z - part->from.z)};
    vertex inward = {along.z, -along.x};
    vertex to_apex = {part->apex.x - part->from.x, part->apex.z - part->from.z};
    int length = abs(part->to.x - part->from.x + part->to.z - part->from.z);
    int apex_along = to_apex.x * along.x + to_apex.z * along.z;
    int depth = to_apex.x * inward.x + to_apex.z * inward.z, piece = part->piece;

    vi worst = vi_set(0);
    for (int in = 0; in < depth; in++) {
        vi apex = heights_at(ground, part->apex.x, part->apex.z, in * piece);
        int width = (depth - in) * piece; /* of a triangle here, in 1/depth of a cell */
        int last = length - divide_up((length - apex_along) * in, depth), start = 0;
        int i = divide_up(apex_along * in, depth), across = i * depth - apex_along * in;
        for (; i <= last; i++, across += depth) {
            for (; across > width; across -= width)
                start += piece;
            vertex left = step_from(part->from, along, start),
                   right = step_from(left, along, piece);
            vertex at = step_from(step_from(part->from, along, i), inward, in);
            vi base = vi_add(heights_at(ground, left.x, left.z, width - across),
                             heights_at(ground, right.x, right.z, across));
            vi gap = vi_sub(vi_add(base, apex), heights_at(ground, at.x, at.z, depth * piece));
            worst = vi_max(worst, vi_abs(gap));
        }
    }
    double error = greatest_of(worst, depth * piece);
    for (int i = 0; i <= length; i += piece)
        error = max_double(edge_error(ground, part->apex, step_from(part->from, along, i)), error);
    return error;
}

/* Empties the batch. */
static double batch_error(square_batch *batch, holm_diagonal diagonal, ptrdiff_t pitch) {
    const square_pattern *pattern = &batch->pattern;
    if (!batch->count)
        return 0;
    surface ground;
    ground.diagonal = diagonal;
    ground.parity = pattern->parity;
    for (int lane = batch->count; lane < LANES; lane++)
        batch->corners[lane] = batch->corners[0];
    for (int z = 0; z <= pattern->rows; z++) {
        for (int x = 0; x <= pattern->columns; x++) {
            UNROLL
            for (int lane = 0; lane < LANES; lane++)
                ground.heights[z * HEIGHTS_PITCH + x][lane] = batch->corners[lane][z * pitch + x];
        }
    }
    double worst = 0;
    for (int i = 0; i < pattern->fan_count; i++)
        worst = max_double(fan_error(&ground, &pattern->fans[i]), worst);
    batch->count = 0;
    return worst;
}

static square_pattern pattern_of(const square *cut) {
    holm_rect cells = cut->cells;
    square_pattern pattern = {.columns = cells.columns,
                              .rows = cells.rows,
                              .fan_count = cut->fan_count,
                              .parity = (cells.column + cells.row) & 1};
    vertex corner = {cells.column, cells.row};
    for (int i = 0; i < cut->fan_count; i++) {
        const fan *part = &cut->fans[i];
        pattern.fans[i] =
            (fan){step_from(part->apex, corner, -1), step_from(part->from, corner, -1),
                  step_from(part->to, corner, -1), part->piece};
    }
    return pattern;
}

enum { OPEN_BATCHES = 4 };

typedef struct {
    const holm_tessellation *shape;
    const sample_array *samples;
    square_batch batches[OPEN_BATCHES];
    int oldest;
    double worst;
} survey;

static void close_batch(survey *work, square_batch *batch) {
    work->worst = max_double(batch_error(batch, work->shape->diagonal, work->samples->rect.columns),
                             work->worst);
}

static void add_square(survey *work, int column, int row) {
    square cut;
    holm_cut_square(work->shape, column, row, &cut);
    if (cut.kind == CELL_BY_CELL)
        return;
    square_pattern pattern = pattern_of(&cut);
    square_batch *batch = work->batches;
    while (batch < work->batches + OPEN_BATCHES &&
           memcmp(&batch->pattern, &pattern, sizeof pattern) != 0)
        batch++;
    if (batch == work->batches + OPEN_BATCHES) {
        batch = &work->batches[work->oldest++ % OPEN_BATCHES];
        close_batch(work, batch);
        batch->pattern = pattern;
    }
    batch->corners[batch->count++] = sample_in(work->samples, cut.cells.column, cut.cells.row);
    if (batch->count == LANES)
        close_batch(work, batch);
}

double KERNEL(holm_level_error)(const holm_tessellation *shape, const sample_array *samples) {
    if (!shape->level)
        return 0;
    holm_rect squares = squares_of(shape), plain = holm_plain_squares(shape);
    survey work = {shape, samples,
                   .worst = area_of(plain) ? plain_error(shape, samples, plain) : 0};
    for (int row = squares.row; row < squares.row + squares.rows; row++) {
        for (int column = squares.column; column < squares.column + squares.columns; column++) {
            if (holds(plain, column, row))
                column += plain.columns - 1;
            else
                add_square(&work, column, row);
        }
    }
    for (int i = 0; i < OPEN_BATCHES; i++)
        close_batch(&work, &work.batches[i]);
    return work.worst;
}
