/* Recipes, their biomes, and their section. */
#include "support.h"

#include "generate/recipe.h"
#include "terrain/sections.h"

enum { SIDE = 256, FAR = (1 << 30) - SIDE, PRESET_COUNT = 5 };

static const char *const PRESETS[PRESET_COUNT] = {"island", "mainland", "archipelago", "mountains",
                                                  "plains"};

static holm_recipe preset(const char *name, double width) {
    holm_recipe recipe;
    assert_true(holm_preset(name, width, &recipe, NULL));
    return recipe;
}

static holm_terrain *make(holm_generate_def def) {
    holm_error error;
    holm_terrain *terrain = holm_generate(&def, &error);
    if (!terrain)
        fail_msg("%s", error.message);
    return terrain;
}

static holm_terrain *make_from(holm_recipe recipe, int size, uint64_t seed) {
    return make((holm_generate_def){size, seed, .recipe = &recipe});
}

typedef struct {
    holm_rect cells;
    uint16_t samples[(SIDE + 1) * (SIDE + 1)];
    uint8_t weights[SIDE * SIDE * HOLM_MAX_LAYERS];
} ground;

static ground whole, part;

static void fill(const holm_terrain *terrain, holm_rect cells, ground *out) {
    holm_generator generator = holm_generator_of(terrain);
    out->cells = cells;
    assert_true(generator.fill(generator.context, cells, out->samples,
                               generator.has_weights ? out->weights : NULL));
}

static int sample_of(const ground *from, int column, int row) {
    return from->samples[index_in(samples_of(from->cells), column, row)];
}

static int weight_of(const ground *from, int column, int row, int layer) {
    return from->weights[(size_t)layer * area_of(from->cells) + index_in(from->cells, column, row)];
}

static void assert_part_of_whole(int layer_count) {
    holm_rect shared = holm_intersect(samples_of(part.cells), samples_of(whole.cells));
    assert_true(area_of(shared) > 0);
    for (int row = shared.row; row < shared.row + shared.rows; row++) {
        for (int column = shared.column; column < shared.column + shared.columns; column++) {
            assert_int_equal(sample_of(&part, column, row), sample_of(&whole, column, row));
            if (!holds(part.cells, column, row) || !holds(whole.cells, column, row))
                continue;
            int sum = 0;
            for (int layer = 0; layer < layer_count; layer++) {
                int weight = weight_of(&part, column, row, layer);
                assert_int_equal(weight, weight_of(&whole, column, row, layer));
                sum += weight;
            }
            assert_int_equal(sum, 255);
        }
    }
}

TEST(any_rectangle_gives_the_bits_of_a_patch_anywhere_and_on_any_cpu) {
    const int corners[][2] = {{256, 256}, {-128, -128}, {10000000, -9999872}, {FAR, -FAR - SIDE}};
    for (int i = 0; i < PRESET_COUNT; i++) {
        holm_recipe recipe = preset(PRESETS[i], 1024);
        recipe.terraces.height = 7;
        recipe.terraces.strength = 0.5;
        holm_terrain *best = make_from(recipe, 2, 5);
        holm_terrain *baseline =
            make((holm_generate_def){2, 5, {.baseline_cpu = true}, .recipe = &recipe});
        for (size_t at = 0; at < COUNT_OF(corners); at++) {
            int column = corners[at][0], row = corners[at][1];
            fill(best, (holm_rect){column, row, SIDE, SIDE}, &whole);
            for (int n = 0; n < 60; n++) {
                holm_rect cells = {column + n * 37 % 200, row + n * 91 % 200, n < 9 ? 1 : n - 8,
                                   n < 9 ? 1 : 1 + n * 7 % 40};
                fill(n % 2 ? best : baseline, cells, &part);
                assert_part_of_whole(recipe.layer_count);
            }
            fill(baseline, (holm_rect){column, row + SIDE, SIDE, at == 3 ? 1 : SIDE}, &part);
            assert_part_of_whole(recipe.layer_count);
        }
        holm_destroy(best);
        holm_destroy(baseline);
    }
}

