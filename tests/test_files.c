#include "support.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(every_scene_comes_back_whole) {
    for (int number = 0; number < 91; number++) {
        holm_host host = {.tasks.threads = 1 + number % 3, .baseline_cpu = number % 2};
        scene map = random_scene(number, &host);
        assert_true(holm_set_section(map.terrain, "spawn", &number, sizeof number, NULL));
        holm_error error;
        buffer file = save_to_memory(map.terrain, &error);
        host.baseline_cpu = number % 4 < 2;
        holm_terrain *opened =
            holm_open_memory(file.bytes, file.size, &(holm_open_def){.host = host}, &error);
        assert_holds_scene(opened, &map);
        holm_info before = holm_describe(map.terrain), after = holm_describe(opened);
        assert_int_equal(after.hash, before.hash);
        assert_int_equal(after.memory, before.memory);
        assert_same_bits(after.settings.layers, before.settings.layers);
        assert_memory_equal(holm_section(opened, "spawn", NULL), &number, sizeof number);
        holm_destroy(opened);
        free(file.bytes);
        free_scene(&map);
    }
}

/* Errors of every size in every context, down to the rarest tokens. */
TEST(spikes_on_every_roughness_come_back) {
    for (int bits = 0; bits <= 16; bits++) {
        scene map = plan_scene((holm_settings){.columns = 257, .rows = 257}, FLAT, 0, 1);
        rng random = {(uint64_t)bits};
        for (int i = 0; i < 257 * 257; i++)
            map.samples[i] = (uint16_t)random_below(
                &random, 1 << (random_below(&random, 300) ? bits : random_below(&random, 17)));
        build_scene(&map, NULL);
        buffer file = save_to_memory(map.terrain, NULL);
        holm_terrain *opened = holm_open_memory(file.bytes, file.size, NULL, NULL);
        assert_holds_scene(opened, &map);
        assert_true(file.size < 257 * 257 * 2 + 300);
        holm_destroy(opened);
        free(file.bytes);
        free_scene(&map);
    }
}

static size_t size_on_disk(relief kind, int divisor) {
    scene map = plan_scene((holm_settings){.columns = 257, .rows = 257}, kind, 0, 1);
    for (int i = 0; i < 257 * 257; i++)
        map.samples[i] = (uint16_t)(map.samples[i] / divisor);
    build_scene(&map, NULL);
    buffer file = save_to_memory(map.terrain, NULL);
    free(file.bytes);
    free_scene(&map);
    return file.size;
}

TEST(what_is_flat_or_shares_a_factor_costs_little) {
    assert_true(size_on_disk(FLAT, 1) < 200);
    assert_int_equal(size_on_disk(EIGHT_BIT, 1), size_on_disk(EIGHT_BIT, 257));
    assert_true(size_on_disk(COAST, 1) < size_on_disk(HILLS, 1) * 3 / 4); /* a third is sea */
    assert_true(size_on_disk(TERRACES, 1) < 257 * 257 / 16);
}

typedef struct {
    buffer file;
    uint64_t next, bytes_read;
    int calls, fail_at;
} counting_reader;

static bool read_counted(void *context, uint64_t offset, void *into, size_t size) {
    counting_reader *reader = context;
    assert_true(offset >= reader->next && offset + size <= reader->file.size);
    memcpy(into, reader->file.bytes + offset, size);
    reader->next = offset + size;
    reader->bytes_read += size;
    return ++reader->calls != reader->fail_at;
}

static holm_reader reader_of(counting_reader *counted) {
    return (holm_reader){read_counted, counted, .size = counted->file.size};
}

static scene wide_scene(const holm_host *host) {
    scene map = plan_scene((holm_settings){.columns = 1100, .rows = 1030}, HILLS, 0, 1);
    build_scene(&map, host);
    return map;
}

TEST(the_header_alone_tells_everything_but_the_planes) {
    scene map = random_scene(10, NULL);
    holm_set_section(map.terrain, "spawn", "here", 4, NULL);
    counting_reader counted = {.file = save_to_memory(map.terrain, NULL)};
    holm_reader reader = reader_of(&counted);
    holm_info peeked, whole = holm_describe(map.terrain);
    assert_true(holm_peek_reader(&reader, NULL, &peeked, NULL));
    assert_true(counted.calls == 2 && counted.bytes_read < 500);
    assert_true(peeked.hash == whole.hash && peeked.memory == whole.memory && peeked.has_holes);
    assert_true(peeked.height_min == whole.height_min && peeked.height_max == whole.height_max);
    free(counted.file.bytes);
    free_scene(&map);
}

