/* Movers that take random steps, and must never be in the ground. */
#ifndef HOLM_TEST_WANDER_H
#define HOLM_TEST_WANDER_H

#include "support.h"

/* The terrain has no holes. They keep to its middle. */
void assert_wanderers_stay_above(const holm_terrain *terrain, int movers, int steps);

#endif
