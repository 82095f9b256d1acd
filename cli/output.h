/* What several commands print. */
#ifndef HOLM_OUTPUT_H
#define HOLM_OUTPUT_H

#include "command.h"
#include "progress.h"

extern const char *const DIAGONAL_NAMES[], *const STYLE_NAMES[];
extern const char *const SAMPLE_NAMES[]; /* what each style's columns and rows count */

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

#endif
