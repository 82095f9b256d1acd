/* What holds up a building or a vehicle. */
#include "body/gather.h"

/* In a footprint's own space, x runs across it and z along it, each from −1 to 1, and y is the
 * height. A plane is highest and lowest on the outline of what the footprint leaves of it. */
typedef struct {
    gatherer near;                    /* first, so that `take` can find the rest */
    holm_point centre, across, along; /* from the centre to the middle of a side */
    bool is_round;
    holm_point highest, lowest;
} support_search;

static void consider(support_search *search, holm_point at) {
    search->highest = at.y > search->highest.y ? at : search->highest;
    search->lowest = at.y < search->lowest.y ? at : search->lowest;
}

static const holm_point OUTWARD[] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};

/* A bit for each of those. */
static unsigned sides_beyond(holm_point at) {
    return (unsigned)((at.x > 1) | (at.z > 1) << 1 | (at.x < -1) << 2 | (at.z < -1) << 3);
}

static void consider_square(support_search *search, const holm_point *corners,
                            unsigned sides_crossed) {
    enum { MOST_CORNERS = 16 };
    holm_point polygon[MOST_CORNERS] = {corners[0], corners[1], corners[2]}, cut[MOST_CORNERS];
    int count = 3;
    for (; sides_crossed; sides_crossed &= sides_crossed - 1) {
        holm_point outward = OUTWARD[lowest_bit(sides_crossed)];
        int kept = 0;
        for (int i = 0; i < count; i++) {
            holm_point from = polygon[i], to = polygon[i + 1 < count ? i + 1 : 0];
            double inside = 1 - point_dot(from, outward), next_inside = 1 - point_dot(to, outward);
            if (inside >= 0)
                cut[kept++] = from;
            if ((inside < 0) != (next_inside < 0))
                cut[kept++] =
                    point_along(from, point_sub(to, from), inside / (inside - next_inside));
        }
        for (count = 0; count < kept; count++)
            polygon[count] = cut[count];
    }
    for (int i = 0; i < count; i++)
        consider(search, polygon[i]);
}

static void consider_disc(support_search *search, const holm_point *corners) {
    holm_point up =
        point_cross(point_sub(corners[1], corners[0]), point_sub(corners[2], corners[0]));
    double steepness = sqrt(up.x * up.x + up.z * up.z);
    holm_point downhill =
        steepness > 0 ? (holm_point){up.x / steepness, 0, up.z / steepness} : (holm_point){0, 0, 0};
    bool is_over[2] = {true, true};
    for (int i = 0; i < 3; i++) {
        holm_point from = corners[i], edge = point_sub(corners[(i + 1) % 3], from);
        double squared = edge.x * edge.x + edge.z * edge.z,
               passing = edge.z * from.x - edge.x * from.z;
        double middle = -(from.x * edge.x + from.z * edge.z) / squared;
        double half = sqrt(squared - passing * passing) / squared; /* NaN if it misses the disc */
        if (middle - half <= 1 && middle + half >= 0) {
            consider(search, point_along(from, edge, max_double(middle - half, 0)));
            consider(search, point_along(from, edge, min_double(middle + half, 1)));
        }
        for (int end = 0; end < 2; end++)
            is_over[end] &= (edge.z * downhill.x - edge.x * downhill.z) * (2 * end - 1) >= passing;
    }
    for (int end = 0; end < 2; end++) {
        holm_point rim = point_scale(downhill, 2 * end - 1);
        rim.y = point_dot(up, point_sub(corners[0], rim)) / up.y;
        if (is_over[end])
            consider(search, rim);
    }
}

static holm_point into_footprint(const support_search *search, holm_point at) {
    return (holm_point){point_dot(at, search->across) / point_dot(search->across, search->across),
                        at.y,
                        point_dot(at, search->along) / point_dot(search->along, search->along)};
}

static holm_point into_world(const support_search *search, holm_point at) {
    holm_point world =
        point_along(point_along(search->centre, search->across, at.x), search->along, at.z);
    return (holm_point){world.x, at.y, world.z};
}

static void take_facets(gatherer *self, const facet *facets, int count) {
    support_search *search = (support_search *)self;
    for (int i = 0; i < count; i++) {
        if (facets[i].part >= CELL_TRIANGLES) /* a wall, which holds nothing up */
            continue;
        triangle face =
            make_triangle(self->terrain, facets[i], search->centre, self->terrain->settings.style);
        if (max_double(face.a.y, max_double(face.b.y, face.c.y)) <= search->highest.y &&
            min_double(face.a.y, min_double(face.b.y, face.c.y)) >= search->lowest.y)
            continue;
        holm_point corners[] = {into_footprint(search, face.a), into_footprint(search, face.b),
                                into_footprint(search, face.c)};
        unsigned first = sides_beyond(corners[0]), second = sides_beyond(corners[1]),
                 third = sides_beyond(corners[2]);
        if (first & second & third)
            continue;
        if (search->is_round)
            consider_disc(search, corners);
        else
            consider_square(search, corners, first | second | third);
    }
}

