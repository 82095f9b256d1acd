/* What the renderer draws, read back from a real OpenGL, against what queries answer. */
#include "shots.h"

/* Part of a generated island, with ragged last patches and spacing that differs. */
static holm_terrain *make_hills(int columns, int rows, double origin, holm_diagonal diagonal,
                                bool has_holes) {
    holm_terrain *island = holm_generate(&(holm_generate_def){.size = 1400, .seed = 2}, NULL);
    uint16_t *samples = malloc((size_t)columns * (size_t)rows * sizeof *samples);
    holm_rect part = {(1400 - columns) / 2, (1400 - rows) / 2, columns, rows};
    assert_true(holm_read_samples(island, part, samples, NULL));
    holm_terrain_def def = {.settings = holm_describe(island).settings, .samples = samples};
    def.settings.columns = columns;
    def.settings.rows = rows;
    def.settings.spacing_z = 1.25;
    def.settings.origin_x = origin;
    def.settings.origin_z = -origin;
    def.settings.diagonal = diagonal;
    def.settings.water_level = 60;
    def.settings.layer_count = 0;
    holm_terrain *terrain = holm_create(&def, NULL);
    assert_true(holm_paint(terrain, NULL, NULL));
    uint8_t holes[60 * 50];
    for (int i = 0; i < 60 * 50; i++)
        holes[i] = has_holes && i % 60 / 7 % 2 != i / 60 / 5 % 2;
    assert_true(holm_write_holes(terrain, (holm_rect){230, 220, 60, 50}, holes, NULL));
    holm_destroy(island);
    free(samples);
    return terrain;
}

TEST(at_level_0_the_depth_is_the_rays_hit_near_and_far_from_the_origin) {
    static shot taken;
    for (int i = 0; i < 6; i++) {
        holm_terrain *terrain =
            make_hills(420, 300, i & 1 ? 1e7 + 0.3 : 0, (holm_diagonal)(i % 3), true);
        holm_gl *gl = make_renderer(
            terrain, (holm_gl_def){.patch_size = i < 3 ? 256 : 64, .uncompressed = i == 2});
        holm_camera camera =
            aim(terrain, (holm_point){470 - 50 * i, 270, 420}, (holm_point){270, 110, 250});
        take_shot(gl, &camera,
                  (holm_gl_frame){.full_detail = true, .no_water = true, .no_shadows = true},
                  &taken);
        assert_depths_are_hits(terrain, &camera, &taken);
        holm_gl_destroy(gl);
        holm_destroy(terrain);
    }
}

static double stated_error(holm_draw_list list, const holm_camera *camera, holm_point at) {
    double x = at.x - camera->position.x, z = at.z - camera->position.z, error = -1;
    for (const holm_draw *draw = list.draws; draw < list.draws + list.count; draw++) {
        if (x >= draw->low[0] - 0.1 && x <= draw->high[0] + 0.1 && z >= draw->low[2] - 0.1 &&
            z <= draw->high[2] + 0.1)
            error = fmax(error, draw->error);
    }
    return error;
}

TEST(other_levels_are_within_their_error_and_no_sky_shows_through) {
    static shot taken;
    int levels[HOLM_MAX_LEVELS] = {0};
    for (int i = 0; i < 4; i++) {
        int size = i < 2 ? 256 : 64;
        holm_terrain *terrain =
            make_hills(1300, 1100, i & 1 ? 1e7 + 0.3 : 0, (holm_diagonal)(i % 3), false);
        holm_gl *gl = make_renderer(terrain, (holm_gl_def){.patch_size = size});
        holm_lod *lod = holm_create_lod(terrain, &(holm_lod_def){size}, NULL);
        for (int view = 0; view < 7; view++) {
            holm_camera camera =
                aim(terrain, (holm_point){600 + 11 * view, 620, 900}, (holm_point){640, 0, 690});
            holm_gl_frame frame = {
                .pixel_error = ldexp(0.25, view), .no_water = true, .no_shadows = true};
            take_shot(gl, &camera, frame, &taken);
            holm_draw_list list = holm_list_draws(lod, &camera, frame.pixel_error);
            for (int level = 0; level < HOLM_MAX_LEVELS; level++)
                levels[level] += list.level_counts[level] && list.level_counts[level] < list.count;
            for (int pixel = 0; pixel < PIXELS; pixel++) {
                assert_true(taken.depths[pixel] < 1);
                holm_point at =
                    along(pixel_ray(&camera, pixel, 0, 0), drawn_fraction(&camera, &taken, pixel));
                double y = NAN;
                holm_height(terrain, at.x, at.z, &y);
                assert_near(at.y, y, stated_error(list, &camera, at) + 0.1);
            }
        }
        holm_destroy_lod(lod);
        holm_gl_destroy(gl);
        holm_destroy(terrain);
    }
    for (int level = 0; level < HOLM_MAX_LEVELS; level++)
        assert_true(levels[level] > 0);
}

