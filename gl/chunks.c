/* Chunk meshes on the device. Each is made when a frame first needs it, at the level that its
 * distance allows, so memory follows the picture's size and not the terrain's. */
#include "chunks.h"

#include "holm/blocks.h"
#include "holm/lattice.h"
#include "holm/stream.h"
#include "mesh/camera.h"
#include "mesh/indices.h"
#include "terrain/rect.h"

enum { SMALLEST_CHUNK = 32, FEW_CHUNKS = 4096 };
enum { PLACES_PER_CELL = 256 }; /* as in chunk.vert */
enum { PLACE_ATTRIBUTE, HEIGHT_ATTRIBUTE, NORMAL_ATTRIBUTE, COLOUR_ATTRIBUTE, ATTRIBUTES };
enum { VERTEX_BUFFER, INDEX_BUFFER, PROP_BUFFER, BUFFERS };
enum { NO_MESH = -1 };
enum { LAST_LEVEL_WITH_PROPS = 2 }; /* past it, a cell is under half a pixel error wide */

/* How wide a coarse cell may look, in pixel errors. */
static const double WIDEST_COARSE_CELL = 4;

/* Places are whole numbers, so that chunks which share a vertex give it the same bits. */
typedef struct {
    uint16_t place[2]; /* from the chunk's corner */
    float y;           /* from the terrain's height_offset */
    int8_t normal[4];
    uint8_t colour[4];
} chunk_vertex;

typedef struct {
    GLuint array, buffers[BUFFERS];
    GLsizei index_count;
    uint16_t prop_counts[HOLM_SHAPE_COUNT];
    int level; /* of its mesh, or NO_MESH */
    bool is_loaded;
    double top; /* metres */
} device_chunk;

struct chunk_store {
    const chunk_style *style;
    int size;
    holm_rect all;  /* counted in chunks */
    holm_rect kept; /* likewise: the only ones that may have a mesh */
    device_chunk *chunks;
    holm_mesh staging;
    chunk_vertex *packed;
    holm_props props;
    size_t memory_size;
};

static size_t corners_in(int size) {
    return (size_t)(size + 1) * (size_t)(size + 1);
}

static holm_rect all_chunks(holm_rect cells, int size) {
    return (holm_rect){0, 0, divide_up(cells.columns, size), divide_up(cells.rows, size)};
}

bool holm_gl_create_chunks(holm_gl *gl, const chunk_style *style, holm_error *error) {
    holm_rect cells = holm_describe(gl->terrain).cells;
    int size = SMALLEST_CHUNK;
    while (size < style->largest_chunk && area_of(all_chunks(cells, size)) > FEW_CHUNKS)
        size *= 2;
    size_t count = area_of(all_chunks(cells, size));
    size_t vertices = corners_in(size) * style->most_vertices;
    size_t indices = corners_in(size) * style->most_indices;
    size_t props = style->has_props ? corners_in(size) * HOLM_MOST_CELL_PROPS : 0;
    size_t memory_size =
        sizeof(chunk_store) + count * sizeof(device_chunk) + props * sizeof(holm_instance) +
        vertices * (sizeof(chunk_vertex) + 6 * sizeof(float) + 4) + indices * sizeof(uint32_t);
    chunk_store *store = gl->chunks = holm_allocate(&gl->heap, memory_size, error);
    if (!store)
        return false;
    *store = (chunk_store){style,
                           size,
                           all_chunks(cells, size),
                           {0},
                           (device_chunk *)(store + 1),
                           .staging = {.vertex_capacity = vertices, .index_capacity = indices},
                           .memory_size = memory_size};
    store->props = (holm_props){(holm_instance *)(store->chunks + count), .capacity = props};
    store->packed = (chunk_vertex *)(store->props.instances + props);
    store->staging.positions = (float *)(store->packed + vertices);
    store->staging.normals = store->staging.positions + 3 * vertices;
    store->staging.colours = (uint8_t *)(store->staging.normals + 3 * vertices);
    store->staging.indices = store->staging.colours + 4 * vertices;
    for (size_t i = 0; i < count; i++)
        store->chunks[i] = (device_chunk){.level = NO_MESH};
    return holm_gl_follow_chunks(gl, error);
}

static void drop_mesh(device_chunk *chunk) {
    if (chunk->array) {
        glDeleteVertexArrays(1, &chunk->array);
        glDeleteBuffers(BUFFERS, chunk->buffers);
    }
    *chunk = (device_chunk){.level = NO_MESH, .is_loaded = chunk->is_loaded, .top = chunk->top};
}

