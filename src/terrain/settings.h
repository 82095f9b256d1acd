#ifndef HOLM_SETTINGS_H
#define HOLM_SETTINGS_H

#include "base/platform.h"
#include "holm/terrain.h"

/* Fills in the defaults and clears what is unused, so that equal terrains have equal settings. */
holm_settings holm_with_defaults(const holm_settings *given);

bool holm_check_settings(const holm_settings *settings, holm_error *error);

/* The length of the UTF-8 character there, or 0 if it is malformed or a control character. */
int holm_take_character(const char *at, int room, uint32_t *character);

/* A layer's or a section's name: 1 to 31 bytes of UTF-8, and no control characters. */
bool holm_is_name(const char *name);

#endif
