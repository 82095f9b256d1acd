/* Local copies of files on the web, for the libraries that read only from disk. */
#ifndef HOLM_IO_DOWNLOAD_H
#define HOLM_IO_DOWNLOAD_H

#include "holm/io.h"

/* Like holm_import, where the heightmap and the weights are all paths. */
holm_terrain *holm_import_files(const char *path, const holm_import_def *def,
                                holm_import_report *report, holm_error *error);

/* Fetches a whole file into a new one, and refuses one larger than the host's memory limit. */
bool holm_download(const char *url, const char *path, const holm_import_def *def,
                   holm_error *error);

/* Puts "url: " before the message, less any password, query or fragment: they can be secret. */
void holm_name_url(holm_error *error, const char *url);

#endif
