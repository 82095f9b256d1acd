/* Kernel: the biomes of cells, and their layers. Any change to its results needs a new
 * RECIPE_VERSION. */
#include "generate/field.h"
#include "terrain/weights.h"

/* As shares of a cliff's slope: the width of the fade, and how far the mottle moves it. */
static const float CLIFF_BLEND = 0.35f, CLIFF_WANDER = 0.12f;

/* Of eight cells in a row. */
typedef struct {
    vf measures[BAND_COUNT], slope, mottle;
} climate;

HOT_INLINE vi load_samples(const uint16_t *from, int count) {
    if (count == LANES)
        return vi_load_u16(from);
    uint16_t lanes[LANES] = {0};
    memcpy(lanes, from, (size_t)count * sizeof *from);
    return vi_load_u16(lanes);
}

HOT_INLINE void store_bytes(uint8_t *to, vi values, int count) {
    uint8_t lanes[LANES];
    vi_store_u8(count == LANES ? to : lanes, values);
    if (count < LANES)
        memcpy(to, lanes, (size_t)count);
}

HOT_INLINE void survey(const recipe_plan *plan, const uint16_t *near, int pitch, int count,
                       climate *cells) {
    vi h00 = load_samples(near, count), h10 = load_samples(near + 1, count);
    vi h01 = load_samples(near + pitch, count), h11 = load_samples(near + pitch + 1, count);
    vi left = vi_add(h00, h01), right = vi_add(h10, h11);
    vf x = vf_from_int(vi_sub(right, left));
    vf z = vf_from_int(vi_sub(vi_add(h01, h11), vi_add(h00, h10)));
    vf steps = plan->is_blocks ? vf_from_int(h00)
                               : vf_mul(vf_from_int(vi_add(left, right)), vf_set(0.25f));
    vf water = vf_set(plan->water_in_levels * (float)plan->steps_per_level);
    cells->measures[BY_HEIGHT] = vf_mul(vf_sub(steps, water), vf_set(plan->step));
    cells->slope = vf_mul(vf_sqrt(vf_add(vf_mul(x, x), vf_mul(z, z))), vf_set(plan->rise));
}

/* From 0 or less outside the biome, to 1 or more where it covers all. */
HOT_INLINE vf depth_in(const biome_plan *biome, const climate *cells) {
    vf depth = vf_set(1);
    for (int i = 0; i < BAND_COUNT; i++) {
        const band_plan *band = &biome->bands[i];
        if (band->scale == 0)
            continue;
        vf value = vf_add(vf_mul(cells->measures[i], vf_set(band->scale)),
                          vf_mul(cells->mottle, vf_set(band->wander)));
        depth = vf_min(
            depth, vf_min(vf_sub(value, vf_set(band->start)), vf_sub(vf_set(band->end), value)));
    }
    return depth;
}

HOT_INLINE vi share_of(vi whole, vf share) {
    return vf_truncate(vf_add(vf_mul(vf_from_int(whole), share), vf_set(0.5f)));
}

/* From the top biome down, each takes its share of what is left, so that they sum to 255. Gives a
 * bit for each biome whose shares it wrote; the others have none. */
HOT_INLINE unsigned share_out(const recipe_plan *plan, const climate *cells, vi *shares) {
    enum { ALL_LANES = (1 << LANES) - 1 };
    vi left = vi_set(FULL_WEIGHT);
    unsigned present = 1;
    for (int i = plan->recipe.biome_count - 1; i > 0; i--) {
        vf depth = depth_in(&plan->biomes[i], cells);
        if (vi_mask_bits(vf_at_most(depth, vf_set(0))) == ALL_LANES)
            continue;
        shares[i] = share_of(left, ease(depth));
        left = vi_sub(left, shares[i]);
        present |= 1u << i;
    }
    shares[0] = left;
    return present;
}

/* The lowest index wins a tie. */
HOT_INLINE vi strongest_of(const vi *shares, unsigned present) {
    vi most = shares[0], strongest = vi_set(0);
    for (present &= present - 1; present; present &= present - 1) {
        int biome = lowest_bit(present);
        strongest = vi_select(vi_greater(shares[biome], most), vi_set(biome), strongest);
        most = vi_max(most, shares[biome]);
    }
    return strongest;
}

typedef struct {
    unsigned used; /* a bit for each layer; the others' weights are not set */
    vi weights[HOLM_MAX_LAYERS];
} layer_mix;

