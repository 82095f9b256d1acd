/* Kernel: what a brush does to one row. Each value depends on its own place alone, so patches agree
 * on the samples that they share. The compiler vectorises these loops. */
#include "edit/brush.h"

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

static void add_dabs(const brush_plan *plan, holm_rect line, double *cover) {
    dab_range dabs = plan->dabs > 1 ? holm_dabs_over(plan, line) : (dab_range){0, 0};
    double z = place_along(plan, &plan->terrain->grid.z, line.row);
    for (int64_t dab = dabs.first; dab <= dabs.last; dab++) {
        holm_point at = dab_place(plan, dab);
        if (plan->brush.is_square)
            add_dab(plan, line, at.x, z - at.z, true, cover);
        else
            add_dab(plan, line, at.x, z - at.z, false, cover);
    }
}

/* From 0 outside the brush to 1 at its centre. A drag goes in runs about as wide as the brush, each
 * with the few dabs that reach it. */
static void cover_row(const brush_plan *plan, holm_rect line, double *cover) {
    memset(cover, 0, (size_t)line.columns * sizeof *cover);
    holm_rect part = holm_swept_part(plan, line);
    if (!area_of(part))
        return;
    double width = 2 * dab_reach(&plan->brush) / plane_spacing(&plan->terrain->grid.x, plan->plane);
    int run = (int)min_double(width + 1, PATCH_SAMPLES);
    for (int done = 0; done < part.columns; done += run)
        add_dabs(plan,
                 (holm_rect){part.column + done, line.row, min_int(run, part.columns - done), 1},
                 cover + (part.column - line.column) + done);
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
    int down = min_int(area->reach, min_int(line.row - all.row, all.row + all.rows - 1 - line.row));
    const uint32_t *near = area->sums + index_in(table, line.column, line.row - down);
    const uint32_t *far = area->sums + index_in(table, line.column, line.row + down + 1);
    for (int i = 0; i < line.columns; i++) {
        int column = line.column + i;
        int across = min_int(area->reach,
                             min_int(column - all.column, all.column + all.columns - 1 - column));
        uint32_t sum =
            far[i + across + 1] - far[i - across] - near[i + across + 1] + near[i - across];
        means[i] = (double)sum / ((2 * across + 1) * (2 * down + 1));
    }
}

HOT_INLINE vf bumps_at(double anchor_x, double anchor_z, noise_position at, uint32_t seed) {
    enum { OCTAVES = 3 };
    vf sum = vf_set(0);
    float amplitude = 1;
    for (int i = 0; i < OCTAVES; i++, amplitude *= 0.5f, at = next_octave(at)) {
        sum = vf_add(sum, vf_mul(anchored_noise(anchor_x, anchor_z, at, next_seed(&seed)),
                                 vf_set(amplitude)));
        double turned_x = anchor_x * 1.6f + anchor_z * 1.2f; /* as next_octave turns the offset */
        anchor_z = anchor_z * 1.6f - anchor_x * 1.2f;
        anchor_x = turned_x;
    }
    return sum;
}

/* Lanes never span two patches, so a shared sample has the same anchor in both. */
static void noise_row(const brush_plan *plan, holm_rect line, double *bumps) {
    const holm_grid *grid = &plan->terrain->grid;
    double wavelength = plan->brush.wavelength;
    int top = noise_anchor(line.row);
    vf z = vf_set((float)(place_along(plan, &grid->z, line.row - top) / wavelength));
    for (int done = 0; done < line.columns;) {
        int column = line.column + done, left = noise_anchor(column);
        int count =
            min_int(LANES, min_int(line.columns - done, PATCH_CELLS - within_patch(column)));
        float lanes[LANES];
        for (int i = 0; i < LANES; i++)
            lanes[i] = (float)(place_along(plan, &grid->x, column - left + i) / wavelength);
        vf_store(lanes,
                 bumps_at(left * grid->x.spacing / wavelength, top * grid->z.spacing / wavelength,
                          (noise_position){vf_load(lanes), z}, plan->brush.seed));
        for (int i = 0; i < count; i++)
            bumps[done++] = lanes[i];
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
