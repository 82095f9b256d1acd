#include "raster.h"

#include "base/disk.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

bool holm_has_ending(const char *path, const char *ending) {
    size_t length = strlen(path), ending_length = strlen(ending);
    return length >= ending_length && !strcasecmp(path + length - ending_length, ending);
}

bool holm_check_raster_size(int64_t columns, int64_t rows, holm_error *error) {
    if (columns < 1 || rows < 1)
        return FAIL(error, HOLM_ERROR_FORMAT, "the image has no pixels");
    if (columns > HOLM_MAX_SIDE || rows > HOLM_MAX_SIDE)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "%" PRId64 "x%" PRId64 " samples is past the limit of %d a side", columns, rows,
                    HOLM_MAX_SIDE);
    return true;
}

static bool open_by_content(const char *path, const holm_import_def *def, holm_raster *raster,
                            holm_error *error) {
    uint64_t size;
    FILE *file = holm_open_input(path, &size, error);
    if (!file)
        return false;
    char magic[5] = {0};
    holm_read_at(file, 0, magic, sizeof magic);
    fclose(file);
    if (!size)
        return FAIL(error, HOLM_ERROR_FORMAT, "the file is empty");
    if (holm_has_ending(path, ".r16") || holm_has_ending(path, ".raw") ||
        holm_has_ending(path, ".r32"))
        return holm_open_raw(path, def, raster, error);
    if (def->byte_order != HOLM_BYTE_ORDER_UNSTATED)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "--byte-order is for RAW files; name it .r16 or .r32 if it is one");
    if (!memcmp(magic, "\x89PNG\r", 5) || holm_has_ending(path, ".png"))
        return holm_open_png(path, raster, error);
    if (!memcmp(magic, "\x89HOLM", 5))
        return FAIL(error, HOLM_ERROR_FORMAT, "this is a .holm file already");
    if (!memcmp(magic, "v/1\x01", 4) || holm_has_ending(path, ".exr"))
        return holm_open_exr(path, raster, error);
#ifdef HOLM_GDAL_LIBRARY
    return holm_open_survey(path, def, raster, error);
#else
    return FAIL(error, HOLM_ERROR_FORMAT,
                "this is not PNG, EXR or RAW, and survey formats need a build with GDAL");
#endif
}

bool holm_open_raster(const char *path, const holm_import_def *def, holm_heap *heap,
                      holm_raster *raster, holm_error *error) {
    *raster = (holm_raster){.channels = 1, .scale = 1, .heap = heap};
    return open_by_content(path, def, raster, error);
}

void holm_close_raster(holm_raster *raster) {
    if (raster->state)
        raster->close(raster);
    raster->state = NULL;
}
