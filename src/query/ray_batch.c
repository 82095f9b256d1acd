/* Kernel: many rays or lines of sight.
 *
 * Each round takes one step down the pyramid for every ray in flight, while the memory for their
 * next steps arrives. Rays are sorted into queues by what they need, so that each loop does one
 * thing and has no branch to mispredict. */
#include "query/kernels.h"
#include "query/search.h"
#include "query/sight.h"

enum { IN_FLIGHT = 64 };

typedef struct {
    /* Children still to visit: sixteen bits a level, in order along the ray. The lowest set bit is
     * always the next. */
    uint64_t pending, pending_regions;
    node at;
    const void *memory; /* that the next step reads */
    ray_search search;
    crossing way;
    size_t index;
} flight;

typedef flight *queue_slots[IN_FLIGHT + 1];

typedef struct {
    flight **first, **end;
} queue;

HOT_INLINE queue empty_queue(queue_slots slots) {
    return (queue){slots, slots};
}

HOT_INLINE void add_if(queue *to, flight *ray, bool wanted) {
    *to->end = ray;
    to->end += wanted;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `ray` is a name to declare */
#define FOR_EACH(ray, from)                                                                        \
    for (flight **slot = (from).first, *ray; slot < (from).end && ((ray) = *slot, true); slot++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Lines of sight are probed this many at a time, and only those left in doubt are walked. */
enum { PROBED_TOGETHER = 64 };

typedef struct {
    const holm_terrain *terrain;
    const holm_ray *rays;
    holm_answer *answers;
    size_t count, taken;
    queue idle;    /* with no ray, or one that is answered */
    queue walking; /* at a node */
    size_t doubtful[PROBED_TOGETHER + 1], doubtful_count;
} batch;

HOT_INLINE void probe_lines(batch *all) {
    const holm_terrain *terrain = all->terrain;
    struct {
        size_t index;
        holm_point start, deep;
        witness above, below;
    } cases[PROBED_TOGETHER + 1];
    size_t case_count = 0, doubtful = 0;
    size_t end =
        all->count - all->taken < PROBED_TOGETHER ? all->count : all->taken + PROBED_TOGETHER;
    for (size_t index = all->taken; index < end; index++) {
        holm_ray line = ray_to_grid(&terrain->grid, &all->rays[index]);
        bool looks_blocked = is_worth_probing(terrain, line) &&
                             find_deep_point(terrain, line, &cases[case_count].deep);
        cases[case_count].start = line.from;
        cases[case_count].index = all->doubtful[doubtful] = index;
        case_count += looks_blocked;
        doubtful += !looks_blocked;
    }
    for (size_t i = 0; i < case_count; i++) {
        cases[i].above = call_witness(terrain, cases[i].start);
        cases[i].below = call_witness(terrain, cases[i].deep);
    }
    for (size_t i = 0; i < case_count; i++) {
        all->answers[cases[i].index] = HOLM_HIT;
        all->doubtful[doubtful] = cases[i].index;
        doubtful += !prove_blocked(terrain, &cases[i].above, &cases[i].below);
    }
    all->taken = end;
    all->doubtful_count = doubtful;
}

/* The next ray that needs a walk. False if there is none. */
HOT_INLINE bool take_ray(batch *all, ray_goal goal, size_t *index) {
    if (goal == WANT_NEAREST) {
        *index = all->taken;
        all->taken += *index < all->count;
        return *index < all->count;
    }
    while (!all->doubtful_count && all->taken < all->count)
        probe_lines(all);
    if (!all->doubtful_count)
        return false;
    *index = all->doubtful[--all->doubtful_count];
    return true;
}

HOT_INLINE void start_rays(batch *all, ray_goal goal) {
    const holm_terrain *terrain = all->terrain;
    FOR_EACH (ray, all->idle) {
        if (!take_ray(all, goal, &ray->index))
            break;
        ray->pending = ray->pending_regions = 0;
        ray->at = start_search(terrain, &all->rays[ray->index], &ray->search);
        add_if(&all->walking, ray, true);
    }
}

HOT_INLINE void end_walk(flight *ray) {
    ray->pending = ray->pending_regions = 0;
}

HOT_INLINE void fetch_leaves(const holm_terrain *terrain, queue leaves) {
    FOR_EACH (ray, leaves) {
        const uint16_t *corner = node_samples(node_patch(terrain, ray->at), ray->at);
        prefetch_rows(corner, BLOCK_SIDE + 1);
        ray->memory = corner;
    }
}

/* Gives those whose patches are loaded. */
HOT_INLINE queue fetch_blocks(const holm_terrain *terrain, queue blocks) {
    queue loaded = empty_queue(blocks.first);
    FOR_EACH (ray, blocks) {
        const holm_patch *patch = node_patch(terrain, ray->at);
        if (patch->samples) {
            ray->memory = patch_block(patch, ray->at);
            prefetch(ray->memory);
            add_if(&loaded, ray, true);
        } else {
            ray->search.answer = HOLM_NOT_LOADED;
            end_walk(ray);
        }
    }
    return loaded;
}

HOT_INLINE spot spot_of(const holm_terrain *terrain, const flight *ray) {
    return node_spot(node_patch(terrain, ray->at), ray->at);
}

HOT_INLINE void step_cells(const holm_terrain *terrain, ray_goal goal, queue cells,
                           holm_style style) {
    queue touching = empty_queue(cells.first);
    FOR_EACH (ray, cells)
        add_if(&touching, ray,
               touches_cell(terrain, &ray->search, spot_of(terrain, ray), &ray->way, style));
    FOR_EACH (ray, touching) {
        if (take_meeting(terrain, goal, &ray->search, spot_of(terrain, ray), &ray->way, style))
            end_walk(ray);
    }
}

/* The steps that need no new memory go between fetching that for the others and using it. */
HOT_INLINE void step_rays(const batch *all, ray_goal goal, holm_style style) {
    const holm_terrain *terrain = all->terrain;
    queue_slots slots[4];
    queue regions = empty_queue(slots[0]), blocks = empty_queue(slots[1]);
    queue leaves = empty_queue(slots[2]), cells = empty_queue(slots[3]);
    FOR_EACH (ray, all->walking) {
        int level = ray->at.level;
        add_if(&regions, ray, level >= REGION_LEVEL);
        add_if(&blocks, ray, level >= LEAF_LEVEL && level < REGION_LEVEL);
        add_if(&leaves, ray, level == CELL_LEVEL);
        add_if(&cells, ray, level < CELL_LEVEL);
    }
    blocks = fetch_blocks(terrain, blocks);
    fetch_leaves(terrain, leaves);
    step_cells(terrain, goal, cells, style);
    FOR_EACH (ray, regions) {
        uint64_t children =
            touch_block(&ray->search.box, ray->at, region_block(terrain, ray->at), style);
        ray->pending_regions |= children << (ray->at.level - REGION_LEVEL) * BLOCK_CHILDREN;
    }
    FOR_EACH (ray, blocks) {
        uint64_t children = touch_block(&ray->search.box, ray->at, ray->memory, style);
        ray->pending |= children << ray->at.level * BLOCK_CHILDREN;
    }
    FOR_EACH (ray, leaves)
        ray->pending |= touch_leaf(&ray->search.box, ray->at, ray->memory, style);
}

HOT_INLINE void take_pending(flight *ray, uint64_t *pending, int first_level) {
    unsigned bit = (unsigned)lowest_bit(*pending);
    *pending &= *pending - 1;
    ray->at =
        child_node(&ray->search.box, first_level + (int)(bit / BLOCK_CHILDREN), ray->at, (int)bit);
}

HOT_INLINE void advance_rays(batch *all) {
    queue_slots slots;
    queue inside = empty_queue(all->walking.first), between = empty_queue(slots);
    queue idle = empty_queue(all->idle.first);
    FOR_EACH (ray, all->walking) {
        bool in_patch = ray->pending != 0, has_more = (ray->pending | ray->pending_regions) != 0;
        add_if(&inside, ray, in_patch);
        add_if(&between, ray, has_more != in_patch);
        add_if(&idle, ray, !has_more);
    }
    FOR_EACH (ray, inside)
        take_pending(ray, &ray->pending, CELL_LEVEL);
    FOR_EACH (ray, between) {
        take_pending(ray, &ray->pending_regions, REGION_LEVEL);
        add_if(&inside, ray, true);
    }
    all->walking = inside;
    all->idle = idle;
}

HOT_INLINE void write_hits(const batch *all, holm_hit *hits, holm_style style) {
    queue_slots slots;
    queue met = empty_queue(slots);
    FOR_EACH (ray, all->idle) {
        hits[ray->index] = (holm_hit){.answer = ray->search.answer, .fraction = 1};
        add_if(&met, ray, ray->search.answer == HOLM_HIT);
    }
    FOR_EACH (ray, met)
        write_hit(all->terrain, &all->rays[ray->index], &ray->search, &hits[ray->index], style);
}

HOT_INLINE void search_batch(const holm_terrain *terrain, const holm_ray *rays, size_t count,
                             ray_goal goal, holm_hit *hits, holm_answer *answers,
                             holm_style style) {
    flight flights[IN_FLIGHT];
    queue_slots slots[2];
    batch all = {terrain,
                 rays,
                 answers,
                 count,
                 .idle = empty_queue(slots[0]),
                 .walking = empty_queue(slots[1])};
    for (size_t i = 0; i < IN_FLIGHT && i < count; i++)
        add_if(&all.idle, &flights[i], true);
    for (;;) {
        start_rays(&all, goal);
        if (all.walking.end == all.walking.first)
            return;
        step_rays(&all, goal, style);
        advance_rays(&all);
        if (goal == WANT_NEAREST) {
            write_hits(&all, hits, style);
        } else {
            FOR_EACH (ray, all.idle)
                answers[ray->index] = ray->search.answer;
        }
    }
}

void KERNEL(holm_cast_rays)(const holm_terrain *terrain, const holm_ray *rays, holm_hit *hits,
                            size_t count) {
    if (is_blocks(terrain))
        search_batch(terrain, rays, count, WANT_NEAREST, hits, NULL, HOLM_STYLE_BLOCKS);
    else
        search_batch(terrain, rays, count, WANT_NEAREST, hits, NULL, HOLM_STYLE_SMOOTH);
}

void KERNEL(holm_rays_blocked)(const holm_terrain *terrain, const holm_ray *rays,
                               holm_answer *answers, size_t count) {
    if (is_blocks(terrain))
        search_batch(terrain, rays, count, WANT_ANY, NULL, answers, HOLM_STYLE_BLOCKS);
    else
        search_batch(terrain, rays, count, WANT_ANY, NULL, answers, HOLM_STYLE_SMOOTH);
}
