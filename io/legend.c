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
        if (!read_meaning(&legend->table, value, &meaning, error))
            return holm_name_place(error, "tile \"%.20s\"", key);
    }
    return true;
}

bool holm_read_legend(const char *path, holm_heap *heap, cell_legend *legend, holm_error *error) {
    *legend = (cell_legend){holm_default_legend(), path ? holm_load_json(path, heap, error) : NULL};
    return !path || (legend->json && read_members(legend->json, &legend->legend, error));
}

static json_t *find_in_ranges(json_t *tiles, uint32_t number) {
    const char *key;
    json_t *value;
    json_object_foreach(tiles, key, value) {
        char *end;
        unsigned long long first = strtoull(key, &end, 10);
        if (*end == '-' && first <= number && number <= strtoull(end + 1, &end, 10) && !*end)
            return value;
    }
    return NULL;
}

bool holm_find_tile(const cell_legend *legend, uint32_t number, const char *class_name,
                    tile_meaning *meaning) {
    json_t *tiles = json_object_get(legend->json, "tiles");
    char key[16];
    snprintf(key, sizeof key, "%lu", (unsigned long)number);
    json_t *value = json_object_get(tiles, key);
    value = value ? value : find_in_ranges(tiles, number);
    value = value || !class_name ? value : json_object_get(tiles, class_name);
    if (value)
        return read_meaning(&legend->legend.table, value, meaning, NULL);
    int kind = class_name ? find_kind(&legend->legend.table, class_name) : -1;
    *meaning = (tile_meaning){true, {(uint8_t)kind, .variant = HOLM_ANY_VARIANT}};
    return kind >= 0;
}
