/* GeoTIFF in metres, with NaN for voids, on a local grid whose north is −z. */
#include "export.h"
#include "gdal_library.h"

static void set_number(const holm_gdal *gdal, GDALDatasetH dataset, const char *key, double value) {
    char text[32];
    gdal->CPLsnprintf(text, sizeof text, "%.17g", value);
    gdal->GDALSetMetadataItem(dataset, key, text, NULL);
}

static GDALDatasetH create_dataset(const holm_gdal *gdal, const holm_exporter *exporter) {
    const holm_settings *settings = &exporter->info.settings;
    /* Far enough from zero, a float no longer tells neighbouring samples apart. */
    bool fits_float = fabs(settings->height_offset) < settings->height_step * 0x1p21;
    char *options[] = {"COMPRESS=DEFLATE", "PREDICTOR=3", "BIGTIFF=IF_SAFER", NULL};
    GDALDatasetH dataset = gdal->GDALCreate(
        gdal->GDALGetDriverByName("GTiff"), exporter->output.draft, settings->columns,
        settings->rows, 1, fits_float ? GDT_Float32 : GDT_Float64, options);
    if (!dataset)
        return NULL;
    /* A block fills its pixel, and any other sample is the centre of one. */
    double inset = exports_blocks(exporter) ? 0 : 0.5;
    double transform[6] = {settings->origin_x - settings->spacing_x * inset,
                           settings->spacing_x,
                           0,
                           settings->spacing_z * inset - settings->origin_z,
                           0,
                           -settings->spacing_z};
    gdal->GDALSetGeoTransform(dataset, transform);
    gdal->GDALSetProjection(dataset, "LOCAL_CS[\"Holm\",UNIT[\"metre\",1]]");
    set_number(gdal, dataset, HEIGHT_STEP_KEY, settings->height_step);
    set_number(gdal, dataset, HEIGHT_OFFSET_KEY, settings->height_offset);
    gdal->GDALSetRasterUnitType(gdal->GDALGetRasterBand(dataset, 1), "m");
    gdal->GDALSetRasterNoDataValue(gdal->GDALGetRasterBand(dataset, 1), NAN);
    return dataset;
}

/* False only if the terrain could not be read. GDAL keeps its own failures for later. */
static bool write_rows(const holm_gdal *gdal, GDALDatasetH dataset, holm_exporter *exporter,
                       holm_error *error) {
    enum { ROWS_BETWEEN_FLUSHES = 256 };
    const holm_settings *settings = &exporter->info.settings;
    GDALRasterBandH band = gdal->GDALGetRasterBand(dataset, 1);
    int columns = settings->columns, block_columns, block_rows;
    gdal->GDALGetBlockSize(band, &block_columns, &block_rows);
    int flush_rows = block_rows * divide_up(ROWS_BETWEEN_FLUSHES, block_rows);
    for (int row = 0; row < settings->rows && gdal->CPLGetLastErrorType() < CE_Failure; row++) {
        if (!holm_export_row(exporter, row, error))
            return false;
        double *heights = exporter->row;
        for (int i = 0; i < columns; i++)
            heights[i] =
                settings->height_offset + (heights[i] - HOLM_ZERO_SAMPLE) * settings->height_step;
        if (gdal->GDALRasterIO(band, GF_Write, 0, row, columns, 1, heights, columns, 1, GDT_Float64,
                               0, 0))
            break;
        if ((row + 1) % flush_rows == 0)
            gdal->GDALFlushRasterCache(band);
    }
    return true;
}

bool holm_write_geotiff(holm_exporter *exporter, holm_error *error) {
    holm_gdal gdal;
    if (!holm_begin_gdal(&gdal, error))
        return false;
    GDALDatasetH dataset = create_dataset(&gdal, exporter);
    bool ok = !dataset || write_rows(&gdal, dataset, exporter, error);
    bool failed = !dataset || gdal.CPLGetLastErrorType() >= CE_Failure;
    if (dataset)
        gdal.GDALClose(dataset);
    if (ok && (failed || gdal.CPLGetLastErrorType() >= CE_Failure))
        ok = FAIL(error, HOLM_ERROR_IO, "cannot write: %s", gdal.CPLGetLastErrorMsg());
    holm_end_gdal(&gdal);
    return ok;
}
