/* Kernel: rays and lines of sight, singly and in batches. Both take the same steps. */
#include "query/kernels.h"
#include "query/sight.h"
#include "query/walk.h"

#include <string.h>

typedef enum { WANT_NEAREST, WANT_ANY } ray_goal;

typedef struct {
    ray_walk walk;
    segment ray;
    meeting earliest;
    bool has_met;
    size_t index; /* in a batch */
} ray_search;

HOT_INLINE walk_stage start_search(const holm_terrain *terrain, const holm_ray *ray, ray_goal goal,
                                   ray_search *search) {
    search->has_met = search->walk.reached_unloaded = false;
    if (!make_segment(&terrain->grid, ray, &search->ray))
        return AT_END;
    walk_stage stage = start_walk(terrain, &search->ray, &search->walk);
    if (goal == WANT_ANY && stage != AT_END && is_worth_probing(terrain, &search->walk)) {
        unsigned seen = probe_spans(terrain, &search->ray, &search->walk);
        if (seen == SEEN_BELOW) {
            holm_point p = segment_point(&search->ray, search->walk.inside.enter);
            spot at = spot_at(terrain, p.x, p.z);
            seen |= p.y > spot_height(terrain, &at) + 1;
        }
        if (seen == SEEN_BOTH) {
            search->has_met = true;
            return AT_END;
        }
    }
    return stage;
}

/* Cells come in order along the ray, so the first meeting is the earliest unless it is on a border
 * that the ray shares with another cell. */
HOT_INLINE walk_stage step_cell(const holm_terrain *terrain, ray_goal goal, ray_search *search) {
    ray_walk *walk = &search->walk;
    int column = walk->column, row = walk->row;
    meeting met;
    bool solid = column < terrain->grid.x.cells && row < terrain->grid.z.cells &&
                 !is_hole(walk->patch, within_patch(column), within_patch(row));
    if (solid && meet_cell(terrain, &search->ray, walk->patch, column, row, &met) &&
        (!search->has_met || is_earlier(&met, &search->earliest))) {
        search->earliest = met;
        search->has_met = true;
        if (!met.ambiguous || (goal == WANT_ANY && !terrain->totals.not_loaded))
            return AT_END;
        end_walk_at(walk, met.t);
    }
    return advance(terrain, walk);
}

HOT_INLINE holm_answer answer_of(const ray_search *search) {
    if (search->walk.reached_unloaded)
        return HOLM_NOT_LOADED;
    return search->has_met ? HOLM_HIT : HOLM_MISS;
}

HOT_INLINE holm_answer write_hit(const holm_terrain *terrain, const ray_search *search,
                                 holm_hit *hit) {
    holm_answer answer = answer_of(search);
    if (answer == HOLM_HIT)
        describe_hit(terrain, &search->ray, &search->earliest, hit);
    else
        *hit = (holm_hit){.answer = answer, .fraction = 1};
    return answer;
}

HOT_INLINE void search_alone(const holm_terrain *terrain, const holm_ray *ray, ray_goal goal,
                             ray_search *search) {
    walk_stage stage = start_search(terrain, ray, goal, search);
    while (stage != AT_END) {
        if (stage == AT_BLOCK)
            stage = step_block(terrain, &search->walk);
        else if (stage == AT_LEAF)
            stage = step_leaf(terrain, &search->walk);
        else
            stage = step_cell(terrain, goal, search);
    }
}

holm_answer KERNEL(holm_cast_ray)(const holm_terrain *terrain, const holm_ray *ray, holm_hit *hit) {
    ray_search search;
    search_alone(terrain, ray, WANT_NEAREST, &search);
    return write_hit(terrain, &search, hit);
}

holm_answer KERNEL(holm_ray_blocked)(const holm_terrain *terrain, const holm_ray *ray) {
    ray_search search;
    search_alone(terrain, ray, WANT_ANY, &search);
    return answer_of(&search);
}

/* Enough that a ray's memory has arrived by its next turn. */
enum { RAYS_IN_FLIGHT = 64 };

typedef struct {
    int counts[AT_END + 1];
    ray_search *searches[AT_END + 1][RAYS_IN_FLIGHT];
} stage_queues;

HOT_INLINE void enqueue(stage_queues *queues, walk_stage stage, ray_search *search) {
    queues->searches[stage][queues->counts[stage]++] = search;
}

/* Each round takes one step for every ray, sorted by kind so that the branches are predictable. A
 * ray that ends hands its place to the next. */
HOT_INLINE void search_batch(const holm_terrain *terrain, const holm_ray *rays, size_t count,
                             ray_goal goal, holm_hit *hits, holm_answer *answers) {
    ray_search searches[RAYS_IN_FLIGHT];
    stage_queues both[2], *now = &both[0], *next = &both[1];
    size_t started = 0, ended = 0;
    memset(now->counts, 0, sizeof now->counts);
    for (; started < count && started < RAYS_IN_FLIGHT; started++) {
        searches[started].index = started;
        enqueue(now, start_search(terrain, &rays[started], goal, &searches[started]), &searches[started]);
    }
    while (ended < count) {
        memset(next->counts, 0, sizeof next->counts);
        for (int i = 0, n = now->counts[AT_BLOCK]; i < n; i++) {
            ray_search *search = now->searches[AT_BLOCK][i];
            enqueue(next, step_block(terrain, &search->walk), search);
        }
        for (int i = 0, n = now->counts[AT_LEAF]; i < n; i++) {
            ray_search *search = now->searches[AT_LEAF][i];
            enqueue(next, step_leaf(terrain, &search->walk), search);
        }
        for (int i = 0, n = now->counts[AT_CELL]; i < n; i++) {
            ray_search *search = now->searches[AT_CELL][i];
            enqueue(next, step_cell(terrain, goal, search), search);
        }
        for (int i = 0, n = now->counts[AT_END]; i < n; i++, ended++) {
            ray_search *search = now->searches[AT_END][i];
            if (goal == WANT_NEAREST)
                write_hit(terrain, search, &hits[search->index]);
            else
                answers[search->index] = answer_of(search);
            if (started < count) {
                search->index = started;
                enqueue(next, start_search(terrain, &rays[started++], goal, search), search);
            }
        }
        stage_queues *spent = now;
        now = next;
        next = spent;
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
