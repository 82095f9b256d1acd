/* From a reader to a terrain. */
#include "base/error.h"
#include "base/shared.h"
#include "generate/recipe.h"
#include "pack/header.h"
#include "stream/fetch.h"
#include "stream/home.h"
#include "stream/load.h"
#include "terrain/lists.h"
#include "terrain/sections.h"

static bool load_sections(const holm_header *header, holm_error *error) {
    holm_terrain *terrain = header->terrain;
    uint64_t offset = header->sections_offset;
    for (int i = 0; i < terrain->section_count; i++) {
        holm_section_data *section = &terrain->sections[i];
        section->bytes = holm_allocate_shared(&terrain->heap, section->size, error);
        if (!section->bytes ||
            !holm_read_range(terrain->reader, offset, section->bytes, (size_t)section->size, error))
            return false;
        if (holm_hash_section(terrain->cpu, section->name, section->bytes, (size_t)section->size) !=
            section->hash)
            return FAIL(error, HOLM_ERROR_FORMAT,
                        "the section \"%s\" is damaged: its checksum is wrong", section->name);
        offset += section->size;
    }
    record_list lists[RECORD_KINDS];
    if (!holm_find_lists(terrain, terrain->sections, terrain->section_count, lists))
        return FAIL(error, HOLM_ERROR_FORMAT,
                    "the zones, obstacles or removed objects are damaged: one is impossible");
    if (!holm_reserve_logs(terrain, lists, error))
        return false;
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        holm_log_differences(terrain, kind, (record_list){0}, terrain->lists[kind] = lists[kind]);
    return true;
}

static bool publish(const holm_header *header, holm_error *error) {
    holm_terrain *terrain = header->terrain;
    for (int i = 0; i < patch_count(terrain); i++)
        holm_add_patch(terrain, patch_in_slot(terrain, i));
    terrain->revision += !terrain->revision;
    for (int i = 0; i < terrain->section_count; i++)
        terrain->sections_revision = terrain->sections[i].revision = terrain->revision;
    return holm_describe(terrain).hash == header->hash ||
           FAIL(error, HOLM_ERROR_FORMAT, "the header is damaged: its hash is not the content's");
}

/* Queries read an endless terrain's edits, so they are all kept in memory. */
static bool keep_edits(holm_terrain *terrain, const holm_progress *progress, holm_error *error) {
    holm_list buffer = {0};
    bool ok = true;
    for (int i = 0; ok && i < patch_count(terrain); i++) {
        const holm_patch *patch = patch_in_slot(terrain, i);
        patch_notes *notes = notes_in_slot(terrain, i);
        uint8_t *bytes = holm_reserve(&buffer, &terrain->heap, 1, notes->home.size, error);
        ok = bytes && holm_read_home(terrain, patch, bytes, notes->home.size, error) &&
             holm_check_home(terrain, patch, bytes, error) &&
             holm_keep_home(terrain, patch, bytes, notes->home.size, error) &&
             holm_report_progress(progress, (i + 1.0) / patch_count(terrain), error);
        if (ok)
            memcpy(&notes->edited, bytes, sizeof notes->edited);
    }
    holm_release_list(&buffer, &terrain->heap);
    return ok;
}

/* One edited patch is enough to show that a host has brought the wrong generator. */
static bool check_edits(holm_terrain *terrain, bool checks_all, holm_error *error) {
    int count = checks_all ? patch_count(terrain) : min_int(patch_count(terrain), 1);
    for (int i = 0; i < count; i++) {
        holm_patch copy;
        if (!holm_borrow_patch(terrain, &terrain->heap, patch_in_slot(terrain, i), &copy, error))
            return false;
        holm_release_patch(&copy, &terrain->heap);
    }
    return true;
}

static bool open_endless(holm_terrain *terrain, const holm_open_def *def, holm_error *error) {
    if (!terrain->generator.fill)
        terrain->generator = def->generator;
    if (!terrain->generator.fill)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "this endless terrain was made by a game's own generator, which must be given "
                    "to open it");
    bool ok = holm_start_cache(terrain, def->cache, error) &&
              keep_edits(terrain, &def->progress, error) &&
              check_edits(terrain, def->checks_all, error);
    holm_drop_reader(terrain);
    return ok;
}

static bool open_streamed(holm_terrain *terrain, const holm_open_def *def, holm_error *error) {
    return holm_start_cache(terrain, def->cache, error) &&
           (!def->checks_all ||
            holm_load_patches(terrain, all_patches(terrain), FETCH_IN_TURN, &def->progress, error));
}

static bool open_whole(holm_terrain *terrain, const holm_open_def *def, holm_error *error) {
    holm_rect patches = def->area ? patches_of(holm_cells_around(&terrain->grid, *def->area))
                                  : all_patches(terrain);
    bool ok = holm_load_patches(terrain, patches, FETCH_ALL, &def->progress, error);
    for (int i = 0; i < patch_count(terrain); i++)
        notes_in_slot(terrain, i)->home = (patch_home){0};
    holm_drop_reader(terrain);
    return ok;
}

static bool open_ground(const holm_header *header, const holm_open_def *def, holm_error *error) {
    holm_terrain *terrain = header->terrain;
    if (!publish(header, error) || !load_sections(header, error) ||
        !holm_restore_recipe(terrain, error))
        return false;
    if (!is_endless(terrain) && !def->cache)
        return open_whole(terrain, def, error);
    return (is_endless(terrain) ? open_endless : open_streamed)(terrain, def, error) &&
           (!def->area || holm_load_area(terrain, *def->area, error));
}

static void close_reader(const holm_reader *reader) {
    if (reader && reader->close)
        reader->close(reader->context);
}

holm_terrain *holm_open_reader(const holm_reader *reader, const holm_open_def *def,
                               holm_error *error) {
    const holm_open_def defaults = {0};
    def = def ? def : &defaults;
    holm_header header = {0};
    if ((!def->area || holm_check_area(*def->area, error)) &&
        holm_read_header(reader, &def->host, &header, error))
        header.terrain->reader = holm_allocate_shared(&header.terrain->heap, sizeof *reader, error);
    if (header.terrain && header.terrain->reader) {
        *header.terrain->reader = *reader;
        if (open_ground(&header, def, error))
            return header.terrain;
    } else {
        close_reader(reader);
    }
    holm_destroy(header.terrain);
    return NULL;
}

static uint64_t memory_for_all(const holm_terrain *terrain) {
    uint64_t total = 0;
    for (int i = 0; i < patch_count(terrain); i++)
        total += is_endless(terrain) ? shared_cost(notes_in_slot(terrain, i)->home.size)
                                     : holm_patch_memory(&terrain->patches[i]);
    for (int i = 0; i < terrain->section_count; i++)
        total += shared_cost(terrain->sections[i].size);
    return total;
}

bool holm_peek_reader(const holm_reader *reader, const holm_host *host, holm_info *info,
                      holm_error *error) {
    holm_header header = {0};
    bool ok = (info || FAIL(error, HOLM_ERROR_ARGUMENT, "the info is NULL")) &&
              holm_read_header(reader, host ? host : &(holm_host){0}, &header, error) &&
              publish(&header, error);
    if (ok) {
        *info = holm_describe(header.terrain);
        info->memory += memory_for_all(header.terrain);
    }
    holm_destroy(header.terrain);
    close_reader(reader);
    return ok;
}
