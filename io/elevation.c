#include "elevation.h"

static size_t row_size(const holm_raster *raster) {
    return (size_t)raster->columns * (size_t)raster->channels * sizeof(double);
}

static bool packs_24_bits(holm_encoding encoding) {
    return encoding == HOLM_ENCODING_TERRAIN_RGB || encoding == HOLM_ENCODING_TERRARIUM;
}

static bool apply_encoding(holm_raster *raster, holm_encoding encoding, holm_error *error) {
    if (!packs_24_bits(encoding))
        return true;
    if (raster->channels < 3 || raster->brightest != UINT8_MAX)
        return FAIL(error, HOLM_ERROR_FORMAT,
                    "Terrain-RGB and Terrarium are 8-bit colour images, and this is not one");
    bool terrarium = encoding == HOLM_ENCODING_TERRARIUM;
    raster->scale = terrarium ? 1.0 / 256 : 0.1;
    raster->offset = terrarium ? -32768 : -10000;
    raster->brightest = 0;
    raster->has_units = raster->may_have_voids = true;
    return true;
}

bool holm_open_elevation(const char *path, const holm_import_def *def, holm_heap *heap,
                         holm_elevation *elevation, holm_error *error) {
    *elevation = (holm_elevation){.def = def};
    holm_raster *raster = &elevation->raster;
    if (!holm_open_raster(path, def, heap, raster, error) ||
        !apply_encoding(raster, def->encoding, error))
        return false;
    if ((def->columns || def->rows) &&
        (def->columns != raster->columns || def->rows != raster->rows))
        return FAIL(error, HOLM_ERROR_FORMAT, "it is %dx%d, not the %dx%d that --size gives",
                    raster->columns, raster->rows, def->columns, def->rows);
    raster->may_have_voids |= def->void_count > 0;
    elevation->row = holm_allocate(heap, row_size(raster), error);
    return elevation->row != NULL;
}

void holm_close_elevation(holm_elevation *elevation) {
    holm_release(elevation->raster.heap, elevation->row, row_size(&elevation->raster));
    holm_close_raster(&elevation->raster);
}

static bool is_grey(const double *pixel) {
    return isnan(pixel[0]) || (pixel[0] == pixel[1] && pixel[0] == pixel[2]);
}

/* Tile servers mark no data with black, which would be 10 km deep or more, or with transparency. */
static double unpack_24_bits(const holm_import_def *def, const double *pixel, int channels) {
    double value = pixel[0] * 65536 + pixel[1] * 256 + pixel[2];
    bool is_void = value == 0 || (channels == 4 && pixel[3] == 0);
    return is_void && !def->no_other_voids ? NAN : value;
}

static bool decode_colours(holm_elevation *elevation, int row, holm_error *error) {
    holm_encoding encoding = elevation->def->encoding;
    int channels = elevation->raster.channels;
    const double *pixel = elevation->row;
    for (int column = 0; column < elevation->raster.columns; column++, pixel += channels) {
        if (encoding == HOLM_ENCODING_UNSTATED && channels >= 3 && !is_grey(pixel))
            return FAIL(error, HOLM_ERROR_AMBIGUOUS,
                        "this is a colour image (first at column %d, row %d); give --encoding "
                        "terrain-rgb, --encoding terrarium or --encoding red",
                        column, row);
        elevation->row[column] =
            packs_24_bits(encoding) ? unpack_24_bits(elevation->def, pixel, channels) : pixel[0];
    }
    return true;
}

/* A value given with --void, as a row holds it. */
static double stored_mark(const holm_elevation *elevation, double mark) {
    const holm_raster *raster = &elevation->raster;
    return packs_24_bits(elevation->def->encoding) ? round((mark - raster->offset) / raster->scale)
                                                   : mark;
}

const double *holm_read_elevation(holm_elevation *elevation, int row, holm_error *error) {
    /* Programs mark no data with the largest floats, and often do not say so. */
    const double absurd = 1e30;
    holm_raster *raster = &elevation->raster;
    double *values = elevation->row;
    if (!raster->read_row(raster, row, values, error) ||
        (raster->channels > 1 && !decode_colours(elevation, row, error)))
        return NULL;
    for (int column = 0; raster->is_float && column < raster->columns; column++)
        values[column] = fabs(values[column]) < absurd ? values[column] : NAN;
    for (int i = 0; i < elevation->def->void_count; i++) {
        double mark = stored_mark(elevation, elevation->def->voids[i]);
        double as_float = raster->is_float && fabs(mark) < absurd ? (float)mark : mark;
        for (int column = 0; column < raster->columns; column++)
            values[column] =
                values[column] == mark || values[column] == as_float ? NAN : values[column];
    }
    return values;
}
