/* A legend in JSON; docs/cell-maps.md describes it. */
#include "base/text.h"
#include "cell_import.h"

#include <stdlib.h>
#include <string.h>

static int find_kind(const holm_cell_table *table, const char *name) {
    int kind = table->count - 1;
    while (kind >= 0 && strcmp(table->kinds[kind].name, name) != 0)
        kind--;
    return kind;
}

/* A kind's name, an object, or null for nothing. */
static bool read_meaning(const holm_cell_table *table, json_t *value, tile_meaning *meaning,
                         holm_error *error) {
    *meaning = (tile_meaning){.cell.variant = HOLM_ANY_VARIANT};
    const char *name = json_string_value(value);
    int64_t variant = HOLM_ANY_VARIANT;
    if (!name && !json_is_null(value)) {
        json_reader in = holm_read_object(value, error);
        name = holm_get_text(&in, "kind", OPTIONAL);
        holm_get_whole(&in, "variant", OPTIONAL, 0, HOLM_MAX_VARIANTS - 1, &variant);
        holm_get_flag(&in, "portal", &meaning->cell.has_portal);
        holm_get_flag(&in, "hole", &meaning->cell.is_hole);
        if (!holm_end_object(&in))
            return false;
    }
    int kind = name ? find_kind(table, name) : 0;
    if (kind < 0)
        return FAIL(error, HOLM_ERROR_FORMAT, "there is no kind \"%.40s\"", name);
    meaning->has_kind = name != NULL;
    meaning->cell.kind = (uint8_t)kind;
    meaning->cell.variant = (uint8_t)variant;
    return variant == HOLM_ANY_VARIANT || variant < table->kinds[kind].variant_count ||
           FAIL(error, HOLM_ERROR_FORMAT, "\"%s\" has no variant %d", table->kinds[kind].name,
                (int)variant);
}

static bool read_kind(json_t *object, holm_cell_kind *kind, holm_error *error) {
    json_reader in = holm_read_object(object, error);
    *kind = (holm_cell_kind){.variant_count = 1};
    holm_get_name(&in, "name", REQUIRED, kind->name);
    holm_get_colour(&in, "colour", REQUIRED, &kind->colours[0]);
    json_t *variants = holm_get_list(&in, "variants", OPTIONAL);
    for (size_t i = 0; !in.failed && i < json_array_size(variants); i++) {
        if (kind->variant_count == HOLM_MAX_VARIANTS ||
            !holm_as_colour(json_array_get(variants, i), &kind->colours[kind->variant_count++]))
            holm_fail_json(&in, "\"variants\" must be up to %d colours such as \"6fae4f\"",
                           HOLM_MAX_VARIANTS - 1);
    }
    holm_get_flag(&in, "sunken", &kind->is_sunken);
    holm_get_flag(&in, "blocks_walking", &kind->blocks_walking);
    kind->prop = (holm_cell_prop)holm_get_choice(&in, "prop", OPTIONAL,
                                                 "none|mountain|volcano|wall|soft_block|portal", 0);
    return holm_end_object(&in);
}

/* They replace the default table, and its characters with it. */
static bool read_kinds(json_t *kinds, holm_legend *legend, holm_error *error) {
    size_t count = json_array_size(kinds);
    if (count < 1 || count > HOLM_MAX_KINDS)
        return FAIL(error, HOLM_ERROR_LIMIT, "%zu kinds; a cell map has from 1 to %d", count,
                    HOLM_MAX_KINDS);
    holm_cell_table *table = &legend->table;
    legend->symbol_count = 0;
    for (table->count = 0; (size_t)table->count < count; table->count++) {
        holm_cell_kind *kind = &table->kinds[table->count];
        if (!read_kind(json_array_get(kinds, (size_t)table->count), kind, error) ||
            !(find_kind(table, kind->name) < 0 ||
              FAIL(error, HOLM_ERROR_FORMAT, "its name is used twice")))
            return holm_name_place(error, "kind %d", table->count + 1);
    }
    return true;
}