TEST(the_blended_colour_is_the_one_that_queries_give) {
    static shot taken;
    scene map =
        plan_scene((holm_settings){.columns = 300, .rows = 280, .layer_count = 11}, FLAT, 0, 1);
    build_scene(&map, NULL);
    double y = holm_describe(map.terrain).height_max;
    holm_camera camera =
        aim(map.terrain, (holm_point){256, y + 50, 250}, (holm_point){256, y, 249});
    for (int uncompressed = 0; uncompressed < 2; uncompressed++) {
        holm_gl *gl = make_renderer(map.terrain, (holm_gl_def){.uncompressed = uncompressed});
        take_shot(gl, &camera, (holm_gl_frame){.mode = HOLM_GL_COLOURS}, &taken);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            holm_point at =
                along(pixel_ray(&camera, pixel, 0, 0), drawn_fraction(&camera, &taken, pixel));
            holm_surface surface;
            assert_int_equal(holm_surface_at(map.terrain, at.x, at.z, &surface), HOLM_HIT);
            for (int k = 0; k < 3; k++)
                assert_near(taken.colours[pixel][k], 255 * surface.colour[k],
                            uncompressed ? 2.5 : 14);
        }
        holm_gl_destroy(gl);
    }
    free_scene(&map);
}

TEST(an_image_repeats_from_the_worlds_origin_however_far_that_is) {
    static shot taken;
    static uint8_t pixels[64][64][4];
    for (int i = 0; i < 64 * 64; i++)
        memcpy(pixels[i / 64][i % 64],
               (uint8_t[]){i % 64 < 32 ? 255 : 0, i / 64 < 32 ? 255 : 0, 0, 255}, 4);
    holm_terrain *terrain = holm_create(
        &(holm_terrain_def){
            .settings = {.columns = 200, .rows = 200, .origin_x = 1e7 + 3, .origin_z = -55}},
        NULL);
    holm_gl *gl = make_renderer(
        terrain, (holm_gl_def){.material_size = 64, .materials = {{pixels[0][0], 30}}});
    holm_camera camera = aim(terrain, (holm_point){100, 60, 101}, (holm_point){100, 0, 100});
    take_shot(gl, &camera, (holm_gl_frame){.mode = HOLM_GL_COLOURS}, &taken);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        holm_point at =
            along(pixel_ray(&camera, pixel, 0, 0), drawn_fraction(&camera, &taken, pixel));
        const double places[] = {at.x / 30 - floor(at.x / 30), at.z / 30 - floor(at.z / 30)};
        for (int k = 0; k < 2; k++) {
            if (fabs(fabs(places[k] - 0.5) - 0.25) < 0.2)
                assert_int_equal(taken.colours[pixel][k], places[k] < 0.5 ? 255 : 0);
        }
    }
    holm_gl_destroy(gl);
    holm_destroy(terrain);
}

