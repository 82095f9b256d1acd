#include "edit/history.h"

#include <string.h>

static uint64_t cost_of(size_t delta_size) {
    return heap_cost(sizeof(past_edit) + (uint64_t)delta_size);
}

void holm_release_edit(holm_heap *heap, past_edit *copy) {
    if (copy)
        holm_release(heap, copy, cost_of(copy->size));
}

static void forget(edit_history *history, holm_heap *heap, past_edit *edit) {
    *(edit->older ? &edit->older->newer : &history->oldest) = edit->newer;
    if (edit->newer)
        edit->newer->older = edit->older;
    if (edit == history->done)
        history->done = edit->older;
    history->memory -= cost_of(edit->size);
    holm_release_edit(heap, edit);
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

static uint64_t allowance(const edit_history *history, const holm_heap *heap) {
    uint64_t half_room = history->memory / 2 + (heap->limit - heap->used) / 2;
    return half_room < history->budget ? half_room : history->budget;
}

bool holm_copy_edit(const edit_history *history, holm_heap *heap, const holm_list *delta,
                    past_edit **copy, holm_error *error) {
    uint64_t cost = cost_of(delta->count);
    *copy = NULL;
    if (cost > allowance(history, heap))
        return true;
    if (!(*copy = holm_allocate(heap, cost, error)))
        return false;
    **copy = (past_edit){NULL, NULL, delta->count};
    memcpy((*copy)->delta, delta->items, delta->count);
    return true;
}

void holm_remember(edit_history *history, holm_heap *heap, past_edit *copy) {
    if (!copy) {
        holm_forget_all(history, heap);
        return;
    }
    forget_redos(history, heap);
    history->memory += cost_of(copy->size);
    for (; history->undos && history->memory > allowance(history, heap); history->undos--)
        forget(history, heap, history->oldest);
    copy->older = history->done;
    *(history->done ? &history->done->newer : &history->oldest) = copy;
    history->done = copy;
    history->undos++;
}
