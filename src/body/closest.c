/* The nearest point of the surface. The pyramid is searched nearest child first.
 *
 * Blocks need no triangles. From outside, the surface is nearest where a block's box is, from the
 * base to its top. From inside it is where the air is: over a top, in a hole or past the border. */
#include "body/nearest.h"
#include "query/boxes.h"

typedef struct {
    const holm_terrain *terrain;
    holm_point position;
    double squared; /* the distance within which to look */
    double nearest_unloaded;
    bool is_found;
    holm_point offset, up;
    bool seeks_air; /* from inside blocks */
} seeker;

HOT_INLINE void keep_if_nearer(seeker *seek, holm_point offset, double squared, holm_point up) {
    if (seek->is_found ? squared < seek->squared : squared <= seek->squared) {
        seek->is_found = true;
        seek->squared = squared;
        seek->offset = offset;
        seek->up = up;
    }
}

static void try_cell(seeker *seek, const holm_patch *patch, node at) {
    if (is_hole(patch, within_patch(at.column), within_patch(at.row)))
        return;
    for (int part = 0; part < CELL_TRIANGLES; part++) {
        triangle face = make_triangle(seek->terrain,
                                      (facet){node_samples(patch, at), at.column, at.row, part, 0},
                                      seek->position, HOLM_STYLE_SMOOTH);
        face.up = point_unit(face.up);
        nearness near = nearest_to(face, NULL, true, HOLM_STYLE_SMOOTH);
        keep_if_nearer(seek, near.offset, near.squared, face.up);
    }
}

/* The box is in grid coordinates. */
static void try_box(seeker *seek, holm_point low, holm_point high) {
    const holm_grid *grid = &seek->terrain->grid;
    holm_point offset =
        point_sub(seek->position, clamp_point(seek->position, point_to_world(grid, low),
                                              point_to_world(grid, high)));
    keep_if_nearer(seek, offset, point_dot(offset, offset), outward_normal(TOP));
}

static void try_block(seeker *seek, const holm_patch *patch, node at) {
    bool is_solid = !is_hole(patch, within_patch(at.column), within_patch(at.row));
    double base = seek->terrain->base, level = is_solid ? *node_samples(patch, at) : base;
    if (is_solid || seek->seeks_air)
        try_box(seek, (holm_point){at.column, seek->seeks_air ? level : base, at.row},
                (holm_point){at.column + 1, seek->seeks_air ? INFINITY : level, at.row + 1});
}

static void try_borders(seeker *seek) {
    holm_rect cells = all_cells(seek->terrain);
    for (int side = WALL_MINUS_X; side < FACE_COUNT; side++) {
        face_extent unit = extent_of_face(0, 0, side, 0, 0);
        try_box(
            seek,
            (holm_point){unit.low.x * cells.columns, seek->terrain->base, unit.low.z * cells.rows},
            (holm_point){unit.high.x * cells.columns, INFINITY, unit.high.z * cells.rows});
    }
}

static holm_span cell_span(const uint16_t *corners) {
    holm_span span = {corners[0], corners[0]};
    span = widen_span(span, corners[1], corners[1]);
    span = widen_span(span, corners[STRIP_PITCH], corners[STRIP_PITCH]);
    return widen_span(span, corners[STRIP_PITCH + 1], corners[STRIP_PITCH + 1]);
}

static double gap_along(double position, double low, double high) {
    return max_double(max_double(low - position, position - high), 0);
}

/* Squared; NaN if they are past the terrain's edge. */
static double gap_to_cells(const holm_axis *line, double position, int first, int count) {
    double gap =
        gap_along(position, axis_to_world(line, first), axis_to_world(line, first + count));
    return first < line->cells ? gap * gap : NAN;
}

static node child_of(node parent, int child) {
    int shift = child_shift(parent.level);
    return (node){parent.level - 1, parent.column + (child % BLOCK_SIDE << shift),
                  parent.row + (child / BLOCK_SIDE << shift)};
}

static bool may_have_holes(const holm_terrain *terrain, node at) {
    if (!terrain->totals.with_holes || !holds(all_cells(terrain), at.column, at.row))
        return false;
    const holm_patch *patch = patch_over(terrain, at.column, at.row);
    return at.level < PATCH_LEVELS ? is_near_holes(patch, at.column, at.row)
                                   : at.level > PATCH_LEVELS || patch->summary.hole_squares;
}

/* Up or down to the blocks of a node, or to its air. */
static double gap_to_blocks(const seeker *seek, node at, holm_span span) {
    const holm_terrain *terrain = seek->terrain;
    int low = !seek->seeks_air || may_have_holes(terrain, at) ? terrain->base : span.low;
    return gap_along(seek->position.y, steps_to_height(&terrain->grid, low),
                     seek->seeks_air ? INFINITY : steps_to_height(&terrain->grid, span.high));
}