TEST(edits_upload_what_they_touch_and_look_as_a_fresh_renderer_does) {
    static shot kept, fresh;
    holm_terrain *terrain = make_hills(1100, 600, 0, HOLM_DIAGONAL_MAIN, false);
    holm_gl *gl = make_renderer(terrain, (holm_gl_def){.patch_size = 0});
    holm_camera camera = aim(terrain, (holm_point){260, 300, 500}, (holm_point){260, 100, 320});
    holm_gl_frame frame = {.no_water = true};
    take_shot(gl, &camera, frame, &kept);
    assert_int_equal(kept.stats.uploaded, 0);
    uint16_t tower[31 * 21];
    uint8_t holes[400], lava[400][7] = {0};
    for (int i = 0; i < 31 * 21; i++)
        tower[i] = (uint16_t)(60000 + i);
    for (int i = 0; i < 400; i++)
        holes[i] = lava[i][6] = 1;
    for (int edit = 0; edit < 5; edit++) {
        holm_rect cells = {190 + 25 * edit, 280, 20, 20};
        assert_true(edit == 0
                        ? holm_write_samples(terrain, (holm_rect){241, 245, 31, 21}, tower, NULL)
                    : edit % 2 == 1 ? holm_write_holes(terrain, cells, holes, NULL)
                                    : holm_write_weights(terrain, cells, lava[0], NULL));
        fresh = kept;
        take_shot(gl, &camera, frame, &kept);
        assert_true(mean_difference(&kept, &fresh) > 0.05);
        /* The first hole and the first use of a layer need new textures. */
        if (edit != 1 && edit != 2)
            assert_in_range(kept.stats.uploaded, 1, 400000);
        holm_gl *other = make_renderer(terrain, (holm_gl_def){.patch_size = 0});
        take_shot(other, &camera, frame, &fresh);
        assert_memory_equal(kept.colours, fresh.colours, sizeof kept.colours);
        assert_memory_equal(kept.depths, fresh.depths, sizeof kept.depths);
        holm_gl_destroy(other);
    }
    holm_gl_destroy(gl);
    holm_destroy(terrain);
}

TEST(a_terrain_larger_than_a_texture_looks_the_same) {
    static shot whole, split;
    holm_terrain *terrain = make_hills(1300, 1100, 0, HOLM_DIAGONAL_MAIN, true);
    holm_camera camera = aim(terrain, (holm_point){100, 500, 100}, (holm_point){450, 50, 500});
    for (int i = 0; i < 2; i++) {
        holm_gl *gl = make_renderer(terrain, (holm_gl_def){.largest_texture = 1024 * i});
        take_shot(gl, &camera, (holm_gl_frame){.time = 0}, i ? &split : &whole);
        holm_gl_destroy(gl);
    }
    assert_true(split.stats.draw_calls > whole.stats.draw_calls);
    assert_memory_equal(whole.depths, split.depths, sizeof whole.depths);
    assert_true(mean_difference(&whole, &split) < 0.05);
    holm_destroy(terrain);
}

TEST(a_mirrored_camera_sees_the_mirror_image) {
    static shot plain, mirrored, flipped;
    holm_terrain *terrain = make_hills(420, 300, 0, HOLM_DIAGONAL_MAIN, false);
    holm_gl *gl = make_renderer(terrain, (holm_gl_def){.patch_size = 0});
    holm_camera camera = aim(terrain, (holm_point){400, 300, 500}, (holm_point){200, 80, 200});
    take_shot(gl, &camera, (holm_gl_frame){.time = 0}, &plain);
    for (int i = 1; i < 16; i += 4)
        camera.view_projection[i] *= -1;
    take_shot(gl, &camera, (holm_gl_frame){.time = 0}, &mirrored);
    for (ptrdiff_t row = 0; row < HEIGHT; row++)
        memcpy(flipped.colours[row * WIDTH], mirrored.colours[(HEIGHT - 1 - row) * WIDTH],
               (size_t)4 * WIDTH);
    assert_true(mean_difference(&plain, &flipped) < 1);
    holm_gl_destroy(gl);
    holm_destroy(terrain);
}

TEST(water_has_its_own_depth_and_the_hosts_state_is_kept) {
    static shot taken;
    ledger book = {0};
    holm_terrain *terrain = make_hills(420, 300, 0, HOLM_DIAGONAL_MAIN, false);
    const GLenum names[] = {GL_ACTIVE_TEXTURE,
                            GL_TEXTURE_BINDING_2D,
                            GL_UNPACK_ROW_LENGTH,
                            GL_CULL_FACE,
                            GL_DEPTH_TEST,
                            GL_DEPTH_FUNC,
                            GL_FRONT_FACE,
                            GL_READ_FRAMEBUFFER_BINDING,
                            GL_CURRENT_PROGRAM,
                            GL_VERTEX_ARRAY_BINDING,
                            GL_DRAW_FRAMEBUFFER_BINDING,
                            GL_VIEWPORT,
                            GL_COLOR_WRITEMASK,
                            GL_POLYGON_MODE};
    GLint before[COUNT_OF(names)][4] = {0}, after[COUNT_OF(names)][4] = {0};
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 77);
    glEnable(GL_CULL_FACE);
    glFrontFace(GL_CW);
    glDepthFunc(GL_NEVER);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
    glEnablei(GL_BLEND, 1);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        glGetIntegerv(names[i], before[i]);
    holm_gl *gl = make_renderer(terrain, (holm_gl_def){.host = ledger_host(&book)});
    holm_camera camera = aim(terrain, (holm_point){500, 400, 600}, (holm_point){200, 0, 200});
    take_shot(gl, &camera, (holm_gl_frame){.wireframe = true, .full_detail = true}, &taken);
    holm_gl_destroy(gl);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        glGetIntegerv(names[i], after[i]);
    assert_same_bits(before, after);
    assert_true(glIsEnabledi(GL_BLEND, 1));
    assert_int_equal(book.held, 0);

    int on_water = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        double y = along(pixel_ray(&camera, pixel, 0, 0), drawn_fraction(&camera, &taken, pixel)).y;
        assert_true(y > 59.95);
        on_water += y < 60.05;
    }
    assert_in_range(on_water, PIXELS / 4, PIXELS * 9 / 10);
    holm_destroy(terrain);
}

