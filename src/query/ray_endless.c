/* Kernel: one ray over endless terrain. A patch in memory is walked as any other. Elsewhere the
 * ground is computed a square at a time, and only under the ray. Both test the same cells with the
 * same segment, so they give the same bits. */
#include "query/kernels.h"
#include "query/sketch.h"
#include "query/walk.h"
#include "terrain/squares.h"

typedef struct {
    walker walk;
    double reach;       /* the share of the ray that may still be computed */
    double computed_to; /* along it; a ray on a border is over two squares at once */
    holm_patch window;  /* whose strips all lie in the same memory */
    uint16_t samples[STRIP_PITCH * PATCH_SAMPLES];
    uint64_t holes[HOLE_SQUARE];
} endless_walk;

/* The cells that a stretch of the ray may meet. */
static holm_rect cells_under(const holm_grid *grid, const segment *ray, interval stretch) {
    holm_point first = segment_point(ray, stretch.enter), last = segment_point(ray, stretch.leave);
    double margin = 4 * grid->cell_slack;
    int column = axis_nearest_cell(&grid->x, min_double(first.x, last.x) - margin);
    int row = axis_nearest_cell(&grid->z, min_double(first.z, last.z) - margin);
    return (holm_rect){
        column, row, axis_nearest_cell(&grid->x, max_double(first.x, last.x) + margin) - column + 1,
        axis_nearest_cell(&grid->z, max_double(first.z, last.z) + margin) - row + 1};
}

/* They lie in one square. */
static bool compute_cells(endless_walk *work, holm_rect cells) {
    const holm_terrain *terrain = work->walk.terrain;
    holm_rect strip = {cells.column & -STRIP_CELLS, cells.row & -PATCH_CELLS, STRIP_PITCH,
                       PATCH_SAMPLES};
    work->window = (holm_patch){
        .samples = work->samples, .holes = work->holes, .strip_gap = 0 - (size_t)STRIP_CELLS};
    return holm_compute_plane(terrain, SAMPLES_PLANE, AFTER_ZONES, cells, strip, work->samples) &&
           holm_sketch_holes(terrain, cells, cells.column & -PATCH_CELLS, strip.row, &work->window);
}

static holm_rect whole_leaves(holm_rect cells) {
    int column = cells.column & -BLOCK_SIDE, row = cells.row & -BLOCK_SIDE;
    return (holm_rect){column, row,
                       divide_up(cells.column - column + cells.columns, BLOCK_SIDE) * BLOCK_SIDE,
                       divide_up(cells.row - row + cells.rows, BLOCK_SIDE) * BLOCK_SIDE};
}

/* Every visit says whether the search is over. */
static bool visit_square(endless_walk *work, node at) {
    walker *walk = &work->walk;
    const holm_grid *grid = &walk->terrain->grid;
    const segment *ray = &walk->search.ray;
    int side = 1 << child_shift(at.level + 1);
    double slack = 2 * grid->cell_slack;
    interval over = {0, min_double(walk->search.box.last_t, 1)};
    over = clip(over, ray->from.x - at.column, ray->per.x, -slack, side + slack);
    over = clip(over, ray->from.z - at.row, ray->per.z, -slack, side + slack);
    if (!(over.enter <= over.leave))
        return false;
    holm_rect cells =
        holm_intersect(cells_under(grid, ray, over), (holm_rect){at.column, at.row, side, side});
    if (!area_of(cells))
        return false;
    cells = whole_leaves(cells);
    if (work->reach < 0 || !compute_cells(work, cells)) {
        walk->search.answer = HOLM_NOT_LOADED;
        return true;
    }
    work->reach -= max_double(over.leave - max_double(over.enter, work->computed_to), 0);
    work->computed_to = max_double(over.leave, work->computed_to);
    walk->patch = &work->window;
    if (at.level < LEAF_LEVEL)
        return KERNEL(holm_walk_node)(walk, at);
    unsigned left = touch_block(&walk->search.box, at, &holm_open_block, HOLM_STYLE_SMOOTH);
    for (; left; left &= left - 1) {
        node leaf = child_node(&walk->search.box, at.level, at, lowest_bit(left));
        if (holds(cells, leaf.column, leaf.row) && KERNEL(holm_walk_node)(walk, leaf))
            return true;
    }
    return false;
}

