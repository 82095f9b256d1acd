/* Every member of a recipe, with its name and range. The checks, the section's bytes and the JSON
 * all follow these tables, so any change to their order needs a new RECIPE_VERSION. */
#ifndef HOLM_GENERATE_MEMBERS_H
#define HOLM_GENERATE_MEMBERS_H

#include "base/maths.h"
#include "holm/recipe.h"

typedef enum {
    NUMBER_MEMBER,
    WHOLE_MEMBER,
    FLAG_MEMBER,
    NAME_MEMBER,
    COLOUR_MEMBER,
    LAYER_MEMBER,
    GROUP_MEMBER,
    LIST_MEMBER
} member_kind;

/* A table ends at a member with no name. */
typedef struct recipe_member {
    const char *name;
    member_kind kind;
    size_t offset;
    double least, most;                  /* of a value, or of a list's count */
    const struct recipe_member *members; /* of a group, or of a list's items */
    size_t count_offset, item_size;      /* of a list */
} recipe_member;

#define FARTHEST 1e12 /* metres */
#define WIDEST 1e7
#define HIGHEST 1e5

/* clang-format off */
#define VALUE(kind, type, name, low, high) {#name, kind, offsetof(type, name), .least = (low), .most = (high)}
#define NUMBER(type, name, low, high) VALUE(NUMBER_MEMBER, type, name, low, high)
#define GROUP(type, name, table) {#name, GROUP_MEMBER, offsetof(type, name), .members = (table)}
#define LIST(type, name, count, capacity, item, table) \
    {#name, LIST_MEMBER, offsetof(type, name), 0, capacity, table, offsetof(type, count), sizeof(item)}
/* A recipe's own groups have no type, so their members count from the recipe's start. */
#define PART(name, table) {#name, GROUP_MEMBER, .members = (table)}
/* NOLINTBEGIN(bugprone-macro-parentheses): a member's designator cannot have them */
#define PART_NUMBER(part, name, low, high) \
    {#name, NUMBER_MEMBER, offsetof(holm_recipe, part.name), .least = (low), .most = (high)}
#define PART_NOISE(part, name) {#name, GROUP_MEMBER, offsetof(holm_recipe, part.name), .members = NOISE_MEMBERS}
/* NOLINTEND(bugprone-macro-parentheses) */

static const recipe_member NOISE_MEMBERS[] = {
    VALUE(WHOLE_MEMBER, holm_noise, octaves, 0, HOLM_MAX_OCTAVES),
    VALUE(WHOLE_MEMBER, holm_noise, turned, 0, HOLM_MAX_OCTAVES),
    NUMBER(holm_noise, wavelength, 0, WIDEST),
    NUMBER(holm_noise, amplitude, 0, HIGHEST),
    NUMBER(holm_noise, gain, 0, 1),
    {0}};

static const recipe_member BAND_MEMBERS[] = {
    NUMBER(holm_band, low, -HUGE_VAL, HUGE_VAL),
    NUMBER(holm_band, high, -HUGE_VAL, HUGE_VAL),
    NUMBER(holm_band, blend, 0, HIGHEST),
    NUMBER(holm_band, wander, -HIGHEST, HIGHEST),
    {0}};

static const recipe_member GROWTH_MEMBERS[] = {
    VALUE(NAME_MEMBER, holm_growth, kind, 0, 0),
    NUMBER(holm_growth, density, 0, 1000),
    {0}};

static const recipe_member LAYER_MEMBERS[] = {
    VALUE(NAME_MEMBER, holm_layer, name, 0, 0),
    VALUE(COLOUR_MEMBER, holm_layer, colour, 0, 0xffffff),
    {0}};

static const recipe_member BIOME_MEMBERS[] = {
    VALUE(NAME_MEMBER, holm_biome, name, 0, 0),
    VALUE(COLOUR_MEMBER, holm_biome, colour, 0, 0xffffff),
    VALUE(LAYER_MEMBER, holm_biome, ground, 0, HOLM_MAX_LAYERS - 1),
    VALUE(LAYER_MEMBER, holm_biome, cliff, 0, HOLM_MAX_LAYERS - 1),
    NUMBER(holm_biome, cliff_slope, 0, 1000),
    NUMBER(holm_biome, walking_slope, 0, 1000),
    GROUP(holm_biome, height, BAND_MEMBERS),
    GROUP(holm_biome, moisture, BAND_MEMBERS),
    GROUP(holm_biome, warmth, BAND_MEMBERS),
    LIST(holm_biome, growth, growth_count, HOLM_MAX_GROWTH, holm_growth, GROWTH_MEMBERS),
    {0}};

static const recipe_member CONTINENT_MEMBERS[] = {
    PART_NOISE(continent, noise),
    PART_NUMBER(continent, bias, -10, 10),
    PART_NUMBER(continent, depth, 0, HIGHEST),
    PART_NUMBER(continent, height, 0, HIGHEST),
    PART_NUMBER(continent, home_radius, 0, WIDEST),
    {0}};

static const recipe_member ISLAND_MEMBERS[] = {
    PART_NUMBER(island, radius, 0, WIDEST),
    PART_NUMBER(island, x, -FARTHEST, FARTHEST),
    PART_NUMBER(island, z, -FARTHEST, FARTHEST),
    PART_NOISE(island, coast),
    {0}};

static const recipe_member RIDGES_MEMBERS[] = {
    PART_NOISE(ridges, noise),
    PART_NOISE(ridges, ranges),
    PART_NUMBER(ridges, cover, -10, 10),
    PART_NUMBER(ridges, lowland, 0, 1),
    {0}};

static const recipe_member VALLEYS_MEMBERS[] = {
    PART_NOISE(valleys, noise),
    PART_NUMBER(valleys, depth, 0, 1),
    PART_NUMBER(valleys, river_depth, 0, HIGHEST),
    {0}};

static const recipe_member TERRACES_MEMBERS[] = {
    PART_NUMBER(terraces, height, 0, HIGHEST),
    PART_NUMBER(terraces, strength, 0, 1),
    {0}};

static const recipe_member SHORE_MEMBERS[] = {
    PART_NUMBER(shore, height, 0, HIGHEST),
    PART_NUMBER(shore, flatness, 0, 1),
    {0}};

static const recipe_member RECIPE_MEMBERS[] = {
    NUMBER(holm_recipe, spacing, 0, 1e4),
    NUMBER(holm_recipe, origin_x, -FARTHEST, FARTHEST),
    NUMBER(holm_recipe, origin_z, -FARTHEST, FARTHEST),
    NUMBER(holm_recipe, level_step, 0, HIGHEST),
    NUMBER(holm_recipe, headroom, 0, HIGHEST),
    VALUE(FLAG_MEMBER, holm_recipe, has_water, 0, 1),
    NUMBER(holm_recipe, water_level, -HIGHEST, HIGHEST),
    GROUP(holm_recipe, warp, NOISE_MEMBERS),
    PART(continent, CONTINENT_MEMBERS),
    PART(island, ISLAND_MEMBERS),
    PART(ridges, RIDGES_MEMBERS),
    GROUP(holm_recipe, hills, NOISE_MEMBERS),
    GROUP(holm_recipe, detail, NOISE_MEMBERS),
    PART(valleys, VALLEYS_MEMBERS),
    PART(terraces, TERRACES_MEMBERS),
    PART(shore, SHORE_MEMBERS),
    GROUP(holm_recipe, moisture, NOISE_MEMBERS),
    GROUP(holm_recipe, warmth, NOISE_MEMBERS),
    GROUP(holm_recipe, mottle, NOISE_MEMBERS),
    LIST(holm_recipe, layers, layer_count, HOLM_MAX_LAYERS, holm_layer, LAYER_MEMBERS),
    LIST(holm_recipe, biomes, biome_count, HOLM_MAX_BIOMES, holm_biome, BIOME_MEMBERS),
    {0}};
/* clang-format on */

/* As with strchr, these give what is const only if the owner is. */
static inline void *member_in(const void *owner, const recipe_member *member) {
    return (char *)owner + member->offset;
}
static inline int *count_in(const void *owner, const recipe_member *list) {
    return (void *)((char *)owner + list->count_offset);
}
static inline void *item_in(const void *owner, const recipe_member *list, int index) {
    return (char *)member_in(owner, list) + (size_t)index * list->item_size;
}

#endif
