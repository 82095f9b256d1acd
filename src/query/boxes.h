/* Which of a block's 4×4 children a ray may touch. This is in float, with the boxes padded for
 * that, so it may name too many but never too few.
 *
 * On block terrain a wall belongs to the higher cell and may go down to the base, so there every
 * box does. */
#ifndef HOLM_BOXES_H
#define HOLM_BOXES_H

#include "base/vector.h"
#include "query/child_order.h"
#include "query/segment.h"

/* Along each axis, the ray is at `place` when t = (place − start)·per. */
typedef struct {
    int anchor_column, anchor_row; /* x and z count from here, so float is as precise everywhere */
    float start_x, start_z, per_x, per_z;
    float padding;                 /* cells */
    float last_t;                  /* whatever lies beyond is skipped */
    float enter_y, leave_y, per_y; /* two starts, padded in opposite ways */
    int descending;
    int base; /* the terrain's */
    const holm_child_order *order;
} box_ray;

/* A block, by the cell at its corner. Level −1 is a single cell. */
typedef struct {
    int level, column, row;
} node;

/* The smallest node that holds some cells. */
HOT_INLINE node node_around(holm_rect cells, int least_level) {
    int last_column = cells.column + cells.columns - 1, last_row = cells.row + cells.rows - 1;
    uint32_t differing = (uint32_t)((cells.column ^ last_column) | (cells.row ^ last_row));
    int level = max_int(highest_bit(differing << BLOCK_SHIFT | 1) / BLOCK_SHIFT - 1, least_level);
    int corner = -(1 << child_shift(level + 1));
    return (node){level, cells.column & corner, cells.row & corner};
}

enum { TOP_NODE_CELLS = 1 << PYRAMID_LEVELS * BLOCK_SHIFT, MOST_TOP_NODES = 4 };

/* Splits a run of cells where it crosses from one top node to the next. Gives how many parts. */
HOT_INLINE int split_run(int first, int length, int firsts[2], int lengths[2]) {
    firsts[0] = first;
    firsts[1] = (first + length - 1) & -TOP_NODE_CELLS;
    lengths[0] = firsts[1] > first ? firsts[1] - first : length;
    lengths[1] = length - lengths[0];
    return 1 + (firsts[1] > first);
}

/* Nodes that hold some cells, in order along a way: endless terrain has no one node above all. The
 * cells are at most TOP_NODE_CELLS a side. Gives how many. */
HOT_INLINE int top_nodes(holm_rect cells, holm_point way, int least_level,
                         node nodes[MOST_TOP_NODES]) {
    int columns[2], widths[2], rows[2], heights[2], count = 0;
    int across = split_run(cells.column, cells.columns, columns, widths);
    int down = split_run(cells.row, cells.rows, rows, heights);
    for (int j = 0; j < down; j++) {
        for (int i = 0; i < across; i++) {
            int x = way.x < 0 ? across - 1 - i : i, z = way.z < 0 ? down - 1 - j : j;
            nodes[count++] =
                node_around((holm_rect){columns[x], rows[z], widths[x], heights[z]}, least_level);
        }
    }
    return count;
}

/* From there, a patch that is not loaded is reached only if a query touches its box. */
HOT_INLINE int least_start_level(const holm_terrain *terrain) {
    return terrain->totals.not_loaded ? REGION_LEVEL : CELL_LEVEL - 1;
}

