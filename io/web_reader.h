/* The reader that a terrain with a cache keeps, for a file on a web server. */
#ifndef HOLM_WEB_READER_H
#define HOLM_WEB_READER_H

#include "http.h"

/* holm_open_reader, through `opening`, which reads `file`. A terrain that will read more takes the
 * file's connection. */
holm_terrain *holm_stream_remote(holm_remote_file *file, holm_reader opening,
                                 const holm_open_def *def, holm_error *error);

#endif
