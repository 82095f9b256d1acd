#include "base/error.h"
#include "base/hash.h"
#include "base/shared.h"
#include "edit/delta.h"
#include "terrain/cells.h"
#include "terrain/sections.h"
#include "terrain/settings.h"

typedef struct {
    holm_terrain *terrain;
    byte_reader in;
    unsigned flags;
    holm_draft draft;
    holm_list hashes; /* that the draft's patches must end with */
    holm_list scratch;
    holm_section_data *sections; /* to replace the terrain's */
    int section_count;
    holm_error *error;
} applier;

static bool fail_damaged(const applier *work, const char *cause) {
    return FAIL(work->error, HOLM_ERROR_FORMAT, "the delta is damaged: %s", cause);
}

static bool fail_state(const applier *work, const holm_patch *patch) {
    return FAIL(work->error, HOLM_ERROR_CONFLICT,
                "the patch at column %d, row %d is not in the state that the change was made for",
                patch->cells.column, patch->cells.row);
}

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
    bool can_go_backward = !(work->flags & (DELTA_ABSOLUTE | DELTA_HAS_SECTIONS));
    return (version && work->flags <= DELTA_FLAGS &&
            (can_go_backward || !(work->flags & DELTA_BACKWARD))) ||
           fail_damaged(work, "its version or flags are impossible");
}

/* Reads the two states of something, and gives them in the order that the delta goes. */
static void take_states(applier *work, size_t size, void *before, void *after) {
    const uint8_t *bytes = take_bytes(&work->in, 2 * size);
    bool is_backward = work->flags & DELTA_BACKWARD;
    if (bytes) {
        memcpy(is_backward ? after : before, bytes, size);
        memcpy(is_backward ? before : after, bytes + size, size);
    }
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
        (work->draft.has_scale && *count != (uint32_t)patch_count(terrain)))
        return FAIL(work->error, HOLM_ERROR_CONFLICT,
                    "the change is for another height step or offset: a rerange lies between");
    return !work->draft.has_scale || holm_check_settings(&settings, NULL) ||
           fail_damaged(work, "its height step or offset is impossible");
}

static bool take_rect(applier *work, holm_rect within, holm_rect *rect) {
    int numbers[4];
    for (int i = 0; i < 4; i++)
        numbers[i] = (int)take_uint(&work->in, 2);
    *rect =
        (holm_rect){within.column + numbers[0], within.row + numbers[1], numbers[2], numbers[3]};
    return area_of(*rect) && area_of(holm_intersect(*rect, within)) == area_of(*rect);
}

/* `sign` is 1 or −1. */
static void add_channel(channel which, const uint16_t *values, int sign, holm_rect rect,
                        holm_rect all, uint8_t *out) {
    for (int row = rect.row; row < rect.row + rect.rows; row++, values += rect.columns) {
        uint8_t *to = out + index_in(all, rect.column, row) * which.stride + which.first;
        if (which.bits == 16) {
            for (int i = 0; i < rect.columns; i++)
                ((uint16_t *)to)[i] = (uint16_t)(((uint16_t *)to)[i] + sign * values[i]);
        } else {
            for (int i = 0; i < rect.columns; i++, to += which.stride)
                *to = (uint8_t)(*to + sign * values[i]);
        }
    }
}

static bool take_plane(applier *work, holm_patch *patch, plane_kind plane) {
    holm_terrain *terrain = work->terrain;
    unsigned layers = (unsigned)take_uint(&work->in, 2);
    int count = (int)take_uint(&work->in, 1);
    bool ok = count && count <= LOGGED_CHANGES &&
              !(layers >> (plane == WEIGHTS_PLANE ? terrain->settings.layer_count : 1));
    holm_rect rects[LOGGED_CHANGES], all = {0};
    for (int i = 0; ok && i < count; i++) {
        ok = take_rect(work, plane_rect(patch, plane), &rects[i]);
        all = holm_enclose(all, rects[i]);
    }
    if (!ok)
        return fail_damaged(work, "a rectangle or a layer is impossible");
    size_t value_size = holm_value_size(terrain, plane);
    size_t size = (size_t)heap_cost(area_of(all) * value_size);
    uint8_t *values =
        holm_reserve(&work->scratch, &terrain->heap, 1,
                     size + (area_of(all) + VALUE_GROUP) * sizeof(uint16_t), work->error);
    if (!values)
        return false;
    holm_read_plane(terrain, patch, plane, all, values);
    for (const holm_rect *rect = rects; rect < rects + count; rect++) {
        for (int row = 0; work->flags & DELTA_ABSOLUTE && row < rect->rows; row++)
            memset(values + index_in(all, rect->column, rect->row + row) * value_size, 0,
                   (size_t)rect->columns * value_size);
        for (unsigned left = layers; left && !work->in.failed; left &= left - 1) {
            channel which = channel_of(terrain, plane, lowest_bit(left));
            value_grid grid = {(uint16_t *)(values + size), (size_t)rect->columns, area_of(*rect),
                               which.bits};
            holm_take_values(&work->in, grid);
            add_channel(which, grid.values, work->flags & DELTA_BACKWARD ? -1 : 1, *rect, all,
                        values);
        }
    }
    if (work->in.failed)
        return fail_damaged(work, "its values do not fit their rectangle");
    if (plane != MAP_PLANE)
        return holm_stage(&work->draft, patch, plane, all, values, work->error);
    return holm_are_packed_cells(&terrain->table, (uint16_t *)values, area_of(all))
               ? holm_stage_cells(&work->draft, patch, all, (uint16_t *)values, work->error)
               : fail_damaged(work, "a cell's kind is impossible");
}

