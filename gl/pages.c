/* The terrain's textures on the device, kept up to date with it. */
#include "pages.h"

#include "terrain/coordinates.h"

/* In the last of these, a patch is one compressed block, so any patch can be uploaded alone. */
enum { PAGE_MIPS = 7 };

/* How much is made before it is uploaded, in patches. */
enum { LONGEST_RUN = 16 };

static int whole_patches(int cells) {
    return divide_up(cells, PATCH_CELLS) * PATCH_CELLS;
}

/* A single layer needs no weights. */
static int weight_slices(const holm_gl *gl) {
    int layers = count_bits(gl->paged_layers);
    return layers > 1 ? divide_up(layers, 2) : 0;
}

static holm_texture_def map_def(const holm_gl *gl, texture_unit unit, holm_rect cells) {
    if (unit == HOLES_UNIT)
        return (holm_texture_def){
            HOLM_MAP_HOLES, gl->is_compressed ? HOLM_BC4 : HOLM_R8, {0}, cells, 1};
    return (holm_texture_def){unit == NORMALS_UNIT ? HOLM_MAP_NORMALS : HOLM_MAP_WEIGHTS,
                              gl->is_compressed ? HOLM_BC5 : HOLM_RG8,
                              {0},
                              cells,
                              PAGE_MIPS};
}

static const GLenum STORED_AS[] = {[HOLM_BC5] = GL_COMPRESSED_RG_RGTC2,
                                   [HOLM_BC4] = GL_COMPRESSED_RED_RGTC1,
                                   [HOLM_RG8] = GL_RG8,
                                   [HOLM_R8] = GL_R8};

static GLenum channels_of(holm_texel_format format) {
    return format == HOLM_R8 ? GL_RED : GL_RG;
}

static GLuint allocate_map(const holm_gl *gl, texture_unit unit, holm_rect cells) {
    holm_texture_def def = map_def(gl, unit, cells);
    holm_texture layout;
    holm_make_texture(gl->terrain, &def, &layout, NULL, NULL);
    GLenum target = target_of(unit), stored = STORED_AS[def.format],
           channels = channels_of(def.format);
    GLuint texture = new_texture(unit, GL_LINEAR_MIPMAP_LINEAR, GL_CLAMP_TO_EDGE);
    if (gl->is_streamed && gl->window.columns < gl->info.cells.columns)
        glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_REPEAT);
    if (gl->is_streamed && gl->window.rows < gl->info.cells.rows)
        glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_REPEAT);
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, layout.mip_count - 1);
    sharpen_slants(gl, target);
    for (int mip = 0, slices = weight_slices(gl); mip < layout.mip_count; mip++) {
        int width = layout.mips[mip].width, height = layout.mips[mip].height;
        size_t size = layout.mips[mip].size;
        if (unit == WEIGHTS_UNIT && gl->is_compressed)
            glCompressedTexImage3D(target, mip, stored, width, height, slices, 0,
                                   (GLsizei)(size * (size_t)slices), NULL);
        else if (unit == WEIGHTS_UNIT)
            glTexImage3D(target, mip, (GLint)stored, width, height, slices, 0, channels,
                         GL_UNSIGNED_BYTE, NULL);
        else if (gl->is_compressed)
            glCompressedTexImage2D(target, mip, stored, width, height, 0, (GLsizei)size, NULL);
        else
            glTexImage2D(target, mip, (GLint)stored, width, height, 0, channels, GL_UNSIGNED_BYTE,
                         NULL);
    }
    return texture;
}

static void allocate_page(const holm_gl *gl, texture_page *page) {
    holm_rect samples =
        samples_of(gl->is_streamed ? page->held : holm_intersect(page->held, gl->info.cells));
    page->textures[HEIGHTS_UNIT] = new_texture(HEIGHTS_UNIT, GL_NEAREST, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R16UI, samples.columns, samples.rows, 0, GL_RED_INTEGER,
                 GL_UNSIGNED_SHORT, NULL);
    page->textures[NORMALS_UNIT] = allocate_map(gl, NORMALS_UNIT, page->held);
    page->textures[WEIGHTS_UNIT] =
        weight_slices(gl) ? allocate_map(gl, WEIGHTS_UNIT, page->held) : 0;
    page->textures[HOLES_UNIT] = gl->paged_holes ? allocate_map(gl, HOLES_UNIT, page->held) : 0;
}

/* The cells that a page draws along an axis. */
static int page_side(const holm_gl *gl, int cells) {
    int most = (gl->largest_texture - 1) / PATCH_CELLS * PATCH_CELLS;
    return cells <= most ? whole_patches(cells) : most - 2 * PATCH_CELLS;
}

