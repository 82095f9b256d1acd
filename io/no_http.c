/* Stands in for http.c and web_reader.c in a build without libcurl. */
#include "web_reader.h"

static bool refuse(holm_error *error) {
    return FAIL(error, HOLM_ERROR_NETWORK, "a URL needs a build with HOLM_HTTP");
}

bool holm_read_remote(holm_remote_file *file, uint64_t offset, void *buffer, size_t *size,
                      holm_error *error) {
    (void)file, (void)offset, (void)buffer;
    *size = 0;
    return refuse(error);
}

holm_terrain *holm_stream_remote(holm_remote_file *file, holm_reader opening,
                                 const holm_open_def *def, holm_error *error) {
    (void)file, (void)opening, (void)def;
    refuse(error);
    return NULL;
}

bool holm_with_remote(holm_remote_file *file, holm_remote_job *job, void *context,
                      holm_error *error) {
    (void)file, (void)job, (void)context;
    return refuse(error);
}
