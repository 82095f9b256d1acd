/* Survey formats, through GDAL. */
#define _XOPEN_SOURCE 700 /* NOLINT: realpath */

#include "base/disk.h"
#include "gdal_library.h"

#include <string.h>

typedef struct {
    holm_gdal gdal;
    GDALDatasetH dataset;
    int block_rows, cached_block;
    uint8_t *mask; /* one row; NULL if every pixel is valid */
} survey_reader;

static void close_survey(holm_raster *raster) {
    survey_reader *reader = raster->state;
    if (reader->dataset)
        reader->gdal.GDALClose(reader->dataset);
    holm_release(raster->heap, reader->mask, (size_t)raster->columns);
    holm_release(raster->heap, reader, sizeof *reader);
}

static bool fail_reading(const holm_gdal *gdal, holm_error *error) {
    const char *cause = gdal->CPLGetLastErrorMsg();
    if (*cause)
        return FAIL(error, HOLM_ERROR_FORMAT, "GDAL cannot read it: %s", cause);
    return FAIL(error, HOLM_ERROR_FORMAT,
                "this is not a format that Holm reads: PNG, EXR, RAW (.r16, .raw, .r32), "
                "GeoTIFF, SRTM, ESRI ASCII, USGS DEM, DTED, BT, Terragen, "
                "HF2 or Surfer");
}

static bool read_pixels(const holm_raster *raster, int line, double *out) {
    const survey_reader *reader = raster->state;
    const holm_gdal *gdal = &reader->gdal;
    int columns = raster->columns, pixel_size = raster->channels * (int)sizeof *out;
    for (int channel = 0; channel < raster->channels; channel++) {
        if (gdal->GDALRasterIO(gdal->GDALGetRasterBand(reader->dataset, channel + 1), GF_Read, 0,
                               line, columns, 1, out + channel, columns, 1, GDT_Float64, pixel_size,
                               0))
            return false;
    }
    if (!reader->mask)
        return true;
    GDALRasterBandH mask = gdal->GDALGetMaskBand(gdal->GDALGetRasterBand(reader->dataset, 1));
    if (gdal->GDALRasterIO(mask, GF_Read, 0, line, columns, 1, reader->mask, columns, 1, GDT_Byte,
                           0, 0))
        return false;
    for (int column = 0; column < columns; column++, out += raster->channels)
        *out = reader->mask[column] ? *out : NAN;
    return true;
}

/* GDAL would keep every block that it reads, up to a share of the machine's memory. */
static void drop_passed_blocks(const holm_raster *raster, int line) {
    enum { FEWEST_ROWS = 64 };
    survey_reader *reader = raster->state;
    const holm_gdal *gdal = &reader->gdal;
    int block = line / (reader->block_rows * divide_up(FEWEST_ROWS, reader->block_rows));
    if (block == reader->cached_block)
        return;
    reader->cached_block = block;
    for (int band = gdal->GDALGetRasterCount(reader->dataset); band > 0; band--)
        gdal->GDALFlushRasterCache(gdal->GDALGetRasterBand(reader->dataset, band));
    if (reader->mask)
        gdal->GDALFlushRasterCache(
            gdal->GDALGetMaskBand(gdal->GDALGetRasterBand(reader->dataset, 1)));
}

static bool read_survey_row(holm_raster *raster, int row, double *out, holm_error *error) {
    const survey_reader *reader = raster->state;
    const holm_gdal *gdal = &reader->gdal;
    int line = raster->bottom_up ? raster->rows - 1 - row : row;
    gdal->CPLPushErrorHandler(gdal->CPLQuietErrorHandler);
    drop_passed_blocks(raster, line);
    bool ok = read_pixels(raster, line, out) || fail_reading(gdal, error);
    gdal->CPLPopErrorHandler();
    return ok;
}

static bool is_plain_mask(const holm_gdal *gdal, const char *folder, const char *name) {
    char path[3 * PATH_CAPACITY];
    snprintf(path, sizeof path, "%s%s", folder, name);
    GDALDatasetH mask = holm_has_ending(name, ".msk")
                            ? gdal->GDALOpenEx(path, GDAL_OF_RASTER, holm_gdal_drivers, NULL,
                                               (const char *[]){name, NULL})
                            : NULL;
    if (mask)
        gdal->GDALClose(mask);
    return mask != NULL;
}

/* GDAL is shown only the side files that hold text, and a mask in a format on the list. Others,
 * such as overviews, may be in any format, and could point anywhere. */
static GDALDatasetH open_dataset(const holm_gdal *gdal, const char *path) {
    static const char *const side_endings[] = {".prj", ".tfw", ".tifw", ".wld", ".aux.xml"};
    char folder[2 * PATH_CAPACITY];
    const char *name = strrchr(path, '/') + 1;
    snprintf(folder, sizeof folder, "%.*s", (int)(name - path), path);
    char **all = gdal->VSIReadDir(folder), **shown = gdal->CSLAddString(NULL, name);
    size_t stem_length = strcspn(name, ".");
    for (char **other = all; other && *other; other++) {
        if (strncmp(*other, name, stem_length) != 0)
            continue;
        bool wanted = is_plain_mask(gdal, folder, *other);
        for (size_t i = 0; i < COUNT_OF(side_endings); i++)
            wanted |= holm_has_ending(*other, side_endings[i]);
        if (wanted)
            shown = gdal->CSLAddString(shown, *other);
    }
    GDALDatasetH dataset =
        gdal->GDALOpenEx(path, GDAL_OF_RASTER, holm_gdal_drivers, NULL, (const char *const *)shown);
    gdal->CSLDestroy(shown);
    gdal->CSLDestroy(all);
    return dataset;
}

