/* Kernel: the tops, bevels, bands and walls of a plan. One walk both counts and writes them; it is
 * inlined for each kind of output, so that counting does none of the rest. */
#include "mesh/block_plan.h"

typedef struct {
    bool is_counting;
    bool has_all; /* no array is NULL, so none is tested */
    bool short_indices;
    float *positions, *normals;
    void *indices;
    block_tally *groups;
} face_output;

/* Adds to one group. */
typedef struct {
    const face_output *out;
    int group;
    size_t vertex, index;
} pen;

typedef struct {
    float x, y, z;
} triple;

static const triple UP = {0, 1, 0};
static const triple OUTWARD[CORNERS] = {{-1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 0, -1}};

HOT_INLINE pen take_pen(const face_output *out, int layer, bool is_side) {
    int group = layer + (is_side ? HOLM_MAX_LAYERS : 0);
    return (pen){out, group, out->groups[group].vertices, out->groups[group].indices};
}

HOT_INLINE void put_down(const pen *to) {
    to->out->groups[to->group] = (block_tally){(uint32_t)to->vertex, (uint32_t)to->index};
}

HOT_INLINE size_t put_vertex(pen *to, triple position, const triple *normal) {
    const face_output *out = to->out;
    if (out->has_all || out->positions) {
        out->positions[3 * to->vertex] = position.x;
        out->positions[3 * to->vertex + 1] = position.y;
        out->positions[3 * to->vertex + 2] = position.z;
    }
    if (out->has_all || out->normals)
        memcpy(out->normals + 3 * to->vertex, normal, sizeof *normal);
    return to->vertex++;
}

HOT_INLINE void put_triangle(pen *to, size_t a, size_t b, size_t c) {
    const face_output *out = to->out;
    bool has_indices = out->has_all || out->indices;
    if (has_indices && out->short_indices) {
        uint16_t *at = (uint16_t *)out->indices + to->index;
        at[0] = (uint16_t)a, at[1] = (uint16_t)b, at[2] = (uint16_t)c;
    } else if (has_indices) {
        uint32_t *at = (uint32_t *)out->indices + to->index;
        at[0] = (uint32_t)a, at[1] = (uint32_t)b, at[2] = (uint32_t)c;
    }
    to->index += 3;
}

/* The upright line at one of a block's corners. */
typedef struct {
    float x, z;
    const block_stops *stops;
    size_t lane;
} post;

HOT_INLINE post post_at(const block_plan *plan, int column, int row, int k) {
    column += corner_column(k);
    row += corner_row(k);
    size_t corner = (size_t)corner_index(plan, column, row);
    return (post){plan->xs[column], plan->zs[row], plan->stops + corner / STOP_LANES,
                  corner % STOP_LANES};
}

HOT_INLINE unsigned rank_of(post line, int slot) {
    return line.stops->ranks[line.lane] >> RANK_BITS * slot & (SLOTS - 1);
}

/* The stops of a post from one slot's down to another's. */
typedef struct {
    post line;
    unsigned first, last; /* ranks */
} wall_end;

HOT_INLINE wall_end end_between(post line, int upper, int lower) {
    return (wall_end){line, rank_of(line, upper), rank_of(line, lower)};
}

HOT_INLINE size_t put_stop(pen *to, post line, uint32_t slots, const triple *normal) {
    float y = line.stops->y[slots & (SLOTS - 1)][line.lane];
    return put_vertex(to, (triple){line.x, y, line.z}, normal);
}

/* An end's stops, and a triangle from each gap between them to a vertex of the other end. */
HOT_INLINE void put_fan(pen *to, wall_end end, size_t hub, bool is_left, const triple *normal) {
    uint32_t slots = end.line.stops->slots[end.line.lane] >> RANK_BITS * end.first;
    size_t foot = put_stop(to, end.line, slots, normal) + end.last - end.first, lower;
    do {
        slots >>= RANK_BITS;
        lower = put_stop(to, end.line, slots, normal);
        put_triangle(to, lower - is_left, lower - !is_left, hub);
    } while (lower != foot);
}

/* The left end is fanned from the right's top, and the right from the left's foot. */
HOT_INLINE void put_panel(const face_output *out, int layer, wall_end left, wall_end right, int k) {
    pen to = take_pen(out, layer, true);
    size_t left_top = to.vertex, right_top = left_top + left.last - left.first + 1;
    size_t right_foot = right_top + right.last - right.first;
    if (out->is_counting) {
        to.vertex = right_foot + 1;
        to.index += 3 * (right_foot - left_top - 1);
    } else {
        put_fan(&to, left, right_top, true, &OUTWARD[k]);
        put_fan(&to, right, right_top - 1, false, &OUTWARD[k]);
    }
    put_down(&to);
}

HOT_INLINE void put_wall(const block_plan *plan, const face_output *out, int column, int row,
                         int k) {
    ptrdiff_t block = block_index(plan, column, row);
    int next = (k + 1) % CORNERS, layer = plan->layers[block];
    post left_post = post_at(plan, column, row, k), right_post = post_at(plan, column, row, next);
    wall_end left = end_between(left_post, k, (k + 3) % CORNERS);
    wall_end right = end_between(right_post, next, (k + 2) % CORNERS);
    int32_t hem = plan->hems[block];
    if (hem > plan->levels[block + to_neighbour(plan->pitch, k)]) {
        if (hem < plan->levels[block]) {
            wall_end left_band = end_between(left_post, k, HEM_SLOT + k);
            wall_end right_band = end_between(right_post, next, HEM_SLOT + next);
            put_panel(out, layer, left_band, right_band, k);
            left.first = left_band.last;
            right.first = right_band.last;
        }
        layer = plan->risers[layer];
    }
    put_panel(out, layer, left, right, k);
}

