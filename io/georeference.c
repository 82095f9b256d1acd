/* A survey's spacing and heights, in true metres on the ground. */
#include "gdal_library.h"

#include <string.h>
#include <strings.h>

static const double PI = 3.14159265358979323846;
static const double WGS84_RADIUS = 6378137, WGS84_FLATTENING = 1 / 298.257223563;

/* What one unit of the map's x or y is on the ground. */
typedef struct {
    double east, north;
} ground_scale;

static ground_scale metres_per_radian(double latitude) {
    double eccentricity_squared = WGS84_FLATTENING * (2 - WGS84_FLATTENING);
    double squeeze = 1 - eccentricity_squared * sin(latitude) * sin(latitude);
    return (ground_scale){WGS84_RADIUS * cos(latitude) / sqrt(squeeze),
                          WGS84_RADIUS * (1 - eccentricity_squared) / pow(squeeze, 1.5)};
}

static ground_scale angular_scale(double centre_y, double radians_per_unit) {
    ground_scale scale = metres_per_radian(centre_y * radians_per_unit);
    return (ground_scale){scale.east * radians_per_unit, scale.north * radians_per_unit};
}

/* Measures a unit of a projected map on the ground, around a point. False if it is off
 * the globe. */
static bool measure_projection(const holm_gdal *gdal, OGRSpatialReferenceH system, double x,
                               double y, ground_scale *scale) {
    const double reach = 10; /* units */
    OGRSpatialReferenceH globe = gdal->OSRCloneGeogCS(system);
    if (!globe)
        return false;
    gdal->OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
    OGRCoordinateTransformationH unproject = gdal->OCTNewCoordinateTransformation(system, globe);
    double east[] = {x - reach, x + reach, x, x}, north[] = {y, y, y - reach, y + reach};
    bool ok = unproject && gdal->OCTTransform(unproject, 4, east, north, NULL);
    double radians = gdal->OSRGetAngularUnits(globe, NULL), lengths[2];
    ground_scale local = angular_scale(north[0], radians);
    for (size_t i = 0; i < 2; i++)
        lengths[i] = hypot(remainder(east[2 * i + 1] - east[2 * i], 2 * PI / radians) * local.east,
                           (north[2 * i + 1] - north[2 * i]) * local.north);
    *scale = (ground_scale){lengths[0] / (2 * reach), lengths[1] / (2 * reach)};
    if (unproject)
        gdal->OCTDestroyCoordinateTransformation(unproject);
    gdal->OSRDestroySpatialReference(globe);
    return ok && isfinite(scale->east + scale->north);
}

/* A survey grid such as UTM is near enough true, and people expect its round numbers. A map of the
 * world is not. */
static ground_scale projected_scale(const holm_gdal *gdal, OGRSpatialReferenceH system, double x,
                                    double y) {
    const double near_enough = 0.05;
    double unit = gdal->OSRGetLinearUnits(system, NULL);
    ground_scale nominal = {unit, unit}, measured;
    if (!gdal->OSRIsProjected(system) || !measure_projection(gdal, system, x, y, &measured))
        return nominal;
    const char *method = gdal->OSRGetAttrValue(system, "PROJECTION", 0);
    bool is_mercator =
        method && (strstr(method, "Mercator") == method || strstr(method, "Pseudo_Mercator"));
    double distortion = max_double(fabs(measured.east / unit - 1), fabs(measured.north / unit - 1));
    return is_mercator || distortion > near_enough ? measured : nominal;
}

static void set_spacing(holm_raster *raster, const double transform[6], ground_scale scale) {
    raster->spacing_x = hypot(transform[1] * scale.east, transform[4] * scale.north);
    raster->spacing_z = hypot(transform[2] * scale.east, transform[5] * scale.north);
}

/* It would fit on the globe, and its cells are too small for metres or it is placed somewhere: a
 * local grid starts at (0, 0). */
static bool looks_like_degrees(const holm_raster *raster, double centre_x, double centre_y) {
    const double too_small = 0.02;
    double size = raster->spacing_x, half_width = size * raster->columns / 2;
    double half_height = raster->spacing_z * raster->rows / 2;
    bool is_local =
        fabs(centre_x - half_width) <= size && fabs(fabs(centre_y) - half_height) <= size;
    return fabs(centre_x) + half_width <= 360 + size && fabs(centre_y) + half_height <= 90 + size &&
           (size <= too_small || (size < 1 && !is_local));
}

