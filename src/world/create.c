/* A terrain from the caller's arrays. */
#include "base/error.h"
#include "stream/build.h"
#include "terrain/settings.h"

#include <string.h>

typedef struct {
    const holm_terrain_def *def;
    holm_grid grid;
} array_source;

static holm_rect array_rect(const holm_settings *settings) {
    return (holm_rect){0, 0, settings->columns, settings->rows};
}

/* Blocks have no samples beyond their last, and those are not read. */
static bool fill_from_arrays(const void *context, holm_rect cells, uint16_t *out,
                             uint8_t *weights) { /* NOLINT(readability-non-const-parameter) */
    (void)weights;
    const array_source *source = context;
    const holm_terrain_def *def = source->def;
    holm_rect all = array_rect(&def->settings), samples = holm_intersect(samples_of(cells), all);
    size_t columns = (size_t)samples.columns;
    for (int row = samples.row; row < samples.row + samples.rows; row++, out += cells.columns + 1) {
        size_t first = index_in(all, samples.column, row);
        if (def->samples) {
            memcpy(out, def->samples + first, columns * sizeof *out);
        } else if (def->heights) {
            for (size_t i = 0; i < columns; i++)
                out[i] = nearest_sample(&source->grid, def->heights[first + i]);
        } else {
            for (size_t i = 0; i < columns; i++)
                out[i] = HOLM_ZERO_SAMPLE;
        }
    }
    return true;
}

/* Chooses a step for float heights, or checks that they fit the one given. */
static bool fit_float_heights(const holm_terrain_def *def, holm_settings *settings,
                              holm_error *error) {
    double low = INFINITY, high = -INFINITY;
    size_t columns = (size_t)settings->columns, count = area_of(array_rect(settings));
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(def->heights[i]))
            return FAIL(error, HOLM_ERROR_ARGUMENT,
                        "the height at column %zu, row %zu is not finite; give it a value, and "
                        "mark its cells as holes",
                        i % columns, i / columns);
        low = min_double(def->heights[i], low);
        high = max_double(def->heights[i], high);
    }
    if (def->settings.height_step == 0) {
        holm_fit_heights(settings, low, high);
        return holm_check_settings(settings, error);
    }
    holm_grid grid = holm_make_grid(settings);
    if (height_to_steps(&grid, low) >= -0.5 && height_to_steps(&grid, high) <= UINT16_MAX + 0.5)
        return true;
    return FAIL(error, HOLM_ERROR_ARGUMENT,
                "the heights run from %g to %g m, but height_step and height_offset cover %g to "
                "%g m; leave height_step 0 to have them fitted",
                low, high, steps_to_height(&grid, 0), steps_to_height(&grid, UINT16_MAX));
}

static bool check_def(const holm_terrain_def *def, holm_error *error) {
    if (!!def->samples + !!def->heights + !!def->generator.fill > 1)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "give samples or heights, not both, and no generator with either");
    if (def->settings.style == HOLM_STYLE_CELLS)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "a cell map is made by holm_create_cell_map");
    return !def->settings.is_endless || (def->generator.fill && !def->holes && !def->weights) ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "an endless terrain needs a generator, and no arrays");
}

holm_terrain *holm_create(const holm_terrain_def *def, holm_error *error) {
    const holm_terrain_def nothing = {0};
    def = def ? def : &nothing;
    if (!check_def(def, error))
        return NULL;
    holm_settings settings = holm_with_defaults(&def->settings);
    if (!holm_check_settings(&settings, error) ||
        (def->heights && !fit_float_heights(def, &settings, error)))
        return NULL;

    array_source arrays = {def, holm_make_grid(&settings)};
    holm_generator generator =
        def->generator.fill ? def->generator : (holm_generator){fill_from_arrays, &arrays, false};
    holm_terrain *terrain = holm_build_terrain(
        &(holm_build_def){settings, generator, 0, def->cache, .host = def->host}, error);
    holm_rect cells = {0, 0, arrays.grid.x.cells, arrays.grid.z.cells};
    if (terrain && (!def->holes || holm_write_holes(terrain, cells, def->holes, error)) &&
        (!def->weights || holm_write_weights(terrain, cells, def->weights, error)))
        return terrain;
    holm_destroy(terrain);
    return NULL;
}
