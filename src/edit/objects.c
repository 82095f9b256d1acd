/* Removing scattered objects, and restoring them. */
#include "edit/objects.h"

#include "edit/records.h"

static void drop_repeats(holm_list *list) {
    record_head *records = list->items;
    holm_sort_records(records, list->count, sizeof *records);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (!kept || holm_compare_records(&records[kept - 1], &records[i]))
            records[kept++] = records[i];
    }
    list->count = kept;
}

bool holm_mark_objects(holm_editor *editor, const object_entry *entries, size_t count,
                       bool is_removed, holm_edit_result *result, holm_error *error) {
    record_edit edit = {editor, REMOVED_RECORDS, {0}, result, error};
    if (!holm_begin_record_edit(&edit, entries, count))
        return false;
    const holm_terrain *terrain = editor->terrain;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        record_head record = {entries[i].id, {entries[i].column, entries[i].row, 1, 1}, 0, 1};
        if (!holds(all_cells(terrain), entries[i].column, entries[i].row))
            ok = holm_fail_record(&edit, record.id, HOLM_ERROR_ARGUMENT, "is off the terrain");
        else if (is_removed == !holm_find_record(&terrain->lists[REMOVED_RECORDS], &record))
            ok = holm_list_record(&edit, &record);
    }
    drop_repeats(&edit.records);
    return holm_end_record_edit(&edit, ok, is_removed ? ADDS_RECORDS : REMOVES_RECORDS);
}
