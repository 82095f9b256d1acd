#include "edit/records.h"

#include "base/error.h"
#include "edit/delta.h"

#include <inttypes.h>
#include <stdlib.h>

bool holm_begin_record_edit(const record_edit *edit, const void *what, size_t count) {
    return holm_begin_edit(edit->editor, count ? what : edit, edit->result, edit->error) &&
           holm_check_no_stroke(edit->editor, edit->error);
}

bool holm_fail_record(const record_edit *edit, uint64_t id, holm_error_code code,
                      const char *cause) {
    return FAIL(edit->error, code, "%s %" PRIu64 " %s", holm_record_types[edit->kind].noun, id,
                cause);
}

bool holm_list_record(record_edit *edit, const void *record) {
    const record_type *type = &holm_record_types[edit->kind];
    if (edit->records.count == type->most)
        return holm_fail_record(edit, ((const record_head *)record)->id, HOLM_ERROR_LIMIT,
                                "is one too many for a terrain");
    void *room = holm_insert(&edit->records, &edit->editor->terrain->heap, type->size,
                             edit->records.count, edit->error);
    return room && memcpy(room, record, type->size);
}

void holm_join_parts(record_edit *edit, size_t first, holm_rect reach) {
    for (size_t i = first; i < edit->records.count; i++) {
        record_head *head =
            (record_head *)((char *)edit->records.items + i * holm_record_types[edit->kind].size);
        head->reach = reach;
        head->parts_left = (uint32_t)(edit->records.count - i);
    }
}

static bool commit_records(const record_edit *edit, record_action action) {
    holm_terrain *terrain = edit->editor->terrain;
    const record_type *type = &holm_record_types[edit->kind];
    size_t count = edit->records.count, size = count * type->size;
    holm_sort_records(edit->records.items, count, type->size);
    if (!holm_read_list(terrain, edit->kind, edit->records.items, size, &(record_list){0}))
        return FAIL(edit->error, HOLM_ERROR_CONFLICT, "two of the %ss have the same id",
                    type->noun);
    delta_writer writer = {terrain, &terrain->heap, &edit->editor->delta, .error = edit->error};
    holm_begin_delta(
        &writer, DELTA_HAS_RECORDS,
        (const double[]){terrain->settings.height_step, terrain->settings.height_offset});
    byte_writer out = {holm_delta_room(&writer, 1 + 4 + 4 + size)};
    if (out.at) {
        put_uint(&out, edit->kind, 1);
        put_uint(&out, action == REMOVES_RECORDS ? count : 0, 4);
        put_uint(&out, action == ADDS_RECORDS ? count : 0, 4);
        put_bytes(&out, edit->records.items, size);
        end_writing(&writer, out);
    }
    return holm_end_delta(&writer) && holm_commit_delta(edit->editor, edit->result, edit->error);
}

bool holm_end_record_edit(record_edit *edit, bool is_listed, record_action action) {
    bool ok = is_listed && (!edit->records.count || commit_records(edit, action));
    holm_release_list(&edit->records, &edit->editor->terrain->heap);
    return ok;
}

static int compare_ids(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void holm_sort_ids(uint64_t *ids, size_t count) {
    qsort(ids, count, sizeof *ids, compare_ids);
}

/* The ids are sorted. */
static bool list_by_id(record_edit *edit, const uint64_t *ids, size_t count, bool *are_found) {
    const record_list *list = &edit->editor->terrain->lists[edit->kind];
    for (size_t at = 0; at < list->count; at++) {
        const uint64_t *id = find_id(ids, count, record_at(list, at)->id);
        if (id && !(are_found[id - ids] = holm_list_record(edit, record_at(list, at))))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!are_found[i] && (!i || ids[i] != ids[i - 1]))
            return FAIL(edit->error, HOLM_ERROR_ARGUMENT, "there is no %s %" PRIu64,
                        holm_record_types[edit->kind].noun, ids[i]);
    }
    return true;
}

bool holm_remove_records(record_edit *edit, const uint64_t *ids, size_t count) {
    if (!count)
        return true;
    holm_heap *heap = &edit->editor->terrain->heap;
    holm_list scratch = {0};
    uint64_t *sorted = holm_reserve(&scratch, heap, sizeof *ids + sizeof(bool), count, edit->error);
    if (sorted)
        holm_sort_ids(memcpy(sorted, ids, count * sizeof *ids), count);
    bool ok =
        sorted && list_by_id(edit, sorted, count, memset(sorted + count, 0, count * sizeof(bool)));
    holm_release_list(&scratch, heap);
    return holm_end_record_edit(edit, ok, REMOVES_RECORDS);
}
