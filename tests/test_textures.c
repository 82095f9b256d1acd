/* Normal, weight and hole maps, their mips and their compression, and painting. */
#include "block_decoder.h"
#include "support.h"

#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

typedef struct {
    holm_texture layout;
    uint8_t *bytes;
} texture;

static texture make_texture(const holm_terrain *terrain, holm_texture_def def) {
    texture made;
    assert_true(holm_make_texture(terrain, &def, &made.layout, NULL, NULL));
    made.bytes = memset(malloc(made.layout.size), 0xa5, made.layout.size);
    assert_true(holm_make_texture(terrain, &def, &made.layout, made.bytes, NULL));
    return made;
}

static const uint8_t *pair_at(const texture *made, int mip, int x, int y) {
    return made->bytes + made->layout.mips[mip].offset +
           2 * (size_t)(y * made->layout.mips[mip].width + x);
}

static void check_normal(const scene *map, int x, int z, const uint8_t *texel) {
    holm_point a = scene_vertex(map, x, z), b = scene_vertex(map, x + 1, z);
    holm_point c = scene_vertex(map, x, z + 1), d = scene_vertex(map, x + 1, z + 1);
    double along_x = (b.y - a.y + d.y - c.y) / 2 / map->settings.spacing_x;
    double along_z = (c.y - a.y + d.y - b.y) / 2 / map->settings.spacing_z;
    double length = sqrt(1 + along_x * along_x + along_z * along_z);
    assert_near(texel[0], 128 - 127 * along_x / length, 0.501);
    assert_near(texel[1], 128 - 127 * along_z / length, 0.501);
}

TEST(each_texel_is_its_cell_and_the_padding_repeats_the_edge) {
    for (int number = 0; number < 33; number++) {
        scene map = random_scene(number, NULL);
        int columns = map.settings.columns - 1, rows = map.settings.rows - 1;
        int count = map.settings.layer_count, layer = number % count;
        texture normals = make_texture(map.terrain, (holm_texture_def){.format = HOLM_RG8});
        texture weights = make_texture(
            map.terrain, (holm_texture_def){HOLM_MAP_WEIGHTS, HOLM_RG8, {layer, -1}, {0}, 1});
        texture holes =
            make_texture(map.terrain, (holm_texture_def){HOLM_MAP_HOLES, HOLM_BC4, {0}, {0}, 1});
        int width = normals.layout.mips[0].width, height = normals.layout.mips[0].height;
        assert_int_equal(width, (columns + 3) / 4 * 4);
        assert_int_equal(height, (rows + 3) / 4 * 4);
        for (int i = 0; i < width * height; i++) {
            int x = i % width, y = i / width;
            int column = x < columns ? x : columns - 1, row = y < rows ? y : rows - 1;
            check_normal(&map, column, row, pair_at(&normals, 0, x, y));
            assert_int_equal(pair_at(&weights, 0, x, y)[0],
                             map.weights[(row * columns + column) * count + layer]);
            assert_int_equal(pair_at(&weights, 0, x, y)[1], 0);
            assert_exactly(decode_texel(holes.bytes, width, 1, x, y, 0),
                           scene_has_ground(&map, column, row) ? 0 : 255);
        }
        free(normals.bytes);
        free(weights.bytes);
        free(holes.bytes);
        free_scene(&map);
    }
}

static double mean_of_square(const texture *made, int mip, int x, int y) {
    int side = 1 << mip, width = made->layout.mips[0].width, height = made->layout.mips[0].height;
    double sum = 0, count = 0;
    for (int row = y * side; row < (y + 1) * side && row < height; row++) {
        for (int column = x * side; column < (x + 1) * side && column < width; column++, count++)
            sum += pair_at(made, 0, column, row)[1];
    }
    return sum / count;
}

