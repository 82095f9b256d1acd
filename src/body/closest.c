/* The nearest point of the surface. The pyramid is searched nearest child first. */
#include "body/nearest.h"
#include "query/boxes.h"

typedef struct {
    const holm_terrain *terrain;
    holm_point position;
    double squared; /* the distance within which to look */
    double nearest_unloaded;
    bool is_found;
    holm_point offset, up;
} seeker;

static void try_cell(seeker *seek, const holm_patch *patch, node at) {
    if (is_hole(patch, within_patch(at.column), within_patch(at.row)))
        return;
    for (int part = 0; part < CELL_TRIANGLES; part++) {
        triangle face =
            make_triangle(seek->terrain, (facet){node_samples(patch, at), at.column, at.row, part},
                          seek->position);
        face.up = point_unit(face.up);
        nearness near = nearest_to(face, NULL, true);
        if (seek->is_found ? near.squared < seek->squared : near.squared <= seek->squared)
            *seek = (seeker){seek->terrain, seek->position, near.squared, seek->nearest_unloaded,
                             true,          near.offset,    face.up};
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

/* Squared, to each child's box; NaN for one past the terrain's edge. */
static void measure_children(const seeker *seek, const holm_patch *patch, node at, double *gaps) {
    const holm_grid *grid = &seek->terrain->grid;
    const holm_block *block = at.level >= REGION_LEVEL ? region_block(seek->terrain, at)
                              : at.level > CELL_LEVEL  ? patch_block(patch, at)
                                                       : NULL;
    int side = 1 << child_shift(at.level);
    double across[BLOCK_SIDE], down[BLOCK_SIDE];
    for (int i = 0; i < BLOCK_SIDE; i++) {
        across[i] = gap_to_cells(&grid->x, seek->position.x, at.column + i * side, side);
        down[i] = gap_to_cells(&grid->z, seek->position.z, at.row + i * side, side);
    }
    holm_block leaf;
    for (int i = 0; !block && i < BLOCK_CHILDREN; i++) {
        holm_span span =
            cell_span(node_samples(patch, at) + (i / BLOCK_SIDE * STRIP_PITCH + i % BLOCK_SIDE));
        leaf.bounds[LOW][i] = span.low;
        leaf.bounds[HIGH][i] = span.high;
    }
    block = block ? block : &leaf;
    for (int i = 0; i < BLOCK_CHILDREN; i++) {
        double up = gap_along(seek->position.y, steps_to_height(grid, block->bounds[LOW][i]),
                              steps_to_height(grid, block->bounds[HIGH][i]));
        gaps[i] = up * up;
    }
    for (int i = 0; i < BLOCK_CHILDREN; i++)
        gaps[i] = (gaps[i] + across[i % BLOCK_SIDE] + down[i / BLOCK_SIDE]) * (1 - 0x1p-40);
}

static void seek_in(seeker *seek, node at, double gap) {
    const holm_patch *patch = patch_over(seek->terrain, at.column, at.row);
    if (at.level < REGION_LEVEL && !patch->samples) {
        seek->nearest_unloaded = min_double(gap, seek->nearest_unloaded);
        return;
    }
    if (at.level < CELL_LEVEL) {
        try_cell(seek, patch, at);
        return;
    }
    double gaps[BLOCK_CHILDREN];
    measure_children(seek, patch, at, gaps);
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

holm_answer holm_closest_point(const holm_terrain *terrain, holm_point position,
                               double max_distance, holm_closest *closest) {
    const holm_grid *grid = &terrain->grid;
    *closest = (holm_closest){0};
    if (!(max_distance >= 0) || !isfinite(point_dot(position, position)))
        return HOLM_MISS;
    double reach = max_distance, below;
    if (holm_height(terrain, position.x, position.z, &below) == HOLM_HIT)
        reach = min_double(fabs(position.y - below) + body_slack(grid), reach);
    holm_rect cells = holm_cells_around(grid, (holm_area){position.x - reach, position.z - reach,
                                                          position.x + reach, position.z + reach});
    if (!area_of(cells))
        return HOLM_MISS;
    seeker seek = {terrain, position, reach * reach, .nearest_unloaded = INFINITY};
    seek_in(&seek, node_around(cells, least_start_level(terrain)), 0);

    holm_answer buried = seek.is_found ? holm_is_buried(terrain, position) : HOLM_MISS;
    if (buried == HOLM_NOT_LOADED ||
        (isfinite(seek.nearest_unloaded) && seek.nearest_unloaded <= seek.squared))
        return HOLM_NOT_LOADED;
    if (!seek.is_found)
        return HOLM_MISS;
    double distance = buried == HOLM_HIT ? -sqrt(seek.squared) : sqrt(seek.squared);
    *closest = (holm_closest){
        point_sub(position, seek.offset),
        fabs(distance) > body_slack(grid) ? point_scale(seek.offset, 1 / distance) : seek.up,
        distance};
    return HOLM_HIT;
}
