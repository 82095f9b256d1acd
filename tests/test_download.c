/* Downloads from a server that fails in every way that we know of. */
#include "mock_server.h"

#include <holm/io.h>

/* Two versions of a terrain, of the same size, and one of another size. Likewise as RAW files. */
enum { OLD, NEW, OTHER, VERSIONS, SIDE = 700 };
static buffer files[VERSIONS], raws[VERSIONS];
static uint64_t hashes[VERSIONS];

enum { ATTEMPTS = 3 };
static const holm_area CORNER = {600, 600, 610, 610};

static holm_error error;

static int make_files(void **state) {
    for (int i = 0; i < VERSIONS; i++) {
        int side = i == OTHER ? SIDE - 9 : SIDE;
        scene map = plan_scene((holm_settings){.columns = side, .rows = side, .layer_count = 1},
                               NOISE, 0, 1);
        for (int k = 0; i == NEW && k < side * side; k++)
            map.samples[k] = (uint16_t)(map.samples[k] ^ (k % 1000 == 0));
        build_scene(&map, NULL);
        files[i] = save_to_memory(map.terrain, NULL);
        hashes[i] = holm_describe(map.terrain).hash;
        raws[i] = (buffer){(uint8_t *)map.samples, (size_t)side * (size_t)side * 2};
        map.samples = NULL;
        free_scene(&map);
    }
    assert_int_equal(files[OLD].size, files[NEW].size);
    return enter_scratch_folder(state) || setenv("TMPDIR", ".", true);
}

/* The hash of what arrives, or 0. */
static uint64_t download(mock_server *server, holm_open_def def) {
    server->file = server->file ? server->file : &files[OLD];
    start_server(server, "island.holm?token=secret");
    error = (holm_error){0};
    holm_http_def http = {.timeout = server->replies[0].stalls ? 1 : 0, .attempts = ATTEMPTS};
    holm_terrain *terrain = holm_open_url(server->url, &def, &http, &error);
    stop_server(server);
    assert_int_equal(!terrain, error.code != HOLM_OK);
    assert_null(strstr(error.message, "secret"));
    uint64_t hash = terrain ? holm_describe(terrain).hash : 0;
    double y;
    assert_true(!terrain || holm_height(terrain, 605, 605, &y) == HOLM_HIT);
    holm_destroy(terrain);
    return hash;
}

static const holm_open_def WHOLE = {.host.tasks.threads = 2}, PART = {.area = &CORNER};

TEST(a_whole_file_takes_one_request_and_a_part_only_its_bytes) {
    mock_server whole = {0}, part = {0}, peeked = {.file = &files[OLD]};
    assert_int_equal(download(&whole, WHOLE), hashes[OLD]);
    assert_int_equal(whole.requests, 1);
    assert_int_equal(download(&part, PART), hashes[OLD]);
    assert_int_equal(part.requests, 2);
    assert_true(part.sent < files[OLD].size / 9);
    holm_info info;
    start_server(&peeked, "a");
    assert_true(holm_peek_url(peeked.url, NULL, NULL, &info, NULL));
    stop_server(&peeked);
    assert_int_equal(info.hash, hashes[OLD]);
    assert_int_equal(peeked.sent, 16384);
}

TEST(a_server_may_ignore_ranges_or_give_no_length) {
    for (int i = 0; i < 6; i++) {
        mock_server server = {.replies = {{.ignores_ranges = i % 3 < 2, .is_chunked = i % 3 > 0}}};
        assert_int_equal(download(&server, i < 3 ? WHOLE : PART), hashes[OLD]);
        assert_int_equal(server.requests, i == 5 ? 2 : 1);
    }
}

TEST(a_cut_or_a_stall_is_resumed_where_it_stopped) {
    mock_server cutting = {.replies = {{.cut_after = 200000}}};
    assert_int_equal(download(&cutting, WHOLE), hashes[OLD]);
    assert_true(cutting.requests > ATTEMPTS);
    assert_int_equal(cutting.sent, files[OLD].size);
    const reply troubles[] = {{.stalls = true},
                              {.stalls = true, .cut_after = 9000},
                              {.cut_after = 1},
                              {.cut_after = 5000, .has_no_length = true},
                              {.cut_after = 300000, .is_chunked = true},
                              {.status = 503},
                              {.status = 302, .header = "Location: /there\r\n"}};
    for (size_t i = 0; i < 2 * COUNT_OF(troubles); i++) {
        mock_server server = {.replies = {troubles[i / 2], {.ignores_ranges = i & 1}},
                              .reply_count = 2};
        assert_int_equal(download(&server, WHOLE), hashes[OLD]);
        assert_int_equal(server.requests, 2);
    }
}

