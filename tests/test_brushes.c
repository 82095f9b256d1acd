/* What each brush and road does, against its formula. */
#include "edits.h"
#include "support.h"

static const double STEP = 1.0 / 128;

typedef struct {
    holm_terrain *terrain;
    holm_editor *editor;
} bench;

/* A plane that rises along x, with a patch corner at (256, 256). */
static bench open_bench(holm_style style, double slope, const holm_editor_def *def) {
    enum { SIDE = 320 };
    static float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        heights[i] = (float)(i % SIDE * slope);
    holm_terrain *terrain =
        holm_create(&(holm_terrain_def){.settings = {style, SIDE, SIDE, .height_step = STEP},
                                        .heights = heights},
                    NULL);
    return (bench){terrain, holm_create_editor(terrain, def, NULL)};
}

static void close_bench(bench work) {
    holm_destroy_editor(work.editor);
    holm_destroy(work.terrain);
}

static double height(bench work, double x, double z) {
    double y = NAN;
    holm_height(work.terrain, x, z, &y);
    return y;
}

static holm_edit_result apply(bench work, holm_brush brush) {
    holm_edit_result result;
    holm_error error;
    if (!holm_apply_brush(work.editor, &brush, &result, &error))
        fail_msg("%s", error.message);
    return result;
}

static int weight(bench work, int column, int row, int layer) {
    uint8_t weights[7];
    assert_true(holm_read_weights(work.terrain, (holm_rect){column, row, 1, 1}, weights, NULL));
    return weights[layer];
}

static double expected_cover(holm_brush brush, double x, double z) {
    double angle = atan2(brush.forward_x, brush.forward_z);
    x -= brush.x, z -= brush.z;
    double distance = brush.is_square ? fmax(fabs(x * cos(angle) - z * sin(angle)),
                                             fabs(x * sin(angle) + z * cos(angle)))
                                      : hypot(x, z);
    if (brush.falloff == HOLM_FALLOFF_NONE)
        return distance <= brush.radius;
    double out = fmin(fmax(distance / brush.radius - brush.core, 0) / (1 - brush.core), 1);
    return brush.falloff == HOLM_FALLOFF_LINEAR ? 1 - out : 1 - out * out * (3 - 2 * out);
}

TEST(a_brush_across_a_patch_corner_follows_its_falloff_and_stops_at_its_radius) {
    for (int number = 0; number < 48; number++) {
        holm_style style = (holm_style)(number % 2);
        bench work = open_bench(style, 0, NULL);
        holm_brush brush = {(holm_brush_kind)(number / 2 % 2),
                            254.3,
                            257.1,
                            9.7,
                            number / 4 % 2,
                            number % 5,
                            1,
                            (holm_falloff)(number / 8 % 3),
                            number < 24 ? 0 : 0.4,
                            .amount = 3};
        assert_false(apply(work, brush).is_clamped);
        for (int i = 0; i < 40 * 40; i++) {
            int column = 236 + i % 40, row = 236 + i / 40;
            double x = column + (int)style * 0.5, z = row + (int)style * 0.5,
                   cover = expected_cover(brush, x, z);
            assert_near(height(work, x, z), (brush.kind == HOLM_RAISE ? 3 : -3) * cover,
                        cover > 0 ? STEP * 0.501 : 0);
        }
        close_bench(work);
    }
}

TEST(flatten_set_and_smooth_go_towards_their_aims) {
    bench work = open_bench(HOLM_STYLE_SMOOTH, 0.25, NULL);
    assert_null(apply(work, (holm_brush){HOLM_SMOOTH, 0, 0, 500, .core = 0.9}).delta);
    apply(work, (holm_brush){HOLM_FLATTEN, 100, 100, 10, .core = 0.5});
    assert_exactly(height(work, 104, 98), 25);
    assert_exactly(height(work, 110, 100), 27.5);
    apply(work, (holm_brush){HOLM_SET_HEIGHT, 200, 100, 10, .strength = 0.25, .height = 10});
    assert_exactly(height(work, 200, 100), 40);

    assert_true(holm_begin_stroke(work.editor, NULL));
    apply(work, (holm_brush){HOLM_FLATTEN, 20, 20, 5, .core = 1});
    apply(work, (holm_brush){HOLM_FLATTEN, 40, 20, 5, .core = 1});
    assert_true(holm_end_stroke(work.editor, NULL, NULL));
    assert_exactly(height(work, 40, 20), 5);

    apply(work, (holm_brush){HOLM_RAISE, 256, 256, 0.5, .amount = 9});
    apply(work, (holm_brush){HOLM_SMOOTH, 256, 256, 6, .core = 1});
    assert_exactly(height(work, 256, 256), 65);
    assert_exactly(height(work, 255, 257), 64.75);
    assert_exactly(height(work, 258, 256), 64.5);
    close_bench(work);
}

