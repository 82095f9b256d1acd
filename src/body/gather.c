/* Kernel: the box is taken as a ray from its centre, against cells and blocks that are padded by
 * half its size. A small box looks at the cells under it at once, and a large one walks the
 * pyramid. */
#include "body/gather.h"

#include "body/planes.h"
#include "query/face_hits.h"

enum { LARGEST_DIRECT = 12 }; /* cells a side */

typedef struct {
    gatherer *self;
    box_ray ray;
    lane_capsule capsule; /* on smooth terrain */
    segment path;         /* on blocks: of the box's centre */
    holm_point reach;     /* and from there to its sides, in grid units */
    holm_rect range;      /* the cells under the whole of the move */
    int count;
    facet facets[MOST_GATHERED];
} gathering;

static void hand_over(gathering *work) {
    if (work->count && work->self->last_time >= 0)
        work->self->take(work->self, work->facets, work->count);
    work->count = 0;
    work->ray.last_t = (float)(work->self->last_time + 0x1p-20);
}

/* `cell` is any of its own. */
static void note_unloaded(gatherer *self, const holm_patch *patch, holm_rect cell) {
    holm_rect cells = is_endless(self->terrain)
                          ? (holm_rect){cell.column & -PATCH_CELLS, cell.row & -PATCH_CELLS,
                                        PATCH_CELLS, PATCH_CELLS}
                          : patch->cells;
    interval during = holm_cross_box(self->box, self->move,
                                     box_of_cells(self->terrain, cells, patch->summary.span));
    if (during.enter <= during.leave)
        self->unloaded_time = min_double(during.enter, self->unloaded_time);
}

HOT_INLINE void gather_slopes(gathering *work, const holm_patch *patch, holm_rect window) {
    node at = {CELL_LEVEL, window.column, window.row};
    const uint16_t *corners = node_samples(patch, at);
    unsigned inside =
        (0x1111u * ((1u << window.columns) - 1)) & ((1u << BLOCK_SIDE * window.rows) - 1);
    if (work->count > MOST_GATHERED - CELL_TRIANGLES * BLOCK_CHILDREN)
        hand_over(work);
    unsigned left = touch_triangles(&work->ray, &work->capsule, at, corners, window.rows) &
                    (inside | inside << BLOCK_CHILDREN);
    for (; left; left &= left - 1) {
        unsigned place = (unsigned)lowest_bit(left);
        int x = (int)(place % BLOCK_SIDE), z = (int)(place / BLOCK_SIDE % BLOCK_SIDE);
        work->facets[work->count] = (facet){corners + (z * STRIP_PITCH + x), at.column + x,
                                            at.row + z, (int)(place / BLOCK_CHILDREN), 0};
        work->count +=
            !patch->holes || !is_hole(patch, within_patch(at.column + x), within_patch(at.row + z));
    }
}

HOT_INLINE bool reaches_face(const gathering *work, const face_extent *face) {
    interval during = cross_face(&work->path, face, work->reach).all;
    return during.enter <= min_double(during.leave, work->self->last_time);
}

HOT_INLINE void gather_faces(gathering *work, const spot *at) {
    if (work->count > MOST_GATHERED - CELL_TRIANGLES * FACE_COUNT)
        hand_over(work);
    UNROLL
    for (int side = TOP; side < FACE_COUNT; side++) {
        face_extent face;
        bool exists = find_face(work->self->terrain, at, side, &face);
        for (int half = 0; half < CELL_TRIANGLES; half++)
            work->facets[work->count + half] =
                (facet){spot_corners(at), at->column, at->row, side * CELL_TRIANGLES + half,
                        (int)face.low.y};
        work->count += CELL_TRIANGLES * (exists & reaches_face(work, &face));
    }
}

