/* The objects of an area: patch by patch, rule by rule, and block by block. */
#include "base/error.h"
#include "scatter/sift.h"
#include "terrain/removed.h"

/* For one call, so that none runs for hours. The first is the largest bounded terrain. */
static const double MOST_CELLS = 0x1p32, MOST_SITES = 0x1p32;

typedef struct {
    sieve sieve;
    holm_object_visitor *visit;
    void *context;
    bool is_stopped;
} search;

/* The sites whose candidates may be in an area, which is near enough to have ids. */
typedef struct {
    int64_t column, row, end_column, end_row;
} site_range;

static site_range sites_in(const rule_plan *rule, holm_area area) {
    const double rounding = 1.0 / 256;
    return (site_range){(int64_t)floor(area.min_x / rule->pitch - rounding),
                        (int64_t)floor(area.min_z / rule->pitch - rounding),
                        (int64_t)floor(area.max_x / rule->pitch + rounding) + 1,
                        (int64_t)floor(area.max_z / rule->pitch + rounding) + 1};
}

static holm_area overlap(holm_area a, holm_area b) {
    return (holm_area){max_double(a.min_x, b.min_x), max_double(a.min_z, b.min_z),
                       min_double(a.max_x, b.max_x), min_double(a.max_z, b.max_z)};
}

/* Goes by the patch's summary. */
static bool may_have_objects(const ground_reader *ground, const rule_plan *rule) {
    const holm_terrain *terrain = ground->terrain;
    const holm_patch_summary *summary = &ground->patch->summary;
    if (!ground->patch->samples)
        return rule->materials != 0;
    return (is_cell_map(terrain) ? rule->materials : rule->materials & summary->layers) &&
           steps_to_height(&terrain->grid, summary->span.high + 1) > rule->lowest &&
           steps_to_height(&terrain->grid, summary->span.low - 1) <= rule->highest;
}

static bool is_going(const search *self) {
    return !self->is_stopped && !self->sieve.ground.has_failed;
}

static void search_block(search *self, const rule_plan *rule, site_block block) {
    holm_cpu cpu = self->sieve.ground.terrain->cpu;
    site_pick picks[BLOCK_SITES * BLOCK_SITES];
    holm_object objects[SIFT_BATCH];
    int count = DISPATCH(cpu, holm_pick_sites)(rule, block, picks);
    for (int done = 0; done < count && is_going(self); done += SIFT_BATCH) {
        int made = DISPATCH(cpu, holm_sift)(&self->sieve, rule, block, picks + done,
                                            min_int(count - done, SIFT_BATCH), objects);
        if (made && is_going(self))
            self->is_stopped = !self->visit(self->context, objects, (size_t)made);
    }
}

static int block_side(int64_t sites_left) {
    return sites_left < BLOCK_SITES ? (int)sites_left : BLOCK_SITES;
}

static void search_rule(search *self, const rule_plan *rule, holm_area area) {
    site_range sites = sites_in(rule, area);
    for (int64_t row = sites.row; row < sites.end_row; row += BLOCK_SITES) {
        for (int64_t column = sites.column; column < sites.end_column && is_going(self);
             column += BLOCK_SITES)
            search_block(self, rule,
                         (site_block){column, row, block_side(sites.end_column - column),
                                      block_side(sites.end_row - row)});
    }
}

static void search_patch(search *self, int patch_column, int patch_row) {
    const holm_scatter *scatter = self->sieve.scatter;
    const holm_terrain *terrain = scatter->info.terrain;
    ground_reader *ground = &self->sieve.ground;
    holm_start_reading(terrain, patch_column, patch_row, 1, ground);
    self->sieve.skips_removed = next_removed(terrain, ground->cells, NULL) != NULL;
    holm_area area = overlap(self->sieve.area, area_of_cells(&terrain->grid, ground->cells));
    for (int i = 0; i < scatter->rule_count; i++) {
        if (may_have_objects(ground, &scatter->rules[i]))
            search_rule(self, &scatter->rules[i], area);
    }
}

