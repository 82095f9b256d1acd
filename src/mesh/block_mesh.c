/* A mesh of blocks: checks the call, plans the chunk, counts its faces, and then writes them. */
#include "mesh/block_plan.h"
#include "mesh/mesh_call.h"
#include "terrain/region.h"

static const double DEFAULT_BEVEL = 0.05, WIDEST_BEVEL = 0.25, DEFAULT_BAND = 0.15;

/* −1 if there is none. */
static int layer_named(const holm_settings *settings, const char *name) {
    int layer = min_int(settings->layer_count, HOLM_MAX_LAYERS) - 1;
    while (layer >= 0 && strncmp(settings->layers[layer].name, name, HOLM_NAME_SIZE) != 0)
        layer--;
    return layer;
}

int holm_default_riser(const holm_settings *settings, int layer) {
    static const char risers[][2][HOLM_NAME_SIZE] = {
        {"grass", "dirt"}, {"forest", "dirt"}, {"moss", "dirt"}, {"heather", "dirt"},
        {"road", "dirt"},  {"snow", "stone"},  {"ash", "stone"}, {"lava", "stone"}};
    for (size_t i = 0; settings && (unsigned)layer < HOLM_MAX_LAYERS && i < COUNT_OF(risers); i++) {
        if (strncmp(settings->layers[layer].name, risers[i][0], HOLM_NAME_SIZE) != 0)
            continue;
        int riser = layer_named(settings, risers[i][1]);
        riser = riser < 0 ? layer_named(settings, "stone") : riser;
        return riser < 0 ? layer : riser;
    }
    return layer;
}

static int divide_down(int value, int divisor) {
    return value / divisor - (value % divisor < 0);
}

holm_rect holm_stale_chunks(const holm_terrain *terrain, holm_rect changed, int32_t size) {
    if (!terrain || size < 1 || !area_of(changed = holm_intersect(changed, public_cells(terrain))))
        return (holm_rect){0};
    /* A cell map's changes name the neighbours already. */
    holm_rect cells =
        is_cell_map(terrain) ? changed : holm_cells_touching(&terrain->grid, samples_of(changed));
    int column = divide_down(cells.column, size), row = divide_down(cells.row, size);
    return (holm_rect){column, row,
                       divide_down(cells.column + cells.columns - 1, size) - column + 1,
                       divide_down(cells.row + cells.rows - 1, size) - row + 1};
}

static bool check_looks(const holm_settings *settings, const holm_block_mesh_def *def,
                        holm_error *error) {
    if (!(def->bevel >= 0 && def->bevel <= WIDEST_BEVEL && def->band >= 0))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "a bevel is from 0 to %g of a block, and a band 0 or more; not %g and %g",
                    WIDEST_BEVEL, def->bevel, def->band);
    for (int layer = 0; def->risers && layer < settings->layer_count; layer++) {
        if (def->risers[layer] >= settings->layer_count)
            return FAIL(error, HOLM_ERROR_ARGUMENT,
                        "layer %d's riser is layer %d, and the terrain has %d", layer,
                        def->risers[layer], settings->layer_count);
    }
    return true;
}

/* Fills in the rectangles that were left out. */
static bool settle_cells(const holm_terrain *terrain, holm_block_mesh_def *def, holm_error *error) {
    const size_t most_blocks = (size_t)1 << 25; /* so that counts of indices fit 32 bits */
    holm_rect all = all_cells(terrain), patches;
    def->cells = is_unset(def->cells) ? all : def->cells;
    def->within = is_unset(def->within) ? all : def->within;
    if (!holm_find_region(terrain, def->cells, CELLS, def, &patches, error))
        return false;
    if (!area_of(def->cells) || area_of(def->cells) > most_blocks)
        return FAIL(error, area_of(def->cells) ? HOLM_ERROR_LIMIT : HOLM_ERROR_ARGUMENT,
                    "a chunk has from 1 to %zu blocks, not %dx%d", most_blocks, def->cells.columns,
                    def->cells.rows);
    holm_rect within = def->within;
    return (holds(all, within.column, within.row) &&
            holds(samples_of(all), within.columns, within.rows) &&
            holds(samples_of(all), within.column + within.columns, within.row + within.rows)) ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "`within` is not inside the terrain's %dx%d blocks",
                all.columns, all.rows);
}

/* Rounded down, from a share of a block. */
static int32_t to_levels(const holm_grid *grid, double share) {
    const double deepest = 0x1p26; /* past any wall */
    double metres = share * min_double(grid->x.spacing, grid->z.spacing);
    return (int32_t)min_double(metres * grid->steps_per_metre * LEVELS_PER_STEP, deepest);
}

