#include "web_reader.h"

#include "download.h"
#include "prefetch.h"

#include <string.h>

enum {
    LARGEST_MARK = 64,
    READ_AHEAD = 8 << 10, /* bytes, for each read in a row that has followed the last */
    WAITERS = FETCHERS    /* the connection of those who wait for a read */
};

typedef struct {
    holm_heap heap;
    size_t size;         /* of this, with its text */
    holm_reader opening; /* zero once it is open */
    holm_remote_file *opened;
    uint64_t next_offset;
    bool is_closed;
    /* The first read, of the bytes that hold the checksum of all the rest. */
    uint8_t mark[LARGEST_MARK];
    size_t mark_size;

    holm_remote_file files[FETCHERS + 1];
    holm_prefetcher ahead;
    pthread_mutex_t waiters_lock, failure_lock;
    holm_error failure; /* the latest, on any thread */
    char text[];        /* the URL, and then the path of the certificates */
} web_reader;

/* The sections, and an endless terrain's edits, are many small reads in a row. */
static bool read_to_open(web_reader *web, uint64_t offset, void *buffer, size_t size) {
    holm_remote_file *file = web->opened;
    file->least_request = offset == web->next_offset ? file->least_request + READ_AHEAD : 0;
    web->next_offset = offset + size;
    if (!web->opening.read(web->opening.context, offset, buffer, size))
        return false;
    if (!offset)
        memcpy(web->mark, buffer, web->mark_size = size < LARGEST_MARK ? size : LARGEST_MARK);
    return true;
}

/* Mirrors give one file different tags, and so does a second upload: only its bytes can tell. */
static bool check_version(const web_reader *web, holm_remote_file *file, holm_error *error) {
    uint8_t mark[LARGEST_MARK];
    size_t size = web->mark_size;
    if (!holm_read_remote(file, 0, mark, &size, error))
        return false;
    file->must_restart = file->has_new_version = memcmp(mark, web->mark, size) != 0;
    return !file->must_restart;
}

static bool fetch_range(void *context, int index, uint64_t offset, void *buffer, size_t size,
                        holm_error *error) {
    web_reader *web = context;
    holm_remote_file *file = &web->files[index];
    if (!file->connection && !holm_connect_remote(file, error))
        return false;
    file->must_restart = false;
    bool ok = holm_read_remote(file, offset, buffer, &size, error) &&
              (!file->has_new_version || check_version(web, file, error));
    holm_rest_remote(file);
    if (file->must_restart)
        return FAIL(error, HOLM_ERROR_CONFLICT,
                    "the file has been replaced on the server since it was opened; open it again");
    return ok;
}

static bool read_range(void *context, uint64_t offset, void *buffer, size_t size) {
    web_reader *web = context;
    if (web->opening.read)
        return read_to_open(web, offset, buffer, size);
    holm_error error;
    size_t taken = size;
    bool ok = holm_take_fetched(&web->ahead, offset, buffer, &taken, &error);
    if (ok && taken < size) {
        pthread_mutex_lock(&web->waiters_lock);
        ok = fetch_range(web, WAITERS, offset + taken, (uint8_t *)buffer + taken, size - taken,
                         &error);
        pthread_mutex_unlock(&web->waiters_lock);
    }
    if (!ok) {
        pthread_mutex_lock(&web->failure_lock);
        web->failure = error;
        pthread_mutex_unlock(&web->failure_lock);
    }
    return ok;
}

static bool is_ready(void *context, uint64_t offset, size_t size) {
    web_reader *web = context;
    return holm_is_fetched(&web->ahead, offset, size);
}

static void explain(void *context, holm_error *error) {
    web_reader *web = context;
    if (web->opening.read)
        return;
    pthread_mutex_lock(&web->failure_lock);
    *error = web->failure;
    pthread_mutex_unlock(&web->failure_lock);
    holm_name_url(error, web->text);
}

static void close_reader(void *context) {
    web_reader *web = context;
    web->is_closed = true;
    if (web->opening.read)
        return;
    holm_end_prefetch(&web->ahead);
    for (int i = 0; i <= WAITERS; i++)
        holm_disconnect_remote(&web->files[i]);
    pthread_mutex_destroy(&web->waiters_lock);
    pthread_mutex_destroy(&web->failure_lock);
    holm_heap heap = web->heap;
    holm_release(&heap, web, web->size);
}

static bool is_wanted(void *context, double done) {
    const web_reader *web = context;
    (void)done;
    return !web->ahead.is_ending;
}

static void take_connection(web_reader *web, holm_remote_file *file) {
    holm_rest_remote(file);
    holm_remote_file each = *file;
    each.url = web->text;
    each.def.ca_file = file->def.ca_file ? web->text + strlen(web->text) + 1 : NULL;
    each.progress = (holm_progress){is_wanted, web};
    each.is_partial = true;
    each.least_request = 0;
    web->files[WAITERS] = each;
    each.connection = file->connection = NULL;
    for (int i = 0; i < FETCHERS; i++)
        web->files[i] = each;
}

static web_reader *new_reader(const holm_remote_file *file, const holm_host *host,
                              holm_error *error) {
    const char *ca_file = file->def.ca_file ? file->def.ca_file : "";
    size_t url_size = strlen(file->url) + 1, ca_size = strlen(ca_file) + 1;
    size_t size = sizeof(web_reader) + url_size + ca_size;
    holm_heap heap;
    web_reader *web =
        holm_heap_init(&heap, host, error) ? holm_allocate_zeroed(&heap, size, error) : NULL;
    if (!web)
        return NULL;
    web->heap = heap;
    web->size = size;
    memcpy(web->text, file->url, url_size);
    memcpy(web->text + url_size, ca_file, ca_size);
    pthread_mutex_init(&web->waiters_lock, NULL);
    pthread_mutex_init(&web->failure_lock, NULL);
    holm_begin_prefetch(&web->ahead, fetch_range, web, heap);
    return web;
}

holm_terrain *holm_stream_remote(holm_remote_file *file, holm_reader opening,
                                 const holm_open_def *def, holm_error *error) {
    web_reader *web = new_reader(file, &def->host, error);
    if (!web)
        return NULL;
    web->opening = opening;
    web->opened = file;
    holm_terrain *terrain = holm_open_reader(
        &(holm_reader){read_range, web, opening.size, close_reader, is_ready, explain}, def, error);
    web->opening = (holm_reader){0};
    if (web->is_closed)
        close_reader(web);
    else
        take_connection(web, file);
    return terrain;
}