/* The mean size of second differences along both axes, in steps. */
static double roughness_at(const holm_terrain *terrain, int column, int row) {
    fill(terrain, (holm_rect){column, row, SIDE, SIDE}, &whole);
    double sum = 0;
    for (int z = row + 1; z < row + SIDE; z++) {
        for (int x = column + 1; x < column + SIDE; x++) {
            int twice = 2 * sample_of(&whole, x, z);
            sum += abs(sample_of(&whole, x - 1, z) + sample_of(&whole, x + 1, z) - twice) +
                   abs(sample_of(&whole, x, z - 1) + sample_of(&whole, x, z + 1) - twice);
        }
    }
    return sum / (2.0 * (SIDE - 1) * (SIDE - 1));
}

TEST(ground_far_out_is_as_detailed_as_at_the_origin_and_is_no_copy_of_it) {
    for (int turned = 0; turned <= 3; turned += 3) {
        holm_terrain *terrain = make_from(
            (holm_recipe){.warp = {1, 0, 60, 3, 0}, .hills = {3, turned, 32, 10, 0}}, 2, 1);
        double near = roughness_at(terrain, 0, 0);
        part = whole;
        assert_true(near > 50);
        for (int far = 1 << 8; far < FAR; far *= 2) {
            assert_near(roughness_at(terrain, -far, far) / near, 1, 0.15);
            assert_memory_not_equal(whole.samples, part.samples, 64);
        }
        assert_near(roughness_at(terrain, FAR, -FAR - SIDE) / near, 1, 0.15);
        holm_destroy(terrain);
    }
}

TEST(the_origin_picks_a_part_of_one_world) {
    holm_recipe recipe = preset("mainland", 0);
    recipe.spacing = 100.0 / 64;
    holm_terrain *first = make_from(recipe, 200, 2);
    recipe.origin_x = recipe.origin_z = -50;
    holm_terrain *tile = make_from(recipe, 65, 2);
    double y, other;
    assert_int_equal(holm_height(tile, -50, 50, &y), HOLM_HIT);
    assert_int_equal(holm_height(tile, 20, 31, &y), HOLM_HIT);
    assert_int_equal(holm_height(first, 20, 31, &other), HOLM_HIT);
    assert_near(y, other, 1e-9);
    holm_destroy(first);
    holm_destroy(tile);
}

TEST(presets_leave_room_to_dig_and_build) {
    for (int i = 0; i < PRESET_COUNT; i++) {
        holm_recipe recipe = preset(PRESETS[i], 4096);
        recipe.spacing = i ? 100 : 8;
        holm_terrain *terrain = make_from(recipe, 513, 3);
        holm_info info = holm_describe(terrain);
        double half_range = HOLM_ZERO_SAMPLE * info.settings.height_step;
        assert_true(info.height_min < 0 && info.height_max > 50);
        assert_true(info.height_min - 60 > info.settings.height_offset - half_range);
        assert_true(info.height_max + 60 < info.settings.height_offset + half_range);
        for (int layer = 0; layer < 7; layer++)
            assert_string_equal(info.settings.layers[layer].name, holm_default_layer(layer).name);
        holm_destroy(terrain);
    }
}

TEST(for_any_seed_an_island_ends_in_sea_and_a_mainland_starts_on_land) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        holm_terrain *island = make((holm_generate_def){129, seed, .recipe = NULL});
        assert_near(holm_describe(island).height_max, 15, 7);
        for (int i = 0; i <= 128 * 4; i++) {
            double along = i >> 2, edge = 128 * (i & 1), y = 0;
            holm_height(island, i & 2 ? along : edge, i & 2 ? edge : along, &y);
            assert_true(y < 0);
        }
        holm_destroy(island);
        for (int i = 1; i < PRESET_COUNT; i++) {
            holm_terrain *world = make_from(preset(PRESETS[i], 0), 2, seed);
            assert_true(holm_describe(world).height_min > 0);
            holm_destroy(world);
        }
    }
}

static double share_within(holm_recipe recipe, double period, double distance) {
    static float heights[129 * 129];
    holm_terrain *terrain = make_from(recipe, 129, 1);
    assert_true(holm_read_heights(terrain, (holm_rect){0, 0, 129, 129}, heights, NULL));
    holm_destroy(terrain);
    double count = 0;
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        count += fabs(remainder(heights[i] - recipe.water_level, period)) < distance;
    return count / (129 * 129);
}

