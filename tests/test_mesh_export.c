/* Exported meshes, read back from their files. */
#include "triangles.h"

#include <holm/io.h>
#include <jansson.h>

enum { MOST_VERTICES = 600000 };

typedef struct {
    holm_point positions[MOST_VERTICES];
    uint32_t indices[2 * MOST_VERTICES];
    size_t vertex_count, index_count;
    double first_colour[3], first_uv[2], first_normal[3]; /* sRGB, and from the top row */
    char materials[1024];                                 /* of a .glb */
} read_mesh;

static read_mesh mesh;

static buffer read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    buffer read = {.size = (size_t)ftell(file)};
    read.bytes = calloc(read.size + 1, 1);
    rewind(file);
    assert_int_equal(fread(read.bytes, 1, read.size, file), read.size);
    fclose(file);
    return read;
}

static holm_point point_at(const uint8_t *bytes, holm_point offset) {
    float at[3];
    memcpy(at, bytes, sizeof at);
    return (holm_point){at[0] + offset.x, at[1] + offset.y, at[2] + offset.z};
}

static size_t member(const json_t *object, const char *key) {
    return (size_t)json_integer_value(json_object_get(object, key));
}

static const uint8_t *accessor_data(const json_t *root, size_t index, const uint8_t *binary,
                                    size_t *count, size_t *stride) {
    const json_t *accessor = json_array_get(json_object_get(root, "accessors"), index);
    const json_t *view =
        json_array_get(json_object_get(root, "bufferViews"), member(accessor, "bufferView"));
    *count = member(accessor, "count");
    *stride = member(view, "byteStride");
    return binary + member(view, "byteOffset") + member(accessor, "byteOffset");
}

static void read_primitive(const json_t *root, const json_t *primitive, const uint8_t *binary,
                           holm_point offset) {
    size_t stride, count, positions = member(json_object_get(primitive, "attributes"), "POSITION");
    const uint8_t *at = accessor_data(root, member(primitive, "indices"), binary, &count, &stride);
    memcpy(mesh.indices + mesh.index_count, at, 4 * count);
    while (count--)
        mesh.indices[mesh.index_count++] += (uint32_t)mesh.vertex_count;
    at = accessor_data(root, positions, binary, &count, &stride);
    for (size_t i = 0; i < count; i++)
        mesh.positions[mesh.vertex_count++] = point_at(at + i * stride, offset);
    const json_t *material =
        json_array_get(json_object_get(root, "materials"), member(primitive, "material"));
    size_t used = strlen(mesh.materials);
    snprintf(mesh.materials + used, sizeof mesh.materials - used, "%s ",
             json_string_value(json_object_get(material, "name")));
}

static void read_first_shading(const json_t *root, const json_t *attributes,
                               const uint8_t *binary) {
    size_t stride, count;
    uint16_t colour[3];
    float uv[2], normal[3];
    memcpy(colour, accessor_data(root, member(attributes, "COLOR_0"), binary, &count, &stride),
           sizeof colour);
    memcpy(uv, accessor_data(root, member(attributes, "TEXCOORD_0"), binary, &count, &stride),
           sizeof uv);
    memcpy(normal, accessor_data(root, member(attributes, "NORMAL"), binary, &count, &stride),
           sizeof normal);
    for (int k = 0; k < 3; k++) {
        mesh.first_colour[k] = 1.055 * pow(colour[k] / 65535.0, 1 / 2.4) - 0.055;
        mesh.first_uv[k % 2] = uv[k % 2];
        mesh.first_normal[k] = normal[k];
    }
}

static void read_glb(buffer file) {
    uint32_t text_size;
    memcpy(&text_size, file.bytes + 12, 4);
    const uint8_t *binary = file.bytes + 28 + text_size;
    json_t *root = json_loadb((char *)file.bytes + 20, text_size, 0, NULL), *primitives;
    holm_point offset;
    assert_int_equal(json_unpack(root, "{s[{s[FFF]}] s[{so}]}", "nodes", "translation", &offset.x,
                                 &offset.y, &offset.z, "meshes", "primitives", &primitives),
                     0);
    mesh.materials[0] = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++)
        read_primitive(root, json_array_get(primitives, i), binary, offset);
    const json_t *attributes = json_object_get(json_array_get(primitives, 0), "attributes");
    if (json_object_get(attributes, "COLOR_0"))
        read_first_shading(root, attributes, binary);
    json_decref(root);
}

