#include "edit/paint.h"

#include "base/error.h"
#include "terrain/region.h"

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

typedef struct {
    paint_plan plan;
    painted_patch *scratch;
} painter;

static bool redraft_paint(holm_terrain *terrain, holm_patch *draft, const void *context,
                          holm_error *error) {
    const painter *paint = context;
    DISPATCH(terrain->cpu, holm_paint_cells)(&paint->plan, draft, paint->scratch);
    draft->summary.layers = (uint16_t)paint->scratch->layers;
    draft->weights = NULL;
    if (!holm_patch_weights_size(draft))
        return true;
    draft->weights = holm_allocate(&terrain->heap, holm_patch_weights_size(draft), error);
    if (draft->weights)
        DISPATCH(terrain->cpu, holm_gather_paint)(paint->scratch, draft->cells, draft->weights);
    return draft->weights != NULL;
}

bool holm_paint(holm_terrain *terrain, const holm_paint_def *def, holm_error *error) {
    if (!terrain)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain is NULL");
    holm_paint_def rules = def ? *def : holm_default_paint(terrain);
    painter paint;
    if (!make_plan(terrain, &rules, &paint.plan, error))
        return false;
    paint.scratch = holm_allocate(&terrain->heap, sizeof *paint.scratch, error);
    holm_change change = {all_cells(terrain), HOLM_CHANGED_WEIGHTS};
    bool ok = paint.scratch && holm_replace_planes(terrain, change, redraft_paint, &paint, error);
    holm_release(&terrain->heap, paint.scratch, sizeof *paint.scratch);
    return ok;
}
