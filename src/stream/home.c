#include "stream/home.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/shared.h"
#include "pack/header.h"
#include "terrain/squares.h"

size_t holm_packed_size_bound(const holm_terrain *terrain, const holm_patch *patch) {
    return is_endless(terrain) ? holm_squares_size_bound(terrain, &notes_of(terrain, patch)->edited)
                               : holm_patch_size_bound(patch);
}

size_t holm_pack_patch(const holm_terrain *terrain, const holm_patch *patch,
                       holm_plane_encoder *encoder, uint8_t *out) {
    byte_writer writer = {out};
    if (is_endless(terrain))
        holm_encode_squares(terrain, patch, &notes_of(terrain, patch)->edited, &writer);
    else
        holm_encode_patch(patch, terrain->cpu, encoder, &writer);
    return (size_t)(writer.at - out);
}

static bool fail_store(const holm_patch *patch, const char *action, holm_error *error) {
    return FAIL(error, HOLM_ERROR_IO, "the host's store cannot %s the patch at column %d, row %d",
                action, patch->cells.column, patch->cells.row);
}

bool holm_read_home(const holm_terrain *terrain, const holm_patch *patch, uint8_t *out, size_t size,
                    holm_error *error) {
    const patch_home *home = &notes_of(terrain, patch)->home;
    if (home->kind == HOME_FILE)
        return holm_read_range(terrain->reader, home->offset, out, size, error);
    if (home->kind == HOME_MEMORY)
        return memcpy(out, home->bytes, size);
    const holm_patch_store *store = &terrain->cache->def.store;
    return store->load(store->context, patch_of(patch->cells.column), patch_of(patch->cells.row),
                       out, size) ||
           fail_store(patch, "load", error);
}

bool holm_fail_damaged(const holm_patch *patch, const char *cause, holm_error *error) {
    return FAIL(error, HOLM_ERROR_FORMAT, "the patch at column %d, row %d is damaged: %s",
                patch->cells.column, patch->cells.row, cause);
}

bool holm_check_home(const holm_terrain *terrain, const holm_patch *patch, const uint8_t *bytes,
                     holm_error *error) {
    const patch_home *home = &notes_of(terrain, patch)->home;
    return hash_bytes(terrain->cpu, bytes, home->size, 0) == home->checksum ||
           holm_fail_damaged(patch,
                             home->kind == HOME_HOST
                                 ? "the host's store gave other bytes than it was given"
                                 : "its checksum is wrong",
                             error);
}

static void replace_home(holm_terrain *terrain, const holm_patch *patch, patch_home next) {
    patch_home *home = &notes_of(terrain, patch)->home;
    uint64_t *total = &terrain->cache->stats.edit_bytes;
    *total = *total + (next.bytes ? next.size : 0) - (home->bytes ? home->size : 0);
    holm_release_shared(&terrain->heap, home->bytes, home->size);
    *home = next;
}

static patch_home home_for(const holm_terrain *terrain, const holm_patch *patch, home_kind kind,
                           const uint8_t *bytes, size_t size) {
    return (patch_home){kind, (uint32_t)size, hash_bytes(terrain->cpu, bytes, size, 0),
                        .hash = patch->summary.hash};
}

bool holm_keep_home(holm_terrain *terrain, const holm_patch *patch, const uint8_t *bytes,
                    size_t size, holm_error *error) {
    patch_home home = home_for(terrain, patch, HOME_MEMORY, bytes, size);
    if (!(home.bytes = holm_allocate_shared(&terrain->heap, size, error)))
        return false;
    memcpy(home.bytes, bytes, size);
    replace_home(terrain, patch, home);
    return true;
}

static bool store_bytes(holm_terrain *terrain, const holm_patch *patch, const uint8_t *bytes,
                        size_t size, holm_error *error) {
    const holm_patch_store *store = &terrain->cache->def.store;
    patch_notes *notes = notes_of(terrain, patch);
    /* A snapshot may still need what the store has. */
    if (!store->save || (notes->was_handed_over && holm_is_shared(terrain->cache->family)))
        return holm_keep_home(terrain, patch, bytes, size, error);
    notes->was_handed_over = true;
    bool ok = store->save(store->context, patch_of(patch->cells.column), patch_of(patch->cells.row),
                          bytes, size);
    /* A save that failed may have spoilt what the store had. */
    if (ok || notes->home.kind == HOME_HOST)
        replace_home(terrain, patch,
                     ok ? home_for(terrain, patch, HOME_HOST, bytes, size) : (patch_home){0});
    return ok || fail_store(patch, "save", error);
}

bool holm_send_home(holm_terrain *terrain, const holm_patch *patch, holm_error *error) {
    if (is_as_generated(terrain, patch)) {
        replace_home(terrain, patch, (patch_home){0});
        notes_of(terrain, patch)->edited = (square_mask){0};
        return true;
    }
    if (is_at_home(terrain, patch))
        return true;
    /* This is how memory is freed, so its scratch is not held to the limit. */
    holm_heap heap = {terrain->heap.allocator, UINT64_MAX, 0};
    size_t encoder_size = is_endless(terrain) ? 0 : sizeof(holm_plane_encoder);
    size_t size = encoder_size + holm_packed_size_bound(terrain, patch);
    uint8_t *scratch = holm_allocate(&heap, size, error);
    if (!scratch)
        return false;
    uint8_t *bytes = scratch + encoder_size;
    bool ok = store_bytes(terrain, patch, bytes,
                          holm_pack_patch(terrain, patch, memset(scratch, 0, encoder_size), bytes),
                          error);
    holm_release(&heap, scratch, size);
    return ok;
}
