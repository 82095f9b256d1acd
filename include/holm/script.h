/* Edits as a JSON list; docs/editing.md gives the entries. This is part of the library holm_io. */
#ifndef HOLM_SCRIPT_H
#define HOLM_SCRIPT_H

#include "holm/edit.h"

typedef struct {
    holm_host host; /* for the script's own memory */
    holm_progress progress;
} holm_script_def;

/* Entries count from 1, and 0 means none. */
typedef struct {
    size_t entries;
    size_t clamped, first_clamped; /* entries whose heights reached the end of the range */
    size_t idle, first_idle;       /* entries that changed nothing, as off the terrain */
    double rounding;               /* metres that reranges moved a height by, at most */
} holm_script_report;

/* Gives a new terrain, and leaves this one as it is. A message names the entry. Files that the
 * script names are found from its own folder. `report` may be NULL. */
HOLM_API holm_terrain *holm_run_script(const holm_terrain *terrain, const char *path,
                                       const holm_script_def *def, holm_script_report *report,
                                       holm_error *error);

#endif
