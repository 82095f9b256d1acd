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

/* The values that stand for 0 and 1. */
typedef struct {
    double black, white;
} stamp_levels;

/* NaN for a void. */
static double brightness_of(const holm_raster *raster, const double *pixel) {
    double value = raster->channels >= 3 ? (pixel[0] + pixel[1] + pixel[2]) / 3 : pixel[0];
    return fabs(value) < 1e30 ? value : NAN;
}

/* Heights have no white, so they are stretched. Floats from 0 to 1 are a picture already. */
static bool find_levels(holm_raster *raster, double *line, stamp_levels *levels,
                        holm_error *error) {
    *levels = (stamp_levels){0, raster->brightest > 0 ? raster->brightest : 1};
    if (raster->brightest > 0 && !raster->has_units)
        return true;
    double low = INFINITY, high = -INFINITY;
    for (int row = 0; row < raster->rows; row++) {
        if (!raster->read_row(raster, row, line, error))
            return false;
        for (ptrdiff_t i = 0; i < raster->columns; i++) {
            double value = brightness_of(raster, line + i * raster->channels);
            low = fmin(low, value);
            high = fmax(high, value);
        }
    }
    if (low < 0 || high > 1 || !raster->is_float)
        *levels = (stamp_levels){low < high ? low : 0, high};
    return true;
}

/* Brightness from 0 to 1, times any alpha. */
static bool read_pixels(script_run *run, holm_raster *raster, holm_error *error) {
    size_t columns = (size_t)raster->columns, channels = (size_t)raster->channels;
    size_t row_size = columns * channels * sizeof(double);
    double opaque = raster->brightest > 0 ? raster->brightest : 1;
    float *out = holm_reserve(&run->stamp_pixels, &run->heap, columns * sizeof *out,
                              (size_t)raster->rows, error);
    double *line = out ? holm_allocate(&run->heap, row_size, error) : NULL;
    run->stamp = (holm_stamp){out, raster->columns, raster->rows};
    stamp_levels levels;
    bool ok = line && find_levels(raster, line, &levels, error);
    for (int row = 0; ok && row < raster->rows; row++) {
        ok = raster->read_row(raster, row, line, error);
        for (const double *pixel = line; ok && pixel < line + columns * channels;
             pixel += channels) {
            double value =
                (brightness_of(raster, pixel) - levels.black) / (levels.white - levels.black);
            value *= channels % 2 ? 1 : pixel[channels - 1] / opaque;
            *out++ = fabs(value) < 1e30 ? (float)value : 0; /* a void adds nothing */
        }
    }
    holm_release(&run->heap, line, row_size);
    return ok;
}

/* The readers' messages name the importer's options, which in a script are members. */
static void name_members(holm_error *error) {
    static const char *const names[][2] = {{"--size WxH", "\"size\": [W,H]"},
                                           {"--size", "\"size\""},
                                           {"--byte-order", "\"byte_order\""}};
    for (size_t i = 0; error && i < COUNT_OF(names);) {
        holm_error was = *error;
        const char *at = strstr(was.message, names[i][0]);
        if (at)
            holm_set_error(error, was.code, "%.*s%s%s", (int)(at - was.message), was.message,
                           names[i][1], at + strlen(names[i][0]));
        else
            i++;
    }
}

static bool load_stamp(script_run *run, const char *path, const holm_import_def *def,
                       holm_error *error) {
    const holm_import_def *last = &run->stamp_def;
    if (run->stamp_path[0] && !strcmp(path, run->stamp_path) && def->columns == last->columns &&
        def->rows == last->rows && def->byte_order == last->byte_order)
        return true;
    holm_raster raster;
    bool ok =
        holm_open_raster(path, def, &run->heap, &raster, error) && read_pixels(run, &raster, error);
    holm_close_raster(&raster);
    snprintf(run->stamp_path, sizeof run->stamp_path, "%s", ok ? path : "");
    run->stamp_def = *def;
    if (!ok) {
        name_members(error);
        holm_name_file(error, path);
    }
    return ok;
}

/* The last members of a stamp's entry. */
static bool take_stamp(script_run *run, json_reader *entry) {
    char path[PATH_CAPACITY] = "";
    double size[2] = {0};
    holm_import_def def = {.spacing_x = 1};
    holm_get_path(run, entry, "image", path);
    bool has_size = holm_get_numbers(entry, "size", OPTIONAL, 2, size);
    for (int i = 0; has_size && i < 2; i++) {
        if (size[i] >= 1 && size[i] <= HOLM_MAX_SIDE && size[i] == floor(size[i]))
            *(i ? &def.rows : &def.columns) = (int32_t)size[i];
        else
            holm_fail_json(entry, "\"size\" must be two whole numbers from 1 to %d", HOLM_MAX_SIDE);
    }
    def.byte_order =
        (holm_byte_order)(holm_get_choice(entry, "byte_order", OPTIONAL, "little|big", -1) + 1);
    return holm_end_object(entry) && load_stamp(run, path, &def, entry->error);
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
static const double TYPED_ZERO = 0x1p-80;

static void get_or_default(json_reader *entry, const char *name, double *value) {
    if (holm_get_number(entry, name, OPTIONAL, value) && *value == 0)
        *value = TYPED_ZERO;
}

bool holm_run_brush_entry(script_run *run, json_reader *entry, holm_brush_kind kind,
                          holm_edit_result *result) {
    holm_brush brush = read_shape(entry, kind, REQUIRED);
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
    if (kind == HOLM_PAINT)
        get_layer(run, entry, "layer", REQUIRED, &brush.layer);
    if (!(kind == HOLM_STAMP ? take_stamp(run, entry) : holm_end_object(entry)))
        return false;
    /* Blocks and cells take paint whole, however weak it is. */
    if (kind == HOLM_PAINT && brush.strength == TYPED_ZERO)
        return true;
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
