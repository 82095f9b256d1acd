#include "edit/paint.h"

#include "base/error.h"
#include "stream/fetch.h"
#include "terrain/draft.h"
#include "terrain/weights.h"

static void add_rule(holm_paint_def *def, const holm_settings *settings, const char *name,
                     holm_band height, holm_band slope) {
    for (int layer = 0; layer < settings->layer_count; layer++) {
        if (!strcmp(settings->layers[layer].name, name)) {
            def->rules[def->rule_count++] = (holm_paint_rule){layer, height, slope};
            return;
        }
    }
}

holm_paint_def holm_default_paint(const holm_terrain *terrain) {
    const holm_settings *settings = &terrain->settings;
    const holm_grid *grid = &terrain->grid;
    double low = steps_to_height(grid, terrain->span.low);
    double high = steps_to_height(grid, terrain->span.high);
    low = settings->has_water ? max_double(settings->water_level, low) : low;
    double relief = max_double(high - low, 0);
    double width = max_double(grid->x.edge - grid->x.origin, grid->z.edge - grid->z.origin);
    /* Coarse cells smooth a cliff out, so rock starts on gentler slopes there. */
    double cliff = clamp_double(1.0 - grid->x.spacing / 75, 0.6, 1.0);
    bool is_mountainous = relief > width / 40 || relief > 1500;
    const holm_band any = {0};

    holm_paint_def def = {0};
    if (settings->has_water) {
        double beach = clamp_double(relief / 150, 0.3, 4);
        holm_band shore = {-INFINITY, settings->water_level + beach, beach * 0.7, beach * 0.6};
        add_rule(&def, settings, "sand", shore, any);
    }
    holm_band steep = {cliff, INFINITY, cliff * 0.35, cliff * 0.15};
    add_rule(&def, settings, "stone", any, steep);
    if (is_mountainous) {
        holm_band bare = {low + relief * 0.5, INFINITY, relief * 0.14, relief * 0.09};
        holm_band cold = {low + relief * 0.62, INFINITY, relief * 0.07, relief * 0.07};
        holm_band holds_snow = {-INFINITY, cliff * 1.6, cliff * 0.4, cliff * 0.15};
        add_rule(&def, settings, "stone", bare, any);
        add_rule(&def, settings, "snow", cold, holds_snow);
    }
    return def;
}

static bool is_band(holm_band band) {
    return band.low <= band.high && band.blend >= 0 && isfinite(band.blend + band.wander);
}

/* Far beyond any height or slope, and small enough that the kernel never overflows. */
static float bounded(double value) {
    return (float)clamp_double(value, -1e18, 1e18);
}

/* The kernel's value is `zero` + `scale` times the rule's. */
static paint_band plan_band(holm_band band, double zero, double scale) {
    return (paint_band){bounded(zero + band.low * scale), bounded(zero + band.high * scale),
                        bounded(1 / (band.blend * scale + 1e-18)), bounded(band.wander * scale),
                        band.low != 0 || band.high != 0};
}

static bool make_plan(const holm_terrain *terrain, const holm_paint_def *def, paint_plan *plan,
                      holm_error *error) {
    if ((unsigned)def->rule_count > HOLM_MAX_PAINT_RULES)
        return FAIL(error, HOLM_ERROR_LIMIT, "there can be from 0 to %d rules, not %d",
                    HOLM_MAX_PAINT_RULES, def->rule_count);
    const holm_grid *grid = &terrain->grid;
    *plan = (paint_plan){.rule_count = def->rule_count,
                         .layers = 1,
                         .is_blocks = is_blocks(terrain),
                         .rise_x = half_step_slope(grid, &grid->x),
                         .rise_z = half_step_slope(grid, &grid->z)};
    for (int i = 0; i < def->rule_count; i++) {
        const holm_paint_rule *rule = &def->rules[i];
        if (rule->layer < 0 || rule->layer >= terrain->settings.layer_count)
            return FAIL(error, HOLM_ERROR_ARGUMENT, "rule %d paints layer %d; the terrain has %d",
                        i, rule->layer, terrain->settings.layer_count);
        if (!is_band(rule->height) || !is_band(rule->slope))
            return FAIL(error, HOLM_ERROR_ARGUMENT,
                        "rule %d has a band with low above high, a negative blend or a NaN", i);
        plan->rules[i] =
            (paint_rule){plan_band(rule->height, height_to_steps(grid, 0), grid->steps_per_metre),
                         plan_band(rule->slope, 0, 1), rule->layer};
        plan->layers |= 1u << rule->layer;
    }
    return true;
}

static bool stage_paint(holm_draft *draft, holm_patch *patch, const paint_plan *plan,
                        painted_patch *painted, holm_error *error) {
    holm_cpu cpu = draft->terrain->cpu;
    DISPATCH(cpu, holm_paint_cells)(plan, patch, painted);
    patch_draft *item = holm_draft_patch(draft, patch, error);
    if (!item ||
        !holm_stage_new_plane(draft, item, WEIGHTS_PLANE, painted->layers, patch->cells, error))
        return false;
    DISPATCH(cpu, holm_gather_planes)(painted->weights, &item->other);
    holm_hash_plane(&item->other, WEIGHTS_PLANE, cpu);
    return true;
}

bool holm_paint(holm_terrain *terrain, const holm_paint_def *def, holm_error *error) {
    if (!terrain)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain is NULL");
    if (!holm_refuse_cell_map(terrain, "weights", error))
        return false;
    if (is_endless(terrain))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "an endless terrain cannot be painted whole; its generator gives its layers");
    holm_paint_def rules = def ? *def : holm_default_paint(terrain);
    paint_plan plan;
    if (!make_plan(terrain, &rules, &plan, error))
        return false;
    painted_patch *painted = holm_allocate(&terrain->heap, sizeof *painted, error);
    holm_draft draft = {.terrain = terrain};
    bool ok = painted != NULL;
    for (int i = 0; ok && i < patch_count(terrain); i++) {
        holm_patch *patch = &terrain->patches[i];
        ok = (!terrain->cache || holm_fetch_patches(terrain, patches_of(patch->cells), error)) &&
             (!patch->samples || stage_paint(&draft, patch, &plan, painted, error));
        /* It may be larger than memory, so each patch is finished by itself. */
        if (terrain->cache) {
            ok = holm_finish_draft(&draft, ok);
            holm_unpin_patches(terrain, BUSY_QUEUE);
            ok = ok && holm_make_room(terrain, 0, 0, error);
        }
    }
    holm_release(&terrain->heap, painted, sizeof *painted);
    return holm_finish_draft(&draft, ok);
}
