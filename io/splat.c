#include "splat.h"

enum { BAND_ROWS = 256 };

static size_t row_length(const holm_raster *raster) {
    return (size_t)raster->columns * (size_t)raster->channels;
}

static double full_value(const holm_raster *raster) {
    return raster->brightest > 0 ? raster->brightest : 1;
}

static bool read_row(holm_splat_image *image, int row, holm_error *error) {
    if (image->raster.read_row(&image->raster, row, image->rows[row & 1], error))
        return true;
    holm_name_file(error, image->path);
    return false;
}

/* Editors add an opaque alpha channel, and save grey as RGB, without being asked. */
static bool inspect_pixels(holm_splat_image *image, holm_error *error) {
    const holm_raster *raster = &image->raster;
    bool has_alpha = raster->channels == 4;
    for (int row = 0; raster->channels >= 3 && row < raster->rows; row++) {
        if (image->has_colour && image->is_see_through == has_alpha)
            break;
        if (!read_row(image, row, error))
            return false;
        const double *pixel = image->rows[row & 1];
        for (int column = 0; column < raster->columns; column++, pixel += raster->channels) {
            image->has_colour |= pixel[0] != pixel[1] || pixel[0] != pixel[2];
            image->is_see_through |= has_alpha && pixel[3] < full_value(raster);
        }
    }
    return true;
}

static bool open_image(holm_splat_image *image, holm_heap *heap, holm_error *error) {
    /* A splat image has no use for a spacing, so it is never asked for one. */
    if (!holm_open_raster(image->path, &(holm_import_def){.spacing_x = 1}, heap, &image->raster,
                          error)) {
        holm_name_file(error, image->path);
        return false;
    }
    image->rows[0] = holm_allocate(heap, 2 * row_length(&image->raster) * sizeof(double), error);
    if (!image->rows[0])
        return false;
    image->rows[1] = image->rows[0] + row_length(&image->raster);
    return inspect_pixels(image, error);
}

/* One grey image alone is a mask: layer 1 over layer 0. */
static bool is_mask(const holm_splat *splat) {
    return splat->image_count == 1 && splat->images[0].layers == 1;
}

bool holm_open_splat(const holm_import_def *def, holm_heap *heap, holm_splat *splat,
                     holm_error *error) {
    bool all_grey = true;
    while (splat->image_count < HOLM_MAX_LAYERS && def->weights[splat->image_count]) {
        holm_splat_image *image = &splat->images[splat->image_count];
        image->path = def->weights[splat->image_count++];
        if (!open_image(image, heap, error))
            return false;
        all_grey &= !image->has_colour && !image->is_see_through;
    }
    /* What is painted in one image must not renumber the layers of the next. */
    for (int i = 0; i < splat->image_count; i++) {
        holm_splat_image *image = &splat->images[i];
        int layers = all_grey || image->raster.channels < 3 ? 1 : image->raster.channels;
        image->first_layer = splat->layer_count;
        image->layers = layers == 4 && !image->is_see_through ? 3 : layers;
        splat->layer_count += i + 1 < splat->image_count ? layers : image->layers;
    }
    if (is_mask(splat)) {
        splat->images[0].first_layer = 1;
        splat->layer_count = 2;
    }
    return splat->layer_count <= HOLM_MAX_LAYERS ||
           FAIL(error, HOLM_ERROR_LIMIT, "the splat images hold %d layers, past the limit of %d",
                splat->layer_count, HOLM_MAX_LAYERS);
}

void holm_close_splat(holm_splat *splat) {
    for (int i = 0; i < splat->image_count; i++) {
        holm_raster *raster = &splat->images[i].raster;
        holm_release(raster->heap, splat->images[i].rows[0],
                     2 * row_length(raster) * sizeof(double));
        holm_close_raster(raster);
    }
}

/* The two pixels on either side of a cell's centre, along one axis. */
typedef struct {
    int before, after;
    double share; /* of the second */
} pixel_pair;

/* An image with a pixel for each sample sits on the samples. Any other is stretched over
 * the cells. */
static pixel_pair pixels_around(int cell, int cells, int pixels) {
    double centre = pixels == cells + 1 ? cell + 0.5 : (cell + 0.5) * pixels / cells - 0.5;
    centre = clamp_double(centre, 0, pixels - 1);
    return (pixel_pair){(int)centre, min_int((int)centre + 1, pixels - 1), centre - (int)centre};
}

static bool paint_row(holm_splat_image *image, holm_rect cells, int row, int layer_count,
                      uint8_t *weights, holm_error *error) {
    const holm_raster *raster = &image->raster;
    pixel_pair down = pixels_around(row, cells.rows, raster->rows);
    for (; image->next_row <= down.after; image->next_row++) {
        if (!read_row(image, image->next_row, error))
            return false;
    }
    const double *upper = image->rows[down.before & 1], *lower = image->rows[down.after & 1];
    double to_weight = UINT8_MAX / full_value(raster);
    for (int column = 0; column < cells.columns; column++, weights += layer_count) {
        pixel_pair across = pixels_around(column, cells.columns, raster->columns);
        for (int layer = 0; layer < image->layers; layer++) {
            int left = across.before * raster->channels + layer,
                right = across.after * raster->channels + layer;
            double near = upper[left] + (upper[right] - upper[left]) * across.share;
            double far = lower[left] + (lower[right] - lower[left]) * across.share;
            double weight = (near + (far - near) * down.share) * to_weight;
            weights[image->first_layer + layer] =
                (uint8_t)(clamp_double(weight, 0, UINT8_MAX) + 0.5);
        }
    }
    return true;
}

static bool paint_band(holm_splat *splat, holm_rect cells, holm_rect band, uint8_t *weights,
                       holm_error *error) {
    size_t row_size = (size_t)cells.columns * (size_t)splat->layer_count;
    for (int row = band.row; row < band.row + band.rows; row++, weights += row_size) {
        for (int i = 0; i < splat->image_count; i++) {
            if (!paint_row(&splat->images[i], cells, row, splat->layer_count, weights, error))
                return false;
        }
        for (size_t at = 0; is_mask(splat) && at < row_size; at += 2)
            weights[at] = (uint8_t)(UINT8_MAX - weights[at + 1]);
    }
    return true;
}

bool holm_paint_splat(holm_splat *splat, holm_terrain *terrain, holm_heap *heap,
                      const holm_progress *progress, holm_error *error) {
    holm_rect cells = holm_describe(terrain).cells;
    size_t size =
        (size_t)cells.columns * (size_t)(min_int(cells.rows, BAND_ROWS) * splat->layer_count);
    uint8_t *weights = holm_allocate_zeroed(heap, size, error);
    bool ok = weights != NULL;
    for (int row = 0; ok && row < cells.rows; row += BAND_ROWS) {
        holm_rect band = {0, row, cells.columns, min_int(BAND_ROWS, cells.rows - row)};
        ok = paint_band(splat, cells, band, weights, error) &&
             holm_write_weights(terrain, band, weights, error) &&
             holm_report_progress(progress, (double)(row + band.rows) / cells.rows, error);
    }
    holm_release(heap, weights, size);
    return ok;
}
