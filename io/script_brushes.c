/* The entries of a script that shape the ground. */
#include "holm/cells.h"
#include "holm/coordinates.h"
#include "raster.h"
#include "script.h"

#include <string.h>

/* By name or by number. */
static bool get_layer(const script_run *run, json_reader *entry, const char *key, json_need need,
                      int *layer) {
    json_t *member = holm_get_member(entry, key, need);
    char names[HOLM_MAX_LAYERS * HOLM_NAME_SIZE] = "";
    const char *name;
    for (int i = 0; member && (name = holm_material_name(run->terrain, i)); i++) {
        if (json_is_real(member)
                ? json_real_value(member) == i
                : json_is_string(member) && !strcmp(json_string_value(member), name)) {
            *layer = i;
            return true;
        }
        snprintf(names + strlen(names), sizeof names - strlen(names), " %s", name);
    }
    if (member)
        holm_fail_json(entry, "\"%s\" must be the name, or the number from 0, of one of:%s", key,
                       names);
    return false;
}

/* Brightness from 0 to 1, times any alpha. Floats are taken as they are. */
static bool read_pixels(script_run *run, holm_raster *raster, holm_error *error) {
    size_t columns = (size_t)raster->columns, channels = (size_t)raster->channels;
    size_t colours = channels >= 3 ? 3 : 1, row_size = columns * channels * sizeof(double);
    double full = raster->brightest > 0 ? raster->brightest : 1;
    float *out = holm_reserve(&run->stamp_pixels, &run->heap, columns * sizeof *out,
                              (size_t)raster->rows, error);
    double *line = out ? holm_allocate(&run->heap, row_size, error) : NULL;
    run->stamp = (holm_stamp){out, raster->columns, raster->rows};
    bool ok = line != NULL;
    for (int row = 0; ok && row < raster->rows; row++) {
        ok = raster->read_row(raster, row, line, error);
        for (const double *pixel = line; ok && pixel < line + columns * channels;
             pixel += channels) {
            double value = (colours == 3 ? (pixel[0] + pixel[1] + pixel[2]) / 3 : pixel[0]) / full;
            value *= channels > colours ? pixel[colours] / full : 1;
            *out++ = fabs(value) < 1e30 ? (float)value : 0; /* a void adds nothing */
        }
    }
    holm_release(&run->heap, line, row_size);
    return ok;
}

static bool load_stamp(script_run *run, const char *path, holm_error *error) {
    if (run->stamp_path[0] && !strcmp(path, run->stamp_path))
        return true;
    holm_raster raster;
    bool ok =
        holm_open_raster(path, &(holm_import_def){.spacing_x = 1}, &run->heap, &raster, error) &&
        read_pixels(run, &raster, error);
    holm_close_raster(&raster);
    snprintf(run->stamp_path, sizeof run->stamp_path, "%s", ok ? path : "");
    if (!ok)
        holm_name_file(error, path);
    return ok;
}

static holm_brush read_shape(json_reader *entry, holm_brush_kind kind, json_need radius_need) {
    double at[2] = {0}, forward[2] = {0};
    holm_brush brush = {.kind = kind};
    holm_get_numbers(entry, "at", REQUIRED, 2, at);
    if (holm_get_number(entry, "radius", radius_need, &brush.radius) && brush.radius <= 0)
        holm_fail_json(entry, "\"radius\" must be more than 0");
    brush.is_square = holm_get_choice(entry, "shape", OPTIONAL, "round|square", 0);
    holm_get_numbers(entry, "forward", OPTIONAL, 2, forward);
    if (kind < HOLM_CUT_HOLES) {
        brush.falloff =
            (holm_falloff)holm_get_choice(entry, "falloff", OPTIONAL, "smoothstep|linear|none", 0);
        holm_get_number(entry, "core", OPTIONAL, &brush.core);
    }
    brush.x = at[0];
    brush.z = at[1];
    brush.forward_x = forward[0];
    brush.forward_z = forward[1];
    return brush;
}

/* A def takes 0 to mean its default, which nobody who types a 0 means. */
static void get_or_default(json_reader *entry, const char *name, double *value) {
    if (holm_get_number(entry, name, OPTIONAL, value) && *value == 0)
        *value = 0x1p-80;
}

