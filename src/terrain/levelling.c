/* What zones do to samples. It depends on a sample's place and value alone. */
#include "terrain/terrain.h"
#include "terrain/zones.h"

enum { SQUARE_SAMPLES = STRIP_PITCH * STRIP_PITCH, IN_CORE = -1 };

/* From a part's centre, along the world's axes and along its own. */
typedef struct {
    double x, z, across, along;
} offset;

HOT_INLINE offset offset_from(const zone_part *part, double x, double z) {
    x -= part->x;
    z -= part->z;
    return (offset){fabs(x), fabs(z), fabs(x * part->forward_z - z * part->forward_x),
                    fabs(x * part->forward_x + z * part->forward_z)};
}

HOT_INLINE double length_past(double a, double a_limit, double b, double b_limit) {
    a = max_double(a - a_limit, 0);
    b = max_double(b - b_limit, 0);
    return sqrt(a * a + b * b);
}

HOT_INLINE double distance_to(const zone_part *part, offset at) {
    return part->flags & ZONE_IS_ROUND
               ? max_double(length_past(at.x, 0, at.z, 0) - part->half_width, 0)
               : length_past(at.across, part->half_width, at.along, part->half_length);
}

double holm_distance_to_part(const zone_part *part, double x, double z) {
    return distance_to(part, offset_from(part, x, z));
}

/* Whether it overlaps an upright box with these half sides. */
HOT_INLINE bool overlaps_box(const zone_part *part, offset at, double half_x, double half_z) {
    if (part->flags & ZONE_IS_ROUND)
        return length_past(at.x, half_x, at.z, half_z) < part->half_width;
    double sine = fabs(part->forward_x), cosine = fabs(part->forward_z);
    return at.across < part->half_width + half_x * cosine + half_z * sine &&
           at.along < part->half_length + half_x * sine + half_z * cosine &&
           at.x < half_x + part->half_width * cosine + part->half_length * sine &&
           at.z < half_z + part->half_width * sine + part->half_length * cosine;
}

/* A sample is in the core if it shapes a cell that the part overlaps, so all of the part is flat.
 */
static void measure_part(const holm_terrain *terrain, const zone_part *part, holm_rect square,
                         holm_rect samples, double *distances) {
    const holm_grid *grid = &terrain->grid;
    const double mere_touch = 0x1p-12; /* cells */
    double place = is_blocks(terrain) ? 0.5 : 0, shaped = 1 - place - mere_touch;
    double half_x = shaped * grid->x.spacing, half_z = shaped * grid->z.spacing;
    double first_x = axis_to_world(&grid->x, samples.column);
    double first_z = axis_to_world(&grid->z, samples.row);
    if (holm_distance_to_part(part, first_x, first_z) >
        part->blend + (STRIP_PITCH + 1) * (grid->x.spacing + grid->z.spacing))
        return;
    for (int row = samples.row; row < samples.row + samples.rows; row++) {
        double z = axis_to_world(&grid->z, row + place);
        double *line =
            distances + ((row - square.row) * STRIP_PITCH + samples.column - square.column);
        for (int i = 0; i < samples.columns; i++) {
            offset at = offset_from(part, axis_to_world(&grid->x, samples.column + i + place), z);
            line[i] = overlaps_box(part, at, half_x, half_z)
                          ? IN_CORE
                          : min_double(distance_to(part, at), line[i]);
        }
    }
}

static void measure_zone(const holm_terrain *terrain, const zone_part *zone, holm_rect samples,
                         double *distances) {
    for (int i = 0; i < samples.rows * STRIP_PITCH; i++)
        distances[i] = INFINITY;
    holm_rect reached = holm_intersect(samples, zone->reach);
    for (uint32_t i = 0; i < zone->parts_left; i++)
        measure_part(terrain, &zone[i], samples, reached, distances);
}

bool holm_cores_meet(const holm_terrain *terrain, const zone_part *a, const zone_part *b,
                     holm_rect samples) {
    double to_a[SQUARE_SAMPLES], to_b[SQUARE_SAMPLES];
    measure_zone(terrain, a, samples, to_a);
    measure_zone(terrain, b, samples, to_b);
    for (int i = 0; i < samples.rows * STRIP_PITCH; i++) {
        if (to_a[i] == IN_CORE && to_b[i] == IN_CORE)
            return true;
    }
    return false;
}

/* A band with a share w pulls with the odds w / (1 − w), against the ground's 1. Alone, that is the
 * usual blend; and beside a core its pull outgrows all others, so there is no cliff. */
void holm_level_samples(const holm_terrain *terrain, holm_rect samples, uint16_t *values) {
    const zone_part *zone = holm_next_zone(&terrain->zones, samples, NULL);
    if (!zone)
        return;
    const double core_odds = 0x1p100, least_rest = 0x1p-40;
    double odds[SQUARE_SAMPLES] = {0}, pulls[SQUARE_SAMPLES] = {0}, distances[SQUARE_SAMPLES];
    for (; zone; zone = holm_next_zone(&terrain->zones, samples, zone)) {
        measure_zone(terrain, zone, samples, distances);
        double steps = nearest_sample(&terrain->grid, zone->height);
        for (int i = 0; i < samples.rows * STRIP_PITCH; i++) {
            double rest = smoothstep(min_double(distances[i] / zone->blend, 1));
            double own =
                distances[i] == IN_CORE ? core_odds : (1 - rest) / max_double(rest, least_rest);
            odds[i] += own;
            pulls[i] += own * steps;
        }
    }
    for (int first = 0; first < samples.rows * STRIP_PITCH; first += STRIP_PITCH) {
        for (int i = first; i < first + samples.columns; i++)
            values[i] = (uint16_t)((values[i] + pulls[i]) / (1 + odds[i]) + 0.5);
    }
}
