/* From a terrain to a writer. The index comes first and holds every patch's size, so those that
 * have no bytes yet are encoded before anything is written. The rest are copied from their homes.
 */
#include "base/error.h"
#include "base/hash.h"
#include "base/tasks.h"
#include "pack/header.h"
#include "stream/home.h"
#include "terrain/slots.h"

enum { ENCODED_PER_WORKER = 4 };

typedef struct {
    const holm_terrain *terrain;
    holm_heap heap; /* a save may run beside queries, so it leaves the terrain's alone */
    const holm_progress *progress;
    holm_index_entry *entries;
    uint8_t **encoded; /* each entry's bytes, or NULL if they are at home */
    int count, done;
    holm_plane_encoder *encoders;
    uint8_t *slots; /* where a wave is encoded, before its sizes are known */
    size_t slot_size;
    int wave[HOLM_MAX_THREADS * ENCODED_PER_WORKER]; /* entries */
} saver;

static void encode_item(void *data, int item, int worker) {
    const saver *save = data;
    holm_index_entry *entry = &save->entries[save->wave[item]];
    uint8_t *slot = save->slots + (size_t)item * save->slot_size;
    entry->size =
        (uint32_t)holm_pack_patch(save->terrain, entry->patch, &save->encoders[worker], slot);
    entry->checksum = hash_bytes(save->terrain->cpu, slot, entry->size, 0);
}

static bool report(saver *save, int more, holm_error *error) {
    return holm_report_progress(save->progress, (double)(save->done += more) / save->count, error);
}

static bool encode_waves(saver *save, int wave_size, holm_error *error) {
    for (int next = 0; next < save->count;) {
        int count = 0;
        for (; next < save->count && count < wave_size; next++) {
            save->wave[count] = next;
            count += !save->entries[next].size;
        }
        holm_run_items(&save->terrain->tasks, encode_item, save, 0, count);
        for (int item = 0; item < count; item++) {
            size_t size = save->entries[save->wave[item]].size;
            uint8_t *bytes = save->encoded[save->wave[item]] =
                holm_allocate(&save->heap, size, error);
            if (!bytes)
                return false;
            memcpy(bytes, save->slots + (size_t)item * save->slot_size, size);
        }
        if (count && !report(save, count, error))
            return false;
    }
    return true;
}

static bool encode_patches(saver *save, holm_error *error) {
    const holm_terrain *terrain = save->terrain;
    int waiting = 0;
    for (holm_index_entry *entry = save->entries; entry < save->entries + save->count; entry++) {
        size_t bound = entry->size ? 0 : holm_packed_size_bound(terrain, entry->patch);
        save->slot_size = bound > save->slot_size ? bound : save->slot_size;
        waiting += !entry->size;
    }
    if (!waiting)
        return true;
    int workers = holm_worker_count(&terrain->tasks, waiting);
    int wave_size = min_int(workers * ENCODED_PER_WORKER, waiting);
    size_t encoders_size = (size_t)workers * sizeof *save->encoders;
    size_t slots_size = (size_t)wave_size * save->slot_size;
    save->encoders = holm_allocate_zeroed(&save->heap, encoders_size, error);
    save->slots = save->encoders ? holm_allocate(&save->heap, slots_size, error) : NULL;
    bool ok = save->slots && encode_waves(save, wave_size, error);
    holm_release(&save->heap, save->slots, slots_size);
    holm_release(&save->heap, save->encoders, encoders_size);
    return ok;
}

static bool write_bytes(const holm_writer *writer, const void *bytes, size_t size,
                        holm_error *error) {
    return writer->write(writer->context, bytes, size) ||
           FAIL(error, HOLM_ERROR_IO, "the write callback failed");
}

static bool write_patches(saver *save, const holm_writer *writer, holm_error *error) {
    holm_list buffer = {0};
    bool ok = true;
    for (int i = 0; ok && i < save->count; i++) {
        const holm_index_entry *entry = &save->entries[i];
        uint8_t *bytes = save->encoded[i];
        if (!bytes)
            ok = (bytes = holm_reserve(&buffer, &save->heap, 1, entry->size, error)) != NULL &&
                 holm_read_home(save->terrain, entry->patch, bytes, entry->size, error) &&
                 holm_check_home(save->terrain, entry->patch, bytes, error) &&
                 report(save, 1, error);
        ok = ok && write_bytes(writer, bytes, entry->size, error);
    }
    holm_release_list(&buffer, &save->heap);
    return ok;
}

static bool write_file(saver *save, const holm_writer *writer, holm_error *error) {
    const holm_terrain *terrain = save->terrain;
    size_t header_size = holm_header_size(terrain, save->count);
    uint8_t *header = holm_allocate(&save->heap, header_size, error);
    if (!header)
        return false;
    holm_write_header(terrain, holm_describe(terrain).hash, save->entries, save->count, header);
    bool ok = write_bytes(writer, header, header_size, error);
    holm_release(&save->heap, header, header_size);
    for (int i = 0; ok && i < terrain->section_count; i++)
        ok = write_bytes(writer, terrain->sections[i].bytes, (size_t)terrain->sections[i].size,
                         error);
    return ok && write_patches(save, writer, error);
}

static bool save_patches(saver *save, const holm_patch *const *patches, const holm_writer *writer,
                         holm_error *error) {
    size_t size = (size_t)(save->count + 1) * (sizeof *save->entries + sizeof *save->encoded);
    if (!(save->entries = holm_allocate_zeroed(&save->heap, size, error)))
        return false;
    save->encoded = (uint8_t **)(save->entries + save->count);
    for (int i = 0; i < save->count; i++) {
        const patch_home *home = &notes_of(save->terrain, patches[i])->home;
        save->entries[i] = (holm_index_entry){
            patches[i], home->checksum, is_at_home(save->terrain, patches[i]) ? home->size : 0};
    }
    bool ok = encode_patches(save, error) && write_file(save, writer, error);
    for (int i = 0; i < save->count; i++)
        holm_release(&save->heap, save->encoded[i], save->entries[i].size);
    holm_release(&save->heap, save->entries, size);
    return ok;
}

static bool is_stored(const holm_terrain *terrain, const holm_patch *patch, const void *context) {
    (void)context;
    return !is_as_generated(terrain, patch);
}

bool holm_save_writer(const holm_terrain *terrain, const holm_writer *writer,
                      const holm_save_def *def, holm_error *error) {
    if (!terrain || !writer || !writer->write)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain, the writer or its function is NULL");
    if (terrain->totals.not_loaded && !terrain->cache)
        return FAIL(error, HOLM_ERROR_NOT_LOADED,
                    "only part of the terrain is loaded, and saving would lose the rest");
    saver save = {terrain,
                  {terrain->heap.allocator, UINT64_MAX, 0},
                  .progress = def ? &def->progress : &(holm_progress){0}};
    holm_list patches = {0};
    bool ok = holm_list_patches(terrain, all_patches(terrain), is_stored, NULL, &patches,
                                &save.heap, error);
    save.count = (int)patches.count;
    ok = ok && (save.count <= MOST_STORED_PATCHES ||
                FAIL(error, HOLM_ERROR_LIMIT, "a file holds at most %d edited patches",
                     MOST_STORED_PATCHES));
    ok = ok && save_patches(&save, patches.items, writer, error);
    holm_release_list(&patches, &save.heap);
    return ok;
}
