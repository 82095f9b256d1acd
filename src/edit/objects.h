#ifndef HOLM_EDIT_OBJECTS_H
#define HOLM_EDIT_OBJECTS_H

#include "holm/edit.h"

/* An object is known by all three. */
typedef struct {
    uint64_t id;
    int32_t column, row; /* the grid's cell that it stands in */
} object_entry;

/* Removes or restores objects, as one edit. Those that are so already, and repeats, are passed
 * over; if that is all of them, nothing changes and the result has no delta. Not inside a stroke.
 */
bool holm_mark_objects(holm_editor *editor, const object_entry *entries, size_t count,
                       bool is_removed, holm_edit_result *result, holm_error *error);

#endif
