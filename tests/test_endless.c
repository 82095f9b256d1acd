/* Endless terrain: no answer depends on what is in memory. */
#include "edits.h"
#include "support.h"
#include "worlds.h"

#include <pthread.h>

enum { ARENA = 768, MARGIN = 110, PROBES = 60 };

/* The same ground four times over. The bounded one shares no endless code, and the replica hears
 * only of deltas. */
enum { TIGHT, FULL, BOUNDED, EDITED, REPLICA = EDITED, COPIES };

typedef struct {
    holm_terrain *terrains[COPIES];
    holm_editor *editors[EDITED];
    hills corner;
    bool has_store;
    rng random;
    uint64_t zones;
} arena;

/* In steps of 1/64 m, which are exact however far out; often on a patch's border. */
static holm_point random_place(const arena *world, rng *random) {
    double along[2];
    for (int i = 0; i < 2; i++) {
        along[i] = random_below(random, 2)
                       ? 256 * (1 + random_below(random, 2)) + (random_below(random, 9) - 4) / 2.0
                       : MARGIN + random_below(random, (ARENA - 2 * MARGIN) * 64) / 64.0;
    }
    return (holm_point){world->corner.column + along[0], random_below(random, 60) - 25,
                        world->corner.row + along[1]};
}

static void start_arena(arena *world, const holm_cache_def *tight, holm_diagonal diagonal) {
    holm_host threaded = {.tasks.threads = 3, .baseline_cpu = true};
    double x = world->corner.column, z = world->corner.row;
    world->terrains[TIGHT] = endless_hills(diagonal, tight, threaded);
    world->terrains[FULL] = endless_hills(diagonal, NULL, (holm_host){.memory_limit = 0});
    world->terrains[REPLICA] = endless_hills(diagonal, &(holm_cache_def){.budget = 1}, threaded);
    world->terrains[BOUNDED] =
        holm_create(&(holm_terrain_def){{.columns = ARENA + 1,
                                         .rows = ARENA + 1,
                                         .origin_x = x,
                                         .origin_z = z,
                                         .diagonal = diagonal,
                                         .layer_count = 3},
                                        .generator = hills_generator(&world->corner)},
                    NULL);
    assert_true(
        holm_load_area(world->terrains[FULL], (holm_area){x, z, x + ARENA, z + ARENA}, NULL));
    for (int i = 0; i < EDITED; i++)
        world->editors[i] = holm_create_editor(world->terrains[i], NULL, NULL);
}

static bool edit_one(arena *world, int copy, rng random, holm_edit_result *result) {
    static const holm_brush_kind kinds[] = {HOLM_RAISE, HOLM_SMOOTH,    HOLM_FLATTEN,
                                            HOLM_PAINT, HOLM_CUT_HOLES, HOLM_FILL_HOLES};
    holm_editor *editor = world->editors[copy];
    holm_point at = random_place(world, &random), to = {at.x + 30, 0, at.z - 17};
    holm_point origin = {copy == BOUNDED ? world->corner.column : 0, 0,
                         copy == BOUNDED ? world->corner.row : 0};
    holm_zone zone = random_zone(&random, world->zones, at, (holm_point){0, 0, 0});
    zone.cells.column -= (int32_t)origin.x;
    zone.cells.row -= (int32_t)origin.z;
    holm_brush brush = {kinds[random_below(&random, COUNT_OF(kinds))],
                        at.x,
                        at.z,
                        zone.radius,
                        .amount = at.y / 4,
                        .layer = (int)(world->zones % 3)};
    switch (random_below(&random, 10)) {
    case 0:
    case 1:
        return holm_add_zones(editor, &zone, 1, result, NULL);
    case 2:
        return holm_remove_zone(editor, world->zones - 1 - (uint64_t)random_below(&random, 6),
                                result, NULL);
    case 3:
        return holm_undo(editor, result, NULL);
    case 4:
        return holm_lay_road(
            editor, &(holm_road){HOLM_GRADED, (holm_point[]){at, to}, 2, .width = 4}, result, NULL);
    case 5:
        assert_true(holm_hold_brush(editor, &brush, 0.25, NULL, NULL));
        assert_true(copy != TIGHT || holm_update(world->terrains[TIGHT], 1, NULL));
        assert_true(holm_hold_brush(editor, &brush, 0.25, NULL, NULL));
        return (at.y > 0 ? holm_end_stroke : holm_cancel_stroke)(editor, result, NULL);
    default:
        return holm_apply_brush(editor, &brush, result, NULL);
    }
}

