/* Files that are cut, altered, or altered and then given correct checksums again. */
#include "support.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* From docs/file-format.md. */
enum {
    VERSION_AT = 8,
    BODY_SIZE_AT = 12,
    FILE_SIZE_AT = 16,
    BODY_CHECKSUM_AT = 24,
    CHECKSUM_AT = 32,
    BODY_AT = 40
};
enum {
    COLUMNS_AT = BODY_AT + 11,
    ENTRY_SIZE = 38,
    SIZE_IN_ENTRY = 8,
    SPAN_IN_ENTRY = 12,
    HASH_IN_ENTRY = 22,
    CHECKSUM_IN_ENTRY = 30
};

enum { PATCHES = 2, SECTION_SIZE = 4 };

static scene small_scene(relief kind) {
    scene map =
        plan_scene((holm_settings){.columns = 290, .rows = 7, .layer_count = 3}, kind, 0.02, 4);
    build_scene(&map, NULL);
    assert_true(holm_set_section(map.terrain, "spawn", "here", SECTION_SIZE, NULL));
    return map;
}

static size_t get32(const uint8_t *at) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static void put64(uint8_t *at, uint64_t value) {
    memcpy(at, &value, sizeof value);
}

static size_t header_size(buffer file) {
    return BODY_AT + get32(file.bytes + BODY_SIZE_AT);
}

static uint8_t *entry(buffer file, size_t header, size_t patch) {
    return file.bytes + header - (PATCHES - patch) * ENTRY_SIZE;
}

static void repair_checksums(buffer file, size_t header, size_t sections) {
    for (size_t patch = 0, at = header + sections; patch < PATCHES; patch++) {
        size_t size = get32(entry(file, header, patch) + SIZE_IN_ENTRY);
        if (size > file.size - at)
            break;
        put64(entry(file, header, patch) + CHECKSUM_IN_ENTRY, XXH3_64bits(file.bytes + at, size));
        at += size;
    }
    put64(file.bytes + BODY_CHECKSUM_AT, XXH3_64bits(file.bytes + BODY_AT, header - BODY_AT));
    put64(file.bytes + CHECKSUM_AT, XXH3_64bits(file.bytes, CHECKSUM_AT));
}

static void assert_refused(const uint8_t *bytes, size_t size, holm_error_code code,
                           const char *words) {
    holm_error error;
    assert_null(holm_open_memory(bytes, size, NULL, &error));
    assert_error(error, code, words);
}

TEST(a_file_cut_or_lengthened_anywhere_is_refused) {
    scene map = small_scene(HILLS);
    buffer file = save_to_memory(map.terrain, NULL);
    for (size_t size = 0; size < file.size; size++)
        assert_refused(file.bytes, size, HOLM_ERROR_FORMAT, size ? "cut short" : "empty");
    uint8_t *longer = calloc(file.size + 1, 1);
    assert_refused(memcpy(longer, file.bytes, file.size), file.size + 1, HOLM_ERROR_FORMAT,
                   "past its end");
    free(longer);
    free(file.bytes);
    free_scene(&map);
}

TEST(every_byte_is_under_a_checksum) {
    scene map = small_scene(HILLS);
    buffer file = save_to_memory(map.terrain, NULL);
    for (size_t at = 0; at < file.size; at++) {
        file.bytes[at] ^= (uint8_t)(1 << at % 8);
        assert_refused(file.bytes, file.size, HOLM_ERROR_FORMAT,
                       at < VERSION_AT ? "not a .holm" : "checksum");
        file.bytes[at] ^= (uint8_t)(1 << at % 8);
    }
    free(file.bytes);
    free_scene(&map);
}

TEST(a_newer_version_is_named) {
    scene map = small_scene(FLAT);
    buffer file = save_to_memory(map.terrain, NULL);
    file.bytes[VERSION_AT] = 2;
    repair_checksums(file, header_size(file), SECTION_SIZE);
    assert_refused(file.bytes, file.size, HOLM_ERROR_VERSION, "version 2, newer");
    free(file.bytes);
    free_scene(&map);
}

/* A change may leave the content alone, as in a layer that is not used. It never gives other
 * ground. */
