#include "scatter/plan.h"

#include "base/error.h"
#include "base/random.h"
#include "scatter/ground.h"
#include "scatter/rules.h"

static const double NARROWEST_PITCH = 1.0 / 16, WIDEST_PITCH = 1e6;
static const double CLUSTER_SITES = 10, NARROWEST_CLUSTER = 2; /* in sites */
static const double WHOLE_TURN = 6.283185307179586;

/* The spacing over the pitch at which most objects are left. Under 1, only a site's eight
 * neighbours can crowd it. */
static const double TIGHTEST = 0.85;
static const double NO_CROWDING = 1e-6; /* objects in a square of the spacing */

/* The share of candidates that thinning leaves. The number of rivals is exact, and the rest is a
 * fit to a simulation that is good to 0.3%. */
static double share_left(double tightness) {
    double rivals = tightness * tightness * tightness * (8.0 / 3 - tightness / 2);
    return 1 / (1 + rivals / 2 + 0.17 * rivals * rivals);
}

static double pitch_for(double density, double spacing) {
    enum { HALVINGS = 40 };
    if (density > 0 && density * spacing * spacing < NO_CROWDING)
        return 1 / sqrt(density);
    double low = 0, high = TIGHTEST;
    for (int i = 0; density > 0 && i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        if (middle * middle * share_left(middle) < density * spacing * spacing)
            low = middle;
        else
            high = middle;
    }
    return spacing / high;
}

static double or_default(double value, double otherwise) {
    return value != 0 ? value : otherwise;
}

static void plan_lattice(const holm_scatter_rule *given, rule_plan *rule) {
    const double rounding = 2; /* steps, far from the origin */
    double spacing = or_default(given->spacing, rule->is_fishing ? FISHING_SPACING : 0);
    double before_clusters = given->density / (1 - given->clustering / 2);
    rule->pitch = clamp_double(pitch_for(before_clusters, spacing), NARROWEST_PITCH, WIDEST_PITCH);
    double steps = spacing / rule->pitch * SITE_STEPS + rounding;
    rule->least_square = spacing > 0 ? (int32_t)(steps * steps) : 0;
    rule->clustering = (float)given->clustering;

    uint64_t random = rule->seed, phases = next_random(&random), pitch_bits;
    double sites =
        max_double(or_default(given->cluster_size / rule->pitch, CLUSTER_SITES), NARROWEST_CLUSTER);
    bool is_mottled =
        given->clustering > 0 || given->height.wander != 0 || given->slope.wander != 0;
    rule->mottle = (octave_plan){(int32_t)((1 << LATTICE_SHIFT) / sites),
                                 0,
                                 (uint32_t)next_random(&random),
                                 (uint32_t)phases,
                                 (uint32_t)(phases >> 32),
                                 is_mottled ? 1.0f : 0.0f};
    memcpy(&pitch_bits, &rule->pitch, sizeof pitch_bits);
    rule->id_mask = random_from(random ^ pitch_bits) >> (64 - RULE_SHIFT);
}

/* Further out, a double cannot tell a site's steps apart. */
static bool plan_home(const holm_grid *grid, rule_plan *rule, holm_error *error) {
    const double farthest = 0x1p38;
    double column = floor(grid->x.origin / rule->pitch), row = floor(grid->z.origin / rule->pitch);
    if (max_double(fabs(column), fabs(row)) > farthest)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "rules[%d] is too dense for a terrain whose origin is over %g m out",
                    rule->index, farthest * rule->pitch);
    rule->home_column = (int64_t)column;
    rule->home_row = (int64_t)row;
    return true;
}

static holm_band open_if_unset(holm_band band) {
    return band.low == 0 && band.high == 0 ? (holm_band){-INFINITY, INFINITY, 0, 0} : band;
}

/* On a cell map, the water is the floor of a trough, and bodies wade below it. */
static void plan_water(const holm_scatter *scatter, const holm_scatter_rule *given,
                       rule_plan *rule) {
    const holm_terrain *terrain = scatter->info.terrain;
    double level = scatter->water_level, depth = or_default(given->depth, FISHING_DEPTH);
    holm_cell_sizes sizes = holm_cell_sizes_of(terrain->settings.spacing_x);
    rule->lowest = rule->is_fishing ? level - depth : level;
    rule->highest = rule->is_fishing ? level : INFINITY;
    rule->shore = rule->is_fishing ? or_default(given->shore, FISHING_SHORE) : 0;
    if (rule->is_fishing && is_cell_map(terrain) && sizes.wading - sizes.sunk > depth)
        rule->materials = 0;
}

static void plan_tests(const holm_scatter *scatter, const holm_scatter_rule *given,
                       rule_plan *rule) {
    material_sets sets = holm_sort_materials(scatter->info.terrain);
    uint64_t possible = rule->is_fishing ? sets.may_be_water : sets.may_be_dry;
    uint64_t usual = rule->is_fishing ? possible : sets.plain;
    rule->materials = (given->materials ? given->materials : usual) & possible;
    rule->biomes = given->biomes;
    rule->height = open_if_unset(given->height);
    rule->slope = open_if_unset(given->slope);
    plan_water(scatter, given, rule);
}

