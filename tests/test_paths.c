/* What paths promise besides being shortest: limits, slices, threads, missing ground and memory. */
#include "support.h"

#include <pthread.h>
#include <time.h>

typedef struct {
    holm_terrain *terrain;
    holm_navigator *navigator;
    holm_search *search;
} walker;

static holm_error error;

/* Takes the terrain. */
static walker walker_on(holm_terrain *terrain, holm_navigator_def def) {
    assert_non_null(terrain);
    holm_navigator *navigator = holm_create_navigator(terrain, &def, NULL);
    walker self = {terrain, navigator, holm_create_search(navigator, NULL)};
    assert_non_null(self.search);
    return self;
}

static void end_walker(walker *self) {
    holm_destroy_search(self->search);
    holm_destroy_navigator(self->navigator);
    holm_destroy(self->terrain);
}

static holm_terrain *text_map(const char *text) {
    return holm_parse_cell_map(text, strlen(text), NULL, NULL, NULL);
}

static holm_terrain *flat_ground(int cells, holm_host host) {
    return holm_create(&(holm_terrain_def){{.columns = cells + 1, .rows = cells + 1}, .host = host},
                       NULL);
}

static holm_terrain *island(void) {
    return holm_generate(&(holm_generate_def){.size = 769, .seed = 3}, NULL);
}

static holm_path_def between(double x, double z, double to_x, double to_z) {
    return (holm_path_def){.from = {x, 0, z}, .to = {to_x, 0, to_z}};
}

static holm_path find(const walker *self, holm_path_def def) {
    holm_path path;
    if (!holm_find_path(self->search, &def, &path, &error))
        fail_msg("%s", error.message);
    return path;
}

static holm_point end_of(holm_path path) {
    return path.points[path.count - 1];
}

/* In place of the one that had that id. */
static void put_fence(const walker *self, uint64_t id, double x, double z, double end_x,
                      double end_z) {
    holm_editor *editor = holm_create_editor(self->terrain, NULL, NULL);
    holm_obstacle fence = {id, HOLM_OBSTACLE_FENCE, x, z, .end_x = end_x, .end_z = end_z};
    holm_remove_obstacles(editor, &id, 1, NULL, NULL);
    assert_true(holm_add_obstacles(editor, &fence, 1, NULL, NULL));
    holm_destroy_editor(editor);
}

static uint64_t hash_path(holm_path path) {
    rng hash = {path.status + 8 * path.shortfall};
    for (size_t i = 0; i < 3 * path.count; i++) {
        uint64_t bits;
        memcpy(&bits, (const char *)path.points + i * sizeof bits, sizeof bits);
        hash.state = next_random(&hash) ^ bits;
    }
    return hash.state;
}

static holm_path_def island_request(int number) {
    rng random = {(uint64_t)number};
    holm_path_def def = {.goal_distance = number % 3 * 10, .is_smoothed = number % 2};
    def.from.x = random_between(&random, 150, 620);
    def.from.z = random_between(&random, 150, 620);
    def.to.x = random_between(&random, 100, 670);
    def.to.z = random_between(&random, 100, 670);
    return def;
}