TEST(mips_are_means_down_to_one_texel_and_compress_as_they_would_alone) {
    const int sizes[][2] = {{513, 513}, {701, 9}, {2, 2}, {130, 1025}};
    for (size_t n = 0; n < COUNT_OF(sizes); n++) {
        scene map = plan_scene(
            (holm_settings){.columns = sizes[n][0], .rows = sizes[n][1], .layer_count = 1}, HILLS,
            0, n);
        build_scene(&map, &(holm_host){.tasks.threads = 3});
        texture plain = make_texture(map.terrain, (holm_texture_def){.format = HOLM_RG8});
        texture packed = make_texture(map.terrain, (holm_texture_def){.format = HOLM_BC5});
        int last = plain.layout.mip_count - 1;
        assert_int_equal(plain.layout.mips[last].size, 2);
        assert_int_equal(packed.layout.mips[last].offset + 16, packed.layout.size);
        for (int mip = 0; mip <= last; mip++) {
            int width = plain.layout.mips[mip].width, height = plain.layout.mips[mip].height;
            bool is_whole = height << mip <= plain.layout.mips[0].height || n == 1;
            is_whole &= width << mip <= plain.layout.mips[0].width;
            for (int i = 0; is_whole && i < width * height; i++) {
                int x = i % width, y = i / width;
                assert_near(pair_at(&plain, mip, x, y)[1], mean_of_square(&plain, mip, x, y), 1.5);
            }
            uint8_t *alone = malloc(packed.layout.mips[mip].size);
            assert_true(holm_compress_texels(pair_at(&plain, mip, 0, 0), width, height, HOLM_BC5,
                                             alone, NULL, NULL));
            assert_memory_equal(alone, packed.bytes + packed.layout.mips[mip].offset,
                                packed.layout.mips[mip].size);
            free(alone);
        }
        free(plain.bytes);
        free(packed.bytes);
        free_scene(&map);
    }
}

TEST(an_aligned_part_has_the_bytes_of_the_whole) {
    scene map =
        plan_scene((holm_settings){.columns = 600, .rows = 530, .layer_count = 3}, HILLS, 0, 1);
    build_scene(&map, NULL);
    holm_texture_def def = {HOLM_MAP_WEIGHTS, HOLM_BC5, {2, 0}, {0, 0, 768, 768}, 4};
    texture whole = make_texture(map.terrain, def);
    def.cells = (holm_rect){224, 480, 416, 96};
    texture part = make_texture(map.terrain, def);
    for (int mip = 0; mip < 4; mip++) {
        size_t pitch = 768 * 4 >> mip, size = 416 * 4 >> mip;
        for (size_t row = 0; row < 24u >> mip; row++)
            assert_memory_equal(part.bytes + part.layout.mips[mip].offset + row * size,
                                whole.bytes + whole.layout.mips[mip].offset +
                                    ((120u >> mip) + row) * pitch + (224 * 4 >> mip),
                                size);
    }
    free(whole.bytes);
    free(part.bytes);
    free_scene(&map);
}

static double squared_error(const uint8_t *block, const uint8_t *texels) {
    double sum = 0;
    for (int i = 0; i < 16; i++)
        sum += pow(decode_texel(block, 4, 1, i % 4, i / 4, 0) - texels[i], 2);
    return sum;
}

TEST(blocks_are_exact_when_narrow_and_closer_than_stb_dxts) {
    rng random = {6};
    for (int range = 0; range <= 255; range++) {
        double ours = 0, theirs = 0;
        for (int i = 0; i < 300; i++) {
            uint8_t texels[16], block[8];
            int low = i % 3 ? random_below(&random, 256 - range) : i % 2 * (255 - range);
            for (int k = 0; k < 16; k++)
                texels[k] = (uint8_t)(low + random_below(&random, range + 1));
            assert_true(holm_compress_texels(texels, 4, 4, HOLM_BC4, block, NULL, NULL));
            ours += squared_error(block, texels);
            stb_compress_bc4_block(block, texels);
            theirs += squared_error(block, texels);
        }
        assert_true(range <= 7 ? ours == 0 : ours <= theirs);
    }
}

