/* What zones do to samples. It depends on a sample's place and value alone. */
#include "terrain/terrain.h"
#include "terrain/zones.h"

enum { SQUARE_SAMPLES = STRIP_PITCH * STRIP_PITCH, IN_CORE = -1 };

double holm_distance_to_part(const zone_part *part, double x, double z) {
    return footprint_distance(&part->footprint, part->head.flags & ZONE_IS_ROUND,
                              offset_from(&part->footprint, x, z));
}

/* A sample is in the core if it shapes a cell that the part overlaps, so all of the part is flat.
 */
static void measure_part(const holm_terrain *terrain, const zone_part *part, holm_rect square,
                         holm_rect samples, double *distances) {
    const holm_grid *grid = &terrain->grid;
    const footprint *shape = &part->footprint;
    bool is_round = part->head.flags & ZONE_IS_ROUND;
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
            footprint_offset at =
                offset_from(shape, axis_to_world(&grid->x, samples.column + i + place), z);
            line[i] = footprint_overlaps(shape, is_round, at, half_x, half_z)
                          ? IN_CORE
                          : min_double(footprint_distance(shape, is_round, at), line[i]);
        }
    }
}

static void measure_zone(const holm_terrain *terrain, const zone_part *zone, holm_rect samples,
                         double *distances) {
    for (int i = 0; i < samples.rows * STRIP_PITCH; i++)
        distances[i] = INFINITY;
    holm_rect reached = holm_intersect(samples, zone->head.reach);
    for (uint32_t i = 0; i < zone->head.parts_left; i++)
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
    const zone_part *zone = holm_next_zone(terrain, samples, NULL);
    if (!zone)
        return;
    const double core_odds = 0x1p100, least_rest = 0x1p-40;
    double odds[SQUARE_SAMPLES] = {0}, pulls[SQUARE_SAMPLES] = {0}, distances[SQUARE_SAMPLES];
    for (; zone; zone = holm_next_zone(terrain, samples, zone)) {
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
