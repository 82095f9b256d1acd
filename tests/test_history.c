/* Transactions, undo, deltas and snapshots, under random edits. */
#include "edits.h"
#include "support.h"

#define XXH_INLINE_ALL
#include <pthread.h>
#include <xxhash.h>

static scene mixed_scene(int number, const holm_host *host) {
    return styled_scene(number % 2 ? HOLM_STYLE_BLOCKS : HOLM_STYLE_SMOOTH, number / 2, host);
}

static scene four_patches(holm_style style, const holm_host *host) {
    scene map = plan_scene((holm_settings){style, 300, 280, .layer_count = 3}, HILLS, 0.001, 1);
    build_scene(&map, host);
    return map;
}

static holm_edit_result edit_at_random(holm_editor *editor, const holm_terrain *terrain,
                                       rng *random) {
    holm_edit_result result;
    holm_error error;
    if (!random_edit(editor, terrain, random, &result, &error))
        fail_msg("%s", error.message);
    return result;
}

static void assert_same_as_afresh(const holm_terrain *terrain, rng *random) {
    scene fresh = rebuilt_scene(terrain);
    holm_info ours = holm_describe(terrain), theirs = holm_describe(fresh.terrain);
    assert_int_equal(ours.hash, theirs.hash);
    assert_exactly(ours.height_min, theirs.height_min);
    assert_exactly(ours.height_max, theirs.height_max);
    assert_exactly(ours.base, theirs.base);
    assert_int_equal(ours.used_layers, theirs.used_layers);
    assert_int_equal(ours.has_holes, theirs.has_holes);
    for (int i = 0; i < 300; i++) {
        holm_ray ray = random_ray(&fresh, random);
        holm_hit hit, expected;
        assert_int_equal(holm_cast_ray(terrain, &ray, &hit),
                         holm_cast_ray(fresh.terrain, &ray, &expected));
        assert_exactly(hit.fraction, expected.fraction);
        assert_int_equal(holm_ray_blocked(terrain, &ray), expected.answer);
    }
    buffer file = save_to_memory(terrain, NULL);
    holm_terrain *opened = holm_open_memory(file.bytes, file.size, NULL, NULL);
    assert_holds_scene(opened, &fresh);
    holm_destroy(opened);
    free(file.bytes);
    free_scene(&fresh);
}

TEST(any_run_of_edits_equals_a_terrain_built_afresh) {
    for (int number = 0; number < 44; number++) {
        rng random = {(uint64_t)number};
        scene map = mixed_scene(number, NULL);
        holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
        for (int i = 1; i <= 24; i++) {
            edit_at_random(editor, map.terrain, &random);
            if (i % 8 == 0)
                assert_same_as_afresh(map.terrain, &random);
        }
        holm_destroy_editor(editor);
        free_scene(&map);
    }
}

TEST(a_spike_in_the_last_row_of_a_write_at_odd_offsets_is_seen) {
    for (holm_style style = HOLM_STYLE_SMOOTH; style <= HOLM_STYLE_BLOCKS; style++) {
        scene map = four_patches(style, NULL);
        rng random = {3};
        const holm_rect rects[] = {
            {13, 27, 4, 6}, {253, 251, 4, 6}, {296, 274, 4, 6}, {45, 59, 4, 6}};
        for (size_t i = 0; i < COUNT_OF(rects); i++) {
            const uint16_t samples[24] = {[23] = 60000};
            assert_true(holm_write_samples(map.terrain, rects[i], samples, NULL));
            holm_point top = {rects[i].column + 3, 200, rects[i].row + 5};
            holm_ray level = {{top.x - 90, top.y, top.z}, {top.x + 90, top.y, top.z}};
            assert_int_equal(holm_ray_blocked(map.terrain, &level), HOLM_HIT);
            assert_same_as_afresh(map.terrain, &random);
        }
        free_scene(&map);
    }
}

static void replay(holm_terrain *replica, holm_edit_result result) {
    holm_error error;
    if (result.delta && !holm_apply_delta(replica, result.delta, result.delta_size, NULL, &error))
        fail_msg("%s", error.message);
}

