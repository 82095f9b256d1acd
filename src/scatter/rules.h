/* Checking rules, and those that a terrain has of its own. */
#ifndef HOLM_SCATTER_RULES_H
#define HOLM_SCATTER_RULES_H

#include "holm/scatter.h"
#include "terrain/terrain.h"

enum { FISHING_SPACING = 8, FISHING_DEPTH = 2, FISHING_SHORE = 3 }; /* the defaults, in metres */

static inline bool is_fishing(const holm_scatter_rule *rule) {
    return !strcmp(rule->kinds[0].name, HOLM_FISHING);
}

/* Refuses NULL too. */
bool holm_check_rules(const holm_terrain *terrain, const holm_scatter_rules *rules,
                      holm_error *error);

void holm_make_default_rules(const holm_terrain *terrain, holm_scatter_rules *rules);

#endif
