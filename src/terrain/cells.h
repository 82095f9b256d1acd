/* A cell map is a smooth grid of four cells to each of its own, with alternating diagonals. A patch
 * holds its map cells with a border of their neighbours, and its samples and holes follow from
 * those. Rectangles named `map` count map cells, and the rest count the grid's. */
#ifndef HOLM_TERRAIN_CELLS_H
#define HOLM_TERRAIN_CELLS_H

#include "terrain/draft.h"

enum { SUNK_STEPS = 256 };

/* A map cell in sixteen bits. */
enum {
    KIND_BITS = 0xff,
    VARIANT_SHIFT = 8,
    VARIANT_BITS = 0xf,
    PORTAL_BIT = 1 << 12,
    HOLE_BIT = 1 << 13
};

static inline uint16_t pack_cell(holm_cell cell) {
    return (uint16_t)(cell.kind | (cell.variant & VARIANT_BITS) << VARIANT_SHIFT |
                      (cell.has_portal ? PORTAL_BIT : 0) | (cell.is_hole ? HOLE_BIT : 0));
}

static inline holm_cell unpack_cell(uint16_t packed) {
    return (holm_cell){(uint8_t)packed, packed >> VARIANT_SHIFT & VARIANT_BITS, packed & PORTAL_BIT,
                       packed & HOLE_BIT};
}

/* Any in patch->map. */
HOT_INLINE uint16_t packed_cell(const holm_patch *patch, int map_column, int map_row) {
    return patch->map_cells[index_in(patch->map, map_column, map_row)];
}

HOT_INLINE const holm_cell_kind *kind_of(const holm_terrain *terrain, uint16_t packed) {
    return &terrain->table.kinds[packed & KIND_BITS];
}

HOT_INLINE uint32_t colour_of(const holm_terrain *terrain, uint16_t packed) {
    return kind_of(terrain, packed)->colours[packed >> VARIANT_SHIFT & VARIANT_BITS];
}

static inline bool is_walkable_cell(const holm_terrain *terrain, uint16_t packed) {
    return !(packed & HOLE_BIT) && !kind_of(terrain, packed)->blocks_walking;
}

/* The map cells that touch a sample of the grid: one, two or four, less those off the map. */
HOT_INLINE holm_rect map_round_sample(const holm_patch *patch, int column, int row) {
    int first_column = max_int((column - 1) >> MAP_SHIFT, 0),
        first_row = max_int((row - 1) >> MAP_SHIFT, 0);
    int end_column = min_int((column >> MAP_SHIFT) + 1, patch->map.column + patch->map.columns);
    int end_row = min_int((row >> MAP_SHIFT) + 1, patch->map.row + patch->map.rows);
    return (holm_rect){first_column, first_row, end_column - first_column, end_row - first_row};
}

/* Fills in the defaults, and clears what is unused. */
holm_cell_table holm_tidy_table(const holm_cell_table *given);
bool holm_check_table(const holm_cell_table *table, holm_error *error);

/* Packs the cells of a rectangle, and names one that the table lacks. */
bool holm_pack_cells(const holm_cell_table *table, holm_rect map, const holm_cell *in,
                     uint16_t *out, holm_error *error);
bool holm_are_packed_cells(const holm_cell_table *table, const uint16_t *packed, size_t count);

/* Works out the samples of an allocated patch, and its holes, from its map cells. False if its
 * summary names other squares of holes. */
bool holm_derive_patch(const holm_cell_table *table, holm_patch *patch);

/* Stages the part of an array over `map` that the patch holds, and the planes that follow. */
bool holm_stage_cells(holm_draft *draft, holm_patch *patch, holm_rect map, const uint16_t *packed,
                      holm_error *error);

/* The patches that hold some map cells, as their own or in their borders. */
static inline holm_rect patches_round(const holm_terrain *terrain, holm_rect map) {
    return patches_of(holm_cells_touching(&terrain->grid,
                                          area_of(map) ? samples_of(to_grid(terrain, map)) : map));
}

/* Makes holes of a loaded patch's cells whose byte is not 0, and ground of the rest. */
bool holm_stage_map_holes(holm_draft *draft, holm_patch *patch, holm_rect map, const uint8_t *holes,
                          holm_error *error);

#endif
