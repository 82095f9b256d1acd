/* Scatter's rules in JSON; docs/scatter.md gives the members. This is part of the library holm_io.
 */
#ifndef HOLM_SCATTER_FILE_H
#define HOLM_SCATTER_FILE_H

#include "holm/scatter.h"

/* The terrain gives the names of biomes and materials, and the seed if the file has none. `host` is
 * for the file's text, and may be NULL. A message names the member. */
HOLM_API bool holm_read_scatter_rules(const char *path, const holm_terrain *terrain,
                                      const holm_host *host, holm_scatter_rules *rules,
                                      holm_error *error);

#endif
