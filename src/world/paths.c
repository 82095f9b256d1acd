/* Readers and writers for a path and for memory. */
#include "base/disk.h"
#include "base/error.h"
#include "holm/file.h"

#include <errno.h>
#include <string.h>

static bool read_memory(void *bytes, uint64_t offset, void *buffer, size_t size) {
    memcpy(buffer, (const uint8_t *)bytes + offset, size);
    return true;
}

holm_terrain *holm_open_memory(const void *bytes, size_t size, const holm_open_def *def,
                               holm_error *error) {
    return holm_open_reader(&(holm_reader){read_memory, (void *)bytes, .size = bytes ? size : 0},
                            def, error);
}

static bool check_path(const char *path, holm_error *error) {
    return path || FAIL(error, HOLM_ERROR_ARGUMENT, "the path is NULL");
}

static void close_file(void *file) {
    fclose(file);
}

static bool open_reader(const char *path, holm_reader *reader, holm_error *error) {
    *reader = (holm_reader){.read = holm_read_at, .close = close_file};
    reader->context = holm_open_input(path, &reader->size, error);
    return reader->context != NULL;
}

holm_terrain *holm_open(const char *path, const holm_open_def *def, holm_error *error) {
    if (!check_path(path, error))
        return NULL;
    holm_reader reader;
    holm_terrain *terrain =
        open_reader(path, &reader, error) ? holm_open_reader(&reader, def, error) : NULL;
    if (!terrain)
        holm_name_file(error, path);
    return terrain;
}

bool holm_peek(const char *path, const holm_host *host, holm_info *info, holm_error *error) {
    if (!check_path(path, error))
        return false;
    holm_reader reader;
    bool ok = open_reader(path, &reader, error) && holm_peek_reader(&reader, host, info, error);
    if (!ok)
        holm_name_file(error, path);
    return ok;
}

typedef struct {
    holm_replacement replacement;
    int failure; /* errno, or 0 */
} disk_writer;

static bool write_disk(void *context, const void *bytes, size_t size) {
    disk_writer *disk = context;
    bool ok = fwrite(bytes, 1, size, disk->replacement.file) == size;
    disk->failure = ok ? 0 : errno;
    return ok;
}

bool holm_save(const holm_terrain *terrain, const char *path, const holm_save_def *def,
               holm_error *error) {
    if (!check_path(path, error))
        return false;
    disk_writer disk = {0};
    bool ok = holm_begin_replacement(&disk.replacement, path, error);
    if (ok) {
        ok = holm_save_writer(terrain, &(holm_writer){write_disk, &disk}, def, error);
        errno = disk.failure;
        if (disk.failure)
            holm_fail_system(error, "write");
        ok = holm_end_replacement(&disk.replacement, ok, error);
    }
    if (!ok)
        holm_name_file(error, path);
    return ok;
}
