#include "prefetch.h"

#include <string.h>

static holm_fetch *first_queued(holm_prefetcher *ahead) {
    holm_fetch *first = NULL;
    for (holm_fetch *each = ahead->fetches; each < ahead->fetches + MOST_FETCHES; each++) {
        if (each->state == FETCH_QUEUED && (!first || each->first_asked < first->first_asked))
            first = each;
    }
    return first;
}

/* Nothing else touches a fetch while it is running. */
static void *run_fetcher(void *context) {
    holm_prefetcher *ahead = context;
    pthread_mutex_lock(&ahead->lock);
    int thread = ahead->numbered++;
    while (!ahead->is_ending) {
        holm_fetch *fetch = first_queued(ahead);
        if (!fetch) {
            pthread_cond_wait(&ahead->changed, &ahead->lock);
            continue;
        }
        fetch->state = FETCH_RUNNING;
        pthread_mutex_unlock(&ahead->lock);
        bool ok = ahead->fetch(ahead->context, thread, fetch->offset, fetch->bytes, fetch->size,
                               &fetch->failure);
        pthread_mutex_lock(&ahead->lock);
        fetch->state = ok ? FETCH_DONE : FETCH_FAILED;
        pthread_cond_broadcast(&ahead->changed);
    }
    pthread_mutex_unlock(&ahead->lock);
    return NULL;
}

static void forget(holm_prefetcher *ahead, holm_fetch *fetch) {
    if (fetch->state != FETCH_FREE)
        holm_release(&ahead->heap, fetch->bytes, fetch->size);
    fetch->state = FETCH_FREE;
}

void holm_begin_prefetch(holm_prefetcher *ahead, holm_range_fetcher *fetch, void *context,
                         holm_heap heap) {
    *ahead = (holm_prefetcher){fetch, context, heap, PTHREAD_MUTEX_INITIALIZER,
                               .changed = PTHREAD_COND_INITIALIZER};
}

void holm_end_prefetch(holm_prefetcher *ahead) {
    pthread_mutex_lock(&ahead->lock);
    ahead->is_ending = true;
    pthread_cond_broadcast(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    for (int i = 0; i < ahead->started; i++)
        pthread_join(ahead->threads[i], NULL);
    for (int i = 0; i < MOST_FETCHES; i++)
        forget(ahead, &ahead->fetches[i]);
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
}

static holm_fetch *fetch_at(holm_prefetcher *ahead, uint64_t offset) {
    for (holm_fetch *each = ahead->fetches; each < ahead->fetches + MOST_FETCHES; each++) {
        if (each->state != FETCH_FREE && each->offset == offset)
            return each;
    }
    return NULL;
}

/* What is no longer asked for is dropped, soon enough that a place is always free. */
static holm_fetch *free_place(holm_prefetcher *ahead) {
    holm_fetch *place = NULL;
    for (holm_fetch *each = ahead->fetches; each < ahead->fetches + MOST_FETCHES; each++) {
        if (each->state != FETCH_RUNNING &&
            ahead->asked - each->last_asked >= MOST_FETCHES - FETCHERS)
            forget(ahead, each);
        place = each->state == FETCH_FREE ? each : place;
    }
    return place;
}

static holm_fetch *queue_fetch(holm_prefetcher *ahead, uint64_t offset, size_t size) {
    if (ahead->started < FETCHERS)
        ahead->started +=
            !pthread_create(&ahead->threads[ahead->started], NULL, run_fetcher, ahead);
    holm_fetch *fetch = ahead->started ? free_place(ahead) : NULL;
    void *bytes = fetch ? holm_allocate(&ahead->heap, size, NULL) : NULL;
    if (!bytes)
        return NULL;
    *fetch = (holm_fetch){FETCH_QUEUED, offset, size, bytes, .first_asked = ahead->asked};
    pthread_cond_broadcast(&ahead->changed);
    return fetch;
}

/* With no thread or no memory to spare, the reader is left to wait. */
bool holm_is_fetched(holm_prefetcher *ahead, uint64_t offset, size_t size) {
    pthread_mutex_lock(&ahead->lock);
    ahead->asked++;
    holm_fetch *fetch = fetch_at(ahead, offset);
    fetch = fetch ? fetch : queue_fetch(ahead, offset, size);
    bool is_ready = !fetch || fetch->state >= FETCH_DONE;
    if (fetch) {
        fetch->last_asked = ahead->asked;
        fetch->is_promised = is_ready;
    }
    pthread_mutex_unlock(&ahead->lock);
    return is_ready;
}

/* A failure that nobody was promised may be long past, so that range is left to be read afresh. */
bool holm_take_fetched(holm_prefetcher *ahead, uint64_t offset, void *buffer, size_t *size,
                       holm_error *error) {
    size_t taken = 0;
    bool ok = true;
    pthread_mutex_lock(&ahead->lock);
    for (holm_fetch *fetch;
         (fetch = fetch_at(ahead, offset + taken)) && fetch->size <= *size - taken;) {
        if (fetch->state == FETCH_RUNNING) {
            pthread_cond_wait(&ahead->changed, &ahead->lock);
            continue;
        }
        if (fetch->state == FETCH_DONE) {
            memcpy((uint8_t *)buffer + taken, fetch->bytes, fetch->size);
        } else if (fetch->is_promised) {
            *error = fetch->failure;
            ok = false;
        }
        taken += fetch->state == FETCH_DONE || fetch->is_promised ? fetch->size : 0;
        forget(ahead, fetch);
    }
    pthread_mutex_unlock(&ahead->lock);
    *size = taken;
    return ok;
}