void holm_gl_release_pages(holm_gl *gl) {
    for (int i = 0; i < gl->page_count; i++)
        glDeleteTextures(PAGE_UNITS, gl->pages[i].textures);
    holm_release(&gl->heap, gl->pages, (size_t)gl->page_count * sizeof *gl->pages);
    gl->pages = NULL;
    gl->page_count = 0;
    gl->revision = 0;
}

bool holm_gl_pages_suit(const holm_gl *gl) {
    return gl->pages && !(gl->info.used_layers & ~gl->paged_layers) &&
           gl->info.has_holes <= gl->paged_holes;
}

bool holm_gl_allocate_pages(holm_gl *gl, holm_error *error) {
    holm_gl_release_pages(gl);
    glGetError(); /* an earlier one would hide ours */
    holm_rect ring = {0, 0, gl->ring.columns * PATCH_CELLS, gl->ring.rows * PATCH_CELLS};
    holm_rect cells = gl->is_streamed ? ring : gl->info.cells;
    holm_rect padded = {0, 0, whole_patches(cells.columns), whole_patches(cells.rows)};
    int width = page_side(gl, cells.columns), height = page_side(gl, cells.rows);
    int across = divide_up(cells.columns, width), count = across * divide_up(cells.rows, height);
    gl->pages = holm_allocate_zeroed(&gl->heap, (size_t)count * sizeof *gl->pages, error);
    if (!gl->pages)
        return false;
    gl->page_count = count;
    gl->paged_layers |= gl->info.used_layers;
    gl->paged_holes |= gl->info.has_holes;
    for (int i = 0; i < count; i++) {
        holm_rect drawn = {i % across * width, i / across * height, width, height};
        holm_rect held = {drawn.column - PATCH_CELLS, drawn.row - PATCH_CELLS,
                          width + 2 * PATCH_CELLS, height + 2 * PATCH_CELLS};
        gl->pages[i] = (texture_page){drawn, holm_intersect(held, padded), {0}};
        allocate_page(gl, &gl->pages[i]);
    }
    if (glGetError() != GL_OUT_OF_MEMORY)
        return true;
    holm_gl_release_pages(gl);
    return FAIL(error, HOLM_ERROR_DEVICE, "the device has no memory for the terrain's textures");
}

size_t holm_gl_staging_size(int patches) {
    enum { BYTES_PER_CELL = 3 }; /* RG8 with its mips */
    return (size_t)min_int(patches, LONGEST_RUN) * PATCH_CELLS * PATCH_CELLS * BYTES_PER_CELL;
}

static bool upload_heights(const uploader *to, holm_rect samples, holm_error *error) {
    if (!holm_read_samples(to->gl->terrain, samples, (uint16_t *)to->staging, error))
        return false;
    bind_texture(HEIGHTS_UNIT, to->page->textures[HEIGHTS_UNIT]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, samples.column - to->page->held.column,
                    samples.row - to->page->held.row, samples.columns, samples.rows, GL_RED_INTEGER,
                    GL_UNSIGNED_SHORT, to->staging);
    to->stats->uploaded += area_of(samples) * sizeof(uint16_t);
    return true;
}

static void send_map(const uploader *to, texture_unit unit, const holm_texture_def *def,
                     const holm_texture *layout, int slice) {
    GLenum target = target_of(unit), stored = STORED_AS[def->format],
           channels = channels_of(def->format);
    bind_texture(unit, to->page->textures[unit]);
    for (int mip = 0; mip < layout->mip_count; mip++) {
        int x = (def->cells.column - to->page->held.column) >> mip;
        int y = (def->cells.row - to->page->held.row) >> mip;
        int width = layout->mips[mip].width, height = layout->mips[mip].height;
        GLsizei size = (GLsizei)layout->mips[mip].size;
        const uint8_t *bytes = to->staging + layout->mips[mip].offset;
        if (unit == WEIGHTS_UNIT && to->gl->is_compressed)
            glCompressedTexSubImage3D(target, mip, x, y, slice, width, height, 1, stored, size,
                                      bytes);
        else if (unit == WEIGHTS_UNIT)
            glTexSubImage3D(target, mip, x, y, slice, width, height, 1, channels, GL_UNSIGNED_BYTE,
                            bytes);
        else if (to->gl->is_compressed)
            glCompressedTexSubImage2D(target, mip, x, y, width, height, stored, size, bytes);
        else
            glTexSubImage2D(target, mip, x, y, width, height, channels, GL_UNSIGNED_BYTE, bytes);
    }
    to->stats->uploaded += layout->size;
}