TEST(a_failure_names_its_cause_after_a_bounded_number_of_tries) {
    const struct {
        reply how;
        int requests;
        const char *words;
    } cases[] = {
        {{.status = 404}, 1, "island.holm: the server answered 404"},
        {{.status = 403}, 1, "access is refused"},
        {{.status = 500}, 3, "answered 500"},
        {{.stalls = true}, 3, "timed out"},
        {{.cut_after = 10}, 3, "closed"},
        {{.status = 301, .header = "Location: /again\r\n"}, 11, "redirects"},
        {{.status = 301, .header = "Location: file:///island.holm\r\n"}, 1, "other than HTTP"},
        {{.header = "Content-Encoding: gzip\r\n"}, 1, "Content-Encoding"},
        {{.range_shift = 5}, 1, "not asked for"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mock_server server = {.replies = {cases[i].how}};
        assert_int_equal(download(&server, PART), 0);
        assert_error(error, HOLM_ERROR_NETWORK, cases[i].words);
        assert_int_equal(server.requests, cases[i].requests);
    }
    const buffer empty = {files[OLD].bytes, 0}, page = {(uint8_t *)"<html>", 6},
                 half = {files[OLD].bytes, 400000};
    for (int i = 0; i < 6; i++) {
        mock_server server = {.file = i < 2 ? &empty : i < 4 ? &page : &half};
        assert_int_equal(download(&server, i & 1 ? PART : WHOLE), 0);
        assert_error(error, HOLM_ERROR_FORMAT,
                     i < 2   ? "empty"
                     : i < 4 ? "not a .holm"
                             : "cut short");
    }
}

TEST(a_file_that_changes_is_fetched_afresh_whatever_the_server_says) {
    for (int i = 0; i < 8; i++) {
        int version = i & 1 ? NEW : OTHER;
        const char *tag = i & 2 ? "\"unchanged\"" : NULL;
        mock_server server = {
            .replies = {{.cut_after = 90000, .tag = tag}, {&files[version], .tag = tag}},
            .reply_count = 2};
        assert_int_equal(download(&server, i & 4 ? PART : WHOLE), hashes[version]);
    }
}

TEST(a_download_reports_progress_and_can_be_cancelled_while_it_stalls) {
    for (int i = 0; i < 3; i++) {
        int patience = 2;
        mock_server server = {.replies = {{.stalls = i == 0, .status = i == 1 ? 500 : 0}}};
        assert_int_equal(download(&server, (holm_open_def){.progress = {count_down, &patience}}),
                         0);
        assert_error(error, HOLM_ERROR_CANCELLED, "cancelled");
        assert_int_equal(server.requests, 1);
    }
}

static bool imports_as(mock_server *server, const buffer *raw, uint64_t memory_limit) {
    static uint16_t samples[SIDE * SIDE];
    server->file = &raws[OLD];
    start_server(server, "maps/hills.r16?v=2");
    holm_import_def def = {.byte_order = HOLM_LITTLE_ENDIAN,
                           .http.attempts = ATTEMPTS,
                           .host.memory_limit = memory_limit};
    holm_terrain *terrain = holm_import(server->url, &def, NULL, &error);
    stop_server(server);
    assert_int_equal(count_files(), 0);
    bool ok = terrain && holm_read_samples(terrain, (holm_rect){0, 0, SIDE, SIDE}, samples, NULL) &&
              !memcmp(samples, raw->bytes, raw->size);
    holm_destroy(terrain);
    return ok;
}

TEST(a_heightmap_is_resumed_only_if_the_server_vouches_for_it) {
    mock_server vouching = {.replies = {{.cut_after = 400000}}};
    assert_true(imports_as(&vouching, &raws[OLD], 0));
    assert_int_equal(vouching.sent, raws[OLD].size);
    mock_server dating = {.replies = {{.header = "Date: Mon, 04 Jan 2027 10:00:00 GMT\r\n"
                                                 "Last-Modified: Sun, 03 Jan 2027 10:00:00 GMT\r\n",
                                       .cut_after = 400000,
                                       .has_no_tag = true}}};
    assert_true(imports_as(&dating, &raws[OLD], 0));
    const char *just_written = "Date: Mon, 04 Jan 2027 10:00:00 GMT\r\n"
                               "Last-Modified: Mon, 04 Jan 2027 10:00:00 GMT\r\n";
    const reply kinds[] = {
        {0}, {.has_no_tag = true}, {.tag = "W/\"weak\""}, {.tag = "\"1\"", .header = just_written}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        mock_server server = {.replies = {kinds[i], kinds[i]}, .reply_count = 2};
        server.replies[0].cut_after = 400000;
        server.replies[1].file = &raws[NEW];
        assert_true(imports_as(&server, &raws[NEW], 0));
    }
    assert_false(imports_as(&(mock_server){0}, NULL, 500000));
    assert_error(error, HOLM_ERROR_MEMORY_LIMIT, "/maps/hills.r16: this needs");
    assert_false(imports_as(&(mock_server){.replies = {{.file = &(buffer){raws[OLD].bytes, 1000}}}},
                            NULL, 0));
    assert_error(error, HOLM_ERROR_AMBIGUOUS, "/maps/hills.r16: 1000 bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_file_takes_one_request_and_a_part_only_its_bytes),
        cmocka_unit_test(a_server_may_ignore_ranges_or_give_no_length),
        cmocka_unit_test(a_cut_or_a_stall_is_resumed_where_it_stopped),
        cmocka_unit_test(a_failure_names_its_cause_after_a_bounded_number_of_tries),
        cmocka_unit_test(a_file_that_changes_is_fetched_afresh_whatever_the_server_says),
        cmocka_unit_test(a_download_reports_progress_and_can_be_cancelled_while_it_stalls),
        cmocka_unit_test(a_heightmap_is_resumed_only_if_the_server_vouches_for_it),
    };
    return cmocka_run_group_tests(tests, make_files, leave_scratch_folder);
}
