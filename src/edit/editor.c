/* Transactions: single edits, strokes, undo and redo. */
#include "edit/editor.h"

#include "base/error.h"
#include "edit/delta.h"
#include "stream/cache.h"
#include "terrain/changes.h"

static const uint64_t DEFAULT_UNDO_BUDGET = 64 << 20;
static const double DEFAULT_HELD_CELLS = 1.5;

holm_editor *holm_create_editor(holm_terrain *terrain, const holm_editor_def *def,
                                holm_error *error) {
    holm_editor_def given = def ? *def : (holm_editor_def){0};
    if (!terrain || !(given.lowest <= given.highest) ||
        !(given.held_radius >= 0 && isfinite(given.held_radius))) {
        holm_set_error(
            error, HOLM_ERROR_ARGUMENT,
            "the terrain is NULL, lowest is above highest, or held_radius is not 0 or more");
        return NULL;
    }
    if (given.held_radius == 0)
        given.held_radius = DEFAULT_HELD_CELLS *
                            max_double(terrain->settings.spacing_x, terrain->settings.spacing_z);
    if (given.lowest == 0 && given.highest == 0) {
        given.lowest = -INFINITY;
        given.highest = INFINITY;
    }
    holm_editor *editor = holm_allocate(&terrain->heap, sizeof *editor, error);
    if (editor)
        *editor = (holm_editor){terrain, given, .draft = {terrain, .editor = editor},
                                .stroke.before = {terrain, .editor = editor},
                                .history.budget =
                                    given.undo_budget ? given.undo_budget : DEFAULT_UNDO_BUDGET};
    return editor;
}

static size_t remainders_size(const holm_patch *patch) {
    return 2 * area_of(patch_samples(patch)) * sizeof(int16_t);
}

static remainder_plane *remainders_at(const holm_editor *editor, size_t index) {
    return (remainder_plane *)editor->stroke.remainders.items + index;
}

static void close_stroke(holm_editor *editor) {
    holm_heap *heap = &editor->terrain->heap;
    for (size_t i = 0; i < editor->stroke.remainders.count; i++)
        holm_release(heap, remainders_at(editor, i)->kept,
                     remainders_size(remainders_at(editor, i)->patch));
    holm_release_list(&editor->stroke.remainders, heap);
    for (size_t i = 0; i < editor->stroke.before.patches.count; i++)
        notes_of(editor->terrain, drafted(&editor->stroke.before, i)->patch)->holder = NULL;
    holm_release_draft(&editor->stroke.before);
    editor->stroke = (edit_stroke){.before = editor->stroke.before};
    trim_cache(editor->terrain);
}

void holm_destroy_editor(holm_editor *editor) {
    if (!editor)
        return;
    holm_heap *heap = &editor->terrain->heap;
    close_stroke(editor);
    holm_forget_all(&editor->history, heap);
    holm_release_list(&editor->delta, heap);
    holm_release_list(&editor->scratch, heap);
    holm_release(heap, editor, sizeof *editor);
}

bool holm_begin_edit(holm_editor *editor, const void *what, holm_edit_result *result,
                     holm_error *error) {
    enum { LARGEST_IDLE_DELTA = 1 << 20 };
    if (result)
        *result = (holm_edit_result){0};
    if (editor && editor->delta.capacity > LARGEST_IDLE_DELTA)
        holm_release_list(&editor->delta, &editor->terrain->heap);
    return (editor && what) || FAIL(error, HOLM_ERROR_ARGUMENT, "the editor or the edit is NULL");
}

bool holm_check_no_stroke(const holm_editor *editor, holm_error *error) {
    return !editor->stroke.is_open ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "a stroke is open; end it or cancel it first");
}

static remainder_plane *find_remainders(holm_editor *editor, const holm_patch *patch,
                                        plane_kind plane, holm_error *error) {
    holm_list *list = &editor->stroke.remainders;
    for (size_t i = list->count; i--;) {
        if (remainders_at(editor, i)->patch == patch && remainders_at(editor, i)->plane == plane)
            return remainders_at(editor, i);
    }
    holm_heap *heap = &editor->terrain->heap;
    remainder_plane *added = holm_reserve(list, heap, sizeof *added, 1, error);
    int16_t *memory = added ? holm_allocate(heap, remainders_size(patch), error) : NULL;
    if (!memory)
        return NULL;
    memset(memory, 0, remainders_size(patch) / 2);
    *added = (remainder_plane){patch, plane, {0}, memory, memory + area_of(patch_samples(patch))};
    list->count++;
    return added;
}

bool holm_prepare_patch(holm_editor *editor, holm_patch *patch, plane_kind plane,
                        remainder_plane **remainders, holm_error *error) {
    if (remainders)
        *remainders = NULL;
    if (!editor->stroke.is_open)
        return holm_require_loaded(patch, error);
    return holm_keep_patch(&editor->stroke.before, patch, error) &&
           (!remainders || (*remainders = find_remainders(editor, patch, plane, error)) != NULL);
}

static void settle_remainders(const holm_editor *editor, bool is_committed) {
    for (size_t i = 0; i < editor->stroke.remainders.count; i++) {
        remainder_plane *each = remainders_at(editor, i);
        holm_rect all = patch_samples(each->patch);
        if (is_committed)
            holm_copy_rect(each->staged, sizeof *each->kept, each->kept, all, each->next, all);
        each->staged = (holm_rect){0};
    }
}