OUT_OF_LINE void gather_blocks(gathering *work, const holm_patch *patch, holm_rect window) {
    node at = {CELL_LEVEL, window.column, window.row};
    unsigned left = touch_leaf(&work->ray, at, node_samples(patch, at), HOLM_STYLE_BLOCKS);
    for (; left; left &= left - 1) {
        int child = lowest_bit(left) ^ work->ray.order->flips;
        spot cell = {patch, at.column + child % BLOCK_SIDE, at.row + child / BLOCK_SIDE, 0, 0};
        if (holds(window, cell.column, cell.row) && !spot_is_hole(work->self->terrain, &cell))
            gather_faces(work, &cell);
    }
}

/* Up to 4×4 cells of one strip. */
HOT_INLINE void gather_window(gathering *work, const holm_patch *patch, holm_rect window) {
    if (is_blocks(work->self->terrain))
        gather_blocks(work, patch, window);
    else
        gather_slopes(work, patch, window);
}

static void gather_directly(gathering *work) {
    holm_rect range = work->range, window = range;
    for (; window.row < range.row + range.rows; window.row += window.rows) {
        window.rows = min_int(min_int(range.row + range.rows - window.row, BLOCK_SIDE),
                              PATCH_CELLS - within_patch(window.row));
        for (window.column = range.column; window.column < range.column + range.columns;
             window.column += window.columns) {
            window.columns =
                min_int(min_int(range.column + range.columns - window.column, BLOCK_SIDE),
                        STRIP_CELLS - (window.column & (STRIP_CELLS - 1)));
            const holm_patch *patch = patch_over(work->self->terrain, window.column, window.row);
            if (patch->samples)
                gather_window(work, patch, window);
            else
                note_unloaded(work->self, patch, window);
        }
    }
}

static void gather_node(gathering *work, node at) {
    const holm_terrain *terrain = work->self->terrain;
    int side = 1 << child_shift(at.level + 1);
    holm_rect cells = holm_intersect((holm_rect){at.column, at.row, side, side}, work->range);
    if (!cells.columns || work->self->last_time < 0)
        return;
    const holm_patch *patch = patch_over(terrain, at.column, at.row);
    if (at.level < REGION_LEVEL && !patch->samples) {
        note_unloaded(work->self, patch, cells);
    } else if (at.level == CELL_LEVEL) {
        gather_window(work, patch, cells);
    } else {
        unsigned left =
            touch_block(&work->ray, at, node_block(terrain, patch, at), terrain->settings.style);
        for (; left; left &= left - 1)
            gather_node(work, child_node(&work->ray, at.level, at, lowest_bit(left)));
        hand_over(work);
    }
}

static void gather_from_top(gathering *work) {
    node tops[MOST_TOP_NODES];
    int count = top_nodes(work->range, work->self->move, CELL_LEVEL, tops);
    for (int i = 0; i < count; i++)
        gather_node(work, tops[i]);
}

/* One axis of the box, in grid units. */
typedef struct {
    double centre, half, move;
    double first, last; /* of all that it covers */
} extent;

HOT_INLINE extent make_extent(double low, double high, double move, double slack) {
    low -= slack;
    high += slack;
    return (extent){0.5 * (low + high), 0.5 * (high - low), move, low + min_double(move, 0),
                    high + max_double(move, 0)};
}

HOT_INLINE float inverse_of(double move) {
    return 1 / (float)(move + copysign(0x1p-40, move));
}

HOT_INLINE void aim_ray(gathering *work, extent x, extent y, extent z) {
    const double rounding = 0x1p-20; /* of a float, with room to spare */
    int column = work->range.column, row = work->range.row;
    double half = max_double(x.half, z.half), reach = fabs(x.move) + fabs(z.move) + half + 1;
    double padding_y =
        copysign(y.half + rounding * (fabs(y.centre) + fabs(y.move) + y.half + 1), y.move);
    work->ray = (box_ray){.anchor_column = column,
                          .anchor_row = row,
                          .start_x = (float)(x.centre - column),
                          .start_z = (float)(z.centre - row),
                          .per_x = inverse_of(x.move),
                          .per_z = inverse_of(z.move),
                          .padding = (float)(half + rounding * reach),
                          .last_t = 1,
                          .enter_y = (float)(y.centre + padding_y),
                          .leave_y = (float)(y.centre - padding_y),
                          .per_y = inverse_of(y.move),
                          .descending = padding_y < 0,
                          .base = work->self->terrain->base,
                          .order = &holm_child_orders[z.move < 0][x.move < 0]};
}

