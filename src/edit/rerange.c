/* A new height step or offset for the whole terrain. */
#include "base/error.h"
#include "edit/editor.h"
#include "stream/fetch.h"
#include "terrain/settings.h"

/* A new sample is the old one times `scale`, plus `shift`. */
typedef struct {
    double scale, shift;
    double most_moved; /* in new steps */
} sample_map;

/* With the ground under zones, and the zones themselves. */
static holm_span span_to_keep(const holm_terrain *terrain) {
    holm_span span = terrain->span;
    const zone_part *parts = terrain->lists[ZONE_RECORDS].records;
    for (size_t i = 0; i < terrain->lists[ZONE_RECORDS].count; i++) {
        uint16_t sample = nearest_sample(&terrain->grid, parts[i].height);
        span = widen_span(span, sample, sample);
    }
    for (const holm_patch *patch = terrain->patches;
         patch < terrain->patches + patch_count(terrain); patch++) {
        size_t count = patch->is_zoned ? (size_t)strip_count(patch) * strip_size(patch) : 0;
        for (size_t i = 0; i < count; i++)
            span = widen_span(span, patch->unzoned[i], patch->unzoned[i]);
    }
    return span;
}

/* Room that is left over is shared between the two ends. */
static bool choose_scale(const holm_terrain *terrain, double low, double high,
                         holm_settings *settings, sample_map *map, holm_error *error) {
    const holm_grid *grid = &terrain->grid;
    holm_span span = span_to_keep(terrain);
    double first = min_double(floor(height_to_steps(grid, low) + grid->step_slack), span.low);
    double last = max_double(ceil(height_to_steps(grid, high) - grid->step_slack), span.high);
    *map = (sample_map){1, 0, 0};
    if (first >= 0 && last <= UINT16_MAX)
        return true;
    if (last - first <= UINT16_MAX) {
        map->shift = floor((UINT16_MAX - (last - first)) / 2) - first;
        settings->height_offset = settings->height_offset - map->shift * grid->height_step + 0.0;
        return holm_check_settings(settings, error);
    }
    holm_fit_heights(settings, steps_to_height(grid, first), steps_to_height(grid, last));
    settings->height_offset += 0.0; /* −0 hashes differently */
    holm_grid fitted = holm_make_grid(settings);
    map->scale = grid->height_step / fitted.height_step;
    map->shift = height_to_steps(&fitted, steps_to_height(grid, 0));
    return holm_check_settings(settings, error);
}

static bool stage_patch(holm_editor *editor, holm_patch *patch, sample_map *map,
                        holm_error *error) {
    holm_rect rect = patch_samples(patch);
    uint16_t *samples = holm_reserve(&editor->scratch, &editor->terrain->heap, sizeof *samples,
                                     area_of(rect), error);
    if (!samples)
        return false;
    holm_read_plane(editor->terrain, patch, SAMPLES_PLANE, rect, samples);
    for (size_t i = 0; i < area_of(rect); i++) {
        double steps = samples[i] * map->scale + map->shift;
        samples[i] = (uint16_t)(clamp_double(steps, 0, UINT16_MAX) + 0.5);
        map->most_moved = max_double(fabs(steps - samples[i]), map->most_moved);
    }
    return holm_stage(&editor->draft, patch, SAMPLES_PLANE, rect, samples, error);
}

bool holm_rerange(holm_editor *editor, double low, double high, holm_edit_result *result,
                  holm_error *error) {
    if (!holm_begin_edit(editor, editor, result, error) || !holm_check_no_stroke(editor, error) ||
        !holm_refuse_cell_map(editor->terrain, "range to change", error))
        return false;
    if (!(low <= high && isfinite(high - low)))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "a range cannot run from %g to %g m", low, high);
    if (editor->def.keeps_shape)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "this editor keeps the terrain's range as it is");
    holm_terrain *terrain = editor->terrain;
    if (is_endless(terrain))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "an endless terrain keeps the range that it was generated with");
    holm_settings settings = terrain->settings;
    sample_map map;
    bool ok = holm_fetch_patches(terrain, all_patches(terrain), error) &&
              choose_scale(terrain, low, high, &settings, &map, error);
    if (!ok || (map.scale == 1 && map.shift == 0)) {
        trim_cache(terrain);
        return ok;
    }
    editor->draft.has_scale = true;
    editor->draft.height_step = settings.height_step;
    editor->draft.height_offset = settings.height_offset;
    for (int i = 0; ok && i < patch_count(terrain); i++)
        ok = stage_patch(editor, &terrain->patches[i], &map, error);
    ok = holm_commit_edit(editor, ok, result, error);
    if (ok && result)
        result->rounding = map.most_moved * settings.height_step;
    return ok;
}
