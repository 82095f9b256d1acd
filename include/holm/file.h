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
} holm_open_def;

typedef struct {
    holm_progress progress;
} holm_save_def;

typedef struct {
    /* Fills all of `buffer`, or returns false. Calls come on the calling thread, in rising order
     * of offset, and never reach past `size`. */
    bool (*read)(void *context, uint64_t offset, void *buffer, size_t size);
    void *context;
    uint64_t size; /* of the whole file */
} holm_reader;

typedef struct {
    /* Takes the file's next bytes, or returns false. Calls come on the calling thread. */
    bool (*write)(void *context, const void *bytes, size_t size);
    void *context;
} holm_writer;

/* Every byte that is read is checked. The terrain keeps no hold on where it came from. */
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
