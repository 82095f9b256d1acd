/* New blocks: flat, from others, or from the host's sampler. */
#include "base/error.h"
#include "holm/scatter.h"
#include "sculpt/sculptor.h"
#include "terrain/weights.h"

/* A round decimal, so that heights such as 1.12 are kept as they are typed. */
static double step_for(double max_height) {
    double per_metre = 1e9;
    while (max_height * per_metre > UINT16_MAX)
        per_metre /= 10;
    return 1 / per_metre;
}

/* The range also holds what was sculpted under a higher maximum. */
static holm_settings fitted(const holm_sculptor *sculptor, holm_settings settings, double tallest) {
    const holm_settings *board = &sculptor->board->settings;
    const board_survey *survey = &sculptor->survey;
    settings.height_step = step_for(max_double(sculptor->def.max_height, tallest));
    settings.height_offset = survey->floor + HOLM_ZERO_SAMPLE * settings.height_step;
    /* Deep enough to meet whatever shows through a hole. */
    settings.skirt =
        survey->floor - survey->lowest + min_double(board->spacing_x, board->spacing_z) / 2;
    return settings;
}

static holm_settings refitted(const holm_sculptor *sculptor, const holm_terrain *blocks) {
    /* Less half a step, so that rounding does not make a full range coarser. */
    return fitted(sculptor, blocks->settings,
                  (blocks->span.high - 0.5) * blocks->settings.height_step);
}

bool holm_are_fitted(const holm_sculptor *sculptor, const holm_terrain *blocks) {
    holm_settings due = refitted(sculptor, blocks);
    return due.height_step == blocks->settings.height_step &&
           due.height_offset == blocks->settings.height_offset &&
           due.skirt == blocks->settings.skirt;
}

static holm_settings new_settings(const holm_sculptor *sculptor) {
    const holm_settings *board = &sculptor->board->settings;
    holm_settings settings = {.style = HOLM_STYLE_BLOCKS,
                              .origin_x = board->origin_x,
                              .origin_z = board->origin_z,
                              .layer_count = sculptor->def.layer_count};
    memcpy(settings.layers, sculptor->def.layers, sizeof settings.layers);
    return fitted(sculptor, settings, 0);
}

typedef struct {
    uint16_t sample;
    int layer;
} block;

typedef struct filler filler;
struct filler {
    holm_sculptor *sculptor;
    holm_settings settings;
    int blocks_per_tile;
    bool (*block_at)(const filler *self, int column, int row, block *out, holm_error *error);
    const holm_terrain *from;
    const holm_overlay *overlay;
    holm_terrain *blocks;
};

static bool fill_patch(const filler *self, holm_rect cells, uint16_t *samples, holm_error *error) {
    size_t layer_count = (size_t)self->blocks->settings.layer_count, at = 0;
    uint8_t *weights = memset(samples + area_of(cells), 0, area_of(cells) * layer_count);
    for (int row = cells.row; row < cells.row + cells.rows; row++) {
        for (int column = cells.column; column < cells.column + cells.columns; column++, at++) {
            block next;
            if (!self->block_at(self, column, row, &next, error))
                return false;
            samples[at] = next.sample;
            weights[at * layer_count + (size_t)next.layer] = FULL_WEIGHT;
        }
    }
    return holm_write_samples(self->blocks, cells, samples, error) &&
           holm_write_weights(self->blocks, cells, weights, error);
}