TEST(terraces_and_shores_gather_the_ground_at_their_levels) {
    const holm_recipe plain = {.hills = {2, 0, 30, 20, 0}, .has_water = true, .water_level = 1003};
    holm_recipe stepped = plain, sandy = plain;
    stepped.terraces.height = 5;
    stepped.terraces.strength = 1;
    assert_true(share_within(plain, 5, 0.01) < 0.01);
    assert_near(share_within(stepped, 5, 0.01), 0.5, 0.05);
    sandy.shore.height = 5;
    sandy.shore.flatness = 0.8;
    assert_true(share_within(sandy, 1e4, 0.5) > 2.5 * share_within(plain, 1e4, 0.5));
}

TEST(a_lookup_gives_the_strongest_biome_and_the_colour_that_is_drawn) {
    enum { CELLS = 100 };
    holm_recipe recipe = {
        .hills = {1, 0, 40, 20, 0},
        .biome_count = 2,
        .biomes = {{"low", 0xff0000, .ground = 4}, {"high", 0, 5, .height = {0, INFINITY, 6, 0}}}};
    holm_terrain *terrain = make_from(recipe, CELLS + 1, 1);
    static uint8_t biomes[CELLS * CELLS];
    assert_true(holm_read_biomes(terrain, (holm_rect){0, 0, CELLS, CELLS}, biomes, NULL));
    int counts[3] = {0};
    for (int i = 0; i < CELLS * CELLS; i++) {
        int column = i % CELLS, row = i / CELLS;
        holm_biome_sample found;
        holm_surface surface;
        assert_int_equal(holm_biome_at(terrain, column + 0.5, row + 0.5, &found), HOLM_HIT);
        holm_surface_at(terrain, column + 0.5, row + 0.5, &surface);
        assert_same_bits(found.colour, surface.colour);
        assert_int_equal(found.index, biomes[i]);
        assert_int_equal(found.biome->ground, surface.material);
        bool is_pure = fabs(surface.y) > 3.2;
        if (is_pure) {
            assert_string_equal(found.biome->name, surface.y > 0 ? "high" : "low");
            assert_near(found.colour[1] * 255, found.biome->colour >> 8 & 0xff, 1e-3);
        } else if (fabs(surface.y) < 1) {
            assert_near(found.colour[1], 0.5, 0.3);
        }
        counts[is_pure ? found.index : 2]++;
    }
    assert_true(counts[0] > 100 && counts[1] > 100 && counts[2] > 100);
    holm_biome_sample found;
    assert_int_equal(holm_biome_at(terrain, CELLS, CELLS, &found), HOLM_HIT);
    assert_int_equal(holm_biome_at(terrain, -1, NAN, &found), HOLM_MISS);
    assert_null(found.biome);
    assert_false(holm_read_biomes(terrain, (holm_rect){INT32_MAX, 0, 1, 1}, biomes, NULL));
    holm_destroy(terrain);
}

TEST(terrain_with_no_biomes_has_no_weights) {
    holm_terrain *terrain = make_from((holm_recipe){0}, 9, 0);
    holm_biome_sample found;
    assert_int_equal(holm_describe(terrain).used_layers, 1);
    assert_exactly(holm_describe(terrain).height_max, 0);
    assert_int_equal(holm_biome_at(terrain, 1, 1, &found), HOLM_MISS);
    holm_destroy(terrain);
}

TEST(blocks_are_the_smooth_ground_in_whole_levels) {
    holm_recipe recipe = preset("island", 299);
    recipe.level_step = 1.25;
    holm_terrain *smooth = make_from(recipe, 300, 4);
    holm_terrain *blocks =
        make((holm_generate_def){300, 4, .recipe = &recipe, .style = HOLM_STYLE_BLOCKS});
    assert_int_equal(holm_describe(blocks).cells.columns, 300);
    assert_true(count_bits(holm_describe(blocks).used_layers) > 4);
    for (int i = 0; i < 300; i++) {
        double top, y;
        holm_height(blocks, i + 0.5, 150.5, &top);
        holm_height(smooth, i, 150, &y);
        assert_near(remainder(top, 1.25), 0, 1e-9);
        assert_near(top, y, 0.626);
    }
    holm_destroy(smooth);
    holm_destroy(blocks);
}

