/* A recipe as the bytes of a section; docs/generating.md describes them. */
#include "base/bytes.h"
#include "base/error.h"
#include "base/shared.h"
#include "generate/members.h"
#include "generate/recipe.h"
#include "stream/build.h"
#include "terrain/sections.h"

/* Of these bytes, and of the ground that they give. A saved world must never change, so a later
 * version has to keep this one's results. */
enum { RECIPE_VERSION = 1 };

/* No member takes more bytes here than in the struct. */
enum { MOST_BYTES = sizeof(uint32_t) + sizeof(uint64_t) + sizeof(holm_recipe) };

static void put_members(byte_writer *out, const recipe_member *member, const void *owner) {
    for (; member->name; member++) {
        const void *value = member_in(owner, member);
        if (member->kind == NUMBER_MEMBER) {
            double number = *(const double *)value + 0.0; /* −0 would hash differently */
            put_bytes(out, &number, sizeof number);
        } else if (member->kind == FLAG_MEMBER) {
            put_uint(out, *(const bool *)value, 1);
        } else if (member->kind == NAME_MEMBER) {
            put_name(out, value);
        } else if (member->kind == GROUP_MEMBER) {
            put_members(out, member->members, value);
        } else if (member->kind == LIST_MEMBER) {
            put_uint(out, (uint64_t)*count_in(owner, member), 1);
            for (int i = 0; i < *count_in(owner, member); i++)
                put_members(out, member->members, item_in(owner, member, i));
        } else {
            put_uint(out, *(const uint32_t *)value, sizeof(uint32_t));
        }
    }
}

bool holm_store_recipe(holm_terrain *terrain, const recipe_plan *plan, holm_error *error) {
    uint8_t bytes[MOST_BYTES];
    byte_writer out = {bytes};
    put_uint(&out, RECIPE_VERSION, sizeof(uint32_t));
    put_uint(&out, plan->seed, sizeof plan->seed);
    put_members(&out, RECIPE_MEMBERS, &plan->recipe);
    return holm_put_section(terrain, RECIPE_SECTION, bytes, (size_t)(out.at - bytes), error);
}

static int take_small(byte_reader *in, const recipe_member *member) {
    int value = (int)take_uint(in, 1);
    in->failed |= value > member->most;
    return in->failed ? 0 : value;
}

static void take_members(byte_reader *in, const recipe_member *member, void *owner) {
    for (; member->name; member++) {
        void *value = member_in(owner, member);
        if (member->kind == NUMBER_MEMBER) {
            *(double *)value = take_double(in);
        } else if (member->kind == FLAG_MEMBER) {
            *(bool *)value = take_small(in, member);
        } else if (member->kind == NAME_MEMBER) {
            take_name(in, value, HOLM_NAME_SIZE);
        } else if (member->kind == GROUP_MEMBER) {
            take_members(in, member->members, value);
        } else if (member->kind == LIST_MEMBER) {
            *count_in(owner, member) = take_small(in, member);
            for (int i = 0; i < *count_in(owner, member); i++)
                take_members(in, member->members, item_in(owner, member, i));
        } else {
            *(uint32_t *)value = (uint32_t)take_uint(in, sizeof(uint32_t));
        }
    }
}

/* In all that the meaning of the generator's samples and weights depends on. */
static bool settings_agree(const holm_settings *a, const holm_settings *b) {
    return a->spacing_x == b->spacing_x && a->spacing_z == b->spacing_z &&
           a->origin_x == b->origin_x && a->origin_z == b->origin_z &&
           a->height_step == b->height_step && a->height_offset == b->height_offset &&
           a->layer_count == b->layer_count;
}

static bool take_plan(byte_reader *in, const holm_settings *own, recipe_plan *plan,
                      holm_error *error) {
    holm_recipe recipe = {0};
    holm_settings settings = {.style = own->style};
    uint64_t seed = take_uint(in, sizeof seed);
    take_members(in, RECIPE_MEMBERS, &recipe);
    if (in->failed || bytes_left(in))
        return FAIL(error, HOLM_ERROR_FORMAT, "it is cut short or altered");
    if (own->style == HOLM_STYLE_CELLS)
        return FAIL(error, HOLM_ERROR_FORMAT, "a cell map has none");
    /* A bounded terrain has all its samples, and is free to have been given another range. */
    return holm_check_recipe(&recipe, error) &&
           holm_make_plan(&recipe, seed, &settings, plan, error) &&
           (!own->is_endless || settings_agree(own, &settings) ||
            FAIL(error, HOLM_ERROR_FORMAT, "it does not agree with the terrain's settings"));
}

bool holm_restore_recipe(holm_terrain *terrain, holm_error *error) {
    size_t size;
    const uint8_t *bytes = holm_section(terrain, RECIPE_SECTION, &size);
    if (!bytes)
        return true;
    byte_reader in = {bytes, bytes + size, false};
    uint64_t version = take_uint(&in, sizeof(uint32_t));
    if (version > RECIPE_VERSION)
        return FAIL(error, HOLM_ERROR_VERSION,
                    "its recipe is of version %lu, and this Holm knows up to %d; update Holm",
                    (unsigned long)version, RECIPE_VERSION);
    in.failed |= version == 0;
    recipe_plan plan;
    holm_error cause;
    if (!take_plan(&in, &terrain->settings, &plan, &cause))
        return FAIL(error, HOLM_ERROR_FORMAT, "its recipe: %s", cause.message);
    holm_release_shared(&terrain->heap, terrain->plan, terrain->plan_size);
    return holm_keep_plan(terrain, generator_of_plan(&plan, terrain->cpu), sizeof plan, error);
}
