/* Cleared cells, obstacles and removed objects. */
#include "edits.h"
#include "support.h"
#include "worlds.h"

#include "edit/objects.h"
#include "terrain/obstacles.h"
#include "terrain/removed.h"

typedef struct {
    holm_terrain *terrain;
    holm_editor *editor;
} site;

static site site_on(holm_terrain *terrain) {
    return (site){terrain, holm_create_editor(terrain, NULL, NULL)};
}

static site flat_site(holm_style style, const holm_host *host) {
    holm_host given = host ? *host : (holm_host){.memory_limit = 0};
    return site_on(
        holm_create(&(holm_terrain_def){{style, 300, .rows = 280}, .host = given}, NULL));
}

static site endless_site(void) {
    return site_on(endless_hills(HOLM_DIAGONAL_MAIN, &(holm_cache_def){.budget = 1},
                                 (holm_host){.memory_limit = 0}));
}

static void free_site(site on) {
    holm_destroy_editor(on.editor);
    holm_destroy(on.terrain);
}

static holm_terrain *reopened(const holm_terrain *terrain) {
    buffer file = save_to_memory(terrain, NULL);
    holm_terrain *opened = holm_open_memory(
        file.bytes, file.size, &(holm_open_def){.generator = hills_generator(NULL)}, NULL);
    free(file.bytes);
    assert_non_null(opened);
    assert_int_equal(hash_of(opened), hash_of(terrain));
    return opened;
}

static void catch_up(holm_terrain *joiner, const holm_terrain *server, uint64_t revision) {
    holm_bytes delta;
    assert_true(holm_make_delta(server, NULL, revision, &delta, NULL));
    assert_true(holm_apply_delta(joiner, delta.data, delta.size, NULL, NULL));
    assert_int_equal(hash_of(joiner), hash_of(server));
    holm_release_bytes(&delta);
}

static bool is_told(const holm_terrain *terrain, uint64_t revision, unsigned changed, int column,
                    int row) {
    holm_change changes[256];
    size_t count = holm_changes_since(terrain, revision, changes, COUNT_OF(changes));
    assert_in_range(count, 0, COUNT_OF(changes));
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= changes[i].changed & changed && holds(changes[i].cells, column, row);
    return found;
}

/* Of a road 4 m wide along z = 256, so that it lies on a border of patches. */
static void assert_road_is_cleared(const holm_terrain *terrain, int rows_each_side) {
    const holm_rect cells = {230, 246, 40, 20};
    uint8_t cleared[40 * 20], holes[40 * 20];
    assert_true(holm_read_cleared(terrain, cells, cleared, NULL));
    assert_true(holm_read_holes(terrain, cells, holes, NULL));
    for (int i = 0; i < 40 * 20; i++) {
        int row = cells.row + i / cells.columns;
        assert_int_equal(cleared[i], fabs(row + 0.5 - 256) < rows_each_side);
        assert_int_equal(holes[i], 0);
    }
    assert_false(holm_describe(terrain).has_holes);
}

TEST(a_road_clears_what_it_covers_wherever_the_ground_is_kept) {
    site sites[] = {flat_site(HOLM_STYLE_SMOOTH, NULL), flat_site(HOLM_STYLE_BLOCKS, NULL),
                    endless_site()};
    for (size_t i = 0; i < COUNT_OF(sites); i++) {
        site on = sites[i];
        int rows = i == 1 ? 2 : 3;
        holm_terrain *joiner = holm_snapshot(on.terrain, NULL);
        uint64_t before = hash_of(on.terrain), revision = holm_revision(on.terrain);
        holm_road road = {i ? HOLM_GRADED : HOLM_CARVED,
                          (holm_point[]){{200, 0, 256}, {290, 0, 256}}, 2, .width = 4};
        holm_edit_result result;
        assert_true(holm_lay_road(on.editor, &road, &result, NULL));
        assert_true(result.change.changed & HOLM_CHANGED_CLEARED);
        assert_int_not_equal(hash_of(on.terrain), before);
        assert_int_equal(holm_is_resident(on.terrain, 0, 0), i != 2);
        assert_road_is_cleared(on.terrain, rows);
        holm_terrain *copies[] = {reopened(on.terrain), joiner};
        catch_up(joiner, on.terrain, revision);
        for (size_t k = 0; k < COUNT_OF(copies); k++) {
            assert_road_is_cleared(copies[k], rows);
            holm_destroy(copies[k]);
        }
        assert_true(holm_apply_brush(
            on.editor, &(holm_brush){HOLM_ALLOW_GROWTH, 250, 256, .radius = 30}, &result, NULL));
        assert_int_equal(result.change.changed, HOLM_CHANGED_CLEARED);
        assert_road_is_cleared(on.terrain, 0);
        assert_true(holm_undo(on.editor, NULL, NULL));
        assert_road_is_cleared(on.terrain, rows);
        assert_true(holm_undo(on.editor, NULL, NULL));
        assert_int_equal(hash_of(on.terrain), before);
        free_site(on);
    }
}

