/* Goes through a script's entries. */
#include "script.h"

#include "base/maths.h"
#include "whole_file.h"

#include <string.h>

/* The brushes come first, in their own order. */
static const char OPS[] = "raise|lower|smooth|flatten|set|noise|stamp|paint|hole|fill|"
                          "press|road|river|cell|stroke|zone|remove_zone|obstacle|remove_obstacle|"
                          "harvest|restore|rerange|delta|undo|redo";
enum {
    PRESS = HOLM_FILL_HOLES + 1,
    ROAD,
    RIVER,
    CELL,
    STROKE,
    ZONE,
    REMOVE_ZONE,
    OBSTACLE,
    REMOVE_OBSTACLE,
    HARVEST,
    RESTORE,
    RERANGE,
    DELTA,
    UNDO,
    REDO
};

/* The editor's history has no step for an entry that changed nothing, nor for a delta. */
typedef struct {
    size_t entry; /* from 1 */
    bool has_step, is_delta;
} undo_slot;

bool holm_get_path(const script_run *run, json_reader *entry, const char *name,
                   char path[PATH_CAPACITY]) {
    const char *given = holm_get_text(entry, name, REQUIRED), *slash = strrchr(run->path, '/');
    int folder = given && given[0] != '/' && slash ? (int)(slash + 1 - run->path) : 0;
    if (given && snprintf(path, PATH_CAPACITY, "%.*s%s", folder, run->path, given) >= PATH_CAPACITY)
        holm_fail_json(entry, "\"%s\" is too long a path", name);
    return !entry->failed;
}

static bool apply_delta(script_run *run, json_reader *entry, holm_edit_result *result) {
    char path[PATH_CAPACITY];
    if (!holm_get_path(run, entry, "file", path) || !holm_end_object(entry))
        return false;
    holm_list bytes = {0};
    bool ok =
        holm_read_whole_file(path, &run->heap, &bytes, entry->error) &&
        holm_apply_delta(run->terrain, bytes.items, bytes.count, &result->change, entry->error);
    holm_release_list(&bytes, &run->heap);
    if (!ok)
        holm_name_file(entry->error, path);
    return ok;
}

static bool run_entry(script_run *run, json_t *list, size_t index, bool is_in_stroke,
                      holm_edit_result *result, holm_error *error);

static bool run_stroke(script_run *run, json_reader *entry, holm_edit_result *result) {
    json_t *edits = holm_get_list(entry, "edits", REQUIRED);
    bool ok = holm_end_object(entry) && holm_begin_stroke(run->editor, entry->error);
    for (size_t i = 0; ok && i < json_array_size(edits); i++)
        ok = run_entry(run, edits, i, true, result, entry->error);
    return ok && holm_end_stroke(run->editor, result, entry->error);
}

static bool replay_slot(script_run *run, bool is_undo, holm_edit_result *result,
                        holm_error *error) {
    if (run->slots_done == (is_undo ? 0 : run->slots.count))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "there is nothing to %s",
                    is_undo ? "undo" : "redo");
    size_t index = is_undo ? --run->slots_done : run->slots_done++;
    const undo_slot *slot = (undo_slot *)run->slots.items + index;
    if (slot->is_delta)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "entry %zu is a delta, which cannot be undone",
                    slot->entry);
    return !slot->has_step || (is_undo ? holm_undo : holm_redo)(run->editor, result, error);
}

static bool add_slot(script_run *run, undo_slot slot, holm_error *error) {
    run->slots.count = run->slots_done;
    undo_slot *added = holm_insert(&run->slots, &run->heap, sizeof slot, run->slots_done++, error);
    if (added)
        *added = slot;
    return added != NULL;
}

