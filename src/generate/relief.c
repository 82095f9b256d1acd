/* Kernel: the shape of the land. Any change to its results needs a new RECIPE_VERSION. */
#include "generate/field.h"
#include "terrain/rect.h"

#include <string.h>

/* An island sinks with the square of the share of its radius: steadily, by this much, and from
 * the rim on, all the way to the open sea. */
static const float ISLAND_FALL = 1.6f, ISLAND_RIM = 0.65f;
static const float HOME_INLAND = 0.3f;
static const float HOME_CALM = 0.3f; /* the share of its radius where hills and valleys fade */
static const float FOOTHILLS_INLAND = -0.2f; /* where mountains start to grow */

/* Far beyond any radius, where the clamp changes no result. */
HOT_INLINE vf cells_from(int64_t centre, int64_t first, vi offsets) {
    const double far = 1 << 30;
    int32_t start = (int32_t)clamp_double((double)(first - centre), -far, far);
    return vf_from_int(vi_add(vi_set(start), offsets));
}

/* The square of the distance from a circle's centre, in radii. */
static void measure_from(const sheet *area, const circle_plan *circle, vf *out) {
    const vf per_radius = vf_set(circle->per_radius);
    for (int strip = 0; strip < area->strips; strip++) {
        vi columns = vi_add(vi_lane_numbers(), vi_set(strip * LANES));
        vf x = vf_mul(cells_from(circle->column, area->column, columns), per_radius);
        for (int row = 0; row < area->part.rows; row++) {
            vf z = vf_mul(cells_from(circle->row, area->row, vi_set(row)), per_radius);
            *out++ = vf_min(vf_add(vf_mul(x, x), vf_mul(z, z)), vf_set(1));
        }
    }
}

static void lay_out_land(const recipe_plan *plan, const sheet *area, vf *inland, vf *distance,
                         vf *coast) {
    make_noise(area, &plan->continent, plan->recipe.continent.bias, inland);
    if (plan->home.per_radius > 0) {
        measure_from(area, &plan->home, distance);
        for (int i = 0; i < area->count; i++)
            inland[i] = blend(vf_set(HOME_INLAND), inland[i], ease(vf_sqrt(distance[i])));
    }
    if (plan->island.per_radius > 0) {
        measure_from(area, &plan->island, distance);
        make_noise(area, &plan->coast, 1, coast);
        for (int i = 0; i < area->count; i++) {
            vf fall = vf_mul(vf_mul(distance[i], coast[i]), vf_set(ISLAND_FALL));
            vf rim = vf_mul(vf_sub(distance[i], vf_set(ISLAND_RIM)), vf_set(1 / (1 - ISLAND_RIM)));
            inland[i] = blend(vf_sub(inland[i], fall), vf_set(-1), ease(rim));
        }
    }
}

/* Crests where the noise crosses zero. Each octave is damped by the last, which leaves valley
 * floors smooth and ridges rough, as erosion does. */
static void make_ridges(const noise_plan *plan, const sheet *area, vf *sum, vf *octave,
                        vf *roughness) {
    set_field(area, 0, sum);
    set_field(area, 1, roughness);
    for (int n = 0; n < plan->count; n++) {
        const vf amplitude = vf_set(plan->octaves[n].amplitude);
        set_field(area, 0, octave);
        KERNEL(holm_add_octave)(area, &plan->octaves[n], 1, octave);
        for (int i = 0; i < area->count; i++) {
            vf crest = vf_sub(vf_set(1), vf_abs(octave[i]));
            crest = vf_mul(vf_mul(crest, crest), roughness[i]);
            sum[i] = vf_add(sum[i], vf_mul(crest, amplitude));
            roughness[i] = vf_min(vf_scale_add(crest, 1.5f, 0.1f), vf_set(1));
        }
    }
}

/* Scales the ridges in `heights`, and sets them on the continent. */
static void raise_land(const recipe_plan *plan, const sheet *area, const vf *inland, vf *heights,
                       vf *ranges) {
    const holm_recipe *recipe = &plan->recipe;
    const vf depth = vf_set((float)recipe->continent.depth);
    const vf height = vf_set((float)recipe->continent.height);
    const vf lowland = vf_set((float)recipe->ridges.lowland);
    const float per_inland = 1 / (1 - FOOTHILLS_INLAND);
    make_noise(area, &plan->ranges, recipe->ridges.cover, ranges);
    for (int i = 0; i < area->count; i++) {
        vf land = vf_clamp(inland[i], -1, 1);
        vf base = vf_mul(land, blend(depth, height, ease(vf_scale_add(land, 1, 0.5f))));
        vf uplift = ease(vf_scale_add(land, per_inland, -FOOTHILLS_INLAND * per_inland));
        uplift = vf_mul(vf_mul(uplift, vf_sqrt(uplift)), ease(ranges[i]));
        heights[i] = vf_add(base, vf_mul(heights[i], blend(lowland, vf_set(1), uplift)));
    }
}

/* 0 at home and 1 away from it. Hills and valleys fade with it, as either could flood the place. */
static void find_wildness(const recipe_plan *plan, const sheet *area, vf *wildness) {
    if (plan->home.per_radius == 0) {
        set_field(area, 1, wildness);
        return;
    }
    measure_from(area, &plan->home, wildness);
    for (int i = 0; i < area->count; i++)
        wildness[i] = ease(vf_mul(vf_sqrt(wildness[i]), vf_set(1 / HOME_CALM)));
}

