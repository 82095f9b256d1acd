/* Checks a road, and takes each piece of its line to the patches that it reaches. */
#include "edit/road.h"

#include "base/error.h"
#include "edit/spline.h"
#include "stream/fetch.h"

#include <stdlib.h>

typedef struct {
    holm_editor *editor;
    const holm_road *road;
    road_field field;
    holm_list points, line, visits, planes;
    holm_error *error;
} road_works;

static bool check_road(const holm_terrain *terrain, const holm_road *road, holm_error *error) {
    if ((unsigned)road->kind > HOLM_CARVED || !road->points)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the road's kind is unknown, or its points are NULL");
    if (road->count > HOLM_MAX_ROAD_POINTS)
        return FAIL(error, HOLM_ERROR_LIMIT, "a road has at most %d points, not %zu",
                    HOLM_MAX_ROAD_POINTS, road->count);
    if (!(road->width >= 1e-30 && is_sane(road->width)))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the width must be more than 0, not %g",
                    road->width);
    if (!(road->blend >= 0 && road->depth >= 0 && is_sane(road->blend + road->depth)))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the blend and the depth must be 0 or more");
    return holm_refuse_cell_map(terrain, "heights to grade", error) &&
           (!road->is_painted || holm_check_layer(terrain, road->layer, error));
}

/* False for NaN. */
static bool is_near_span(double cells, int first, int count) {
    const double farthest = 0x1p18; /* cells */
    return cells - first >= -farthest && cells - first <= count + farthest;
}

/* In the field's units. A point on top of the one before is dropped. */
static bool place_points(road_works *works) {
    holm_terrain *terrain = works->editor->terrain;
    const holm_grid *grid = &terrain->grid;
    holm_rect all = all_cells(terrain);
    holm_point *out =
        holm_reserve(&works->points, &terrain->heap, sizeof *out, works->road->count, works->error);
    for (size_t i = 0; out && i < works->road->count; i++) {
        holm_point at = works->road->points[i], in_grid = point_to_grid(grid, at);
        bool is_on_ground = !works->road->has_heights || isnan(at.y);
        if (!is_near_span(in_grid.x, all.column, all.columns) ||
            !is_near_span(in_grid.z, all.row, all.rows) || !(is_on_ground || is_sane(at.y)))
            return FAIL(works->error, HOLM_ERROR_ARGUMENT,
                        "the point at %g, %g is not finite, or is far from the terrain", at.x,
                        at.z);
        if (is_on_ground && !holm_height_near(terrain, at.x, at.z, &at.y, works->error))
            return false;
        at =
            (holm_point){at.x - grid->x.origin, height_to_steps(grid, at.y), at.z - grid->z.origin};
        size_t count = works->points.count;
        if (!count || fabs(at.x - out[count - 1].x) * grid->x.per_metre +
                              fabs(at.z - out[count - 1].z) * grid->z.per_metre >
                          0x1p-10)
            out[works->points.count++] = at;
    }
    return out && (works->points.count >= 2 || FAIL(works->error, HOLM_ERROR_ARGUMENT,
                                                    "a road needs two points that are apart"));
}

static bool check_length(const road_works *works) {
    const holm_point *points = works->road->points;
    double length = 0;
    for (size_t i = 1; i < works->road->count; i++)
        length += max_double(
            fabs(points[i].x - points[i - 1].x) + fabs(points[i].z - points[i - 1].z), 0);
    return holm_check_way(works->editor->terrain, length,
                          works->field.half_width + works->field.blend, works->error);
}

typedef struct {
    int32_t column, row; /* of a patch */
    uint32_t piece;
} visit;

static bool is_same_patch(const visit *a, const visit *b) {
    return a->column == b->column && a->row == b->row;
}

/* Groups them by patch, and keeps the pieces in order. */
static int compare_visits(const void *first, const void *second) {
    const visit *a = first, *b = second;
    if (is_same_patch(a, b))
        return (a->piece > b->piece) - (a->piece < b->piece);
    return a->row != b->row ? a->row - b->row : a->column - b->column;
}

