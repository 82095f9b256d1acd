/* For tests of scatter: lists of objects, and rules that use everything. No test library is needed.
 */
#ifndef HOLM_TEST_OBJECTS_H
#define HOLM_TEST_OBJECTS_H

#include "scenes.h"

typedef struct {
    holm_object *all; /* in order of id; the caller frees them */
    size_t count;
} object_list;

/* False if the call fails. */
bool add_objects(object_list *list, const holm_scatter *scatter, holm_area area);

/* With a scatter of its own. It ends the program if that fails. */
object_list objects_of(const holm_terrain *terrain, const holm_scatter_rules *rules,
                       holm_area area);

enum { TREE_RULE, HERB_RULE, FISHING_RULE };

/* Spaced trees in clusters, herbs with no spacing, and fishing, to suit cells of this size. */
holm_scatter_rules mixed_rules(double cell, uint64_t seed);

holm_area whole_area(const holm_terrain *terrain);

#endif
