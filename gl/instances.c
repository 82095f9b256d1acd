/* Instanced shapes: the props of chunks, and the host's batches. */
#include "renderer.h"

#include "mesh/instance_check.h"

#include <string.h>

enum { CORNER, NORMAL, SHADE, PLACE, SCALE_AND_YAW, TINT_AND_GLOW, ATTRIBUTES };
enum { MOST_VERTICES = HOLM_SHAPE_COUNT * HOLM_MOST_SHAPE_VERTICES };

typedef struct {
    float positions[MOST_VERTICES][3], normals[MOST_VERTICES][3];
    uint8_t colours[MOST_VERTICES][4];
} shape_vertices;

void holm_gl_upload_shapes(holm_gl *gl) {
    shape_store *store = &gl->shapes;
    shape_vertices all = {0};
    for (int shape = 0; shape < HOLM_SHAPE_COUNT; shape++) {
        GLint first = store->starts[shape];
        holm_mesh mesh = {all.positions[first], all.normals[first], all.colours[first],
                          .vertex_capacity = HOLM_MOST_SHAPE_VERTICES};
        holm_make_shape((holm_shape)shape, &mesh, NULL);
        store->starts[shape + 1] = first + (GLint)mesh.vertex_count;
    }
    glGenVertexArrays(1, &store->array);
    glBindVertexArray(store->array);
    glGenBuffers(1, &store->batch);
    store->vertices = new_buffer(GL_ARRAY_BUFFER, &all, sizeof all);
    glVertexAttribPointer(CORNER, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribPointer(NORMAL, 3, GL_FLOAT, GL_FALSE, 0,
                          at_offset(offsetof(shape_vertices, normals)));
    glVertexAttribPointer(SHADE, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0,
                          at_offset(offsetof(shape_vertices, colours)));
    for (GLuint attribute = 0; attribute < ATTRIBUTES; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, attribute >= PLACE);
    }
}

void holm_gl_release_shapes(holm_gl *gl) {
    glDeleteVertexArrays(1, &gl->shapes.array);
    glDeleteBuffers(2, (GLuint[]){gl->shapes.vertices, gl->shapes.batch});
}

void holm_gl_draw_instances(const holm_gl *gl, holm_shape shape, size_t first, size_t count,
                            holm_gl_stats *stats) {
    const GLsizei stride = sizeof(holm_instance);
    const GLint *starts = gl->shapes.starts + shape;
    size_t at = first * sizeof(holm_instance);
    glBindVertexArray(gl->shapes.array);
    glVertexAttribPointer(PLACE, 3, GL_FLOAT, GL_FALSE, stride,
                          at_offset(at + offsetof(holm_instance, position)));
    glVertexAttribPointer(SCALE_AND_YAW, 4, GL_FLOAT, GL_FALSE, stride,
                          at_offset(at + offsetof(holm_instance, scale)));
    glVertexAttribPointer(TINT_AND_GLOW, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                          at_offset(at + offsetof(holm_instance, colour)));
    glDrawArraysInstanced(GL_TRIANGLES, starts[0], starts[1] - starts[0], (GLsizei)count);
    stats->draw_calls++;
    stats->triangles += count * (uint64_t)(starts[1] - starts[0]) / 3;
}

bool holm_gl_check_batches(const holm_gl_frame *frame, holm_error *error) {
    if (frame->batch_count && !frame->batches)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the frame's batches are NULL");
    for (size_t i = 0; i < frame->batch_count; i++) {
        const holm_gl_batch *batch = &frame->batches[i];
        if (!is_finite_point(batch->relative_to) ||
            batch->count > INT32_MAX / sizeof(holm_instance))
            return FAIL(error, HOLM_ERROR_ARGUMENT,
                        "batch %zu is past 2 GiB, or its relative_to is not finite", i);
        if (!check_instances(batch->instances, batch->count, error))
            return false;
    }
    return true;
}

static uint64_t mix_words(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)bytes + i, sizeof word);
        hash = (hash + word + 1) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 32;
    }
    return hash;
}

uint64_t holm_gl_hash_casters(const holm_gl_frame *frame) {
    uint64_t hash = 0;
    for (size_t i = 0; i < frame->batch_count; i++) {
        const holm_gl_batch *batch = &frame->batches[i];
        if (batch->casts_shadows)
            hash = mix_words(mix_words(hash, &batch->relative_to, sizeof batch->relative_to),
                             batch->instances, batch->count * sizeof(holm_instance));
    }
    return hash;
}

void holm_gl_draw_batches(const holm_gl *gl, GLuint program, const holm_camera *camera,
                          const holm_gl_frame *frame, bool only_casters, holm_gl_stats *stats) {
    glBindBuffer(GL_ARRAY_BUFFER, gl->shapes.batch);
    for (size_t i = 0; i < frame->batch_count; i++) {
        const holm_gl_batch *batch = &frame->batches[i];
        if (!batch->count || (only_casters && !batch->casts_shadows))
            continue;
        const holm_instance *items = batch->instances;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->count * sizeof *items), items,
                     GL_STREAM_DRAW);
        set_point(program, "u_origin", point_sub(batch->relative_to, camera->position));
        for (size_t first = 0, end = 1; first < batch->count; end++) {
            if (end < batch->count && items[end].shape == items[first].shape)
                continue;
            holm_gl_draw_instances(gl, items[first].shape, first, end - first, stats);
            first = end;
        }
    }
}