TEST(a_path_says_how_it_falls_short) {
    walker self = walker_on(text_map(".~..#...\n"
                                     "....#.#.\n"
                                     "..!.#...\n"),
                            (holm_navigator_def){0});
    holm_path path = find(&self, between(0.9, 0.1, 3.5, 0.5));
    assert_true(path.status == HOLM_PATH_COMPLETE && path.count == 4 && path.length == 3);
    assert_true(path.points[0].x == 0.5 && path.points[1].y == -0.5);
    path = find(&self, between(8, 3, 7.1, 2.1));
    assert_true(path.status == HOLM_PATH_COMPLETE && path.count == 1 && path.length == 0);
    assert_int_equal(find(&self, between(4.5, 0.5, 0, 0)).status, HOLM_PATH_NONE);
    assert_int_equal(find(&self, between(-0.01, 0.5, 0, 0)).status, HOLM_PATH_NONE);

    holm_path_def def = between(0, 0, 2.5, 2.5);
    assert_int_equal(find(&self, def).shortfall, HOLM_GOAL_UNREACHABLE);
    def.goal_distance = 1;
    path = find(&self, def);
    assert_true(path.status == HOLM_PATH_PARTIAL && path.shortfall == HOLM_GOAL_MOVED);
    assert_true(end_of(path).x == 2.5 && end_of(path).z == 1.5);
    for (int i = 0; i < 2; i++) {
        path = find(&self, between(0, 0, i ? 1e300 : 7.5, 1.5));
        assert_true(path.status == HOLM_PATH_PARTIAL && path.shortfall == HOLM_GOAL_UNREACHABLE);
        assert_exactly(end_of(path).x, 3.5);
    }
    def = between(0, 0, 3, 0);
    def.max_length = 2;
    path = find(&self, def);
    assert_true(path.status == HOLM_PATH_PARTIAL && path.shortfall == HOLM_PATH_CUT &&
                path.length == 2);
    def.max_length = 3;
    assert_int_equal(find(&self, def).status, HOLM_PATH_COMPLETE);
    end_walker(&self);
}

TEST(a_road_attracts_and_smoothing_keeps_to_it) {
    walker self = walker_on(text_map("............\n"
                                     "............\n"
                                     "dddddddddddd\n"),
                            (holm_navigator_def){.costs[HOLM_DIRT] = 0.25});
    holm_path_def def = between(0, 0, 11, 0);
    def.is_smoothed = true;
    holm_path path = find(&self, def);
    assert_true(path.cost < 7 && path.length > 12 && path.count <= 6);
    assert_exactly(path.points[path.count / 2].z, 2.5);
    end_walker(&self);
}

TEST(a_door_and_a_mask_block_until_they_go) {
    walker self = walker_on(text_map("..#..\n.....\n..#..\n"), (holm_navigator_def){0});
    holm_editor *editor = holm_create_editor(self.terrain, NULL, NULL);
    const uint8_t mask[] = {0, 0, 1, 0};
    const holm_obstacle obstacles[] = {{1, HOLM_OBSTACLE_FENCE, 2, 1, .end_x = 2, .end_z = 2},
                                       {2, HOLM_OBSTACLE_FENCE, 2.5, 1, .end_x = 2.5, .end_z = 2},
                                       {3, HOLM_OBSTACLE_MASK, .cells = {2, 0, 2, 2}, mask},
                                       {4, HOLM_OBSTACLE_RECTANGLE, 2.5, 1.5, 1, 1, .mask = NULL}};
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        assert_exactly(find(&self, between(0, 1, 4, 1)).length, 4);
        assert_true(holm_add_obstacles(editor, &obstacles[i], 1, NULL, NULL));
        holm_path path = find(&self, between(0, 1, 4, 1));
        assert_true(path.status == HOLM_PATH_PARTIAL && end_of(path).x == 1.5);
        assert_true(holm_remove_obstacles(editor, &obstacles[i].id, 1, NULL, NULL));
    }
    holm_destroy_editor(editor);
    end_walker(&self);
}

