#include "reference_reader.h"
#include "support.h"

TEST(a_reader_written_from_the_manual_reads_every_scene) {
    int methods[4] = {0};
    for (int number = 0; number < 77; number++) {
        scene map = styled_scene(number % 4 ? HOLM_STYLE_SMOOTH : HOLM_STYLE_BLOCKS, number, NULL);
        assert_true(holm_set_section(map.terrain, "spawn", "here", 4, NULL));
        assert_true(holm_set_section(map.terrain, "author", &number, (size_t)number % 4, NULL));
        buffer file = save_to_memory(map.terrain, NULL);
        scene read = read_by_the_book(file, methods);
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
