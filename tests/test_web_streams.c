/* A terrain with a cache, on a server that is slow, fails or gets another file. */
#include "mock_server.h"

#include <holm/io.h>
#include <time.h>

/* Two versions of a terrain, of the same size, and one of another size. */
enum { OLD, NEW, OTHER, VERSIONS, SIDE = 769, PATCHES = 9 };
static buffer files[VERSIONS];
static scene truth;

static const holm_viewer EVERYWHERE = {384, 384, 600};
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
        if (i == OLD)
            truth = map;
        else
            free_scene(&map);
    }
    assert_int_equal(files[OLD].size, files[NEW].size);
    return enter_scratch_folder(state);
}

/* The URL that it is given does not outlive the call. */
static holm_terrain *open_from(mock_server *server, holm_open_def def) {
    server->file = server->file ? server->file : &files[OLD];
    start_server(server, "island.holm?token=secret");
    def.cache = def.cache ? def.cache : &(holm_cache_def){0};
    char *url = strdup(server->url);
    holm_terrain *terrain =
        holm_open_url(url, &def, &(holm_http_def){.timeout = 100, .attempts = 1}, &error);
    free(url);
    return terrain;
}

static void finish(mock_server *server, holm_terrain *terrain) {
    holm_destroy(terrain);
    stop_server(server);
}

/* Gives how many updates failed. */
static int update_until_loaded(holm_terrain *terrain) {
    int failures = 0;
    assert_true(holm_set_viewer(terrain, 1, EVERYWHERE, NULL));
    for (int i = 0; i < 60000 && holm_describe_cache(terrain).resident < PATCHES; i++) {
        failures += !holm_update(terrain, 0.001, &error);
        nanosleep(&(struct timespec){0, 1000000}, NULL);
    }
    assert_holds_scene(terrain, &truth);
    return failures;
}

static void assert_corner_is_not_loaded(const holm_terrain *terrain) {
    double y;
    assert_int_equal(holm_height(terrain, 605, 605, &y), HOLM_NOT_LOADED);
}

TEST(a_patch_or_a_run_of_them_takes_one_request) {
    ledger book = {0};
    mock_server server = {0};
    holm_terrain *terrain = open_from(&server, (holm_open_def){.host = ledger_host(&book)});
    assert_corner_is_not_loaded(terrain);
    assert_true(holm_load_area(terrain, (holm_area){300, 600, 600, 610}, NULL));
    assert_int_equal(server.requests, 2);
    assert_int_equal(update_until_loaded(terrain), 0);
    assert_int_equal(server.requests, PATCHES);
    assert_true(server.sent <= files[OLD].size + 16384);
    finish(&server, terrain);
    assert_int_equal(book.held, 0);
}

TEST(an_update_does_not_wait_for_a_server_that_stalls) {
    mock_server server = {.replies = {{0}, {.stalls = true}}, .reply_count = 2};
    holm_terrain *terrain = open_from(&server, (holm_open_def){0});
    time_t start = time(NULL);
    assert_true(holm_set_viewer(terrain, 1, EVERYWHERE, NULL));
    while (server.requests < 2)
        assert_true(holm_update(terrain, 0.001, NULL));
    assert_true(holm_update(terrain, 100, NULL));
    assert_int_equal(holm_describe_cache(terrain).waiting, PATCHES);
    finish(&server, terrain);
    assert_true(time(NULL) - start < 50);
}

TEST(a_failure_is_explained_and_the_patch_comes_later) {
    for (int waits = 0; waits < 2; waits++) {
        mock_server server = {.replies = {{0}, {.status = 503}, {.status = 503}, {0}},
                              .reply_count = 4};
        holm_terrain *terrain = open_from(&server, (holm_open_def){.host.tasks.threads = 3});
        if (waits) {
            assert_false(holm_load_area(terrain, CORNER, &error));
            assert_corner_is_not_loaded(terrain);
        }
        assert_true(update_until_loaded(terrain) > 0);
        assert_error(error, HOLM_ERROR_NETWORK, "island.holm: the server answered 503");
        assert_null(strstr(error.message, "secret"));
        finish(&server, terrain);
    }
}