static void read_obj(buffer file) {
    for (char *line = strtok((char *)file.bytes, "\n"); line; line = strtok(NULL, "\n")) {
        double numbers[6];
        char *at = line + 2;
        for (int i = 0; i < 6; i++, at += strcspn(at, " "))
            numbers[i] = strtod(at, &at);
        if (!strncmp(line, "v ", 2))
            mesh.positions[mesh.vertex_count++] = (holm_point){numbers[0], numbers[1], numbers[2]};
        for (int k = 0; line[0] == 'f' && k < 3; k++)
            mesh.indices[mesh.index_count++] = (uint32_t)numbers[k] - 1;
        if (mesh.vertex_count == 1 && line[0] == 'v' && line[1] == 't')
            memcpy(mesh.first_uv, (double[]){numbers[0], 1 - numbers[1]}, sizeof mesh.first_uv);
        else if (mesh.vertex_count == 1 && line[0] == 'v')
            memcpy(line[1] == 'n' ? mesh.first_normal : mesh.first_colour,
                   numbers + (line[1] == 'n' ? 0 : 3), 3 * sizeof *numbers);
    }
}

static void read_stl(buffer file, holm_point offset, bool has_walls) {
    uint32_t count;
    memcpy(&count, file.bytes + 80, 4);
    assert_int_equal(file.size, 84 + 50 * (size_t)count);
    mesh.index_count = mesh.vertex_count = 3 * (size_t)count;
    for (size_t i = 0; i < mesh.index_count; i++) {
        mesh.indices[i] = (uint32_t)i;
        mesh.positions[i] = point_at(file.bytes + 96 + i / 3 * 50 + i % 3 * 12, offset);
        double up = point_at(file.bytes + 84 + i / 3 * 50, (holm_point){0}).y;
        assert_true(up > 0 || (has_walls && up == 0));
    }
}

static const char *const PATHS[] = {"out.glb", "out.obj", "out.stl"};

static void read_back(int format, const holm_export_report *report) {
    buffer file = read_file(PATHS[format]);
    mesh.vertex_count = mesh.index_count = 0;
    if (format == 0)
        read_glb(file);
    else if (format == 1)
        read_obj(file);
    else
        read_stl(file, report->mesh_offset, report->settings.style == HOLM_STYLE_BLOCKS);
    assert_int_equal(mesh.index_count, 3 * report->triangles);
    free(file.bytes);
}

static corner sample_under(const scene *map, holm_point at) {
    const holm_settings *settings = &map->settings;
    corner sample = {(int)lround((at.x - settings->origin_x) / settings->spacing_x),
                     (int)lround((at.z - settings->origin_z) / settings->spacing_z)};
    holm_point vertex = scene_vertex(map, sample.column, sample.row);
    assert_near(at.x, vertex.x, settings->spacing_x / 100);
    assert_near(at.y, vertex.y, settings->height_step / 10);
    assert_near(at.z, vertex.z, settings->spacing_z / 100);
    return sample;
}

static triangles triangles_on(const scene *map) {
    triangles list = {0};
    for (const uint32_t *at = mesh.indices; at < mesh.indices + mesh.index_count; at += 3)
        add_triangle(&list, sample_under(map, mesh.positions[at[0]]),
                     sample_under(map, mesh.positions[at[1]]),
                     sample_under(map, mesh.positions[at[2]]));
    return list;
}

/* No two vertices stand on one sample, and the first has the shading that a chunk gives it. */
static void check_vertices(const scene *map, holm_rect cells) {
    bool *seen = calloc((size_t)map->settings.columns * (size_t)map->settings.rows, 1);
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        corner at = sample_under(map, mesh.positions[i]);
        assert_false(seen[at.row * map->settings.columns + at.column]);
        seen[at.row * map->settings.columns + at.column] = true;
    }
    free(seen);
    corner first = sample_under(map, mesh.positions[0]);
    float normals[4][3];
    uint8_t colours[4][4];
    holm_mesh cell = {NULL, normals[0], colours[0], .vertex_capacity = 4};
    assert_true(holm_make_chunk(
        map->terrain, &(holm_chunk_def){.cells = {first.column, first.row, 1, 1}}, &cell, NULL));
    for (int k = 0; k < 3; k++) {
        assert_near(mesh.first_colour[k], colours[0][k] / 255.0, 1e-3);
        assert_near(mesh.first_normal[k], normals[0][k], 1e-5);
    }
    assert_near(mesh.first_uv[0], (first.column - cells.column) / ceil(cells.columns / 4.0) / 4,
                1e-6);
    assert_near(mesh.first_uv[1], (first.row - cells.row) / ceil(cells.rows / 4.0) / 4, 1e-6);
}

