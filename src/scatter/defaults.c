/* The rules of a terrain that keeps none. Its removed objects are known by them, so they must never
 * change, nor depend on anything that an edit can: better ones would have to be kept in a section.
 */
#include "generate/plan.h"
#include "scatter/ground.h"
#include "scatter/members.h"
#include "scatter/rules.h"

/* Of the usual gap between objects. Past 0.6, thinning could not leave enough of them. */
static const double SPACING_SHARE = 0.4;
static const double STEEPEST = 1.3, CLUSTERING = 0.6, CLUSTER_SIZE = 90;

/* A cell map is a board, whose trees stand about a cell high and leave most cells free. */
static const double METRES_IN_A_MAP_CELL = 8, SHARE_ON_A_MAP = 0.35;

typedef struct {
    char material[8];
    double clustering;
    holm_growth growth[4];
} material_growth;

static const material_growth BY_MATERIAL[] = {
    {"grass", 1, {{"pine", 0.003}, {"oak", 0.002}, {"bush", 0.002}, {"herb", 0.002}}},
    {"forest", 0.3, {{"pine", 0.012}, {"oak", 0.006}, {"bush", 0.004}}},
    {"moss", 0.6, {{"pine", 0.001}, {"rock", 0.002}}},
    {"heather", 0.6, {{"bush", 0.006}, {"rock", 0.001}}},
    {"stone", 0.6, {{"rock", 0.003}, {"ore", 0.0005}}},
    {"gravel", 0.6, {{"rock", 0.003}}},
    {"sand", 0.6, {{"rock", 0.0003}}}};

static double radius_of(const char *kind) {
    static const struct {
        char kind[8];
        double radius;
    } solid[] = {{"pine", 0.3},  {"oak", 0.4},  {"palm", 0.25},
                 {"tree", 0.35}, {"rock", 0.8}, {"ore", 0.7}};
    for (size_t i = 0; i < COUNT_OF(solid); i++) {
        if (!strcmp(solid[i].kind, kind))
            return solid[i].radius;
    }
    return 0;
}

/* One rule for all that grows together, so that spacing holds among them. */
static void add_growth(holm_scatter_rules *rules, holm_scatter_rule rule, const holm_growth *growth,
                       int count, double size, double share) {
    for (const holm_growth *each = growth; each < growth + count; each++) {
        if (each->density == 0 || !strcmp(each->kind, HOLM_FISHING))
            continue;
        holm_scatter_kind *kind = &rule.kinds[rule.kind_count++];
        *kind = (holm_scatter_kind){.weight = each->density, .radius = radius_of(each->kind)};
        memcpy(kind->name, each->kind, strlen(each->kind));
        rule.density += each->density * share / (size * size);
    }
    if (!rule.kind_count)
        return;
    rule.density = min_double(rule.density, MOST_DENSITY);
    rule.spacing = min_double(SPACING_SHARE / sqrt(rule.density), 4 * size);
    rule.cluster_size = CLUSTER_SIZE * size;
    rule.scale = (holm_range){0.7 * size, 1.3 * size};
    rule.slope = (holm_band){-INFINITY, STEEPEST, 0, 0};
    rules->rules[rules->rule_count++] = rule;
}

/* A biome's growth keeps to its ground layer, so neither a cliff nor paint yields anything. */
static void grow_by_biome(const holm_recipe *recipe, holm_scatter_rules *rules) {
    for (int i = 0; i < recipe->biome_count; i++) {
        const holm_biome *biome = &recipe->biomes[i];
        holm_scatter_rule rule = {.clustering = CLUSTERING,
                                  .biomes = UINT64_C(1) << i,
                                  .materials = UINT64_C(1) << biome->ground};
        add_growth(rules, rule, biome->growth, biome->growth_count, 1, 1);
    }
}

static double size_of_things(const holm_terrain *terrain) {
    return is_cell_map(terrain)
               ? clamp_double(terrain->settings.spacing_x / METRES_IN_A_MAP_CELL, 0.01, 100)
               : 1;
}

/* On a map of large cells, the water is as much deeper and wider. */
static holm_scatter_rule fishing_rule(double size) {
    holm_scatter_rule rule = {1, .kinds = {{.name = HOLM_FISHING}}};
    if (size > 1) {
        rule.spacing = FISHING_SPACING * size;
        rule.depth = FISHING_DEPTH * size;
        rule.shore = FISHING_SHORE * size;
    }
    return rule;
}

static void grow_by_material(const holm_terrain *terrain, holm_scatter_rules *rules) {
    bool is_map = is_cell_map(terrain);
    double size = size_of_things(terrain);
    for (const material_growth *each = BY_MATERIAL; each < BY_MATERIAL + COUNT_OF(BY_MATERIAL);
         each++) {
        int material = holm_find_material(terrain, each->material);
        if (material < 0 || !(holm_sort_materials(terrain).plain >> material & 1))
            continue;
        holm_scatter_rule rule = {.clustering = is_map ? 0 : each->clustering,
                                  .materials = UINT64_C(1) << material};
        add_growth(rules, rule, each->growth, COUNT_OF(each->growth), size,
                   is_map ? SHARE_ON_A_MAP : 1);
    }
}

void holm_make_default_rules(const holm_terrain *terrain, holm_scatter_rules *rules) {
    const recipe_plan *plan = terrain->plan;
    memset(rules, 0, sizeof *rules);
    rules->seed = plan ? plan->seed : 0;
    if (plan && plan->recipe.biome_count)
        grow_by_biome(&plan->recipe, rules);
    else
        grow_by_material(terrain, rules);
    if (holm_sort_materials(terrain).may_be_water)
        rules->rules[rules->rule_count++] = fishing_rule(size_of_things(terrain));
}
