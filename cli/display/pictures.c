#include "pictures.h"

#include "../output.h"
#include "base/disk.h"
#include "base/error.h"

#include <png.h>
#include <stdlib.h>

bool read_picture(const char *path, picture *read) {
    enum { LARGEST_SIDE = 8192 };
    png_image image = {.version = PNG_IMAGE_VERSION};
    *read = (picture){0};
    if (png_image_begin_read_from_file(&image, path)) {
        image.format = PNG_FORMAT_RGBA;
        image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
        bool fits = image.width <= LARGEST_SIDE && image.height <= LARGEST_SIDE;
        *read = (picture){fits ? malloc((size_t)image.width * image.height * 4) : NULL,
                          (int32_t)image.width, (int32_t)image.height};
        if (read->pixels && png_image_finish_read(&image, NULL, read->pixels, 0, NULL))
            return true;
    }
    fprintf(stderr, "holm: %s: %s\n", path, image.message[0] ? image.message : "it is too large");
    png_image_free(&image);
    return false;
}

static bool encode(const picture *written, FILE *file, holm_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)written->width,
                       .height = (png_uint_32)written->height,
                       .format = PNG_FORMAT_RGB};
    for (size_t i = 0; i < (size_t)image.width * image.height * 3; i++)
        written->pixels[i] = written->pixels[i / 3 * 4 + i % 3];
    return png_image_write_to_stdio(&image, file, 0, written->pixels, 0, NULL) ||
           holm_fail_system(error, "write");
}

bool write_picture(const char *path, const picture *written) {
    holm_replacement output;
    holm_error error;
    if (holm_begin_replacement(&output, path, &error) &&
        holm_end_replacement(&output, encode(written, output.file, &error), &error))
        return true;
    holm_name_file(&error, path);
    return !report_failure(&error);
}