TEST(a_replaced_file_gives_an_error_and_no_ground) {
    for (int i = 0; i < 4; i++) {
        int version = i & 1 ? NEW : OTHER;
        const char *tag = i & 2 ? "\"unchanged\"" : NULL;
        mock_server server = {.replies = {{.tag = tag}, {&files[version], .tag = tag}},
                              .reply_count = 2};
        holm_terrain *terrain = open_from(&server, (holm_open_def){0});
        for (int again = 0; again < 2; again++) {
            assert_false(holm_load_area(terrain, CORNER, &error));
            if (tag && version == NEW)
                assert_error(error, HOLM_ERROR_FORMAT, "checksum");
            else
                assert_error(error, HOLM_ERROR_CONFLICT, "island.holm: the file has been replaced");
            assert_corner_is_not_loaded(terrain);
        }
        finish(&server, terrain);
    }
}

TEST(the_same_file_under_another_tag_is_accepted) {
    mock_server server = {.replies = {{.tag = "\"a\""}, {.tag = "\"b\""}}, .reply_count = 2};
    holm_terrain *terrain = open_from(&server, (holm_open_def){0});
    assert_int_equal(update_until_loaded(terrain), 0);
    finish(&server, terrain);
}

TEST(a_server_without_ranges_sends_the_file_once) {
    for (int i = 0; i < 2; i++) {
        mock_server server = {.replies = {{.ignores_ranges = true, .is_chunked = i}}};
        holm_terrain *terrain = open_from(&server, (holm_open_def){0});
        assert_int_equal(update_until_loaded(terrain), 0);
        assert_int_equal(server.requests, 1);
        finish(&server, terrain);
    }
}

static void *save_snapshot(void *snapshot) {
    buffer saved = save_to_memory(snapshot, NULL);
    bool is_same =
        saved.size == files[OLD].size && !memcmp(saved.bytes, files[OLD].bytes, saved.size);
    free(saved.bytes);
    holm_destroy(snapshot);
    return is_same ? files : NULL;
}

TEST(snapshots_read_on_other_threads_and_outlive_the_terrain) {
    mock_server server = {0};
    holm_terrain *terrain = open_from(&server, (holm_open_def){0});
    holm_terrain *last = holm_snapshot(terrain, NULL);
    pthread_t threads[2];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(
            pthread_create(&threads[i], NULL, save_snapshot, holm_snapshot(terrain, NULL)), 0);
    assert_int_equal(update_until_loaded(terrain), 0);
    holm_destroy(terrain);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *outcome;
        pthread_join(threads[i], &outcome);
        assert_non_null(outcome);
    }
    assert_non_null(save_snapshot(last));
    stop_server(&server);
}

TEST(the_edits_of_an_endless_terrain_take_few_requests) {
    enum { EDITS = 200, WIDTH = 16 };
    holm_terrain *world = holm_generate(&(holm_generate_def){.is_endless = true}, NULL);
    for (int i = 0; i < EDITS; i++)
        assert_true(holm_write_samples(world, (holm_rect){256 * i + 9, 9, WIDTH, WIDTH},
                                       truth.samples, NULL));
    buffer file = save_to_memory(world, NULL);
    mock_server server = {.file = &file};
    holm_terrain *terrain = open_from(&server, (holm_open_def){0});
    assert_int_equal(holm_describe(terrain).hash, holm_describe(world).hash);
    assert_true(file.size > 65536 && server.requests < 8);
    finish(&server, terrain);
    holm_destroy(world);
    free(file.bytes);
}

TEST(any_allocation_may_fail) {
    for (long fail_at = 1, calls = 1; fail_at <= calls; fail_at++) {
        ledger book = {.fail_at = fail_at};
        mock_server server = {0};
        holm_terrain *terrain = open_from(&server, (holm_open_def){.host = ledger_host(&book)});
        if (terrain && holm_set_viewer(terrain, 1, (holm_viewer){605, 605, 1}, NULL)) {
            while (!holm_describe_cache(terrain).resident)
                holm_update(terrain, 0, NULL);
        }
        finish(&server, terrain);
        assert_int_equal(book.held, 0);
        calls = book.calls + (book.calls >= fail_at);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_patch_or_a_run_of_them_takes_one_request),
        cmocka_unit_test(an_update_does_not_wait_for_a_server_that_stalls),
        cmocka_unit_test(a_failure_is_explained_and_the_patch_comes_later),
        cmocka_unit_test(a_replaced_file_gives_an_error_and_no_ground),
        cmocka_unit_test(the_same_file_under_another_tag_is_accepted),
        cmocka_unit_test(a_server_without_ranges_sends_the_file_once),
        cmocka_unit_test(snapshots_read_on_other_threads_and_outlive_the_terrain),
        cmocka_unit_test(the_edits_of_an_endless_terrain_take_few_requests),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, make_files, leave_scratch_folder);
}