TEST(each_point_in_history_has_one_hash_here_and_where_deltas_go) {
    for (int number = 0; number < 44; number++) {
        rng random = {(uint64_t)number + 100};
        scene map = mixed_scene(number, NULL),
              replica = mixed_scene(number, &(holm_host){.baseline_cpu = true});
        holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
        uint64_t hashes[64] = {hash_of(map.terrain)};
        for (int i = 0; i < 50; i++) {
            holm_history history = holm_describe_history(editor);
            int choice = random_below(&random, 5);
            holm_edit_result result;
            if (choice < 2) {
                assert_int_equal(holm_undo(editor, &result, NULL), history.undos > 0);
            } else if (choice == 2) {
                assert_int_equal(holm_redo(editor, &result, NULL), history.redos > 0);
            } else {
                result = edit_at_random(editor, map.terrain, &random);
                assert_int_equal(holm_describe_history(editor).undos,
                                 history.undos + (result.delta != NULL));
                if (result.delta)
                    hashes[history.undos + 1] = hash_of(map.terrain);
            }
            assert_int_equal(hash_of(map.terrain), hashes[holm_describe_history(editor).undos]);
            replay(replica.terrain, result);
            assert_int_equal(hash_of(replica.terrain), hash_of(map.terrain));
        }
        while (holm_undo(editor, NULL, NULL)) {
        }
        assert_holds_scene(map.terrain, &map);
        holm_destroy_editor(editor);
        free_scene(&replica);
        free_scene(&map);
    }
}

static bool holds_cell(holm_rect cells, int column, int row) {
    return column >= cells.column && column < cells.column + cells.columns && row >= cells.row &&
           row < cells.row + cells.rows;
}

TEST(the_dirty_rectangle_and_the_changes_cover_what_changed) {
    scene map = four_patches(HOLM_STYLE_SMOOTH, NULL), before = rebuilt_scene(map.terrain);
    holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
    rng random = {9};
    for (int edit = 0; edit < 60; edit++) {
        uint64_t revision = holm_revision(map.terrain);
        holm_change dirty = edit_at_random(editor, map.terrain, &random).change, changes[64];
        size_t count = holm_changes_since(map.terrain, revision, changes, COUNT_OF(changes));
        scene after = rebuilt_scene(map.terrain);
        for (int i = 0; i < 299 * 279; i++) {
            int column = i % 299, row = i / 299, at = row * 300 + column;
            unsigned changed = (before.holes[i] != after.holes[i]) * HOLM_CHANGED_HOLES, listed = 0;
            changed |= memcmp(before.weights + 3L * i, after.weights + 3L * i, 3)
                           ? HOLM_CHANGED_WEIGHTS
                           : 0;
            changed |= memcmp(before.samples + at, after.samples + at, 4) != 0 ||
                       memcmp(before.samples + at + 300, after.samples + at + 300, 4) != 0;
            for (size_t k = 0; changed && k < count; k++)
                listed |= holds_cell(changes[k].cells, column, row) ? changes[k].changed : 0;
            assert_int_equal(changed & ~(listed & dirty.changed), 0);
            assert_true(!changed || holds_cell(dirty.cells, column, row));
        }
        free_scene(&before);
        before = after;
    }
    holm_destroy_editor(editor);
    free_scene(&before);
    free_scene(&map);
}

TEST(two_small_edits_in_one_patch_stay_two_small_changes) {
    holm_terrain *terrain = holm_create(
        &(holm_terrain_def){.settings = {HOLM_STYLE_BLOCKS, 200, 200, .skirt = 3}}, NULL);
    holm_editor *editor = holm_create_editor(terrain, NULL, NULL);
    for (int i = 0; i < 100; i++)
        assert_true(holm_apply_brush(
            editor, &(holm_brush){HOLM_RAISE, i % 2 ? 20 : 180, 90, 3, .amount = 0.1}, NULL, NULL));
    holm_change changes[8];
    assert_int_equal(holm_changes_since(terrain, holm_revision(terrain) - 4, changes, 8), 2);
    assert_true(changes[0].cells.columns <= 8 && changes[1].cells.columns <= 8);

    uint64_t revision = holm_revision(terrain);
    assert_true(
        holm_apply_brush(editor, &(holm_brush){HOLM_LOWER, 99, 99, 3, .amount = 5}, NULL, NULL));
    assert_exactly(holm_describe(terrain).base, -9);
    assert_int_equal(holm_changes_since(terrain, revision, changes, 8), 5);
    assert_int_equal(changes[4].changed, HOLM_CHANGED_BASE);
    holm_destroy_editor(editor);
    holm_destroy(terrain);
}