TEST(a_crater_is_seen_at_once_and_costs_only_its_tiles) {
    walker self = walker_on(flat_ground(1024, (holm_host){0}), (holm_navigator_def){0});
    holm_editor *editor = holm_create_editor(self.terrain, NULL, NULL);
    walker crowd = {.search = holm_create_search(self.navigator, NULL)};
    holm_path_def def = between(10, 500, 1000, 500);
    holm_flow_step step;
    assert_true(holm_prepare_navigator(self.navigator, NULL, NULL));
    assert_true(holm_begin_flow(crowd.search, &(holm_flow_def){&def.to, 1, 0}, NULL));
    assert_true(holm_read_flow(crowd.search, &def.from, &step, 1, NULL));
    assert_exactly(find(&self, def).length, 990);
    assert_near(step.cost, 990, 1e-9);

    holm_brush crater = {HOLM_LOWER, 512, 505, 16, .amount = 30};
    assert_true(holm_apply_brush(editor, &crater, NULL, NULL));
    double length = find(&self, def).length;
    assert_true(length > 995 && holm_read_flow(crowd.search, &def.from, &step, 1, NULL));
    assert_near(step.cost, length, 1e-9);
    assert_true(holm_prepare_navigator(self.navigator, NULL, NULL));
    assert_int_equal(holm_describe_navigator(self.navigator).surveys, 16 * 16 + 4);
    end_walker(&crowd);
    holm_destroy_editor(editor);
    end_walker(&self);
}

TEST(slices_give_the_same_path_and_follow_edits) {
    walker whole = walker_on(island(), (holm_navigator_def){0});
    walker sliced = walker_on(island(), (holm_navigator_def){.budget = 1});
    holm_editor *editors[] = {holm_create_editor(whole.terrain, NULL, NULL),
                              holm_create_editor(sliced.terrain, NULL, NULL)};
    int most_slices = 0;
    for (int number = 0; number < 60; number++) {
        holm_path_def def = island_request(number);
        def.max_work = number % 5 ? 0 : 100;
        holm_brush hole = {HOLM_CUT_HOLES, def.from.x + 12, def.from.z, 6, .amount = 0};
        holm_path path = {.status = HOLM_PATH_PENDING};
        assert_true(holm_begin_path(sliced.search, &def, NULL));
        int slices = 0;
        for (; path.status == HOLM_PATH_PENDING; slices++) {
            for (int i = 0; slices == 9 && i < 2; i++)
                assert_true(holm_apply_brush(editors[i], &hole, NULL, NULL));
            uint64_t surveys = holm_describe_navigator(sliced.navigator).surveys;
            assert_true(holm_continue_path(sliced.search, (uint64_t)number, &path, NULL));
            assert_true(slices == 9 || path.count ||
                        holm_describe_navigator(sliced.navigator).surveys <= surveys + 3);
        }
        most_slices = slices > most_slices ? slices : most_slices;
        assert_int_equal(hash_path(path), hash_path(find(&whole, def)));
    }
    assert_true(most_slices > 100);
    holm_destroy_editor(editors[0]);
    holm_destroy_editor(editors[1]);
    end_walker(&whole);
    end_walker(&sliced);
}

TEST(a_search_that_runs_out_of_work_is_partial) {
    walker self = walker_on(flat_ground(1024, (holm_host){0}), (holm_navigator_def){0});
    holm_path_def def = between(0, 5, 1000, 5);
    def.max_work = 5;
    holm_path path = find(&self, def);
    assert_true(path.status == HOLM_PATH_PARTIAL && path.shortfall == HOLM_PATH_CUT &&
                path.length > 100);
    end_walker(&self);
}

typedef struct {
    holm_navigator *navigator;
    int solid, blocking;
} census;

static bool count_blocking(void *context, const holm_object *objects, size_t count) {
    census *self = context;
    for (const holm_object *each = objects; each < objects + count; each++) {
        bool is_walkable;
        assert_true(holm_is_walkable(self->navigator, each->point, &is_walkable, NULL));
        self->solid += each->radius > 0;
        self->blocking += each->radius > 0 && !is_walkable;
    }
    return true;
}

TEST(trees_block_narrow_cells_and_few_wide_ones) {
    holm_terrain *terrain = island();
    holm_scatter *scatter = holm_create_scatter(terrain, NULL, NULL);
    for (int span = 1; span <= 16; span *= 16) {
        holm_navigator_def def = {INFINITY, .max_depth = INFINITY, .scatter = scatter,
                                  .cell_span = span};
        census found = {holm_create_navigator(terrain, &def, NULL), 0, 0};
        assert_true(holm_visit_objects(scatter, (holm_area){200, 200, 600, 600}, count_blocking,
                                       &found, NULL));
        assert_true(found.solid > 100);
        assert_true(span == 1 ? found.blocking == found.solid : found.blocking < found.solid / 10);
        holm_destroy_navigator(found.navigator);
    }
    holm_destroy_scatter(scatter);
    holm_destroy(terrain);
}

