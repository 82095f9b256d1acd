/* Cells that wait to be expanded, in a ring of buckets by their bound: the least that a path
 * through them can cost. A bucket is a stack and is not sorted, so a cell may be expanded before
 * its best way in is found, and then again; and among equal paths the search runs straight to the
 * goal. */
#ifndef HOLM_NAV_QUEUE_H
#define HOLM_NAV_QUEUE_H

#include "base/list.h"

#include <string.h>

enum { BUCKETS = 4096, BUCKET_WORDS = BUCKETS / 64, NO_ENTRY = -1 };

typedef struct {
    uint64_t bound, mark;
    uint32_t node;
    int next; /* in its bucket, or among the spare */
} queue_entry;

typedef struct {
    holm_list entries;
    int spare;
    int shift;       /* log₂ of a bucket's width */
    uint64_t bucket; /* none before it has entries */
    size_t waiting;
    uint64_t filled[BUCKET_WORDS];
    int tops[BUCKETS];
} bucket_queue;

static inline void clear_queue(bucket_queue *queue) {
    memset(queue->filled, 0, sizeof queue->filled);
    memset(queue->tops, 0xff, sizeof queue->tops);
    queue->entries.count = queue->waiting = 0;
    queue->bucket = 0;
    queue->spare = NO_ENTRY;
}

/* What lies beyond the ring waits in its last bucket, and is filed again from there. */
HOT_INLINE void file_entry(bucket_queue *queue, int index) {
    queue_entry *entry = (queue_entry *)queue->entries.items + index;
    uint64_t ahead = (entry->bound >> queue->shift) - queue->bucket;
    size_t slot = (size_t)((queue->bucket + (ahead < BUCKETS ? ahead : BUCKETS - 1)) % BUCKETS);
    entry->next = queue->tops[slot];
    queue->tops[slot] = index;
    queue->filled[slot / 64] |= UINT64_C(1) << slot % 64;
}

/* The list has room, and the bound is not before the present bucket. */
HOT_INLINE void enqueue(bucket_queue *queue, uint64_t bound, uint64_t mark, uint32_t node) {
    queue_entry *entries = queue->entries.items;
    int index = queue->spare;
    if (index == NO_ENTRY)
        index = (int)queue->entries.count++;
    else
        queue->spare = entries[index].next;
    entries[index] = (queue_entry){bound, mark, node, NO_ENTRY};
    queue->waiting++;
    file_entry(queue, index);
}

/* Moves on to the first bucket that has entries, of which there are some. */
HOT_INLINE void skip_empty_buckets(bucket_queue *queue) {
    for (;;) {
        size_t slot = (size_t)(queue->bucket % BUCKETS);
        if (queue->tops[slot] != NO_ENTRY)
            return;
        uint64_t ahead = (queue->filled[slot / 64] &= ~(UINT64_C(1) << slot % 64)) >> slot % 64;
        queue->bucket += ahead ? (size_t)lowest_bit(ahead) : 64 - slot % 64;
    }
}

/* Takes the top of the present bucket. False if that belonged in a later one. */
HOT_INLINE bool dequeue(bucket_queue *queue, queue_entry *taken) {
    int *top = &queue->tops[queue->bucket % BUCKETS], index = *top;
    queue_entry *entry = (queue_entry *)queue->entries.items + index;
    *taken = *entry;
    *top = entry->next;
    if (entry->bound >> queue->shift != queue->bucket) {
        file_entry(queue, index);
        return false;
    }
    entry->next = queue->spare;
    queue->spare = index;
    queue->waiting--;
    return true;
}

/* No bound that waits is lower. */
HOT_INLINE uint64_t queue_floor(const bucket_queue *queue) {
    return queue->waiting ? queue->bucket << queue->shift : UINT64_MAX;
}

#endif
