#ifndef HOLM_CLI_IMPORT_H
#define HOLM_CLI_IMPORT_H

#include "command.h"

extern const option IMPORT_OPTIONS[];

/* Imports the first operand with those options. Prints what it assumed, or why it failed. */
holm_terrain *import_terrain(const call *given);

#endif