static block_plan begin_plan(const holm_terrain *terrain, const holm_block_mesh_def *def) {
    int side = 1 << def->level;
    block_plan plan = {.terrain = terrain,
                       .columns = divide_up(def->cells.columns, side),
                       .rows = divide_up(def->cells.rows, side),
                       .y_origin = def->relative_to.y,
                       .base = terrain->base * LEVELS_PER_STEP};
    plan.pitch = plan.columns + 2;
    int32_t bevel =
        def->no_bevel ? 0 : to_levels(&terrain->grid, def->bevel > 0 ? def->bevel : DEFAULT_BEVEL);
    int32_t band = to_levels(&terrain->grid, def->band > 0 ? def->band : DEFAULT_BAND);
    plan.bevel = def->level ? 0 : bevel;
    /* A coarse wall stands for several, so it has the bands of them all. */
    plan.band = def->no_band ? 0 : min_int(bevel + max_int(band, 1), INT32_MAX / 4 / side) * side;
    for (int layer = 0; layer < min_int(terrain->settings.layer_count, HOLM_MAX_LAYERS); layer++)
        plan.risers[layer] = def->risers ? def->risers[layer]
                                         : (uint8_t)holm_default_riser(&terrain->settings, layer);
    return plan;
}

/* With no memory, only `used` grows. */
/* Gives the size that the arrays need. */
static uint64_t lay_out_plan(block_plan *plan, uint8_t *memory) {
    uint64_t columns = (uint64_t)plan->columns, rows = (uint64_t)plan->rows, used = 0;
    uint64_t count = (columns + 2) * (rows + 2) + STOP_LANES;
    plan->xs = carve(memory, &used, columns + 1, sizeof *plan->xs);
    plan->zs = carve(memory, &used, rows + 1, sizeof *plan->zs);
    plan->levels = carve(memory, &used, count, sizeof *plan->levels);
    plan->hems = carve(memory, &used, count, sizeof *plan->hems);
    plan->layers = carve(memory, &used, count, 1);
    plan->exposure = carve(memory, &used, count, 1);
    plan->unmerged = carve(memory, &used, count, 1);
    plan->is_vertex = carve(memory, &used, count, 1);
    plan->stops = carve(memory, &used, count / STOP_LANES, sizeof *plan->stops);
    plan->flats = carve(memory, &used, columns * rows, sizeof *plan->flats);
    return used;
}

/* Turns each group's amounts into its place, and gives their sum. */
static block_tally place_groups(block_tally *tallies, holm_block_groups *list) {
    block_tally next = {0};
    for (int i = 0; i < BLOCK_GROUPS; i++) {
        block_tally amount = tallies[i];
        if (amount.indices)
            list->groups[list->count++] =
                (holm_block_group){i % HOLM_MAX_LAYERS, i >= HOLM_MAX_LAYERS, next.vertices,
                                   amount.vertices,     next.indices,         amount.indices};
        tallies[i] = next;
        next = (block_tally){next.vertices + amount.vertices, next.indices + amount.indices};
    }
    return next;
}

static void colour_group(const holm_settings *settings, holm_block_group group, uint8_t *colours) {
    uint32_t rgb = settings->layers[group.layer].colour;
    const uint8_t colour[4] = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, UINT8_MAX};
    colours += sizeof colour * group.first_vertex;
    for (size_t i = 0; i < group.vertex_count; i++)
        memcpy(colours + sizeof colour * i, colour, sizeof colour);
}

static bool write_mesh(const block_plan *plan, bool short_indices, holm_mesh *mesh,
                       holm_block_groups *groups, holm_error *error) {
    block_tally tallies[BLOCK_GROUPS] = {0};
    holm_block_groups list = {0};
    DISPATCH(plan->terrain->cpu, holm_count_faces)(plan, tallies);
    block_tally total = place_groups(tallies, &list);
    if (!claim_room(mesh, total.vertices, total.indices, short_indices, "32x32 blocks", error))
        return false;
    if (mesh->positions || mesh->normals || mesh->indices)
        DISPATCH(plan->terrain->cpu, holm_write_faces)(plan, mesh, short_indices, tallies);
    for (int i = 0; mesh->colours && i < list.count; i++)
        colour_group(&plan->terrain->settings, list.groups[i], mesh->colours);
    if (groups)
        *groups = list;
    return true;
}

bool holm_make_block_mesh(const holm_terrain *terrain, const holm_block_mesh_def *def,
                          holm_mesh *mesh, holm_block_groups *groups, holm_error *error) {
    holm_block_mesh_def settled = def ? *def : (holm_block_mesh_def){.level = 0};
    if (!terrain || !is_blocks(terrain))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the terrain is NULL or is not blocks; holm_make_chunk meshes smooth terrain");
    if (!check_mesh_call(mesh, settled.relative_to, settled.level, error))
        return false;
    if (mesh->uvs || mesh->samples)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "blocks have no uvs or samples; map their materials from world position");
    if (!check_looks(&terrain->settings, &settled, error) ||
        !settle_cells(terrain, &settled, error))
        return false;
    block_plan plan = begin_plan(terrain, &settled);
    holm_heap heap = heap_beside(terrain);
    uint64_t size = lay_out_plan(&plan, NULL);
    uint8_t *memory = holm_allocate(&heap, size, error);
    if (!memory)
        return false;
    lay_out_plan(&plan, memory);
    holm_gather_blocks(&plan, &settled);
    DISPATCH(terrain->cpu, holm_find_drops)(&plan);
    holm_merge_flats(&plan);
    bool ok = write_mesh(&plan, settled.short_indices, mesh, groups, error);
    holm_release(&heap, memory, size);
    return ok;
}