TEST(noise_is_seeded_and_about_as_large_as_asked) {
    uint64_t hashes[3];
    for (uint32_t i = 0; i < 3; i++) {
        bench work = open_bench(HOLM_STYLE_SMOOTH, 0, NULL);
        apply(work, (holm_brush){HOLM_NOISE, 160, 160, 150, .core = 0.9, .amount = 4,
                                 .wavelength = 12, .seed = i / 2});
        holm_info info = holm_describe(work.terrain);
        assert_near(info.height_max, 4.5, 2);
        assert_near(info.height_min, -4.5, 2);
        hashes[i] = info.hash;
        close_bench(work);
    }
    assert_true(hashes[0] == hashes[1] && hashes[1] != hashes[2]);
}

TEST(a_stamp_lies_as_its_image_does_and_turns) {
    const float pixels[] = {0, 0.5f, 1, 0, 0, 0};
    bench work = open_bench(HOLM_STYLE_SMOOTH, 0, NULL);
    holm_brush stamp = {HOLM_STAMP,  50,
                        50,          10,
                        true,        .falloff = HOLM_FALLOFF_NONE,
                        .amount = 8, .stamp = {pixels, 3, 2}};
    apply(work, stamp);
    assert_exactly(height(work, 60, 40), 8);
    assert_exactly(height(work, 55, 50), 3);
    assert_exactly(height(work, 61, 40) + height(work, 60, 60) + height(work, 40, 40), 0);
    stamp.x = 150;
    stamp.forward_x = 1;
    apply(work, stamp);
    assert_exactly(height(work, 140, 40), 8);
    close_bench(work);
}

TEST(paint_blends_on_smooth_ground_and_takes_whole_blocks) {
    bench smooth = open_bench(HOLM_STYLE_SMOOTH, 0, NULL),
          blocks = open_bench(HOLM_STYLE_BLOCKS, 0, NULL);
    holm_brush dirt = {HOLM_PAINT, 255.5, 255.5, 5, .layer = 4}, sand = dirt;
    sand.layer = 1;
    sand.strength = 0.4;
    apply(smooth, dirt);
    apply(smooth, sand);
    apply(blocks, sand);
    for (int i = 0; i < 256; i++) {
        int column = 248 + i % 16, row = 248 + i / 16;
        double cover = expected_cover(dirt, column + 0.5, row + 0.5);
        assert_near(weight(smooth, column, row, 1), 255 * 0.4 * cover, 0.501);
        assert_near(weight(smooth, column, row, 4), 255 * cover * (1 - 0.4 * cover), 1.5);
        assert_int_equal(weight(blocks, column, row, 1),
                         hypot(column - 255, row - 255) <= 5 ? 255 : 0);
    }
    dirt.kind = HOLM_CUT_HOLES;
    apply(blocks, dirt);
    assert_true(isnan(height(blocks, 258.5, 259.5)) && height(blocks, 259.5, 259.5) == 0);
    dirt.kind = HOLM_FILL_HOLES;
    apply(blocks, dirt);
    sand.layer = 0;
    apply(blocks, sand);
    assert_false(holm_describe(blocks.terrain).has_holes);
    assert_int_equal(holm_describe(blocks.terrain).used_layers, 1);
    close_bench(smooth);
    close_bench(blocks);
}

