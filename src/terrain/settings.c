#include "terrain/settings.h"

#include "base/error.h"
#include "terrain/cells.h"

#include <string.h>

enum { DEFAULT_LAYER_COUNT = 7 };

static const double DEFAULT_HEIGHT_STEP = 1.0 / 128;
static const double SMALLEST_UNIT = 1e-9, LARGEST_UNIT = 1e9; /* a spacing or a step, in metres */

/* In cells or steps. Further out, a double cannot tell apart the points of one cell. */
static const double FARTHEST_ORIGIN = 0x1p38;

holm_layer holm_default_layer(int index) {
    static const holm_layer palette[HOLM_MAX_LAYERS] = {
        {"grass", 0x6fae4f},  {"sand", 0xe2cf95}, {"water", 0x4d8fd6},   {"stone", 0x9a9ea6},
        {"dirt", 0x9c6b43},   {"snow", 0xeaf2f6}, {"lava", 0xe2592a},    {"forest", 0x3f7a3a},
        {"gravel", 0xb3aa98}, {"mud", 0x5f4a35},  {"clay", 0xb9714a},    {"ice", 0xbfe3ee},
        {"moss", 0x7d8f3c},   {"ash", 0x4a4a4f},  {"heather", 0x8d6a93}, {"road", 0x6b6660}};
    return palette[clamp_int(index, 0, HOLM_MAX_LAYERS - 1)];
}

/* The step has ten significant bits and the offset is a multiple of it, so every height is exact
 * in a double and the range survives being printed and read again. */
void holm_fit_heights(holm_settings *settings, double low, double high) {
    enum { STEP_BITS = 10, SPARE_STEPS = 2 };
    const double finest = max_double(0x1p-20, fabs(low) * 0x1p-30);
    int exponent;
    double needed = max_double((high - low) / (UINT16_MAX - SPARE_STEPS), finest);
    double mantissa = ceil(ldexp(frexp(needed, &exponent), STEP_BITS));
    double step = low < high ? ldexp(mantissa, exponent - STEP_BITS) : DEFAULT_HEIGHT_STEP;
    settings->height_step = step;
    settings->height_offset = low < high ? ceil((low / 2 + high / 2) / step) * step : low;
}

static double or_default(double value, double otherwise) {
    return value == 0 ? otherwise : value;
}

static double cell_map_step(double cell) {
    return holm_cell_sizes_of(cell).sunk / SUNK_STEPS;
}

holm_settings holm_with_defaults(const holm_settings *given) {
    holm_settings settings = *given;
    settings.spacing_x = or_default(given->spacing_x, 1);
    settings.spacing_z = or_default(given->spacing_z, settings.spacing_x);
    settings.height_step = or_default(given->height_step, DEFAULT_HEIGHT_STEP);
    /* These turn −0 into 0, which hashes differently. */
    settings.origin_x = or_default(given->origin_x, 0);
    settings.origin_z = or_default(given->origin_z, 0);
    settings.height_offset = or_default(given->height_offset, 0);
    bool of_blocks = given->style == HOLM_STYLE_BLOCKS;
    settings.diagonal = of_blocks ? HOLM_DIAGONAL_MAIN : given->diagonal;
    settings.skirt =
        of_blocks ? or_default(given->skirt, max_double(settings.spacing_x, settings.spacing_z))
                  : 0;
    settings.water_level = given->has_water ? or_default(given->water_level, 0) : 0;
    settings.layer_count = given->layer_count ? given->layer_count : DEFAULT_LAYER_COUNT;
    memset(settings.layers, 0, sizeof settings.layers);
    for (int i = 0; i < min_int(settings.layer_count, HOLM_MAX_LAYERS); i++) {
        bool named = given->layer_count && given->layers[i].name[0];
        settings.layers[i] = named ? given->layers[i] : holm_default_layer(i);
        if (given->layer_count && given->layers[i].colour)
            settings.layers[i].colour = given->layers[i].colour;
    }
    if (given->style == HOLM_STYLE_CELLS) {
        settings.diagonal = HOLM_DIAGONAL_ALTERNATING;
        settings.height_step = cell_map_step(settings.spacing_x);
        settings.layer_count = 1;
        memset(settings.layers + 1, 0, sizeof settings.layers - sizeof *settings.layers);
    }
    return settings;
}

