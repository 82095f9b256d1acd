/* Checks a brush, and takes it to each patch that it covers. */
#include "edit/brush.h"

#include "base/error.h"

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
    if ((unsigned)brush->kind > HOLM_FILL_HOLES || (unsigned)brush->falloff > HOLM_FALLOFF_NONE)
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
    plane_kind plane = is_cell_map(terrain)       ? MAP_PLANE
                       : brush.kind < HOLM_PAINT  ? SAMPLES_PLANE
                       : brush.kind == HOLM_PAINT ? WEIGHTS_PLANE
                                                  : HOLES_PLANE;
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
    if (brush.core == 1 || plane == HOLES_PLANE || plane == MAP_PLANE ||
        (plane == WEIGHTS_PLANE && is_blocks(terrain)))
        brush.falloff = HOLM_FALLOFF_NONE;
    return (brush_plan){terrain, brush, plane, .dabs = 1};
}

/* A wider brush smooths wider bumps. */
static bool sum_neighbours(brush_plan *plan, holm_rect rect, holm_list *memory, holm_heap *heap,
                           holm_error *error) {
    enum { WIDEST_REACH = 16 };
    const holm_grid *grid = &plan->terrain->grid;
    int reach = (int)clamp_double(
        plan->brush.radius / max_double(grid->x.spacing, grid->z.spacing) / 8, 1, WIDEST_REACH);
    holm_rect around = holm_intersect(widened(rect, reach), all_samples(plan->terrain));
    size_t count = area_of(samples_of(around)), pitch = (size_t)around.columns + 1;
    uint32_t *sums = holm_reserve(memory, heap, sizeof(uint32_t) + sizeof(uint16_t), count, error);
    if (!sums || !holm_read_samples(plan->terrain, around, (uint16_t *)(sums + count), error))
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

static holm_area area_under(const brush_plan *plan) {
    const holm_brush *brush = &plan->brush;
    double reach =
        brush->radius * (brush->is_square ? fabs(brush->forward_x) + fabs(brush->forward_z) : 1);
    return (holm_area){brush->x - max_double(plan->way_x, 0) - reach,
                       brush->z - max_double(plan->way_z, 0) - reach,
                       brush->x - min_double(plan->way_x, 0) + reach,
                       brush->z - min_double(plan->way_z, 0) + reach};
}

static bool stage_brush(holm_editor *editor, brush_plan *plan, holm_error *error) {
    holm_terrain *terrain = editor->terrain;
    holm_cpu cpu = terrain->cpu;
    holm_brush_kind kind = plan->brush.kind;
    holm_rect rect = holm_plane_in(terrain, plan->plane, area_under(plan));
    holm_rect patches = patches_under(terrain, plan->plane, rect);
    row_source heights = {DISPATCH(cpu, holm_brush_heights), plan};
    row_source shares = {DISPATCH(cpu, holm_brush_shares), plan};
    holm_list sums = {0};
    bool ok = true;
    for (int i = 0; ok && i < (int)area_of(patches); i++) {
        holm_patch *patch = patch_in(terrain, patches, i);
        holm_rect part = holm_intersect(rect, plane_rect(patch, plan->plane));
        if (plan->plane == SAMPLES_PLANE)
            ok =
                (kind != HOLM_SMOOTH || sum_neighbours(plan, part, &sums, &terrain->heap, error)) &&
                DISPATCH(cpu, holm_stage_heights)(editor, patch, part, heights, error);
        else if (plan->plane == MAP_PLANE)
            ok = holm_stage_cell_brush(editor, patch, part, &plan->brush, shares, error);
        else if (plan->plane == WEIGHTS_PLANE)
            ok = DISPATCH(cpu, holm_stage_paint)(editor, patch, part, plan->brush.layer, shares,
                                                 error);
        else
            ok = DISPATCH(cpu, holm_stage_holes)(editor, patch, part, kind == HOLM_CUT_HOLES,
                                                 shares, error);
    }
    holm_release_list(&sums, &terrain->heap);
    return ok;
}

/* Dabs an eighth of the radius apart leave no ripple. */
static void add_drag(brush_plan *plan, const edit_stroke *stroke, const holm_brush *brush) {
    enum { MOST_DABS = 256 };
    plan->way_x = brush->x - stroke->held_x;
    plan->way_z = brush->z - stroke->held_z;
    double length = sqrt(plan->way_x * plan->way_x + plan->way_z * plan->way_z);
    plan->dabs = (int)clamp_double(ceil(8 * length / brush->radius), 1, MOST_DABS);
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
