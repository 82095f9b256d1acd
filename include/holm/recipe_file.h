/* A recipe in JSON; docs/generating.md gives the members. This is part of the library holm_io. */
#ifndef HOLM_RECIPE_FILE_H
#define HOLM_RECIPE_FILE_H

#include "holm/recipe.h"

typedef struct {
    const char *preset; /* to start from, unless the file names one; NULL means the island */
    int32_t cells;      /* a side of the map that an island is scaled to; 0 means 1024 */
    holm_host host;     /* for the file's text */
} holm_recipe_file_def;

/* A message names the member. It is holm_generate that checks the recipe as a whole. */
HOLM_API bool holm_read_recipe(const char *path, const holm_recipe_file_def *def,
                               holm_recipe *recipe, holm_error *error);

#endif