bool holm_run_brush_entry(script_run *run, json_reader *entry, holm_brush_kind kind,
                          holm_edit_result *result) {
    holm_brush brush = read_shape(entry, kind, REQUIRED);
    char path[PATH_CAPACITY] = "";
    int64_t seed = 0;
    if (kind == HOLM_RAISE || kind == HOLM_LOWER || kind == HOLM_NOISE || kind == HOLM_STAMP)
        holm_get_number(entry, "amount", REQUIRED, &brush.amount);
    else if (kind < HOLM_CUT_HOLES)
        get_or_default(entry, "strength", &brush.strength);
    if ((kind == HOLM_FLATTEN || kind == HOLM_SET_HEIGHT) &&
        holm_get_number(entry, "height", kind == HOLM_FLATTEN ? OPTIONAL : REQUIRED, &brush.height))
        brush.kind = HOLM_SET_HEIGHT;
    if (kind == HOLM_NOISE) {
        get_or_default(entry, "wavelength", &brush.wavelength);
        holm_get_whole(entry, "seed", OPTIONAL, 0, UINT32_MAX, &seed);
    }
    if (kind == HOLM_STAMP)
        holm_get_path(run, entry, "image", path);
    if (kind == HOLM_PAINT)
        get_layer(run, entry, "layer", REQUIRED, &brush.layer);
    if (!holm_end_object(entry) || (kind == HOLM_STAMP && !load_stamp(run, path, entry->error)))
        return false;
    brush.seed = (uint32_t)seed;
    brush.stamp = run->stamp;
    return holm_apply_brush(run->editor, &brush, result, entry->error);
}

bool holm_run_press_entry(script_run *run, json_reader *entry, holm_edit_result *result) {
    holm_brush brush = read_shape(entry, HOLM_RAISE, OPTIONAL), end = brush;
    double seconds = 0, to[2] = {brush.x, brush.z};
    holm_get_number(entry, "seconds", REQUIRED, &seconds);
    get_or_default(entry, "rate", &end.amount);
    holm_get_numbers(entry, "to", OPTIONAL, 2, to);
    end.x = to[0];
    end.z = to[1];
    bool is_alone = !holm_describe_history(run->editor).is_in_stroke;
    return holm_end_object(entry) && holm_hold_brush(run->editor, &brush, 0, NULL, entry->error) &&
           holm_hold_brush(run->editor, &end, seconds, result, entry->error) &&
           (!is_alone || holm_end_stroke(run->editor, result, entry->error));
}

bool holm_run_road_entry(script_run *run, json_reader *entry, holm_road_kind kind,
                         holm_edit_result *result) {
    json_t *list = holm_get_list(entry, "points", REQUIRED);
    holm_road road = {kind, .count = json_array_size(list), .has_heights = true};
    holm_point *points =
        holm_reserve(&run->points, &run->heap, sizeof *points, road.count, entry->error);
    if (!points)
        return false;
    for (size_t i = 0; i < road.count; i++) {
        double numbers[3];
        if (holm_as_numbers(json_array_get(list, i), 3, numbers))
            points[i] = (holm_point){numbers[0], numbers[1], numbers[2]};
        else if (holm_as_numbers(json_array_get(list, i), 2, numbers))
            points[i] = (holm_point){numbers[0], NAN, numbers[1]};
        else
            holm_fail_json(entry, "point %zu must be [x,z] or [x,y,z]", i + 1);
    }
    road.points = points;
    holm_get_number(entry, "width", REQUIRED, &road.width);
    get_or_default(entry, "blend", &road.blend);
    if (kind == HOLM_CARVED)
        get_or_default(entry, "depth", &road.depth);
    road.is_painted = get_layer(run, entry, "layer", OPTIONAL, &road.layer);
    return holm_end_object(entry) && holm_lay_road(run->editor, &road, result, entry->error);
}

bool holm_run_cell_entry(script_run *run, json_reader *entry, holm_edit_result *result) {
    double at[2] = {0};
    int kind = 0;
    int64_t variant = HOLM_ANY_VARIANT;
    holm_get_numbers(entry, "at", REQUIRED, 2, at);
    holm_info info = holm_describe(run->terrain);
    holm_tiling cells = {info.settings.spacing_x, false};
    holm_rect place = {holm_tile_index(cells, at[0] - info.settings.origin_x),
                       holm_tile_index(cells, at[1] - info.settings.origin_z), 1, 1};
    holm_cell cell = {0};
    if (!entry->failed && !holm_read_cells(run->terrain, place, &cell, entry->error))
        return false;
    if (get_layer(run, entry, "kind", OPTIONAL, &kind))
        cell = (holm_cell){(uint8_t)kind, HOLM_ANY_VARIANT, .has_portal = cell.has_portal};
    if (holm_get_whole(entry, "variant", OPTIONAL, 0, HOLM_MAX_VARIANTS - 1, &variant))
        cell.variant = (uint8_t)variant;
    holm_get_flag(entry, "portal", &cell.has_portal);
    return holm_end_object(entry) &&
           holm_set_cells(run->editor, place, &cell, result, entry->error);
}
