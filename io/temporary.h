#ifndef HOLM_TEMPORARY_H
#define HOLM_TEMPORARY_H

#include <stdlib.h>

static inline const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder ? folder : "/tmp";
}

#endif
