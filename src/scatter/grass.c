#include "holm/grass.h"

#include "base/error.h"
#include "scatter/ground.h"
#include "terrain/footprint.h"

static const double STEEPEST = 0.9, THINNING = 0.25;
static const double MOST_CLEARED_TEXELS = 0x1p32; /* summed over the clearings */

/* The texels' centres along one axis. */
typedef struct {
    double start, pitch;
    int count;
} texel_axis;

typedef struct {
    texel_axis x, z;
    double steepest;
    uint8_t lushness[HOLM_MAX_KINDS];
    double water_level;
    ground_reader ground;
} lawn;

static double centre_of(const texel_axis *texels, int index) {
    return texels->start + (index + 0.5) * texels->pitch;
}

static int cell_under(const holm_axis *axis, const texel_axis *texels, int index) {
    return axis_nearest_cell(axis, axis_to_grid(axis, centre_of(texels, index)));
}

/* Of the texels from `first` that are over one square of cells. */
static int end_of_run(const holm_axis *axis, const texel_axis *texels, int first) {
    int square = cell_under(axis, texels, first) & -SQUARE_CELLS, end = first + 1;
    while (end < texels->count && (cell_under(axis, texels, end) & -SQUARE_CELLS) == square)
        end++;
    return end;
}

static int read_lushness(lawn *self, const spot *at) {
    ground_reader *ground = &self->ground;
    if (is_cell_map(ground->terrain))
        return self->lushness[read_material(ground, at)];
    const uint8_t *weights = read_weights(ground, at);
    int sum = FULL_WEIGHT / 2;
    for (int i = 0; i < ground->layers.count; i++)
        sum += weights[i] * self->lushness[ground->layers.layers[i]];
    return sum / FULL_WEIGHT;
}

static uint8_t grass_at(lawn *self, double x, double z) {
    ground_reader *ground = &self->ground;
    spot at;
    if (!find_spot(&ground->terrain->grid, ground->cells, x, z, &at))
        return 0;
    int lushness = read_lushness(self, &at);
    if (!lushness || read_cleared(ground, &at) || read_barred(ground, &at, x, z))
        return 0;
    ground_shape shape = read_shape(ground, &at);
    double share = clamp_double((1 - shape.slope / self->steepest) * (1 / THINNING), 0, 1);
    return shape.y > self->water_level ? (uint8_t)round_down(lushness * share + 0.5) : 0;
}

static bool sow_square(lawn *self, const holm_terrain *terrain, holm_rect texels, uint8_t *mask,
                       holm_error *error) {
    enum { WORTH_A_SQUARE = 4 }; /* texels */
    int column = cell_under(&terrain->grid.x, &self->x, texels.column);
    int row = cell_under(&terrain->grid.z, &self->z, texels.row);
    holm_start_reading(terrain, patch_of(column), patch_of(row),
                       area_of(texels) < WORTH_A_SQUARE ? 1 : SQUARE_CELLS, &self->ground);
    for (int j = texels.row; j < texels.row + texels.rows; j++) {
        uint8_t *line = mask + (size_t)j * (size_t)self->x.count;
        for (int i = texels.column; i < texels.column + texels.columns; i++)
            line[i] = grass_at(self, centre_of(&self->x, i), centre_of(&self->z, j));
    }
    return !self->ground.has_failed || holm_fail_not_loaded(column, row, error);
}

static bool sow(lawn *self, const holm_terrain *terrain, uint8_t *mask, holm_error *error) {
    for (int row = 0, end_row; row < self->z.count; row = end_row) {
        end_row = end_of_run(&terrain->grid.z, &self->z, row);
        for (int column = 0, end; column < self->x.count; column = end) {
            end = end_of_run(&terrain->grid.x, &self->x, column);
            if (!sow_square(self, terrain, (holm_rect){column, row, end - column, end_row - row},
                            mask, error))
                return false;
        }
    }
    return true;
}

static footprint footprint_of(const holm_clearing *shape) {
    if (shape->radius != 0)
        return (footprint){shape->x, shape->z, shape->radius, shape->radius, 0, 1};
    return tidy_footprint((footprint){shape->x, shape->z, shape->width / 2, shape->length / 2,
                                      shape->forward_x, shape->forward_z});
}

static int texel_at(const texel_axis *texels, double position) {
    return (int)clamp_double((position - texels->start) / texels->pitch + 0.5, 0, texels->count);
}

