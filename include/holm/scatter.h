/* Trees, rocks, ore, herbs, fishing spots and grass, worked out from rules and the ground whenever
 * they are asked for. They have the same bits on every machine, whatever areas are asked for. */
#ifndef HOLM_SCATTER_H
#define HOLM_SCATTER_H

#include "holm/edit.h"
#include "holm/instances.h"
#include "holm/paint.h"
#include "holm/query.h"

enum { HOLM_MAX_SCATTER_RULES = 32, HOLM_MAX_RULE_KINDS = 8 };

/* The one kind that lies on water. It has a rule to itself. */
#define HOLM_FISHING "fishing"

typedef struct {
    char name[HOLM_NAME_SIZE];
    double weight; /* against the rule's other kinds; 0 means 1 */
    double radius; /* metres in which it blocks paths, at a scale of 1; 0 blocks none */
} holm_scatter_kind;

typedef struct {
    double low, high;
} holm_range;

/* Lengths are in metres. */
typedef struct {
    int kind_count;
    holm_scatter_kind kinds[HOLM_MAX_RULE_KINDS];
    /* Objects a square metre, where all the tests below hold. It stops at about 0.36 / spacing²,
     * which is also what 0 means. */
    double density;
    double spacing;      /* the least between the rule's objects; for fishing, 0 means 8 */
    double clustering;   /* from 0, even, to 1, with bare ground between the clusters */
    double cluster_size; /* 0 means ten times the usual gap between objects */
    holm_range scale;    /* both 0 means 1 */
    holm_range yaw;      /* radians; both 0 means any */

    /* A bit for each of the recipe's; 0 means any. They go by the ground's height as it is now. */
    uint64_t biomes;
    /* A bit for each layer, or each kind of a cell map. 0 means all but "water" and "lava", and for
     * fishing any. */
    uint64_t materials;
    holm_band height, slope; /* the object's y, and the triangle's rise over run */
    double depth;            /* for fishing, the deepest water; 0 means 2 */
    double shore;            /* for fishing, how near dry ground must be; 0 means 3 */
} holm_scatter_rule;

typedef struct {
    uint64_t seed;
    int rule_count;
    holm_scatter_rule rules[HOLM_MAX_SCATTER_RULES];
} holm_scatter_rules;

/* The terrain's own rules: those that it keeps, or else the defaults for its recipe or materials,
 * which no later Holm will change. */
HOLM_API bool holm_scatter_rules_of(const holm_terrain *terrain, holm_scatter_rules *rules,
                                    holm_error *error);

/* Makes these its own, in a section that is saved and sent to late joiners. It is refused with
 * HOLM_ERROR_CONFLICT if the id of a removed object would come to name another place. */
HOLM_API bool holm_keep_scatter_rules(holm_terrain *terrain, const holm_scatter_rules *rules,
                                      holm_error *error);

/* Rules that are ready for one terrain, which must outlive it. It holds no objects, so it follows
 * edits at once, and any number of threads may use it between them. */
typedef struct holm_scatter holm_scatter;

/* The rules are copied. NULL means the terrain's own. */
HOLM_API holm_scatter *holm_create_scatter(const holm_terrain *terrain,
                                           const holm_scatter_rules *rules, holm_error *error);

/* Accepts NULL. */
HOLM_API void holm_destroy_scatter(holm_scatter *scatter);

typedef struct {
    const holm_terrain *terrain;
    int kind_count; /* of different names */
    /* Objects depend on the ground this many metres around them: they can differ that far from the
     * cells of a change, and that much around an area must be loaded. */
    double reach;
    double largest_radius; /* of any object */
    double density;        /* that no ground exceeds, on average */
} holm_scatter_info;

HOLM_API holm_scatter_info holm_describe_scatter(const holm_scatter *scatter);

/* NULL if there is no such kind. */
HOLM_API const char *holm_kind_name(const holm_scatter *scatter, int kind);

typedef struct {
    uint64_t id;
    holm_point point; /* y is what holm_height gives, or for fishing the water's level */
    float yaw, scale;
    float radius;  /* metres in which it blocks paths, with the scale; 0 if it does not */
    uint16_t kind; /* for holm_kind_name */
    uint16_t rule;
} holm_object;

/* Gets the objects some at a time. Returns false to stop, which is no failure. */
typedef bool holm_object_visitor(void *context, const holm_object *objects, size_t count);

/* The objects whose points are in an area, but for those that were removed. It allocates nothing.
 * On bounded terrain, missing ground gives HOLM_ERROR_NOT_LOADED before any visit. Endless ground
 * is computed, and gives that only on reaching a place where the host's generator or store is
 * needed and cannot serve. */
HOLM_API bool holm_visit_objects(const holm_scatter *scatter, holm_area area,
                                 holm_object_visitor *visit, void *context, holm_error *error);

/* The same into an array. It writes up to `capacity`, and `count` gets how many there are. */
HOLM_API bool holm_list_objects(const holm_scatter *scatter, holm_area area, holm_object *objects,
                                size_t capacity, size_t *count, holm_error *error);

/* A miss if the id names nothing, or nothing stands there on this ground. A removed object is a
 * hit. Either of the last two may be NULL. */
HOLM_API holm_answer holm_find_object(const holm_scatter *scatter, uint64_t id, holm_object *object,
                                      bool *is_removed);

/* Each is one edit, with undo and a delta, which needs no ground loaded. The ids must be of the
 * terrain's own rules. Those that are so already are left alone. */
HOLM_API bool holm_remove_objects(holm_editor *editor, const uint64_t *ids, size_t count,
                                  holm_edit_result *result, holm_error *error);
HOLM_API bool holm_restore_objects(holm_editor *editor, const uint64_t *ids, size_t count,
                                   holm_edit_result *result, holm_error *error);

enum { HOLM_MAX_OBJECT_PARTS = 3 };

/* A plain look for an object, to draw until the game has models: a pine, an oak, a palm, a bush, a
 * herb, a rock, ore, a ring for fishing, or else a marker. Gives how many parts it wrote. */
HOLM_API int holm_object_parts(const holm_scatter *scatter, const holm_object *object,
                               holm_point relative_to, holm_instance parts[HOLM_MAX_OBJECT_PARTS]);

#endif