static bool list_visits(road_works *works) {
    holm_terrain *terrain = works->editor->terrain;
    const holm_point *line = works->line.items;
    works->visits.count = 0;
    for (size_t piece = 0; piece + 1 < works->line.count; piece++) {
        holm_rect patches =
            patches_under(terrain, works->field.plane, rect_in_reach(&works->field, line + piece));
        visit *out = holm_reserve(&works->visits, &terrain->heap, sizeof *out, area_of(patches),
                                  works->error);
        if (!out)
            return false;
        for (int row = patches.row; row < patches.row + patches.rows; row++) {
            for (int i = 0; i < patches.columns; i++)
                *out++ = (visit){patches.column + i, row, (uint32_t)piece};
        }
        works->visits.count += area_of(patches);
    }
    qsort(works->visits.items, works->visits.count, sizeof(visit), compare_visits);
    return true;
}

static bool stage_patch(road_works *works, const visit *visits, size_t count) {
    holm_terrain *terrain = works->editor->terrain;
    holm_patch *patch = holm_fetch_patch(terrain, visits->column, visits->row, works->error);
    if (!patch)
        return false;
    const holm_point *line = works->line.items;
    road_field *field = &works->field;
    holm_rect rect = {0};
    for (size_t i = 0; i < count; i++)
        rect = holm_enclose(rect, rect_in_reach(field, line + visits[i].piece));
    field->rect = rect = holm_intersect(rect, plane_rect(patch, field->plane));
    size_t area = area_of(rect);
    field->distances = holm_reserve(&works->planes, &terrain->heap, sizeof(double),
                                    ROAD_FIELD_PLANES * area, works->error);
    if (!field->distances)
        return false;
    field->heights =
        memset(field->distances + area, 0, (ROAD_FIELD_PLANES - 1) * area * sizeof(double));
    field->weights = field->heights + area;
    field->weighted_heights = field->weights + area;
    for (size_t i = 0; i < area; i++)
        field->distances[i] = INFINITY;
    holm_cpu cpu = terrain->cpu;
    for (size_t i = 0; i < count; i++)
        DISPATCH(cpu, holm_add_road_piece)(field, line + visits[i].piece);
    row_source heights = {DISPATCH(cpu, holm_road_heights), field};
    row_source shares = {DISPATCH(cpu, holm_road_shares), field};
    if (field->plane == CLEARED_PLANE)
        return DISPATCH(cpu, holm_stage_flags)(works->editor, patch, CLEARED_PLANE, rect, true,
                                               shares, works->error);
    return field->plane == SAMPLES_PLANE
               ? DISPATCH(cpu, holm_stage_heights)(works->editor, patch, rect, heights,
                                                   works->error)
               : DISPATCH(cpu, holm_stage_paint)(works->editor, patch, rect, works->road->layer,
                                                 shares, works->error);
}

static bool stage_plane(road_works *works, plane_kind plane) {
    works->field.plane = plane;
    bool ok = list_visits(works);
    const visit *visits = works->visits.items;
    for (size_t first = 0, end = 0; ok && first < works->visits.count; first = end) {
        while (end < works->visits.count && is_same_patch(visits + end, visits + first))
            end++;
        ok = stage_patch(works, visits + first, end - first);
    }
    return ok;
}

bool holm_lay_road(holm_editor *editor, const holm_road *road, holm_edit_result *result,
                   holm_error *error) {
    if (!holm_begin_edit(editor, road, result, error) || !check_road(editor->terrain, road, error))
        return false;
    holm_terrain *terrain = editor->terrain;
    const holm_grid *grid = &terrain->grid;
    double cell = min_double(grid->x.spacing, grid->z.spacing);
    road_works works = {
        editor,
        road,
        {terrain, road->kind, road->width / 2,
         max_double(road->blend > 0 ? road->blend : road->width, cell * 0x1p-20),
         .depth = (road->depth > 0 ? road->depth : road->width / 4) * grid->steps_per_metre},
        .error = error};
    spline_tolerance tolerance = {cell / 64, max_double(cell / 256 * grid->steps_per_metre, 0.5),
                                  max_double(road->width / 2 + works.field.blend, 8 * cell)};
    bool ok = check_length(&works) && place_points(&works) &&
              holm_trace_spline(works.points.items, works.points.count, tolerance, &works.line,
                                &terrain->heap, error) &&
              stage_plane(&works, SAMPLES_PLANE) && stage_plane(&works, CLEARED_PLANE) &&
              (!road->is_painted || stage_plane(&works, WEIGHTS_PLANE));
    holm_list *const lists[] = {&works.points, &works.line, &works.visits, &works.planes};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        holm_release_list(lists[i], &terrain->heap);
    return holm_commit_edit(editor, ok, result, error);
}
