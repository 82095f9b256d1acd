/* A patch's encoded bytes, and where they are kept while it is out of memory. */
#ifndef HOLM_HOME_H
#define HOLM_HOME_H

#include "pack/patch_codec.h"

static inline bool is_at_home(const holm_terrain *terrain, const holm_patch *patch) {
    const patch_home *home = &notes_of(terrain, patch)->home;
    return home->kind != HOME_NONE && home->hash == patch->summary.hash;
}

static inline bool is_as_generated(const holm_terrain *terrain, const holm_patch *patch) {
    return is_endless(terrain) && patch->summary.hash == notes_of(terrain, patch)->source_hash;
}

/* As a file holds it: whole, or the edited squares of an endless terrain, which needs no encoder.
 */
size_t holm_packed_size_bound(const holm_terrain *terrain, const holm_patch *patch);
size_t holm_pack_patch(const holm_terrain *terrain, const holm_patch *patch,
                       holm_plane_encoder *encoder, uint8_t *out);

/* Reads `size` bytes from the start of a patch's home. In a file they may run on into the next. */
bool holm_read_home(const holm_terrain *terrain, const holm_patch *patch, uint8_t *out, size_t size,
                    holm_error *error);

/* Makes these bytes the patch's home, in memory. */
bool holm_keep_home(holm_terrain *terrain, const holm_patch *patch, const uint8_t *bytes,
                    size_t size, holm_error *error);

/* Makes sure that a loaded patch can be loaded again. */
bool holm_send_home(holm_terrain *terrain, const holm_patch *patch, holm_error *error);

bool holm_fail_damaged(const holm_patch *patch, const char *cause, holm_error *error);
bool holm_check_home(const holm_terrain *terrain, const holm_patch *patch, const uint8_t *bytes,
                     holm_error *error);

#endif