TEST(a_sculptor_makes_landscapes_in_levels) {
    holm_terrain *board =
        holm_create(&(holm_terrain_def){.settings = {.columns = 9, .rows = 7}}, NULL);
    holm_sculptor_def def = {.sampler = holm_landscape_sampler(board)};
    holm_sculptor *sculptor = holm_create_sculptor(board, &def, NULL);
    for (int i = 0; i < PRESET_COUNT; i++) {
        holm_overlay overlay = {.seed = 1, .level_step = HOLM_LANDSCAPE_STEP};
        snprintf(overlay.style, sizeof overlay.style, "%s", i ? PRESETS[i] : "");
        assert_true(holm_generate_overlay(sculptor, &overlay, NULL));
        holm_info info = holm_describe(holm_describe_sculptor(sculptor).blocks);
        assert_near(remainder(info.height_max, HOLM_LANDSCAPE_STEP), 0, 1e-9);
        assert_true(info.height_max - info.height_min > 3 * HOLM_LANDSCAPE_STEP);
        assert_true(count_bits(info.used_layers) >= (i ? 2 : 4));
    }
    assert_false(holm_generate_overlay(sculptor, &(holm_overlay){.style = "moon"}, NULL));
    holm_destroy_sculptor(sculptor);
    holm_destroy(board);
}

static void assert_refused(holm_generate_def def, holm_error_code code, const char *words) {
    ledger book = {0};
    holm_error error;
    def.host = ledger_host(&book);
    assert_null(holm_generate(&def, &error));
    assert_error(error, code, words);
    assert_int_equal(book.calls, 0);
}