static holm_rect texels_round(const lawn *self, const footprint *shape) {
    holm_area area = area_round(shape, 0);
    int column = texel_at(&self->x, area.min_x - self->x.pitch),
        row = texel_at(&self->z, area.min_z - self->z.pitch);
    return (holm_rect){column, row, texel_at(&self->x, area.max_x + self->x.pitch) - column,
                       texel_at(&self->z, area.max_z + self->z.pitch) - row};
}

static void mow(const lawn *self, const holm_clearing *clearing, uint8_t *mask) {
    footprint shape = footprint_of(clearing);
    holm_rect texels = texels_round(self, &shape);
    for (int j = texels.row; j < texels.row + texels.rows; j++) {
        for (int i = texels.column; i < texels.column + texels.columns; i++) {
            footprint_offset at =
                offset_from(&shape, centre_of(&self->x, i), centre_of(&self->z, j));
            if (footprint_distance(&shape, clearing->radius != 0, at) == 0)
                mask[(size_t)j * (size_t)self->x.count + (size_t)i] = 0;
        }
    }
}

static bool check_clearings(const lawn *self, const holm_grass_def *def, holm_error *error) {
    if (def->clearing_count > HOLM_MAX_CLEARINGS)
        return FAIL(error, HOLM_ERROR_LIMIT, "%zu clearings is past the limit of %d",
                    def->clearing_count, HOLM_MAX_CLEARINGS);
    double texels = 0;
    for (size_t i = 0; i < def->clearing_count; i++) {
        footprint shape = footprint_of(&def->clearings[i]);
        if (!is_possible_footprint(&shape))
            return FAIL(
                error, HOLM_ERROR_ARGUMENT,
                "clearing %zu needs finite numbers, and a radius or a width and length above 0", i);
        texels += (double)area_of(texels_round(self, &shape));
    }
    return texels <= MOST_CLEARED_TEXELS ||
           FAIL(error, HOLM_ERROR_LIMIT,
                "the clearings cover %g texels between them, past the limit of 2^32", texels);
}

static bool check_def(const holm_grass_def *def, holm_error *error) {
    double width = def->area.max_x - def->area.min_x, length = def->area.max_z - def->area.min_z;
    if (!(width > 0 && length > 0 && isfinite(width + length)))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the area must be finite, with its minimum below its maximum");
    if (min_int(def->columns, def->rows) < 1 ||
        max_int(def->columns, def->rows) > HOLM_MAX_GRASS_SIDE)
        return FAIL(error, HOLM_ERROR_LIMIT, "%dx%d texels; a mask has 1 to %d a side",
                    def->columns, def->rows, HOLM_MAX_GRASS_SIDE);
    return def->steepest >= 0 ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "the steepest slope cannot be %g", def->steepest);
}

static void set_lushness(const holm_terrain *terrain, const uint8_t *given, uint8_t *lushness) {
    static const struct {
        char material[8];
        uint8_t lushness;
    } usual[] = {{"grass", 255}, {"forest", 150}, {"moss", 170}, {"heather", 110}};
    uint64_t dry = holm_sort_materials(terrain).may_be_dry;
    for (; dry; dry &= dry - 1) {
        int material = lowest_bit(dry);
        lushness[material] = given ? given[material] : 0;
        for (size_t i = 0; !given && i < COUNT_OF(usual); i++) {
            if (!strcmp(usual[i].material, holm_material_name(terrain, material)))
                lushness[material] = usual[i].lushness;
        }
    }
}

bool holm_grass_mask(const holm_terrain *terrain, const holm_grass_def *def, uint8_t *mask,
                     holm_error *error) {
    if (!terrain || !def || !mask || (def->clearing_count && !def->clearings))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the terrain, the def, its clearings or the mask is NULL");
    if (!check_def(def, error))
        return false;
    holm_area area = def->area;
    lawn self = {{area.min_x, (area.max_x - area.min_x) / def->columns, def->columns},
                 {area.min_z, (area.max_z - area.min_z) / def->rows, def->rows},
                 def->steepest > 0 ? def->steepest : STEEPEST,
                 .water_level = holm_water_level(terrain)};
    set_lushness(terrain, def->lushness, self.lushness);
    if (!check_clearings(&self, def, error) ||
        !holm_require_ground(terrain, holm_cells_around(&terrain->grid, area), error) ||
        !sow(&self, terrain, mask, error))
        return false;
    for (size_t i = 0; i < def->clearing_count; i++)
        mow(&self, &def->clearings[i], mask);
    return true;
}
