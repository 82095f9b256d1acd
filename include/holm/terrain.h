/* A terrain: a grid of 16-bit heights, with holes and material layers. */
#ifndef HOLM_TERRAIN_H
#define HOLM_TERRAIN_H

#include "holm/base.h"

typedef struct holm_terrain holm_terrain;

enum {
    HOLM_MAX_SIDE = 65537, /* samples */
    HOLM_MAX_LAYERS = 16,
    HOLM_NAME_SIZE = 32, /* bytes of UTF-8, with the terminating zero */
    HOLM_MAX_SECTIONS = 256,
    HOLM_ZERO_SAMPLE = 32768 /* the sample whose height is height_offset */
};

typedef enum {
    HOLM_STYLE_SMOOTH, /* a cell is two triangles between four samples */
    HOLM_STYLE_BLOCKS, /* a cell is a flat top at its one sample, with one material, and walls */
    HOLM_STYLE_CELLS   /* a cell has a kind, and its ground follows from that; see holm/cells.h */
} holm_style;

/* How each cell is split into two triangles. */
typedef enum {
    HOLM_DIAGONAL_MAIN,       /* (0,0) to (1,1): Unreal, Jolt */
    HOLM_DIAGONAL_ANTI,       /* (1,0) to (0,1): Godot, Bullet, PhysX, Rapier */
    HOLM_DIAGONAL_ALTERNATING /* main where column + row is even */
} holm_diagonal;

typedef struct {
    char name[HOLM_NAME_SIZE];
    uint32_t colour; /* sRGB, 0xRRGGBB */
} holm_layer;

/* Sample (column, row) stands at x = origin_x + column·spacing_x, z = origin_z + row·spacing_z,
 * and y = height_offset + (sample − 32768)·height_step. Cell (column, row) starts there. */
typedef struct {
    holm_style style;
    int32_t columns, rows;       /* if smooth, samples: 2 to HOLM_MAX_SIDE. Otherwise cells */
    double spacing_x, spacing_z; /* metres; 0 means 1 for x, and the same as x for z */
    double origin_x, origin_z;   /* metres */
    double height_step;          /* metres; 0 means 1/128, or to fit both these to float heights */
    double height_offset;        /* metres */
    holm_diagonal diagonal;      /* of smooth terrain */
    double skirt;                /* of blocks; see holm_info.base. Metres; 0 means one block */
    bool has_water;
    double water_level; /* metres */
    int layer_count;    /* 0 means the default palette's first seven */
    holm_layer layers[HOLM_MAX_LAYERS];
    bool is_endless; /* smooth, with no columns or rows: it reaches 2³⁰ cells each way */
} holm_settings;

/* A rectangle of samples or of cells. */
typedef struct {
    int32_t column, row, columns, rows;
} holm_rect;

/* Ground as a pure function of its place. */
typedef struct {
    /* Fills the (columns + 1)·(rows + 1) samples at the corners of up to 256×256 cells, row by row.
     * Unless `weights` is NULL, fills it too: a plane of the cells for each layer in turn, scaled
     * as holm_write_weights says. A value must not depend on the rectangle that it is asked for in.
     * It is called from any thread, in queries too, and may return false if it fails for now. */
    bool (*fill)(const void *context, holm_rect cells, uint16_t *samples, uint8_t *weights);
    const void *context;
    bool has_weights; /* otherwise they are never asked for, and all is layer 0 */
} holm_generator;

/* Where edited patches go when they leave memory. `load` is called on a snapshot's thread
 * too. */
typedef struct {
    /* Keeps the bytes of the patch at that column and row of patches, in place of any before. */
    bool (*save)(void *context, int32_t column, int32_t row, const void *bytes, size_t size);
    /* Gives them back. */
    bool (*load)(void *context, int32_t column, int32_t row, void *bytes, size_t size);
    void *context;
} holm_patch_store;

/* For terrain that keeps only some of its patches in memory; see holm/stream.h. */
typedef struct {
    uint64_t budget; /* bytes; 0 means 256 MiB */
    /* Metres of endless ground, not in memory, that one ray may compute; 0 means 4,096 cells. */
    double ray_reach;
    holm_patch_store store; /* with no functions, they are kept in memory, compressed */
} holm_cache_def;

/* All arrays are row by row, are copied, and may be NULL. */
typedef struct {
    holm_settings settings;
    const uint16_t *samples; /* columns × rows; with no heights either, the ground is flat */
    const float *heights;    /* or the same in metres, each kept to within half a step */
    const uint8_t *holes;    /* one for each cell; not 0 is a hole */
    const uint8_t *weights;  /* layer_count for each cell; see holm_write_weights */
    holm_host host;
    holm_generator generator;    /* instead of arrays. An endless terrain needs one, and keeps it */
    const holm_cache_def *cache; /* NULL keeps all of a bounded terrain in memory */
} holm_terrain_def;

typedef struct {
    holm_settings settings;        /* with the defaults filled in */
    holm_rect cells;               /* all of them */
    holm_rect samples;             /* likewise; a cell map has them a quarter of a cell apart */
    double height_min, height_max; /* of the samples, under holes too, in metres */
    /* Where the walls at the border and round holes end: one to two skirts under the lowest block,
     * so that it seldom moves. For other styles, height_min. */
    double base;
    bool has_holes;
    uint32_t used_layers; /* a bit for each layer that has weight somewhere */
    uint64_t hash;        /* of the content: equal terrains have equal hashes on every machine */
    uint64_t memory;      /* bytes held; from a file's header, those that all of it would hold */
} holm_info;