TEST(the_ends_of_a_path_keep_to_their_side_of_a_fence) {
    walker self = walker_on(flat_ground(30, (holm_host){0}), (holm_navigator_def){0});
    put_fence(&self, 1, 10.45, 0, 10.45, 30);
    holm_path_def def = between(10.2, 5.5, 20, 5.5);
    holm_path path = find(&self, def);
    assert_true(path.shortfall == HOLM_GOAL_UNREACHABLE && path.points[0].x == 9.5);
    assert_int_equal(find(&self, between(20, 5.5, 10.2, 5.5)).shortfall, HOLM_GOAL_UNREACHABLE);
    bool are_connected;
    assert_true(holm_are_connected(self.search, def.from, def.to, &are_connected, NULL));
    assert_false(are_connected);

    /* This move shuts no other step, but puts the goal on the other side. */
    holm_flow_step step;
    assert_true(holm_begin_flow(self.search, &(holm_flow_def){&def.from, 1, 0}, NULL));
    assert_true(holm_read_flow(self.search, &def.to, &step, 1, NULL) && !step.has_way);
    put_fence(&self, 1, 10.1, 0, 10.1, 30);
    assert_true(holm_read_flow(self.search, &def.to, &step, 1, NULL) && step.has_way);

    put_fence(&self, 1, 0, 0, 30, 30);
    assert_int_equal(find(&self, between(5.9, 5.1, 20, 5)).status, HOLM_PATH_COMPLETE);
    assert_int_equal(find(&self, between(5.1, 5.9, 20, 5)).status, HOLM_PATH_PARTIAL);
    assert_int_equal(find(&self, between(5, 20, 5.1, 5.9)).status, HOLM_PATH_COMPLETE);
    assert_true(find(&self, between(5.5, 5.5, 20, 5)).length > 10);

    put_fence(&self, 1, 10.45, 0, 10.45, 10.45);
    put_fence(&self, 2, 0, 10.45, 10.45, 10.45);
    path = find(&self, between(10.2, 10.2, 1, 1));
    assert_true(path.status == HOLM_PATH_COMPLETE && path.points[0].x == 9.5 &&
                path.points[0].z == 9.5);

    /* A pen that holds no centre. */
    put_fence(&self, 3, 9.8, 10.5, 10.5, 9.8);
    assert_int_equal(find(&self, between(10.3, 10.3, 1, 1)).status, HOLM_PATH_NONE);
    assert_int_equal(find(&self, between(20, 20, 10.3, 10.3)).shortfall, HOLM_GOAL_UNREACHABLE);
    end_walker(&self);
}

TEST(the_radius_is_kept_from_a_fence_where_it_really_is) {
    walker self = walker_on(flat_ground(30, (holm_host){0}), (holm_navigator_def){.radius = 0.5});
    put_fence(&self, 1, 10.45, 0, 10.45, 30);
    assert_int_equal(find(&self, between(10.7, 3.5, 10.7, 20.5)).status, HOLM_PATH_NONE);
    assert_exactly(find(&self, between(11.5, 3.5, 11.5, 20.5)).length, 17);

    /* A gap as wide as the agent lets it through, and no less. */
    const double half_gaps[] = {0.05, 0.49, 0.5};
    for (size_t i = 0; i < COUNT_OF(half_gaps); i++) {
        put_fence(&self, 1, 10, 0, 10, 5.5 - half_gaps[i]);
        put_fence(&self, 2, 10, 5.5 + half_gaps[i], 10, 30);
        assert_int_equal(find(&self, between(5, 5.5, 20, 5.5)).status == HOLM_PATH_COMPLETE,
                         half_gaps[i] == 0.5);
    }
    end_walker(&self);

    /* A post between four centres is far from every straight step, but not from a diagonal. */
    self = walker_on(flat_ground(30, (holm_host){0}), (holm_navigator_def){.radius = 0.2});
    put_fence(&self, 1, 9.9, 10, 10.1, 10);
    assert_true(find(&self, between(9.5, 9.5, 10.5, 10.5)).length >= 2);
    end_walker(&self);
}

