/* Meshes of blocks, against the scene's own arrays. */
#include "support.h"

typedef struct {
    float x, y, z;
} vertex;

typedef struct {
    vertex corners[3];
    int layer;
    bool is_side;
} triangle;

typedef struct {
    triangle *all;
    size_t count;
} soup;

typedef struct {
    holm_mesh mesh;
    holm_block_groups groups;
} chunk;

enum { GRASS, SAND, WATER, STONE, DIRT, SNOW, BOARDS = 24 };

/* With exactly the room that a counting call asks for, so that a sanitizer sees any more. */
static chunk make_chunk(const holm_terrain *terrain, holm_block_mesh_def def) {
    chunk made = {0};
    holm_error error;
    if (!holm_make_block_mesh(terrain, &def, &made.mesh, NULL, &error))
        fail_msg("%s", error.message);
    size_t vertices = made.mesh.vertex_count, indices = made.mesh.index_count;
    size_t corners = (size_t)(def.cells.columns + 1) * (size_t)(def.cells.rows + 1);
    assert_true(vertices <= corners * HOLM_MOST_BLOCK_VERTICES);
    assert_true(indices <= corners * HOLM_MOST_BLOCK_INDICES);
    made.mesh = (holm_mesh){.positions = malloc(12 * vertices + 1),
                            .normals = malloc(12 * vertices + 1),
                            .colours = malloc(4 * vertices + 1),
                            .indices = malloc((def.short_indices ? 2 : 4) * indices + 1),
                            .vertex_capacity = vertices,
                            .index_capacity = indices};
    assert_true(holm_make_block_mesh(terrain, &def, &made.mesh, &made.groups, NULL));
    assert_true(made.mesh.vertex_count == vertices && made.mesh.index_count == indices);
    return made;
}

static void free_chunk(const chunk *made) {
    free(made->mesh.positions);
    free(made->mesh.normals);
    free(made->mesh.colours);
    free(made->mesh.indices);
}

static bool are_same(const holm_mesh *a, const holm_mesh *b) {
    return a->positions && a->vertex_count == b->vertex_count && a->index_count == b->index_count &&
           !memcmp((void *)a->positions, (void *)b->positions, 12 * a->vertex_count) &&
           !memcmp((void *)a->normals, (void *)b->normals, 12 * a->vertex_count) &&
           !memcmp(a->colours, b->colours, 4 * a->vertex_count) &&
           !memcmp(a->indices, b->indices, 4 * a->index_count);
}

