/* Kernel: the texels of each map, and their mips. The compiler vectorises these loops. */
#include "mesh/texels.h"

#include "terrain/holes.h"
#include "terrain/weights.h"

static uint8_t *row_of(const texel_image *image, int channel, int row) {
    return image->planes[channel] + (size_t)row * image->pitch;
}

/* A cell's normal is the mean slope of its two triangles. It reads only the cell's own corners, so
 * it is the same whatever else is loaded. */
HOT_INLINE void normal_row(const uint16_t *near, const uint16_t *far, int count, float rise_x,
                           float rise_z, uint8_t *restrict red, uint8_t *restrict green) {
    for (int i = 0; i < count; i++) {
        int down_main = near[i] - far[i + 1], down_anti = far[i] - near[i + 1];
        float x = (float)(down_main + down_anti) * rise_x;
        float z = (float)(down_main - down_anti) * rise_z;
        float scale = 127 / sqrtf(1 + x * x + z * z);
        red[i] = (uint8_t)(int)(x * scale + 128.5f);
        green[i] = (uint8_t)(int)(z * scale + 128.5f);
    }
}

static void draw_normals(const holm_grid *grid, const holm_patch *patch, int column, int row,
                         const texel_image *image) {
    enum { BAND_ROWS = 32 };
    uint16_t samples[BAND_ROWS + 1][PATCH_SAMPLES];
    for (int first = 0; first < image->rows; first += BAND_ROWS) {
        holm_rect band = {column, row + first, image->columns,
                          min_int(BAND_ROWS, image->rows - first)};
        holm_patch_read(patch, samples_of(band), samples[0], PATCH_SAMPLES);
        for (int i = 0; i < band.rows; i++)
            normal_row(samples[i], samples[i + 1], image->columns, half_step_slope(grid, &grid->x),
                       half_step_slope(grid, &grid->z), row_of(image, 0, first + i),
                       row_of(image, 1, first + i));
    }
}

static void draw_flat_normals(const texel_image *image) {
    for (int channel = 0; channel < MAP_CHANNELS; channel++) {
        for (int row = 0; row < image->rows; row++)
            memset(row_of(image, channel, row), 128, (size_t)image->columns);
    }
}

HOT_INLINE void copy_every(const uint8_t *from, int stride, int count, uint8_t *restrict to) {
    for (int i = 0; i < count; i++)
        to[i] = from[(ptrdiff_t)i * stride];
}

static void draw_layer(const holm_patch *patch, int layer, int column, int row,
                       const texel_image *image, int channel) {
    unsigned layers = patch->summary.layers, bit = layer < 0 ? 0 : 1u << layer;
    int used = count_bits(layers), count = image->columns;
    for (int i = 0; i < image->rows; i++) {
        uint8_t *to = row_of(image, channel, i);
        if (!(layers & bit) || used == 1) {
            memset(to, layers & bit ? FULL_WEIGHT : 0, (size_t)count);
            continue;
        }
        const uint8_t *from =
            cell_weights(patch, used, column, row + i) + count_bits(layers & (bit - 1));
        /* The usual strides are spelled out, so that they compile to shuffles. */
        if (used == 2)
            copy_every(from, 2, count, to);
        else if (used == 3)
            copy_every(from, 3, count, to);
        else if (used == 4)
            copy_every(from, 4, count, to);
        else
            copy_every(from, used, count, to);
    }
}

static void draw_holes(const holm_patch *patch, int column, int row, const texel_image *image) {
    for (int j = 0; j < image->rows; j++) {
        uint8_t *to = memset(row_of(image, 0, j), 0, (size_t)image->columns);
        for (int i = 0; patch->holes && i < image->columns; i++)
            to[i] = is_hole(patch, column + i, row + j) ? UINT8_MAX : 0;
    }
}