static bench hold(holm_style style, holm_brush brush, int frames, double drag) {
    bench work = open_bench(style, 0, NULL);
    double start = brush.x;
    for (int frame = 0; frame <= frames; frame++) {
        brush.x = start + drag * frame / frames;
        assert_true(holm_hold_brush(work.editor, &brush, frame ? 1.0 / frames : 0, NULL, NULL));
    }
    assert_true(holm_end_stroke(work.editor, NULL, NULL));
    assert_int_equal(holm_describe_history(work.editor).undos, 1);
    return work;
}

TEST(a_held_brush_makes_the_same_hill_at_any_frame_rate) {
    const holm_brush brushes[] = {{HOLM_RAISE, 256, 256, .radius = 0},
                                  {HOLM_LOWER, 250, 256, 12, .amount = 0.05},
                                  {HOLM_SET_HEIGHT, 256, 256, 12, .height = 20},
                                  {HOLM_PAINT, 256, 256, 12, .strength = 0.3, .layer = 2}};
    for (int number = 0; number < 16; number++) {
        holm_style style = (holm_style)(number % 2);
        holm_brush brush = brushes[number / 2 % 4];
        double drag = number < 8 || brush.kind > HOLM_LOWER ? 0 : 5;
        bench slow = hold(style, brush, 30, drag), fast = hold(style, brush, 240, drag);
        for (int i = 0; i < 40 * 40; i++) {
            int column = 236 + i % 40, row = 236 + i / 40;
            assert_near(height(slow, column, row), height(fast, column, row), STEP);
            assert_near(weight(slow, column, row, 2), weight(fast, column, row, 2), 1);
        }
        if (number == 0) {
            assert_near(height(fast, 256, 256), 2.4, STEP / 2);
            assert_near(height(fast, 257, 256), 2.4 * 7 / 27, STEP / 2);
            assert_exactly(height(fast, 258, 256), 0);
        }
        if (number == 4)
            assert_near(height(fast, 256, 256), 20 * (1 - exp(-4)), STEP);
        close_bench(slow);
        close_bench(fast);
    }
}

TEST(a_fast_drag_leaves_an_even_ridge) {
    bench work =
        hold(HOLM_STYLE_SMOOTH, (holm_brush){HOLM_RAISE, 100, 50, 4, .amount = 50}, 3, 100);
    for (int x = 105; x < 195; x++) /* the falloff's integral along a line is the radius */
        assert_near(height(work, x, 50), 50 * 4.0 / 100, 0.02);
    close_bench(work);
}

static bench open_plain(int columns, int rows) {
    holm_terrain *terrain = holm_create(
        &(holm_terrain_def){.settings = {.columns = columns, .rows = rows, .height_step = STEP}},
        NULL);
    return (bench){terrain, holm_create_editor(terrain, NULL, NULL)};
}

static void drag(bench work, holm_brush brush, double x, double z, int frames) {
    holm_brush from = brush;
    for (int frame = 0; frame <= frames; frame++) {
        brush.x = from.x + (x - from.x) * frame / frames;
        brush.z = from.z + (z - from.z) * frame / frames;
        assert_true(holm_hold_brush(work.editor, &brush, frame ? 1.0 / frames : 0, NULL, NULL));
    }
}

TEST(a_drag_of_any_length_leaves_the_same_ridge_at_any_frame_rate) {
    for (int frames = 1; frames <= 240; frames *= 240) {
        for (int i = 0; i < 3; i++) {
            double beyond = (const double[]){0, 1e5, 1e9}[i];
            bench work = open_plain(1025, 33);
            drag(work, (holm_brush){HOLM_RAISE, -beyond, 10, .amount = 1000 + 2 * beyond},
                 1000 + beyond, 10, frames);
            for (int x = 2; x < 998; x++)
                assert_near(height(work, x, 10), 1.5, STEP);
            close_bench(work);
        }
    }
}

TEST(a_slanting_drag_takes_only_the_patches_on_its_way) {
    bench work = open_plain(2049, 2049), slow = open_plain(2049, 2049);
    uint64_t memory = holm_describe(work.terrain).memory;
    holm_brush brush = {HOLM_RAISE, 2040, 10, 4, true, 1, 2, .amount = 900};
    drag(work, brush, 10, 2040, 1);
    assert_true(holm_describe(work.terrain).memory - memory < 12 << 20);
    drag(slow, brush, 10, 2040, 500);
    for (int i = 0; i < 2000 * 17; i++) {
        int x = 20 + i / 17, z = 2050 - x + i % 17 - 8;
        assert_near(height(work, x, z), height(slow, x, z), 2 * STEP);
    }
    close_bench(work);
    close_bench(slow);
}