TEST(an_area_reads_only_its_patches_and_never_invents_ground) {
    scene map = wide_scene(NULL);
    counting_reader counted = {.file = save_to_memory(map.terrain, NULL)};
    holm_reader reader = reader_of(&counted);
    holm_area area = {300, 300, 512, 400};
    holm_terrain *part = holm_open_reader(&reader, &(holm_open_def){.area = &area}, NULL);
    assert_true(counted.calls == 3 && counted.bytes_read < counted.file.size / 8);
    assert_int_equal(holm_describe(part).hash, holm_describe(map.terrain).hash);

    enum { COUNT = 3000 };
    static holm_ray rays[COUNT];
    static holm_hit hits[COUNT];
    static holm_answer blocked[COUNT], answers[COUNT];
    static holm_point points[COUNT];
    rng random = {3};
    for (int i = 0; i < COUNT; i++) {
        rays[i] = random_ray(&map, &random);
        points[i] = i % 2 ? rays[i].from : (holm_point){300 + random_below(&random, 213), 0, 400};
    }
    holm_cast_rays(part, rays, hits, COUNT);
    holm_rays_blocked(part, rays, blocked, COUNT);
    holm_heights(part, points, answers, COUNT);
    int seen[3] = {0};
    for (int i = 0; i < COUNT; i++) {
        holm_hit hit, truth;
        holm_answer answer = holm_cast_ray(part, &rays[i], &hit);
        assert_true(answer == hits[i].answer && answer == blocked[i] &&
                    answer == holm_ray_blocked(part, &rays[i]));
        assert_true(holm_cast_ray(map.terrain, &rays[i], &truth) == answer ||
                    answer == HOLM_NOT_LOADED);
        assert_true(answer == HOLM_NOT_LOADED || hit.fraction == truth.fraction);
        seen[answer]++;
        holm_surface surface, true_surface;
        holm_surface_at(map.terrain, points[i].x, points[i].z, &true_surface);
        assert_true(i % 2 || holm_surface_at(part, points[i].x, points[i].z, &surface) == HOLM_HIT);
        assert_true(answers[i] == HOLM_HIT ? points[i].y == true_surface.y : i % 2);
    }
    assert_true(seen[HOLM_MISS] > 50 && seen[HOLM_HIT] > 50 && seen[HOLM_NOT_LOADED] > 50);
    assert_int_equal(holm_height(part, 10, 10, &(double){0}), HOLM_NOT_LOADED);

    static uint16_t samples[513 * 257];
    assert_true(holm_read_samples(part, (holm_rect){256, 256, 513, 257}, samples, NULL));
    assert_int_equal(samples[513 * 257 - 1], map.samples[512 * 1100 + 768]);
    assert_true(holm_read_samples(part, (holm_rect){768, 512, 1, 1}, samples, NULL));
    assert_int_equal(samples[0], map.samples[512 * 1100 + 768]);
    assert_false(holm_write_samples(part, (holm_rect){768, 512, 1, 1}, samples, NULL));

    holm_error error;
    assert_false(holm_read_samples(part, (holm_rect){0, 0, 1, 1}, &(uint16_t){0}, &error));
    assert_error(error, HOLM_ERROR_NOT_LOADED, "not loaded");
    assert_null(save_to_memory(part, &error).bytes);
    assert_error(error, HOLM_ERROR_NOT_LOADED, "would lose");
    holm_destroy(part);
    free(counted.file.bytes);
    free_scene(&map);
}

TEST(opening_stops_cleanly_when_cancelled_limited_or_cut_off) {
    scene map = wide_scene(NULL);
    buffer file = save_to_memory(map.terrain, NULL);
    ledger book = {0};
    holm_error error;
    int patience = 2;
    holm_open_def def = {.host = ledger_host(&book), .progress = {count_down, &patience}};
    assert_null(holm_open_memory(file.bytes, file.size, &def, &error));
    assert_error(error, HOLM_ERROR_CANCELLED, "cancelled");

    def.progress = (holm_progress){0};
    for (int failing = 1; failing <= 4; failing++) {
        holm_reader reader = reader_of(&(counting_reader){.file = file, .fail_at = failing});
        assert_null(holm_open_reader(&reader, &def, &error));
        assert_error(error, HOLM_ERROR_IO, "cannot read");
    }
    assert_int_equal(book.held, 0);

    book = (ledger){0};
    def.host.memory_limit = 2 << 20;
    assert_null(holm_open_memory(file.bytes, file.size, &def, &error));
    assert_error(error, HOLM_ERROR_MEMORY_LIMIT, "memory limit");
    assert_true(book.most_held < 100000);
    def.host.memory_limit = strtoull(strpbrk(error.message, "123456789"), NULL, 10);
    holm_terrain *just_fits = holm_open_memory(file.bytes, file.size, &def, NULL);
    assert_non_null(just_fits);
    holm_destroy(just_fits);
    free(file.bytes);
    free_scene(&map);
}