TEST(opengl_es_draws_the_same_picture_with_the_same_shaders) {
    static shot shots[2];
    holm_terrain *terrain = make_hills(420, 300, 0, HOLM_DIAGONAL_ANTI, true);
    holm_camera camera = aim(terrain, (holm_point){500, 200, 600}, (holm_point){200, 100, 200});
    for (int is_es = 0; is_es < 2; is_es++) {
        open_context(is_es);
        holm_gl *gl = make_renderer(terrain, (holm_gl_def){.patch_size = 128});
        take_shot(gl, &camera, (holm_gl_frame){.time = 3}, &shots[is_es]);
        holm_gl_destroy(gl);
    }
    assert_true(mean_difference(&shots[0], &shots[1]) < 0.5);
    assert_true(shots[1].colours[PIXELS - 1][2] > 150); /* the sky */
    holm_destroy(terrain);
}

/* Blocks of 4 by 5 m in every material of the default palette, with a checkerboard of holes. The
 * first is the lowest by far, so that edits leave the base where it is. */
static scene make_blocks(int side, double origin) {
    holm_settings settings = {HOLM_STYLE_BLOCKS, side, side, 4, 5, origin, -origin,
                              .layer_count = 7};
    scene map = plan_scene(settings, side > 200 ? HILLS : TERRACES, 0, 1);
    for (int i = 0; i < side * side; i++) {
        map.holes[i] = i % side / 10 == 5 && i / side / 10 == 4 && (i % side + i / side) % 2;
        map.samples[i] = i ? (uint16_t)(map.samples[i] / 4 + 28000) : HOLM_ZERO_SAMPLE;
    }
    build_scene(&map, NULL);
    return map;
}

static holm_camera aim_at_blocks(const scene *map) {
    return aim(map->terrain, (holm_point){190, 150, 330}, (holm_point){180, 0, 230});
}

TEST(the_depth_and_colour_of_blocks_are_their_tops_near_and_far_from_the_origin) {
    static shot taken;
    for (int far = 0; far < 2; far++) {
        scene map = make_blocks(100, far * (1e7 + 0.3));
        holm_gl *gl = make_renderer(map.terrain, (holm_gl_def){.patch_size = 0});
        holm_camera camera = aim_at_blocks(&map);
        take_shot(gl, &camera, (holm_gl_frame){.mode = HOLM_GL_COLOURS, .full_detail = true},
                  &taken);
        assert_in_range(taken.stats.patches, 4, 12); /* of 16 */
        int tops = 0, sky = 0;
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            holm_point at =
                along(pixel_ray(&camera, pixel, 0, 0), drawn_fraction(&camera, &taken, pixel));
            double x = (at.x - map.settings.origin_x) / 4, z = (at.z - map.settings.origin_z) / 5;
            sky += taken.depths[pixel] == 1;
            if (taken.depths[pixel] == 1 || fabs(x - round(x)) < 0.06 || fabs(z - round(z)) < 0.06)
                continue;
            assert_true(scene_has_ground(&map, (int)x, (int)z));
            assert_near(at.y, scene_vertex(&map, (int)x, (int)z).y, 0.01);
            const uint8_t *weights = map.weights + (ptrdiff_t)7 * ((int)z * 100 + (int)x);
            uint32_t colour =
                map.settings.layers[(uint8_t *)memchr(weights, 255, 7) - weights].colour;
            for (int k = 0; k < 3; k++)
                assert_int_equal(taken.colours[pixel][k], colour >> (16 - 8 * k) & 0xff);
            tops++;
        }
        assert_true(tops > PIXELS / 2 && sky < PIXELS / 50);
        holm_gl_destroy(gl);
        free_scene(&map);
    }
}

