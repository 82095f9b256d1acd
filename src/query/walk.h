/* One ray's walk down the pyramid. */
#ifndef HOLM_WALK_H
#define HOLM_WALK_H

#include "query/search.h"

enum { GROUP = 8 };

typedef struct {
    const holm_terrain *terrain;
    const holm_patch *patch; /* that it stays in, or NULL for those of the table */
    ray_goal goal;
    holm_style style;
    int group; /* nodes that it opens together; 1 if one that is not loaded would end the search */
    ray_search search;
} walker;

/* Goes on through a node, and says whether the search is over. */
DECLARE_KERNEL(bool, holm_walk_node, (walker * walk, node at));

#endif
