/* Kernel: layer weights from rules, eight cells at a time. */
#include "edit/brush.h"
#include "edit/paint.h"
#include "terrain/weights.h"

/* About −1 to 1, with features from a few cells to a hundred. */
HOT_INLINE vf wander_at(int column, int row) {
    const float cosine = 0.8f, sine = 0.6f, per_broad = 1 / 83.0f, per_fine = 1 / 13.0f;
    int left = noise_anchor(column), top = noise_anchor(row);
    vf x = vf_from_int(vi_add(vi_lane_numbers(), vi_set(column - left))),
       z = vf_set((float)(row - top));
    vf turned_x = vf_add(vf_mul(x, vf_set(cosine)), vf_mul(z, vf_set(sine)));
    vf turned_z = vf_sub(vf_mul(z, vf_set(cosine)), vf_mul(x, vf_set(sine)));
    double anchor_x = left, anchor_z = top;
    vf broad = anchored_noise(
        anchor_x * per_broad, anchor_z * per_broad,
        (noise_position){vf_mul(x, vf_set(per_broad)), vf_mul(z, vf_set(per_broad))}, 1);
    vf fine = anchored_noise(
        (anchor_x * cosine + anchor_z * sine) * per_fine,
        (anchor_z * cosine - anchor_x * sine) * per_fine,
        (noise_position){vf_mul(turned_x, vf_set(per_fine)), vf_mul(turned_z, vf_set(per_fine))},
        2);
    return vf_add(vf_mul(broad, vf_set(0.8f)), vf_mul(fine, vf_set(0.45f)));
}

/* From 0 outside a band to 1 inside it. */
HOT_INLINE vf inside(const paint_band *band, vf value, vf wander) {
    if (!band->is_used)
        return vf_set(1);
    value = vf_add(value, vf_mul(wander, vf_set(band->wander)));
    vf depth = vf_min(vf_sub(value, vf_set(band->low)), vf_sub(vf_set(band->high), value));
    vf t = vf_clamp(vf_scale_add(depth, band->per_blend, 0.5f), 0, 1);
    return vf_mul(vf_mul(t, t), vf_scale_add(t, -2, 3));
}

typedef struct {
    vf height, slope, wander;
} cell_facts;

HOT_INLINE cell_facts read_cells(const paint_plan *plan, const holm_patch *patch, int column,
                                 int row) {
    const uint16_t *corner = cell_corner(patch, column, row);
    vi h00 = vi_load_u16(corner), h10 = vi_load_u16(corner + 1);
    vi h01 = vi_load_u16(corner + STRIP_PITCH), h11 = vi_load_u16(corner + STRIP_PITCH + 1);
    vi up_main = vi_sub(h11, h00), up_anti = vi_sub(h10, h01);
    vf x = vf_mul(vf_from_int(vi_add(up_main, up_anti)), vf_set(plan->rise_x));
    vf z = vf_mul(vf_from_int(vi_sub(up_main, up_anti)), vf_set(plan->rise_z));
    vf mean = vf_mul(vf_from_int(vi_add(vi_add(h00, h10), vi_add(h01, h11))), vf_set(0.25f));
    return (cell_facts){plan->is_blocks ? vf_from_int(h00) : mean,
                        vf_sqrt(vf_add(vf_mul(x, x), vf_mul(z, z))),
                        wander_at(patch->cells.column + column, patch->cells.row + row)};
}

/* From the top rule down, each takes its share of what is left, so the weights sum to 255. */
static void paint_row(const paint_plan *plan, const holm_patch *patch, int row,
                      int32_t weights[HOLM_MAX_LAYERS][PATCH_CELLS]) {
    for (int column = 0; column < patch->cells.columns; column += LANES) {
        cell_facts cells = read_cells(plan, patch, column, row);
        vi left = vi_set(FULL_WEIGHT);
        for (int i = plan->rule_count - 1; i >= 0; i--) {
            const paint_rule *rule = &plan->rules[i];
            vf cover = vf_mul(inside(&rule->height, cells.height, cells.wander),
                              inside(&rule->slope, cells.slope, cells.wander));
            if (plan->is_blocks)
                cover = vf_from_int(vf_truncate(vf_add(cover, vf_set(0.5f))));
            vi share = vf_truncate(vf_add(vf_mul(cover, vf_from_int(left)), vf_set(0.5f)));
            int32_t *to = &weights[rule->layer][column];
            vi_store(to, vi_add(vi_load(to), share));
            left = vi_sub(left, share);
        }
        vi_store(&weights[0][column], vi_add(vi_load(&weights[0][column]), left));
    }
}

/* Moves a row of weights into bytes, and tells whether there were any. */
static bool take_row(int32_t *weights, int count, uint8_t *restrict to) {
    int32_t any = 0;
    for (int i = 0; i < count; i++) {
        any |= weights[i];
        to[i] = (uint8_t)weights[i];
    }
    memset(weights, 0, PATCH_CELLS * sizeof *weights);
    return any;
}

void KERNEL(holm_paint_cells)(const paint_plan *plan, const holm_patch *patch, painted_patch *out) {
    int32_t weights[HOLM_MAX_LAYERS][PATCH_CELLS] = {0};
    out->layers = 0;
    for (int row = 0; row < patch->cells.rows; row++) {
        paint_row(plan, patch, row, weights);
        for (unsigned left = plan->layers; left; left &= left - 1) {
            int layer = lowest_bit(left);
            if (take_row(weights[layer], patch->cells.columns,
                         out->weights + (size_t)layer * area_of(patch->cells) +
                             (size_t)(row * patch->cells.columns)))
                out->layers |= 1u << layer;
        }
    }
}
