/* The patch store in a temporary file. */
#include "support.h"

#include <holm/io.h>

enum { SIDE = 20, LARGEST = 3000 };

static void fill(uint8_t *bytes, size_t size, uint64_t seed) {
    rng random = {seed};
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)next_random(&random);
}

TEST(it_gives_back_what_was_last_saved_and_leaves_nothing) {
    ledger book = {0};
    holm_host host = ledger_host(&book);
    holm_patch_store store;
    assert_true(holm_open_patch_file(".", &host, &store, NULL));
    size_t sizes[SIDE * SIDE] = {0};
    uint8_t bytes[LARGEST], expected[LARGEST];
    rng random = {1};
    for (int turn = 0; turn < 5000; turn++) {
        int i = random_below(&random, SIDE * SIDE), column = i % SIDE - 9, row = i / SIDE - 9;
        assert_int_equal(store.load(store.context, column, row, bytes, sizes[i]), sizes[i] > 0);
        fill(expected, sizes[i], sizes[i] + (size_t)i);
        assert_memory_equal(bytes, expected, sizes[i]);
        sizes[i] = 1 + (size_t)random_below(&random, LARGEST);
        fill(bytes, sizes[i], sizes[i] + (size_t)i);
        assert_true(store.save(store.context, column, row, bytes, sizes[i]));
    }
    assert_int_equal(count_files(), 0);
    assert_true(holm_close_patch_file(&store, NULL));
    assert_true(holm_close_patch_file(&store, NULL));
    assert_int_equal(book.held, 0);
}

TEST(closing_tells_why_it_failed) {
    holm_patch_store store;
    holm_error error;
    assert_true(holm_open_patch_file("missing", NULL, &store, NULL));
    assert_false(store.save(store.context, 0, 0, "a", 1));
    assert_false(holm_close_patch_file(&store, &error));
    assert_error(error, HOLM_ERROR_IO, "missing: cannot make a temporary file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_back_what_was_last_saved_and_leaves_nothing),
        cmocka_unit_test(closing_tells_why_it_failed),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
