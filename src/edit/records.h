/* Edits of the lists of records. Each is written as a delta, which is then applied. */
#ifndef HOLM_EDIT_RECORDS_H
#define HOLM_EDIT_RECORDS_H

#include "edit/editor.h"
#include "terrain/lists.h"

typedef struct {
    holm_editor *editor;
    record_kind kind;
    holm_list records; /* that it adds or removes, in any order */
    holm_edit_result *result;
    holm_error *error;
} record_edit;

/* `what` is the caller's array of `count`. */
bool holm_begin_record_edit(const record_edit *edit, const void *what, size_t count);

/* Copies one to the end. */
bool holm_list_record(record_edit *edit, const void *record);

/* Makes one thing of the records from `first` on. */
void holm_join_parts(record_edit *edit, size_t first, holm_rect reach);

/* `cause` follows the thing's name. */
bool holm_fail_record(const record_edit *edit, uint64_t id, holm_error_code code,
                      const char *cause);

typedef enum { ADDS_RECORDS, REMOVES_RECORDS } record_action;

/* Commits if listing went well, and releases the records either way. */
bool holm_end_record_edit(record_edit *edit, bool is_listed, record_action action);

/* All of an edit that has begun. Refuses an id that is not there. */
bool holm_remove_records(record_edit *edit, const uint64_t *ids, size_t count);

/* Sorts ids for find_id. */
void holm_sort_ids(uint64_t *ids, size_t count);

/* The first that is equal, or NULL. */
static inline const uint64_t *find_id(const uint64_t *ids, size_t count, uint64_t id) {
    if (!count || id < ids[0] || id > ids[count - 1])
        return NULL;
    while (count > 1) {
        size_t half = count / 2;
        ids += ids[half - 1] < id ? half : 0;
        count -= half;
    }
    return *ids == id ? ids : NULL;
}

#endif
