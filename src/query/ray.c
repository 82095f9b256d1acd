/* Kernel: one ray or line of sight.
 *
 * One ray is a chain of steps that each wait for the last. So the walk down the pyramid opens
 * several nodes of a level together, in order along the ray, before it goes on to their children:
 * their arithmetic and their cache misses overlap. */
#include "query/kernels.h"
#include "query/sight.h"
#include "query/walk.h"

/* A node, and its children that the ray may touch. A list ends with one that has none. */
typedef struct {
    int column, row;
    unsigned children;
} opened_node;

typedef struct {
    const opened_node *parent;
    unsigned children; /* still to come; 0 at the end of the list */
} child_cursor;

HOT_INLINE node next_child(const walker *walk, int parent_level, child_cursor *cursor) {
    node parent = {parent_level, cursor->parent->column, cursor->parent->row};
    node child = child_node(&walk->search.box, parent_level, parent, lowest_bit(cursor->children));
    unsigned rest = cursor->children & (cursor->children - 1), finished = rest == 0;
    cursor->parent += finished;
    cursor->children = rest | (cursor->parent->children & (0 - finished));
    return child;
}

HOT_INLINE const holm_patch *patch_under(const walker *walk, node at) {
    return walk->patch ? walk->patch : node_patch(walk->terrain, at);
}

/* Every visit says whether the search is over. */
HOT_INLINE bool visit_cell(walker *walk, node cell, holm_style style) {
    crossing way;
    spot at = node_spot(patch_under(walk, cell), cell);
    return touches_cell(walk->terrain, &walk->search, at, &way, style) &&
           take_meeting(walk->terrain, walk->goal, &walk->search, at, &way, style);
}

HOT_INLINE bool visit_cells(walker *walk, const opened_node *leaves, holm_style style) {
    child_cursor cursor = {leaves, leaves->children};
    while (cursor.children) {
        if (visit_cell(walk, next_child(walk, CELL_LEVEL, &cursor), style))
            return true;
    }
    return false;
}

static bool visit_smooth_cells(walker *walk, const opened_node *leaves) {
    return visit_cells(walk, leaves, HOLM_STYLE_SMOOTH);
}

static bool visit_walled_cells(walker *walk, const opened_node *leaves) {
    return visit_cells(walk, leaves, HOLM_STYLE_BLOCKS);
}

HOT_INLINE unsigned open_node(walker *walk, node at, holm_style style) {
    const box_ray *box = &walk->search.box;
    if (at.level >= REGION_LEVEL)
        return touch_block(box, at, region_block(walk->terrain, at), style);
    const holm_patch *patch = patch_under(walk, at);
    if (at.level == CELL_LEVEL)
        return touch_leaf(box, at, node_samples(patch, at), style);
    if (at.level == PATCH_LEVELS && !patch->samples) {
        walk->search.answer = HOLM_NOT_LOADED;
        return 0;
    }
    /* A ray that gets this far probably hits, so fetch the samples along with their spans. */
    enum { SIDE = BLOCK_SIDE * BLOCK_SIDE };
    if (at.level == LEAF_LEVEL && walk->goal == WANT_NEAREST &&
        patch->cells.rows >= within_patch(at.row) + SIDE)
        prefetch_rows(node_samples(patch, at), SIDE + 1);
    return touch_block(box, at, patch_block(patch, at), style);
}

static bool visit_leaves(walker *walk, const opened_node *parents);
static bool visit_leaf_blocks(walker *walk, const opened_node *parents);
static bool visit_middle_blocks(walker *walk, const opened_node *parents);
static bool visit_upper_blocks(walker *walk, int parent_level, const opened_node *parents);

/* The levels inside a patch get most of the steps, so each has its own copy of the loop. */
HOT_INLINE bool visit_children(walker *walk, int parent_level, const opened_node *parents,
                               holm_style style) {
    if (parent_level == CELL_LEVEL)
        return style == HOLM_STYLE_BLOCKS ? visit_walled_cells(walk, parents)
                                          : visit_smooth_cells(walk, parents);
    if (parent_level == LEAF_LEVEL)
        return visit_leaves(walk, parents);
    if (parent_level == LEAF_LEVEL + 1)
        return visit_leaf_blocks(walk, parents);
    return parent_level == PATCH_LEVELS ? visit_middle_blocks(walk, parents)
                                        : visit_upper_blocks(walk, parent_level, parents);
}

