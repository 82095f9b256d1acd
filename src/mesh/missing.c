/* The patches that a camera would see, if they were loaded. */
#include "mesh/cell_box.h"
#include "terrain/terrain.h"

/* All the heights that the patch may have. A file's index knows those of its smooth patches. */
static holm_span possible_span(const holm_terrain *terrain, const holm_patch *patch) {
    if (is_endless(terrain) || is_cell_map(terrain))
        return terrain->span;
    holm_span span = patch->summary.span;
    span.low = is_blocks(terrain) ? (uint16_t)max_int(terrain->base, 0) : span.low;
    return span;
}

size_t holm_list_missing(const holm_terrain *terrain, const holm_camera *camera,
                         const holm_missing_def *def, holm_rect *cells, size_t capacity,
                         double *nearest) {
    size_t count = 0;
    if (nearest)
        *nearest = INFINITY;
    if (!terrain || !camera || !def || !is_finite_point(camera->position) || !(def->radius >= 0) ||
        !terrain->totals.not_loaded)
        return 0;
    const holm_grid *grid = &terrain->grid;
    holm_point eye = camera->position;
    double most = HOLM_MAX_VIEWER_CELLS * min_double(grid->x.spacing, grid->z.spacing);
    double radius = is_endless(terrain) ? min_double(def->radius, most) : def->radius;
    holm_rect patches = patches_of(holm_cells_around(
        grid, (holm_area){eye.x - radius, eye.z - radius, eye.x + radius, eye.z + radius}));
    frustum view = frustum_of(camera);
    for (int i = 0; i < (int)area_of(patches); i++) {
        int column = patches.column + i % patches.columns, row = patches.row + i / patches.columns;
        const holm_patch *patch = patch_at(terrain, column, row);
        if (patch->samples)
            continue;
        holm_rect part = holm_patch_cells(grid, column, row);
        view_box bounds = box_of_cells(grid, eye, part, possible_span(terrain, patch));
        double distance = level_distance_to(&bounds);
        bounds.reach = point_add(bounds.reach, (holm_point){def->margin, def->margin, def->margin});
        if (distance > radius || !is_in_view(&view, &bounds))
            continue;
        if (cells && count < capacity)
            cells[count] = from_grid(terrain, part);
        count++;
        if (nearest)
            *nearest = min_double(distance, *nearest);
    }
    return count;
}
