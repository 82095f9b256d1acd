/* Changes as bytes, to send to other machines. A delta names only the patches that it touches, and
 * checks only those, so a client can skip what is far away. */
#ifndef HOLM_DELTA_H
#define HOLM_DELTA_H

#include "holm/terrain.h"

/* Applies all of it or none, and is safe on bytes from strangers. A damaged delta is refused with
 * HOLM_ERROR_FORMAT, and one for ground in another state with HOLM_ERROR_CONFLICT. `change` may be
 * NULL. */
HOLM_API bool holm_apply_delta(holm_terrain *terrain, const void *bytes, size_t size,
                               holm_change *change, holm_error *error);

/* Bytes that Holm has allocated for the caller. */
typedef struct {
    uint8_t *data;
    size_t size, capacity;
    holm_allocator allocator;
} holm_bytes;

/* For a late joiner: all that has changed after a revision, in the sections and in the patches
 * around an area, or everywhere if that is NULL. It suits ground in any state from that revision
 * on, and is refused unless it then gives exactly this terrain's patches. Since 0, it suits any
 * state. It is refused where a stroke is open. */
HOLM_API bool holm_make_delta(const holm_terrain *terrain, const holm_area *area, uint64_t revision,
                              holm_bytes *delta, holm_error *error);

/* Accepts zeroed bytes, and leaves them so. */
HOLM_API void holm_release_bytes(holm_bytes *bytes);

#endif
