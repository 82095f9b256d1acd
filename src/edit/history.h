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

/* Two steps, of which the second cannot fail. It drops what was undone, and as many of the oldest
 * as it must: all of them if the new one alone is too large, and its copy is NULL. History takes no
 * more than its budget, or than half of the room that the memory limit leaves. */
bool holm_copy_edit(const edit_history *history, holm_heap *heap, const holm_list *delta,
                    past_edit **copy, holm_error *error);
void holm_remember(edit_history *history, holm_heap *heap, past_edit *copy);

/* For a copy that is not wanted after all. Accepts NULL. */
void holm_release_edit(holm_heap *heap, past_edit *copy);

void holm_forget_all(edit_history *history, holm_heap *heap);

#endif
