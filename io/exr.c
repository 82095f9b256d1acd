/* EXR, through OpenEXR's C library, which decodes a band at a time. */
#include "export.h"

#include <openexr.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    exr_context_t context;
    exr_decode_pipeline_t pipeline;
    exr_attr_box2i_t window;
    bool tiled;
    int chunk_columns, chunk_rows;
    int planes[MOST_CHANNELS]; /* which of the file's channels are the raster's */
    float *band;               /* one row of chunks, with a plane for each of the file's channels */
    size_t band_size;
    int band_index;
} exr_reader;

/* Without this the library prints. The result of each call says enough. */
static void ignore_message(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context;
    (void)code;
    (void)message;
}

/* A chunk that decodes short must not leave other memory's contents among the heights. */
static void *allocate_zeroed(size_t size) {
    return calloc(1, size);
}

static exr_context_initializer_t quiet_options(void) {
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = ignore_message;
    options.alloc_fn = allocate_zeroed;
    options.free_fn = free;
    return options;
}

static bool check_read(exr_result_t result, holm_error *error) {
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return FAIL(error, HOLM_ERROR_FORMAT,
                    "this EXR's compression is not supported; save it with ZIP or PIZ");
    return result == EXR_ERR_SUCCESS || FAIL(error, HOLM_ERROR_FORMAT, "not a whole, valid EXR: %s",
                                             exr_get_default_error_message(result));
}

static void close_exr(holm_raster *raster) {
    exr_reader *reader = raster->state;
    if (reader->pipeline.context)
        exr_decoding_destroy(reader->context, &reader->pipeline);
    exr_finish(&reader->context);
    holm_release(raster->heap, reader->band, reader->band_size);
    holm_release(raster->heap, reader, sizeof *reader);
}

static size_t plane_length(const holm_raster *raster) {
    const exr_reader *reader = raster->state;
    return (size_t)raster->columns * (size_t)reader->chunk_rows;
}

/* Every channel is decoded, to a plane of its own. Asked to skip or to interleave them, some
 * versions of the library take shortcuts that crash or mix them up. */
static void aim_channels(const holm_raster *raster, float *first_pixel) {
    exr_reader *reader = raster->state;
    for (int i = 0; i < reader->pipeline.channel_count; i++, first_pixel += plane_length(raster)) {
        exr_coding_channel_info_t *channel = &reader->pipeline.channels[i];
        channel->decode_to_ptr = (uint8_t *)first_pixel;
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = raster->columns * channel->user_pixel_stride;
    }
}

static exr_result_t decode_chunk(const holm_raster *raster, int across, int down) {
    exr_reader *reader = raster->state;
    exr_chunk_info_t chunk;
    exr_result_t result =
        reader->tiled
            ? exr_read_tile_chunk_info(reader->context, 0, across, down, 0, 0, &chunk)
            : exr_read_scanline_chunk_info(
                  reader->context, 0, reader->window.min.y + down * reader->chunk_rows, &chunk);
    if (!result)
        result = reader->pipeline.context
                     ? exr_decoding_update(reader->context, 0, &chunk, &reader->pipeline)
                     : exr_decoding_initialize(reader->context, 0, &chunk, &reader->pipeline);
    if (result)
        return result;
    aim_channels(raster, reader->band + (ptrdiff_t)across * reader->chunk_columns);
    result = exr_decoding_choose_default_routines(reader->context, 0, &reader->pipeline);
    return result ? result : exr_decoding_run(reader->context, 0, &reader->pipeline);
}

static bool read_exr_row(holm_raster *raster, int row, double *out, holm_error *error) {
    exr_reader *reader = raster->state;
    int band = row / reader->chunk_rows, chunks = divide_up(raster->columns, reader->chunk_columns);
    for (int across = 0; band != reader->band_index && across < chunks; across++) {
        if (!check_read(decode_chunk(raster, across, band), error))
            return false;
    }
    reader->band_index = band;
    const float *line = reader->band + (ptrdiff_t)(row % reader->chunk_rows) * raster->columns;
    for (int k = 0; k < raster->channels; k++) {
        const float *values = line + (size_t)reader->planes[k] * plane_length(raster);
        for (int column = 0; column < raster->columns; column++)
            out[column * raster->channels + k] = values[column];
    }
    return true;
}

/* −1 if there is none. */
static int find_channel(const exr_attr_chlist_t *list, const char *name) {
    int index = list->num_channels - 1;
    while (index >= 0 && strcmp(list->entries[index].name.str, name) != 0)
        index--;
    return index;
}