TEST(smoothing_a_maze_with_costs_takes_about_as_long_as_solving_it) {
    enum { SIDE = 1024 };
    holm_cell *cells = calloc((size_t)SIDE * SIDE, sizeof *cells);
    for (int row = 1; row < SIDE; row += 2) {
        for (int i = 0; i < SIDE - 1; i++)
            cells[row * SIDE + i + row / 2 % 2].kind = HOLM_WALL;
    }
    walker self =
        walker_on(holm_create_cell_map(&(holm_cell_map_def){SIDE, SIDE, .cells = cells}, NULL),
                  (holm_navigator_def){.costs[HOLM_DIRT] = 2});
    free(cells);
    holm_path_def def = between(0.5, 0.5, 0.5, SIDE - 1.5);
    clock_t start = clock();
    double length = find(&self, def).length;
    clock_t middle = clock();
    def.is_smoothed = true;
    holm_path path = find(&self, def);
    assert_true(clock() - middle < 4 * (middle - start));
    assert_true(path.status == HOLM_PATH_COMPLETE && path.count == SIDE && path.length == length);
    end_walker(&self);
}

TEST(max_work_limits_the_search_for_a_goal_that_is_out_of_reach) {
    walker self = walker_on(flat_ground(1984, (holm_host){0}), (holm_navigator_def){0});
    put_fence(&self, 1, 1000, 0, 1000, 1984);
    holm_path_def defs[] = {between(900, 900, 1100, 900), between(900, 900, 1e300, 900),
                            between(900, 900, 1e4, 900)};
    defs[2].goal_distance = INFINITY;
    uint64_t hashes[COUNT_OF(defs)];
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        defs[i].max_work = 20;
        uint64_t surveys = holm_describe_navigator(self.navigator).surveys;
        holm_path path = find(&self, defs[i]);
        assert_true(path.status == HOLM_PATH_PARTIAL && path.shortfall == HOLM_PATH_CUT);
        assert_true(end_of(path).x > 950 && end_of(path).x < 1000);
        assert_true(holm_describe_navigator(self.navigator).surveys < surveys + 80);
        hashes[i] = hash_path(path);
    }
    /* What a search has learnt since changes nothing, and enough work gives the whole answer. */
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        holm_path_def ample = defs[i];
        ample.max_work = 1000000;
        holm_path path = find(&self, ample);
        assert_true(path.shortfall == HOLM_GOAL_UNREACHABLE && end_of(path).x == 999.5);
        assert_int_equal(hash_path(find(&self, defs[i])), hashes[i]);
    }
    end_walker(&self);
}

enum { THREADS = 4, REQUESTS = 40 };

typedef struct {
    holm_navigator *navigator;
    int first;
    uint64_t hash;
} errand;

static void *run_errand(void *data) {
    errand *self = data;
    holm_search *search = holm_create_search(self->navigator, NULL);
    for (int i = 0; i < REQUESTS; i++) {
        holm_path_def def = island_request((self->first + i) % REQUESTS);
        holm_path path;
        self->hash += holm_find_path(search, &def, &path, NULL) ? hash_path(path) : 0;
    }
    holm_destroy_search(search);
    return NULL;
}

