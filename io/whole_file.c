#include "whole_file.h"

#include "base/disk.h"

bool holm_read_whole_file(const char *path, holm_heap *heap, holm_list *bytes, holm_error *error) {
    enum { PIECE = 1 << 16 };
    FILE *file = fopen(path, "rb");
    if (!file)
        return holm_fail_system(error, "open");
    bool ok = true;
    while (ok && !feof(file)) {
        void *room = holm_reserve(bytes, heap, 1, PIECE, error);
        bytes->count += room ? fread(room, 1, PIECE, file) : 0;
        ok = room && (!ferror(file) || holm_fail_system(error, "read"));
    }
    fclose(file);
    return ok;
}