static buffer copy_of(holm_edit_result result) {
    return (buffer){memcpy(malloc(result.delta_size), result.delta, result.delta_size),
                    result.delta_size};
}

static buffer dig(holm_editor *editor, double x, double z) {
    holm_edit_result result;
    assert_true(
        holm_apply_brush(editor, &(holm_brush){HOLM_LOWER, x, z, 16, .amount = 5}, &result, NULL));
    return copy_of(result);
}

TEST(a_delta_checks_only_its_own_patches_and_refuses_another_state) {
    scene map = four_patches(HOLM_STYLE_SMOOTH, NULL),
          replica = four_patches(HOLM_STYLE_SMOOTH, NULL);
    holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
    buffer deltas[] = {dig(editor, 50, 50), dig(editor, 280, 50), dig(editor, 60, 60)};
    holm_error error;
    uint64_t revision = holm_revision(replica.terrain);
    assert_true(deltas[0].size < 2000);
    assert_false(holm_apply_delta(replica.terrain, deltas[2].bytes, deltas[2].size, NULL, &error));
    assert_error(error, HOLM_ERROR_CONFLICT, "patch at column 0, row 0");
    assert_int_equal(holm_revision(replica.terrain), revision);
    const int order[] = {0, 2, 1};
    for (int i = 0; i < 3; i++) {
        buffer next = deltas[order[i]];
        assert_true(holm_apply_delta(replica.terrain, next.bytes, next.size, NULL, NULL));
        assert_false(holm_apply_delta(replica.terrain, next.bytes, next.size, NULL, NULL));
    }
    assert_int_equal(hash_of(replica.terrain), hash_of(map.terrain));

    scene other = four_patches(HOLM_STYLE_BLOCKS, NULL);
    assert_false(holm_apply_delta(other.terrain, deltas[0].bytes, deltas[0].size, NULL, &error));
    assert_error(error, HOLM_ERROR_CONFLICT, "another style");
    assert_true(holm_write_holes(map.terrain, (holm_rect){1, 1, 2, 1}, (uint8_t[]){1, 1}, NULL));
    assert_false(holm_undo(editor, NULL, &error));
    assert_error(error, HOLM_ERROR_CONFLICT, "not in the state");
    for (int i = 0; i < 3; i++)
        free(deltas[i].bytes);
    holm_destroy_editor(editor);
    free_scene(&other);
    free_scene(&replica);
    free_scene(&map);
}

/* With its checksum repaired, a damaged delta reaches the decoder. */
static void try_damage(const holm_terrain *start, buffer delta, uint64_t goal) {
    holm_terrain *terrain = holm_snapshot(start, NULL);
    for (size_t i = 0; i < delta.size; i++) {
        holm_error error;
        assert_false(holm_apply_delta(terrain, delta.bytes, i, NULL, &error));
        assert_int_equal(error.code, HOLM_ERROR_FORMAT);
        buffer damaged =
            copy_of((holm_edit_result){.delta = delta.bytes, .delta_size = delta.size});
        damaged.bytes[i] ^= (uint8_t)(1 << i % 8);
        assert_false(holm_apply_delta(terrain, damaged.bytes, damaged.size, NULL, &error));
        assert_int_equal(error.code, HOLM_ERROR_FORMAT);
        uint64_t checksum = XXH3_64bits(damaged.bytes, damaged.size - 8);
        memcpy(damaged.bytes + damaged.size - 8, &checksum, 8);
        if (holm_apply_delta(terrain, damaged.bytes, damaged.size, NULL, NULL)) {
            rng random = {i};
            if (hash_of(terrain) != goal)
                assert_same_as_afresh(terrain, &random);
            holm_destroy(terrain);
            terrain = holm_snapshot(start, NULL);
        }
        assert_int_equal(hash_of(terrain), hash_of(start));
        assert_int_equal(holm_revision(terrain), holm_revision(start));
        free(damaged.bytes);
    }
    holm_destroy(terrain);
}

