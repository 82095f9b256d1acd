/* Adding and removing zones. Each is written as a delta, which is then applied. */
#include "base/error.h"
#include "edit/delta.h"
#include "edit/reshape.h"
#include "stream/fetch.h"

#include <inttypes.h>
#include <stdlib.h>

static const double DEFAULT_BLEND_CELLS = 4;

static bool fail_zone(const holm_zone *zone, holm_error_code code, const char *cause,
                      holm_error *error) {
    return FAIL(error, code, "zone %" PRIu64 " %s", zone->id, cause);
}

static bool is_length(double value) {
    return value >= 1e-9 && value <= 1e15;
}

static bool check_zone(const holm_terrain *terrain, const holm_zone *zone, holm_error *error) {
    const holm_grid *grid = &terrain->grid;
    const holm_error_code wrong = HOLM_ERROR_ARGUMENT;
    if (!(fabs(zone->x) + fabs(zone->z) + fabs(zone->forward_x) + fabs(zone->forward_z) +
              fabs(zone->blend) <
          1e25))
        return fail_zone(zone, wrong, "has a place, a direction or a blend that is not finite",
                         error);
    double steps = height_to_steps(grid, zone->height);
    if (!(steps > -0.5 && steps < UINT16_MAX + 0.5))
        return FAIL(error, wrong, "zone %" PRIu64 " is at %g m, outside the terrain's %g to %g m",
                    zone->id, zone->height, steps_to_height(grid, 0),
                    steps_to_height(grid, UINT16_MAX));
    switch (zone->shape) {
    case HOLM_ZONE_RECTANGLE:
        return (is_length(zone->width) && is_length(zone->length)) ||
               fail_zone(zone, wrong, "needs a width and a length of more than 0", error);
    case HOLM_ZONE_CIRCLE:
        return is_length(zone->radius) ||
               fail_zone(zone, wrong, "needs a radius of more than 0", error);
    case HOLM_ZONE_MASK:
        return (zone->mask && zone->cells.columns > 0 && zone->cells.rows > 0 &&
                max_int(zone->cells.columns, zone->cells.rows) < HOLM_MAX_ZONE_SIDE) ||
               fail_zone(zone, wrong, "needs a mask, of 1 to 8,191 cells a side", error);
    default:
        return fail_zone(zone, wrong, "has an unknown shape", error);
    }
}

/* The sums with 0 turn −0 into 0, which hashes differently. */
static zone_part first_part(const holm_grid *grid, const holm_zone *zone) {
    bool is_round = zone->shape == HOLM_ZONE_CIRCLE;
    double length =
        zone->shape != HOLM_ZONE_RECTANGLE
            ? 0
            : sqrt(zone->forward_x * zone->forward_x + zone->forward_z * zone->forward_z);
    double usual_blend = DEFAULT_BLEND_CELLS * max_double(grid->x.spacing, grid->z.spacing);
    return (zone_part){.id = zone->id,
                       .x = zone->x + 0.0,
                       .z = zone->z + 0.0,
                       .half_width = is_round ? zone->radius : zone->width / 2,
                       .half_length = is_round ? zone->radius : zone->length / 2,
                       .forward_x = length > 1e-100 ? zone->forward_x / length + 0.0 : 0,
                       .forward_z = length > 1e-100 ? zone->forward_z / length + 0.0 : 1,
                       .height = zone->height + 0.0,
                       .blend = zone->blend == 0 ? usual_blend : max_double(zone->blend, 0),
                       .flags = (is_round ? ZONE_IS_ROUND : 0) |
                                (zone->allows_growth ? ZONE_ALLOWS_GROWTH : 0)};
}

static bool add_part(holm_terrain *terrain, holm_list *parts, zone_part part, holm_error *error) {
    zone_part *added = holm_insert(parts, &terrain->heap, sizeof *added, parts->count, error);
    if (added)
        *added = part;
    return added != NULL;
}

static bool add_runs(holm_terrain *terrain, const holm_zone *zone, zone_part part, holm_list *parts,
                     holm_error *error) {
    const holm_grid *grid = &terrain->grid;
    size_t first = parts->count;
    for (int row = 0; row < zone->cells.rows; row++) {
        const uint8_t *line = zone->mask + (size_t)row * (size_t)zone->cells.columns;
        for (int start = 0, end; start < zone->cells.columns; start = end + 1) {
            for (end = start; end < zone->cells.columns && line[end];)
                end++;
            if (end == start)
                continue;
            part.x = axis_to_world(&grid->x, zone->cells.column + 0.5 * (start + end));
            part.z = axis_to_world(&grid->z, zone->cells.row + (row + 0.5));
            part.half_width = 0.5 * (end - start) * grid->x.spacing;
            part.half_length = 0.5 * grid->z.spacing;
            if (parts->count - first == HOLM_MAX_MASK_RUNS)
                return fail_zone(zone, HOLM_ERROR_LIMIT, "has a mask of more than 16,384 runs",
                                 error);
            if (!add_part(terrain, parts, part, error))
                return false;
        }
    }
    return parts->count > first ||
           fail_zone(zone, HOLM_ERROR_ARGUMENT, "has a mask with no cell in it", error);
}

