/* PNG, through libpng. Values are read as stored: no gamma, and no transparent colour. */
#include "export.h"

#include <png.h>

/* libpng reports an error by jumping back to the last setjmp, after calling this. */
static void on_error(png_structp png, png_const_charp message) {
    holm_set_error(png_get_error_ptr(png), HOLM_ERROR_FORMAT, "not a whole, valid PNG: %s",
                   message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

typedef struct {
    FILE *file;
    png_structp png;
    png_infop info;
    int depth, passes, next_row;
    size_t row_size, pixels_size;
    uint8_t *pixels; /* one row, or all of an interlaced image */
} png_reader;

static void close_png(holm_raster *raster) {
    png_reader *reader = raster->state;
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
    if (reader->file)
        fclose(reader->file);
    holm_release(raster->heap, reader->pixels, reader->pixels_size);
    holm_release(raster->heap, reader, sizeof *reader);
}

static bool start_reading(png_reader *reader, holm_error *error) {
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
    reader->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    reader->info = png_create_info_struct(reader->png);
    if (!reader->info)
        return FAIL(error, HOLM_ERROR_MEMORY, "out of memory for libpng");
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    rewind(reader->file);
    png_init_io(reader->png, reader->file);
    png_set_user_limits(reader->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(reader->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(reader->png, reader->info);
    if (!holm_check_raster_size(png_get_image_width(reader->png, reader->info),
                                png_get_image_height(reader->png, reader->info), error))
        return false;
    reader->depth = png_get_bit_depth(reader->png, reader->info);
    if (png_get_color_type(reader->png, reader->info) == PNG_COLOR_TYPE_PALETTE) {
        png_set_palette_to_rgb(reader->png);
        reader->depth = 8;
    }
    png_set_packing(reader->png);
    reader->passes = png_set_interlace_handling(reader->png);
    png_read_update_info(reader->png, reader->info);
    reader->next_row = 0;
    return true;
}

/* Every pass of an interlaced image adds to every row, so it is decoded whole, once. */
static bool decode_through(png_reader *reader, int row, int rows, holm_error *error) {
    png_set_error_fn(reader->png, error, on_error, on_warning);
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    if (reader->passes == 1) {
        for (; reader->next_row <= row; reader->next_row++)
            png_read_row(reader->png, reader->pixels, NULL);
    } else {
        for (; reader->next_row < rows * reader->passes; reader->next_row++)
            png_read_row(reader->png,
                         reader->pixels + (size_t)(reader->next_row % rows) * reader->row_size,
                         NULL);
    }
    return true;
}

static bool read_png_row(holm_raster *raster, int row, double *out, holm_error *error) {
    png_reader *reader = raster->state;
    bool streamed = reader->passes == 1;
    if ((streamed && row < reader->next_row - 1 && !start_reading(reader, error)) ||
        !decode_through(reader, row, raster->rows, error))
        return false;
    const uint8_t *bytes = reader->pixels + (streamed ? 0 : (size_t)row * reader->row_size);
    size_t count = (size_t)raster->columns * (size_t)raster->channels;
    for (size_t i = 0; i < count; i++)
        out[i] = reader->depth == 16 ? bytes[2 * i] << 8 | bytes[2 * i + 1] : bytes[i];
    return true;
}

bool holm_open_png(const char *path, holm_raster *raster, holm_error *error) {
    png_reader *reader = holm_allocate_zeroed(raster->heap, sizeof *reader, error);
    raster->state = reader;
    raster->close = close_png;
    raster->read_row = read_png_row;
    uint64_t size;
    if (reader)
        reader->file = holm_open_input(path, &size, error);
    if (!reader || !reader->file || !start_reading(reader, error))
        return false;
    raster->columns = (int)png_get_image_width(reader->png, reader->info);
    raster->rows = (int)png_get_image_height(reader->png, reader->info);
    raster->channels = png_get_channels(reader->png, reader->info);
    raster->brightest = (1 << reader->depth) - 1;
    reader->row_size = png_get_rowbytes(reader->png, reader->info);
    reader->pixels_size = reader->row_size * (size_t)(reader->passes == 1 ? 1 : raster->rows);
    reader->pixels = holm_allocate(raster->heap, reader->pixels_size, error);
    return reader->pixels != NULL;
}

static void on_write_error(png_structp png, png_const_charp message) {
    (void)message; /* the system's reason says more */
    holm_fail_system(png_get_error_ptr(png), "write");
    png_longjmp(png, 1);
}

static bool write_rows(png_structp png, png_infop info, holm_exporter *exporter,
                       holm_error *error) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    const holm_settings *settings = &exporter->info.settings;
    png_init_io(png, exporter->output.file);
    png_set_IHDR(png, info, (uint32_t)settings->columns, (uint32_t)settings->rows, 16,
                 PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    for (int row = 0; row < settings->rows; row++) {
        if (!holm_export_row(exporter, row, error))
            return false;
        png_write_row(png, (png_const_bytep)exporter->samples);
    }
    png_write_end(png, NULL);
    return true;
}

bool holm_write_png(holm_exporter *exporter, holm_error *error) {
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_write_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool ok = info ? write_rows(png, info, exporter, error)
                   : FAIL(error, HOLM_ERROR_MEMORY, "out of memory for libpng");
    png_destroy_write_struct(&png, &info);
    return ok;
}
