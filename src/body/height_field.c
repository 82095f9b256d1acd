/* The terrain in the layout of a physics engine's height field. */
#include "holm/physics.h"

#include "base/error.h"
#include "base/point.h"
#include "query/cell.h"
#include "terrain/region.h"

#include <float.h>
#include <inttypes.h>

static const char ENGINE_NAMES[][8] = {"Jolt", "Bullet", "Rapier"};

typedef struct {
    const holm_terrain *terrain;
    holm_engine engine;
    holm_rect cells;
    bool is_turned; /* the shape's x runs along the world's −z, and its z along x */
    double middle;  /* the height that is 0 to the engine */
} layout;

static bool is_solid(const layout *plan, int column, int row) {
    return holds(plan->cells, column, row) && !is_hole(patch_over(plan->terrain, column, row),
                                                       within_patch(column), within_patch(row));
}

/* To Jolt, a sample with no height takes away every triangle that it is a corner of. It is a corner
 * of at least one in each cell around it. */
static bool is_cut_out(const layout *plan, int column, int row) {
    return plan->engine == HOLM_JOLT && !is_solid(plan, column, row) &&
           !is_solid(plan, column - 1, row) && !is_solid(plan, column, row - 1) &&
           !is_solid(plan, column - 1, row - 1);
}

static int filled_in_hole(const layout *plan, int column, int row) {
    int on_main = plan->terrain->settings.diagonal == HOLM_DIAGONAL_MAIN;
    if (is_cut_out(plan, column + !on_main, row) || is_cut_out(plan, column + on_main, row + 1))
        return 0;
    return !is_cut_out(plan, column + on_main, row) + !is_cut_out(plan, column + !on_main, row + 1);
}

static uint64_t count_filled(const layout *plan, holm_rect patches) {
    uint64_t filled = 0;
    for (int i = 0; i < (int)area_of(patches); i++) {
        const holm_patch *patch = patch_in(plan->terrain, patches, i);
        holm_rect part = holm_intersect(plan->cells, patch->cells);
        for (int row = part.row; patch->holes && row < part.row + part.rows; row++) {
            for (int column = part.column; column < part.column + part.columns; column++)
                filled +=
                    is_solid(plan, column, row) ? 0 : (uint64_t)filled_in_hole(plan, column, row);
        }
    }
    return filled;
}

static size_t place_of(const layout *plan, const holm_height_field *field, int column, int row) {
    size_t x = (size_t)(column - plan->cells.column), z = (size_t)(row - plan->cells.row);
    size_t u = plan->is_turned ? (size_t)plan->cells.rows - z : x, v = plan->is_turned ? x : z;
    return plan->engine == HOLM_RAPIER ? u * (size_t)field->samples_z + v
                                       : v * (size_t)field->samples_x + u;
}

static void fill_heights(const layout *plan, holm_rect patches, const holm_height_field *field,
                         float *heights) {
    size_t count = (size_t)field->samples_x * (size_t)field->samples_z;
    for (size_t i = 0; count > area_of(samples_of(plan->cells)) && i < count; i++)
        heights[i] = FLT_MAX;
    for (int i = 0; i < (int)area_of(patches); i++) {
        const holm_patch *patch = patch_in(plan->terrain, patches, i);
        holm_rect part = samples_of(holm_intersect(plan->cells, patch->cells));
        for (int row = part.row; row < part.row + part.rows; row++) {
            uint16_t line[PATCH_SAMPLES];
            holm_patch_read(
                patch,
                (holm_rect){within_patch(part.column), row - patch->cells.row, part.columns, 1},
                line, 0);
            for (int k = 0; k < part.columns; k++)
                heights[place_of(plan, field, part.column + k, row)] =
                    patch->holes && is_cut_out(plan, part.column + k, row)
                        ? FLT_MAX
                        : (float)(steps_to_height(&plan->terrain->grid, line[k]) - plan->middle);
        }
    }
}

