/* Paths on terrain that has a cache. */
#ifndef HOLM_CLI_PATH_H
#define HOLM_CLI_PATH_H

#include <holm/holm.h>

typedef struct {
    holm_terrain *terrain;
    holm_search *search;
    holm_path_def request;
} pathfinder;

/* Loads the ground that the search turns out to need. */
bool load_and_find(pathfinder *self, holm_path *path, holm_error *error);

#endif
