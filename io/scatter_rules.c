/* Scatter's rules in JSON; docs/scatter.md describes them. */
#include "holm/generate.h"
#include "holm/scatter_file.h"
#include "json.h"
#include "scatter/members.h"

#include <string.h>

/* Past it, two numbers in JSON can read as the same. */
static const int64_t LARGEST_SEED = (INT64_C(1) << 53) - 1;

/* A band is open at an end that it leaves out, and a range needs both. Gives the next number. */
static const rule_number *get_group(json_reader *in, const rule_number *first, void *owner) {
    json_t *object = holm_get_object(in, first->group, OPTIONAL);
    const rule_number *end = first;
    while (!strcmp(end->group, first->group))
        end++;
    if (!object)
        return end;
    json_reader group = holm_read_object(object, in->error);
    bool is_band = isinf(first->least);
    *number_in(owner, first) = -INFINITY;
    *number_in(owner, first + 1) = INFINITY;
    for (const rule_number *each = first; each < end; each++)
        holm_get_number(&group, each->name, is_band ? OPTIONAL : REQUIRED, number_in(owner, each));
    if (!holm_end_object(&group))
        in->failed = !holm_name_place(in->error, "%s", first->group);
    /* Zeros would mean any, so the end moves by too little to see. */
    if (*number_in(owner, first) == 0 && *number_in(owner, first + 1) == 0)
        *number_in(owner, first + 1) = 1e-300;
    return end;
}

static void get_numbers(json_reader *in, const rule_number *number, void *owner) {
    while (number->name[0]) {
        if (number->group[0]) {
            number = get_group(in, number, owner);
        } else {
            holm_get_number(in, number->name, OPTIONAL, number_in(owner, number));
            number++;
        }
    }
}

/* A name alone stands for an object with just that. */
static bool read_kind(json_t *given, holm_scatter_kind *kind, holm_error *error) {
    json_t *object = json_is_string(given) ? json_pack("{sO}", "name", given) : json_incref(given);
    json_reader in = holm_read_object(object, error);
    kind->weight = 1;
    holm_get_name(&in, "name", REQUIRED, kind->name);
    get_numbers(&in, KIND_NUMBERS, kind);
    if (kind->weight == 0)
        holm_fail_json(&in, "\"weight\" must be above 0; leave the kind out instead");
    bool ok = holm_end_object(&in);
    json_decref(object);
    return ok;
}

typedef const char *name_lookup(const holm_terrain *terrain, int index);

static const char *biome_name(const holm_terrain *terrain, int index) {
    const holm_recipe *recipe = holm_recipe_of(terrain, NULL);
    return recipe && index < recipe->biome_count ? recipe->biomes[index].name : NULL;
}

static uint64_t get_bits(json_reader *in, const char *member, const holm_terrain *terrain,
                         name_lookup *name_of) {
    const json_t *list = holm_get_list(in, member, OPTIONAL);
    uint64_t bits = 0;
    for (size_t i = 0; i < json_array_size(list) && !in->failed; i++) {
        const char *wanted = json_string_value(json_array_get(list, i)), *name;
        uint64_t found = 0;
        for (int index = 0; wanted && (name = name_of(terrain, index)); index++)
            found |= (uint64_t)!strcmp(name, wanted) << index;
        if (!wanted)
            holm_fail_json(in, "\"%s\" must be a list of names", member);
        else if (!found)
            holm_fail_json(in, "\"%s\": there is no \"%.40s\" in this terrain", member, wanted);
        bits |= found;
    }
    if (list && !bits)
        holm_fail_json(in, "\"%s\" is empty; leave it out to mean any", member);
    return bits;
}

static int count_items(json_reader *in, const char *name, const json_t *list, int room) {
    if (json_array_size(list) > (size_t)room)
        holm_fail_json(in, "\"%s\" has %zu entries; the limit is %d", name, json_array_size(list),
                       room);
    return in->failed ? 0 : (int)json_array_size(list);
}

static bool read_rule(json_t *object, const holm_terrain *terrain, holm_scatter_rule *rule,
                      holm_error *error) {
    json_reader in = holm_read_object(object, error);
    const json_t *kinds = holm_get_list(&in, "kinds", REQUIRED);
    *rule =
        (holm_scatter_rule){.kind_count = count_items(&in, "kinds", kinds, HOLM_MAX_RULE_KINDS)};
    for (int i = 0; i < rule->kind_count; i++) {
        if (!read_kind(json_array_get(kinds, (size_t)i), &rule->kinds[i], error))
            return holm_name_place(error, "kinds[%d]", i);
    }
    rule->density = NAN;
    get_numbers(&in, RULE_NUMBERS, rule);
    if (rule->density == 0)
        holm_fail_json(&in, "\"density\" must be above 0; leave it out for as many as fit");
    rule->density = isnan(rule->density) ? 0 : rule->density;
    rule->biomes = get_bits(&in, "biomes", terrain, biome_name);
    rule->materials = get_bits(&in, "materials", terrain, holm_material_name);
    return holm_end_object(&in);
}

/* The rules come as the terrain's own. */
static bool read_top(json_t *json, const holm_terrain *terrain, holm_scatter_rules *rules,
                     holm_error *error) {
    json_reader in = holm_read_object(json, error);
    int64_t seed;
    bool adds_to_own = false;
    if (holm_get_whole(&in, "seed", OPTIONAL, 0, LARGEST_SEED, &seed))
        rules->seed = (uint64_t)seed;
    holm_get_flag(&in, "adds_to_own", &adds_to_own);
    rules->rule_count = adds_to_own ? rules->rule_count : 0;
    const json_t *list = holm_get_list(&in, "rules", REQUIRED);
    int count = count_items(&in, "rules", list, HOLM_MAX_SCATTER_RULES - rules->rule_count);
    for (int i = 0; i < count; i++) {
        if (!read_rule(json_array_get(list, (size_t)i), terrain, &rules->rules[rules->rule_count++],
                       error))
            return holm_name_place(error, "rules[%d]", i);
    }
    /* Making a scatter is what checks them. */
    holm_scatter *scatter =
        holm_end_object(&in) ? holm_create_scatter(terrain, rules, error) : NULL;
    bool ok = scatter != NULL;
    holm_destroy_scatter(scatter);
    return ok;
}

bool holm_read_scatter_rules(const char *path, const holm_terrain *terrain, const holm_host *host,
                             holm_scatter_rules *rules, holm_error *error) {
    if (!path || !rules)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the path or the rules are NULL");
    holm_heap heap;
    holm_scatter_rules read;
    if (!holm_heap_init(&heap, host ? host : &(holm_host){0}, error) ||
        !holm_scatter_rules_of(terrain, &read, error))
        return false;
    json_t *json = holm_load_json(path, &heap, error);
    bool ok = json && read_top(json, terrain, &read, error);
    json_decref(json);
    if (ok)
        *rules = read;
    else
        holm_name_file(error, path);
    return ok;
}
