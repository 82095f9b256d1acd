/* Adding and removing zones. */
#include "base/error.h"
#include "edit/records.h"
#include "edit/reshape.h"
#include "stream/fetch.h"

#include <inttypes.h>

static const double DEFAULT_BLEND_CELLS = 4;

static bool is_length(double value) {
    return value >= 1e-9 && value <= 1e15;
}

static bool check_zone(const record_edit *edit, const holm_zone *zone) {
    const holm_grid *grid = &edit->editor->terrain->grid;
    const holm_error_code wrong = HOLM_ERROR_ARGUMENT;
    if (!(fabs(zone->x) + fabs(zone->z) + fabs(zone->forward_x) + fabs(zone->forward_z) +
              fabs(zone->blend) <
          1e25))
        return holm_fail_record(edit, zone->id, wrong,
                                "has a place, a direction or a blend that is not finite");
    double steps = height_to_steps(grid, zone->height);
    if (!(steps > -0.5 && steps < UINT16_MAX + 0.5))
        return FAIL(edit->error, wrong,
                    "zone %" PRIu64 " is at %g m, outside the terrain's %g to %g m", zone->id,
                    zone->height, steps_to_height(grid, 0), steps_to_height(grid, UINT16_MAX));
    switch (zone->shape) {
    case HOLM_ZONE_RECTANGLE:
        return (is_length(zone->width) && is_length(zone->length)) ||
               holm_fail_record(edit, zone->id, wrong, "needs a width and a length of more than 0");
    case HOLM_ZONE_CIRCLE:
        return is_length(zone->radius) ||
               holm_fail_record(edit, zone->id, wrong, "needs a radius of more than 0");
    case HOLM_ZONE_MASK:
        return (zone->mask && zone->cells.columns > 0 && zone->cells.rows > 0 &&
                max_int(zone->cells.columns, zone->cells.rows) < HOLM_MAX_ZONE_SIDE) ||
               holm_fail_record(edit, zone->id, wrong, "needs a mask, of 1 to 8,191 cells a side");
    default:
        return holm_fail_record(edit, zone->id, wrong, "has an unknown shape");
    }
}

static zone_part first_part(const holm_grid *grid, const holm_zone *zone) {
    bool is_round = zone->shape == HOLM_ZONE_CIRCLE;
    footprint shape = {zone->x, zone->z, zone->radius, zone->radius, 0, 0};
    if (zone->shape == HOLM_ZONE_RECTANGLE)
        shape = (footprint){zone->x,          zone->z,         zone->width / 2,
                            zone->length / 2, zone->forward_x, zone->forward_z};
    double usual_blend = DEFAULT_BLEND_CELLS * max_double(grid->x.spacing, grid->z.spacing);
    uint32_t flags =
        (is_round ? ZONE_IS_ROUND : 0) | (zone->allows_growth ? ZONE_ALLOWS_GROWTH : 0);
    return (zone_part){{zone->id, .flags = flags},
                       tidy_footprint(shape),
                       zone->height + 0.0,
                       zone->blend == 0 ? usual_blend : max_double(zone->blend, 0)};
}

static bool list_runs(record_edit *edit, const holm_zone *zone, zone_part part) {
    const holm_grid *grid = &edit->editor->terrain->grid;
    size_t first = edit->records.count;
    for (int row = 0; row < zone->cells.rows; row++) {
        const uint8_t *line = zone->mask + (size_t)row * (size_t)zone->cells.columns;
        for (int start = 0, end; start < zone->cells.columns; start = end + 1) {
            for (end = start; end < zone->cells.columns && line[end];)
                end++;
            if (end == start)
                continue;
            part.footprint.x = axis_to_world(&grid->x, zone->cells.column + 0.5 * (start + end));
            part.footprint.z = axis_to_world(&grid->z, zone->cells.row + (row + 0.5));
            part.footprint.half_width = 0.5 * (end - start) * grid->x.spacing;
            part.footprint.half_length = 0.5 * grid->z.spacing;
            if (edit->records.count - first == HOLM_MAX_MASK_RUNS)
                return holm_fail_record(edit, zone->id, HOLM_ERROR_LIMIT,
                                        "has a mask of more than 16,384 runs");
            if (!holm_list_record(edit, &part))
                return false;
        }
    }
    return edit->records.count > first ||
           holm_fail_record(edit, zone->id, HOLM_ERROR_ARGUMENT, "has a mask with no cell in it");
}

static bool list_zone(record_edit *edit, const holm_zone *zone) {
    holm_terrain *terrain = edit->editor->terrain;
    size_t first = edit->records.count;
    zone_part part = first_part(&terrain->grid, zone);
    if (!check_zone(edit, zone) || !(zone->shape == HOLM_ZONE_MASK ? list_runs(edit, zone, part)
                                                                   : holm_list_record(edit, &part)))
        return false;
    const zone_part *parts = edit->records.items;
    holm_rect cells = {0};
    for (size_t i = first; i < edit->records.count; i++)
        cells = holm_enclose(
            cells,
            holm_cells_overlapping(&terrain->grid, area_round(&parts[i].footprint, part.blend)));
    if (!wide_area_of(cells))
        return holm_fail_record(edit, zone->id, HOLM_ERROR_ARGUMENT, "is off the terrain");
    if (max_int(cells.columns, cells.rows) >= HOLM_MAX_ZONE_SIDE)
        return holm_fail_record(edit, zone->id, HOLM_ERROR_LIMIT,
                                "is past the limit of 8,191 cells a side");
    holm_rect reach = is_blocks(terrain) ? cells : samples_of(cells);
    holm_join_parts(edit, first, reach);
    return terrain->cache ||
           holm_fetch_patches(terrain, patches_under(terrain, SAMPLES_PLANE, reach), edit->error);
}

static bool begin_zone_edit(const record_edit *edit, const void *what, size_t count) {
    return holm_begin_record_edit(edit, what, count) &&
           holm_refuse_cell_map(edit->editor->terrain, "flat zones", edit->error);
}

bool holm_add_zones(holm_editor *editor, const holm_zone *zones, size_t count,
                    holm_edit_result *result, holm_error *error) {
    record_edit edit = {editor, ZONE_RECORDS, {0}, result, error};
    if (!begin_zone_edit(&edit, zones, count))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = list_zone(&edit, &zones[i]);
    return holm_end_record_edit(&edit, ok, ADDS_RECORDS);
}

bool holm_remove_zone(holm_editor *editor, uint64_t id, holm_edit_result *result,
                      holm_error *error) {
    record_edit edit = {editor, ZONE_RECORDS, {0}, result, error};
    return begin_zone_edit(&edit, &id, 1) && holm_remove_records(&edit, &id, 1);
}
