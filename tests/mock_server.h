/* A web server on loopback that misbehaves to order. */
#ifndef HOLM_TEST_MOCK_SERVER_H
#define HOLM_TEST_MOCK_SERVER_H

#include "support.h"

#include <pthread.h>
#include <stdatomic.h>

/* How to answer one request. Zeroed, it is a good server's answer. */
typedef struct {
    const buffer *file; /* NULL is the server's own */
    const char *header; /* one more line */
    const char *tag;    /* instead of one made from the file */
    size_t cut_after;   /* bytes of the body, after which the connection closes */
    size_t range_shift; /* it claims to start this much later */
    int status;         /* instead of the file */
    bool stalls;        /* and does not close; with no cut_after, before it says anything */
    bool ignores_ranges, is_chunked, has_no_length, has_no_tag;
} reply;

enum { MOST_REPLIES = 4 };

typedef struct {
    const buffer *file;
    reply replies[MOST_REPLIES];
    int reply_count; /* the last one is repeated */

    char url[96];
    atomic_int requests;
    atomic_size_t sent;
    int listener;
    pthread_t thread;
} mock_server;

void start_server(mock_server *server, const char *path);
void stop_server(mock_server *server);

#endif