TEST(an_absurd_drag_ends) {
    const double radii[] = {1e-30, 1e-3, 2, 1e29}, ends[] = {1e-9, 300, 1e15, 2e29};
    for (int i = 0; i < 32; i++) {
        bench work = open_plain(320, 320);
        double end = ends[i / 4 % 4], slant = i < 16 ? 0 : end;
        drag(work, (holm_brush){HOLM_RAISE, 256 - end, 256 - slant, radii[i % 4], .amount = 9},
             256 + end, 256 + slant, 1);
        close_bench(work);
    }
}

TEST(a_wrong_brush_is_refused_and_changes_nothing) {
    bench work = open_bench(HOLM_STYLE_SMOOTH, 0, NULL);
    uint64_t revision = holm_revision(work.terrain);
    const float pixels[] = {0, NAN};
    const struct {
        holm_brush brush;
        const char *words;
    } wrong[] = {{{HOLM_RAISE, 5, 5, 0, .amount = 1}, "radius"},
                 {{HOLM_RAISE, 5, 5, INFINITY, .amount = 1}, "radius"},
                 {{HOLM_RAISE, NAN, 5, 2, .amount = 1}, "place"},
                 {{HOLM_RAISE, 5, 5, 2, .amount = NAN}, "amount"},
                 {{HOLM_SMOOTH, 5, 5, 2, .strength = NAN}, "strength"},
                 {{HOLM_SMOOTH, 5, 5, 2, .strength = 2}, "strength"},
                 {{HOLM_SMOOTH, 5, 5, 2, .core = -1}, "core"},
                 {{HOLM_PAINT, 5, 5, 2, .layer = 7}, "no layer 7"},
                 {{HOLM_STAMP, 5, 5, 2, .amount = 1}, "image"},
                 {{HOLM_STAMP, 5, 5, 2, .stamp = {pixels, 2, 1}}, "not finite"},
                 {{(holm_brush_kind)99, 5, 5, 2, .amount = 1}, "unknown"}};
    holm_error error;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(holm_apply_brush(work.editor, &wrong[i].brush, NULL, &error));
        assert_error(error, HOLM_ERROR_ARGUMENT, wrong[i].words);
    }
    assert_false(holm_hold_brush(work.editor, &(holm_brush){.x = 5}, NAN, NULL, NULL));
    assert_false(holm_apply_brush(work.editor, NULL, NULL, NULL) || holm_undo(NULL, NULL, NULL));
    assert_null(apply(work, (holm_brush){HOLM_RAISE, -1e20, 5, 9, .amount = 1}).delta);
    assert_int_equal(holm_revision(work.terrain), revision);
    assert_true(apply(work, (holm_brush){HOLM_RAISE, 5, 5, 1e29, .amount = 1e29}).is_clamped);
    close_bench(work);
}

TEST(an_edit_needs_its_patches_loaded) {
    bench whole = open_bench(HOLM_STYLE_SMOOTH, 0, NULL);
    buffer file = save_to_memory(whole.terrain, NULL);
    holm_terrain *part = holm_open_memory(file.bytes, file.size,
                                          &(holm_open_def){.area = &(holm_area){0, 0, 9, 9}}, NULL);
    bench work = {part, holm_create_editor(part, NULL, NULL)};
    holm_error error;
    assert_false(holm_apply_brush(work.editor, &(holm_brush){HOLM_RAISE, 250, 9, 9, .amount = 1},
                                  NULL, &error));
    assert_error(error, HOLM_ERROR_NOT_LOADED, "column 256");
    assert_exactly(height(work, 250, 9), 0);
    holm_edit_result near = apply(whole, (holm_brush){HOLM_RAISE, 50, 9, 9, .amount = 1});
    assert_true(holm_apply_delta(part, near.delta, near.delta_size, NULL, NULL));
    assert_int_equal(hash_of(part), hash_of(whole.terrain));
    free(file.bytes);
    close_bench(work);
    close_bench(whole);
}

