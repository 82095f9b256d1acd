/* The store: settings, a table of patches, the pyramid above them, and sections. */
#ifndef HOLM_TERRAIN_TERRAIN_H
#define HOLM_TERRAIN_TERRAIN_H

#include "holm/cells.h"
#include "terrain/patch.h"

typedef struct {
    char name[HOLM_NAME_SIZE];
    uint64_t size, hash;
    void *bytes;       /* NULL while only a file's header has been read; may be shared */
    uint64_t revision; /* the terrain's, when it was set */
} holm_section_data;

/* One change, or several merged. Its cells count from the patch's corner. */
typedef struct {
    uint64_t revision; /* the terrain's, after it; 0 for none */
    uint8_t first_column, first_row, last_column, last_row;
    uint8_t changed;
} holm_logged_change;

enum { LOGGED_CHANGES = 16 };

typedef struct {
    holm_logged_change entries[LOGGED_CHANGES]; /* newest first */
} holm_change_log;

/* Sums over the patches, kept up to date as each one changes. */
typedef struct {
    uint64_t hash;
    int with_holes, not_loaded;
    int with_layer[HOLM_MAX_LAYERS];
} holm_patch_totals;

enum { OVERVIEW_LEVEL = LEAF_LEVEL + 1, OVERVIEW_SHIFT = OVERVIEW_LEVEL * BLOCK_SHIFT };

struct holm_terrain {
    holm_grid grid;
    holm_patch *patches; /* row by row */
    holm_cpu cpu;
    bool is_plain; /* smooth and wholly loaded, with no holes and the main diagonal */
    holm_span span;
    int base; /* holm_info.base, in steps; it can be below 0 */
    holm_level levels[REGION_LEVELS];
    holm_patch_totals totals;
    /* A rough height for every 16×16 cells, in one array, to guess by. It has a spare row and
     * column, for positions that round past the edge. */
    uint16_t *overview;
    int overview_pitch;
    holm_settings settings;
    uint64_t revision;
    holm_change_log *logs;   /* for each patch */
    uint64_t *row_revisions; /* of the last change in each row of patches */
    /* Of the last change to the base of blocks, to the step or the offset, and to any section. */
    uint64_t base_revision, scale_revision, sections_revision;
    holm_section_data *sections; /* in byte order of name */
    int section_count;
    holm_heap heap;
    holm_tasks tasks;
    holm_generator generator; /* of an endless terrain */
    void *plan;               /* of a recipe, or NULL; may be shared */
    size_t plan_size;
    holm_cell_table table; /* of a cell map */
};

static inline int patch_count(const holm_terrain *terrain) {
    return terrain->grid.x.patches * terrain->grid.z.patches;
}

static inline holm_rect all_cells(const holm_terrain *terrain) {
    return (holm_rect){0, 0, terrain->grid.x.cells, terrain->grid.z.cells};
}

static inline holm_rect all_samples(const holm_terrain *terrain) {
    return (holm_rect){0, 0, terrain->grid.x.samples, terrain->grid.z.samples};
}

HOT_INLINE bool is_blocks(const holm_terrain *terrain) {
    return terrain->settings.style == HOLM_STYLE_BLOCKS;
}

HOT_INLINE bool is_cell_map(const holm_terrain *terrain) {
    return terrain->settings.style == HOLM_STYLE_CELLS;
}

/* The public calls count a cell map's own cells, and inside, a cell is always the grid's. */
static inline holm_rect to_grid(const holm_terrain *terrain, holm_rect cells) {
    int scale = is_cell_map(terrain) ? 1 << MAP_SHIFT : 1;
    return (holm_rect){cells.column * scale, cells.row * scale, cells.columns * scale,
                       cells.rows * scale};
}

static inline holm_rect from_grid(const holm_terrain *terrain, holm_rect cells) {
    if (!is_cell_map(terrain) || !area_of(cells))
        return cells;
    int column = cells.column >> MAP_SHIFT, row = cells.row >> MAP_SHIFT;
    return (holm_rect){column, row,
                       divide_up(cells.column + cells.columns, 1 << MAP_SHIFT) - column,
                       divide_up(cells.row + cells.rows, 1 << MAP_SHIFT) - row};
}

static inline holm_rect public_cells(const holm_terrain *terrain) {
    return from_grid(terrain, all_cells(terrain));
}

/* For memory that is derived from a terrain: it counts against the same limit, and leaves the
 * terrain's own total alone, since readers may run side by side. */
static inline holm_heap heap_beside(const holm_terrain *terrain) {
    return terrain->heap;
}

/* For another terrain like it. */
static inline holm_host host_of(const holm_terrain *terrain) {
    return (holm_host){terrain->heap.allocator, terrain->tasks, terrain->heap.limit,
                       terrain->cpu == CPU_BASELINE};
}

HOT_INLINE holm_patch *patch_at(const holm_terrain *terrain, int patch_column, int patch_row) {
    return &terrain->patches[(unsigned)(patch_row * terrain->grid.x.patches + patch_column)];
}

HOT_INLINE holm_patch *patch_over(const holm_terrain *terrain, int column, int row) {
    return patch_at(terrain, patch_of(column), patch_of(row));
}

/* Patch `index` of a rectangle of patches, row by row. */
static inline holm_patch *patch_in(const holm_terrain *terrain, holm_rect patches, int index) {
    return patch_at(terrain, patches.column + index % patches.columns,
                    patches.row + index / patches.columns);
}

/* A terrain with no patch loaded. The settings have passed holm_check_settings. */
holm_terrain *holm_new_terrain(const holm_settings *settings, const holm_host *host,
                               holm_error *error);

/* Allocates a rectangle of patches as their summaries say. Refuses before allocating any, unless
 * there is room for them all and for `scratch` bytes more. */
bool holm_allocate_patches(holm_terrain *terrain, holm_rect patches, uint64_t scratch,
                           holm_error *error);

/* Refuses a terrain whose samples alone are past the limit, before its tables are made. */
bool holm_may_fit(const holm_settings *settings, const holm_host *host, holm_error *error);

bool holm_require_cell_map(const holm_terrain *terrain, holm_error *error);

/* Refuses a cell map. `what` completes "a cell map has no". */
bool holm_refuse_cell_map(const holm_terrain *terrain, const char *what, holm_error *error);

bool holm_require_loaded(const holm_patch *patch, holm_error *error);

/* Adds a patch to the totals, or with a sign of −1 takes it out, as is done around each change. The
 * patches of a new terrain are not yet counted. */
void holm_count_patch(holm_terrain *terrain, const holm_patch *patch, int sign);

/* Ends every change to a patch: makes the upper pyramid true again, and logs it for readers. */
void holm_publish_patch(holm_terrain *terrain, const holm_patch *patch, holm_change change);

/* Counts and publishes a patch of a new terrain. */
void holm_add_patch(holm_terrain *terrain, const holm_patch *patch);

#endif