TEST(obstacles_are_listed_as_they_were_given_in_every_style) {
    static const uint8_t mask[20 * 2] = {[1] = 1, [38] = 1};
    const holm_obstacle given[] = {
        {1, HOLM_OBSTACLE_RECTANGLE, 10, 10, 2, 4, .forward_x = 1, .cells = {8, 9, 4, 2}},
        {2, HOLM_OBSTACLE_CIRCLE, 30, 10, .radius = 1.5, .cells = {28, 8, 4, 4}},
        {3, HOLM_OBSTACLE_FENCE, 10, 30, .end_x = 10, .end_z = 31, .cells = {9, 29, 2, 3}},
        {4, HOLM_OBSTACLE_MASK, .cells = {30, 40, 20, 2}, .mask = mask}};
    site sites[] = {
        flat_site(HOLM_STYLE_SMOOTH, NULL), flat_site(HOLM_STYLE_BLOCKS, NULL), endless_site(),
        site_on(holm_create_cell_map(&(holm_cell_map_def){60, 60, 1, .cells = NULL}, NULL))};
    for (size_t i = 0; i < COUNT_OF(sites); i++) {
        uint64_t revision = holm_revision(sites[i].terrain);
        assert_true(holm_add_obstacles(sites[i].editor, given, COUNT_OF(given), NULL, NULL));
        assert_false(is_told(sites[i].terrain, revision, HOLM_CHANGED_LOOKS, 10, 10));
        holm_terrain *opened = reopened(sites[i].terrain);
        for (size_t k = 0; k < COUNT_OF(given); k++) {
            holm_obstacle found, expected = given[k];
            holm_rect cells = expected.mask ? (holm_rect){31, 40, 18, 2} : expected.cells;
            holm_area area = {cells.column, cells.row, cells.column + 1, cells.row + 1};
            assert_int_equal(holm_list_obstacles(opened, &area, &found, 1), 1);
            assert_true(found.id == expected.id && found.shape == expected.shape);
            assert_memory_equal(&found.x, &expected.x,
                                offsetof(holm_obstacle, cells) - offsetof(holm_obstacle, x));
            assert_same_bits(found.cells, cells);
            assert_true(is_told(sites[i].terrain, revision, HOLM_CHANGED_OBSTACLES, cells.column,
                                cells.row));
            assert_true(is_told(opened, 0, HOLM_CHANGED_OBSTACLES, cells.column, cells.row));
        }
        assert_int_equal(holm_list_obstacles(opened, &(holm_area){15, 15, 25, 25}, NULL, 0), 0);
        holm_destroy(opened);
        free_site(sites[i]);
    }
}

static void assert_refused(site on, holm_obstacle obstacle, holm_error_code code,
                           const char *words) {
    holm_error error;
    uint64_t revision = holm_revision(on.terrain);
    const holm_obstacle both[] = {{9, HOLM_OBSTACLE_CIRCLE, 5, 5, .radius = 1}, obstacle};
    assert_false(holm_add_obstacles(on.editor, both, 2, NULL, &error));
    assert_error(error, code, words);
    assert_int_equal(holm_revision(on.terrain), revision);
}

