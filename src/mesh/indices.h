/* A caller's array of indices, of either width. */
#ifndef HOLM_INDICES_H
#define HOLM_INDICES_H

#include "base/platform.h"

/* 65,535 is left out, since APIs take it to restart a strip. */
enum { MOST_SHORT_VERTICES = UINT16_MAX };

typedef struct {
    void *indices; /* NULL only counts */
    bool is_short;
    const uint32_t *numbers; /* the index of each corner; NULL if they are the same */
    size_t count;
} index_writer;

/* A holm_corner_sink. */
static inline void write_indices(void *context, const uint32_t *corners, size_t count) {
    index_writer out = *(index_writer *)context;
    for (size_t i = 0; out.indices && i < count; i++) {
        uint32_t index = out.numbers ? out.numbers[corners[i]] : corners[i];
        if (out.is_short)
            ((uint16_t *)out.indices)[out.count + i] = (uint16_t)index;
        else
            ((uint32_t *)out.indices)[out.count + i] = index;
    }
    ((index_writer *)context)->count += count;
}

#endif
