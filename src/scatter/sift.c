/* Kernel: the tests go from cheap to dear, each over all that the last has left, so that cache
 * misses overlap and biomes are found eight at a time. */
#include "scatter/sift.h"

#include "base/random.h"
#include "terrain/removed.h"

typedef struct {
    holm_point point;
    spot at;
    site_pick pick;
    float middle;
} candidate;

HOT_INLINE bool is_in_area(holm_area area, double x, double z) {
    return x >= area.min_x && x < area.max_x && z >= area.min_z && z < area.max_z;
}

static int locate_picks(sieve *self, const rule_plan *rule, site_block block,
                        const site_pick *picks, int count, candidate *out) {
    ground_reader *ground = &self->ground;
    const holm_grid *grid = &ground->terrain->grid;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        candidate *next = &out[kept];
        double x = place_on_lattice(rule, block.column + picks[i].column, picks[i].x);
        double z = place_on_lattice(rule, block.row + picks[i].row, picks[i].z);
        if (!is_in_area(self->area, x, z) || !find_spot(grid, ground->cells, x, z, &next->at))
            continue;
        next->point = (holm_point){x, 0, z};
        next->pick = picks[i];
        if (ground->patch->samples) {
            prefetch(read_weights(ground, &next->at));
            prefetch_cell(read_corners(ground, &next->at));
        }
        kept++;
    }
    return kept;
}

static int keep_materials(ground_reader *ground, uint64_t materials, candidate *all, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int is_wanted = (int)(materials >> read_material(ground, &all[i].at) & 1);
        all[kept] = all[i];
        kept += is_wanted;
    }
    return kept;
}

/* Across a fade, luck decides. */
HOT_INLINE bool is_in_band(const holm_band *band, double value, site_pick pick) {
    double inset = (pick.luck - 127.5) * (1.0 / 256) * band->blend;
    value += pick.mottle * (1.0 / MOTTLE_UNITS) * band->wander;
    bool is_over = value >= band->low + inset, is_under = value <= band->high - inset;
    return is_over & is_under;
}

/* On the border of a block, a height query may give the next one's top. */
static int keep_shapes(sieve *self, const rule_plan *rule, candidate *all, int count) {
    const holm_terrain *terrain = self->ground.terrain;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        candidate *each = &all[i];
        if (is_blocks(terrain) && spot_is_near_border(&terrain->grid, &each->at))
            continue;
        ground_shape shape = read_shape(&self->ground, &each->at);
        double y = rule->is_fishing ? self->scatter->water_level : shape.y;
        int fits = (shape.y > rule->lowest) & (shape.y <= rule->highest);
        fits &= is_in_band(&rule->height, y, each->pick);
        fits &= is_in_band(&rule->slope, shape.slope, each->pick);
        all[kept] = *each;
        all[kept].point.y = y;
        all[kept].middle = shape.middle;
        kept += fits;
    }
    return kept;
}

static int keep_biomes(const sieve *self, uint64_t wanted, candidate *all, int count) {
    const holm_terrain *terrain = self->ground.terrain;
    picked_cells cells = {self->ground.cells.column, self->ground.cells.row, .count = count};
    float datum = (float)height_to_steps(&terrain->grid, self->scatter->biome_datum);
    for (int i = 0; i < count; i++) {
        cells.columns[i] = within_patch(all[i].at.column);
        cells.rows[i] = within_patch(all[i].at.row);
        cells.heights[i] = (all[i].middle - datum) * (float)terrain->grid.height_step;
    }
    uint8_t biomes[PICKED_CELLS];
    KERNEL(holm_pick_biomes)(terrain->plan, &cells, biomes);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        all[kept] = all[i];
        kept += (int)(wanted >> biomes[i] & 1);
    }
    return kept;
}

/* Looks in eight directions, at the full distance and at half of it. */
static bool is_beside_shore(sieve *self, holm_point from, double distance) {
    const double slant = 0.7071;
    const double ways[][2] = {{1, 0},         {-1, 0},          {0, 1},          {0, -1},
                              {slant, slant}, {-slant, -slant}, {slant, -slant}, {-slant, slant}};
    for (size_t i = 0; i < 2 * COUNT_OF(ways); i++) {
        const double *way = ways[i % COUNT_OF(ways)];
        double metres = i < COUNT_OF(ways) ? distance : distance / 2, y;
        holm_answer answer = holm_height(self->ground.terrain, from.x + way[0] * metres,
                                         from.z + way[1] * metres, &y);
        self->ground.has_failed |= answer == HOLM_NOT_LOADED;
        if (answer == HOLM_HIT && y > from.y)
            return true;
    }
    return false;
}

HOT_INLINE float share_from(uint64_t bits) {
    enum { SHARE_STEPS = 1 << 20 };
    return (float)(int32_t)(bits % SHARE_STEPS) * (1.0f / SHARE_STEPS);
}

/* It goes by the site and not by the id, which depends on the terrain's origin. */
HOT_INLINE void dress(const rule_plan *rule, int64_t column, int64_t row, holm_object *object) {
    uint64_t bits = random_from(~rule->seed ^ ((uint64_t)row << 32) ^ (uint32_t)column);
    const kind_plan *kind = rule->kinds;
    for (int i = 0; i < HOLM_MAX_RULE_KINDS - 1; i++)
        kind += bits % KIND_DRAWS >= kind->end;
    object->yaw = rule->yaw + share_from(bits >> 24) * rule->yaw_range;
    object->scale = rule->scale + share_from(bits >> 44) * rule->scale_range;
    object->radius = kind->radius * object->scale;
    object->kind = kind->name;
    object->rule = (uint16_t)rule->index;
}

static int make_objects(sieve *self, const rule_plan *rule, site_block block, const candidate *all,
                        int count, holm_object *objects) {
    ground_reader *ground = &self->ground;
    int made = 0;
    for (const candidate *each = all; each < all + count; each++) {
        int64_t column = block.column + each->pick.column, row = block.row + each->pick.row;
        uint64_t id = id_of_site(rule, column, row);
        /* A river that was carved is cleared as a road is, and has fish all the same. */
        if (read_barred(ground, &each->at, each->point.x, each->point.z) ||
            (rule->is_fishing ? !is_beside_shore(self, each->point, rule->shore)
                              : read_cleared(ground, &each->at)) ||
            (self->skips_removed &&
             is_removed_object(ground->terrain, id, each->at.column, each->at.row)))
            continue;
        objects[made].id = id;
        objects[made].point = each->point;
        dress(rule, column, row, &objects[made++]);
    }
    return made;
}

int KERNEL(holm_sift)(sieve *self, const rule_plan *rule, site_block block, const site_pick *picks,
                      int count, holm_object *objects) {
    candidate all[SIFT_BATCH];
    /* Weights are the cheapest test in memory, and the dearest to compute. */
    bool is_in_memory = self->ground.patch->samples != NULL;
    count = locate_picks(self, rule, block, picks, count, all);
    if (is_in_memory)
        count = keep_materials(&self->ground, rule->materials, all, count);
    count = keep_shapes(self, rule, all, count);
    if (rule->biomes && count)
        count = keep_biomes(self, rule->biomes, all, count);
    if (!is_in_memory)
        count = keep_materials(&self->ground, rule->materials, all, count);
    return make_objects(self, rule, block, all, count, objects);
}
