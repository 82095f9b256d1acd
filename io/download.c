#include "download.h"

#include "base/disk.h"
#include "base/heap.h"
#include "web_reader.h"

#include <string.h>
#include <strings.h>

bool holm_is_url(const char *text) {
    return text && (!strncasecmp(text, "http://", 7) || !strncasecmp(text, "https://", 8));
}

void holm_name_url(holm_error *error, const char *url) {
    const char *start = strstr(url, "//") + 2, *host = start;
    for (const char *at = start; at < start + strcspn(start, "/?#"); at++)
        host = *at == '@' ? at + 1 : host;
    char shown[PATH_CAPACITY];
    snprintf(shown, sizeof shown, "%.*s%.*s", (int)(start - url), url, (int)strcspn(host, "?#"),
             host);
    holm_name_file(error, shown);
}

static bool copy_remote(holm_remote_file *file, const holm_host *host, FILE *to,
                        holm_error *error) {
    holm_heap heap;
    uint8_t buffer[1 << 16];
    if (!holm_heap_init(&heap, host, error))
        return false;
    for (uint64_t offset = 0; offset < file->size;) {
        size_t size = sizeof buffer;
        if (!holm_read_remote(file, offset, buffer, &size, error))
            return false;
        offset += size;
        bool has_size = file->size != UNKNOWN_SIZE;
        file->done = has_size && offset ? (double)offset / (double)file->size : 0;
        if (!holm_heap_has_room(&heap, has_size ? file->size : offset, error) ||
            !holm_report_progress(&file->progress, file->done, error))
            return false;
        if (fwrite(buffer, 1, size, to) != size)
            return holm_fail_system(error, "write");
    }
    return fflush(to) == 0 || holm_fail_system(error, "write");
}

typedef struct {
    const char *path;
    const holm_host *host;
} destination;

static bool save_remote(holm_remote_file *file, void *context, holm_error *error) {
    const destination *to = context;
    FILE *copy = fopen(to->path, "wb");
    if (!copy)
        return holm_fail_system(error, "write");
    bool ok = copy_remote(file, to->host, copy, error);
    fclose(copy);
    return ok;
}

bool holm_download(const char *url, const char *path, const holm_import_def *def,
                   holm_error *error) {
    holm_remote_file file = {.url = url, .def = def->http, .progress = def->progress};
    if (holm_with_remote(&file, save_remote, &(destination){path, &def->host}, error))
        return true;
    holm_name_url(error, url);
    return false;
}

typedef struct {
    holm_open_def def;
    holm_info *info; /* if only that is wanted */
    holm_terrain *terrain;
    holm_remote_file *file;
    holm_error failure; /* the core knows only that a read failed */
} opener;

static bool note_progress(void *context, double done) {
    holm_remote_file *file = context;
    file->done = done;
    return holm_report_progress(&file->progress, done, NULL);
}

static bool read_from_web(void *context, uint64_t offset, void *buffer, size_t size) {
    opener *open = context;
    holm_error error;
    size_t got = size;
    if (holm_read_remote(open->file, offset, buffer, &got, &error))
        return got == size;
    open->failure = error;
    return false;
}

static bool open_from(opener *open, holm_reader reader, holm_error *error) {
    if (open->info)
        return holm_peek_reader(&reader, &open->def.host, open->info, error);
    open->terrain = open->def.cache && reader.read == read_from_web
                        ? holm_stream_remote(open->file, reader, &open->def, error)
                        : holm_open_reader(&reader, &open->def, error);
    return open->terrain != NULL;
}

static void close_copy(void *copy) {
    fclose(copy);
}

static bool open_through_copy(opener *open, holm_error *error) {
    FILE *copy = tmpfile();
    if (!copy)
        return holm_fail_system(error, "make a temporary file");
    open->file->is_partial = false;
    if (copy_remote(open->file, &open->def.host, copy, error))
        return open_from(
            open, (holm_reader){holm_read_at, copy, open->file->size, .close = close_copy}, error);
    fclose(copy);
    return false;
}

static bool open_remote(holm_remote_file *file, void *context, holm_error *error) {
    opener *open = context;
    open->failure.code = HOLM_OK;
    if (!holm_read_remote(file, 0, NULL, &(size_t){0}, error))
        return false;
    bool has_size = file->size != UNKNOWN_SIZE;
    /* A reader must know its size. And without ranges, each patch would cost all before it. */
    bool needs_copy =
        !has_size || (open->def.cache && !open->info && file->is_partial && !file->is_ranged);
    if (needs_copy ? open_through_copy(open, error)
                   : open_from(open, (holm_reader){read_from_web, open, .size = file->size}, error))
        return true;
    if (open->failure.code != HOLM_OK)
        *error = open->failure;
    /* Pieces of two versions fail their checksums, whatever the server said of them. And with no
     * size, a cut can look like the end. */
    file->must_restart |= error->code == HOLM_ERROR_FORMAT && (file->responses > 1 || !has_size);
    return false;
}

static bool open_url(const char *url, const holm_open_def *def, const holm_http_def *http,
                     opener *open, holm_error *error) {
    if (!holm_is_url(url))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "a URL starts with http:// or https://");
    open->def = def ? *def : (holm_open_def){0};
    bool reads_all = open->def.cache ? open->def.checks_all : !open->def.area;
    holm_remote_file file = {.url = url,
                             .def = http ? *http : (holm_http_def){0},
                             .progress = open->def.progress,
                             .is_partial = open->info || !reads_all,
                             .has_checksums = true};
    open->def.progress = (holm_progress){note_progress, &file};
    open->file = &file;
    holm_error last; /* a failure that is overcome must not reach the caller's */
    bool ok = holm_with_remote(&file, open_remote, open, &last);
    open->file = open->def.progress.context = NULL;
    if (!ok && error) {
        *error = last;
        holm_name_url(error, url);
    }
    return ok;
}

holm_terrain *holm_open_url(const char *url, const holm_open_def *def, const holm_http_def *http,
                            holm_error *error) {
    opener open = {0};
    return open_url(url, def, http, &open, error) ? open.terrain : NULL;
}

bool holm_peek_url(const char *url, const holm_open_def *def, const holm_http_def *http,
                   holm_info *info, holm_error *error) {
    if (!info)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the info is NULL");
    return open_url(url, def, http, &(opener){.info = info}, error);
}
