/* GDAL takes some 50 ms to load, so it is opened only when a file needs it. */
#ifndef HOLM_GDAL_LIBRARY_H
#define HOLM_GDAL_LIBRARY_H

#include "library.h"
#include "raster.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_srs_api.h>

/* clang-format off */
#define HOLM_GDAL_FUNCTIONS(F)                                                                     \
    F(CPLErrorReset) F(CPLGetLastErrorMsg) F(CPLGetLastErrorType) F(CPLPopErrorHandler)            \
    F(CPLPushErrorHandler) F(CPLQuietErrorHandler) F(CPLStrtod) F(CPLsnprintf) F(CSLAddString)     \
    F(CSLDestroy) F(VSIReadDir) F(VSIReadDirRecursive)                                             \
    F(GDALClose) F(GDALCreate) F(GDALGetBlockSize) F(GDALGetDriverByName)        \
    F(GDALGetGeoTransform) F(GDALGetMaskBand) F(GDALGetMaskFlags) F(GDALGetMetadataItem)           \
    F(GDALGetRasterBand) F(GDALGetRasterColorInterpretation) F(GDALGetRasterCount)                 \
    F(GDALGetRasterDataType) F(GDALGetRasterOffset) F(GDALGetRasterScale)                          \
    F(GDALGetRasterUnitType) F(GDALGetRasterXSize) F(GDALGetRasterYSize) F(GDALGetSpatialRef)      \
    F(GDALFlushRasterCache) F(GDALOpenEx) F(GDALRasterIO) F(GDALSetGeoTransform)                   \
    F(GDALSetMetadataItem) F(GDALSetProjection) F(GDALSetRasterNoDataValue)                        \
    F(GDALSetRasterUnitType)                                                                       \
    F(OSRGetAngularUnits) F(OSRGetAttrValue) F(OSRGetLinearUnits)                    \
    F(OSRGetTargetLinearUnits) F(OSRIsCompound) F(OSRIsGeographic) F(OSRGetAxis)                \
    F(OSRCloneGeogCS) F(OSRDestroySpatialReference) F(OSRIsProjected) F(OSRSetAxisMappingStrategy) \
    F(OCTDestroyCoordinateTransformation) F(OCTNewCoordinateTransformation) F(OCTTransform)
/* clang-format on */

typedef struct {
    HOLM_GDAL_FUNCTIONS(LIBRARY_POINTER)
} holm_gdal;

/* The only drivers that are used, up to a NULL. Each reads one local file, and cannot be made to
 * refer to another or to the network. */
extern const char *const holm_gdal_drivers[];

/* Loads GDAL, and keeps it from printing on this thread until holm_end_gdal. */
bool holm_begin_gdal(holm_gdal *gdal, holm_error *error);
void holm_end_gdal(const holm_gdal *gdal);

/* The metadata that lets an exported GeoTIFF come back with the very same samples. */
#define HEIGHT_STEP_KEY "HOLM_HEIGHT_STEP"
#define HEIGHT_OFFSET_KEY "HOLM_HEIGHT_OFFSET"

/* Sets a raster's spacing and scale from its dataset. */
bool holm_read_georeference(const holm_gdal *gdal, GDALDatasetH dataset, const holm_import_def *def,
                            holm_raster *raster, holm_error *error);

#endif
