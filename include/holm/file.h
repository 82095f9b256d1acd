/* The .holm file. Opening is safe on files from strangers. Paths are UTF-8. */
#ifndef HOLM_FILE_H
#define HOLM_FILE_H

#include "holm/terrain.h"

typedef struct {
    holm_host host;
    holm_progress progress;
    /* Read only the patches around this area; queries elsewhere answer HOLM_NOT_LOADED. NULL
     * reads them all. */
    const holm_area *area;
    /* If not NULL, only the area is read now, if there is one, and other patches as they are
     * wanted; see holm/stream.h. An endless terrain has a cache either way. */
    const holm_cache_def *cache;
    bool checks_all;          /* with a cache: decode every patch once, now */
    holm_generator generator; /* for an endless terrain that a host's own made */
} holm_open_def;

typedef struct {
    holm_progress progress;
} holm_save_def;

typedef struct {
    /* Fills all of `buffer`, or returns false. Calls never reach past `size`. With no cache, they
     * come in rising order of offset. They come on a thread that called Holm, which may be a
     * snapshot's. */
    bool (*read)(void *context, uint64_t offset, void *buffer, size_t size);
    void *context;
    uint64_t size; /* of the whole file */

    /* The rest may be NULL. The first is called once, when no more will be read, failure or not. */
    void (*close)(void *context);
    /* Starts to fetch a range, if need be, and tells whether `read` would now return at once.
     * holm_update passes over a patch until it would. */
    bool (*is_ready)(void *context, uint64_t offset, size_t size);
    /* After `read` fails: may replace the error with one that names the cause. */
    void (*explain)(void *context, holm_error *error);
} holm_reader;

typedef struct {
    /* Takes the file's next bytes, or returns false. Calls come on the calling thread. */
    bool (*write)(void *context, const void *bytes, size_t size);
    void *context;
} holm_writer;

/* Every byte that is read is checked. Only a bounded terrain with a cache keeps hold of the file,
 * the bytes or the reader, until it and its snapshots are destroyed. */
HOLM_API holm_terrain *holm_open(const char *path, const holm_open_def *def, holm_error *error);
HOLM_API holm_terrain *holm_open_memory(const void *bytes, size_t size, const holm_open_def *def,
                                        holm_error *error);
HOLM_API holm_terrain *holm_open_reader(const holm_reader *reader, const holm_open_def *def,
                                        holm_error *error);

/* Read the header and index alone, and decode nothing. `host` may be NULL. */
HOLM_API bool holm_peek(const char *path, const holm_host *host, holm_info *info,
                        holm_error *error);
HOLM_API bool holm_peek_reader(const holm_reader *reader, const holm_host *host, holm_info *info,
                               holm_error *error);

/* Atomic: whatever happens, `path` holds the old file or the new one, whole. A save uses the
 * terrain's host, but is never refused for its memory limit. */
HOLM_API bool holm_save(const holm_terrain *terrain, const char *path, const holm_save_def *def,
                        holm_error *error);
HOLM_API bool holm_save_writer(const holm_terrain *terrain, const holm_writer *writer,
                               const holm_save_def *def, holm_error *error);

#endif
