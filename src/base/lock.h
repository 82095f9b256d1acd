/* A mutex. Where there are no threads it does nothing. */
#ifndef HOLM_LOCK_H
#define HOLM_LOCK_H

#include "base/heap.h"

typedef struct holm_lock holm_lock;

holm_lock *holm_create_lock(holm_heap *heap, holm_error *error);

/* Accepts NULL. */
void holm_destroy_lock(holm_lock *lock, holm_heap *heap);

void holm_take_lock(holm_lock *lock);
void holm_drop_lock(holm_lock *lock);

#endif
