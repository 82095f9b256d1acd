/* A script's entries for flat zones and obstacles. */
#include "base/maths.h"
#include "holm/obstacles.h"
#include "holm/zones.h"
#include "script.h"

#include <string.h>

/* Past it, two numbers in JSON can read as the same. */
static const int64_t LARGEST_ID = (INT64_C(1) << 53) - 1;

static uint64_t get_id(json_reader *entry) {
    int64_t id = 0;
    holm_get_whole(entry, "id", REQUIRED, 0, LARGEST_ID, &id);
    return (uint64_t)id;
}

static bool check_mask(json_reader *entry, const json_t *rows, holm_rect *cells) {
    size_t count = json_array_size(rows), length = json_string_length(json_array_get(rows, 0));
    for (size_t i = 0; i < count; i++) {
        const char *row = json_string_value(json_array_get(rows, i));
        if (!row || row[strspn(row, "#.")])
            holm_fail_json(entry, "row %zu of \"mask\" must be text of # (in it) and . (not)",
                           i + 1);
        else if (strlen(row) != length)
            holm_fail_json(entry, "row %zu of \"mask\" has %zu cells, and the first has %zu", i + 1,
                           strlen(row), length);
    }
    if (!length || length >= HOLM_MAX_ZONE_SIDE || count >= HOLM_MAX_ZONE_SIDE)
        holm_fail_json(entry, "\"mask\" must have 1 to %d cells a side", HOLM_MAX_ZONE_SIDE - 1);
    *cells = (holm_rect){0, 0, (int32_t)length, (int32_t)count};
    return !entry->failed;
}

/* What both kinds of entry share. */
typedef struct {
    uint64_t id;
    double at[2], size[2], forward[2], radius;
    bool is_rectangle, is_circle;
    const json_t *rows;
    holm_rect cells;
    uint8_t *mask;
} shape_entry;

static shape_entry get_shape(json_reader *entry) {
    shape_entry shape = {.id = get_id(entry)};
    holm_get_numbers(entry, "at", REQUIRED, 2, shape.at);
    shape.is_rectangle = holm_get_numbers(entry, "size", OPTIONAL, 2, shape.size);
    shape.is_circle = holm_get_number(entry, "radius", OPTIONAL, &shape.radius);
    shape.rows = holm_get_list(entry, "mask", OPTIONAL);
    if (shape.is_rectangle)
        holm_get_numbers(entry, "forward", OPTIONAL, 2, shape.forward);
    return shape;
}

static size_t mask_size(const shape_entry *shape) {
    return (size_t)shape->cells.columns * (size_t)shape->cells.rows;
}

/* The mask starts at the cell that holds the shape's place, which may be off the terrain. */
static bool fill_mask(script_run *run, json_reader *entry, shape_entry *shape) {
    const double rounding = 0x1p-20, farthest = 0x1p30; /* cells */
    if (!check_mask(entry, shape->rows, &shape->cells))
        return false;
    holm_settings settings = holm_describe(run->terrain).settings;
    double column = floor((shape->at[0] - settings.origin_x) / settings.spacing_x + rounding);
    double row = floor((shape->at[1] - settings.origin_z) / settings.spacing_z + rounding);
    if (!(max_double(fabs(column), fabs(row)) <= farthest))
        return FAIL(entry->error, HOLM_ERROR_ARGUMENT, "\"at\" is off the terrain");
    shape->cells.column = (int32_t)column;
    shape->cells.row = (int32_t)row;
    size_t columns = (size_t)shape->cells.columns;
    shape->mask = holm_allocate(&run->heap, mask_size(shape), entry->error);
    for (size_t i = 0; shape->mask && i < mask_size(shape); i++)
        shape->mask[i] =
            json_string_value(json_array_get(shape->rows, i / columns))[i % columns] == '#';
    return shape->mask != NULL;
}

static bool end_shape(script_run *run, json_reader *entry, shape_entry *shape, bool is_fence,
                      const char *choices) {
    if (holm_end_object(entry) &&
        shape->is_rectangle + shape->is_circle + !!shape->rows + is_fence != 1)
        holm_fail_json(entry, "it needs just one of %s", choices);
    return !entry->failed && (!shape->rows || fill_mask(run, entry, shape));
}

bool holm_run_zone_entry(script_run *run, json_reader *entry, holm_edit_result *result) {
    shape_entry shape = get_shape(entry);
    holm_zone zone = {shape.id,
                      shape.rows        ? HOLM_ZONE_MASK
                      : shape.is_circle ? HOLM_ZONE_CIRCLE
                                        : HOLM_ZONE_RECTANGLE,
                      shape.at[0],
                      shape.at[1],
                      shape.size[0],
                      shape.size[1],
                      shape.forward[0],
                      shape.forward[1],
                      .radius = shape.radius};
    holm_get_number(entry, "height", REQUIRED, &zone.height);
    if (holm_get_number(entry, "blend", OPTIONAL, &zone.blend)) {
        if (zone.blend < 0)
            holm_fail_json(entry, "\"blend\" cannot be negative");
        zone.blend = zone.blend > 0 ? zone.blend : -1;
    }
    holm_get_flag(entry, "allows_growth", &zone.allows_growth);
    if (!end_shape(run, entry, &shape, false, "\"size\", \"radius\" and \"mask\""))
        return false;
    zone.cells = shape.cells;
    zone.mask = shape.mask;
    bool ok = holm_add_zones(run->editor, &zone, 1, result, entry->error);
    holm_release(&run->heap, shape.mask, mask_size(&shape));
    return ok;
}

bool holm_run_obstacle_entry(script_run *run, json_reader *entry, holm_edit_result *result) {
    shape_entry shape = get_shape(entry);
    double to[2] = {0};
    bool is_fence = holm_get_numbers(entry, "to", OPTIONAL, 2, to);
    if (!end_shape(run, entry, &shape, is_fence, "\"size\", \"radius\", \"mask\" and \"to\""))
        return false;
    holm_obstacle_shape kind = is_fence          ? HOLM_OBSTACLE_FENCE
                               : shape.rows      ? HOLM_OBSTACLE_MASK
                               : shape.is_circle ? HOLM_OBSTACLE_CIRCLE
                                                 : HOLM_OBSTACLE_RECTANGLE;
    holm_obstacle obstacle = {shape.id,
                              kind,
                              shape.at[0],
                              shape.at[1],
                              shape.size[0],
                              shape.size[1],
                              shape.forward[0],
                              shape.forward[1],
                              shape.radius,
                              to[0],
                              to[1],
                              shape.cells,
                              shape.mask};
    bool ok = holm_add_obstacles(run->editor, &obstacle, 1, result, entry->error);
    holm_release(&run->heap, shape.mask, mask_size(&shape));
    return ok;
}

bool holm_run_removal_entry(script_run *run, json_reader *entry, bool is_zone,
                            holm_edit_result *result) {
    uint64_t id = get_id(entry);
    return holm_end_object(entry) &&
           (is_zone ? holm_remove_zone(run->editor, id, result, entry->error)
                    : holm_remove_obstacles(run->editor, &id, 1, result, entry->error));
}