static void edit_all(arena *world) {
    rng random = {next_random(&world->random)};
    holm_edit_result result;
    world->zones++;
    bool ok = edit_one(world, TIGHT, random, &result);
    if (ok && result.delta)
        assert_true(holm_apply_delta(world->terrains[REPLICA], result.delta, result.delta_size,
                                     NULL, NULL));
    assert_int_equal(edit_one(world, FULL, random, NULL), ok);
    assert_int_equal(edit_one(world, BOUNDED, random, NULL), ok);
    assert_int_equal(hash_of(world->terrains[TIGHT]), hash_of(world->terrains[FULL]));
    assert_int_equal(hash_of(world->terrains[REPLICA]), hash_of(world->terrains[FULL]));
}

typedef struct {
    double y;
    holm_answer height, sight;
    holm_surface surface, slope;
    holm_hit hit, sweep;
} answers;

typedef struct {
    const holm_terrain *terrain;
    holm_ray rays[PROBES];
    answers given[PROBES];
} probe;

static void *ask(void *data) {
    probe *work = data;
    memset(work->given, 0, sizeof work->given);
    for (int i = 0; i < PROBES; i++) {
        holm_point at = work->rays[i].from;
        answers *out = &work->given[i];
        out->height = holm_height(work->terrain, at.x, at.z, &out->y);
        holm_surface_at(work->terrain, at.x, at.z, &out->surface);
        holm_slope_at(work->terrain, at.x, at.z, &out->slope);
        holm_cast_ray(work->terrain, &work->rays[i], &out->hit);
        out->sight = holm_ray_blocked(work->terrain, &work->rays[i]);
        holm_sweep(work->terrain, &(holm_capsule){at, at, 0.5}, (holm_point){3, -40, -2},
                   &out->sweep);
    }
    return NULL;
}

static void assert_same_hit(const holm_hit *a, const holm_hit *b, double tolerance) {
    assert_int_equal(a->answer, b->answer);
    assert_near(a->fraction, b->fraction, tolerance);
    assert_near(a->point.x, b->point.x, tolerance);
    assert_near(a->point.y, b->point.y, tolerance);
    assert_near(a->point.z, b->point.z, tolerance);
    assert_int_equal(a->underside, b->underside);
    if (tolerance == 0)
        assert_same_bits(a->normal, b->normal);
}

/* Only edits that are with the host may go unanswered, and sweeps that leave memory. */
static void assert_same(const answers *got, const answers *truth, bool has_store,
                        double tolerance) {
    if (!has_store || got->height != HOLM_NOT_LOADED) {
        assert_int_equal(got->height, truth->height);
        assert_exactly(got->y, truth->y);
    }
    if (!has_store || got->surface.answer != HOLM_NOT_LOADED) {
        assert_int_equal(got->surface.answer, truth->surface.answer);
        assert_int_equal(got->surface.material, truth->surface.material);
        assert_int_equal(got->slope.material, truth->surface.material);
        assert_same_bits(got->slope.normal, truth->surface.normal);
        assert_exactly(got->surface.y, truth->surface.y);
        assert_same_bits(got->surface.normal, truth->surface.normal);
        assert_same_bits(got->surface.colour, truth->surface.colour);
    }
    if (!has_store || got->hit.answer != HOLM_NOT_LOADED)
        assert_same_hit(&got->hit, &truth->hit, tolerance);
    assert_int_equal(got->sight, got->hit.answer);
    if (got->sweep.answer != HOLM_NOT_LOADED)
        assert_same_hit(&got->sweep, &truth->sweep, 10 * tolerance);
}