TEST(edits_to_blocks_upload_their_chunk_once_and_look_as_a_fresh_renderer_does) {
    static shot kept, fresh;
    ledger book = {0};
    scene map = make_blocks(100, 0);
    holm_gl *gl = make_renderer(map.terrain, (holm_gl_def){.host = ledger_host(&book)});
    holm_camera camera = aim_at_blocks(&map);
    holm_gl_frame frame = {.full_detail = true, .wireframe = true};
    take_shot(gl, &camera, frame, &kept);
    uint64_t all = kept.stats.uploaded;
    take_shot(gl, &camera, frame, &kept);
    assert_int_equal(kept.stats.uploaded, 0);
    /* The last is on the corner of four chunks. */
    for (int edit = 0; edit < 4; edit++) {
        for (int i = 0; i < 3; i++) {
            holm_rect cell = {edit < 3 ? 40 + 3 * edit : 32, (edit < 3 ? 45 : 32) + i, 1, 1};
            assert_true(edit == 1 ? holm_write_holes(map.terrain, cell, &(uint8_t){1}, NULL)
                        : edit == 2
                            ? holm_write_weights(map.terrain, cell, (uint8_t[7]){[6] = 1}, NULL)
                            : holm_write_samples(map.terrain, cell, &(uint16_t){37000}, NULL));
        }
        fresh = kept;
        take_shot(gl, &camera, frame, &kept);
        assert_true(mean_difference(&kept, &fresh) > 0);
        assert_in_range(kept.stats.uploaded, 1, edit < 3 ? all / 6 : all * 2 / 3);
        holm_gl *other = make_renderer(map.terrain, (holm_gl_def){.patch_size = 0});
        take_shot(other, &camera, frame, &fresh);
        assert_memory_equal(kept.colours, fresh.colours, sizeof kept.colours);
        holm_gl_destroy(other);
    }
    holm_gl_destroy(gl);
    assert_int_equal(book.held, 0);
    free_scene(&map);
}

TEST(far_blocks_are_joined_and_no_sky_shows_through) {
    static shot taken;
    scene map = make_blocks(700, 0);
    holm_gl *gl = make_renderer(map.terrain, (holm_gl_def){.patch_size = 0});
    holm_camera camera =
        aim(map.terrain, (holm_point){1400, 400, 3000}, (holm_point){1400, 0, 2500});
    take_shot(gl, &camera, (holm_gl_frame){.time = 0}, &taken);
    assert_in_range(taken.stats.uploaded, 1, 700 * 700 * 20);
    for (int pixel = 0; pixel < PIXELS; pixel++)
        assert_true(taken.depths[pixel] < 1);
    holm_gl_destroy(gl);
    free_scene(&map);
}

TEST(only_water_moves_and_blocks_take_images_on_opengl_es_too) {
    static shot shots[2], later, plain;
    static const uint8_t magenta[4] = {255, 0, 255, 255};
    scene map = make_blocks(100, 0);
    holm_camera camera = aim_at_blocks(&map);
    for (int is_es = 0; is_es < 2; is_es++) {
        open_context(is_es);
        holm_gl *gl = make_renderer(
            map.terrain, (holm_gl_def){.material_size = 1, .materials = {[1] = {magenta, 0}}});
        take_shot(gl, &camera, (holm_gl_frame){.no_sky = true}, &shots[is_es]);
        take_shot(gl, &camera, (holm_gl_frame){.no_sky = true, .time = 1}, &later);
        take_shot(gl, &camera, (holm_gl_frame){.no_sky = true, .mode = HOLM_GL_COLOURS}, &plain);
        holm_gl_destroy(gl);
    }
    assert_true(mean_difference(&shots[0], &shots[1]) < 0.5);
    int moved = 0, imaged = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        bool has_moved = memcmp(shots[1].colours[pixel], later.colours[pixel], 4) != 0;
        assert_true(!has_moved ||
                    plain.colours[pixel][2] == (map.settings.layers[2].colour & 0xff));
        moved += has_moved;
        imaged += !memcmp(plain.colours[pixel], magenta, 4);
    }
    assert_true(moved > 200 && imaged > 200);
    free_scene(&map);
}

