/* A patch store in a temporary file. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#define _FILE_OFFSET_BITS 64    /* NOLINT(bugprone-reserved-identifier) */

#include "base/disk.h"
#include "base/error.h"
#include "base/heap.h"
#include "holm/io.h"
#include "temporary.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_PLACES = 64 };

typedef struct {
    int32_t column, row;
    uint64_t offset, room; /* no room means that the entry is free */
} place;

typedef struct {
    pthread_mutex_t lock;
    holm_heap heap;
    FILE *file;
    uint64_t end;
    place *places; /* a hash map, at most half full */
    size_t capacity, count;
    holm_error failure;
    char folder[PATH_CAPACITY];
} patch_file;

/* The patch's entry, or the free one where it would go. */
static place *find_place(const patch_file *store, int32_t column, int32_t row) {
    uint64_t key = (uint64_t)(uint32_t)column << 32 | (uint32_t)row;
    for (size_t i = (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32);; i++) {
        place *at = &store->places[i & (store->capacity - 1)];
        if (!at->room || (at->column == column && at->row == row))
            return at;
    }
}

static bool make_place(patch_file *store) {
    if (2 * store->count < store->capacity)
        return true;
    size_t before = store->capacity, capacity = before ? 2 * before : FIRST_PLACES;
    place *old = store->places;
    place *places = holm_allocate_zeroed(&store->heap, capacity * sizeof *old, &store->failure);
    if (!places)
        return false;
    store->places = places;
    store->capacity = capacity;
    for (size_t i = 0; i < before; i++) {
        if (old[i].room)
            *find_place(store, old[i].column, old[i].row) = old[i];
    }
    holm_release(&store->heap, old, before * sizeof *old);
    return true;
}

static bool make_file(patch_file *store) {
    char path[PATH_CAPACITY + 32];
    snprintf(path, sizeof path, "%s/.holm-patches-XXXXXX", store->folder);
    int descriptor = mkstemp(path);
    if (descriptor >= 0 && unlink(path) == 0 && fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0 &&
        (store->file = fdopen(descriptor, "w+b"))) {
        /* So that a full disk fails the save that met it. */
        setvbuf(store->file, NULL, _IONBF, 0);
        return true;
    }
    holm_fail_system(&store->failure, "make a temporary file");
    if (descriptor >= 0)
        close(descriptor);
    return false;
}

/* A patch that outgrows its room moves to the end. With a quarter to spare, the rooms that it
 * leaves add up to a few times its size at most. */
static bool write_patch(patch_file *store, int32_t column, int32_t row, const void *bytes,
                        size_t size) {
    place *at = find_place(store, column, row);
    if (!at->room || at->room < size) {
        store->count += !at->room;
        *at = (place){column, row, store->end, size + (at->room ? size / 4 : 1)};
        store->end += at->room;
    }
    return (holm_seek(store->file, at->offset) && fwrite(bytes, 1, size, store->file) == size) ||
           holm_fail_system(&store->failure, "write a temporary file");
}

static bool save_patch(void *context, int32_t column, int32_t row, const void *bytes, size_t size) {
    patch_file *store = context;
    pthread_mutex_lock(&store->lock);
    bool ok = (store->file || make_file(store)) && make_place(store) &&
              write_patch(store, column, row, bytes, size);
    pthread_mutex_unlock(&store->lock);
    return ok;
}

static bool load_patch(void *context, int32_t column, int32_t row, void *bytes, size_t size) {
    patch_file *store = context;
    pthread_mutex_lock(&store->lock);
    const place *at = store->count ? find_place(store, column, row) : NULL;
    bool ok = at && at->room && size <= at->room &&
              (holm_read_at(store->file, at->offset, bytes, size) ||
               holm_fail_system(&store->failure, "read a temporary file"));
    pthread_mutex_unlock(&store->lock);
    return ok;
}

bool holm_open_patch_file(const char *folder, const holm_host *host, holm_patch_store *store,
                          holm_error *error) {
    folder = folder ? folder : temporary_folder();
    if (!store || strlen(folder) >= PATH_CAPACITY)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the store is NULL, or the folder is too long");
    holm_heap heap;
    patch_file *file = holm_heap_init(&heap, host ? host : &(holm_host){0}, error)
                           ? holm_allocate(&heap, sizeof *file, error)
                           : NULL;
    if (!file)
        return false;
    *file = (patch_file){.lock = PTHREAD_MUTEX_INITIALIZER, .heap = heap};
    snprintf(file->folder, sizeof file->folder, "%s", folder);
    *store = (holm_patch_store){save_patch, load_patch, file};
    return true;
}

bool holm_close_patch_file(holm_patch_store *store, holm_error *error) {
    if (!store || store->save != save_patch)
        return true;
    patch_file *file = store->context;
    bool ok = file->failure.code == HOLM_OK;
    if (!ok && error) {
        *error = file->failure;
        holm_name_file(error, file->folder);
    }
    if (file->file)
        fclose(file->file);
    pthread_mutex_destroy(&file->lock);
    holm_heap heap = file->heap;
    holm_release(&heap, file->places, file->capacity * sizeof *file->places);
    holm_release(&heap, file, sizeof *file);
    *store = (holm_patch_store){0};
    return ok;
}
