/* Whether a recipe can be used. */
#include "base/error.h"
#include "base/text.h"
#include "generate/members.h"
#include "generate/recipe.h"
#include "terrain/settings.h"

#include <stdio.h>

enum { TURNED_WORK = 6, BIOME_WORK = 3 };

static const double LEAST_SPACING = 1e-3, LEAST_TERRACE = 0.01; /* metres */

static bool fail_in(holm_error *error, const char *list, int index) {
    char place[32];
    snprintf(place, sizeof place, "%s[%d]", list, index);
    holm_name_file(error, place);
    return false;
}

static bool check_range(const recipe_member *member, double value, holm_error *error) {
    bool is_list = member->kind == LIST_MEMBER;
    return (value >= member->least && value <= member->most) ||
           FAIL(error, is_list ? HOLM_ERROR_LIMIT : HOLM_ERROR_ARGUMENT,
                "%s%s is %g; it must be from %g to %g", is_list ? "the count of " : "",
                member->name, value, member->least, member->most);
}

static bool check_noise(const holm_noise *noise, int *work, holm_error *error) {
    *work += noise->octaves + min_int(noise->turned, noise->octaves) * (TURNED_WORK - 1);
    return !noise->octaves || noise->wavelength > 0 ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "it has octaves, so it needs a wavelength");
}

static bool check_band(const holm_band *band, holm_error *error) {
    return band->low <= band->high ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "low is %g, above high at %g", band->low, band->high);
}

static bool check_members(const recipe_member *table, const void *owner, int *work,
                          holm_error *error);

static bool check_member(const recipe_member *member, const void *owner, int *work,
                         holm_error *error) {
    const void *value = member_in(owner, member);
    switch (member->kind) {
    case NUMBER_MEMBER:
        return check_range(member, *(const double *)value, error);
    case FLAG_MEMBER:
        return true;
    case NAME_MEMBER:
        return holm_is_name(value) ||
               FAIL(error, HOLM_ERROR_ARGUMENT,
                    "its %s must be 1 to %d bytes of UTF-8 with no control characters",
                    member->name, HOLM_NAME_SIZE - 1);
    case GROUP_MEMBER:
        if (check_members(member->members, value, work, error))
            return true;
        holm_name_file(error, member->name);
        return false;
    case LIST_MEMBER:
        if (!check_range(member, *count_in(owner, member), error))
            return false;
        for (int i = 0; i < *count_in(owner, member); i++) {
            if (!check_members(member->members, item_in(owner, member, i), work, error))
                return fail_in(error, member->name, i);
        }
        return true;
    default:
        return check_range(member, *(const int *)value, error);
    }
}

static bool check_members(const recipe_member *table, const void *owner, int *work,
                          holm_error *error) {
    for (const recipe_member *member = table; member->name; member++) {
        if (!check_member(member, owner, work, error))
            return false;
    }
    return (table != NOISE_MEMBERS || check_noise(owner, work, error)) &&
           (table != BAND_MEMBERS || check_band(owner, error));
}

static bool check_biome(const holm_recipe *recipe, int index, holm_error *error) {
    const holm_biome *biome = &recipe->biomes[index];
    int layer_count =
        holm_with_defaults(&(holm_settings){.layer_count = recipe->layer_count}).layer_count;
    if (max_int(biome->ground, biome->cliff) >= layer_count)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "it uses layer %d, and there are %d",
                    max_int(biome->ground, biome->cliff), layer_count);
    for (const holm_biome *other = recipe->biomes; other < biome; other++) {
        if (!strcmp(other->name, biome->name))
            return FAIL(error, HOLM_ERROR_ARGUMENT, "the name \"%s\" is used twice", biome->name);
        if (other->ground == biome->ground && other->colour && biome->colour &&
            other->colour != biome->colour)
            return FAIL(error, HOLM_ERROR_ARGUMENT,
                        "\"%s\" has the same ground in another colour; give each its own layer",
                        other->name);
    }
    return true;
}

static bool check_least(const char *name, double value, double least, holm_error *error) {
    return value == 0 || value >= least ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "%s is %g; it must be at least %g", name, value, least);
}

bool holm_check_recipe(const holm_recipe *recipe, holm_error *error) {
    int work = 0;
    if (!check_members(RECIPE_MEMBERS, recipe, &work, error) ||
        !check_least("spacing", recipe->spacing, LEAST_SPACING, error) ||
        !check_least("level_step", recipe->level_step, LEAST_SPACING, error) ||
        !check_least("terraces: height", recipe->terraces.height, LEAST_TERRACE, error))
        return false;
    for (int i = 0; i < recipe->biome_count; i++) {
        if (!check_biome(recipe, i, error))
            return fail_in(error, "biomes", i);
    }
    /* The warp is made once for each axis. */
    check_noise(&recipe->warp, &work, NULL);
    work += recipe->biome_count * BIOME_WORK;
    return work <= HOLM_MAX_RECIPE_WORK ||
           FAIL(error, HOLM_ERROR_LIMIT,
                "the recipe's work for each sample is %d, past the limit of %d; an octave counts "
                "1, a turned one %d and a biome %d",
                work, HOLM_MAX_RECIPE_WORK, TURNED_WORK, BIOME_WORK);
}
