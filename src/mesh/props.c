/* What stands on each cell of a map, as instances and as flags in an image. */
#include "holm/lattice.h"
#include "mesh/map_call.h"

enum { CRATER_COLOUR = 0xe8341c, RING_COLOUR = 0xb07cff, CRATER_GLOW = 150, RING_GLOW = 200 };

static bool is_mountain(const holm_terrain *terrain, uint16_t packed) {
    holm_cell_prop prop = kind_of(terrain, packed)->prop;
    return prop == HOLM_MOUNTAIN_PROP || prop == HOLM_VOLCANO_PROP;
}

static bool is_peak(const holm_terrain *terrain, const holm_patch *patch, int column, int row) {
    if (!holds(widened(patch->map, -1), column, row))
        return false;
    for (int i = 0; i < 9; i++) {
        if (!is_mountain(terrain, packed_cell(patch, column + i % 3 - 1, row + i / 3 - 1)))
            return false;
    }
    return true;
}

static bool has_ring(const holm_terrain *terrain, uint16_t packed) {
    return packed & PORTAL_BIT || kind_of(terrain, packed)->prop == HOLM_PORTAL_PROP;
}

typedef struct {
    const holm_terrain *terrain;
    holm_cell_sizes sizes;
    holm_point relative_to;
    holm_instance *instances;      /* NULL while counting */
    size_t next[HOLM_SHAPE_COUNT]; /* where each shape's next instance goes */
} prop_list;

typedef struct {
    holm_shape shape;
    double width, height;
    uint32_t colour;
    uint8_t glow;
} prop_look;

/* Cones face every way, so that a range does not look stamped out. */
static float yaw_at(holm_shape shape, int column, int row) {
    const float radians_per_step = 6.2831853f / 256;
    uint32_t mixed = ((uint32_t)column << 16 | (uint32_t)row) * 0x9e3779b1u;
    mixed = (mixed ^ mixed >> 16) * 0x85ebca6bu;
    return shape > HOLM_SHAPE_CRATER ? 0 : (float)(mixed >> 24) * radians_per_step;
}

static void add_prop(prop_list *list, int column, int row, prop_look look) {
    size_t index = list->next[look.shape]++;
    if (!list->instances)
        return;
    holm_instance *item = &list->instances[index];
    *item = (holm_instance){
        look.shape, .scale = {(float)look.width, (float)look.height, (float)look.width},
        .yaw = yaw_at(look.shape, column, row),
        .colour = {(uint8_t)(look.colour >> 16), (uint8_t)(look.colour >> 8), (uint8_t)look.colour},
        .glow = look.glow};
    holm_cell_info info;
    holm_cell_at(list->terrain, column, row, &info);
    put_floats(item->position, point_sub(info.surface, list->relative_to));
}

static void add_cell(prop_list *list, int column, int row) {
    const holm_terrain *terrain = list->terrain;
    const holm_patch *patch = patch_of_map_cell(terrain, column, row);
    const holm_cell_sizes *sizes = &list->sizes;
    uint16_t packed = packed_cell(patch, column, row);
    holm_cell_prop prop = kind_of(terrain, packed)->prop;
    if (prop == HOLM_NO_PROP && !(packed & PORTAL_BIT))
        return;
    uint32_t tint = colour_of(terrain, packed);
    if (is_mountain(terrain, packed)) {
        double width = 2 * sizes->cone_radius;
        double height = is_peak(terrain, patch, column, row) ? sizes->peak : sizes->mountain;
        holm_shape shape = prop == HOLM_VOLCANO_PROP ? HOLM_SHAPE_VOLCANO : HOLM_SHAPE_CONE;
        add_prop(list, column, row, (prop_look){shape, width, height, tint, 0});
        if (prop == HOLM_VOLCANO_PROP)
            add_prop(list, column, row,
                     (prop_look){HOLM_SHAPE_CRATER, width, height, CRATER_COLOUR, CRATER_GLOW});
    } else if (prop == HOLM_WALL_PROP) {
        add_prop(list, column, row, (prop_look){HOLM_SHAPE_BOX, sizes->cell, sizes->wall, tint, 0});
    } else if (prop == HOLM_SOFT_BLOCK_PROP) {
        add_prop(list, column, row,
                 (prop_look){HOLM_SHAPE_BOX, sizes->soft_block, sizes->soft_block, tint, 0});
    }
    if (has_ring(terrain, packed))
        add_prop(list, column, row,
                 (prop_look){HOLM_SHAPE_RING, 2 * sizes->ring_radius, sizes->ring_radius / 4,
                             prop == HOLM_PORTAL_PROP ? tint : RING_COLOUR, RING_GLOW});
}

static void add_cells(prop_list *list, holm_rect cells) {
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++)
            add_cell(list, column, row);
    }
}

bool holm_list_props(const holm_terrain *terrain, holm_rect cells, holm_point relative_to,
                     holm_props *props, holm_error *error) {
    if (!settle_map_cells(terrain, &cells, props, error))
        return false;
    if (!is_finite_point(relative_to))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "relative_to is not finite");
    prop_list list = {terrain, holm_cell_sizes_of(terrain->settings.spacing_x),
                      .relative_to = relative_to};
    add_cells(&list, cells);
    holm_props counted = {props->instances, .capacity = props->capacity};
    for (int shape = 0; shape < HOLM_SHAPE_COUNT; shape++) {
        counted.shape_counts[shape] = list.next[shape];
        list.next[shape] = counted.count;
        counted.count += counted.shape_counts[shape];
    }
    if (props->instances && counted.count > props->capacity)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "there are %zu props, and there is room for %zu",
                    counted.count, props->capacity);
    list.instances = props->instances;
    if (list.instances && counted.count)
        add_cells(&list, cells);
    *props = counted;
    return true;
}

bool holm_make_cell_image(const holm_terrain *terrain, holm_rect cells, uint8_t *texels,
                          holm_error *error) {
    if (!settle_map_cells(terrain, &cells, texels, error))
        return false;
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++) {
            const holm_patch *patch = patch_of_map_cell(terrain, column, row);
            uint16_t packed = packed_cell(patch, column, row);
            const holm_cell_kind *kind = kind_of(terrain, packed);
            holm_cell cell = unpack_cell(packed);
            *texels++ = cell.kind;
            *texels++ = cell.variant;
            *texels++ = (uint8_t)(kind->is_sunken * HOLM_TEXEL_SUNKEN |
                                  kind->blocks_walking * HOLM_TEXEL_BLOCKS_WALKING |
                                  (kind->prop != HOLM_NO_PROP) * HOLM_TEXEL_PROP |
                                  is_peak(terrain, patch, column, row) * HOLM_TEXEL_PEAK |
                                  has_ring(terrain, packed) * HOLM_TEXEL_PORTAL |
                                  cell.is_hole * HOLM_TEXEL_HOLE);
            *texels++ = UINT8_MAX;
        }
    }
    return true;
}
