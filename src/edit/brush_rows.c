/* Kernel: what a brush does to one row. Each value depends on its own place alone, so patches agree
 * on the samples that they share. The compiler vectorises these loops. */
#include "base/noise.h"
#include "edit/brush.h"

/* Metres from the origin. */
HOT_INLINE double place_along(const brush_plan *plan, const holm_axis *axis, int index) {
    return (index + place_in_cell(plan->terrain, plan->plane)) * plane_spacing(axis, plan->plane);
}

/* Squared, so that a place exactly on the rim is found to be. */
HOT_INLINE double distance_squared(const holm_brush *brush, double x, double z, bool is_square) {
    double across = x * brush->forward_z - z * brush->forward_x;
    double along = x * brush->forward_x + z * brush->forward_z;
    return is_square ? max_double(across * across, along * along) : x * x + z * z;
}

HOT_INLINE void add_dab(const brush_plan *plan, holm_rect line, double x, double z, bool is_square,
                        double *restrict cover) {
    const holm_brush brush = plan->brush;
    double spacing = plane_spacing(&plan->terrain->grid.x, plan->plane),
           place = place_in_cell(plan->terrain, plan->plane);
    double per_metre = 1 / (brush.radius * (1 - brush.core)), share = 1.0 / plan->dabs;
    double easing = brush.falloff == HOLM_FALLOFF_SMOOTHSTEP, rim = brush.radius * brush.radius;
    if (brush.falloff == HOLM_FALLOFF_NONE) {
        for (int i = 0; i < line.columns; i++) {
            double squared =
                distance_squared(&brush, (line.column + i + place) * spacing - x, z, is_square);
            cover[i] += squared <= rim ? share : 0;
        }
        return;
    }
    for (int i = 0; i < line.columns; i++) {
        double squared =
            distance_squared(&brush, (line.column + i + place) * spacing - x, z, is_square);
        double t = clamp_double((brush.radius - sqrt(squared)) * per_metre, 0, 1);
        cover[i] += (t + (smoothstep(t) - t) * easing) * share;
    }
}

/* From 0 outside the brush to 1 at its centre. */
static void cover_row(const brush_plan *plan, holm_rect line, double *cover) {
    const holm_brush *brush = &plan->brush;
    memset(cover, 0, (size_t)line.columns * sizeof *cover);
    for (int dab = 0; dab < plan->dabs; dab++) {
        double behind = (dab + 0.5) / plan->dabs, x = brush->x - plan->way_x * behind;
        double z =
            place_along(plan, &plan->terrain->grid.z, line.row) - (brush->z - plan->way_z * behind);
        if (fabs(z) > 2 * brush->radius)
            continue;
        if (brush->is_square)
            add_dab(plan, line, x, z, true, cover);
        else
            add_dab(plan, line, x, z, false, cover);
    }
}

/* Held, each moment closes a share of what is left: 1 − e^−x, from the start of its series. */
static void apply_strength(const brush_plan *plan, int count, double *shares) {
    double strength = plan->brush.strength;
    for (int i = 0; i < count; i++)
        shares[i] *= strength;
    for (int i = 0; plan->is_held && i < count; i++) {
        double x = shares[i] / 4;
        double kept = 1 / (1 + x * (1 + x * (1.0 / 2 + x * (1.0 / 6 + x * (1.0 / 24)))));
        shares[i] = 1 - (kept * kept) * (kept * kept);
    }
}

/* The window narrows evenly at the terrain's edge, so that a slope stays as it is. */
static void mean_row(const brush_plan *plan, holm_rect line, double *means) {
    const summed_area *area = &plan->neighbours;
    holm_rect all = all_samples(plan->terrain), table = samples_of(area->samples);
    int down = min_int(area->reach, min_int(line.row, all.rows - 1 - line.row));
    const uint32_t *near = area->sums + index_in(table, line.column, line.row - down);
    const uint32_t *far = area->sums + index_in(table, line.column, line.row + down + 1);
    for (int i = 0; i < line.columns; i++) {
        int column = line.column + i;
        int across = min_int(area->reach, min_int(column, all.columns - 1 - column));
        uint32_t sum =
            far[i + across + 1] - far[i - across] - near[i + across + 1] + near[i - across];
        means[i] = (double)sum / ((2 * across + 1) * (2 * down + 1));
    }
}