static bool choose_channels(holm_raster *raster, const exr_attr_chlist_t *list, holm_error *error) {
    static const char *const colours[MOST_CHANNELS] = {"R", "G", "B", "A"};
    int *planes = ((exr_reader *)raster->state)->planes;
    for (int i = 0; i < list->num_channels; i++) {
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return FAIL(error, HOLM_ERROR_FORMAT,
                        "this EXR has subsampled colour; save it as RGB or grey");
    }
    for (int i = 0; i < MOST_CHANNELS; i++)
        planes[i] = find_channel(list, colours[i]);
    if (planes[0] < 0)
        planes[0] = list->num_channels == 1 ? 0 : find_channel(list, "Y");
    else if (planes[1] >= 0 && planes[2] >= 0)
        raster->channels = planes[3] >= 0 ? 4 : 3;
    return planes[0] >= 0 ||
           FAIL(error, HOLM_ERROR_FORMAT,
                "this EXR has %d channels and none is R or Y; save the heights alone",
                list->num_channels);
}

static exr_result_t read_layout(exr_reader *reader, const exr_attr_chlist_t **channels) {
    exr_storage_t storage;
    exr_result_t result = exr_get_storage(reader->context, 0, &storage);
    if (result || (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED))
        return EXR_ERR_SCAN_TILE_MIXEDAPI;
    reader->tiled = storage == EXR_STORAGE_TILED;
    reader->chunk_columns = HOLM_MAX_SIDE;
    result = reader->tiled ? exr_get_tile_sizes(reader->context, 0, 0, 0, &reader->chunk_columns,
                                                &reader->chunk_rows)
                           : exr_get_scanlines_per_chunk(reader->context, 0, &reader->chunk_rows);
    if (!result)
        result = exr_get_data_window(reader->context, 0, &reader->window);
    return result ? result : exr_get_channels(reader->context, 0, channels);
}

bool holm_open_exr(const char *path, holm_raster *raster, holm_error *error) {
    exr_reader *reader = holm_allocate_zeroed(raster->heap, sizeof *reader, error);
    if (!reader)
        return false;
    raster->state = reader;
    raster->close = close_exr;
    raster->read_row = read_exr_row;
    raster->is_float = raster->may_have_voids = true;
    exr_context_initializer_t options = quiet_options();
    const exr_attr_chlist_t *channels;
    if (!check_read(exr_start_read(&reader->context, path, &options), error) ||
        !check_read(read_layout(reader, &channels), error))
        return false;
    int64_t columns = (int64_t)reader->window.max.x - reader->window.min.x + 1;
    int64_t rows = (int64_t)reader->window.max.y - reader->window.min.y + 1;
    if (!holm_check_raster_size(columns, rows, error) || !choose_channels(raster, channels, error))
        return false;
    raster->columns = (int)columns;
    raster->rows = (int)rows;
    reader->band_index = -1;
    reader->band_size = plane_length(raster) * (size_t)channels->num_channels * sizeof(float);
    reader->band = holm_allocate(raster->heap, reader->band_size, error);
    return reader->band != NULL;
}

static bool check_write(exr_result_t result, holm_error *error) {
    return result == EXR_ERR_SUCCESS ||
           FAIL(error, HOLM_ERROR_IO, "cannot write: %s", exr_get_default_error_message(result));
}

/* Uncompressed: the library (to 3.4.7 at least) corrupts a chunk that compresses to just its own
 * size. */
static exr_result_t write_header(exr_context_t context, const holm_settings *settings) {
    int part;
    exr_result_t result = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (!result)
        result = exr_initialize_required_attr_simple(context, 0, settings->columns, settings->rows,
                                                     EXR_COMPRESSION_NONE);
    if (!result)
        result = exr_add_channel(context, 0, "Y", EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LINEAR, 1, 1);
    return result ? result : exr_write_header(context);
}

static exr_result_t write_row(exr_context_t context, int row, int columns, const float *heights) {
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline;
    exr_result_t result = exr_write_scanline_chunk_info(context, 0, row, &chunk);
    if (!result)
        result = exr_encoding_initialize(context, 0, &chunk, &pipeline);
    if (result)
        return result;
    pipeline.channels[0].encode_from_ptr = (const uint8_t *)heights;
    pipeline.channels[0].user_pixel_stride = sizeof *heights;
    pipeline.channels[0].user_line_stride = columns * (int)sizeof *heights;
    result = exr_encoding_choose_default_routines(context, 0, &pipeline);
    if (!result)
        result = exr_encoding_run(context, 0, &pipeline);
    exr_encoding_destroy(context, &pipeline);
    return result;
}

bool holm_write_exr(holm_exporter *exporter, holm_error *error) {
    const holm_settings *settings = &exporter->info.settings;
    exr_context_initializer_t options = quiet_options();
    exr_context_t context = NULL;
    bool ok = check_write(exr_start_write(&context, exporter->output.draft, EXR_WRITE_FILE_DIRECTLY,
                                          &options),
                          error) &&
              check_write(write_header(context, settings), error);
    for (int row = 0; ok && row < settings->rows; row++) {
        const float *heights = holm_export_unit_row(exporter, row, error);
        ok = heights && check_write(write_row(context, row, settings->columns, heights), error);
    }
    exr_result_t finished = exr_finish(&context);
    return ok && check_write(finished, error);
}
