#include "nav/fences.h"

double holm_point_to_fence(const obstacle_fence *fence, holm_point point) {
    double run_x = fence->end_x - fence->x, run_z = fence->end_z - fence->z;
    double x = point.x - fence->x, z = point.z - fence->z;
    double along = x * run_x + z * run_z, whole = run_x * run_x + run_z * run_z;
    double share = along <= 0 ? 0 : along >= whole ? 1 : along / whole;
    x -= share * run_x;
    z -= share * run_z;
    return sqrt(x * x + z * z);
}

static double side_of(const obstacle_fence *line, double x, double z) {
    return (line->end_x - line->x) * (z - line->z) - (line->end_z - line->z) * (x - line->x);
}

/* Rounding gives any side to ends that are in line with it, so those count as on neither. */
static bool parts_ends(const obstacle_fence *line, const obstacle_fence *other) {
    double first = side_of(line, other->x, other->z),
           last = side_of(line, other->end_x, other->end_z);
    double noise = 0x1p-44 * (fabs(line->end_x - line->x) + fabs(line->end_z - line->z)) *
                   (fabs(other->x - line->x) + fabs(other->z - line->z) +
                    fabs(other->end_x - line->x) + fabs(other->end_z - line->z));
    return min_double(first, last) < -noise && max_double(first, last) > noise;
}

static double ends_to_fence(const obstacle_fence *fence, const obstacle_fence *line) {
    return min_double(holm_point_to_fence(fence, (holm_point){line->x, 0, line->z}),
                      holm_point_to_fence(fence, (holm_point){line->end_x, 0, line->end_z}));
}

double holm_line_to_fence(const obstacle_fence *fence, holm_point from, holm_point to) {
    const obstacle_fence line = {from.x, from.z, to.x, to.z};
    if (parts_ends(fence, &line) && parts_ends(&line, fence))
        return 0;
    return min_double(ends_to_fence(fence, &line), ends_to_fence(&line, fence));
}

/* A point that is on a fence is on both its sides. */
static bool lies_between(const obstacle_fence *fence, holm_point point, holm_point centre,
                         double slack) {
    return holm_point_to_fence(fence, point) <= slack
               ? holm_point_to_fence(fence, centre) <= slack
               : holm_line_to_fence(fence, point, centre) <= slack;
}

bool holm_is_fenced_off(const nav_agent *agent, holm_point point, nav_cell cell) {
    const holm_terrain *terrain = agent->terrain;
    const int span = agent->span;
    holm_rect cells = to_grid(
        terrain, widened((holm_rect){cell.column * span, cell.row * span, span, span}, span));
    for (const obstacle_part *each = NULL; (each = next_obstacle(terrain, cells, each)) != NULL;) {
        if (each->head.flags == HOLM_OBSTACLE_FENCE &&
            lies_between(&each->fence, point, centre_of(agent, cell), fence_slack(agent)))
            return true;
    }
    return false;
}
