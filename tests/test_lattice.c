/* Lattice meshes, props and the data image, against the rules as stated and against queries. */
#include "support.h"

enum { QUARTERS = 4 };

static holm_terrain *parse(const char *text) {
    holm_terrain *map = holm_parse_cell_map(text, strlen(text), NULL, NULL, NULL);
    assert_non_null(map);
    return map;
}

/* Overlapping rectangles of one kind each, so that there is both plain ground and busy. */
static holm_terrain *random_map(int number) {
    static const int sizes[][2] = {{1, 1}, {9, 1}, {13, 17}, {70, 21}, {11, 131}, {66, 65}};
    rng random = {(uint64_t)number + 1};
    int columns = sizes[number % 6][0], rows = sizes[number % 6][1];
    holm_cell *cells = calloc((size_t)columns * (size_t)rows, sizeof *cells);
    for (int blot = 0; blot < columns * rows / 12 + 2; blot++) {
        int reach = 1 + 20 / (1 + blot / 4), column = random_below(&random, columns),
            row = random_below(&random, rows);
        holm_cell cell = {(uint8_t)(blot % 3 ? random_below(&random, HOLM_PORTAL + 1) : HOLM_WATER),
                          blot % 2 ? HOLM_ANY_VARIANT : 0, blot % 7 == 6,
                          number % 4 == 3 && blot % 5 == 4};
        for (int i = 0; i < reach * reach; i++) {
            if (column + i % reach < columns && row + i / reach < rows)
                cells[(row + i / reach) * columns + column + i % reach] = cell;
        }
    }
    holm_cell_map_def def = {columns,
                             rows,
                             number % 5 ? 2.5 : 1,
                             {number % 2 * 1e7, 3, -7},
                             .cells = cells,
                             .host.baseline_cpu = number % 3 == 1};
    holm_terrain *map = holm_create_cell_map(&def, NULL);
    assert_non_null(map);
    free(cells);
    return map;
}

static holm_point origin_of(const holm_terrain *map) {
    holm_settings settings = holm_describe(map).settings;
    return (holm_point){settings.origin_x, settings.height_offset, settings.origin_z};
}

/* In one block of exactly the size that a counting call gives. Free its positions. */
static holm_mesh make_mesh(const holm_terrain *map, holm_lattice_def def) {
    holm_mesh counted = {0};
    def.relative_to = origin_of(map);
    assert_true(holm_make_lattice(map, &def, &counted, NULL));
    size_t vertices = counted.vertex_count, indices = counted.index_count;
    float *block = malloc(44 * vertices + (def.short_indices ? 2 : 4) * indices + 1);
    holm_mesh mesh = {block,
                      block + 3 * vertices,
                      (uint8_t *)(block + 6 * vertices),
                      block + 7 * vertices,
                      (int32_t *)(block + 9 * vertices),
                      block + 11 * vertices,
                      vertices,
                      .index_capacity = indices};
    assert_true(holm_make_lattice(map, &def, &mesh, NULL));
    assert_int_equal(mesh.vertex_count, vertices);
    assert_int_equal(mesh.index_count, indices);
    return mesh;
}

static size_t corner_of(const holm_mesh *mesh, size_t index) {
    return ((const uint32_t *)mesh->indices)[index];
}

/* The picture has a character for each vertex, row by row: v if it is sunk. */
static void assert_sunk(const char *text, const char *picture) {
    holm_terrain *map = parse(text);
    holm_mesh mesh = make_mesh(map, (holm_lattice_def){.level = 0});
    assert_int_equal(mesh.vertex_count, strlen(picture));
    for (size_t i = 0; i < mesh.vertex_count; i++)
        assert_exactly(mesh.positions[3 * i + 1], picture[i] == 'v' ? -0.25 : 0);
    free(mesh.positions);
    holm_destroy(map);
}

#define FOUR(row) row row row row
#define DRY ".........."