/* Cells of 8 m: lakes and meadows in squares of five, with a wall in each corner of the map. */
static holm_terrain *make_cell_map(int side, double origin) {
    static const uint8_t kinds[] = {HOLM_GRASS, HOLM_WATER, HOLM_SAND, HOLM_LAVA, HOLM_GRASS};
    holm_cell *cells = calloc((size_t)side * (size_t)side, sizeof *cells);
    for (int i = 0; i < side * side; i++) {
        bool is_corner = i % side % (side - 1) == 0 && i / side % (side - 1) == 0;
        cells[i] = (holm_cell){is_corner ? HOLM_WALL : kinds[(i % side / 5 + i / side / 5 * 2) % 5],
                               .variant = HOLM_ANY_VARIANT};
    }
    holm_terrain *map = holm_create_cell_map(
        &(holm_cell_map_def){side, side, 8, {origin, 0, -origin}, .cells = cells}, NULL);
    free(cells);
    return map;
}

static holm_camera aim_at_cells(const holm_terrain *map) {
    return aim(map, (holm_point){366, 90, 400}, (holm_point){364, 0, 364});
}

TEST(the_depth_and_colour_of_a_cell_map_are_those_of_queries_near_and_far_from_the_origin) {
    static shot taken;
    for (int far = 0; far < 2; far++) {
        holm_terrain *map = make_cell_map(100, far * (1e7 + 0.3));
        holm_gl *gl = make_renderer(map, (holm_gl_def){.patch_size = 0});
        holm_camera camera = aim_at_cells(map);
        take_shot(gl, &camera, (holm_gl_frame){.mode = HOLM_GL_COLOURS}, &taken);
        assert_depths_are_hits(map, &camera, &taken);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            holm_point at =
                along(pixel_ray(&camera, pixel, 0, 0), drawn_fraction(&camera, &taken, pixel));
            holm_surface surface;
            holm_surface_at(map, at.x, at.z, &surface);
            for (int k = 0; k < 3; k++)
                assert_near(taken.colours[pixel][k], 255 * surface.colour[k], 1.5);
        }
        holm_gl_destroy(gl);
        holm_destroy(map);
    }
}

/* Those that are at the same depth in both, and darker in the second. */
static int count_shaded(const shot *before, const shot *after) {
    int count = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++)
        count += before->depths[pixel] == after->depths[pixel] &&
                 after->colours[pixel][1] < before->colours[pixel][1] - 20;
    return count;
}

TEST(a_new_mountain_uploads_one_chunk_and_casts_a_shadow_on_a_large_map) {
    static shot before, kept, fresh;
    ledger book = {0};
    holm_terrain *map = make_cell_map(400, 0);
    holm_editor *editor = holm_create_editor(map, NULL, NULL);
    holm_gl *gl =
        make_renderer(map, (holm_gl_def){.shadow_size = 1024, .host = ledger_host(&book)});
    holm_camera camera = aim_at_cells(map);
    holm_gl_frame frame = {.sun = {-1, 0.6, 0}};
    take_shot(gl, &camera, frame, &before);
    take_shot(gl, &camera, frame, &before);
    assert_int_equal(before.stats.uploaded, 0);
    assert_true(holm_set_cells(editor, (holm_rect){45, 45, 1, 1},
                               &(holm_cell){.kind = HOLM_MOUNTAIN}, NULL, NULL));
    take_shot(gl, &camera, frame, &kept);
    assert_in_range(kept.stats.uploaded, 1,
                    33 * 33 * (16 * HOLM_MOST_LATTICE_VERTICES + 2 * HOLM_MOST_LATTICE_INDICES));
    assert_true(count_shaded(&before, &kept) > 15);
    holm_gl_destroy(gl);
    assert_int_equal(book.held, 0);
    gl = make_renderer(map, (holm_gl_def){.shadow_size = 1024});
    take_shot(gl, &camera, frame, &fresh);
    assert_same_bits(kept.colours, fresh.colours);

    camera = aim(map, (holm_point){1600, 3000, 1700}, (holm_point){1600, 0, 1600});
    take_shot(gl, &camera, (holm_gl_frame){.no_shadows = true}, &fresh);
    assert_true(fresh.stats.triangles < (uint64_t)400 * 400);
    for (int pixel = WIDTH / 2; pixel < PIXELS; pixel += WIDTH)
        assert_true(fresh.depths[pixel] < 1 || pixel / WIDTH > HEIGHT - 4);
    holm_gl_destroy(gl);
    holm_destroy_editor(editor);
    holm_destroy(map);
}

