/* BC4 and BC5 as Direct3D specifies them, a texel at a time. */
#ifndef HOLM_TEST_BLOCK_DECODER_H
#define HOLM_TEST_BLOCK_DECODER_H

#include <stddef.h>
#include <stdint.h>

static inline double decode_texel(const uint8_t *blocks, int width, int channels, int x, int y,
                                  int channel) {
    size_t place = (size_t)(y / 4) * (size_t)((width + 3) / 4) + (size_t)(x / 4);
    const uint8_t *block = blocks + 8 * (place * (size_t)channels + (size_t)channel);
    uint64_t codes = 0;
    for (int i = 7; i >= 2; i--)
        codes = codes << 8 | block[i];
    int code = (int)(codes >> 3 * (y % 4 * 4 + x % 4) & 7), steps = block[0] > block[1] ? 7 : 5;
    if (code < 2)
        return block[code];
    if (code > steps)
        return code == 6 ? 0 : 255;
    return block[0] + (block[1] - block[0]) * (code - 1.0) / steps;
}

#endif