TEST(threads_share_a_navigator_with_no_call_after_an_edit) {
    walker self = walker_on(island(), (holm_navigator_def){.budget = 300000});
    holm_editor *editor = holm_create_editor(self.terrain, NULL, NULL);
    for (int round = 0; round < 2; round++) {
        errand alone = {holm_create_navigator(self.terrain, NULL, NULL), 0, 0}, errands[THREADS];
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++) {
            errands[i] = (errand){self.navigator, 7 * i, 0};
            assert_int_equal(pthread_create(&threads[i], NULL, run_errand, &errands[i]), 0);
        }
        run_errand(&alone);
        for (int i = 0; i < THREADS; i++) {
            pthread_join(threads[i], NULL);
            assert_int_equal(errands[i].hash, alone.hash);
        }
        holm_destroy_navigator(alone.navigator);
        assert_true(holm_apply_brush(editor, &(holm_brush){HOLM_NOISE, 384, 384, 200, .amount = 20},
                                     NULL, NULL));
    }
    holm_destroy_editor(editor);
    end_walker(&self);
}

static void compare_with_little_work(const walker *whole, const buffer *file, holm_path_def def) {
    walker part = walker_on(holm_open_memory(file->bytes, file->size,
                                             &(holm_open_def){.cache = &(holm_cache_def){0}}, NULL),
                            (holm_navigator_def){0});
    holm_path path;
    def.max_work = 12;
    for (int misses = 0; !holm_find_path(part.search, &def, &path, &error); misses++) {
        assert_error(error, HOLM_ERROR_NOT_LOADED, "not loaded");
        assert_true(misses < 20 &&
                    holm_load_area(part.terrain, holm_missing_ground(part.search), NULL));
    }
    assert_int_equal(hash_path(path), hash_path(find(whole, def)));
    end_walker(&part);
}

/* It loads only what it is told is missing, and then gives the answers of the whole terrain. */
static void compare_with_streamed(bool has_objects) {
    holm_terrain *terrains[] = {island(), NULL};
    buffer file = save_to_memory(terrains[0], NULL);
    holm_scatter *scatters[2] = {holm_create_scatter(terrains[0], NULL, NULL)};
    walker whole =
        walker_on(terrains[0], (holm_navigator_def){.scatter = has_objects ? scatters[0] : NULL});
    uint64_t misses = 0, loads = 0;
    for (int number = 0; number < 24; number++) {
        terrains[1] = holm_open_memory(file.bytes, file.size,
                                       &(holm_open_def){.cache = &(holm_cache_def){0}}, NULL);
        scatters[1] = has_objects ? holm_create_scatter(terrains[1], NULL, NULL) : NULL;
        walker part = walker_on(terrains[1], (holm_navigator_def){.scatter = scatters[1]});
        holm_path_def def = island_request(number);
        holm_path path, expected = find(&whole, def);
        holm_flow_step step;
        bool are_connected, ok = false;
        for (int request = number; request < number + 3; request += ok) {
            ok = request % 3 == 0
                     ? holm_are_connected(part.search, def.from, def.to, &are_connected, &error)
                 : request % 3 == 1
                     ? holm_begin_flow(part.search, &(holm_flow_def){&def.to, 1, 0}, &error) &&
                           holm_read_flow(part.search, &def.from, &step, 1, &error)
                     : holm_find_path(part.search, &def, &path, &error);
            if (ok && request % 3 == 2)
                assert_int_equal(hash_path(path), hash_path(expected));
            else if (ok)
                assert_int_equal(request % 3 ? step.has_way : are_connected,
                                 expected.status == HOLM_PATH_COMPLETE);
            else
                assert_error(error, HOLM_ERROR_NOT_LOADED, "not loaded");
            assert_true(ok ||
                        (++misses < 1000 &&
                         holm_load_area(part.terrain, holm_missing_ground(part.search), NULL)));
        }
        if (!has_objects)
            compare_with_little_work(&whole, &file, def);
        loads += holm_describe_cache(part.terrain).loads;
        holm_destroy_scatter(scatters[1]);
        end_walker(&part);
    }
    assert_true(misses >= 24 && loads < UINT64_C(24) * 8);
    holm_destroy_scatter(scatters[0]);
    end_walker(&whole);
    free(file.bytes);
}