static holm_point between(vertex from, vertex to) {
    return (holm_point){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}
static double dot(holm_point a, holm_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static holm_point cross(holm_point a, holm_point b) {
    return (holm_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Twice its area long. */
static holm_point facing(const triangle *face) {
    return cross(between(face->corners[0], face->corners[1]),
                 between(face->corners[0], face->corners[2]));
}

/* Checks its range, colours and normals on the way. */
static void add_group(soup *faces, const scene *map, const holm_mesh *mesh, holm_block_group group,
                      bool is_short) {
    uint32_t rgb = map->settings.layers[group.layer].colour;
    const uint8_t colour[] = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
    for (size_t i = group.first_index; i < group.first_index + group.index_count; i += 3) {
        triangle *face = &faces->all[faces->count++];
        *face = (triangle){.layer = group.layer, .is_side = group.is_side};
        holm_point normals[3];
        for (size_t k = 0; k < 3; k++) {
            size_t at =
                is_short ? ((uint16_t *)mesh->indices)[i + k] : ((uint32_t *)mesh->indices)[i + k];
            assert_true(at - group.first_vertex < group.vertex_count);
            assert_true(!memcmp(mesh->colours + 4 * at, colour, 4));
            memcpy(&face->corners[k], mesh->positions + 3 * at, sizeof(vertex));
            const float *normal = mesh->normals + 3 * at;
            normals[k] = (holm_point){normal[0], normal[1], normal[2]};
        }
        holm_point out = facing(face);
        for (int k = 0; k < 3; k++)
            assert_true(fabs(dot(normals[k], normals[k]) - 1) < 1e-6 && dot(normals[k], out) > 0);
        assert_true(group.is_side ? out.y == 0 : out.y > 0);
    }
}

static holm_point corner_of(const scene *map) {
    return (holm_point){map->settings.origin_x, map->settings.height_offset,
                        map->settings.origin_z};
}

static holm_rect chunk_cells(const scene *map, int column, int row, int size) {
    return (holm_rect){column, row, (int)fmin(size, map->settings.columns - column),
                       (int)fmin(size, map->settings.rows - row)};
}

/* All of a scene, relative to its corner. With `levels`, each chunk gets one at random. */
static soup mesh_scene(const scene *map, holm_block_mesh_def def, int size, rng *levels) {
    size_t corners = (size_t)(map->settings.columns + 1) * (size_t)(map->settings.rows + 1);
    soup faces = {malloc(corners * HOLM_MOST_BLOCK_INDICES / 3 * sizeof(triangle)), 0};
    def.relative_to = corner_of(map);
    def.short_indices = size <= 32 && size % 2 == 0;
    for (int row = 0; row < map->settings.rows; row += size) {
        for (int column = 0; column < map->settings.columns; column += size) {
            def.cells = chunk_cells(map, column, row, size);
            def.level = levels ? random_below(levels, HOLM_MAX_LEVELS) : 0;
            chunk made = make_chunk(map->terrain, def);
            size_t vertices = 0, indices = 0;
            for (int i = 0, last = -1; i < made.groups.count; i++) {
                holm_block_group group = made.groups.groups[i];
                int place = group.is_side * HOLM_MAX_LAYERS + group.layer;
                assert_true(place > last && group.index_count > 0);
                assert_true(group.first_vertex == vertices && group.first_index == indices);
                add_group(&faces, map, &made.mesh, group, def.short_indices);
                vertices += group.vertex_count;
                indices += group.index_count;
                last = place;
            }
            assert_true(vertices == made.mesh.vertex_count && indices == made.mesh.index_count);
            free_chunk(&made);
        }
    }
    return faces;
}

static int layer_at(const scene *map, int column, int row) {
    const uint8_t *weights = map->weights + (ptrdiff_t)(row * map->settings.columns + column) *
                                                map->settings.layer_count;
    return (int)((const uint8_t *)memchr(weights, 255, (size_t)map->settings.layer_count) -
                 weights);
}

/* Small, with many blocks level with one another, and drops both under and over a band's height.
 * Every fourth is a checkerboard, of holes or of heights. */
static scene make_board(int number, int columns, int rows, const holm_host *host) {
    holm_settings settings = {HOLM_STYLE_BLOCKS, columns, rows, .spacing_z = number % 3 ? 1 : 1.5,
                              .layer_count = 7};
    scene map = plan_scene(settings, FLAT, number % 3 * 0.08, (uint64_t)number);
    rng random = {(uint64_t)number};
    memset(map.weights, 0, (size_t)columns * (size_t)rows * 7);
    for (int i = 0, heights = 2 + number % 7, rise = number % 2 ? 9 : 70; i < columns * rows; i++) {
        bool is_black = (i % columns + i / columns) % 2, repeats = number % 5 && i > columns;
        int like = random_below(&random, 2) ? i - 1 : i - columns;
        map.samples[i] = repeats && random_below(&random, 8)
                             ? map.samples[like]
                             : (uint16_t)(HOLM_ZERO_SAMPLE + rise * random_below(&random, heights));
        map.holes[i] |= number % 8 == 3 && is_black;
        map.samples[i] = number % 8 == 7 && is_black ? map.samples[i] | 512 : map.samples[i];
        map.weights[7 * i + (random_below(&random, 4) ? GRASS : random_below(&random, 7))] = 255;
    }
    build_scene(&map, host);
    return map;
}

/* As a mesh has it. A hole, and what is past the border, is at the base. */
static float top_at(const scene *map, double base, int column, int row) {
    double y = scene_has_ground(map, column, row) ? scene_vertex(map, column, row).y : base;
    return (float)(y - map->settings.height_offset);
}

/* Each edge above the base is run as often one way as the other. A sum of hashes shows it. */
static void assert_closed(const soup *faces, const scene *map) {
    float base = top_at(map, holm_describe(map->terrain).base, -1, -1);
    uint64_t sum = 0;
    for (const triangle *face = faces->all; face < faces->all + faces->count; face++) {
        uint64_t hashes[3] = {0};
        for (int k = 0; k < 3; k++) {
            uint32_t bits[3];
            memcpy(bits, &face->corners[k], sizeof bits);
            for (int axis = 0; axis < 3; axis++)
                hashes[k] = next_random(&(rng){hashes[k] + bits[axis]});
        }
        for (int k = 0; k < 3; k++) {
            uint64_t from = hashes[k], to = hashes[(k + 1) % 3];
            if (face->corners[k].y != base || face->corners[(k + 1) % 3].y != base)
                sum += next_random(&(rng){3 * from + to}) - next_random(&(rng){3 * to + from});
        }
    }
    assert_int_equal(sum, 0);
}

/* Each triangle lies in the true surface, and together they have its area. */
static void assert_is_true_surface(const soup *faces, const scene *map) {
    double base = holm_describe(map->terrain).base, area = 0, true_area = 0;
    double width = map->settings.spacing_x, length = map->settings.spacing_z;
    for (const triangle *face = faces->all; face < faces->all + faces->count; face++) {
        const vertex *at = face->corners;
        holm_point out = facing(face);
        double size = sqrt(dot(out, out));
        double x = ((double)at[0].x + at[1].x + at[2].x) / 3 / width - 0.01 * out.x / size;
        double z = ((double)at[0].z + at[1].z + at[2].z) / 3 / length - 0.01 * out.z / size;
        int column = (int)floor(x), row = (int)floor(z);
        assert_true(scene_has_ground(map, column, row));
        int layer = layer_at(map, column, row);
        float top = top_at(map, base, column, row);
        float foot =
            top_at(map, base, column + (int)lround(out.x / size), row + (int)lround(out.z / size));
        for (int k = 0; k < 3; k++)
            assert_true(at[k].y <= top && at[k].y >= foot);
        assert_true(face->layer == layer ||
                    (face->is_side && face->layer == holm_default_riser(&map->settings, layer)));
        area += size / 2;
    }
    for (int row = -1; row < map->settings.rows; row++) {
        for (int column = -1; column < map->settings.columns; column++) {
            double top = top_at(map, base, column, row);
            true_area += scene_has_ground(map, column, row) * width * length +
                         fabs(top - top_at(map, base, column + 1, row)) * length +
                         fabs(top - top_at(map, base, column, row + 1)) * width;
        }
    }
    assert_near(area, true_area, 1e-5 * true_area);
}

TEST(with_no_bevel_chunks_of_any_size_make_up_the_true_surface_closed_above_the_base) {
    static const int sizes[] = {32, 1, 7, 100, 5000, 16};
    for (int number = 0; number < BOARDS + 22; number++) {
        scene map = number < BOARDS ? make_board(number, 37, 21, NULL)
                                    : styled_scene(HOLM_STYLE_BLOCKS, number - BOARDS, NULL);
        holm_block_mesh_def def = {.no_bevel = true, .no_band = number % 5 == 4};
        soup faces = mesh_scene(&map, def, sizes[number % 6], NULL);
        assert_closed(&faces, &map);
        assert_is_true_surface(&faces, &map);
        free(faces.all);
        free_scene(&map);
    }
}

static bool is_inside_edge(vertex point, vertex from, vertex to) {
    holm_point along = between(from, to), toward = between(from, point), off = cross(along, toward);
    return dot(off, off) < 1e-14 && dot(toward, along) > 0 &&
           dot(toward, along) < dot(along, along);
}

TEST(no_vertex_lies_inside_an_edge) {
    for (int number = 0; number < BOARDS; number++) {
        scene map = make_board(number, 9, 7, NULL);
        soup faces =
            mesh_scene(&map, (holm_block_mesh_def){.no_bevel = number % 3 == 1}, 4 + number, NULL);
        int found = 0;
        for (size_t i = 0; i < 3 * faces.count; i++) {
            const vertex *edge = faces.all[i / 3].corners;
            for (size_t j = 0; j < 3 * faces.count; j++)
                found +=
                    is_inside_edge(faces.all[j / 3].corners[j % 3], edge[i % 3], edge[(i + 1) % 3]);
        }
        assert_int_equal(found, 0);
        free(faces.all);
        free_scene(&map);
    }
}

/* The first triangle on the line from one point through another, or NULL. */
static const triangle *first_hit(const soup *faces, vertex from, vertex to, double *nearest) {
    const triangle *first = NULL;
    holm_point way = between(from, to);
    *nearest = INFINITY;
    for (const triangle *face = faces->all; face < faces->all + faces->count; face++) {
        int positive = 0, negative = 0;
        for (int k = 0; k < 3; k++) {
            double side = dot(way, cross(between(from, face->corners[k]),
                                         between(from, face->corners[(k + 1) % 3])));
            positive += side > 0;
            negative += side < 0;
        }
        if (!positive == !negative)
            continue;
        holm_point out = facing(face);
        double fraction = dot(between(from, face->corners[0]), out) / dot(way, out);
        if (fraction > 0 && fraction < *nearest) {
            *nearest = fraction;
            first = face;
        }
    }
    return first;
}

/* A ray from the sky to a point under a block, near one of its corners, meets a front face. */
static void assert_no_gaps(const soup *faces, const scene *map, rng *random) {
    for (int i = 0; i < 300; i++) {
        int column = random_below(random, map->settings.columns);
        int row = random_below(random, map->settings.rows);
        if (!scene_has_ground(map, column, row))
            continue;
        double x = column + fabs(random_below(random, 2) - random_between(random, 0.001, 0.06));
        double z = row + fabs(random_below(random, 2) - random_between(random, 0.001, 0.06));
        vertex to = {(float)x, top_at(map, 0, column, row) - 0.06f,
                     (float)(z * map->settings.spacing_z)};
        vertex from = {(float)random_between(random, -40, 60), 12,
                       (float)random_between(random, -40, 60)};
        double fraction;
        const triangle *hit = first_hit(faces, from, to, &fraction);
        assert_true(hit && fraction <= 1 && dot(facing(hit), between(from, to)) < 0);
    }
}

TEST(a_bevel_leaves_no_gap_and_takes_at_most_half_the_drop) {
    rng random = {1};
    for (int number = 0; number < BOARDS; number++) {
        scene map = make_board(number, 14, 11, NULL);
        double base = holm_describe(map.terrain).base, deepest = 0;
        soup faces = mesh_scene(&map, (holm_block_mesh_def){.no_band = number % 5 == 4},
                                1 + number % 16, NULL);
        assert_closed(&faces, &map);
        assert_no_gaps(&faces, &map, &random);
        for (int i = 0; i < 14 * 11 * 4; i++) {
            int column = i / 4 % 14, row = i / 4 / 14, way = i % 2 ? 1 : -1;
            int across = i & 2 ? way : 0, down = way - across;
            float top = top_at(&map, base, column, row);
            double drop = top - top_at(&map, base, column + across, row + down), fraction;
            if (drop <= 0)
                continue;
            vertex above = {(float)(column + 0.5 + 0.499 * across), top + 1,
                            (float)((row + 0.5 + 0.499 * down) * map.settings.spacing_z)};
            assert_non_null(first_hit(&faces, above, (vertex){above.x, top, above.z}, &fraction));
            assert_true(fraction > 1 && fraction - 1 <= fmin(0.05, drop / 2));
            deepest = fmax(deepest, fraction - 1);
        }
        assert_true(deepest > 0.045);
        free(faces.all);
        free_scene(&map);
    }
}

TEST(chunks_of_different_levels_leave_no_gap) {
    rng random = {2};
    for (int number = 0; number < BOARDS; number++) {
        scene map = make_board(number, 29, 18, NULL);
        holm_block_mesh_def def = {.no_bevel = true};
        soup mixed = mesh_scene(&map, def, 5 + number % 7, &random);
        soup fine = mesh_scene(&map, def, 5 + number % 7, NULL);
        assert_true(mixed.count < fine.count);
        assert_no_gaps(&mixed, &map, &random);
        free(mixed.all);
        free(fine.all);
        free_scene(&map);
    }
}

static double area_in(const soup *faces, int layer, bool is_side) {
    double area = 0;
    for (const triangle *face = faces->all; face < faces->all + faces->count; face++) {
        if (face->layer == layer && face->is_side == is_side)
            area += sqrt(dot(facing(face), facing(face))) / 2;
    }
    return area;
}

TEST(flat_tops_merge_and_grass_has_a_band_over_soil) {
    scene map =
        plan_scene((holm_settings){HOLM_STYLE_BLOCKS, 50, 50, .layer_count = 7}, FLAT, 0, 0);
    for (int i = 0; i < 50 * 50 * 7; i++)
        map.weights[i] = i % 7 == (i / 7 < 50 * 25 ? GRASS : STONE) ? 255 : 0;
    build_scene(&map, NULL);
    double wall = -holm_describe(map.terrain).base;
    soup faces = mesh_scene(&map, (holm_block_mesh_def){.band = 0.25, .no_bevel = true}, 50, NULL);
    assert_true(faces.count < 1400);
    assert_exactly(area_in(&faces, GRASS, false), 50 * 25);
    assert_exactly(area_in(&faces, GRASS, true), 100 * 0.25);
    assert_exactly(area_in(&faces, DIRT, true), 100 * (wall - 0.25));
    assert_exactly(area_in(&faces, STONE, true), 100 * wall);
    free(faces.all);

    const uint8_t risers[7] = {SAND, 0, 0, SAND};
    holm_block_mesh_def def = {
        .within = {10, 20, 5, 10}, .no_bevel = true, .no_band = true, .risers = risers};
    faces = mesh_scene(&map, def, 12, NULL);
    assert_closed(&faces, &map);
    assert_exactly(area_in(&faces, SAND, true), 30 * wall);
    assert_int_equal(holm_default_riser(&map.settings, SNOW), STONE);
    map.settings.layer_count = DIRT;
    assert_int_equal(holm_default_riser(&map.settings, GRASS), STONE);
    free(faces.all);
    free_scene(&map);
}

static void write_somewhere(holm_terrain *terrain, rng *random) {
    holm_rect cells = {240 + random_below(random, 28), random_below(random, 22),
                       1 + random_below(random, 3), 1 + random_below(random, 3)};
    uint16_t samples[9];
    uint8_t holes[9], weights[9][7] = {0};
    for (int i = 0; i < 9; i++) {
        samples[i] = (uint16_t)(HOLM_ZERO_SAMPLE + 40 * random_below(random, 9));
        holes[i] = (uint8_t)random_below(random, 2);
        weights[i][random_below(random, 7)] = 1;
    }
    int kind = random_below(random, 3);
    assert_true(kind == 0   ? holm_write_samples(terrain, cells, samples, NULL)
                : kind == 1 ? holm_write_holes(terrain, cells, holes, NULL)
                            : holm_write_weights(terrain, cells, weights[0], NULL));
}

TEST(only_the_stale_chunks_change) {
    enum { SIZE = 8, ACROSS = 34, CHUNKS = ACROSS * 3 };
    scene map = make_board(2, 270, 24, NULL);
    rng random = {3};
    chunk kept[CHUNKS] = {0};
    uint64_t revision = 0;
    for (int edit = 0; edit < 60; edit++, write_somewhere(map.terrain, &random)) {
        holm_change changes[8];
        bool is_stale[CHUNKS] = {0};
        size_t count = holm_changes_since(map.terrain, revision, changes, 8);
        assert_in_range(count, 1, 8);
        for (size_t i = 0; i < count; i++) {
            holm_rect stale = holm_stale_chunks(map.terrain, changes[i].cells, SIZE);
            assert_true(!edit || stale.columns * stale.rows <= 4);
            for (int k = 0; k < stale.columns * stale.rows; k++)
                is_stale[(stale.row + k / stale.columns) * ACROSS + stale.column +
                         k % stale.columns] = true;
        }
        revision = holm_revision(map.terrain);
        for (int i = 0; i < CHUNKS; i++) {
            holm_rect cells = chunk_cells(&map, i % ACROSS * SIZE, i / ACROSS * SIZE, SIZE);
            chunk fresh = make_chunk(map.terrain, (holm_block_mesh_def){cells, .level = i % 5 / 3});
            assert_true(is_stale[i] || are_same(&kept[i].mesh, &fresh.mesh));
            free_chunk(&kept[i]);
            kept[i] = fresh;
        }
    }
    for (int i = 0; i < CHUNKS; i++)
        free_chunk(&kept[i]);
    free_scene(&map);
}

TEST(every_instruction_set_gives_the_same_bits_from_one_allocation) {
    for (int number = 0; number < BOARDS; number++) {
        ledger book = {0};
        holm_host host = ledger_host(&book);
        host.baseline_cpu = true;
        scene maps[] = {make_board(number, 40, 30, NULL), make_board(number, 40, 30, &host)};
        holm_block_mesh_def def = {{1, 2, 39, 27}, {0.1, 0.2, 0.3}, .level = 0};
        long calls = book.calls;
        chunk a = make_chunk(maps[0].terrain, def), b = make_chunk(maps[1].terrain, def);
        assert_true(are_same(&a.mesh, &b.mesh));
        assert_int_equal(book.calls, calls + 2);
        book.fail_at = book.calls + 1;
        assert_false(holm_make_block_mesh(maps[1].terrain, &def, &b.mesh, NULL, NULL));
        free_chunk(&a);
        free_chunk(&b);
        free_scene(&maps[0]);
        free_scene(&maps[1]);
        assert_int_equal(book.held, 0);
    }
}

TEST(each_array_is_the_same_when_asked_for_alone) {
    scene map = make_board(4, 20, 20, NULL);
    holm_block_mesh_def def = {.cells = scene_cells(&map)};
    chunk whole = make_chunk(map.terrain, def);
    chunk apart = make_chunk(map.terrain, def);
    holm_mesh *all = &apart.mesh;
    holm_mesh singles[] = {{.positions = memset(all->positions, 0, 12 * all->vertex_count)},
                           {.normals = memset(all->normals, 0, 12 * all->vertex_count)},
                           {.colours = memset(all->colours, 0, 4 * all->vertex_count)},
                           {.indices = memset(all->indices, 0, 4 * all->index_count)}};
    for (size_t i = 0; i < COUNT_OF(singles); i++) {
        singles[i].vertex_capacity = all->vertex_count;
        singles[i].index_capacity = all->index_count;
        assert_true(holm_make_block_mesh(map.terrain, &def, &singles[i], NULL, NULL));
    }
    assert_true(are_same(&whole.mesh, all));
    free_chunk(&whole);
    free_chunk(&apart);
    free_scene(&map);
}

TEST(neighbours_that_are_not_loaded_count_as_holes) {
    scene map = make_board(1, 270, 9, NULL);
    buffer file = save_to_memory(map.terrain, NULL);
    holm_open_def first_patch = {.area = &(holm_area){0, 0, 9, 9}};
    holm_terrain *part = holm_open_memory(file.bytes, file.size, &first_patch, NULL);
    holm_block_mesh_def def = {.cells = {240, 0, 16, 9}};
    chunk loaded = make_chunk(part, def);
    def.within = (holm_rect){0, 0, 256, 9};
    chunk cut = make_chunk(map.terrain, def);
    assert_true(are_same(&loaded.mesh, &cut.mesh));
    holm_error error;
    assert_false(holm_make_block_mesh(part, NULL, &cut.mesh, NULL, &error));
    assert_error(error, HOLM_ERROR_NOT_LOADED, "column 256");
    free_chunk(&loaded);
    free_chunk(&cut);
    holm_destroy(part);
    free(file.bytes);
    free_scene(&map);
}

TEST(wrong_calls_are_refused_and_blocks_never_come_out_smooth) {
    scene map = make_board(5, 90, 90, NULL), smooth = random_scene(2, NULL);
    float few[30];
    const struct {
        holm_block_mesh_def def;
        holm_mesh mesh;
        const char *words;
    } calls[] = {{{.cells = {80, 0, 11, 1}}, .words = "not inside"},
                 {{.cells = {1, 1, 0, 5}}, .words = "from 1 to"},
                 {{.within = {1, 1, INT32_MAX, 5}}, .words = "`within`"},
                 {{.level = HOLM_MAX_LEVELS}, .words = "a level"},
                 {{.relative_to = {NAN, 0, 0}}, .words = "not finite"},
                 {{.bevel = 0.3}, .words = "a bevel"},
                 {{.band = NAN}, .words = "a band"},
                 {{.risers = (uint8_t[7]){0, 7}}, .words = "riser"},
                 {.mesh = {.uvs = few}, .words = "no uvs"},
                 {.mesh = {few, .vertex_capacity = 10}, .words = "there is room for 10"}};
    holm_error error;
    holm_mesh mesh;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        mesh = calls[i].mesh;
        assert_false(holm_make_block_mesh(map.terrain, &calls[i].def, &mesh, NULL, &error));
        assert_error(error, HOLM_ERROR_ARGUMENT, calls[i].words);
    }
    mesh = (holm_mesh){0};
    assert_false(holm_make_block_mesh(map.terrain, &(holm_block_mesh_def){.short_indices = true},
                                      &mesh, NULL, &error));
    assert_error(error, HOLM_ERROR_LIMIT, "32x32");
    assert_false(holm_make_block_mesh(smooth.terrain, NULL, &mesh, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "holm_make_chunk");
    assert_false(holm_make_chunk(map.terrain, NULL, &mesh, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "holm_make_block_mesh");
    assert_false(holm_choose_level(map.terrain, (holm_rect){0}, 1, &(holm_chunk_level){0}, NULL));
    assert_null(holm_create_lod(map.terrain, NULL, NULL));

    static uint8_t normals[92 * 92 * 2];
    holm_texture_def def = {HOLM_MAP_NORMALS, HOLM_RG8, .mip_count = 1};
    assert_true(holm_make_texture(map.terrain, &def, &(holm_texture){0}, normals, NULL));
    for (size_t i = 0; i < sizeof normals; i++)
        assert_int_equal(normals[i], 128);
    free_scene(&map);
    free_scene(&smooth);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            with_no_bevel_chunks_of_any_size_make_up_the_true_surface_closed_above_the_base),
        cmocka_unit_test(no_vertex_lies_inside_an_edge),
        cmocka_unit_test(a_bevel_leaves_no_gap_and_takes_at_most_half_the_drop),
        cmocka_unit_test(chunks_of_different_levels_leave_no_gap),
        cmocka_unit_test(flat_tops_merge_and_grass_has_a_band_over_soil),
        cmocka_unit_test(only_the_stale_chunks_change),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits_from_one_allocation),
        cmocka_unit_test(each_array_is_the_same_when_asked_for_alone),
        cmocka_unit_test(neighbours_that_are_not_loaded_count_as_holes),
        cmocka_unit_test(wrong_calls_are_refused_and_blocks_never_come_out_smooth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
