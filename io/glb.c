/* Binary glTF 2.0: one primitive, with its vertices interleaved and its indices after them. */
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
    size_t stride;
    uint64_t vertices_at, indices_at; /* in the file */
    uint16_t linear[UINT8_MAX + 1];   /* glTF's colours are not sRGB */
} glb_writer;

static json_t *accessor(int view, size_t offset, int component, uint64_t count, const char *type) {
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

static json_t *list_accessors(const holm_mesh_totals *totals, bool is_flat) {
    uint64_t count = totals->vertices;
    json_t *indices = accessor(1, 0, UNSIGNED_INT, totals->indices, "SCALAR");
    json_t *positions =
        with_member(accessor(0, 0, FLOAT, count, "VEC3"), "min", triple(totals->low));
    positions = with_member(positions, "max", triple(totals->high));
    if (is_flat)
        return json_pack("[oo]", indices, positions);
    json_t *colours = accessor(0, offsetof(glb_vertex, colour), UNSIGNED_SHORT, count, "VEC4");
    return json_pack("[ooooo]", indices, positions,
                     accessor(0, offsetof(glb_vertex, normal), FLOAT, count, "VEC3"),
                     accessor(0, offsetof(glb_vertex, uv), FLOAT, count, "VEC2"),
                     with_member(colours, "normalized", json_true()));
}

static json_t *describe(const holm_exporter *exporter, const holm_mesh_totals *totals,
                        size_t stride) {
    json_int_t vertices_size = (json_int_t)totals->vertices * (json_int_t)stride;
    json_int_t indices_size = (json_int_t)totals->indices * (json_int_t)sizeof(uint32_t);
    holm_point offset = exporter->report.mesh_offset;
    json_t *attributes = exporter->is_flat ? json_pack("{si}", "POSITION", 1)
                                           : json_pack("{si si si si}", "POSITION", 1, "NORMAL", 2,
                                                       "TEXCOORD_0", 3, "COLOR_0", 4);
    /* clang-format off */
    return json_pack("{s{ss ss} si s[{s[i]}] s[{ss si s[fff]}] s[{s[{so si si}]}] s[{ss s{si si}}]"
                     " so s[{si sI sI si} {si sI sI si}] s[{sI}]}",
        "asset", "version", "2.0", "generator", "Holm " HOLM_VERSION,
        "scene", 0,
        "scenes", "nodes", 0,
        "nodes", "name", "terrain", "mesh", 0, "translation", offset.x, offset.y, offset.z,
        "meshes", "primitives", "attributes", attributes, "indices", 0, "material", 0,
        "materials", "name", "ground", "pbrMetallicRoughness", "metallicFactor", 0, "roughnessFactor", 1,
        "accessors", list_accessors(totals, exporter->is_flat),
        "bufferViews",
            "buffer", 0, "byteLength", vertices_size, "byteStride", (json_int_t)stride, "target", VERTEX_BUFFER,
            "buffer", 0, "byteOffset", vertices_size, "byteLength", indices_size, "target", INDEX_BUFFER,
        "buffers", "byteLength", vertices_size + indices_size);
    /* clang-format on */
}

static bool begin_glb(holm_exporter *exporter, const holm_mesh_totals *totals, void *context,
                      holm_error *error) {
    enum { MAGIC = 0x46546c67, VERSION = 2, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942 };
    glb_writer *writer = context;
    char text[4096];
    memset(text, ' ', sizeof text);
    json_t *json = describe(exporter, totals, writer->stride);
    size_t text_size = (json_dumpb(json, text, sizeof text, JSON_COMPACT) + 3) / 4 * 4;
    json_decref(json);
    if (!text_size || text_size > sizeof text)
        return FAIL(error, HOLM_ERROR_MEMORY, "out of memory for jansson");

    uint32_t header[] = {MAGIC, VERSION, 0, (uint32_t)text_size, JSON_CHUNK};
    writer->vertices_at = sizeof header + text_size + 2 * sizeof(uint32_t);
    writer->indices_at = writer->vertices_at + totals->vertices * writer->stride;
    uint64_t size = writer->indices_at + totals->indices * sizeof(uint32_t);
    if (size > UINT32_MAX)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "the mesh takes %.1f GiB, and a .glb holds 4; give --max-error or --area",
                    (double)size / (1 << 30));
    header[2] = (uint32_t)size;
    uint32_t binary[] = {(uint32_t)(size - writer->vertices_at), BINARY_CHUNK};
    FILE *file = exporter->output.file;
    return (fwrite(header, sizeof header, 1, file) && fwrite(text, text_size, 1, file) &&
            fwrite(binary, sizeof binary, 1, file)) ||
           holm_fail_system(error, "write");
}

static void add_vertex(const glb_writer *writer, const holm_mesh *mesh, size_t i, holm_batch *out) {
    add_to_batch(out, mesh->positions + 3 * i, 3 * sizeof(float));
    if (!mesh->normals)
        return;
    const uint8_t *rgb = mesh->colours + 4 * i;
    uint16_t colour[] = {writer->linear[rgb[0]], writer->linear[rgb[1]], writer->linear[rgb[2]],
                         UINT16_MAX};
    add_to_batch(out, mesh->normals + 3 * i, 3 * sizeof(float));
    add_to_batch(out, mesh->uvs + 2 * i, 2 * sizeof(float));
    add_to_batch(out, colour, sizeof colour);
}

static bool write_part(holm_exporter *exporter, const holm_mesh_part *part, void *context) {
    const glb_writer *writer = context;
    const uint32_t *indices = part->mesh.indices;
    holm_batch out = {.file = exporter->output.file};
    if (!holm_seek(out.file, writer->vertices_at + part->vertices_before * writer->stride))
        return false;
    for (size_t i = 0; i < part->mesh.vertex_count; i++) {
        if (is_new_vertex(part, i))
            add_vertex(writer, &part->mesh, i, &out);
    }
    if (!flush_batch(&out) ||
        !holm_seek(out.file, writer->indices_at + part->indices_before * sizeof *indices))
        return false;
    for (size_t i = 0; i < part->mesh.index_count; i++)
        add_to_batch(&out, &part->numbers[indices[i]], sizeof *indices);
    return flush_batch(&out);
}

bool holm_write_glb(holm_exporter *exporter, holm_error *error) {
    glb_writer writer = {.stride =
                             exporter->is_flat ? offsetof(glb_vertex, normal) : sizeof(glb_vertex)};
    for (int i = 0; i <= UINT8_MAX; i++) {
        double srgb = i / 255.0;
        double linear = srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
        writer.linear[i] = (uint16_t)lround(linear * UINT16_MAX);
    }
    return holm_write_mesh(exporter, &(holm_mesh_format){begin_glb, write_part, &writer, true},
                           error);
}
