#include "base/hash.h"
#include "base/shared.h"
#include "edit/applier.h"
#include "stream/cache.h"
#include "terrain/changes.h"
#include "terrain/lists.h"
#include "terrain/sections.h"
#include "terrain/settings.h"

static bool check_seal(applier *work, const uint8_t *bytes, size_t size) {
    if (size <= DELTA_FLAGS_AT + CHECKSUM_SIZE || memcmp(bytes, DELTA_MAGIC, DELTA_MAGIC_SIZE) != 0)
        return FAIL(work->error, HOLM_ERROR_FORMAT, "this is not a delta, or it is cut short");
    work->in = (byte_reader){bytes + DELTA_MAGIC_SIZE, bytes + size - CHECKSUM_SIZE, false};
    if (take_uint(&(byte_reader){work->in.end, bytes + size, false}, CHECKSUM_SIZE) !=
        hash_bytes(work->terrain->cpu, bytes, size - CHECKSUM_SIZE, 0))
        return fail_damaged(work, "its checksum is wrong");
    int version = (int)take_uint(&work->in, 1);
    work->flags = (unsigned)take_uint(&work->in, 1);
    if (version > DELTA_VERSION)
        return FAIL(work->error, HOLM_ERROR_VERSION,
                    "the delta is of version %d, newer than the version %d that Holm " HOLM_VERSION
                    " reads; upgrade Holm",
                    version, DELTA_VERSION);
    unsigned from_source = is_endless(work->terrain) ? DELTA_FROM_SOURCE : 0;
    unsigned allowed = work->flags & DELTA_ABSOLUTE
                           ? DELTA_ABSOLUTE | DELTA_HAS_SECTIONS | from_source
                           : DELTA_BACKWARD | DELTA_HAS_RECORDS;
    return (version && !(work->flags & ~allowed)) ||
           fail_damaged(work, "its version or flags are impossible");
}

static bool take_scale(applier *work, uint32_t *count) {
    const holm_terrain *terrain = work->terrain;
    uint64_t identity = take_uint(&work->in, 8);
    double before[2] = {0}, after[2] = {0};
    take_states(work, sizeof before, before, after);
    *count = (uint32_t)take_uint(&work->in, 4);
    if (work->in.failed)
        return fail_damaged(work, "it is cut short");
    if (identity != holm_terrain_identity(terrain))
        return FAIL(work->error, HOLM_ERROR_CONFLICT,
                    "the change is for a terrain of another style, size, place or set of layers");
    holm_settings settings = terrain->settings;
    bool starts_here = before[0] == settings.height_step && before[1] == settings.height_offset;
    work->draft.has_scale = after[0] != settings.height_step || after[1] != settings.height_offset;
    work->draft.height_step = settings.height_step = after[0];
    work->draft.height_offset = settings.height_offset = after[1] + 0.0;
    if (!(starts_here || work->flags & DELTA_ABSOLUTE) ||
        (work->draft.has_scale &&
         (is_endless(terrain) || *count != (uint32_t)patch_count(terrain))))
        return FAIL(work->error, HOLM_ERROR_CONFLICT,
                    "the change is for another height step or offset: a rerange lies between");
    return !work->draft.has_scale || holm_check_settings(&settings, NULL) ||
           fail_damaged(work, "its height step or offset is impossible");
}

static bool stage_delta(applier *work, const uint8_t *bytes, size_t size) {
    uint32_t count;
    bool ok = check_seal(work, bytes, size) && take_scale(work, &count);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = holm_take_patch(work);
    return ok && (!(work->flags & DELTA_FROM_SOURCE) || holm_take_area(work)) &&
           (!(work->flags & DELTA_HAS_SECTIONS) || holm_take_sections(work)) &&
           (!(work->flags & DELTA_HAS_RECORDS) || holm_take_records(work)) &&
           ((!work->in.failed && !bytes_left(&work->in)) ||
            fail_damaged(work, "its parts do not add up")) &&
           (!(work->flags & DELTA_ABSOLUTE) || holm_stitch_borders(work)) &&
           holm_reserve_logs(work->terrain, work->lists, work->error);
}

static bool check_outcome(const applier *work) {
    for (size_t i = 0; i < work->named.count; i++) {
        const named_patch *named = named_at(work, i);
        if (named->patch->samples && named->patch->summary.hash != named->hash)
            return fail_state(work, named->patch);
    }
    return holm_draft_meets(&work->draft, work->error);
}

/* Zones come second, since they lie over the samples that the first draft brings. */
static bool commit_delta(applier *work, holm_change *change) {
    holm_terrain *terrain = work->terrain;
    holm_draft zoned = {.terrain = terrain};
    record_list old = terrain->lists[ZONE_RECORDS], zones = work->lists[ZONE_RECORDS];
    bool has_zones = zones.records != old.records;
    holm_swap_draft(&work->draft);
    bool ok = check_outcome(work) && (!has_zones || holm_stage_zones(&zoned, zones, work->error));
    holm_swap_draft(ok ? &zoned : &work->draft);
    if (ok) {
        *change = holm_publish_draft(&work->draft, false);
        if (has_zones)
            *change = merge_changes(*change, holm_publish_zones(&zoned, old));
        for (size_t i = 0; i < work->named.count; i++) {
            if (!named_at(work, i)->patch->samples)
                holm_lose_track(terrain, named_at(work, i)->patch, named_at(work, i)->hash);
        }
        if (work->sections)
            *change = merge_changes(*change, holm_commit_sections(work, old));
        if (work->flags & DELTA_HAS_RECORDS)
            *change = merge_changes(*change, holm_commit_records(work));
    }
    holm_release_draft(&zoned);
    return ok;
}

bool holm_apply_delta(holm_terrain *terrain, const void *bytes, size_t size, holm_change *change,
                      holm_error *error) {
    if (!terrain || !bytes)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the delta is NULL");
    applier work = {terrain, .draft.terrain = terrain, .error = error};
    memcpy(work.lists, terrain->lists, sizeof work.lists);
    bool ok =
        stage_delta(&work, bytes, size) && commit_delta(&work, change ? change : &(holm_change){0});
    holm_release_shared(&terrain->heap, work.splice.section.bytes,
                        section_room(&work.splice.section));
    holm_release_sections(work.sections, work.section_count, &terrain->heap);
    holm_release_list(&work.scratch, &terrain->heap);
    holm_release_list(&work.named, &terrain->heap);
    holm_release_draft(&work.draft);
    trim_cache(terrain);
    return ok;
}
