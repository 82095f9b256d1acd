/* For commands that may make or change more terrain than memory holds. */
#ifndef HOLM_SPILL_H
#define HOLM_SPILL_H

#include "command.h"

/* Gives the work a cache that overflows into a temporary file, and returns its exit status. */
int run_with_spill(const call *given, const char *output,
                   int (*work)(const call *given, const holm_cache_def *cache));

#endif