static uint16_t index_of_name(holm_scatter *scatter, const char *name) {
    int index = 0;
    while (index < scatter->info.kind_count && strcmp(scatter->names[index], name) != 0)
        index++;
    memcpy(scatter->names[index], name, strlen(name));
    scatter->info.kind_count = max_int(scatter->info.kind_count, index + 1);
    return (uint16_t)index;
}

static void plan_kinds(holm_scatter *scatter, const holm_scatter_rule *given, rule_plan *rule) {
    holm_range scale = given->scale.high > 0 ? given->scale : (holm_range){1, 1};
    holm_range yaw =
        given->yaw.low != 0 || given->yaw.high != 0 ? given->yaw : (holm_range){0, WHOLE_TURN};
    rule->scale = (float)scale.low;
    rule->scale_range = (float)(scale.high - scale.low);
    rule->yaw = (float)yaw.low;
    rule->yaw_range = (float)(yaw.high - yaw.low);
    double total = 0, so_far = 0;
    for (int i = 0; i < given->kind_count; i++)
        total += or_default(given->kinds[i].weight, 1);
    for (int i = 0; i < given->kind_count; i++) {
        const holm_scatter_kind *kind = &given->kinds[i];
        so_far += or_default(kind->weight, 1);
        rule->kinds[i] = (kind_plan){(uint32_t)(so_far / total * KIND_DRAWS),
                                     index_of_name(scatter, kind->name), (float)kind->radius};
        float largest = rule->kinds[i].radius * (rule->scale + rule->scale_range);
        scatter->info.largest_radius = max_double(largest, scatter->info.largest_radius);
    }
}

/* Blocks are generated in whole levels, from the one that is nearest to the recipe's water. */
static double find_biome_datum(const holm_terrain *terrain) {
    const recipe_plan *plan = terrain->plan;
    if (!plan)
        return 0;
    double datum = plan->recipe.water_level;
    double level = or_default(plan->recipe.level_step, plan->recipe.spacing);
    return plan->is_blocks ? floor(datum / level + 0.5) * level : datum;
}

static bool plan_rules(holm_scatter *scatter, const holm_scatter_rules *rules, holm_error *error) {
    const holm_terrain *terrain = scatter->info.terrain;
    uint64_t random = rules->seed;
    scatter->water_level = holm_water_level(terrain);
    scatter->biome_datum = find_biome_datum(terrain);
    scatter->rule_count = rules->rule_count;
    for (int i = 0; i < rules->rule_count; i++) {
        const holm_scatter_rule *given = &rules->rules[i];
        rule_plan *rule = &scatter->rules[i];
        *rule =
            (rule_plan){.seed = next_random(&random), .is_fishing = is_fishing(given), .index = i};
        plan_lattice(given, rule);
        plan_tests(scatter, given, rule);
        plan_kinds(scatter, given, rule);
        if (!plan_home(&terrain->grid, rule, error))
            return false;
        scatter->info.reach = max_double(rule->shore, scatter->info.reach);
        scatter->info.density += 1 / (rule->pitch * rule->pitch);
    }
    return true;
}

holm_scatter *holm_create_scatter(const holm_terrain *terrain, const holm_scatter_rules *rules,
                                  holm_error *error) {
    holm_scatter_rules own;
    if (!(rules ? holm_check_rules(terrain, rules, error)
                : holm_scatter_rules_of(terrain, &own, error)))
        return NULL;
    holm_heap heap = heap_beside(terrain);
    holm_scatter *scatter = holm_allocate_zeroed(&heap, sizeof *scatter, error);
    if (!scatter)
        return NULL;
    scatter->heap = heap;
    scatter->info.terrain = terrain;
    if (plan_rules(scatter, rules ? rules : &own, error))
        return scatter;
    holm_destroy_scatter(scatter);
    return NULL;
}

void holm_destroy_scatter(holm_scatter *scatter) {
    if (!scatter)
        return;
    holm_heap heap = scatter->heap;
    holm_release(&heap, scatter, sizeof *scatter);
}

holm_scatter_info holm_describe_scatter(const holm_scatter *scatter) {
    return scatter ? scatter->info : (holm_scatter_info){0};
}

const char *holm_kind_name(const holm_scatter *scatter, int kind) {
    return scatter && kind >= 0 && kind < scatter->info.kind_count ? scatter->names[kind] : NULL;
}

bool holm_find_site(const holm_scatter *scatter, uint64_t id, named_site *site) {
    const uint64_t site_mask = (1u << SITE_BITS) - 1;
    const holm_terrain *terrain = scatter->info.terrain;
    if (id >> RULE_SHIFT >= (uint64_t)scatter->rule_count)
        return false;
    const rule_plan *rule = site->rule = &scatter->rules[id >> RULE_SHIFT];
    id ^= rule->id_mask;
    site->block =
        (site_block){rule->home_column + (int64_t)(id & site_mask) - FARTHEST_SITE,
                     rule->home_row + (int64_t)(id >> SITE_BITS & site_mask) - FARTHEST_SITE, 1, 1};
    spot at;
    if (!DISPATCH(terrain->cpu, holm_pick_sites)(rule, site->block, &site->pick) ||
        !find_spot(&terrain->grid, all_cells(terrain),
                   place_on_lattice(rule, site->block.column, site->pick.x),
                   place_on_lattice(rule, site->block.row, site->pick.z), &at))
        return false;
    site->column = at.column;
    site->row = at.row;
    return true;
}
