#include "edit/history.h"

#include <string.h>

static uint64_t cost_of(size_t delta_size) {
    return heap_cost(sizeof(past_edit) + (uint64_t)delta_size);
}

static void forget(edit_history *history, holm_heap *heap, past_edit *edit) {
    *(edit->older ? &edit->older->newer : &history->oldest) = edit->newer;
    if (edit->newer)
        edit->newer->older = edit->older;
    if (edit == history->done)
        history->done = edit->older;
    history->memory -= cost_of(edit->size);
    holm_release(heap, edit, cost_of(edit->size));
}

static void forget_redos(edit_history *history, holm_heap *heap) {
    for (; history->redos; history->redos--)
        forget(history, heap, next_redo(history));
}

void holm_forget_all(edit_history *history, holm_heap *heap) {
    while (history->oldest)
        forget(history, heap, history->oldest);
    history->undos = history->redos = 0;
}

bool holm_remember(edit_history *history, holm_heap *heap, const holm_list *delta,
                   holm_error *error) {
    uint64_t cost = cost_of(delta->count);
    if (cost > history->budget) {
        holm_forget_all(history, heap);
        return true;
    }
    past_edit *edit = holm_allocate(heap, cost, error);
    if (!edit)
        return false;
    forget_redos(history, heap);
    for (; history->memory > history->budget - cost; history->undos--)
        forget(history, heap, history->oldest);
    *edit = (past_edit){history->done, NULL, delta->count};
    memcpy(edit->delta, delta->items, delta->count);
    *(history->done ? &history->done->newer : &history->oldest) = edit;
    history->done = edit;
    history->undos++;
    history->memory += cost;
    return true;
}
