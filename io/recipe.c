/* A recipe in JSON; docs/generating.md describes it. */
#include "generate/members.h"
#include "holm/recipe_file.h"
#include "json.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_CELLS = 1024, NO_LAYER = -1 };

typedef struct {
    holm_recipe recipe;
    holm_recipe preset; /* that it started as */
    holm_error *error;
} recipe_reader;

static int find_layer(const holm_recipe *recipe, const char *name) {
    int layer = recipe->layer_count - 1;
    while (layer >= 0 && strcmp(recipe->layers[layer].name, name) != 0)
        layer--;
    return layer;
}

static void get_layer(json_reader *in, const holm_recipe *recipe, const char *member, int *layer) {
    const char *name = holm_get_text(in, member, OPTIONAL);
    if (name && (*layer = find_layer(recipe, name)) == NO_LAYER)
        holm_fail_json(in, "\"%s\": there is no layer \"%.40s\"; add it to \"layers\"", member,
                       name);
}

/* Layers are added to the preset's, since its biomes use them. One of the same name is changed. */
static holm_layer *start_layer(holm_recipe *recipe, const char *name, holm_error *error) {
    int layer = find_layer(recipe, name);
    if (layer != NO_LAYER)
        return &recipe->layers[layer];
    if (recipe->layer_count == HOLM_MAX_LAYERS) {
        holm_set_error(error, HOLM_ERROR_LIMIT, "a terrain has at most %d layers", HOLM_MAX_LAYERS);
        return NULL;
    }
    holm_layer *added = &recipe->layers[recipe->layer_count++];
    *added = (holm_layer){.colour = 0};
    snprintf(added->name, sizeof added->name, "%s", name);
    for (int i = 0; i < HOLM_MAX_LAYERS; i++) {
        if (!strcmp(holm_default_layer(i).name, name))
            *added = holm_default_layer(i);
    }
    return added;
}

static holm_biome start_biome(const holm_recipe *preset, const char *name) {
    for (int i = 0; i < preset->biome_count; i++) {
        if (!strcmp(preset->biomes[i].name, name))
            return preset->biomes[i];
    }
    return (holm_biome){.ground = NO_LAYER, .cliff = find_layer(preset, "stone")};
}

static bool read_group(recipe_reader *reader, const recipe_member *table, json_t *object,
                       void *owner);

static bool read_layer(recipe_reader *reader, json_t *object, const char *name) {
    holm_layer *layer = start_layer(&reader->recipe, name, reader->error);
    return layer && read_group(reader, LAYER_MEMBERS, object, layer) &&
           (layer->colour || FAIL(reader->error, HOLM_ERROR_FORMAT, "it needs a \"colour\""));
}

/* A biome that names no ground gets a layer of its own. */
static bool read_biome(recipe_reader *reader, json_t *object, const char *name, holm_biome *biome) {
    *biome = start_biome(&reader->preset, name);
    if (!read_group(reader, BIOME_MEMBERS, object, biome))
        return false;
    if (biome->ground != NO_LAYER)
        return true;
    const holm_layer *own = start_layer(&reader->recipe, name, reader->error);
    biome->ground = find_layer(&reader->recipe, name);
    return own && (own->colour || biome->colour ||
                   FAIL(reader->error, HOLM_ERROR_FORMAT, "it needs a \"colour\" or a \"ground\""));
}

static bool read_item(recipe_reader *reader, const recipe_member *list, json_t *object,
                      void *item) {
    const char *name = json_string_value(json_object_get(object, "name"));
    if (list->members == LAYER_MEMBERS)
        return read_layer(reader, object, name ? name : "");
    if (list->members == BIOME_MEMBERS)
        return read_biome(reader, object, name ? name : "", item);
    memset(item, 0, list->item_size);
    return read_group(reader, list->members, object, item);
}

