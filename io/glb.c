/* Binary glTF 2.0: a primitive and a material for each group, with all the vertices interleaved and
 * the indices after them. */
#include "base/disk.h"
#include "mesh_export.h"

#include <jansson.h>

enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    VERTEX_BUFFER = 34962,
    INDEX_BUFFER = 34963
};

typedef struct {
    float position[3], normal[3], uv[2];
    uint16_t colour[4];
} glb_vertex;

typedef struct {
    size_t stride;      /* a mesh has the members of glb_vertex that start before this */
    uint64_t binary_at; /* in the file */
    uint64_t vertices_at[MESH_GROUPS], indices_at[MESH_GROUPS]; /* in their buffer views */
    uint64_t vertices_size, indices_size;
    uint16_t linear[UINT8_MAX + 1]; /* glTF's colours are not sRGB */
} glb_writer;

static json_t *accessor(int view, uint64_t offset, int component, uint64_t count,
                        const char *type) {
    return json_pack("{si sI si sI ss}", "bufferView", view, "byteOffset", (json_int_t)offset,
                     "componentType", component, "count", (json_int_t)count, "type", type);
}

static json_t *with_member(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *triple(const float *values) {
    return json_pack("[fff]", (double)values[0], (double)values[1], (double)values[2]);
}

/* Gives its index, as a value to refer to it by; or NULL. */
static json_t *add_to(json_t *list, json_t *item) {
    return json_array_append_new(list, item) ? NULL
                                             : json_integer((json_int_t)json_array_size(list) - 1);
}

static json_t *add_attributes(json_t *accessors, const glb_writer *writer, int group,
                              const holm_mesh_amount *amount) {
    static const struct {
        const char *name, *type;
        size_t offset;
        int component;
    } members[] = {{"POSITION", "VEC3", offsetof(glb_vertex, position), FLOAT},
                   {"NORMAL", "VEC3", offsetof(glb_vertex, normal), FLOAT},
                   {"TEXCOORD_0", "VEC2", offsetof(glb_vertex, uv), FLOAT},
                   {"COLOR_0", "VEC4", offsetof(glb_vertex, colour), UNSIGNED_SHORT}};
    json_t *attributes = json_object();
    for (size_t i = 0; i < COUNT_OF(members) && members[i].offset < writer->stride; i++) {
        json_t *values = accessor(0, writer->vertices_at[group] + members[i].offset,
                                  members[i].component, amount->vertices, members[i].type);
        if (i == 0)
            values = with_member(with_member(values, "min", triple(amount->low)), "max",
                                 triple(amount->high));
        if (members[i].component != FLOAT)
            values = with_member(values, "normalized", json_true());
        attributes = with_member(attributes, members[i].name, add_to(accessors, values));
    }
    return attributes;
}

/* Blocks have their colours in their materials, and all else in its vertices. */
static json_t *material(const holm_exporter *exporter, const glb_writer *writer, int group) {
    char name[GROUP_NAME_SIZE];
    double colour[3] = {1, 1, 1};
    name_group(exporter, group, name);
    if (exports_blocks(exporter)) {
        for (int i = 0; i < 3; i++)
            colour[i] =
                writer->linear[layer_of_group(exporter, group)->colour >> (16 - 8 * i) & 0xff] /
                (double)UINT16_MAX;
    }
    return json_pack("{ss s{s[fffi] si si}}", "name", name, "pbrMetallicRoughness",
                     "baseColorFactor", colour[0], colour[1], colour[2], 1, "metallicFactor", 0,
                     "roughnessFactor", 1);
}

static json_t *list_primitives(const holm_exporter *exporter, const holm_mesh_totals *totals,
                               const glb_writer *writer, json_t *accessors, json_t *materials) {
    json_t *primitives = json_array();
    for (int group = 0; group < MESH_GROUPS; group++) {
        const holm_mesh_amount *amount = &totals->groups[group];
        if (!amount->indices)
            continue;
        json_t *attributes = add_attributes(accessors, writer, group, amount);
        json_t *indices = add_to(accessors, accessor(1, writer->indices_at[group], UNSIGNED_INT,
                                                     amount->indices, "SCALAR"));
        json_t *primitive =
            json_pack("{so so so}", "attributes", attributes, "indices", indices, "material",
                      add_to(materials, material(exporter, writer, group)));
        if (json_array_append_new(primitives, primitive)) {
            json_decref(primitives);
            return NULL;
        }
    }
    return primitives;
}

static json_t *describe(const holm_exporter *exporter, const holm_mesh_totals *totals,
                        const glb_writer *writer) {
    json_int_t vertices_size = (json_int_t)writer->vertices_size;
    json_int_t indices_size = (json_int_t)writer->indices_size;
    holm_point offset = exporter->report.mesh_offset;
    json_t *accessors = json_array(), *materials = json_array();
    json_t *primitives = list_primitives(exporter, totals, writer, accessors, materials);
    /* clang-format off */
    return json_pack("{s{ss ss} si s[{s[i]}] s[{ss si s[fff]}] s[{so}] so so"
                     " s[{si sI sI si} {si sI sI si}] s[{sI}]}",
        "asset", "version", "2.0", "generator", "Holm " HOLM_VERSION,
        "scene", 0,
        "scenes", "nodes", 0,
        "nodes", "name", "terrain", "mesh", 0, "translation", offset.x, offset.y, offset.z,
        "meshes", "primitives", primitives,
        "materials", materials,
        "accessors", accessors,
        "bufferViews",
            "buffer", 0, "byteLength", vertices_size, "byteStride", (json_int_t)writer->stride, "target", VERTEX_BUFFER,
            "buffer", 0, "byteOffset", vertices_size, "byteLength", indices_size, "target", INDEX_BUFFER,
        "buffers", "byteLength", vertices_size + indices_size);
    /* clang-format on */
}

static void place_groups(glb_writer *writer, const holm_mesh_totals *totals) {
    for (int group = 0; group < MESH_GROUPS; group++) {
        writer->vertices_at[group] = writer->vertices_size;
        writer->indices_at[group] = writer->indices_size;
        writer->vertices_size += totals->groups[group].vertices * writer->stride;
        writer->indices_size += totals->groups[group].indices * sizeof(uint32_t);
    }
}

static bool begin_glb(holm_exporter *exporter, const holm_mesh_totals *totals, void *context,
                      holm_error *error) {
    enum { MAGIC = 0x46546c67, VERSION = 2, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942 };
    glb_writer *writer = context;
    place_groups(writer, totals);
    char text[1024 * (MESH_GROUPS + 1)];
    memset(text, ' ', sizeof text);
    json_t *json = describe(exporter, totals, writer);
    size_t text_size = (json_dumpb(json, text, sizeof text, JSON_COMPACT) + 3) / 4 * 4;
    json_decref(json);
    if (!text_size || text_size > sizeof text)
        return FAIL(error, HOLM_ERROR_MEMORY, "out of memory for jansson");

    uint32_t header[] = {MAGIC, VERSION, 0, (uint32_t)text_size, JSON_CHUNK};
    writer->binary_at = sizeof header + text_size + 2 * sizeof(uint32_t);
    uint64_t size = writer->binary_at + writer->vertices_size + writer->indices_size;
    if (size > UINT32_MAX)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "the mesh takes %.1f GiB, and a .glb holds 4; give --max-error or --area",
                    (double)size / (1 << 30));
    header[2] = (uint32_t)size;
    uint32_t binary[] = {(uint32_t)(size - writer->binary_at), BINARY_CHUNK};
    FILE *file = exporter->output.file;
    return (fwrite(header, sizeof header, 1, file) && fwrite(text, text_size, 1, file) &&
            fwrite(binary, sizeof binary, 1, file)) ||
           holm_fail_system(error, "write");
}

