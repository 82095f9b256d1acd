/* A script's entries for scattered objects. */
#include "holm/scatter.h"
#include "script.h"

#include <stdlib.h>
#include <string.h>

enum { ID_DIGITS = 16 };

/* Ids are text, since JSON's numbers cannot hold them. */
static void get_ids(json_reader *entry, const json_t *list, uint64_t *ids) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        if (text && strspn(text, "0123456789abcdefABCDEF") == ID_DIGITS && !text[ID_DIGITS])
            ids[i] = strtoull(text, NULL, 16);
        else
            holm_fail_json(
                entry, "id %zu must be %d hexadecimal digits in quotes, as holm scatter prints it",
                i + 1, ID_DIGITS);
    }
}

bool holm_run_objects_entry(script_run *run, json_reader *entry, bool is_harvest,
                            holm_edit_result *result) {
    const json_t *list = holm_get_list(entry, "ids", REQUIRED);
    size_t count = json_array_size(list), size = (count + 1) * sizeof(uint64_t);
    uint64_t *ids = holm_end_object(entry) ? holm_allocate(&run->heap, size, entry->error) : NULL;
    if (!ids)
        return false;
    get_ids(entry, list, ids);
    bool ok = !entry->failed && (is_harvest ? holm_remove_objects : holm_restore_objects)(
                                    run->editor, ids, count, result, entry->error);
    holm_release(&run->heap, ids, size);
    return ok;
}
