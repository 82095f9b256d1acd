/* The deltas of past edits, oldest first, within a budget. */
#ifndef HOLM_HISTORY_H
#define HOLM_HISTORY_H

#include "base/list.h"

typedef struct past_edit {
    struct past_edit *older, *newer;
    size_t size;
    uint8_t delta[];
} past_edit;

typedef struct {
    past_edit *oldest;
    past_edit *done; /* the newest that is not undone */
    size_t undos, redos;
    uint64_t memory, budget;
} edit_history;

static inline past_edit *next_redo(const edit_history *history) {
    return history->done ? history->done->newer : history->oldest;
}

/* Drops what was undone, and as many of the oldest as the budget needs: all of them, and the new
 * one too, if that alone is too large. */
bool holm_remember(edit_history *history, holm_heap *heap, const holm_list *delta,
                   holm_error *error);

void holm_forget_all(edit_history *history, holm_heap *heap);

#endif
