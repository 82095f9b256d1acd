/* What several commands print, and their opening and saving. */
#ifndef HOLM_OUTPUT_H
#define HOLM_OUTPUT_H

#include "command.h"
#include "progress.h"

extern const char *const DIAGONAL_NAMES[];

/* The shortest text that reads back as the same number, or "null". */
typedef struct {
    char text[32];
} number_text;
number_text exact(double value);

/* A layer's name as a JSON string. */
typedef struct {
    char text[6 * HOLM_NAME_SIZE + 2];
} name_text;
name_text quoted(const char *name);

/* Prints the error and gives the exit status. */
int report_failure(const holm_error *error);

/* These print why they failed. */
holm_terrain *open_terrain(const call *given, const char *path);
bool save_terrain(const holm_terrain *terrain, const char *path);

/* Refuses an output path that would put a .holm file in another kind's place. */
void require_holm_ending(const call *given, const char *path);

#endif