TEST(a_mesh_covers_the_ground_without_cracks_and_within_its_error) {
    for (int number = 0; number < 60; number++) {
        scene map = random_scene(number < 44 ? number : 10 + 11 * number, NULL);
        holm_rect cells = {0, 0, map.settings.columns - 1, map.settings.rows - 1};
        if (number % 4 == 3 && cells.columns > 20)
            cells = (holm_rect){7, 0, cells.columns - 9, cells.rows};
        holm_point low = scene_vertex(&map, cells.column, 0);
        holm_point high = scene_vertex(&map, cells.column + cells.columns, cells.rows);
        holm_export_def def = {&(holm_area){low.x, low.z - 50, high.x, high.z}, number % 5 != 0,
                               .max_error = number % 7 * 400 * map.settings.height_step};
        int format = number / 2 % 3;
        holm_export_report report;
        holm_error error;
        if (holm_export(map.terrain, PATHS[format], &def, &report, &error)) {
            read_back(format, &report);
            triangles list = triangles_on(&map);
            assert_exact_cover(&list, &map, cells);
            assert_near(true_error(&list, &map), report.mesh_error, 1e-8);
            assert_true(report.mesh_error <= (def.simplify ? def.max_error : 0));
            if (format != 2)
                check_vertices(&map, cells);
            free(list.corners);
        } else {
            assert_error(error, HOLM_ERROR_FORMAT, "every cell is a hole");
            assert_exact_cover(&(triangles){0}, &map, cells);
        }
        free_scene(&map);
    }
}

/* Of a mesh with no bottom, by cones from a point on its base. A face that is missing, turned or
 * out of place changes it. */
static double volume_from(holm_point apex) {
    double sum = 0;
    for (size_t i = 0; i < mesh.index_count; i += 3) {
        holm_point at[3];
        for (size_t k = 0; k < 3; k++) {
            holm_point vertex = mesh.positions[mesh.indices[i + k]];
            at[k] = (holm_point){vertex.x - apex.x, vertex.y - apex.y, vertex.z - apex.z};
        }
        for (int k = 0; k < 3; k++)
            sum += at[k].x *
                   (at[(k + 1) % 3].y * at[(k + 2) % 3].z - at[(k + 1) % 3].z * at[(k + 2) % 3].y);
    }
    return sum / 6;
}

TEST(a_mesh_of_blocks_holds_their_volume_and_has_a_material_for_each_group) {
    for (int number = 0; number < 12; number++) {
        holm_settings settings = {HOLM_STYLE_BLOCKS, 140, 20, 2, 2, number % 2 * 1e7,
                                  .layer_count = 5};
        scene map = plan_scene(settings, TERRACES, 0.05, (uint64_t)number);
        build_scene(&map, NULL);
        holm_rect cells = number % 4 < 2 ? scene_cells(&map) : (holm_rect){3, 2, 130, 17};
        holm_point low = scene_vertex(&map, cells.column, cells.row);
        holm_area area = {low.x, low.z, low.x + 2 * cells.columns, low.z + 2 * cells.rows};
        holm_export_report report;
        assert_true(holm_export(map.terrain, PATHS[number % 3],
                                &(holm_export_def){&area, .simplify = number < 6}, &report, NULL));
        read_back(number % 3, &report);
        double base = holm_describe(map.terrain).base, volume = 0;
        for (int i = 0; i < cells.columns * cells.rows; i++) {
            int column = cells.column + i % cells.columns, row = cells.row + i / cells.columns;
            if (scene_has_ground(&map, column, row))
                volume += 4 * (scene_vertex(&map, column, row).y - base);
        }
        double lost = volume - volume_from((holm_point){low.x - 9, base, -7});
        bool has_bevel = number >= 6 && number % 3 != 2;
        assert_exactly(report.mesh_error, has_bevel ? 0.1 : 0);
        assert_true(has_bevel ? lost > 1 && lost < 0.04 * 140 * 20 : fabs(lost) < 0.1);
        if (number % 3 == 0)
            assert_string_equal(mesh.materials, "grass_top sand_top water_top stone_top grass_side "
                                                "sand_side water_side stone_side dirt_side ");
        free_scene(&map);
    }
}