/* Of a draft that has been swapped in. */
static bool record(holm_editor *editor, const holm_draft *draft, holm_error *error) {
    holm_heap *heap = &editor->terrain->heap;
    past_edit *copy;
    if (!holm_write_delta(draft, &editor->delta, error) ||
        (editor->delta.count &&
         !holm_copy_edit(&editor->history, heap, &editor->delta, &copy, error)))
        return false;
    if (editor->delta.count)
        holm_remember(&editor->history, heap, copy);
    return true;
}

static void report(const holm_editor *editor, holm_change change, bool is_clamped, bool has_delta,
                   holm_edit_result *result) {
    has_delta &= editor->delta.count > 0;
    if (result)
        *result = (holm_edit_result){change, is_clamped, 0, has_delta ? editor->delta.items : NULL,
                                     has_delta ? editor->delta.count : 0};
}

bool holm_commit_edit(holm_editor *editor, bool is_staged, holm_edit_result *result,
                      holm_error *error) {
    bool ok = is_staged, is_alone = !editor->stroke.is_open;
    if (ok) {
        holm_swap_draft(&editor->draft);
        if (is_alone && !(ok = record(editor, &editor->draft, error)))
            holm_swap_draft(&editor->draft);
    }
    if (ok) {
        report(editor, holm_publish_draft(&editor->draft, false), editor->is_clamped, is_alone,
               result);
        editor->stroke.is_clamped |= editor->is_clamped && !is_alone;
    }
    settle_remainders(editor, ok);
    holm_release_draft(&editor->draft);
    editor->is_clamped = false;
    trim_cache(editor->terrain);
    return ok;
}

bool holm_commit_delta(holm_editor *editor, holm_edit_result *result, holm_error *error) {
    holm_terrain *terrain = editor->terrain;
    past_edit *copy;
    holm_change change;
    if (!holm_copy_edit(&editor->history, &terrain->heap, &editor->delta, &copy, error) ||
        !holm_apply_delta(terrain, editor->delta.items, editor->delta.count, &change, error)) {
        holm_release_edit(&terrain->heap, copy);
        return false;
    }
    holm_remember(&editor->history, &terrain->heap, copy);
    report(editor, change, false, true, result);
    return true;
}

bool holm_begin_stroke(holm_editor *editor, holm_error *error) {
    if (!holm_begin_edit(editor, editor, NULL, error) || !holm_check_no_stroke(editor, error))
        return false;
    editor->stroke.is_open = true;
    editor->stroke.revision = editor->terrain->revision;
    return true;
}

/* Nobody else has changed its patches, so their logs say where it went. */
static holm_change measure_stroke(const holm_editor *editor) {
    holm_change all = {0};
    for (size_t i = 0; i < editor->stroke.before.patches.count; i++) {
        patch_draft *item = drafted(&editor->stroke.before, i);
        holm_change change = holm_patch_change_since(editor->terrain, item->patch,
                                                     editor->stroke.revision, FOR_DELTAS);
        for (plane_kind plane = 0; plane < PLANES; plane++) {
            if (!is_changed(item, plane))
                continue;
            item->rects[plane] = plane_under(editor->terrain, item->patch, plane, change.cells);
            all = merge_changes(
                all, (holm_change){from_grid(editor->terrain, change.cells), 1u << plane});
        }
    }
    return all;
}

bool holm_end_stroke(holm_editor *editor, holm_edit_result *result, holm_error *error) {
    if (!holm_begin_edit(editor, editor, result, error))
        return false;
    holm_change change = measure_stroke(editor);
    if (!record(editor, &editor->stroke.before, error))
        return false;
    report(editor, change, editor->stroke.is_clamped, true, result);
    close_stroke(editor);
    return true;
}

bool holm_cancel_stroke(holm_editor *editor, holm_edit_result *result, holm_error *error) {
    if (!holm_begin_edit(editor, editor, result, error))
        return false;
    holm_draft *before = &editor->stroke.before;
    measure_stroke(editor);
    holm_swap_draft(before);
    report(editor, holm_publish_draft(before, false), false, false, result);
    close_stroke(editor);
    return true;
}

static bool replay(holm_editor *editor, bool is_undo, holm_edit_result *result, holm_error *error) {
    if (!holm_begin_edit(editor, editor, result, error) || !holm_check_no_stroke(editor, error))
        return false;
    edit_history *history = &editor->history;
    past_edit *edit = is_undo ? history->done : next_redo(history);
    if (!edit)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "there is nothing to %s",
                    is_undo ? "undo" : "redo");
    editor->delta.count = 0;
    uint8_t *delta = holm_reserve(&editor->delta, &editor->terrain->heap, 1, edit->size, error);
    if (!delta)
        return false;
    memcpy(delta, edit->delta, editor->delta.count = edit->size);
    if (is_undo)
        holm_reverse_delta(editor->terrain, delta, edit->size);
    holm_change change;
    if (!holm_apply_delta(editor->terrain, delta, edit->size, &change, error))
        return false;
    history->done = is_undo ? edit->older : edit;
    --*(is_undo ? &history->undos : &history->redos);
    ++*(is_undo ? &history->redos : &history->undos);
    report(editor, change, false, true, result);
    return true;
}

bool holm_undo(holm_editor *editor, holm_edit_result *result, holm_error *error) {
    return replay(editor, true, result, error);
}

bool holm_redo(holm_editor *editor, holm_edit_result *result, holm_error *error) {
    return replay(editor, false, result, error);
}

holm_history holm_describe_history(const holm_editor *editor) {
    const edit_history *history = &editor->history;
    return (holm_history){history->undos, history->redos, history->memory, editor->stroke.is_open};
}

void holm_clear_history(holm_editor *editor) {
    holm_forget_all(&editor->history, &editor->terrain->heap);
}