static bool add_symbol(holm_legend *legend, const char *key, json_t *value, holm_error *error) {
    uint32_t character;
    tile_meaning meaning;
    int size = holm_take_character(key, (int)strlen(key), &character);
    if (!size || key[size])
        return FAIL(error, HOLM_ERROR_FORMAT, "a symbol is one character");
    if (legend->symbol_count == HOLM_MAX_SYMBOLS)
        return FAIL(error, HOLM_ERROR_LIMIT, "a legend has at most %d symbols", HOLM_MAX_SYMBOLS);
    if (!read_meaning(&legend->table, value, &meaning, error))
        return false;
    meaning.cell.is_hole |= json_is_null(value);
    legend->symbols[legend->symbol_count].character = character;
    legend->symbols[legend->symbol_count++].cell = meaning.cell;
    return true;
}

/* A key of `tiles`. It is a class if the range is empty. */
typedef struct {
    int64_t first, end;
} tile_range;

/* What has only digits and marks must be a number or a range, or it would silently match nothing.
 */
static bool read_range(const char *key, tile_range *range, holm_error *error) {
    *range = (tile_range){0, 0};
    if (key[strspn(key, "0123456789 -,.")] || !strpbrk(key, "0123456789"))
        return true;
    char *at;
    long long first = strtoll(key, &at, 10), last = first;
    at += strspn(at, " ");
    if (*at == '-')
        last = strtoll(at + 1, &at, 10);
    if (at[strspn(at, " ")] || first < 0 || last < first || last > UINT32_MAX)
        return FAIL(error, HOLM_ERROR_FORMAT,
                    "it must be a tile's number, or a rising range such as \"2-3\"");
    *range = (tile_range){first, last + 1};
    return true;
}

static bool read_members(json_t *json, holm_legend *legend, holm_error *error) {
    json_reader in = holm_read_object(json, error);
    json_t *kinds = holm_get_list(&in, "kinds", OPTIONAL), *value;
    json_t *symbols = holm_get_object(&in, "symbols", OPTIONAL),
           *tiles = holm_get_object(&in, "tiles", OPTIONAL);
    if (!holm_end_object(&in) || (kinds && !read_kinds(kinds, legend, error)))
        return false;
    const char *key;
    json_object_foreach(symbols, key, value) {
        if (!add_symbol(legend, key, value, error))
            return holm_name_place(error, "symbol \"%.20s\"", key);
    }
    json_object_foreach(tiles, key, value) {
        tile_meaning meaning;
        tile_range range;
        if (!read_range(key, &range, error) ||
            !read_meaning(&legend->table, value, &meaning, error))
            return holm_name_place(error, "tile \"%.20s\"", key);
    }
    return true;
}

bool holm_read_legend(const char *path, holm_heap *heap, cell_legend *legend, holm_error *error) {
    *legend = (cell_legend){holm_default_legend(), path ? holm_load_json(path, heap, error) : NULL};
    return !path || (legend->json && read_members(legend->json, &legend->legend, error));
}

typedef struct {
    tile_range range;
    int64_t rank; /* the lowest wins: a range's width, and after them the classes in order */
    tile_meaning meaning;
    const char *key;
} tile_rule;

/* It runs to the next one's first number. */
typedef struct {
    int64_t first, rank; /* the rank is 0 if it has no meaning */
    tile_meaning meaning;
    const char *key, *rival; /* of the rule that won, and of any with the same rank */
} tile_span;

static bool add_rule(holm_list *rules, holm_heap *heap, tile_rule rule, holm_error *error) {
    tile_rule *added = holm_insert(rules, heap, sizeof rule, rules->count, error);
    if (added)
        *added = rule;
    return added != NULL;
}

static bool find_class(const cell_legend *legend, const char *name, tile_meaning *meaning) {
    json_t *value = json_object_get(json_object_get(legend->json, "tiles"), name);
    if (value)
        return read_meaning(&legend->legend.table, value, meaning, NULL);
    int kind = find_kind(&legend->legend.table, name);
    *meaning = (tile_meaning){true, {(uint8_t)kind, .variant = HOLM_ANY_VARIANT}};
    return kind >= 0;
}