void holm_gl_release_chunks(holm_gl *gl) {
    if (!gl->chunks)
        return;
    for (size_t i = 0; i < area_of(gl->chunks->all); i++)
        drop_mesh(&gl->chunks->chunks[i]);
    holm_release(&gl->heap, gl->chunks, gl->chunks->memory_size);
}

static holm_rect cells_of(const holm_gl *gl, int column, int row) {
    int size = gl->chunks->size;
    return holm_intersect((holm_rect){column * size, row * size, size, size}, gl->info.cells);
}

static device_chunk *chunk_at(const holm_gl *gl, int column, int row) {
    return &gl->chunks->chunks[index_in(gl->chunks->all, column, row)];
}

static void make_stale(const holm_gl *gl, int column, int row) {
    device_chunk *chunk = chunk_at(gl, column, row);
    drop_mesh(chunk);
    chunk->is_loaded = gl->chunks->style->find_top(gl, cells_of(gl, column, row),
                                                   gl->chunks->staging.indices, &chunk->top);
}

bool holm_gl_follow_chunks(holm_gl *gl, holm_error *error) {
    if (gl->revision == holm_revision(gl->terrain))
        return true;
    holm_list changes = {0};
    if (!holm_gl_list_changes(gl, &changes, error))
        return false;
    gl->revision = holm_revision(gl->terrain);
    for (size_t i = 0; i < changes.count; i++) {
        holm_rect cells = ((holm_change *)changes.items)[i].cells;
        holm_rect stale = holm_stale_chunks(gl->terrain, cells, gl->chunks->size);
        for (int k = 0; k < (int)area_of(stale); k++)
            make_stale(gl, stale.column + k % stale.columns, stale.row + k / stale.columns);
    }
    holm_release_list(&changes, &gl->heap);
    return true;
}

/* Frees the meshes of chunks that have left the window, or the terrain's memory. */
static void follow_window(const holm_gl *gl) {
    chunk_store *store = gl->chunks;
    holm_rect before = store->kept, *kept = &store->kept;
    int size = store->size;
    *kept = all_chunks(gl->window, size);
    kept->column = gl->window.column / size;
    kept->row = gl->window.row / size;
    for (int i = 0; gl->is_streamed && i < (int)area_of(before); i++) {
        int column = before.column + i % before.columns, row = before.row + i / before.columns;
        if (!holds(*kept, column, row))
            drop_mesh(chunk_at(gl, column, row));
    }
    for (int i = 0; gl->is_streamed && i < (int)area_of(*kept); i++) {
        int column = kept->column + i % kept->columns, row = kept->row + i / kept->columns;
        device_chunk *chunk = chunk_at(gl, column, row);
        if (chunk->is_loaded && !holm_is_resident(gl->terrain, column * size, row * size)) {
            chunk->is_loaded = false;
            drop_mesh(chunk);
        }
    }
}

static holm_point corner_of(const holm_settings *settings, int column, int row) {
    return (holm_point){settings->origin_x + column * settings->spacing_x, settings->height_offset,
                        settings->origin_z + row * settings->spacing_z};
}

static void pack_vertices(const holm_settings *settings, const holm_mesh *mesh, chunk_vertex *to) {
    float per_metre_x = (float)(PLACES_PER_CELL / settings->spacing_x);
    float per_metre_z = (float)(PLACES_PER_CELL / settings->spacing_z);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *at = mesh->positions + 3 * i, *normal = mesh->normals + 3 * i;
        const uint8_t *colour = mesh->colours + 4 * i;
        to[i] = (chunk_vertex){
            {(uint16_t)(at[0] * per_metre_x + 0.5f), (uint16_t)(at[2] * per_metre_z + 0.5f)},
            at[1],
            {(int8_t)(normal[0] * INT8_MAX), (int8_t)(normal[1] * INT8_MAX),
             (int8_t)(normal[2] * INT8_MAX)},
            {colour[0], colour[1], colour[2], colour[3]}};
    }
}

static void describe_vertices(void) {
    const GLsizei stride = sizeof(chunk_vertex);
    glVertexAttribPointer(PLACE_ATTRIBUTE, 2, GL_UNSIGNED_SHORT, GL_FALSE, stride, NULL);
    glVertexAttribPointer(HEIGHT_ATTRIBUTE, 1, GL_FLOAT, GL_FALSE, stride,
                          at_offset(offsetof(chunk_vertex, y)));
    glVertexAttribPointer(NORMAL_ATTRIBUTE, 4, GL_BYTE, GL_TRUE, stride,
                          at_offset(offsetof(chunk_vertex, normal)));
    glVertexAttribPointer(COLOUR_ATTRIBUTE, 4, GL_UNSIGNED_BYTE, GL_FALSE, stride,
                          at_offset(offsetof(chunk_vertex, colour)));
    for (GLuint attribute = 0; attribute < ATTRIBUTES; attribute++)
        glEnableVertexAttribArray(attribute);
}

