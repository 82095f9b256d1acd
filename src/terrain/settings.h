#ifndef HOLM_SETTINGS_H
#define HOLM_SETTINGS_H

#include "base/text.h"
#include "holm/terrain.h"

/* Fills in the defaults and clears what is unused, so that equal terrains have equal settings. */
holm_settings holm_with_defaults(const holm_settings *given);

bool holm_check_settings(const holm_settings *settings, holm_error *error);

#endif
