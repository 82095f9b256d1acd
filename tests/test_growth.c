/* The batches in which the tool draws objects. No device is needed. */
#include "../cli/display/growth.h"
#include "support.h"

/* One part for each, large enough to see from anywhere near. */
static const holm_scatter_rules RULES = {1, 1, {{1, {{.name = "bush"}}, 0.02, .scale = {20, 20}}}};

/* On a map that many metres across. */
static size_t count_shown(growth *plants, holm_point eye, double across) {
    static holm_gl_batch batches[GROWTH_TILES];
    holm_camera camera;
    size_t count, parts = 0;
    assert_true(holm_make_camera(&(holm_camera_def){eye,
                                                    {eye.x, 0, eye.z},
                                                    .map_height = across,
                                                    .far_distance = 500,
                                                    .width = 600,
                                                    .height = 600},
                                 &camera, NULL));
    assert_true(show_growth(plants, &camera, 2000, batches, &count, NULL));
    for (size_t i = 0; i < count; i++)
        parts += batches[i].count;
    return parts;
}

static size_t count_listed(const holm_scatter *scatter, holm_area area, holm_object *first) {
    size_t count;
    assert_true(holm_list_objects(scatter, area, first, 1, &count, NULL));
    return count;
}

TEST(what_is_drawn_follows_edits_and_harvests) {
    holm_terrain *flat =
        holm_create(&(holm_terrain_def){.settings = {.columns = 900, .rows = 700}}, NULL);
    assert_true(holm_keep_scatter_rules(flat, &RULES, NULL));
    holm_editor *editor = holm_create_editor(flat, NULL, NULL);
    holm_scatter *scatter = holm_create_scatter(flat, NULL, NULL);
    growth *plants = create_growth(flat, scatter, NULL);
    const holm_point eye = {-50, 80, 300};
    const holm_area whole = {0, 0, 900, 700};
    holm_object first;
    size_t all = count_listed(scatter, whole, &first);
    assert_int_equal(count_shown(plants, eye, 2000), all);
    assert_true(holm_remove_objects(editor, &first.id, 1, NULL, NULL));
    assert_int_equal(count_shown(plants, eye, 2000), all - 1);
    assert_true(holm_apply_brush(editor, &(holm_brush){HOLM_CLEAR_GROWTH, 512, 512, .radius = 60},
                                 NULL, NULL));
    assert_int_equal(count_shown(plants, eye, 2000), count_listed(scatter, whole, &first));
    assert_true(holm_undo(editor, NULL, NULL) && holm_undo(editor, NULL, NULL));
    assert_int_equal(count_shown(plants, eye, 2000), all);
    assert_int_equal(count_shown(plants, eye, 1e6), 0);
    assert_int_equal(count_shown(plants, (holm_point){-900, 80, 0}, 100), 0);
    destroy_growth(plants);
    holm_destroy_scatter(scatter);
    holm_destroy_editor(editor);
    holm_destroy(flat);
}

TEST(endless_terrain_shows_objects_on_the_loaded_ground_near_the_camera) {
    holm_terrain *world = holm_generate(
        &(holm_generate_def){.recipe = &(holm_recipe){.headroom = 1}, .is_endless = true}, NULL);
    holm_scatter *scatter = holm_create_scatter(world, &RULES, NULL);
    growth *plants = create_growth(world, scatter, NULL);
    holm_object first;
    for (int patch = 0; patch > -40000; patch -= 19999) {
        double x = 256.0 * patch;
        holm_point eye = {x, 50, 0};
        assert_int_equal(count_shown(plants, eye, 2000), 0);
        assert_true(holm_load_area(world, (holm_area){x + 9, 9, x + 99, 99}, NULL));
        assert_int_equal(count_shown(plants, eye, 2000),
                         count_listed(scatter, (holm_area){x, 0, x + 256, 256}, &first));
    }
    destroy_growth(plants);
    holm_destroy_scatter(scatter);
    holm_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_drawn_follows_edits_and_harvests),
        cmocka_unit_test(endless_terrain_shows_objects_on_the_loaded_ground_near_the_camera),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