static void check_answers(arena *world) {
    static probe probes[COPIES + 1];
    for (int i = 0; i < PROBES; i++) {
        holm_ray *ray = &probes[0].rays[i];
        *ray = (holm_ray){random_place(world, &world->random), random_place(world, &world->random)};
        ray->from.y += 30.01;
        if (i % 4 == 0)
            ray->to = (holm_point){ray->from.x + i % 8, -1000, ray->from.z};
    }
    for (int copy = 0; copy <= COPIES; copy++) {
        probes[copy].terrain = world->terrains[copy % COPIES];
        memmove(probes[copy].rays, probes[0].rays, sizeof probes[0].rays);
    }
    pthread_t beside;
    assert_int_equal(pthread_create(&beside, NULL, ask, &probes[COPIES]), 0);
    for (int copy = 0; copy < COPIES; copy++)
        ask(&probes[copy]);
    pthread_join(beside, NULL);
    holm_point points[PROBES];
    holm_answer batch[PROBES];
    for (int i = 0; i < PROBES; i++)
        points[i] = (holm_point){probes[0].rays[i].from.x, 0, probes[0].rays[i].from.z};
    holm_heights(world->terrains[TIGHT], points, batch, PROBES);
    for (int i = 0; i < PROBES; i++) {
        const answers *truth = &probes[FULL].given[i];
        assert_int_not_equal(truth->sweep.answer, HOLM_NOT_LOADED);
        for (int copy = 0; copy <= COPIES; copy++)
            assert_same(&probes[copy].given[i], truth, world->has_store && copy % COPIES == TIGHT,
                        copy == BOUNDED ? 1e-3 : 0);
        assert_int_equal(batch[i], probes[TIGHT].given[i].height);
        assert_exactly(points[i].y, probes[TIGHT].given[i].y);
    }
}

static void assert_same_ground(const holm_terrain *endless, const arena *world) {
    holm_terrain *copy = holm_extract(
        endless, (holm_rect){world->corner.column, world->corner.row, ARENA, ARENA}, NULL);
    holm_terrain *truth =
        holm_extract(world->terrains[BOUNDED], (holm_rect){0, 0, ARENA, ARENA}, NULL);
    assert_int_equal(hash_of(copy), hash_of(truth));
    assert_int_equal(hash_of(endless), hash_of(world->terrains[FULL]));
    holm_destroy(copy);
    holm_destroy(truth);
}

static void check_saves_and_joiners(const arena *world, holm_diagonal diagonal) {
    holm_terrain *snapshot = holm_snapshot(world->terrains[TIGHT], NULL);
    buffer file = save_to_memory(snapshot, NULL);
    holm_terrain *opened = holm_open_memory(
        file.bytes, file.size,
        &(holm_open_def){.checks_all = true, .generator = hills_generator(NULL)}, NULL);
    free(file.bytes);
    assert_same_ground(opened, world);
    const holm_terrain *senders[] = {snapshot, opened};
    for (size_t i = 0; i < COUNT_OF(senders); i++) {
        holm_terrain *joiner =
            endless_hills(diagonal, &(holm_cache_def){.budget = 1}, (holm_host){.memory_limit = 0});
        holm_bytes delta;
        assert_true(holm_make_delta(senders[i], NULL, 0, &delta, NULL));
        assert_true(holm_apply_delta(joiner, delta.data, delta.size, NULL, NULL));
        assert_same_ground(joiner, world);
        holm_release_bytes(&delta);
        holm_destroy(joiner);
    }
    holm_destroy(opened);
    holm_destroy(snapshot);
}

static void walk_arena(int number) {
    static const hills corners[] = {{-512, -256, false},
                                    {39062 * 256, -39063 * 256, false},
                                    {-(1 << 30) + 512, (1 << 30) - 1536, false},
                                    {65536 - 256, -65536 - 512, false}};
    static shelf kept;
    arena world = {
        .corner = corners[number % 4], .has_store = number >= 4, .random = {(uint64_t)number}};
    holm_diagonal diagonal = (holm_diagonal)(number % 3);
    holm_cache_def tight = {5 * HILLS_PATCH / 2,
                            .store = world.has_store ? shelf_store(&kept) : (holm_patch_store){0}};
    start_arena(&world, &tight, diagonal);
    holm_terrain *terrain = world.terrains[TIGHT];
    for (int step = 0; step < 40; step++) {
        holm_point at = random_place(&world, &world.random);
        uint64_t id = (uint64_t)random_below(&world.random, 3);
        if (step % 4 == 3)
            holm_remove_viewer(terrain, id);
        else
            assert_true(holm_set_viewer(terrain, id, (holm_viewer){at.x, at.z, fabs(at.y)}, NULL));
        edit_all(&world);
        assert_true(step % 3 == 0 || holm_update(terrain, 1, NULL));
        assert_in_range(holm_describe_cache(terrain).bytes, 0, tight.budget);
        check_answers(&world);
    }
    holm_cache_stats stats = holm_describe_cache(terrain);
    assert_true(stats.evictions > 10 && stats.computed > 100 && stats.hits && stats.misses);
    assert_int_equal(stats.edit_bytes == 0, world.has_store);
    assert_true(holm_list_zones(terrain, NULL, NULL, 0) > 0);
    check_saves_and_joiners(&world, diagonal);
    for (int i = 0; i < COPIES; i++) {
        holm_destroy_editor(i < EDITED ? world.editors[i] : NULL);
        holm_destroy(world.terrains[i]);
    }
    empty_shelf(&kept);
}