static bool take_patch(applier *work) {
    holm_terrain *terrain = work->terrain;
    size_t done = work->draft.patches.count;
    holm_tile place = holm_tile_from_key(take_uint(&work->in, 8));
    uint64_t before = 0, after = 0;
    take_states(work, sizeof before, &before, &after);
    unsigned planes = (unsigned)take_uint(&work->in, 1);
    holm_rect patches = patches_of(all_cells(terrain));
    if (work->in.failed || planes & ~stored_planes(terrain) || place.column < 0 || place.row < 0 ||
        !holds(patches, place.column, place.row))
        return fail_damaged(work, "a patch is impossible");
    holm_patch *patch = patch_at(terrain, place.column, place.row);
    if (done && drafted(&work->draft, done - 1)->patch >= patch)
        return fail_damaged(work, "its patches are out of order");
    if (!(work->flags & DELTA_ABSOLUTE) && patch->summary.hash != before)
        return fail_state(work, patch);
    uint64_t *hash = holm_insert(&work->hashes, &terrain->heap, sizeof *hash, done, work->error);
    bool ok = hash && holm_draft_patch(&work->draft, patch, work->error);
    if (ok)
        *hash = after;
    for (; ok && planes; planes &= planes - 1)
        ok = take_plane(work, patch, (plane_kind)lowest_bit(planes));
    return ok;
}

/* One that has not changed comes without its bytes. */
static bool take_section(applier *work, holm_section_data *section) {
    holm_terrain *terrain = work->terrain;
    *section = (holm_section_data){.hash = take_uint(&work->in, 8)};
    take_name(&work->in, section->name, HOLM_NAME_SIZE);
    uint64_t size = take_uint(&work->in, 8);
    const uint8_t *bytes =
        size <= bytes_left(&work->in) ? take_bytes(&work->in, (size_t)size) : NULL;
    if (!bytes || work->in.failed || !holm_is_name(section->name) ||
        (work->section_count && strcmp(section[-1].name, section->name) >= 0) ||
        (size && hash_bytes(terrain->cpu, bytes, (size_t)size, 0) != section->hash))
        return fail_damaged(work, "a section is impossible");
    const holm_section_data *own = holm_find_section(terrain, section->name);
    if (own && own->hash == section->hash) {
        if (!holm_heap_has_room(&terrain->heap, shared_cost(own->size), work->error))
            return false;
        *section = *own;
        holm_share(&terrain->heap, own->bytes, own->size);
        return true;
    }
    if (!size)
        return FAIL(work->error, HOLM_ERROR_CONFLICT,
                    "the section \"%s\" is not in the state that the change was made for",
                    section->name);
    section->size = size;
    section->bytes = holm_allocate_shared(&terrain->heap, size, work->error);
    return section->bytes && memcpy(section->bytes, bytes, (size_t)size);
}

static bool take_sections(applier *work) {
    int count = (int)take_uint(&work->in, 2);
    if (count > HOLM_MAX_SECTIONS)
        return fail_damaged(work, "it lists too many sections");
    work->sections = holm_allocate(&work->terrain->heap, SECTION_TABLE_SIZE, work->error);
    bool ok = work->sections != NULL;
    while (ok && work->section_count < count) {
        ok = take_section(work, &work->sections[work->section_count]);
        work->section_count += ok;
    }
    return ok;
}

static void swap_sections(applier *work) {
    holm_terrain *terrain = work->terrain;
    holm_section_data *old = terrain->sections;
    int old_count = terrain->section_count;
    terrain->sections_revision = ++terrain->revision;
    terrain->sections = work->sections;
    terrain->section_count = work->section_count;
    for (int i = 0; i < terrain->section_count; i++) {
        if (!terrain->sections[i].revision)
            terrain->sections[i].revision = terrain->revision;
    }
    work->sections = old;
    work->section_count = old_count;
}

static bool stage_delta(applier *work, const uint8_t *bytes, size_t size) {
    uint32_t count;
    bool ok = check_seal(work, bytes, size) && take_scale(work, &count);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = take_patch(work);
    return ok && (!(work->flags & DELTA_HAS_SECTIONS) || take_sections(work)) &&
           ((!work->in.failed && !bytes_left(&work->in)) ||
            fail_damaged(work, "its parts do not add up"));
}

static bool check_outcome(const applier *work) {
    const uint64_t *hashes = work->hashes.items;
    for (size_t i = 0; i < work->draft.patches.count; i++) {
        const holm_patch *patch = drafted(&work->draft, i)->patch;
        if (patch->summary.hash != hashes[i])
            return fail_state(work, patch);
    }
    return holm_draft_meets(&work->draft, work->error);
}

bool holm_apply_delta(holm_terrain *terrain, const void *bytes, size_t size, holm_change *change,
                      holm_error *error) {
    if (!terrain || !bytes)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the delta is NULL");
    applier work = {terrain, .draft.terrain = terrain, .error = error};
    bool ok = stage_delta(&work, bytes, size);
    if (ok) {
        holm_swap_draft(&work.draft);
        if (!(ok = check_outcome(&work)))
            holm_swap_draft(&work.draft);
    }
    if (ok) {
        holm_change published = holm_publish_draft(&work.draft, false);
        if (work.sections)
            swap_sections(&work);
        if (change)
            *change = published;
    }
    holm_release_sections(work.sections, work.section_count, &terrain->heap);
    holm_release_list(&work.scratch, &terrain->heap);
    holm_release_list(&work.hashes, &terrain->heap);
    holm_release_draft(&work.draft);
    return ok;
}
