/* From a terrain to a writer. The index comes first and holds every patch's size, so all patches
 * are encoded before anything is written. */
#include "base/error.h"
#include "base/hash.h"
#include "base/tasks.h"
#include "pack/header.h"
#include "pack/patch_codec.h"

enum { WAVE_PATCHES_PER_WORKER = 4 };

typedef struct {
    const holm_terrain *terrain;
    holm_heap heap; /* a save may run beside queries, so it leaves the terrain's alone */
    holm_extent *extents;
    uint8_t **encoded; /* each patch's bytes */
    holm_plane_encoder *encoders;
    uint8_t *slots; /* where a wave is encoded, before its sizes are known */
    size_t slot_size;
    int wave_size;
} saver;

static uint8_t *slot_for(const saver *save, int patch) {
    return save->slots + (size_t)(patch % save->wave_size) * save->slot_size;
}

static void encode_item(void *data, int item, int worker) {
    const saver *save = data;
    uint8_t *slot = slot_for(save, item);
    byte_writer out = {slot};
    holm_encode_patch(&save->terrain->patches[item], save->terrain->cpu, &save->encoders[worker],
                      &out);
    size_t size = (size_t)(out.at - slot);
    save->extents[item] = (holm_extent){.size = (uint32_t)size,
                                        .checksum = hash_bytes(save->terrain->cpu, slot, size, 0)};
}

static bool encode_waves(saver *save, const holm_progress *progress, holm_error *error) {
    int count = patch_count(save->terrain);
    for (int done = 0; done < count;) {
        int end = min_int(done + save->wave_size, count);
        holm_run_items(&save->terrain->tasks, encode_item, save, done, end);
        for (; done < end; done++) {
            save->encoded[done] = holm_allocate(&save->heap, save->extents[done].size, error);
            if (!save->encoded[done])
                return false;
            memcpy(save->encoded[done], slot_for(save, done), save->extents[done].size);
        }
        if (!holm_report_progress(progress, (double)done / count, error))
            return false;
    }
    return true;
}

static bool encode_patches(saver *save, const holm_progress *progress, holm_error *error) {
    const holm_terrain *terrain = save->terrain;
    int workers = holm_worker_count(&terrain->tasks, patch_count(terrain));
    save->wave_size = min_int(workers * WAVE_PATCHES_PER_WORKER, patch_count(terrain));
    for (int i = 0; i < patch_count(terrain); i++) {
        size_t bound = holm_patch_size_bound(&terrain->patches[i]);
        save->slot_size = bound > save->slot_size ? bound : save->slot_size;
    }
    size_t encoders_size = (size_t)workers * sizeof *save->encoders;
    size_t slots_size = (size_t)save->wave_size * save->slot_size;
    save->encoders = holm_allocate_zeroed(&save->heap, encoders_size, error);
    save->slots = save->encoders ? holm_allocate(&save->heap, slots_size, error) : NULL;
    bool ok = save->slots && encode_waves(save, progress, error);
    holm_release(&save->heap, save->slots, slots_size);
    holm_release(&save->heap, save->encoders, encoders_size);
    return ok;
}

static bool write_bytes(const holm_writer *writer, const void *bytes, size_t size,
                        holm_error *error) {
    return writer->write(writer->context, bytes, size) ||
           FAIL(error, HOLM_ERROR_IO, "the write callback failed");
}

static bool write_file(saver *save, const holm_writer *writer, holm_error *error) {
    const holm_terrain *terrain = save->terrain;
    size_t header_size = holm_header_size(terrain);
    uint8_t *header = holm_allocate(&save->heap, header_size, error);
    if (!header)
        return false;
    holm_write_header(terrain, holm_describe(terrain).hash, save->extents, header);
    bool ok = write_bytes(writer, header, header_size, error);
    holm_release(&save->heap, header, header_size);
    for (int i = 0; ok && i < patch_count(terrain); i++)
        ok = write_bytes(writer, save->encoded[i], save->extents[i].size, error);
    for (int i = 0; ok && i < terrain->section_count; i++)
        ok = write_bytes(writer, terrain->sections[i].bytes, (size_t)terrain->sections[i].size,
                         error);
    return ok;
}

bool holm_save_writer(const holm_terrain *terrain, const holm_writer *writer,
                      const holm_save_def *def, holm_error *error) {
    if (!terrain || !writer || !writer->write)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain, the writer or its function is NULL");
    if (terrain->totals.not_loaded)
        return FAIL(error, HOLM_ERROR_NOT_LOADED,
                    "only part of the terrain is loaded, and saving would lose the rest");
    saver save = {.terrain = terrain,
                  .heap = {.allocator = terrain->heap.allocator, .limit = UINT64_MAX}};
    size_t count = (size_t)patch_count(terrain);
    save.extents = holm_allocate_zeroed(&save.heap, count * sizeof *save.extents, error);
    if (save.extents)
        save.encoded = holm_allocate_zeroed(&save.heap, count * sizeof *save.encoded, error);
    bool ok = save.encoded &&
              encode_patches(&save, def ? &def->progress : &(holm_progress){0}, error) &&
              write_file(&save, writer, error);
    for (size_t i = 0; save.encoded && i < count; i++)
        holm_release(&save.heap, save.encoded[i], save.extents[i].size);
    holm_release(&save.heap, save.encoded, count * sizeof *save.encoded);
    holm_release(&save.heap, save.extents, count * sizeof *save.extents);
    return ok;
}
