/* PNG pictures with four bytes a pixel. These print why they failed. */
#ifndef HOLM_PICTURES_H
#define HOLM_PICTURES_H

#include <holm/base.h>

typedef struct {
    uint8_t *pixels; /* from malloc; the top row is first */
    int32_t width, height;
} picture;

bool read_picture(const char *path, picture *read);

/* Atomic. It drops the alpha from the pixels, in place. */
bool write_picture(const char *path, const picture *written);

#endif
