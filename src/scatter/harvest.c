/* Removing and restoring objects. An id names its place, so neither needs the ground. */
#include "base/error.h"
#include "edit/editor.h"
#include "edit/objects.h"
#include "scatter/plan.h"
#include "terrain/removed.h"

#include <inttypes.h>

static bool locate_ids(const holm_terrain *terrain, const uint64_t *ids, size_t count,
                       bool is_removed, object_entry *entries, holm_error *error) {
    holm_scatter *scatter = holm_create_scatter(terrain, NULL, error);
    bool ok = scatter != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        named_site site;
        /* On endless terrain an id from other rules may well name a candidate, far away. */
        ok = (holm_find_site(scatter, ids[i], &site) &&
              (!is_removed || !is_endless(terrain) ||
               holm_find_object(scatter, ids[i], NULL, NULL) != HOLM_MISS)) ||
             FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain's own rules have no object %016" PRIx64,
                  ids[i]);
        if (ok)
            entries[i] = (object_entry){ids[i], site.column, site.row};
    }
    holm_destroy_scatter(scatter);
    return ok;
}

static bool mark(holm_editor *editor, const uint64_t *ids, size_t count, bool is_removed,
                 holm_edit_result *result, holm_error *error) {
    if (!holm_begin_edit(editor, count ? (const void *)ids : editor, result, error))
        return false;
    if (count > MAX_REMOVED_OBJECTS)
        return FAIL(error, HOLM_ERROR_LIMIT, "%zu objects is past the limit of %d", count,
                    MAX_REMOVED_OBJECTS);
    holm_heap *heap = &editor->terrain->heap;
    size_t size = (count + 1) * sizeof(object_entry);
    object_entry *entries = holm_allocate(heap, size, error);
    bool ok = entries && locate_ids(editor->terrain, ids, count, is_removed, entries, error) &&
              holm_mark_objects(editor, entries, count, is_removed, result, error);
    holm_release(heap, entries, size);
    return ok;
}

bool holm_remove_objects(holm_editor *editor, const uint64_t *ids, size_t count,
                         holm_edit_result *result, holm_error *error) {
    return mark(editor, ids, count, true, result, error);
}

bool holm_restore_objects(holm_editor *editor, const uint64_t *ids, size_t count,
                          holm_edit_result *result, holm_error *error) {
    return mark(editor, ids, count, false, result, error);
}
