/* Heightmaps in; heightmaps, meshes and textures out. This is the library holm_io;
 * docs/import-export.md lists the formats. */
#ifndef HOLM_IO_H
#define HOLM_IO_H

#include "holm/download.h"
#include "holm/mesh.h"

typedef enum { HOLM_BYTE_ORDER_UNSTATED, HOLM_LITTLE_ENDIAN, HOLM_BIG_ENDIAN } holm_byte_order;

/* How a colour image holds heights. Unstated, it must be grey. */
typedef enum {
    HOLM_ENCODING_UNSTATED,
    HOLM_ENCODING_RED,
    HOLM_ENCODING_TERRAIN_RGB,
    HOLM_ENCODING_TERRARIUM
} holm_encoding;

enum { HOLM_MAX_VOIDS = 4 };

/* These are the tool's options, which messages name. One that is given is obeyed or refused. */
typedef struct {
    double spacing_x, spacing_z; /* metres; 0 means the file's, or 1 if it has none */
    double width;                /* metres from the first column to the last, instead of spacing */
    double origin_x, origin_z;
    double height_low, height_high; /* --height-range; both 0 means none */
    double height_scale;            /* multiplies a survey's heights; 0 means 1 */
    int32_t columns, rows;          /* --size, of a RAW file */
    holm_byte_order byte_order;
    holm_encoding encoding;
    holm_style style; /* as blocks, each pixel is one */
    holm_diagonal diagonal;
    /* Values that mean no data, as the file stores them; in metres for Terrain-RGB
     * and Terrarium. */
    double voids[HOLM_MAX_VOIDS];
    int void_count;
    bool no_other_voids; /* --void none: ignore the file's own no-data value */
    bool fill_voids;
    bool has_water;
    double water_level;
    const char *weights[HOLM_MAX_LAYERS]; /* splat images, up to the first NULL */
    const char *legend;                   /* of a cell map, in JSON; NULL means the default */
    const holm_cache_def *cache;          /* as in holm_terrain_def; a cell map has none */
    holm_http_def http;
    holm_host host;
    holm_progress progress;
} holm_import_def;

/* What an import had to decide. */
typedef struct {
    uint64_t voids;        /* samples that had no data */
    double rounding_error; /* the most that a height moved, in metres; 0 if all are exact */
    int first_layers[HOLM_MAX_LAYERS]; /* of each splat image */
    bool default_range;                /* an image was given the default height range */
    bool default_spacing;              /* neither the file nor the caller gave a spacing */
    bool assumed_metres; /* the map is in feet, and the file gives no unit for its heights */
} holm_import_report;

/* The heightmap and the splat images are paths or URLs. `report` may be NULL. */
HOLM_API holm_terrain *holm_import(const char *path, const holm_import_def *def,
                                   holm_import_report *report, holm_error *error);

/* The heights of samples 0 and 65535, as the shortest numbers that import to the same scale. */
HOLM_API void holm_height_range(const holm_settings *settings, double *low, double *high);

typedef struct {
    const holm_area *area; /* only the cells that overlap it; NULL means all */
    bool simplify;         /* a patch gets its coarsest level within max_error; blocks no bevel */
    double max_error;      /* metres */
    holm_host host;        /* for the export's own memory */
    holm_progress progress;
} holm_export_def;

typedef enum { HOLM_EXPORTED_HEIGHTS, HOLM_EXPORTED_MESH, HOLM_EXPORTED_TEXTURES } holm_export_kind;

typedef struct {
    holm_export_kind kind;
    holm_settings settings; /* of the part that was written */

    bool in_metres;      /* otherwise the format's full range stands for holm_height_range */
    bool is_raw;         /* the file does not hold its size or byte order */
    bool has_voids;      /* the format can mark a sample as having no data */
    uint64_t lost_holes; /* cells that will read back as ground */

    uint64_t vertices, triangles;
    double mesh_error; /* the most that it strays from the surface, in metres */
    /* Subtracted from the positions, where floats could not hold them. A .glb's node adds it back.
     */
    holm_point mesh_offset;
} holm_export_report;

/* Writes atomically, in the format of the path's ending:
 *
 *     .png .r16 .raw .r32 .exr .tif   the heights
 *     .glb .obj .stl                  a mesh
 *     .dds                            the normal map; the layers go, two to a file, into
 *                                     NAME_weights0.dds and so on
 *
 * An endless terrain needs an area. One with a cache need not be loaded: a snapshot of it loads
 * each part in turn, with the same budget. `report` may be NULL. */
HOLM_API bool holm_export(const holm_terrain *terrain, const char *path, const holm_export_def *def,
                          holm_export_report *report, holm_error *error);

/* One level of the flat patch mesh, to look at, as .glb, .obj or .stl. */
HOLM_API bool holm_export_patch_mesh(const holm_patch_mesh_def *def, int level, const char *path,
                                     holm_export_report *report, holm_error *error);

/* Makes a store for holm_cache_def that keeps patches in a temporary file, in `folder` or else in
 * TMPDIR. The file is made when it is first needed, and has no name, so even a crash leaves
 * nothing. `host` may be NULL. */
HOLM_API bool holm_open_patch_file(const char *folder, const holm_host *host,
                                   holm_patch_store *store, holm_error *error);

/* When its terrains have been destroyed. Accepts a zeroed store. False, with the cause, if the file
 * ever failed. */
HOLM_API bool holm_close_patch_file(holm_patch_store *store, holm_error *error);

#endif
