/* Rules as the bytes of a section; docs/scatter.md describes them. */
#include "base/bytes.h"
#include "base/error.h"
#include "scatter/members.h"
#include "scatter/plan.h"
#include "scatter/rules.h"
#include "terrain/removed.h"
#include "terrain/sections.h"

#include <inttypes.h>

/* Of these bytes, and of the objects that they give. A later version has to keep this one's
 * results, for its sections and for terrains that have none. */
enum { SCATTER_VERSION = 1 };

static void put_numbers(byte_writer *out, const rule_number *number, const void *owner) {
    for (; number->name[0]; number++) {
        double value = *number_in(owner, number) + 0.0; /* −0 would hash differently */
        put_bytes(out, &value, sizeof value);
    }
}

static void take_numbers(byte_reader *in, const rule_number *number, void *owner) {
    for (; number->name[0]; number++)
        *number_in(owner, number) = take_double(in);
}

static void put_rules(byte_writer *out, const holm_scatter_rules *rules) {
    put_uint(out, SCATTER_VERSION, sizeof(uint32_t));
    put_uint(out, rules->seed, sizeof rules->seed);
    put_uint(out, (uint64_t)rules->rule_count, 1);
    for (const holm_scatter_rule *rule = rules->rules; rule < rules->rules + rules->rule_count;
         rule++) {
        put_uint(out, (uint64_t)rule->kind_count, 1);
        for (int i = 0; i < rule->kind_count; i++) {
            put_name(out, rule->kinds[i].name);
            put_numbers(out, KIND_NUMBERS, &rule->kinds[i]);
        }
        put_numbers(out, RULE_NUMBERS, rule);
        put_uint(out, rule->biomes, sizeof rule->biomes);
        put_uint(out, rule->materials, sizeof rule->materials);
    }
}

/* The counts are still to check. */
static void take_rules(byte_reader *in, holm_scatter_rules *rules) {
    rules->seed = take_uint(in, sizeof rules->seed);
    rules->rule_count = (int)take_uint(in, 1);
    for (int n = 0; n < min_int(rules->rule_count, HOLM_MAX_SCATTER_RULES); n++) {
        holm_scatter_rule *rule = &rules->rules[n];
        rule->kind_count = (int)take_uint(in, 1);
        for (int i = 0; i < min_int(rule->kind_count, HOLM_MAX_RULE_KINDS); i++) {
            take_name(in, rule->kinds[i].name, HOLM_NAME_SIZE);
            take_numbers(in, KIND_NUMBERS, &rule->kinds[i]);
        }
        take_numbers(in, RULE_NUMBERS, rule);
        rule->biomes = take_uint(in, sizeof rule->biomes);
        rule->materials = take_uint(in, sizeof rule->materials);
    }
}

bool holm_scatter_rules_of(const holm_terrain *terrain, holm_scatter_rules *rules,
                           holm_error *error) {
    if (!terrain || !rules)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the rules are NULL");
    size_t size;
    const uint8_t *bytes = holm_section(terrain, SCATTER_SECTION, &size);
    if (!bytes) {
        holm_make_default_rules(terrain, rules);
        return true;
    }
    byte_reader in = {bytes, bytes + size, false};
    uint64_t version = take_uint(&in, sizeof(uint32_t));
    if (version > SCATTER_VERSION)
        return FAIL(
            error, HOLM_ERROR_VERSION,
            "its scatter rules are of version %lu, and this Holm knows up to %d; update Holm",
            (unsigned long)version, SCATTER_VERSION);
    holm_scatter_rules kept = {0};
    holm_error cause = {.message = "they are cut short or altered"};
    take_rules(&in, &kept);
    if (!version || in.failed || bytes_left(&in) || !holm_check_rules(terrain, &kept, &cause))
        return FAIL(error, HOLM_ERROR_FORMAT, "its scatter rules: %s", cause.message);
    *rules = kept;
    return true;
}

static bool check_removed(const holm_scatter *scatter, holm_error *error) {
    const record_list *removed = &scatter->info.terrain->lists[REMOVED_RECORDS];
    for (size_t i = 0; i < removed->count; i++) {
        const record_head *each = record_at(removed, i);
        named_site site;
        if (!holm_find_site(scatter, each->id, &site) || !holds(each->reach, site.column, site.row))
            return FAIL(
                error, HOLM_ERROR_CONFLICT,
                "these rules have no place for the removed object %016" PRIx64
                "; restore it first, or keep the seed and its rule's density, spacing and clusters",
                each->id);
    }
    return true;
}

bool holm_keep_scatter_rules(holm_terrain *terrain, const holm_scatter_rules *rules,
                             holm_error *error) {
    holm_scatter *scatter =
        holm_check_rules(terrain, rules, error) ? holm_create_scatter(terrain, rules, error) : NULL;
    bool ok = scatter && check_removed(scatter, error);
    holm_destroy_scatter(scatter);
    if (!ok)
        return false;
    /* No member takes more bytes here than in the struct. */
    uint8_t bytes[sizeof(uint32_t) + sizeof *rules];
    byte_writer out = {bytes};
    put_rules(&out, rules);
    return holm_put_section(terrain, SCATTER_SECTION, bytes, (size_t)(out.at - bytes), error);
}