/* A range 30 cells wide, with a river one cell wide on either side, down two rows of patches. */
static holm_terrain *make_cell_map(double origin) {
    static holm_cell cells[70][70];
    for (int i = 0; i < 70 * 70; i++) {
        int column = i % 70;
        cells[i / 70][column].kind = column == 5 || column == 63                  ? HOLM_WATER
                                     : column >= 20 && column < 50 && i / 70 > 54 ? HOLM_MOUNTAIN
                                                                                  : HOLM_GRASS;
    }
    return holm_create_cell_map(&(holm_cell_map_def){70, 70, 2, {origin, 0, 0}, .cells = cells[0]},
                                NULL);
}

TEST(a_mesh_of_a_cell_map_holds_its_troughs_and_its_props) {
    for (int number = 0; number < 8; number++) {
        double origin = number & 4 ? 1e7 : 0;
        holm_terrain *map = make_cell_map(origin);
        holm_export_def def = {&(holm_area){origin + 6, 80, origin + 139, 140},
                               .simplify = number & 2};
        holm_export_report report;
        assert_true(holm_export(map, PATHS[number % 2], &def, &report, NULL));
        read_back(number % 2, &report);
        double volume =
            volume_from((holm_point){origin, 0, 80}); /* of all but the far end's mouths */
        size_t vertices = mesh.vertex_count;

        float corners[HOLM_MOST_SHAPE_VERTICES][3];
        holm_mesh cone = {corners[0], .vertex_capacity = HOLM_MOST_SHAPE_VERTICES};
        assert_true(holm_make_shape(HOLM_SHAPE_CONE, &cone, NULL));
        for (mesh.index_count = 0; mesh.index_count < cone.vertex_count; mesh.index_count++) {
            mesh.indices[mesh.index_count] = (uint32_t)mesh.index_count;
            mesh.positions[mesh.index_count] =
                point_at((uint8_t *)corners[mesh.index_count], (holm_point){0});
        }
        holm_cell_sizes sizes = holm_cell_sizes_of(2);
        double heights = 28 * 13 * sizes.peak + (30 * 15 - 28 * 13) * sizes.mountain;
        double cones =
            volume_from((holm_point){0}) * 4 * sizes.cone_radius * sizes.cone_radius * heights;
        double troughs = 2 * 60 * 1.5 * 0.5;
        assert_near(volume, cones - troughs * 2 / 3, 0.05);
        size_t ground = vertices - (size_t)30 * 15 * cone.vertex_count;
        assert_true(def.simplify ? ground < 202 * 91 / 2 : ground == (size_t)202 * 91);
        if (number % 2 == 0)
            assert_string_equal(mesh.materials, "ground props ");
        holm_destroy(map);
    }
}

TEST(the_flat_mesh_is_the_one_that_is_drawn) {
    holm_settings settings = {.columns = 65, .rows = 65, .diagonal = HOLM_DIAGONAL_ALTERNATING};
    for (int level = 0; level < 4; level++) {
        holm_export_report report;
        assert_true(holm_export_patch_mesh(&(holm_patch_mesh_def){64, settings.diagonal, false},
                                           level, "out.obj", &report, NULL));
        read_back(1, &report);
        triangles drawn = drawn_triangles(&settings, 64, level, (corner){0, 0});
        assert_int_equal(mesh.index_count, drawn.count);
        for (size_t i = 0; i < drawn.count; i++) {
            holm_point expected = {drawn.corners[i].column, 0, drawn.corners[i].row};
            assert_same_bits(mesh.positions[mesh.indices[i]], expected);
        }
        free(drawn.corners);
    }
}

TEST(a_cancelled_export_leaves_no_file) {
    holm_terrain *island = holm_generate(&(holm_generate_def){.size = 300}, NULL);
    assert_true(holm_paint(island, NULL, NULL));
    const char *paths[] = {"new.glb", "new.obj", "new.stl", "new.dds"};
    for (int i = 0; i < 4; i++) {
        int files = count_files(), patience = i < 3 ? 6 : 3;
        ledger book = {0};
        holm_error error;
        holm_export_def def = {.host = ledger_host(&book), .progress = {count_down, &patience}};
        assert_false(holm_export(island, paths[i], &def, NULL, &error));
        assert_error(error, HOLM_ERROR_CANCELLED, paths[i]);
        assert_int_equal(count_files(), files);
        assert_int_equal(book.held, 0);
    }
    holm_destroy(island);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_covers_the_ground_without_cracks_and_within_its_error),
        cmocka_unit_test(a_mesh_of_blocks_holds_their_volume_and_has_a_material_for_each_group),
        cmocka_unit_test(a_mesh_of_a_cell_map_holds_its_troughs_and_its_props),
        cmocka_unit_test(the_flat_mesh_is_the_one_that_is_drawn),
        cmocka_unit_test(a_cancelled_export_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