HOT_INLINE void aim_capsule(gathering *work, double centre_y) {
    const gatherer *self = work->self;
    const holm_grid *grid = &self->terrain->grid;
    holm_point move = self->move, half = self->half_axis;
    double size = fabs(move.x) + fabs(move.y) + fabs(move.z) + fabs(half.x) + fabs(half.y) +
                  fabs(half.z) + self->radius + 8 * (grid->x.spacing + grid->z.spacing) +
                  fabs(centre_y) * grid->height_step;
    double radius = self->radius + 0x1p-19 * size + body_slack(grid);
    double across = grid->x.per_metre, down = grid->z.per_metre;
    work->capsule = (lane_capsule){
        .units = {(float)grid->x.spacing, (float)grid->height_step, (float)grid->z.spacing},
        .slopes = {(float)(grid->height_step * across), (float)(grid->height_step * down)},
        .move = {(float)move.x, (float)move.y, (float)move.z},
        .half_axis = {(float)half.x, (float)half.y, (float)half.z},
        .cells_moved = {(float)(move.x * across), (float)(move.z * down)},
        .centre_y = (float)centre_y,
        .radius_squared = (float)(radius * radius),
        .diagonal_reach = (float)(radius * sqrt(across * across + down * down) +
                                  fabs(half.x) * across + fabs(half.z) * down),
        .diagonal = self->terrain->settings.diagonal};
}

HOT_INLINE double padded_half(extent along) {
    const double rounding = 0x1p-40; /* of a double, with room to spare */
    return along.half + rounding * (fabs(along.centre) + fabs(along.move) + along.half);
}

HOT_INLINE void aim_path(gathering *work, extent x, extent y, extent z) {
    work->path =
        (segment){.from = {x.centre, y.centre, z.centre},
                  .move = {x.move, y.move, z.move},
                  .per = {finite_inverse(x.move), finite_inverse(y.move), finite_inverse(z.move)}};
    work->reach = (holm_point){padded_half(x), padded_half(y), padded_half(z)};
}

void KERNEL(holm_gather)(gatherer *self) {
    const holm_grid *grid = &self->terrain->grid;
    holm_point low = point_to_grid(grid, self->box.min), high = point_to_grid(grid, self->box.max);
    extent x = make_extent(low.x, high.x, self->move.x * grid->x.per_metre, grid->cell_slack);
    extent z = make_extent(low.z, high.z, self->move.z * grid->z.per_metre, grid->cell_slack);
    extent y = make_extent(low.y, high.y, self->move.y * grid->steps_per_metre, grid->step_slack);
    if (!(x.half >= 0 && x.last >= grid->x.first && x.first <= grid->x.cells && z.half >= 0 &&
          z.last >= grid->z.first && z.first <= grid->z.cells && y.half >= 0))
        return;
    if (is_endless(self->terrain) &&
        max_double(x.last - x.first, z.last - z.first) > TOP_NODE_CELLS - 2) {
        self->unloaded_time = 0;
        return;
    }
    gathering work;
    work.self = self;
    work.count = 0;
    int column = axis_nearest_cell(&grid->x, x.first),
        last_column = axis_nearest_cell(&grid->x, x.last);
    int row = axis_nearest_cell(&grid->z, z.first), last_row = axis_nearest_cell(&grid->z, z.last);
    work.range = (holm_rect){column, row, last_column - column + 1, last_row - row + 1};
    aim_ray(&work, x, y, z);
    if (is_blocks(self->terrain))
        aim_path(&work, x, y, z);
    else
        aim_capsule(&work, y.centre);
    if (max_int(work.range.columns, work.range.rows) <= LARGEST_DIRECT)
        gather_directly(&work);
    else
        gather_from_top(&work);
    hand_over(&work);
}