static void add_vertex(const glb_writer *writer, const holm_mesh *mesh, size_t i, holm_batch *out) {
    add_to_batch(out, mesh->positions + 3 * i, 3 * sizeof(float));
    if (mesh->normals)
        add_to_batch(out, mesh->normals + 3 * i, 3 * sizeof(float));
    if (!mesh->uvs)
        return;
    const uint8_t *rgb = mesh->colours + 4 * i;
    uint16_t colour[] = {writer->linear[rgb[0]], writer->linear[rgb[1]], writer->linear[rgb[2]],
                         UINT16_MAX};
    add_to_batch(out, mesh->uvs + 2 * i, 2 * sizeof(float));
    add_to_batch(out, colour, sizeof colour);
}

static bool write_part(holm_exporter *exporter, const holm_mesh_part *part, void *context) {
    const glb_writer *writer = context;
    const uint32_t *indices = part->mesh.indices;
    holm_batch out = {.file = exporter->output.file};
    const holm_mesh_amount *before = &part->group_before;
    uint64_t vertices_at = writer->binary_at + writer->vertices_at[part->group];
    uint64_t indices_at =
        writer->binary_at + writer->vertices_size + writer->indices_at[part->group];
    if (!holm_seek(out.file, vertices_at + before->vertices * writer->stride))
        return false;
    for (size_t i = 0; i < part->mesh.vertex_count; i++) {
        if (is_new_vertex(part, i))
            add_vertex(writer, &part->mesh, i, &out);
    }
    if (!flush_batch(&out) || !holm_seek(out.file, indices_at + before->indices * sizeof *indices))
        return false;
    uint32_t in_other_groups = (uint32_t)(part->vertices_before - before->vertices);
    for (size_t i = 0; i < part->mesh.index_count; i++)
        add_to_batch(&out, &(uint32_t){part->numbers[indices[i]] - in_other_groups},
                     sizeof *indices);
    return flush_batch(&out);
}

bool holm_write_glb(holm_exporter *exporter, holm_error *error) {
    glb_writer writer = {.stride = exporter->is_flat          ? offsetof(glb_vertex, normal)
                                   : exports_blocks(exporter) ? offsetof(glb_vertex, uv)
                                                              : sizeof(glb_vertex)};
    for (int i = 0; i <= UINT8_MAX; i++) {
        double srgb = i / 255.0;
        double linear = srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
        writer.linear[i] = (uint16_t)lround(linear * UINT16_MAX);
    }
    return holm_write_mesh(exporter, &(holm_mesh_format){begin_glb, write_part, &writer, true},
                           error);
}
