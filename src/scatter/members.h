/* The numbers of a rule and of a kind, with their names and ranges. The checks, the section's bytes
 * and the JSON all follow these tables, so any change to their order needs a new SCATTER_VERSION.
 */
#ifndef HOLM_SCATTER_MEMBERS_H
#define HOLM_SCATTER_MEMBERS_H

#include "base/maths.h"
#include "holm/scatter.h"

#define MOST_DENSITY 100.0

/* A table ends at one with no name. Those of a group are together, starting with "low". */
typedef struct {
    char group[8], name[16];
    size_t offset;
    double least, most;
} rule_number;

/* clang-format off */
#define RULE_NUMBER(type, name, least, most) {"", #name, offsetof(type, name), least, most}
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a member's designator cannot have them */
#define IN_GROUP(group, name, least, most) {#group, #name, offsetof(holm_scatter_rule, group.name), least, most}
#define RULE_BAND(group)                                                                           \
    IN_GROUP(group, low, -HUGE_VAL, HUGE_VAL), IN_GROUP(group, high, -HUGE_VAL, HUGE_VAL),         \
    IN_GROUP(group, blend, 0, 1e5), IN_GROUP(group, wander, -1e5, 1e5)

static const rule_number KIND_NUMBERS[] = {
    RULE_NUMBER(holm_scatter_kind, weight, 0, 1e9),
    RULE_NUMBER(holm_scatter_kind, radius, 0, 1000),
    {.name = ""}};

static const rule_number RULE_NUMBERS[] = {
    RULE_NUMBER(holm_scatter_rule, density, 0, MOST_DENSITY),
    RULE_NUMBER(holm_scatter_rule, spacing, 0, 1e5),
    RULE_NUMBER(holm_scatter_rule, clustering, 0, 1),
    RULE_NUMBER(holm_scatter_rule, cluster_size, 0, 1e7),
    IN_GROUP(scale, low, 0, 1000), IN_GROUP(scale, high, 0, 1000),
    IN_GROUP(yaw, low, -7, 7), IN_GROUP(yaw, high, -7, 7),
    RULE_BAND(height),
    RULE_BAND(slope),
    RULE_NUMBER(holm_scatter_rule, depth, 0, 1e5),
    RULE_NUMBER(holm_scatter_rule, shore, 0, 1000),
    {.name = ""}};
/* clang-format on */

/* As with strchr, it gives what is const only if the owner is. */
static inline double *number_in(const void *owner, const rule_number *number) {
    return (void *)((char *)owner + number->offset);
}

#endif
