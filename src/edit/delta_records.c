/* A delta's records: those that it removes and those that it adds, checked against the terrain's.
 */
#include "base/shared.h"
#include "edit/applier.h"
#include "edit/records.h"
#include "terrain/changes.h"
#include "terrain/sections.h"

#include <inttypes.h>

static const record_type *type_of(const applier *work) {
    return &holm_record_types[work->splice.kind];
}

static const record_list *old_list(const applier *work) {
    return &work->terrain->lists[work->splice.kind];
}

static bool fail_taken(const applier *work, uint64_t id) {
    return FAIL(work->error, HOLM_ERROR_CONFLICT, "there is already %s %s %" PRIu64,
                type_of(work)->article, type_of(work)->noun, id);
}

static bool check_places(const applier *work) {
    const record_list *removed = &work->splice.removed, *added = &work->splice.added;
    for (size_t at = 0; at < removed->count; at += record_at(removed, at)->parts_left) {
        const record_head *thing = record_at(removed, at),
                          *own = holm_find_record(old_list(work), thing);
        if (!own || !is_same_thing(own, thing, removed->size))
            return FAIL(work->error, HOLM_ERROR_CONFLICT,
                        "%s %" PRIu64 " is not in the state that the change was made for",
                        type_of(work)->noun, thing->id);
    }
    for (size_t at = 0; at < added->count; at += record_at(added, at)->parts_left) {
        const record_head *thing = record_at(added, at);
        if (holm_find_record(old_list(work), thing) && !holm_find_record(removed, thing))
            return fail_taken(work, thing->id);
    }
    return true;
}

/* `ids` has room for one for each record that is added. */
static bool check_ids(const applier *work, uint64_t *ids) {
    const record_list *old = old_list(work), *added = &work->splice.added;
    size_t count = 0;
    for (size_t at = 0; at < added->count; at += record_at(added, at)->parts_left)
        ids[count++] = record_at(added, at)->id;
    holm_sort_ids(ids, count);
    for (size_t i = 1; i < count; i++) {
        if (ids[i] == ids[i - 1])
            return fail_taken(work, ids[i]);
    }
    for (size_t at = 0; count && at < old->count; at++) {
        const record_head *part = record_at(old, at);
        if (find_id(ids, count, part->id) && !holm_find_record(&work->splice.removed, part))
            return fail_taken(work, part->id);
    }
    return true;
}

/* So that a harvest does not copy a long list, it is spliced where it lies when the delta commits.
 * Zones never are, since laying them needs both the old list and the new. */
static bool stage_list(applier *work) {
    holm_terrain *terrain = work->terrain;
    record_splice *splice = &work->splice;
    const record_type *type = type_of(work);
    const holm_section_data *own = holm_find_section(terrain, type->section);
    record_list old = *old_list(work), *next = &work->lists[splice->kind];
    *next = (record_list){old.records, old.count + splice->added.count - splice->removed.count,
                          type->size};
    if (next->count > type->most)
        return FAIL(work->error, HOLM_ERROR_LIMIT, "a terrain has at most %zu records of %ss",
                    type->most, type->noun);
    size_t size = next->count * type->size, old_size = old.count * type->size;
    splice->is_in_place = splice->kind != ZONE_RECORDS && own && !holm_is_shared(own->bytes) &&
                          size <= section_room(own) && size > section_room(own) / 2;
    if (splice->is_in_place)
        return true;
    size_t room = !size ? 0 : size > old_size ? size + size / 8 : old_size;
    if (!holm_stage_section(terrain, type->section, room, &splice->section, work->error))
        return false;
    splice->section.size = size;
    splice->section.spare = room - size;
    next->records = splice->section.bytes;
    if (size && old_size)
        memcpy(splice->section.bytes, old.records, old_size);
    if (size)
        holm_splice_records(splice->section.bytes, old.count, &splice->removed, &splice->added);
    return true;
}

bool holm_take_records(applier *work) {
    record_splice *splice = &work->splice;
    uint64_t kind = take_uint(&work->in, 1);
    uint64_t first = take_uint(&work->in, 4), count = first + take_uint(&work->in, 4);
    if (kind >= RECORD_KINDS || !count ||
        count > bytes_left(&work->in) / holm_record_types[kind].size)
        return fail_damaged(work, "its records are impossible");
    splice->kind = (record_kind)kind;
    size_t each = type_of(work)->size, size = (size_t)count * each, split = (size_t)first * each;
    char *records = holm_reserve(&work->scratch, &work->terrain->heap, each + sizeof(uint64_t),
                                 (size_t)count, work->error);
    if (!records)
        return false;
    memcpy(records, take_bytes(&work->in, size), size);
    bool is_backward = work->flags & DELTA_BACKWARD;
    if (!holm_read_list(work->terrain, splice->kind, records, split,
                        is_backward ? &splice->added : &splice->removed) ||
        !holm_read_list(work->terrain, splice->kind, records + split, size - split,
                        is_backward ? &splice->removed : &splice->added))
        return fail_damaged(work, "its records are impossible");
    return check_places(work) &&
           (!type_of(work)->has_unique_ids || check_ids(work, (uint64_t *)(records + size))) &&
           stage_list(work) && (splice->kind != ZONE_RECORDS || holm_check_cores(work));
}

holm_change holm_commit_records(applier *work) {
    holm_terrain *terrain = work->terrain;
    record_splice *splice = &work->splice;
    const holm_section_data *own = holm_find_section(terrain, type_of(work)->section);
    holm_section_data next = splice->is_in_place ? *own : splice->section;
    if (splice->is_in_place) {
        holm_splice_records(next.bytes, old_list(work)->count, &splice->removed, &splice->added);
        next.size = work->lists[splice->kind].count * type_of(work)->size;
        next.spare = section_room(own) - next.size;
    }
    next.hash = (own ? own->hash : 0) + holm_hash_records(terrain->cpu, &splice->added) -
                holm_hash_records(terrain->cpu, &splice->removed);
    holm_place_section(terrain, next);
    splice->section.bytes = NULL;
    terrain->lists[splice->kind] = work->lists[splice->kind];
    return holm_log_differences(terrain, splice->kind, splice->removed, splice->added);
}
