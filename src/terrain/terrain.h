/* The store: settings, patches and sections.
 *
 * Each patch has a slot. A bounded terrain has them all, row by row in a table, under a pyramid. An
 * endless one has those that are in memory, wanted or edited, and finds them in a hash map. */
#ifndef HOLM_TERRAIN_TERRAIN_H
#define HOLM_TERRAIN_TERRAIN_H

#include "holm/cells.h"
#include "terrain/notes.h"
#include "terrain/records.h"
#include "terrain/zones.h"

typedef struct {
    char name[HOLM_NAME_SIZE];
    uint64_t size, hash;
    void *bytes;       /* NULL while only a file's header has been read; may be shared */
    uint64_t revision; /* the terrain's, when it was set */
    uint64_t spare;    /* bytes that are allocated past its size */
} holm_section_data;

static inline uint64_t section_room(const holm_section_data *section) {
    return section->size + section->spare;
}

enum { PAGE_SLOTS = 64 };

/* Patches never move. */
typedef struct {
    holm_patch *patches;
    patch_notes *notes;
    uint64_t revision; /* of the last change or load among them */
} patch_page;

typedef struct {
    uint64_t key;
    holm_patch *patch; /* NULL if the entry is free */
} map_entry;

/* Sums over the patches, kept up to date as each one changes. */
typedef struct {
    uint64_t hash;
    uint64_t bytes;             /* that are loaded, if there is a cache */
    int with_holes, not_loaded; /* the second is never 0 if the terrain is endless */
    int with_cleared;
    int with_layer[HOLM_MAX_LAYERS];
} holm_patch_totals;

enum { OVERVIEW_LEVEL = LEAF_LEVEL + 1, OVERVIEW_SHIFT = OVERVIEW_LEVEL * BLOCK_SHIFT };

struct holm_terrain {
    holm_grid grid;
    holm_patch *patches; /* row by row; NULL if endless */
    map_entry *map;      /* if endless */
    int map_shift;       /* 64 less log₂ of its length */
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
    holm_list pages; /* of patch_page */
    int slot_count, free_slot;
    /* Of the last change to the base of blocks, to the step or the offset, and to any section. */
    uint64_t base_revision, scale_revision, sections_revision;
    holm_section_data *sections; /* in byte order of name */
    int section_count;
    record_list lists[RECORD_KINDS]; /* in their sections */
    holm_heap heap;
    holm_tasks tasks;
    patch_cache *cache;       /* NULL if patches stay in memory */
    holm_reader *reader;      /* of the file that patches come from, or NULL; may be shared */
    holm_generator generator; /* of an endless terrain */
    void *plan;               /* of a recipe, or NULL; may be shared */
    size_t plan_size;
    holm_cell_table table;      /* of a cell map */
    const reach_log *list_logs; /* one for each kind of record; never NULL */
};

HOT_INLINE bool is_endless(const holm_terrain *terrain) {
    return terrain->map != NULL;
}

/* Of slots. Those of an endless terrain that are free hold a patch of no cells. */
static inline int patch_count(const holm_terrain *terrain) {
    return terrain->slot_count;
}

static inline holm_rect all_cells(const holm_terrain *terrain) {
    return grid_cells(&terrain->grid);
}

static inline holm_rect all_patches(const holm_terrain *terrain) {
    return patches_of(all_cells(terrain));
}

static inline holm_rect all_samples(const holm_terrain *terrain) {
    return terrain->settings.style == HOLM_STYLE_BLOCKS ? all_cells(terrain)
                                                        : samples_of(all_cells(terrain));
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

static inline patch_page *page_of(const holm_terrain *terrain, int slot) {
    return (patch_page *)terrain->pages.items + (unsigned)slot / PAGE_SLOTS;
}

static inline holm_patch *patch_in_slot(const holm_terrain *terrain, int slot) {
    return page_of(terrain, slot)->patches + (unsigned)slot % PAGE_SLOTS;
}

static inline patch_notes *notes_in_slot(const holm_terrain *terrain, int slot) {
    return page_of(terrain, slot)->notes + (unsigned)slot % PAGE_SLOTS;
}

static inline patch_notes *notes_of(const holm_terrain *terrain, const holm_patch *patch) {
    return notes_in_slot(terrain, patch->slot);
}

/* For a bounded terrain. */
HOT_INLINE holm_patch *table_patch(const holm_terrain *terrain, int patch_column, int patch_row) {
    return &terrain->patches[(unsigned)(patch_row * terrain->grid.x.patches + patch_column)];
}

HOT_INLINE map_entry *next_map_entry(const holm_terrain *terrain, map_entry *entry) {
    return terrain->map + ((uint64_t)(entry - terrain->map + 1) & UINT64_MAX >> terrain->map_shift);
}

/* The factor's halves are 1/ρ and 1/ρ² for the plastic number ρ, which spread any rectangle of
 * patches evenly. */
HOT_INLINE map_entry *first_map_entry(const holm_terrain *terrain, uint64_t key) {
    return terrain->map + (key * UINT64_C(0xc13fa9a991e10da5) >> terrain->map_shift);
}

/* The key's entry, or the free one where it would go. */
HOT_INLINE map_entry *map_entry_for(const holm_terrain *terrain, uint64_t key) {
    map_entry *entry = first_map_entry(terrain, key);
    while (entry->key != key && entry->patch)
        entry = next_map_entry(terrain, entry);
    return entry;
}

/* Stands for every patch that an endless terrain has no slot for. It has no cells or notes, is not
 * loaded, and may have any height. */
extern const holm_patch holm_absent_patch;

HOT_INLINE holm_patch *patch_at(const holm_terrain *terrain, int patch_column, int patch_row) {
    if (!is_endless(terrain))
        return table_patch(terrain, patch_column, patch_row);
    holm_patch *found = map_entry_for(terrain, key_at(patch_column, patch_row))->patch;
    return found ? found : (holm_patch *)&holm_absent_patch;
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

/* As far as its summary says. */
uint64_t holm_memory_to_load(const holm_terrain *terrain, const holm_patch *patch);

/* Refuses a rectangle of patches unless there is room for those that are not loaded, as far as
 * their summaries say, and for `scratch` bytes more. */
bool holm_has_room_for(const holm_terrain *terrain, holm_rect patches, uint64_t scratch,
                       holm_error *error);

/* Closes the reader, unless a snapshot still has it. */
void holm_drop_reader(holm_terrain *terrain);

/* Refuses a terrain whose samples alone are past the limit, before its tables are made. */
bool holm_may_fit(const holm_settings *settings, const holm_host *host, holm_error *error);

bool holm_require_cell_map(const holm_terrain *terrain, holm_error *error);

/* Refuses a cell map. `what` completes "a cell map has no". */
bool holm_refuse_cell_map(const holm_terrain *terrain, const char *what, holm_error *error);

bool holm_require_loaded(const holm_patch *patch, holm_error *error);
bool holm_fail_not_loaded(int column, int row, holm_error *error);

/* Adds a patch to the totals, or with a sign of −1 takes it out, as is done around each change. The
 * patches of a new terrain are not yet counted. */
void holm_count_patch(holm_terrain *terrain, const holm_patch *patch, int sign);

/* Makes the upper pyramid and the overview true again, over some cells of a patch. */
void holm_update_above(holm_terrain *terrain, const holm_patch *patch, holm_rect cells);

/* Ends every change to a patch: does that, and logs it for readers. */
void holm_publish_patch(holm_terrain *terrain, const holm_patch *patch, holm_change change);

/* Counts and publishes a patch of a new terrain. */
void holm_add_patch(holm_terrain *terrain, const holm_patch *patch);

#endif
