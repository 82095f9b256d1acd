/* Checks a brush, and takes it to each patch that it covers. */
#include "edit/brush.h"

#include "base/error.h"
#include "stream/fetch.h"
#include "terrain/region.h"

static const double DEFAULT_RATE = 2.4, DEFAULT_STRENGTH_RATE = 4;

static bool check_stamp(const holm_stamp *stamp, holm_error *error) {
    if (!stamp->pixels || stamp->columns < 1 || stamp->rows < 1)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "a stamp needs an image of at least one pixel");
    size_t count = (size_t)stamp->columns * (size_t)stamp->rows;
    int is_wrong = 0;
    for (size_t i = 0; i < count; i++)
        is_wrong |= !(fabsf(stamp->pixels[i]) <= 1e30f);
    return !is_wrong ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "the stamp has a pixel that is not finite");
}

static bool check_brush(const holm_editor *editor, const holm_brush *brush, bool is_held,
                        holm_error *error) {
    if ((unsigned)brush->kind > HOLM_ALLOW_GROWTH || (unsigned)brush->falloff > HOLM_FALLOFF_NONE)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the brush's kind or falloff is unknown");
    if (!is_sane(fabs(brush->x) + fabs(brush->z) + fabs(brush->forward_x) + fabs(brush->forward_z)))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the brush's place or direction is not finite");
    if (!(brush->radius >= 1e-30 && is_sane(brush->radius)))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the radius must be more than 0, not %g",
                    brush->radius);
    if (!is_sane(brush->amount) || !is_sane(brush->height))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the amount or the height is not finite");
    if (!(brush->core >= 0 && brush->core <= 1))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the core is from 0 to 1, not %g", brush->core);
    if (!(brush->strength >= 0 && (is_held ? is_sane(brush->strength) : brush->strength <= 1)))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the strength is %s, not %g",
                    is_held ? "a rate of 0 or more" : "from 0 to 1", brush->strength);
    if (!(brush->wavelength >= 0 && is_sane(brush->wavelength)))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the wavelength cannot be %g", brush->wavelength);
    if (brush->kind >= HOLM_CLEAR_GROWTH)
        return holm_refuse_cell_map(editor->terrain, "cleared cells", error);
    if (brush->kind >= HOLM_CUT_HOLES && editor->def.keeps_shape)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "this editor neither cuts nor fills holes");
    if (brush->kind < HOLM_PAINT &&
        !holm_refuse_cell_map(editor->terrain, "heights to brush", error))
        return false;
    return (brush->kind != HOLM_PAINT || holm_check_layer(editor->terrain, brush->layer, error)) &&
           (brush->kind != HOLM_STAMP || check_stamp(&brush->stamp, error));
}

static brush_plan make_plan(const holm_terrain *terrain, holm_brush brush) {
    const holm_grid *grid = &terrain->grid;
    plane_kind plane = is_cell_map(terrain)             ? MAP_PLANE
                       : brush.kind < HOLM_PAINT        ? SAMPLES_PLANE
                       : brush.kind == HOLM_PAINT       ? WEIGHTS_PLANE
                       : brush.kind < HOLM_CLEAR_GROWTH ? HOLES_PLANE
                                                        : CLEARED_PLANE;
    double length = sqrt(brush.forward_x * brush.forward_x + brush.forward_z * brush.forward_z);
    brush.forward_x = length > 0 ? brush.forward_x / length : 0;
    brush.forward_z = length > 0 ? brush.forward_z / length : 1;
    brush.x -= grid->x.origin;
    brush.z -= grid->z.origin;
    brush.amount *= grid->steps_per_metre;
    brush.height = height_to_steps(grid, brush.height);
    brush.strength = brush.strength > 0 ? brush.strength : 1;
    /* Finer than a cell, it would only alias. */
    brush.wavelength = max_double(brush.wavelength > 0 ? brush.wavelength : brush.radius / 2,
                                  max_double(grid->x.spacing, grid->z.spacing));
    if (brush.core == 1 || is_flag_plane(plane) || plane == MAP_PLANE ||
        (plane == WEIGHTS_PLANE && is_blocks(terrain)))
        brush.falloff = HOLM_FALLOFF_NONE;
    return (brush_plan){terrain, brush, plane, .dabs = 1};
}

