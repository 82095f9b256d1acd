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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_written_from_the_manual_reads_every_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
