/* From a reader to a terrain. */
#include "base/error.h"
#include "base/hash.h"
#include "base/shared.h"
#include "base/tasks.h"
#include "pack/header.h"
#include "pack/patch_codec.h"

/* Patches are read on the calling thread and then decoded on all, a wave at a time. */
enum { WAVE_PATCHES_PER_WORKER = 16, WAVE_BYTES_PER_WORKER = 256 << 10 };

typedef enum { PATCH_GOOD, PATCH_BAD_CHECKSUM, PATCH_BAD_CONTENT } patch_verdict;

typedef struct {
    holm_terrain *terrain;
    const holm_extent *extents;
    holm_rect patches; /* to load */
    int workers;
    holm_plane_decoder *decoders;
    uint8_t *buffer;
    size_t buffer_size;
    int wave_first;
    uint32_t places[HOLM_MAX_THREADS * WAVE_PATCHES_PER_WORKER]; /* in the buffer */
    uint8_t verdicts[HOLM_MAX_THREADS * WAVE_PATCHES_PER_WORKER];
} loader;

static const holm_extent *extent_of(const loader *load, int item) {
    return &load->extents[patch_in(load->terrain, load->patches, item) - load->terrain->patches];
}

static void decode_item(void *data, int item, int worker) {
    loader *load = data;
    const holm_extent *extent = extent_of(load, item);
    holm_cpu cpu = load->terrain->cpu;
    const uint8_t *bytes = load->buffer + load->places[item - load->wave_first];
    holm_patch *patch = patch_in(load->terrain, load->patches, item);
    patch_verdict verdict = PATCH_GOOD;
    if (hash_bytes(cpu, bytes, extent->size, 0) != extent->checksum)
        verdict = PATCH_BAD_CHECKSUM;
    else if (!holm_decode_patch(load->terrain, patch, &load->decoders[worker],
                                &(byte_reader){bytes, bytes + extent->size, false}))
        verdict = PATCH_BAD_CONTENT;
    load->verdicts[item - load->wave_first] = (uint8_t)verdict;
}

/* Fills the buffer with the patches from `wave_first` on, in one read for each run that lies
 * together in the file. `end` gets the first patch left over. */
static bool read_wave(loader *load, const holm_reader *reader, int *end, holm_error *error) {
    int limit = min_int(load->wave_first + load->workers * WAVE_PATCHES_PER_WORKER,
                        (int)area_of(load->patches));
    size_t filled = 0;
    for (*end = load->wave_first; *end < limit;) {
        uint64_t offset = extent_of(load, *end)->offset;
        size_t run = 0;
        for (; *end < limit && extent_of(load, *end)->offset == offset + run; ++*end) {
            size_t size = extent_of(load, *end)->size;
            if (size > load->buffer_size - filled - run)
                break;
            load->places[*end - load->wave_first] = (uint32_t)(filled + run);
            run += size;
        }
        if (!run)
            break;
        if (!holm_read_range(reader, offset, load->buffer + filled, run, error))
            return false;
        filled += run;
    }
    return true;
}

static bool fail_patch(const holm_patch *patch, const char *cause, holm_error *error) {
    return FAIL(error, HOLM_ERROR_FORMAT, "the patch at column %d, row %d is damaged: %s",
                patch->cells.column, patch->cells.row, cause);
}

/* Checksums cannot show that whoever wrote the file made its patches meet. */
static bool check_item(const loader *load, int item, holm_error *error) {
    const holm_patch *patch = patch_in(load->terrain, load->patches, item);
    patch_verdict verdict = load->verdicts[item - load->wave_first];
    if (verdict != PATCH_GOOD)
        return fail_patch(patch,
                          verdict == PATCH_BAD_CHECKSUM
                              ? "its checksum is wrong"
                              : "it does not decode to what the index says",
                          error);
    bool meets_left = item % load->patches.columns == 0 || holm_meets_left(patch, patch - 1);
    bool meets_above = item < load->patches.columns ||
                       holm_meets_above(patch, patch - load->terrain->grid.x.patches);
    return (meets_left && meets_above) ||
           fail_patch(patch, "it does not meet its neighbour", error);
}

static bool load_waves(loader *load, const holm_reader *reader, const holm_progress *progress,
                       holm_error *error) {
    int count = (int)area_of(load->patches), end;
    for (load->wave_first = 0; load->wave_first < count; load->wave_first = end) {
        if (!read_wave(load, reader, &end, error))
            return false;
        holm_run_items(&load->terrain->tasks, decode_item, load, load->wave_first, end);
        for (int item = load->wave_first; item < end; item++) {
            if (!check_item(load, item, error))
                return false;
        }
        if (!holm_report_progress(progress, (double)end / count, error))
            return false;
    }
    return true;
}