static bool check_scale(const char *unit_name, double unit, const char *origin_name, double origin,
                        holm_error *error) {
    if (!(unit >= SMALLEST_UNIT && unit <= LARGEST_UNIT))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the %s is %g m; it must be from %g to %g",
                    unit_name, unit, SMALLEST_UNIT, LARGEST_UNIT);
    if (!(fabs(origin) <= unit * FARTHEST_ORIGIN))
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "the %s is %g m; with this %s the limit is %g either way", origin_name, origin,
                    unit_name, unit * FARTHEST_ORIGIN);
    return true;
}

static bool check_layers(const holm_settings *settings, holm_error *error) {
    if (settings->layer_count < 1 || settings->layer_count > HOLM_MAX_LAYERS)
        return FAIL(error, HOLM_ERROR_LIMIT, "%d layers; a terrain has from 1 to %d",
                    settings->layer_count, HOLM_MAX_LAYERS);
    for (int i = 0; i < settings->layer_count; i++) {
        if (!holm_is_name(settings->layers[i].name))
            return FAIL(
                error, HOLM_ERROR_ARGUMENT,
                "layer %d needs a name of 1 to %d bytes of UTF-8 with no control characters", i,
                HOLM_NAME_SIZE - 1);
        if (settings->layers[i].colour > 0xffffff)
            return FAIL(error, HOLM_ERROR_ARGUMENT, "layer %d's colour is not 0xRRGGBB", i);
    }
    return true;
}

static bool check_size(const holm_settings *settings, holm_error *error) {
    int columns = settings->columns, rows = settings->rows;
    bool is_smooth = settings->style == HOLM_STYLE_SMOOTH;
    if (settings->is_endless)
        return (is_smooth && !columns && !rows) ||
               FAIL(error, HOLM_ERROR_ARGUMENT,
                    "an endless terrain is smooth, and has no columns or rows");
    bool is_map = settings->style == HOLM_STYLE_CELLS;
    const char *unit = is_smooth ? "samples" : is_map ? "cells" : "blocks";
    int least = is_smooth ? 2 : 1, most = is_map ? HOLM_MAX_MAP_SIDE : HOLM_MAX_SIDE - !is_smooth;
    if (columns < least || rows < least)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "%dx%d %s make no cell; a terrain needs at least %dx%d", columns, rows, unit,
                    least, least);
    return (columns <= most && rows <= most) ||
           FAIL(error, HOLM_ERROR_LIMIT, "%dx%d %s is past the limit of %d a side", columns, rows,
                unit, most);
}

bool holm_check_settings(const holm_settings *settings, holm_error *error) {
    bool of_blocks = settings->style == HOLM_STYLE_BLOCKS;
    if ((unsigned)settings->style > HOLM_STYLE_CELLS)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "there is no style %d", (int)settings->style);
    if (!check_size(settings, error))
        return false;
    if ((unsigned)settings->diagonal > (of_blocks ? HOLM_DIAGONAL_MAIN : HOLM_DIAGONAL_ALTERNATING))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "there is no diagonal %d", (int)settings->diagonal);
    if (settings->style == HOLM_STYLE_CELLS && !isnan(settings->spacing_x) &&
        !(settings->spacing_z == settings->spacing_x && settings->layer_count == 1 &&
          settings->height_step == cell_map_step(settings->spacing_x) &&
          settings->diagonal == HOLM_DIAGONAL_ALTERNATING))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the settings are not those of a cell map");
    if (!isfinite(settings->water_level))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the water level is not finite");
    return check_scale("x spacing", settings->spacing_x, "x origin", settings->origin_x, error) &&
           check_scale("z spacing", settings->spacing_z, "z origin", settings->origin_z, error) &&
           check_scale("height step", settings->height_step, "height offset",
                       settings->height_offset, error) &&
           (!of_blocks || check_scale("skirt", settings->skirt, "", 0, error)) &&
           check_layers(settings, error);
}
