/* From candidates to objects, by the ground that they stand on. */
#ifndef HOLM_SCATTER_SIFT_H
#define HOLM_SCATTER_SIFT_H

#include "scatter/ground.h"
#include "scatter/plan.h"

enum { SIFT_BATCH = PICKED_CELLS };

typedef struct {
    const holm_scatter *scatter;
    holm_area area;
    bool skips_removed;
    ground_reader ground;
} sieve;

/* Takes up to SIFT_BATCH picks of a block, and leaves out those that are not in the sieve's area
 * and patch. Gives how many objects it wrote. */
DECLARE_KERNEL(int, holm_sift,
               (sieve * self, const rule_plan *rule, site_block block, const site_pick *picks,
                int count, holm_object *objects));

#endif