TEST(a_wrong_obstacle_is_refused_by_name) {
    site on = endless_site();
    const holm_error_code wrong = HOLM_ERROR_ARGUMENT, taken = HOLM_ERROR_CONFLICT;
    const holm_obstacle_shape circle = HOLM_OBSTACLE_CIRCLE, mask = HOLM_OBSTACLE_MASK;
    assert_true(
        holm_add_obstacles(on.editor, &(holm_obstacle){1, circle, .radius = 1}, 1, NULL, NULL));
    assert_refused(on, (holm_obstacle){1, circle, 900, .radius = 1}, taken,
                   "already an obstacle 1");
    assert_refused(on, (holm_obstacle){9, circle, 900, .radius = 1}, taken,
                   "already an obstacle 9");
    assert_refused(on, (holm_obstacle){9, circle, 5, 5, .radius = 1}, taken, "the same id");
    assert_refused(on, (holm_obstacle){2, circle, NAN, .radius = 1}, wrong, "obstacle 2 needs");
    assert_refused(on, (holm_obstacle){2, .width = 1}, wrong, "more than 0");
    assert_refused(on, (holm_obstacle){2, .width = 1, .length = 1, .forward_x = NAN}, wrong,
                   "finite");
    assert_refused(on, (holm_obstacle){2, .shape = HOLM_OBSTACLE_FENCE}, wrong, "more than 0");
    assert_refused(on, (holm_obstacle){2, .shape = (holm_obstacle_shape)4}, wrong, "known shape");
    assert_refused(on, (holm_obstacle){2, circle, 1e20, .radius = 1}, wrong, "no cell");
    assert_refused(on, (holm_obstacle){2, circle, .radius = 1e20}, HOLM_ERROR_LIMIT, "2,000");
    assert_refused(on, (holm_obstacle){2, .shape = mask}, wrong, "needs a mask");
    assert_refused(on,
                   (holm_obstacle){2, mask, .cells = {INT32_MAX, 0, 1, 1}, .mask = &(uint8_t){1}},
                   wrong, "no cell");
    holm_error error;
    assert_false(holm_remove_obstacles(on.editor, (uint64_t[]){1, 7}, 2, NULL, &error));
    assert_error(error, wrong, "no obstacle 7");
    assert_true(holm_remove_obstacles(on.editor, (uint64_t[]){1, 1}, 2, NULL, NULL));
    assert_int_equal(holm_list_obstacles(on.terrain, NULL, NULL, 0), 0);
    free_site(on);
}

enum { THINGS = 600 };

static holm_rect random_rect(rng *random) {
    holm_rect rect = {random_below(random, 3000) - 1500, 0, 1, 1};
    rect.row = random_below(random, 3000) - 1500;
    rect.columns += random_below(random, 2 << random_below(random, 10));
    rect.rows += random_below(random, 2 << random_below(random, 10));
    return rect;
}

/* Each obstacle's id is its index, and an object stands in its corner. */
static void assert_lookups(const holm_terrain *terrain, const holm_rect *rects,
                           const bool *are_there, rng *random) {
    for (int i = 0; i < 40; i++) {
        holm_rect asked = random_rect(random), some = rects[random_below(random, THINGS)];
        if (i % 2) {
            asked.column = some.column + some.columns - i / 2 % 2;
            asked.row = some.row + some.rows - i / 4 % 2;
        }
        int obstacles[THINGS] = {0}, objects[THINGS] = {0};
        for (const obstacle_part *each = NULL; (each = next_obstacle(terrain, asked, each));)
            obstacles[each->head.id]++;
        for (const record_head *each = NULL; (each = next_removed(terrain, asked, each));)
            objects[each->id]++;
        for (int k = 0; k < THINGS; k++) {
            assert_int_equal(obstacles[k],
                             are_there[k] && area_of(holm_intersect(rects[k], asked)));
            assert_int_equal(objects[k],
                             are_there[k] && holds(asked, rects[k].column, rects[k].row));
        }
    }
}

static void set_thing(site on, uint64_t id, holm_rect rect, bool is_there) {
    holm_obstacle box = {id,
                         HOLM_OBSTACLE_RECTANGLE,
                         rect.column + rect.columns / 2.0,
                         rect.row + rect.rows / 2.0,
                         rect.columns,
                         .length = rect.rows};
    assert_true(is_there ? holm_add_obstacles(on.editor, &box, 1, NULL, NULL)
                         : holm_remove_obstacles(on.editor, &id, 1, NULL, NULL));
    assert_true(holm_mark_objects(on.editor, &(object_entry){id, rect.column, rect.row}, 1,
                                  is_there, NULL, NULL));
}

