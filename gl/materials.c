/* What the shaders need to paint the layers: a volume of noise, and the host's images. */
#include "renderer.h"

#include <string.h>

enum { GRAIN_SIZE = 64, LARGEST_IMAGE = 8192 };

static const double DEFAULT_IMAGE_METRES = 4;

void holm_gl_make_grain(holm_gl *gl) {
    GLuint framebuffer, program = gl->programs[GRAIN_PROGRAM];
    gl->grain = new_texture(GRAIN_UNIT, GL_LINEAR_MIPMAP_LINEAR, GL_REPEAT);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, GRAIN_SIZE, GRAIN_SIZE, GRAIN_SIZE, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, GRAIN_SIZE, GRAIN_SIZE);
    glUseProgram(program);
    glBindVertexArray(gl->screen_array);
    for (int slice = 0; slice < GRAIN_SIZE; slice++) {
        glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, gl->grain, 0, slice);
        set_float(program, "u_slice", (slice + 0.5) / GRAIN_SIZE);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glDeleteFramebuffers(1, &framebuffer);
    glGenerateMipmap(GL_TEXTURE_3D);
}

bool holm_gl_check_materials(const holm_gl_def *def, holm_error *error) {
    for (int layer = 0; layer < HOLM_MAX_LAYERS; layer++) {
        const holm_gl_material *material = &def->materials[layer];
        if (material->pixels && (def->material_size < 1 || def->material_size > LARGEST_IMAGE))
            return FAIL(error, HOLM_ERROR_ARGUMENT, "material_size is from 1 to %d, not %d",
                        LARGEST_IMAGE, def->material_size);
        if (material->pixels && !(material->metres >= 0 && isfinite(material->metres)))
            return FAIL(error, HOLM_ERROR_ARGUMENT, "layer %d's image cannot cover %g metres",
                        layer, material->metres);
    }
    return true;
}

void holm_gl_upload_images(holm_gl *gl, const holm_gl_def *def) {
    int count = 0, size = def->material_size;
    for (int layer = 0; layer < HOLM_MAX_LAYERS; layer++)
        count += def->materials[layer].pixels != NULL;
    if (!count)
        return;
    gl->images = new_texture(IMAGES_UNIT, GL_LINEAR_MIPMAP_LINEAR, GL_REPEAT);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, size, size, count, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    for (int layer = 0, slice = 0; layer < HOLM_MAX_LAYERS; layer++) {
        const holm_gl_material *material = &def->materials[layer];
        if (!material->pixels)
            continue;
        gl->image_metres[layer] = material->metres > 0 ? material->metres : DEFAULT_IMAGE_METRES;
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, slice++, size, size, 1, GL_RGBA,
                        GL_UNSIGNED_BYTE, material->pixels);
    }
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
    sharpen_slants(gl, GL_TEXTURE_2D_ARRAY);
}

/* The shaders know a look for each entry of the default palette, and one for any other name. */
static int look_of(const holm_layer *layer) {
    int entry = 0;
    while (entry < HOLM_MAX_LAYERS && strcmp(holm_default_layer(entry).name, layer->name) != 0)
        entry++;
    return entry;
}

static float place_in_repeat(double position, double metres) {
    return (float)(position / metres - floor(position / metres));
}

void holm_gl_use_materials(const holm_gl *gl, GLuint program, holm_point camera) {
    float layers[HOLM_MAX_LAYERS][4] = {0}, tilings[HOLM_MAX_LAYERS][4] = {0};
    int count = 0, images = 0;
    for (int i = 0; i < HOLM_MAX_LAYERS; i++) {
        double metres = gl->image_metres[i];
        images += metres > 0;
        if (!gl->chunks && !(gl->paged_layers >> i & 1))
            continue;
        const holm_layer *layer = &gl->info.settings.layers[i];
        for (int channel = 0; channel < 3; channel++)
            layers[count][channel] = (float)(layer->colour >> (16 - 8 * channel) & 0xff) / 255;
        layers[count][3] = (float)(metres > 0 ? images - 1 : look_of(layer));
        if (metres > 0) {
            tilings[count][0] = place_in_repeat(camera.x, metres);
            tilings[count][1] = place_in_repeat(camera.y, metres);
            tilings[count][2] = place_in_repeat(camera.z, metres);
            tilings[count][3] = (float)(1 / metres);
        }
        count++;
    }
    set_int(program, "u_layer_count", count);
    glUniform4fv(glGetUniformLocation(program, "u_layers"), count, layers[0]);
    glUniform4fv(glGetUniformLocation(program, "u_tilings"), count, tilings[0]);
    bind_texture(IMAGES_UNIT, gl->images);
}