void KERNEL(holm_draw_map)(const holm_terrain *terrain, const holm_texture_def *def, int column,
                           int row, const texel_image *image) {
    const holm_patch *patch = patch_over(terrain, column, row);
    column = within_patch(column);
    row = within_patch(row);
    if (def->map == HOLM_MAP_NORMALS && is_blocks(terrain)) {
        draw_flat_normals(image);
    } else if (def->map == HOLM_MAP_NORMALS) {
        draw_normals(&terrain->grid, patch, column, row, image);
    } else if (def->map == HOLM_MAP_HOLES) {
        draw_holes(patch, column, row, image);
    } else {
        for (int channel = 0; channel < image->channels; channel++)
            draw_layer(patch, def->layers[channel], column, row, image, channel);
    }
}

/* −1 leaves it at 0. */
static void draw_channel(const uint8_t *values, int stride, int place, const texel_image *image,
                         int channel) {
    for (int row = 0; row < image->rows; row++, values += (ptrdiff_t)image->columns * stride) {
        if (place < 0)
            memset(row_of(image, channel, row), 0, (size_t)image->columns);
        else
            copy_every(values + place, stride, image->columns, row_of(image, channel, row));
    }
}

void KERNEL(holm_draw_plane)(const holm_terrain *terrain, const holm_texture_def *def,
                             const void *plane, const texel_image *image) {
    const holm_grid *grid = &terrain->grid;
    ptrdiff_t columns = image->columns;
    for (int channel = 0; def->map == HOLM_MAP_WEIGHTS && channel < image->channels; channel++)
        draw_channel(plane, terrain->settings.layer_count, def->layers[channel], image, channel);
    for (int row = 0; def->map == HOLM_MAP_NORMALS && row < image->rows; row++) {
        const uint16_t *near = (const uint16_t *)plane + row * (columns + 1);
        normal_row(near, near + columns + 1, image->columns, half_step_slope(grid, &grid->x),
                   half_step_slope(grid, &grid->z), row_of(image, 0, row), row_of(image, 1, row));
    }
    for (int row = 0; def->map == HOLM_MAP_HOLES && row < image->rows; row++) {
        const uint8_t *holes = (const uint8_t *)plane + row * columns;
        for (int i = 0; i < columns; i++)
            row_of(image, 0, row)[i] = holes[i] ? UINT8_MAX : 0;
    }
}

/* A tie goes to the even number, so that a long chain of mips does not drift. */
HOT_INLINE uint8_t quarter_of(uint16_t sum) {
    return (uint8_t)((uint16_t)(sum + 1 + (sum >> 2 & 1)) >> 2);
}

static void halve_row(const uint8_t *near, const uint8_t *far, int count, uint8_t *restrict to) {
    for (ptrdiff_t i = 0; i < count / 2; i++)
        to[i] = quarter_of((uint16_t)(near[2 * i] + near[2 * i + 1] + far[2 * i] + far[2 * i + 1]));
    if (count & 1)
        to[count / 2] = quarter_of((uint16_t)(2 * (near[count - 1] + far[count - 1])));
}

void KERNEL(holm_halve_image)(const texel_image *image, const texel_image *half) {
    for (int channel = 0; channel < image->channels; channel++) {
        for (int row = 0; row < half->rows; row++)
            halve_row(row_of(image, channel, 2 * row),
                      row_of(image, channel, min_int(2 * row + 1, image->rows - 1)), image->columns,
                      row_of(half, channel, row));
    }
}

static void interleave_row(const uint8_t *red, const uint8_t *green, int count,
                           uint8_t *restrict to) {
    for (ptrdiff_t i = 0; i < count; i++) {
        to[2 * i] = red[i];
        to[2 * i + 1] = green[i];
    }
}

void KERNEL(holm_interleave_image)(const texel_image *image, uint8_t *out, size_t pitch) {
    for (int row = 0; row < image->rows; row++, out += pitch) {
        if (image->channels == 1)
            memcpy(out, row_of(image, 0, row), (size_t)image->columns);
        else
            interleave_row(row_of(image, 0, row), row_of(image, 1, row), image->columns, out);
    }
}
