/* On the map, a centripetal Catmull-Rom curve, which makes no loops or cusps. Its height is a
 * monotone cubic of the distance along it, so a road does not dip before a climb, and a river whose
 * points fall never rises. */
#include "edit/spline.h"

#include "base/error.h"
#include "base/point.h"

enum { MOST_PIECES = 1 << 22, LEAST_HALVINGS = 1, MOST_HALVINGS = 24 };

/* A cubic by its ends, and its rates of change there as t goes from 0 to 1. */
typedef struct {
    holm_point from, to, leaving, arriving;
} span;

static double map_distance(holm_point a, holm_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

/* At `here`, for the span to `next`. */
static holm_point tangent_towards(holm_point before, holm_point here, holm_point next) {
    double behind = map_distance(before, here), ahead = map_distance(here, next);
    holm_point last = point_sub(here, before), coming = point_sub(next, here);
    double a = sqrt(behind), b = sqrt(ahead);
    holm_point tangent = point_along(point_scale(last, b * b / (a * (a + b))), coming, a / (a + b));
    /* The harmonic mean of the grades. Past three times the span's rise, it would overshoot. */
    double first = last.y / behind, second = coming.y / ahead;
    double grade = first * second > 0 ? 2 * first * second / (first + second) : 0;
    double most = 3 * fabs(coming.y);
    tangent.y =
        clamp_double(grade * sqrt(tangent.x * tangent.x + tangent.z * tangent.z), -most, most);
    return tangent;
}

static span span_after(const holm_point *points, size_t count, size_t index) {
    holm_point from = points[index], to = points[index + 1], chord = point_sub(to, from);
    return (span){from, to, index ? tangent_towards(points[index - 1], from, to) : chord,
                  index + 2 < count ? point_scale(tangent_towards(points[index + 2], to, from), -1)
                                    : chord};
}

typedef struct {
    spline_tolerance tolerance;
    holm_list *line;
    holm_heap *heap;
    holm_error *error;
} tracer;

static bool add_point(const tracer *trace, holm_point point) {
    if (trace->line->count > MOST_PIECES)
        return FAIL(trace->error, HOLM_ERROR_LIMIT,
                    "the road is too long: it takes more than %d pieces; lay it in parts",
                    MOST_PIECES);
    holm_point *added =
        holm_insert(trace->line, trace->heap, sizeof point, trace->line->count, trace->error);
    if (added)
        *added = point;
    return added != NULL;
}

/* A cubic is within a quarter of its tangents' difference from the chord. Only their parts across
 * the chord count, since those along it just move a point of the line along the line. */
static bool is_straight(const span *curve, spline_tolerance tolerance) {
    holm_point chord = point_sub(curve->to, curve->from);
    double length = map_distance(curve->from, curve->to);
    bool fits = length <= tolerance.longest;
    for (int end = 0; fits && end < 2; end++) {
        holm_point tangent = end ? curve->arriving : curve->leaving;
        double along = (tangent.x * chord.x + tangent.z * chord.z) / (length * length);
        holm_point off = point_along(tangent, chord, -along);
        fits = sqrt(off.x * off.x + off.z * off.z) <= 4 * tolerance.sideways &&
               fabs(off.y) <= 4 * tolerance.vertical;
    }
    return fits || length <= tolerance.sideways;
}

static bool trace_span(const tracer *trace, span curve, int halvings) {
    if (halvings == MOST_HALVINGS ||
        (halvings >= LEAST_HALVINGS && is_straight(&curve, trace->tolerance)))
        return add_point(trace, curve.to);
    holm_point middle = point_along(point_scale(point_add(curve.from, curve.to), 0.5),
                                    point_sub(curve.leaving, curve.arriving), 0.125);
    holm_point passing = point_along(point_scale(point_sub(curve.to, curve.from), 0.75),
                                     point_add(curve.leaving, curve.arriving), -0.125);
    return trace_span(trace, (span){curve.from, middle, point_scale(curve.leaving, 0.5), passing},
                      halvings + 1) &&
           trace_span(trace, (span){middle, curve.to, passing, point_scale(curve.arriving, 0.5)},
                      halvings + 1);
}

static bool is_one_piece(const holm_point *points, size_t last, spline_tolerance tolerance) {
    holm_point chord = point_sub(points[last], points[0]);
    double squared = chord.x * chord.x + chord.z * chord.z;
    bool fits = squared <= tolerance.longest * tolerance.longest;
    for (size_t i = 1; fits && i < last; i++) {
        holm_point way = point_sub(points[i], points[0]);
        double along = squared > 0 ? (way.x * chord.x + way.z * chord.z) / squared : 0;
        holm_point off = point_along(way, chord, -clamp_double(along, 0, 1));
        fits = off.x * off.x + off.z * off.z <= tolerance.sideways * tolerance.sideways &&
               fabs(off.y) <= tolerance.vertical;
    }
    return fits;
}

/* How many pieces one can stand for, found by doubling and then halving, in n log n. */
static size_t count_alike(const holm_point *points, size_t pieces, spline_tolerance tolerance) {
    size_t count = 1;
    while (2 * count <= pieces && is_one_piece(points, 2 * count, tolerance))
        count *= 2;
    for (size_t more = count / 2; more; more /= 2) {
        if (count + more <= pieces && is_one_piece(points, count + more, tolerance))
            count += more;
    }
    return count;
}

/* Each piece costs the square of the road's width, so their number must follow the line's shape,
 * and not how many points it was given by. */
static void simplify(holm_list *line, spline_tolerance tolerance) {
    holm_point *points = line->items;
    size_t pieces = line->count - 1;
    line->count = 1;
    for (size_t at = 0; at < pieces;) {
        at += count_alike(points + at, pieces - at, tolerance);
        points[line->count++] = points[at];
    }
}

bool holm_trace_spline(const holm_point *points, size_t count, spline_tolerance tolerance,
                       holm_list *line, holm_heap *heap, holm_error *error) {
    tracer trace = {tolerance, line, heap, error};
    bool ok = add_point(&trace, points[0]);
    for (size_t i = 0; ok && i + 1 < count; i++)
        ok = trace_span(&trace, span_after(points, count, i), 0);
    if (ok)
        simplify(line, tolerance);
    return ok;
}