#define REFUSE(change, code, words)                                                                \
    (recipe = preset("mainland", 0), (change),                                                     \
     assert_refused((holm_generate_def){.recipe = &recipe}, HOLM_ERROR_##code, words))

TEST(a_bad_recipe_is_refused_before_any_work) {
    holm_recipe recipe;
    const holm_noise costly = {12, 12, 1e6, 1, 0};
    REFUSE(recipe.hills.amplitude = NAN, ARGUMENT, "hills: amplitude is");
    REFUSE(recipe.ridges.noise.octaves = 13, ARGUMENT, "ridges: noise: octaves is 13");
    REFUSE(recipe.warp.wavelength = 0, ARGUMENT, "needs a wavelength");
    REFUSE(recipe.warp.amplitude = 1e5, LIMIT, "the warp would move");
    REFUSE(recipe.spacing = 1e-300, ARGUMENT, "at least 0.001");
    REFUSE(recipe.spacing = 1e-3, LIMIT, "cells");
    REFUSE(recipe.terraces.height = 1e-9, ARGUMENT, "terraces");
    REFUSE(recipe.biome_count = -1, LIMIT, "count of biomes");
    REFUSE(recipe.biomes[2].cliff = 10, ARGUMENT, "biomes[2]: it uses layer 10");
    REFUSE(recipe.biomes[1].height.low = 1e4, ARGUMENT, "biomes[1]: height: low");
    REFUSE(recipe.biomes[1] = recipe.biomes[0], ARGUMENT, "used twice");
    REFUSE(memset(recipe.biomes[0].growth[1].kind, 'a', HOLM_NAME_SIZE), ARGUMENT, "growth[1]");
    REFUSE((recipe.biomes[6].colour = 1, recipe.biomes[7].colour = 2), ARGUMENT, "another colour");
    REFUSE(recipe.hills = recipe.detail = recipe.mottle = costly, LIMIT, "work for each sample");
    recipe = preset("mountains", 0);
    recipe.level_step = 0.01;
    holm_generate_def def = {.recipe = &recipe, .style = HOLM_STYLE_BLOCKS};
    assert_refused(def, HOLM_ERROR_LIMIT, "raise level_step");
    def.is_endless = true;
    assert_refused(def, HOLM_ERROR_ARGUMENT, "endless terrain is smooth");
    assert_refused((holm_generate_def){.style = HOLM_STYLE_CELLS}, HOLM_ERROR_ARGUMENT, "blocks");
    assert_refused((holm_generate_def){.size = -5}, HOLM_ERROR_ARGUMENT, "make no cell");
    assert_false(holm_preset("moon", 0, &recipe, NULL));
}

TEST(generating_survives_the_failure_of_each_allocation) {
    holm_terrain *terrain = NULL;
    for (long failing = 1; !terrain; failing++) {
        ledger book = {.fail_at = failing};
        terrain = holm_generate(&(holm_generate_def){40, .host = ledger_host(&book)}, NULL);
        assert_int_equal(terrain != NULL, book.calls < failing);
        holm_destroy(terrain);
        assert_int_equal(book.held, 0);
    }
}

TEST(a_saved_terrain_gets_its_recipe_back) {
    holm_recipe recipe = preset("archipelago", 0);
    recipe.origin_x = -50;
    holm_terrain *made = make_from(recipe, 33, UINT64_MAX - 1);
    assert_true(holm_save(made, "made.holm", NULL, NULL));
    holm_terrain *opened = holm_open("made.holm", NULL, NULL);
    assert_true(holm_restore_recipe(opened, NULL));
    uint64_t seed;
    const holm_recipe *kept = holm_recipe_of(opened, &seed);
    assert_true(seed == UINT64_MAX - 1);
    assert_string_equal(kept->biomes[1].growth[0].kind, "pine");
    holm_terrain *again = make_from(*kept, 33, seed);
    assert_true(holm_describe(again).hash == holm_describe(made).hash);
    fill(made, (holm_rect){-70000, 900, SIDE, SIDE}, &whole);
    fill(opened, whole.cells, &part);
    assert_part_of_whole(recipe.layer_count);
    holm_destroy(made);
    holm_destroy(opened);
    holm_destroy(again);
}

static bool restores(holm_terrain *terrain, const uint8_t *bytes, size_t size, holm_error *error) {
    assert_true(holm_put_section(terrain, "holm.recipe", bytes, size, NULL));
    return holm_restore_recipe(terrain, error);
}

TEST(a_damaged_section_is_refused_or_harmless) {
    holm_terrain *terrain = make((holm_generate_def){.size = 257});
    size_t size;
    const void *section = holm_section(terrain, "holm.recipe", &size);
    static uint8_t bytes[sizeof(holm_recipe)];
    memcpy(bytes, section, size);
    holm_error error;
    for (size_t cut = 1; cut <= size + 1; cut++)
        assert_int_equal(restores(terrain, bytes, cut, &error), cut == size);
    for (size_t i = 0; i < size * 8; i++) {
        bytes[i / 8] ^= (uint8_t)(1 << i % 8);
        if (restores(terrain, bytes, size, &error))
            fill(terrain, (holm_rect){i % 3 ? 100 : FAR, 128, 3, 3}, &part);
        else
            assert_int_equal(error.code, i > 0 && i < 32 ? HOLM_ERROR_VERSION : HOLM_ERROR_FORMAT);
        bytes[i / 8] ^= (uint8_t)(1 << i % 8);
    }

    terrain->settings.is_endless = true;
    assert_true(restores(terrain, bytes, size, &error));
    terrain->settings.height_step *= 2;
    assert_false(restores(terrain, bytes, size, &error));
    assert_error(error, HOLM_ERROR_FORMAT, "does not agree");
    terrain->settings.is_endless = false;
    assert_true(restores(terrain, bytes, size, &error));
    holm_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_rectangle_gives_the_bits_of_a_patch_anywhere_and_on_any_cpu),
        cmocka_unit_test(ground_far_out_is_as_detailed_as_at_the_origin_and_is_no_copy_of_it),
        cmocka_unit_test(the_origin_picks_a_part_of_one_world),
        cmocka_unit_test(presets_leave_room_to_dig_and_build),
        cmocka_unit_test(for_any_seed_an_island_ends_in_sea_and_a_mainland_starts_on_land),
        cmocka_unit_test(terraces_and_shores_gather_the_ground_at_their_levels),
        cmocka_unit_test(a_lookup_gives_the_strongest_biome_and_the_colour_that_is_drawn),
        cmocka_unit_test(terrain_with_no_biomes_has_no_weights),
        cmocka_unit_test(blocks_are_the_smooth_ground_in_whole_levels),
        cmocka_unit_test(a_sculptor_makes_landscapes_in_levels),
        cmocka_unit_test(a_bad_recipe_is_refused_before_any_work),
        cmocka_unit_test(generating_survives_the_failure_of_each_allocation),
        cmocka_unit_test(a_saved_terrain_gets_its_recipe_back),
        cmocka_unit_test(a_damaged_section_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