static void noise_row(const brush_plan *plan, holm_rect line, double *bumps) {
    const holm_grid *grid = &plan->terrain->grid;
    vf z = vf_set((float)(place_along(plan, &grid->z, line.row) / plan->brush.wavelength));
    for (int done = 0; done < line.columns; done += LANES) {
        float lanes[LANES];
        for (int i = 0; i < LANES; i++)
            lanes[i] = (float)(place_along(plan, &grid->x, line.column + done + i) /
                               plan->brush.wavelength);
        uint32_t seed = plan->brush.seed;
        vf_store(lanes, layered_noise((noise_position){vf_load(lanes), z}, 3, &seed));
        for (int i = 0; i < min_int(LANES, line.columns - done); i++)
            bumps[done + i] = lanes[i];
    }
}

/* The image's outer pixels lie on the sides of the brush's square. */
static void stamp_row(const brush_plan *plan, holm_rect line, double *values) {
    const holm_brush *brush = &plan->brush;
    const holm_stamp *stamp = &brush->stamp;
    double z = place_along(plan, &plan->terrain->grid.z, line.row) - brush->z;
    for (int i = 0; i < line.columns; i++) {
        double x = place_along(plan, &plan->terrain->grid.x, line.column + i) - brush->x;
        double u = (x * brush->forward_z - z * brush->forward_x) / (2 * brush->radius) + 0.5;
        double v = (x * brush->forward_x + z * brush->forward_z) / (2 * brush->radius) + 0.5;
        u = clamp_double(u, 0, 1) * (stamp->columns - 1);
        v = clamp_double(v, 0, 1) * (stamp->rows - 1);
        int column = (int)u, row = (int)v, right = column + 1 < stamp->columns;
        const float *near = stamp->pixels + (size_t)row * (size_t)stamp->columns + column;
        const float *far = row + 1 < stamp->rows ? near + stamp->columns : near;
        double upper = near[0] + ((double)near[right] - near[0]) * (u - column);
        double lower = far[0] + ((double)far[right] - far[0]) * (u - column);
        values[i] = upper + (lower - upper) * (v - row);
    }
}

void KERNEL(holm_brush_heights)(const void *context, holm_rect line, double *heights) {
    const brush_plan *plan = context;
    holm_brush_kind kind = plan->brush.kind;
    double cover[PATCH_SAMPLES], aims[PATCH_SAMPLES];
    cover_row(plan, line, cover);
    if (kind == HOLM_SMOOTH) {
        mean_row(plan, line, aims);
    } else if (kind == HOLM_NOISE) {
        noise_row(plan, line, aims);
    } else if (kind == HOLM_STAMP) {
        stamp_row(plan, line, aims);
    } else {
        double aim = kind == HOLM_RAISE ? 1 : kind == HOLM_LOWER ? -1 : plan->brush.height;
        for (int i = 0; i < line.columns; i++)
            aims[i] = aim;
    }
    if (kind == HOLM_SMOOTH || kind == HOLM_FLATTEN || kind == HOLM_SET_HEIGHT) {
        apply_strength(plan, line.columns, cover);
        for (int i = 0; i < line.columns; i++)
            heights[i] += (aims[i] - heights[i]) * cover[i];
    } else {
        double amount = plan->brush.amount;
        for (int i = 0; i < line.columns; i++)
            heights[i] += aims[i] * amount * cover[i];
    }
}

void KERNEL(holm_brush_shares)(const void *context, holm_rect line, double *shares) {
    const brush_plan *plan = context;
    cover_row(plan, line, shares);
    if (plan->plane == WEIGHTS_PLANE && !is_blocks(plan->terrain)) {
        apply_strength(plan, line.columns, shares);
        return;
    }
    for (int i = 0; i < line.columns; i++)
        shares[i] = shares[i] > 0;
}