holm_answer holm_support(const holm_terrain *terrain, const holm_footprint *outline,
                         holm_point *highest, holm_point *lowest) {
    double larger = max_double(fabs(outline->forward_x), fabs(outline->forward_z));
    holm_point forward = {outline->forward_x / larger, 0, outline->forward_z / larger};
    forward = outline->forward_x == 0 && outline->forward_z == 0 ? (holm_point){0, 0, 1}
                                                                 : point_unit(forward);
    double least =
        terrain->grid.cell_slack * max_double(terrain->grid.x.spacing, terrain->grid.z.spacing);
    holm_point centre = {outline->x, 0, outline->z};
    holm_point along = point_scale(forward, max_double(outline->length / 2, least));
    holm_point across =
        point_scale((holm_point){forward.z, 0, -forward.x}, max_double(outline->width / 2, least));
    holm_point reach = {fabs(along.x) + fabs(across.x), 0, fabs(along.z) + fabs(across.z)};
    if (!(outline->width >= 0 && outline->length >= 0) ||
        !is_finite_point(point_add(centre, reach)))
        return HOLM_MISS;
    reach.y = INFINITY;
    holm_box box = {point_sub(centre, reach), point_add(centre, reach)};
    if (!holm_trim_box(terrain, &box))
        return HOLM_MISS;
    support_search search = {make_gatherer(terrain, box, (holm_point){0, 0, 0}, take_facets),
                             centre,
                             across,
                             along,
                             outline->is_round,
                             {0, -INFINITY, 0},
                             {0, INFINITY, 0}};
    DISPATCH(terrain->cpu, holm_gather)(&search.near);
    if (search.near.unloaded_time <= 1)
        return HOLM_NOT_LOADED;
    if (search.highest.y < search.lowest.y)
        return HOLM_MISS;
    *highest = into_world(&search, search.highest);
    if (lowest)
        *lowest = into_world(&search, search.lowest);
    return HOLM_HIT;
}

/* Sums for least squares, relative to the first wheel that is over ground. */
typedef struct {
    int count;
    holm_point first, sum;
    double xx, xz, zz, xy, zy;
} plane_fit;

static void add_point(plane_fit *fit, holm_point at) {
    fit->first = fit->count++ ? fit->first : at;
    at = point_sub(at, fit->first);
    fit->sum = point_add(fit->sum, at);
    fit->xx += at.x * at.x;
    fit->xz += at.x * at.z;
    fit->zz += at.z * at.z;
    fit->xy += at.x * at.y;
    fit->zy += at.z * at.y;
}

static gradient best_slope(const plane_fit *fit, holm_point mean) {
    double xx = fit->xx - fit->sum.x * mean.x, xz = fit->xz - fit->sum.x * mean.z;
    double zz = fit->zz - fit->sum.z * mean.z, spread = xx + zz, area = xx * zz - xz * xz;
    double xy = fit->xy - fit->sum.x * mean.y, zy = fit->zy - fit->sum.z * mean.y;
    if (area > 0x1p-30 * spread * spread)
        return (gradient){(xy * zz - zy * xz) / area, (zy * xx - xy * xz) / area};
    return spread > 0 ? (gradient){xy / spread, zy / spread} : (gradient){0, 0};
}

holm_answer holm_tilt_on(const holm_terrain *terrain, const holm_point *wheels, size_t count,
                         holm_tilt *tilt) {
    plane_fit fit = {0};
    holm_point middle = {0, 0, 0};
    *tilt = (holm_tilt){0};
    for (size_t i = 0; i < count; i++) {
        holm_point at = {wheels[i].x, 0, wheels[i].z};
        middle = point_along(middle, point_sub(at, middle), 1 / (double)(i + 1));
        holm_answer answer = holm_height(terrain, at.x, at.z, &at.y);
        if (answer == HOLM_NOT_LOADED)
            return answer;
        if (answer == HOLM_HIT)
            add_point(&fit, at);
    }
    if (!fit.count || !is_finite_point(middle))
        return HOLM_MISS;
    holm_point mean = point_scale(fit.sum, 1.0 / fit.count);
    gradient rise = best_slope(&fit, mean);
    mean = point_add(fit.first, mean);
    middle.y = mean.y + rise.x * (middle.x - mean.x) + rise.z * (middle.z - mean.z);
    *tilt = (holm_tilt){middle, normal_of(rise), fit.count};
    return HOLM_HIT;
}