TEST(with_checksums_repaired_a_change_still_gives_no_wrong_height) {
    const relief kinds[] = {HILLS, COAST, TERRACES, NOISE};
    rng random = {8};
    int decoded = 0;
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        scene map = small_scene(kinds[k]);
        buffer file = save_to_memory(map.terrain, NULL), copy = {malloc(file.size), file.size};
        for (size_t at = VERSION_AT + 4; at < file.size; at += at < 1000 ? 1 : 3) {
            memcpy(copy.bytes, file.bytes, file.size);
            int run = random_below(&random, 3) ? 1 : 1 + random_below(&random, 200),
                style = random_below(&random, 4);
            for (size_t i = at; i < at + (size_t)run && i < file.size; i++)
                copy.bytes[i] = style == 0   ? 0
                                : style == 1 ? UINT8_MAX
                                             : (uint8_t)next_random(&random);
            repair_checksums(copy, header_size(file), SECTION_SIZE);
            holm_error error;
            holm_terrain *opened = holm_open_memory(
                copy.bytes, copy.size, &(holm_open_def){.host.baseline_cpu = at % 2}, &error);
            if (opened)
                assert_holds_scene(opened, &map);
            else
                assert_true(error.code == HOLM_ERROR_FORMAT || error.code == HOLM_ERROR_LIMIT);
            decoded += !opened && strstr(error.message, "does not decode");
            holm_destroy(opened);
        }
        free(copy.bytes);
        free(file.bytes);
        free_scene(&map);
    }
    assert_true(decoded > 5000);
}

TEST(an_index_that_lies_about_a_span_is_refused) {
    scene map = small_scene(HILLS);
    buffer file = save_to_memory(map.terrain, NULL);
    entry(file, header_size(file), 1)[SPAN_IN_ENTRY]++;
    repair_checksums(file, header_size(file), SECTION_SIZE);
    assert_refused(file.bytes, file.size, HOLM_ERROR_FORMAT, "column 256, row 0 is damaged");
    free(file.bytes);
    free_scene(&map);
}

/* Of a file that is all grass, with no sections. */
static void repair_content_hash(buffer file, size_t header) {
    uint64_t sum = 0;
    for (size_t patch = 0; patch < PATCHES; patch++) {
        const uint8_t *at = entry(file, header, patch);
        sum +=
            XXH3_64bits_withSeed(at + HASH_IN_ENTRY, 8, get32(at) | (uint64_t)get32(at + 4) << 32);
    }
    uint8_t layer[] = "colour..\5grass";
    put64(layer, holm_default_layer(0).colour);
    put64(file.bytes + BODY_AT,
          XXH3_64bits_withSeed(layer, sizeof layer - 1,
                               XXH3_64bits_withSeed(file.bytes + BODY_AT + 8, 75, sum)));
}

static void splice_two_levels(int columns, int rows) {
    buffer files[2];
    for (int i = 0; i < 2; i++) {
        scene map = plan_scene((holm_settings){.columns = columns, .rows = rows}, FLAT, 0, 1);
        for (int at = 0; at < columns * rows; at++)
            map.samples[at] = (uint16_t)i;
        build_scene(&map, NULL);
        files[i] = save_to_memory(map.terrain, NULL);
        free_scene(&map);
    }
    size_t header = header_size(files[0]), last = get32(entry(files[1], header, 1) + SIZE_IN_ENTRY);
    memcpy(entry(files[0], header, 1), entry(files[1], header, 1), ENTRY_SIZE);
    memcpy(files[0].bytes + files[0].size - last, files[1].bytes + files[1].size - last, last);
    repair_content_hash(files[0], header);
    repair_checksums(files[0], header, 0);
    assert_refused(files[0].bytes, files[0].size, HOLM_ERROR_FORMAT, "does not meet");
    free(files[0].bytes);
    free(files[1].bytes);
}

TEST(patches_that_do_not_meet_are_refused) {
    splice_two_levels(290, 7);
    splice_two_levels(7, 290);
}

TEST(a_small_file_that_claims_a_huge_terrain_costs_little) {
    scene map = small_scene(FLAT);
    buffer file = save_to_memory(map.terrain, NULL);
    put64(file.bytes + COLUMNS_AT, (uint64_t)HOLM_MAX_SIDE << 32 | HOLM_MAX_SIDE);
    repair_checksums(file, header_size(file), SECTION_SIZE);
    ledger book = {0};
    holm_error error;
    assert_null(holm_open_memory(file.bytes, file.size,
                                 &(holm_open_def){.host = ledger_host(&book)}, &error));
    assert_error(error, HOLM_ERROR_FORMAT, "does not fit");
    assert_true(book.most_held < 10000);
    free(file.bytes);
    free_scene(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_or_lengthened_anywhere_is_refused),
        cmocka_unit_test(every_byte_is_under_a_checksum),
        cmocka_unit_test(a_newer_version_is_named),
        cmocka_unit_test(with_checksums_repaired_a_change_still_gives_no_wrong_height),
        cmocka_unit_test(an_index_that_lies_about_a_span_is_refused),
        cmocka_unit_test(patches_that_do_not_meet_are_refused),
        cmocka_unit_test(a_small_file_that_claims_a_huge_terrain_costs_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