static bool open_in_zip(survey_reader *reader, const char *zip, holm_error *error) {
    const holm_gdal *gdal = &reader->gdal;
    char path[2 * PATH_CAPACITY];
    snprintf(path, sizeof path, "/vsizip/%s", zip);
    char **members = gdal->VSIReadDirRecursive(path);
    int found = 0;
    for (char **member = members; member && *member && found < 2; member++) {
        snprintf(path, sizeof path, "/vsizip/%s/%s", zip, *member);
        GDALDatasetH dataset = holm_has_ending(path, "/") ? NULL : open_dataset(gdal, path);
        if (dataset && found++)
            gdal->GDALClose(dataset);
        else if (dataset)
            reader->dataset = dataset;
    }
    gdal->CSLDestroy(members);
    return found == 1 || FAIL(error, HOLM_ERROR_FORMAT, "%s",
                              found ? "this zip holds several heightmaps; unpack it, and import one"
                                    : "this zip is damaged, or holds no survey file such as "
                                      "N42E001.hgt or a GeoTIFF");
}

static bool describe_bands(holm_raster *raster, const holm_import_def *def, holm_error *error) {
    survey_reader *reader = raster->state;
    const holm_gdal *gdal = &reader->gdal;
    int bands = gdal->GDALGetRasterCount(reader->dataset);
    raster->columns = gdal->GDALGetRasterXSize(reader->dataset);
    raster->rows = gdal->GDALGetRasterYSize(reader->dataset);
    if (!holm_check_raster_size(bands ? raster->columns : 0, raster->rows, error))
        return false;
    GDALRasterBandH band = gdal->GDALGetRasterBand(reader->dataset, 1);
    GDALDataType type = gdal->GDALGetRasterDataType(band);
    if (gdal->GDALGetRasterColorInterpretation(band) == GCI_PaletteIndex ||
        (type >= GDT_CInt16 && type <= GDT_CFloat64))
        return FAIL(error, HOLM_ERROR_FORMAT,
                    "its pixels are palette entries or complex numbers, not heights");
    const char *pixel_type = gdal->GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE");
    if (pixel_type && !strcmp(pixel_type, "SIGNEDBYTE"))
        return FAIL(error, HOLM_ERROR_FORMAT, "its pixels are signed bytes; convert them to Int16");
    const char *bits = gdal->GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
    if (type == GDT_Byte || type == GDT_UInt16)
        raster->brightest = exp2(bits               ? gdal->CPLStrtod(bits, NULL)
                                 : type == GDT_Byte ? 8
                                                    : 16) -
                            1;
    raster->is_float = type == GDT_Float32 || type == GDT_Float64;
    raster->channels = min_int(bands, MOST_CHANNELS);

    int block_columns, mask_flags = gdal->GDALGetMaskFlags(band);
    gdal->GDALGetBlockSize(band, &block_columns, &reader->block_rows);
    reader->block_rows = clamp_int(reader->block_rows, 1, HOLM_MAX_SIDE);
    bool masked =
        !(mask_flags & GMF_ALL_VALID) && !(def->no_other_voids && mask_flags & GMF_NODATA);
    raster->may_have_voids = masked || raster->is_float;
    if (masked)
        reader->mask = holm_allocate(raster->heap, (size_t)raster->columns, error);
    return !masked || reader->mask;
}

/* An absolute path to a file that exists is never one of GDAL's special names. Only the folder is
 * resolved: a link's own name may be what places an SRTM tile. */
static bool make_absolute(const char *path, char absolute[PATH_CAPACITY], holm_error *error) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_CAPACITY];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (!realpath(folder, absolute))
        return holm_fail_system(error, "open");
    size_t length = strlen(absolute);
    snprintf(absolute + length, PATH_CAPACITY - length, "/%s", name);
    return true;
}

bool holm_open_survey(const char *path, const holm_import_def *def, holm_raster *raster,
                      holm_error *error) {
    survey_reader *reader = holm_allocate_zeroed(raster->heap, sizeof *reader, error);
    raster->state = reader;
    raster->close = close_survey;
    raster->read_row = read_survey_row;
    char absolute[PATH_CAPACITY];
    if (!reader || !make_absolute(path, absolute, error) || !holm_begin_gdal(&reader->gdal, error))
        return false;
    const holm_gdal *gdal = &reader->gdal;
    bool ok;
    if (holm_has_ending(path, ".zip")) {
        ok = open_in_zip(reader, absolute, error);
    } else {
        reader->dataset = open_dataset(gdal, absolute);
        ok = reader->dataset || (holm_has_ending(path, ".hgt")
                                     ? FAIL(error, HOLM_ERROR_FORMAT,
                                            "an SRTM tile is named for its place, like "
                                            "N42E001.hgt, and has 2,884,802 or 25,934,402 bytes")
                                     : fail_reading(gdal, error));
    }
    ok = ok && describe_bands(raster, def, error) &&
         holm_read_georeference(gdal, reader->dataset, def, raster, error);
    holm_end_gdal(gdal);
    return ok;
}
