/* Kernel: everything about the ground at a point. */
#include "query/colour.h"
#include "query/ground.h"
#include "query/kernels.h"

/* False if one of the four cells is not loaded. */
static bool blend_colour(const holm_terrain *terrain, const spot *at, float colour[3]) {
    const holm_grid *grid = &terrain->grid;
    int columns[2] = {at->column,
                      clamp_int(at->column + (at->x < 0.5 ? -1 : 1), 0, grid->x.cells - 1)};
    int rows[2] = {at->row, clamp_int(at->row + (at->z < 0.5 ? -1 : 1), 0, grid->z.cells - 1)};
    double across = fabs(at->x - 0.5), down = fabs(at->z - 0.5);
    double shares[4] = {(1 - across) * (1 - down), across * (1 - down), (1 - across) * down,
                        across * down};
    double sums[3] = {0};
    for (int i = 0; i < 4; i++) {
        const holm_patch *patch = patch_over(terrain, columns[i & 1], rows[i >> 1]);
        if (!patch->samples)
            return false;
        uint64_t channels = cell_colour(terrain, patch, columns[i & 1], rows[i >> 1]);
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += shares[i] * (uint16_t)(channels >> 16 * channel);
    }
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = (float)(sums[channel] * (1.0 / (FULL_WEIGHT * UINT8_MAX)));
    return true;
}

static holm_answer finish_surface(const holm_terrain *terrain, holm_answer located, spot *at,
                                  holm_surface *surface) {
    holm_answer answer = find_ground(terrain, located, at);
    *surface = (holm_surface){.answer = answer};
    if (answer != HOLM_HIT)
        return answer;
    if (!blend_colour(terrain, at, surface->colour))
        return surface->answer = HOLM_NOT_LOADED;
    cell_surface cell = spot_surface(terrain, at);
    gradient rise = cell_gradient(&terrain->grid, &cell, at->x, at->z);
    surface->y = steps_to_height(&terrain->grid, cell_height(&cell, at->x, at->z));
    surface->normal = normal_of(rise);
    surface->slope = sqrt(rise.x * rise.x + rise.z * rise.z);
    layer_list used = list_layers(at->patch);
    surface->material =
        strongest_layer(at->patch, &used, within_patch(at->column), within_patch(at->row));
    return HOLM_HIT;
}

holm_answer KERNEL(holm_surface_at)(const holm_terrain *terrain, double x, double z,
                                    holm_surface *surface) {
    spot at = {0};
    return finish_surface(terrain, locate(terrain, x, z, &at), &at, surface);
}

/* A batch locates each point this far ahead of finishing it, while its memory arrives. */
enum { LOOK_AHEAD = 32 };

typedef struct {
    spot at;
    holm_answer answer;
} located_point;

HOT_INLINE void locate_ahead(const holm_terrain *terrain, const holm_point *point,
                             located_point *located) {
    located->at = (spot){0};
    located->answer = locate(terrain, point->x, point->z, &located->at);
    const spot *at = &located->at;
    if (located->answer != HOLM_HIT)
        return;
    prefetch_cell(spot_corners(at));
    if (!at->patch->weights)
        return;
    int count = count_bits(at->patch->summary.layers), column = within_patch(at->column);
    int row = within_patch(at->row), beside = row + (at->z < 0.5 ? -1 : 1);
    prefetch(cell_weights(at->patch, count, column, row));
    prefetch(
        cell_weights(at->patch, count, column, clamp_int(beside, 0, at->patch->cells.rows - 1)));
}

void KERNEL(holm_surfaces)(const holm_terrain *terrain, const holm_point *points,
                           holm_surface *surfaces, size_t count) {
    located_point ring[LOOK_AHEAD];
    for (size_t i = 0; i < count && i < LOOK_AHEAD; i++)
        locate_ahead(terrain, &points[i], &ring[i]);
    for (size_t i = 0; i < count; i++) {
        located_point *located = &ring[i % LOOK_AHEAD];
        finish_surface(terrain, located->answer, &located->at, &surfaces[i]);
        if (i + LOOK_AHEAD < count)
            locate_ahead(terrain, &points[i + LOOK_AHEAD], located);
    }
}
