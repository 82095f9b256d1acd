/* The ground's triangles, whichever way its style draws them: as patches or as chunks. */
#include "chunks.h"
#include "pages.h"

bool holm_gl_create_ground(holm_gl *gl, const holm_gl_def *def, holm_error *error) {
    if (gl->info.settings.style == HOLM_STYLE_BLOCKS)
        return holm_gl_create_chunks(gl, &holm_gl_block_chunks, error);
    if (gl->info.settings.style == HOLM_STYLE_CELLS)
        return holm_gl_create_chunks(gl, &holm_gl_lattice_chunks, error);
    gl->mesh.size = def->patch_size ? def->patch_size : HOLM_PATCH_SIZE;
    gl->lod = holm_create_lod(gl->terrain, &(holm_lod_def){def->patch_size}, error);
    return gl->lod && (gl->is_streamed || holm_gl_update_pages(gl, &(holm_gl_stats){0}, error));
}

void holm_gl_release_ground(holm_gl *gl) {
    glDeleteVertexArrays(1, &gl->patch_array);
    glDeleteBuffers(3, (GLuint[]){gl->vertices, gl->indices, gl->instances});
    holm_gl_release_pages(gl);
    holm_release_list(&gl->ring.slots, &gl->heap);
    holm_destroy_lod(gl->lod);
    holm_gl_release_chunks(gl);
}

bool holm_gl_list_changes(holm_gl *gl, holm_list *changes, holm_error *error) {
    size_t count = holm_changes_since(gl->terrain, gl->revision, NULL, 0);
    if (!holm_reserve(changes, &gl->heap, sizeof(holm_change), count, error))
        return false;
    holm_change *all = changes->items;
    holm_changes_since(gl->terrain, gl->revision, all, count);
    changes->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (all[i].changed & HOLM_CHANGED_LOOKS && !(all[i].changed & HOLM_CHANGED_AWAY))
            all[changes->count++] = all[i];
    }
    return true;
}

bool holm_gl_update_ground(holm_gl *gl, const holm_camera *camera, const holm_gl_frame *frame,
                           holm_gl_stats *stats, holm_error *error) {
    if (gl->revision != holm_revision(gl->terrain))
        gl->info = holm_describe(gl->terrain);
    if (gl->is_streamed)
        holm_gl_follow_camera(gl, camera, frame);
    if (!gl->chunks)
        return holm_update_lod(gl->lod, error) &&
               (gl->is_streamed ? holm_gl_update_ring : holm_gl_update_pages)(gl, stats, error);
    return holm_gl_follow_chunks(gl, error) && holm_gl_fill_chunks(gl, camera, frame, stats, error);
}

bool holm_gl_draw_ground(holm_gl *gl, GLuint program, const holm_camera *camera, double pixel_error,
                         double reach, holm_gl_stats *stats, holm_error *error) {
    if (gl->chunks) {
        holm_gl_draw_chunks(gl, program, camera, stats);
        return true;
    }
    holm_draw_list list = holm_list_draws(gl->lod, camera, pixel_error);
    return holm_gl_draw_patches(gl, program, camera, &list, reach, stats, error);
}

void holm_gl_draw_things(const holm_gl *gl, GLuint program, const holm_camera *camera,
                         const holm_gl_frame *frame, bool only_casters, holm_gl_stats *stats) {
    set_matrix(program, "u_view_projection", camera->view_projection);
    if (gl->chunks)
        holm_gl_draw_props(gl, program, camera, stats);
    holm_gl_draw_batches(gl, program, camera, frame, only_casters, stats);
}