TEST(heights_are_clamped_until_a_rerange_makes_room) {
    bench work = open_bench(HOLM_STYLE_SMOOTH, 0.25, NULL);
    holm_brush tower = {HOLM_SET_HEIGHT, 9, 9, 2, .height = 400};
    assert_true(apply(work, tower).is_clamped);
    assert_exactly(height(work, 9, 9), 256 - STEP);
    holm_edit_result result;
    assert_true(holm_rerange(work.editor, 0, 100, &result, NULL));
    assert_null(result.delta);
    assert_true(holm_rerange(work.editor, 0, 400, &result, NULL));
    assert_exactly(result.rounding, 0);
    assert_true(result.delta_size < 600);
    assert_exactly(height(work, 301, 7), 75.25);
    assert_false(apply(work, tower).is_clamped);
    assert_exactly(height(work, 9, 9), 400);

    uint64_t hash = hash_of(work.terrain);
    assert_true(holm_rerange(work.editor, -3000, 0, &result, NULL));
    assert_near(result.rounding, 3400.0 / 65535 / 2, 0.003);
    for (int x = 20; x < 319; x++)
        assert_near(height(work, x, 7), x * 0.25, result.rounding + 1e-12);
    assert_true(holm_undo(work.editor, NULL, NULL));
    assert_int_equal(hash_of(work.terrain), hash);
    assert_false(holm_rerange(work.editor, 0, NAN, NULL, NULL) ||
                 holm_rerange(work.editor, 0, 1e300, NULL, NULL));
    close_bench(work);

    work = open_bench(HOLM_STYLE_SMOOTH, 0.25, &(holm_editor_def){.lowest = 5, .highest = 20});
    assert_true(
        apply(work, (holm_brush){HOLM_LOWER, 20, 9, 30, .core = 1, .amount = 3}).is_clamped);
    assert_exactly(height(work, 8, 9), 2);
    assert_exactly(height(work, 24, 9), 5);
    assert_exactly(height(work, 40, 9), 7);
    close_bench(work);
}

TEST(a_graded_road_is_level_across_and_meets_the_hillside) {
    for (holm_style style = HOLM_STYLE_SMOOTH; style <= HOLM_STYLE_BLOCKS; style++) {
        bench work = open_bench(style, 0.5, NULL);
        double half = (int)style * 0.5;
        const holm_point points[] = {{256 + half, 120, 200 + half}, {256 + half, 130, 300 + half}};
        holm_road road = {HOLM_GRADED, points, 2, true, 6, 8, .is_painted = true, .layer = 4};
        assert_true(holm_lay_road(work.editor, &road, NULL, NULL));
        for (int z = 215; z < 290; z++) {
            for (int aside = -14; aside <= 14; aside++) {
                double out = fmin(fmax(abs(aside) - 3, 0) / 8, 1),
                       share = 1 - out * out * (3 - 2 * out);
                double line = 120 + (z - 200) * 0.1, hill = (256 + aside) * 0.5;
                assert_near(height(work, 256 + aside + half, z + half),
                            hill + (line - hill) * share,
                            out == 1   ? 0
                            : out == 0 ? STEP
                                       : 0.1);
            }
            assert_int_equal(weight(work, 254, z, 4), 255);
            assert_int_equal(weight(work, 251, z, 4) + weight(work, 260, z, 4), 0);
        }
        close_bench(work);
    }
}

