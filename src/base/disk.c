#define _XOPEN_SOURCE 700    /* NOLINT: fsync, realpath */
#define _FILE_OFFSET_BITS 64 /* NOLINT */

#include "base/disk.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>

typedef struct _stat64 file_status;
typedef struct {
    wchar_t text[PATH_CAPACITY];
} wide_text;

/* Text that is not UTF-8 becomes empty, which no call accepts as a path. */
static const wchar_t *widen(wide_text *wide, const char *text) {
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide->text, PATH_CAPACITY))
        wide->text[0] = 0;
    return wide->text;
}
static bool get_status(const char *path, file_status *status) {
    wide_text wide;
    return _wstat64(widen(&wide, path), status) == 0;
}
static FILE *open_file(const char *path, const char *mode) {
    wide_text wide_path, wide_mode;
    return _wfopen(widen(&wide_path, path), widen(&wide_mode, mode));
}
bool holm_seek(FILE *file, uint64_t offset) {
    return _fseeki64(file, (int64_t)offset, SEEK_SET) == 0;
}
#define flockfile _lock_file
#define funlockfile _unlock_file
static bool sync_file(FILE *file) {
    return _commit(_fileno(file)) == 0;
}
static bool move_over(const char *from, const char *to) {
    wide_text wide_from, wide_to;
    errno = EACCES;
    return MoveFileExW(widen(&wide_from, from), widen(&wide_to, to),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}
static void remove_file(const char *path) {
    wide_text wide;
    _wremove(widen(&wide, path));
}
#else
#include <unistd.h>

typedef struct stat file_status;

static bool get_status(const char *path, file_status *status) {
    return stat(path, status) == 0;
}
static FILE *open_file(const char *path, const char *mode) {
    return fopen(path, mode);
}
bool holm_seek(FILE *file, uint64_t offset) {
    return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}
static bool sync_file(FILE *file) {
    return fsync(fileno(file)) == 0;
}
static bool move_over(const char *from, const char *to) {
    return rename(from, to) == 0;
}
static void remove_file(const char *path) {
    remove(path);
}
#endif

/* A replaced file keeps its permissions, and a link to it stays a link. */
#if defined(_WIN32) || defined(__wasm__)
static bool follow_links(const char *path, char *target) {
    (void)path;
    (void)target;
    return false;
}
static void copy_permissions(FILE *file, const file_status *from) {
    (void)file;
    (void)from;
}
#else
static bool follow_links(const char *path, char *target) {
    return realpath(path, target) != NULL;
}
static void copy_permissions(FILE *file, const file_status *from) {
    fchmod(fileno(file), from->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
}
#endif

bool holm_fail_system(holm_error *error, const char *action) {
    return FAIL(error, HOLM_ERROR_IO, "cannot %s: %s", action, strerror(errno));
}

static bool check_regular(const file_status *status, holm_error *error) {
    return (status->st_mode & S_IFMT) == S_IFREG ||
           FAIL(error, HOLM_ERROR_IO, "this is a folder, a pipe or a device, not a file");
}

FILE *holm_open_input(const char *path, uint64_t *size, holm_error *error) {
    file_status status;
    bool exists = get_status(path, &status);
    if (exists && !check_regular(&status, error))
        return NULL;
    FILE *file = exists ? open_file(path, "rb") : NULL;
    if (!file) {
        holm_fail_system(error, "open");
        return NULL;
    }
    /* Measured through the handle: a save may have replaced the path since the first look. */
#ifdef _WIN32
    _fstat64(_fileno(file), &status);
#else
    fstat(fileno(file), &status);
#endif
    *size = (uint64_t)status.st_size;
    return file;
}

bool holm_read_at(void *file, uint64_t offset, void *buffer, size_t size) {
#ifdef __wasm__
    return holm_seek(file, offset) && fread(buffer, 1, size, file) == size;
#else
    flockfile(file);
    bool ok = holm_seek(file, offset) && fread(buffer, 1, size, file) == size;
    funlockfile(file);
    return ok;
#endif
}

/* The draft's name is short and its own, so a target with the longest legal name still works. */
static FILE *create_draft(holm_replacement *replacement) {
    enum { MOST_DRAFTS = 10000 };
    int folder_length = (int)strlen(replacement->target);
    while (folder_length > 0 && !strchr("/\\", replacement->target[folder_length - 1]))
        folder_length--;
    for (int number = 0; number < MOST_DRAFTS; number++) {
        snprintf(replacement->draft, sizeof replacement->draft, "%.*s.holm-draft-%d", folder_length,
                 replacement->target, number);
        FILE *file = open_file(replacement->draft, "wbx");
        if (file || errno != EEXIST)
            return file;
    }
    return NULL;
}

bool holm_begin_replacement(holm_replacement *replacement, const char *path, holm_error *error) {
    if (strlen(path) >= PATH_CAPACITY)
        return FAIL(error, HOLM_ERROR_LIMIT, "a path is at most %d bytes", PATH_CAPACITY - 1);
    file_status old;
    bool exists = get_status(path, &old);
    if (exists && !check_regular(&old, error))
        return false;
    if (!exists || !follow_links(path, replacement->target))
        snprintf(replacement->target, sizeof replacement->target, "%s", path);
    replacement->file = create_draft(replacement);
    if (!replacement->file)
        return holm_fail_system(error, "create");
    if (exists)
        copy_permissions(replacement->file, &old);
    return true;
}

bool holm_end_replacement(holm_replacement *replacement, bool complete, holm_error *error) {
    FILE *file = replacement->file;
    if (complete && (fflush(file) != 0 || ferror(file) || !sync_file(file)))
        complete = holm_fail_system(error, "write");
    if (fclose(file) != 0 && complete)
        complete = holm_fail_system(error, "write");
    if (complete && !move_over(replacement->draft, replacement->target))
        complete = holm_fail_system(error, "replace");
    if (!complete)
        remove_file(replacement->draft);
    return complete;
}