static bool check_size(const holm_scatter *scatter, holm_area area, holm_error *error) {
    const holm_grid *grid = &scatter->info.terrain->grid;
    double width = area.max_x - area.min_x, length = area.max_z - area.min_z, sites = 0;
    double out = max_double(max_double(area.max_x - grid->x.origin, grid->x.origin - area.min_x),
                            max_double(area.max_z - grid->z.origin, grid->z.origin - area.min_z));
    for (int i = 0; i < scatter->rule_count; i++) {
        double pitch = scatter->rules[i].pitch, farthest = (FARTHEST_SITE - 2) * pitch;
        sites += (width / pitch + 1) * (length / pitch + 1);
        if (out > farthest)
            return FAIL(error, HOLM_ERROR_LIMIT,
                        "rules[%d] is too dense to have ids over %g m from the origin", i,
                        farthest);
    }
    /* Whole patches are counted, so a long thin area is dear too; the 2 allows for its border. */
    holm_rect patches = patches_of(holm_cells_overlapping(grid, area));
    return (sites <= MOST_SITES &&
            (double)wide_area_of(patches) * PATCH_CELLS * PATCH_CELLS <= 2 * MOST_CELLS) ||
           FAIL(error, HOLM_ERROR_LIMIT,
                "%g by %g m is past the limit of 2^32 cells or candidates; ask for it in parts",
                width, length);
}

bool holm_visit_objects(const holm_scatter *scatter, holm_area area, holm_object_visitor *visit,
                        void *context, holm_error *error) {
    if (!scatter || !visit)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the scatter or the visitor is NULL");
    if (!holm_check_area(area, error))
        return false;
    const holm_terrain *terrain = scatter->info.terrain;
    holm_area part = overlap(area, area_of_cells(&terrain->grid, all_cells(terrain)));
    if (!(part.min_x < part.max_x && part.min_z < part.max_z))
        return true;
    double reach = scatter->info.reach;
    holm_area needed = {part.min_x - reach, part.min_z - reach, part.max_x + reach,
                        part.max_z + reach};
    if (!check_size(scatter, part, error) ||
        !holm_require_ground(terrain, holm_cells_around(&terrain->grid, needed), error))
        return false;

    search self = {{scatter, area, .skips_removed = false}, visit, context, false};
    holm_rect patches = patches_of(holm_cells_around(&terrain->grid, part));
    for (int i = 0; i < (int)area_of(patches) && is_going(&self); i++)
        search_patch(&self, patches.column + i % patches.columns,
                     patches.row + i / patches.columns);
    const ground_reader *last = &self.sieve.ground;
    return !last->has_failed || holm_fail_not_loaded(last->cells.column, last->cells.row, error);
}

typedef struct {
    holm_object *objects;
    size_t capacity, count;
} object_array;

static bool add_to_array(void *context, const holm_object *objects, size_t count) {
    object_array *array = context;
    if (array->count < array->capacity) {
        size_t room = array->capacity - array->count;
        memcpy(array->objects + array->count, objects,
               (count < room ? count : room) * sizeof *objects);
    }
    array->count += count;
    return true;
}

bool holm_list_objects(const holm_scatter *scatter, holm_area area, holm_object *objects,
                       size_t capacity, size_t *count, holm_error *error) {
    object_array array = {objects, capacity, 0};
    if (!count || (capacity && !objects))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the objects or the count is NULL");
    if (!holm_visit_objects(scatter, area, add_to_array, &array, error))
        return false;
    *count = array.count;
    return true;
}

holm_answer holm_find_object(const holm_scatter *scatter, uint64_t id, holm_object *object,
                             bool *is_removed) {
    named_site site;
    if (!scatter || !holm_find_site(scatter, id, &site))
        return HOLM_MISS;
    const holm_terrain *terrain = scatter->info.terrain;
    if (!holm_require_ground(terrain, (holm_rect){site.column, site.row, 1, 1}, NULL))
        return HOLM_NOT_LOADED;
    sieve one = {scatter, {-INFINITY, -INFINITY, INFINITY, INFINITY}, .skips_removed = false};
    holm_start_reading(terrain, patch_of(site.column), patch_of(site.row), 1, &one.ground);
    holm_object found;
    int count =
        DISPATCH(terrain->cpu, holm_sift)(&one, site.rule, site.block, &site.pick, 1, &found);
    if (one.ground.has_failed || !count)
        return one.ground.has_failed ? HOLM_NOT_LOADED : HOLM_MISS;
    if (object)
        *object = found;
    if (is_removed)
        *is_removed = is_removed_object(terrain, id, site.column, site.row);
    return HOLM_HIT;
}
