/* Where on the terrain an edit falls. */
#include "base/error.h"
#include "edit/reshape.h"

static void span_along(double spacing, int count, double place, double low, double high,
                       int32_t *first, int32_t *length) {
    const double slack = 0x1p-20; /* cells; the brush itself decides on its rim */
    *first = (int)ceil(clamp_double(low / spacing - place - slack, 0, count));
    int last = (int)floor(clamp_double(high / spacing - place + slack, -1, count - 1));
    *length = max_int(last - *first + 1, 0);
}

holm_rect holm_plane_in(const holm_terrain *terrain, plane_kind plane, holm_area area) {
    holm_rect all = plane == SAMPLES_PLANE ? all_samples(terrain) : public_cells(terrain), rect;
    double place = place_in_cell(terrain, plane);
    span_along(plane_spacing(&terrain->grid.x, plane), all.columns, place, area.min_x, area.max_x,
               &rect.column, &rect.columns);
    span_along(plane_spacing(&terrain->grid.z, plane), all.rows, place, area.min_z, area.max_z,
               &rect.row, &rect.rows);
    return area_of(rect) ? rect : (holm_rect){0};
}

bool holm_height_near(const holm_terrain *terrain, double x, double z, double *y,
                      holm_error *error) {
    const holm_grid *grid = &terrain->grid;
    x = clamp_double(x, grid->x.origin, grid->x.edge);
    z = clamp_double(z, grid->z.origin, grid->z.edge);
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

bool holm_check_layer(const holm_terrain *terrain, int layer, holm_error *error) {
    bool is_map = is_cell_map(terrain);
    int count = is_map ? terrain->table.count : terrain->settings.layer_count;
    return (layer >= 0 && layer < count) ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "there is no %s %d; the terrain has %d",
                is_map ? "kind" : "layer", layer, count);
}
