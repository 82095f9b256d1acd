/* Files by UTF-8 path: reading at an offset, and replacing atomically. */
#ifndef HOLM_DISK_H
#define HOLM_DISK_H

#include "base/platform.h"

#include <stdio.h>

enum { PATH_CAPACITY = 4096 };

/* Opens a regular file. Messages do not name the path: see holm_name_file. */
FILE *holm_open_input(const char *path, uint64_t *size, holm_error *error);
bool holm_seek(FILE *file, uint64_t offset);

/* `file` is a FILE, untyped so that this can be the function of a holm_reader. Several threads
 * may read it at once. */
bool holm_read_at(void *file, uint64_t offset, void *buffer, size_t size);

/* A new file beside the target, which takes the target's place only when it is whole. */
typedef struct {
    FILE *file;
    char target[PATH_CAPACITY];
    char draft[PATH_CAPACITY + 32];
} holm_replacement;

bool holm_begin_replacement(holm_replacement *replacement, const char *path, holm_error *error);

/* Puts the draft in place if `complete`, else removes it. True if the target was replaced. */
bool holm_end_replacement(holm_replacement *replacement, bool complete, holm_error *error);

/* Fills the error from errno, after a failed `action` such as "write". Returns false. */
bool holm_fail_system(holm_error *error, const char *action);

#endif
