#include "support.h"

TEST(negative_positions_round_down) {
    holm_tiling metre = {1, false};
    assert_int_equal(holm_tile_index(metre, -0.5), -1);
    assert_int_equal(holm_tile_index(metre, -1), -1);
    assert_int_equal(holm_tile_index(metre, -0.0), 0);
    assert_int_equal(holm_tile_index(metre, -1e-300), -1);
    assert_exactly(holm_world_to_local(metre, -1, -0.25), 0.75);
}

TEST(centred_tiles_own_their_low_border) {
    holm_tiling tiles = {100, true};
    const double positions[] = {-150, -50.1, -50, -25, 0, 49.9, 50};
    const int indices[] = {-1, -1, 0, 0, 0, 0, 1};
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        assert_int_equal(holm_tile_index(tiles, positions[i]), indices[i]);
    assert_exactly(holm_world_to_local(tiles, 1, 50), -50);
    assert_exactly(holm_local_to_world(tiles, -2, 50), -150);
}

TEST(borders_are_exact_for_any_size) {
    rng random = {1};
    for (int i = 0; i < 100000; i++) {
        holm_tiling tiles = {i % 4 ? random_between(&random, 0.001, 1000) : 0.1, i % 3 == 0};
        int index = random_below(&random, 1 << (1 + i % 30)) - (1 << i % 30);
        double start = holm_tile_start(tiles, index);
        assert_int_equal(holm_tile_index(tiles, start), index);
        assert_int_equal(holm_tile_index(tiles, nextafter(start, -INFINITY)), index - 1);
    }
}

TEST(absurd_positions_saturate) {
    holm_tiling tiles = {1, false};
    assert_int_equal(holm_tile_index(tiles, 1e300), INT32_MAX);
    assert_int_equal(holm_tile_index(tiles, -INFINITY), INT32_MIN);
    assert_int_equal(holm_tile_index(tiles, NAN), INT32_MIN);
    assert_int_equal(holm_grid_sample(tiles, 5, NAN), 0);
    assert_int_equal(holm_grid_sample(tiles, 5, 1e300), 4);
}

TEST(odd_and_even_grids_span_the_tile) {
    holm_tiling tiles = {100, true};
    assert_exactly(holm_grid_position(tiles, 65, 32), 0);
    assert_exactly(holm_grid_position(tiles, 2, 1), 50);
    assert_int_equal(holm_grid_sample(tiles, 64, -0.001), 31);
    assert_int_equal(holm_grid_sample(tiles, 64, 0), 32);
    for (int resolution = 2; resolution < 140; resolution++) {
        tiles = (holm_tiling){resolution % 3 ? 100 : 0.3, resolution % 4 < 2};
        assert_exactly(holm_grid_position(tiles, resolution, resolution - 1),
                       holm_tile_start(tiles, 1));
        assert_near(holm_grid_position(tiles, resolution, 0), holm_tile_start(tiles, 0), 1e-14);
        for (int sample = 0; sample < resolution; sample++) {
            double local = holm_grid_position(tiles, resolution, sample), fraction;
            bool last = sample == resolution - 1;
            assert_int_equal(holm_grid_sample(tiles, resolution, local), sample);
            assert_int_equal(holm_grid_cell(tiles, resolution, local, &fraction), sample - last);
            assert_exactly(fraction, last);
            if (sample)
                assert_int_equal(
                    holm_grid_cell(tiles, resolution, nextafter(local, -INFINITY), NULL),
                    sample - 1);
        }
    }
}

TEST(keys_go_both_ways) {
    const int32_t values[] = {INT32_MIN, -1, 0, 1, INT32_MAX};
    for (size_t i = 0; i < 25; i++) {
        holm_tile tile = {values[i % 5], values[i / 5]};
        holm_tile back = holm_tile_from_key(holm_tile_key(tile));
        assert_same_bits(back, tile);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(negative_positions_round_down),
        cmocka_unit_test(centred_tiles_own_their_low_border),
        cmocka_unit_test(borders_are_exact_for_any_size),
        cmocka_unit_test(absurd_positions_saturate),
        cmocka_unit_test(odd_and_even_grids_span_the_tile),
        cmocka_unit_test(keys_go_both_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
