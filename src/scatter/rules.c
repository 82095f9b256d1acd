/* Whether rules can be used on a terrain. */
#include "scatter/rules.h"

#include "base/error.h"
#include "base/text.h"
#include "generate/plan.h"
#include "scatter/members.h"

#include <stdio.h>

static const double SMALLEST_SCALE = 1e-3;

static bool fail_in(holm_error *error, const char *list, int index) {
    char place[32];
    snprintf(place, sizeof place, "%s[%d]", list, index);
    holm_name_file(error, place);
    return false;
}

static bool check_numbers(const rule_number *number, const void *owner, holm_error *error) {
    for (; number->name[0]; number++) {
        double value = *number_in(owner, number);
        if (!(value >= number->least && value <= number->most))
            return FAIL(error, HOLM_ERROR_ARGUMENT, "%s%s%s is %g; it must be from %g to %g",
                        number->group, number->group[0] ? ": " : "", number->name, value,
                        number->least, number->most);
        if (!strcmp(number->name, "high") && value < *number_in(owner, number - 1))
            return FAIL(error, HOLM_ERROR_ARGUMENT, "%s: low is %g, above high at %g",
                        number->group, *number_in(owner, number - 1), value);
    }
    return true;
}

static bool check_count(const char *list, int count, int most, holm_error *error) {
    return (count >= 0 && count <= most) ||
           FAIL(error, HOLM_ERROR_LIMIT, "the count of %s is %d; it must be from 0 to %d", list,
                count, most);
}

static bool check_kind(const holm_scatter_rule *rule, const holm_scatter_kind *kind,
                       holm_error *error) {
    if (!holm_is_name(kind->name))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "its name must be 1 to %d bytes of UTF-8 with no control characters",
                    HOLM_NAME_SIZE - 1);
    if (rule->kind_count > 1 && !strcmp(kind->name, HOLM_FISHING))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "\"%s\" needs a rule to itself", HOLM_FISHING);
    return check_numbers(KIND_NUMBERS, kind, error);
}

static bool check_bits(const holm_terrain *terrain, const holm_scatter_rule *rule,
                       holm_error *error) {
    const recipe_plan *plan = terrain->plan;
    if (rule->biomes >> (plan ? plan->recipe.biome_count : 0))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "it names a biome that the terrain lacks");
    for (uint64_t left = rule->materials; left; left &= left - 1) {
        if (!holm_material_name(terrain, lowest_bit(left)))
            return FAIL(error, HOLM_ERROR_ARGUMENT, "it names material %d, which the terrain lacks",
                        lowest_bit(left));
    }
    return true;
}

static bool check_rule(const holm_terrain *terrain, const holm_scatter_rule *rule,
                       holm_error *error) {
    if (!check_count("kinds", rule->kind_count, HOLM_MAX_RULE_KINDS, error) ||
        !check_numbers(RULE_NUMBERS, rule, error))
        return false;
    if (!rule->kind_count)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "it needs a kind");
    for (int i = 0; i < rule->kind_count; i++) {
        if (!check_kind(rule, &rule->kinds[i], error))
            return fail_in(error, "kinds", i);
    }
    if (rule->density == 0 && rule->spacing == 0 && !is_fishing(rule))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "it needs a density or a spacing");
    if (rule->scale.high > 0 && rule->scale.low < SMALLEST_SCALE)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "scale: low is %g; it must be at least %g",
                    rule->scale.low, SMALLEST_SCALE);
    return check_bits(terrain, rule, error);
}

bool holm_check_rules(const holm_terrain *terrain, const holm_scatter_rules *rules,
                      holm_error *error) {
    if (!terrain || !rules)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the rules are NULL");
    if (!check_count("rules", rules->rule_count, HOLM_MAX_SCATTER_RULES, error))
        return false;
    for (int i = 0; i < rules->rule_count; i++) {
        if (!check_rule(terrain, &rules->rules[i], error))
            return fail_in(error, "rules", i);
    }
    return true;
}
