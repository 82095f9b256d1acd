/* The order in which a ray passes a block's children: row by row, with the rows or the columns
 * reversed if it runs the other way. */
#ifndef HOLM_CHILD_ORDER_H
#define HOLM_CHILD_ORDER_H

#include "base/platform.h"

typedef struct {
    int flips; /* a child's place is its index XOR this */
    /* For children 0 to 7 and 8 to 15: from a bit for each index to a bit for each place. */
    uint16_t places[2][256];
} holm_child_order;

/* By whether the ray runs toward −z, and toward −x. */
extern const holm_child_order holm_child_orders[2][2];

#endif
