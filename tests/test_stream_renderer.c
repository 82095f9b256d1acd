/* What the renderer draws of endless and streamed terrain, as patches come and go. */
#include "shots.h"

#include <holm/stream.h>
#include <holm/zones.h>

/* Seven patches a side, so that the ring wraps soon. */
static const holm_gl_def SMALL_RING = {.largest_texture = 2048};
static const holm_gl_frame EXACT = {.full_detail = true, .no_water = true, .no_shadows = true};

static holm_terrain *make_world(uint64_t budget) {
    holm_cache_def cache = {.budget = budget};
    return holm_generate(&(holm_generate_def){.seed = 1, .is_endless = true, .cache = &cache},
                         NULL);
}

static void visit(holm_terrain *terrain, double x, double z, double radius) {
    assert_true(holm_set_viewer(terrain, 0, (holm_viewer){x, z, radius}, NULL));
    assert_true(holm_update(terrain, 60, NULL));
    assert_int_equal(holm_describe_cache(terrain).waiting, 0);
}

static holm_point above(const holm_terrain *world, double x, double z, double height) {
    double y = NAN;
    holm_height(world, x, z, &y);
    return (holm_point){x, fmax(y, 0) + height, z};
}

/* Steeply enough that all in view is within 200 m of that place. */
static holm_camera look_down(const holm_terrain *world, double x, double z) {
    return aim(world, above(world, x + 20.3, z + 40.7, 130), above(world, x, z, 0));
}

static void assert_draws_its_rays(holm_terrain *world, holm_gl *gl, double x, double z,
                                  shot *taken) {
    visit(world, x, z, 200);
    holm_camera camera = look_down(world, x, z);
    take_shot(gl, &camera, EXACT, taken);
    assert_depths_are_hits(world, &camera, taken);
}

TEST(the_depth_of_an_endless_world_is_its_rays_after_flights_edits_and_zones) {
    static shot first, taken;
    static const double places[][2] = {{0, 0}, {10000128, -9999872}, {-1073741056, 1073741056}};
    holm_terrain *world = make_world(8 << 20);
    holm_editor *editor = holm_create_editor(world, NULL, NULL);
    holm_gl *gl = make_renderer(world, SMALL_RING);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        double x = places[i][0], z = places[i][1];
        assert_draws_its_rays(world, gl, x, z, &first);
        for (int step = 1; step <= 9; step++) {
            visit(world, x + 250 * step, z - 200 * step, 200);
            holm_camera camera = look_down(world, x + 250 * step, z - 200 * step);
            take_shot(gl, &camera, (holm_gl_frame){.no_shadows = true}, &taken);
        }
        assert_false(holm_is_resident(world, (int)x, (int)z));
        assert_draws_its_rays(world, gl, x, z, &taken);
        assert_same_bits(taken.depths, first.depths);
        assert_same_bits(taken.colours, first.colours);

        uint16_t mound[21 * 21];
        holm_rect samples = {(int)x - 10, (int)z - 10, 21, 21};
        assert_true(holm_read_samples(world, samples, mound, NULL));
        for (int k = 0; k < 21 * 21; k++)
            mound[k] += (uint16_t)(8 * (k % 21) * (20 - k % 21));
        assert_true(holm_write_samples(world, samples, mound, NULL));
        assert_draws_its_rays(world, gl, x, z, &taken);
        assert_in_range(taken.stats.uploaded, 1, 400000);
        holm_zone zone = {i,         HOLM_ZONE_CIRCLE, x - 35,
                          z,         .radius = 15,     .height = above(world, x - 35, z, 6).y,
                          .blend = 8};
        assert_true(holm_add_zones(editor, &zone, 1, NULL, NULL));
        first = taken;
        assert_draws_its_rays(world, gl, x, z, &taken);
        assert_true(mean_difference(&first, &taken) > 0.05);
        assert_draws_its_rays(world, gl, x, z, &taken);
        assert_int_equal(taken.stats.uploaded, 0);
    }
    holm_gl_destroy(gl);
    holm_destroy_editor(editor);
    holm_destroy(world);
}

