/* Ranges of a file, fetched on threads of their own, so that whoever wants one need not wait. Any
 * thread may call these. */
#ifndef HOLM_PREFETCH_H
#define HOLM_PREFETCH_H

#include "base/heap.h"

#include <pthread.h>
#include <stdatomic.h>

/* An update looks at a range for each of its threads, and at a few that are still on the way. */
enum { FETCHERS = 4, MOST_FETCHES = HOLM_MAX_THREADS + 16 };

/* Called on the thread of that index, which is below FETCHERS. */
typedef bool holm_range_fetcher(void *context, int thread, uint64_t offset, void *buffer,
                                size_t size, holm_error *error);

typedef enum { FETCH_FREE, FETCH_QUEUED, FETCH_RUNNING, FETCH_DONE, FETCH_FAILED } holm_fetch_state;

typedef struct {
    holm_fetch_state state;
    uint64_t offset;
    size_t size;
    void *bytes;
    uint64_t first_asked, last_asked; /* counted in calls of holm_is_fetched */
    bool is_promised;                 /* it has been called ready */
    holm_error failure;
} holm_fetch;

typedef struct {
    holm_range_fetcher *fetch;
    void *context;
    holm_heap heap;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t threads[FETCHERS];
    int started, numbered; /* threads, and those that know their index */
    atomic_bool is_ending; /* a fetcher should give up */
    uint64_t asked;
    holm_fetch fetches[MOST_FETCHES];
} holm_prefetcher;

/* Threads start when they are first needed. */
void holm_begin_prefetch(holm_prefetcher *ahead, holm_range_fetcher *fetch, void *context,
                         holm_heap heap);
void holm_end_prefetch(holm_prefetcher *ahead);

/* As holm_reader.is_ready. */
bool holm_is_fetched(holm_prefetcher *ahead, uint64_t offset, size_t size);

/* Fills the buffer as far as ranges that were asked for reach, one after the other, and shrinks
 * `*size` to that. False if one of them failed. */
bool holm_take_fetched(holm_prefetcher *ahead, uint64_t offset, void *buffer, size_t *size,
                       holm_error *error);

#endif
