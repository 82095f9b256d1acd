/* The rare cases of segment.h. */
#include "query/segment.h"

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

/* The cut depends on the terrain's settings alone, not on its heights or on what is loaded. */
bool holm_shorten_ray(const holm_grid *grid, ray_part *part) {
    triple from = to_triple(part->ray.from), to = to_triple(part->ray.to);
    triple units = {{grid->x.spacing, grid->height_step, grid->z.spacing}};
    triple lows = {{grid->x.origin, steps_to_height(grid, 0), grid->z.origin}};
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
    double low = lows.at[longest] - units.at[longest], high = highs.at[longest] + units.at[longest];
    double first = clamp_double(from.at[longest], low, high);
    double last = clamp_double(to.at[longest], low, high);
    if (first == last)
        return false;
    double run = half_difference(to.at[longest], from.at[longest]);
    part->ray =
        (holm_ray){point_where(from, to, longest, first), point_where(from, to, longest, last)};
    part->first_fraction = fabs(half_difference(first, from.at[longest]) / run);
    part->fraction_span = half_difference(last, first) / run;
    return true;
}

bool holm_came_from_below(const holm_terrain *terrain, const segment *ray, double t,
                          const spot *met) {
    const holm_grid *grid = &terrain->grid;
    const double look_back = 0x1p-8; /* cells or steps: well clear of the slack */
    double length = max_double(fabs(ray->move.y), max_double(fabs(ray->move.x), fabs(ray->move.z)));
    holm_point before = segment_point(ray, max_double(t - look_back / length, 0));
    spot at = spot_in(terrain, axis_nearest_cell(&grid->x, before.x),
                      axis_nearest_cell(&grid->z, before.z), before.x, before.z);
    if (!at.patch->samples || spot_is_hole(&at))
        at = spot_in(terrain, met->column, met->row, before.x, before.z);
    return before.y < spot_height(terrain, &at) - grid->step_slack;
}
