/* Images of one or two channels, each in a plane of its own, and the kernels that work on them. */
#ifndef HOLM_TEXELS_H
#define HOLM_TEXELS_H

#include "holm/texture.h"
#include "terrain/terrain.h"

enum { MAP_CHANNELS = 2, BC_SIDE = 4, BC4_BYTES = 8 };

typedef struct {
    uint8_t *planes[MAP_CHANNELS];
    int channels, columns, rows;
    size_t pitch;
} texel_image;

/* Fills an image from the cells that start at (column, row), which are all in one patch. */
DECLARE_KERNEL(void, holm_draw_map,
               (const holm_terrain *terrain, const holm_texture_def *def, int column, int row,
                const texel_image *image));

/* The same from an array over the image's cells, as the public reads give it. */
DECLARE_KERNEL(void, holm_draw_plane,
               (const holm_terrain *terrain, const holm_texture_def *def, const void *plane,
                const texel_image *image));

/* `half` has half the size, rounded up. */
DECLARE_KERNEL(void, holm_halve_image, (const texel_image *image, const texel_image *half));

/* These write R8 or RG8, and BC4 or BC5. Rows of texels or of blocks are `pitch` bytes apart. */
DECLARE_KERNEL(void, holm_interleave_image, (const texel_image *image, uint8_t *out, size_t pitch));
DECLARE_KERNEL(void, holm_compress_image, (const texel_image *image, uint8_t *out, size_t pitch));

/* The same from RG8. */
DECLARE_KERNEL(void, holm_compress_pairs,
               (const uint8_t *texels, int columns, int rows, uint8_t *out, size_t pitch));

#endif
