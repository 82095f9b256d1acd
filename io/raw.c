/* RAW: 16-bit samples or 32-bit floats, row by row, with no header. */
#include "export.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    FILE *file;
    size_t value_size, row_size;
    bool big_endian;
    uint8_t *bytes;
} raw_reader;

static void close_raw(holm_raster *raster) {
    raw_reader *reader = raster->state;
    if (reader->file)
        fclose(reader->file);
    holm_release(raster->heap, reader->bytes, reader->row_size);
    holm_release(raster->heap, reader, sizeof *reader);
}

static double value_at(const raw_reader *reader, int column, bool big_endian) {
    const uint8_t *at = reader->bytes + (size_t)column * reader->value_size;
    if (reader->value_size == 2)
        return big_endian ? at[0] << 8 | at[1] : at[1] << 8 | at[0];
    const uint8_t reversed[] = {at[3], at[2], at[1], at[0]};
    float value;
    memcpy(&value, big_endian ? reversed : at, sizeof value);
    return value;
}

static bool load_row(raw_reader *reader, int row, holm_error *error) {
    return holm_read_at(reader->file, (uint64_t)row * reader->row_size, reader->bytes,
                        reader->row_size) ||
           holm_fail_system(error, "read");
}

static bool read_raw_row(holm_raster *raster, int row, double *out, holm_error *error) {
    raw_reader *reader = raster->state;
    if (!load_row(reader, row, error))
        return false;
    for (int column = 0; column < raster->columns; column++)
        out[column] = value_at(reader, column, reader->big_endian);
    return true;
}

static bool find_size(const holm_import_def *def, uint64_t bytes, size_t value_size,
                      holm_raster *raster, holm_error *error) {
    const char *values = value_size == 2 ? "16-bit samples" : "32-bit floats";
    int64_t columns = def->columns, rows = def->rows;
    if (!columns && !rows) {
        columns = rows = llround(sqrt((double)bytes / (double)value_size));
        if ((uint64_t)(columns * rows) * value_size != bytes)
            return FAIL(error, HOLM_ERROR_AMBIGUOUS,
                        "%" PRIu64 " bytes is not a square of %s; give --size WxH", bytes, values);
    }
    if (!holm_check_raster_size(columns, rows, error))
        return false;
    uint64_t count = (uint64_t)(columns * rows);
    if (count * value_size != bytes)
        return FAIL(error, HOLM_ERROR_FORMAT,
                    "%" PRId64 "x%" PRId64 " %s take %" PRIu64 " bytes, but the file has %" PRIu64
                    "%s",
                    columns, rows, values, count * value_size, bytes,
                    bytes == count * 4   ? "; if it holds floats, name it .r32"
                    : bytes == count * 2 ? "; if it holds 16-bit samples, name it .r16"
                    : bytes == count     ? "; 8-bit RAW is not read, so save it as 16-bit or as PNG"
                                         : "");
    raster->columns = (int)columns;
    raster->rows = (int)rows;
    return true;
}

/* Ground is smooth, and its bytes swapped are noise; floats swapped are mostly absurd sizes. */
static double implausibility(const raw_reader *reader, int columns, bool big_endian) {
    double sum = 0;
    for (int column = 0; column < columns; column++) {
        double value = value_at(reader, column, big_endian), size = fabs(value);
        if (reader->value_size == 4)
            sum += (size > 1e7 && size < 1e30) || (size > 0 && size < 1e-20);
        else if (column)
            sum += fabs(value - value_at(reader, column - 1, big_endian));
    }
    return sum;
}

static bool check_byte_order(holm_raster *raster, holm_error *error) {
    enum { ROWS_TO_TRY = 256, PLAINLY = 4 };
    raw_reader *reader = raster->state;
    double little = 0, big = 0;
    for (int row = 0; row < raster->rows; row += divide_up(raster->rows, ROWS_TO_TRY)) {
        if (!load_row(reader, row, error))
            return false;
        little += implausibility(reader, raster->columns, false);
        big += implausibility(reader, raster->columns, true);
    }
    return little <= PLAINLY * big ||
           FAIL(error, HOLM_ERROR_AMBIGUOUS,
                "this looks big-endian, and RAW is usually little-endian; give --byte-order big, "
                "or --byte-order little to read it that way all the same");
}

bool holm_open_raw(const char *path, const holm_import_def *def, holm_raster *raster,
                   holm_error *error) {
    raw_reader *reader = holm_allocate_zeroed(raster->heap, sizeof *reader, error);
    if (!reader)
        return false;
    raster->state = reader;
    raster->close = close_raw;
    raster->read_row = read_raw_row;
    raster->is_float = raster->may_have_voids = holm_has_ending(path, ".r32");
    raster->brightest = raster->is_float ? 0 : UINT16_MAX;
    reader->value_size = raster->is_float ? 4 : 2;
    reader->big_endian = def->byte_order == HOLM_BIG_ENDIAN;
    uint64_t bytes;
    reader->file = holm_open_input(path, &bytes, error);
    if (!reader->file || !find_size(def, bytes, reader->value_size, raster, error))
        return false;
    reader->row_size = (size_t)raster->columns * reader->value_size;
    reader->bytes = holm_allocate(raster->heap, reader->row_size, error);
    return reader->bytes &&
           (def->byte_order != HOLM_BYTE_ORDER_UNSTATED || check_byte_order(raster, error));
}

bool holm_write_r16(holm_exporter *exporter, holm_error *error) {
    size_t columns = (size_t)exporter->info.settings.columns;
    for (int row = 0; row < exporter->info.settings.rows; row++) {
        if (!holm_export_row(exporter, row, error))
            return false;
        if (fwrite(exporter->samples, sizeof(uint16_t), columns, exporter->output.file) != columns)
            return holm_fail_system(error, "write");
    }
    return true;
}

bool holm_write_r32(holm_exporter *exporter, holm_error *error) {
    size_t columns = (size_t)exporter->info.settings.columns;
    for (int row = 0; row < exporter->info.settings.rows; row++) {
        const float *heights = holm_export_unit_row(exporter, row, error);
        if (!heights)
            return false;
        if (fwrite(heights, sizeof *heights, columns, exporter->output.file) != columns)
            return holm_fail_system(error, "write");
    }
    return true;
}