/* The cells that a part or its band overlaps, and those next to them. */
static holm_rect cells_near(const holm_grid *grid, const zone_part *part) {
    double sine = fabs(part->forward_x), cosine = fabs(part->forward_z);
    double x = part->half_width * cosine + part->half_length * sine + part->blend;
    double z = part->half_width * sine + part->half_length * cosine + part->blend;
    return holm_cells_overlapping(grid,
                                  (holm_area){part->x - x, part->z - z, part->x + x, part->z + z});
}

static bool add_zone(holm_terrain *terrain, const holm_zone *zone, holm_list *list,
                     holm_error *error) {
    size_t first = list->count;
    zone_part part = first_part(&terrain->grid, zone);
    if (!check_zone(terrain, zone, error) ||
        !(zone->shape == HOLM_ZONE_MASK ? add_runs(terrain, zone, part, list, error)
                                        : add_part(terrain, list, part, error)))
        return false;
    zone_part *parts = (zone_part *)list->items + first;
    size_t count = list->count - first;
    holm_rect cells = {0};
    for (size_t i = 0; i < count; i++)
        cells = holm_enclose(cells, cells_near(&terrain->grid, &parts[i]));
    if (!area_of(cells))
        return fail_zone(zone, HOLM_ERROR_ARGUMENT, "is off the terrain", error);
    if (max_int(cells.columns, cells.rows) >= HOLM_MAX_ZONE_SIDE)
        return fail_zone(zone, HOLM_ERROR_LIMIT, "is past the limit of 8,191 cells a side", error);
    for (size_t i = 0; i < count; i++) {
        parts[i].reach = is_blocks(terrain) ? cells : samples_of(cells);
        parts[i].parts_left = (uint32_t)(count - i);
    }
    return terrain->cache ||
           holm_fetch_patches(terrain, patches_under(terrain, SAMPLES_PLANE, parts->reach), error);
}

static int compare_parts(const void *a, const void *b) {
    const zone_part *first = a, *second = b;
    int order = zone_comes_before(second, first) - zone_comes_before(first, second);
    return order ? order : (int)second->parts_left - (int)first->parts_left;
}

static bool begin_zone_edit(holm_editor *editor, const void *what, holm_edit_result *result,
                            holm_error *error) {
    return holm_begin_edit(editor, what, result, error) && holm_check_no_stroke(editor, error) &&
           holm_refuse_cell_map(editor->terrain, "flat zones", error);
}

static bool commit_zones(holm_editor *editor, const zone_part *parts, size_t removed, size_t added,
                         holm_edit_result *result, holm_error *error) {
    holm_terrain *terrain = editor->terrain;
    delta_writer writer = {terrain, &terrain->heap, &editor->delta, .error = error};
    holm_begin_delta(
        &writer, DELTA_HAS_ZONES,
        (const double[]){terrain->settings.height_step, terrain->settings.height_offset});
    size_t size = (removed + added) * sizeof *parts;
    byte_writer out = {holm_delta_room(&writer, 8 + size)};
    if (out.at) {
        put_uint(&out, removed, 4);
        put_uint(&out, added, 4);
        put_bytes(&out, parts, size);
        end_writing(&writer, out);
    }
    return holm_end_delta(&writer) && holm_commit_delta(editor, result, error);
}

bool holm_add_zones(holm_editor *editor, const holm_zone *zones, size_t count,
                    holm_edit_result *result, holm_error *error) {
    if (!begin_zone_edit(editor, count ? (const void *)zones : editor, result, error))
        return false;
    holm_list parts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_zone(editor->terrain, &zones[i], &parts, error) &&
             (parts.count <= HOLM_MAX_ZONE_PARTS ||
              fail_zone(&zones[i], HOLM_ERROR_LIMIT, "is one too many for a terrain", error));
    if (ok && count) {
        qsort(parts.items, parts.count, sizeof(zone_part), compare_parts);
        zone_list sorted;
        ok = (holm_read_zone_list(parts.items, parts.count * sizeof(zone_part), &sorted) ||
              FAIL(error, HOLM_ERROR_CONFLICT, "two of the zones have the same id")) &&
             commit_zones(editor, parts.items, 0, parts.count, result, error);
    }
    holm_release_list(&parts, &editor->terrain->heap);
    return ok;
}

bool holm_remove_zone(holm_editor *editor, uint64_t id, holm_edit_result *result,
                      holm_error *error) {
    if (!begin_zone_edit(editor, editor, result, error))
        return false;
    zone_list zones = editor->terrain->zones;
    for (size_t at = 0; at < zones.count; at += zones.parts[at].parts_left) {
        if (zones.parts[at].id == id)
            return commit_zones(editor, &zones.parts[at], zones.parts[at].parts_left, 0, result,
                                error);
    }
    return FAIL(error, HOLM_ERROR_ARGUMENT, "there is no zone %" PRIu64, id);
}
