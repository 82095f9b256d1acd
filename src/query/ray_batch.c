/* Kernel: many rays or lines of sight.
 *
 * Each round takes one step down the pyramid for every ray in flight, while the memory for their
 * next steps arrives. Rays are sorted into queues by what they need, so that each loop does one
 * thing and has no branch to mispredict. */
#include "query/kernels.h"
#include "query/sight.h"

enum { IN_FLIGHT = 64 };

typedef struct {
    /* Children still to visit: sixteen bits a level, in order along the ray. The lowest set bit is
     * always the next. */
    uint64_t pending, pending_regions;
    node at;
    const void *memory; /* that the next step reads */
    ray_search search;
    union {
        crossing way;
        witness witnesses[2];
    };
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

#define FOR_EACH(ray, from)                                                                        \
    for (flight **slot = (from).first, *ray; slot < (from).end && (ray = *slot, true); slot++)

typedef struct {
    const holm_terrain *terrain;
    const holm_ray *rays;
    size_t count, started;
    queue idle;       /* with no ray, or one that is answered */
    queue walking;    /* at a node */
    queue witnessing; /* lines of sight that may not need to walk */
} batch;

HOT_INLINE void start_rays(batch *all, ray_goal goal) {
    const holm_terrain *terrain = all->terrain;
    queue walking = all->walking, witnessing = empty_queue(all->witnessing.first);
    FOR_EACH(ray, all->idle) {
        if (all->started == all->count)
            break;
        ray->index = all->started++;
        ray->pending = ray->pending_regions = 0;
        ray->at = start_search(terrain, &all->rays[ray->index], &ray->search);
        const segment *line = &ray->search.ray;
        bool looks_blocked = false;
        if (goal == WANT_ANY && is_worth_probing(terrain, line, ray->at)) {
            holm_point deep;
            looks_blocked = find_deep_point(terrain, line, &deep);
            ray->witnesses[0] = call_witness(terrain, line->from);
            ray->witnesses[1] = call_witness(terrain, deep);
        }
        add_if(&witnessing, ray, looks_blocked);
        add_if(&walking, ray, !looks_blocked);
    }
    all->walking = walking;
    all->witnessing = witnessing;
}

HOT_INLINE void hear_witnesses(batch *all) {
    queue idle = all->idle, walking = all->walking;
    FOR_EACH(ray, all->witnessing) {
        bool blocked = prove_blocked(all->terrain, &ray->witnesses[0], &ray->witnesses[1]);
        ray->search.answer = blocked ? HOLM_HIT : HOLM_MISS;
        add_if(&idle, ray, blocked);
        add_if(&walking, ray, !blocked);
    }
    all->idle = idle;
    all->walking = walking;
}

HOT_INLINE void end_walk(flight *ray) {
    ray->pending = ray->pending_regions = 0;
}

HOT_INLINE void fetch_leaves(const holm_terrain *terrain, queue leaves) {
    FOR_EACH(ray, leaves) {
        const uint16_t *corner = node_samples(node_patch(terrain, ray->at), ray->at);
        prefetch_rows(corner, BLOCK_SIDE + 1);
        ray->memory = corner;
    }
}

/* Gives those whose patches are loaded. */
HOT_INLINE queue fetch_blocks(const holm_terrain *terrain, queue blocks) {
    queue loaded = empty_queue(blocks.first);
    FOR_EACH(ray, blocks) {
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

HOT_INLINE void step_cells(const holm_terrain *terrain, ray_goal goal, queue cells) {
    queue touching = empty_queue(cells.first);
    FOR_EACH(ray, cells)
        add_if(&touching, ray, touches_cell(terrain, &ray->search, ray->at, &ray->way));
    FOR_EACH(ray, touching) {
        if (take_meeting(terrain, goal, &ray->search, ray->at, &ray->way))
            end_walk(ray);
    }
}

/* The steps that need no new memory go between fetching that for the others and using it. */
HOT_INLINE void step_rays(const batch *all, ray_goal goal) {
    const holm_terrain *terrain = all->terrain;
    queue_slots slots[4];
    queue regions = empty_queue(slots[0]), blocks = empty_queue(slots[1]);
    queue leaves = empty_queue(slots[2]), cells = empty_queue(slots[3]);
    FOR_EACH(ray, all->walking) {
        int level = ray->at.level;
        add_if(&regions, ray, level >= REGION_LEVEL);
        add_if(&blocks, ray, level >= LEAF_LEVEL && level < REGION_LEVEL);
        add_if(&leaves, ray, level == CELL_LEVEL);
        add_if(&cells, ray, level < CELL_LEVEL);
    }
    blocks = fetch_blocks(terrain, blocks);
    fetch_leaves(terrain, leaves);
    step_cells(terrain, goal, cells);
    FOR_EACH(ray, regions) {
        uint64_t children = touch_block(&ray->search.box, ray->at, region_block(terrain, ray->at));
        ray->pending_regions |= children << (ray->at.level - REGION_LEVEL) * BLOCK_CHILDREN;
    }
    FOR_EACH(ray, blocks) {
        uint64_t children = touch_block(&ray->search.box, ray->at, ray->memory);
        ray->pending |= children << ray->at.level * BLOCK_CHILDREN;
    }
    FOR_EACH(ray, leaves)
        ray->pending |= touch_leaf(&ray->search.box, ray->at, ray->memory);
}

HOT_INLINE void take_pending(flight *ray, uint64_t *pending, int first_level) {
    unsigned bit = (unsigned)lowest_bit(*pending);
    *pending &= *pending - 1;
    ray->at = child_node(&ray->search.box, first_level + (int)(bit / BLOCK_CHILDREN), ray->at, (int)bit);
}

HOT_INLINE void advance_rays(batch *all) {
    queue_slots slots;
    queue inside = empty_queue(all->walking.first), between = empty_queue(slots);
    queue idle = empty_queue(all->idle.first);
    FOR_EACH(ray, all->walking) {
        bool in_patch = ray->pending != 0, has_more = (ray->pending | ray->pending_regions) != 0;
        add_if(&inside, ray, in_patch);
        add_if(&between, ray, has_more != in_patch);
        add_if(&idle, ray, !has_more);
    }
    FOR_EACH(ray, inside)
        take_pending(ray, &ray->pending, CELL_LEVEL);
    FOR_EACH(ray, between) {
        take_pending(ray, &ray->pending_regions, REGION_LEVEL);
        add_if(&inside, ray, true);
    }
    all->walking = inside;
    all->idle = idle;
}

HOT_INLINE void write_hits(const batch *all, holm_hit *hits) {
    queue_slots slots;
    queue met = empty_queue(slots);
    FOR_EACH(ray, all->idle) {
        hits[ray->index] = (holm_hit){.answer = ray->search.answer, .fraction = 1};
        add_if(&met, ray, ray->search.answer == HOLM_HIT);
    }
    FOR_EACH(ray, met)
        write_hit(all->terrain, &ray->search, &hits[ray->index]);
}

HOT_INLINE void search_batch(const holm_terrain *terrain, const holm_ray *rays, size_t count,
                             ray_goal goal, holm_hit *hits, holm_answer *answers) {
    flight flights[IN_FLIGHT];
    queue_slots slots[3];
    batch all = {terrain, rays, count, 0, empty_queue(slots[0]), empty_queue(slots[1]), empty_queue(slots[2])};
    for (size_t i = 0; i < IN_FLIGHT && i < count; i++)
        add_if(&all.idle, &flights[i], true);
    while (all.started < count || all.walking.end > all.walking.first) {
        start_rays(&all, goal);
        step_rays(&all, goal);
        advance_rays(&all);
        if (goal == WANT_NEAREST) {
            write_hits(&all, hits);
        } else {
            hear_witnesses(&all);
            FOR_EACH(ray, all.idle)
                answers[ray->index] = ray->search.answer;
        }
    }
}

void KERNEL(holm_cast_rays)(const holm_terrain *terrain, const holm_ray *rays, holm_hit *hits,
                            size_t count) {
    search_batch(terrain, rays, count, WANT_NEAREST, hits, NULL);
}

void KERNEL(holm_rays_blocked)(const holm_terrain *terrain, const holm_ray *rays,
                               holm_answer *answers, size_t count) {
    search_batch(terrain, rays, count, WANT_ANY, NULL, answers);
}
