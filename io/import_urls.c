/* An import first fetches whichever of its files are URLs, each into a private folder. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include "base/disk.h"
#include "base/error.h"
#include "download.h"
#include "temporary.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_NAME = 48, FOLDER_CAPACITY = 1024 };

typedef struct {
    const char *url; /* NULL if there is no copy */
    char folder[FOLDER_CAPACITY], path[FOLDER_CAPACITY + LONGEST_NAME + 1];
} local_copy;

/* The end of the URL's own name, since a format may be told by it, and an SRTM tile's place too. */
static void name_copy(local_copy *copy) {
    const char *end = copy->url + strcspn(copy->url, "?#"), *start = end;
    while (end - start < LONGEST_NAME &&
           (isalnum((unsigned char)start[-1]) || strchr("._-", start[-1])))
        start--;
    start += strspn(start, ".");
    snprintf(copy->path, sizeof copy->path, "%s/%.*s", copy->folder,
             start < end ? (int)(end - start) : 4, start < end ? start : "file");
}

static bool localise(const char **path, const holm_import_def *def, local_copy *copy,
                     holm_error *error) {
    if (!*path || !holm_is_url(*path))
        return true;
    snprintf(copy->folder, sizeof copy->folder, "%s/holm-XXXXXX", temporary_folder());
    if (!mkdtemp(copy->folder))
        return holm_fail_system(error, "make a temporary folder");
    copy->url = *path;
    name_copy(copy);
    *path = copy->path;
    return holm_download(copy->url, copy->path, def, error);
}

static void blame_url(const local_copy *copy, holm_error *error) {
    holm_error prefix = {0};
    holm_name_file(&prefix, copy->path);
    size_t length = strlen(prefix.message);
    if (strncmp(error->message, prefix.message, length) != 0)
        return;
    memmove(error->message, error->message + length, strlen(error->message + length) + 1);
    holm_name_url(error, copy->url);
}

holm_terrain *holm_import(const char *path, const holm_import_def *def, holm_import_report *report,
                          holm_error *error) {
    holm_import_def local = def ? *def : (holm_import_def){0};
    local_copy copies[2 + HOLM_MAX_LAYERS] = {0};
    holm_error last = {0}; /* a failure that is overcome must not reach the caller's */
    bool ok = localise(&path, &local, &copies[0], &last) &&
              localise(&local.legend, &local, &copies[1], &last);
    for (int i = 0; ok && i < HOLM_MAX_LAYERS && local.weights[i]; i++)
        ok = localise(&local.weights[i], &local, &copies[i + 2], &last);
    holm_terrain *terrain = ok ? holm_import_files(path, &local, report, &last) : NULL;
    for (int i = 0; i < 2 + HOLM_MAX_LAYERS; i++) {
        if (copies[i].url) {
            blame_url(&copies[i], &last);
            unlink(copies[i].path);
            rmdir(copies[i].folder);
        }
    }
    if (!terrain && error)
        *error = last;
    return terrain;
}