HOT_INLINE bool open_in_style(walker *walk, int parent_level, const opened_node *parents,
                              holm_style style) {
    child_cursor cursor = {parents, parents->children};
    do {
        opened_node opened[GROUP + 1], *end = opened;
        int room = walk->group;
        do {
            node at = next_child(walk, parent_level, &cursor);
            unsigned children = open_node(walk, at, style);
            *end = (opened_node){at.column, at.row, children};
            end += children != 0;
        } while (cursor.children && --room);
        end->children = 0;
        if (end > opened ? visit_children(walk, parent_level - 1, opened, style)
                         : walk->search.answer == HOLM_NOT_LOADED)
            return true;
    } while (cursor.children);
    return false;
}

HOT_INLINE bool open_in_groups(walker *walk, int parent_level, const opened_node *parents) {
    return walk->style == HOLM_STYLE_BLOCKS
               ? open_in_style(walk, parent_level, parents, HOLM_STYLE_BLOCKS)
               : open_in_style(walk, parent_level, parents, HOLM_STYLE_SMOOTH);
}

static bool visit_leaves(walker *walk, const opened_node *parents) {
    return open_in_groups(walk, LEAF_LEVEL, parents);
}

static bool visit_leaf_blocks(walker *walk, const opened_node *parents) {
    return open_in_groups(walk, LEAF_LEVEL + 1, parents);
}

static bool visit_middle_blocks(walker *walk, const opened_node *parents) {
    return open_in_groups(walk, PATCH_LEVELS, parents);
}

/* The max changes nothing, but lets the compiler drop the lower levels' code. */
static bool visit_upper_blocks(walker *walk, int parent_level, const opened_node *parents) {
    return open_in_groups(walk, max_int(parent_level, REGION_LEVEL), parents);
}

HOT_INLINE node start_walk(walker *walk, const holm_terrain *terrain, const holm_ray *ray,
                           ray_goal goal) {
    walk->terrain = terrain;
    walk->patch = NULL;
    walk->goal = goal;
    walk->style = terrain->settings.style;
    walk->group = terrain->totals.not_loaded ? 1 : GROUP;
    return start_search(terrain, ray, &walk->search);
}

HOT_INLINE bool walk_from(walker *walk, node first) {
    if (first.level < CELL_LEVEL)
        return visit_cell(walk, first, walk->style);
    opened_node opened[2] = {{first.column, first.row, open_node(walk, first, walk->style)}};
    return opened->children && visit_children(walk, first.level, opened, walk->style);
}

bool KERNEL(holm_walk_node)(walker *walk, node at) {
    return walk_from(walk, at);
}

/* A ray that is near the ground at one end will need the finest levels there. */
HOT_INLINE void prefetch_around(const holm_terrain *terrain, holm_point end) {
    if (end.y > terrain->span.high || !grid_surely_contains(&terrain->grid, end.x, end.z) ||
        terrain->totals.not_loaded)
        return;
    spot at = spot_at(terrain, end.x, end.z);
    prefetch(patch_block(at.patch, (node){LEAF_LEVEL, at.column, at.row}));
    prefetch_rows(node_samples(at.patch, (node){CELL_LEVEL, at.column, at.row & -BLOCK_SIDE}),
                  BLOCK_SIDE + 1);
}

holm_answer KERNEL(holm_cast_ray)(const holm_terrain *terrain, const holm_ray *ray, holm_hit *hit) {
    walker walk;
    node first = start_walk(&walk, terrain, ray, WANT_NEAREST);
    if (first.level > LEAF_LEVEL)
        prefetch_around(terrain, walk.search.ray.from);
    walk_from(&walk, first);
    return write_hit(terrain, ray, &walk.search, hit, walk.style);
}

OUT_OF_LINE holm_answer walk_line_of_sight(const holm_terrain *terrain, const holm_ray *ray) {
    walker walk;
    node first = start_walk(&walk, terrain, ray, WANT_ANY);
    if (first.level >= REGION_LEVEL) {
        prefetch_around(terrain, walk.search.ray.from);
        prefetch_around(terrain, segment_point(&walk.search.ray, 1));
    }
    walk_from(&walk, first);
    return walk.search.answer;
}

holm_answer KERNEL(holm_ray_blocked)(const holm_terrain *terrain, const holm_ray *ray) {
    holm_ray line = ray_to_grid(&terrain->grid, ray);
    holm_point point;
    if (is_worth_probing(terrain, line)) {
        witness start = call_witness(terrain, line.from);
        if (find_deep_point(terrain, line, &point)) {
            witness deep = call_witness(terrain, point);
            if (prove_blocked(terrain, &start, &deep))
                return HOLM_HIT;
        }
    }
    return walk_line_of_sight(terrain, ray);
}
