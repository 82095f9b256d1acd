/* From map cells to the samples and holes of their lattice. */
#include "base/error.h"
#include "terrain/cells.h"
#include "terrain/holes.h"

enum { MOST_MAP_SIDE = (PATCH_CELLS >> MAP_SHIFT) + 2 };

/* The one rule: a sample is sunk exactly when every cell of the map that touches it is sunken. */
static void derive_samples(const holm_cell_table *table, const holm_patch *patch, holm_rect samples,
                           uint16_t *out) {
    holm_rect first = map_round_sample(patch, samples.column, samples.row);
    holm_rect last = map_round_sample(patch, samples.column + samples.columns - 1, samples.row);
    for (int row = samples.row; row < samples.row + samples.rows; row++, out += samples.columns) {
        if (row > samples.row && row % (1 << MAP_SHIFT) > 1) {
            memcpy(out, out - samples.columns, (size_t)samples.columns * sizeof *out);
            continue;
        }
        holm_rect down = map_round_sample(patch, samples.column, row);
        bool is_sunken[MOST_MAP_SIDE] = {false};
        for (int column = first.column; column < last.column + last.columns; column++)
            is_sunken[column - first.column] =
                table->kinds[packed_cell(patch, column, down.row) & KIND_BITS].is_sunken &&
                table->kinds[packed_cell(patch, column, down.row + down.rows - 1) & KIND_BITS]
                    .is_sunken;
        for (int i = 0; i < samples.columns; i++) {
            holm_rect across = map_round_sample(patch, samples.column + i, row);
            const bool *pair = is_sunken + (across.column - first.column);
            out[i] =
                (uint16_t)(HOLM_ZERO_SAMPLE - SUNK_STEPS * (pair[0] & pair[across.columns - 1]));
        }
    }
}

static void derive_holes(const holm_patch *patch, holm_rect cells, flag_map *holes) {
    enum { SIDE = 1 << MAP_SHIFT };
    const uint64_t side_bits = (1 << SIDE) - 1;
    for (int row = cells.row; row < cells.row + cells.rows; row += SIDE) {
        for (int column = cells.column; column < cells.column + cells.columns; column += SIDE) {
            uint64_t bits = side_bits << column % HOLE_SQUARE;
            bool is_hole = packed_cell(patch, column >> MAP_SHIFT, row >> MAP_SHIFT) & HOLE_BIT;
            for (int i = 0; i < SIDE; i++) {
                uint64_t *word =
                    &holes->rows[within_patch(row) + i][within_patch(column) / HOLE_SQUARE];
                *word = is_hole ? *word | bits : *word & ~bits;
            }
        }
    }
}

bool holm_derive_patch(const holm_cell_table *table, holm_patch *patch) {
    enum { BAND_ROWS = 32 };
    uint16_t samples[BAND_ROWS * PATCH_SAMPLES];
    holm_rect all = patch_samples(patch);
    for (int done = 0; done < all.rows; done += BAND_ROWS) {
        holm_rect band = {all.column, all.row + done, all.columns,
                          min_int(BAND_ROWS, all.rows - done)};
        derive_samples(table, patch, band, samples);
        holm_patch_write(patch, from_corner(patch, band), samples, (size_t)band.columns);
    }
    flag_map holes = {{{0}}};
    derive_holes(patch, patch->cells, &holes);
    holm_gather_flags(patch, HOLES_PLANE, &holes);
    return holm_find_flag_squares(&holes) == patch->summary.hole_squares;
}

static bool moves_holes(const holm_patch *patch, const holm_patch *next, holm_rect map) {
    int differences = 0;
    for (int row = map.row; row < map.row + map.rows; row++) {
        for (int column = map.column; column < map.column + map.columns; column++)
            differences |= packed_cell(patch, column, row) ^ packed_cell(next, column, row);
    }
    return differences & HOLE_BIT;
}

bool holm_stage_cells(holm_draft *draft, holm_patch *patch, holm_rect map, const uint16_t *packed,
                      holm_error *error) {
    holm_terrain *terrain = draft->terrain;
    if (!holm_require_loaded(patch, error))
        return false;
    uint16_t map_cells[MOST_MAP_SIDE * MOST_MAP_SIDE];
    holm_patch next = *patch;
    holm_rect part = holm_intersect(map, patch->map);
    holm_rect near = holm_intersect(widened(part, 1), patch->map);
    next.map_cells = map_cells;
    holm_copy_rect(near, sizeof *packed, map_cells, patch->map, patch->map_cells, patch->map);
    holm_copy_rect(part, sizeof *packed, map_cells, patch->map, packed, map);

    holm_rect cells = holm_intersect(to_grid(terrain, part), patch->cells);
    holm_rect samples = holm_intersect(samples_of(to_grid(terrain, part)), patch_samples(patch));
    patch_draft *item = holm_draft_patch(draft, patch, error);
    if (!item || !holm_stage_room(draft, item, SAMPLES_PLANE, samples, error) ||
        !holm_stage_room(draft, item, MAP_PLANE, part, error))
        return false;
    derive_samples(&terrain->table, &next, samples, item->values[SAMPLES_PLANE]);
    holm_copy_rect(part, sizeof *packed, item->values[MAP_PLANE], part, packed, map);
    if (!area_of(cells) || !moves_holes(patch, &next, part))
        return true;
    flag_map holes;
    holm_spread_flags(patch, HOLES_PLANE, &holes);
    derive_holes(&next, cells, &holes);
    return holm_stage_flag_map(draft, item, HOLES_PLANE, cells, &holes, error);
}

bool holm_stage_map_holes(holm_draft *draft, holm_patch *patch, holm_rect map, const uint8_t *holes,
                          holm_error *error) {
    holm_rect part = holm_intersect(map, patch->map);
    uint16_t packed[MOST_MAP_SIDE * MOST_MAP_SIDE], *out = packed;
    for (int row = part.row; row < part.row + part.rows; row++) {
        for (int column = part.column; column < part.column + part.columns; column++)
            *out++ = (uint16_t)((packed_cell(patch, column, row) & ~HOLE_BIT) |
                                (holes[index_in(map, column, row)] ? HOLE_BIT : 0));
    }
    return holm_stage_cells(draft, patch, part, packed, error);
}