HOT_INLINE void make_box_ray(const holm_terrain *terrain, const segment *ray, box_ray *box) {
    const holm_grid *grid = &terrain->grid;
    const double rounding = 0x1p-20; /* of a float, with room to spare */
    double length = fabs(ray->move.x) + fabs(ray->move.z);
    double padding_y = grid->overshoot + rounding * (fabs(ray->from.y) + fabs(ray->move.y));
    padding_y = copysign(padding_y, ray->per.y);
    int column = (int)ray->from.x, row = (int)ray->from.z;
    *box = (box_ray){.anchor_column = column,
                     .anchor_row = row,
                     .start_x = (float)(ray->from.x - column),
                     .start_z = (float)(ray->from.z - row),
                     .per_x = (float)ray->per.x,
                     .per_z = (float)ray->per.z,
                     .padding = (float)(2 * grid->cell_slack + rounding * length),
                     .last_t = 1,
                     .enter_y = (float)(ray->from.y + padding_y),
                     .leave_y = (float)(ray->from.y - padding_y),
                     .per_y = (float)ray->per.y,
                     .descending = ray->per.y < 0,
                     .base = terrain->base,
                     .order = &holm_child_orders[ray->move.z < 0][ray->move.x < 0]};
}

/* The child at a place along the ray. `inside` is the parent, or any node inside it. */
HOT_INLINE node child_node(const box_ray *ray, int parent_level, node inside, int place) {
    int child = place ^ ray->order->flips;
    int shift = child_shift(parent_level), corner = -(BLOCK_SIDE << shift);
    return (node){parent_level - 1, (inside.column & corner) | (child & 3) << shift,
                  (inside.row & corner) | (child >> 2 & 3) << shift};
}

HOT_INLINE const holm_block *region_block(const holm_terrain *terrain, node at) {
    return block_over(&terrain->levels[at.level - REGION_LEVEL], at.level, at.column, at.row);
}

/* These three are for a loaded patch. */
HOT_INLINE const holm_block *patch_block(const holm_patch *patch, node at) {
    return block_over(&patch->levels[at.level - LEAF_LEVEL], at.level, within_patch(at.column),
                      within_patch(at.row));
}
HOT_INLINE const uint16_t *node_samples(const holm_patch *patch, node at) {
    return cell_corner(patch, within_patch(at.column), within_patch(at.row));
}

HOT_INLINE const holm_block *node_block(const holm_terrain *terrain, const holm_patch *patch,
                                        node at) {
    return at.level < REGION_LEVEL ? patch_block(patch, at)
           : is_endless(terrain)   ? &holm_open_block
                                   : region_block(terrain, at);
}

HOT_INLINE void prefetch_rows(const uint16_t *first, int count) {
    int size = ((count - 1) * STRIP_PITCH + BLOCK_SIDE) * (int)sizeof *first;
    UNROLL
    for (int done = 0; done < size; done += CACHE_LINE)
        prefetch((const char *)first + done);
    prefetch((const char *)first + size);
}

typedef struct {
    vf enter, leave;
} lane_intervals;

/* When the ray is level with each lane's child, along x or z. `centres` are in children. */
HOT_INLINE lane_intervals cross_children(vf centres, vf size, vf half_size, vf corner, vf per) {
    vf middle = vf_mul(vf_add(vf_mul(centres, size), corner), per);
    vf half = vf_mul(half_size, vf_abs(per));
    return (lane_intervals){vf_sub(middle, half), vf_add(middle, half)};
}

/* When it is between two heights. An empty span gives an empty interval. */
HOT_INLINE lane_intervals cross_heights(const box_ray *ray, vi first, vi last) {
    vf per = vf_set(ray->per_y);
    return (lane_intervals){vf_mul(vf_sub(vf_from_int(first), vf_set(ray->enter_y)), per),
                            vf_mul(vf_sub(vf_from_int(last), vf_set(ray->leave_y)), per)};
}

HOT_INLINE lane_intervals cross_span(const box_ray *ray, vi low, vi high) {
    vi swap = vi_and(vi_xor(low, high), vi_set(-ray->descending));
    return cross_heights(ray, vi_xor(low, swap), vi_xor(high, swap));
}

HOT_INLINE lane_intervals overlap(lane_intervals a, lane_intervals b) {
    return (lane_intervals){vf_max(a.enter, b.enter), vf_min(a.leave, b.leave)};
}