TEST(a_vertex_is_sunk_when_all_the_cells_that_touch_it_are) {
    assert_sunk("...\n.~.\n...", FOUR(DRY) "....vv........vv...." FOUR(DRY));
    assert_sunk(".~.", FOUR("....vv...."));
    assert_sunk(".~!.", FOUR("....vvvvv...."));
    assert_sunk("...\n~~~\n...", FOUR(DRY) "vvvvvvvvvvvvvvvvvvvv" FOUR(DRY));
    assert_sunk("~", FOUR("vvvv"));
    assert_sunk("~~\n~.", "vvvvvvvvvvvvvvvvvvvvv" FOUR("vvv...."));
}

TEST(a_vertex_has_the_mean_colour_of_its_cells) {
    holm_cell_table table = {
        2, {{"a", .colours = {0x000000, 0x400000}, 2}, {"b", .colours = {0x008000, 0x0000ff}, 2}}};
    const holm_cell cells[] = {{.kind = 0}, {.variant = 1}, {.kind = 1}, {1, .variant = 1}};
    holm_terrain *map =
        holm_create_cell_map(&(holm_cell_map_def){2, 2, .table = &table, cells}, NULL);
    holm_mesh mesh = make_mesh(map, (holm_lattice_def){.level = 0});
    const uint8_t expected[][5] = {
        {0, 0, 0, 0, 255},   {3, 32, 0, 0, 255},    {6, 64, 0, 0, 255},    {10, 32, 0, 0, 255},
        {22, 0, 64, 0, 255}, {24, 16, 32, 64, 255}, {27, 32, 0, 128, 255}, {40, 0, 0, 255, 255}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_memory_equal(mesh.colours + (size_t)4 * expected[i][0], expected[i] + 1, 4);
    free(mesh.positions);
    holm_destroy(map);
}

TEST(a_pond_looks_the_same_turned_by_a_quarter) {
    enum { LAST = 12 }; /* line */
    holm_terrain *map = parse("....\n.~~.\n.~~.\n....");
    holm_mesh mesh = make_mesh(map, (holm_lattice_def){.level = 0});
    size_t turned[(LAST + 1) * (LAST + 1)], corner_triangles = 0;
    for (size_t i = 0; i < COUNT_OF(turned); i++) {
        turned[i] = i % (LAST + 1) * (LAST + 1) + LAST - i / (LAST + 1);
        const float *normal = mesh.normals + 3 * i, *other = mesh.normals + 3 * turned[i];
        assert_true(other[0] == -normal[2] && other[1] == normal[1] && other[2] == normal[0]);
        assert_exactly(mesh.positions[3 * turned[i] + 1], mesh.positions[3 * i + 1]);
    }
    /* Only a split through the corner joins it to the vertex diagonally inside the pond. */
    size_t corner = (size_t)3 * (LAST + 2), inside = (size_t)4 * (LAST + 2);
    assert_true(mesh.normals[3 * inside] > 0.3 && mesh.normals[3 * inside + 2] > 0.3);
    for (int turn = 0; turn < 4; turn++, corner = turned[corner], inside = turned[inside]) {
        for (size_t i = 0; i < mesh.index_count; i += 3) {
            int found = 0;
            for (size_t k = i; k < i + 3; k++)
                found += corner_of(&mesh, k) == corner || corner_of(&mesh, k) == inside;
            corner_triangles += found == 2;
        }
    }
    assert_int_equal(corner_triangles, 8);
    free(mesh.positions);
    holm_destroy(map);
}

TEST(sixty_cells_a_side_have_the_stated_counts_in_either_width_of_index) {
    holm_terrain *map = holm_create_cell_map(&(holm_cell_map_def){60, .rows = 60}, NULL);
    holm_mesh wide = make_mesh(map, (holm_lattice_def){.level = 0}), chunk = {0};
    holm_mesh narrow = make_mesh(map, (holm_lattice_def){.short_indices = true});
    assert_int_equal(wide.vertex_count, 32761);
    assert_int_equal(wide.index_count, 3 * 64800);
    for (size_t i = 0; i < wide.index_count; i++)
        assert_int_equal(((uint16_t *)narrow.indices)[i], corner_of(&wide, i));
    assert_true(holm_make_chunk(map, NULL, &chunk, NULL));
    assert_int_equal(chunk.vertex_count, 32761);
    assert_true(holm_make_lattice(map, &(holm_lattice_def){.merge = true}, &chunk, NULL));
    assert_int_equal(chunk.index_count, 3 * 4);
    free(wide.positions);
    free(narrow.positions);
    holm_destroy(map);
}

static void check_triangle(const holm_terrain *map, const holm_mesh *mesh, size_t first,
                           rng *random) {
    double a = random_between(random, 0.05, 0.45), b = random_between(random, 0.05, 0.45);
    double shares[3] = {a, b, 1 - a - b}, at[3] = {0}, colour[3] = {0};
    for (size_t i = 0; i < 9; i++) {
        size_t vertex = corner_of(mesh, first + i / 3);
        at[i % 3] += shares[i / 3] * mesh->positions[3 * vertex + i % 3];
        colour[i % 3] += shares[i / 3] * mesh->colours[4 * vertex + i % 3];
    }
    holm_point origin = origin_of(map),
               point = {origin.x + at[0], origin.y + at[1], origin.z + at[2]};
    holm_surface surface;
    holm_hit hit;
    double y;
    assert_int_equal(holm_height(map, point.x, point.z, &y), HOLM_HIT);
    assert_near(y, point.y, 1e-6);
    holm_ray ray = {{point.x - 0.3, point.y + 1, point.z + 0.2},
                    {point.x + 0.3, point.y - 1, point.z - 0.2}};
    assert_int_equal(holm_cast_ray(map, &ray, &hit), HOLM_HIT);
    assert_near(hit.fraction, 0.5, 1e-6);
    holm_surface_at(map, point.x, point.z, &surface);
    for (int k = 0; k < 3; k++)
        assert_near(255 * surface.colour[k], colour[k], 0.501);
}

TEST(queries_answer_on_the_meshs_own_triangles) {
    rng random = {7};
    size_t triangles[2] = {0};
    for (int number = 0; number < 24; number++) {
        holm_terrain *map = random_map(number / 2);
        holm_mesh mesh = make_mesh(map, (holm_lattice_def){.merge = number % 2});
        for (size_t i = 0; i < mesh.index_count; i += 3)
            check_triangle(map, &mesh, i, &random);
        holm_info info = holm_describe(map);
        for (size_t i = 0; i < 2 * mesh.vertex_count; i++) {
            double cells = mesh.positions[i / 2 * 3 + i % 2 * 2] / info.settings.spacing_x;
            assert_exactly(mesh.samples[i], QUARTERS * cells);
            assert_near(mesh.uvs[i], cells / (i % 2 ? info.cells.rows : info.cells.columns), 1e-7);
        }
        triangles[number % 2] += mesh.index_count / 3;
        free(mesh.positions);
        holm_destroy(map);
    }
    assert_true(triangles[1] < triangles[0] * 9 / 10);
}

/* The triangles of many chunks, by the samples that their corners stand on. */
typedef struct {
    const holm_terrain *map;
    int pitch;
    float (*shading)[4]; /* the normal and the colour at each sample; 0 until one is seen */
    uint64_t *edges;     /* the lesser sample, the greater, and a bit for which way it runs */
    size_t edge_count;
    long twice_area;
} quilt;

static void sew(quilt *all, const holm_mesh *mesh) {
    bool *is_used = calloc(mesh->vertex_count + 1, 1);
    for (size_t i = 0; i < mesh->index_count; i++) {
        size_t vertex = corner_of(mesh, i);
        const int32_t *a = mesh->samples + 2 * vertex;
        const int32_t *b = mesh->samples + 2 * corner_of(mesh, i / 3 * 3 + (i + 1) % 3);
        const int32_t *c = mesh->samples + 2 * corner_of(mesh, i / 3 * 3 + (i + 2) % 3);
        long area = (long)(b[1] - a[1]) * (c[0] - a[0]) - (long)(b[0] - a[0]) * (c[1] - a[1]);
        assert_true(area > 0);
        all->twice_area += i % 3 ? 0 : area;
        int from = a[1] * all->pitch + a[0], to = b[1] * all->pitch + b[0];
        all->edges[all->edge_count++] = from < to ? (uint64_t)from << 32 | (uint64_t)to << 1
                                                  : (uint64_t)to << 32 | (uint64_t)from << 1 | 1;
        uint8_t shading[16];
        memcpy(shading, mesh->normals + 3 * vertex, 12);
        memcpy(shading + 12, mesh->colours + 4 * vertex, 4);
        if (all->shading[from][1] != 0)
            assert_same_bits(shading, all->shading[from]);
        memcpy(all->shading[from], shading, sizeof shading);
        is_used[vertex] = true;
    }
    assert_null(memchr(is_used, false, mesh->vertex_count));
    free(is_used);
}

static int compare_edges(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool is_solid(const holm_terrain *map, double column, double row) {
    holm_cell_info info;
    return holm_cell_at(map, (int)floor(column), (int)floor(row), &info) == HOLM_HIT &&
           !info.cell.is_hole;
}

/* An edge with no twin must have no ground to its right. A T-junction or a crack makes one that
 * has. */
static void assert_watertight(quilt *all) {
    qsort(all->edges, all->edge_count, sizeof *all->edges, compare_edges);
    for (size_t i = 0; i < all->edge_count; i++) {
        uint64_t edge = all->edges[i];
        if (i + 1 < all->edge_count && all->edges[i + 1] == (edge ^ 1)) {
            i++;
            continue;
        }
        div_t a = div((int)(edge >> 32), all->pitch),
              b = div((int)((uint32_t)edge >> 1), all->pitch);
        double aside = edge & 1 ? -1e-4 : 1e-4;
        assert_false(is_solid(all->map,
                              (a.rem + b.rem + 1e-6 - aside * (b.quot - a.quot)) / (2 * QUARTERS),
                              (a.quot + b.quot + 1e-6 + aside * (b.rem - a.rem)) / (2 * QUARTERS)));
    }
}

TEST(chunks_cover_the_ground_once_with_no_t_junctions_and_agree_on_shading) {
    for (int number = 0; number < 24; number++) {
        holm_terrain *map = random_map(number);
        rng random = {(uint64_t)number};
        holm_info info = holm_describe(map);
        int columns = info.cells.columns, rows = info.cells.rows, side = 3 + number * 7 % 40;
        quilt all = {
            map, info.samples.columns,
            calloc((size_t)info.samples.columns * (size_t)info.samples.rows, sizeof *all.shading),
            .edges = calloc((size_t)columns * (size_t)rows,
                            HOLM_MOST_LATTICE_INDICES * sizeof(uint64_t))};
        for (int row = 0; row < rows; row += side) {
            for (int column = 0; column < columns; column += side) {
                holm_rect cells = {column, row, (int)fmin(side, columns - column),
                                   (int)fmin(side, rows - row)};
                holm_mesh mesh = make_mesh(
                    map, (holm_lattice_def){
                             cells, .merge = random_below(&random, 4),
                             .level = number < 12 ? 0 : random_below(&random, HOLM_MAX_LEVELS)});
                sew(&all, &mesh);
                free(mesh.positions);
            }
        }
        assert_watertight(&all);
        for (int i = 0; i < columns * rows; i++)
            all.twice_area -=
                is_solid(map, i % columns, div(i, columns).quot) ? 2 * QUARTERS * QUARTERS : 0;
        assert_int_equal(all.twice_area, 0);
        free(all.shading);
        free(all.edges);
        holm_destroy(map);
    }
}

/* Valid until the next call. */
static holm_props list_props(const holm_terrain *map, holm_rect cells) {
    static holm_instance instances[70 * 70 * HOLM_MOST_CELL_PROPS];
    holm_props props = {instances, .capacity = COUNT_OF(instances)};
    assert_true(holm_list_props(map, cells, origin_of(map), &props, NULL));
    return props;
}

TEST(a_peak_has_eight_mountains_round_it_across_patches_and_never_at_the_edge) {
    enum { SIDE = 70 };
    static holm_cell cells[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        cells[i / SIDE][i % SIDE] = (holm_cell){HOLM_MOUNTAIN, .variant = (uint8_t)(i % 3)};
    cells[64][10] = cells[20][63] = cells[63][64] = (holm_cell){.kind = HOLM_WALL};
    cells[30][64] = (holm_cell){.kind = HOLM_VOLCANO};
    holm_terrain *map =
        holm_create_cell_map(&(holm_cell_map_def){SIDE, SIDE, 2, .cells = cells[0]}, NULL);
    holm_cell_sizes sizes = holm_cell_sizes_of(2);
    holm_props props = list_props(map, (holm_rect){0});
    assert_int_equal(props.shape_counts[HOLM_SHAPE_CONE], SIDE * SIDE - 4);
    for (size_t i = 0; i < SIDE * SIDE - 3; i++) {
        const holm_instance *cone = &props.instances[i];
        int column = (int)(cone->position[0] / 2), row = (int)(cone->position[2] / 2);
        bool is_peak = column > 0 && row > 0 && column < SIDE - 1 && row < SIDE - 1;
        for (int k = 0; is_peak && k < 9; k++)
            is_peak = cells[row + k / 3 - 1][column + k % 3 - 1].kind != HOLM_WALL;
        assert_near(cone->scale[1], is_peak ? sizes.peak : sizes.mountain, 1e-6);
        holm_cell cell = cells[row][column];
        assert_int_equal(cone->colour[0] << 16 | cone->colour[1] << 8 | cone->colour[2],
                         holm_cell_table_of(map)->kinds[cell.kind].colours[cell.variant]);
        uint8_t texel[4];
        assert_true(holm_make_cell_image(map, (holm_rect){column, row, 1, 1}, texel, NULL));
        assert_int_equal((texel[2] & HOLM_TEXEL_PEAK) != 0, is_peak);
    }
    holm_destroy(map);
}

static holm_terrain *make_sampler(void) {
    const holm_cell cells[] = {{HOLM_GRASS, .variant = 2},   {HOLM_WATER, .has_portal = true},
                               {.kind = HOLM_LAVA},          {HOLM_VOLCANO, .has_portal = true},
                               {HOLM_WALL, .is_hole = true}, {.kind = HOLM_SOFT_BLOCK},
                               {.kind = HOLM_PORTAL},        {.kind = HOLM_STONE}};
    return holm_create_cell_map(&(holm_cell_map_def){4, 2, 4, {1e7, 5, 0}, .cells = cells}, NULL);
}

TEST(volcanoes_have_red_caps_only_walls_and_blocks_have_boxes_and_rings_lie_on_the_surface) {
    const struct {
        holm_shape shape;
        float position[3];
    } expected[] = {{HOLM_SHAPE_VOLCANO, {14, 0, 2}}, {HOLM_SHAPE_CRATER, {14, 0, 2}},
                    {HOLM_SHAPE_BOX, {2, 0, 6}},      {HOLM_SHAPE_BOX, {6, 0, 6}},
                    {HOLM_SHAPE_RING, {6, -1, 2}},    {HOLM_SHAPE_RING, {14, 0, 2}},
                    {HOLM_SHAPE_RING, {10, 0, 6}}};
    holm_terrain *map = make_sampler();
    holm_props props = list_props(map, (holm_rect){0});
    assert_int_equal(props.count, COUNT_OF(expected));
    for (size_t i = 0; i < props.count; i++) {
        assert_int_equal(props.instances[i].shape, expected[i].shape);
        assert_same_bits(props.instances[i].position, expected[i].position);
    }
    const holm_instance *cap = &props.instances[1];
    assert_same_bits(cap->scale, props.instances[0].scale);
    assert_true(cap->yaw == props.instances[0].yaw && cap->colour[0] > 3 * cap->colour[1]);
    assert_near(props.instances[2].scale[1], holm_cell_sizes_of(4).wall, 1e-6);
    assert_near(props.instances[3].scale[1], holm_cell_sizes_of(4).soft_block, 1e-6);
    holm_destroy(map);
}

TEST(the_data_image_packs_kind_variant_and_flags) {
    const uint8_t expected[8][4] = {{0, 2, 0, 255},   {5, 0, 17, 255}, {6, 0, 3, 255},
                                    {8, 0, 22, 255},  {9, 0, 38, 255}, {10, 0, 6, 255},
                                    {11, 0, 20, 255}, {3, 0, 0, 255}};
    uint8_t texels[8][4];
    holm_terrain *map = make_sampler();
    assert_true(holm_make_cell_image(map, (holm_rect){0}, texels[0], NULL));
    assert_same_bits(texels, expected);
    holm_destroy(map);
}

TEST(shapes_are_closed_face_outward_and_are_placed_as_their_instances_say) {
    float own[HOLM_MOST_SHAPE_VERTICES][3], placed[HOLM_MOST_SHAPE_VERTICES][3],
        normals[HOLM_MOST_SHAPE_VERTICES][3];
    for (int shape = 0; shape < HOLM_SHAPE_COUNT; shape++) {
        holm_instance item = {
            (holm_shape)shape, {5, 6, 7}, {2, 3, 4}, .yaw = 2.9f * (float)shape - 9};
        holm_mesh mesh = {own[0], .vertex_capacity = HOLM_MOST_SHAPE_VERTICES};
        assert_true(holm_make_shape(item.shape, &mesh, NULL));
        mesh = (holm_mesh){placed[0], normals[0], .vertex_capacity = mesh.vertex_count};
        assert_true(holm_mesh_instances(&item, 1, &mesh, NULL));
        double volume = 0, sine = sinf(item.yaw), cosine = cosf(item.yaw);
        for (size_t i = 0; i < mesh.vertex_count; i++) {
            const float *at = own[i], *next = own[i / 3 * 3 + (i + 1) % 3];
            assert_true(fabsf(at[0]) <= 0.5 && fabs(at[1] - 0.5) <= 0.5 && fabsf(at[2]) <= 0.5);
            assert_near(placed[i][0], 5 + 2 * at[0] * cosine + 4 * at[2] * sine, 2e-6);
            assert_near(placed[i][1], 6 + 3 * at[1], 2e-6);
            assert_near(placed[i][2], 7 + 4 * at[2] * cosine - 2 * at[0] * sine, 2e-6);
            int twins = 0;
            for (size_t k = 0; k < mesh.vertex_count; k++) {
                const float *other = own[k / 3 * 3 + (k + 1) % 3];
                twins += own[k][0] == next[0] && own[k][1] == next[1] && own[k][2] == next[2] &&
                         other[0] == at[0] && other[1] == at[1] && other[2] == at[2];
            }
            assert_int_equal(twins, 1);
            volume += (at[2] * next[0] - at[0] * next[2]) / 6 *
                      (at[1] + next[1] + own[i / 3 * 3 + (i + 2) % 3][1]);
        }
        assert_true(volume > 0.01 && volume < 1);
        assert_true(normals[0][1] < -0.9); /* the underside comes first */
    }
}

static uint64_t fold(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return hash;
}

enum { CHUNK = 4, CHUNKS = 3, FIRST_CHUNK = 14 }; /* they lie round a corner of four patches */

static uint64_t hash_chunk(const holm_terrain *map, int column, int row) {
    holm_rect cells = {CHUNK * column, CHUNK * row, column < 16 ? CHUNK : 2, row < 16 ? CHUNK : 1};
    holm_mesh mesh = make_mesh(map, (holm_lattice_def){cells, .merge = true});
    holm_props props = list_props(map, cells);
    uint64_t hash = fold(1, mesh.positions, 44 * mesh.vertex_count + 4 * mesh.index_count);
    free(mesh.positions);
    return fold(hash, props.instances, props.count * sizeof *props.instances);
}

TEST(remeshing_only_the_stale_chunks_equals_meshing_afresh) {
    static const uint8_t kinds[] = {HOLM_WATER, HOLM_MOUNTAIN, HOLM_MOUNTAIN, HOLM_GRASS};
    holm_terrain *map = random_map(5);
    holm_editor *editor = holm_create_editor(map, NULL, NULL);
    rng random = {3};
    uint64_t kept[CHUNKS * CHUNKS], revision = 0;
    int remeshed = 0;
    for (int edit = 0; edit < 300; edit++) {
        holm_rect cell = {56 + random_below(&random, 10), 56 + random_below(&random, 9), 1, 1};
        holm_cell next = {kinds[random_below(&random, 4)], .is_hole = edit % 11 == 0};
        assert_true(edit % 7 == 6 ? holm_undo(editor, NULL, NULL)
                                  : holm_set_cells(editor, cell, &next, NULL, NULL));
        holm_change changes[16];
        size_t count = holm_changes_since(map, revision, changes, COUNT_OF(changes));
        revision = holm_revision(map);
        for (int i = 0; i < CHUNKS * CHUNKS; i++) {
            int column = FIRST_CHUNK + i % CHUNKS, row = FIRST_CHUNK + i / CHUNKS;
            bool is_stale = false;
            for (size_t k = 0; k < count; k++) {
                holm_rect stale = holm_stale_chunks(map, changes[k].cells, CHUNK);
                is_stale |= column >= stale.column && column < stale.column + stale.columns &&
                            row >= stale.row && row < stale.row + stale.rows;
            }
            uint64_t fresh = hash_chunk(map, column, row);
            assert_true(is_stale || (edit && kept[i] == fresh));
            kept[i] = fresh;
            remeshed += is_stale;
        }
    }
    assert_in_range(remeshed, 300, 700);
    holm_destroy_editor(editor);
    holm_destroy(map);
}

TEST(a_chunk_is_the_same_when_its_neighbours_are_not_loaded) {
    holm_terrain *map = random_map(5);
    holm_point origin = origin_of(map);
    holm_area area = {origin.x + 9, origin.z + 9, origin.x + 10, origin.z + 10};
    buffer file = save_to_memory(map, NULL);
    holm_terrain *part =
        holm_open_memory(file.bytes, file.size, &(holm_open_def){.area = &area}, NULL);
    assert_int_equal(hash_chunk(part, 15, 15), hash_chunk(map, 15, 15));
    holm_error error;
    assert_false(holm_make_lattice(part, NULL, &(holm_mesh){0}, &error));
    assert_error(error, HOLM_ERROR_NOT_LOADED, "not loaded");
    free(file.bytes);
    holm_destroy(part);
    holm_destroy(map);
}

#define assert_refused(call, code, words) (assert_false(call), assert_error(error, code, words))

TEST(wrong_calls_are_refused_with_a_reason) {
    ledger book = {0};
    holm_terrain *map =
        holm_create_cell_map(&(holm_cell_map_def){85, 85, .host = ledger_host(&book)}, NULL);
    holm_terrain *smooth = holm_generate(&(holm_generate_def){.size = 2}, NULL),
                 *sampler = make_sampler();
    holm_error error;
    holm_mesh mesh = {0}, small = {(float[3]){0}, .vertex_capacity = 1};
    holm_instance flat = {HOLM_SHAPE_BOX, .scale = {1, 0, 1}};
    const holm_error_code wrong = HOLM_ERROR_ARGUMENT;
    assert_refused(holm_make_lattice(NULL, NULL, &mesh, &error), wrong, "NULL");
    assert_refused(holm_make_lattice(smooth, NULL, &mesh, &error), wrong, "not a cell map");
    assert_refused(holm_make_lattice(map, NULL, &small, &error), wrong, "room for 1");
    assert_refused(
        holm_make_lattice(map, &(holm_lattice_def){.cells = {80, 0, 6, 1}}, &mesh, &error), wrong,
        "85x85");
    assert_refused(
        holm_make_lattice(map, &(holm_lattice_def){.cells = {1, 1, 0, 1}}, &mesh, &error), wrong,
        "no cells");
    assert_refused(
        holm_make_lattice(map, &(holm_lattice_def){.short_indices = true}, &mesh, &error),
        HOLM_ERROR_LIMIT, "84x84");
    assert_true(holm_make_lattice(map, &(holm_lattice_def){{0, 0, 84, 84}, .short_indices = true},
                                  &mesh, NULL));
    assert_refused(holm_list_props(sampler, (holm_rect){0}, (holm_point){0},
                                   &(holm_props){&flat, .capacity = 1}, &error),
                   wrong, "7 props");
    assert_refused(holm_mesh_instances(&flat, 1, &mesh, &error), wrong, "scale above 0");
    assert_refused(holm_make_shape(HOLM_SHAPE_COUNT, &mesh, &error), wrong, "known shape");
    assert_refused(holm_choose_level(map, (holm_rect){0}, 1, &(holm_chunk_level){0}, &error), wrong,
                   "holm_make_lattice");
    assert_refused(holm_create_lod(map, NULL, &error), wrong, "holm_make_lattice");
    assert_refused(holm_make_texture(map, NULL, &(holm_texture){0}, NULL, &error), wrong,
                   "holm_make_cell_image");
    book.fail_at = book.calls + 1;
    assert_refused(holm_make_lattice(map, NULL, &mesh, &error), HOLM_ERROR_MEMORY, "memory");
    holm_destroy(map);
    holm_destroy(smooth);
    holm_destroy(sampler);
    assert_int_equal(book.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_is_sunk_when_all_the_cells_that_touch_it_are),
        cmocka_unit_test(a_vertex_has_the_mean_colour_of_its_cells),
        cmocka_unit_test(a_pond_looks_the_same_turned_by_a_quarter),
        cmocka_unit_test(sixty_cells_a_side_have_the_stated_counts_in_either_width_of_index),
        cmocka_unit_test(queries_answer_on_the_meshs_own_triangles),
        cmocka_unit_test(chunks_cover_the_ground_once_with_no_t_junctions_and_agree_on_shading),
        cmocka_unit_test(a_peak_has_eight_mountains_round_it_across_patches_and_never_at_the_edge),
        cmocka_unit_test(
            volcanoes_have_red_caps_only_walls_and_blocks_have_boxes_and_rings_lie_on_the_surface),
        cmocka_unit_test(the_data_image_packs_kind_variant_and_flags),
        cmocka_unit_test(shapes_are_closed_face_outward_and_are_placed_as_their_instances_say),
        cmocka_unit_test(remeshing_only_the_stale_chunks_equals_meshing_afresh),
        cmocka_unit_test(a_chunk_is_the_same_when_its_neighbours_are_not_loaded),
        cmocka_unit_test(wrong_calls_are_refused_with_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