TEST(a_damaged_delta_is_refused_and_changes_nothing) {
    scene map = four_patches(HOLM_STYLE_SMOOTH, NULL);
    holm_terrain *start = holm_snapshot(map.terrain, NULL);
    holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
    holm_edit_result result;
    assert_true(holm_begin_stroke(editor, NULL));
    for (holm_brush_kind kind = HOLM_NOISE; kind <= HOLM_CUT_HOLES; kind++)
        holm_apply_brush(editor, &(holm_brush){kind, 256, 256, 4, .amount = 3, .layer = 1}, NULL,
                         NULL);
    holm_apply_brush(editor, &(holm_brush){HOLM_CLEAR_GROWTH, 256, 256, .radius = 4}, NULL, NULL);
    assert_true(holm_end_stroke(editor, &result, NULL));
    assert_int_equal(result.change.changed, 15);
    try_damage(start, (buffer){(uint8_t *)result.delta, result.delta_size}, hash_of(map.terrain));
    holm_bytes late = {0};
    assert_true(holm_set_section(map.terrain, "spawn", "here", 4, NULL));
    assert_true(holm_make_delta(map.terrain, NULL, holm_revision(start), &late, NULL));
    try_damage(start, (buffer){late.data, late.size}, hash_of(map.terrain));
    holm_release_bytes(&late);
    holm_destroy_editor(editor);
    holm_destroy(start);
    free_scene(&map);
}

TEST(a_damaged_delta_of_obstacles_or_objects_is_refused_and_changes_nothing) {
    scene map = plan_scene((holm_settings){.columns = 40, .rows = 30}, HILLS, 0, 1);
    build_scene(&map, NULL);
    holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
    holm_terrain *first = holm_snapshot(map.terrain, NULL);
    rng random = {2};
    for (int i = 0; i < 12; i++) {
        holm_terrain *start = holm_snapshot(map.terrain, NULL);
        holm_edit_result result;
        assert_true(random_marks(editor, map.terrain, &random, &result, NULL));
        try_damage(start, (buffer){(uint8_t *)result.delta, result.delta_size},
                   hash_of(map.terrain));
        holm_destroy(start);
    }
    holm_bytes late = {0};
    assert_true(holm_make_delta(map.terrain, NULL, holm_revision(first), &late, NULL));
    try_damage(first, (buffer){late.data, late.size}, hash_of(map.terrain));
    holm_release_bytes(&late);
    holm_destroy(first);
    holm_destroy_editor(editor);
    free_scene(&map);
}

static bool catch_up(holm_terrain *joiner, const holm_terrain *server, const holm_area *area,
                     uint64_t revision, size_t *size) {
    holm_bytes delta;
    assert_true(holm_make_delta(server, area, revision, &delta, NULL));
    bool ok = holm_apply_delta(joiner, delta.data, delta.size, NULL, NULL);
    if (size)
        *size = delta.size;
    holm_release_bytes(&delta);
    return ok;
}

TEST(a_late_joiner_catches_up_from_any_revision_an_area_at_a_time) {
    enum { STATES = 6 };
    for (int number = 8; number < 44; number++) {
        rng random = {(uint64_t)number};
        scene map = mixed_scene(number, NULL);
        holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
        holm_terrain *past[STATES];
        for (int i = 0; i < STATES; i++) {
            past[i] = holm_snapshot(map.terrain, NULL);
            for (int k = 0; k < 8; k++)
                edit_at_random(editor, map.terrain, &random);
            assert_true(holm_set_section(map.terrain, i % 2 ? "a" : "b", &i,
                                         (size_t)(i + number) % 3, NULL));
        }
        for (int i = 0; i < STATES; i++) {
            uint64_t revision = i == 1 ? 0 : holm_revision(past[i]);
            holm_brush at = random_brush(map.terrain, &random);
            holm_area area = {at.x - at.radius, at.z - at.radius, at.x + at.radius,
                              at.z + at.radius};
            assert_true(catch_up(past[i], map.terrain, &area, revision, NULL));
            holm_surface ours, theirs;
            holm_surface_at(past[i], at.x, at.z, &ours);
            holm_surface_at(map.terrain, at.x, at.z, &theirs);
            assert_exactly(ours.y, theirs.y);
            assert_same_bits(ours.colour, theirs.colour);
            if (i == 0)
                assert_same_as_afresh(past[i], &random);
            assert_true(catch_up(past[i], map.terrain, NULL, revision, NULL));
            assert_int_equal(hash_of(past[i]), hash_of(map.terrain));
            holm_destroy(past[i]);
        }
        holm_destroy_editor(editor);
        free_scene(&map);
    }
}