/* A bit for each child, in order along the ray. Each of `heights` is for two rows of children. */
HOT_INLINE unsigned touch_children(const box_ray *ray, node at, const lane_intervals heights[2]) {
    static const float column_centres[LANES] = {0.5f, 1.5f, 2.5f, 3.5f, 0.5f, 1.5f, 2.5f, 3.5f};
    static const float row_centres[2][LANES] = {{0.5f, 0.5f, 0.5f, 0.5f, 1.5f, 1.5f, 1.5f, 1.5f},
                                                {2.5f, 2.5f, 2.5f, 2.5f, 3.5f, 3.5f, 3.5f, 3.5f}};
    static const float sizes[PYRAMID_LEVELS] = {1, 4, 16, 64, 256, 1024, 4096, 16384};
    const float padded_half = 0.5f + 0x1p-18f;
    vf size = vf_set(sizes[at.level]), half_size = vf_scale_add(size, padded_half, ray->padding);
    vf corner_x = vf_sub(vf_from_int(vi_set(at.column - ray->anchor_column)), vf_set(ray->start_x));
    vf corner_z = vf_sub(vf_from_int(vi_set(at.row - ray->anchor_row)), vf_set(ray->start_z));

    lane_intervals x =
        cross_children(vf_load(column_centres), size, half_size, corner_x, vf_set(ray->per_x));
    x = overlap(x, (lane_intervals){vf_set(0), vf_set(ray->last_t)});
    unsigned touched = 0;
    UNROLL
    for (int half = 0; half < 2; half++) {
        lane_intervals z = cross_children(vf_load(row_centres[half]), size, half_size, corner_z,
                                          vf_set(ray->per_z));
        lane_intervals box = overlap(x, overlap(z, heights[half]));
        touched |= ray->order->places[half][vi_mask_bits(vf_at_most(box.enter, box.leave))];
    }
    return touched;
}

/* The two rows of children from `child` on. */
HOT_INLINE lane_intervals cross_children_spans(const box_ray *ray, const holm_block *block,
                                               int child, holm_style style) {
    if (style == HOLM_STYLE_BLOCKS) {
        vi low = vi_load_u16(block->bounds[LOW] + child),
           high = vi_load_u16(block->bounds[HIGH] + child);
        return cross_span(ray, vi_select(vi_greater(low, high), low, vi_set(ray->base)), high);
    }
    return cross_heights(ray, vi_load_u16(block->bounds[ray->descending] + child),
                         vi_load_u16(block->bounds[!ray->descending] + child));
}

HOT_INLINE unsigned touch_block(const box_ray *ray, node at, const holm_block *block,
                                holm_style style) {
    lane_intervals heights[2] = {cross_children_spans(ray, block, 0, style),
                                 cross_children_spans(ray, block, LANES, style)};
    return touch_children(ray, at, heights);
}

/* The rows of cells from `near` down. */
HOT_INLINE lane_intervals cross_two_rows(const box_ray *ray, const uint16_t *near,
                                         holm_style style) {
    const uint16_t *middle = near + STRIP_PITCH, *far = middle + STRIP_PITCH;
    vi h00 = vi_load_u16_halves(near, middle);
    if (style == HOLM_STYLE_BLOCKS)
        return cross_span(ray, vi_set(ray->base), h00);
    vi h10 = vi_load_u16_halves(near + 1, middle + 1);
    vi h01 = vi_load_u16_halves(middle, far), h11 = vi_load_u16_halves(middle + 1, far + 1);
    vi low = vi_min16(vi_min16(h00, h10), vi_min16(h01, h11));
    vi high = vi_max16(vi_max16(h00, h10), vi_max16(h01, h11));
    return cross_span(ray, low, high);
}

/* Holes and cells past the terrain's edge are not left out here. */
HOT_INLINE unsigned touch_leaf(const box_ray *ray, node at, const uint16_t *corner,
                               holm_style style) {
    lane_intervals heights[2] = {cross_two_rows(ray, corner, style),
                                 cross_two_rows(ray, corner + STRIP_PITCH + STRIP_PITCH, style)};
    return touch_children(ray, (node){CELL_LEVEL, at.column, at.row}, heights);
}

#endif