TEST(missing_ground_is_asked_for_and_never_invented) {
    compare_with_streamed(false);
    compare_with_streamed(true);
}

TEST(ground_that_cannot_matter_need_not_be_loaded) {
    holm_terrain *flat = flat_ground(1024, (holm_host){0});
    buffer file = save_to_memory(flat, NULL);
    holm_open_def def = {.area = &(holm_area){10, 10, 20, 20}};
    walker self =
        walker_on(holm_open_memory(file.bytes, file.size, &def, NULL), (holm_navigator_def){0});
    assert_exactly(find(&self, between(0, 254, 254, 254)).length, 254);
    holm_path_def outside = between(0, 0, 300, 0);
    holm_path path = {.length = -1};
    bool is_walkable;
    assert_false(holm_find_path(self.search, &outside, &path, &error) || path.length != -1);
    assert_error(error, HOLM_ERROR_NOT_LOADED, "near x 255.5, z 0.5");
    assert_false(holm_is_walkable(self.navigator, outside.to, &is_walkable, &error));
    assert_error(error, HOLM_ERROR_NOT_LOADED, "near x 300.5");
    end_walker(&self);
    holm_destroy(flat);
    free(file.bytes);
}

TEST(memory_follows_need_in_an_endless_world) {
    const uint64_t budget = 1 << 20;
    holm_recipe plane = {0};
    walker self =
        walker_on(holm_generate(&(holm_generate_def){.recipe = &plane, .is_endless = true}, NULL),
                  (holm_navigator_def){.budget = budget});
    assert_exactly(find(&self, between(-40, 10, -10, 10)).length, 30);
    assert_int_equal(holm_describe_navigator(self.navigator).tiles, 1);
    for (int i = -100; i < 100; i++) {
        holm_path path = find(&self, between(i * 1e7, 0, i * 1e7 + 5000, 0));
        assert_true(path.shortfall == HOLM_GOAL_UNREACHABLE && path.length >= 512 &&
                    path.length < 576);
        assert_true(holm_describe_navigator(self.navigator).bytes < budget + budget / 8);
    }
    assert_int_equal(find(&self, between(1 << 30, 0, 0, 0)).status, HOLM_PATH_NONE);
    assert_exactly(end_of(find(&self, between(300 - (1 << 30), 0, -1e30, 0))).x, 256.5 - (1 << 30));
    assert_false(holm_prepare_navigator(self.navigator, NULL, &error));
    assert_error(error, HOLM_ERROR_MEMORY_LIMIT, "budget");
    end_walker(&self);
}

TEST(any_allocation_may_fail) {
    ledger book = {0};
    holm_terrain *terrain = flat_ground(200, ledger_host(&book));
    const size_t held = book.held;
    holm_path_def def = between(0, 0, 199, 120);
    for (long fail_at = 1; !book.fail_at || book.calls >= book.fail_at; fail_at++) {
        book.calls = 0;
        book.fail_at = fail_at;
        holm_navigator *navigator = holm_create_navigator(terrain, NULL, &error);
        holm_search *search = navigator ? holm_create_search(navigator, &error) : NULL;
        holm_path path;
        holm_flow_step step;
        if (!search || !holm_find_path(search, &def, &path, &error))
            assert_error(error, HOLM_ERROR_MEMORY, "out of memory");
        if (search) {
            assert_true(holm_find_path(search, &def, &path, NULL) && path.count == 200);
            assert_true(holm_begin_flow(search, &(holm_flow_def){&def.to, 1, 0}, NULL));
            assert_true(holm_read_flow(search, &def.from, &step, 1, NULL) ||
                        holm_read_flow(search, &def.from, &step, 1, NULL));
            assert_near(step.cost, path.length, 1e-9);
        }
        holm_destroy_search(search);
        holm_destroy_navigator(navigator);
        assert_int_equal(book.held, held);
    }
    holm_destroy(terrain);
}