TEST(under_a_tiny_budget_every_answer_is_that_of_a_terrain_that_is_all_loaded) {
    for (int number = 0; number < 5; number++)
        walk_arena(number);
}

static const holm_host USUAL = {.memory_limit = 0};

TEST(points_are_answered_to_the_limit_and_rays_to_their_reach) {
    holm_terrain *terrain =
        endless_hills(HOLM_DIAGONAL_MAIN, &(holm_cache_def){.ray_reach = 500}, USUAL);
    const int32_t far = 1 << 30;
    double y;
    assert_int_equal(holm_height(terrain, far, -far, &y), HOLM_HIT);
    assert_exactly(y, (hills_sample(far, -far) - 32768) / 128.0);
    assert_int_equal(holm_height(terrain, far + 0.5, 0, &y), HOLM_MISS);
    assert_int_equal(holm_height(terrain, NAN, 0, &y), HOLM_MISS);

    holm_hit hit;
    assert_int_equal(holm_cast_ray(terrain, &(holm_ray){{0, 99, 0}, {300, 99, 380}}, &hit),
                     HOLM_MISS);
    assert_int_equal(holm_cast_ray(terrain, &(holm_ray){{0, 99, 0}, {540, 99, 0}}, &hit),
                     HOLM_NOT_LOADED);
    assert_int_equal(holm_cast_ray(terrain, &(holm_ray){{0, 999, 0}, {1e300, 999, 0}}, &hit),
                     HOLM_MISS);
    assert_int_equal(holm_cast_ray(terrain, &(holm_ray){{0, 0, 0}, {INFINITY, 0, 0}}, &hit),
                     HOLM_MISS);
    assert_true(holm_load_area(terrain, (holm_area){0, 0, 200, 0}, NULL));
    assert_int_equal(holm_cast_ray(terrain, &(holm_ray){{0, 99, 0}, {540, 99, 0}}, &hit),
                     HOLM_MISS);

    assert_int_equal(holm_cast_ray(terrain, &(holm_ray){{-7, 1e12, 9}, {-7, -1e12, 9}}, &hit),
                     HOLM_HIT);
    assert_near(hit.point.y, (hills_sample(-7, 9) - 32768) / 128.0, 1e-9);
    assert_near(hit.fraction, 0.5, 1e-9);
    assert_int_equal(holm_cast_ray(terrain, &(holm_ray){{-900, 40, 9}, {-1e9, -1e8, 9}}, &hit),
                     HOLM_HIT);
    assert_int_equal(holm_height(terrain, hit.point.x, hit.point.z, &y), HOLM_HIT);
    assert_near(40 - hit.fraction * 1e8, y, 1e-4);
    holm_destroy(terrain);
}

TEST(the_mover_crosses_the_origin_as_it_would_a_bounded_terrain) {
    holm_terrain *endless = endless_hills(HOLM_DIAGONAL_ALTERNATING, NULL, USUAL);
    holm_terrain *bounded = holm_extract(endless, (holm_rect){-100, -100, 200, 200}, NULL);
    holm_mover movers[2] = {{.position = {-6.3, 40, -4.1}}, {.position = {-6.3, 40, -4.1}}};
    holm_mover_def def = {.max_slope = 3};
    holm_mover_input input = {.seconds = 0.05, .speed_x = 2, .speed_z = 1.5};
    assert_int_equal(holm_move(endless, &def, &input, &movers[0]), HOLM_NOT_LOADED);
    assert_true(holm_load_area(endless, (holm_area){-50, -50, 50, 50}, NULL));
    for (int i = 0; i < 200; i++)
        assert_int_equal(holm_move(endless, &def, &input, &movers[0]),
                         holm_move(bounded, &def, &input, &movers[1]));
    assert_true(movers[0].is_on_ground && movers[0].position.x > 5);
    assert_near(movers[0].position.y, movers[1].position.y, 1e-3);

    holm_closest near[2];
    holm_point highest[2];
    for (int i = 0; i < 2; i++) {
        const holm_terrain *terrain = i ? bounded : endless;
        assert_int_equal(
            holm_closest_point(terrain, (holm_point){-0.5, 35, 0.5}, INFINITY, &near[i]), HOLM_HIT);
        assert_int_equal(holm_support(terrain,
                                      &(holm_footprint){.x = -1, .z = 1, .width = 30, .length = 40},
                                      &highest[i], NULL),
                         HOLM_HIT);
    }
    assert_near(near[0].distance, near[1].distance, 1e-9);
    assert_near(highest[0].y, highest[1].y, 1e-9);
    holm_hit hit;
    holm_point high = {0, 99, 0};
    assert_int_equal(
        holm_sweep(endless, &(holm_capsule){high, high, 1}, (holm_point){1e9, 0, 1e9}, &hit),
        HOLM_NOT_LOADED);
    holm_destroy(endless);
    holm_destroy(bounded);
}