static void add_hills(const recipe_plan *plan, const sheet *area, const vf *wildness, vf *heights,
                      vf *hills) {
    make_noise(area, &plan->hills, 0, hills);
    for (int i = 0; i < area->count; i++)
        heights[i] = vf_add(heights[i], vf_mul(hills[i], wildness[i]));
}

static void carve_valleys(const recipe_plan *plan, const sheet *area, const vf *wildness,
                          vf *heights, vf *course) {
    const vf depth = vf_set((float)plan->recipe.valleys.depth);
    const vf river_depth = vf_set((float)plan->recipe.valleys.river_depth);
    make_noise(area, &plan->valleys, 0, course);
    for (int i = 0; i < area->count; i++) {
        vf valley = vf_mul(ease(vf_sub(vf_set(1), vf_abs(course[i]))), wildness[i]), river = valley;
        for (int squarings = 0; squarings < 4; squarings++)
            river = vf_max(vf_mul(river, river), vf_set(1e-9f)); /* denormals are slow */
        vf taken = vf_mul(vf_mul(vf_max(heights[i], vf_set(0)), depth), valley);
        heights[i] = vf_sub(heights[i], vf_add(taken, vf_mul(river, river_depth)));
    }
}

/* A tread for half of each step, and a riser between treads. */
static void cut_terraces(const recipe_plan *plan, const sheet *area, vf *heights) {
    const vf pull = vf_set((float)(plan->recipe.terraces.height * plan->recipe.terraces.strength));
    for (int i = 0; i < area->count; i++) {
        vf steps = vf_mul(heights[i], vf_set(plan->per_terrace));
        vf fraction = vf_sub(steps, vf_from_int(floor_to_int(steps)));
        vf stepped = ease(vf_scale_add(fraction, 2, -0.5f));
        heights[i] = vf_add(heights[i], vf_mul(vf_sub(stepped, fraction), pull));
    }
}

/* Beaches and shallows. Every height keeps its order, so the coast stays where it is. */
static void shape_shores(const recipe_plan *plan, const sheet *area, vf *heights) {
    const vf flatness = vf_set((float)plan->recipe.shore.flatness);
    for (int i = 0; i < area->count; i++) {
        vf off = vf_mul(heights[i], vf_set(plan->per_shore));
        vf flattened = vf_div(flatness, vf_add(vf_mul(off, off), vf_set(1)));
        heights[i] = vf_sub(heights[i], vf_mul(heights[i], flattened));
    }
}

static void shape_sheet(const recipe_plan *plan, sheet area, vf *heights) {
    field warp_x, warp_z, inland, scratch[2];
    if (plan->warp_x.count) {
        make_noise(&area, &plan->warp_x, 0, warp_x);
        make_noise(&area, &plan->warp_z, 0, warp_z);
        area.warp_x = warp_x;
        area.warp_z = warp_z;
    }
    lay_out_land(plan, &area, inland, scratch[0], scratch[1]);
    make_ridges(&plan->ridges, &area, heights, scratch[0], scratch[1]);
    raise_land(plan, &area, inland, heights, scratch[0]);
    find_wildness(plan, &area, scratch[1]);
    add_hills(plan, &area, scratch[1], heights, scratch[0]);
    if (plan->valleys.count)
        carve_valleys(plan, &area, scratch[1], heights, scratch[0]);
    if (plan->recipe.terraces.height > 0)
        cut_terraces(plan, &area, heights);
    add_noise(&area, &plan->detail, heights);
    if (plan->recipe.shore.height > 0)
        shape_shores(plan, &area, heights);
}

static void write_samples(const recipe_plan *plan, holm_rect part, const vf *heights,
                          uint16_t *samples, int pitch) {
    const int top_level = UINT16_MAX / plan->steps_per_level;
    const float per_level = plan->per_level, zero = plan->water_in_levels + 0.5f;
    const vi steps_per_level = vi_set(plan->steps_per_level);
    for (int column = 0; column < part.columns; column += LANES) {
        uint16_t *to = samples + (ptrdiff_t)part.row * pitch + part.column + column;
        int count = min_int(part.columns - column, LANES);
        for (int row = 0; row < part.rows; row++, to += pitch) {
            vf levels = vf_clamp(vf_scale_add(*heights++, per_level, zero), 0, (float)top_level);
            uint16_t lanes[LANES];
            vi_store_u16(count == LANES ? to : lanes, vi_mul(vf_truncate(levels), steps_per_level));
            if (count < LANES)
                memcpy(to, lanes, (size_t)count * sizeof *lanes);
        }
    }
}

/* Out of line, so that its fields are off the stack before the cover's go on. */
OUT_OF_LINE void fill_samples(const recipe_plan *plan, holm_rect corners, uint16_t *samples) {
    for (int row = 0; row < corners.rows; row += SHEET_SIDE) {
        for (int column = 0; column < corners.columns; column += SHEET_SIDE) {
            sheet area = sheet_in(plan, corners, column, row);
            field heights;
            shape_sheet(plan, area, heights);
            write_samples(plan, area.part, heights, samples, corners.columns);
        }
    }
}

bool KERNEL(holm_fill_relief)(const void *context, holm_rect cells, uint16_t *samples,
                              uint8_t *weights) {
    fill_samples(context, samples_of(cells), samples);
    if (weights)
        KERNEL(holm_fill_cover)(context, cells, samples, weights, NULL);
    return true;
}