static bool has_short_indices(const chunk_store *store, int level) {
    return corners_in(store->size >> level) * store->style->most_vertices <= MOST_SHORT_VERTICES;
}

static void upload_props(const holm_props *props, device_chunk *chunk, holm_gl_stats *stats) {
    size_t size = props->count * sizeof(holm_instance);
    if (size)
        chunk->buffers[PROP_BUFFER] = new_buffer(GL_ARRAY_BUFFER, props->instances, size);
    for (int shape = 0; shape < HOLM_SHAPE_COUNT; shape++)
        chunk->prop_counts[shape] = (uint16_t)props->shape_counts[shape];
    stats->uploaded += size;
}

static bool upload_chunk(holm_gl *gl, int column, int row, int level, holm_gl_stats *stats,
                         holm_error *error) {
    chunk_store *store = gl->chunks;
    holm_mesh *mesh = &store->staging;
    holm_rect cells = cells_of(gl, column, row);
    holm_chunk_def def = {cells, level, corner_of(&gl->info.settings, cells.column, cells.row),
                          has_short_indices(store, level)};
    bool has_props = store->style->has_props && level <= LAST_LEVEL_WITH_PROPS;
    if (!store->style->mesh(gl->terrain, &def, mesh, error) ||
        (has_props && !holm_list_props(gl->terrain, cells, def.relative_to, &store->props, error)))
        return false;
    pack_vertices(&gl->info.settings, mesh, store->packed);
    size_t vertices_size = mesh->vertex_count * sizeof(chunk_vertex);
    size_t indices_size =
        mesh->index_count * (def.short_indices ? sizeof(uint16_t) : sizeof(uint32_t));
    device_chunk *chunk = chunk_at(gl, column, row);
    drop_mesh(chunk);
    gl->shadows.revision = 0;
    glGetError(); /* an earlier one would hide ours */
    glGenVertexArrays(1, &chunk->array);
    glBindVertexArray(chunk->array);
    chunk->buffers[VERTEX_BUFFER] = new_buffer(GL_ARRAY_BUFFER, store->packed, vertices_size);
    chunk->buffers[INDEX_BUFFER] = new_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices, indices_size);
    describe_vertices();
    if (has_props)
        upload_props(&store->props, chunk, stats);
    if (glGetError() == GL_OUT_OF_MEMORY)
        return FAIL(error, HOLM_ERROR_DEVICE, "the device has no memory for the terrain's meshes");
    chunk->level = level;
    chunk->index_count = (GLsizei)mesh->index_count;
    stats->uploaded += vertices_size + indices_size;
    return true;
}

static view_box bounds_of(const holm_gl *gl, int column, int row, const holm_camera *camera) {
    holm_rect cells = cells_of(gl, column, row);
    holm_point low = corner_of(&gl->info.settings, cells.column, cells.row);
    holm_point high =
        corner_of(&gl->info.settings, cells.column + cells.columns, cells.row + cells.rows);
    low.y = gl->info.base;
    high.y = chunk_at(gl, column, row)->top;
    holm_point reach = point_scale(point_sub(high, low), 0.5);
    double overhang = overhang_of(&gl->info);
    return (view_box){point_add(point_sub(low, camera->position), reach),
                      point_add(reach, (holm_point){overhang, overhang, overhang})};
}

/* The coarsest level whose cells are no wider than that. */
static int level_within(const holm_gl *gl, double metres) {
    double cell = max_double(gl->info.settings.spacing_x, gl->info.settings.spacing_z);
    int level = 0;
    while (level + 1 < HOLM_MAX_LEVELS && ldexp(cell, level + 1) <= metres)
        level++;
    return level;
}

/* By distance and not depth, so that turning the camera changes no level. */
static double metres_per_pixel(const holm_camera *camera, const view_box *bounds) {
    plane w = clip_row(camera, CLIP_W);
    return (distance_to(bounds) * point_length(w.normal) + w.offset) * 2 /
           (point_length(clip_row(camera, CLIP_Y).normal) * camera->height);
}

