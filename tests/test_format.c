#include "edits.h"
#include "reference_reader.h"
#include "support.h"

TEST(a_reader_written_from_the_manual_reads_every_scene) {
    int methods[4] = {0};
    for (int number = 0; number < 77; number++) {
        scene map = styled_scene(number % 4 ? HOLM_STYLE_SMOOTH : HOLM_STYLE_BLOCKS, number, NULL);
        assert_true(holm_set_section(map.terrain, "spawn", "here", 4, NULL));
        assert_true(holm_set_section(map.terrain, "author", &number, (size_t)number % 4, NULL));
        holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
        rng random = {(uint64_t)number};
        for (int i = 0; i < number % 3 * 2; i++) {
            holm_brush brush = random_brush(map.terrain, &random);
            brush.kind = HOLM_CLEAR_GROWTH;
            assert_true(holm_apply_brush(editor, &brush, NULL, NULL) &&
                        random_marks(editor, map.terrain, &random, NULL, NULL));
        }
        holm_destroy_editor(editor);
        holm_rect cells = scene_cells(&map);
        size_t count = (size_t)cells.columns * (size_t)cells.rows;
        uint8_t *cleared = calloc(2, count);
        buffer file = save_to_memory(map.terrain, NULL);
        scene read = read_by_the_book(file, cleared, methods);
        assert_true(holm_read_cleared(map.terrain, cells, cleared + count, NULL));
        assert_memory_equal(cleared, cleared + count, count);
        free(cleared);
        assert_holds_scene(map.terrain, &read);
        assert_exactly(read.settings.spacing_z, map.settings.spacing_z);
        assert_exactly(read.settings.origin_z, map.settings.origin_z);
        assert_exactly(read.settings.height_offset, map.settings.height_offset);
        free(file.bytes);
        free_scene(&read);
        free_scene(&map);
    }
    for (int method = 0; method < 4; method++)
        assert_true(methods[method] >= 5);
}

static int compare_file_of(holm_terrain *terrain) {
    buffer file = save_to_memory(terrain, NULL);
    int compared = compare_by_the_book(file, terrain);
    free(file.bytes);
    holm_destroy(terrain);
    return compared;
}

TEST(it_reads_cell_maps_and_the_edits_of_endless_terrain) {
    assert_int_equal(compare_file_of(random_cell_map(4, NULL)), 6);
    holm_terrain *world = holm_generate(&(holm_generate_def){.is_endless = true}, NULL);
    holm_editor *editor = holm_create_editor(world, NULL, NULL);
    holm_road road = {
        HOLM_CARVED, (holm_point[]){{-40, 0, -300}, {30, 0, 20}}, 2, .width = 5, .is_painted = true,
        .layer = 2};
    assert_true(holm_lay_road(editor, &road, NULL, NULL));
    assert_true(holm_apply_brush(editor, &(holm_brush){HOLM_CUT_HOLES, .radius = 9}, NULL, NULL));
    holm_destroy_editor(editor);
    assert_true(compare_file_of(world) > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_written_from_the_manual_reads_every_scene),
        cmocka_unit_test(it_reads_cell_maps_and_the_edits_of_endless_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
