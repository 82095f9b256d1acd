#include "nav/survey.h"

#include "terrain/cells.h"
#include "terrain/squares.h"
#include "terrain/weights.h"

static uint64_t sheet_size(holm_rect cells) {
    return heap_cost(tile_size(TILE_AREA, true)) +
           heap_cost(area_of(samples_of(cells)) * sizeof(uint16_t)) + FRAME_AREA +
           3 * area_of(cells);
}

bool holm_make_sheet(const nav_agent *agent, nav_sheet *sheet, holm_heap *heap, holm_error *error) {
    holm_rect cells = holm_tile_sheet(agent, (holm_tile){0, 0});
    uint8_t *memory = holm_allocate_zeroed(heap, sheet_size(cells), error);
    if (!memory)
        return false;
    uint8_t *bytes = memory + sheet_size(cells) - 3 * area_of(cells);
    *sheet = (nav_sheet){.cells = cells,
                         .flags = bytes,
                         .materials = bytes + area_of(cells),
                         .spare = bytes + 2 * area_of(cells),
                         .samples = (void *)(memory + heap_cost(tile_size(TILE_AREA, true))),
                         .tile = (void *)memory,
                         .exact = bytes - FRAME_AREA};
    return true;
}

void holm_release_sheet(nav_sheet *sheet, holm_heap *heap) {
    holm_release(heap, sheet->tile, sheet_size(sheet->cells));
}

static void fill_flags(nav_sheet *sheet, holm_rect part, uint8_t flags) {
    for (int row = part.row; row < part.row + part.rows; row++)
        memset(sheet->flags + index_in(sheet->cells, part.column, row), flags,
               (size_t)part.columns);
}

static void put_material(const nav_agent *agent, nav_sheet *sheet, size_t at, int material) {
    sheet->materials[at] = (uint8_t)material;
    sheet->flags[at] |= agent->kinds >> material & 1 ? 0 : BLOCKED;
}

static bool read_kinds(const nav_agent *agent, nav_sheet *sheet, const holm_patch *patch,
                       holm_rect part) {
    for (int row = part.row; patch->samples && row < part.row + part.rows; row++) {
        for (int column = part.column; column < part.column + part.columns; column++) {
            uint16_t packed = packed_cell(patch, column, row);
            size_t at = index_in(sheet->cells, column, row);
            sheet->flags[at] = packed & HOLE_BIT ? BLOCKED : 0;
            put_material(agent, sheet, at, packed & KIND_BITS);
        }
    }
    return patch->samples != NULL;
}

static bool read_holes(const holm_terrain *terrain, nav_sheet *sheet, holm_rect part) {
    if (!holm_compute_plane(terrain, HOLES_PLANE, AFTER_ZONES, part, part, sheet->spare))
        return false;
    for (int row = part.row; row < part.row + part.rows; row++) {
        uint8_t *flags = sheet->flags + index_in(sheet->cells, part.column, row);
        const uint8_t *holes = sheet->spare + index_in(part, part.column, row);
        for (int i = 0; i < part.columns; i++)
            flags[i] |= holes[i] ? BLOCKED : 0;
    }
    return true;
}

static bool read_layers_of_square(const nav_agent *agent, nav_sheet *sheet, holm_rect square) {
    uint8_t weights[SQUARE_CELLS * SQUARE_CELLS * HOLM_MAX_LAYERS];
    if (!holm_compute_plane(agent->terrain, WEIGHTS_PLANE, AFTER_ZONES, square, square, weights))
        return false;
    layer_list all = {0};
    for (; all.count < agent->terrain->settings.layer_count; all.count++)
        all.layers[all.count] = (uint8_t)all.count;
    const uint8_t *cell = weights;
    for (int row = square.row; row < square.row + square.rows; row++) {
        for (int i = 0; i < square.columns; i++, cell += all.count) {
            int strongest = strongest_among(&all, cell);
            put_material(agent, sheet, index_in(sheet->cells, square.column + i, row), strongest);
        }
    }
    return true;
}

static bool read_layers(const nav_agent *agent, nav_sheet *sheet, holm_rect part) {
    for (int row = part.row & -SQUARE_CELLS; row < part.row + part.rows; row += SQUARE_CELLS) {
        for (int column = part.column & -SQUARE_CELLS; column < part.column + part.columns;
             column += SQUARE_CELLS) {
            holm_rect square = {column, row, SQUARE_CELLS, SQUARE_CELLS};
            if (!read_layers_of_square(agent, sheet, holm_intersect(square, part)))
                return false;
        }
    }
    return true;
}

/* False if that part of the patch is not loaded, and cannot be computed. */
static bool read_part(const nav_agent *agent, nav_sheet *sheet, const holm_patch *patch,
                      holm_rect part) {
    const holm_terrain *terrain = agent->terrain;
    if (is_cell_map(terrain))
        return read_kinds(agent, sheet, patch, part);
    if (!holm_compute_plane(terrain, SAMPLES_PLANE, AFTER_ZONES, part, samples_of(sheet->cells),
                            sheet->samples))
        return false;
    DISPATCH(terrain->cpu, holm_find_footing)(agent, sheet, part);
    bool may_have_holes = !patch->samples || patch->holes;
    return (!may_have_holes || read_holes(terrain, sheet, part)) &&
           (!agent->reads_materials || read_layers(agent, sheet, part));
}

static void read_ground(const nav_agent *agent, nav_sheet *sheet) {
    const holm_terrain *terrain = agent->terrain;
    holm_rect inside = holm_intersect(sheet->cells, public_cells(terrain));
    holm_rect patches = patches_of(to_grid(terrain, inside));
    fill_flags(sheet, sheet->cells, BLOCKED);
    memset(sheet->materials, 0, area_of(sheet->cells));
    for (int row = patches.row; row < patches.row + patches.rows; row++) {
        for (int column = patches.column; column < patches.column + patches.columns; column++) {
            holm_rect cells = from_grid(terrain, holm_patch_cells(&terrain->grid, column, row));
            holm_rect part = holm_intersect(cells, inside);
            if (!read_part(agent, sheet, patch_at(terrain, column, row), part))
                fill_flags(sheet, part, NOT_KNOWN);
        }
    }
    if (is_blocks(terrain))
        DISPATCH(terrain->cpu, holm_shut_steps)(agent, sheet);
}

static bool is_all_blocked(const uint8_t *frame) {
    uint8_t all = BLOCKED;
    for (int i = 0; i < FRAME_AREA; i++)
        all &= frame[i];
    return all;
}

bool holm_survey(const nav_agent *agent, holm_tile place, nav_sheet *sheet, holm_error *error) {
    holm_cpu cpu = agent->terrain->cpu;

    sheet->cells = holm_tile_sheet(agent, place);
    sheet->corner = (nav_cell){place.column * TILE - 1, place.row * TILE - 1};
    read_ground(agent, sheet);
    if (!holm_add_blockers(agent, sheet, error))
        return false;
    DISPATCH(cpu, holm_make_clearance)(agent, sheet);
    if (is_all_blocked(sheet->flags)) {
        memset(sheet->tile, 0, tile_size(0, agent->has_costs));
        return true;
    }
    memcpy(sheet->tile->fenced, sheet->fenced, sizeof sheet->fenced);
    sheet->tile->fence_hash = sheet->fence_hash;
    open_edges edges;
    DISPATCH(cpu, holm_find_ways)(sheet->flags, sheet->tile, &edges);
    DISPATCH(cpu, holm_find_regions)(&edges, sheet->tile);
    if (agent->has_costs)
        DISPATCH(cpu, holm_add_costs)(agent, sheet);
    return true;
}