TEST(wrong_calls_are_refused) {
    walker self = walker_on(flat_ground(9, (holm_host){0}), (holm_navigator_def){0});
    const struct {
        holm_navigator_def def;
        holm_error_code code;
        const char *words;
    } agents[] = {{{.max_slope = NAN}, HOLM_ERROR_ARGUMENT, "not a number"},
                  {{.radius = -1}, HOLM_ERROR_ARGUMENT, "radius"},
                  {{.radius = INFINITY}, HOLM_ERROR_LIMIT, "32 cells"},
                  {{.search_radius = 1e300}, HOLM_ERROR_LIMIT, "32768"},
                  {{.cell_span = 17}, HOLM_ERROR_LIMIT, "not 17"},
                  {{.costs[3] = NAN}, HOLM_ERROR_LIMIT, "material 3"},
                  {{.budget = UINT64_MAX}, HOLM_ERROR_MEMORY_LIMIT, "memory limit"}};
    for (size_t i = 0; i < COUNT_OF(agents); i++) {
        assert_null(holm_create_navigator(self.terrain, &agents[i].def, &error));
        assert_error(error, agents[i].code, agents[i].words);
    }
    holm_path path;
    holm_point far = {INFINITY, 0, 0};
    const holm_path_def requests[] = {{.from.z = NAN},
                                      {.to = far},
                                      {.goal_count = 1},
                                      {.goals = &far},
                                      {.goals = &far, .goal_count = SIZE_MAX},
                                      {.max_length = -1},
                                      {.goal_distance = NAN}};
    assert_false(holm_continue_path(self.search, 1, &path, NULL) ||
                 holm_read_flow(self.search, NULL, NULL, 0, NULL));
    assert_true(
        holm_begin_path(self.search, &(holm_path_def){.to.x = 5, .goal_distance = INFINITY}, NULL));
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        assert_false(holm_find_path(self.search, &requests[i], &path, NULL));
    assert_true(holm_continue_path(self.search, UINT64_MAX, &path, NULL) && path.length == 5);
    assert_false(holm_create_navigator(NULL, NULL, NULL) || holm_create_search(NULL, NULL) ||
                 holm_prepare_navigator(NULL, NULL, NULL) ||
                 holm_find_path(self.search, NULL, &path, NULL) ||
                 holm_prepare_navigator(self.navigator, &(holm_area){.max_x = NAN}, NULL) ||
                 holm_is_walkable(self.navigator, far, &(bool){0}, NULL) ||
                 holm_are_connected(NULL, far, far, &(bool){0}, NULL) ||
                 holm_begin_flow(self.search, &(holm_flow_def){0}, NULL));
    end_walker(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_says_how_it_falls_short),
        cmocka_unit_test(a_road_attracts_and_smoothing_keeps_to_it),
        cmocka_unit_test(a_door_and_a_mask_block_until_they_go),
        cmocka_unit_test(a_crater_is_seen_at_once_and_costs_only_its_tiles),
        cmocka_unit_test(slices_give_the_same_path_and_follow_edits),
        cmocka_unit_test(a_search_that_runs_out_of_work_is_partial),
        cmocka_unit_test(trees_block_narrow_cells_and_few_wide_ones),
        cmocka_unit_test(the_ends_of_a_path_keep_to_their_side_of_a_fence),
        cmocka_unit_test(the_radius_is_kept_from_a_fence_where_it_really_is),
        cmocka_unit_test(smoothing_a_maze_with_costs_takes_about_as_long_as_solving_it),
        cmocka_unit_test(max_work_limits_the_search_for_a_goal_that_is_out_of_reach),
        cmocka_unit_test(threads_share_a_navigator_with_no_call_after_an_edit),
        cmocka_unit_test(missing_ground_is_asked_for_and_never_invented),
        cmocka_unit_test(ground_that_cannot_matter_need_not_be_loaded),
        cmocka_unit_test(memory_follows_need_in_an_endless_world),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
