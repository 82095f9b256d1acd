/* Cell maps from text or from Tiled, through a legend. */
#ifndef HOLM_CELL_IMPORT_H
#define HOLM_CELL_IMPORT_H

#include "base/list.h"
#include "holm/cells.h"
#include "holm/io.h"
#include "json.h"

typedef struct {
    holm_legend legend;
    json_t *json; /* the file, or NULL for the default legend */
} cell_legend;

/* `path` may be NULL. The caller drops the JSON either way. */
bool holm_read_legend(const char *path, holm_heap *heap, cell_legend *legend, holm_error *error);

/* What a tile of a Tiled map does to the cell under it. */
typedef struct {
    bool has_kind; /* otherwise it adds only a portal or a hole, or nothing */
    holm_cell cell;
} tile_meaning;

/* Fills an empty list with what every tile's number means in a Tiled map: by the narrowest of the
 * legend's numbers and ranges, else by its class, in the legend or as a kind's name. */
bool holm_make_tile_table(const cell_legend *legend, json_t *map, holm_heap *heap, holm_list *table,
                          holm_error *error);

/* NULL if it has no meaning. */
const tile_meaning *holm_meaning_of_tile(const holm_list *table, uint32_t number);

holm_terrain *holm_read_tiled_map(json_t *json, const cell_legend *legend, holm_cell_map_def def,
                                  holm_heap *heap, holm_error *error);

/* By the def's style, its legend, or the path's ending. */
bool holm_is_cell_import(const char *path, const holm_import_def *def);

holm_terrain *holm_import_cells(const char *path, const holm_import_def *def, holm_error *error);

#endif
