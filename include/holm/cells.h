/* Cell maps: ground that is built from a map of typed cells. CELL is the spacing, and heights here
 * count from height_offset. docs/cell-maps.md describes the lattice. */
#ifndef HOLM_CELLS_H
#define HOLM_CELLS_H

#include "holm/edit.h"
#include "holm/query.h"

enum { HOLM_MAX_MAP_SIDE = 16384, HOLM_MAX_KINDS = 64, HOLM_MAX_VARIANTS = 4 };

/* Every length that derives from CELL, in metres. */
typedef struct {
    double cell;
    double inset;                       /* from a cell's side to the next lattice line */
    double sunk;                        /* how far a sunken cell's surface is down */
    double wading;                      /* how far a body stands down in it */
    double mountain, peak, cone_radius; /* the heights of cones, and their radius at the foot */
    double wall, soft_block;            /* the heights of boxes */
    double ring_radius;
} holm_cell_sizes;

HOLM_API holm_cell_sizes holm_cell_sizes_of(double cell);

/* What stands on a kind. All but a portal stop walking. */
typedef enum {
    HOLM_NO_PROP,
    HOLM_MOUNTAIN_PROP,
    HOLM_VOLCANO_PROP,
    HOLM_WALL_PROP,
    HOLM_SOFT_BLOCK_PROP,
    HOLM_PORTAL_PROP
} holm_cell_prop;

typedef struct {
    char name[HOLM_NAME_SIZE];
    uint32_t colours[HOLM_MAX_VARIANTS]; /* sRGB, 0xRRGGBB: of its ground, and its prop's tint */
    int variant_count;                   /* 0 means 1 */
    bool is_sunken, blocks_walking;
    holm_cell_prop prop;
} holm_cell_kind;

typedef struct {
    int count;
    holm_cell_kind kinds[HOLM_MAX_KINDS];
} holm_cell_table;

/* The kinds of the default table. */
enum {
    HOLM_GRASS,
    HOLM_SAND,
    HOLM_DIRT,
    HOLM_STONE,
    HOLM_SNOW,
    HOLM_WATER,
    HOLM_LAVA,
    HOLM_MOUNTAIN,
    HOLM_VOLCANO,
    HOLM_WALL,
    HOLM_SOFT_BLOCK,
    HOLM_PORTAL
};

typedef struct {
    uint8_t kind, variant;
    bool has_portal; /* whatever its kind */
    bool is_hole;    /* it has no ground, and its prop stays */
} holm_cell;

typedef struct {
    int32_t columns, rows;        /* from 1 to HOLM_MAX_MAP_SIDE */
    double cell;                  /* CELL; 0 means 1 */
    holm_point origin;            /* the first cell's corner, at the level of dry ground */
    const holm_cell_table *table; /* NULL means the default */
    const holm_cell *cells;       /* row by row; NULL means all of kind 0 */
    holm_host host;
} holm_cell_map_def;

HOLM_API holm_terrain *holm_create_cell_map(const holm_cell_map_def *def, holm_error *error);

enum { HOLM_MAX_SYMBOLS = 256, HOLM_ANY_VARIANT = 255 };

/* What each character of a map's text stands for. */
typedef struct {
    holm_cell_table table;
    int symbol_count;
    struct {
        uint32_t character; /* a Unicode code point */
        holm_cell cell;     /* HOLM_ANY_VARIANT picks one by its place */
    } symbols[HOLM_MAX_SYMBOLS];
} holm_legend;

HOLM_API holm_legend holm_default_legend(void);

/* A line for each row, in UTF-8. The def gives only CELL, the origin and the host. It and the
 * legend may be NULL. A message gives the line and the column. */
HOLM_API holm_terrain *holm_parse_cell_map(const char *text, size_t size, const holm_legend *legend,
                                           const holm_cell_map_def *def, holm_error *error);

/* NULL unless it is a cell map. A query's material is an index into it. */
HOLM_API const holm_cell_table *holm_cell_table_of(const holm_terrain *terrain);

HOLM_API bool holm_read_cells(const holm_terrain *terrain, holm_rect cells, holm_cell *out,
                              holm_error *error);

/* An edit, of a rectangle or of one cell. Only its surroundings are rebuilt. */
HOLM_API bool holm_set_cells(holm_editor *editor, holm_rect cells, const holm_cell *in,
                             holm_edit_result *result, holm_error *error);

/* Unless the answer is HOLM_HIT, all zero. */
typedef struct {
    holm_cell cell;
    bool is_sunken, is_walkable;
    holm_point surface, standing; /* at its centre */
} holm_cell_info;

/* A miss off the map and on other styles. A hole is a hit that is not walkable. */
HOLM_API holm_answer holm_cell_at(const holm_terrain *terrain, int32_t column, int32_t row,
                                  holm_cell_info *info);

/* Where feet go. On a cell map that is twice as far down as the surface, which then hides a wader's
 * legs. On other styles it is holm_height. */
HOLM_API holm_answer holm_standing_height(const holm_terrain *terrain, double x, double z,
                                          double *y);

/* Puts a body in the middle of a cell, walkable or not, at standing height. */
HOLM_API holm_answer holm_snap_to_cell(const holm_terrain *terrain, int32_t column, int32_t row,
                                       holm_point *body);

typedef enum { HOLM_GLIDING, HOLM_ARRIVED, HOLM_STOPPED } holm_glide_state;

/* Moves a body straight towards a cell's middle by `metres` on the map, which is its speed times
 * the frame's time, at standing height all the way. Before a cell that is not walkable, it stops as
 * near as it passes to the middle of the last that is. It has no other state, so it suits a remote
 * body whose target has just arrived as well as a local one. */
HOLM_API holm_glide_state holm_glide(const holm_terrain *terrain, int32_t column, int32_t row,
                                     double metres, holm_point *body);

#endif