TEST(a_wrong_texture_is_refused) {
    scene map = random_scene(2, NULL);
    holm_texture layout;
    holm_error error;
    const struct {
        holm_texture_def def;
        const char *words;
    } cases[] = {{{.format = HOLM_BC4}, "normals need"},
                 {{.map = HOLM_MAP_WEIGHTS, .layers = {0, 16}}, "no layer 16"},
                 {{.cells = {17, 0, 4, 4}}, "not a cell"},
                 {{.cells = {0, 0, INT32_MAX, 4}}, "texels a side"},
                 {{.mip_count = 6}, "from 1 to 5 mips"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(holm_make_texture(map.terrain, &cases[i].def, &layout, NULL, &error));
        assert_error(error, HOLM_ERROR_ARGUMENT, cases[i].words);
    }
    free_scene(&map);
}

static double smooth_inside(holm_band band, double value) {
    double t = fmin(fmax(fmin(value - band.low, band.high - value) / band.blend + 0.5, 0), 1);
    return t * t * (3 - 2 * t);
}

TEST(paint_follows_its_rules_and_equals_the_same_weights_written) {
    scene map = plan_scene(
        (holm_settings){.columns = 300, .rows = 70, .spacing_z = 2, .layer_count = 5}, HILLS, 0, 2);
    build_scene(&map, NULL);
    holm_info info = holm_describe(map.terrain);
    holm_band high = {(info.height_min + info.height_max) / 2, INFINITY, 5, 0};
    holm_band steep = {0.3, 0.6, 0.2, 0};
    holm_paint_def def = {{{.layer = 4, .height = high}, {.layer = 2, .slope = steep}}, 2};
    assert_true(holm_paint(map.terrain, &def, NULL));
    assert_true(holm_read_weights(map.terrain, (holm_rect){0, 0, 299, 69}, map.weights, NULL));
    for (int i = 0; i < 299 * 69; i++) {
        int x = i % 299, z = i / 299;
        double a = scene_vertex(&map, x, z).y, b = scene_vertex(&map, x + 1, z).y;
        double c = scene_vertex(&map, x, z + 1).y, d = scene_vertex(&map, x + 1, z + 1).y;
        double top = smooth_inside(steep, hypot((b - a + d - c) / 2, (c - a + d - b) / 4));
        const uint8_t *weights = map.weights + (ptrdiff_t)5 * i;
        assert_near(weights[2], 255 * top, 0.6);
        assert_near(weights[4], 255 * (1 - top) * smooth_inside(high, (a + b + c + d) / 4), 1.1);
        assert_int_equal(weights[0] + weights[2] + weights[4], 255);
    }
    info = holm_describe(map.terrain);
    assert_int_equal(info.used_layers, 1 | 4 | 16);
    holm_destroy(map.terrain);
    build_scene(&map, NULL);
    assert_int_equal(holm_describe(map.terrain).hash, info.hash);
    free_scene(&map);
}

TEST(an_island_gets_four_layers_or_stays_as_it_was) {
    ledger book = {0};
    holm_terrain *island =
        holm_generate(&(holm_generate_def){.size = 513, .host = ledger_host(&book)}, NULL);
    uint64_t bare = holm_describe(island).hash;
    holm_error error;
    assert_false(holm_paint(island, &(holm_paint_def){{{.slope = {2, 1, 0, 0}}}, 1}, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "rule 0");
    for (long nth = 1; (book.fail_at = book.calls + nth), !holm_paint(island, NULL, &error);
         nth++) {
        assert_error(error, HOLM_ERROR_MEMORY, "out of memory");
        assert_int_equal(holm_describe(island).hash, bare);
    }
    assert_int_equal(holm_describe(island).used_layers, 1 | 2 | 8 | 32);
    holm_surface shore;
    assert_int_equal(holm_surface_at(island, 1, 1, &shore), HOLM_HIT);
    assert_int_equal(shore.material, 1);
    holm_destroy(island);
    assert_int_equal(book.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_texel_is_its_cell_and_the_padding_repeats_the_edge),
        cmocka_unit_test(mips_are_means_down_to_one_texel_and_compress_as_they_would_alone),
        cmocka_unit_test(an_aligned_part_has_the_bytes_of_the_whole),
        cmocka_unit_test(blocks_are_exact_when_narrow_and_closer_than_stb_dxts),
        cmocka_unit_test(a_wrong_texture_is_refused),
        cmocka_unit_test(paint_follows_its_rules_and_equals_the_same_weights_written),
        cmocka_unit_test(an_island_gets_four_layers_or_stays_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
