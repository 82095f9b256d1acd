/* A file on a web server, best read at rising offsets. Failed requests are tried again from where
 * they stopped. */
#ifndef HOLM_HTTP_H
#define HOLM_HTTP_H

#include "base/error.h"
#include "holm/download.h"

#define UNKNOWN_SIZE UINT64_MAX

enum { VERSION_SIZE = 128 };

typedef struct holm_http holm_http;

typedef struct {
    const char *url;
    holm_http_def def;
    holm_progress progress;
    double done;            /* what the progress function is told while waiting */
    bool is_partial;        /* ask for each read alone, and not for the rest of the file */
    uint64_t least_request; /* bytes, if it is partial */
    /* The caller will notice bytes from two versions of the file. Otherwise a request continues
     * another only if the server vouches that the file is the same. */
    bool has_checksums;

    uint64_t size;              /* known after the first read, if the server tells it */
    char version[VERSION_SIZE]; /* in the last response; see holm_response */
    uint64_t responses;
    bool is_ranged;       /* the last response was a part */
    bool has_new_version; /* with checksums, which the caller may check; and it clears this */
    bool must_restart;    /* the read failed, but the file can be tried again from its start */
    holm_http *connection;
} holm_remote_file;

/* A copy of a file that has been read can be given a connection of its own. */
bool holm_connect_remote(holm_remote_file *file, holm_error *error);
void holm_disconnect_remote(holm_remote_file *file);

/* Ends the request and forgets its failures, before a pause of any length. */
void holm_rest_remote(holm_remote_file *file);

/* Reads fewer bytes than `*size` only at the end of the file. */
bool holm_read_remote(holm_remote_file *file, uint64_t offset, void *buffer, size_t *size,
                      holm_error *error);

/* Does some work with a file, and does it again, a bounded number of times, while it fails with
 * must_restart set. The job may take the connection, and leave NULL. */
typedef bool holm_remote_job(holm_remote_file *file, void *context, holm_error *error);
bool holm_with_remote(holm_remote_file *file, holm_remote_job *job, void *context,
                      holm_error *error);

#endif
