/* A script's entries for flat zones. */
#include "holm/zones.h"
#include "script.h"
#include "terrain/coordinates.h"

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
            holm_fail_json(entry, "row %zu of \"mask\" must be text of # (in the zone) and . (not)",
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

/* The mask starts at the cell that holds the zone's place, which may be off the terrain. */
static bool add_mask(script_run *run, json_reader *entry, const json_t *rows, holm_zone zone,
                     holm_edit_result *result) {
    if (!check_mask(entry, rows, &zone.cells))
        return false;
    holm_settings settings = holm_describe(run->terrain).settings;
    holm_grid grid = holm_make_grid(&settings);
    double column = floor(axis_to_grid(&grid.x, zone.x) + grid.cell_slack);
    double row = floor(axis_to_grid(&grid.z, zone.z) + grid.cell_slack);
    if (!(max_double(fabs(column), fabs(row)) <= ENDLESS_CELLS))
        return FAIL(entry->error, HOLM_ERROR_ARGUMENT, "\"at\" is off the terrain");
    zone.cells.column = (int32_t)column;
    zone.cells.row = (int32_t)row;
    size_t columns = (size_t)zone.cells.columns, size = columns * (size_t)zone.cells.rows;
    uint8_t *mask = holm_allocate(&run->heap, size, entry->error);
    for (size_t i = 0; mask && i < size; i++)
        mask[i] = json_string_value(json_array_get(rows, i / columns))[i % columns] == '#';
    zone.shape = HOLM_ZONE_MASK;
    zone.mask = mask;
    bool ok = mask && holm_add_zones(run->editor, &zone, 1, result, entry->error);
    holm_release(&run->heap, mask, size);
    return ok;
}

bool holm_run_zone_entry(script_run *run, json_reader *entry, holm_edit_result *result) {
    holm_zone zone = {.id = get_id(entry)};
    double at[2] = {0}, size[2] = {0}, forward[2] = {0};
    holm_get_numbers(entry, "at", REQUIRED, 2, at);
    holm_get_number(entry, "height", REQUIRED, &zone.height);
    bool is_rectangle = holm_get_numbers(entry, "size", OPTIONAL, 2, size);
    bool is_circle = holm_get_number(entry, "radius", OPTIONAL, &zone.radius);
    const json_t *mask = holm_get_list(entry, "mask", OPTIONAL);
    if (is_rectangle)
        holm_get_numbers(entry, "forward", OPTIONAL, 2, forward);
    if (holm_get_number(entry, "blend", OPTIONAL, &zone.blend)) {
        if (zone.blend < 0)
            holm_fail_json(entry, "\"blend\" cannot be negative");
        zone.blend = zone.blend > 0 ? zone.blend : -1;
    }
    holm_get_flag(entry, "allows_growth", &zone.allows_growth);
    if (holm_end_object(entry) && is_rectangle + is_circle + !!mask != 1)
        holm_fail_json(entry, "it needs just one of \"size\", \"radius\" and \"mask\"");
    if (entry->failed)
        return false;
    zone.shape = is_circle ? HOLM_ZONE_CIRCLE : HOLM_ZONE_RECTANGLE;
    zone.x = at[0];
    zone.z = at[1];
    zone.width = size[0];
    zone.length = size[1];
    zone.forward_x = forward[0];
    zone.forward_z = forward[1];
    return mask ? add_mask(run, entry, mask, zone, result)
                : holm_add_zones(run->editor, &zone, 1, result, entry->error);
}

bool holm_run_remove_zone_entry(script_run *run, json_reader *entry, holm_edit_result *result) {
    uint64_t id = get_id(entry);
    return holm_end_object(entry) && holm_remove_zone(run->editor, id, result, entry->error);
}