TEST(patches_that_arrive_one_by_one_leave_no_seam_where_the_ring_wraps) {
    static shot taken, whole;
    ledger book = {0};
    holm_terrain *world = make_world(0);
    holm_terrain *copy = holm_extract(world, (holm_rect){-512, -512, 1024, 1024}, NULL);
    holm_gl_def def = SMALL_RING;
    def.host = ledger_host(&book);
    holm_gl *gl = make_renderer(world, def), *other = make_renderer(copy, SMALL_RING);
    holm_camera camera = look_down(world, 0, 0);
    holm_gl_frame frame = {.mode = HOLM_GL_COLOURS};
    assert_true(holm_set_viewer(world, 0, (holm_viewer){0, 0, 400}, NULL));
    while (holm_describe_cache(world).waiting) {
        take_shot(gl, &camera, frame, &taken);
        assert_true(holm_update(world, 0, NULL));
    }
    take_shot(gl, &camera, frame, &taken);
    take_shot(other, &camera, frame, &whole);
    assert_same_bits(taken.depths, whole.depths);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        for (int k = 0; k < 3; k++)
            assert_near(taken.colours[pixel][k], whole.colours[pixel][k], 1);
    }
    holm_gl_destroy(other);
    holm_gl_destroy(gl);
    assert_int_equal(book.held, 0);
    holm_destroy(copy);
    holm_destroy(world);
}

/* Where a ray passes the radius before it meets ground or water, the picture is that of a world
 * with nothing loaded. */
static void assert_ends_in_fog(const holm_camera *camera, const shot *taken, const shot *empty) {
    int fogged = 0, clear = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        holm_point at = along(pixel_ray(camera, pixel, 0, 0), drawn_fraction(camera, taken, pixel));
        double distance = hypot(at.x - camera->position.x, at.z - camera->position.z);
        int difference = 0;
        for (int k = 0; k < 3; k++)
            difference += abs(taken->colours[pixel][k] - empty->colours[pixel][k]);
        if (distance > 0.98 * taken->stats.view_radius)
            assert_in_range(difference, 0, 4);
        fogged += distance > 0.98 * taken->stats.view_radius;
        clear += difference > 60;
    }
    assert_true(fogged > PIXELS / 4 && clear > PIXELS / 20);
}

TEST(ground_ends_in_fog_at_what_is_missing_or_at_the_radius_or_at_the_rings_edge) {
    static shot taken, empty;
    for (int is_es = 1; is_es >= 0; is_es--) {
        open_context(is_es);
        holm_terrain *world = make_world(0);
        holm_gl *gl = make_renderer(world, SMALL_RING);
        holm_point eye = above(world, 1e7, -1e7, 60);
        holm_camera camera = aim(world, eye, (holm_point){eye.x + 90, eye.y - 10, eye.z - 200});
        take_shot(gl, &camera, (holm_gl_frame){.time = 0}, &empty);
        assert_exactly(empty.stats.view_radius, 0);
        const struct {
            double loaded, asked, least, most;
        } cases[] = {{300, 0, 300, 600}, {300, 250, 250, 250}, {1000, 0, 640, 900}};
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            visit(world, eye.x, eye.z, cases[i].loaded);
            take_shot(gl, &camera, (holm_gl_frame){.view_radius = cases[i].asked}, &taken);
            assert_in_range(taken.stats.view_radius, cases[i].least, cases[i].most);
            if (!is_es)
                assert_ends_in_fog(&camera, &taken, &empty);
        }
        holm_gl_destroy(gl);
        holm_destroy(world);
    }
}

typedef struct {
    uint8_t *bytes;
    size_t size;
} file_bytes;

static bool append(void *context, const void *bytes, size_t size) {
    file_bytes *file = context;
    uint8_t *longer = realloc(file->bytes, file->size + size);
    if (!longer)
        return false;
    memcpy(longer + file->size, bytes, size);
    *file = (file_bytes){longer, file->size + size};
    return true;
}