TEST(any_allocation_may_fail) {
    ledger book = {0};
    holm_host host = ledger_host(&book);
    scene map =
        plan_scene((holm_settings){.columns = 300, .rows = 9, .layer_count = 3}, HILLS, 0.1, 1);
    holm_terrain_def def = {map.settings, map.samples, NULL, map.holes, map.weights, .host = host};
    for (bool done = false; !done;) {
        book = (ledger){.fail_at = book.fail_at + 1};
        holm_error error;
        holm_terrain *made = holm_create(&def, &error), *opened = NULL;
        if (made && holm_set_section(made, "name", "x", 1, &error) &&
            holm_save(made, "whole.holm", NULL, &error))
            opened = holm_open("whole.holm", &(holm_open_def){.host = host}, &error);
        done = opened != NULL;
        if (!done)
            assert_error(error, HOLM_ERROR_MEMORY, "out of memory");
        holm_destroy(made);
        holm_destroy(opened);
        assert_int_equal(book.held, 0);
    }
    assert_true(book.fail_at > 30 && book.calls < book.fail_at);
    assert_int_equal(remove("whole.holm"), 0);
    free_scene(&map);
}

static uint64_t hash_on_disk(const char *path) {
    holm_terrain *terrain = holm_open(path, NULL, NULL);
    assert_non_null(terrain);
    uint64_t hash = holm_describe(terrain).hash;
    holm_destroy(terrain);
    return hash;
}

TEST(a_save_that_fails_at_any_byte_leaves_the_old_file) {
    scene old = random_scene(1, NULL), new = random_scene(2, NULL);
    buffer file = save_to_memory(new.terrain, NULL);
    assert_true(holm_save(old.terrain, "île 1.holm", NULL, NULL));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t room = 0; room <= file.size; room++) {
        holm_error error;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});
        bool saved = holm_save(new.terrain, "île 1.holm", NULL, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_int_equal(saved, room == file.size);
        if (!saved)
            assert_error(error, HOLM_ERROR_IO, "île 1.holm: cannot write: File too large");
        assert_int_equal(hash_on_disk("île 1.holm"),
                         holm_describe(saved ? new.terrain : old.terrain).hash);
        assert_int_equal(count_files(), 1);
    }
    int patience = 1;
    assert_false(
        holm_save(old.terrain, "île 1.holm", &(holm_save_def){{count_down, &patience}}, NULL));
    assert_int_equal(hash_on_disk("île 1.holm"), holm_describe(new.terrain).hash);
    free(file.bytes);
    free_scene(&old);
    free_scene(&new);
}

TEST(a_save_keeps_links_and_permissions) {
    scene map = random_scene(1, NULL);
    write_file("private.holm", "old", 3);
    assert_int_equal(chmod("private.holm", 0600), 0);
    assert_int_equal(symlink("private.holm", "link.holm"), 0);
    assert_true(holm_save(map.terrain, "link.holm", NULL, NULL));
    struct stat status;
    assert_true(lstat("link.holm", &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat("private.holm", &status) == 0 && (status.st_mode & 0777) == 0600);
    assert_int_equal(hash_on_disk("private.holm"), holm_describe(map.terrain).hash);
    free_scene(&map);
}

TEST(bad_paths_are_named) {
    scene map = random_scene(1, NULL);
    holm_error error;
    assert_null(holm_open("missing.holm", NULL, &error));
    assert_error(error, HOLM_ERROR_IO, "missing.holm: cannot open: No such file");
    assert_int_equal(mkfifo("pipe.holm", 0600), 0);
    assert_null(holm_open("pipe.holm", NULL, &error));
    assert_error(error, HOLM_ERROR_IO, "not a file");
    assert_false(holm_save(map.terrain, "pipe.holm", NULL, &error));
    assert_false(holm_save(map.terrain, "no/such.holm", NULL, &error));
    assert_error(error, HOLM_ERROR_IO, "no/such.holm: cannot create");
    assert_null(holm_open(NULL, NULL, NULL));
    free_scene(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_comes_back_whole),
        cmocka_unit_test(spikes_on_every_roughness_come_back),
        cmocka_unit_test(what_is_flat_or_shares_a_factor_costs_little),
        cmocka_unit_test(the_header_alone_tells_everything_but_the_planes),
        cmocka_unit_test(an_area_reads_only_its_patches_and_never_invents_ground),
        cmocka_unit_test(opening_stops_cleanly_when_cancelled_limited_or_cut_off),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_save_that_fails_at_any_byte_leaves_the_old_file),
        cmocka_unit_test(a_save_keeps_links_and_permissions),
        cmocka_unit_test(bad_paths_are_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
