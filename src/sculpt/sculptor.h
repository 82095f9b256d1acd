/* The sculptor's parts. Each builds something new and leaves the sculptor alone; sculptor.c then
 * swaps it in, so that a failure changes nothing. */
#ifndef HOLM_SCULPT_SCULPTOR_H
#define HOLM_SCULPT_SCULPTOR_H

#include "holm/sculptor.h"
#include "terrain/terrain.h"

/* What the sculptor knows of the board, as of one revision. */
typedef struct {
    holm_rect tiles;
    uint64_t revision;
    uint8_t *cut_outs;    /* for each tile: 1 if it shows through */
    holm_terrain *veiled; /* the board, with holes where it does not */
    double floor, lowest; /* of the covered tiles, and of all */
} board_survey;

struct holm_sculptor {
    const holm_terrain *board;
    holm_sculptor_def def; /* with the defaults filled in */
    char cut_outs[HOLM_MAX_LAYERS][HOLM_NAME_SIZE];
    holm_heap heap;
    board_survey survey;
    holm_sculptor_state state;
    holm_terrain *shown;  /* NULL over the bare board */
    holm_terrain *design; /* a snapshot, fitted to the board of its time; NULL if there is none */
    holm_editor *editor;
    holm_overlay overlay;
    int stored_resolution; /* the blocks a tile that `overlay` is stored with; 0 if it is not */
    uint64_t serial, board_serial;
};

static inline int blocks_per_tile_of(const holm_sculptor *sculptor, const holm_terrain *blocks) {
    return blocks->settings.columns / sculptor->survey.tiles.columns;
}

static inline const holm_terrain *shown_board(const holm_sculptor *sculptor) {
    return sculptor->shown ? sculptor->survey.veiled : sculptor->board;
}

/* Sample 0 of a sculptor's blocks is the floor. */
static inline double floor_of(const holm_terrain *blocks) {
    return steps_to_height(&blocks->grid, 0);
}

bool holm_survey_board(holm_sculptor *sculptor, board_survey *survey, holm_error *error);
void holm_release_survey(holm_sculptor *sculptor, board_survey *survey);

/* Gives the blocks over some tiles the survey's holes, and no others. */
bool holm_cut_out(holm_sculptor *sculptor, holm_rect tiles, holm_terrain *blocks,
                  holm_error *error);

/* Whether blocks have the floor, the range of heights and the skirt that new ones would get. */
bool holm_are_fitted(const holm_sculptor *sculptor, const holm_terrain *blocks);

/* Each makes new blocks, fitted and with their holes. */
holm_terrain *holm_flat_blocks(holm_sculptor *sculptor, int blocks_per_tile, holm_error *error);
holm_terrain *holm_resampled_blocks(holm_sculptor *sculptor, const holm_terrain *from,
                                    int blocks_per_tile, holm_error *error);
holm_terrain *holm_sampled_blocks(holm_sculptor *sculptor, const holm_overlay *overlay,
                                  int blocks_per_tile, holm_error *error);

/* NULL deletes. */
bool holm_store_design(holm_sculptor *sculptor, const holm_terrain *design, holm_error *error);
bool holm_store_overlay(holm_sculptor *sculptor, const holm_overlay *overlay, int blocks_per_tile,
                        holm_error *error);

/* With none stored, these succeed and give NULL, or 0 blocks a tile. */
bool holm_load_design(holm_sculptor *sculptor, holm_terrain **design, holm_error *error);
bool holm_load_overlay(holm_sculptor *sculptor, holm_overlay *overlay, int *blocks_per_tile,
                       holm_error *error);

#endif
