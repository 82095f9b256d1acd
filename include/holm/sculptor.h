/* Block terrain laid over a board, which is any other terrain. The board's cells are its tiles, and
 * it is never changed. A call that fails leaves the sculptor as it was. */
#ifndef HOLM_SCULPTOR_H
#define HOLM_SCULPTOR_H

#include "holm/edit.h"
#include "holm/query.h"

typedef struct holm_sculptor holm_sculptor;

/* Where the host keeps bytes between runs. The names are "design", which is a .holm file, and
 * "overlay". With no functions, nothing outlasts the sculptor. */
typedef struct {
    /* Replaces the bytes whole, or returns false and leaves them. A size of 0 deletes them. */
    bool (*save)(void *context, const char *name, const void *bytes, size_t size);
    /* Gives a size of 0 if there are none. The bytes must last until the next call. */
    bool (*load)(void *context, const char *name, const void **bytes, size_t *size);
    void *context;
} holm_storage;

#define HOLM_LANDSCAPE_STEP 1.12 /* the level_step of generated landscapes */

/* What to generate. */
typedef struct {
    uint64_t seed;
    char style[HOLM_NAME_SIZE]; /* for the sampler; may be empty */
    double level_step;          /* metres; 0 means 1 */
    bool is_persistent;         /* the next start makes it again */
} holm_overlay;

typedef struct {
    int material;
    int level;     /* from 1 at the floor, each a level_step higher; 0 means use the height */
    double height; /* metres above the floor */
} holm_block_sample;

typedef struct {
    /* Called at each block's centre, in tiles from the board's corner. */
    holm_block_sample (*sample)(void *context, const holm_overlay *overlay, double x, double z);
    void *context;
} holm_block_sampler;

typedef struct {
    int blocks_per_tile; /* 0 means 8 */
    int most_blocks;     /* a side, which lowers blocks_per_tile; 0 means 96 */
    double max_height;   /* metres above the floor; 0 means 40 */
    /* The board's materials that show through holes, up to a NULL. With none, "water" and "stone";
     * to have no holes, name one that the board lacks. */
    const char *cut_outs[HOLM_MAX_LAYERS];
    int layer_count; /* the blocks' materials, as in holm_settings */
    holm_layer layers[HOLM_MAX_LAYERS];
    uint64_t undo_budget;
    holm_storage storage;
    holm_block_sampler sampler;
} holm_sculptor_def;

/* Restores what was applied, and over it a persistent overlay. The board must be wholly loaded and
 * must outlive it, and its host is the sculptor's. */
HOLM_API holm_sculptor *holm_create_sculptor(const holm_terrain *board,
                                             const holm_sculptor_def *def, holm_error *error);

/* Accepts NULL. A draft is lost. */
HOLM_API void holm_destroy_sculptor(holm_sculptor *sculptor);

typedef enum {
    HOLM_SHOWS_BOARD,
    HOLM_SHOWS_DESIGN, /* as it was last applied */
    HOLM_SHOWS_DRAFT,
    HOLM_SHOWS_OVERLAY
} holm_sculptor_state;

typedef struct {
    holm_sculptor_state state;
    /* Draw both: the blocks, which are NULL over the bare board, and the board with its hidden
     * tiles cut out. Each lasts until its own serial changes. */
    const holm_terrain *blocks, *board;
    uint64_t serial, board_serial;
    holm_editor *editor; /* of a draft, or NULL. It keeps heights in range, and holes as they are */
    int blocks_per_tile;
    double floor; /* the lowest ground of the tiles that blocks cover; on a cell map, its level
                     ground */
    bool has_design;
    holm_overlay overlay; /* that is shown; otherwise zero */
} holm_sculptor_info;

HOLM_API holm_sculptor_info holm_describe_sculptor(const holm_sculptor *sculptor);

/* Makes a draft of what is shown, or of flat grass, and gives its editor. */
HOLM_API holm_editor *holm_open_draft(holm_sculptor *sculptor, holm_error *error);

/* These two open a draft first. Flattening resets heights and materials, and can be undone. A new
 * resolution takes the block under each new centre, and starts the history afresh. */
HOLM_API bool holm_flatten_draft(holm_sculptor *sculptor, holm_error *error);
HOLM_API bool holm_resample_draft(holm_sculptor *sculptor, int blocks_per_tile, holm_error *error);

/* Saves the draft as the design, and closes it. With no draft, these two do nothing. A stored
 * overlay is deleted first, and written again if the design cannot be saved. */
HOLM_API bool holm_apply_draft(holm_sculptor *sculptor, holm_error *error);

/* Goes back to the design, or to the bare board. */
HOLM_API bool holm_cancel_draft(holm_sculptor *sculptor, holm_error *error);

/* Deletes the design and closes any draft. An overlay stays. */
HOLM_API bool holm_remove_design(holm_sculptor *sculptor, holm_error *error);

/* Shows blocks from the sampler, in place of any draft. The design is kept under them. */
HOLM_API bool holm_generate_overlay(holm_sculptor *sculptor, const holm_overlay *overlay,
                                    holm_error *error);

/* Takes an overlay away, for later starts too. Does nothing while a draft is open. */
HOLM_API bool holm_clear_overlay(holm_sculptor *sculptor, holm_error *error);

/* Follows changes to the board. If the holes move, a draft's history starts afresh. If the floor or
 * the board's lowest ground moves, the blocks and a draft's editor are new, with the same heights
 * above the floor. */
HOLM_API bool holm_follow_board(holm_sculptor *sculptor, holm_error *error);

/* The blocks alone: over a hole, off the board or with no blocks shown, these miss. The offsets are
 * in tiles, from the tile's centre. */
HOLM_API holm_answer holm_blocks_at(const holm_sculptor *sculptor, double x, double z,
                                    holm_surface *surface);
HOLM_API holm_answer holm_blocks_on_tile(const holm_sculptor *sculptor, int32_t column, int32_t row,
                                         double offset_x, double offset_z, holm_surface *surface);

typedef struct {
    double y;     /* the highest block under a probe */
    int supports; /* how many of the five probes are over blocks */
} holm_anchor;

/* Probes the centre, and a radius away from it along each axis. */
HOLM_API holm_answer holm_anchor_on_blocks(const holm_sculptor *sculptor, double x, double z,
                                           double radius, holm_anchor *anchor);

/* The ground that is shown: the blocks, and the board where they let it through. */
HOLM_API holm_answer holm_sculpted_height(const holm_sculptor *sculptor, double x, double z,
                                          double *y);
HOLM_API holm_answer holm_sculpted_ray(const holm_sculptor *sculptor, const holm_ray *ray,
                                       holm_hit *hit);

#endif