static void get_items(recipe_reader *reader, json_reader *in, const recipe_member *list,
                      void *owner) {
    json_t *items = holm_get_list(in, list->name, OPTIONAL);
    size_t count = json_array_size(items);
    if ((double)count > list->most)
        holm_fail_json(in, "\"%s\" has %zu entries; the limit is %g", list->name, count,
                       list->most);
    for (int i = 0; !in->failed && (size_t)i < count; i++) {
        if (!read_item(reader, list, json_array_get(items, (size_t)i), item_in(owner, list, i)))
            in->failed = !holm_name_place(in->error, "%s[%d]", list->name, i);
    }
    if (items && !in->failed && list->members != LAYER_MEMBERS)
        *count_in(owner, list) = (int)count;
}

static void get_member(recipe_reader *reader, json_reader *in, const recipe_member *member,
                       void *owner) {
    void *value = member_in(owner, member);
    const char *name = member->name;
    int64_t whole;
    json_t *group;
    switch (member->kind) {
    case NUMBER_MEMBER:
        holm_get_number(in, name, OPTIONAL, value);
        break;
    case WHOLE_MEMBER:
        if (holm_get_whole(in, name, OPTIONAL, (int)member->least, (int)member->most, &whole))
            *(int *)value = (int)whole;
        break;
    case FLAG_MEMBER:
        holm_get_flag(in, name, value);
        break;
    case NAME_MEMBER:
        holm_get_name(in, name, REQUIRED, value);
        break;
    case COLOUR_MEMBER:
        /* 0 would mean the default, so black is made the next darkest. */
        if (holm_get_colour(in, name, OPTIONAL, value) && !*(uint32_t *)value)
            *(uint32_t *)value = 1;
        break;
    case LAYER_MEMBER:
        get_layer(in, &reader->recipe, name, value);
        break;
    case GROUP_MEMBER:
        group = holm_get_object(in, name, OPTIONAL);
        if (group && !read_group(reader, member->members, group, value))
            in->failed = !holm_name_place(in->error, "%s", name);
        break;
    case LIST_MEMBER:
        get_items(reader, in, member, owner);
    }
}

static bool get_members(recipe_reader *reader, json_reader *in, const recipe_member *member,
                        void *owner) {
    for (; member->name; member++)
        get_member(reader, in, member, owner);
    return holm_end_object(in);
}

static bool read_group(recipe_reader *reader, const recipe_member *table, json_t *object,
                       void *owner) {
    /* A band is given whole, and is open at an end that it leaves out. */
    if (table == BAND_MEMBERS)
        *(holm_band *)owner = (holm_band){.low = -INFINITY, .high = INFINITY};
    json_reader in = holm_read_object(object, reader->error);
    return get_members(reader, &in, table, owner);
}

static bool read_top(recipe_reader *reader, json_t *json, const holm_recipe_file_def *def) {
    json_reader in = holm_read_object(json, reader->error);
    const char *preset = holm_get_text(&in, "preset", OPTIONAL);
    preset = preset ? preset : def->preset;
    double spacing = json_number_value(json_object_get(json, "spacing"));
    double width = (def->cells ? def->cells : DEFAULT_CELLS) * (spacing > 0 ? spacing : 1);
    if (in.failed || !holm_preset(preset ? preset : "island", width, &reader->preset, in.error))
        return false;
    reader->recipe = reader->preset;
    return get_members(reader, &in, RECIPE_MEMBERS, &reader->recipe);
}

bool holm_read_recipe(const char *path, const holm_recipe_file_def *def, holm_recipe *recipe,
                      holm_error *error) {
    const holm_recipe_file_def defaults = {0};
    def = def ? def : &defaults;
    if (!path || !recipe)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the path or the recipe is NULL");
    holm_heap heap;
    if (!holm_heap_init(&heap, &def->host, error))
        return false;
    recipe_reader reader = {.error = error};
    json_t *json = holm_load_json(path, &heap, error);
    bool ok = json && read_top(&reader, json, def);
    json_decref(json);
    if (ok)
        *recipe = reader.recipe;
    else
        holm_name_file(error, path);
    return ok;
}