TEST(a_saved_world_is_its_recipe_its_zones_and_the_edited_patches) {
    holm_terrain *world = holm_generate(&(holm_generate_def){.seed = 5, .is_endless = true}, NULL);
    holm_editor *editor = holm_create_editor(world, NULL, NULL);
    uint64_t untouched = hash_of(world);
    assert_true(holm_load_area(world, (holm_area){-300, -300, 300, 300}, NULL));
    assert_true(
        holm_apply_brush(editor, &(holm_brush){HOLM_RAISE, 9, 9, 30, .amount = 2}, NULL, NULL));
    assert_true(holm_undo(editor, NULL, NULL));
    assert_int_equal(hash_of(world), untouched);
    buffer bare = save_to_memory(world, NULL);

    assert_true(
        holm_apply_brush(editor, &(holm_brush){HOLM_LOWER, -1e7, 100, 8, .amount = 3}, NULL, NULL));
    assert_true(holm_add_zones(
        editor, &(holm_zone){1, HOLM_ZONE_CIRCLE, 5e6, 0, .radius = 900, .height = 12}, 1, NULL,
        NULL));
    buffer file = save_to_memory(world, NULL);
    assert_in_range(file.size, bare.size + 200, bare.size + 2000);
    holm_terrain *opened = holm_open_memory(file.bytes, file.size, NULL, NULL);
    assert_int_equal(hash_of(opened), hash_of(world));
    holm_biome_sample biomes[2];
    double heights[3];
    holm_height(world, -1e7, 100, &heights[0]);
    holm_height(opened, -1e7, 100, &heights[1]);
    holm_height(opened, 5e6, 899, &heights[2]);
    assert_exactly(heights[1], heights[0]);
    assert_near(heights[2], 12, holm_describe(opened).settings.height_step);
    assert_int_equal(holm_biome_at(world, -20.5, -7, &biomes[0]), HOLM_HIT);
    assert_int_equal(holm_biome_at(opened, -20.5, -7, &biomes[1]), HOLM_HIT);
    assert_int_equal(biomes[0].index, biomes[1].index);
    assert_same_bits(biomes[0].colour, biomes[1].colour);
    for (size_t at = 0; at < file.size; at += 7) {
        file.bytes[at] ^= 16;
        assert_null(holm_open_memory(file.bytes, file.size, NULL, NULL));
        file.bytes[at] ^= 16;
    }
    free(bare.bytes);
    free(file.bytes);
    holm_destroy_editor(editor);
    holm_destroy(opened);
    holm_destroy(world);
}