/* Squared, to each child's box; NaN for one past the terrain's edge. */
HOT_INLINE void measure_children(const seeker *seek, const holm_patch *patch, node at, double *gaps,
                                 holm_style style) {
    const holm_grid *grid = &seek->terrain->grid;
    const holm_block *block = at.level > CELL_LEVEL ? node_block(seek->terrain, patch, at) : NULL;
    int side = 1 << child_shift(at.level);
    double across[BLOCK_SIDE], down[BLOCK_SIDE];
    for (int i = 0; i < BLOCK_SIDE; i++) {
        across[i] = gap_to_cells(&grid->x, seek->position.x, at.column + i * side, side);
        down[i] = gap_to_cells(&grid->z, seek->position.z, at.row + i * side, side);
    }
    holm_block leaf;
    for (int i = 0; !block && i < BLOCK_CHILDREN; i++) {
        const uint16_t *corners =
            node_samples(patch, at) + (i / BLOCK_SIDE * STRIP_PITCH + i % BLOCK_SIDE);
        holm_span span =
            style == HOLM_STYLE_BLOCKS ? (holm_span){*corners, *corners} : cell_span(corners);
        leaf.bounds[LOW][i] = span.low;
        leaf.bounds[HIGH][i] = span.high;
    }
    block = block ? block : &leaf;
    for (int i = 0; i < BLOCK_CHILDREN; i++) {
        holm_span span = {block->bounds[LOW][i], block->bounds[HIGH][i]};
        double up = style == HOLM_STYLE_BLOCKS
                        ? gap_to_blocks(seek, child_of(at, i), span)
                        : gap_along(seek->position.y, steps_to_height(grid, span.low),
                                    steps_to_height(grid, span.high));
        gaps[i] = up * up;
    }
    for (int i = 0; i < BLOCK_CHILDREN; i++)
        gaps[i] = (gaps[i] + across[i % BLOCK_SIDE] + down[i / BLOCK_SIDE]) * (1 - 0x1p-40);
}

static void seek_in(seeker *seek, node at, double gap) {
    const holm_patch *patch = patch_over(seek->terrain, at.column, at.row);
    if (gap > seek->nearest_unloaded)
        return;
    if (at.level < REGION_LEVEL && !patch->samples) {
        seek->nearest_unloaded = min_double(gap, seek->nearest_unloaded);
        return;
    }
    if (at.level < CELL_LEVEL) {
        if (is_blocks(seek->terrain))
            try_block(seek, patch, at);
        else
            try_cell(seek, patch, at);
        return;
    }
    double gaps[BLOCK_CHILDREN];
    if (is_blocks(seek->terrain))
        measure_children(seek, patch, at, gaps, HOLM_STYLE_BLOCKS);
    else
        measure_children(seek, patch, at, gaps, HOLM_STYLE_SMOOTH);
    for (;;) {
        int nearest = -1;
        gap = seek->squared;
        for (int i = 0; i < BLOCK_CHILDREN; i++) {
            nearest = gaps[i] <= gap ? i : nearest;
            gap = gaps[i] <= gap ? gaps[i] : gap;
        }
        if (nearest < 0)
            return;
        gaps[nearest] = NAN;
        seek_in(seek, child_of(at, nearest), gap);
    }
}

/* For a point on the surface. On blocks, a ray of no length finds the face. */
static holm_point normal_at(const seeker *seek, holm_point point) {
    holm_hit hit;
    return is_blocks(seek->terrain) &&
                   holm_cast_ray(seek->terrain, &(holm_ray){point, point}, &hit) == HOLM_HIT
               ? hit.normal
               : seek->up;
}

holm_answer holm_closest_point(const holm_terrain *terrain, holm_point position,
                               double max_distance, holm_closest *closest) {
    const holm_grid *grid = &terrain->grid;
    *closest = (holm_closest){0};
    if (!(max_distance >= 0) || !isfinite(point_dot(position, position)))
        return HOLM_MISS;
    double reach = max_distance, below;
    if (holm_height(terrain, position.x, position.z, &below) == HOLM_HIT)
        reach = min_double(fabs(position.y - below) + body_slack(grid), reach);
    double farthest = (TOP_NODE_CELLS / 2.0 - 4) * min_double(grid->x.spacing, grid->z.spacing);
    bool is_cut_short = is_endless(terrain) && reach > farthest;
    reach = is_cut_short ? farthest : reach;
    holm_rect cells = holm_cells_around(grid, (holm_area){position.x - reach, position.z - reach,
                                                          position.x + reach, position.z + reach});
    if (!area_of(cells))
        return HOLM_MISS;
    seeker seek = {terrain, position, reach * reach, .nearest_unloaded = INFINITY};
    seek.seeks_air = is_blocks(terrain) && holm_is_buried(terrain, position) == HOLM_HIT;
    if (seek.seeks_air)
        try_borders(&seek);
    node tops[MOST_TOP_NODES];
    for (int i = top_nodes(cells, (holm_point){0, 0, 0}, least_start_level(terrain), tops); i--;)
        seek_in(&seek, tops[i], 0);

    holm_answer buried = seek.is_found ? holm_is_buried(terrain, position) : HOLM_MISS;
    if (buried == HOLM_NOT_LOADED ||
        (isfinite(seek.nearest_unloaded) && seek.nearest_unloaded <= seek.squared))
        return HOLM_NOT_LOADED;
    if (!seek.is_found)
        return is_cut_short ? HOLM_NOT_LOADED : HOLM_MISS;
    double distance = buried == HOLM_HIT ? -sqrt(seek.squared) : sqrt(seek.squared);
    holm_point point = point_sub(position, seek.offset);
    *closest =
        (holm_closest){point,
                       fabs(distance) > body_slack(grid) ? point_scale(seek.offset, 1 / distance)
                                                         : normal_at(&seek, point),
                       distance};
    return HOLM_HIT;
}