/* A sunken rim leans over whichever of its two sides have a drop; over both, if neither has. */
HOT_INLINE const triple *rim_normal(unsigned exposure, int k) {
#define EDGE 0.70710678f
#define TIP 0.57735027f
    static const triple normals[CORNERS][4] = {
        {{-TIP, TIP, -TIP}, {0, EDGE, -EDGE}, {-EDGE, EDGE, 0}, {-TIP, TIP, -TIP}},
        {{-TIP, TIP, TIP}, {-EDGE, EDGE, 0}, {0, EDGE, EDGE}, {-TIP, TIP, TIP}},
        {{TIP, TIP, TIP}, {0, EDGE, EDGE}, {EDGE, EDGE, 0}, {TIP, TIP, TIP}},
        {{TIP, TIP, -TIP}, {EDGE, EDGE, 0}, {0, EDGE, -EDGE}, {TIP, TIP, -TIP}}};
    return &normals[k][(exposure >> (k + 3) % CORNERS & 1) | (exposure >> k & 1) << 1];
}

/* Where a rim is sunk, the top's own corner moves in by as much, and two triangles join them. */
HOT_INLINE void put_top(const block_plan *plan, const face_output *out, int column, int row) {
    ptrdiff_t block = block_index(plan, column, row);
    unsigned exposure = plan->exposure[block], sunk = plan->bevel ? exposure >> CORNERS : 0;
    float y = level_to_y(plan, plan->levels[block]);
    pen to = take_pen(out, plan->layers[block], false);
    size_t inner[CORNERS], rim[CORNERS];
    UNROLL
    for (int k = 0; k < CORNERS; k++) {
        post line = post_at(plan, column, row, k);
        triple corner = {line.x, y, line.z};
        rim[k] = to.vertex;
        if (sunk >> k & 1) {
            float rim_y = line.stops->y[k][line.lane], inset = y - rim_y;
            put_vertex(&to, (triple){line.x, rim_y, line.z}, rim_normal(exposure, k));
            corner.x += corner_column(k) ? -inset : inset;
            corner.z += corner_row(k) ? -inset : inset;
        }
        inner[k] = put_vertex(&to, corner, &UP);
    }
    put_triangle(&to, inner[0], inner[1], inner[2]);
    put_triangle(&to, inner[0], inner[2], inner[3]);
    UNROLL
    for (int k = 0; k < CORNERS; k++) {
        if (sunk >> k & 1) {
            put_triangle(&to, rim[k], rim[(k + 1) % CORNERS], inner[k]);
            put_triangle(&to, rim[k], inner[k], inner[(k + 3) % CORNERS]);
        }
    }
    put_down(&to);
}

/* Two triangles, or a fan round the middle if the outline needs more than its corners. */
HOT_INLINE void put_flat(const block_plan *plan, const face_output *out, holm_rect flat) {
    ptrdiff_t block = block_index(plan, flat.column, flat.row);
    float y = level_to_y(plan, plan->levels[block]);
    pen to = take_pen(out, plan->layers[block], false);
    size_t first = to.vertex;
    int column = flat.column, row = flat.row;
    UNROLL
    for (int k = 0; k < CORNERS; k++) {
        int next = (k + 1) % CORNERS;
        for (int left = k & 1 ? flat.columns : flat.rows; left; left--) {
            if (plan->is_vertex[corner_index(plan, column, row)])
                put_vertex(&to, (triple){plan->xs[column], y, plan->zs[row]}, &UP);
            column += corner_column(next) - corner_column(k);
            row += corner_row(next) - corner_row(k);
        }
    }
    if (to.vertex == first + CORNERS) {
        put_triangle(&to, first, first + 1, first + 2);
        put_triangle(&to, first, first + 2, first + 3);
    } else {
        triple centre = {(plan->xs[column] + plan->xs[column + flat.columns]) / 2, y,
                         (plan->zs[row] + plan->zs[row + flat.rows]) / 2};
        size_t middle = put_vertex(&to, centre, &UP);
        for (size_t at = first, before = middle - 1; at < middle; before = at++)
            put_triangle(&to, before, at, middle);
    }
    put_down(&to);
}

/* The plan and the output are copies, which no write to the mesh can change, so they stay in
 * registers. */
HOT_INLINE void put_faces(block_plan plan, face_output out, bool has_all, bool short_indices) {
    out.has_all = has_all;
    out.short_indices = short_indices;
    for (size_t i = 0; i < plan.flat_count; i++)
        put_flat(&plan, &out, plan.flats[i]);
    for (int row = 0; row < plan.rows; row++) {
        for (int column = 0; column < plan.columns; column++) {
            unsigned exposure = plan.exposure[block_index(&plan, column, row)];
            if (!exposure)
                continue;
            put_top(&plan, &out, column, row);
            UNROLL
            for (int k = 0; k < CORNERS; k++) {
                if (exposure >> k & 1)
                    put_wall(&plan, &out, column, row, k);
            }
        }
    }
}

void KERNEL(holm_count_faces)(const block_plan *plan, block_tally *groups) {
    put_faces(*plan, (face_output){.is_counting = true, .groups = groups}, false, false);
}

void KERNEL(holm_write_faces)(const block_plan *plan, const holm_mesh *mesh, bool short_indices,
                              block_tally *groups) {
    face_output out = {.positions = mesh->positions,
                       .normals = mesh->normals,
                       .indices = mesh->indices,
                       .groups = groups};
    bool has_all = mesh->positions && mesh->normals && mesh->indices;
    if (has_all && short_indices)
        put_faces(*plan, out, true, true);
    else if (has_all)
        put_faces(*plan, out, true, false);
    else
        put_faces(*plan, out, false, short_indices);
}