TEST(a_world_is_refused_without_the_generator_that_made_it) {
    holm_terrain *terrain = endless_hills(HOLM_DIAGONAL_MAIN, NULL, USUAL);
    assert_true(holm_write_holes(terrain, (holm_rect){-1, -1, 1, 1}, &(uint8_t){1}, NULL));
    buffer file = save_to_memory(terrain, NULL);
    holm_error error;
    assert_null(holm_open_memory(file.bytes, file.size, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "own generator");
    holm_open_def other = {.generator = hills_generator(&(hills){1, 0, false})};
    assert_null(holm_open_memory(file.bytes, file.size, &other, &error));
    assert_error(error, HOLM_ERROR_CONFLICT, "no longer gives the ground");
    free(file.bytes);
    holm_destroy(terrain);
}

TEST(what_has_no_end_is_refused_at_once) {
    holm_terrain *terrain = endless_hills(HOLM_DIAGONAL_MAIN, NULL, USUAL);
    holm_editor *editor = holm_create_editor(terrain, NULL, NULL);
    holm_error error;
    assert_false(
        holm_apply_brush(editor, &(holm_brush){HOLM_RAISE, 0, 0, 1e5, .amount = 1}, NULL, &error));
    assert_error(error, HOLM_ERROR_MEMORY_LIMIT, "patches");
    holm_point points[] = {{-1e8, 0, 0}, {1e8, 0, 0}};
    assert_false(
        holm_lay_road(editor, &(holm_road){HOLM_GRADED, points, 2, .width = 4}, NULL, &error));
    assert_error(error, HOLM_ERROR_MEMORY_LIMIT, "patches");
    assert_false(holm_load_area(terrain, (holm_area){-1e300, -1e300, 1e300, 1e300}, &error));
    assert_error(error, HOLM_ERROR_MEMORY_LIMIT, "budget");
    assert_false(holm_set_viewer(terrain, 0, (holm_viewer){0, 0, 1e6}, &error));
    assert_error(error, HOLM_ERROR_LIMIT, "radius");
    assert_false(holm_rerange(editor, -1000, 1000, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "endless");
    assert_false(holm_paint(terrain, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "endless");
    assert_false(
        holm_read_samples(terrain, (holm_rect){1 << 30, 0, INT32_MAX, 1}, &(uint16_t){0}, &error));
    assert_error(error, HOLM_ERROR_LIMIT, "either way");
    assert_null(holm_create(&(holm_terrain_def){.settings.is_endless = true}, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "needs a generator");
    assert_int_equal(holm_describe_cache(terrain).loads, 0);
    holm_destroy_editor(editor);
    holm_destroy(terrain);
}

TEST(tiles_are_centred_on_their_index_and_share_their_borders) {
    enum { SIDE = 101, COUNT = SIDE * SIDE };
    static float heights[COUNT], positions[2][COUNT * 3], normals[2][COUNT * 3], uvs[COUNT * 2];
    static int32_t samples[2][COUNT * 2];
    holm_terrain *terrain = endless_hills(HOLM_DIAGONAL_ALTERNATING, NULL, USUAL);
    holm_rect cells;
    for (int i = 0; i < 2; i++) {
        holm_mesh mesh = {positions[i], normals[i], .uvs = uvs, .samples = samples[i],
                          .vertex_capacity = COUNT};
        assert_true(holm_make_tile(terrain, &(holm_tile_def){.tile = {-100001 + i, 3}}, &cells,
                                   heights, &mesh, NULL));
        assert_int_equal(mesh.vertex_count, COUNT);
    }
    assert_memory_equal(&cells, (&(holm_rect){-10000050, 250, 100, 100}), sizeof cells);
    int shared = 0;
    for (size_t i = 0; i < COUNT; i++) {
        int32_t column = samples[1][2 * i], row = samples[1][2 * i + 1];
        assert_exactly(positions[1][3 * i], column + 1e7);
        assert_exactly(positions[1][3 * i + 1], (hills_sample(column, row) - 32768) / 128.0);
        assert_exactly(positions[1][3 * i + 1],
                       heights[(row - 250) * SIDE + column - cells.column]);
        assert_near(uvs[2 * i + 1], (row - 250) / 100.0, 1e-7);
        for (size_t k = 0; column == cells.column && k < COUNT; k++) {
            if (samples[0][2 * k] == column && samples[0][2 * k + 1] == row)
                shared += !memcmp((void *)&normals[0][3 * k], (void *)&normals[1][3 * i],
                                  3 * sizeof(float));
        }
    }
    assert_int_equal(shared, SIDE);
    holm_error error;
    assert_false(holm_make_tile(terrain, &(holm_tile_def){.tiling = {75, true}}, &cells, NULL, NULL,
                                &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "grid lines");
    holm_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_a_tiny_budget_every_answer_is_that_of_a_terrain_that_is_all_loaded),
        cmocka_unit_test(points_are_answered_to_the_limit_and_rays_to_their_reach),
        cmocka_unit_test(the_mover_crosses_the_origin_as_it_would_a_bounded_terrain),
        cmocka_unit_test(a_saved_world_is_its_recipe_its_zones_and_the_edited_patches),
        cmocka_unit_test(a_world_is_refused_without_the_generator_that_made_it),
        cmocka_unit_test(what_has_no_end_is_refused_at_once),
        cmocka_unit_test(tiles_are_centred_on_their_index_and_share_their_borders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
