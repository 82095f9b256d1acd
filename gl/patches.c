/* The shared patch mesh on the device, drawn once for each level. */
#include "pages.h"

#include "mesh/camera.h"
#include "terrain/rect.h"

enum { VERTEX_ATTRIBUTE, PATCH_ATTRIBUTE };

static size_t index_size(const holm_gl *gl) {
    return gl->mesh.size < HOLM_PATCH_SIZE ? sizeof(uint16_t) : sizeof(uint32_t);
}

static bool upload_mesh(holm_gl *gl, holm_error *error) {
    holm_patch_mesh_def def = {gl->mesh.size, gl->info.settings.diagonal,
                               index_size(gl) == sizeof(uint16_t)};
    if (!holm_make_patch_mesh(&def, &gl->mesh, NULL, NULL, error))
        return false;
    size_t vertices_size = (size_t)gl->mesh.vertex_count * 2 * sizeof(uint16_t);
    size_t indices_size = gl->mesh.index_count * index_size(gl);
    uint8_t *memory = holm_allocate(&gl->heap, vertices_size + indices_size, error);
    if (!memory)
        return false;
    holm_make_patch_mesh(&def, &gl->mesh, (uint16_t *)memory, memory + vertices_size, NULL);
    glGenVertexArrays(1, &gl->patch_array);
    glBindVertexArray(gl->patch_array);
    gl->indices = new_buffer(GL_ELEMENT_ARRAY_BUFFER, memory + vertices_size, indices_size);
    gl->vertices = new_buffer(GL_ARRAY_BUFFER, memory, vertices_size);
    glVertexAttribIPointer(VERTEX_ATTRIBUTE, 2, GL_SHORT, 0, NULL);
    glEnableVertexAttribArray(VERTEX_ATTRIBUTE);
    gl->instances = new_buffer(GL_ARRAY_BUFFER, NULL, 0);
    glEnableVertexAttribArray(PATCH_ATTRIBUTE);
    glVertexAttribDivisor(PATCH_ATTRIBUTE, 1);
    holm_release(&gl->heap, memory, vertices_size + indices_size);
    return true;
}

static void use_page(GLuint program, const texture_page *page) {
    for (texture_unit unit = 0; unit < PAGE_UNITS; unit++)
        bind_texture(unit, page->textures[unit]);
    glUniform2i(glGetUniformLocation(program, "u_page"), page->held.column, page->held.row);
}

static texture_page page_of(const holm_gl *gl, const holm_draw *draw) {
    if (gl->is_streamed)
        return holm_gl_ring_page(gl, draw->column, draw->row);
    const texture_page *page = gl->pages;
    while (!holds(page->drawn, draw->column, draw->row))
        page++;
    return *page;
}

static bool is_drawn(const holm_draw *draw, holm_rect cells, double reach) {
    if (!holds(cells, draw->column, draw->row))
        return false;
    holm_point low = {draw->low[0], 0, draw->low[2]}, high = {draw->high[0], 0, draw->high[2]};
    holm_point half = point_scale(point_sub(high, low), 0.5);
    return isinf(reach) || level_distance_to(&(view_box){point_add(low, half), half}) < reach;
}

static void use_list(const holm_gl *gl, GLuint program, const holm_draw_list *list) {
    const holm_settings *settings = &gl->info.settings;
    glUniform3iv(glGetUniformLocation(program, "u_anchor"), 1, list->anchor);
    glUniform3fv(glGetUniformLocation(program, "u_anchor_position"), 1, list->anchor_position);
    holm_rect cells = gl->info.cells;
    glUniform2i(glGetUniformLocation(program, "u_cells"), cells.column + cells.columns,
                cells.row + cells.rows);
    set_int(program, "u_is_endless", settings->is_endless);
    set_point(program, "u_units",
              (holm_point){settings->spacing_x, settings->height_step, settings->spacing_z});
    set_int(program, "u_has_holes", gl->paged_holes);
    glBindVertexArray(gl->patch_array);
    glBindBuffer(GL_ARRAY_BUFFER, gl->instances);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)((size_t)list->count * sizeof *list->draws),
                 list->draws, GL_STREAM_DRAW);
}

bool holm_gl_draw_patches(holm_gl *gl, GLuint program, const holm_camera *camera,
                          const holm_draw_list *list, double reach, holm_gl_stats *stats,
                          holm_error *error) {
    if (!gl->patch_array && !upload_mesh(gl, error))
        return false;
    set_matrix(program, "u_view_projection", camera->view_projection);
    use_list(gl, program, list);
    for (int first = 0, end = 0; first < list->count; first = end) {
        end = first + 1;
        if (!is_drawn(&list->draws[first], gl->window, reach))
            continue;
        int level = list->draws[first].level;
        texture_page page = page_of(gl, &list->draws[first]);
        while (end < list->count && list->draws[end].level == level &&
               is_drawn(&list->draws[end], page.drawn, reach))
            end++;
        use_page(program, &page);
        set_int(program, "u_level", level);
        glVertexAttribIPointer(PATCH_ATTRIBUTE, 2, GL_INT, sizeof(holm_draw),
                               at_offset((size_t)first * sizeof(holm_draw)));
        uint32_t indices = gl->mesh.levels[level].index_count;
        glDrawElementsInstanced(
            GL_TRIANGLES, (GLsizei)indices,
            index_size(gl) == sizeof(uint16_t) ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
            at_offset(gl->mesh.levels[level].first_index * index_size(gl)), end - first);
        stats->patches += end - first;
        stats->draw_calls++;
        stats->triangles += (uint64_t)(end - first) * indices / 3;
    }
    return true;
}