bool holm_gl_fill_chunks(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame,
                         holm_gl_stats *stats, holm_error *error) {
    frustum view = frustum_of(camera);
    double pixels = frame->full_detail ? 0 : WIDEST_COARSE_CELL * frame->pixel_error;
    int shadow_level = level_within(
        gl, pixels * point_length(box_over(&gl->info, gl->window).extent) / gl->shadows.size);
    follow_window(gl);
    holm_rect kept = gl->chunks->kept;
    for (int i = 0; i < (int)area_of(kept); i++) {
        int column = kept.column + i % kept.columns, row = kept.row + i / kept.columns;
        device_chunk *chunk = chunk_at(gl, column, row);
        view_box bounds = bounds_of(gl, column, row, camera);
        bool is_seen = is_in_view(&view, &bounds);
        int seen_level = level_within(gl, pixels * metres_per_pixel(camera, &bounds));
        int level = is_seen ? seen_level : max_int(seen_level, shadow_level);
        /* One level finer than needed is kept, or a camera at the threshold would remesh it often.
         */
        if (!chunk->is_loaded ||
            (chunk->level >= max_int(seen_level - 1, 0) && chunk->level <= level))
            continue;
        if (!is_seen && frame->no_shadows) {
            gl->shadows.revision = 0;
            drop_mesh(chunk);
        } else if (!upload_chunk(gl, column, row, level, stats, error)) {
            return false;
        }
    }
    return true;
}

/* Places are counted from the cell nearest the camera, so that they are small there. */
static void use_anchor(const holm_gl *gl, GLuint program, const holm_camera *camera) {
    const holm_settings *settings = &gl->info.settings;
    holm_point eye = point_sub(camera->position, corner_of(settings, 0, 0));
    holm_rect cells = gl->info.cells;
    holm_rect anchor = {(int)clamp_double(eye.x / settings->spacing_x, 0, cells.columns),
                        (int)clamp_double(eye.z / settings->spacing_z, 0, cells.rows), 1, 1};
    set_matrix(program, "u_view_projection", camera->view_projection);
    set_point(program, "u_anchor_position",
              point_sub(corner_of(settings, anchor.column, anchor.row), camera->position));
    set_point(program, "u_units", (holm_point){settings->spacing_x, 1, settings->spacing_z});
    glUniform2i(glGetUniformLocation(program, "u_anchor"), anchor.column, anchor.row);
    glUniform2i(glGetUniformLocation(program, "u_cells"), cells.columns, cells.rows);
}

void holm_gl_draw_chunks(const holm_gl *gl, GLuint program, const holm_camera *camera,
                         holm_gl_stats *stats) {
    const chunk_store *store = gl->chunks;
    frustum view = frustum_of(camera);
    use_anchor(gl, program, camera);
    GLint corner = glGetUniformLocation(program, "u_chunk");
    GLint level = glGetUniformLocation(program, "u_level");
    /* Going the way the camera looks lets the depth test spare the hidden pixels. */
    holm_point ahead = clip_row(camera, CLIP_Z).normal;
    holm_rect kept = store->kept;
    for (int i = 0; i < (int)area_of(kept); i++) {
        int column = i % kept.columns, row = i / kept.columns;
        column = kept.column + (ahead.x < 0 ? kept.columns - 1 - column : column);
        row = kept.row + (ahead.z < 0 ? kept.rows - 1 - row : row);
        const device_chunk *chunk = chunk_at(gl, column, row);
        view_box bounds = bounds_of(gl, column, row, camera);
        if (!chunk->index_count || !is_in_view(&view, &bounds))
            continue;
        glUniform2i(corner, column * store->size, row * store->size);
        glUniform1i(level, chunk->level);
        glBindVertexArray(chunk->array);
        glDrawElements(GL_TRIANGLES, chunk->index_count,
                       has_short_indices(store, chunk->level) ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                       NULL);
        stats->patches++;
        stats->draw_calls++;
        stats->triangles += (uint64_t)chunk->index_count / 3;
    }
}

void holm_gl_draw_props(const holm_gl *gl, GLuint program, const holm_camera *camera,
                        holm_gl_stats *stats) {
    const chunk_store *store = gl->chunks;
    frustum view = frustum_of(camera);
    holm_rect kept = store->kept;
    for (int i = 0; i < (int)area_of(kept); i++) {
        int column = kept.column + i % kept.columns, row = kept.row + i / kept.columns;
        const device_chunk *chunk = chunk_at(gl, column, row);
        if (!chunk->buffers[PROP_BUFFER])
            continue;
        view_box bounds = bounds_of(gl, column, row, camera);
        if (!is_in_view(&view, &bounds))
            continue;
        holm_point corner = corner_of(&gl->info.settings, column * store->size, row * store->size);
        set_point(program, "u_origin", point_sub(corner, camera->position));
        glBindBuffer(GL_ARRAY_BUFFER, chunk->buffers[PROP_BUFFER]);
        for (size_t shape = 0, first = 0; shape < HOLM_SHAPE_COUNT; shape++) {
            if (chunk->prop_counts[shape])
                holm_gl_draw_instances(gl, (holm_shape)shape, first, chunk->prop_counts[shape],
                                       stats);
            first += chunk->prop_counts[shape];
        }
    }
}