static holm_terrain *make_blocks(filler *self, holm_error *error) {
    holm_sculptor *sculptor = self->sculptor;
    const holm_settings *board = &sculptor->board->settings;
    holm_terrain_def def = {self->settings, .host = host_of(sculptor->board)};
    def.settings.columns = sculptor->survey.tiles.columns * self->blocks_per_tile;
    def.settings.rows = sculptor->survey.tiles.rows * self->blocks_per_tile;
    def.settings.spacing_x = board->spacing_x / self->blocks_per_tile;
    def.settings.spacing_z = board->spacing_z / self->blocks_per_tile;
    holm_terrain *blocks = self->blocks = holm_create(&def, error);
    if (!blocks)
        return NULL;
    size_t size = area_of(blocks->patches[0].cells) * (sizeof(uint16_t) + HOLM_MAX_LAYERS);
    uint16_t *scratch = holm_allocate(&sculptor->heap, size, error);
    bool ok = scratch != NULL;
    for (int i = 0; ok && i < patch_count(blocks); i++)
        ok = fill_patch(self, blocks->patches[i].cells, scratch, error);
    holm_release(&sculptor->heap, scratch, size);
    /* With rules of their own, and none of them, nothing grows on what a player has made. */
    ok = ok && holm_keep_scatter_rules(blocks, &(holm_scatter_rules){0}, error);
    if (ok && holm_cut_out(sculptor, sculptor->survey.tiles, blocks, error))
        return blocks;
    holm_destroy(blocks);
    return NULL;
}

static bool flat_block(const filler *self, int column, int row, block *out, holm_error *error) {
    (void)self, (void)column, (void)row, (void)error;
    *out = (block){0, 0};
    return true;
}

holm_terrain *holm_flat_blocks(holm_sculptor *sculptor, int blocks_per_tile, holm_error *error) {
    return make_blocks(
        &(filler){sculptor, new_settings(sculptor), blocks_per_tile, .block_at = flat_block},
        error);
}

static bool block_under(const filler *self, int column, int row, block *out, holm_error *error) {
    (void)error;
    int64_t was = blocks_per_tile_of(self->sculptor, self->from), now = self->blocks_per_tile;
    column = (int)((2 * column + 1) * was / (2 * now));
    row = (int)((2 * row + 1) * was / (2 * now));
    const holm_patch *patch = patch_over(self->from, column, row);
    layer_list used = list_layers(patch);
    double steps = *cell_corner(patch, within_patch(column), within_patch(row)) *
                   (self->from->settings.height_step / self->settings.height_step);
    *out = (block){(uint16_t)min_double(steps + 0.5, UINT16_MAX),
                   strongest_layer(patch, &used, within_patch(column), within_patch(row))};
    return true;
}

holm_terrain *holm_resampled_blocks(holm_sculptor *sculptor, const holm_terrain *from,
                                    int blocks_per_tile, holm_error *error) {
    return make_blocks(
        &(filler){sculptor, refitted(sculptor, from), blocks_per_tile, block_under, .from = from},
        error);
}

static bool sampled_block(const filler *self, int column, int row, block *out, holm_error *error) {
    const holm_sculptor_def *def = &self->sculptor->def;
    double x = (column + 0.5) / self->blocks_per_tile, z = (row + 0.5) / self->blocks_per_tile;
    holm_block_sample got = def->sampler.sample(def->sampler.context, self->overlay, x, z);
    double height = got.level ? (got.level - 1.0) * self->overlay->level_step : got.height;
    int layer_count = self->blocks->settings.layer_count;
    if (isnan(height) || got.material < 0 || got.material >= layer_count)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "at %g, %g the sampler gave height %g and material %d, of %d", x, z, height,
                    got.material, layer_count);
    height = clamp_double(height, 0, def->max_height);
    *out =
        (block){nearest_sample(&self->blocks->grid, floor_of(self->blocks) + height), got.material};
    return true;
}

holm_terrain *holm_sampled_blocks(holm_sculptor *sculptor, const holm_overlay *overlay,
                                  int blocks_per_tile, holm_error *error) {
    if (sculptor->def.sampler.sample)
        return make_blocks(&(filler){sculptor, new_settings(sculptor), blocks_per_tile,
                                     sampled_block, .overlay = overlay},
                           error);
    holm_set_error(error, HOLM_ERROR_ARGUMENT, "an overlay needs a sampler, and the def gave none");
    return NULL;
}