/* Only a tileset that is embedded in the map has classes to find. */
static bool list_classes(const cell_legend *legend, json_t *map, holm_heap *heap, holm_list *rules,
                         holm_error *error) {
    size_t i, k;
    json_t *tileset, *tile;
    json_array_foreach(json_object_get(map, "tilesets"), i, tileset) {
        json_array_foreach(json_object_get(tileset, "tiles"), k, tile) {
            double number = json_real_value(json_object_get(tileset, "firstgid")) +
                            json_real_value(json_object_get(tile, "id"));
            json_t *name = json_object_get(tile, json_object_get(tile, "class") ? "class" : "type");
            tile_rule rule = {.rank = 2 * (int64_t)UINT32_MAX + (int64_t)rules->count};
            if (!(number >= 0 && number <= UINT32_MAX) || !json_is_string(name) ||
                !find_class(legend, json_string_value(name), &rule.meaning))
                continue;
            rule.range = (tile_range){(int64_t)number, (int64_t)number + 1};
            if (!add_rule(rules, heap, rule, error))
                return false;
        }
    }
    return true;
}

static bool list_ranges(const cell_legend *legend, holm_heap *heap, holm_list *rules,
                        holm_error *error) {
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(legend->json, "tiles"), key, value) {
        tile_rule rule = {.key = key};
        if (!read_range(key, &rule.range, error) ||
            !read_meaning(&legend->legend.table, value, &rule.meaning, error))
            return false;
        rule.rank = rule.range.end - rule.range.first;
        if (rule.rank && !add_rule(rules, heap, rule, error))
            return false;
    }
    return true;
}

static int compare_spans(const void *a, const void *b) {
    int64_t gap = ((const tile_span *)a)->first - ((const tile_span *)b)->first;
    return (gap > 0) - (gap < 0);
}

/* The last that starts at or before the number. */
static tile_span *span_of(const holm_list *table, int64_t number) {
    tile_span *span = table->items;
    for (size_t count = table->count; count > 1; count -= count / 2)
        span += span[count / 2].first <= number ? count / 2 : 0;
    return span;
}

/* Cuts the numbers, from 0, wherever a rule starts or ends. */
static bool cut_spans(const tile_rule *rules, size_t count, holm_heap *heap, holm_list *table,
                      holm_error *error) {
    tile_span *spans = holm_reserve(table, heap, sizeof *spans, 2 * count + 1, error);
    if (!spans)
        return false;
    spans[2 * count] = (tile_span){0};
    for (size_t i = 0; i < count; i++) {
        spans[2 * i] = (tile_span){.first = rules[i].range.first};
        spans[2 * i + 1] = (tile_span){.first = rules[i].range.end};
    }
    qsort(spans, 2 * count + 1, sizeof *spans, compare_spans);
    for (size_t i = 0; i <= 2 * count; i++) {
        if (!i || spans[i].first != spans[table->count - 1].first)
            spans[table->count++] = spans[i];
    }
    return true;
}

static void apply_rule(const holm_list *table, const tile_rule *rule) {
    for (tile_span *span = span_of(table, rule->range.first); span->first < rule->range.end;
         span++) {
        if (!span->rank || rule->rank < span->rank)
            *span = (tile_span){span->first, rule->rank, rule->meaning, rule->key, NULL};
        else if (rule->rank == span->rank)
            span->rival = rule->key;
    }
}

bool holm_make_tile_table(const cell_legend *legend, json_t *map, holm_heap *heap, holm_list *table,
                          holm_error *error) {
    holm_list rules = {0};
    bool ok = list_ranges(legend, heap, &rules, error) &&
              list_classes(legend, map, heap, &rules, error) &&
              cut_spans(rules.items, rules.count, heap, table, error);
    for (size_t i = 0; ok && i < rules.count; i++)
        apply_rule(table, (tile_rule *)rules.items + i);
    holm_release_list(&rules, heap);
    for (size_t i = 0; ok && i < table->count; i++) {
        const tile_span *span = (tile_span *)table->items + i;
        ok =
            !span->rival ||
            FAIL(
                error, HOLM_ERROR_FORMAT,
                "the legend's \"%.24s\" and \"%.24s\" both hold tile %lld, and neither is narrower",
                span->key, span->rival, (long long)span->first);
    }
    return ok;
}

const tile_meaning *holm_meaning_of_tile(const holm_list *table, uint32_t number) {
    const tile_span *span = span_of(table, number);
    return span->rank ? &span->meaning : NULL;
}