static holm_terrain *make_style(holm_style style) {
    enum { SIDE = 150 };
    static holm_cell cells[SIDE * SIDE];
    if (style != HOLM_STYLE_CELLS)
        return holm_generate(&(holm_generate_def){.size = 600, .seed = 2, .style = style}, NULL);
    for (int i = 0; i < SIDE * SIDE; i++)
        cells[i] = (holm_cell){.kind = (i % SIDE / 7 + i / SIDE / 5) % 3 ? HOLM_GRASS : HOLM_WATER};
    return holm_create_cell_map(&(holm_cell_map_def){SIDE, SIDE, 4, .cells = cells}, NULL);
}

TEST(a_streamed_file_of_any_style_draws_the_pixels_of_one_loaded_whole) {
    static shot taken, expected;
    for (holm_style style = HOLM_STYLE_SMOOTH; style <= HOLM_STYLE_CELLS; style++) {
        file_bytes file = {0};
        holm_terrain *whole = make_style(style);
        assert_true(holm_save_writer(whole, &(holm_writer){append, &file}, NULL, NULL));
        holm_open_def def = {.cache = &(holm_cache_def){0}};
        holm_terrain *streamed = holm_open_memory(file.bytes, file.size, &def, NULL);
        holm_gl *gl = make_renderer(streamed, SMALL_RING),
                *other = make_renderer(whole, SMALL_RING);
        holm_camera camera = aim(whole, (holm_point){330, 260, 700}, (holm_point){280, 0, 280});
        holm_gl_frame frame = {.time = 2};
        assert_true(holm_set_viewer(streamed, 0, (holm_viewer){0, 0, INFINITY}, NULL));
        while (holm_describe_cache(streamed).waiting) {
            take_shot(gl, &camera, frame, &taken);
            assert_true(holm_update(streamed, 0, NULL));
        }
        take_shot(gl, &camera, frame, &taken);
        take_shot(other, &camera, frame, &expected);
        assert_true(isinf(taken.stats.view_radius));
        assert_same_bits(taken.depths, expected.depths);
        assert_same_bits(taken.colours, expected.colours);
        holm_gl_destroy(gl);
        holm_destroy(streamed);

        /* With room for little more than one patch, of the four whole ones. */
        def.cache = &(holm_cache_def){.budget = holm_describe(whole).memory / 3};
        streamed = holm_open_memory(file.bytes, file.size, &def, NULL);
        gl = make_renderer(streamed, SMALL_RING);
        frame = (holm_gl_frame){.full_detail = true, .mode = HOLM_GL_COLOURS};
        for (int i = 0; i < 6; i++) {
            double x = 128 + 256 * (i & 1), z = 128 + 128 * (i & 2);
            visit(streamed, x, z, 0);
            camera = aim(whole, above(whole, x + 3, z + 9, 70), above(whole, x, z, 0));
            take_shot(gl, &camera, frame, &taken);
            take_shot(other, &camera, frame, &expected);
            assert_same_bits(taken.depths, expected.depths);
            assert_same_bits(taken.colours, expected.colours);
        }
        assert_true(holm_describe_cache(streamed).evictions > 0);
        holm_gl_destroy(gl);
        holm_gl_destroy(other);
        holm_destroy(streamed);
        holm_destroy(whole);
        free(file.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_depth_of_an_endless_world_is_its_rays_after_flights_edits_and_zones),
        cmocka_unit_test(patches_that_arrive_one_by_one_leave_no_seam_where_the_ring_wraps),
        cmocka_unit_test(
            ground_ends_in_fog_at_what_is_missing_or_at_the_radius_or_at_the_rings_edge),
        cmocka_unit_test(a_streamed_file_of_any_style_draws_the_pixels_of_one_loaded_whole),
    };
    return cmocka_run_group_tests(tests, start_sdl, NULL);
}