TEST(a_late_joiners_delta_is_small_and_refuses_ground_that_went_its_own_way) {
    scene map = four_patches(HOLM_STYLE_SMOOTH, NULL),
          joiner = four_patches(HOLM_STYLE_SMOOTH, NULL);
    holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
    uint64_t revision = holm_revision(map.terrain);
    const double places[][2] = {{30, 30}, {220, 220}, {280, 30}};
    for (int i = 0; i < 3; i++)
        free(dig(editor, places[i][0], places[i][1]).bytes);
    size_t size;
    assert_true(catch_up(joiner.terrain, map.terrain, &(holm_area){0, 0, 9, 9}, revision, &size));
    assert_in_range(size, 1, 2 * 2000); /* two craters, and not the patch between them */
    assert_int_not_equal(hash_of(joiner.terrain), hash_of(map.terrain));
    assert_true(
        holm_write_samples(joiner.terrain, (holm_rect){290, 200, 1, 1}, &(uint16_t){5}, NULL));
    uint64_t hash = hash_of(joiner.terrain);
    assert_false(catch_up(joiner.terrain, map.terrain, NULL, revision, NULL));
    assert_int_equal(hash_of(joiner.terrain), hash);
    assert_true(catch_up(joiner.terrain, map.terrain, NULL, 0, NULL));
    assert_int_equal(hash_of(joiner.terrain), hash_of(map.terrain));
    holm_destroy_editor(editor);
    free_scene(&joiner);
    free_scene(&map);
}