static size_t wave_buffer_size(const loader *load) {
    uint64_t total = 0, wanted = (uint64_t)load->workers * WAVE_BYTES_PER_WORKER;
    for (int item = 0; item < (int)area_of(load->patches); item++) {
        uint64_t size = extent_of(load, item)->size;
        total += size;
        if (size * (uint64_t)load->workers > wanted)
            wanted = size * (uint64_t)load->workers;
    }
    return (size_t)(total < wanted ? total : wanted);
}

static bool load_patches(const holm_header *header, const holm_reader *reader,
                         const holm_open_def *def, holm_error *error) {
    holm_terrain *terrain = header->terrain;
    const holm_grid *grid = &terrain->grid;
    loader load = {.terrain = terrain,
                   .extents = header->extents,
                   .patches = def->area ? patches_of(holm_cells_around(grid, *def->area))
                                        : (holm_rect){0, 0, grid->x.patches, grid->z.patches}};
    if (!area_of(load.patches))
        return true;
    load.workers = holm_worker_count(&terrain->tasks, (int)area_of(load.patches));
    load.buffer_size = wave_buffer_size(&load);
    size_t decoders_size = (size_t)load.workers * sizeof *load.decoders;
    if (!holm_allocate_patches(terrain, load.patches,
                               heap_cost(decoders_size) + heap_cost(load.buffer_size), error))
        return false;
    load.decoders = holm_allocate_zeroed(&terrain->heap, decoders_size, error);
    load.buffer = load.decoders ? holm_allocate(&terrain->heap, load.buffer_size, error) : NULL;
    bool ok = load.buffer && load_waves(&load, reader, &def->progress, error);
    holm_release(&terrain->heap, load.buffer, load.buffer_size);
    holm_release(&terrain->heap, load.decoders, decoders_size);
    return ok;
}

static bool load_sections(const holm_header *header, const holm_reader *reader, holm_error *error) {
    holm_terrain *terrain = header->terrain;
    uint64_t offset = header->sections_offset;
    for (int i = 0; i < terrain->section_count; i++) {
        holm_section_data *section = &terrain->sections[i];
        section->bytes = holm_allocate_shared(&terrain->heap, section->size, error);
        if (!section->bytes ||
            !holm_read_range(reader, offset, section->bytes, (size_t)section->size, error))
            return false;
        if (hash_bytes(terrain->cpu, section->bytes, (size_t)section->size, 0) != section->hash)
            return FAIL(error, HOLM_ERROR_FORMAT,
                        "the section \"%s\" is damaged: its checksum is wrong", section->name);
        offset += section->size;
    }
    return true;
}

static bool publish(const holm_header *header, holm_error *error) {
    holm_terrain *terrain = header->terrain;
    for (int i = 0; i < patch_count(terrain); i++)
        holm_add_patch(terrain, &terrain->patches[i]);
    for (int i = 0; i < terrain->section_count; i++)
        terrain->sections_revision = terrain->sections[i].revision = terrain->revision;
    return holm_describe(terrain).hash == header->hash ||
           FAIL(error, HOLM_ERROR_FORMAT, "the header is damaged: its hash is not the content's");
}

holm_terrain *holm_open_reader(const holm_reader *reader, const holm_open_def *def,
                               holm_error *error) {
    const holm_open_def defaults = {0};
    def = def ? def : &defaults;
    if (def->area && !holm_check_area(*def->area, error))
        return NULL;
    holm_header header;
    if (!holm_read_header(reader, &def->host, &header, error))
        return NULL;
    bool ok = load_patches(&header, reader, def, error) && load_sections(&header, reader, error) &&
              publish(&header, error);
    holm_release_extents(&header);
    if (!ok)
        holm_destroy(header.terrain);
    return ok ? header.terrain : NULL;
}

bool holm_peek_reader(const holm_reader *reader, const holm_host *host, holm_info *info,
                      holm_error *error) {
    if (!info)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the info is NULL");
    holm_header header;
    if (!holm_read_header(reader, host ? host : &(holm_host){0}, &header, error))
        return false;
    holm_release_extents(&header);
    holm_terrain *terrain = header.terrain;
    bool ok = publish(&header, error);
    if (ok) {
        *info = holm_describe(terrain);
        for (int i = 0; i < patch_count(terrain); i++)
            info->memory += holm_patch_memory(&terrain->patches[i]);
        for (int i = 0; i < terrain->section_count; i++)
            info->memory += shared_cost(terrain->sections[i].size);
    }
    holm_destroy(terrain);
    return ok;
}
