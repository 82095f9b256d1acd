/* Terrain from an HTTP or HTTPS URL, on any static host. This is part of the library holm_io. */
#ifndef HOLM_DOWNLOAD_H
#define HOLM_DOWNLOAD_H

#include "holm/file.h"

typedef struct {
    double timeout;      /* seconds in which a kilobyte must arrive; 0 means 10 */
    int attempts;        /* in a row that may fail, before giving up; 0 means 4 */
    const char *ca_file; /* PEM certificates to trust, instead of the system's */
} holm_http_def;

/* Whether it starts with http:// or https://. */
HOLM_API bool holm_is_url(const char *text);

/* Decodes the file as it arrives, and resumes if it is cut off. With an area, and for a peek, only
 * the bytes that are needed are asked for. A file that changes on the way is fetched afresh. The
 * progress function is called ten times a second while nothing arrives, so it can cancel.
 *
 * With a cache, the terrain fetches patches as they are wanted, and keeps a copy of the URL and of
 * `http`. holm_update never waits for them: threads of the terrain's own do. */
HOLM_API holm_terrain *holm_open_url(const char *url, const holm_open_def *def,
                                     const holm_http_def *http, holm_error *error);
HOLM_API bool holm_peek_url(const char *url, const holm_open_def *def, const holm_http_def *http,
                            holm_info *info, holm_error *error);

#endif