static bool read_spacing(const holm_gdal *gdal, OGRSpatialReferenceH system,
                         const double transform[6], holm_raster *raster, holm_error *error) {
    double half_columns = raster->columns / 2.0, half_rows = raster->rows / 2.0;
    double centre_x = transform[0] + transform[1] * half_columns + transform[2] * half_rows;
    double centre_y = transform[3] + transform[4] * half_columns + transform[5] * half_rows;
    if (!system) {
        set_spacing(raster, transform, (ground_scale){1, 1});
        double size = raster->spacing_x;
        if (!looks_like_degrees(raster, centre_x, centre_y))
            return true;
        set_spacing(raster, transform, angular_scale(centre_y, PI / 180));
        return FAIL(error, HOLM_ERROR_AMBIGUOUS,
                    "the cell size %g looks like degrees, and there is no projection to say so; if "
                    "it is, give --spacing %.4f,%.4f, or else --spacing %g",
                    size, raster->spacing_x, raster->spacing_z, size);
    }
    set_spacing(raster, transform,
                gdal->OSRIsGeographic(system)
                    ? angular_scale(centre_y, gdal->OSRGetAngularUnits(system, NULL))
                    : projected_scale(gdal, system, centre_x, centre_y));
    return true;
}

/* 0 if the name is not one of a length. */
static double metres_in_unit(const char *name) {
    static const struct {
        const char *start;
        double metres;
    } units[] = {{"us", 1200.0 / 3937},
                 {"foot_us", 1200.0 / 3937},
                 {"ftus", 1200.0 / 3937},
                 {"ft", 0.3048},
                 {"foot", 0.3048},
                 {"feet", 0.3048},
                 {"international f", 0.3048},
                 {"mm", 0.001},
                 {"millimet", 0.001},
                 {"cm", 0.01},
                 {"centimet", 0.01},
                 {"dm", 0.1},
                 {"decimet", 0.1},
                 {"km", 1000},
                 {"kilomet", 1000},
                 {"m", 1}};
    for (size_t i = 0; name && i < COUNT_OF(units); i++) {
        if (!strncasecmp(name, units[i].start, strlen(units[i].start)))
            return units[i].metres;
    }
    return 0;
}

static double read_number(const holm_gdal *gdal, GDALDatasetH dataset, const char *key) {
    const char *text = gdal->GDALGetMetadataItem(dataset, key, NULL);
    return text ? gdal->CPLStrtod(text, NULL) : 0;
}

static void read_height_scale(const holm_gdal *gdal, GDALDatasetH dataset,
                              OGRSpatialReferenceH system, holm_raster *raster) {
    GDALRasterBandH band = gdal->GDALGetRasterBand(dataset, 1);
    double unit = metres_in_unit(gdal->GDALGetRasterUnitType(band));
    if (unit == 0 && system && gdal->OSRIsCompound(system))
        unit = gdal->OSRGetTargetLinearUnits(system, "VERT_CS", NULL);
    raster->assumed_metres = unit == 0 && system && gdal->OSRGetLinearUnits(system, NULL) != 1;
    raster->scale = gdal->GDALGetRasterScale(band, NULL) * (unit == 0 ? 1 : unit);
    raster->offset = gdal->GDALGetRasterOffset(band, NULL) * (unit == 0 ? 1 : unit);
    OGRAxisOrientation up = OAO_Up;
    if (system && gdal->OSRIsCompound(system))
        gdal->OSRGetAxis(system, NULL, 2, &up);
    if (up == OAO_Down) {
        raster->scale = -raster->scale;
        raster->offset = -raster->offset;
    }
    raster->has_units |= unit != 0 || raster->scale != 1 || raster->offset != 0;
    raster->height_step = read_number(gdal, dataset, HEIGHT_STEP_KEY);
    raster->height_offset = read_number(gdal, dataset, HEIGHT_OFFSET_KEY);
}

bool holm_read_georeference(const holm_gdal *gdal, GDALDatasetH dataset, const holm_import_def *def,
                            holm_raster *raster, holm_error *error) {
    double transform[6];
    OGRSpatialReferenceH system = gdal->GDALGetSpatialRef(dataset);
    bool placed = gdal->GDALGetGeoTransform(dataset, transform) == CE_None;
    raster->has_units = placed;
    read_height_scale(gdal, dataset, system, raster);
    /* Read in its own order, a file that runs from south to north would come out mirrored. */
    raster->bottom_up = placed && transform[1] * transform[5] > transform[2] * transform[4];
    bool spacing_given = def->spacing_x != 0 || def->width != 0;
    return !placed || read_spacing(gdal, system, transform, raster, spacing_given ? NULL : error) ||
           spacing_given;
}
