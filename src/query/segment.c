/* The rare cases of segment.h. */
#include "query/boxes.h"

typedef struct {
    double at[3];
} triple;

static triple to_triple(holm_point point) {
    return (triple){{point.x, point.y, point.z}};
}

/* Halved, since the difference of two finite numbers can overflow. */
static double half_difference(double to, double from) {
    return to / 2 - from / 2;
}

/* The point of the line where coordinate `axis` is `value`. It is measured from the nearer end, and
 * by slopes, so a ray along an axis stays exact however long it is. */
static holm_point point_where(triple from, triple to, int axis, double value) {
    bool from_is_nearer = fabs(from.at[axis] - value) <= fabs(to.at[axis] - value);
    triple point = from_is_nearer ? from : to;
    double run = half_difference(to.at[axis], from.at[axis]), distance = value - point.at[axis];
    for (int i = 0; i < 3; i++)
        point.at[i] += half_difference(to.at[i], from.at[i]) / run * distance;
    point.at[axis] = value;
    return (holm_point){point.at[0], point.at[1], point.at[2]};
}

/* Keeps what lies between two values of one coordinate. False if that is nothing. */
static bool cut_along(ray_part *part, int axis, double low, double high) {
    triple from = to_triple(part->ray.from), to = to_triple(part->ray.to);
    double first = clamp_double(from.at[axis], low, high),
           last = clamp_double(to.at[axis], low, high);
    if (first == last)
        return from.at[axis] == first && to.at[axis] == last;
    double run = half_difference(to.at[axis], from.at[axis]);
    part->ray = (holm_ray){point_where(from, to, axis, first), point_where(from, to, axis, last)};
    part->first_fraction += fabs(half_difference(first, from.at[axis]) / run) * part->fraction_span;
    part->fraction_span *= half_difference(last, first) / run;
    return true;
}

bool holm_cut_endless_ray(const holm_terrain *terrain, const holm_ray *ray, ray_part *part,
                          bool *goes_on) {
    const holm_grid *grid = &terrain->grid;
    const double longest = TOP_NODE_CELLS - 4;
    holm_ray line = ray_to_grid(grid, ray);
    *part = (ray_part){*ray, 0, 1};
    if (fabs(line.to.x - line.from.x) + fabs(line.to.z - line.from.z) +
                (fabs(line.from.y) + fabs(line.to.y)) / 64 <=
            longest &&
        fabs(line.from.x) + fabs(line.from.z) <= ENDLESS_CELLS - longest)
        return true;
    if (!is_finite_point(ray->from) || !is_finite_point(ray->to) ||
        !cut_along(part, 1, steps_to_height(grid, -1), steps_to_height(grid, UINT16_MAX + 1)) ||
        !cut_along(part, 0, grid->x.start - grid->x.spacing, grid->x.edge + grid->x.spacing) ||
        !cut_along(part, 2, grid->z.start - grid->z.spacing, grid->z.edge + grid->z.spacing))
        return false;
    holm_point from = part->ray.from, to = part->ray.to;
    double reach_x = longest * grid->x.spacing, reach_z = longest * grid->z.spacing;
    *goes_on = fabs(to.x - from.x) > reach_x || fabs(to.z - from.z) > reach_z;
    return cut_along(part, 0, from.x - reach_x, from.x + reach_x) &&
           cut_along(part, 2, from.z - reach_z, from.z + reach_z);
}

/* The cut does not depend on what is loaded, nor on the heights unless they put the base of blocks
 * under the lowest sample. Heights then count for less, to keep the part that is left as short. */
static bool cut_ray(const holm_terrain *terrain, const holm_ray *ray, ray_part *part) {
    const holm_grid *grid = &terrain->grid;
    double bottom = min_int(terrain->base, 0), stretch = 1 - bottom / UINT16_MAX;
    triple from = to_triple(ray->from), to = to_triple(ray->to);
    triple units = {{grid->x.spacing, grid->height_step * stretch, grid->z.spacing}};
    triple lows = {{grid->x.origin, steps_to_height(grid, bottom), grid->z.origin}};
    triple highs = {{grid->x.edge, steps_to_height(grid, UINT16_MAX), grid->z.edge}};
    int longest = 0;
    double longest_run = 0;
    for (int i = 0; i < 3; i++) {
        if (!isfinite(from.at[i]) || !isfinite(to.at[i]))
            return false;
        double run = fabs(half_difference(to.at[i], from.at[i])) * 0x1p-40 / units.at[i];
        if (run > longest_run) {
            longest = i;
            longest_run = run;
        }
    }
    *part = (ray_part){*ray, 0, 1};
    return cut_along(part, longest, lows.at[longest] - units.at[longest],
                     highs.at[longest] + units.at[longest]) &&
           is_near_terrain(ray_to_grid(grid, &part->ray));
}

ray_part holm_shorten_ray(const holm_terrain *terrain, const holm_ray *ray) {
    ray_part part;
    if (cut_ray(terrain, ray, &part))
        return part;
    holm_point nowhere = point_to_world(&terrain->grid, (holm_point){0, -NEAR_TERRAIN, 0});
    return (ray_part){{nowhere, nowhere}, 0, 1};
}

/* Where the ray was a little before a meeting. False, with the spot in the cell met, if there is no
 * solid cell there. */
static bool look_back(const holm_terrain *terrain, const segment *ray, const meeting *met,
                      double time, spot *at, double *y) {
    const holm_grid *grid = &terrain->grid;
    holm_point before = segment_point(ray, max_double(met->t - time, 0));
    *y = before.y;
    *at = spot_in(terrain, axis_nearest_cell(&grid->x, before.x),
                  axis_nearest_cell(&grid->z, before.z), before.x, before.z);
    if (at->patch->samples && !spot_is_hole(terrain, at))
        return true;
    *at = spot_in(terrain, met->at.column, met->at.row, before.x, before.z);
    return false;
}

/* On a border, the cell that wins may be the one beyond, by its slack alone. The side and the
 * triangle that matter are those by which the ray arrived. */
void holm_settle_hit(const holm_terrain *terrain, const segment *ray, const meeting *met,
                     holm_hit *hit) {
    const holm_grid *grid = &terrain->grid;
    const double clear_of_slack = 256, clear_of_touch = 0x1p-8; /* slacks; cells or steps */
    double sideways = max_double(fabs(ray->move.x), fabs(ray->move.z)), y;
    spot at;
    look_back(terrain, ray, met, clear_of_touch / max_double(sideways, fabs(ray->move.y)), &at, &y);
    hit->underside = y < spot_height(terrain, &at) - grid->step_slack;
    if (look_back(terrain, ray, met, clear_of_slack * grid->cell_slack / sideways, &at, &y)) {
        cell_surface cell = spot_surface(terrain, &at);
        hit->normal = normal_of(cell_gradient(grid, &cell, at.x, at.z));
    }

    /* The point comes back inside the cell, so that a height lookup finds ground there. */
    at = met->at;
    at.x = clamp_double(at.x, 0, 1);
    at.z = clamp_double(at.z, 0, 1);
    hit->point = (holm_point){clamp_double(hit->point.x, axis_to_world(&grid->x, at.column),
                                           axis_to_world(&grid->x, at.column + 1)),
                              steps_to_height(grid, spot_height(terrain, &at)),
                              clamp_double(hit->point.z, axis_to_world(&grid->z, at.row),
                                           axis_to_world(&grid->z, at.row + 1))};
}