TEST(history_keeps_to_its_budget_and_forgets_the_oldest) {
    scene map = four_patches(HOLM_STYLE_SMOOTH, NULL);
    holm_editor *editor =
        holm_create_editor(map.terrain, &(holm_editor_def){.undo_budget = 5000}, NULL);
    uint64_t hashes[40];
    for (int i = 0; i < 40; i++) {
        hashes[i] = hash_of(map.terrain);
        free(dig(editor, 20 + 5 * i, 100).bytes);
        assert_true(holm_describe_history(editor).memory <= 5000);
    }
    size_t undos = holm_describe_history(editor).undos;
    assert_in_range(undos, 3, 20);
    for (size_t i = 1; i <= undos; i++) {
        assert_true(holm_undo(editor, NULL, NULL));
        assert_int_equal(hash_of(map.terrain), hashes[40 - i]);
    }
    holm_error error;
    assert_false(holm_undo(editor, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "nothing to undo");
    holm_edit_result result;
    assert_true(holm_apply_brush(editor, &(holm_brush){HOLM_NOISE, 99, 99, 200, .amount = 9},
                                 &result, NULL));
    assert_true(result.delta_size > 5000);
    assert_int_equal(holm_describe_history(editor).memory, 0);
    holm_destroy_editor(editor);
    free_scene(&map);
}

TEST(a_cancelled_stroke_leaves_no_trace_and_a_snapshot_keeps_what_it_saw) {
    scene map = four_patches(HOLM_STYLE_BLOCKS, NULL);
    holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
    rng random = {4};
    for (int i = 0; i < 10; i++) {
        assert_true(holm_begin_stroke(editor, NULL));
        assert_false(holm_undo(editor, NULL, NULL) || holm_rerange(editor, 0, 9e3, NULL, NULL));
        for (int k = 0; k < 6; k++) {
            holm_brush brush = random_brush(map.terrain, &random);
            assert_true(holm_hold_brush(editor, &brush, 0.5, NULL, NULL));
        }
        holm_terrain *midway = holm_snapshot(map.terrain, NULL);
        uint64_t hash = hash_of(midway);
        assert_true(holm_cancel_stroke(editor, NULL, NULL));
        assert_holds_scene(map.terrain, &map);
        assert_same_as_afresh(map.terrain, &random);
        assert_same_as_afresh(midway, &random);
        assert_int_equal(hash_of(midway), hash);
        holm_destroy(midway);
    }
    assert_int_equal(holm_describe_history(editor).undos, 0);
    holm_destroy_editor(editor);
    free_scene(&map);
}

static void *save_and_destroy(void *snapshot) {
    buffer file = save_to_memory(snapshot, NULL);
    holm_destroy(snapshot);
    holm_terrain *opened = holm_open_memory(file.bytes, file.size, NULL, NULL);
    free(file.bytes);
    return opened;
}

TEST(another_thread_saves_a_snapshot_while_edits_go_on) {
    scene map = four_patches(HOLM_STYLE_SMOOTH, NULL);
    holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
    rng random = {5};
    for (int round = 0; round < 10; round++) {
        assert_true(holm_set_section(map.terrain, "round", &round, sizeof round, NULL));
        uint64_t hash = hash_of(map.terrain);
        pthread_t thread;
        assert_int_equal(
            pthread_create(&thread, NULL, save_and_destroy, holm_snapshot(map.terrain, NULL)), 0);
        for (int i = 0; i < 10; i++)
            edit_at_random(editor, map.terrain, &random);
        void *opened;
        pthread_join(thread, &opened);
        assert_non_null(opened);
        assert_int_equal(hash_of(opened), hash);
        holm_destroy(opened);
    }
    holm_destroy_editor(editor);
    free_scene(&map);
}

/* An edit, then its undo, a late joiner's delta of the undo, and that applied. */
static bool take_step(int step, holm_editor *editor, holm_terrain *terrain, holm_terrain *joiner,
                      rng random, holm_error *error) {
    if (step < 2)
        return step ? !holm_describe_history(editor).undos || holm_undo(editor, NULL, error)
                    : random_edit(editor, terrain, &random, NULL, error);
    holm_bytes delta = {0};
    bool ok = holm_make_delta(terrain, NULL, 0, &delta, error) &&
              holm_apply_delta(joiner, delta.data, delta.size, NULL, error);
    holm_release_bytes(&delta);
    return ok;
}

TEST(an_edit_that_runs_out_of_memory_changes_nothing) {
    ledger book = {0};
    holm_host host = ledger_host(&book);
    scene map = four_patches(HOLM_STYLE_SMOOTH, &host);
    assert_true(holm_set_section(map.terrain, "spawn", "here", 4, NULL));
    holm_editor *editor = holm_create_editor(map.terrain, NULL, NULL);
    for (uint64_t seed = 0; seed < 40; seed++) {
        holm_terrain *sharer = holm_snapshot(map.terrain, NULL);
        for (int step = 0; step < (seed % 16 == 0 ? 3 : seed % 2 ? 2 : 1); step++) {
            uint64_t hash = hash_of(map.terrain), other = hash_of(sharer);
            size_t undos = holm_describe_history(editor).undos;
            holm_error error;
            for (long nth = 1;; nth++) {
                book.fail_at = book.calls + nth;
                if (take_step(step, editor, map.terrain, sharer, (rng){seed}, &error))
                    break;
                assert_int_equal(error.code, HOLM_ERROR_MEMORY);
                assert_int_equal(hash_of(map.terrain), hash);
                assert_int_equal(hash_of(sharer), other);
                assert_int_equal(holm_describe_history(editor).undos, undos);
            }
            book.fail_at = 0;
        }
        holm_destroy(sharer);
    }
    assert_same_as_afresh(map.terrain, &(rng){1});
    holm_destroy_editor(editor);
    assert_int_equal(holm_describe(map.terrain).memory, book.held);
    free_scene(&map);
    assert_int_equal(book.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_run_of_edits_equals_a_terrain_built_afresh),
        cmocka_unit_test(a_spike_in_the_last_row_of_a_write_at_odd_offsets_is_seen),
        cmocka_unit_test(each_point_in_history_has_one_hash_here_and_where_deltas_go),
        cmocka_unit_test(the_dirty_rectangle_and_the_changes_cover_what_changed),
        cmocka_unit_test(two_small_edits_in_one_patch_stay_two_small_changes),
        cmocka_unit_test(a_delta_checks_only_its_own_patches_and_refuses_another_state),
        cmocka_unit_test(a_damaged_delta_is_refused_and_changes_nothing),
        cmocka_unit_test(a_damaged_delta_of_obstacles_or_objects_is_refused_and_changes_nothing),
        cmocka_unit_test(a_late_joiner_catches_up_from_any_revision_an_area_at_a_time),
        cmocka_unit_test(a_late_joiners_delta_is_small_and_refuses_ground_that_went_its_own_way),
        cmocka_unit_test(history_keeps_to_its_budget_and_forgets_the_oldest),
        cmocka_unit_test(a_cancelled_stroke_leaves_no_trace_and_a_snapshot_keeps_what_it_saw),
        cmocka_unit_test(another_thread_saves_a_snapshot_while_edits_go_on),
        cmocka_unit_test(an_edit_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
