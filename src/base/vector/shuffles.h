#ifndef HOLM_VECTOR_SHUFFLES_H
#define HOLM_VECTOR_SHUFFLES_H

#include "base/platform.h"

/* For each mask, the byte shuffle that gives its nth lane the nth 16-bit value, and zeroes the
 * other lanes. */
extern const uint32_t holm_deal_shuffles[256][8];

#endif
