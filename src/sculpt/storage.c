/* The design and the overlay, as the host stores them. */
#include "base/bytes.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/list.h"
#include "sculpt/sculptor.h"

static const char DESIGN[] = "design", OVERLAY[] = "overlay";

enum { OVERLAY_VERSION = 1 };

static bool store(const holm_sculptor *sculptor, const char *name, const void *bytes, size_t size,
                  holm_error *error) {
    const holm_storage *storage = &sculptor->def.storage;
    return !storage->save || storage->save(storage->context, name, bytes, size) ||
           FAIL(error, HOLM_ERROR_IO, "the storage could not %s the %s", size ? "save" : "delete",
                name);
}

static bool load(const holm_sculptor *sculptor, const char *name, const void **bytes, size_t *size,
                 holm_error *error) {
    const holm_storage *storage = &sculptor->def.storage;
    *bytes = NULL;
    *size = 0;
    return !storage->load ||
           (storage->load(storage->context, name, bytes, size) && (*bytes || !*size)) ||
           FAIL(error, HOLM_ERROR_IO, "the storage could not load the %s", name);
}

typedef struct {
    holm_heap *heap;
    holm_list bytes;
    holm_error error;
} gatherer;

static bool gather(void *context, const void *bytes, size_t size) {
    gatherer *file = context;
    void *room = holm_reserve(&file->bytes, file->heap, 1, size, &file->error);
    if (!room)
        return false;
    memcpy(room, bytes, size);
    file->bytes.count += size;
    return true;
}

bool holm_store_design(holm_sculptor *sculptor, const holm_terrain *design, holm_error *error) {
    gatherer file = {.heap = &sculptor->heap};
    bool ok = (!design || !sculptor->def.storage.save ||
               holm_save_writer(design, &(holm_writer){gather, &file}, NULL, error)) &&
              store(sculptor, DESIGN, file.bytes.items, file.bytes.count, error);
    if (file.error.code && error)
        *error = file.error;
    holm_release_list(&file.bytes, file.heap);
    return ok;
}

static bool fits_board(const holm_sculptor *sculptor, const holm_terrain *design) {
    const holm_settings *blocks = &design->settings, *board = &sculptor->board->settings;
    holm_rect tiles = sculptor->survey.tiles;
    int per_tile = blocks_per_tile_of(sculptor, design);
    return is_blocks(design) && blocks->columns == tiles.columns * per_tile &&
           blocks->rows == tiles.rows * per_tile && blocks->origin_x == board->origin_x &&
           blocks->origin_z == board->origin_z &&
           blocks->spacing_x == board->spacing_x / per_tile &&
           blocks->spacing_z == board->spacing_z / per_tile;
}

bool holm_load_design(holm_sculptor *sculptor, holm_terrain **design, holm_error *error) {
    const void *bytes;
    size_t size;
    *design = NULL;
    if (!load(sculptor, DESIGN, &bytes, &size, error))
        return false;
    if (!size)
        return true;
    *design =
        holm_open_memory(bytes, size, &(holm_open_def){.host = host_of(sculptor->board)}, error);
    if (!*design) {
        holm_name_file(error, "the stored design");
        return false;
    }
    return fits_board(sculptor, *design) ||
           FAIL(error, HOLM_ERROR_CONFLICT,
                "the stored design is for a board of another size or place");
}

bool holm_store_overlay(holm_sculptor *sculptor, const holm_overlay *overlay, int blocks_per_tile,
                        holm_error *error) {
    uint8_t bytes[2 * sizeof *overlay] = {0};
    byte_writer out = {bytes};
    if (overlay) {
        put_uint(&out, OVERLAY_VERSION, 1);
        put_uint(&out, overlay->seed, 8);
        put_bytes(&out, &overlay->level_step, 8);
        put_uint(&out, (uint64_t)blocks_per_tile, 4);
        put_name(&out, overlay->style);
        put_uint(&out, hash_bytes(sculptor->board->cpu, bytes, (size_t)(out.at - bytes), 0), 8);
    }
    if (!(overlay || sculptor->stored_resolution))
        return true;
    if (!store(sculptor, OVERLAY, bytes, (size_t)(out.at - bytes), error))
        return false;
    sculptor->stored_resolution = overlay ? blocks_per_tile : 0;
    return true;
}

bool holm_load_overlay(holm_sculptor *sculptor, holm_overlay *overlay, int *blocks_per_tile,
                       holm_error *error) {
    const void *bytes;
    size_t size;
    *blocks_per_tile = 0;
    if (!load(sculptor, OVERLAY, &bytes, &size, error))
        return false;
    if (!size)
        return true;
    byte_reader in = {bytes, (const uint8_t *)bytes + size, false};
    uint64_t version = take_uint(&in, 1);
    *overlay = (holm_overlay){.seed = take_uint(&in, 8), .is_persistent = true};
    overlay->level_step = take_double(&in);
    *blocks_per_tile = (int)take_uint(&in, 4);
    take_name(&in, overlay->style, sizeof overlay->style);
    uint64_t checksum = hash_bytes(sculptor->board->cpu, bytes, size - bytes_left(&in), 0);
    sculptor->stored_resolution = *blocks_per_tile;
    return (take_uint(&in, 8) == checksum && !in.failed && !bytes_left(&in) &&
            version == OVERLAY_VERSION && *blocks_per_tile > 0) ||
           FAIL(error, HOLM_ERROR_FORMAT, "the stored overlay is damaged, or needs a newer Holm");
}
