#ifndef HOLM_SETTINGS_H
#define HOLM_SETTINGS_H

#include "base/platform.h"
#include "holm/terrain.h"

/* Fills in the defaults and clears what is unused, so that equal terrains have equal settings. */
holm_settings holm_with_defaults(const holm_settings *given);

bool holm_check_settings(const holm_settings *settings, holm_error *error);

/* A layer's or a section's name: 1 to 31 bytes of UTF-8, and no control characters. */
bool holm_is_name(const char *name);

#endif