HOT_INLINE void add_weight(layer_mix *mix, int layer, vi weight) {
    mix->weights[layer] = mix->used >> layer & 1 ? vi_add(mix->weights[layer], weight) : weight;
    mix->used |= 1u << layer;
}

HOT_INLINE void mix_layers(const recipe_plan *plan, const climate *cells, const vi *shares,
                           unsigned present, layer_mix *mix) {
    vf start = vf_scale_add(cells->mottle, CLIFF_WANDER / CLIFF_BLEND, 0.5f - 1 / CLIFF_BLEND);
    for (mix->used = 0; present; present &= present - 1) {
        int i = lowest_bit(present);
        vi ground = shares[i];
        if (plan->biomes[i].per_cliff_slope > 0) {
            vf steep = vf_mul(cells->slope, vf_set(plan->biomes[i].per_cliff_slope / CLIFF_BLEND));
            vi cliff = share_of(ground, ease(vf_add(steep, start)));
            add_weight(mix, plan->recipe.biomes[i].cliff, cliff);
            ground = vi_sub(ground, cliff);
        }
        add_weight(mix, plan->recipe.biomes[i].ground, ground);
    }
}

static void cover_sheet(const recipe_plan *plan, const sheet *area, holm_rect whole,
                        const uint16_t *samples, uint8_t *weights, uint8_t *biomes) {
    field moisture, warmth, mottle;
    make_noise(area, &plan->moisture, 0, moisture);
    make_noise(area, &plan->warmth, 0, warmth);
    make_noise(area, &plan->mottle, 0, mottle);
    const size_t plane = area_of(whole);
    const int pitch = whole.columns + 1;
    for (int strip = 0, i = 0; strip < area->strips; strip++) {
        int column = area->part.column + strip * LANES;
        int count = min_int(whole.columns - column, LANES);
        for (int row = area->part.row; row < area->part.row + area->part.rows; row++, i++) {
            climate cells = {{[BY_MOISTURE] = moisture[i], [BY_WARMTH] = warmth[i]},
                             .mottle = mottle[i]};
            survey(plan, samples + (ptrdiff_t)row * pitch + column, pitch, count, &cells);
            vi shares[HOLM_MAX_BIOMES];
            unsigned present = share_out(plan, &cells, shares);
            size_t at = (size_t)row * (size_t)whole.columns + (size_t)column;
            if (biomes)
                store_bytes(biomes + at, strongest_of(shares, present), count);
            if (!weights)
                continue;
            layer_mix mix;
            mix_layers(plan, &cells, shares, present, &mix);
            for (unsigned left = mix.used; left; left &= left - 1) {
                int layer = lowest_bit(left);
                store_bytes(weights + (size_t)layer * plane + at, mix.weights[layer], count);
            }
        }
    }
}

void KERNEL(holm_fill_cover)(const recipe_plan *plan, holm_rect cells, const uint16_t *samples,
                             uint8_t *weights, uint8_t *biomes) {
    if (weights)
        memset(weights, 0, area_of(cells) * (size_t)plan->recipe.layer_count);
    for (int row = 0; row < cells.rows; row += SHEET_SIDE) {
        for (int column = 0; column < cells.columns; column += SHEET_SIDE) {
            sheet area = sheet_in(plan, cells, column, row);
            cover_sheet(plan, &area, cells, samples, weights, biomes);
        }
    }
}

void KERNEL(holm_pick_biomes)(const recipe_plan *plan, const picked_cells *cells,
                              uint8_t biomes[PICKED_CELLS]) {
    enum { VECTORS = PICKED_CELLS / LANES };
    vi columns[VECTORS], rows[VECTORS];
    vf moisture[VECTORS], warmth[VECTORS], mottle[VECTORS];
    sheet area = {.column = plan->first_column + cells->column,
                  .row = plan->first_row + cells->row,
                  .count = divide_up(cells->count, LANES),
                  .columns = memcpy(columns, cells->columns, sizeof columns),
                  .rows = memcpy(rows, cells->rows, sizeof rows)};
    make_noise(&area, &plan->moisture, 0, moisture);
    make_noise(&area, &plan->warmth, 0, warmth);
    make_noise(&area, &plan->mottle, 0, mottle);
    for (int i = 0, at = 0; i < area.count; i++, at += LANES) {
        climate here = {{vf_load(cells->heights + at), moisture[i], warmth[i]},
                        .mottle = mottle[i]};
        vi shares[HOLM_MAX_BIOMES];
        unsigned present = share_out(plan, &here, shares);
        vi_store_u8(biomes + at, strongest_of(shares, present));
    }
}
