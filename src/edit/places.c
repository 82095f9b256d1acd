/* Where on the terrain an edit falls. */
#include "base/error.h"
#include "edit/reshape.h"
#include "stream/fetch.h"

/* Narrows a run of values to those that stand between two places. */
static void narrow(double spacing, double place, double low, double high, int32_t *first,
                   int32_t *length) {
    const double slack = 0x1p-20; /* cells; the brush itself decides on its rim */
    int start = *first, end = start + *length;
    *first = (int)ceil(clamp_double(low / spacing - place - slack, start, end));
    *length =
        (int)floor(clamp_double(high / spacing - place + slack, *first - 1, end - 1)) - *first + 1;
}

holm_rect holm_plane_in(const holm_terrain *terrain, plane_kind plane, holm_area area) {
    holm_rect rect = plane == SAMPLES_PLANE ? editable_samples(terrain) : public_cells(terrain);
    double place = place_in_cell(terrain, plane);
    narrow(plane_spacing(&terrain->grid.x, plane), place, area.min_x, area.max_x, &rect.column,
           &rect.columns);
    narrow(plane_spacing(&terrain->grid.z, plane), place, area.min_z, area.max_z, &rect.row,
           &rect.rows);
    return area_of(rect) ? rect : (holm_rect){0};
}

bool holm_height_near(holm_terrain *terrain, double x, double z, double *y, holm_error *error) {
    const holm_grid *grid = &terrain->grid;
    x = clamp_double(x, grid->x.start, grid->x.edge);
    z = clamp_double(z, grid->z.start, grid->z.edge);
    if (holm_height(terrain, x, z, y) == HOLM_NOT_LOADED && terrain->cache &&
        !holm_fetch_patches(terrain, patches_of(holm_cells_around(grid, (holm_area){x, z, x, z})),
                            error))
        return false;
    if (holm_height(terrain, x, z, y) == HOLM_HIT)
        return true;
    holm_rect under = {axis_nearest_cell(&grid->x, axis_to_grid(&grid->x, x)),
                       axis_nearest_cell(&grid->z, axis_to_grid(&grid->z, z)), 1, 1};
    uint16_t sample;
    if (!holm_read_samples(terrain, under, &sample, error))
        return false;
    *y = steps_to_height(grid, sample);
    return true;
}

bool holm_check_way(const holm_terrain *terrain, double length, double reach, holm_error *error) {
    double side = PATCH_CELLS * min_double(terrain->grid.x.spacing, terrain->grid.z.spacing);
    double patches = (length + 2 * reach) / side * max_double(2 * reach / side, 1);
    return !is_endless(terrain) ||
           patches * (double)holm_memory_to_load(terrain, &holm_absent_patch) <=
               (double)terrain->heap.limit ||
           FAIL(error, HOLM_ERROR_MEMORY_LIMIT,
                "the edit covers about %.0f patches, which are past the memory limit; make it in "
                "parts",
                patches);
}

bool holm_check_layer(const holm_terrain *terrain, int layer, holm_error *error) {
    bool is_map = is_cell_map(terrain);
    int count = is_map ? terrain->table.count : terrain->settings.layer_count;
    return (layer >= 0 && layer < count) ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "there is no %s %d; the terrain has %d",
                is_map ? "kind" : "layer", layer, count);
}
