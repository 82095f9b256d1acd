/* Kernel: everything about the ground at a point. */
#include "query/colour.h"
#include "query/ground.h"
#include "query/kernels.h"
#include "query/sketch.h"
#include "terrain/cells.h"

static void set_colour(float colour[3], const double sums[3]) {
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = (float)(sums[channel] * (1.0 / (FULL_WEIGHT * UINT8_MAX)));
}

HOT_INLINE void add_colour(double sums[3], uint64_t channels, double share) {
    for (int channel = 0; channel < 3; channel++)
        sums[channel] += share * (uint16_t)(channels >> 16 * channel);
}

/* False if one of the four cells is not loaded. */
static bool blend_colour(const holm_terrain *terrain, const spot *at, float colour[3]) {
    const holm_grid *grid = &terrain->grid;
    int columns[2] = {at->column, clamp_int(at->column + (at->x < 0.5 ? -1 : 1), grid->x.first,
                                            grid->x.cells - 1)};
    int rows[2] = {at->row,
                   clamp_int(at->row + (at->z < 0.5 ? -1 : 1), grid->z.first, grid->z.cells - 1)};
    double across = fabs(at->x - 0.5), down = fabs(at->z - 0.5);
    double shares[4] = {(1 - across) * (1 - down), across * (1 - down), (1 - across) * down,
                        across * down};
    double sums[3] = {0};
    for (int i = 0; i < 4; i++) {
        const holm_patch *patch = patch_over(terrain, columns[i & 1], rows[i >> 1]);
        if (!patch->samples)
            return false;
        add_colour(sums, cell_colour(terrain, patch, columns[i & 1], rows[i >> 1]), shares[i]);
    }
    set_colour(colour, sums);
    return true;
}

/* As the lattice is drawn: across a triangle whose corners are each the mean of their cells. */
OUT_OF_LINE void lattice_colour(const holm_terrain *terrain, const spot *at, float colour[3]) {
    int corners[3][4] = {{0}};
    for (int corner = 0; corner < 4; corner++) {
        holm_rect map =
            map_round_sample(at->patch, at->column + (corner & 1), at->row + corner / 2);
        for (int i = 0; i < 4; i++) {
            uint32_t rgb =
                colour_of(terrain, packed_cell(at->patch, map.column + (i & 1) * (map.columns - 1),
                                               map.row + i / 2 * (map.rows - 1)));
            for (int channel = 0; channel < 3; channel++)
                corners[channel][corner] += (uint8_t)(rgb >> (16 - 8 * channel));
        }
    }
    int on_main = has_main_diagonal(HOLM_DIAGONAL_ALTERNATING, at->column, at->row);
    for (int channel = 0; channel < 3; channel++) {
        const int *sums = corners[channel];
        cell_surface shades = make_cell(sums[0], sums[1], sums[2], sums[3], on_main);
        colour[channel] = (float)(cell_height(&shades, at->x, at->z) * (1.0 / (4 * UINT8_MAX)));
    }
}

/* False if it needs a cell that is not loaded. */
HOT_INLINE bool find_colour(const holm_terrain *terrain, const spot *at, float colour[3]) {
    if (is_cell_map(terrain)) {
        lattice_colour(terrain, at, colour);
    } else if (is_blocks(terrain)) {
        double sums[3] = {0};
        add_colour(sums, cell_colour(terrain, at->patch, at->column, at->row), 1);
        set_colour(colour, sums);
    } else {
        return blend_colour(terrain, at, colour);
    }
    return true;
}

HOT_INLINE void describe_slope(const holm_terrain *terrain, const spot *at, holm_surface *surface) {
    cell_surface cell = spot_surface(terrain, at);
    gradient rise = cell_gradient(&terrain->grid, &cell, at->x, at->z);
    surface->y = steps_to_height(&terrain->grid, cell_height(&cell, at->x, at->z));
    surface->normal = normal_of(rise);
    surface->slope = sqrt(rise.x * rise.x + rise.z * rise.z);
}

HOT_INLINE void describe_top(const holm_terrain *terrain, const spot *at, holm_surface *surface) {
    surface->y = steps_to_height(&terrain->grid, spot_top(at));
    surface->normal = (holm_point){0, 1, 0};
}

static holm_answer finish_surface(const holm_terrain *terrain, holm_answer located, spot *at,
                                  bool has_colour, holm_surface *surface) {
    holm_answer answer = find_ground(terrain, located, at);
    *surface = (holm_surface){.answer = answer};
    if (answer != HOLM_HIT)
        return answer;
    if (has_colour && !find_colour(terrain, at, surface->colour))
        return surface->answer = HOLM_NOT_LOADED;
    if (is_blocks(terrain))
        describe_top(terrain, at, surface);
    else
        describe_slope(terrain, at, surface);
    layer_list used = list_layers(at->patch);
    surface->material =
        is_cell_map(terrain)
            ? packed_cell(at->patch, at->column >> MAP_SHIFT, at->row >> MAP_SHIFT) & KIND_BITS
            : strongest_layer(at->patch, &used, within_patch(at->column), within_patch(at->row));
    return HOLM_HIT;
}

OUT_OF_LINE holm_answer endless_surface(const holm_terrain *terrain, double x, double z,
                                        bool has_colour, holm_surface *surface) {
    spot at = {0};
    sketch near;
    if (finish_surface(terrain, locate_endless(terrain, x, z, &at), &at, has_colour, surface) ==
            HOLM_NOT_LOADED &&
        holm_sketch_around(terrain, FOR_SURFACE, &at, &near))
        finish_surface(&near.terrain, HOLM_HIT, &at, has_colour, surface);
    return surface->answer;
}

holm_answer KERNEL(holm_surface_at)(const holm_terrain *terrain, double x, double z,
                                    bool has_colour, holm_surface *surface) {
    spot at = {0};
    if (is_endless(terrain))
        return endless_surface(terrain, x, z, has_colour, surface);
    return finish_surface(terrain, locate(terrain, x, z, &at), &at, has_colour, surface);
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

void KERNEL(holm_surfaces)(const holm_terrain *terrain, const holm_point *points, bool has_colour,
                           holm_surface *surfaces, size_t count) {
    if (is_endless(terrain)) {
        for (size_t i = 0; i < count; i++)
            endless_surface(terrain, points[i].x, points[i].z, has_colour, &surfaces[i]);
        return;
    }
    located_point ring[LOOK_AHEAD];
    for (size_t i = 0; i < count && i < LOOK_AHEAD; i++)
        locate_ahead(terrain, &points[i], &ring[i]);
    for (size_t i = 0; i < count; i++) {
        located_point *located = &ring[i % LOOK_AHEAD];
        finish_surface(terrain, located->answer, &located->at, has_colour, &surfaces[i]);
        if (i + LOOK_AHEAD < count)
            locate_ahead(terrain, &points[i + LOOK_AHEAD], located);
    }
}
