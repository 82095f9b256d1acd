/* From a camera to the tiles that it sees, and their levels. */
#include "mesh/cell_box.h"
#include "mesh/lod.h"

typedef struct {
    holm_lod *lod;
    holm_point position;
    frustum planes;
    plane depth;            /* clip space's w */
    double depth_per_metre; /* the least that w can be, at a distance, and in view */
    double error_per_depth; /* the height that may be missed, for each unit of w */
    bool is_exact;
    holm_draw_list list;
} viewer;

HOT_INLINE view_box bounds_of(const viewer *view, holm_rect cells, holm_span span) {
    return box_of_cells(&view->lod->terrain->grid, view->position, cells, span);
}

HOT_INLINE int choose_level(const viewer *view, const view_box *bounds, const lod_tile *tile) {
    double depth =
        max_double(least_in(bounds, view->depth), distance_to(bounds) * view->depth_per_metre);
    int level = view->is_exact ? 0 : view->lod->level_count - 1;
    while (level && tile->errors[level] > depth * view->error_per_depth)
        level--;
    return level;
}

static void list_tile(viewer *view, const lod_patch *known, int column, int row) {
    holm_lod *lod = view->lod;
    const lod_tile *tile = &known->tiles[row * lod->across + column];
    holm_rect cells = cells_of_tile(lod, known->patch, column, row);
    view_box bounds = bounds_of(view, cells, tile->span);
    if (!is_in_view(&view->planes, &bounds))
        return;
    int level = choose_level(view, &bounds, tile);
    holm_point low = point_sub(bounds.centre, bounds.reach);
    holm_point high = point_add(bounds.centre, bounds.reach);
    holm_draw *unsorted = lod->unsorted.items;
    unsorted[view->list.count++] = (holm_draw){cells.column,
                                               cells.row,
                                               level,
                                               tile->errors[level],
                                               {(float)low.x, (float)low.y, (float)low.z},
                                               {(float)high.x, (float)high.y, (float)high.z}};
    view->list.level_counts[level]++;
}

static void list_patch(viewer *view, const lod_patch *known) {
    const holm_patch *patch = known->patch;
    if (!patch->samples)
        return;
    holm_rect tiles = tiles_of(view->lod, patch, patch->cells);
    if (area_of(tiles) > 1) {
        view_box bounds = bounds_of(view, patch->cells, patch->summary.span);
        if (!is_in_view(&view->planes, &bounds))
            return;
    }
    for (int row = tiles.row; row < tiles.row + tiles.rows; row++) {
        for (int column = tiles.column; column < tiles.column + tiles.columns; column++)
            list_tile(view, known, column, row);
    }
}

/* Going the way the camera looks lets the depth test spare the hidden pixels. */
static void list_patches(viewer *view, holm_point ahead) {
    const holm_lod *lod = view->lod;
    ptrdiff_t count = (ptrdiff_t)lod->patches.count, step = ahead.z < 0 ? -1 : 1;
    bool is_reversed = (ahead.x < 0) != (ahead.z < 0);
    for (ptrdiff_t first = step < 0 ? count - 1 : 0, end; first >= 0 && first < count;
         first = end) {
        int row = lod_patch_at(lod, (size_t)first)->row;
        for (end = first; end >= 0 && end < count && lod_patch_at(lod, (size_t)end)->row == row;)
            end += step;
        for (ptrdiff_t i = first; i != end; i += step)
            list_patch(view, lod_patch_at(lod, (size_t)(is_reversed ? first + end - step - i : i)));
    }
}

/* Raising a point by one metre moves a coordinate c/w by (dc − dw·c/w)/w, and in view |c/w| ≤ 1. */
static double most_pixels_per_metre(const holm_camera *camera) {
    double w = fabs(clip_row(camera, CLIP_W).normal.y);
    double across = (fabs(clip_row(camera, CLIP_X).normal.y) + w) * camera->width / 2;
    double up = (fabs(clip_row(camera, CLIP_Y).normal.y) + w) * camera->height / 2;
    return sqrt(across * across + up * up);
}

static viewer make_viewer(holm_lod *lod, const holm_camera *camera, double pixel_error) {
    viewer view = {.lod = lod,
                   .position = camera->position,
                   .planes = frustum_of(camera),
                   .depth = clip_row(camera, CLIP_W),
                   .depth_per_metre = INFINITY,
                   .error_per_depth = pixel_error / most_pixels_per_metre(camera),
                   .is_exact = !(pixel_error > 0)};
    for (int corner = 0; corner < 4; corner++) {
        holm_point ray = holm_view_direction(camera, corner & 1 ? 1 : -1, corner & 2 ? 1 : -1);
        view.depth_per_metre = min_double(point_dot(ray, view.depth.normal), view.depth_per_metre);
    }
    return view;
}

/* The nearest sample, so that what is near the camera has small numbers. */
static void set_anchor(holm_draw_list *list, const holm_grid *grid, holm_point camera) {
    int column = axis_nearest_cell(&grid->x, axis_to_grid(&grid->x, camera.x));
    int row = axis_nearest_cell(&grid->z, axis_to_grid(&grid->z, camera.z));
    int sample = nearest_sample(grid, camera.y);
    list->anchor[0] = column;
    list->anchor[1] = sample;
    list->anchor[2] = row;
    list->anchor_position[0] = (float)(axis_to_world(&grid->x, column) - camera.x);
    list->anchor_position[1] = (float)(steps_to_height(grid, sample) - camera.y);
    list->anchor_position[2] = (float)(axis_to_world(&grid->z, row) - camera.z);
}

static void sort_by_level(const holm_lod *lod, holm_draw_list *list) {
    int next[HOLM_MAX_LEVELS] = {0};
    for (int level = 1; level < HOLM_MAX_LEVELS; level++)
        next[level] = next[level - 1] + list->level_counts[level - 1];
    holm_draw *draws = lod->draws.items, *unsorted = lod->unsorted.items;
    for (int i = 0; i < list->count; i++)
        draws[next[unsorted[i].level]++] = unsorted[i];
    list->draws = draws;
}

holm_draw_list holm_list_draws(holm_lod *lod, const holm_camera *camera, double pixel_error) {
    if (!lod || !camera || !is_finite_point(camera->position) || !holm_update_lod(lod, NULL))
        return (holm_draw_list){0};
    const holm_terrain *terrain = lod->terrain;
    viewer view = make_viewer(lod, camera, pixel_error);
    list_patches(&view, holm_view_direction(camera, 0, 0));
    sort_by_level(lod, &view.list);
    set_anchor(&view.list, &terrain->grid, camera->position);
    return view.list;
}