/* A wider brush smooths wider bumps. */
static bool sum_neighbours(holm_terrain *terrain, brush_plan *plan, holm_rect rect,
                           holm_list *memory, holm_error *error) {
    enum { WIDEST_REACH = 16 };
    const holm_grid *grid = &plan->terrain->grid;
    int reach = (int)clamp_double(
        plan->brush.radius / max_double(grid->x.spacing, grid->z.spacing) / 8, 1, WIDEST_REACH);
    holm_rect around = holm_intersect(widened(rect, reach), all_samples(plan->terrain));
    size_t count = area_of(samples_of(around)), pitch = (size_t)around.columns + 1;
    uint32_t *sums =
        holm_reserve(memory, &terrain->heap, sizeof(uint32_t) + sizeof(uint16_t), count, error);
    if (!sums ||
        (terrain->cache &&
         !holm_fetch_patches(terrain, patches_under(terrain, SAMPLES_PLANE, around), error)) ||
        !holm_read_region(terrain, SAMPLES_PLANE, BEFORE_ZONES, around, sums + count, error))
        return false;
    const uint16_t *sample = (uint16_t *)(sums + count);
    memset(sums, 0, pitch * sizeof *sums);
    for (uint32_t *line = sums + pitch; line < sums + count; line += pitch) {
        const uint32_t *above = line - pitch;
        uint32_t run = line[0] = 0;
        for (size_t i = 1; i < pitch; i++)
            line[i] = above[i] + (run += *sample++);
    }
    plan->neighbours = (summed_area){sums, around, reach};
    return true;
}

/* Keeps the dabs that come within reach of a span of one axis. */
static void narrow_dabs(const brush_plan *plan, double end, double way, double low, double high,
                        dab_range *dabs) {
    const double rounding = 0x1p-48; /* of a dab's place, and of its distance from a value */
    double reach = dab_reach(&plan->brush);
    reach += (reach + fabs(end) + fabs(way)) * rounding;
    double least = end - high - reach, most = end - low + reach; /* metres behind the end */
    if (way == 0) {
        dabs->last = least <= 0 && most >= 0 ? dabs->last : -1;
        return;
    }
    double first = (way > 0 ? least : most) / way * plan->dabs - 0.5;
    double last = (way > 0 ? most : least) / way * plan->dabs - 0.5;
    dabs->first = (int64_t)ceil(clamp_double(first, (double)dabs->first, plan->dabs));
    dabs->last = (int64_t)floor(clamp_double(last, -1, (double)dabs->last));
}

dab_range holm_dabs_over(const brush_plan *plan, holm_rect rect) {
    const holm_axis *x = &plan->terrain->grid.x, *z = &plan->terrain->grid.z;
    dab_range dabs = {0, (int64_t)plan->dabs - 1};
    narrow_dabs(plan, plan->brush.x, plan->way_x, place_along(plan, x, rect.column),
                place_along(plan, x, rect.column + rect.columns - 1), &dabs);
    narrow_dabs(plan, plan->brush.z, plan->way_z, place_along(plan, z, rect.row),
                place_along(plan, z, rect.row + rect.rows - 1), &dabs);
    return dabs;
}

static holm_rect rect_under(const brush_plan *plan, dab_range dabs) {
    if (dabs.first > dabs.last)
        return (holm_rect){0};
    holm_point a = dab_place(plan, dabs.first), b = dab_place(plan, dabs.last);
    return rect_around(plan->terrain, plan->plane, a, b, dab_reach(&plan->brush));
}

holm_rect holm_swept_part(const brush_plan *plan, holm_rect rect) {
    return plan->dabs > 1 && area_of(rect)
               ? holm_intersect(rect, rect_under(plan, holm_dabs_over(plan, rect)))
               : rect;
}

static bool stage_part(holm_editor *editor, brush_plan *plan, holm_patch *patch, holm_rect part,
                       holm_list *sums, holm_error *error) {
    holm_cpu cpu = editor->terrain->cpu;
    holm_brush_kind kind = plan->brush.kind;
    row_source heights = {DISPATCH(cpu, holm_brush_heights), plan};
    row_source shares = {DISPATCH(cpu, holm_brush_shares), plan};
    if (plan->plane == SAMPLES_PLANE)
        return (kind != HOLM_SMOOTH || sum_neighbours(editor->terrain, plan, part, sums, error)) &&
               DISPATCH(cpu, holm_stage_heights)(editor, patch, part, heights, error);
    if (plan->plane == MAP_PLANE)
        return holm_stage_cell_brush(editor, patch, part, &plan->brush, shares, error);
    if (plan->plane == WEIGHTS_PLANE)
        return DISPATCH(cpu, holm_stage_paint)(editor, patch, part, plan->brush.layer, shares,
                                               error);
    return DISPATCH(cpu, holm_stage_flags)(editor, patch, plan->plane, part,
                                           kind == HOLM_CUT_HOLES || kind == HOLM_CLEAR_GROWTH,
                                           shares, error);
}