TEST(lookups_and_changes_agree_with_a_plain_list_and_load_nothing) {
    site on = endless_site(), afresh = endless_site();
    holm_terrain *joiner = holm_snapshot(on.terrain, NULL);
    rng random = {1};
    holm_rect rects[THINGS];
    bool are_there[THINGS] = {0};
    for (int i = 0; i < THINGS; i++)
        rects[i] = random_rect(&random);
    for (int round = 0; round < 12; round++) {
        holm_terrain *past = holm_snapshot(on.terrain, NULL);
        uint64_t revision = holm_revision(past), joined = holm_revision(joiner);
        bool were_there[THINGS];
        memcpy(were_there, are_there, sizeof are_there);
        for (int i = 0; i < 1 + round * 25; i++) {
            int k = random_below(&random, THINGS);
            set_thing(on, (uint64_t)k, rects[k], are_there[k] = !are_there[k]);
        }
        catch_up(joiner, on.terrain, revision);
        for (int k = 0; k < THINGS; k++) {
            for (unsigned bit = HOLM_CHANGED_OBSTACLES;
                 are_there[k] != were_there[k] && bit <= HOLM_CHANGED_OBJECTS; bit *= 2)
                assert_true(is_told(on.terrain, revision, bit, rects[k].column, rects[k].row) &&
                            is_told(joiner, joined, bit, rects[k].column, rects[k].row));
            assert_int_equal(is_removed_object(joiner, (uint64_t)k, rects[k].column, rects[k].row),
                             are_there[k]);
        }
        assert_lookups(on.terrain, rects, are_there, &random);
        assert_lookups(past, rects, were_there, &random);
        holm_destroy(past);
    }
    for (int k = 0; k < THINGS; k++) {
        if (are_there[k])
            set_thing(afresh, (uint64_t)k, rects[k], true);
    }
    assert_int_equal(hash_of(afresh.terrain), hash_of(on.terrain));
    assert_int_equal(holm_describe_cache(on.terrain).misses, 0);
    holm_destroy(reopened(on.terrain));
    holm_destroy(joiner);
    free_site(afresh);
    free_site(on);
}

TEST(a_harvest_is_told_as_one_cell_and_does_not_copy_the_list) {
    enum { COUNT = 20000 };
    static object_entry entries[COUNT];
    for (int i = 0; i < COUNT; i++)
        entries[i] = (object_entry){(uint64_t)i / 2, i / 2 % 299, i / 2 % 279};
    ledger book = {0};
    holm_host host = ledger_host(&book);
    site on = flat_site(HOLM_STYLE_SMOOTH, &host);
    uint64_t empty = hash_of(on.terrain);
    assert_true(holm_mark_objects(on.editor, entries, COUNT, true, NULL, NULL));
    uint64_t revision = holm_revision(on.terrain);
    holm_edit_result result;
    assert_true(holm_mark_objects(on.editor, entries, 9, true, &result, NULL));
    assert_null(result.delta);
    size_t held = book.most_held = book.held;
    assert_true(holm_mark_objects(on.editor, &(object_entry){0, 7, 9}, 1, true, &result, NULL));
    assert_in_range(book.most_held - held, 0, 2000);
    assert_in_range(result.delta_size, 1, 100);
    holm_change told, expected = {{7, 9, 1, 1}, HOLM_CHANGED_OBJECTS};
    assert_int_equal(holm_changes_since(on.terrain, revision, &told, 1), 1);
    assert_same_bits(told, expected);
    assert_same_bits(result.change, expected);
    assert_false(holm_apply_delta(on.terrain, result.delta, result.delta_size, NULL, NULL));
    assert_false(holm_mark_objects(on.editor, &(object_entry){0, 299, 9}, 1, true, NULL, NULL));
    assert_true(holm_undo(on.editor, NULL, NULL));
    assert_true(holm_mark_objects(on.editor, entries, COUNT, false, NULL, NULL));
    assert_int_equal(hash_of(on.terrain), empty);
    free_site(on);
    assert_int_equal(book.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_clears_what_it_covers_wherever_the_ground_is_kept),
        cmocka_unit_test(obstacles_are_listed_as_they_were_given_in_every_style),
        cmocka_unit_test(a_wrong_obstacle_is_refused_by_name),
        cmocka_unit_test(lookups_and_changes_agree_with_a_plain_list_and_load_nothing),
        cmocka_unit_test(a_harvest_is_told_as_one_cell_and_does_not_copy_the_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