static bool upload_map(const uploader *to, texture_unit unit, const holm_texture_def *def,
                       int slice, holm_error *error) {
    holm_texture layout;
    if (!holm_make_texture(to->gl->terrain, def, &layout, to->staging, error))
        return false;
    send_map(to, unit, def, &layout, slice);
    return true;
}

/* A compressed block of either byte alone decodes to it too. */
void holm_gl_blank_patch(const uploader *to, holm_rect cells) {
    for (texture_unit unit = NORMALS_UNIT; unit < PAGE_UNITS; unit++) {
        holm_texture_def def = map_def(to->gl, unit, (holm_rect){0, 0, cells.columns, cells.rows});
        holm_texture layout;
        holm_make_texture(to->gl->terrain, &def, &layout, NULL, NULL);
        memset(to->staging, unit == NORMALS_UNIT ? 128 : 0, layout.size);
        def.cells = cells;
        int slices = unit == WEIGHTS_UNIT ? weight_slices(to->gl) : to->page->textures[unit] != 0;
        for (int slice = 0; slice < slices; slice++)
            send_map(to, unit, &def, &layout, slice);
    }
}

static bool upload_weights(const uploader *to, holm_rect patches, holm_error *error) {
    holm_texture_def def = map_def(to->gl, WEIGHTS_UNIT, patches);
    unsigned left = to->gl->paged_layers;
    for (int slice = 0; slice < weight_slices(to->gl); slice++) {
        for (int channel = 0; channel < 2; channel++, left &= left - 1)
            def.layers[channel] = left ? lowest_bit(left) : -1;
        if (!upload_map(to, WEIGHTS_UNIT, &def, slice, error))
            return false;
    }
    return true;
}

/* `patches` is a run of whole ones, in cells. */
static bool upload_run(const uploader *to, holm_change change, holm_rect patches,
                       holm_error *error) {
    holm_texture_def normals = map_def(to->gl, NORMALS_UNIT, patches);
    holm_texture_def holes = map_def(to->gl, HOLES_UNIT, patches);
    if (change.changed & HOLM_CHANGED_HEIGHTS &&
        !(upload_heights(to, samples_of(holm_intersect(change.cells, patches)), error) &&
          upload_map(to, NORMALS_UNIT, &normals, 0, error)))
        return false;
    if (change.changed & HOLM_CHANGED_WEIGHTS && !upload_weights(to, patches, error))
        return false;
    return !(change.changed & HOLM_CHANGED_HOLES && to->gl->paged_holes) ||
           upload_map(to, HOLES_UNIT, &holes, 0, error);
}

bool holm_gl_upload_change(const uploader *to, holm_change change, holm_error *error) {
    holm_rect patches = patches_of(holm_intersect(change.cells, to->page->held));
    for (int row = patches.row; row < patches.row + patches.rows; row++) {
        for (int done = 0; done < patches.columns; done += LONGEST_RUN) {
            holm_rect run = {(patches.column + done) * PATCH_CELLS, row * PATCH_CELLS,
                             min_int(LONGEST_RUN, patches.columns - done) * PATCH_CELLS,
                             PATCH_CELLS};
            if (!upload_run(to, change, run, error))
                return false;
        }
    }
    return true;
}

static bool upload_changes(holm_gl *gl, holm_gl_stats *stats, holm_error *error) {
    size_t size = holm_gl_staging_size(LONGEST_RUN);
    uploader to = {gl, NULL, holm_allocate(&gl->heap, size, error), stats};
    holm_list changes = {0};
    bool ok = to.staging && holm_gl_list_changes(gl, &changes, error);
    for (to.page = gl->pages; to.page < gl->pages + gl->page_count; to.page++) {
        for (size_t i = 0; ok && i < changes.count; i++)
            ok = holm_gl_upload_change(&to, ((holm_change *)changes.items)[i], error);
    }
    holm_release_list(&changes, &gl->heap);
    holm_release(&gl->heap, to.staging, size);
    return ok;
}

bool holm_gl_update_pages(holm_gl *gl, holm_gl_stats *stats, holm_error *error) {
    uint64_t revision = holm_revision(gl->terrain);
    if (gl->revision == revision)
        return true;
    if ((!holm_gl_pages_suit(gl) && !holm_gl_allocate_pages(gl, error)) ||
        !upload_changes(gl, stats, error))
        return false;
    gl->revision = revision;
    return true;
}