static bool run_op(script_run *run, json_reader *entry, int op, holm_edit_result *result) {
    double range[2];
    switch (op) {
    case PRESS:
        return holm_run_press_entry(run, entry, result);
    case ROAD:
    case RIVER:
        return holm_run_road_entry(run, entry, op == ROAD ? HOLM_GRADED : HOLM_CARVED, result);
    case CELL:
        return holm_run_cell_entry(run, entry, result);
    case STROKE:
        return run_stroke(run, entry, result);
    case ZONE:
        return holm_run_zone_entry(run, entry, result);
    case OBSTACLE:
        return holm_run_obstacle_entry(run, entry, result);
    case REMOVE_ZONE:
    case REMOVE_OBSTACLE:
        return holm_run_removal_entry(run, entry, op == REMOVE_ZONE, result);
    case HARVEST:
    case RESTORE:
        return holm_run_objects_entry(run, entry, op == HARVEST, result);
    case RERANGE:
        return holm_get_numbers(entry, "range", REQUIRED, 2, range) && holm_end_object(entry) &&
               holm_rerange(run->editor, range[0], range[1], result, entry->error);
    case DELTA:
        return apply_delta(run, entry, result);
    case UNDO:
    case REDO:
        return holm_end_object(entry) && replay_slot(run, op == UNDO, result, entry->error);
    default:
        return holm_run_brush_entry(run, entry, (holm_brush_kind)op, result);
    }
}

static bool run_entry(script_run *run, json_t *list, size_t index, bool is_in_stroke,
                      holm_edit_result *result, holm_error *error) {
    json_reader entry = holm_read_object(json_array_get(list, index), error);
    int op = holm_get_choice(&entry, "op", REQUIRED, OPS, -1);
    if (is_in_stroke && op >= STROKE)
        holm_fail_json(&entry, "a stroke holds only brushes, roads and cells");
    *result = (holm_edit_result){0};
    size_t undos = holm_describe_history(run->editor).undos;
    if (!entry.failed && run_op(run, &entry, op, result)) {
        undo_slot slot = {index + 1, holm_describe_history(run->editor).undos > undos, op == DELTA};
        return is_in_stroke || op >= UNDO || add_slot(run, slot, error);
    }
    const char *noun = is_in_stroke ? "edit" : "entry";
    if (op < 0)
        return holm_name_place(error, "%s %zu", noun, index + 1);
    return holm_name_place(error, "%s %zu (%s)", noun, index + 1,
                           json_string_value(json_object_get(entry.object, "op")));
}

static void add_to_report(holm_script_report *report, const holm_edit_result *result) {
    report->entries++;
    if (result->is_clamped && !report->clamped++)
        report->first_clamped = report->entries;
    if (!result->change.changed && !report->idle++)
        report->first_idle = report->entries;
    report->rounding += result->rounding;
}

static bool run_list(script_run *run, json_t *list, const holm_progress *progress,
                     holm_script_report *report, holm_error *error) {
    if (!json_is_array(list))
        return FAIL(error, HOLM_ERROR_FORMAT, "a script is a list of entries, in brackets");
    /* An undo in a script must never find that its edit was forgotten. */
    run->editor =
        holm_create_editor(run->terrain, &(holm_editor_def){.undo_budget = UINT64_MAX}, error);
    size_t count = json_array_size(list), last_undo = 0;
    for (size_t i = 0; i < count; i++) {
        const char *op = json_string_value(json_object_get(json_array_get(list, i), "op"));
        last_undo = op && (!strcmp(op, "undo") || !strcmp(op, "redo")) ? i : last_undo;
    }
    bool ok = run->editor != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        holm_edit_result result;
        ok = run_entry(run, list, i, false, &result, error) &&
             holm_report_progress(progress, (double)(i + 1) / (double)count, error);
        add_to_report(report, &result);
        if (i >= last_undo)
            holm_clear_history(run->editor);
    }
    holm_destroy_editor(run->editor);
    return ok;
}

holm_terrain *holm_run_script(const holm_terrain *terrain, const char *path,
                              const holm_script_def *def, holm_script_report *report,
                              holm_error *error) {
    const holm_script_def given = def ? *def : (holm_script_def){0};
    script_run run = {.path = path};
    if (!(path || FAIL(error, HOLM_ERROR_ARGUMENT, "the path is NULL")) ||
        !holm_heap_init(&run.heap, &given.host, error) ||
        !(run.terrain = holm_snapshot(terrain, error)))
        return NULL;
    json_t *list = holm_load_json(path, &run.heap, error);
    holm_script_report counted = {0};
    bool ok = list && run_list(&run, list, &given.progress, &counted, error);
    json_decref(list);
    holm_release_list(&run.slots, &run.heap);
    holm_release_list(&run.points, &run.heap);
    holm_release_list(&run.stamp_pixels, &run.heap);
    if (!ok) {
        holm_name_file(error, path);
        holm_destroy(run.terrain);
        return NULL;
    }
    if (report)
        *report = counted;
    return run.terrain;
}
