/* Copies a chunk's blocks, and the ring round them, out of the store. */
#include "mesh/block_plan.h"
#include "terrain/holes.h"
#include "terrain/weights.h"

/* Part of one row, inside one loaded patch. */
static void read_run(const block_plan *plan, const holm_patch *patch, holm_rect run,
                     int32_t *restrict levels, uint8_t *restrict layers) {
    uint16_t samples[PATCH_CELLS];
    run = from_corner(patch, run);
    holm_patch_read(patch, run, samples, 0);
    for (int i = 0; i < run.columns; i++)
        levels[i] = samples[i] * LEVELS_PER_STEP;
    for (int i = 0; patch->holes && i < run.columns; i++)
        levels[i] = is_hole(patch, run.column + i, run.row) ? plan->base : levels[i];
    layer_list used = list_layers(patch);
    memset(layers, used.layers[0], (size_t)run.columns);
    for (int i = 0; used.count > 1 && i < run.columns; i++)
        layers[i] = (uint8_t)strongest_layer(patch, &used, run.column + i, run.row);
}

/* Part of any row. Outside `within`, and where nothing is loaded, it has holes. */
static void read_row(const block_plan *plan, holm_rect within, holm_rect line, int32_t *levels,
                     uint8_t *layers) {
    for (int i = 0; i < line.columns; i++)
        levels[i] = plan->base;
    memset(layers, 0, (size_t)line.columns);
    holm_rect inside = holm_intersect(line, within), patches = patches_of(inside);
    for (int i = 0; i < patches.columns; i++) {
        const holm_patch *patch = patch_at(plan->terrain, patches.column + i, patches.row);
        holm_rect run = holm_intersect(inside, patch->cells);
        int first = run.column - line.column;
        if (patch->samples)
            read_run(plan, patch, run, levels + first, layers + first);
    }
}

/* The coarse block that holds one of `count` blocks or of the two beside them, from 0 for the
 * ring's. */
static int coarse_place(int block, int count, int level) {
    return block < 0 ? 0 : block < count ? 1 + (block >> level) : 2 + ((count - 1) >> level);
}

/* A coarse block is its highest, and one of the ring is its lowest. So at no level is a block drawn
 * lower than it is, and the walls at a chunk's border always reach down to their neighbours. */
static void coarsen_row(const block_plan *plan, const holm_block_mesh_def *def, int row) {
    holm_rect cells = def->cells;
    int32_t levels[PATCH_CELLS];
    uint8_t layers[PATCH_CELLS];
    bool is_in_ring = row < 0 || row == cells.rows;
    bool is_first_row = is_in_ring || row % (1 << def->level) == 0;
    ptrdiff_t start = coarse_place(row, cells.rows, def->level) * plan->pitch, last = -1;
    for (int first = -1; first <= cells.columns; first += PATCH_CELLS) {
        int count = min_int(PATCH_CELLS, cells.columns + 1 - first);
        read_row(plan, def->within, (holm_rect){cells.column + first, cells.row + row, count, 1},
                 levels, layers);
        for (int i = 0; i < count; i++) {
            ptrdiff_t at = start + coarse_place(first + i, cells.columns, def->level);
            bool takes_lowest = is_in_ring || first + i < 0 || first + i == cells.columns;
            if ((is_first_row && at != last) ||
                (takes_lowest ? levels[i] < plan->levels[at] : levels[i] > plan->levels[at])) {
                plan->levels[at] = levels[i];
                plan->layers[at] = layers[i];
            }
            last = at;
        }
    }
}

static void place_lines(const holm_axis *axis, int first, int blocks, int level, double from,
                        float *lines) {
    for (int i = 0; i <= divide_up(blocks, 1 << level); i++)
        lines[i] = (float)(axis_to_world(axis, first + min_int(i << level, blocks)) - from);
}

void holm_gather_blocks(const block_plan *plan, const holm_block_mesh_def *def) {
    const holm_grid *grid = &plan->terrain->grid;
    holm_rect cells = def->cells;
    place_lines(&grid->x, cells.column, cells.columns, def->level, def->relative_to.x, plan->xs);
    place_lines(&grid->z, cells.row, cells.rows, def->level, def->relative_to.z, plan->zs);
    for (int row = -1; row <= cells.rows; row++) {
        if (def->level) {
            coarsen_row(plan, def, row);
            continue;
        }
        ptrdiff_t at = block_index(plan, -1, row);
        read_row(plan, def->within,
                 (holm_rect){cells.column - 1, cells.row + row, cells.columns + 2, 1},
                 plan->levels + at, plan->layers + at);
    }
    int32_t bands[HOLM_MAX_LAYERS];
    for (int layer = 0; layer < HOLM_MAX_LAYERS; layer++)
        bands[layer] = plan->risers[layer] == layer ? 0 : plan->band;
    ptrdiff_t count = (plan->rows + 2) * plan->pitch;
    for (ptrdiff_t i = 0; i < count; i++)
        plan->hems[i] = plan->levels[i] - bands[plan->layers[i]];
    /* The last vector reads past the end. */
    memset(plan->levels + count, 0, STOP_LANES * sizeof *plan->levels);
    memset(plan->hems + count, 0, STOP_LANES * sizeof *plan->hems);
}
