#include "scatter/ground.h"

double holm_water_level(const holm_terrain *terrain) {
    if (is_cell_map(terrain))
        return steps_to_height(&terrain->grid, HOLM_ZERO_SAMPLE - SUNK_STEPS);
    return terrain->settings.has_water ? terrain->settings.water_level : -INFINITY;
}

int holm_find_material(const holm_terrain *terrain, const char *name) {
    const char *own;
    for (int i = 0; (own = holm_material_name(terrain, i)); i++) {
        if (!strcmp(own, name))
            return i;
    }
    return -1;
}

material_sets holm_sort_materials(const holm_terrain *terrain) {
    material_sets sets = {0};
    const char *name;
    for (int i = 0; (name = holm_material_name(terrain, i)); i++) {
        const holm_cell_kind *kind = is_cell_map(terrain) ? &terrain->table.kinds[i] : NULL;
        bool is_water =
            kind ? kind->is_sunken && !kind->blocks_walking : terrain->settings.has_water;
        bool is_dry = !kind || !kind->is_sunken;
        bool is_plain = is_dry && strcmp(name, "water") != 0 && strcmp(name, "lava") != 0 &&
                        (!kind || (!kind->blocks_walking && kind->prop == HOLM_NO_PROP));
        sets.may_be_water |= (uint64_t)is_water << i;
        sets.may_be_dry |= (uint64_t)is_dry << i;
        sets.plain |= (uint64_t)is_plain << i;
    }
    return sets;
}

bool holm_require_ground(const holm_terrain *terrain, holm_rect cells, holm_error *error) {
    if (is_endless(terrain) || !terrain->totals.not_loaded)
        return true;
    holm_rect patches = patches_of(cells);
    for (int i = 0; i < (int)area_of(patches); i++) {
        if (!holm_require_loaded(patch_in(terrain, patches, i), error))
            return false;
    }
    return true;
}

void holm_start_reading(const holm_terrain *terrain, int patch_column, int patch_row, int side,
                        ground_reader *reader) {
    reader->terrain = terrain;
    reader->patch = patch_at(terrain, patch_column, patch_row);
    reader->cells = holm_patch_cells(&terrain->grid, patch_column, patch_row);
    reader->layers = list_layers(reader->patch);
    if (!reader->patch->samples) {
        reader->layers.count = terrain->settings.layer_count;
        for (int i = 0; i < reader->layers.count; i++)
            reader->layers.layers[i] = (uint8_t)i;
    }
    holm_area area = area_of_cells(&terrain->grid, reader->cells);
    reader->has_zones = holm_list_zones(terrain, &area, NULL, 0) > 0;
    reader->has_failed = false;
    reader->side = side;
    memset(reader->held, 0, sizeof reader->held);
}

const void *holm_computed_cell(ground_reader *reader, plane_kind plane, const spot *at) {
    uint8_t *values = plane == SAMPLES_PLANE   ? (uint8_t *)reader->samples
                      : plane == WEIGHTS_PLANE ? reader->weights
                      : plane == HOLES_PLANE   ? reader->holes
                                               : reader->cleared;
    size_t size = plane == SAMPLES_PLANE   ? sizeof *reader->samples
                  : plane == WEIGHTS_PLANE ? (size_t)reader->layers.count
                                           : 1;
    int side = reader->side;
    holm_rect square = {at->column & -side, at->row & -side, side, side}, array = square;
    if (plane == SAMPLES_PLANE)
        array = (holm_rect){square.column, square.row, STRIP_PITCH, side + 1};
    if (!holds(reader->held[plane], at->column, at->row) &&
        (reader->has_failed ||
         !holm_compute_plane(reader->terrain, plane, AFTER_ZONES, square, array, values))) {
        memset(values, 0, area_of(array) * size);
        reader->has_failed = true;
    }
    reader->held[plane] = square;
    return values + index_in(array, at->column, at->row) * size;
}