/* Part of the map, in metres. */
typedef struct {
    double min_x, min_z, max_x, max_z;
} holm_area;

HOLM_API holm_terrain *holm_create(const holm_terrain_def *def, holm_error *error);

/* A second terrain that is equal to this one, revision too, and shares its patches until either
 * changes them. Any thread may use or destroy it while the first is edited. */
HOLM_API holm_terrain *holm_snapshot(const holm_terrain *terrain, holm_error *error);

/* Accepts NULL. */
HOLM_API void holm_destroy(holm_terrain *terrain);

HOLM_API holm_info holm_describe(const holm_terrain *terrain);

/* The terrain's cells that overlap an area, which includes its low edges and not its high ones.
 * All zero if there are none. */
HOLM_API holm_rect holm_cells_in(const holm_terrain *terrain, holm_area area);

/* Grows with every change, and with each patch that a cache loads. */
HOLM_API uint64_t holm_revision(const holm_terrain *terrain);

enum {
    HOLM_CHANGED_HEIGHTS = 1,
    HOLM_CHANGED_HOLES = 2,
    HOLM_CHANGED_WEIGHTS = 4,
    HOLM_CHANGED_CLEARED = 8,
    HOLM_CHANGED_KINDS = 16, /* of a cell map; the cells next to them are named too */
    HOLM_CHANGED_BASE = 32,  /* of blocks: the walls at the border or round holes end elsewhere */
    /* These two leave the ground as it is. They come alone, in rectangles of any size, whether that
     * is loaded or not. */
    HOLM_CHANGED_OBSTACLES = 64,
    HOLM_CHANGED_OBJECTS = 128, /* scattered ones were removed or restored */
    /* Added to a change of endless ground that may not be in memory, for those who keep what they
     * computed there. Its rectangle may be of any size. */
    HOLM_CHANGED_AWAY = 256,
    HOLM_CHANGED_RULES = 512, /* of the scatter; one made from the terrain's own is out of date */
    /* Those that meshes and textures follow. */
    HOLM_CHANGED_LOOKS = HOLM_CHANGED_HEIGHTS | HOLM_CHANGED_HOLES | HOLM_CHANGED_WEIGHTS |
                         HOLM_CHANGED_KINDS | HOLM_CHANGED_BASE
};

typedef struct {
    holm_rect cells;  /* for heights, every cell with a corner that changed */
    uint32_t changed; /* HOLM_CHANGED_ bits */
} holm_change;

/* Rectangles that cover every change and load after a revision. Since 0,
 * they cover all that is loaded. Gives how many there are, and writes up to `capacity`. */
HOLM_API size_t holm_changes_since(const holm_terrain *terrain, uint64_t revision,
                                   holm_change *changes, size_t capacity);

/* The name of a material that a query gave. NULL if there is no such. */
HOLM_API const char *holm_material_name(const holm_terrain *terrain, int material);

/* Entry 0 to 15 of the default palette: grass, sand, water, stone, dirt, snow, lava and more. */
HOLM_API holm_layer holm_default_layer(int index);

/* Sets height_step and height_offset so that the samples cover `low` to `high` metres closely. */
HOLM_API void holm_fit_heights(holm_settings *settings, double low, double high);

/* Copy a rectangle out, row by row with no gaps. It must lie inside the terrain, and be loaded
 * unless that is endless. */
HOLM_API bool holm_read_samples(const holm_terrain *terrain, holm_rect samples, uint16_t *out,
                                holm_error *error);
HOLM_API bool holm_read_heights(const holm_terrain *terrain, holm_rect samples, float *out,
                                holm_error *error);
HOLM_API bool holm_read_holes(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                              holm_error *error);
HOLM_API bool holm_read_weights(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                                holm_error *error);
/* 1 for each cell that a road or a brush has cleared, so that nothing grows there. */
HOLM_API bool holm_read_cleared(const holm_terrain *terrain, holm_rect cells, uint8_t *out,
                                holm_error *error);

/* Copy a rectangle in. No other thread may use the terrain meanwhile. A cell map has no weights
 * or cleared cells, and its samples cannot be written. */
HOLM_API bool holm_write_samples(holm_terrain *terrain, holm_rect samples, const uint16_t *in,
                                 holm_error *error);
HOLM_API bool holm_write_holes(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                               holm_error *error);
HOLM_API bool holm_write_cleared(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                                 holm_error *error);
/* A cell's layer_count weights are scaled to sum to 255, and on blocks the strongest takes it all.
 * All zeros means layer 0. */
HOLM_API bool holm_write_weights(holm_terrain *terrain, holm_rect cells, const uint8_t *in,
                                 holm_error *error);

/* Sections are named bytes of the game's own, such as spawn points. They are saved with the
 * terrain and count in its hash. Names that start with "holm." are reserved. The bytes are copied;
 * a size of 0 removes the section. */
HOLM_API bool holm_set_section(holm_terrain *terrain, const char *name, const void *data,
                               size_t size, holm_error *error);

/* NULL if there is none. The bytes are valid until that section changes. `size` may be NULL. */
HOLM_API const void *holm_section(const holm_terrain *terrain, const char *name, size_t *size);

/* The sections' names in byte order, and NULL past the last. */
HOLM_API const char *holm_section_name(const holm_terrain *terrain, int index);

#endif