/* A row of patches at a time, so that a slanting drag visits only those along its way. */
static bool stage_brush(holm_editor *editor, brush_plan *plan, holm_error *error) {
    holm_terrain *terrain = editor->terrain;
    holm_rect rect = rect_under(plan, (dab_range){0, (int64_t)plan->dabs - 1});
    holm_rect all = patches_under(terrain, plan->plane, rect);
    int pitch = plan->plane == MAP_PLANE ? PATCH_CELLS >> MAP_SHIFT : PATCH_CELLS;
    holm_list sums = {0};
    bool ok =
        holm_check_way(terrain, fabs(plan->way_x) + fabs(plan->way_z), plan->brush.radius, error);
    for (int row = all.row; ok && row < all.row + all.rows; row++) {
        /* A patch also holds copies of the values along its border. */
        holm_rect band = {rect.column, row * pitch - 1, rect.columns, pitch + 2};
        holm_rect patches =
            patches_under(terrain, plan->plane, holm_swept_part(plan, holm_intersect(rect, band)));
        ok = !terrain->cache ||
             holm_fetch_patches(terrain, (holm_rect){patches.column, row, patches.columns, 1},
                                error);
        for (int i = 0; ok && i < patches.columns; i++) {
            holm_patch *patch = patch_at(terrain, patches.column + i, row);
            holm_rect part =
                holm_swept_part(plan, holm_intersect(rect, plane_rect(patch, plan->plane)));
            ok = !area_of(part) || stage_part(editor, plan, patch, part, &sums, error);
        }
    }
    holm_release_list(&sums, &terrain->heap);
    return ok;
}

/* Dabs an eighth of the radius apart leave no ripple. Only those near a value are ever looked at,
 * so the limits are just there to keep their places distinct in a double. */
static void add_drag(brush_plan *plan, const edit_stroke *stroke, const holm_brush *brush) {
    const double most_dabs = 0x1p40, least_radius = 0x1p-10; /* cells */
    const holm_grid *grid = &plan->terrain->grid;
    plan->way_x = brush->x - stroke->held_x;
    plan->way_z = brush->z - stroke->held_z;
    double length = sqrt(plan->way_x * plan->way_x + plan->way_z * plan->way_z);
    double radius =
        max_double(brush->radius, least_radius * max_double(grid->x.spacing, grid->z.spacing));
    plan->dabs = clamp_double(ceil(8 * length / radius), 1, most_dabs);
}

static bool run_brush(holm_editor *editor, holm_brush brush, bool is_held, holm_edit_result *result,
                      holm_error *error) {
    edit_stroke *stroke = &editor->stroke;
    if (brush.kind == HOLM_FLATTEN && stroke->is_flattening)
        brush.height = stroke->flat_height;
    else if (brush.kind == HOLM_FLATTEN &&
             !holm_height_near(editor->terrain, brush.x, brush.z, &brush.height, error))
        return false;
    brush_plan plan = make_plan(editor->terrain, brush);
    if (is_held) {
        plan.is_held = true;
        plan.brush.strength = brush.strength;
    }
    if (is_held && stroke->is_held)
        add_drag(&plan, stroke, &brush);
    if (!holm_commit_edit(editor, stage_brush(editor, &plan, error), result, error))
        return false;
    if (stroke->is_open && brush.kind == HOLM_FLATTEN) {
        stroke->is_flattening = true;
        stroke->flat_height = brush.height;
    }
    stroke->is_held = is_held;
    stroke->held_x = brush.x;
    stroke->held_z = brush.z;
    return true;
}

bool holm_apply_brush(holm_editor *editor, const holm_brush *brush, holm_edit_result *result,
                      holm_error *error) {
    return holm_begin_edit(editor, brush, result, error) &&
           check_brush(editor, brush, false, error) &&
           run_brush(editor, *brush, false, result, error);
}

bool holm_hold_brush(holm_editor *editor, const holm_brush *brush, double seconds,
                     holm_edit_result *result, holm_error *error) {
    if (!holm_begin_edit(editor, brush, result, error))
        return false;
    if (!(seconds >= 0 && is_sane(seconds)))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "a brush cannot be held for %g seconds", seconds);
    holm_brush held = *brush;
    held.radius = held.radius == 0 ? editor->def.held_radius : held.radius;
    if (!check_brush(editor, &held, true, error))
        return false;
    held.amount = (held.amount == 0 ? DEFAULT_RATE : held.amount) * seconds;
    held.strength = (held.strength == 0 ? DEFAULT_STRENGTH_RATE : held.strength) * seconds;
    bool was_open = editor->stroke.is_open;
    bool ok = (was_open || holm_begin_stroke(editor, error)) &&
              run_brush(editor, held, true, result, error);
    if (!ok && !was_open)
        holm_cancel_stroke(editor, NULL, NULL);
    return ok;
}
