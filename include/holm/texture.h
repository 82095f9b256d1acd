/* Textures with a texel for each cell: normals, layer weights and holes. Heights need no call of
 * their own: holm_read_samples gives them as the GPU takes them. The normals of blocks are those of
 * their tops, straight up. Cell maps are refused, and have holm_make_cell_image. */
#ifndef HOLM_TEXTURE_H
#define HOLM_TEXTURE_H

#include "holm/terrain.h"

typedef enum {
    HOLM_MAP_NORMALS, /* x in red and z in green, as 128 + 127·n; y is what is left, upward */
    HOLM_MAP_WEIGHTS, /* a layer in each channel */
    HOLM_MAP_HOLES    /* 255 in a hole, and 0 on the ground */
} holm_map;

typedef enum { HOLM_BC5, HOLM_BC4, HOLM_RG8, HOLM_R8 } holm_texel_format;

enum { HOLM_MAX_MIPS = 17 };

typedef struct {
    holm_map map;
    holm_texel_format format;
    int layers[2]; /* of a weight map's red and green; −1 leaves a channel at 0 */
    /* All zero means the whole of a bounded terrain, rounded up to a multiple of 4. Texels past its
     * far edges repeat those at the edge. The cells must be loaded, unless it is endless. */
    holm_rect cells;
    int mip_count; /* 0 means down to one texel */
} holm_texture_def;

/* Mips follow one another, and their rows have no gaps. Each has half the last one's size, rounded
 * down, and a texel of mip n is the mean of a square of 2ⁿ cells. So a rectangle that is aligned to
 * 2^(mip_count + 1) cells gives the very bytes that the whole texture has there. */
typedef struct {
    size_t size; /* bytes, of all the mips */
    int mip_count;
    struct {
        int32_t width, height;
        size_t offset, size;
    } mips[HOLM_MAX_MIPS];
} holm_texture;

/* Fills `texture`, and `bytes` unless that is NULL: call once for the size, then with room. */
HOLM_API bool holm_make_texture(const holm_terrain *terrain, const holm_texture_def *def,
                                holm_texture *texture, void *bytes, holm_error *error);

/* The encoder alone, from R8 to HOLM_BC4 or from RG8 to HOLM_BC5. `blocks` takes 8 bytes a channel
 * for each 4×4 texels, rounded up. `host` may be NULL. */
HOLM_API bool holm_compress_texels(const uint8_t *texels, int32_t width, int32_t height,
                                   holm_texel_format format, void *blocks, const holm_host *host,
                                   holm_error *error);

#endif