TEST(a_road_goes_through_its_points_with_no_cliff_inside_a_bend) {
    bench work = open_bench(HOLM_STYLE_SMOOTH, 0.2, NULL);
    const holm_point points[] = {{100, 0, 100}, {104, 0, 200}, {112, 0, 206},
                                 {112, 0, 206}, {122, 0, 200}, {126, 0, 100}};
    assert_true(holm_lay_road(
        work.editor, &(holm_road){HOLM_GRADED, points, 6, false, 4, .blend = 20}, NULL, NULL));
    for (int i = 0; i < 6; i++)
        assert_near(height(work, points[i].x, points[i].z), points[i].x * 0.2, 2 * STEP);
    for (int i = 0; i < 160 * 160; i++) { /* the legs differ by up to 5 m */
        int x = 60 + i % 160, z = 70 + i / 160;
        assert_near(height(work, x + 1, z), height(work, x, z), 1);
        assert_near(height(work, x, z + 1), height(work, x, z), 1);
    }
    holm_error error;
    assert_false(holm_lay_road(
        work.editor, &(holm_road){HOLM_GRADED, points + 2, 2, false, .width = 4}, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "two points");
    const holm_point wrong[] = {{0, 0, 0}, {0, 0, NAN}, {1e12, 0, 0}, {0, 0, 0}};
    for (int i = 0; i < 4; i += 2)
        assert_false(holm_lay_road(
            work.editor, &(holm_road){HOLM_GRADED, wrong + i, 2, false, .width = 4}, NULL, NULL));
    close_bench(work);
}

TEST(points_along_a_straight_line_add_nothing_to_a_road) {
    enum { MANY = 20001 };
    static holm_point points[MANY];
    for (int i = 0; i < MANY; i++)
        points[i] = (holm_point){100 + i * 0.005, 5 + i * 0.001, 160};
    const holm_point ends[] = {points[0], points[MANY - 1]};
    bench few = open_plain(320, 320), many = open_plain(320, 320);
    assert_true(holm_lay_road(few.editor, &(holm_road){HOLM_GRADED, ends, 2, true, .width = 80},
                              NULL, NULL));
    assert_true(holm_lay_road(
        many.editor, &(holm_road){HOLM_GRADED, points, MANY, true, .width = 80}, NULL, NULL));
    assert_int_equal(hash_of(many.terrain), hash_of(few.terrain));
    close_bench(few);
    close_bench(many);
}

TEST(a_river_only_digs_and_runs_downhill) {
    bench work = open_bench(HOLM_STYLE_SMOOTH, 0.1, NULL);
    apply(work, (holm_brush){HOLM_RAISE, 150, 50, 20, .amount = 9});
    scene before = rebuilt_scene(work.terrain);
    const holm_point points[] = {{280, 0, 50}, {270, 0, 50}, {100, 0, 50}, {20, 0, 50}};
    assert_true(holm_lay_road(
        work.editor, &(holm_road){HOLM_CARVED, points, 4, false, 8, .depth = 3}, NULL, NULL));
    scene after = rebuilt_scene(work.terrain);
    for (int i = 0; i < 320 * 320; i++)
        assert_true(after.samples[i] <= before.samples[i]);
    for (int x = 20; x <= 280; x++) {
        assert_near(height(work, x, 50), x * 0.1 - 3, 2 * STEP);
        assert_near(height(work, x, 52), x * 0.1 - 2.25, 2 * STEP);
    }
    free_scene(&before);
    free_scene(&after);
    close_bench(work);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_brush_across_a_patch_corner_follows_its_falloff_and_stops_at_its_radius),
        cmocka_unit_test(flatten_set_and_smooth_go_towards_their_aims),
        cmocka_unit_test(noise_is_seeded_and_about_as_large_as_asked),
        cmocka_unit_test(a_stamp_lies_as_its_image_does_and_turns),
        cmocka_unit_test(paint_blends_on_smooth_ground_and_takes_whole_blocks),
        cmocka_unit_test(a_held_brush_makes_the_same_hill_at_any_frame_rate),
        cmocka_unit_test(a_fast_drag_leaves_an_even_ridge),
        cmocka_unit_test(a_drag_of_any_length_leaves_the_same_ridge_at_any_frame_rate),
        cmocka_unit_test(a_slanting_drag_takes_only_the_patches_on_its_way),
        cmocka_unit_test(an_absurd_drag_ends),
        cmocka_unit_test(points_along_a_straight_line_add_nothing_to_a_road),
        cmocka_unit_test(a_wrong_brush_is_refused_and_changes_nothing),
        cmocka_unit_test(an_edit_needs_its_patches_loaded),
        cmocka_unit_test(heights_are_clamped_until_a_rerange_makes_room),
        cmocka_unit_test(a_graded_road_is_level_across_and_meets_the_hillside),
        cmocka_unit_test(a_road_goes_through_its_points_with_no_cliff_inside_a_bend),
        cmocka_unit_test(a_river_only_digs_and_runs_downhill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