TEST(a_hosts_instances_are_drawn_in_place_and_cast_and_take_shadows_on_opengl_es_too) {
    static shot bare, plain, casting, covered[2];
    holm_terrain *map = make_cell_map(100, 1e7);
    holm_camera camera = aim_at_cells(map);
    /* A slab along x, turned to lie along z; and a ball between it and the sun. */
    holm_instance things[] = {
        {HOLM_SHAPE_BOX, {0, 0, 0}, {40, 10, 16}, 1.5707964f, {200, 200, 200}, 0},
        {HOLM_SHAPE_BALL, {-30, 30, 0}, {16, 16, 16}, 0, {200, 0, 0}, 0}};
    holm_gl_batch batch = {things, 1, {1e7 + 364, 0, -1e7 + 364}, false};
    holm_gl_frame frame = {.sun = {-1, 1, 0}, .batches = &batch, .batch_count = 1};
    holm_gl *gl = make_renderer(map, (holm_gl_def){.patch_size = 0});
    take_shot(gl, &camera, (holm_gl_frame){.sun = frame.sun}, &bare);
    take_shot(gl, &camera, frame, &plain);
    int on_top = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        holm_point at =
            along(pixel_ray(&camera, pixel, 0, 0), drawn_fraction(&camera, &plain, pixel));
        on_top += fabs(at.y - 10) < 0.01;
        assert_true(at.y < 0.01 || (fabs(at.x - batch.relative_to.x) < 8.01 &&
                                    fabs(at.z - batch.relative_to.z) < 20.01));
    }
    assert_true(on_top > 800);
    assert_int_equal(count_shaded(&bare, &plain), 0);
    batch.casts_shadows = true;
    take_shot(gl, &camera, frame, &casting);
    assert_true(count_shaded(&plain, &casting) > 200);
    batch.count = 2;
    take_shot(gl, &camera, frame, &covered[0]);
    assert_true(count_shaded(&casting, &covered[0]) > 100);
    holm_gl_destroy(gl);

    open_context(true);
    gl = make_renderer(map, (holm_gl_def){.patch_size = 0});
    take_shot(gl, &camera, frame, &covered[1]);
    assert_true(mean_difference(&covered[0], &covered[1]) < 0.5);
    holm_error error;
    things[1].shape = HOLM_SHAPE_COUNT;
    assert_false(holm_gl_draw(gl, &camera, &frame, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "instance 1");
    holm_gl_destroy(gl);
    holm_destroy(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_level_0_the_depth_is_the_rays_hit_near_and_far_from_the_origin),
        cmocka_unit_test(other_levels_are_within_their_error_and_no_sky_shows_through),
        cmocka_unit_test(the_blended_colour_is_the_one_that_queries_give),
        cmocka_unit_test(an_image_repeats_from_the_worlds_origin_however_far_that_is),
        cmocka_unit_test(edits_upload_what_they_touch_and_look_as_a_fresh_renderer_does),
        cmocka_unit_test(a_terrain_larger_than_a_texture_looks_the_same),
        cmocka_unit_test(a_mirrored_camera_sees_the_mirror_image),
        cmocka_unit_test(water_has_its_own_depth_and_the_hosts_state_is_kept),
        cmocka_unit_test(
            the_depth_and_colour_of_blocks_are_their_tops_near_and_far_from_the_origin),
        cmocka_unit_test(edits_to_blocks_upload_their_chunk_once_and_look_as_a_fresh_renderer_does),
        cmocka_unit_test(far_blocks_are_joined_and_no_sky_shows_through),
        cmocka_unit_test(
            the_depth_and_colour_of_a_cell_map_are_those_of_queries_near_and_far_from_the_origin),
        cmocka_unit_test(a_new_mountain_uploads_one_chunk_and_casts_a_shadow_on_a_large_map),
        cmocka_unit_test(
            a_hosts_instances_are_drawn_in_place_and_cast_and_take_shadows_on_opengl_es_too),
        cmocka_unit_test(opengl_es_draws_the_same_picture_with_the_same_shaders),
        cmocka_unit_test(only_water_moves_and_blocks_take_images_on_opengl_es_too),
    };
    return cmocka_run_group_tests(tests, start_sdl, NULL);
}