static holm_height_field describe_field(const layout *plan, holm_point relative_to) {
    enum { JOLT_BLOCK = 4 };
    const holm_grid *grid = &plan->terrain->grid;
    holm_rect cells = plan->cells;
    holm_diagonal diagonal = plan->terrain->settings.diagonal;
    bool turned = plan->is_turned, is_bullet = plan->engine == HOLM_BULLET;
    holm_height_field field = {
        .cells = from_grid(plan->terrain, cells),
        .samples_x = (turned ? cells.rows : cells.columns) + 1,
        .samples_z = (turned ? cells.columns : cells.rows) + 1,
        .scale = {(turned ? grid->z : grid->x).spacing, 1, (turned ? grid->x : grid->z).spacing},
        .rotation = {0, turned ? sqrt(0.5) : 0, 0, turned ? sqrt(0.5) : 1},
        .half_range = steps_to_height(grid, plan->terrain->span.high + 1.0) - plan->middle,
        .flip_quad_edges = is_bullet && diagonal == HOLM_DIAGONAL_MAIN,
        .use_diamond_subdivision = is_bullet && diagonal == HOLM_DIAGONAL_ALTERNATING};
    double x = cells.columns / 2.0, z = cells.rows / 2.0;
    if (plan->engine == HOLM_JOLT) {
        /* It is square, starts at its corner, and needs two blocks a side. */
        field.samples_x = field.samples_z =
            max_int(max_int(field.samples_x, field.samples_z), 2 * JOLT_BLOCK);
        x = 0;
        z = turned ? cells.rows : 0;
    } else if (plan->engine == HOLM_RAPIER) {
        field.scale.x *= field.samples_x - 1;
        field.scale.z *= field.samples_z - 1;
    }
    field.position = point_sub((holm_point){axis_to_world(&grid->x, cells.column + x), plan->middle,
                                            axis_to_world(&grid->z, cells.row + z)},
                               relative_to);
    return field;
}

static bool make_layout(const holm_terrain *terrain, const holm_height_field_def *def, layout *plan,
                        holm_rect *patches, holm_error *error) {
    holm_rect cells = is_unset(def->cells) ? public_cells(terrain) : def->cells;
    holm_diagonal diagonal = terrain->settings.diagonal;
    if ((unsigned)def->engine > HOLM_RAPIER || !area_of(cells) ||
        !is_finite_point(def->relative_to))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the engine is unknown, the cells are empty, or relative_to is not finite");
    if (is_endless(terrain) && is_unset(def->cells))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "give the cells: the terrain is endless");
    if (!holm_find_region(terrain, cells, CELLS, plan, patches, error))
        return false;
    cells = to_grid(terrain, cells);
    if (diagonal == HOLM_DIAGONAL_ALTERNATING && def->engine != HOLM_BULLET)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "%s's height field cannot alternate its diagonals; give it a mesh from "
                    "holm_make_chunk, or a shape over holm_triangles_in",
                    ENGINE_NAMES[def->engine]);
    /* Bullet alternates from its own first cell. */
    if (diagonal == HOLM_DIAGONAL_ALTERNATING && (cells.column ^ cells.row) & 1)
        cells = holm_enclose(cells, (holm_rect){cells.column & ~1, cells.row & ~1, 1, 1});
    holm_diagonal native = def->engine == HOLM_JOLT ? HOLM_DIAGONAL_MAIN : HOLM_DIAGONAL_ANTI;
    *plan =
        (layout){terrain, def->engine, cells, def->engine != HOLM_BULLET && diagonal != native,
                 steps_to_height(&terrain->grid, (terrain->span.low + terrain->span.high) >> 1)};
    return holm_find_region(terrain, cells, GRID_CELLS, plan, patches, error);
}

bool holm_make_height_field(const holm_terrain *terrain, const holm_height_field_def *def,
                            holm_height_field *field, float *heights, holm_error *error) {
    if (!terrain || !def || !field)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain, the def or the field is NULL");
    if (is_blocks(terrain))
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "a height field cannot hold the walls of block terrain; give the engine a "
                    "shape over holm_triangles_in, or a mesh of those triangles");
    layout plan = {0};
    holm_rect patches;
    if (!make_layout(terrain, def, &plan, &patches, error))
        return false;
    uint64_t filled = count_filled(&plan, patches);
    if (filled && !def->may_fill_holes)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "%s's height field %s, so %" PRIu64
                    " triangles of holes would be solid; allow that "
                    "with may_fill_holes, or give it a mesh from holm_make_chunk, or a shape over "
                    "holm_triangles_in",
                    ENGINE_NAMES[def->engine],
                    def->engine == HOLM_JOLT ? "cuts holes by sample and not by cell"
                                             : "takes no holes with its heights",
                    filled);
    *field = describe_field(&plan, def->relative_to);
    field->filled_triangles = filled;
    if (heights)
        fill_heights(&plan, patches, field, heights);
    return true;
}