static bool visit(endless_walk *work, node at) {
    walker *walk = &work->walk;
    if (at.level < REGION_LEVEL) {
        walk->patch = patch_over(walk->terrain, at.column, at.row);
        if (walk->patch->samples)
            return KERNEL(holm_walk_node)(walk, at);
        if (at.level <= LEAF_LEVEL)
            return visit_square(work, at);
    }
    unsigned left = touch_block(&walk->search.box, at, &holm_open_block, HOLM_STYLE_SMOOTH);
    for (; left; left &= left - 1) {
        if (visit(work, child_node(&walk->search.box, at.level, at, lowest_bit(left))))
            return true;
    }
    return false;
}

static void walk_part(endless_walk *work, const holm_terrain *terrain, const holm_ray *ray) {
    const holm_grid *grid = &terrain->grid;
    walker *walk = &work->walk;
    ray_search *search = &walk->search;
    walk->terrain = terrain;
    walk->goal = WANT_NEAREST;
    walk->style = HOLM_STYLE_SMOOTH;
    walk->group = GROUP;
    search->ray = segment_along(ray_to_grid(grid, ray), false);
    make_box_ray(terrain, &search->ray, &search->box);
    double x = ray->to.x - ray->from.x, z = ray->to.z - ray->from.z;
    work->reach = terrain->cache->def.ray_reach / sqrt(x * x + z * z);
    work->computed_to = 0;
    interval level =
        clip((interval){0, 1}, search->ray.from.y, search->ray.per.y, -1, UINT16_MAX + 1);
    node tops[MOST_TOP_NODES];
    int count = level.enter <= level.leave ? top_nodes(cells_under(grid, &search->ray, level),
                                                       search->ray.move, CELL_LEVEL - 1, tops)
                                           : 0;
    for (int i = 0; i < count && !visit(work, tops[i]);)
        i++;
}

/* A meeting on a border may need the cells around it, and its own may have been written over. */
static bool describe_on_border(endless_walk *work, const holm_ray *ray, holm_hit *hit) {
    const holm_terrain *terrain = work->walk.terrain;
    meeting met = work->walk.search.earliest;
    segment shifted = work->walk.search.ray;
    if (met.at.patch == &work->window &&
        !compute_cells(work, (holm_rect){met.at.column, met.at.row, 1, 1}))
        return false;
    met.ambiguous = false;
    describe_hit(terrain, ray, &shifted, &met, hit);
    sketch near;
    if (!holm_sketch_around(terrain, FOR_HIT, &met.at, &near))
        return false;
    shifted.from.x -= near.column;
    shifted.from.z -= near.row;
    holm_settle_hit(&near.terrain, &shifted, &met, hit);
    return true;
}

holm_answer KERNEL(holm_cast_endless_ray)(const holm_terrain *terrain, const holm_ray *ray,
                                          holm_hit *hit) {
    endless_walk work;
    ray_search *search = &work.walk.search;
    ray_part part;
    bool goes_on = false;
    search->answer = HOLM_MISS;
    if (holm_cut_endless_ray(terrain, ray, &part, &goes_on))
        walk_part(&work, terrain, &part.ray);
    if (search->answer == HOLM_HIT && !search->earliest.ambiguous)
        describe_hit(terrain, &part.ray, &search->ray, &search->earliest, hit);
    else if (search->answer == HOLM_HIT ? !describe_on_border(&work, &part.ray, hit) : goes_on)
        search->answer = HOLM_NOT_LOADED;
    if (search->answer == HOLM_HIT)
        hit->fraction = fraction_of_whole(&part, hit->fraction);
    else
        *hit = (holm_hit){.answer = search->answer, .fraction = 1};
    return search->answer;
}
