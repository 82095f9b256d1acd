/* UTF-8. */
#ifndef HOLM_TEXT_H
#define HOLM_TEXT_H

#include "base/platform.h"

/* The length of the character there, or 0 if it is malformed or a control character. */
int holm_take_character(const char *at, int room, uint32_t *character);

/* Of a layer, a kind or a section: 1 to 31 bytes, and no control characters. */
bool holm_is_name(const char *name);

#endif
