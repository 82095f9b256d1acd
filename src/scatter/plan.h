/* Rules, worked into what placing reads.
 *
 * A rule lays a lattice of square sites over the world, with one candidate in each. Any change to
 * which candidates become objects, or to their ids, needs a new SCATTER_VERSION. */
#ifndef HOLM_SCATTER_PLAN_H
#define HOLM_SCATTER_PLAN_H

#include "generate/plan.h"
#include "holm/scatter.h"
#include "terrain/terrain.h"

/* A candidate is in the middle of one of this many steps across its site. */
enum { PLACE_BITS = 14, SITE_STEPS = 1 << PLACE_BITS };

/* An id is a rule's index, then a site's row and column in this many bits each. */
enum { SITE_BITS = 29, FARTHEST_SITE = 1 << (SITE_BITS - 1), RULE_SHIFT = 2 * SITE_BITS };

typedef struct {
    uint32_t end; /* of its share of KIND_DRAWS */
    uint16_t name;
    float radius;
} kind_plan;

enum { KIND_DRAWS = 1 << 24 };

typedef struct {
    uint64_t seed;
    /* Scrambles ids, so that those from another seed or lattice name nothing nearby. */
    uint64_t id_mask;
    double pitch;                  /* a site's side, in metres */
    int64_t home_column, home_row; /* the site of the terrain's origin, which ids count from */
    int32_t least_square;          /* of the spacing, in steps; 0 if there is none */
    octave_plan mottle;            /* over the sites; it has no amplitude if nothing needs it */
    float clustering;
    bool is_fishing;
    uint64_t biomes, materials; /* the first is 0 for any */
    holm_band height, slope;
    double lowest, highest; /* the ground must be over the first, and no higher than the second */
    double shore;
    float scale, scale_range, yaw, yaw_range;
    kind_plan kinds[HOLM_MAX_RULE_KINDS];
    int index;
} rule_plan;

struct holm_scatter {
    holm_scatter_info info;
    holm_heap heap;
    double water_level;
    double
        biome_datum; /* that biomes' heights count from; in metres, so that it outlasts a rerange */
    int rule_count;
    rule_plan rules[HOLM_MAX_SCATTER_RULES];
    char names[HOLM_MAX_SCATTER_RULES * HOLM_MAX_RULE_KINDS][HOLM_NAME_SIZE];
};

/* A candidate that is left after thinning. */
typedef struct {
    uint8_t column, row; /* in its block */
    uint8_t luck;        /* against the fade of a band */
    int8_t mottle;       /* in MOTTLE_UNITS */
    uint16_t x, z;       /* steps across its site */
} site_pick;

enum { MOTTLE_UNITS = 127, BLOCK_SITES = 32 /* a side */ };

typedef struct {
    int64_t column, row;
    int columns, rows;
} site_block;

/* Goes by the seed, the rule and the place alone. Gives how many it wrote. */
DECLARE_KERNEL(int, holm_pick_sites, (const rule_plan *rule, site_block block, site_pick *picks));

HOT_INLINE double place_on_lattice(const rule_plan *rule, int64_t site, int steps) {
    return ((double)(site * SITE_STEPS + steps) + 0.5) * (rule->pitch * (1.0 / SITE_STEPS));
}

HOT_INLINE uint64_t id_of_site(const rule_plan *rule, int64_t column, int64_t row) {
    uint64_t site = (uint64_t)(row - rule->home_row + FARTHEST_SITE) << SITE_BITS |
                    (uint64_t)(column - rule->home_column + FARTHEST_SITE);
    return (uint64_t)rule->index << RULE_SHIFT | (site ^ rule->id_mask);
}

/* What an id names. */
typedef struct {
    const rule_plan *rule;
    site_block block;
    site_pick pick;
    int column, row; /* the grid's cell */
} named_site;

/* False unless that is a candidate on the terrain. It reads no ground. */
bool holm_find_site(const holm_scatter *scatter, uint64_t id, named_site *site);

#endif
