/* Terrain that keeps only some of its patches in memory: an endless world, a large file or a URL.
 *
 * Nothing changes between the calls here and edits, so queries take no lock. Like an edit, none of
 * them may run beside a query. */
#ifndef HOLM_STREAM_H
#define HOLM_STREAM_H

#include "holm/coordinates.h"
#include "holm/mesh.h"

enum {
    HOLM_MAX_VIEWERS = 65534,
    HOLM_MAX_VIEWER_CELLS = 16384 /* of its radius, on endless terrain */
};

typedef struct {
    double x, z, radius; /* metres */
} holm_viewer;

/* Adds a viewer, or moves the one with that id. It loads nothing until the next update. */
HOLM_API bool holm_set_viewer(holm_terrain *terrain, uint64_t id, holm_viewer viewer,
                              holm_error *error);
HOLM_API void holm_remove_viewer(holm_terrain *terrain, uint64_t id);

/* Gets back within the budget, and loads what viewers want, nearest first, until `seconds` have
 * passed; but at least one patch for each thread. False if a patch failed to load: the rest are
 * loaded all the same, and later updates try that one again. */
HOLM_API bool holm_update(holm_terrain *terrain, double seconds, holm_error *error);

/* Waits for the patches around an area. They stay at least until the next update or load. An area
 * that is larger than the budget is refused. */
HOLM_API bool holm_load_area(holm_terrain *terrain, holm_area area, holm_error *error);

typedef struct {
    uint64_t budget, bytes;     /* of the patches in memory */
    uint64_t edit_bytes;        /* of edited patches, compressed in memory, apart from the budget */
    uint64_t resident, waiting; /* patches in memory, and those that viewers want and are not */
    uint64_t hits, misses;      /* patches that a viewer, a load or an edit found there, or not */
    uint64_t loads, evictions, failures;
    uint64_t computed; /* pieces of ground that queries worked out, for want of a patch */
} holm_cache_stats;

/* All zero for a terrain with no cache. */
HOLM_API holm_cache_stats holm_describe_cache(const holm_terrain *terrain);

/* Whether the patch that holds a cell is in memory. */
HOLM_API bool holm_is_resident(const holm_terrain *terrain, int32_t column, int32_t row);

/* A bounded copy of some cells of smooth or block terrain, in the same place. They must be loaded,
 * unless it is endless. Zones are left in its samples, and it has no sections. */
HOLM_API holm_terrain *holm_extract(const holm_terrain *terrain, holm_rect cells,
                                    holm_error *error);

/* A game's own tile, whose borders must lie on the terrain's grid lines. */
typedef struct {
    holm_tiling tiling; /* zero means 100 m tiles, centred on their index */
    holm_tile tile;
    int level; /* of the mesh */
    bool short_indices;
} holm_tile_def;

/* Gives the tile's cells, its (columns + 1)·(rows + 1) heights in metres, and its mesh, with x and
 * z relative to the tile's index·size and UVs across the tile. The last two may be NULL. On endless
 * terrain nothing need be loaded. */
HOLM_API bool holm_make_tile(const holm_terrain *terrain, const holm_tile_def *def,
                             holm_rect *cells, float *heights, holm_mesh *mesh, holm_error *error);

#endif
